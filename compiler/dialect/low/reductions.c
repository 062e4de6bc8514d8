// The arithmetic of reductions and atomics. It takes integers of any signedness, which arith alone cannot.
#include <math.h>

#include "compiler/dialect/arith/build.h"
#include "compiler/dialect/low/low.h"

IrcValue *irc_combine(IrcBuilder *b, int64_t kind, IrcValue *old, IrcValue *value) {
  const IrcOpDef *combiner = irc_combining_op(kind);
  if (!combiner) return value;

  const IrcType *type = value->type, *signless = irc_signless_type(b->ctx, type);
  old = irc_with_signedness(b, old, signless);
  value = irc_with_signedness(b, value, signless);
  return irc_with_signedness(b, irc_build_simple(b, combiner, IRC_VALUES(old, value), NULL), type);
}

// The least or greatest signed value, computed where the width is not known.
static IrcValue *signed_limit(IrcBuilder *b, const IrcType *type, bool greatest) {
  if (!irc_is_index(type))
    return irc_arith_constant(
        b, irc_bits_attr(b->ctx, type, irc_int_limit(&b->ctx->scratch, type->width, true, greatest)));
  IrcValue *ones = irc_const_index(b, -1), *one = irc_const_index(b, 1);
  IrcValue *largest = irc_arith_shrui(b, ones, one);
  return greatest ? largest : irc_arith_xori(b, largest, ones);
}

IrcValue *irc_neutral_value(IrcBuilder *b, int64_t kind, const IrcType *type) {
  if (type->signedness) return irc_low_cast(b, irc_neutral_value(b, kind, irc_signless_type(b->ctx, type)), type);
  switch (kind) {
    case IRC_ATOMIC_MAXIMUMF:
    case IRC_ATOMIC_MINIMUMF:
      return irc_const_float(b, type, irc_float_limit(type->format, kind == IRC_ATOMIC_MINIMUMF));
    case IRC_ATOMIC_MAXNUMF:
    case IRC_ATOMIC_MINNUMF:
      return irc_const_float(b, type,
                             irc_float_has_nan(type->format)
                                 ? irc_positive_nan()
                                 : irc_float_limit(type->format, kind == IRC_ATOMIC_MINNUMF));
    case IRC_ATOMIC_MULF: return irc_const_float(b, type, 1);
    case IRC_ATOMIC_MULI: return irc_const_int(b, type, 1);
    case IRC_ATOMIC_ANDI:
    case IRC_ATOMIC_MINU: return irc_const_int(b, type, -1);
    case IRC_ATOMIC_MAXS:
    case IRC_ATOMIC_MINS: return signed_limit(b, type, kind == IRC_ATOMIC_MINS);
    default: return irc_is_float(type) ? irc_const_float(b, type, 0) : irc_const_int(b, type, 0);
  }
}
