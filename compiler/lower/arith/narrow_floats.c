// Arithmetic on floats narrower than f32 is done in f32, and rounded after every op.
// For the basic operations that equals rounding once, since f32 has over twice their precision.
#include "compiler/dialect/arith/build.h"
#include "compiler/dialect/low/low.h"
#include "compiler/lower/passes.h"

static bool computes_narrow(const IrcOp *op) {
  if (!irc_has_trait(op, IRC_TRAIT_ELEMENTWISE) || op->result_count != 1) return false;
  if (!irc_is_narrow_float(op->operands[0]->type) && !irc_is_narrow_float(irc_result(op)->type)) return false;
  return op->id != IRC_OP_ARITH_SELECT && op->id != IRC_OP_ARITH_BITCAST && op->id != IRC_OP_ARITH_EXTF &&
         op->id != IRC_OP_ARITH_TRUNCF;
}

// An integer that f64 does not hold must be rounded straight to the result's precision.
static IrcValue *from_integer(IrcBuilder *b, const IrcOp *op) {
  IrcContext *ctx = b->ctx;
  IrcValue *x = op->operands[0];
  if (x->type->width <= irc_float_formats[IRC_F64].precision)
    return irc_build_simple(b, op->def, IRC_VALUES(x), irc_f64_type(ctx));
  uint32_t width = irc_container_width((uint32_t)irc_max(x->type->width, 128));
  x = irc_convert_int(b, x, irc_integer_type(ctx, width), op->id == IRC_OP_ARITH_SITOFP);
  IrcValue *is_signed = irc_const_int(b, irc_i1_type(ctx), op->id == IRC_OP_ARITH_SITOFP);
  IrcValue *precision = irc_const_int(b, irc_i32_type(ctx), irc_result(op)->type->format->precision);
  return irc_apply_runtime(b, irc_format(&ctx->scratch, "irc_i%u_to_float", width), IRC_VALUES(x, is_signed, precision),
                           irc_f64_type(ctx));
}

static IrcValue *in_wider_type(IrcBuilder *b, const IrcOp *op) {
  const IrcType *wide = op->id == IRC_OP_MATH_FMA ? irc_f64_type(b->ctx) : irc_f32_type(b->ctx),
                *type = irc_result(op)->type;
  IrcValues operands = irc_values_copy(b->ctx, irc_operands(op));
  for (size_t i = 0; i < operands.count; i++)
    if (irc_is_float(operands.items[i]->type)) operands.items[i] = irc_convert_float(b, operands.items[i], wide);
  if (op->id == IRC_OP_MATH_FMA) return irc_apply_runtime(b, "irc_f64_fma_to_odd", operands, wide);
  IrcValue *result = irc_build_simple(b, op->def, operands, irc_is_float(type) ? wide : type);
  memcpy(result->owner.op->attrs, op->attrs, op->def->attr_count * sizeof *op->attrs);
  return result;
}

static IrcStatus widen(IrcBuilder *b, IrcOp *op) {
  IrcValue *result = irc_is_float(op->operands[0]->type) ? in_wider_type(b, op) : from_integer(b, op);
  return irc_lowered_to(
      b, op, IRC_VALUES(irc_is_float(result->type) ? irc_convert_float(b, result, irc_result(op)->type) : result));
}

IrcStatus irc_lower_narrow_floats(IrcContext *ctx, IrcOp *module) {
  return ctx->has_narrow_floats ? irc_lower_selected_ops(ctx, module, computes_narrow, widen) : IRC_OK;
}
