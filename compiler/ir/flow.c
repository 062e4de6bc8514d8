#include "compiler/ir/flow.h"

IrcChannel irc_flow_channel(IrcArena *arena, IrcOp *op, const IrcFlow *flow) {
  IrcChannel channel = {0};
  if (flow->from_operands >= 0) IRC_PUSH(arena, &channel.sources, (IrcSource){op, (size_t)flow->from_operands});
  if (flow->to_results) IRC_PUSH(arena, &channel.targets, (IrcTarget){.op = op});

  for (size_t i = 0; i < op->region_count; i++) {
    IrcBlock *entry = op->regions[i]->first;
    if (entry && irc_flow_has_region(op, flow->to_regions, i))
      IRC_PUSH(arena, &channel.targets, (IrcTarget){op, entry, flow->leading_arguments});

    if (!irc_flow_has_region(op, flow->from_regions, i)) continue;
    IRC_FOR_BLOCKS(block, op->regions[i]) {
      if (block->last && irc_has_trait(block->last, IRC_TRAIT_YIELDS))
        IRC_PUSH(arena, &channel.sources, (IrcSource){block->last, block->last->def->operand_count - 1u});
    }
  }
  return channel;
}

// Whether an op that `catches` goes there, and so supplies an argument that no operand stands for.
static bool is_handler(const IrcCfgNode *node) {
  for (size_t i = 0; i < node->incoming.count; i++) {
    IrcEdge edge = node->incoming.items[i];
    if (irc_has_trait(edge.branch, IRC_TRAIT_CATCHES) && edge.successor + 1 == edge.branch->successor_count)
      return true;
  }
  return false;
}

static IrcChannel block_channel(IrcArena *arena, IrcOp *op, const IrcCfgNode *node) {
  IrcChannel channel = {0};
  IRC_PUSH(arena, &channel.targets, (IrcTarget){op, node->block, 0});
  for (size_t i = 0; i < node->incoming.count; i++) {
    IrcEdge edge = node->incoming.items[i];
    IRC_PUSH(arena, &channel.sources, (IrcSource){edge.branch, irc_successor_segment(edge.branch, edge.successor)});
  }
  return channel;
}

void irc_collect_channels(IrcArena *arena, IrcOp *op, IrcChannels *channels) {
  for (size_t i = 0; i < op->def->flow_count; i++)
    IRC_PUSH(arena, channels, irc_flow_channel(arena, op, &op->def->flows[i]));

  for (size_t i = 0; i < op->region_count; i++) {
    if (!op->regions[i]->first || irc_has_one_block(op->regions[i])) continue;

    // No branch goes to the entry block.
    IrcCfg cfg = irc_cfg(arena, op->regions[i]);
    for (const IrcCfgNode *node = cfg.nodes + 1; node < cfg.nodes + cfg.count; node++)
      if (node->block->arguments.count && !is_handler(node)) IRC_PUSH(arena, channels, block_channel(arena, op, node));
  }
}

void irc_set_target_values(IrcContext *ctx, IrcTarget target, IrcValues values) {
  if (!target.block) {
    irc_set_results(ctx, target.op, values);
    return;
  }

  IrcValues arguments = irc_values_slice(target.block->arguments, 0, target.start);
  IRC_PUSH_ALL(&ctx->scratch, &arguments, values);
  irc_set_arguments(ctx, target.block, arguments);
}

static IrcValues values_without(IrcContext *ctx, IrcValues values, const bool *drop) {
  IrcValues kept = {0};
  for (size_t i = 0; i < values.count; i++)
    if (!drop[i]) IRC_PUSH(&ctx->scratch, &kept, values.items[i]);
  return kept;
}

// Each op is rebuilt once for all the channels: a switch may have thousands of successors.
void irc_channels_drop(IrcContext *ctx, IrcChannels channels, const bool *const *drop) {
  IrcArenaMark mark = irc_arena_mark(&ctx->scratch);
  IrcTable segments_by_op = {.arena = &ctx->scratch};
  IrcOps ops = {0};

  for (size_t c = 0; c < channels.count; c++) {
    const IrcChannel *channel = &channels.items[c];
    if (!memchr(drop[c], true, irc_channel_length(channel))) continue;

    for (size_t i = 0; i < channel->sources.count; i++) {
      IrcSource source = channel->sources.items[i];
      IrcValues *segments = irc_map_get(&segments_by_op, source.op);
      if (!segments) {
        irc_map_put(&segments_by_op, source.op, segments = irc_copy_segments(ctx, source.op));
        IRC_PUSH(&ctx->scratch, &ops, source.op);
      }
      segments[source.segment] = values_without(ctx, segments[source.segment], drop[c]);
    }

    for (size_t i = 0; i < channel->targets.count; i++) {
      IrcTarget target = channel->targets.items[i];
      irc_set_target_values(ctx, target, values_without(ctx, irc_target_values(target), drop[c]));
    }
  }

  for (size_t i = 0; i < ops.count; i++)
    irc_set_segments(ctx, ops.items[i], irc_map_get(&segments_by_op, ops.items[i]));
  irc_arena_release(&ctx->scratch, mark);
}

void irc_channel_drop(IrcContext *ctx, const IrcChannel *channel, const bool *drop) {
  irc_channels_drop(ctx, (IrcChannels){(IrcChannel *)channel, 1, 0}, &drop);
}

bool irc_segment_is_source(const IrcOp *op, size_t segment) {
  // The segments after the row's operand groups are those of the successors.
  if (segment >= op->def->operand_count) return true;
  if (irc_has_trait(op, IRC_TRAIT_YIELDS))
    return segment + 1 == op->def->operand_count && irc_parent(op)->def->flow_count;
  for (size_t i = 0; i < op->def->flow_count; i++)
    if (op->def->flows[i].from_operands == (int8_t)segment) return true;
  return false;
}

static void collect_flow_targets(IrcArena *arena, const IrcOp *op, const IrcFlow *flow, size_t position,
                                 IrcValues *targets) {
  if (flow->to_results) IRC_PUSH(arena, targets, op->results[position]);
  for (size_t i = 0; i < op->region_count; i++)
    if (op->regions[i]->first && irc_flow_has_region(op, flow->to_regions, i))
      IRC_PUSH(arena, targets, op->regions[i]->first->arguments.items[flow->leading_arguments + position]);
}

void irc_collect_targets(IrcArena *arena, const IrcOp *op, size_t operand, IrcValues *targets) {
  size_t segment = irc_segment_of(op, operand), position = operand - irc_segment_start(op, segment);
  if (segment >= op->def->operand_count) {
    // An op that `catches` supplies a first argument itself, so the operands are the last ones.
    IrcValues arguments = op->successors[segment - op->def->operand_count]->arguments;
    IRC_PUSH(arena, targets, arguments.items[arguments.count - irc_segment(op, segment).count + position]);
    return;
  }

  bool is_yield = irc_has_trait(op, IRC_TRAIT_YIELDS);
  const IrcOp *owner = is_yield ? irc_parent(op) : op;
  for (const IrcFlow *flow = owner->def->flows; flow < owner->def->flows + owner->def->flow_count; flow++)
    if (is_yield ? irc_flow_has_region(owner, flow->from_regions, op->block->region->index)
                 : flow->from_operands == (int8_t)segment)
      collect_flow_targets(arena, owner, flow, position, targets);
}
