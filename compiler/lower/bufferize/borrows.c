// A bufferization.to_tensor borrows its memref: the tensor, and whatever shares its buffer, is that memory. Every
// optimisation treats tensors as values, and may make one live longer than the source did. Two steps keep that right.
//
// Before the optimisations, a function that may write a memref while it is borrowed is pinned. It is bufferized as it
// was written, so its tensors see the write, as they do in MLIR. After them, any other borrow that has come to overlap
// a write or a free takes a copy. So does one that a materialize_in_destination overwrites, in any function.
#include "compiler/analysis/alias.h"
#include "compiler/analysis/conflict.h"
#include "compiler/dialect/linalg/structured.h"
#include "compiler/ir/flow.h"
#include "compiler/lower/bufferize/order.h"
#include "compiler/lower/passes.h"

// A borrow with more writers than this in its live range is taken to be written, which keeps the search linear.
enum { MOST_WRITERS = 256 };

// From one position of a function to another, both included. Borrows that may reach the same value share one.
typedef struct LiveRange LiveRange;
struct LiveRange {
  uint32_t first, last;
  bool has_memrefs;  // Some of its values are memrefs again, and so may be any view.
  LiveRange *merged_into;
};

typedef struct {
  IrcOps ops;
  IRC_LIST(size_t) count_before;  // By position.
} Writers;

typedef struct {
  const IrcCallGraph *graph;  // A node is flagged if a call of it may write memory.
  IrcArena *arena;
  IrcOps borrows;
  Writers materializations, other_writers;
  IrcTable ranges;          // By value.
  IRC_LIST(uint32_t) ends;  // By position: that of the last op inside.
} Borrows;

static bool is_writable_borrow(const IrcOp *op) {
  return op->id == IRC_OP_BUFFERIZATION_TO_TENSOR && irc_bufferization_to_tensor_writable(op);
}

static IrcCallGraph graph_of_writers(IrcContext *ctx, IrcArena *arena, IrcOp *module) {
  IrcCallGraph graph = irc_call_graph(ctx, arena, module);
  for (size_t i = 0; i < graph.nodes.count; i++) {
    IrcCallNode *node = graph.nodes.items[i];
    node->flag = !irc_entry_block(node->function);
    IRC_WALK(op, node->function) {
      bool is_write = irc_own_effects(op) & IRC_WRITES && !irc_has_trait(op, IRC_TRAIT_CALL) && !irc_is_insertion(op);
      node->flag = node->flag || is_write || is_writable_borrow(op);
    }
  }
  irc_flag_callers(&graph, arena);
  return graph;
}

// Also lists the borrows and the writers, by position. The function itself is position 0, and is no writer.
static void number_ops(Borrows *borrows, IrcOp *op) {
  op->note = (uint32_t)borrows->ends.count;
  IRC_PUSH(borrows->arena, &borrows->ends, 0);
  IRC_PUSH(borrows->arena, &borrows->materializations.count_before, borrows->materializations.ops.count);
  IRC_PUSH(borrows->arena, &borrows->other_writers.count_before, borrows->other_writers.ops.count);

  bool is_writer = irc_has_trait(op, IRC_TRAIT_CALL) ? irc_callee_node(borrows->graph, op)->flag
                                                     : irc_own_effects(op) & IRC_WRITES && op->note;
  bool is_materialization = op->id == IRC_OP_BUFFERIZATION_MATERIALIZE_IN_DESTINATION;
  if (is_writer)
    IRC_PUSH(borrows->arena, is_materialization ? &borrows->materializations.ops : &borrows->other_writers.ops, op);
  if (op->id == IRC_OP_BUFFERIZATION_TO_TENSOR) IRC_PUSH(borrows->arena, &borrows->borrows, op);

  IRC_FOR_INNER_BLOCKS(block, op) {
    IRC_FOR_OPS(inner, block) number_ops(borrows, inner);
  }
  borrows->ends.items[op->note] = (uint32_t)borrows->ends.count - 1;
}

// Ranges are merged by union-find, with path splitting.
static LiveRange *range_of(const Borrows *borrows, const IrcValue *value) {
  LiveRange *range = irc_map_get(&borrows->ranges, value);
  for (; range && range->merged_into; range = range->merged_into)
    if (range->merged_into->merged_into) range->merged_into = range->merged_into->merged_into;
  return range;
}

static void widen(LiveRange *range, uint32_t first, uint32_t last) {
  if (first < range->first) range->first = first;
  if (last > range->last) range->last = last;
}

