/* What MLIR's side of scripts/bench prints with. Its own library takes tens of milliseconds to load. */
#include <inttypes.h>
#include <stdio.h>

void printI64(int64_t number) { printf("%" PRId64, number); }
void printF32(float number) { printf("%g", (double)number); }
void printF64(double number) { printf("%g", number); }
void printNewline(void) { putchar('\n'); }
