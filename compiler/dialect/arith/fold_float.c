// Floats are folded in double. For a narrower format that rounds twice, which for these operations gives
// the same as rounding once, since double has over twice the precision.
#define IRC_FLOAT_BITS 64  // So that runtime/rounding.h holds the compiler of irc itself to one rounding.

#include <math.h>

#include "compiler/dialect/arith/fold.h"
#include "compiler/dialect/arith_ops.h"
#include "runtime/arithmetic/floats.h"

// NaN declines the fold.
static double evaluate(unsigned id, double a, double b) {
  switch (id) {
    case IRC_OP_ARITH_ADDF: return a + b;
    case IRC_OP_ARITH_SUBF: return a - b;
    case IRC_OP_ARITH_MULF: return a * b;
    case IRC_OP_ARITH_DIVF: return b == 0 ? NAN : a / b;
    case IRC_OP_ARITH_REMF: return fmod(a, b);
    case IRC_OP_ARITH_MAXIMUMF:
    case IRC_OP_ARITH_MAXNUMF: return irc_f64_maximum(a, b);
    case IRC_OP_ARITH_MINIMUMF:
    case IRC_OP_ARITH_MINNUMF: return irc_f64_minimum(a, b);
    case IRC_OP_MATH_COPYSIGN: return copysign(a, b);
    default: return NAN;
  }
}

// x + 0.0 is not x, for an x of -0.0.
static bool is_neutral(unsigned id, double rhs) {
  if (id == IRC_OP_ARITH_ADDF || id == IRC_OP_ARITH_SUBF)
    return rhs == 0 && (signbit(rhs) != 0) == (id == IRC_OP_ARITH_ADDF);
  if (id == IRC_OP_ARITH_MAXIMUMF) return rhs == -INFINITY;
  if (id == IRC_OP_ARITH_MINIMUMF) return rhs == INFINITY;
  return rhs == 1 && (id == IRC_OP_ARITH_MULF || id == IRC_OP_ARITH_DIVF);
}

IrcFold irc_float_binary_fold(const IrcFolder *folder, const IrcOp *op) {
  double a, b;
  if (!irc_operand_float(folder, 1, &b)) return irc_fold_none();
  if (irc_operand_float(folder, 0, &a)) return irc_fold_float(folder, op, evaluate(op->id, a, b));
  return irc_fold_value(is_neutral(op->id, b) ? op->operands[0] : NULL);
}

IrcFold irc_float_rounded_fold(const IrcFolder *folder, const IrcOp *op) {
  bool is_to_nearest = irc_arith_addf_roundingmode(op) == IRC_ROUNDING_TO_NEAREST_EVEN;
  return is_to_nearest ? irc_float_binary_fold(folder, op) : irc_fold_none();
}

IrcFold irc_arith_negf_fold(const IrcFolder *folder, const IrcOp *op) {
  const IrcOp *inner = irc_defined_by(op->operands[0], IRC_OP_ARITH_NEGF);
  double x;
  if (irc_operand_float(folder, 0, &x)) return irc_fold_float(folder, op, -x);
  return irc_fold_value(inner ? inner->operands[0] : NULL);
}

IrcFold irc_arith_cmpf_fold(const IrcFolder *folder, const IrcOp *op) {
  int64_t predicate = irc_arith_cmpf_predicate(op);
  double a, b;
  if (predicate == IRC_CMPF_FALSE || predicate == IRC_CMPF_TRUE)
    return irc_fold_int(folder, op, predicate == IRC_CMPF_TRUE);
  if (!irc_operand_float(folder, 0, &a) || !irc_operand_float(folder, 1, &b)) return irc_fold_none();
  // Neither is NaN, so each unordered predicate is its ordered twin.
  const bool outcomes[] = {a == b, a > b, a >= b, a < b, a <= b, a != b, predicate == IRC_CMPF_ORD};
  return irc_fold_int(folder, op, outcomes[(predicate - IRC_CMPF_OEQ) % (IRC_CMPF_UEQ - IRC_CMPF_OEQ)]);
}
