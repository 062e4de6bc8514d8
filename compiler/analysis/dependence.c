#include "compiler/analysis/dependence.h"

#include <stdlib.h>

#include "compiler/analysis/inequalities.h"
#include "compiler/dialect/arith_ops.h"
#include "compiler/dialect/memref_ops.h"
#include "compiler/ir/effects.h"

// Accesses are compared in pairs, once for each loop around them.
enum { MOST_ACCESSES = 96, MOST_OPS = 768, DEEPEST_SUM = 6, LARGEST_FACTOR = 1 << 24 };

static bool add_value(IrcLinear *sum, IrcValue *value, int64_t factor, size_t depth) {
  const IrcOp *op = depth ? irc_defining_op(value) : NULL;
  int64_t known;
  if (llabs(factor) > LARGEST_FACTOR) return false;
  if (irc_match_int(value, &known)) {
    if (known != (int32_t)known) return false;
    sum->constant += factor * known;
    return llabs(sum->constant) <= INT32_MAX / 4;
  }
  if (op && (op->id == IRC_OP_ARITH_ADDI || op->id == IRC_OP_ARITH_SUBI))
    return add_value(sum, op->operands[0], factor, depth - 1) &&
           add_value(sum, op->operands[1], op->id == IRC_OP_ARITH_ADDI ? factor : -factor, depth - 1);
  if (op && op->id == IRC_OP_ARITH_MULI && irc_match_int(op->operands[1], &known))
    return known == (int32_t)known && add_value(sum, op->operands[0], factor * known, depth - 1);
  size_t i = 0;
  while (i < sum->count && sum->terms[i].value != value) i++;
  if (i == IRC_MOST_TERMS) return false;
  if (i == sum->count) sum->terms[sum->count++].factor = 0;
  sum->terms[i].value = value;
  sum->terms[i].factor += factor;
  if (!sum->terms[i].factor) sum->terms[i] = sum->terms[--sum->count];
  return true;
}

