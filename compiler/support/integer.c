// The arithmetic is the runtime's, so a folded constant and a computed one cannot disagree.
#include "compiler/support/integer.h"

#include "runtime/arithmetic/limbs.h"

static size_t count_of(IrcInt a) { return irc_limb_count(a.width); }

// A copy to compute in, extended to `count` limbs.
static uint64_t *working_copy(IrcArena *arena, IrcInt a, size_t count, bool is_signed) {
  uint64_t *limbs = IRC_NEW_ARRAY(arena, uint64_t, count);
  memcpy(limbs, irc_int_limbs(&a), irc_min(count, count_of(a)) * sizeof *limbs);
  if (is_signed && irc_int_is_negative(a)) irc_limbs_fill_from(limbs, count, a.width, true);
  return limbs;
}

static IrcInt finish(uint64_t *limbs, uint32_t width) {
  irc_limbs_fill_from(limbs, irc_limb_count(width), width, false);
  return (IrcInt){width, limbs[0], width > 64 ? limbs : NULL};
}

IrcInt irc_int(IrcArena *arena, uint32_t width, int64_t value) {
  uint64_t low = (uint64_t)value;
  return width <= 64 ? finish(&low, width) : irc_int_resize(arena, (IrcInt){64, low, NULL}, width, true);
}

IrcInt irc_int_limit(IrcArena *arena, uint32_t width, bool is_signed, bool greatest) {
  IrcInt ones = irc_int(arena, width, -1);
  IrcInt largest = irc_int_shift_right(arena, ones, is_signed ? 1 : 0, false);
  return greatest ? largest : irc_int_bitwise(arena, largest, '^', ones);
}

IrcInt irc_int_resize(IrcArena *arena, IrcInt a, uint32_t width, bool is_signed) {
  return finish(working_copy(arena, a, irc_limb_count(width), is_signed), width);
}

bool irc_int_parse(IrcArena *arena, IrcStr digits, uint32_t width, IrcInt *result) {
  bool is_hex = irc_str_starts_with(digits, "0x");
  size_t count = irc_limb_count(width), used = 1;
  uint64_t small = 0, *limbs = count == 1 ? &small : IRC_NEW_ARRAY(arena, uint64_t, count);
  for (size_t at = is_hex ? 2 : 0; at < digits.length; at++) {
    uint64_t carry = (uint64_t)irc_hex_digit(digits.data[at]);
    for (size_t i = 0; i < used; i++) limbs[i] = irc_limbs_multiply_add(limbs[i], is_hex ? 16 : 10, 0, &carry);
    if (carry && used == count) return false;
    if (carry) limbs[used++] = carry;
  }
  if (irc_limbs_length(limbs, count) > width) return false;
  *result = finish(limbs, width);
  return true;
}

void irc_put_int(IrcText *text, IrcInt a, bool is_signed) {
  if (a.width <= 64) {
    if (is_signed) irc_put_signed(text, irc_int_signed(a));
    else irc_put_unsigned(text, a.low);
    return;
  }
  IrcArena arena = irc_arena(text->heap);
  size_t count = count_of(a);
  uint64_t *limbs = working_copy(&arena, a, count, is_signed);
  if (is_signed && irc_int_is_negative(a)) {
    irc_put_char(text, '-');
    irc_limbs_negate(limbs, count);
  }
  IrcInts groups = {0};
  do IRC_PUSH(&arena, &groups, irc_limbs_divide_small(limbs, count, 1000000000));
  while (irc_limbs_length(limbs, count));
  irc_put_signed(text, IRC_POP(&groups));
  while (groups.count) irc_putf(text, "%09d", (int)IRC_POP(&groups));
  irc_arena_free(&arena);
}

IrcInt irc_int_from_bytes(IrcArena *arena, uint32_t width, const char *bytes) {
  uint64_t small = 0, *limbs = width <= 64 ? &small : IRC_NEW_ARRAY(arena, uint64_t, irc_limb_count(width));
  for (size_t i = 0; 8 * i < width; i++) limbs[i / 8] |= (uint64_t)(unsigned char)bytes[i] << i % 8 * 8;
  return finish(limbs, width);
}

void irc_int_to_bytes(IrcInt a, char *bytes) {
  for (size_t i = 0; 8 * i < a.width; i++) bytes[i] = (char)(irc_int_limbs(&a)[i / 8] >> i % 8 * 8);
}