// A use in a loop that the value is outside of needs it on every trip. Blocks may run in any order.
static void extend_to_use(const Borrows *borrows, LiveRange *range, const IrcValue *value, const IrcOp *user) {
  const IrcBlock *def_block = irc_value_block(value);
  const IrcOp *extent = user;
  for (; user->block->region != def_block->region; user = irc_parent(user)) {
    const IrcOp *parent = irc_parent(user);
    bool runs_once = parent->def->flow_count && !irc_has_trait(parent, IRC_TRAIT_LOOP);
    if (!runs_once || !irc_has_one_block(user->block->region)) extent = parent;
  }

  if (user->block != def_block) extent = irc_parent(user);
  widen(range, extent->note, borrows->ends.items[extent->note]);
}

static bool may_share_buffer(const IrcOp *op) {
  return irc_is_tensor_view(op) || op->id == IRC_OP_ARITH_SELECT || op->id == IRC_OP_BUFFERIZATION_TO_BUFFER ||
         op->id == IRC_OP_SCF_FORALL;
}

// Appends the values of `user` that may share the buffer of its operand.
static void collect_aliases(IrcArena *arena, const IrcOp *user, size_t operand, bool is_writable, IrcValues *aliases) {
  if (irc_segment_is_source(user, irc_segment_of(user, operand))) {
    irc_collect_targets(arena, user, operand, aliases);
    return;
  }

  bool passes_on;
  if (irc_is_tensor(user->operands[operand]->type)) {
    // Inserting a slice back where it is writes nothing, so even a read-only buffer stays.
    bool is_update = irc_is_destination(user, operand) || irc_has_trait(user, IRC_TRAIT_CALL);
    passes_on = may_share_buffer(user) || (is_update && (is_writable || irc_is_insertion(user)));
  } else {
    passes_on = !irc_accesses_operand(user, operand) || user->id == IRC_OP_BUFFERIZATION_TO_TENSOR ||
                irc_has_trait(user, IRC_TRAIT_VIEW);
  }
  if (!passes_on) return;

  IrcValues results = irc_results(user);
  IRC_PUSH_ALL(arena, aliases, results);
  if (user->id != IRC_OP_SCF_FORALL) return;
  IrcValues shared = irc_shared_arguments(user);
  IRC_PUSH_ALL(arena, aliases, shared);
}

static void find_live_range(Borrows *borrows, const IrcOp *borrow) {
  LiveRange *range = IRC_NEW(borrows->arena, LiveRange);
  range->first = range->last = borrow->note;

  IrcValues pending = {0};
  IRC_PUSH(borrows->arena, &pending, irc_result(borrow));
  while (pending.count) {
    const IrcValue *value = IRC_POP(&pending);
    LiveRange *other = range_of(borrows, value);
    if (other && other != range) {
      widen(range, other->first, other->last);
      range->has_memrefs |= other->has_memrefs;
      other->merged_into = range;
    }
    if (other) continue;

    irc_map_put(&borrows->ranges, value, range);
    range->has_memrefs |= irc_is_memref(value->type);
    IRC_FOR_USES(use, value) {
      if (!irc_needs_contents(use->user)) continue;
      extend_to_use(borrows, range, value, use->user);
      collect_aliases(borrows->arena, use->user, irc_use_index(use), is_writable_borrow(borrow), &pending);
    }
  }
}

static Borrows find_borrows(const IrcCallGraph *graph, IrcArena *arena, IrcOp *function) {
  Borrows borrows = {graph, arena, .ranges = {.arena = arena}};
  number_ops(&borrows, function);

  // A value is followed once, so the borrows that follow more of its uses go first.
  for (size_t i = 0; i < borrows.borrows.count; i++)
    if (is_writable_borrow(borrows.borrows.items[i])) find_live_range(&borrows, borrows.borrows.items[i]);
  for (size_t i = 0; i < borrows.borrows.count; i++)
    if (!is_writable_borrow(borrows.borrows.items[i])) find_live_range(&borrows, borrows.borrows.items[i]);
  return borrows;
}

static bool may_overwrite(const IrcOp *writer, const IrcOp *borrow, const LiveRange *range) {
  const IrcValue *memref = irc_bufferization_to_tensor_buffer(borrow);
  if (writer->id != IRC_OP_BUFFERIZATION_MATERIALIZE_IN_DESTINATION) return irc_may_write_buffer(writer, memref);

  // A tensor in the memref that also has its shape is all of it, so the usual last step copies it onto itself.
  const IrcValue *destination = irc_bufferization_materialize_in_destination_dest(writer);
  if (destination == memref && writer->note == range->last && !range->has_memrefs) return false;

  // `restrict` promises that no other memref leads there.
  return irc_bufferization_to_tensor_restrict(borrow) ? irc_origin(destination).value == irc_origin(memref).value
                                                      : irc_may_write_buffer(writer, memref);
}

