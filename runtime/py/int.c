#include "runtime/py/int.h"

#include "runtime/py/str.h"

/* Any integer, seen as digits. It may point into itself, so is not copied. */
typedef struct {
  const irc_word *digits;
  size_t count;
  bool is_negative;
  irc_word own[2];
} irc_py_number;

static void irc_py_split_magnitude(irc_py_number *number, uint64_t magnitude, bool is_negative) {
  number->own[0].bits = magnitude % IRC_PY_DIGIT_BASE;
  number->own[1].bits = magnitude / IRC_PY_DIGIT_BASE;
  number->digits = number->own;
  number->count = number->own[1].bits ? 2 : magnitude != 0;
  number->is_negative = is_negative;
}

static void irc_py_read_number(irc_py_number *number, irc_word *object) {
  if (!irc_py_is_small(object)) irc_py_expect(object, IRC_PY_INT);

  irc_word *holder = irc_py_is_small(object) ? object : irc_py_payload(object);
  if (!holder || irc_py_is_small(holder)) {
    int64_t value = holder ? irc_py_small_value(holder) : 0;
    irc_py_split_magnitude(number, (uint64_t)(value < 0 ? -value : value), value < 0);
    return;
  }

  const irc_word *words = irc_py_after_slots(holder);
  number->digits = words + IRC_PY_DIGITS;
  number->count = (size_t)words[IRC_PY_DIGIT_COUNT].bits;
  number->is_negative = words[IRC_PY_IS_NEGATIVE].bits != 0;
}

static int irc_py_compare_magnitudes(const irc_py_number *a, const irc_py_number *b) {
  if (a->count != b->count) return a->count < b->count ? -1 : 1;
  for (size_t i = a->count; i--;)
    if (a->digits[i].bits != b->digits[i].bits) return a->digits[i].bits < b->digits[i].bits ? -1 : 1;
  return 0;
}

static irc_word *irc_py_new_number(size_t room) {
  irc_word *number =
      irc_gc_allocate(&irc_py.heap, room + IRC_PY_SLOTS_AT + IRC_PY_DIGITS, irc_py_info(IRC_PY_INT, 0, 0));
  number[IRC_PY_TYPE_AT] = irc_py.known[IRC_PY_INT_TYPE];
  number[IRC_PY_PAYLOAD_AT].reference = number;
  return number;
}

/* Drops leading zeros, and gives a small integer instead if the number fits one. */
static irc_word *irc_py_end_number(irc_word *number, size_t count, bool is_negative) {
  irc_word *words = irc_py_after_slots(number), *digits = words + IRC_PY_DIGITS;
  while (count && !digits[count - 1].bits) count--;

  /* A second digit below 9 keeps the magnitude within an int64_t. */
  if (count < 2 || (count == 2 && digits[1].bits < 9)) {
    int64_t magnitude = (int64_t)(digits[0].bits + (count == 2 ? digits[1].bits * IRC_PY_DIGIT_BASE : 0));
    int64_t value = is_negative ? -magnitude : magnitude;
    if (irc_py_fits_small(value)) return irc_py_small(value);
  }

  words[IRC_PY_DIGIT_COUNT].bits = count;
  words[IRC_PY_IS_NEGATIVE].bits = is_negative;
  return number;
}

IRC_API irc_word *irc_py_int_from_magnitude(uint64_t magnitude, bool is_negative) {
  irc_py_number value;
  irc_word *number = irc_py_new_number(2);
  irc_py_split_magnitude(&value, magnitude, is_negative);
  memcpy(irc_py_after_slots(number) + IRC_PY_DIGITS, value.own, sizeof value.own);
  return irc_py_end_number(number, 2, is_negative);
}

IRC_API irc_word *irc_py_int_add_slowly(irc_word *a, irc_word *b) {
  const int64_t base = (int64_t)IRC_PY_DIGIT_BASE;
  irc_py_number x, y;
  irc_py_read_number(&x, a);
  irc_py_read_number(&y, b);
  const irc_py_number *larger = irc_py_compare_magnitudes(&x, &y) < 0 ? &y : &x, *smaller = larger == &x ? &y : &x;

  irc_word frame[IRC_GC_FRAME_WORDS + 2];
  irc_py_enter(frame, 2);
  irc_py_root(frame, 0, a);
  irc_py_root(frame, 1, b);
  irc_word *sum = irc_py_new_number(larger->count + 1), *digits = irc_py_after_slots(sum) + IRC_PY_DIGITS;
  irc_py_leave(frame);

  int64_t sign = x.is_negative == y.is_negative ? 1 : -1, carry = 0;
  for (size_t i = 0; i < larger->count; i++) {
    int64_t digit = (int64_t)larger->digits[i].bits + carry;
    if (i < smaller->count) digit += sign * (int64_t)smaller->digits[i].bits;
    carry = (digit >= base) - (digit < 0);
    digits[i].bits = (uint64_t)(digit - carry * base);
  }
  digits[larger->count].bits = (uint64_t)carry;
  return irc_py_end_number(sum, larger->count + 1, larger->is_negative);
}

static uint64_t irc_py_low_bits_of(const irc_py_number *number) {
  uint64_t bits = 0;
  for (size_t i = number->count; i--;) bits = bits * IRC_PY_DIGIT_BASE + number->digits[i].bits;
  return number->is_negative ? 0 - bits : bits;
}

IRC_API uint64_t irc_py_int_low_bits(irc_word *number) {
  irc_py_number x;
  irc_py_read_number(&x, number);
  return irc_py_low_bits_of(&x);
}

/* Comparing and hashing, where floats take part. */

enum { IRC_PY_DOUBLE_DIGITS = 18 }; /* Enough for 2^1024. */

