// Whether a new order keeps every dependence: the one place where optimize-loops asks.
#include "compiler/analysis/alias.h"
#include "compiler/dialect/arith_ops.h"
#include "compiler/transform/loops/band.h"

// A larger shift or skew would keep too much in flight to gain anything.
enum { LARGEST_LAG = 8 };

static bool holds_both(const IrcOp *parent, const IrcDependence *dependence) {
  return irc_is_inside(dependence->source, parent) && irc_is_inside(dependence->sink, parent);
}

// The sink is in a later lane. It stays behind the source unless it is on an earlier trip of a shared loop, with the
// loops around that on one trip, or is in an earlier run, with all shared loops on one trip.
static bool lockstep_keeps(const IrcLockstep *lockstep, IrcDependence dependence) {
  for (size_t i = 0; i < lockstep->shared.count; i++) {
    const IrcOp *loop = lockstep->shared.items[i];
    if (loop->id != IRC_OP_SCF_FOR || !holds_both(loop, &dependence)) continue;

    IrcDependence reversed = irc_with_direction(dependence, loop, IRC_BACKWARD);
    if (irc_may_exist(&reversed)) return false;
    dependence = irc_with_direction(dependence, loop, IRC_SAME_TRIP);
  }
  return irc_run_of(dependence.source) <= irc_run_of(dependence.sink) || !irc_may_exist(&dependence);
}

static bool is_within_innermost_loop(const IrcLockstep *lockstep, const IrcDependence *dependence) {
  for (size_t i = 0; i < lockstep->shared.count; i++)
    if (!irc_has_inner_loop(lockstep->shared.items[i]) && holds_both(lockstep->shared.items[i], dependence))
      return true;
  return false;
}

bool irc_lockstep_is_legal(const IrcLockstep *lockstep, bool as_vectors) {
  IrcDependences carried = irc_dependences(lockstep->ctx, lockstep->lanes, lockstep->accesses, IRC_FORWARD);
  for (size_t i = 0; i < carried.count; i++)
    if ((as_vectors && is_within_innermost_loop(lockstep, &carried.items[i])) ||
        !lockstep_keeps(lockstep, carried.items[i]))
      return false;
  return true;
}

// Raises `lag` so far that, with the sink's loop that much later, the distance is not negative.
static bool cover(int64_t *lag, int64_t source_lag, IrcRange distance) {
  if (distance.least < -LARGEST_LAG) return false;
  if (source_lag - distance.least > *lag) *lag = source_lag - distance.least;
  return *lag <= LARGEST_LAG;
}

bool irc_find_shifts(IrcContext *ctx, const IrcOp *parent, IrcOps loops, IrcInts *shifts) {
  IrcOps accesses = {0};
  if (!irc_collect_accesses(ctx, parent, &accesses)) return false;
  IrcDependences all = irc_dependences(ctx, parent, accesses, IRC_SAME_TRIP);

  for (size_t later = 0; later < loops.count; later++) {
    int64_t shift = 0;
    for (size_t earlier = 0; earlier < later; earlier++) {
      const IrcOp *from = loops.items[earlier], *to = loops.items[later];
      for (size_t i = 0; i < all.count; i++)
        if (irc_is_inside(all.items[i].source, from) && irc_is_inside(all.items[i].sink, to) &&
            !cover(&shift, shifts->items[earlier], irc_distance(&all.items[i], from, to)))
          return false;
    }
    IRC_PUSH(&ctx->scratch, shifts, shift);
  }
  return true;
}

bool irc_find_skew(IrcContext *ctx, const IrcOp *lanes, const IrcOp *inner, int64_t *factor) {
  IrcOps accesses = {0};
  if (!irc_collect_accesses(ctx, inner, &accesses)) return false;
  IrcDependences carried = irc_dependences(ctx, lanes, accesses, IRC_FORWARD);

  *factor = 0;
  for (size_t i = 0; i < carried.count; i++)
    if (!cover(factor, 1, irc_distance(&carried.items[i], inner, inner))) return false;
  return true;
}

// Updates of an integer by one associative operator, such as `m[i] = max(m[i], x)`, may run in any order.

enum { NO_UPDATE = IRC_OP_COUNT };

