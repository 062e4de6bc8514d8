// Views and buffers, and the copies that let an op write to its operand or own it.
#include "compiler/lower/bufferize/place.h"

enum {
  MOST_BORROWED = 16,    // A tensor that is chosen from more buffers than this is copied instead.
  MOST_SAVED_PARTS = 4,  // If more slices of a tensor are needed after an update, it is copied whole.
};

void irc_share_view(IrcBufferizer *z, IrcValue *value, IrcTensorView *view) {
  value->note = view;
  irc_add_to_buffer(z, view->buffer, value);
}

void irc_give_view(IrcBufferizer *z, IrcValue *value, IrcTensorView view) {
  IrcTensorView *copy = irc_arena_copy(z->arena, &view, 1, sizeof view);
  if (!copy->value) copy->value = value;
  if (!copy->uncast) copy->uncast = copy;
  irc_share_view(z, value, copy);
}

IrcBuffer *irc_new_buffer(IrcBufferizer *z, IrcValue *root, IrcRights rights) {
  IrcBuffer *buffer = IRC_NEW(z->arena, IrcBuffer);
  *buffer = (IrcBuffer){.root = root, .is_writable = rights >= IRC_MAY_WRITE, .is_owned = rights >= IRC_MAY_FREE};
  IRC_PUSH(z->arena, &z->buffers, buffer);
  return buffer;
}

static void give_whole_view(IrcBufferizer *z, IrcValue *value, IrcBuffer *buffer, bool is_dense) {
  const IrcType *type = (is_dense ? irc_dense_memref_type : irc_strided_memref_type)(z->ctx, value->type);
  irc_give_view(z, value, (IrcTensorView){.type = type, .is_dense = is_dense, .buffer = buffer});
}

void irc_give_buffer(IrcBufferizer *z, IrcValue *value, IrcRights rights, bool is_dense) {
  give_whole_view(z, value, irc_new_buffer(z, value, rights), is_dense);
}

static void add_borrowed(IrcBufferizer *z, IrcBuffer *buffer, IrcBuffer *other) {
  if (!irc_may_share_memory(buffer, other)) IRC_PUSH(z->arena, &buffer->borrowed, other);
}

// The list stays flat. A read-only buffer that only borrows others has no memory of its own to list.
void irc_borrow_from(IrcBufferizer *z, IrcBuffer *buffer, IrcBuffer *other) {
  for (size_t i = 0; i < other->borrowed.count; i++) add_borrowed(z, buffer, other->borrowed.items[i]);
  if (!other->borrowed.count || other->is_writable) add_borrowed(z, buffer, other);
}

bool irc_borrow_any(IrcBufferizer *z, IrcValue *result, IrcValues choices) {
  IrcBuffer *buffer = irc_new_buffer(z, result, IRC_MAY_READ);
  bool is_dense = true;
  for (size_t i = 0; i < choices.count && buffer->borrowed.count <= MOST_BORROWED; i++) {
    const IrcTensorView *view = irc_view_of(choices.items[i]);
    is_dense = is_dense && view->is_dense;
    irc_borrow_from(z, buffer, view->buffer);
  }
  if (buffer->borrowed.count > MOST_BORROWED) return false;

  give_whole_view(z, result, buffer, is_dense);
  return true;
}

void irc_replace_buffer(IrcBufferizer *z, IrcOp *anchor, IrcOp *op, size_t operand, IrcContents contents) {
  IrcBuilder b = irc_builder_before(z->ctx, anchor);
  IrcOp *previous = anchor->previous;
  IrcValue *old = op->operands[operand];
  IrcValue *fresh = contents == IRC_KEEP_CONTENTS
                        ? irc_bufferization_alloc_tensor(&b, IRC_NO_VALUES, old, NULL, old->type)
                        : irc_empty_tensor(&b, irc_sizes_of(&b, old), old->type);

  // The new ops share the anchor's position, so that nothing need be numbered again.
  for (IrcOp *made = previous ? previous->next : anchor->block->first; made != anchor; made = made->next)
    made->note = anchor->note;

  irc_set_operand(op, operand, fresh);
  irc_give_buffer(z, fresh, IRC_MAY_FREE, true);
}

