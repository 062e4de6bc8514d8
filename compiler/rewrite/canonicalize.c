// After one sweep, ops come from a worklist, to which every edit adds those that it may affect. Control flow needs a
// view of a whole region, so it is simplified in rounds, each after the list has drained.
#include "compiler/rewrite/canonicalize.h"

#include "compiler/ir/effects.h"
#include "compiler/ir/flow.h"

// Keeps the pass linear. What a longer chain of dependent branches leaves behind is still right.
enum { MOST_ROUNDS = 8 };

static bool fold(IrcBuilder *b, IrcOp *op) {
  const IrcAttr **constants = IRC_NEW_ARRAY(&b->ctx->scratch, const IrcAttr *, op->operand_count);
  for (size_t i = 0; i < op->operand_count; i++) constants[i] = irc_constant_of(op->operands[i]);
  IrcFold result = op->def->fold(&(IrcFolder){b->ctx, constants}, op);
  if (result.constant) result.value = irc_constant(b, result.constant, irc_result(op)->type);
  if (result.value) irc_replace_op(b, op, IRC_VALUES(result.value));
  return result.value != NULL;
}

static void put_constant_last(IrcOp *op) {
  IrcValue *first = op->operands[0], *second = op->operands[1];
  if (!irc_constant_of(first) || irc_constant_of(second)) return;
  irc_set_operand(op, 0, second);
  irc_set_operand(op, 1, first);
}

static void simplify_op(IrcBuilder *b, IrcOp *op) {
  if (irc_results_are_unused(op) && irc_is_removable(op)) {
    irc_erase_op(b, op);
    return;
  }
  if (irc_has_trait(op, IRC_TRAIT_COMMUTATIVE)) put_constant_last(op);
  if (op->def->fold && fold(b, op)) return;
  if (op->def->simplify) op->def->simplify(b, op);
}

// Gives the ops whose control flow may have changed: those that were visited, or whose terminators were.
static IrcOps drain(IrcContext *ctx, IrcWorklist *worklist) {
  IrcArenaMark mark = irc_arena_mark(&ctx->scratch);
  IrcOps parents = {0};
  IrcTable seen = {.arena = worklist->arena};
  while (worklist->ops.count) {
    IrcOp *op = IRC_POP(&worklist->ops);
    op->is_queued = false;
    if (!op->block) continue;
    IrcOp *parent = irc_has_trait(op, IRC_TRAIT_TERMINATOR) ? irc_parent(op) : op->def->flow_count ? op : NULL;
    if (parent && !irc_map_get(&seen, parent)) {
      irc_map_put(&seen, parent, parent);
      IRC_PUSH(worklist->arena, &parents, parent);
    }
    simplify_op(&(IrcBuilder){ctx, op->block, op, op->loc, worklist}, op);
    irc_arena_release(&ctx->scratch, mark);
  }
  return parents;
}

static bool is_plain_branch(const IrcOp *op) {
  return op->successor_count == 1 && !op->def->operand_count && irc_has_trait(op, IRC_TRAIT_PURE);
}

// A block that only one plain branch reaches becomes the rest of that branch's block.
static void merge_blocks(IrcBuilder *b, const IrcRegion *region) {
  IrcCfg cfg = irc_cfg(&b->ctx->scratch, region);
  for (const IrcCfgNode *node = cfg.nodes + 1; node < cfg.nodes + cfg.count; node++) {
    IrcOp *branch = node->incoming.items[0].branch;
    if (node->incoming.count > 1 || !is_plain_branch(branch)) continue;
    IrcBuilder end = irc_builder_at(b, branch->block, NULL);
    irc_inline_block(&end, node->block, irc_operands(branch));
    irc_op_move(node->block->last, end.block, NULL);
    irc_erase_op(b, branch);
    irc_block_erase(node->block);
  }
}

static bool is_target_at(const IrcChannel *channel, size_t position, const IrcValue *value) {
  for (size_t i = 0; i < channel->targets.count; i++)
    if (irc_target_values(channel->targets.items[i]).items[position] == value) return true;
  return false;
}

