// Walks a function, giving each tensor its view. place.h says how.
#include "compiler/lower/bufferize/place.h"

#include "compiler/dialect/linalg/structured.h"
#include "compiler/ir/cfg.h"

// A tensor that has been given no view is a new buffer, or has had one moved to it.
static void give_owned_buffers(IrcBufferizer *z, IrcValues values) {
  for (size_t i = 0; i < values.count; i++)
    if (irc_is_tensor(values.items[i]->type) && !values.items[i]->note)
      irc_give_buffer(z, values.items[i], IRC_MAY_FREE, true);
}

static void place_region(IrcBufferizer *z, const IrcRegion *region) {
  if (irc_has_one_block(region)) {
    irc_place_block(z, region->first);
    return;
  }

  // Its blocks are in reverse postorder, so a definition comes before its uses.
  IrcCfg cfg = irc_cfg(z->arena, region);
  for (size_t i = 0; i < cfg.count; i++) irc_place_block(z, cfg.nodes[i].block);
}

void irc_place_regions(IrcBufferizer *z, const IrcOp *op) {
  for (size_t i = 0; i < op->region_count; i++) place_region(z, op->regions[i]);
}

static void place_select(IrcBufferizer *z, IrcOp *op) {
  if (irc_borrow_any(z, irc_result(op), irc_select_choices(op))) return;

  // Two copies are few enough to borrow from.
  irc_copy_operand(z, op, IRC_ARITH_SELECT_TRUE_VALUE);
  irc_copy_operand(z, op, IRC_ARITH_SELECT_FALSE_VALUE);
  irc_borrow_any(z, irc_result(op), irc_select_choices(op));
}

static void place_view(IrcBufferizer *z, IrcOp *op) {
  if (!irc_view_type(z->ctx, op, irc_view_of(irc_viewed(op)))) irc_copy_operand(z, op, IRC_VIEWED_OPERAND);

  const IrcTensorView *source = irc_view_of(irc_viewed(op));
  bool is_slice = op->id == IRC_OP_TENSOR_EXTRACT_SLICE;
  IrcTensorView view = {
      .type = irc_view_type(z->ctx, op, source),
      .is_dense = source->is_dense && !is_slice,
      .buffer = source->buffer,
      .uncast = op->id == IRC_OP_TENSOR_CAST ? source->uncast : NULL,
      .source = source,
      .slice = is_slice ? op : NULL,
  };
  irc_give_view(z, irc_result(op), view);
}

