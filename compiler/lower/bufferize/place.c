// Walks a function in the order of execution, giving each tensor its view. Where an op cannot have the buffer of
// its operand, the operand becomes a bufferization.alloc_tensor that copies it, or a tensor.empty.
#include "compiler/dialect/linalg/structured.h"
#include "compiler/dialect/low/low.h"
#include "compiler/dialect/memref_ops.h"
#include "compiler/dialect/scf_ops.h"
#include "compiler/ir/cfg.h"
#include "compiler/ir/diagnostic.h"
#include "compiler/ir/effects.h"
#include "compiler/ir/flow.h"
#include "compiler/lower/bufferize/bufferize.h"

enum {
  MOST_LENDERS = 16,     // A tensor that is chosen from more buffers than this is copied instead.
  MOST_SAVED_PARTS = 4,  // If more slices of a tensor are needed after an update, it is copied whole.
};

typedef enum { READ_ONLY, WRITABLE, OWNED } Access;

static void share_view(IrcBufferizer *z, IrcValue *value, IrcView *view) {
  value->note = view;
  irc_add_resident(z, view->buffer, value);
}

static IrcView *new_view(IrcBufferizer *z, IrcValue *value, IrcView view) {
  IrcView *copy = irc_arena_copy(z->arena, &view, 1, sizeof view);
  if (!copy->value) copy->value = value;
  if (!copy->place) copy->place = copy;
  share_view(z, value, copy);
  return copy;
}

static IrcBuffer *new_buffer(IrcBufferizer *z, IrcValue *root, Access access) {
  IrcBuffer *buffer = IRC_NEW(z->arena, IrcBuffer);
  *buffer = (IrcBuffer){.root = root, .is_writable = access >= WRITABLE, .is_owned = access == OWNED};
  IRC_PUSH(z->arena, &z->buffers, buffer);
  return buffer;
}

static void give_buffer(IrcBufferizer *z, IrcValue *value, Access access, bool is_dense) {
  const IrcType *type = (is_dense ? irc_dense_memref_type : irc_strided_memref_type)(z->ctx, value->type);
  new_view(z, value, (IrcView){.type = type, .is_dense = is_dense, .buffer = new_buffer(z, value, access)});
}

static void give_owned_buffers(IrcBufferizer *z, IrcValues values) {
  for (size_t i = 0; i < values.count; i++)
    if (irc_is_tensor(values.items[i]->type) && !values.items[i]->note) give_buffer(z, values.items[i], OWNED, true);
}

static void place_before(IrcOp *op, IrcOp *first_new) {
  for (; first_new != op; first_new = first_new->next) first_new->note = op->note;
}

// Gives the operand a new buffer. `anchor` is the op, or the terminator that holds it.
static void detach_at(IrcBufferizer *z, IrcOp *anchor, IrcOp *op, size_t operand, bool keeps_contents) {
  IrcBuilder b = irc_builder_before(z->ctx, anchor);
  IrcOp *previous = anchor->previous;
  IrcValue *old = op->operands[operand];
  IrcValue *fresh = keeps_contents ? irc_bufferization_alloc_tensor(&b, IRC_NO_VALUES, old, NULL, old->type)
                                   : irc_empty_tensor(&b, irc_sizes_of(&b, old), old->type);
  place_before(anchor, previous ? previous->next : anchor->block->first);
  irc_set_operand(op, operand, fresh);
  give_buffer(z, fresh, OWNED, true);
}

static void detach(IrcBufferizer *z, IrcOp *op, size_t operand) { detach_at(z, op, op, operand, true); }

static bool can_write(IrcBufferizer *z, const IrcOp *op, size_t operand) {
  return irc_view_of(op->operands[operand])->buffer->is_writable && !irc_needed_later(z, op, operand, false, 1).count;
}

static bool can_take(IrcBufferizer *z, const IrcOp *op, size_t operand) {
  const IrcView *view = irc_view_of(op->operands[operand]);
  return view->is_dense && view->buffer->is_owned && view->buffer->is_writable &&
         !irc_needed_later(z, op, operand, true, 1).count;
}

