// Constants, and the ops whose elements each come from the same element of their operands.
#include "compiler/dialect/arith/build.h"
#include "compiler/dialect/complex_ops.h"
#include "compiler/dialect/formula/formula.h"
#include "compiler/dialect/low/low.h"
#include "compiler/ir/dense.h"
#include "compiler/lower/linalg/generalize.h"
#include "compiler/lower/stablehlo/lowering.h"

static IrcStatus lower_constant(IrcBuilder *b, IrcOp *op) {
  const IrcAttr *dense = irc_to_dense(b->ctx, irc_stablehlo_constant_value(op), op->loc);
  if (!dense) return IRC_FAILED;

  // The result's type may have lost its bounds.
  if (dense->type != irc_result(op)->type) dense = irc_reshaped(b->ctx, dense, irc_result(op)->type);
  return irc_lowered_to(b, op, IRC_VALUES(irc_arith_constant(b, dense)));
}

static IrcValue *compute_element(IrcBuilder *b, IrcValues indices, const void *data) {
  const IrcOp *op = data;
  IrcValues scalars = irc_values_copy(b->ctx, irc_operands(op));
  for (size_t i = 0; i < scalars.count; i++)
    scalars.items[i] =
        irc_hlo_extract(b, op->operands[i], irc_type_rank(op->operands[i]->type) ? indices : IRC_NO_VALUES);
  return irc_compute(b, op, scalars, NULL);
}

static IrcStatus generate_result(IrcBuilder *b, IrcOp *op, IrcHloGenerator *generator) {
  IrcLoopSpace space = irc_loop_space(b->ctx, op);
  IrcValues sizes = irc_hlo_result_sizes(b, &space);
  IrcValue *result = irc_hlo_generate(b, sizes, irc_result(op)->type->element, irc_operands(op), generator, op);
  return result ? irc_hlo_lowered_to(b, op, IRC_VALUES(result)) : IRC_FAILED;
}

static IrcStatus lower_pointwise(IrcBuilder *b, IrcOp *op) {
  const IrcType *type = irc_result(op)->type;
  return irc_hlo_fits_box(type->shape, type->element, irc_operands(op)) ? generate_result(b, op, compute_element)
                                                                        : irc_lower_by_row(b, op);
}

IrcStatus irc_hlo_lower_by_row(IrcBuilder *b, IrcOp *op) {
  return (op->def->loops == irc_pointwise_loops ? lower_pointwise : irc_lower_by_row)(b, op);
}

static IrcStatus lower_convert(IrcBuilder *b, IrcOp *op) {
  IrcValue *operand = irc_stablehlo_convert_operand(op);
  if (operand->type->element != irc_result(op)->type->element) return lower_pointwise(b, op);
  return irc_hlo_lowered_to(b, op, IRC_VALUES(operand));
}

// Bitcasts between widths.

static IrcValue *bits_of(IrcBuilder *b, IrcValue *element) {
  const IrcType *bits = irc_integer_type(b->ctx, irc_hlo_element_bits(element->type));
  if (irc_is_complex(element->type)) return irc_complex_bitcast(b, element, bits);
  return irc_convert_bits(b, irc_with_signedness(b, element, irc_signless_type(b->ctx, element->type)), bits);
}

static IrcValue *from_bits(IrcBuilder *b, IrcValue *bits, const IrcType *element) {
  if (irc_is_complex(element)) return irc_complex_bitcast(b, bits, element);
  return irc_with_signedness(b, irc_convert_bits(b, bits, irc_signless_type(b->ctx, element)), element);
}

// The piece of a wider element that the last of the indices counts to.
static IrcValue *take_piece(IrcBuilder *b, IrcValue *tensor, IrcValues indices, const IrcType *piece) {
  IrcValue *whole = bits_of(b, irc_hlo_extract(b, tensor, irc_values_slice(indices, 0, indices.count - 1)));
  IrcValue *start = irc_multiply_indices(b, IRC_LAST(indices), irc_const_index(b, piece->width));
  IrcValue *shifted = irc_arith_shrui(b, whole, irc_convert_int(b, start, whole->type, false));
  return irc_convert_int(b, shifted, piece, false);
}

// The narrower elements along one more dimension, as one number.
static IrcValue *join_pieces(IrcBuilder *b, IrcValue *tensor, IrcValues indices, const IrcType *whole) {
  uint32_t width = irc_hlo_element_bits(tensor->type->element);
  IrcValue *joined = NULL;
  for (uint32_t piece = 0; piece < whole->width / width; piece++) {
    IrcValues place = irc_values_copy(b->ctx, indices);
    IRC_PUSH(&b->ctx->scratch, &place, irc_const_index(b, piece));

    IrcValue *bits = irc_convert_int(b, bits_of(b, irc_hlo_extract(b, tensor, place)), whole, false);
    joined = joined ? irc_arith_ori(b, joined, irc_arith_shli(b, bits, irc_const_int(b, whole, (int64_t)piece * width)))
                    : bits;
  }
  return joined;
}

static IrcValue *regroup_bits(IrcBuilder *b, IrcValues indices, const void *data) {
  const IrcOp *op = data;
  IrcValue *operand = irc_stablehlo_bitcast_convert_operand(op);
  const IrcType *element = irc_result(op)->type->element,
                *bits = irc_integer_type(b->ctx, irc_hlo_element_bits(element));

  size_t rank = irc_type_rank(operand->type);
  if (rank == indices.count) return from_bits(b, bits_of(b, irc_hlo_extract(b, operand, indices)), element);
  return from_bits(b, (rank < indices.count ? take_piece : join_pieces)(b, operand, indices, bits), element);
}

static IrcStatus lower_bitcast_convert(IrcBuilder *b, IrcOp *op) {
  IrcValue *operand = irc_stablehlo_bitcast_convert_operand(op);
  const IrcType *from = operand->type->element, *to = irc_result(op)->type->element;
  if (from == to) return irc_hlo_lowered_to(b, op, IRC_VALUES(operand));
  if (!irc_kind_of(from) || !irc_kind_of(to)) return irc_op_error(b->ctx, op, "cannot be compiled with these types");
  return irc_is_number(from) && from->width == to->width ? lower_pointwise(b, op)
                                                         : generate_result(b, op, regroup_bits);
}

IrcHloLowerings irc_hlo_elementwise_lowerings = {
    [IRC_OP_STABLEHLO_CONSTANT] = lower_constant,
    [IRC_OP_STABLEHLO_CONVERT] = lower_convert,
    [IRC_OP_STABLEHLO_BITCAST_CONVERT] = lower_bitcast_convert,
};
