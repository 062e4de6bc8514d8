// Symbols, and the functions and calls among them, seen through their traits.
#ifndef IRC_IR_SYMBOL_H
#define IRC_IR_SYMBOL_H

#include "compiler/ir/op.h"

// The positions that the generator requires of these attributes.
enum { IRC_SYM_NAME, IRC_SYM_VISIBILITY, IRC_FUNCTION_TYPE, IRC_ARG_ATTRS, IRC_RES_ATTRS };

// A string attribute. Only a module may have none.
static inline const IrcAttr *irc_symbol_name(const IrcOp *op) { return op->attrs[IRC_SYM_NAME]; }
bool irc_symbol_is_public(const IrcOp *op);
void irc_symbol_make_private(IrcContext *ctx, IrcOp *op);

// The symbol with that name directly inside `table`, or null.
IrcOp *irc_table_lookup(IrcContext *ctx, const IrcOp *table, const IrcAttr *name);
// Resolves a symbol reference as seen from `user`. Gives null if there is no such symbol.
IrcOp *irc_lookup_symbol(IrcContext *ctx, const IrcOp *user, const IrcAttr *reference);
// `base`, or `base_N` if `table` already has that.
const IrcAttr *irc_fresh_symbol_name(IrcContext *ctx, const IrcOp *table, IrcStr base);
// Keeps the lookup table of the op's region up to date; irc_op_move() calls it.
void irc_symbol_was_inserted(IrcOp *op);

// Appends to `found`, in `arena`, every symbol that an attribute of `op` refers to.
void irc_referenced_symbols(IrcContext *ctx, const IrcOp *op, IrcArena *arena, IrcOps *found);

static inline const IrcType *irc_signature(const IrcOp *function) { return function->attrs[IRC_FUNCTION_TYPE]->type; }
// Null for a declaration.
static inline IrcBlock *irc_entry_block(const IrcOp *function) { return function->regions[0]->first; }
static inline bool irc_is_defined_function(const IrcOp *op) {
  return irc_has_trait(op, IRC_TRAIT_FUNCTION) && irc_entry_block(op);
}
// Whether it is a definition that a host can call.
static inline bool irc_is_public_function(const IrcOp *op) {
  return irc_is_defined_function(op) && irc_symbol_is_public(op);
}
static inline IrcOp *irc_callee(IrcContext *ctx, const IrcOp *call) {
  return irc_lookup_symbol(ctx, call, call->attrs[0]);
}
static inline IrcValues irc_call_arguments(const IrcOp *call) { return irc_segment(call, 0); }

const IrcAttr *irc_argument_attr(const IrcOp *function, size_t argument, const char *name);
// Gives each argument `dictionaries[i]`, which may be null.
void irc_set_argument_attrs(IrcContext *ctx, IrcOp *function, IrcAttrs dictionaries);
// One entry for each argument, null where it has no attributes. In the scratch arena.
IrcAttrs irc_argument_attrs(IrcContext *ctx, const IrcOp *function);

#endif
