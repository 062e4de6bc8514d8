// Walks a function in the order of execution, giving each tensor its view. Where an op cannot have the buffer of
// its operand, the operand becomes a bufferization.alloc_tensor that copies it, or a tensor.empty.
#include "compiler/dialect/linalg/structured.h"
#include "compiler/dialect/low/low.h"
#include "compiler/dialect/memref_ops.h"
#include "compiler/dialect/scf_ops.h"
#include "compiler/ir/cfg.h"
#include "compiler/ir/effects.h"
#include "compiler/ir/flow.h"
#include "compiler/lower/bufferize/order.h"

enum {
  MOST_LENDERS = 16,     // A tensor that is chosen from more buffers than this is copied instead.
  MOST_SAVED_PARTS = 4,  // If more slices of a tensor are needed after an update, it is copied whole.
};

typedef enum { READ_ONLY, WRITABLE, OWNED } Access;

static void share_view(IrcBufferizer *z, IrcValue *value, IrcTensorView *view) {
  value->note = view;
  irc_add_resident(z, view->buffer, value);
}

static IrcTensorView *new_view(IrcBufferizer *z, IrcValue *value, IrcTensorView view) {
  IrcTensorView *copy = irc_arena_copy(z->arena, &view, 1, sizeof view);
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
  new_view(z, value, (IrcTensorView){.type = type, .is_dense = is_dense, .buffer = new_buffer(z, value, access)});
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
  const IrcTensorView *view = irc_view_of(op->operands[operand]);
  return view->is_dense && view->buffer->is_owned && view->buffer->is_writable &&
         !irc_needed_later(z, op, operand, true, 1).count;
}

