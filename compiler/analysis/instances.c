#include "compiler/analysis/instances.h"

#include "compiler/dialect/arith_ops.h"

enum { DEEPEST_CONDITION = 4, LARGEST_DIVISOR = 1 << 24 };

static const size_t NO_ROOM = SIZE_MAX;
static const IrcRange ZERO = {0, 0}, NOT_NEGATIVE = {0, INT64_MAX}, POSITIVE = {1, INT64_MAX};

// A linear expression in the unknowns, being built.
typedef struct {
  IrcInstances *pair;
  IrcConstraint terms;
  bool is_lost;  // It needed an unknown for which there was no room.
} Sum;

static size_t new_unknown(IrcInstances *pair, IrcValue *value, IrcSide side) {
  if (pair->system.unknown_count == IRC_MOST_UNKNOWNS) return NO_ROOM;
  pair->unknowns[pair->system.unknown_count].value = value;
  pair->unknowns[pair->system.unknown_count].side = side;
  return pair->system.unknown_count++;
}

static size_t unknown_for(IrcInstances *pair, IrcValue *value, IrcSide side) {
  if (side == IRC_SINK && irc_is_invariant_in(value, pair->loop)) side = IRC_SOURCE;
  for (size_t i = 0; i < pair->system.unknown_count; i++)
    if (pair->unknowns[i].value == value && pair->unknowns[i].side == side) return i;
  return new_unknown(pair, value, side);
}

static void add_unknown(Sum *sum, size_t unknown, int64_t factor) {
  if (unknown == NO_ROOM) sum->is_lost = true;
  else sum->terms.factors[unknown] += factor;
}

static void add_linear(Sum *sum, IrcLinear linear, IrcSide side, int64_t factor) {
  sum->terms.constant += factor * linear.constant;
  for (size_t i = 0; i < linear.count; i++)
    add_unknown(sum, unknown_for(sum->pair, linear.terms[i].value, side), factor * linear.terms[i].factor);
}

static void require(const Sum *sum, IrcRange range) {
  if (sum->is_lost) return;
  IrcSystem *system = &sum->pair->system;

  if (range.least != INT64_MIN) {
    IrcConstraint above = sum->terms;
    above.constant -= range.least;
    above.is_equality = range.least == range.most;
    irc_add_constraint(system, &above);
  }
  if (range.most != INT64_MAX && range.most != range.least) {
    IrcConstraint below = {.constant = range.most - sum->terms.constant};
    for (size_t i = 0; i < system->unknown_count; i++) below.factors[i] = -sum->terms.factors[i];
    irc_add_constraint(system, &below);
  }
}

// `linear` less `factor` times the unknown.
static Sum excess_over(IrcInstances *pair, IrcLinear linear, size_t unknown, int64_t factor) {
  Sum sum = {.pair = pair};
  add_linear(&sum, linear, pair->unknowns[unknown].side, 1);
  add_unknown(&sum, unknown, -factor);
  return sum;
}

static void require_excess(IrcInstances *pair, IrcLinear linear, size_t unknown, int64_t factor, IrcRange range) {
  Sum sum = excess_over(pair, linear, unknown, factor);
  require(&sum, range);
}

static void require_congruent(IrcInstances *pair, IrcLinear linear, size_t unknown, int64_t modulus) {
  Sum sum = excess_over(pair, linear, unknown, 1);
  add_unknown(&sum, new_unknown(pair, NULL, IRC_SOURCE), modulus);
  require(&sum, ZERO);
}

// What is known about each kind of value.

static bool match_divisor(const IrcValue *value, int64_t *divisor) {
  return irc_match_int(value, divisor) && *divisor > 0 && *divisor <= LARGEST_DIVISOR;
}

static bool is_power_of_two(int64_t x) { return x > 0 && x <= LARGEST_DIVISOR && !(x & (x - 1)); }

static void describe_variable(IrcInstances *pair, size_t unknown, const IrcOp *loop) {
  IrcLinear lower = irc_linear(irc_scf_for_lower_bound(loop));
  int64_t step;
  require_excess(pair, lower, unknown, 1, (IrcRange){INT64_MIN, 0});
  require_excess(pair, irc_linear(irc_scf_for_upper_bound(loop)), unknown, 1, POSITIVE);
  if (match_divisor(irc_scf_for_step(loop), &step) && step > 1) require_congruent(pair, lower, unknown, step);
}