// `x < y ? x : y` and its kin, as the op that does the same.
static unsigned extreme_of(const IrcOp *select) {
  const IrcOp *test = irc_defined_by(select->operands[0], IRC_OP_ARITH_CMPI);
  if (!test || !irc_has_one_use(irc_result(test))) return NO_UPDATE;
  bool takes_left = test->operands[0] == select->operands[1] && test->operands[1] == select->operands[2];
  bool takes_right = test->operands[0] == select->operands[2] && test->operands[1] == select->operands[1];
  if (!takes_left && !takes_right) return NO_UPDATE;

  switch (irc_arith_cmpi_predicate(test)) {
    case IRC_CMPI_SLT:
    case IRC_CMPI_SLE: return takes_left ? IRC_OP_ARITH_MINSI : IRC_OP_ARITH_MAXSI;
    case IRC_CMPI_SGT:
    case IRC_CMPI_SGE: return takes_left ? IRC_OP_ARITH_MAXSI : IRC_OP_ARITH_MINSI;
    default: return NO_UPDATE;
  }
}

static unsigned operator_of(const IrcOp *op) {
  switch (op->id) {
    case IRC_OP_ARITH_SELECT: return extreme_of(op);
    // In another order, a sum might overflow where it promises not to.
    case IRC_OP_ARITH_ADDI: return irc_arith_addi_overflow_flags(op) ? NO_UPDATE : op->id;
    case IRC_OP_ARITH_ANDI:
    case IRC_OP_ARITH_ORI:
    case IRC_OP_ARITH_MINSI:
    case IRC_OP_ARITH_MAXSI:
    case IRC_OP_ARITH_MINUI:
    case IRC_OP_ARITH_MAXUI: return op->id;
    default: return NO_UPDATE;
  }
}

// The operator, if the load's value goes only into one, once, and that only into the next store, of the same element.
static unsigned update_from(const IrcOp *load) {
  const IrcOp *store = load;
  while (store && !store->region_count && store->id != IRC_OP_MEMREF_STORE) store = store->next;
  if (!store || store->region_count || !irc_same_element(load, store)) return NO_UPDATE;

  const IrcValue *stored = irc_access(store).stored;
  const IrcOp *combiner = irc_defining_op(stored);
  unsigned kind = combiner && irc_has_one_use(stored) ? operator_of(combiner) : NO_UPDATE;
  if (kind == NO_UPDATE) return NO_UPDATE;

  size_t uses = 0;
  IRC_FOR_USES(use, irc_result(load)) {
    if (use->user == combiner && !(combiner->id == IRC_OP_ARITH_SELECT && !irc_use_index(use))) uses++;
    else if (combiner->id != IRC_OP_ARITH_SELECT || use->user != irc_defining_op(combiner->operands[0]))
      return NO_UPDATE;
  }
  return uses == 1 ? kind : NO_UPDATE;
}

static unsigned update_of(const IrcOp *access) {
  if (access->result_count) return update_from(access);

  for (const IrcOp *op = access->previous; op && !op->region_count && op->id != IRC_OP_MEMREF_STORE; op = op->previous)
    if (op->id == IRC_OP_MEMREF_LOAD && update_from(op) != NO_UPDATE) return update_from(op);
  return NO_UPDATE;
}

static bool is_among(const IrcOp *op, const IrcOp *first, const IrcOp *end) {
  while (first != end && !irc_is_inside(op, first)) first = first->next;
  return first != end;
}

static bool uses_results_among(const IrcOp *user, const IrcOp *first, const IrcOp *end) {
  for (const IrcOp *op = user; op; op = irc_walk_next(user, op))
    for (size_t i = 0; i < op->operand_count; i++)
      if (!op->operands[i]->is_argument && is_among(op->operands[i]->owner.op, first, end)) return true;
  return false;
}

bool irc_can_hoist(IrcContext *ctx, const IrcOp *inner, const IrcOp *first) {
  const IrcOp *parent = irc_parent(inner);
  IrcOps accesses = {0};
  if (uses_results_among(inner, first, inner) || !irc_collect_accesses(ctx, parent, &accesses)) return false;

  IrcDependences all = irc_dependences(ctx, parent, accesses, IRC_SAME_TRIP);
  for (size_t i = 0; i < all.count; i++) {
    const IrcOp *source = all.items[i].source, *sink = all.items[i].sink;
    if (is_among(source, first, inner) && irc_is_inside(sink, inner) &&
        (update_of(source) == NO_UPDATE || update_of(source) != update_of(sink)))
      return false;
  }
  return true;
}
