#include <setjmp.h>
#include <stdio.h>

#include "module.h"

static jmp_buf recovery;

/* Without the folders, which depend on where the test runs. */
void on_failure(const char *message) {
  puts(strstr(message, "faults.mlir"));
  longjmp(recovery, 1);
}

static void try_case(irc_index number, irc_index n) {
  static int32_t data[32];
  irc_memref2_i32 table = {data, data, 0, {4, 8}, {8, 1}};
  printf("case %d with %d: ", (int)number, (int)n);
  if (!setjmp(recovery)) printf("gives %d\n", (int)_mlir_ciface_attempt(number, n, &table));
}

int main(void) {
  static const int attempts[][2] = {{0, 7},    {0, 8},    {0, -1}, {1, 0}, {1, 3}, {2, 3}, {2, 4},  {3, -2},  {3, -1},
                                    {3, 0},    {4, 1},    {4, 0},  {5, 3}, {5, 2}, {6, 1}, {6, 2},  {7, 127}, {7, 128},
                                    {7, -128}, {7, -129}, {8, 3},  {8, 2}, {9, 4}, {9, 5}, {10, 6}, {10, 7}};
  for (size_t i = 0; i < sizeof attempts / sizeof *attempts; i++) try_case(attempts[i][0], attempts[i][1]);
  return 0;
}