static bool is_part_of(const IrcView *view, const IrcView *whole) {
  bool is_sliced = false;
  for (; view && view->place != whole->place; view = view->place->source) is_sliced = is_sliced || view->place->slice;
  return view && is_sliced;
}

// Whether a copy made just before `op` can stand for `part` from there on. A loop may have lent it to its body already.
static bool can_save(const IrcValue *part, const IrcOp *op) {
  for (size_t i = 0; irc_has_trait(op, IRC_TRAIT_LOOP) && i < op->operand_count; i++)
    if (op->operands[i] == part) return false;
  return irc_value_block(part) == op->block && irc_has_one_block(op->block->region);
}

static void save(IrcBufferizer *z, IrcValue *part, IrcOp *op) {
  IrcBuilder b = irc_builder_before(z->ctx, op);
  IrcValue *copy = irc_bufferization_alloc_tensor(&b, IRC_NO_VALUES, part, NULL, part->type);
  copy->owner.op->note = op->note;
  for (IrcUse *use = part->first_use, *next; use; use = next) {
    next = use->next;
    if (irc_is_at_or_after(use->user, op)) irc_set_operand(use->user, irc_use_index(use), copy);
  }
  give_buffer(z, copy, OWNED, true);
}

// If only a few slices of the operand are still needed, they are copied instead of it.
static bool save_needed_parts(IrcBufferizer *z, IrcOp *op, size_t operand) {
  const IrcValue *whole = op->operands[operand];
  if (!irc_view_of(whole)->buffer->is_writable) return false;
  IrcValues parts = irc_needed_later(z, op, operand, false, MOST_SAVED_PARTS + 1);
  int64_t elements = 0;
  for (size_t i = 0; i < parts.count; i++) {
    const IrcValue *part = parts.items[i];
    if (i == MOST_SAVED_PARTS || !is_part_of(irc_view_of(part), irc_view_of(whole)) || !can_save(part, op))
      return false;
    if (irc_has_static_shape(part->type)) elements += irc_element_count(part->type);
  }
  if (irc_has_static_shape(whole->type) && elements >= irc_element_count(whole->type)) return false;
  for (size_t i = 0; i < parts.count; i++) save(z, parts.items[i], op);
  return true;
}

static IrcView *make_writable(IrcBufferizer *z, IrcOp *op, size_t operand, bool keeps_contents) {
  if (!can_write(z, op, operand) && !(keeps_contents && save_needed_parts(z, op, operand)))
    detach_at(z, op, op, operand, keeps_contents);
  return irc_view_of(op->operands[operand]);
}

static void take(IrcBufferizer *z, IrcOp *op, size_t operand) {
  if (!irc_is_tensor(op->operands[operand]->type)) return;
  if (!can_take(z, op, operand)) detach(z, op, operand);
  IRC_PUSH(z->arena, &irc_view_of(op->operands[operand])->buffer->takers, op);
}

static void take_all(IrcBufferizer *z, IrcOp *op) {
  for (size_t i = 0; i < op->operand_count; i++) take(z, op, i);
}

// What a loop's body or a function hands back must be in the buffer that it was given as `home`.
static void bring_home(IrcBufferizer *z, IrcOp *terminator, size_t operand, IrcValue *home) {
  IrcValue *value = terminator->operands[operand];
  if (irc_view_of(value)->place != irc_view_of(home)->place) {
    if (irc_may_share_memory(irc_view_of(value)->buffer, irc_view_of(home)->buffer)) detach(z, terminator, operand);
    IrcBuilder b = irc_builder_before(z->ctx, terminator);
    irc_bufferization_materialize_in_destination(&b, terminator->operands[operand], home, IRC_NO_TYPES)->note =
        terminator->note;
  }
  irc_set_operand(terminator, operand, home);
}

static IrcStatus place_block(IrcBufferizer *z, IrcBlock *block);

