// Rewrites the ops of index, arith and math that C has no one operator or function for.
#include <math.h>

#include "compiler/dialect/arith/build.h"
#include "compiler/dialect/formula/formula.h"
#include "compiler/dialect/index_ops.h"
#include "compiler/dialect/low/low.h"
#include "compiler/dialect/math_ops.h"
#include "compiler/lower/passes.h"

// An index op becomes the arith op that it is like, on signless integers.
static IrcStatus lower_to_twin(IrcBuilder *b, IrcOp *op) {
  const IrcOpDef *twin = irc_op_defs[op->def->meaning];
  if (twin == &irc_arith_constant_def) return irc_lowered_to(b, op, IRC_VALUES(irc_arith_constant(b, op->attrs[0])));
  if (twin == &irc_arith_cmpi_def)
    return irc_lowered_to(b, op,
                          IRC_VALUES(irc_arith_cmpi(b, op->operands[0], op->operands[1], irc_index_cmp_pred(op))));
  const IrcType *type = irc_result(op)->type;
  IrcValues operands = irc_values_copy(b->ctx, irc_operands(op));
  if (operands.items[0]->type->signedness)
    operands.items[0] = irc_low_cast(b, operands.items[0], irc_integer_type(b->ctx, operands.items[0]->type->width));
  IrcValue *result =
      irc_build_simple(b, twin, operands, type->signedness ? irc_integer_type(b->ctx, type->width) : type);
  return irc_lowered_to(b, op, IRC_VALUES(type->signedness ? irc_low_cast(b, result, type) : result));
}

static IrcValue *index_width(IrcBuilder *b) {
  IrcValue *bytes = irc_low_size_of(b, b->ctx->index), *eight = irc_const_index(b, 8);
  return irc_arith_muli(b, bytes, eight);
}

static IrcStatus lower_sizeof(IrcBuilder *b, IrcOp *op) { return irc_lowered_to(b, op, IRC_VALUES(index_width(b))); }

static IrcStatus expand_addui_extended(IrcBuilder *b, IrcOp *op) {
  IrcValue *sum = irc_arith_addi(b, op->operands[0], op->operands[1]);
  return irc_lowered_to(b, op, IRC_VALUES(sum, irc_arith_cmpi(b, sum, op->operands[0], IRC_CMPI_ULT)));
}

static IrcStatus expand_subui_extended(IrcBuilder *b, IrcOp *op) {
  IrcValue *lhs = irc_arith_subui_extended_lhs(op), *rhs = irc_arith_subui_extended_rhs(op);
  IrcValue *difference = irc_arith_subi(b, lhs, rhs);
  return irc_lowered_to(b, op, IRC_VALUES(difference, irc_arith_cmpi(b, lhs, rhs, IRC_CMPI_ULT)));
}

static IrcStatus expand_extended_product(IrcBuilder *b, IrcOp *op) {
  const IrcType *type = irc_result(op)->type, *wide = irc_integer_type(b->ctx, 2 * type->width);
  bool is_signed = op->id == IRC_OP_ARITH_MULSI_EXTENDED;
  IrcValue *lhs = irc_convert_int(b, op->operands[0], wide, is_signed),
           *rhs = irc_convert_int(b, op->operands[1], wide, is_signed);
  IrcValue *product = irc_arith_muli(b, lhs, rhs);
  IrcValue *width =
      irc_is_index(type) ? irc_convert_int(b, index_width(b), wide, false) : irc_const_int(b, wide, type->width);
  IrcValue *high = irc_convert_int(b, irc_arith_shrui(b, product, width), type, false);
  return irc_lowered_to(b, op, IRC_VALUES(irc_arith_muli(b, op->operands[0], op->operands[1]), high));
}

static const IrcType *scale_type(IrcContext *ctx) {
  const IrcFloatFormat *format = irc_float_formats;
  while (format->precision != 1) format++;
  return irc_float_type(ctx, format);
}

