#include "compiler/support/floating.h"

#include <stdio.h>
#include <stdlib.h>

#include "runtime/arithmetic/narrow.h"

#define NARROW(name, exponent, fraction, bias, kind) \
  {name, 1 + (exponent) + (fraction), 1 + (fraction), IRC_NARROW_FORMAT(exponent, fraction, bias, IRC_NARROW_##kind)}

const IrcFloatFormat irc_float_formats[] = {
    [IRC_F16] = NARROW("f16", 5, 10, 15, IEEE),
    [IRC_BF16] = NARROW("bf16", 8, 7, 127, IEEE),
    [IRC_F32] = NARROW("f32", 8, 23, 127, IEEE),
    [IRC_F64] = {"f64", 64, 53, 0},
    {"f80", 80, 64, 0},
    {"f128", 128, 113, 0},
    NARROW("tf32", 8, 10, 127, IEEE),
    NARROW("f8E5M2", 5, 2, 15, IEEE),
    NARROW("f8E4M3", 4, 3, 7, IEEE),
    NARROW("f8E3M4", 3, 4, 3, IEEE),
    NARROW("f8E4M3FN", 4, 3, 7, ONES_NAN),
    NARROW("f8E5M2FNUZ", 5, 2, 16, ZERO_NAN),
    NARROW("f8E4M3FNUZ", 4, 3, 8, ZERO_NAN),
    NARROW("f8E4M3B11FNUZ", 4, 3, 11, ZERO_NAN),
    {"f8E8M0FNU", 8, 1, IRC_NARROW_FORMAT(8, 0, 127, IRC_NARROW_SCALE)},
    NARROW("f6E2M3FN", 2, 3, 1, FINITE),
    NARROW("f6E3M2FN", 3, 2, 3, FINITE),
    NARROW("f4E2M1FN", 2, 1, 1, FINITE),
    {0},
};

double irc_float_to_double(const IrcFloatFormat *format, uint64_t bits) {
  return format->narrow ? irc_narrow_decode((uint32_t)bits, format->narrow) : irc_f64_from_bits(bits);
}

double irc_float_limit(const IrcFloatFormat *format, bool greatest) {
  if (!format->narrow || IRC_NARROW_KIND(format->narrow) == IRC_NARROW_IEEE) return greatest ? INFINITY : -INFINITY;
  // The others have at most 8 bits.
  double limit = NAN;
  for (uint64_t bits = 0; !(bits >> format->width); bits++)
    limit = (greatest ? fmax : fmin)(limit, irc_float_to_double(format, bits));
  return limit;
}

double irc_positive_nan(void) { return copysign(NAN, 1); }

bool irc_float_has_nan(const IrcFloatFormat *format) { return IRC_NARROW_KIND(format->narrow) != IRC_NARROW_FINITE; }

// f80 and f128 share a 15-bit exponent, and f80 stores its leading one.
static IrcInt widen(IrcArena *arena, const IrcFloatFormat *format, double x) {
  int exponent = 0;
  uint64_t significand = isinf(x) ? UINT64_C(1) << 63 : (uint64_t)ldexp(frexp(fabs(x), &exponent), 64);
  uint64_t top = (signbit(x) ? 0x8000u : 0) | (isinf(x) ? 0x7FFFu : x == 0 ? 0 : (uint64_t)(exponent + 16382));
  uint64_t *limbs = IRC_NEW_ARRAY(arena, uint64_t, 2);
  limbs[0] = format->width == 80 ? significand : significand << 49;
  limbs[1] = format->width == 80 ? top : top << 48 | significand << 1 >> 16;
  return (IrcInt){format->width, limbs[0], limbs};
}

IrcInt irc_float_from_double(IrcArena *arena, const IrcFloatFormat *format, double x, uint32_t rounding) {
  if (!irc_float_fits_double(format)) return widen(arena, format, x);
  return (IrcInt){format->width, format->narrow ? irc_narrow_encode(x, format->narrow, rounding) : irc_f64_bits(x),
                  NULL};
}

// strtod's point is the locale's, so it is given none: 1.25e3 is read as 125e1.
double irc_read_decimal(IrcArena *arena, IrcStr digits) {
  enum { FAR_OUT_OF_RANGE = 1 << 30, EXPONENT_DIGITS = 11 };
  IrcArenaMark mark = irc_arena_mark(arena);
  char *text = irc_arena_take(arena, digits.length + EXPONENT_DIGITS + 3), *end = text;
  int64_t exponent = 0;
  size_t at = 0;
  for (bool is_fraction = false; at < digits.length && !irc_is_letter(digits.data[at]); at++) {
    exponent -= is_fraction;
    if (digits.data[at] == '.') is_fraction = true;
    else *end++ = digits.data[at];
  }
  long written = at < digits.length ? strtol(digits.data + at + 1, NULL, 10) : 0;
  exponent += written > FAR_OUT_OF_RANGE ? FAR_OUT_OF_RANGE : written < -FAR_OUT_OF_RANGE ? -FAR_OUT_OF_RANGE : written;
  *end++ = 'e';
  *end++ = exponent < 0 ? '-' : '+';
  end[EXPONENT_DIGITS] = '\0';
  for (size_t i = EXPONENT_DIGITS; i--; exponent /= 10) end[i] = (char)('0' + llabs(exponent % 10));
  double value = strtod(text, NULL);
  irc_arena_release(arena, mark);
  return value;
}

static bool reads_back(const char *digits, const IrcFloatFormat *format, double x) {
  uint64_t bits = irc_float_from_double(NULL, format, strtod(digits, NULL), 0).low;
  return irc_float_to_double(format, bits) == x && (format->width != 32 || strtof(digits, NULL) == x);
}

void irc_put_decimal(IrcText *text, const IrcFloatFormat *format, double x) {
  char digits[40];
  for (int precision = format->width == 64 ? 15 : 6; precision <= 17; precision++) {
    snprintf(digits, sizeof digits, "%.*g", precision, x);
    if (reads_back(digits, format, x)) break;
  }
  size_t whole = strspn(digits, "-0123456789");
  const char *after_point = digits + whole + strcspn(digits + whole, "0123456789e");
  irc_put_str(text, (IrcStr){digits, whole});
  irc_put(text, irc_is_digit(*after_point) ? "." : ".0");
  irc_put(text, after_point);
}
