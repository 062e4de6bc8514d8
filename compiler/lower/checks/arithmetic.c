// Checks of division, and of casts from floats to integers.
#include <math.h>

#include "compiler/dialect/vector/vector.h"
#include "compiler/ir/diagnostic.h"
#include "compiler/lower/checks/checks.h"

static IrcValue *differs_from(IrcBuilder *b, IrcValue *value, int64_t number) {
  return irc_arith_cmpi(
      b, value, irc_broadcast_like(b, irc_const_int(b, irc_scalar_of(value->type), number), value->type), IRC_CMPI_NE);
}

static void check_divisor(IrcChecker *c, const IrcOp *op) {
  int64_t divisor;
  if (!irc_match_int(op->operands[1], &divisor) || !divisor)
    irc_require(c, differs_from(&c->b, op->operands[1], 0), "division by zero");
}

// At any width, the least integer is the only one but zero that doubles to zero.
static void check_signed_division(IrcChecker *c, const IrcOp *op) {
  IrcBuilder *b = &c->b;
  IrcValue *dividend = op->operands[0];
  int64_t divisor;
  check_divisor(c, op);
  if (irc_match_int(op->operands[1], &divisor) && divisor != -1) return;
  IrcValue *zero = irc_broadcast_like(b, irc_const_int(b, irc_scalar_of(dividend->type), 0), dividend->type);
  IrcValue *is_zero = irc_arith_cmpi(b, dividend, zero, IRC_CMPI_EQ);
  IrcValue *is_above_least = irc_arith_ori(b, is_zero, differs_from(b, irc_arith_addi(b, dividend, dividend), 0));
  irc_require(c, irc_arith_ori(b, is_above_least, differs_from(b, op->operands[1], -1)), "signed division overflows");
}

static IrcValue *compare(IrcBuilder *b, IrcValue *value, int64_t predicate, double bound) {
  return irc_arith_cmpf(b, value, irc_broadcast_like(b, irc_const_float(b, irc_f64_type(b->ctx), bound), value->type),
                        predicate);
}

// The result is only poison, which is no fault if a select may then discard it.
static void check_conversion(IrcChecker *c, const IrcOp *op) {
  IrcBuilder *b = &c->b;
  bool is_signed = op->id == IRC_OP_ARITH_FPTOSI, is_relied_on = false;
  IRC_FOR_USES(use, irc_result(op)) is_relied_on = is_relied_on || use->user->id != IRC_OP_ARITH_SELECT;
  if (!is_relied_on) return;
  const IrcType *integer = irc_scalar_of(irc_result(op)->type);
  IrcValue *value = op->operands[0];
  const IrcType *wide = irc_with_element(b->ctx, value->type, irc_f64_type(b->ctx));
  if (value->type != wide) value = irc_build_simple(b, &irc_arith_extf_def, IRC_VALUES(value), wide);
  double limit = ldexp(1, (int)integer->width - is_signed), least = is_signed ? -limit : 0;
  IrcValue *is_above = compare(b, value, least - 1 < least ? IRC_CMPF_OGT : IRC_CMPF_OGE, least - 1);
  irc_require(c, irc_arith_andi(b, is_above, compare(b, value, IRC_CMPF_OLT, limit)),
              "cast of a float that is out of the range of %s", irc_type_text(b->ctx, integer));
}

IrcCheck *irc_arithmetic_check_for(const IrcOp *op) {
  static IrcCheck *const checks[IRC_OP_COUNT] = {
      [IRC_OP_ARITH_DIVUI] = check_divisor,
      [IRC_OP_ARITH_CEILDIVUI] = check_divisor,
      [IRC_OP_ARITH_REMUI] = check_divisor,
      [IRC_OP_ARITH_REMSI] = check_divisor,
      [IRC_OP_ARITH_DIVSI] = check_signed_division,
      [IRC_OP_ARITH_CEILDIVSI] = check_signed_division,
      [IRC_OP_ARITH_FLOORDIVSI] = check_signed_division,
      [IRC_OP_ARITH_FPTOSI] = check_conversion,
      [IRC_OP_ARITH_FPTOUI] = check_conversion,
  };
  return checks[op->def->meaning];
}
