#include "compiler/analysis/linear.h"

#include <stdlib.h>

#include "compiler/dialect/arith_ops.h"
#include "compiler/ir/effects.h"

enum { DEEPEST_SUM = 8, DEEPEST_INVARIANT = 4, LARGEST_FACTOR = 1 << 24 };

static bool add_term(IrcLinear *sum, IrcValue *value, int64_t factor) {
  size_t i = 0;
  while (i < sum->count && sum->terms[i].value != value) i++;
  if (i == IRC_MOST_TERMS) return false;

  if (i == sum->count) sum->terms[sum->count++].factor = 0;
  sum->terms[i].value = value;
  sum->terms[i].factor += factor;
  if (!sum->terms[i].factor) sum->terms[i] = sum->terms[--sum->count];
  return true;
}

static bool is_linear_op(const IrcOp *op, bool is_exact) {
  return op && (op->id == IRC_OP_ARITH_ADDI || op->id == IRC_OP_ARITH_SUBI || op->id == IRC_OP_ARITH_MULI) &&
         (!is_exact || irc_arith_addi_overflow_flags(op) & IRC_OVERFLOW_NSW);
}

static bool add_value(IrcLinear *sum, IrcValue *value, int64_t factor, size_t depth, bool is_exact) {
  int64_t known;
  if (llabs(factor) > LARGEST_FACTOR) return false;
  if (irc_match_int(value, &known)) {
    if (known != (int32_t)known) return false;
    sum->constant += factor * known;
    return llabs(sum->constant) <= INT32_MAX / 4;
  }

  const IrcOp *op = irc_defining_op(value);
  if (!depth || !is_linear_op(op, is_exact)) return add_term(sum, value, factor);
  if (op->id != IRC_OP_ARITH_MULI)
    return add_value(sum, op->operands[0], factor, depth - 1, is_exact) &&
           add_value(sum, op->operands[1], op->id == IRC_OP_ARITH_ADDI ? factor : -factor, depth - 1, is_exact);
  if (!irc_match_int(op->operands[1], &known)) return add_term(sum, value, factor);
  return known == (int32_t)known && add_value(sum, op->operands[0], factor * known, depth - 1, is_exact);
}

static IrcLinear linear_of(IrcValue *index, bool is_exact) {
  IrcLinear sum = {0};
  return add_value(&sum, index, 1, DEEPEST_SUM, is_exact) ? sum : (IrcLinear){{{index, 1}}, 1, 0};
}

IrcLinear irc_linear(IrcValue *index) { return linear_of(index, false); }

IrcLinear irc_exact_linear(IrcValue *index) { return linear_of(index, true); }

IrcLinear irc_linear_difference(IrcValue *x, IrcValue *y) {
  IrcLinear sum = irc_linear(x);
  return add_value(&sum, y, -1, DEEPEST_SUM, false) ? sum : (IrcLinear){{{x, 1}, {y, -1}}, 2, 0};
}

int64_t irc_factor_of(const IrcLinear *linear, const IrcValue *value) {
  for (size_t i = 0; i < linear->count; i++)
    if (linear->terms[i].value == value) return linear->terms[i].factor;
  return 0;
}

IrcOp *irc_loop_of(const IrcValue *value) {
  IrcOp *op = value->is_argument && !value->index ? value->owner.block->region->op : NULL;
  return op && op->id == IRC_OP_SCF_FOR && irc_is_index(value->type) && !irc_scf_for_unsigned_cmp(op) ? op : NULL;
}

bool irc_is_unit_loop(const IrcOp *op) {
  return op->id == IRC_OP_SCF_FOR && irc_loop_of(irc_loop_variable(op)) && irc_is_int_constant(irc_scf_for_step(op), 1);
}

static bool is_invariant(const IrcValue *value, const IrcOp *loop, size_t depth) {
  if (!irc_is_defined_inside(value, loop)) return true;

  const IrcOp *op = irc_defining_op(value);
  if (!op || !irc_is_speculatable(op) || (!depth && op->operand_count)) return false;
  for (size_t i = 0; i < op->operand_count; i++)
    if (!is_invariant(op->operands[i], loop, depth - 1)) return false;
  return true;
}

bool irc_is_invariant_in(const IrcValue *value, const IrcOp *loop) {
  return is_invariant(value, loop, DEEPEST_INVARIANT);
}

IrcMovement irc_movement_of(const IrcOp *access, const IrcOp *loop) {
  IrcValues subscripts = irc_access(access).indices;
  IrcMovement movement = IRC_FIXED;
  for (size_t dim = 0; dim < subscripts.count; dim++) {
    IrcLinear sum = irc_linear(subscripts.items[dim]);
    int64_t factor = irc_factor_of(&sum, irc_loop_variable(loop));
    if (factor && (factor != 1 || dim + 1 < subscripts.count)) return IRC_SCATTERED;
    for (size_t i = 0; i < sum.count; i++)
      if (!sum.terms[i].value->is_argument && !irc_is_invariant_in(sum.terms[i].value, loop)) return IRC_SCATTERED;
    if (factor) movement = IRC_CONTIGUOUS;
  }
  return movement;
}
