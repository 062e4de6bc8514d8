// Builds a schedule from the steps of band.h. They work on a copy of the loop's body, so legality is asked of the nest
// as it really stands before the lanes are written out, and a schedule that fails leaves no trace.
#include "compiler/dialect/arith/build.h"
#include "compiler/dialect/low/low.h"
#include "compiler/ir/effects.h"
#include "compiler/transform/loops/band.h"
#include "compiler/transform/promote_reductions.h"

enum { ANY_DEPTH = 64, FEWEST_PROMOTED_TRIPS = 8, HUGE_BOUND = 1 << 24 };

// A schedule being built.
typedef struct {
  IrcContext *ctx;
  const IrcStripSchedule *schedule;
  IrcValue *trips;  // How many of the loop's trips the strips take.
  IrcOp *lanes;
  IrcOps inner;  // The ops directly in `lanes` that are to be shared.
  IrcLockstep lockstep;
} Band;

IrcOps irc_inner_nests(IrcContext *ctx, const IrcOp *loop) {
  IrcOps nests = {0};
  IRC_FOR_OPS(op, irc_loop_body(loop)) {
    if (op->id == IRC_OP_SCF_FOR || irc_has_inner_loop(op)) IRC_PUSH(&ctx->scratch, &nests, op);
  }
  return nests;
}

static IrcValue *unless(IrcBuilder *b, IrcValue *condition, IrcValue *trips) {
  IrcValue *zero = irc_const_index(b, 0);
  return irc_arith_select(b, condition, zero, trips);
}

// A loop that makes no trip may have any bounds at all. Skewing would overflow on them, and fusion run all the way
// there.
static IrcValue *unless_huge(IrcBuilder *b, IrcValue *bound, IrcValue *trips) {
  int64_t known;
  if (irc_match_int(bound, &known) && known >= -HUGE_BOUND && known <= HUGE_BOUND) return trips;

  IrcValue *is_low = irc_arith_cmpi(b, bound, irc_const_index(b, -HUGE_BOUND), IRC_CMPI_SLT);
  IrcValue *is_high = irc_arith_cmpi(b, bound, irc_const_index(b, HUGE_BOUND), IRC_CMPI_SGT);
  return unless(b, irc_arith_ori(b, is_low, is_high), trips);
}

static bool is_chosen(const IrcStripSchedule *schedule, size_t nest) {
  return nest >= schedule->first && nest < schedule->end;
}

static void strip_mine(Band *band, IrcOp *loop) {
  const IrcStripSchedule *schedule = band->schedule;
  IrcBuilder b = irc_builder_before(band->ctx, loop);
  IrcValue *trips = irc_count_trips(&b, irc_scf_for_lower_bound(loop), irc_scf_for_upper_bound(loop));
  if (!schedule->has_short_strip) trips = irc_whole_strips(&b, trips, schedule->lanes);

  IrcOps nests = irc_inner_nests(band->ctx, loop);
  for (size_t i = 0; schedule->skews && i < nests.count; i++) {
    if (!is_chosen(schedule, i)) continue;
    trips = unless_huge(&b, irc_scf_for_lower_bound(nests.items[i]), trips);
    trips = unless_huge(&b, irc_scf_for_upper_bound(nests.items[i]), trips);
  }

  band->trips = trips;
  band->lanes = irc_strip_mine(&b, loop, trips, schedule->lanes);
}

static void find_inner(Band *band) {
  IrcOps nests = irc_inner_nests(band->ctx, band->lanes);
  for (size_t i = 0; i < nests.count; i++)
    if (is_chosen(band->schedule, i)) IRC_PUSH(&band->ctx->scratch, &band->inner, nests.items[i]);
}

static bool hoist(Band *band) {
  IrcOp *inner = band->inner.items[0], *first = inner->block->first;
  while (irc_is_speculatable(first)) first = first->next;
  if (first == inner || !irc_can_hoist(band->ctx, inner, first)) return false;

  irc_op_move(inner, inner->block, first);
  return true;
}

static bool fuse_and_skew(Band *band) {
  IrcInts shifts = {0};
  if (!irc_find_shifts(band->ctx, band->lanes, band->inner, &shifts)) return false;
  IrcOp *fused = irc_fuse(band->ctx, band->inner, shifts);
  band->inner.items[0] = fused;
  band->inner.count = 1;

  int64_t factor;
  if (!irc_find_skew(band->ctx, band->lanes, fused, &factor) || !factor) return false;
  irc_skew(band->ctx, fused, irc_loop_variable(band->lanes), factor);
  return true;
}

