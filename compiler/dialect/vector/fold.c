#include "compiler/dialect/arith/fold.h"

#include "compiler/dialect/vector/vector.h"
#include "compiler/ir/dense.h"

IrcFold irc_vector_cast_fold(const IrcFolder *folder, const IrcOp *op) {
  (void)folder;
  return irc_fold_value(op->operands[0]->type == irc_result(op)->type ? op->operands[0] : NULL);
}

IrcFold irc_vector_broadcast_fold(const IrcFolder *folder, const IrcOp *op) {
  IrcInt bits;
  if (irc_is_number(irc_result(op)->type->element) && irc_operand_bits(folder, 0, &bits))
    return irc_fold_bits(folder, op, bits);
  return irc_vector_cast_fold(folder, op);
}

IrcFold irc_vector_extract_fold(const IrcFolder *folder, const IrcOp *op) {
  const IrcType *type = irc_result(op)->type;
  const IrcOp *broadcast = irc_defined_by(op->operands[0], IRC_OP_VECTOR_BROADCAST);
  IrcInt bits;
  if (broadcast && broadcast->operands[0]->type == type) return irc_fold_value(broadcast->operands[0]);
  if (irc_is_number(irc_scalar_of(type)) && irc_operand_bits(folder, 0, &bits)) return irc_fold_bits(folder, op, bits);
  return irc_vector_cast_fold(folder, op);
}
