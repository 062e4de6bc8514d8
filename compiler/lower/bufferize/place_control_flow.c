// Where the tensors go that pass through loops, conditionals and calls.
#include "compiler/ir/effects.h"
#include "compiler/ir/flow.h"
#include "compiler/lower/bufferize/place.h"

// The body sees the operand's memory as a buffer of its own, which it cannot give away.
static void give_inner_view(IrcBufferizer *z, const IrcTensorView *outer, IrcValue *argument, IrcRights rights) {
  IrcTensorView inner = {outer->value, outer->type, outer->is_dense, .buffer = irc_new_buffer(z, argument, rights)};
  irc_give_view(z, argument, inner);
}

static void borrow_in_body(IrcBufferizer *z, IrcOp *loop, size_t operand, IrcValue *argument, IrcRights rights) {
  const IrcTensorView *outer =
      rights == IRC_MAY_READ ? irc_operand_view(loop, operand) : irc_make_writable(z, loop, operand, IRC_KEEP_CONTENTS);
  give_inner_view(z, outer, argument, rights);
}

// A tensor that each trip updates stays in its buffer. Any other is owned by the loop, and moves from trip to trip.
void irc_place_for(IrcBufferizer *z, IrcOp *loop) {
  IrcBlock *body = irc_scf_for_body(loop)->first;
  IrcValues carried = irc_values_from(body->arguments, 1);
  size_t first = irc_segment_start(loop, IRC_SCF_FOR_INIT_ARGS);

  bool *stays = IRC_NEW_ARRAY(z->arena, bool, carried.count);
  for (size_t i = 0; i < carried.count; i++) {
    if (!irc_is_tensor(carried.items[i]->type)) continue;
    bool is_unchanged = body->last->operands[i] == carried.items[i];
    stays[i] = is_unchanged || irc_is_update_of(z, body->last->operands[i], carried.items[i]);
    if (stays[i]) borrow_in_body(z, loop, first + i, carried.items[i], is_unchanged ? IRC_MAY_READ : IRC_MAY_WRITE);
    else irc_consume(z, loop, first + i);
  }

  irc_place_block(z, body);

  // What moves on is settled first, since a copy back overwrites what it may be a view of.
  for (size_t i = 0; i < carried.count; i++)
    if (!stays[i]) irc_consume(z, body->last, i);
  for (size_t i = 0; i < carried.count; i++) {
    if (!stays[i]) continue;
    irc_copy_back(z, body->last, i, carried.items[i]);
    irc_share_view(z, loop->results[i], irc_operand_view(loop, first + i));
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

void irc_place_forall(IrcBufferizer *z, IrcOp *loop) {
  IrcBlock *body = irc_scf_forall_body(loop)->first;
  IrcValues shared = irc_shared_arguments(loop);
  size_t first = irc_segment_start(loop, IRC_SCF_FORALL_SHARED);

  for (size_t i = 0; i < shared.count; i++)
    borrow_in_body(z, loop, first + i, shared.items[i],
                   is_inserted_into(shared.items[i]) ? IRC_MAY_WRITE : IRC_MAY_READ);
  irc_place_block(z, body);

  // What is inserted from elsewhere in a shared tensor could overlap its destination.
  IrcBlock *updates = irc_scf_forall_in_parallel_body(body->last)->first;
  IRC_FOR_OPS(op, updates) {
    if (!irc_is_in_place(op) && is_shared_output(irc_operand_view(op, IRC_TENSOR_INSERT_SLICE_SOURCE)->buffer, shared))
      irc_replace_buffer(z, body->last, op, IRC_TENSOR_INSERT_SLICE_SOURCE, IRC_KEEP_CONTENTS);
  }

  // Out of the terminator, so that a buffer can be freed after them.
  IRC_FOR_OPS(op, updates) irc_op_move(op, body, body->last);
  for (size_t i = 0; i < shared.count; i++) irc_share_view(z, loop->results[i], irc_operand_view(loop, first + i));
}

// Nothing after `op` has been placed yet, so a consumer with a later position is inside it.
static bool is_consumed_inside(const IrcBuffer *buffer, const IrcOp *op) {
  return buffer->consumers.count && IRC_LAST(buffer->consumers)->note > op->note;
}

// Whether the buffer is there after `op`, whichever of its regions ran.
static bool outlives(const IrcBuffer *buffer, const IrcOp *op) {
  for (size_t i = 0; i < buffer->borrowed.count; i++)
    if (!outlives(buffer->borrowed.items[i], op)) return false;
  return !buffer->is_owned || (!irc_is_defined_inside(buffer->root, op) && !is_consumed_inside(buffer, op));
}

// In order of preference, a result is the one view that every region yields, owns what they yield, borrows it, or owns
// a copy.
static void place_conditional_result(IrcBufferizer *z, IrcOp *op, const IrcChannel *channel, size_t position) {
  IrcValues choices = {0};
  bool all_outlive = true, all_can_move = true, all_are_same = true;
  for (size_t i = 0; i < channel->sources.count; i++) {
    const IrcOp *yield = channel->sources.items[i].op;
    const IrcTensorView *view = irc_operand_view(yield, position);
    IRC_PUSH(&z->ctx->scratch, &choices, yield->operands[position]);
    all_outlive = all_outlive && outlives(view->buffer, op);
    all_can_move = all_can_move && irc_can_consume(z, yield, position);
    all_are_same = all_are_same && view->uncast == irc_view_of(choices.items[0])->uncast;
  }

  IrcValue *result = op->results[position];
  const IrcTensorView *first = choices.count ? irc_view_of(choices.items[0]) : NULL;
  if (first && all_outlive && all_are_same && !irc_is_defined_inside(first->uncast->value, op)) {
    IrcTensorView same = *first;
    if (irc_is_defined_inside(same.value, op)) same.value = NULL;
    irc_give_view(z, result, same);
  } else if (all_can_move || !all_outlive || !irc_borrow_any(z, result, choices)) {
    for (size_t i = 0; i < channel->sources.count; i++) irc_consume(z, channel->sources.items[i].op, position);
  }
}

void irc_place_conditional(IrcBufferizer *z, IrcOp *op) {
  irc_place_regions(z, op);
  IrcChannel channel = irc_flow_channel(&z->ctx->scratch, op, op->def->flows);
  for (size_t i = 0; i < op->result_count; i++)
    if (irc_is_tensor(op->results[i]->type)) place_conditional_result(z, op, &channel, i);
}

// `homes` has, for each value that the block hands on, the argument in whose buffer it stays, or null.
static void place_while_block(IrcBufferizer *z, IrcBlock *block, IrcValue *const *homes) {
  irc_place_block(z, block);

  IrcOp *last = block->last;
  size_t count = irc_yielded(last).count, first = last->operand_count - count;
  for (size_t i = 0; i < count; i++)
    if (!homes[i]) irc_consume(z, last, first + i);
  for (size_t i = 0; i < count; i++)
    if (homes[i]) irc_copy_back(z, last, first + i, homes[i]);
}

// As in an scf.for, a tensor that each trip updates stays in its buffer, and any other moves from region to region.
void irc_place_while(IrcBufferizer *z, IrcOp *loop) {
  IrcBlock *before = irc_scf_while_before(loop)->first, *after = irc_scf_while_after(loop)->first;
  IrcValue **homes_before = IRC_NEW_ARRAY(z->arena, IrcValue *, loop->result_count);
  IrcValue **homes_after = IRC_NEW_ARRAY(z->arena, IrcValue *, loop->operand_count);
  for (size_t i = 0; i < loop->result_count; i++) {
    homes_before[i] = irc_updated_by_while(z, loop->results[i]);
    if (homes_before[i]) homes_after[homes_before[i]->index] = after->arguments.items[i];
  }

  for (size_t i = 0; i < loop->operand_count; i++) {
    if (!homes_after[i]) {
      irc_consume(z, loop, i);
      continue;
    }
    borrow_in_body(z, loop, i, before->arguments.items[i], IRC_MAY_WRITE);
    give_inner_view(z, irc_operand_view(loop, i), homes_after[i], IRC_MAY_WRITE);
  }

  place_while_block(z, before, homes_before);
  place_while_block(z, after, homes_after);
  for (size_t i = 0; i < loop->result_count; i++)
    if (homes_before[i]) irc_share_view(z, loop->results[i], irc_operand_view(loop, homes_before[i]->index));
}

void irc_place_call(IrcBufferizer *z, IrcOp *call) {
  const IrcConvention *convention = irc_convention_of_call(z, call);
  for (size_t i = 0; i < call->operand_count; i++) {
    if (!irc_is_tensor(call->operands[i]->type)) continue;

    IrcParameter parameter = irc_parameter(convention, i);
    IrcContents contents = parameter.is_overwritten ? IRC_DISCARD_CONTENTS : IRC_KEEP_CONTENTS;
    if (!irc_operand_view(call, i)->is_dense && !parameter.is_strided) irc_replace_buffer(z, call, call, i, contents);
    if (parameter.passing == IRC_UPDATED) irc_make_writable(z, call, i, contents);
    if (parameter.passing == IRC_OWNED) irc_consume(z, call, i);
  }

  for (size_t i = 0; i < call->result_count; i++)
    if (!irc_is_returned(convention, i))
      irc_share_view(z, call->results[i], irc_operand_view(call, convention->updated_argument[i]));
}

// Whether a result that belongs in `argument` may lie in another updated argument, as when two of them are swapped.
static bool may_be_displaced(const IrcConvention *convention, const IrcValue *result, const IrcValue *argument) {
  const IrcBuffer *buffer = irc_view_of(result)->buffer;
  const IrcValue *root = buffer->root;
  if (buffer->borrowed.count) return true;
  return root != argument && root->is_argument && root->owner.block == argument->owner.block &&
         convention->parameters[root->index].passing == IRC_UPDATED;
}

void irc_place_return(IrcBufferizer *z, IrcOp *op) {
  const IrcConvention *convention = irc_map_get(&z->conventions, irc_parent(op));
  IrcValues arguments = irc_entry_block(irc_parent(op))->arguments;
  for (size_t i = 0; i < op->operand_count; i++) {
    if (!irc_is_in_argument(convention, i)) irc_consume(z, op, i);
    else if (convention->returns_updates &&
             may_be_displaced(convention, op->operands[i], arguments.items[convention->updated_argument[i]]))
      irc_copy_operand(z, op, i);
  }

  // These come last, since a copy back overwrites what another result may be a view of.
  for (size_t i = 0; i < op->operand_count; i++)
    if (irc_is_in_argument(convention, i)) irc_copy_back(z, op, i, arguments.items[convention->updated_argument[i]]);
}
