/* Prints integers of more than 64 bits.
 * Provides: irc_decimal_ */
#ifndef IRC_RT_DECIMAL_H
#define IRC_RT_DECIMAL_H

#include "runtime/arithmetic/limbs.h"
#include "runtime/base.h"
#include "runtime/memory/alloc.h"
#include "runtime/runner/print.h"

/* Prints the integer of `size` bytes, a whole number of limbs, at `value`. */
IRC_INLINE void irc_decimal_print(const void *value, irc_index size, bool is_signed) {
  /* The limbs, then the text: a byte has under three digits. */
  uint64_t *limbs = (uint64_t *)irc_alloc(size, 4, 2);
  char *text = (char *)limbs + 4 * size + 1;
  const size_t n = (size_t)size / sizeof *limbs;
  memcpy(limbs, value, (size_t)size);
  const bool negative = is_signed && irc_limbs_is_negative(limbs, n);
  if (negative) irc_limbs_negate(limbs, n);
  *text = '\0';
  do *--text = (char)('0' + irc_limbs_divide_small(limbs, n, 10));
  while (irc_limbs_length(limbs, n));
  if (negative) *--text = '-';
  irc_print_text(text);
  irc_free(limbs);
}

#endif
