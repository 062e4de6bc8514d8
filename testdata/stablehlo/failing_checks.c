#include <float.h>
#include <math.h>
#include <setjmp.h>
#include <stdio.h>
#include <string.h>

#include "module.h"

static jmp_buf failed;

/* The file's name depends on where the test runs. */
void catch_failure(const char *message) {
  printf("%s\n", strstr(message, ".mlir:") + strlen(".mlir:"));
  longjmp(failed, 1);
}

#define TRY(check) \
  do { \
    if (setjmp(failed)) break; \
    check; \
    puts("held"); \
  } while (0)

int main(void) {
  const float smallest = nextafterf(0, 1);
  TRY(equal(-7));
  TRY(is_near(1, 1.25));
  TRY(is_near(1, 1.5));
  TRY(is_near(NAN, NAN));
  TRY(within_ulps(-smallest, 2 * smallest));
  TRY(within_ulps(1, 1 + 4 * FLT_EPSILON));
  TRY(within_ulps(INFINITY, INFINITY));
  TRY(within_ulps(FLT_MAX, INFINITY));
  return 0;
}
