#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>

#include "module.h"

static jmp_buf recovery;
static int32_t data[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11};
static irc_memref2_i32 table;

void refuse(const char *message) {
  puts(message);
  longjmp(recovery, 1);
}

void _mlir_ciface_lend(irc_memref2_i32 *result) { *result = table; }

static int32_t call_first(void) { return _mlir_ciface_first(&table); }
static int32_t call_fixed(void) { return _mlir_ciface_fixed(0, &table); }
static int32_t call_open(void) { return _mlir_ciface_open(&table); }
static int32_t call_with_null(void) { return _mlir_ciface_open(NULL); }
static int32_t call_expanded(void) {
  return fixed(0, data, data, table.offset, table.sizes[0], table.sizes[1], table.strides[0], table.strides[1]);
}
static int32_t call_as_buffer(void) {
  irc_memref2_i32 buffer;
  _mlir_ciface_as_buffer(&buffer, &table);
  const int32_t last = buffer.aligned[5];
  free(buffer.allocated);
  return last;
}

static void attempt(int32_t call(void), irc_index offset, irc_index rows, irc_index columns, irc_index row_stride,
                    irc_index column_stride) {
  const irc_memref2_i32 described = {data, data, offset, {rows, columns}, {row_stride, column_stride}};
  table = described;
  if (!setjmp(recovery)) printf("%d\n", (int)call());
}

int main(void) {
  attempt(call_first, 0, 4, 3, 3, 1);
  attempt(call_first, 0, 0, 3, 3, 1);
  attempt(call_first, 0, 1, 3, 0, 0);
  attempt(call_fixed, 1, 2, 3, 3, 1);
  attempt(call_expanded, 0, 2, 3, 1, 2);
  attempt(call_open, 0, 2, 3, 4, 1);
  attempt(call_open, 0, -2, 3, 3, 1);
  attempt(call_with_null, 0, 0, 0, 0, 0);
  attempt(borrow, 0, 3, 2, 2, 1);

  attempt(call_first, 0, 1, 3, 99, 1);
  attempt(call_first, 0, 0, 0, 0, 0);
  attempt(call_fixed, 0, 0, 0, 0, 0);
  attempt(call_expanded, 0, 2, 3, 0, 0);
  attempt(call_open, 0, 2, 4, 4, 0);
  attempt(borrow, 0, 0, 0, 0, 0);
  attempt(call_as_buffer, 0, 2, 3, 1, 4);
  return 0;
}