// The scale is a power of two: its exponent alone counts.
static IrcStatus expand_scaling(IrcBuilder *b, IrcOp *op) {
  const IrcType *f64 = irc_f64_type(b->ctx);
  IrcValue *scale = op->operands[1];
  if (scale->type != scale_type(b->ctx)) {
    scale = irc_convert_float(b, scale, scale_type(b->ctx));
    if (scale->owner.op->id == IRC_OP_ARITH_TRUNCF)
      irc_arith_truncf_set_roundingmode(b->ctx, scale->owner.op, IRC_ROUNDING_TOWARD_ZERO);
  }
  scale = irc_convert_float(b, scale, f64);
  IrcValue *x = irc_convert_float(b, op->operands[0], f64);
  bool truncates = op->id == IRC_OP_ARITH_SCALING_TRUNCF;
  IrcValue *result =
      irc_convert_float(b, (truncates ? irc_arith_divf : irc_arith_mulf)(b, x, scale), irc_result(op)->type);
  if (truncates)
    result->owner.op->attrs[IRC_ARITH_TRUNCF_ROUNDINGMODE] = op->attrs[IRC_ARITH_SCALING_TRUNCF_ROUNDINGMODE];
  return irc_lowered_to(b, op, IRC_VALUES(result));
}

static IrcStatus expand_constant_comparison(IrcBuilder *b, IrcOp *op) {
  int64_t predicate = irc_arith_cmpf_predicate(op);
  if (predicate != IRC_CMPF_FALSE && predicate != IRC_CMPF_TRUE) return IRC_OK;
  return irc_lowered_to(b, op, IRC_VALUES(irc_const_int(b, irc_result(op)->type, predicate == IRC_CMPF_TRUE)));
}

static IrcValue *at_least_f32(IrcBuilder *b, IrcValue *x) {
  return irc_is_narrow_float(x->type) ? irc_convert_float(b, x, irc_f32_type(b->ctx)) : x;
}

static IrcStatus expand_sincos(IrcBuilder *b, IrcOp *op) {
  IrcValue *sine = irc_math_sin(b, op->operands[0]);
  return irc_lowered_to(b, op, IRC_VALUES(sine, irc_math_cos(b, op->operands[0])));
}

// Beyond 64 bits only the exponent's parity still matters: every base but 1 and -1 has long since overflowed.
static IrcValue *magnitude_in_64_bits(IrcBuilder *b, IrcValue *exponent) {
  IrcValue *magnitude = irc_math_absi(b, exponent);
  if (exponent->type->width > 64) {
    IrcValue *one = irc_const_int(b, exponent->type, 1), *even_limit = irc_const_int(b, exponent->type, INT64_MAX - 1);
    magnitude = irc_arith_minui(b, magnitude, irc_arith_ori(b, even_limit, irc_arith_andi(b, magnitude, one)));
  }
  return irc_convert_int(b, magnitude, irc_i64_type(b->ctx), false);
}

static IrcStatus expand_fpowi(IrcBuilder *b, IrcOp *op) {
  IrcValue *base = at_least_f32(b, op->operands[0]), *zero = irc_const_int(b, op->operands[1]->type, 0);
  IrcValue *is_negative = irc_arith_cmpi(b, op->operands[1], zero, IRC_CMPI_SLT),
           *magnitude = magnitude_in_64_bits(b, op->operands[1]);
  IrcValue *power = irc_apply_runtime(b, base->type->width == 32 ? "irc_f32_powi" : "irc_f64_powi",
                                      IRC_VALUES(base, magnitude, is_negative), base->type);
  return irc_lowered_to(b, op, IRC_VALUES(irc_convert_float(b, power, irc_result(op)->type)));
}

static IrcStatus expand_isnormal(IrcBuilder *b, IrcOp *op) {
  const IrcFloatFormat *format = op->operands[0]->type->format;
  IrcValue *x = at_least_f32(b, op->operands[0]);
  IrcValue *magnitude = irc_math_absf(b, x), *infinity = irc_const_float(b, x->type, INFINITY);
  IrcValue *result = irc_arith_cmpf(b, magnitude, infinity, IRC_CMPF_OLT);
  if (format->precision > 1) {
    IrcValue *least = irc_const_float(b, x->type, irc_float_to_double(format, UINT64_C(1) << (format->precision - 1)));
    result = irc_arith_andi(b, result, irc_arith_cmpf(b, magnitude, least, IRC_CMPF_OGE));
  }
  return irc_lowered_to(b, op, IRC_VALUES(result));
}

static IrcStatus expand_flush_denormals(IrcBuilder *b, IrcOp *op) {
  IrcValue *operand = irc_arith_flush_denormals_operand(op);
  const IrcFloatFormat *format = operand->type->format;
  if (format->precision == 1) return irc_lowered_to(b, op, IRC_VALUES(operand));  // It has only powers of two.

  IrcValue *x = at_least_f32(b, operand), *magnitude = irc_math_absf(b, x);
  IrcValue *least = irc_const_float(b, x->type, irc_float_to_double(format, UINT64_C(1) << (format->precision - 1)));
  IrcValue *is_subnormal = irc_arith_cmpf(b, magnitude, least, IRC_CMPF_OLT);
  IrcValue *zero = irc_convert_float(b, irc_math_copysign(b, irc_const_float(b, x->type, 0), x), operand->type);
  return irc_lowered_to(b, op, IRC_VALUES(irc_arith_select(b, is_subnormal, zero, operand)));
}