static bool is_part_of(const IrcTensorView *view, const IrcTensorView *whole) {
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

static IrcTensorView *make_writable(IrcBufferizer *z, IrcOp *op, size_t operand, bool keeps_contents) {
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

static void place_block(IrcBufferizer *z, IrcBlock *block);

static void place_region(IrcBufferizer *z, const IrcRegion *region) {
  if (irc_has_one_block(region)) {
    place_block(z, region->first);
    return;
  }
  IrcCfg cfg = irc_cfg(z->arena, region);
  for (size_t i = 0; i < cfg.count; i++) place_block(z, cfg.nodes[i].block);
}

static void place_regions(IrcBufferizer *z, const IrcOp *op) {
  for (size_t i = 0; i < op->region_count; i++) place_region(z, op->regions[i]);
}

// The body sees the operand's memory as a buffer of its own, which it cannot give away.
static void lend_to_body(IrcBufferizer *z, IrcOp *loop, size_t operand, IrcValue *argument, Access access) {
  const IrcTensorView *outer =
      access == READ_ONLY ? irc_view_of(loop->operands[operand]) : make_writable(z, loop, operand, true);
  IrcTensorView inner = {outer->value, outer->type, outer->is_dense, .buffer = new_buffer(z, argument, access)};
  new_view(z, argument, inner);
}

// A tensor that each trip updates stays in its buffer. Any other is owned by the loop, and moves from trip to trip.
static void place_for(IrcBufferizer *z, IrcOp *loop) {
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
  place_block(z, body);
  for (size_t i = 0; i < carried.count; i++)
    if (!stays[i]) take(z, body->last, i);
  for (size_t i = 0; i < carried.count; i++) {
    if (!stays[i]) continue;
    bring_home(z, body->last, i, carried.items[i]);
    share_view(z, loop->results[i], irc_view_of(loop->operands[first + i]));
  }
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

static void place_forall(IrcBufferizer *z, IrcOp *loop) {
  IrcBlock *body = irc_scf_forall_body(loop)->first;
  IrcValues shared = irc_values_from(body->arguments, body->arguments.count - loop->result_count);
  size_t first = irc_segment_start(loop, IRC_SCF_FORALL_SHARED);
  for (size_t i = 0; i < shared.count; i++)
    lend_to_body(z, loop, first + i, shared.items[i], is_inserted_into(shared.items[i]) ? WRITABLE : READ_ONLY);
  place_block(z, body);
  IRC_FOR_OPS(op, body->last->regions[0]->first) {
    if (!irc_is_in_place(op) && is_shared_output(irc_view_of(op->operands[0])->buffer, shared))
      detach_at(z, body->last, op, IRC_TENSOR_INSERT_SLICE_SOURCE, true);
  }
  // Out of the terminator, so that a buffer can be freed after them.
  IRC_FOR_OPS(op, body->last->regions[0]->first) irc_op_move(op, body, body->last);
  for (size_t i = 0; i < shared.count; i++) share_view(z, loop->results[i], irc_view_of(loop->operands[first + i]));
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
    const IrcTensorView *view = irc_view_of(choices.items[i]);
    is_dense = is_dense && view->is_dense;
    borrow_from(z, buffer, view->buffer);
  }
  if (buffer->lenders.count > MOST_LENDERS) return false;
  const IrcType *type = (is_dense ? irc_dense_memref_type : irc_strided_memref_type)(z->ctx, result->type);
  new_view(z, result, (IrcTensorView){.type = type, .is_dense = is_dense, .buffer = buffer});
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
    const IrcTensorView *view = irc_view_of(yield->operands[position]);
    IRC_PUSH(&z->ctx->scratch, &choices, yield->operands[position]);
    all_outlast = all_outlast && outlasts(view->buffer, op);
    all_can_move = all_can_move && can_take(z, yield, position);
    all_are_same = all_are_same && view->place == irc_view_of(choices.items[0])->place;
  }
  IrcValue *result = op->results[position];
  const IrcTensorView *first = choices.count ? irc_view_of(choices.items[0]) : NULL;
  if (first && all_outlast && all_are_same && !irc_is_defined_inside(first->place->value, op)) {
    IrcTensorView same = *first;
    if (irc_is_defined_inside(same.value, op)) same.value = NULL;
    new_view(z, result, same);
  } else if (all_can_move || !all_outlast || !borrow_any(z, result, choices)) {
    for (size_t i = 0; i < channel->sources.count; i++) take(z, channel->sources.items[i].op, position);
  }
}

static void place_conditional(IrcBufferizer *z, IrcOp *op) {
  place_regions(z, op);
  IrcChannel channel = irc_flow_channel(&z->ctx->scratch, op, op->def->flows);
  for (size_t i = 0; i < op->result_count; i++)
    if (irc_is_tensor(op->results[i]->type)) place_conditional_result(z, op, &channel, i);
}

static void place_while(IrcBufferizer *z, IrcOp *loop) {
  take_all(z, loop);
  IRC_FOR_INNER_BLOCKS(block, loop) {
    place_block(z, block);
    take_all(z, block->last);
  }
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
  const IrcTensorView *source = irc_view_of(op->operands[0]);
  bool is_slice = op->id == IRC_OP_TENSOR_EXTRACT_SLICE;
  IrcTensorView view = {.type = irc_view_type(z->ctx, op, source), .buffer = source->buffer, .source = source};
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

// A body that reads memory may be reading the memref under an output.
static bool has_outputs_to_itself(const IrcBufferizer *z, const IrcOp *generic) {
  if (irc_has_memref_operand(generic)) return false;
  return !irc_may_have_op(z->ctx, IRC_OP_BUFFERIZATION_TO_TENSOR) || !irc_effects(generic);
}

static void place_update(IrcBufferizer *z, IrcOp *op) {
  IrcValue *source = op->operands[0];
  bool is_insertion = op->id == IRC_OP_TENSOR_INSERT_SLICE;
  bool is_copy = is_insertion || op->id == IRC_OP_BUFFERIZATION_MATERIALIZE_IN_DESTINATION;
  if (is_insertion && irc_is_in_place(op)) {
    share_view(z, irc_result(op), irc_view_of(irc_tensor_insert_slice_dest(op)));
    return;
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
  if (op->id == IRC_OP_LINALG_GENERIC && has_outputs_to_itself(z, op)) irc_mark_disjoint(z->ctx, op);
  place_regions(z, op);
}

static void place_to_tensor(IrcBufferizer *z, IrcOp *op) {
  IrcValue *tensor = irc_result(op);
  IrcTensorView view = irc_borrowed_view(z->ctx, op);
  view.buffer = new_buffer(z, tensor, irc_bufferization_to_tensor_writable(op) ? WRITABLE : READ_ONLY);
  const IrcTensorView *lent = irc_view_of(op->operands[0]);
  if (lent) borrow_from(z, view.buffer, lent->buffer);
  new_view(z, tensor, view);
}

// The memref keeps the buffer alive for as long as it is used. One that escapes is the program's to free.
static void place_to_buffer(IrcBufferizer *z, IrcOp *op) {
  IrcBorrowers borrowers;
  if (!irc_collect_borrowers(z, op, &borrowers)) {
    take(z, op, 0);
    return;
  }
  const IrcType *wanted = irc_result(op)->type;
  bool takes_any_layout = wanted->is_unranked || (wanted->offset == IRC_DYNAMIC &&
                                                  irc_count_dynamic(wanted->strides) == wanted->strides.count);
  if (!takes_any_layout && !irc_view_of(op->operands[0])->is_dense) detach(z, op, 0);
  if (!irc_bufferization_to_buffer_read_only(op)) make_writable(z, op, 0, true);
  for (size_t i = 0; i < borrowers.views.count; i++) borrowers.views.items[i]->note = irc_view_of(op->operands[0]);
  IrcBuffer *buffer = irc_view_of(op->operands[0])->buffer;
  for (size_t i = 0; i <= buffer->lenders.count; i++) {
    IrcBuffer *lender = i ? buffer->lenders.items[i - 1] : buffer;
    lender->is_writable = false;
    IRC_PUSH_ALL(z->arena, &lender->residents, borrowers.all);
  }
}

// Any other op that gives a tensor gives a new one.
static void place_maker(IrcBufferizer *z, IrcOp *op) {
  if (op->id == IRC_OP_ARITH_SELECT) place_select(z, op);
  else if (irc_has_trait(op, IRC_TRAIT_CONSTANT)) give_buffer(z, irc_result(op), READ_ONLY, true);
  place_regions(z, op);
}

static void place_op(IrcBufferizer *z, IrcOp *op) {
  switch (op->id) {
    case IRC_OP_SCF_FOR: place_for(z, op); break;
    case IRC_OP_SCF_FORALL: place_forall(z, op); break;
    case IRC_OP_SCF_WHILE: place_while(z, op); break;
    case IRC_OP_SCF_FORALL_IN_PARALLEL: break;
    case IRC_OP_FUNC_CALL:
    case IRC_OP_FUNC_CALL_INDIRECT: place_call(z, op); break;
    case IRC_OP_FUNC_RETURN: place_return(z, op); break;
    case IRC_OP_BUFFERIZATION_TO_TENSOR: place_to_tensor(z, op); break;
    case IRC_OP_BUFFERIZATION_TO_BUFFER: place_to_buffer(z, op); break;
    case IRC_OP_TENSOR_CAST:
    case IRC_OP_TENSOR_COLLAPSE_SHAPE:
    case IRC_OP_TENSOR_EXPAND_SHAPE:
    case IRC_OP_TENSOR_EXTRACT_SLICE:
    case IRC_OP_TENSOR_RESHAPE: place_view(z, op); break;
    default:
      if (irc_has_trait(op, IRC_TRAIT_ON_TENSORS)) place_update(z, op);
      else if (op->def->flow_count) place_conditional(z, op);
      else if (op->successor_count) take_all(z, op);
      else if (op->result_count == 1 && irc_is_tensor(irc_result(op)->type)) place_maker(z, op);
      else place_regions(z, op);
  }
}

static void place_block(IrcBufferizer *z, IrcBlock *block) {
  give_owned_buffers(z, block->arguments);
  // Not the ops that are inserted, or moved out of a terminator, on the way.
  IRC_FOR_OPS(op, block) {
    IrcArenaMark mark = irc_arena_mark(&z->ctx->scratch);
    place_op(z, op);
    give_owned_buffers(z, irc_results(op));
    irc_arena_release(&z->ctx->scratch, mark);
  }
}

static void clear_notes(IrcValues values) {
  for (size_t i = 0; i < values.count; i++) values.items[i]->note = NULL;
}

void irc_place_tensors(IrcBufferizer *z, IrcOp *function) {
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
  place_region(z, function->regions[0]);
}
