#include "compiler/dialect/arith/build.h"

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