IrcLinear irc_linear(IrcValue *index) {
  IrcLinear sum = {0};
  return add_value(&sum, index, 1, DEEPEST_SUM) ? sum : (IrcLinear){{{index, 1}}, 1, 0};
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

IrcMovement irc_movement_of(const IrcOp *access, const IrcOp *loop) {
  IrcValues subscripts = irc_access(access).indices;
  IrcMovement movement = IRC_FIXED;
  for (size_t dim = 0; dim < subscripts.count; dim++) {
    IrcLinear sum = irc_linear(subscripts.items[dim]);
    int64_t factor = irc_factor_of(&sum, irc_loop_variable(loop));
    if (factor && (factor != 1 || dim + 1 < subscripts.count)) return IRC_SCATTERED;
    for (size_t i = 0; i < sum.count; i++)
      if (!sum.terms[i].value->is_argument && irc_is_defined_inside(sum.terms[i].value, loop)) return IRC_SCATTERED;
    if (factor) movement = IRC_CONTIGUOUS;
  }
  return movement;
}

static bool has_distinct_elements(const IrcValue *memref) {
  const IrcOp *view = irc_defined_by(memref, IRC_OP_MEMREF_SUBVIEW);
  if (!view || !memref->type->layout) return !memref->type->layout;
  IrcInts steps = irc_memref_subview_static_strides(view);
  for (size_t dim = 0; dim < steps.count; dim++)
    if (steps.items[dim] <= 0) return false;
  return !view->operands[0]->type->layout;
}

static bool is_load_or_store(const IrcOp *op) { return op->id == IRC_OP_MEMREF_LOAD || op->id == IRC_OP_MEMREF_STORE; }

bool irc_collect_accesses(IrcContext *ctx, const IrcOp *loop, IrcOps *accesses) {
  size_t size = 0;
  IRC_WALK(op, loop) {
    bool is_access = is_load_or_store(op);
    bool is_structured = !op->region_count || op->id == IRC_OP_SCF_FOR || op->id == IRC_OP_SCF_IF;
    if (++size > MOST_OPS || !is_structured || (!is_access && irc_own_effects(op))) return false;
    if (!is_access) continue;
    IrcAccess access = irc_access(op);
    if (accesses->count == MOST_ACCESSES || irc_is_defined_inside(access.buffer, loop) ||
        (access.stored && !has_distinct_elements(access.buffer)))
      return false;
    IRC_PUSH(&ctx->scratch, accesses, op);
  }
  return true;
}

bool irc_is_stored_to(IrcOps accesses, const IrcValue *memref) {
  for (size_t i = 0; i < accesses.count; i++)
    if (!accesses.items[i]->result_count && irc_access(accesses.items[i]).buffer == memref) return true;
  return false;
}

// Two accesses, made on trips 0 and 1 of `loop`. A value from inside it is an unknown for each trip.
typedef struct {
  const IrcOp *loop;
  IrcSystem system;
  struct {
    const IrcValue *value;
    int trip;
  } unknowns[IRC_MOST_UNKNOWNS];
} Question;

static bool add_terms(Question *q, IrcConstraint *constraint, IrcValue *value, int trip, int64_t sign);

static void bound(Question *q, IrcValue *smaller, IrcValue *larger, int trip, int64_t gap) {
  IrcConstraint constraint = {.constant = -gap};
  if (add_terms(q, &constraint, larger, trip, 1) && add_terms(q, &constraint, smaller, trip, -1))
    irc_add_constraint(&q->system, constraint);
}

// A new unknown that is a loop's variable brings its bounds with it. SIZE_MAX if there is no room.
static size_t unknown_for(Question *q, IrcValue *value, int trip) {
  if (!irc_is_defined_inside(value, q->loop)) trip = 0;
  size_t i = 0;
  for (; i < q->system.unknown_count; i++)
    if (q->unknowns[i].value == value && q->unknowns[i].trip == trip) return i;
  if (i == IRC_MOST_UNKNOWNS) return SIZE_MAX;
  q->unknowns[i].value = value;
  q->unknowns[i].trip = trip;
  q->system.unknown_count++;
  const IrcOp *loop = irc_loop_of(value);
  if (loop) bound(q, irc_scf_for_lower_bound(loop), value, trip, 0);
  if (loop) bound(q, value, irc_scf_for_upper_bound(loop), trip, 1);
  return i;
}

static bool add_terms(Question *q, IrcConstraint *constraint, IrcValue *value, int trip, int64_t sign) {
  IrcLinear linear = irc_linear(value);
  constraint->constant += sign * linear.constant;
  for (size_t i = 0; i < linear.count; i++) {
    size_t unknown = unknown_for(q, linear.terms[i].value, trip);
    if (unknown == SIZE_MAX) return false;
    constraint->factors[unknown] += sign * linear.terms[i].factor;
  }
  return true;
}

// Whether `later` may touch the element that `earlier` does: on a later trip if `is_ordered`, and otherwise on any.
static bool may_meet(const IrcOp *loop, IrcValues earlier, IrcValues later, bool is_ordered) {
  Question q;
  q.loop = loop;
  q.system.count = q.system.unknown_count = 0;
  IrcConstraint order = {.constant = -1};
  if (is_ordered && add_terms(&q, &order, irc_loop_variable(loop), 1, 1) &&
      add_terms(&q, &order, irc_loop_variable(loop), 0, -1))
    irc_add_constraint(&q.system, order);
  for (size_t dim = 0; dim < earlier.count; dim++) {
    IrcConstraint same = {.is_equality = true};
    if (add_terms(&q, &same, earlier.items[dim], 0, 1) && add_terms(&q, &same, later.items[dim], 1, -1))
      irc_add_constraint(&q.system, same);
  }
  return !irc_has_no_solution(&q.system);
}

bool irc_never_meet(const IrcOp *loop, const IrcOp *a, const IrcOp *b) {
  if (!is_load_or_store(a) || !is_load_or_store(b)) return false;
  IrcAccess x = irc_access(a), y = irc_access(b);
  return x.buffer == y.buffer && has_distinct_elements(x.buffer) && !may_meet(loop, x.indices, y.indices, false);
}

// The usual cases, which need no algebra: each trip has its own subscript, or every trip has the same element.
static bool share_variable(const IrcOp *loop, IrcValues x, IrcValues y) {
  for (size_t dim = 0; dim < x.count; dim++)
    if (x.items[dim] == irc_loop_variable(loop) && y.items[dim] == irc_loop_variable(loop)) return true;
  return false;
}

static bool ignores_trip(const IrcOp *loop, IrcValues subscripts) {
  for (size_t dim = 0; dim < subscripts.count; dim++)
    if (subscripts.items[dim] == irc_loop_variable(loop) || !subscripts.items[dim]->is_argument) return false;
  return true;
}

bool irc_trips_are_independent(IrcContext *ctx, const IrcOp *loop) {
  IrcOps accesses = {0};
  if (loop->result_count || !irc_loop_of(irc_loop_variable(loop)) || !irc_collect_accesses(ctx, loop, &accesses))
    return false;
  for (size_t i = 0; i < accesses.count; i++) {
    IrcAccess store = irc_access(accesses.items[i]);
    if (store.stored && ignores_trip(loop, store.indices)) return false;
    for (size_t j = 0; store.stored && j < accesses.count; j++) {
      IrcAccess other = irc_access(accesses.items[j]);
      if (other.buffer != store.buffer || (other.stored && j < i) || share_variable(loop, store.indices, other.indices))
        continue;
      if (may_meet(loop, store.indices, other.indices, true) ||
          (i != j && may_meet(loop, other.indices, store.indices, true)))
        return false;
    }
  }
  return true;
}
