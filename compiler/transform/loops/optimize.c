// Reorders nests of scf.for for the cache and the vector units, and gives threads to those that have enough work.
#include "compiler/analysis/alias.h"
#include "compiler/dialect/low/low.h"
#include "compiler/dialect/scf/build.h"
#include "compiler/transform/loop_building.h"
#include "compiler/transform/loops/loops.h"
#include "compiler/transform/overlap.h"
#include "compiler/transform/passes.h"

enum { LARGE = 1 << 9, LEAST_WORK = 1 << 10, MOST_OVERLAP_TESTS = 32 };

bool irc_has_inner_loop(const IrcOp *op) {
  IRC_WALK(inner, op) {
    if (inner->id == IRC_OP_SCF_FOR) return true;
  }
  return false;
}

int64_t irc_estimate_loop(const IrcOp *loop) {
  int64_t lower, upper, step;
  if (!irc_match_int(irc_scf_for_upper_bound(loop), &upper) || upper != (int32_t)upper) return LARGE;
  if (!irc_match_int(irc_scf_for_lower_bound(loop), &lower) || lower != (int32_t)lower) lower = upper / 2;
  if (!irc_match_int(irc_scf_for_step(loop), &step) || step < 1) step = 1;
  return upper > lower ? (upper - lower - 1) / step + 1 : 0;
}

int64_t irc_estimate_nest(const IrcOp *loop) {
  int64_t deepest = 1;
  IRC_FOR_OPS(op, irc_loop_body(loop)) {
    int64_t inner = op->id == IRC_OP_SCF_FOR ? irc_estimate_nest(op) : 1;
    if (inner > deepest) deepest = inner;
  }
  deepest *= irc_estimate_loop(loop);
  return deepest < INT32_MAX ? deepest : INT32_MAX;
}

// The outermost loop whose accesses are all known.
typedef struct {
  IrcContext *ctx;
  IrcOp *loop;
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

static void optimize(Root *root, IrcOp *loop, bool may_have_threads) {
  IrcContext *ctx = root->ctx;
  bool is_nest = irc_has_inner_loop(loop) && irc_estimate_nest(loop) >= LEAST_WORK;
  int64_t work = work_per_trip(loop);
  if (is_nest && irc_is_worth_raising(ctx, loop)) {
    test_suspects(root);
    irc_raise(ctx, loop);
  } else if (is_nest && irc_is_worth_sinking(ctx, loop)) {
    test_suspects(root);
    IrcOp *strips = irc_sink(ctx, loop);
    if (may_have_threads) irc_offer_threads(ctx, irc_loop_variable(strips), work);
  } else {
    // An innermost loop may be entered too often to ask each time whether it is long.
    bool has_threads = may_have_threads && (is_nest || loop == root->loop) && irc_trips_are_independent(ctx, loop);
    IRC_FOR_OPS(op, irc_loop_body(loop)) {
      if (is_nest && op->id == IRC_OP_SCF_FOR) optimize(root, op, may_have_threads && !has_threads);
    }
    // Threads alone are not worth a second copy of the nest.
    if (has_threads && !root->suspects.count) irc_offer_threads(ctx, irc_loop_variable(loop), work);
  }
}

static void optimize_inside(IrcContext *ctx, const IrcOp *parent, bool is_in_loop, bool may_have_threads) {
  IRC_FOR_INNER_BLOCKS(block, parent) {
    IRC_FOR_OPS(op, block) {
      if (!op->region_count || (!irc_has_inner_loop(op) && (is_in_loop || op->result_count || block->previous)))
        continue;
      IrcArenaMark mark = irc_arena_mark(&ctx->scratch);
      IrcOps accesses = {0};
      Root root = {.ctx = ctx, .loop = op};
      bool is_root = op->id == IRC_OP_SCF_FOR && irc_collect_accesses(ctx, op, &accesses) &&
                     (root.suspects = suspects_among(ctx, accesses)).count / 2 <= MOST_OVERLAP_TESTS;
      if (is_root) optimize(&root, op, may_have_threads);
      else
        optimize_inside(ctx, op, is_in_loop || irc_has_trait(op, IRC_TRAIT_LOOP),
                        may_have_threads && !irc_has_trait(op, IRC_TRAIT_PARALLEL));
      irc_arena_release(&ctx->scratch, mark);
    }
  }
}

static void optimize_function(IrcContext *ctx, IrcArena *arena, IrcOp *function) {
  (void)arena;
  optimize_inside(ctx, function, false, true);
}

IrcStatus irc_optimize_loops(IrcContext *ctx, IrcOp *module) {
  return irc_may_have_op(ctx, IRC_OP_MEMREF_STORE) ? irc_run_on_functions(ctx, module, optimize_function) : IRC_OK;
}