static bool is_written_by(const Borrows *borrows, const Writers *writers, const IrcOp *borrow) {
  const LiveRange *range = range_of(borrows, irc_result(borrow));
  size_t first = writers->count_before.items[range->first];
  for (size_t i = first; i < writers->ops.count && writers->ops.items[i]->note <= range->last; i++)
    if (i - first == MOST_WRITERS || may_overwrite(writers->ops.items[i], borrow, range)) return true;
  return false;
}

static void set_pinned(IrcContext *ctx, IrcOp *function, bool is_pinned) {
  function->discardable =
      irc_dictionary_with(ctx, function->discardable, IRC_PINNED_ATTR, is_pinned ? irc_unit_attr(ctx) : NULL);
}

static bool takes_tensors(const IrcOp *function) {
  return irc_entry_block(function) && irc_any_is_tensor(irc_entry_block(function)->arguments);
}

IrcStatus irc_pin_borrows(IrcContext *ctx, IrcOp *module) {
  if (!irc_may_have_op(ctx, IRC_OP_BUFFERIZATION_TO_TENSOR)) return IRC_OK;
  IrcCallGraph graph = graph_of_writers(ctx, &ctx->scratch, module);

  bool has_pinned = false;
  for (size_t i = 0; i < graph.nodes.count; i++) {
    IrcOp *function = graph.nodes.items[i]->function;
    IrcArenaMark mark = irc_arena_mark(&ctx->scratch);
    Borrows borrows = find_borrows(&graph, &ctx->scratch, function);
    for (size_t j = 0; j < borrows.borrows.count && !irc_is_pinned(function); j++)
      if (is_written_by(&borrows, &borrows.other_writers, borrows.borrows.items[j])) set_pinned(ctx, function, true);
    has_pinned |= irc_is_pinned(function);
    irc_arena_release(&ctx->scratch, mark);
  }

  // The write may be a callee's, whose own argument is then the borrow.
  for (size_t i = 0; has_pinned && i < graph.nodes.count; i++) {
    const IrcCallNode *node = graph.nodes.items[i];
    if (node->flag && takes_tensors(node->function)) set_pinned(ctx, node->function, true);
  }
  return IRC_OK;
}

static void take_snapshot(IrcContext *ctx, IrcOp *borrow) {
  IrcBuilder b = irc_builder_after(ctx, borrow);
  IrcValue *tensor = irc_result(borrow);
  IrcValue *copy = irc_bufferization_alloc_tensor(&b, IRC_NO_VALUES, tensor, NULL, tensor->type);
  irc_replace_uses(tensor, copy);
  irc_set_operand(copy->owner.op, irc_segment_start(copy->owner.op, IRC_BUFFERIZATION_ALLOC_TENSOR_COPY), tensor);
}

static void snapshot_in_function(const IrcCallGraph *graph, IrcOp *function) {
  IrcContext *ctx = graph->ctx;
  Borrows borrows = find_borrows(graph, &ctx->scratch, function);
  for (size_t i = 0; i < borrows.borrows.count; i++) {
    IrcOp *borrow = borrows.borrows.items[i];
    if (is_written_by(&borrows, &borrows.materializations, borrow) ||
        (!irc_is_pinned(function) && is_written_by(&borrows, &borrows.other_writers, borrow)))
      take_snapshot(ctx, borrow);

    // Without `restrict`, an update in place might show through another tensor.
    bool may_be_alone = borrows.borrows.count == 1 && !takes_tensors(function);
    if (!irc_bufferization_to_tensor_restrict(borrow) && !may_be_alone)
      irc_bufferization_to_tensor_set_writable(ctx, borrow, false);
  }
  set_pinned(ctx, function, false);
}

void irc_snapshot_borrows(IrcContext *ctx, IrcOp *module) {
  if (!irc_may_have_op(ctx, IRC_OP_BUFFERIZATION_TO_TENSOR)) return;
  IrcCallGraph graph = graph_of_writers(ctx, &ctx->scratch, module);
  for (size_t i = 0; i < graph.nodes.count; i++) {
    IrcArenaMark mark = irc_arena_mark(&ctx->scratch);
    snapshot_in_function(&graph, graph.nodes.items[i]->function);
    irc_arena_release(&ctx->scratch, mark);
  }
}