static IrcStatus place_region(IrcBufferizer *z, const IrcRegion *region) {
  if (irc_has_one_block(region)) return place_block(z, region->first);
  IrcCfg cfg = irc_cfg(z->arena, region);
  for (size_t i = 0; i < cfg.count; i++) IRC_TRY(place_block(z, cfg.nodes[i].block));
  return IRC_OK;
}

static IrcStatus place_regions(IrcBufferizer *z, const IrcOp *op) {
  for (size_t i = 0; i < op->region_count; i++) IRC_TRY(place_region(z, op->regions[i]));
  return IRC_OK;
}

// The body sees the operand's memory as a buffer of its own, which it cannot give away.
static void lend_to_body(IrcBufferizer *z, IrcOp *loop, size_t operand, IrcValue *argument, Access access) {
  const IrcView *outer =
      access == READ_ONLY ? irc_view_of(loop->operands[operand]) : make_writable(z, loop, operand, true);
  IrcView inner = {outer->value, outer->type, outer->is_dense, .buffer = new_buffer(z, argument, access)};
  new_view(z, argument, inner);
}

// A tensor that each trip updates stays in its buffer. Any other is owned by the loop, and moves from trip to trip.
static IrcStatus place_for(IrcBufferizer *z, IrcOp *loop) {
  IrcBlock *body = irc_scf_for_body(loop)->first;
  IrcValues carried = irc_values_from(body->arguments, 1);
  size_t first = irc_segment_start(loop, IRC_SCF_FOR_INIT_ARGS);
  bool *stays = IRC_NEW_ARRAY(z->arena, bool, carried.count);
  for (size_t i = 0; i < carried.count; i++) {
    if (!irc_is_tensor(carried.items[i]->type)) continue;
    bool is_unchanged = body->last->operands[i] == carried.items[i];
    stays[i] = is_unchanged || irc_is_update_of(z, body->last->operands[i], carried.items[i]);
    if (stays[i]) lend_to_body(z, loop, first + i, carried.items[i], is_unchanged ? READ_ONLY : WRITABLE);
    else take(z, loop, first + i);
  }
  IRC_TRY(place_block(z, body));
  for (size_t i = 0; i < carried.count; i++)
    if (!stays[i]) take(z, body->last, i);
  for (size_t i = 0; i < carried.count; i++) {
    if (!stays[i]) continue;
    bring_home(z, body->last, i, carried.items[i]);
    share_view(z, loop->results[i], irc_view_of(loop->operands[first + i]));
  }
  return IRC_OK;
}

static bool is_shared_output(const IrcBuffer *buffer, IrcValues shared) {
  for (size_t i = 0; i < shared.count; i++)
    if (irc_may_share_memory(buffer, irc_view_of(shared.items[i])->buffer)) return true;
  return false;
}

static bool is_inserted_into(const IrcValue *tensor) {
  IRC_FOR_USES(use, tensor) {
    if (!use->user->result_count && irc_is_destination(use->user, irc_use_index(use))) return true;
  }
  return false;
}

static IrcStatus place_forall(IrcBufferizer *z, IrcOp *loop) {
  IrcBlock *body = irc_scf_forall_body(loop)->first;
  IrcValues shared = irc_values_from(body->arguments, body->arguments.count - loop->result_count);
  size_t first = irc_segment_start(loop, IRC_SCF_FORALL_SHARED);
  for (size_t i = 0; i < shared.count; i++)
    lend_to_body(z, loop, first + i, shared.items[i], is_inserted_into(shared.items[i]) ? WRITABLE : READ_ONLY);
  IRC_TRY(place_block(z, body));
  IRC_FOR_OPS(op, body->last->regions[0]->first) {
    if (!irc_is_in_place(op) && is_shared_output(irc_view_of(op->operands[0])->buffer, shared))
      detach_at(z, body->last, op, IRC_TENSOR_INSERT_SLICE_SOURCE, true);
  }
  // Out of the terminator, so that a buffer can be freed after them.
  IRC_FOR_OPS(op, body->last->regions[0]->first) irc_op_move(op, body, body->last);
  for (size_t i = 0; i < shared.count; i++) share_view(z, loop->results[i], irc_view_of(loop->operands[first + i]));
  return IRC_OK;
}

