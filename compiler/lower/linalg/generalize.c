// Leaves linalg.generic as the only way to compute on whole tensors.
#include "compiler/dialect/linalg/named.h"
#include "compiler/dialect/tensor/tensor.h"
#include "compiler/lower/linalg/decompose.h"
#include "compiler/lower/passes.h"

static IrcLowering *const DECOMPOSITIONS[IRC_OP_COUNT] = {
    [IRC_OP_LINALG_SOFTMAX] = irc_decompose_softmax,
    [IRC_OP_LINALG_PACK] = irc_decompose_pack,
    [IRC_OP_LINALG_UNPACK] = irc_decompose_unpack,
    [IRC_OP_LINALG_WINOGRAD_FILTER_TRANSFORM] = irc_decompose_winograd,
    [IRC_OP_LINALG_WINOGRAD_INPUT_TRANSFORM] = irc_decompose_winograd,
    [IRC_OP_LINALG_WINOGRAD_OUTPUT_TRANSFORM] = irc_decompose_winograd,
};

static IrcStatus generalize_structured(IrcBuilder *b, IrcOp *op) {
  IrcAttrs maps = irc_structured_maps(b->ctx, op);
  IrcOp *generic =
      irc_bodiless_generic(b, irc_segment(op, IRC_STRUCTURED_INPUTS), irc_segment(op, IRC_STRUCTURED_OUTPUTS), maps,
                           irc_loops_left_out(b->ctx, IRC_LAST(maps)));
  irc_region_take_blocks(irc_linalg_generic_body(generic), op->regions[0]);
  return irc_lowered_to(b, op, irc_results(generic));
}

// An arith.select whose condition is a scalar picks a whole tensor.
static bool maps_over_tensors(const IrcOp *op) {
  return irc_has_trait(op, IRC_TRAIT_ELEMENTWISE) && irc_is_tensor(op->operands[0]->type);
}

// Gives the results of a copy of `op` that works on the body's arguments.
static IrcValues apply_to_elements(IrcBuilder *body, const IrcOp *op) {
  IrcOp *scalar = irc_clone_op(body, op, &(IrcTable){.arena = &body->ctx->scratch});
  for (size_t i = 0; i < op->operand_count; i++) irc_set_operand(scalar, i, body->block->arguments.items[i]);
  for (size_t i = 0; i < op->result_count; i++) scalar->results[i]->type = op->results[i]->type->element;
  return irc_results(scalar);
}

static IrcStatus generalize_elementwise(IrcBuilder *b, IrcOp *op) {
  IrcContext *ctx = b->ctx;
  IrcValues all = irc_values_copy(ctx, irc_operands(op)), results = irc_results(op);
  IRC_PUSH_ALL(&ctx->scratch, &all, results);
  for (size_t i = 0; i < all.count; i++)
    if (all.items[i]->type->is_unranked)
      return irc_op_error(ctx, op, "cannot be compiled for %s: tensor.cast it to a rank first",
                          irc_type_text(ctx, all.items[i]->type));
  IrcValues outputs = {0};
  IrcValues sizes = irc_has_static_shape(irc_result(op)->type) ? IRC_NO_VALUES : irc_sizes_of(b, op->operands[0]);
  for (size_t i = 0; i < op->result_count; i++) {
    IrcValue *room = irc_empty_tensor(b, sizes, op->results[i]->type);
    IRC_PUSH(&ctx->scratch, &outputs, room);
  }
  IrcBuilder body;
  IrcOp *generic = irc_begin_generic(b, irc_operands(op), outputs, irc_pointwise_maps(ctx, all), NULL, &body);
  irc_linalg_yield(&body, apply_to_elements(&body, op));
  return irc_lowered_to(b, op, irc_results(generic));
}

static bool is_special(const IrcOp *op) {
  return DECOMPOSITIONS[op->id] || maps_over_tensors(op) || (irc_is_structured(op) && op->id != IRC_OP_LINALG_GENERIC);
}

static IrcStatus generalize(IrcBuilder *b, IrcOp *op) {
  if (DECOMPOSITIONS[op->id]) return DECOMPOSITIONS[op->id](b, op);
  return (irc_is_structured(op) ? generalize_structured : generalize_elementwise)(b, op);
}

IrcStatus irc_generalize_linalg(IrcContext *ctx, IrcOp *module) {
  return irc_lower_selected_ops(ctx, module, is_special, generalize);
}
