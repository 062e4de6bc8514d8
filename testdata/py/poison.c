#include <stdio.h>

#include "module.h"

enum { SINGLE_WORDS = 3 }; /* The header, the type and the element. */

/* The other compilers of scripts/portability only run the program. */
#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
#define EXPECT_POISON(address, wanted) \
  if (__asan_address_is_poisoned(address) != (wanted)) puts("wrong for " #address)
#else
#define EXPECT_POISON(address, wanted) (void)(address)
#endif

int main(void) {
  py_start();
  irc_word *first = single(NULL), *holder = single(first);
  EXPECT_POISON(first + SINGLE_WORDS - 1, 0);
  EXPECT_POISON(first + SINGLE_WORDS, 1);
  EXPECT_POISON(holder + SINGLE_WORDS, 1);

  single(NULL);
  EXPECT_POISON(first, 1);
  EXPECT_POISON(holder, 1);
  puts("done");
  return 0;
}
