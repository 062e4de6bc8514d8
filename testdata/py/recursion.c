#include <setjmp.h>
#include <stdio.h>

#include "module.h"

static jmp_buf stopped;

void on_failure(const char *message) {
  puts(message);
  longjmp(stopped, 1);
}

/* The jumps leave frames of roots behind, which is harmless here: nothing allocates. */
int main(void) {
  py_start();
  if (!setjmp(stopped)) direct();
  if (!setjmp(stopped)) through_object();
  if (!setjmp(stopped)) through_dict();
  return 0;
}