static IrcValue *narrow_from_f64(IrcBuilder *b, IrcValue *x, const IrcType *type, int64_t mode) {
  IrcValue *result = irc_arith_truncf(b, x, type);
  if (mode != IRC_ROUNDING_TO_NEAREST_EVEN) irc_arith_truncf_set_roundingmode(b->ctx, irc_defining_op(result), mode);
  return result;
}

static IrcStatus expand_convertf(IrcBuilder *b, IrcOp *op) {
  IrcValue *x = irc_convert_float(b, irc_arith_convertf_in(op), irc_f64_type(b->ctx));
  return irc_lowered_to(b, op,
                        IRC_VALUES(narrow_from_f64(b, x, irc_result(op)->type, irc_arith_convertf_roundingmode(op))));
}

// A narrower result is rounded twice. That is harmless in one direction, and cutting digits off never crosses a tie.
static IrcStatus expand_directed(IrcBuilder *b, IrcOp *op) {
  IrcContext *ctx = b->ctx;
  const IrcType *type = irc_result(op)->type, *f64 = irc_f64_type(ctx);
  int64_t mode = irc_low_directed_roundingmode(op);
  int64_t first_mode = type != f64 && mode == IRC_ROUNDING_TO_NEAREST_AWAY ? IRC_ROUNDING_TOWARD_ZERO : mode;

  IrcValues arguments = {0};
  for (size_t i = 0; i < irc_min(op->operand_count, (size_t)irc_low_directed_used(op)); i++)
    IRC_PUSH(&ctx->scratch, &arguments, irc_convert_float(b, op->operands[i], f64));
  IRC_PUSH(&ctx->scratch, &arguments, irc_const_int(b, irc_i32_type(ctx), first_mode));

  IrcValue *result = irc_apply_runtime(b, irc_low_directed_function(op).data, arguments, f64);
  return irc_lowered_to(b, op, IRC_VALUES(type == f64 ? result : narrow_from_f64(b, result, type, mode)));
}

static IrcLowering *const EXPANSIONS[IRC_OP_COUNT] = {
    [IRC_OP_INDEX_SIZEOF] = lower_sizeof,
    [IRC_OP_ARITH_ADDUI_EXTENDED] = expand_addui_extended,
    [IRC_OP_ARITH_SUBUI_EXTENDED] = expand_subui_extended,
    [IRC_OP_ARITH_FLUSH_DENORMALS] = expand_flush_denormals,
    [IRC_OP_ARITH_CONVERTF] = expand_convertf,
    [IRC_OP_LOW_DIRECTED] = expand_directed,
    [IRC_OP_ARITH_MULSI_EXTENDED] = expand_extended_product,
    [IRC_OP_ARITH_MULUI_EXTENDED] = expand_extended_product,
    [IRC_OP_ARITH_SCALING_EXTF] = expand_scaling,
    [IRC_OP_ARITH_SCALING_TRUNCF] = expand_scaling,
    [IRC_OP_ARITH_CMPF] = expand_constant_comparison,
    [IRC_OP_MATH_SINCOS] = expand_sincos,
    [IRC_OP_MATH_FPOWI] = expand_fpowi,
    [IRC_OP_MATH_ISNORMAL] = expand_isnormal,
};

static IrcStatus expand(IrcBuilder *b, IrcOp *op) {
  if (irc_is_shaped(irc_result(op)->type)) return IRC_OK;
  if (op->def->computes) {
    IrcValue *result = irc_compute(b, op, irc_operands(op), NULL);
    return result ? irc_lowered_to(b, op, IRC_VALUES(result)) : IRC_FAILED;
  }
  return (EXPANSIONS[op->id] ? EXPANSIONS[op->id] : lower_to_twin)(b, op);
}

IrcStatus irc_expand_arith(IrcContext *ctx, IrcOp *module) {
  IrcLowering *lowerings[IRC_OP_COUNT] = {0};
  for (size_t i = 0; i < ctx->kinds_made.count; i++) {
    const IrcOpDef *def = ctx->kinds_made.items[i];
    if (EXPANSIONS[def->id] || def->computes || def->meaning != def->id) lowerings[def->id] = expand;
  }
  return irc_lower_ops(ctx, module, lowerings);
}