// The one value that a position of the channel ever holds, or null.
static IrcValue *only_value(const IrcChannel *channel, size_t position) {
  IrcValue *only = NULL;
  for (size_t i = 0; i < channel->sources.count; i++) {
    IrcValue *value = irc_source_values(channel->sources.items[i]).items[position];
    if (value == only || is_target_at(channel, position, value)) continue;
    if (only) return NULL;
    only = value;
  }
  // A value that every branch to a block passes dominates that block. One from inside a region does not get out.
  IrcTarget first = channel->targets.items[0];
  bool is_branch_target = first.block && first.block->previous;
  return only && (is_branch_target || !irc_is_defined_inside(only, first.op)) ? only : NULL;
}

// Gives the positions that are no longer needed.
static const bool *bypass_channel(IrcBuilder *b, const IrcChannel *channel) {
  size_t length = irc_channel_length(channel);
  bool *drop = IRC_NEW_ARRAY(&b->ctx->scratch, bool, length), any = false;
  for (size_t position = 0; position < length; position++) {
    IrcValue *only = only_value(channel, position);
    for (size_t i = 0; only && i < channel->targets.count; i++)
      irc_replace_value(b, irc_target_values(channel->targets.items[i]).items[position], only);
    drop[position] = only != NULL;
    any = any || only;
  }
  IrcOp *op = channel->targets.items[0].op;
  if (any && !irc_has_trait(op, IRC_TRAIT_ISOLATED)) irc_enqueue(b, op);
  return drop;
}

static void simplify_control_flow(IrcBuilder *b, IrcOp *op) {
  IrcArenaMark mark = irc_arena_mark(&b->ctx->scratch);
  IrcChannels channels = {0};
  irc_prune_regions(&b->ctx->scratch, op);
  for (size_t i = 0; i < op->region_count; i++)
    if (op->regions[i]->first != op->regions[i]->last) merge_blocks(b, op->regions[i]);
  irc_collect_channels(&b->ctx->scratch, op, &channels);
  const bool **drop = IRC_NEW_ARRAY(&b->ctx->scratch, const bool *, channels.count);
  for (size_t i = 0; i < channels.count; i++) drop[i] = bypass_channel(b, &channels.items[i]);
  irc_channels_drop(b->ctx, channels, drop);
  irc_arena_release(&b->ctx->scratch, mark);
}

// Visits every op once, those inside it first. An op that has been erased still knows which came after it.
static void sweep(IrcBuilder *b, IrcOp *parent) {
  irc_prune_regions(&b->ctx->scratch, parent);
  IrcArenaMark mark = irc_arena_mark(&b->ctx->scratch);
  IRC_FOR_INNER_BLOCKS(block, parent) {
    for (IrcOp *op = block->first; op; op = irc_next_op(op)) {
      if (!op->block) continue;
      if (op->region_count) sweep(b, op);
      simplify_op(&(IrcBuilder){b->ctx, block, op, op->loc, b->worklist}, op);
      irc_arena_release(&b->ctx->scratch, mark);
    }
  }
  simplify_control_flow(b, parent);
}

static void canonicalize_function(IrcContext *ctx, IrcArena *arena, IrcOp *function) {
  IrcWorklist worklist = {.arena = arena};
  IrcBuilder b = {.ctx = ctx, .worklist = &worklist};
  sweep(&b, function);
  for (size_t round = 0; worklist.ops.count; round++) {
    IrcOps parents = drain(ctx, &worklist);
    for (size_t i = 0; round < MOST_ROUNDS && i < parents.count; i++) {
      IrcOp *op = parents.items[i];
      if (!op->block) continue;
      simplify_control_flow(&b, op);
      // What happened inside an op may have left it trivial.
      if (op != function) simplify_op(&(IrcBuilder){ctx, op->block, op, op->loc, &worklist}, op);
    }
  }
}

IrcStatus irc_canonicalize(IrcContext *ctx, IrcOp *module) {
  return irc_run_on_functions(ctx, module, canonicalize_function);
}
