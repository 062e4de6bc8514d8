// Leaves linalg.generic as the only way to compute on whole tensors.
#include "compiler/lower/linalg/generalize.h"

#include "compiler/dialect/formula/formula.h"
#include "compiler/dialect/linalg/named.h"
#include "compiler/dialect/linalg/structured.h"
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
  IrcLoopSpace space = irc_loop_space(b->ctx, op);
  IrcAttrs maps = {0};
  for (size_t i = 0; i < op->operand_count; i++) IRC_PUSH(&b->ctx->scratch, &maps, irc_operand_map(&space, i));

  IrcOp *generic =
      irc_bodiless_generic(b, irc_segment(op, IRC_STRUCTURED_INPUTS), irc_segment(op, IRC_STRUCTURED_OUTPUTS), maps,
                           irc_loops_left_out(b->ctx, IRC_LAST(maps)));
  irc_region_take_blocks(irc_linalg_generic_body(generic), op->regions[0]);
  return irc_lowered_to(b, op, irc_results(generic));
}

IrcValues irc_begin_loops(IrcBuilder *b, const IrcLoopSpace *space, IrcValues outputs, IrcBuilder *body) {
  IrcContext *ctx = b->ctx;
  const IrcOp *op = space->op;
  IrcValues inputs = {0};
  IrcAttrs maps = {0};
  for (size_t i = 0; i < op->operand_count; i++) {
    if (!space->operands[i]) continue;
    IRC_PUSH(&ctx->scratch, &inputs, op->operands[i]);
    IRC_PUSH(&ctx->scratch, &maps, irc_operand_map(space, i));
  }

  const IrcAttr *output_map = irc_map_attr(ctx, space->sizes.count, 0, space->result);
  for (size_t i = 0; i < outputs.count; i++) IRC_PUSH(&ctx->scratch, &maps, output_map);
  irc_begin_generic(b, inputs, outputs, maps, irc_loops_left_out(ctx, output_map), body);

  IrcValues elements = {0};
  for (size_t i = 0, next = 0; i < op->operand_count + outputs.count; i++) {
    bool is_indexed = i >= op->operand_count || space->operands[i];
    IRC_PUSH(&ctx->scratch, &elements, is_indexed ? body->block->arguments.items[next++] : NULL);
  }
  return elements;
}

// A new tensor for a result, filled if the row says what it `starts` from. Null on failure.
static IrcValue *start_result(IrcBuilder *b, const IrcLoopSpace *space, const IrcType *type) {
  const IrcOp *op = space->op;
  IrcValue *empty = irc_empty_result(b, space, type);
  if (!op->def->starts) return empty;

  IrcEvaluator evaluator = {b, op->def, op->attrs, .result = type->element};
  IrcValue *start = irc_evaluate(&evaluator, op->def->starts, IRC_NO_VALUES);
  if (!start) irc_op_error(b->ctx, op, "%s", evaluator.problem);
  return start ? irc_fill(b, start, empty) : NULL;
}

// Gives the results of a copy of `op` that works on elements.
static IrcValues apply_to_elements(IrcBuilder *body, const IrcOp *op, IrcValues elements) {
  IrcOp *scalar = irc_clone_op(body, op, &(IrcTable){.arena = &body->ctx->scratch});
  for (size_t i = 0; i < op->operand_count; i++) irc_set_operand(scalar, i, elements.items[i]);
  for (size_t i = 0; i < op->result_count; i++) scalar->results[i]->type = op->results[i]->type->element;
  return irc_results(scalar);
}

IrcStatus irc_lower_by_row(IrcBuilder *b, IrcOp *op) {
  IrcContext *ctx = b->ctx;
  IrcLoopSpace space = irc_loop_space(ctx, op);
  if (space.is_unranked)
    return irc_op_error(ctx, op, "cannot be compiled for an unranked tensor: tensor.cast it to a rank first");

  IrcValues outputs = {0};
  for (size_t i = 0; i < op->result_count; i++) {
    IRC_PUSH(&ctx->scratch, &outputs, start_result(b, &space, op->results[i]->type));
    if (!IRC_LAST(outputs)) return IRC_FAILED;
  }

  IrcBuilder body;
  IrcValues elements = irc_begin_loops(b, &space, outputs, &body);
  if (op->def->computes) {
    IrcValue *element = irc_compute(&body, op, irc_values_slice(elements, 0, op->operand_count), IRC_LAST(elements));
    if (!element) return IRC_FAILED;
    irc_linalg_yield(&body, IRC_VALUES(element));
  } else {
    irc_linalg_yield(&body, apply_to_elements(&body, op, elements));
  }
  return irc_lowered_to(b, op, irc_results(body.block->region->op));
}

static IrcLowering *lowering_of(const IrcOp *op) {
  // A front end's own pass lowers its ops, once it has refined their shapes.
  if (op->def->level == IRC_LEVEL_FRONT_ENDS) return NULL;
  if (!op->def->loops) return DECOMPOSITIONS[op->id];
  if (irc_is_structured(op)) return op->id == IRC_OP_LINALG_GENERIC ? NULL : generalize_structured;

  // An arith.select whose condition is a scalar picks a whole tensor.
  if (irc_has_trait(op, IRC_TRAIT_ELEMENTWISE)) return irc_is_tensor(op->operands[0]->type) ? irc_lower_by_row : NULL;
  return op->def->computes ? irc_lower_by_row : NULL;
}

static bool is_special(const IrcOp *op) { return lowering_of(op); }
static IrcStatus generalize(IrcBuilder *b, IrcOp *op) { return lowering_of(op)(b, op); }

IrcStatus irc_generalize_linalg(IrcContext *ctx, IrcOp *module) {
  return irc_lower_selected_ops(ctx, module, is_special, generalize);
}
