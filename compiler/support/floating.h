// MLIR's float formats. A float constant is held as its bits, and computed through double.
#ifndef IRC_SUPPORT_FLOATING_H
#define IRC_SUPPORT_FLOATING_H

#include "compiler/support/integer.h"

typedef struct {
  const char *name;
  uint32_t width;
  uint32_t precision;  // Significant bits, with the implicit one.
  uint32_t narrow;     // The runtime's IRC_NARROW_FORMAT, for 32 bits or fewer.
} IrcFloatFormat;

enum { IRC_F16, IRC_BF16, IRC_F32, IRC_F64 };

// Begins with the four above, and ends with a null name.
extern const IrcFloatFormat irc_float_formats[];

// Whether double holds every value of the format. The others (f80, f128) are never computed with.
static inline bool irc_float_fits_double(const IrcFloatFormat *format) { return format->width <= 64; }

double irc_float_to_double(const IrcFloatFormat *format, uint64_t bits);
// The least or greatest value: an infinity, if the format has them.
double irc_float_limit(const IrcFloatFormat *format, bool greatest);
// C's NAN has a sign that depends on the compiler, and irc's output must not.
double irc_positive_nan(void);
bool irc_float_has_nan(const IrcFloatFormat *format);
// `rounding` is one of arith's rounding modes; 0 is to nearest even.
IrcInt irc_float_from_double(IrcArena *arena, const IrcFloatFormat *format, double x, uint32_t rounding);
// `digits` are a decimal with a point, and perhaps an exponent. Neither of these depends on the locale.
double irc_read_decimal(IrcArena *arena, IrcStr digits);
// A short decimal with a point in it that reads back as the finite `x`, through double or, for f32, directly.
void irc_put_decimal(IrcText *text, const IrcFloatFormat *format, double x);

#endif
