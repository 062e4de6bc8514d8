/* Lets a random program go on after a failed assertion, and print what its memory held then. */
#include <setjmp.h>
#include <stdio.h>

void stop(const char *message);
void attempt(void (*function)(void));

static jmp_buf after_attempt;

void stop(const char *message) {
  puts(message);
  longjmp(after_attempt, 1);
}

void attempt(void (*function)(void)) {
  if (!setjmp(after_attempt)) function();
}
