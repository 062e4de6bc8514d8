// Creates and edits ops at a position. The generated function named after each op builds it through this.
// Build one op per statement: C leaves the order of arguments open, and the output must not depend on it.
#ifndef IRC_IR_BUILDER_H
#define IRC_IR_BUILDER_H

#include "compiler/ir/op.h"

// Ops to look at again, each at most once.
typedef struct {
  IrcArena *arena;
  IrcOps ops;
} IrcWorklist;

struct IrcBuilder {
  IrcContext *ctx;
  IrcBlock *block;
  IrcOp *before;  // Null for the end of the block.
  IrcLoc loc;
  IrcWorklist *worklist;  // If set, gets every op that is built, or that an edit may affect.
};

// Both take the op's location.
IrcBuilder irc_builder_before(IrcContext *ctx, IrcOp *op);
IrcBuilder irc_builder_after(IrcContext *ctx, IrcOp *op);
// A builder like `b` at another position.
IrcBuilder irc_builder_at(const IrcBuilder *b, IrcBlock *block, IrcOp *before);

// Takes the location from `b`. If `spec` has no result types, those that the row determines are inferred.
IrcOp *irc_build(IrcBuilder *b, IrcOpSpec spec);
// For code that picks an op at run time. Each operand is a group of its own, and the result type may be null
// where the row determines it.
IrcValue *irc_build_simple(IrcBuilder *b, const IrcOpDef *def, IrcValues operands, const IrcType *result_type);
IrcValue *irc_constant(IrcBuilder *b, const IrcAttr *value, const IrcType *type);

// The type that the row gives `group`, where `source` is the type of the group's source; null if it gives none.
const IrcType *irc_implied_type(IrcContext *ctx, const IrcGroupDef *group, const IrcType *source);

void irc_enqueue(const IrcBuilder *b, IrcOp *op);
void irc_replace_value(const IrcBuilder *b, IrcValue *from, IrcValue *to);
// If `b` stood before the op, it then stands before the next one.
void irc_erase_op(IrcBuilder *b, IrcOp *op);
void irc_replace_op(IrcBuilder *b, IrcOp *op, IrcValues results);
// Moves the ops of `block` but for its terminator to the builder's position, with `arguments` for its arguments.
// Returns the terminator's operands, in the scratch arena.
IrcValues irc_inline_block(IrcBuilder *b, IrcBlock *block, IrcValues arguments);

// `copies` maps values and blocks to their copies: it is consulted for operands, and added to.
IrcOp *irc_clone_op(IrcBuilder *b, const IrcOp *op, IrcTable *copies);
void irc_clone_region(const IrcBuilder *b, const IrcRegion *from, IrcRegion *to, IrcTable *copies);

// The constant that defines `value`, or null.
static inline const IrcAttr *irc_constant_of(const IrcValue *value) {
  const IrcOp *op = irc_defining_op(value);
  return op && irc_has_trait(op, IRC_TRAIT_CONSTANT) ? op->attrs[0] : NULL;
}
// Whether `value` is a constant integer that fits 64 bits, and is the same number at both widths if it is an index.
bool irc_match_int(const IrcValue *value, int64_t *result);
bool irc_is_int_constant(const IrcValue *value, int64_t expected);

#endif