/* An integer or a float, exactly: its whole part, and what lies beyond that, away from zero. */
typedef struct {
  irc_py_number whole;
  bool has_fraction, is_infinite, is_nan;
  irc_word digits[IRC_PY_DOUBLE_DIGITS];
} irc_py_real;

static void irc_py_double_whole_part(irc_py_real *real) {
  uint64_t carry = 0;
  for (size_t i = 0; i < real->whole.count; i++) {
    uint64_t digit = 2 * real->digits[i].bits + carry;
    carry = digit >= IRC_PY_DIGIT_BASE;
    real->digits[i].bits = digit - carry * IRC_PY_DIGIT_BASE;
  }
  if (carry) real->digits[real->whole.count++].bits = carry;
}

static void irc_py_read_double(irc_py_real *real, uint64_t bits) {
  enum { FRACTION_BITS = 52, BIAS = 1023, MOST_EXPONENT = 0x7FF, SIGN_BIT = 63 };
  const uint64_t leading_one = (uint64_t)1 << FRACTION_BITS, fraction = bits % leading_one;
  const int exponent = (int)(bits >> FRACTION_BITS & MOST_EXPONENT), shift = exponent - BIAS - FRACTION_BITS;
  const bool is_zero = !exponent && !fraction;
  real->is_infinite = exponent == MOST_EXPONENT && !fraction;
  real->is_nan = exponent == MOST_EXPONENT && fraction;

  /* The value is significand * 2^shift. */
  uint64_t significand = leading_one + fraction;
  if (exponent < BIAS) {
    real->has_fraction = !is_zero;
    significand = 0;
  } else if (shift < 0) {
    real->has_fraction = significand % ((uint64_t)1 << -shift) != 0;
    significand >>= -shift;
  }

  real->digits[0].bits = significand;
  real->whole.digits = real->digits;
  real->whole.count = significand != 0;
  real->whole.is_negative = bits >> SIGN_BIT && !is_zero;
  for (int i = 0; i < shift; i++) irc_py_double_whole_part(real);
}

/* Returns false if the object is no number. */
static bool irc_py_read_real(irc_py_real *real, irc_word *object) {
  real->has_fraction = real->is_infinite = real->is_nan = false;
  if (irc_py_is_int(object)) irc_py_read_number(&real->whole, object);
  else if (irc_py_has_layout(object, IRC_PY_FLOAT)) irc_py_read_double(real, object[IRC_PY_PAYLOAD_AT].bits);
  else return false;
  return true;
}

/* One of the two is an integer, so at most one has a fraction or is infinite. */
static int irc_py_compare_reals(const irc_py_real *a, const irc_py_real *b) {
  if (a->is_nan || b->is_nan) return IRC_PY_UNORDERED;
  if (a->whole.is_negative != b->whole.is_negative) return a->whole.is_negative ? IRC_PY_LESS : IRC_PY_GREATER;

  int order = a->is_infinite - b->is_infinite;
  if (!order) order = irc_py_compare_magnitudes(&a->whole, &b->whole);
  if (!order) order = a->has_fraction - b->has_fraction;
  if (!order) return IRC_PY_EQUAL;
  return (order < 0) != a->whole.is_negative ? IRC_PY_LESS : IRC_PY_GREATER;
}

IRC_API bool irc_py_int_test_slowly(irc_word *a, irc_word *b, int64_t outcomes) {
  irc_py_real x, y;
  if ((irc_py_is_int(a) || irc_py_is_int(b)) && irc_py_read_real(&x, a) && irc_py_read_real(&y, b))
    return (outcomes & irc_py_compare_reals(&x, &y)) != 0;

  bool asks_order = !(outcomes & IRC_PY_LESS) != !(outcomes & IRC_PY_GREATER);
  if (asks_order) irc_py_stop_at_layout(irc_py_is_int(a) ? b : a, IRC_PY_INT);
  return (outcomes & (a == b ? IRC_PY_EQUAL : IRC_PY_UNORDERED)) != 0;
}

IRC_API uint64_t irc_py_int_hash_slowly(irc_word *object) {
  irc_py_real x;
  if (!irc_py_read_real(&x, object)) return (uintptr_t)object;
  return x.has_fraction || x.is_infinite || x.is_nan ? object[IRC_PY_PAYLOAD_AT].bits : irc_py_low_bits_of(&x.whole);
}

IRC_API irc_word *irc_py_int_to_str(irc_word *number) {
  irc_py_number x;
  irc_py_read_number(&x, number);
  size_t length = x.count ? x.is_negative + (x.count - 1) * IRC_PY_DIGIT_DECIMALS : 1;
  for (uint64_t top = x.count ? x.digits[x.count - 1].bits : 0; top; top /= 10) length++;

  irc_word frame[IRC_GC_FRAME_WORDS + 1];
  char *bytes;
  irc_py_enter(frame, 1);
  irc_py_root(frame, 0, number);
  irc_word *string = irc_py_str_new(length, &bytes);
  irc_py_leave(frame);

  memset(bytes, '0', length);
  if (x.is_negative) bytes[0] = '-';
  for (size_t i = 0; i < x.count; i++) {
    char *end = bytes + length - i * IRC_PY_DIGIT_DECIMALS;
    for (uint64_t digit = x.digits[i].bits; digit; digit /= 10) *--end = (char)('0' + digit % 10);
  }
  return string;
}

IRC_API irc_index irc_py_int_to_position_slowly(irc_word *number) {
  irc_index position = irc_py_int_to_index(number);
  return irc_py_fits_small(position) && irc_py_int_test(number, irc_py_small(position), IRC_PY_EQUAL) ? position : -1;
}