static void describe_remainder(IrcInstances *pair, size_t unknown, IrcValue *dividend, int64_t divisor,
                               bool is_signed) {
  Sum remainder = {.pair = pair};
  add_unknown(&remainder, unknown, 1);
  require(&remainder, (IrcRange){is_signed ? 1 - divisor : 0, divisor - 1});
  require_congruent(pair, irc_exact_linear(dividend), unknown, divisor);
}

// Whether it counts up from a constant that is not negative, so that every kind of division rounds it down.
static bool is_count(const IrcValue *value) {
  const IrcOp *loop = irc_loop_of(value);
  int64_t lower;
  return loop && irc_match_int(irc_scf_for_lower_bound(loop), &lower) && lower >= 0;
}

static void describe_division(IrcInstances *pair, size_t unknown, const IrcOp *op) {
  IrcValue *dividend = op->operands[0];
  int64_t divisor;
  if (!match_divisor(op->operands[1], &divisor)) return;
  bool rounds_down = op->id == IRC_OP_ARITH_FLOORDIVSI || is_count(dividend);
  if (!rounds_down && (op->id == IRC_OP_ARITH_DIVUI || op->id == IRC_OP_ARITH_REMUI)) return;

  IrcRange rest = {rounds_down ? 0 : 1 - divisor, divisor - 1};
  if (op->id == IRC_OP_ARITH_CEILDIVSI) rest = (IrcRange){1 - divisor, 0};
  if (op->id == IRC_OP_ARITH_REMSI || op->id == IRC_OP_ARITH_REMUI)
    describe_remainder(pair, unknown, dividend, divisor, !rounds_down);
  else require_excess(pair, irc_exact_linear(dividend), unknown, divisor, rest);
}

// affine's `mod` is `r < 0 ? r + divisor : r`, where r is the remainder of a signed division.
static void describe_select(IrcInstances *pair, size_t unknown, const IrcOp *select) {
  IrcValue *r = select->operands[2];
  const IrcOp *test = irc_defined_by(select->operands[0], IRC_OP_ARITH_CMPI);
  const IrcOp *remainder = irc_defined_by(r, IRC_OP_ARITH_REMSI);
  int64_t divisor;
  if (!test || !remainder || !match_divisor(remainder->operands[1], &divisor)) return;

  IrcLinear raise = irc_linear_difference(select->operands[1], r);
  if (irc_arith_cmpi_predicate(test) == IRC_CMPI_SLT && test->operands[0] == r &&
      irc_is_int_constant(test->operands[1], 0) && !raise.count && raise.constant == divisor)
    describe_remainder(pair, unknown, remainder->operands[0], divisor, false);
}

static void describe(IrcInstances *pair, size_t unknown) {
  const IrcValue *value = pair->unknowns[unknown].value;
  if (value && irc_loop_of(value)) describe_variable(pair, unknown, irc_loop_of(value));
  const IrcOp *op = value ? irc_defining_op(value) : NULL;
  int64_t mask;
  if (!op) return;

  switch (op->id) {
    case IRC_OP_ARITH_MINSI:
    case IRC_OP_ARITH_MAXSI:
      for (size_t i = 0; i < op->operand_count; i++)
        require_excess(pair, irc_exact_linear(op->operands[i]), unknown, 1,
                       op->id == IRC_OP_ARITH_MINSI ? NOT_NEGATIVE : (IrcRange){INT64_MIN, 0});
      break;
    case IRC_OP_ARITH_FLOORDIVSI:
    case IRC_OP_ARITH_CEILDIVSI:
    case IRC_OP_ARITH_DIVSI:
    case IRC_OP_ARITH_DIVUI:
    case IRC_OP_ARITH_REMSI:
    case IRC_OP_ARITH_REMUI: describe_division(pair, unknown, op); break;
    case IRC_OP_ARITH_ANDI:
      if (irc_match_int(op->operands[1], &mask) && mask < LARGEST_DIVISOR && is_power_of_two(mask + 1))
        describe_remainder(pair, unknown, op->operands[0], mask + 1, false);
      break;
    case IRC_OP_ARITH_SELECT: describe_select(pair, unknown, op); break;
    default: break;
  }
}