static void add_lender(IrcBufferizer *z, IrcBuffer *buffer, IrcBuffer *lender) {
  if (!irc_may_share_memory(buffer, lender)) IRC_PUSH(z->arena, &buffer->lenders, lender);
}

static void borrow_from(IrcBufferizer *z, IrcBuffer *buffer, IrcBuffer *lender) {
  for (size_t i = 0; i < lender->lenders.count; i++) add_lender(z, buffer, lender->lenders.items[i]);
  if (!lender->lenders.count || lender->is_writable) add_lender(z, buffer, lender);
}

// Makes `result` a read-only view of whichever of `choices` it turns out to be. Fails if there are too many.
static bool borrow_any(IrcBufferizer *z, IrcValue *result, IrcValues choices) {
  IrcBuffer *buffer = new_buffer(z, result, READ_ONLY);
  bool is_dense = true;
  for (size_t i = 0; i < choices.count && buffer->lenders.count <= MOST_LENDERS; i++) {
    const IrcView *view = irc_view_of(choices.items[i]);
    is_dense = is_dense && view->is_dense;
    borrow_from(z, buffer, view->buffer);
  }
  if (buffer->lenders.count > MOST_LENDERS) return false;
  const IrcType *type = (is_dense ? irc_dense_memref_type : irc_strided_memref_type)(z->ctx, result->type);
  new_view(z, result, (IrcView){.type = type, .is_dense = is_dense, .buffer = buffer});
  return true;
}

static void place_select(IrcBufferizer *z, IrcOp *op) {
  if (borrow_any(z, irc_result(op), irc_values_from(irc_operands(op), 1))) return;
  detach(z, op, 1);
  detach(z, op, 2);
  borrow_any(z, irc_result(op), irc_values_from(irc_operands(op), 1));
}

static bool is_taken_inside(const IrcBuffer *buffer, const IrcOp *op) {
  return buffer->takers.count && IRC_LAST(buffer->takers)->note > op->note;
}

// Whether the buffer is there after `op`, whichever of its regions ran.
static bool outlasts(const IrcBuffer *buffer, const IrcOp *op) {
  for (size_t i = 0; i < buffer->lenders.count; i++)
    if (!outlasts(buffer->lenders.items[i], op)) return false;
  return !buffer->is_owned || (!irc_is_defined_inside(buffer->root, op) && !is_taken_inside(buffer, op));
}

static void place_conditional_result(IrcBufferizer *z, IrcOp *op, const IrcChannel *channel, size_t position) {
  IrcValues choices = {0};
  bool all_outlast = true, all_can_move = true, all_are_same = true;
  for (size_t i = 0; i < channel->sources.count; i++) {
    const IrcOp *yield = channel->sources.items[i].op;
    const IrcView *view = irc_view_of(yield->operands[position]);
    IRC_PUSH(&z->ctx->scratch, &choices, yield->operands[position]);
    all_outlast = all_outlast && outlasts(view->buffer, op);
    all_can_move = all_can_move && can_take(z, yield, position);
    all_are_same = all_are_same && view->place == irc_view_of(choices.items[0])->place;
  }
  IrcValue *result = op->results[position];
  const IrcView *first = choices.count ? irc_view_of(choices.items[0]) : NULL;
  if (first && all_outlast && all_are_same && !irc_is_defined_inside(first->place->value, op)) {
    IrcView same = *first;
    if (irc_is_defined_inside(same.value, op)) same.value = NULL;
    new_view(z, result, same);
  } else if (all_can_move || !all_outlast || !borrow_any(z, result, choices)) {
    for (size_t i = 0; i < channel->sources.count; i++) take(z, channel->sources.items[i].op, position);
  }
}

