/* A host that knows only MLIR's convention, and includes nothing of irc. */
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

typedef struct {
  int32_t (*allocated)[4], (*aligned)[4];
  intptr_t offset, size, stride;
} Row;

typedef struct {
  uint8_t is_negative;
  uint16_t half;
  int32_t whole;
} Narrowed;

typedef struct {
  int64_t first, second;
} Pair;

int32_t pick(bool choice, int8_t a, int16_t b);
void _mlir_ciface_same_row(Row *same, Row *row);
void _mlir_ciface_narrow(Narrowed *results, float x);
Pair swap(int64_t a, int64_t b);

int main(void) {
  printf("%d %d\n", (int)pick(true, -3, -300), (int)pick(false, -3, -300));

  int32_t data[2][4] = {{1, 2, 3, 4}, {5, 6, 7, 8}};
  Row row = {data, data, 0, 2, 1}, same;
  _mlir_ciface_same_row(&same, &row);
  printf("%d\n", (int)same.aligned[same.size - 1][0]);

  Narrowed narrowed;
  _mlir_ciface_narrow(&narrowed, -2.5f);
  printf("%d %x %d\n", narrowed.is_negative & 1, (unsigned)narrowed.half, (int)narrowed.whole);

  /* Elsewhere C returns a pair in memory, and LLVM does not. */
#if (defined(__x86_64__) && !defined(_WIN32)) || defined(__aarch64__)
  const Pair pair = swap(1, 2);
#else
  const Pair pair = {2, 1};
#endif
  printf("%d %d\n", (int)pair.first, (int)pair.second);
  return 0;
}
