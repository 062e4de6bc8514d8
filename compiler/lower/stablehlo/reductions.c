// reduce and map, as linalg.generic ops around their regions.
#include "compiler/lower/stablehlo/reductions.h"

#include "compiler/dialect/linalg/named.h"
#include "compiler/dialect/stablehlo/reductions.h"
#include "compiler/lower/stablehlo/products.h"

IrcHloReduction irc_hlo_reduction(IrcBuilder *b, const IrcOp *op, const IrcRegion *body, IrcValues sizes) {
  IrcHloReduction reduction = {body, irc_values_slice(irc_operands(op), 0, op->result_count), .sizes = sizes};
  for (size_t i = 0; i < op->result_count; i++) {
    IrcValue *initial = irc_hlo_unbox(b, op->operands[op->result_count + i]);
    IRC_PUSH(&b->ctx->scratch, &reduction.initial, irc_hlo_convert(b, initial, op->results[i]->type->element));
  }
  return reduction;
}

IrcValues irc_hlo_start_results(IrcBuilder *b, const IrcHloReduction *reduction) {
  IrcValues results = irc_values_copy(b->ctx, reduction->initial);
  for (size_t i = 0; i < results.count; i++) results.items[i] = irc_hlo_filled(b, reduction->sizes, results.items[i]);
  return results;
}

IrcValues irc_hlo_combine(IrcBuilder *b, const IrcHloReduction *reduction, IrcValues firsts, IrcValues seconds) {
  IrcValues scalars = irc_values_copy(b->ctx, firsts);
  IRC_PUSH_ALL(&b->ctx->scratch, &scalars, seconds);
  const IrcOp *applied = irc_hlo_applied_op(reduction->body);
  if (!applied || (applied->id != IRC_OP_STABLEHLO_ADD && applied->id != IRC_OP_STABLEHLO_MULTIPLY))
    return irc_hlo_apply(b, reduction->body, scalars);

  // A plain sum or product is built here, to be given its flags.
  const IrcType *type = reduction->initial.items[0]->type;
  for (size_t i = 0; i < scalars.count; i++) scalars.items[i] = irc_hlo_convert(b, scalars.items[i], type);
  IrcValue *next = irc_hlo_in_any_order(b->ctx, irc_hlo_compute(b, applied->def, scalars, type));
  return irc_values_copy(b->ctx, IRC_VALUES(next));
}

IrcValues irc_hlo_reduce_by_maps(IrcBuilder *b, const IrcHloReduction *reduction, IrcValues inputs, IrcAttrs maps) {
  IrcValues results = irc_hlo_start_results(b, reduction);
  const IrcAttr *kept = IRC_LAST(maps);
  while (maps.count < inputs.count + results.count) IRC_PUSH(&b->ctx->scratch, &maps, kept);

  IrcBuilder body;
  IrcOp *generic = irc_begin_generic(b, inputs, results, maps, irc_loops_left_out(b->ctx, kept), &body);
  IrcValues elements = irc_values_slice(body.block->arguments, 0, results.count);
  IrcValues so_far = irc_values_from(body.block->arguments, inputs.count);
  irc_linalg_yield(&body, irc_hlo_combine(&body, reduction, so_far, elements));
  return irc_results(generic);
}

static IrcStatus lower_reduce(IrcBuilder *b, IrcOp *op) {
  IrcContext *ctx = b->ctx;
  IrcLoopSpace space = irc_loop_space(ctx, op);
  IRC_TRY(space.status);

  IrcAttrs maps = {0};
  while (maps.count < op->result_count) IRC_PUSH(&ctx->scratch, &maps, irc_identity_map(ctx, space.sizes.count));
  IRC_PUSH(&ctx->scratch, &maps, irc_map_attr(ctx, space.sizes.count, 0, space.result));

  IrcHloReduction reduction = irc_hlo_reduction(b, op, irc_stablehlo_reduce_body(op), irc_hlo_result_sizes(b, &space));
  return irc_hlo_lowered_to(b, op, irc_hlo_reduce_by_maps(b, &reduction, reduction.inputs, maps));
}

static IrcStatus lower_map(IrcBuilder *b, IrcOp *op) {
  IrcLoopSpace space = irc_loop_space(b->ctx, op);
  IRC_TRY(space.status);

  IrcValue *output = irc_hlo_empty(b, irc_hlo_result_sizes(b, &space), irc_result(op)->type->element);
  IrcAttrs maps = {0};
  while (maps.count <= op->operand_count)
    IRC_PUSH(&b->ctx->scratch, &maps, irc_identity_map(b->ctx, space.sizes.count));

  IrcBuilder body;
  IrcOp *generic = irc_begin_generic(b, irc_operands(op), IRC_VALUES(output), maps, NULL, &body);
  IrcValues elements = irc_values_slice(body.block->arguments, 0, op->operand_count);
  irc_linalg_yield(&body, irc_hlo_apply(&body, irc_stablehlo_map_computation(op), elements));
  return irc_hlo_lowered_to(b, op, irc_results(generic));
}

IrcHloLowerings irc_hlo_reduction_lowerings = {
    [IRC_OP_STABLEHLO_REDUCE] = lower_reduce,
    [IRC_OP_STABLEHLO_MAP] = lower_map,
};
