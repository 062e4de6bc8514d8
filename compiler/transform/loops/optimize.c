// Reorders nests of scf.for for the cache and the vector units, and gives threads to those that have enough work.
#include "compiler/analysis/alias.h"
#include "compiler/dialect/low/low.h"
#include "compiler/dialect/scf/build.h"
#include "compiler/rewrite/canonicalize.h"
#include "compiler/transform/loop_building.h"
#include "compiler/transform/loops/band.h"
#include "compiler/transform/overlap.h"
#include "compiler/transform/passes.h"
#include "compiler/transform/promote_reductions.h"

enum { LEAST_WORK = 1 << 10, FEWEST_HOT_TRIPS = 16, MOST_OVERLAP_TESTS = 32 };

// The outermost loop whose accesses are all known.
typedef struct {
  IrcContext *ctx;
  IrcOp *loop;
  bool *has_changed;   // Of the function.
  IrcValues suspects;  // Pairs of its memrefs that may overlap, until they have been tested.
} Root;

static IrcValues suspects_among(IrcContext *ctx, IrcOps accesses) {
  IrcValues memrefs = {0}, suspects = {0};
  for (size_t i = 0; i < accesses.count; i++) {
    IrcValue *memref = irc_access(accesses.items[i]).buffer;
    size_t known = 0;
    while (known < memrefs.count && memrefs.items[known] != memref) known++;
    if (known < memrefs.count) continue;
    for (size_t j = 0; j < memrefs.count; j++) {
      if (!irc_may_overlap(memref, memrefs.items[j]) ||
          !(irc_is_stored_to(accesses, memref) || irc_is_stored_to(accesses, memrefs.items[j])))
        continue;
      IRC_PUSH(&ctx->scratch, &suspects, memref);
      IRC_PUSH(&ctx->scratch, &suspects, memrefs.items[j]);
    }
    IRC_PUSH(&ctx->scratch, &memrefs, memref);
  }
  return suspects;
}

// Before the first change, a copy of the nest is kept for when its memrefs do overlap.
static void test_suspects(Root *root) {
  if (!root->suspects.count) return;
  IrcBuilder b = irc_builder_before(root->ctx, root->loop), inside;
  IrcValue *are_apart = NULL;
  while (root->suspects.count) {
    IrcValue *first = IRC_POP(&root->suspects), *second = IRC_POP(&root->suspects);
    are_apart = irc_and_apart(&b, are_apart, first, second);
  }
  IrcOp *branch = irc_begin_if(&b, are_apart, irc_types_of(b.ctx, irc_results(root->loop)), &inside);
  for (size_t i = 0; i < branch->result_count; i++) irc_replace_value(&b, root->loop->results[i], branch->results[i]);
  irc_op_move(root->loop, inside.block, NULL);
  irc_scf_yield(&inside, irc_results(root->loop));
  inside = irc_begin_block(&b, irc_scf_if_else_region(branch), IRC_NO_TYPES);
  irc_scf_yield(&inside, irc_results(irc_clone_op(&inside, root->loop, &(IrcTable){.arena = &b.ctx->scratch})));
}

static int64_t work_per_trip(const IrcOp *loop) {
  return irc_estimate_work(loop) * (irc_estimate_nest(loop) / (irc_estimate_loop(loop) ? irc_estimate_loop(loop) : 1));
}

// What may still be done to a loop, given what was done to those around it.
typedef struct {
  bool may_have_threads;
  bool is_jammed;  // A second jam would only run out of registers.
} Place;

static void optimize(Root *root, IrcOp *loop, Place place);

static void optimize_inner_loops(Root *root, const IrcOp *parent, Place place) {
  IRC_FOR_INNER_BLOCKS(block, parent) {
    IRC_FOR_OPS(op, block) {
      if (op->id == IRC_OP_SCF_FOR) optimize(root, op, place);
      else optimize_inner_loops(root, op, place);
    }
  }
}

static void begin_change(Root *root) {
  test_suspects(root);
  *root->has_changed = true;
}

static void apply(Root *root, IrcOp *loop, const IrcStripSchedule *schedule, Place place) {
  IrcContext *ctx = root->ctx;
  int64_t work = work_per_trip(loop);
  bool has_threads = place.may_have_threads && irc_trips_are_independent(ctx, loop);
  begin_change(root);

  // A tile in time runs on one thread, where each sweep could have had them all.
  bool yields_to_threads = schedule->kind == IRC_TILE_IN_TIME && place.may_have_threads && !has_threads;
  IrcOp *strips = irc_make_strips(ctx, loop, schedule, yields_to_threads);
  if (has_threads) irc_offer_threads(ctx, irc_loop_variable(strips), work);

  Place in_strips = {place.may_have_threads && !has_threads, .is_jammed = true};
  if (schedule->kind == IRC_UNROLL_AND_JAM) optimize_inner_loops(root, strips, in_strips);
  if (!schedule->has_short_strip) optimize_inner_loops(root, loop, place);
}

