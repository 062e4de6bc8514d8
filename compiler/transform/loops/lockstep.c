// Which inner loops the lanes of a strip can share. Where a bound moves with the lane, as in a triangular or skewed
// nest, the loop is first aligned: a head and a tail take the trips that only some lanes have.
#include "compiler/dialect/arith/build.h"
#include "compiler/ir/effects.h"
#include "compiler/transform/loops/band.h"

enum { DEEPEST_BOUND = 6 };

// Whether the value is the same on every trip of `loop`, given that they share the loops around the value.
static bool is_uniform(const IrcOp *loop, const IrcValue *value, size_t depth) {
  if (!irc_is_defined_inside(value, loop)) return true;
  if (value->is_argument) return irc_loop_of(value) && irc_loop_of(value) != loop;

  const IrcOp *op = value->owner.op;
  if (!irc_is_speculatable(op) || (!depth && op->operand_count)) return false;
  for (size_t i = 0; i < op->operand_count; i++)
    if (!is_uniform(loop, op->operands[i], depth - 1)) return false;
  return true;
}

static bool is_linear_in(const IrcOp *loop, IrcValue *bound) {
  IrcLinear sum = irc_linear(bound);
  for (size_t i = 0; i < sum.count; i++)
    if (sum.terms[i].value != irc_loop_variable(loop) && !is_uniform(loop, sum.terms[i].value, DEEPEST_BOUND))
      return false;
  return true;
}

static bool can_align(const IrcOp *loop, const IrcOp *op) {
  return irc_is_unit_loop(op) && is_linear_in(loop, irc_scf_for_lower_bound(op)) &&
         is_linear_in(loop, irc_scf_for_upper_bound(op));
}

static bool is_uniform_loop(const IrcOp *loop, const IrcOp *op) {
  return irc_is_unit_loop(op) && is_uniform(loop, irc_scf_for_lower_bound(op), DEEPEST_BOUND) &&
         is_uniform(loop, irc_scf_for_upper_bound(op), DEEPEST_BOUND);
}

// A conditional around loops, with no `else`, that all trips of `loop` take or skip together.
static bool is_uniform_guard(const IrcOp *loop, const IrcOp *op) {
  return op->id == IRC_OP_SCF_IF && !irc_scf_if_else_region(op)->first && irc_has_inner_loop(op) &&
         is_uniform(loop, irc_scf_if_condition(op), DEEPEST_BOUND);
}

bool irc_can_share(const IrcOp *loop, const IrcOp *inner) {
  for (; inner != loop; inner = irc_parent(inner))
    if (!can_align(loop, inner) && !is_uniform_guard(loop, inner)) return false;
  return true;
}

// The bound as it is in one lane, computed without the lane's variable.
static IrcValue *bound_in_lane(IrcBuilder *b, const IrcLinear *bound, const IrcOp *lanes, int64_t lane) {
  IrcValue *variable = irc_loop_variable(lanes), *sum = irc_const_index(b, 0);
  for (size_t i = 0; i < bound->count; i++) {
    if (bound->terms[i].value == variable) continue;
    IrcValue *factor = irc_const_index(b, bound->terms[i].factor);
    sum = irc_add_indices(b, sum, irc_multiply_indices(b, bound->terms[i].value, factor));
  }
  return irc_add_indices(b, sum, irc_const_index(b, bound->constant + lane * irc_factor_of(bound, variable)));
}

static void align_loop(IrcContext *ctx, const IrcOp *lanes, int64_t count, IrcOp *loop) {
  IrcLinear lower = irc_linear(irc_scf_for_lower_bound(loop)), upper = irc_linear(irc_scf_for_upper_bound(loop));
  int64_t lower_slope = irc_factor_of(&lower, irc_loop_variable(lanes));
  int64_t upper_slope = irc_factor_of(&upper, irc_loop_variable(lanes));

  IrcBuilder b = irc_builder_before(ctx, loop);
  IrcValue *latest_start = bound_in_lane(&b, &lower, lanes, lower_slope > 0 ? count - 1 : 0);
  IrcValue *earliest_end = bound_in_lane(&b, &upper, lanes, upper_slope > 0 ? 0 : count - 1);

  if (lower_slope) irc_split_off_head(ctx, loop, latest_start);
  irc_set_operand(loop, IRC_SCF_FOR_LOWER_BOUND, latest_start);
  if (upper_slope) irc_split_off_tail(ctx, loop, earliest_end);
  irc_set_operand(loop, IRC_SCF_FOR_UPPER_BOUND, earliest_end);
}

void irc_align(IrcContext *ctx, const IrcOp *lanes, int64_t count, IrcOp *inner, size_t depth) {
  bool is_loop = can_align(lanes, inner);
  if (!depth || !(is_loop || is_uniform_guard(lanes, inner))) return;

  if (is_loop && !is_uniform_loop(lanes, inner)) align_loop(ctx, lanes, count, inner);
  IRC_FOR_OPS(op, inner->regions[0]->first) irc_align(ctx, lanes, count, op, depth - is_loop);
}

static void share(IrcLockstep *lockstep, IrcOp *op, size_t depth) {
  bool is_loop = is_uniform_loop(lockstep->lanes, op);
  if (!depth || !(is_loop || is_uniform_guard(lockstep->lanes, op))) return;

  IRC_PUSH(&lockstep->ctx->scratch, &lockstep->shared, op);
  IRC_FOR_OPS(inner, op->regions[0]->first) share(lockstep, inner, depth - is_loop);
}

bool irc_lanes_share(const IrcLockstep *lockstep, const IrcOp *op) {
  for (size_t i = 0; op->region_count && i < lockstep->shared.count; i++)
    if (lockstep->shared.items[i] == op) return true;
  return false;
}

static void number_runs(IrcLockstep *lockstep, const IrcOp *parent, uint32_t *run) {
  ++*run;
  IRC_FOR_OPS(op, parent->regions[0]->first) {
    op->note = *run;
    if (irc_lanes_share(lockstep, op)) number_runs(lockstep, op, run);
    else
      IRC_WALK(inner, op) inner->note = *run;
  }
  ++*run;
}

bool irc_begin_lockstep(IrcContext *ctx, IrcOp *lanes, IrcOps outermost, size_t depth, IrcLockstep *lockstep) {
  *lockstep = (IrcLockstep){.ctx = ctx, .lanes = lanes};
  if (!irc_collect_accesses(ctx, lanes, &lockstep->accesses)) return false;

  for (size_t i = 0; i < outermost.count; i++) share(lockstep, outermost.items[i], depth);
  number_runs(lockstep, lanes, &(uint32_t){0});
  return true;
}
