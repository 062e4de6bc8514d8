/* Python integers of any size. One that fits a pointer, less a bit, is held in the reference itself.
 * The functions that make one give it the type builtins.int.
 * Provides: irc_py_int_ */
#ifndef IRC_RT_PY_INT_H
#define IRC_RT_PY_INT_H

#include "runtime/py.h"

IRC_API irc_word *irc_py_int_from_magnitude(uint64_t magnitude, bool is_negative);
IRC_API irc_word *irc_py_int_add_slowly(irc_word *a, irc_word *b);
IRC_API int irc_py_int_compare_slowly(irc_word *a, irc_word *b);
IRC_API uint64_t irc_py_int_low_bits(irc_word *number);
IRC_API irc_word *irc_py_int_to_str(irc_word *number);

IRC_INLINE irc_word *irc_py_int_from_signed(int64_t value) {
  if (irc_py_fits_small(value)) return irc_py_small(value);
  return irc_py_int_from_magnitude(value < 0 ? 0 - (uint64_t)value : (uint64_t)value, value < 0);
}
IRC_INLINE irc_word *irc_py_int_from_unsigned(irc_index value) {
  return value >= 0 ? irc_py_int_from_signed(value) : irc_py_int_from_magnitude((irc_uindex)value, false);
}

IRC_INLINE bool irc_py_int_are_small(const irc_word *a, const irc_word *b) { return (uintptr_t)a & (uintptr_t)b & 1; }

IRC_INLINE irc_word *irc_py_int_add(irc_word *a, irc_word *b) {
  if (irc_py_int_are_small(a, b)) return irc_py_int_from_signed(irc_py_small_value(a) + irc_py_small_value(b));
  return irc_py_int_add_slowly(a, b);
}

/* Has the sign of a - b. */
IRC_INLINE irc_index irc_py_int_compare(irc_word *a, irc_word *b) {
  if (!irc_py_int_are_small(a, b)) return irc_py_int_compare_slowly(a, b);
  return (intptr_t)a < (intptr_t)b ? -1 : a != b;
}

IRC_INLINE irc_index irc_py_int_to_index(irc_word *number) {
  return irc_py_is_small(number) ? (irc_index)irc_py_small_value(number) : (irc_index)irc_py_int_low_bits(number);
}

/* Zero never has digits. */
IRC_INLINE bool irc_py_int_is_true(const irc_word *number) {
  const irc_word *value = irc_py_is_small(number) ? number : irc_py_payload(number);
  return value && value != irc_py_small(0);
}

#endif