static void finish_jammed_loop(IrcContext *ctx, IrcOp *loop) {
  irc_promote_among_distinct_memrefs(ctx, loop);
  int64_t trips = irc_estimate_loop(loop);
  if (trips >= FEWEST_HOT_TRIPS && !irc_can_split_sums(ctx, irc_loop_body(loop), trips) && irc_has_chain(ctx, loop))
    irc_keep_rows_apart(ctx, loop);
}

static void isolate_crossing(Root *root, IrcOp *loop) {
  IrcValue *crossing = loop != root->loop ? irc_choose_crossing(root->ctx, loop) : NULL;
  if (!crossing) return;

  begin_change(root);
  IrcOp *sides[] = {irc_isolate_trip(root->ctx, loop, crossing), loop};
  for (size_t i = 0; i < IRC_COUNT(sides); i++)
    if (irc_trips_are_independent(root->ctx, sides[i])) irc_mark_loop(root->ctx, sides[i], IRC_VECTOR_LOOP_ATTR);
}

static void optimize(Root *root, IrcOp *loop, Place place) {
  IrcContext *ctx = root->ctx;
  bool is_nest = irc_has_inner_loop(loop) && irc_estimate_nest(loop) >= LEAST_WORK;
  IrcStripSchedule schedule;
  if (is_nest && !place.is_jammed && irc_is_worth_raising(ctx, loop)) {
    begin_change(root);
    irc_raise(ctx, loop);
    return;
  }
  if (is_nest && (place.is_jammed ? irc_choose_interchange : irc_choose_strips)(ctx, loop, &schedule)) {
    apply(root, loop, &schedule, place);
    return;
  }

  // An innermost loop may be entered too often to ask each time whether it is long.
  int64_t work = work_per_trip(loop);
  bool has_threads = place.may_have_threads && (is_nest || loop == root->loop) && irc_trips_are_independent(ctx, loop);
  place.may_have_threads = place.may_have_threads && !has_threads;
  if (is_nest) optimize_inner_loops(root, loop, place);
  else if (!irc_has_inner_loop(loop) && place.is_jammed) finish_jammed_loop(ctx, loop);
  else if (!irc_has_inner_loop(loop)) isolate_crossing(root, loop);

  // Threads alone are not worth a second copy of the nest.
  if (has_threads && !root->suspects.count) irc_offer_threads(ctx, irc_loop_variable(loop), work);
}

static void optimize_inside(IrcContext *ctx, const IrcOp *parent, bool is_in_loop, bool may_have_threads,
                            bool *has_changed) {
  IRC_FOR_INNER_BLOCKS(block, parent) {
    IRC_FOR_OPS(op, block) {
      if (!op->region_count || (!irc_has_inner_loop(op) && (is_in_loop || op->result_count || block->previous)))
        continue;
      IrcArenaMark mark = irc_arena_mark(&ctx->scratch);
      IrcOps accesses = {0};
      Root root = {.ctx = ctx, .loop = op, .has_changed = has_changed};
      bool is_root = op->id == IRC_OP_SCF_FOR && irc_collect_accesses(ctx, op, &accesses) &&
                     (root.suspects = suspects_among(ctx, accesses)).count / 2 <= MOST_OVERLAP_TESTS;
      if (is_root) optimize(&root, op, (Place){.may_have_threads = may_have_threads});
      else
        optimize_inside(ctx, op, is_in_loop || irc_has_trait(op, IRC_TRAIT_LOOP),
                        may_have_threads && !irc_has_trait(op, IRC_TRAIT_PARALLEL), has_changed);
      irc_arena_release(&ctx->scratch, mark);
    }
  }
}

// Front ends write `m[i] = max(m[i], x)` as a branch that loads both again, which hides what it is.
static bool has_branching_update(const IrcOp *function) {
  IRC_WALK(op, function) {
    if (op->id == IRC_OP_MEMREF_STORE && irc_defined_by(op->operands[0], IRC_OP_SCF_IF) &&
        irc_parent(op)->id == IRC_OP_SCF_FOR)
      return true;
  }
  return false;
}

static void clean_up(IrcContext *ctx, IrcOp *function) {
  static IrcPass *const PASSES[] = {irc_canonicalize, irc_licm, irc_cse, irc_forward_stores, irc_cse, irc_canonicalize};
  for (size_t i = 0; i < IRC_COUNT(PASSES); i++) (void)PASSES[i](ctx, function);
}

static void optimize_function(IrcContext *ctx, IrcArena *arena, IrcOp *function) {
  (void)arena;
  if (has_branching_update(function)) clean_up(ctx, function);

  bool has_changed = false;
  optimize_inside(ctx, function, false, true, &has_changed);
  if (has_changed) clean_up(ctx, function);
}

IrcStatus irc_optimize_loops(IrcContext *ctx, IrcOp *module) {
  return irc_may_have_op(ctx, IRC_OP_MEMREF_STORE) ? irc_run_on_functions(ctx, module, optimize_function) : IRC_OK;
}
