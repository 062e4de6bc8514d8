#include <math.h>

#include "compiler/dialect/arith/fold.h"
#include "compiler/dialect/math_ops.h"

static double evaluate_exact(unsigned id, double x) {
  switch (id) {
    case IRC_OP_MATH_ABSF: return fabs(x);
    case IRC_OP_MATH_CEIL: return ceil(x);
    case IRC_OP_MATH_FLOOR: return floor(x);
    case IRC_OP_MATH_ROUND: return round(x);
    case IRC_OP_MATH_ROUNDEVEN: return nearbyint(x);
    case IRC_OP_MATH_TRUNC: return trunc(x);
    default: return sqrt(x);
  }
}

IrcFold irc_exact_unary_fold(const IrcFolder *folder, const IrcOp *op) {
  double x;
  return irc_operand_float(folder, 0, &x) ? irc_fold_float(folder, op, evaluate_exact(op->id, x)) : irc_fold_none();
}

static bool evaluate_int(IrcArena *arena, const IrcOp *op, const IrcInt *operands, uint32_t width, IrcInt *result) {
  IrcInt x = operands[0];
  size_t count = op->id == IRC_OP_MATH_CTLZ   ? width - irc_int_length(x)
                 : op->id == IRC_OP_MATH_CTTZ ? irc_int_trailing_zeros(x)
                                              : irc_int_count_ones(x);
  if (op->id == IRC_OP_MATH_ABSI) *result = irc_int_is_negative(x) ? irc_int_negate(arena, x) : x;
  else *result = irc_int(arena, width, (int64_t)count);
  return true;
}

IrcFold irc_int_unary_fold(const IrcFolder *folder, const IrcOp *op) {
  return irc_fold_by_evaluating(folder, op, evaluate_int);
}
