// Removes what no effect depends on: ops, unreachable blocks, and block arguments, results and loop-carried
// values, even where they feed each other in a cycle.
//
// Liveness spreads from users to definitions, so one backward sweep finds nearly all of it, in the order of memory.
// Only what comes to life after the sweep has passed it goes through a worklist.
// An op's `note` holds its flags. A value's is its Position, if it is the target of a channel.
#include "compiler/ir/effects.h"
#include "compiler/ir/flow.h"
#include "compiler/transform/passes.h"

enum { LIVE = 1 << 0, SWEPT = 1 << 1 };

typedef struct {
  const IrcChannel *channel;
  size_t index;
  bool *is_dead;
} Position;

typedef struct {
  IrcArena *arena;
  IrcOps ops;
  size_t live_count;
  IRC_LIST(const Position *) positions;
} Pending;

static void keep_op(Pending *pending, IrcOp *op) {
  if (op->note & LIVE) return;

  op->note |= LIVE;
  pending->live_count++;
  if (op->note & SWEPT) IRC_PUSH(pending->arena, &pending->ops, op);
}

static void keep_value(Pending *pending, const IrcValue *value) {
  const Position *position = value->note;
  if (!value->is_argument) keep_op(pending, value->owner.op);
  if (!position || !*position->is_dead) return;

  *position->is_dead = false;
  IRC_PUSH(pending->arena, &pending->positions, position);
}

static void keep_what_op_needs(Pending *pending, IrcOp *op) {
  for (size_t segment = 0; segment < op->def->operand_count; segment++) {
    IrcValues operands = irc_segment_is_source(op, segment) ? IRC_NO_VALUES : irc_segment(op, segment);
    for (size_t i = 0; i < operands.count; i++) keep_value(pending, operands.items[i]);
  }

  for (size_t i = 0; i < op->successor_count; i++) {
    IrcValues operands = irc_successor_operands(op, i);
    if (!operands.count || op->successors[i]->arguments.items[0]->note) continue;
    // The block has no channel, so keeps all its arguments.
    for (size_t j = 0; j < operands.count; j++) keep_value(pending, operands.items[j]);
  }

  IRC_FOR_INNER_BLOCKS(block, op) {
    if (block->last) keep_op(pending, block->last);
  }
  if (!irc_has_trait(op, IRC_TRAIT_FUNCTION)) keep_op(pending, irc_parent(op));
}

static void spread(Pending *pending) {
  while (pending->ops.count || pending->positions.count) {
    if (pending->ops.count) {
      keep_what_op_needs(pending, IRC_POP(&pending->ops));
      continue;
    }
    const Position *position = IRC_POP(&pending->positions);
    for (size_t i = 0; i < position->channel->sources.count; i++)
      keep_value(pending, irc_source_values(position->channel->sources.items[i]).items[position->index]);
  }
}

static void clear_notes(IrcValues values) {
  for (size_t i = 0; i < values.count; i++) values.items[i]->note = NULL;
}

// Returns which of the channel's positions are dead: at first, all.
static bool *note_positions(IrcArena *arena, const IrcChannel *channel) {
  size_t length = irc_channel_length(channel);
  bool *is_dead = IRC_NEW_ARRAY(arena, bool, length);
  Position *positions = IRC_NEW_ARRAY(arena, Position, length);
  for (size_t k = 0; k < length; k++) {
    is_dead[k] = true;
    positions[k] = (Position){channel, k, &is_dead[k]};
    for (size_t i = 0; i < channel->targets.count; i++)
      irc_target_values(channel->targets.items[i]).items[k]->note = &positions[k];
  }
  return is_dead;
}

static bool is_root(const IrcOp *op) {
  return irc_has_trait(op, IRC_TRAIT_SYMBOL) || irc_own_effects(op) & ~(unsigned)(IRC_READS | IRC_ALLOCATES);
}

static void sweep_backwards(Pending *pending, IrcOps ops) {
  for (size_t i = ops.count; i--;) {
    IrcOp *op = ops.items[i];
    irc_prefetch_op((uintptr_t)op - IRC_BYTES_AHEAD);
    op->note |= SWEPT;
    if (!(op->note & LIVE)) continue;

    keep_what_op_needs(pending, op);
    spread(pending);
  }
}

static void erase_dead_ops(IrcOp *function) {
  for (IrcOp *op = irc_walk_next(function, function), *next; op; op = next) {
    bool is_live = op->note & LIVE;
    next = is_live ? irc_walk_next(function, op) : irc_walk_past(function, op);
    if (!is_live) irc_op_erase(op);
  }
}

typedef struct {
  IrcChannels all;
  IRC_LIST(const bool *) is_dead;  // For each channel, by position.
} Channels;

// A Position may be left pointing at where the list was before it grew, which holds the same.
static void add_channels(IrcArena *arena, IrcOp *op, Channels *channels) {
  irc_prune_regions(arena, op);
  IRC_FOR_INNER_BLOCKS(block, op) clear_notes(block->arguments);

  irc_collect_channels(arena, op, &channels->all);
  for (size_t i = channels->is_dead.count; i < channels->all.count; i++)
    IRC_PUSH(arena, &channels->is_dead, note_positions(arena, &channels->all.items[i]));
}

static void dce_function(IrcContext *ctx, IrcArena *arena, IrcOp *function) {
  IrcOps ops = {0};
  Channels channels = {0};
  Pending pending = {.arena = arena};
  for (IrcOp *op = function; op; op = irc_walk_next(function, op)) {
    IRC_PUSH(arena, &ops, op);
    op->note = 0;
    clear_notes(irc_results(op));
    if (op->region_count) add_channels(arena, op, &channels);
    if (is_root(op)) keep_op(&pending, op);
  }

  sweep_backwards(&pending, ops);
  irc_channels_drop(ctx, channels.all, channels.is_dead.items);
  if (pending.live_count < ops.count) erase_dead_ops(function);
}

IrcStatus irc_dce(IrcContext *ctx, IrcOp *module) { return irc_run_on_functions(ctx, module, dce_function); }
