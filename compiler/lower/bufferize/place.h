// What the files that give tensors their views share.
//
// Ops are placed in the order of execution, so the operands of an op have their views when it is reached. Where it
// cannot have an operand's buffer, the operand becomes a bufferization.alloc_tensor that copies it, or a tensor.empty.
#ifndef IRC_LOWER_BUFFERIZE_PLACE_H
#define IRC_LOWER_BUFFERIZE_PLACE_H

#include "compiler/lower/bufferize/order.h"

// What a function may do with a buffer. Each allows all that those before it do.
typedef enum { IRC_MAY_READ, IRC_MAY_WRITE, IRC_MAY_FREE } IrcRights;

// Whether an op reads what a tensor held before the op updates it.
typedef enum { IRC_DISCARD_CONTENTS, IRC_KEEP_CONTENTS } IrcContents;

// ownership.c

IrcBuffer *irc_new_buffer(IrcBufferizer *z, IrcValue *root, IrcRights rights);
// `view.value` defaults to `value`, and `view.uncast` to the view itself.
void irc_give_view(IrcBufferizer *z, IrcValue *value, IrcTensorView view);
void irc_share_view(IrcBufferizer *z, IrcValue *value, IrcTensorView *view);
// A view of all of a new buffer.
void irc_give_buffer(IrcBufferizer *z, IrcValue *value, IrcRights rights, bool is_dense);
// Records that `buffer` may turn out to be `other`.
void irc_borrow_from(IrcBufferizer *z, IrcBuffer *buffer, IrcBuffer *other);
// Makes `result` a read-only view of whichever of `choices` it turns out to be. Fails if there are too many.
bool irc_borrow_any(IrcBufferizer *z, IrcValue *result, IrcValues choices);

// Gives the operand a new buffer, just before `anchor`: the op, or the terminator that it is inside.
void irc_replace_buffer(IrcBufferizer *z, IrcOp *anchor, IrcOp *op, size_t operand, IrcContents contents);
static inline void irc_copy_operand(IrcBufferizer *z, IrcOp *op, size_t operand) {
  irc_replace_buffer(z, op, op, operand, IRC_KEEP_CONTENTS);
}
// Afterwards the op may write to the operand's view, which is returned.
IrcTensorView *irc_make_writable(IrcBufferizer *z, IrcOp *op, size_t operand, IrcContents contents);
// Whether the ownership of the operand's buffer could move to the op without a copy.
bool irc_can_consume(IrcBufferizer *z, const IrcOp *op, size_t operand);
// Moves it there, or that of a copy. An operand that is no tensor is left alone.
void irc_consume(IrcBufferizer *z, IrcOp *op, size_t operand);
void irc_consume_all(IrcBufferizer *z, IrcOp *op);
// What a loop's body or a function hands back must be in the buffer that it was given as `argument`.
void irc_copy_back(IrcBufferizer *z, IrcOp *terminator, size_t operand, IrcValue *argument);

// place.c

void irc_place_block(IrcBufferizer *z, IrcBlock *block);
void irc_place_regions(IrcBufferizer *z, const IrcOp *op);

// place_control_flow.c

typedef void IrcPlacer(IrcBufferizer *z, IrcOp *op);
IrcPlacer irc_place_for, irc_place_forall, irc_place_while, irc_place_conditional, irc_place_call, irc_place_return;

#endif