// A sum that a loop carries goes to a local array, which the C compiler knows to overlap nothing, and may keep in
// registers. The loop may get a guard around it.
static void promote_sums(Band *band) {
  IrcOps loops = {0};
  IRC_WALK(op, band->lanes) {
    if (op->id == IRC_OP_SCF_FOR && !op->result_count && !irc_has_inner_loop(op) &&
        irc_estimate_loop(op) >= FEWEST_PROMOTED_TRIPS)
      IRC_PUSH(&band->ctx->scratch, &loops, op);
  }
  for (size_t i = 0; i < loops.count; i++) irc_promote_among_distinct_memrefs(band->ctx, loops.items[i]);

  for (size_t i = 0; i < band->inner.count; i++)
    while (irc_parent(band->inner.items[i]) != band->lanes) band->inner.items[i] = irc_parent(band->inner.items[i]);
}

// The trial and the real thing must come out the same, so this depends on nothing but the loop and the schedule.
static bool build(Band *band, IrcOp *loop) {
  const IrcStripSchedule *schedule = band->schedule;
  size_t depth = schedule->kind == IRC_TILE_IN_TIME ? 1 : ANY_DEPTH;
  strip_mine(band, loop);
  find_inner(band);

  if (schedule->hoists_loop && !hoist(band)) return false;
  if (schedule->skews && !fuse_and_skew(band)) return false;
  for (size_t i = 0; !schedule->has_short_strip && i < band->inner.count; i++)
    irc_align(band->ctx, band->lanes, schedule->lanes, band->inner.items[i], depth);
  if (schedule->kind == IRC_INTERCHANGE) promote_sums(band);
  return irc_begin_lockstep(band->ctx, band->lanes, band->inner, depth, &band->lockstep);
}

bool irc_can_make_strips(IrcContext *ctx, IrcOp *loop, const IrcStripSchedule *schedule) {
  IrcArenaMark mark = irc_arena_mark(&ctx->scratch);
  const IrcOp *previous = loop->previous;
  Band band = {.ctx = ctx, .schedule = schedule};
  bool is_legal = build(&band, loop) && (schedule->kind == IRC_UNROLL_AND_JAM || irc_can_interchange(&band.lockstep)) &&
                  irc_lockstep_is_legal(&band.lockstep, schedule->kind == IRC_INTERCHANGE);

  while (loop->previous != previous) irc_op_erase(loop->previous);
  irc_arena_release(&ctx->scratch, mark);
  return is_legal;
}

// The bound that shows the loop to be a part of the original one is for the analysis.
static void leave_the_rest(IrcContext *ctx, IrcOp *loop, IrcValue *trips) {
  IrcBuilder b = irc_builder_before(ctx, loop);
  IrcValue *lower = irc_scf_for_lower_bound(loop), *end = irc_add_indices(&b, lower, trips);
  irc_set_operand(loop, IRC_SCF_FOR_LOWER_BOUND, irc_larger_bound(&b, lower, end));
}

IrcOp *irc_make_strips(IrcContext *ctx, IrcOp *loop, const IrcStripSchedule *schedule, bool yields_to_threads) {
  Band band = {.ctx = ctx, .schedule = schedule};
  build(&band, loop);
  IrcOp *strips = irc_parent(band.lanes);

  if (yields_to_threads) {
    IrcBuilder b = irc_builder_before(ctx, strips);
    band.trips = unless(&b, irc_apply_runtime(&b, "irc_has_threads", IRC_NO_VALUES, irc_i1_type(ctx)), band.trips);
    irc_set_operand(strips, IRC_SCF_FOR_UPPER_BOUND, band.trips);
  }

  if (schedule->has_short_strip) {
    irc_op_erase(loop);
  } else {
    IrcBuilder b = irc_builder_before(ctx, band.lanes);
    irc_set_operand(band.lanes, IRC_SCF_FOR_UPPER_BOUND, irc_const_index(&b, schedule->lanes));
    leave_the_rest(ctx, loop, band.trips);
  }

  if (schedule->kind == IRC_UNROLL_AND_JAM) irc_unroll_and_jam(&band.lockstep, schedule->lanes);
  else irc_interchange(&band.lockstep, schedule->lanes, schedule->has_short_strip);
  return strips;
}
