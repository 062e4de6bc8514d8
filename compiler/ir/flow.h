// Where values go when control moves: along a branch, or through the flows that an op with regions declares.
// A channel is the same view of both. Its sources and targets all have one length, and position k of every
// source reaches position k of every target, so a pass can add, drop or split a position in any op alike.
#ifndef IRC_IR_FLOW_H
#define IRC_IR_FLOW_H

#include "compiler/ir/cfg.h"

typedef struct {
  IrcOp *op;
  size_t segment;
} IrcSource;

// The arguments of `block` from `start` on, or, if `block` is null, the results of `op`.
typedef struct {
  IrcOp *op;
  IrcBlock *block;
  size_t start;
} IrcTarget;

typedef struct {
  IRC_LIST(IrcSource) sources;
  IRC_LIST(IrcTarget) targets;
} IrcChannel;

typedef IRC_LIST(IrcChannel) IrcChannels;

IrcChannel irc_flow_channel(IrcArena *arena, IrcOp *op, const IrcFlow *flow);
// Appends the channels of the op's own flows, and one for each later block of its regions that has arguments.
// Its blocks must all be reachable. A block that an op `catches` into has none.
void irc_collect_channels(IrcArena *arena, IrcOp *op, IrcChannels *channels);

static inline IrcValues irc_source_values(IrcSource source) { return irc_segment(source.op, source.segment); }
static inline IrcValues irc_target_values(IrcTarget target) {
  return target.block ? irc_values_from(target.block->arguments, target.start) : irc_results(target.op);
}
static inline size_t irc_channel_length(const IrcChannel *channel) {
  return irc_target_values(channel->targets.items[0]).count;
}
void irc_set_target_values(IrcContext *ctx, IrcTarget target, IrcValues values);
// Removes each position k for which `drop[k]` is set.
void irc_channel_drop(IrcContext *ctx, const IrcChannel *channel, const bool *drop);
// The same for many, with a `drop` for each, in time that is linear even where they share an op.
void irc_channels_drop(IrcContext *ctx, IrcChannels channels, const bool *const *drop);

// Whether that operand segment of `op` only hands values on to a channel.
bool irc_segment_is_source(const IrcOp *op, size_t segment);
// For such an operand: appends to `targets` each value that it may become.
void irc_collect_targets(IrcArena *arena, const IrcOp *op, size_t operand, IrcValues *targets);
static inline IrcValues irc_yielded(const IrcOp *terminator) {
  return irc_segment(terminator, terminator->def->operand_count - 1u);
}
// Whether a mask of an IrcFlow has region number `region`.
static inline bool irc_flow_has_region(const IrcOp *op, uint8_t mask, size_t region) {
  return mask >> irc_min(region, op->def->region_count - 1u) & 1;
}

#endif
