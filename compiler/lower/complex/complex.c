// A complex number is its two parts. Sums and products become float arithmetic, which folds and vectorises;
// the rest calls the runtime function named after the op.
#include "compiler/dialect/complex_ops.h"
#include "compiler/lower/aggregates.h"

// The parts of the operands, one after another.
enum { RE, IM, OTHER_RE, OTHER_IM };

static IrcValue **parts_of(IrcConversion *conversion, const IrcOp *op) {
  return irc_all_parts(conversion, irc_operands(op)).items;
}

static IrcStatus convert_constant(IrcConversion *conversion, IrcOp *op) {
  IrcAttrs values = irc_complex_constant_value(op)->items;
  IrcValue *re = irc_arith_constant(&conversion->builder, values.items[RE]);
  return irc_converted_to(conversion, op, IRC_VALUES(re, irc_arith_constant(&conversion->builder, values.items[IM])));
}

static IrcStatus convert_parts(IrcConversion *conversion, IrcOp *op) {
  return irc_converted_to(conversion, op,
                          irc_values_from(irc_all_parts(conversion, irc_operands(op)), op->id == IRC_OP_COMPLEX_IM));
}

static IrcStatus convert_negation(IrcConversion *conversion, IrcOp *op) {
  IrcValue **z = parts_of(conversion, op),
           *re = op->id == IRC_OP_COMPLEX_NEG ? irc_arith_negf(&conversion->builder, z[RE]) : z[RE];
  return irc_converted_to(conversion, op, IRC_VALUES(re, irc_arith_negf(&conversion->builder, z[IM])));
}

static IrcStatus convert_sum(IrcConversion *conversion, IrcOp *op) {
  IrcValue *(*combine)(IrcBuilder *, IrcValue *, IrcValue *) =
      op->id == IRC_OP_COMPLEX_ADD ? irc_arith_addf : irc_arith_subf;
  IrcValue **z = parts_of(conversion, op), *re = combine(&conversion->builder, z[RE], z[OTHER_RE]);
  return irc_converted_to(conversion, op, IRC_VALUES(re, combine(&conversion->builder, z[IM], z[OTHER_IM])));
}

static IrcStatus convert_mul(IrcConversion *conversion, IrcOp *op) {
  IrcBuilder *b = &conversion->builder;
  IrcValue **z = parts_of(conversion, op);
  IrcValue *re_re = irc_arith_mulf(b, z[RE], z[OTHER_RE]), *im_im = irc_arith_mulf(b, z[IM], z[OTHER_IM]);
  IrcValue *im_re = irc_arith_mulf(b, z[IM], z[OTHER_RE]), *re_im = irc_arith_mulf(b, z[RE], z[OTHER_IM]);
  IrcValue *re = irc_arith_subf(b, re_re, im_im);
  return irc_converted_to(conversion, op, IRC_VALUES(re, irc_arith_addf(b, im_re, re_im)));
}

static IrcStatus convert_comparison(IrcConversion *conversion, IrcOp *op) {
  IrcBuilder *b = &conversion->builder;
  bool is_eq = op->id == IRC_OP_COMPLEX_EQ;
  IrcValue **z = parts_of(conversion, op),
           *re = irc_arith_cmpf(b, z[RE], z[OTHER_RE], is_eq ? IRC_CMPF_OEQ : IRC_CMPF_UNE);
  IrcValue *im = irc_arith_cmpf(b, z[IM], z[OTHER_IM], is_eq ? IRC_CMPF_OEQ : IRC_CMPF_UNE);
  return irc_converted_to(conversion, op, IRC_VALUES((is_eq ? irc_arith_andi : irc_arith_ori)(b, re, im)));
}

static IrcStatus convert_bitcast(IrcConversion *conversion, IrcOp *op) {
  IrcBuilder *b = &conversion->builder;
  const IrcType *from = op->operands[0]->type, *to = irc_result(op)->type,
                *part = (irc_is_complex(from) ? from : to)->element;
  if (from == to) return convert_parts(conversion, op);
  if (from->signedness || to->signedness || part->signedness)
    return irc_op_error(b->ctx, op, "cannot be compiled with signed or unsigned integers");
  const IrcType *half = irc_integer_type(b->ctx, part->width), *whole = irc_integer_type(b->ctx, 2 * part->width);
  IrcValue **z = parts_of(conversion, op), *shift = irc_const_int(b, whole, part->width);
  if (irc_is_complex(to)) {
    IrcValue *bits = irc_convert_bits(b, z[0], whole),
             *re = irc_convert_bits(b, irc_convert_int(b, bits, half, false), part);
    return irc_converted_to(
        conversion, op,
        IRC_VALUES(re, irc_convert_bits(b, irc_convert_int(b, irc_arith_shrui(b, bits, shift), half, false), part)));
  }
  IrcValue *low = irc_convert_int(b, irc_convert_bits(b, z[RE], half), whole, false);
  IrcValue *high = irc_arith_shli(b, irc_convert_int(b, irc_convert_bits(b, z[IM], half), whole, false), shift);
  return irc_converted_to(conversion, op, IRC_VALUES(irc_convert_bits(b, irc_arith_ori(b, low, high), to)));
}

