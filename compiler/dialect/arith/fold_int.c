// Folds of integer arithmetic and comparisons. They go by an op's meaning, so the index dialect shares them.
#include "compiler/dialect/arith/fold.h"
#include "compiler/dialect/arith_ops.h"

// Division by zero stays in the program: it may sit on a path that never runs.
static bool divide(IrcArena *arena, unsigned id, IrcInt a, IrcInt b, IrcInt *result) {
  bool is_signed = id != IRC_OP_ARITH_DIVUI && id != IRC_OP_ARITH_CEILDIVUI && id != IRC_OP_ARITH_REMUI;
  if (irc_int_is_zero(b)) return false;
  IrcInt rest, quotient = irc_int_divide(arena, a, b, is_signed, &rest);
  bool is_negative = is_signed && irc_int_is_negative(a) != irc_int_is_negative(b);
  bool rounds_away =
      is_negative ? id == IRC_OP_ARITH_FLOORDIVSI : id == IRC_OP_ARITH_CEILDIVSI || id == IRC_OP_ARITH_CEILDIVUI;
  if (rounds_away && !irc_int_is_zero(rest))
    quotient = irc_int_add(arena, quotient, irc_int(arena, a.width, is_negative ? -1 : 1));
  *result = id == IRC_OP_ARITH_REMSI || id == IRC_OP_ARITH_REMUI ? rest : quotient;
  return true;
}

static bool shift(IrcArena *arena, unsigned id, IrcInt a, IrcInt by, IrcInt *result) {
  if (irc_int_length(by) > 32 || by.low >= a.width) return false;
  *result = id == IRC_OP_ARITH_SHLI ? irc_int_shift_left(arena, a, by.low)
                                    : irc_int_shift_right(arena, a, by.low, id == IRC_OP_ARITH_SHRSI);
  return true;
}

static bool power(IrcArena *arena, IrcInt base, IrcInt exponent, IrcInt *result) {
  if (irc_int_is_negative(exponent) || base.width > 128) return false;
  *result = irc_int(arena, base.width, 1);
  for (size_t bit = irc_int_length(exponent); bit--;) {
    *result = irc_int_mul(arena, *result, *result);
    if (irc_int_shift_right(arena, exponent, bit, false).low & 1) *result = irc_int_mul(arena, *result, base);
  }
  return true;
}

static bool evaluate_binary(IrcArena *arena, const IrcOp *op, const IrcInt *operands, uint32_t width, IrcInt *result) {
  IrcInt a = operands[0], b = operands[1];
  (void)width;
  switch (op->def->meaning) {
    case IRC_OP_ARITH_ADDI: *result = irc_int_add(arena, a, b); return true;
    case IRC_OP_ARITH_SUBI: *result = irc_int_sub(arena, a, b); return true;
    case IRC_OP_ARITH_MULI: *result = irc_int_mul(arena, a, b); return true;
    case IRC_OP_ARITH_ANDI: *result = irc_int_bitwise(arena, a, '&', b); return true;
    case IRC_OP_ARITH_ORI: *result = irc_int_bitwise(arena, a, '|', b); return true;
    case IRC_OP_ARITH_XORI: *result = irc_int_bitwise(arena, a, '^', b); return true;
    case IRC_OP_ARITH_MAXSI: *result = irc_int_compare(a, b, true) > 0 ? a : b; return true;
    case IRC_OP_ARITH_MAXUI: *result = irc_int_compare(a, b, false) > 0 ? a : b; return true;
    case IRC_OP_ARITH_MINSI: *result = irc_int_compare(a, b, true) < 0 ? a : b; return true;
    case IRC_OP_ARITH_MINUI: *result = irc_int_compare(a, b, false) < 0 ? a : b; return true;
    case IRC_OP_ARITH_SHLI:
    case IRC_OP_ARITH_SHRSI:
    case IRC_OP_ARITH_SHRUI: return shift(arena, op->def->meaning, a, b, result);
    case IRC_OP_MATH_IPOWI: return power(arena, a, b, result);
    default: return divide(arena, op->def->meaning, a, b, result);
  }
}

// What an op gives when its right operand is special.
typedef enum { UNKNOWN, LHS, RHS, ZERO } Outcome;

static const struct {
  Outcome by_zero, by_one, by_all_ones, by_itself;
} IDENTITIES[IRC_OP_COUNT] = {
    [IRC_OP_ARITH_ADDI] = {.by_zero = LHS},
    [IRC_OP_ARITH_SUBI] = {.by_zero = LHS, .by_itself = ZERO},
    [IRC_OP_ARITH_MULI] = {.by_zero = RHS, .by_one = LHS},
    [IRC_OP_ARITH_DIVSI] = {.by_one = LHS},
    [IRC_OP_ARITH_DIVUI] = {.by_one = LHS},
    [IRC_OP_ARITH_CEILDIVSI] = {.by_one = LHS},
    [IRC_OP_ARITH_CEILDIVUI] = {.by_one = LHS},
    [IRC_OP_ARITH_FLOORDIVSI] = {.by_one = LHS},
    [IRC_OP_ARITH_REMSI] = {.by_one = ZERO},
    [IRC_OP_ARITH_REMUI] = {.by_one = ZERO},
    [IRC_OP_ARITH_ANDI] = {.by_zero = RHS, .by_all_ones = LHS, .by_itself = LHS},
    [IRC_OP_ARITH_ORI] = {.by_zero = LHS, .by_all_ones = RHS, .by_itself = LHS},
    [IRC_OP_ARITH_XORI] = {.by_zero = LHS, .by_itself = ZERO},
    [IRC_OP_ARITH_SHLI] = {.by_zero = LHS},
    [IRC_OP_ARITH_SHRSI] = {.by_zero = LHS},
    [IRC_OP_ARITH_SHRUI] = {.by_zero = LHS},
    [IRC_OP_ARITH_MAXSI] = {.by_itself = LHS},
    [IRC_OP_ARITH_MINSI] = {.by_itself = LHS},
    [IRC_OP_ARITH_MAXUI] = {.by_zero = LHS, .by_all_ones = RHS, .by_itself = LHS},
    [IRC_OP_ARITH_MINUI] = {.by_zero = RHS, .by_all_ones = LHS, .by_itself = LHS},
};