size_t irc_int_length(IrcInt a) { return irc_limbs_length(irc_int_limbs(&a), count_of(a)); }
size_t irc_int_count_ones(IrcInt a) { return irc_limbs_count_ones(irc_int_limbs(&a), count_of(a)); }
bool irc_int_is_negative(IrcInt a) { return a.width && irc_limbs_bit(irc_int_limbs(&a), a.width - 1); }

size_t irc_int_trailing_zeros(IrcInt a) {
  return irc_min(a.width, irc_limbs_trailing_zeros(irc_int_limbs(&a), count_of(a)));
}

int64_t irc_int_signed(IrcInt a) {
  return (int64_t)(a.width < 64 && irc_int_is_negative(a) ? a.low | ~UINT64_C(0) << a.width : a.low);
}

int irc_int_compare(IrcInt a, IrcInt b, bool is_signed) {
  if (is_signed && irc_int_is_negative(a) != irc_int_is_negative(b)) return irc_int_is_negative(a) ? -1 : 1;
  return irc_limbs_compare(irc_int_limbs(&a), irc_int_limbs(&b), count_of(a), false);
}

static IrcInt add_or_subtract(IrcArena *arena, IrcInt a, IrcInt b, bool subtract) {
  uint64_t *limbs = working_copy(arena, a, count_of(a), false);
  irc_limbs_add(limbs, irc_int_limbs(&b), count_of(a), subtract);
  return finish(limbs, a.width);
}

IrcInt irc_int_add(IrcArena *arena, IrcInt a, IrcInt b) { return add_or_subtract(arena, a, b, false); }
IrcInt irc_int_sub(IrcArena *arena, IrcInt a, IrcInt b) { return add_or_subtract(arena, a, b, true); }
IrcInt irc_int_negate(IrcArena *arena, IrcInt a) { return irc_int_sub(arena, irc_int(arena, a.width, 0), a); }

IrcInt irc_int_mul(IrcArena *arena, IrcInt a, IrcInt b) {
  uint64_t *limbs = IRC_NEW_ARRAY(arena, uint64_t, count_of(a));
  irc_limbs_multiply(limbs, irc_int_limbs(&a), irc_int_limbs(&b), count_of(a));
  return finish(limbs, a.width);
}

IrcInt irc_int_bitwise(IrcArena *arena, IrcInt a, char operation, IrcInt b) {
  uint64_t *limbs = working_copy(arena, a, count_of(a), false);
  for (size_t i = 0; i < count_of(a); i++) {
    uint64_t other = irc_int_limbs(&b)[i];
    limbs[i] = operation == '&' ? limbs[i] & other : operation == '|' ? limbs[i] | other : limbs[i] ^ other;
  }
  return finish(limbs, a.width);
}

IrcInt irc_int_shift_left(IrcArena *arena, IrcInt a, size_t by) {
  uint64_t *limbs = working_copy(arena, a, count_of(a), false);
  irc_limbs_shift_left(limbs, count_of(a), by);
  return finish(limbs, a.width);
}

IrcInt irc_int_shift_right(IrcArena *arena, IrcInt a, size_t by, bool is_signed) {
  uint64_t *limbs = working_copy(arena, a, count_of(a), is_signed);
  irc_limbs_shift_right(limbs, count_of(a), by, is_signed);
  return finish(limbs, a.width);
}

IrcInt irc_int_divide(IrcArena *arena, IrcInt a, IrcInt b, bool is_signed, IrcInt *remainder) {
  size_t count = count_of(a);
  uint64_t *quotient = working_copy(arena, a, count, is_signed), *rest = IRC_NEW_ARRAY(arena, uint64_t, count);
  irc_limbs_divide(quotient, working_copy(arena, b, count, is_signed), rest, count, is_signed);
  *remainder = finish(rest, a.width);
  return finish(quotient, a.width);
}

double irc_int_to_double(IrcArena *arena, IrcInt a, bool is_signed, unsigned precision) {
  return irc_limbs_to_float(working_copy(arena, a, count_of(a), is_signed), count_of(a), is_signed, precision);
}

bool irc_int_from_double(IrcArena *arena, double x, uint32_t width, bool is_signed, IrcInt *result) {
  double whole = trunc(x), limit = ldexp(1, (int)width - is_signed);
  if (!isfinite(x) || whole >= limit || whole < (is_signed ? -limit : 0)) return false;
  uint64_t *limbs = IRC_NEW_ARRAY(arena, uint64_t, irc_limb_count(width));
  irc_limbs_from_float(limbs, irc_limb_count(width), whole);
  *result = finish(limbs, width);
  return true;
}
