// How many trips loops make. Only the choice of a schedule rests on these numbers.
#include "compiler/dialect/arith_ops.h"
#include "compiler/transform/loops/loops.h"

// A size that is not static counts as LARGE. Each minimum, maximum and outer loop that a bound mentions takes a level.
enum { LARGE = 1 << 9, MOST_LEVELS = 4 };

bool irc_has_inner_loop(const IrcOp *op) {
  IRC_WALK(inner, op) {
    if (inner->id == IRC_OP_SCF_FOR) return true;
  }
  return false;
}

static int64_t clamp(int64_t x, int64_t least, int64_t most) { return x < least ? least : x > most ? most : x; }

static int64_t estimate_span(IrcValue *lower, IrcValue *upper, size_t levels);

// A loop's variable is taken at the middle of its range.
static int64_t estimate_sum(IrcLinear sum, size_t levels, bool *is_guess) {
  int64_t total = sum.constant;
  for (size_t i = 0; i < sum.count; i++) {
    const IrcOp *loop = levels ? irc_loop_of(sum.terms[i].value) : NULL;
    int64_t term = LARGE;
    if (loop) {
      IrcValue *lower = irc_scf_for_lower_bound(loop);
      term = estimate_sum(irc_linear(lower), levels - 1, is_guess) +
             estimate_span(lower, irc_scf_for_upper_bound(loop), levels - 1) / 2;
    } else {
      *is_guess = true;
    }
    total += sum.terms[i].factor * term;
  }
  return clamp(total, INT32_MIN, INT32_MAX);
}

static int64_t estimate_span(IrcValue *lower, IrcValue *upper, size_t levels) {
  const IrcOp *least = levels ? irc_defined_by(upper, IRC_OP_ARITH_MINSI) : NULL;
  const IrcOp *most = levels ? irc_defined_by(lower, IRC_OP_ARITH_MAXSI) : NULL;
  if (least)
    return clamp(estimate_span(lower, least->operands[0], levels - 1), 0,
                 estimate_span(lower, least->operands[1], levels - 1));
  if (most)
    return clamp(estimate_span(most->operands[0], upper, levels - 1), 0,
                 estimate_span(most->operands[1], upper, levels - 1));

  // Two guesses may cancel, so the difference of unknown numbers is not taken to be small.
  bool is_guess = false;
  int64_t span = estimate_sum(irc_linear_difference(upper, lower), levels, &is_guess);
  return clamp(span, is_guess ? LARGE / 2 : 0, INT32_MAX);
}

int64_t irc_estimate_loop(const IrcOp *loop) {
  int64_t step, span = estimate_span(irc_scf_for_lower_bound(loop), irc_scf_for_upper_bound(loop), MOST_LEVELS);
  if (!irc_match_int(irc_scf_for_step(loop), &step) || step < 1) step = 1;
  return span ? (span - 1) / step + 1 : 0;
}

static int64_t estimate_inside(const IrcOp *parent) {
  int64_t deepest = 1;
  IRC_FOR_INNER_BLOCKS(block, parent) {
    IRC_FOR_OPS(op, block) {
      int64_t inner = op->id == IRC_OP_SCF_FOR ? irc_estimate_nest(op) : estimate_inside(op);
      if (inner > deepest) deepest = inner;
    }
  }
  return deepest;
}

int64_t irc_estimate_nest(const IrcOp *loop) {
  return clamp(irc_estimate_loop(loop) * estimate_inside(loop), 0, INT32_MAX);
}
