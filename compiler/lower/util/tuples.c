#include "compiler/lower/util/tuples.h"

#include "compiler/dialect/util_ops.h"

IrcValue *irc_tuple_member(IrcBuilder *b, IrcValue *tuple, size_t position) {
  const IrcOp *pack = irc_defined_by(tuple, IRC_OP_UTIL_PACK);
  return pack ? pack->operands[position]
              : irc_util_get_tuple(b, tuple, (int64_t)position, tuple->type->members.items[position]);
}

IrcValue *irc_tuple_of(IrcBuilder *b, IrcValues members) {
  return irc_util_pack(b, members, irc_tuple_type(b->ctx, irc_types_of(b->ctx, members)));
}

IrcValue *irc_with_member(IrcBuilder *b, IrcValue *tuple, IrcInts path, IrcValue *value) {
  if (!path.count) return value;
  if (!irc_defined_by(tuple, IRC_OP_UTIL_PACK) || !irc_has_one_use(tuple)) {
    IrcValues members = {0};
    for (size_t i = 0; i < tuple->type->members.count; i++)
      IRC_PUSH(&b->ctx->scratch, &members, irc_tuple_member(b, tuple, i));
    tuple = irc_tuple_of(b, members);
  }

  IrcOp *pack = tuple->owner.op;
  size_t position = (size_t)path.items[0];
  irc_set_operand(pack, position,
                  irc_with_member(b, pack->operands[position], (IrcInts){path.items + 1, path.count - 1, 0}, value));
  irc_op_move(pack, b->block, b->before);
  return tuple;
}