static IrcStatus place_conditional(IrcBufferizer *z, IrcOp *op) {
  IRC_TRY(place_regions(z, op));
  IrcChannel channel = irc_flow_channel(&z->ctx->scratch, op, op->def->flows);
  for (size_t i = 0; i < op->result_count; i++)
    if (irc_is_tensor(op->results[i]->type)) place_conditional_result(z, op, &channel, i);
  return IRC_OK;
}

static IrcStatus place_while(IrcBufferizer *z, IrcOp *loop) {
  take_all(z, loop);
  IRC_FOR_INNER_BLOCKS(block, loop) {
    IRC_TRY(place_block(z, block));
    take_all(z, block->last);
  }
  return IRC_OK;
}

static void place_call(IrcBufferizer *z, IrcOp *call) {
  const IrcConvention *convention = irc_convention_of_call(z, call);
  for (size_t i = 0; i < call->operand_count; i++) {
    const IrcValue *argument = call->operands[i];
    if (!irc_is_tensor(argument->type)) continue;
    IrcParameter parameter = convention ? convention->parameters[i] : (IrcParameter){0};
    if (!irc_view_of(argument)->is_dense && !parameter.is_strided)
      detach_at(z, call, call, i, !parameter.is_overwritten);
    if (parameter.passing == IRC_UPDATED) make_writable(z, call, i, !parameter.is_overwritten);
    if (parameter.passing == IRC_TAKEN) take(z, call, i);
  }
  for (size_t i = 0; convention && i < call->result_count; i++)
    if (convention->updated_argument[i] != SIZE_MAX)
      share_view(z, call->results[i], irc_view_of(call->operands[convention->updated_argument[i]]));
}

static void place_return(IrcBufferizer *z, IrcOp *op) {
  const IrcConvention *convention = irc_map_get(&z->conventions, irc_parent(op));
  for (size_t i = 0; i < op->operand_count; i++)
    if (!convention || convention->updated_argument[i] == SIZE_MAX) take(z, op, i);
  for (size_t i = 0; convention && i < op->operand_count; i++)
    if (convention->updated_argument[i] != SIZE_MAX)
      bring_home(z, op, i, op->block->arguments.items[convention->updated_argument[i]]);
}

static void place_view(IrcBufferizer *z, IrcOp *op) {
  if (!irc_view_type(z->ctx, op, irc_view_of(op->operands[0]))) detach(z, op, 0);
  const IrcView *source = irc_view_of(op->operands[0]);
  bool is_slice = op->id == IRC_OP_TENSOR_EXTRACT_SLICE;
  IrcView view = {.type = irc_view_type(z->ctx, op, source), .buffer = source->buffer, .source = source};
  view.is_dense = source->is_dense && !is_slice;
  view.place = op->id == IRC_OP_TENSOR_CAST ? source->place : NULL;
  view.slice = is_slice ? op : NULL;
  new_view(z, irc_result(op), view);
}

// An output that needs a new buffer can have that of an input which dies there, and which is then still in the cache.
static void reuse_input(IrcBufferizer *z, IrcOp *op, size_t output) {
  IrcValue *empty = op->operands[output];
  if (!irc_defined_by(empty, IRC_OP_TENSOR_EMPTY) || !irc_has_one_use(empty) || !irc_overwrites(op, output)) return;
  for (size_t i = 0; i < irc_linalg_generic_inputs(op).count; i++) {
    IrcValue *input = op->operands[i];
    if (input->type != empty->type || irc_linalg_maps(op).items[i] != irc_linalg_maps(op).items[output]) continue;
    irc_set_operand(op, output, input);
    if (can_take(z, op, output)) {
      irc_view_of(empty)->buffer->is_owned = false;
      irc_op_erase(empty->owner.op);
      return;
    }
    irc_set_operand(op, output, empty);
  }
}

