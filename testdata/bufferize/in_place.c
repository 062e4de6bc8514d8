#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>

#include "module.h"

static jmp_buf recovery;
static int32_t data[6];

void stop(const char *message) {
  puts(message);
  longjmp(recovery, 1);
}

static irc_memref1_i32 part(int start, irc_index size) {
  const irc_memref1_i32 view = {data, data + start, 0, {size}, {1}};
  return view;
}

/* Prints all the data, and starts it anew. */
static void show_data(const char *label) {
  printf("%s:", label);
  for (int i = 0; i < 6; i++) {
    printf(" %d", (int)data[i]);
    data[i] = i + 1;
  }
  putchar('\n');
}

static void show(irc_memref1_i32 result) {
  printf(result.allocated ? "  new" : "  at %d", result.allocated ? 0 : (int)(result.aligned - data));
  for (irc_index i = 0; i < result.sizes[0]; i++) printf(" [%d]", (int)result.aligned[i]);
  putchar('\n');
  free(result.allocated);
}

static void update(void) {
  int32_t fresh[] = {70, 80};
  irc_memref2_i32 cache = {data, data, 0, {3, 2}, {2, 1}};
  irc_memref1_i32 row = {NULL, fresh, 0, {2}, {1}}, a = part(0, 2), b = part(2, 2), result;
  irc_results_memref1_i32_memref2_i32 appended;
  irc_results_memref1_i32_memref1_i32 swapped;

  _mlir_ciface_append(&appended, &cache, &row, 1);
  show(appended.r0);
  printf("  %s\n", appended.r1.aligned == data && !appended.r1.allocated ? "the cache itself" : "a copy");
  show_data("append");

  _mlir_ciface_swap(&swapped, &a, &b);
  show(swapped.r0);
  show(swapped.r1);
  show_data("swap");

  irc_memref1_i32 only_address = {NULL, data + 2, 0, {0}, {0}};
  _mlir_ciface_add(&result, &a, &a, &only_address);
  show(result);
  show_data("add");

  _mlir_ciface_add_twice(&result, &a);
  show(result);
  show_data("add_twice");

  _mlir_ciface_count_up(&result, &b, &row);
  show(result);
  show_data("count_up");

  _mlir_ciface_grow(&result, &a);
  show(result);
  show_data("grow");
}

static void refuse(void) {
  static irc_memref1_i32 a, b, shifted, strided, backwards, none, result;
  a = part(0, 2), b = part(4, 2), shifted = part(1, 2), strided = part(0, 2), backwards = part(3, 3), none = part(4, 0);
  strided.strides[0] = 2;
  backwards.strides[0] = -1;

  if (!setjmp(recovery)) _mlir_ciface_add(&result, &b, &a, &a);
  if (!setjmp(recovery)) _mlir_ciface_add(&result, &shifted, &b, &a);
  if (!setjmp(recovery)) _mlir_ciface_add(&result, &a, &b, &shifted);
  if (!setjmp(recovery)) _mlir_ciface_add(&result, &b, &b, &strided);
  if (!setjmp(recovery)) _mlir_ciface_count_up(&result, &a, &backwards);
  _mlir_ciface_count_up(&result, &none, &b);
  show_data("refused");
}

int main(void) {
  show_data("start");
  update();
  refuse();
  return 0;
}
