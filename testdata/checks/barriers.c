#include <setjmp.h>
#include <stdio.h>
#include <string.h>

#include "module.h"

enum { FAR_AWAY = 1 << 28 };

static jmp_buf after_failure;

void stop(const char *message) {
  puts(strstr(message, "out of bounds") ? "out of bounds" : message);
  longjmp(after_failure, 1);
}

int main(void) {
  if (!setjmp(after_failure)) count(FAR_AWAY, 4);
  if (!setjmp(after_failure)) count(1, 3);
  if (!setjmp(after_failure)) place(FAR_AWAY);
  if (!setjmp(after_failure)) place(2);
  printf("%d %d %d %d\n", (int)counts[0], (int)counts[1], (int)counts[2], (int)counts[3]);
  return 0;
}