static IrcStatus call_in_f64(IrcConversion *conversion, IrcOp *op, const char *function, IrcValues arguments) {
  IrcBuilder *b = &conversion->builder;
  const IrcType *f64 = irc_f64_type(b->ctx),
                *returns = irc_is_complex(irc_result(op)->type) ? irc_complex_type(b->ctx, f64) : f64;
  for (size_t i = 0; i < arguments.count; i++) arguments.items[i] = irc_convert_float(b, arguments.items[i], f64);
  IrcOp *call = irc_low_apply(b, arguments, irc_str(function), irc_part_types(b->ctx, returns));
  if (call->result_count > 1) irc_low_apply_set_returns(b->ctx, call, returns);
  IrcValues results = irc_values_copy(b->ctx, irc_results(call));
  for (size_t i = 0; i < results.count; i++)
    results.items[i] = irc_convert_float(b, results.items[i], op->operands[0]->type->element);
  return irc_converted_to(conversion, op, results);
}

static IrcStatus convert_function(IrcConversion *conversion, IrcOp *op) {
  const char *function = irc_format(&conversion->ctx->scratch, "irc_complex_%s", strchr(op->def->name, '.') + 1);
  return call_in_f64(conversion, op, function, irc_all_parts(conversion, irc_operands(op)));
}

static IrcStatus convert_atan2(IrcConversion *conversion, IrcOp *op) {
  const char *function = irc_result(op)->type->element->width > 32 ? "irc_complex_atan2" : "irc_complex_atan2_f32";
  return call_in_f64(conversion, op, function, irc_all_parts(conversion, irc_operands(op)));
}

static IrcStatus convert_powi(IrcConversion *conversion, IrcOp *op) {
  IrcBuilder *b = &conversion->builder;
  IrcValue **z = parts_of(conversion, op), *exponent = irc_arith_sitofp(b, z[OTHER_RE], irc_f64_type(b->ctx));
  return call_in_f64(conversion, op, "irc_complex_powi", IRC_VALUES(z[RE], z[IM], exponent));
}

IrcConverter *const irc_complex_converters[IRC_OP_COUNT] = {
    [IRC_OP_COMPLEX_CONSTANT] = convert_constant, [IRC_OP_COMPLEX_CREATE] = convert_parts,
    [IRC_OP_COMPLEX_RE] = convert_parts,          [IRC_OP_COMPLEX_IM] = convert_parts,
    [IRC_OP_COMPLEX_NEG] = convert_negation,      [IRC_OP_COMPLEX_CONJ] = convert_negation,
    [IRC_OP_COMPLEX_ADD] = convert_sum,           [IRC_OP_COMPLEX_SUB] = convert_sum,
    [IRC_OP_COMPLEX_MUL] = convert_mul,           [IRC_OP_COMPLEX_BITCAST] = convert_bitcast,
    [IRC_OP_COMPLEX_EQ] = convert_comparison,     [IRC_OP_COMPLEX_NEQ] = convert_comparison,
    [IRC_OP_COMPLEX_POWI] = convert_powi,         [IRC_OP_COMPLEX_ABS] = convert_function,
    [IRC_OP_COMPLEX_ANGLE] = convert_function,    [IRC_OP_COMPLEX_SIGN] = convert_function,
    [IRC_OP_COMPLEX_SQRT] = convert_function,     [IRC_OP_COMPLEX_RSQRT] = convert_function,
    [IRC_OP_COMPLEX_EXP] = convert_function,      [IRC_OP_COMPLEX_EXPM1] = convert_function,
    [IRC_OP_COMPLEX_LOG] = convert_function,      [IRC_OP_COMPLEX_LOG1P] = convert_function,
    [IRC_OP_COMPLEX_SIN] = convert_function,      [IRC_OP_COMPLEX_COS] = convert_function,
    [IRC_OP_COMPLEX_TAN] = convert_function,      [IRC_OP_COMPLEX_TANH] = convert_function,
    [IRC_OP_COMPLEX_DIV] = convert_function,      [IRC_OP_COMPLEX_POW] = convert_function,
    [IRC_OP_COMPLEX_ATAN2] = convert_atan2,
};
