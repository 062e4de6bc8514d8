// Which ops and blocks of a function can follow which.
#ifndef IRC_LOWER_BUFFERIZE_ORDER_H
#define IRC_LOWER_BUFFERIZE_ORDER_H

#include "compiler/lower/bufferize/bufferize.h"

// Sets each op's `note` to its position. An op that is inserted later takes that of the op after it.
void irc_number_ops(IrcOp *function);
// `op` itself or the op around it that is directly in `region`. Null if there is none.
IrcOp *irc_ancestor_in(const IrcRegion *region, IrcOp *op);
bool irc_is_nested_in(IrcOp *inner, const IrcOp *op);
// Whether `user` is `op`, is inside it, or comes later in the same block.
bool irc_is_at_or_after(IrcOp *user, const IrcOp *op);

// Blocks of one region, in the order in which they were added.
typedef struct {
  IrcBlocks list;
  IrcTable members;
} IrcBlockSet;

void irc_add_to_set(IrcBlockSet *set, IrcBlock *block);
// These follow no branch to `def_block`, where the value in question is defined anew.
// The first adds each block that reaches one of the set.
void irc_add_predecessors(IrcBufferizer *z, IrcBlockSet *set, const IrcBlock *def_block);
bool irc_has_successor_in(const IrcBlockSet *set, const IrcBlock *block, const IrcBlock *def_block);
bool irc_branches_to(IrcBufferizer *z, const IrcBlock *from, IrcBlock *to, const IrcBlock *def_block);

#endif
