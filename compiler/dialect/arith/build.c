#include "compiler/dialect/arith/build.h"

#include <math.h>

#include "compiler/dialect/low/low.h"

IrcValue *irc_const_int(IrcBuilder *b, const IrcType *type, int64_t value) {
  return irc_arith_constant(b, irc_integer_attr(b->ctx, type, value));
}
IrcValue *irc_const_index(IrcBuilder *b, int64_t value) { return irc_const_int(b, b->ctx->index, value); }
IrcValue *irc_const_float(IrcBuilder *b, const IrcType *type, double value) {
  return irc_arith_constant(b, irc_float_attr(b->ctx, type, value));
}

static IrcValue *without_overflow(IrcBuilder *b, IrcValue *result) {
  irc_arith_addi_set_overflow_flags(b->ctx, result->owner.op, IRC_OVERFLOW_NSW);
  return result;
}

// Matched indices fit 32 bits, so these sums and products fit 64.
IrcValue *irc_add_indices(IrcBuilder *b, IrcValue *x, IrcValue *y) {
  int64_t left, right;
  if (irc_match_int(x, &left) && irc_match_int(y, &right)) return irc_const_index(b, left + right);
  return irc_is_int_constant(x, 0) ? y : irc_is_int_constant(y, 0) ? x : without_overflow(b, irc_arith_addi(b, x, y));
}

IrcValue *irc_subtract_indices(IrcBuilder *b, IrcValue *x, IrcValue *y) {
  int64_t left, right;
  if (irc_match_int(x, &left) && irc_match_int(y, &right)) return irc_const_index(b, left - right);
  return irc_is_int_constant(y, 0) ? x : without_overflow(b, irc_arith_subi(b, x, y));
}

IrcValue *irc_multiply_indices(IrcBuilder *b, IrcValue *x, IrcValue *y) {
  int64_t left, right;
  if (irc_match_int(x, &left) && irc_match_int(y, &right)) return irc_const_index(b, left * right);
  if (irc_is_int_constant(x, 1) || irc_is_int_constant(y, 0)) return y;
  if (irc_is_int_constant(y, 1) || irc_is_int_constant(x, 0)) return x;
  return without_overflow(b, irc_arith_muli(b, x, y));
}

IrcValues irc_mixed_values(IrcBuilder *b, IrcInts numbers, IrcValues values) {
  IrcValues all = {0};
  for (size_t i = 0, next = 0; i < numbers.count; i++)
    IRC_PUSH(&b->ctx->scratch, &all,
             numbers.items[i] == IRC_DYNAMIC ? values.items[next++] : irc_const_index(b, numbers.items[i]));
  return all;
}

IrcValue *irc_convert_int(IrcBuilder *b, IrcValue *value, const IrcType *type, bool is_signed) {
  if (value->type == type) return value;
  if (irc_is_index(type) || irc_is_index(value->type))
    return (is_signed ? irc_arith_index_cast : irc_arith_index_castui)(b, value, type);
  return (type->width < value->type->width ? irc_arith_trunci
          : is_signed                      ? irc_arith_extsi
                                           : irc_arith_extui)(b, value, type);
}

IrcValue *irc_convert_float(IrcBuilder *b, IrcValue *value, const IrcType *type) {
  if (value->type == type) return value;
  if (value->type->width == type->width) value = irc_arith_extf(b, value, irc_f64_type(b->ctx));
  return (type->width > value->type->width ? irc_arith_extf : irc_arith_truncf)(b, value, type);
}

IrcValue *irc_convert_bits(IrcBuilder *b, IrcValue *value, const IrcType *type) {
  return value->type == type ? value : irc_arith_bitcast(b, value, type);
}

static const IrcOpDef *const COMBINERS[] = {
    [IRC_ATOMIC_ADDF] = &irc_arith_addf_def,       [IRC_ATOMIC_ADDI] = &irc_arith_addi_def,
    [IRC_ATOMIC_ANDI] = &irc_arith_andi_def,       [IRC_ATOMIC_MAXIMUMF] = &irc_arith_maximumf_def,
    [IRC_ATOMIC_MAXNUMF] = &irc_arith_maxnumf_def, [IRC_ATOMIC_MAXS] = &irc_arith_maxsi_def,
    [IRC_ATOMIC_MAXU] = &irc_arith_maxui_def,      [IRC_ATOMIC_MINIMUMF] = &irc_arith_minimumf_def,
    [IRC_ATOMIC_MINNUMF] = &irc_arith_minnumf_def, [IRC_ATOMIC_MINS] = &irc_arith_minsi_def,
    [IRC_ATOMIC_MINU] = &irc_arith_minui_def,      [IRC_ATOMIC_MULF] = &irc_arith_mulf_def,
    [IRC_ATOMIC_MULI] = &irc_arith_muli_def,       [IRC_ATOMIC_ORI] = &irc_arith_ori_def,
    [IRC_ATOMIC_XORI] = &irc_arith_xori_def,
};

bool irc_atomic_kind_fits(int64_t kind, const IrcType *type) {
  return !COMBINERS[kind] || COMBINERS[kind]->operands[0].rule->accepts(type);
}

const IrcOpDef *irc_combining_op(int64_t kind) { return COMBINERS[kind]; }

IrcValue *irc_combine(IrcBuilder *b, int64_t kind, IrcValue *old, IrcValue *value) {
  if (!COMBINERS[kind]) return value;
  const IrcType *type = value->type, *signless = irc_signless_type(b->ctx, type);
  old = irc_with_signedness(b, old, signless);
  value = irc_with_signedness(b, value, signless);
  return irc_with_signedness(b, irc_build_simple(b, COMBINERS[kind], IRC_VALUES(old, value), NULL), type);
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
      return irc_const_float(
          b, type, irc_float_has_nan(type->format) ? NAN : irc_float_limit(type->format, kind == IRC_ATOMIC_MINNUMF));
    case IRC_ATOMIC_MULF: return irc_const_float(b, type, 1);
    case IRC_ATOMIC_MULI: return irc_const_int(b, type, 1);
    case IRC_ATOMIC_ANDI:
    case IRC_ATOMIC_MINU: return irc_const_int(b, type, -1);
    case IRC_ATOMIC_MAXS:
    case IRC_ATOMIC_MINS: return signed_limit(b, type, kind == IRC_ATOMIC_MINS);
    default: return irc_is_float(type) ? irc_const_float(b, type, 0) : irc_const_int(b, type, 0);
  }
}
