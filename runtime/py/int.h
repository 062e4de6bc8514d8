/* Python integers of any size. One that fits a pointer, less a bit, is held in the reference itself.
 * The functions that make one give it the type builtins.int.
 * Provides: irc_py_int_ */
#ifndef IRC_RT_PY_INT_H
#define IRC_RT_PY_INT_H

#include "runtime/py/py.h"

IRC_API irc_word *irc_py_int_from_magnitude(uint64_t magnitude, bool is_negative);
IRC_API irc_word *irc_py_int_add_slowly(irc_word *a, irc_word *b);
IRC_API bool irc_py_int_test_slowly(irc_word *a, irc_word *b, int64_t outcomes);
IRC_API uint64_t irc_py_int_hash_slowly(irc_word *object);
IRC_API uint64_t irc_py_int_low_bits(irc_word *number);
IRC_API irc_index irc_py_int_to_position_slowly(irc_word *number);
IRC_API irc_word *irc_py_int_to_str(irc_word *number);

IRC_PY_INLINE irc_word *irc_py_int_from_signed(int64_t value) {
  if (irc_py_fits_small(value)) return irc_py_small(value);
  return irc_py_int_from_magnitude(value < 0 ? 0 - (uint64_t)value : (uint64_t)value, value < 0);
}
IRC_PY_INLINE irc_word *irc_py_int_from_unsigned(irc_index value) {
  return value >= 0 ? irc_py_int_from_signed(value) : irc_py_int_from_magnitude((irc_uindex)value, false);
}

IRC_INLINE bool irc_py_is_int(const irc_word *object) {
  return irc_py_is_small(object) || irc_py_has_layout(object, IRC_PY_INT);
}
IRC_INLINE bool irc_py_int_are_small(const irc_word *a, const irc_word *b) { return (uintptr_t)a & (uintptr_t)b & 1; }

IRC_PY_INLINE irc_word *irc_py_int_add(irc_word *a, irc_word *b) {
  if (irc_py_int_are_small(a, b)) return irc_py_int_from_signed(irc_py_small_value(a) + irc_py_small_value(b));
  return irc_py_int_add_slowly(a, b);
}

/* Pylir's int.__eq__ and its kin pass on any object, and this answers as Python does: a float is compared by value,
 * and anything else is unequal and has no order. */
IRC_PY_INLINE bool irc_py_int_test(irc_word *a, irc_word *b, int64_t outcomes) {
  if (!irc_py_int_are_small(a, b)) return irc_py_int_test_slowly(a, b, outcomes);
  return ((outcomes & IRC_PY_LESS) && (intptr_t)a < (intptr_t)b) || ((outcomes & IRC_PY_EQUAL) && a == b) ||
         ((outcomes & IRC_PY_GREATER) && (intptr_t)a > (intptr_t)b);
}

/* Pylir's numbers inherit object.__hash__, so equal ones must hash alike, however each is held. A whole number gives
 * its low bits, any other float its own bits, and any other object its address. */
IRC_INLINE irc_index irc_py_int_hash_or_id(irc_word *object) {
  return irc_py_is_small(object) ? (irc_index)irc_py_small_value(object) : (irc_index)irc_py_int_hash_slowly(object);
}

IRC_INLINE irc_index irc_py_int_to_index(irc_word *number) {
  return irc_py_is_small(number) ? (irc_index)irc_py_small_value(number) : (irc_index)irc_py_int_low_bits(number);
}

/* For an index or a length. Its low bits might be in range though the number is not, so one too large gives -1. */
IRC_PY_INLINE irc_index irc_py_int_to_position(irc_word *number) {
  if (!irc_py_is_small(number)) return irc_py_int_to_position_slowly(number);

  irc_index position = (irc_index)irc_py_small_value(number);
  return position == irc_py_small_value(number) ? position : -1;
}

/* Zero never has digits. */
IRC_PY_INLINE bool irc_py_int_is_true(const irc_word *number) {
  if (irc_py_is_small(number)) return number != irc_py_small(0);

  irc_py_expect(number, IRC_PY_INT);
  const irc_word *value = irc_py_payload(number);
  return value && value != irc_py_small(0);
}

#endif
