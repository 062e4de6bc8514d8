#include "compiler/analysis/dependence.h"

#include "compiler/analysis/instances.h"
#include "compiler/dialect/memref_ops.h"
#include "compiler/ir/effects.h"

// Accesses are compared in pairs, once for each loop around them.
enum { MOST_ACCESSES = 128, MOST_OPS = 1024 };

static const IrcRange DISTANCES[] = {
    [IRC_FORWARD] = {1, INT64_MAX}, [IRC_SAME_TRIP] = {0, 0}, [IRC_BACKWARD] = {INT64_MIN, -1}};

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

static void begin_meeting(IrcInstances *pair, const IrcOp *loop, const IrcOp *source, const IrcOp *sink) {
  IrcValues from = irc_access(source).indices, to = irc_access(sink).indices;
  irc_begin_instances(pair, loop, source, sink);
  for (size_t dim = 0; dim < from.count; dim++)
    irc_require_difference(pair, from.items[dim], to.items[dim], DISTANCES[IRC_SAME_TRIP]);
}

static void begin_dependence(IrcInstances *pair, const IrcDependence *dependence) {
  begin_meeting(pair, dependence->levels[0].loop, dependence->source, dependence->sink);
  for (size_t i = 0; i < dependence->count; i++) {
    IrcValue *variable = irc_loop_variable(dependence->levels[i].loop);
    if (irc_loop_of(variable))
      irc_require_difference(pair, variable, variable, DISTANCES[dependence->levels[i].direction]);
  }
}

bool irc_may_exist(const IrcDependence *dependence) {
  IrcInstances pair;
  begin_dependence(&pair, dependence);
  return irc_instances_may_exist(&pair);
}

IrcRange irc_distance(const IrcDependence *dependence, const IrcOp *source_loop, const IrcOp *sink_loop) {
  IrcInstances pair;
  begin_dependence(&pair, dependence);
  return irc_range_of_difference(&pair, irc_loop_variable(source_loop), irc_loop_variable(sink_loop));
}

// A direction for which there is no room is dropped, which only admits more pairs.
IrcDependence irc_with_direction(IrcDependence dependence, const IrcOp *loop, IrcDirection direction) {
  if (dependence.count == IRC_MOST_DIRECTIONS) return dependence;
  dependence.levels[dependence.count].loop = loop;
  dependence.levels[dependence.count++].direction = direction;
  return dependence;
}

// The usual case, which needs no algebra: two subscripts differ by a constant, and no inner loop changes them.
static bool is_plainly_absent(const IrcOp *loop, IrcValues from, IrcValues to, IrcDirection direction) {
  const IrcValue *variable = irc_loop_variable(loop);
  for (size_t dim = 0; dim < from.count; dim++) {
    IrcLinear gap = irc_linear_difference(from.items[dim], to.items[dim]), subscript = irc_linear(to.items[dim]);
    bool is_plain = !gap.count;
    for (size_t i = 0; is_plain && i < subscript.count; i++)
      is_plain = subscript.terms[i].value == variable || !irc_is_defined_inside(subscript.terms[i].value, loop);
    if (!is_plain) continue;

    int64_t factor = irc_factor_of(&subscript, variable);
    if (factor ? gap.constant % factor : gap.constant) return true;
    if (!factor || !irc_loop_of(variable)) continue;
    int64_t distance = gap.constant / factor;
    if (distance < DISTANCES[direction].least || distance > DISTANCES[direction].most) return true;
  }
  return false;
}

// Stops once it has `wanted` of them.
static IrcDependences find(IrcContext *ctx, const IrcOp *loop, IrcOps accesses, IrcDirection direction, size_t wanted) {
  IrcDependences found = {0};
  for (size_t i = 0; i < accesses.count; i++) {
    IrcAccess source = irc_access(accesses.items[i]);
    for (size_t j = 0; j < accesses.count && found.count < wanted; j++) {
      if (!source.stored && accesses.items[j]->result_count) continue;
      IrcAccess sink = irc_access(accesses.items[j]);
      if (source.buffer != sink.buffer || is_plainly_absent(loop, source.indices, sink.indices, direction)) continue;

      IrcDependence dependence = {accesses.items[i], accesses.items[j], 1, {{loop, direction}}};
      if (irc_may_exist(&dependence)) IRC_PUSH(&ctx->scratch, &found, dependence);
    }
  }
  return found;
}

IrcDependences irc_dependences(IrcContext *ctx, const IrcOp *loop, IrcOps accesses, IrcDirection direction) {
  return find(ctx, loop, accesses, direction, SIZE_MAX);
}

bool irc_trips_are_independent(IrcContext *ctx, const IrcOp *loop) {
  IrcOps accesses = {0};
  return !loop->result_count && irc_loop_of(irc_loop_variable(loop)) && irc_collect_accesses(ctx, loop, &accesses) &&
         !find(ctx, loop, accesses, IRC_FORWARD, 1).count;
}

bool irc_never_meet(const IrcOp *loop, const IrcOp *a, const IrcOp *b) {
  if (!is_load_or_store(a) || !is_load_or_store(b)) return false;
  const IrcValue *memref = irc_access(a).buffer;
  if (memref != irc_access(b).buffer || !has_distinct_elements(memref)) return false;

  IrcInstances pair;
  begin_meeting(&pair, loop, a, b);
  return !irc_instances_may_exist(&pair);
}