static IrcStatus place_update(IrcBufferizer *z, IrcOp *op) {
  IrcValue *source = op->operands[0];
  bool is_insertion = op->id == IRC_OP_TENSOR_INSERT_SLICE;
  bool is_copy = is_insertion || op->id == IRC_OP_BUFFERIZATION_MATERIALIZE_IN_DESTINATION;
  if (is_insertion && irc_is_in_place(op)) {
    share_view(z, irc_result(op), irc_view_of(irc_tensor_insert_slice_dest(op)));
    return IRC_OK;
  }
  // The source is no larger than the destination, so it is the one to copy.
  if (is_copy && op->result_count &&
      irc_may_share_memory(irc_view_of(source)->buffer, irc_view_of(op->operands[1])->buffer))
    detach(z, op, 0);
  for (size_t i = 0, result = 0; result < op->result_count && i < op->operand_count; i++) {
    if (!irc_is_destination(op, i)) continue;
    if (op->id == IRC_OP_LINALG_GENERIC) reuse_input(z, op, i);
    share_view(z, op->results[result++], make_writable(z, op, i, !irc_overwrites(op, i)));
  }
  if (op->id == IRC_OP_LINALG_GENERIC && !irc_has_memref_operand(op)) irc_mark_disjoint(z->ctx, op);
  return place_regions(z, op);
}

static void place_to_tensor(IrcBufferizer *z, IrcOp *op) {
  const IrcType *memref = op->operands[0]->type;
  IrcValue *tensor = irc_result(op);
  IrcView view = {.is_dense = !memref->layout && !memref->is_unranked};
  view.type = memref->is_unranked ? irc_dense_memref_type(z->ctx, tensor->type)
                                  : irc_memref_type(z->ctx, memref->shape, memref->element, memref->layout, NULL);
  view.buffer = new_buffer(z, tensor, irc_bufferization_to_tensor_writable(op) ? WRITABLE : READ_ONLY);
  const IrcView *lent = irc_view_of(op->operands[0]);
  if (lent) borrow_from(z, view.buffer, lent->buffer);
  new_view(z, tensor, view);
}

// Collects the views of a memref. Fails if the program may free it, or keep it where it cannot be followed.
static bool collect_borrowers(IrcBufferizer *z, IrcValues *memrefs) {
  bool callees_may_free = z->program_frees;
  for (size_t i = 0; i < memrefs->count; i++) {
    IRC_FOR_USES(use, memrefs->items[i]) {
      const IrcOp *user = use->user;
      if (user->id == IRC_OP_BUFFERIZATION_TO_TENSOR) continue;
      const IrcEffects *effects = &user->def->effects;
      bool is_accessed = (effects->reads | effects->writes) >> irc_segment_of(user, irc_use_index(use)) & 1;
      bool is_lent =
          irc_has_trait(user, IRC_TRAIT_CALL) && !(callees_may_free && irc_entry_block(irc_callee(z->ctx, user)));
      if (irc_has_trait(user, IRC_TRAIT_VIEW) && !irc_use_index(use)) {
        IRC_PUSH(&z->ctx->scratch, memrefs, irc_result(user));
        continue;
      }
      for (size_t j = 0; j < user->result_count; j++)
        if (irc_is_memref(user->results[j]->type) || irc_is_tensor(user->results[j]->type)) return false;
      if (effects->frees || (!is_accessed && !is_lent && !irc_has_trait(user, IRC_TRAIT_INSPECTS))) return false;
    }
  }
  return true;
}

// The memref keeps the buffer alive for as long as it is used. One that escapes is the program's to free.
static void place_to_buffer(IrcBufferizer *z, IrcOp *op) {
  IrcValues memrefs = irc_values_copy(z->ctx, irc_results(op));
  if (!collect_borrowers(z, &memrefs)) {
    take(z, op, 0);
    return;
  }
  const IrcType *wanted = irc_result(op)->type;
  bool takes_any_layout = wanted->is_unranked || (wanted->offset == IRC_DYNAMIC &&
                                                  irc_count_dynamic(wanted->strides) == wanted->strides.count);
  if (!takes_any_layout && !irc_view_of(op->operands[0])->is_dense) detach(z, op, 0);
  if (!irc_bufferization_to_buffer_read_only(op)) make_writable(z, op, 0, true);
  for (size_t i = 0; i < memrefs.count; i++) memrefs.items[i]->note = irc_view_of(op->operands[0]);
  IrcBuffer *buffer = irc_view_of(op->operands[0])->buffer;
  for (size_t i = 0; i <= buffer->lenders.count; i++) {
    IrcBuffer *lender = i ? buffer->lenders.items[i - 1] : buffer;
    lender->is_writable = false;
    IRC_PUSH_ALL(z->arena, &lender->residents, memrefs);
  }
}

