// Lowers tosa. lowering.h says what a lowering may count on.
#include "compiler/dialect/tensor_ops.h"
#include "compiler/lower/passes.h"
#include "compiler/lower/stablehlo/steps.h"
#include "compiler/lower/tosa/layers.h"
#include "compiler/lower/tosa/lowering.h"

static IrcHloLowerings *const TABLES[] = {
    &irc_tosa_block_scaled_lowerings, &irc_tosa_control_lowerings, &irc_tosa_elementwise_lowerings,
    &irc_tosa_fourier_lowerings,      &irc_tosa_layout_lowerings,  &irc_tosa_product_lowerings,
    &irc_tosa_reduction_lowerings,    &irc_tosa_resize_lowerings,  &irc_tosa_shape_lowerings,
};

static bool belongs_to_pass(const IrcOpDef *def) {
  return def->level == IRC_LEVEL_FRONT_ENDS && irc_str_starts_with(irc_str(def->name), "tosa.");
}

static bool is_selected(const IrcOp *op) { return belongs_to_pass(op->def); }

static IrcLowering *lowering_of(const IrcOp *op) {
  for (size_t i = 0; i < IRC_COUNT(TABLES); i++)
    if ((*TABLES[i])[op->id]) return (*TABLES[i])[op->id];
  return irc_tosa_lower_by_row;
}

// Converters leave many tensors unranked. Each that an earlier op made is by now a cast of a ranked one.
static IrcStatus rank_operands(IrcContext *ctx, IrcOp *op) {
  bool needs_ranks = !op->region_count && !irc_has_trait(op, IRC_TRAIT_TERMINATOR) && op->id != IRC_OP_TOSA_CUSTOM;
  for (size_t i = 0; i < op->operand_count; i++) {
    const IrcOp *cast = irc_defined_by(op->operands[i], IRC_OP_TENSOR_CAST);
    if (cast && op->operands[i]->type->is_unranked) irc_set_operand(op, i, irc_tensor_cast_source(cast));

    const IrcType *type = op->operands[i]->type;
    if (irc_is_tosa_shape(type))
      return irc_op_error(ctx, op, "cannot be compiled: operand %zu needs to come from an earlier op on shapes", i);
    if (type->is_unranked && needs_ranks)
      return irc_op_error(ctx, op, "cannot be compiled: nothing tells the rank of operand %zu", i);
  }
  return IRC_OK;
}

// The loops say nothing while a result is unranked, so they are shown one of rank 0, whose sizes they do not read.
static IrcStatus rank_results(IrcContext *ctx, IrcOp *op) {
  IrcTypes declared = irc_types_of(ctx, irc_results(op));
  bool has_unranked = false;
  for (size_t i = 0; i < declared.count; i++) {
    if (!declared.items[i]->is_unranked) continue;
    op->results[i]->type = irc_tensor_type(ctx, (IrcInts){0}, declared.items[i]->element);
    has_unranked = true;
  }
  if (!has_unranked) return IRC_OK;

  IrcLoopSpace space = irc_loop_space(ctx, op);
  IrcInts shape = {0};
  while (shape.count < space.result.count) IRC_PUSH(&ctx->scratch, &shape, IRC_DYNAMIC);

  IrcBuilder after = irc_builder_after(ctx, op);
  for (size_t i = 0; i < declared.count; i++) {
    op->results[i]->type = declared.items[i];
    if (declared.items[i]->is_unranked)
      irc_hlo_retype(&after, op->results[i], irc_tensor_type(ctx, shape, declared.items[i]->element));
  }
  return space.status;
}

static IrcStatus refine(IrcContext *ctx, IrcOp *op) {
  IRC_TRY(rank_operands(ctx, op));
  if (op->def->loops) IRC_TRY(rank_results(ctx, op));
  return irc_hlo_refine_op(ctx, op);
}

static IrcStatus lower_op(IrcBuilder *b, IrcOp *op) {
  IRC_TRY(refine(b->ctx, op));
  return lowering_of(op)(b, op);
}

static IrcStatus lower_op_or_layer(IrcBuilder *b, IrcOp *op) {
  IRC_TRY(refine(b->ctx, op));
  IrcTosaLayer layer;
  return irc_tosa_match_layer(b->ctx, op, &layer) ? irc_tosa_lower_layer(b, &layer) : lowering_of(op)(b, op);
}

// The ops on blocks know an mxint8 as their only integer.
static const IrcType *without_mxint8(IrcContext *ctx, const IrcType *type) {
  return irc_is_tensor(type) && irc_is_tosa_mxint8(type->element) ? irc_with_element(ctx, type, irc_i8_type(ctx))
                                                                  : type;
}

static IrcStatus lower_module(IrcContext *ctx, IrcOp *module, IrcLowering *lowering) {
  bool has_work = false;
  for (unsigned id = 0; id < IRC_OP_COUNT; id++)
    has_work |= irc_may_have_op(ctx, id) && belongs_to_pass(ctx->registry->ops[id]);
  if (!has_work) return IRC_OK;

  irc_replace_types(ctx, module, without_mxint8);
  IRC_TRY(irc_tosa_lower_variables(ctx, module));
  IRC_TRY(irc_lower_selected_ops(ctx, module, is_selected, lowering));

  IrcOps functions = irc_defined_functions(&ctx->scratch, module);
  for (size_t i = 0; i < functions.count; i++) irc_hlo_remove_boxes(ctx, functions.items[i]);
  return IRC_OK;
}

IrcStatus irc_lower_tosa(IrcContext *ctx, IrcOp *module) { return lower_module(ctx, module, lower_op); }

IrcStatus irc_lower_tosa_layers(IrcContext *ctx, IrcOp *module) { return lower_module(ctx, module, lower_op_or_layer); }
