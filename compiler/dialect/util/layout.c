// The ops that depend on where a type's parts lie in memory.
#include "compiler/dialect/util/util.h"
#include "compiler/ir/diagnostic.h"

int64_t irc_util_member_offset(IrcContext *ctx, const IrcType *tuple, size_t member) {
  IrcLayout before = IRC_EMPTY_STRUCT;
  for (size_t i = 0; i < member; i++) irc_place_member(ctx, &before, tuple->members.items[i]);
  return irc_place_member(ctx, &before, tuple->members.items[member]);
}

const IrcType *irc_util_measured_type(const IrcOp *op) {
  switch (op->id) {
    case IRC_OP_UTIL_SIZEOF: return irc_util_sizeof_type(op);
    case IRC_OP_UTIL_ALLOC:
    case IRC_OP_UTIL_ALLOCA:
    case IRC_OP_UTIL_BUFFER_CREATE: return irc_util_element(irc_result(op)->type);
    case IRC_OP_UTIL_STORE:
    case IRC_OP_UTIL_STOREELEMENT: return irc_util_element(op->operands[IRC_UTIL_STORE_REF]->type);
    case IRC_OP_UTIL_LOAD:
    case IRC_OP_UTIL_LOADELEMENT:
    case IRC_OP_UTIL_ARRAYELEMENTPTR:
    case IRC_OP_UTIL_TUPLEELEMENTPTR:
    case IRC_OP_UTIL_BUFFER_GETLEN:
    case IRC_OP_UTIL_BUFFER_GETELEMENTREF: return irc_util_element(op->operands[0]->type);
    default: return NULL;
  }
}

IrcStatus irc_util_layout_support(IrcContext *ctx, const IrcOp *op) {
  const IrcType *measured = irc_util_measured_type(op);
  if (irc_type_layout(ctx, measured).alignment) return IRC_OK;
  return irc_op_error(ctx, op, "cannot be compiled: %s has no layout in memory", irc_type_text(ctx, measured));
}
