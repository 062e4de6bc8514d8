// A materialize_in_destination into a tensor has no effects, so an optimisation would drop it, or give it another
// buffer. But where that tensor is part of a writable to_tensor, the program is asking for a write of the memref.
// This finds the view of the memref that each such tensor stands for, and makes the op write to that.
#include "compiler/analysis/alias.h"
#include "compiler/dialect/linalg/structured.h"
#include "compiler/dialect/scf/build.h"
#include "compiler/ir/flow.h"
#include "compiler/lower/bufferize/bufferize.h"
#include "compiler/lower/passes.h"

// In ops, for the module. It is what ends a recursion.
enum { INLINING_BUDGET = 1 << 16 };

// Where a tensor lies in a borrowed memref.
typedef struct Place Place;
struct Place {
  const IrcOp *borrow;
  const Place *source;  // With `view`, the op that takes this place from another. Null for the whole memref.
  const IrcOp *view;
  IrcTensorView layout;  // Its type is null if the place depends on the run, or no memref can describe it.
};

typedef struct {
  IrcBufferizer z;
  IrcCallGraph graph;  // A node is flagged if a call of it may materialize into a tensor.
  IrcTable places;     // By tensor.
  IrcOps writes;
  size_t inlining_budget;
} Exposer;

static bool materializes_in_tensor(const IrcOp *op) {
  return op->id == IRC_OP_BUFFERIZATION_MATERIALIZE_IN_DESTINATION && op->result_count;
}

static const Place *place_of(const Exposer *e, const IrcValue *tensor) { return irc_map_get(&e->places, tensor); }

static const Place *new_place(const Exposer *e, Place place) {
  return irc_arena_copy(e->places.arena, &place, 1, sizeof place);
}

static const Place *somewhere_in(const Exposer *e, const Place *place) {
  return place && place->layout.type ? new_place(e, (Place){.borrow = place->borrow}) : place;
}

static void place_view(Exposer *e, const IrcOp *op) {
  const Place *source = place_of(e, irc_viewed(op));
  if (!source) return;

  Place place = {source->borrow, source, op, .layout = {0}};
  if (source->layout.type && op->id != IRC_OP_TENSOR_RESHAPE)
    place.layout.type = irc_view_type(e->z.ctx, op, &source->layout);
  place.layout.is_dense = source->layout.is_dense && op->id != IRC_OP_TENSOR_EXTRACT_SLICE;
  irc_map_put(&e->places, irc_result(op), new_place(e, place));
}

// `value` is one of `choices`, so has a known place only if they all have the same.
static void place_choice(Exposer *e, const IrcValue *value, IrcValues choices) {
  const Place *common = choices.count ? place_of(e, choices.items[0]) : NULL;
  for (size_t i = 1; i < choices.count; i++) {
    const Place *other = place_of(e, choices.items[i]);
    if (other != common) common = somewhere_in(e, common ? common : other);
  }
  if (!common) return;

  // What describes a place that was taken inside a region cannot be used after it.
  const IrcOp *chooser = value->is_argument ? value->owner.block->region->op : value->owner.op;
  if (irc_is_defined_inside(irc_result(common->view ? common->view : common->borrow), chooser))
    common = somewhere_in(e, common);
  irc_map_put(&e->places, value, common);
}

static void place_channel(Exposer *e, const IrcChannel *channel) {
  for (size_t position = 0; position < irc_channel_length(channel); position++) {
    IrcValues choices = {0};
    for (size_t i = 0; i < channel->sources.count; i++)
      IRC_PUSH(e->places.arena, &choices, irc_source_values(channel->sources.items[i]).items[position]);
    for (size_t i = 0; i < channel->targets.count; i++)
      place_choice(e, irc_target_values(channel->targets.items[i]).items[position], choices);
  }
}

