#include "compiler/dialect/arith/fold.h"

#include "compiler/dialect/affine/affine.h"

// Every step must fit 32 bits, so that the result is right at either width of index.
static bool evaluate(const IrcFolder *folder, const IrcAttr *map, const IrcAffine *expr, int64_t *result) {
  int64_t lhs, rhs;
  IrcInt bits;
  if (expr->kind == IRC_AFFINE_CONSTANT) {
    *result = expr->value;
  } else if (!expr->lhs) {
    if (!irc_operand_bits(folder, irc_input_position(map, expr), &bits)) return false;
    *result = irc_int_signed(bits);
  } else if (!evaluate(folder, map, expr->lhs, &lhs) || !evaluate(folder, map, expr->rhs, &rhs) ||
             !irc_affine_apply_operator(expr->kind, lhs, rhs, result)) {
    return false;
  }
  return *result == (int32_t)*result;
}

IrcFold irc_affine_map_fold(const IrcFolder *folder, const IrcOp *op) {
  const IrcAttr *map = irc_affine_apply_map(op);
  const IrcAffine *first = map->exprs.items[0];
  int64_t best = 0, value;
  if (map->exprs.count == 1 && !first->lhs && first->kind != IRC_AFFINE_CONSTANT)
    return irc_fold_value(op->operands[irc_input_position(map, first)]);
  for (size_t i = 0; i < map->exprs.count; i++) {
    if (!evaluate(folder, map, map->exprs.items[i], &value)) return irc_fold_none();
    if (!i || (op->id == IRC_OP_AFFINE_MIN ? value < best : value > best)) best = value;
  }
  return irc_fold_int(folder, op, best);
}