static bool can_write(IrcBufferizer *z, const IrcOp *op, size_t operand) {
  return irc_operand_view(op, operand)->buffer->is_writable &&
         !irc_needed_later(z, (IrcWrite){op, operand, .may_free = false}, 1).count;
}

// Only a whole buffer can be freed, and an owner may also write to it.
bool irc_can_consume(IrcBufferizer *z, const IrcOp *op, size_t operand) {
  const IrcTensorView *view = irc_operand_view(op, operand);
  return view->is_dense && view->buffer->is_owned && view->buffer->is_writable &&
         !irc_needed_later(z, (IrcWrite){op, operand, .may_free = true}, 1).count;
}

// Whether `view` is taken from `whole` by at least one slicing.
static bool is_part_of(const IrcTensorView *view, const IrcTensorView *whole) {
  bool is_sliced = false;
  for (; view && view->uncast != whole->uncast; view = view->uncast->source)
    is_sliced = is_sliced || view->uncast->slice;
  return view && is_sliced;
}

// Whether a copy made just before `op` can stand for `part` from there on. A loop's body may have borrowed it already.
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
  irc_give_buffer(z, copy, IRC_MAY_FREE, true);
}

// If only a few slices of the operand are still needed, they are copied instead of it.
static bool save_needed_parts(IrcBufferizer *z, IrcOp *op, size_t operand) {
  const IrcValue *whole = op->operands[operand];
  if (!irc_view_of(whole)->buffer->is_writable) return false;

  IrcValues parts = irc_needed_later(z, (IrcWrite){op, operand, .may_free = false}, MOST_SAVED_PARTS + 1);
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

IrcTensorView *irc_make_writable(IrcBufferizer *z, IrcOp *op, size_t operand, IrcContents contents) {
  bool keeps_buffer = can_write(z, op, operand) || (contents == IRC_KEEP_CONTENTS && save_needed_parts(z, op, operand));
  if (!keeps_buffer) irc_replace_buffer(z, op, op, operand, contents);
  return irc_operand_view(op, operand);
}

void irc_consume(IrcBufferizer *z, IrcOp *op, size_t operand) {
  if (!irc_is_tensor(op->operands[operand]->type)) return;
  if (!irc_can_consume(z, op, operand)) irc_copy_operand(z, op, operand);
  IRC_PUSH(z->arena, &irc_operand_view(op, operand)->buffer->consumers, op);
}

void irc_consume_all(IrcBufferizer *z, IrcOp *op) {
  for (size_t i = 0; i < op->operand_count; i++) irc_consume(z, op, i);
}

// Two dense views of one buffer are the same elements, whatever reshapings lie between them.
static bool are_same_elements(const IrcTensorView *a, const IrcTensorView *b) {
  return a->uncast == b->uncast || (a->buffer == b->buffer && a->is_dense && b->is_dense);
}

void irc_copy_back(IrcBufferizer *z, IrcOp *terminator, size_t operand, IrcValue *argument) {
  IrcValue *value = terminator->operands[operand];
  if (!are_same_elements(irc_view_of(value), irc_view_of(argument))) {
    // The two sides of a copy must not overlap.
    if (irc_may_share_memory(irc_view_of(value)->buffer, irc_view_of(argument)->buffer))
      irc_copy_operand(z, terminator, operand);

    IrcBuilder b = irc_builder_before(z->ctx, terminator);
    irc_bufferization_materialize_in_destination(&b, terminator->operands[operand], argument, IRC_NO_TYPES)->note =
        terminator->note;
  }
  irc_set_operand(terminator, operand, argument);
}