// An output that needs a new buffer can have that of an input which dies there, and which is then still in the cache.
static void reuse_input(IrcBufferizer *z, IrcOp *op, size_t output) {
  IrcValue *empty = op->operands[output];
  if (!irc_defined_by(empty, IRC_OP_TENSOR_EMPTY) || !irc_has_one_use(empty) || !irc_overwrites(op, output)) return;

  for (size_t i = 0; i < irc_linalg_generic_inputs(op).count; i++) {
    IrcValue *input = op->operands[i];
    if (input->type != empty->type || irc_linalg_maps(op).items[i] != irc_linalg_maps(op).items[output]) continue;

    // The question is asked of the op as it would be, and the change is undone if the answer is no.
    irc_set_operand(op, output, input);
    if (irc_can_consume(z, op, output)) {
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

// The two sides of a copy must not overlap. The source is no larger than the destination, so it is the one to move.
static void separate_copy(IrcBufferizer *z, IrcOp *op, size_t source, size_t destination) {
  if (irc_may_share_memory(irc_operand_view(op, source)->buffer, irc_operand_view(op, destination)->buffer))
    irc_copy_operand(z, op, source);
}

// An op with the `on_tensors` trait, each of whose results is one of its destinations, updated.
static void place_update(IrcBufferizer *z, IrcOp *op) {
  if (op->id == IRC_OP_TENSOR_INSERT_SLICE && irc_is_in_place(op)) {
    irc_share_view(z, irc_result(op), irc_view_of(irc_tensor_insert_slice_dest(op)));
    return;
  }

  if (op->id == IRC_OP_TENSOR_INSERT_SLICE)
    separate_copy(z, op, IRC_TENSOR_INSERT_SLICE_SOURCE, IRC_TENSOR_INSERT_SLICE_DEST);
  if (op->id == IRC_OP_BUFFERIZATION_MATERIALIZE_IN_DESTINATION && op->result_count)
    separate_copy(z, op, IRC_BUFFERIZATION_MATERIALIZE_IN_DESTINATION_SOURCE,
                  IRC_BUFFERIZATION_MATERIALIZE_IN_DESTINATION_DEST);

  for (size_t i = 0, result = 0; result < op->result_count && i < op->operand_count; i++) {
    if (!irc_is_destination(op, i)) continue;
    if (op->id == IRC_OP_LINALG_GENERIC) reuse_input(z, op, i);
    IrcContents contents = irc_overwrites(op, i) ? IRC_DISCARD_CONTENTS : IRC_KEEP_CONTENTS;
    irc_share_view(z, op->results[result++], irc_make_writable(z, op, i, contents));
  }

  if (op->id == IRC_OP_LINALG_GENERIC && has_outputs_to_itself(z, op)) irc_mark_disjoint(z->ctx, op);
  irc_place_regions(z, op);
}

static void place_routine(IrcBufferizer *z, IrcOp *op) {
  for (size_t i = 0; i < op->operand_count; i++)
    if (irc_is_tensor(op->operands[i]->type) && !irc_view_of(op->operands[i])->is_dense)
      irc_replace_buffer(z, op, op, i, IRC_KEEP_CONTENTS);
  place_update(z, op);
}

static void place_to_tensor(IrcBufferizer *z, IrcOp *op) {
  IrcValue *tensor = irc_result(op);
  IrcTensorView view = irc_borrowed_view(z->ctx, op);
  view.buffer = irc_new_buffer(z, tensor, irc_bufferization_to_tensor_writable(op) ? IRC_MAY_WRITE : IRC_MAY_READ);

  // The memref has a view if it comes from a to_buffer.
  const IrcTensorView *original = irc_view_of(irc_viewed(op));
  if (original) irc_borrow_from(z, view.buffer, original->buffer);
  irc_give_view(z, tensor, view);
}

// The memref keeps the buffer alive for as long as it is used. One that escapes is the program's to free.
static bool takes_any_layout(const IrcType *memref) {
  return memref->is_unranked ||
         (memref->offset == IRC_DYNAMIC && irc_count_dynamic(memref->strides) == memref->strides.count);
}

// Accesses through a memref are not tracked, so from now on no tensor is updated in this buffer.
static void freeze(IrcBufferizer *z, IrcBuffer *buffer, IrcValues borrowers) {
  buffer->is_writable = false;
  IRC_PUSH_ALL(z->arena, &buffer->values, borrowers);
}

// The memref keeps the buffer alive for as long as it is used. One that escapes is the program's to free.
static void place_to_buffer(IrcBufferizer *z, IrcOp *op) {
  IrcBorrowers borrowers;
  if (!irc_collect_borrowers(z, op, &borrowers)) {
    irc_consume(z, op, IRC_VIEWED_OPERAND);
    return;
  }

  if (!takes_any_layout(irc_result(op)->type) && !irc_view_of(irc_viewed(op))->is_dense)
    irc_copy_operand(z, op, IRC_VIEWED_OPERAND);
  if (!irc_bufferization_to_buffer_read_only(op)) irc_make_writable(z, op, IRC_VIEWED_OPERAND, IRC_KEEP_CONTENTS);

  IrcTensorView *view = irc_view_of(irc_viewed(op));
  for (size_t i = 0; i < borrowers.views.count; i++) borrowers.views.items[i]->note = view;
  freeze(z, view->buffer, borrowers.all);
  for (size_t i = 0; i < view->buffer->borrowed.count; i++) freeze(z, view->buffer->borrowed.items[i], borrowers.all);
}

// Any other op that gives a tensor gives a new one.
static void place_other_result(IrcBufferizer *z, IrcOp *op) {
  if (op->id == IRC_OP_ARITH_SELECT) place_select(z, op);
  else if (irc_has_trait(op, IRC_TRAIT_CONSTANT)) irc_give_buffer(z, irc_result(op), IRC_MAY_READ, true);
  irc_place_regions(z, op);
}

static void place_op(IrcBufferizer *z, IrcOp *op) {
  switch (op->id) {
    case IRC_OP_SCF_FOR: irc_place_for(z, op); break;
    case IRC_OP_SCF_FORALL: irc_place_forall(z, op); break;
    case IRC_OP_SCF_WHILE: irc_place_while(z, op); break;
    case IRC_OP_SCF_FORALL_IN_PARALLEL: break;
    case IRC_OP_FUNC_CALL:
    case IRC_OP_FUNC_CALL_INDIRECT: irc_place_call(z, op); break;
    case IRC_OP_FUNC_RETURN: irc_place_return(z, op); break;
    case IRC_OP_LOW_ROUTINE: place_routine(z, op); break;
    case IRC_OP_BUFFERIZATION_TO_TENSOR: place_to_tensor(z, op); break;
    case IRC_OP_BUFFERIZATION_TO_BUFFER: place_to_buffer(z, op); break;
    default:
      if (irc_is_tensor_view(op)) place_view(z, op);
      else if (irc_has_trait(op, IRC_TRAIT_ON_TENSORS)) place_update(z, op);
      else if (op->def->flow_count) irc_place_conditional(z, op);
      else if (op->successor_count) irc_consume_all(z, op);
      else if (op->result_count == 1 && irc_is_tensor(irc_result(op)->type)) place_other_result(z, op);
      else irc_place_regions(z, op);
  }
}

void irc_place_block(IrcBufferizer *z, IrcBlock *block) {
  give_owned_buffers(z, block->arguments);

  // This skips the ops that are inserted, or moved out of a terminator, on the way.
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
    static const IrcRights rights[] = {
        [IRC_BORROWED] = IRC_MAY_READ, [IRC_UPDATED] = IRC_MAY_WRITE, [IRC_OWNED] = IRC_MAY_FREE};
    const IrcType *type = arguments.items[i]->type;
    IrcParameter parameter = irc_parameter(convention, i);
    if (irc_is_tensor(type)) irc_give_buffer(z, arguments.items[i], rights[parameter.passing], !parameter.is_strided);
  }

  place_region(z, function->regions[0]);
}
