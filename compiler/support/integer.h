// Immutable two's complement integers of any width. Results that need more than one limb live in the arena.
#ifndef IRC_SUPPORT_INTEGER_H
#define IRC_SUPPORT_INTEGER_H

#include "compiler/support/text.h"

// Bits above `width` are zero. `limbs` is set only above 64 bits; `low` is always the lowest limb.
typedef struct {
  uint32_t width;
  uint64_t low;
  const uint64_t *limbs;
} IrcInt;

static inline size_t irc_limb_count(uint32_t width) { return width > 64 ? ((size_t)width + 63) / 64 : 1; }
static inline const uint64_t *irc_int_limbs(const IrcInt *a) { return a->limbs ? a->limbs : &a->low; }

// `value` is sign-extended or truncated.
IrcInt irc_int(IrcArena *arena, uint32_t width, int64_t value);
// The least or the greatest value.
IrcInt irc_int_limit(IrcArena *arena, uint32_t width, bool is_signed, bool greatest);
IrcInt irc_int_resize(IrcArena *arena, IrcInt a, uint32_t width, bool is_signed);
// Decimal digits, or hexadecimal ones after "0x". Returns false if they need over `width` bits.
bool irc_int_parse(IrcArena *arena, IrcStr digits, uint32_t width, IrcInt *result);
void irc_put_int(IrcText *text, IrcInt a, bool is_signed);
// Little-endian, (width + 7) / 8 bytes.
IrcInt irc_int_from_bytes(IrcArena *arena, uint32_t width, const char *bytes);
void irc_int_to_bytes(IrcInt a, char *bytes);

// The number of bits up to the highest set one.
size_t irc_int_length(IrcInt a);
size_t irc_int_trailing_zeros(IrcInt a);
size_t irc_int_count_ones(IrcInt a);
bool irc_int_is_negative(IrcInt a);
static inline bool irc_int_is_zero(IrcInt a) { return !a.low && !irc_int_length(a); }
static inline bool irc_int_is_one(IrcInt a) { return a.low == 1 && irc_int_length(a) == 1; }
static inline bool irc_int_is_all_ones(IrcInt a) { return irc_int_count_ones(a) == a.width; }
// The low 64 bits of the sign-extended value.
int64_t irc_int_signed(IrcInt a);

// Both operands have one width, and so has the result.
int irc_int_compare(IrcInt a, IrcInt b, bool is_signed);
IrcInt irc_int_add(IrcArena *arena, IrcInt a, IrcInt b);
IrcInt irc_int_sub(IrcArena *arena, IrcInt a, IrcInt b);
IrcInt irc_int_negate(IrcArena *arena, IrcInt a);
IrcInt irc_int_mul(IrcArena *arena, IrcInt a, IrcInt b);
// `operation` is '&', '|' or '^'.
IrcInt irc_int_bitwise(IrcArena *arena, IrcInt a, char operation, IrcInt b);
IrcInt irc_int_shift_left(IrcArena *arena, IrcInt a, size_t by);
IrcInt irc_int_shift_right(IrcArena *arena, IrcInt a, size_t by, bool is_signed);
// Rounds towards zero. `b` is not zero.
IrcInt irc_int_divide(IrcArena *arena, IrcInt a, IrcInt b, bool is_signed, IrcInt *remainder);

// Rounded once to `precision` <= 53 bits.
double irc_int_to_double(IrcArena *arena, IrcInt a, bool is_signed, unsigned precision);
// Rounds towards zero. Returns false if the result is out of range.
bool irc_int_from_double(IrcArena *arena, double x, uint32_t width, bool is_signed, IrcInt *result);

#endif
