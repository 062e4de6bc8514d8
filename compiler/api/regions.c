#include "compiler/api/regions.h"

#include "compiler/api/call.h"
#include "compiler/dialect/affine_ops.h"
#include "compiler/dialect/linalg/named.h"
#include "compiler/dialect/scf_ops.h"
#include "compiler/ir/flow.h"
#include "compiler/ir/symbol.h"

static void add_indices(IrcContext *ctx, IrcTypes *types, size_t count) {
  while (count--) IRC_PUSH(&ctx->scratch, types, ctx->index);
}

static void add_types_of(IrcContext *ctx, IrcTypes *types, IrcValues values) {
  for (size_t i = 0; i < values.count; i++) IRC_PUSH(&ctx->scratch, types, values.items[i]->type);
}

// The arguments that neither a trait nor a flow accounts for.
static IrcTypes leading_types(IrcContext *ctx, const IrcOp *op, size_t region) {
  IrcTypes types = {0};
  switch (op->id) {
    case IRC_OP_SCF_FOR: add_types_of(ctx, &types, irc_segment(op, IRC_SCF_FOR_LOWER_BOUND)); break;
    case IRC_OP_AFFINE_FOR: add_indices(ctx, &types, 1); break;
    case IRC_OP_SCF_PARALLEL: add_indices(ctx, &types, irc_scf_parallel_step(op).count); break;
    case IRC_OP_AFFINE_PARALLEL: add_indices(ctx, &types, irc_affine_parallel_steps(op)->items.count); break;
    case IRC_OP_TENSOR_GENERATE:
    case IRC_OP_TENSOR_PAD: add_indices(ctx, &types, irc_type_rank(irc_result(op)->type)); break;
    case IRC_OP_MEMREF_GENERIC_ATOMIC_RMW: add_types_of(ctx, &types, irc_results(op)); break;
    case IRC_OP_SCF_FORALL:
      add_indices(ctx, &types, irc_scf_forall_static_upper_bound(op).count);
      add_types_of(ctx, &types, irc_scf_forall_shared(op));
      break;
    case IRC_OP_SCF_REDUCE:
      for (size_t side = 0; side < 2 && region < op->operand_count; side++)
        IRC_PUSH(&ctx->scratch, &types, op->operands[region]->type);
      break;
    default: break;
  }
  return types;
}

static IrcTypes entry_types(IrcContext *ctx, const IrcOp *op, size_t region) {
  if (irc_has_trait(op, IRC_TRAIT_FUNCTION)) return irc_signature(op)->members;
  IrcTypes types = leading_types(ctx, op, region);
  for (size_t i = 0; irc_is_structured(op) && i < op->operand_count; i++)
    IRC_PUSH(&ctx->scratch, &types, irc_linalg_element(op->operands[i]->type));
  for (size_t i = 0; i < op->def->flow_count; i++) {
    const IrcFlow *flow = &op->def->flows[i];
    if (irc_flow_has_region(op, flow->to_regions, region))
      add_types_of(ctx, &types,
                   flow->from_operands < 0 ? irc_results(op) : irc_segment(op, (size_t)flow->from_operands));
  }
  return types;
}

static IrcBlock *entry_block(IrcContext *ctx, const IrcOp *op, size_t region) {
  IrcRegion *inner = op->regions[region];
  return inner->first ? inner->first : irc_block_new(ctx, inner, entry_types(ctx, op, region));
}

static void complete_region(IrcContext *ctx, const IrcOp *op, size_t region) {
  const IrcRegionDef *def = irc_region_def(op->def, region);
  IrcBlock *block = def->blocks == IRC_ONE_BLOCK ? entry_block(ctx, op, region) : op->regions[region]->first;
  if (!block || !def->terminator_is_implied || (block->last && irc_has_trait(block->last, IRC_TRAIT_TERMINATOR)))
    return;
  IrcValues *no_operands = IRC_NEW_ARRAY(&ctx->scratch, IrcValues, def->terminator->operand_count);
  irc_op_move(irc_op_new(ctx, &(IrcOpSpec){.def = def->terminator, .loc = op->loc, .segments = no_operands}), block,
              NULL);
}

IrcStatus irc_complete_regions(IrcContext *ctx, IrcOp *module) {
  IrcArenaMark mark = irc_arena_mark(&ctx->scratch);
  IRC_WALK(op, module) {
    if (op->def->formula && op->region_count && !op->regions[0]->first) IRC_TRY(irc_imply_body(ctx, op));
    for (size_t i = 0; i < op->region_count; i++) complete_region(ctx, op, i);
    irc_arena_release(&ctx->scratch, mark);
  }
  return IRC_OK;
}

static irc_insertion_point *new_point(IrcContext *ctx, IrcBlock *block, IrcOp *before) {
  irc_insertion_point *point = IRC_NEW(&ctx->arena, irc_insertion_point);
  *point = (irc_insertion_point){irc_api_module_to_change(block), block, before};
  return point;
}

irc_insertion_point *irc_insertion_point_at_end(irc_block *block) {
  IRC_API_BEGIN(irc_block_context(irc_inner_block(block)), NULL)
  irc_api_need(block, "a block");
  return new_point(ctx, irc_inner_block(block), NULL);
}

irc_insertion_point *irc_insertion_point_before(irc_op *op) {
  IrcOp *inner = irc_inner_op(op);
  IRC_API_BEGIN(irc_op_context(inner), NULL)
  irc_api_need(op, "an op");
  if (!irc_parent(inner)) irc_api_refuse("cannot insert beside the outermost module");
  return new_point(ctx, inner->block, inner);
}

irc_insertion_point *irc_insertion_point_in_region(irc_op *op, size_t region) {
  const IrcOp *inner = irc_inner_op(op);
  IRC_API_BEGIN(irc_op_context(inner), NULL)
  irc_api_need(op, "an op");
  irc_api_concern(inner->def, NULL);
  irc_api_module_to_change(inner->block);
  if (region >= inner->region_count) irc_api_refuse("has no region %zu", region);
  return new_point(ctx, entry_block(ctx, inner, region), NULL);
}

irc_block *irc_insertion_point_get_block(irc_insertion_point *point) {
  return point ? irc_outer_block(point->block) : NULL;
}

irc_block *irc_region_add_block(irc_region *region, size_t count, irc_type *const *types) {
  const IrcOp *op = irc_inner_op(irc_region_get_op(region));
  IRC_API_BEGIN(irc_op_context(op), NULL)
  irc_api_need(region, "a region");
  irc_api_concern(op->def, NULL);
  irc_api_module_to_change(op->block);
  IrcTypes checked = irc_api_types(count, types, "the types of a block's arguments");
  return irc_outer_block(irc_block_new(ctx, irc_inner_region(region), checked));
}
