#include "compiler/ir/implied.h"

#include "compiler/ir/flow.h"
#include "compiler/ir/symbol.h"

void irc_imply_terminator(IrcContext *ctx, IrcBlock *block, const IrcOpDef *def, IrcLoc loc) {
  if (block->last && irc_has_trait(block->last, IRC_TRAIT_TERMINATOR)) return;

  IrcValues *no_operands = IRC_NEW_ARRAY(&ctx->scratch, IrcValues, def->operand_count);
  IrcOp *terminator = irc_op_new(ctx, &(IrcOpSpec){.def = def, .loc = loc, .segments = no_operands});
  irc_op_move(terminator, block, NULL);
  for (size_t i = 0; i < terminator->region_count; i++) irc_block_new(ctx, terminator->regions[i], IRC_NO_TYPES);
}

static IrcTypes entry_types(IrcContext *ctx, const IrcOp *op, size_t region) {
  if (irc_has_trait(op, IRC_TRAIT_FUNCTION)) return irc_signature(op)->members;

  IrcTypes types = ctx->registry->leading_arguments(ctx, op, region);
  for (size_t i = 0; i < op->def->flow_count; i++) {
    const IrcFlow *flow = &op->def->flows[i];
    if (!irc_flow_has_region(op, flow->to_regions, region)) continue;

    IrcValues sources = flow->from_operands < 0 ? irc_results(op) : irc_segment(op, (size_t)flow->from_operands);
    for (size_t j = 0; j < sources.count; j++) IRC_PUSH(&ctx->scratch, &types, sources.items[j]->type);
  }
  return types;
}

IrcBlock *irc_imply_entry_block(IrcContext *ctx, const IrcOp *op, size_t region) {
  IrcRegion *inner = op->regions[region];
  return inner->first ? inner->first : irc_block_new(ctx, inner, entry_types(ctx, op, region));
}

static void complete_region(IrcContext *ctx, const IrcOp *op, size_t region) {
  const IrcRegionDef *def = irc_region_def(op->def, region);
  IrcBlock *block = def->blocks == IRC_ONE_BLOCK ? irc_imply_entry_block(ctx, op, region) : op->regions[region]->first;
  if (block && def->terminator_is_implied) irc_imply_terminator(ctx, block, def->terminator, op->loc);
}

IrcStatus irc_complete_regions(IrcContext *ctx, IrcOp *module) {
  IrcArenaMark mark = irc_arena_mark(&ctx->scratch);
  IRC_WALK(op, module) {
    if (op->def->computes && op->region_count && !op->regions[0]->first) IRC_TRY(ctx->registry->imply_body(ctx, op));
    for (size_t i = 0; i < op->region_count; i++) complete_region(ctx, op, i);
    irc_arena_release(&ctx->scratch, mark);
  }
  return IRC_OK;
}
