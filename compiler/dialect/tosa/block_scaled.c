// The loops and checks of the ops on blocks that share a scale.
#include "compiler/dialect/tosa/tosa.h"
#include "compiler/ir/diagnostic.h"

static bool has_scale_for_each_block(IrcInts data, IrcInts scales) {
  if (!data.count || data.count != scales.count) return false;
  for (size_t dim = 0; dim + 1 < data.count; dim++)
    if (!irc_sizes_are_compatible(data.items[dim], scales.items[dim])) return false;

  int64_t length = IRC_LAST(data);
  return length == IRC_DYNAMIC ||
         (length % IRC_TOSA_BLOCK == 0 && irc_sizes_are_compatible(length / IRC_TOSA_BLOCK, IRC_LAST(scales)));
}

static IrcStatus verify_blocks(IrcContext *ctx, const IrcOp *op, const IrcValue *data, const IrcValue *scales) {
  const IrcType *element = irc_tosa_element(ctx, data->type);
  if (irc_is_float(element) ? element->width > 8 : element != irc_i8_type(ctx))
    return irc_op_error(ctx, op, "needs data of !tosa.mxint8, or of floats of at most 8 bits");
  if (strcmp(scales->type->element->format->name, "f8E8M0FNU") != 0)
    return irc_op_error(ctx, op, "needs scales of f8E8M0FNU");

  if (data->type->is_unranked || scales->type->is_unranked) return IRC_OK;
  if (has_scale_for_each_block(data->type->shape, scales->type->shape)) return IRC_OK;
  return irc_op_error(ctx, op, "needs a scale for each %d elements along the last dimension of %s, but got %s",
                      IRC_TOSA_BLOCK, irc_type_text(ctx, data->type), irc_type_text(ctx, scales->type));
}

IrcStatus irc_tosa_cast_from_block_scaled_verify(IrcContext *ctx, const IrcOp *op) {
  return verify_blocks(ctx, op, irc_tosa_cast_from_block_scaled_input_data(op),
                       irc_tosa_cast_from_block_scaled_input_scale(op));
}

void irc_tosa_cast_from_block_scaled_loops(IrcLoopSpace *space, const IrcOp *op) {
  IrcValue *data = irc_tosa_cast_from_block_scaled_input_data(op);
  for (size_t dim = 0; dim < irc_type_rank(data->type); dim++)
    irc_add_result_dim(space, irc_dim_size(space, data, dim));
  irc_tosa_is_ranked(space, data);
}

IrcStatus irc_tosa_cast_to_block_scaled_verify(IrcContext *ctx, const IrcOp *op) {
  const IrcValue *data = irc_tosa_cast_to_block_scaled_output_data(op);
  const IrcValue *scales = irc_tosa_cast_to_block_scaled_output_scale(op);
  const IrcType *input = irc_tosa_cast_to_block_scaled_input_data(op)->type;
  if (!irc_shapes_are_compatible(input, data->type))
    return irc_op_error(ctx, op, "needs its data to have the shape of its operand");

  IrcValue shaped_like_input = {.type = irc_with_element(ctx, input, data->type->element)};
  IRC_TRY(verify_blocks(ctx, op, &shaped_like_input, scales));
  return verify_blocks(ctx, op, data, scales);
}

IrcStatus irc_tosa_matmul_t_block_scaled_verify(IrcContext *ctx, const IrcOp *op) {
  IRC_TRY(
      verify_blocks(ctx, op, irc_tosa_matmul_t_block_scaled_a_data(op), irc_tosa_matmul_t_block_scaled_a_scale(op)));
  return verify_blocks(ctx, op, irc_tosa_matmul_t_block_scaled_b_data(op), irc_tosa_matmul_t_block_scaled_b_scale(op));
}

void irc_tosa_matmul_t_block_scaled_loops(IrcLoopSpace *space, const IrcOp *op) {
  IrcInts shape = irc_tosa_matmul_t_block_scaled_b_data(op)->type->shape;
  const IrcAffine *batch = irc_add_result_dim(space, NULL), *row = irc_add_result_dim(space, NULL);
  const IrcAffine *column = irc_add_result_dim(space, NULL), *depth = irc_new_loop(space, NULL);
  irc_tosa_index_operand(space, IRC_TOSA_MATMUL_T_BLOCK_SCALED_A_DATA, IRC_AFFINES(batch, row, depth));

  if (shape.count && shape.items[IRC_TOSA_BATCH] == 1) batch = irc_affine_constant(space->ctx, 0);
  irc_tosa_index_operand(space, IRC_TOSA_MATMUL_T_BLOCK_SCALED_B_DATA, IRC_AFFINES(batch, column, depth));
}