// What enters a loop or a block stays in its place if each trip only updates it.
static void place_carried(Exposer *e, const IrcOp *op, size_t operand) {
  const Place *place = place_of(e, op->operands[operand]);
  IrcValues targets = {0};
  if (op->id == IRC_OP_SCF_FORALL) {
    size_t position = operand - irc_segment_start(op, IRC_SCF_FORALL_SHARED);
    irc_map_put(&e->places, op->results[position], place);
    irc_map_put(&e->places, irc_shared_arguments(op).items[position], place);
    return;
  }

  irc_collect_targets(e->places.arena, op, operand, &targets);
  bool stays = false;
  if (op->id == IRC_OP_SCF_FOR) {
    const IrcValue *carried = IRC_LAST(targets);
    const IrcValue *next = irc_yielded(carried->owner.block->last).items[carried->index - 1];
    stays = next == carried || irc_is_update_of(&e->z, next, carried);
  }
  for (size_t i = 0; i < targets.count; i++)
    irc_map_put(&e->places, targets.items[i], stays ? place : somewhere_in(e, place));
}

static IrcStatus place_block(Exposer *e, const IrcBlock *block);

static IrcStatus place_regions(Exposer *e, IrcOp *op) {
  bool carries = irc_has_trait(op, IRC_TRAIT_LOOP) || op->successor_count;
  for (size_t i = 0; carries && i < op->operand_count; i++)
    if (place_of(e, op->operands[i])) place_carried(e, op, i);

  for (size_t i = 0; i < op->region_count; i++) {
    IrcCfg cfg = irc_cfg(e->places.arena, op->regions[i]);
    for (size_t j = 0; j < cfg.count; j++) IRC_TRY(place_block(e, cfg.nodes[j].block));
  }

  for (size_t i = 0; op->id != IRC_OP_SCF_FOR && op->id != IRC_OP_SCF_FORALL && i < op->def->flow_count; i++) {
    IrcChannel channel = irc_flow_channel(e->places.arena, op, &op->def->flows[i]);
    place_channel(e, &channel);
  }
  return IRC_OK;
}

static IrcStatus place_op(Exposer *e, IrcOp *op) {
  if (op->id == IRC_OP_BUFFERIZATION_TO_TENSOR && irc_bufferization_to_tensor_writable(op))
    irc_map_put(&e->places, irc_result(op), new_place(e, (Place){op, .layout = irc_borrowed_view(e->z.ctx, op)}));
  if (op->id == IRC_OP_ARITH_SELECT) place_choice(e, irc_result(op), irc_select_choices(op));
  if (irc_is_tensor_view(op)) place_view(e, op);

  for (size_t i = 0; i < op->result_count; i++) {
    const IrcValue *updated = irc_destination_of(op->results[i]);
    if (updated && place_of(e, updated)) irc_map_put(&e->places, op->results[i], place_of(e, updated));
  }
  if (materializes_in_tensor(op) && place_of(e, irc_result(op))) IRC_PUSH(e->places.arena, &e->writes, op);
  return place_regions(e, op);
}

static bool may_write_in_callee(const Exposer *e, const IrcOp *op) {
  if (!irc_has_trait(op, IRC_TRAIT_CALL) || !irc_callee_node(&e->graph, op)->flag) return false;
  for (size_t i = 0; i < op->operand_count; i++)
    if (place_of(e, op->operands[i])) return true;
  return false;
}

static IrcStatus place_block(Exposer *e, const IrcBlock *block) {
  IrcContext *ctx = e->z.ctx;
  const IrcOp *placed = NULL;
  for (IrcOp *op; (op = placed ? placed->next : block->first);) {
    if (!may_write_in_callee(e, op)) {
      IRC_TRY(place_op(e, op));
      placed = op;
      continue;
    }

    const IrcCallNode *callee = irc_callee_node(&e->graph, op);
    if (callee->size > e->inlining_budget || callee->function == irc_enclosing(op, IRC_TRAIT_FUNCTION))
      return irc_op_error(ctx, op,
                          "cannot be compiled: it may materialize into the memref of a writable to_tensor, but is "
                          "recursive or too large to inline; pass the memref itself");
    e->inlining_budget -= callee->size;
    irc_inline_call(ctx, op, callee->function);
  }
  return IRC_OK;
}