static Outcome identity_outcome(const IrcFolder *folder, const IrcOp *op) {
  unsigned id = op->def->meaning;
  IrcInt rhs;
  if (!irc_operand_bits(folder, 1, &rhs))
    return op->operands[0] == op->operands[1] ? IDENTITIES[id].by_itself : UNKNOWN;
  if (irc_int_is_zero(rhs)) return IDENTITIES[id].by_zero;
  if (irc_int_is_all_ones(rhs) && IDENTITIES[id].by_all_ones) return IDENTITIES[id].by_all_ones;
  return irc_int_is_one(rhs) ? IDENTITIES[id].by_one : UNKNOWN;
}

// `a` if `value` is `a OP other`, or, where OP commutes, `other OP a`.
static IrcValue *operand_beside(const IrcValue *value, unsigned meaning, const IrcValue *other) {
  const IrcOp *op = irc_defining_op(value);
  if (!op || op->def->meaning != meaning) return NULL;
  if (op->operands[1] == other) return op->operands[0];
  return op->operands[0] == other && irc_has_trait(op, IRC_TRAIT_COMMUTATIVE) ? op->operands[1] : NULL;
}

// (a - b) + b, (a + b) - b and (a ^ b) ^ b are all a.
static IrcValue *undone(const IrcOp *op) {
  unsigned id = op->def->meaning;
  if (id != IRC_OP_ARITH_ADDI && id != IRC_OP_ARITH_SUBI && id != IRC_OP_ARITH_XORI) return NULL;
  unsigned inverse = id == IRC_OP_ARITH_ADDI ? IRC_OP_ARITH_SUBI : id == IRC_OP_ARITH_SUBI ? IRC_OP_ARITH_ADDI : id;
  IrcValue *a = operand_beside(op->operands[0], inverse, op->operands[1]);
  return a || id == IRC_OP_ARITH_SUBI ? a : operand_beside(op->operands[1], inverse, op->operands[0]);
}

IrcFold irc_int_binary_fold(const IrcFolder *folder, const IrcOp *op) {
  if (folder->operands[0] && folder->operands[1]) return irc_fold_by_evaluating(folder, op, evaluate_binary);
  switch (identity_outcome(folder, op)) {
    case LHS: return irc_fold_value(op->operands[0]);
    case RHS: return irc_fold_value(op->operands[1]);
    case ZERO: return irc_fold_int(folder, op, 0);
    default: return irc_fold_value(undone(op));
  }
}

// `order` is the sign of lhs - rhs.
static bool predicate_holds(int64_t predicate, int order) {
  switch (predicate) {
    case IRC_CMPI_EQ: return order == 0;
    case IRC_CMPI_NE: return order != 0;
    case IRC_CMPI_SLT:
    case IRC_CMPI_ULT: return order < 0;
    case IRC_CMPI_SLE:
    case IRC_CMPI_ULE: return order <= 0;
    case IRC_CMPI_SGT:
    case IRC_CMPI_UGT: return order > 0;
    default: return order >= 0;
  }
}

static bool evaluate_comparison(IrcArena *arena, const IrcOp *op, const IrcInt *operands, uint32_t width,
                                IrcInt *result) {
  int64_t predicate = irc_arith_cmpi_predicate(op);
  *result = irc_int(arena, width,
                    predicate_holds(predicate, irc_int_compare(operands[0], operands[1], predicate < IRC_CMPI_ULT)));
  return true;
}

IrcFold irc_arith_cmpi_fold(const IrcFolder *folder, const IrcOp *op) {
  int64_t predicate = irc_arith_cmpi_predicate(op);
  IrcInt rhs;
  if (op->operands[0] == op->operands[1]) return irc_fold_int(folder, op, predicate_holds(predicate, 0));
  if (folder->operands[0] || !irc_operand_bits(folder, 1, &rhs))
    return irc_fold_by_evaluating(folder, op, evaluate_comparison);
  if (irc_int_is_zero(rhs) && (predicate == IRC_CMPI_ULT || predicate == IRC_CMPI_UGE))
    return irc_fold_int(folder, op, predicate == IRC_CMPI_UGE);
  bool tests_truth = rhs.width == 1 && predicate == (rhs.low ? IRC_CMPI_EQ : IRC_CMPI_NE);
  return irc_fold_value(tests_truth ? op->operands[0] : NULL);
}

IrcFold irc_arith_select_fold(const IrcFolder *folder, const IrcOp *op) {
  IrcValue *condition = op->operands[0], *if_true = op->operands[1], *if_false = op->operands[2];
  IrcInt known, yes, no;
  if (if_true == if_false) return irc_fold_value(if_true);
  if (irc_operand_bits(folder, 0, &known)) return irc_fold_value(known.low ? if_true : if_false);
  if (folder->operands[1] && folder->operands[1] == folder->operands[2]) return irc_fold_value(if_true);
  bool is_condition = if_true->type == condition->type && irc_operand_bits(folder, 1, &yes) &&
                      irc_operand_bits(folder, 2, &no) && yes.low > no.low;
  return irc_fold_value(is_condition ? condition : NULL);
}