// The conditions under which an op runs.

// What the comparison says about its right operand less its left.
static IrcRange gap_of(int64_t predicate, bool holds) {
  const IrcRange negative = {INT64_MIN, -1}, not_positive = {INT64_MIN, 0}, any = {INT64_MIN, INT64_MAX};
  switch (predicate) {
    case IRC_CMPI_EQ: return holds ? ZERO : any;
    case IRC_CMPI_NE: return holds ? any : ZERO;
    case IRC_CMPI_SLT: return holds ? POSITIVE : not_positive;
    case IRC_CMPI_SLE: return holds ? NOT_NEGATIVE : negative;
    case IRC_CMPI_SGT: return holds ? negative : NOT_NEGATIVE;
    case IRC_CMPI_SGE: return holds ? not_positive : POSITIVE;
    default: return any;
  }
}

static void assume(IrcInstances *pair, const IrcValue *condition, bool holds, IrcSide side, size_t depth) {
  const IrcOp *both = irc_defined_by(condition, holds ? IRC_OP_ARITH_ANDI : IRC_OP_ARITH_ORI);
  for (size_t i = 0; both && depth && i < both->operand_count; i++)
    assume(pair, both->operands[i], holds, side, depth - 1);

  const IrcOp *test = irc_defined_by(condition, IRC_OP_ARITH_CMPI);
  if (!test || !irc_is_index(test->operands[0]->type)) return;
  Sum gap = {.pair = pair};
  add_linear(&gap, irc_exact_linear(test->operands[1]), side, 1);
  add_linear(&gap, irc_exact_linear(test->operands[0]), side, -1);
  require(&gap, gap_of(irc_arith_cmpi_predicate(test), holds));
}

static void assume_it_runs(IrcInstances *pair, IrcSide side) {
  for (const IrcOp *op = pair->ops[side]; op != pair->loop; op = irc_parent(op))
    if (irc_parent(op)->id == IRC_OP_SCF_IF)
      assume(pair, irc_scf_if_condition(irc_parent(op)), !op->block->region->index, side, DEEPEST_CONDITION);
}

// Describing an unknown may add others. Those nearest to the question come first, in case there is no room for all.
static void describe_all(IrcInstances *pair) {
  assume_it_runs(pair, IRC_SOURCE);
  assume_it_runs(pair, IRC_SINK);
  for (size_t i = 0; i < pair->system.unknown_count && !pair->system.is_contradictory; i++) describe(pair, i);
}

void irc_begin_instances(IrcInstances *pair, const IrcOp *loop, const IrcOp *source, const IrcOp *sink) {
  pair->loop = loop;
  pair->ops[IRC_SOURCE] = source;
  pair->ops[IRC_SINK] = sink;
  irc_clear_system(&pair->system);
}

static Sum difference(IrcInstances *pair, IrcValue *from, IrcValue *to) {
  Sum sum = {.pair = pair};
  add_linear(&sum, irc_linear(to), IRC_SINK, 1);
  add_linear(&sum, irc_linear(from), IRC_SOURCE, -1);
  return sum;
}

void irc_require_difference(IrcInstances *pair, IrcValue *from, IrcValue *to, IrcRange range) {
  Sum sum = difference(pair, from, to);
  require(&sum, range);
}

bool irc_instances_may_exist(IrcInstances *pair) {
  describe_all(pair);
  return !irc_has_no_solution(&pair->system);
}

IrcRange irc_range_of_difference(IrcInstances *pair, IrcValue *from, IrcValue *to) {
  Sum sum = difference(pair, from, to);
  size_t unknown = new_unknown(pair, NULL, IRC_SOURCE);
  add_unknown(&sum, unknown, -1);
  if (sum.is_lost) return (IrcRange){INT64_MIN, INT64_MAX};

  require(&sum, ZERO);
  describe_all(pair);
  return irc_range_of_unknown(&pair->system, unknown);
}