static IrcValue *build_memref(IrcBuilder *b, const Place *place) {
  IRC_LIST(const Place *) path = {0};
  for (; place->source; place = place->source) IRC_PUSH(&b->ctx->scratch, &path, place);

  IrcValue *memref = irc_cast_memref(b, irc_bufferization_to_tensor_buffer(place->borrow), place->layout.type);
  while (path.count) {
    place = IRC_POP(&path);
    memref = irc_build_view(b, place->view, memref, place->layout.type);
  }
  return memref;
}

// The result borrows the memref anew, so that its own updates go there too.
static IrcStatus expose(const Exposer *e, IrcOp *op) {
  IrcContext *ctx = e->z.ctx;
  const Place *place = place_of(e, irc_result(op));
  if (!place->layout.type) {
    // A memref that only borrows a tensor's buffer is not one that the program is waiting to read.
    const IrcValue *origin = irc_origin(irc_bufferization_to_tensor_buffer(place->borrow)).value;
    if (irc_defined_by(origin, IRC_OP_BUFFERIZATION_TO_BUFFER)) return IRC_OK;
    irc_op_error(ctx, op, "cannot be compiled: irc cannot tell which part of a memref it writes; give it the memref");
    return irc_note(ctx, place->borrow->loc, "its destination may come from here");
  }

  IrcBuilder b = irc_builder_before(ctx, op);
  IrcValue *memref = build_memref(&b, place), *source = irc_bufferization_materialize_in_destination_source(op);
  IrcOp *write = irc_bufferization_materialize_in_destination(&b, source, memref, IRC_NO_TYPES);
  irc_bufferization_materialize_in_destination_set_writable(ctx, write, true);

  IrcValue *result = irc_bufferization_to_tensor(&b, memref, irc_result(op)->type);
  irc_bufferization_to_tensor_set_restrict(ctx, result->owner.op, irc_bufferization_to_tensor_restrict(place->borrow));
  irc_bufferization_to_tensor_set_writable(ctx, result->owner.op, true);
  irc_replace_op(&b, op, IRC_VALUES(result));
  return IRC_OK;
}

// A view that only named a destination would otherwise keep its borrow alive past the write.
static void erase_unused_views(const Exposer *e, IrcOp *module) {
  IrcOps views = {0};
  IRC_WALK(op, module) {
    const Place *place = op->result_count == 1 ? place_of(e, irc_result(op)) : NULL;
    if (place && place->view == op) IRC_PUSH(e->places.arena, &views, op);
  }
  for (size_t i = views.count; i--;)
    if (irc_results_are_unused(views.items[i])) irc_op_erase(views.items[i]);
}

IrcStatus irc_expose_writes(IrcContext *ctx, IrcOp *module) {
  if (!irc_may_have_op(ctx, IRC_OP_BUFFERIZATION_TO_TENSOR) ||
      !irc_may_have_op(ctx, IRC_OP_BUFFERIZATION_MATERIALIZE_IN_DESTINATION))
    return IRC_OK;

  IrcArena arena = irc_arena(ctx->heap);
  Exposer e = {.z = {.ctx = ctx}, .places = {.arena = &arena}, .inlining_budget = INLINING_BUDGET};
  e.graph = irc_call_graph(ctx, &arena, module);
  for (size_t i = 0; i < e.graph.nodes.count; i++) {
    IrcCallNode *node = e.graph.nodes.items[i];
    IRC_WALK(op, node->function) node->flag |= materializes_in_tensor(op);
  }
  irc_flag_callers(&e.graph, &arena);

  // Every place is found before any op changes, since a loop's tensor stays in place only through its updates.
  for (size_t i = 0; i < e.graph.nodes.count; i++) IRC_TRY(place_regions(&e, e.graph.nodes.items[i]->function));
  for (size_t i = 0; i < e.writes.count; i++) IRC_TRY(expose(&e, e.writes.items[i]));
  erase_unused_views(&e, module);

  irc_arena_free(&arena);
  return IRC_OK;
}