static IrcStatus place_op(IrcBufferizer *z, IrcOp *op) {
  switch (op->id) {
    case IRC_OP_SCF_FOR: return place_for(z, op);
    case IRC_OP_SCF_FORALL: return place_forall(z, op);
    case IRC_OP_SCF_WHILE: return place_while(z, op);
    case IRC_OP_SCF_FORALL_IN_PARALLEL: return IRC_OK;
    case IRC_OP_FUNC_CALL:
    case IRC_OP_FUNC_CALL_INDIRECT: place_call(z, op); return IRC_OK;
    case IRC_OP_FUNC_RETURN: place_return(z, op); return IRC_OK;
    case IRC_OP_BUFFERIZATION_TO_TENSOR: place_to_tensor(z, op); return IRC_OK;
    case IRC_OP_BUFFERIZATION_TO_BUFFER: place_to_buffer(z, op); return IRC_OK;
    case IRC_OP_TENSOR_CAST:
    case IRC_OP_TENSOR_COLLAPSE_SHAPE:
    case IRC_OP_TENSOR_EXPAND_SHAPE:
    case IRC_OP_TENSOR_EXTRACT_SLICE:
    case IRC_OP_TENSOR_RESHAPE: place_view(z, op); return IRC_OK;
    default: break;
  }
  if (irc_has_trait(op, IRC_TRAIT_ON_TENSORS)) return place_update(z, op);
  if (op->def->flow_count) return place_conditional(z, op);
  if (op->successor_count) take_all(z, op);
  if (op->result_count != 1 || !irc_is_tensor(irc_result(op)->type)) return place_regions(z, op);
  if (op->id == IRC_OP_ARITH_SELECT) place_select(z, op);
  else if (irc_has_trait(op, IRC_TRAIT_CONSTANT)) give_buffer(z, irc_result(op), READ_ONLY, true);
  return place_regions(z, op);
}

static IrcStatus place_block(IrcBufferizer *z, IrcBlock *block) {
  give_owned_buffers(z, block->arguments);
  // Not the ops that are inserted, or moved out of a terminator, on the way.
  IRC_FOR_OPS(op, block) {
    IrcArenaMark mark = irc_arena_mark(&z->ctx->scratch);
    IRC_TRY(place_op(z, op));
    give_owned_buffers(z, irc_results(op));
    irc_arena_release(&z->ctx->scratch, mark);
  }
  return IRC_OK;
}

static void clear_notes(IrcValues values) {
  for (size_t i = 0; i < values.count; i++) values.items[i]->note = NULL;
}

IrcStatus irc_place_tensors(IrcBufferizer *z, IrcOp *function) {
  const IrcConvention *convention = irc_map_get(&z->conventions, function);
  IrcValues arguments = irc_entry_block(function)->arguments;
  for (const IrcOp *op = function; op; op = irc_walk_next(function, op)) {
    clear_notes(irc_results(op));
    IRC_FOR_INNER_BLOCKS(block, op) clear_notes(block->arguments);
  }
  irc_number_ops(function);
  for (size_t i = 0; i < arguments.count; i++) {
    static const Access access[] = {[IRC_BORROWED] = READ_ONLY, [IRC_UPDATED] = WRITABLE, [IRC_TAKEN] = OWNED};
    const IrcType *type = arguments.items[i]->type;
    IrcParameter parameter = convention ? convention->parameters[i] : (IrcParameter){0};
    if (irc_is_tensor(type)) give_buffer(z, arguments.items[i], access[parameter.passing], !parameter.is_strided);
  }
  return place_region(z, function->regions[0]);
}
