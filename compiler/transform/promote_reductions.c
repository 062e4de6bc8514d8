// An element that a loop updates on every trip is carried in a variable instead. It is loaded once before the
// loop, and, unless something else in the loop may read it, stored once after. An element that an innermost
// loop only reads, in a memref that it writes elsewhere, is loaded once too: a C compiler cannot tell them apart.
#include "compiler/transform/promote_reductions.h"

#include "compiler/analysis/alias.h"
#include "compiler/analysis/conflict.h"
#include "compiler/analysis/dependence.h"
#include "compiler/dialect/arith_ops.h"
#include "compiler/dialect/low/low.h"
#include "compiler/dialect/scf/build.h"
#include "compiler/transform/passes.h"

// Each attempt looks at the whole loop.
enum { MOST_ATTEMPTS = 16 };

static bool is_accessed_by(const IrcOp *store, const IrcOp *op) {
  return op->block == store->block && irc_has_trait(op, IRC_TRAIT_ACCESS) && irc_same_element(op, store);
}

static bool has_fixed_address(const IrcOp *access) {
  for (size_t i = access->result_count ? 0 : 1; i < access->operand_count; i++)
    if (irc_value_block(access->operands[i]) == access->block) return false;
  return true;
}

static IrcOp *load_before(const IrcOp *store) {
  for (IrcOp *op = store->block->first; op != store; op = op->next)
    if (is_accessed_by(store, op)) return op->result_count ? op : NULL;
  return NULL;
}

typedef bool MayConflict(const IrcOp *access, const IrcOp *op);

static bool conflict_in_one_memref(const IrcOp *access, const IrcOp *op) {
  return irc_has_trait(op, IRC_TRAIT_ACCESS) && irc_access(op).buffer == irc_access(access).buffer &&
         !(op->result_count && access->result_count);
}

// Whether `access` could be moved across every op of the loop, other than those that access the same element.
static bool can_leave_loop(const IrcOp *loop, const IrcOp *access, MayConflict *may_conflict) {
  IRC_WALK(op, loop) {
    // The walk comes to the ops inside it.
    if (op->region_count && !irc_own_effects(op)) continue;
    if (!is_accessed_by(access, op) && may_conflict(access, op) && !irc_never_meet(loop, op, access)) return false;
  }
  return true;
}

static bool always_runs(const IrcOp *loop) {
  int64_t lower, upper;
  return irc_match_int(irc_scf_for_lower_bound(loop), &lower) && irc_match_int(irc_scf_for_upper_bound(loop), &upper) &&
         lower < upper && (lower >= 0 || !irc_scf_for_unsigned_cmp(loop));
}

// A loop that makes no trip may name an element that does not exist.
static void guard(IrcContext *ctx, IrcOp *loop) {
  IrcBuilder b = irc_builder_before(ctx, loop), inside;
  IrcTypes types = irc_types_of(ctx, irc_results(loop));
  IrcValue *runs = irc_arith_cmpi(&b, irc_scf_for_lower_bound(loop), irc_scf_for_upper_bound(loop),
                                  irc_scf_for_unsigned_cmp(loop) ? IRC_CMPI_ULT : IRC_CMPI_SLT);
  IrcOp *branch = irc_begin_if(&b, runs, types, &inside);
  for (size_t i = 0; i < types.count; i++) irc_replace_value(&b, loop->results[i], branch->results[i]);
  irc_op_move(loop, inside.block, NULL);
  irc_scf_yield(&inside, irc_results(loop));
  if (!types.count) return;
  inside = irc_begin_block(&b, irc_scf_if_else_region(branch), IRC_NO_TYPES);
  irc_scf_yield(&inside, irc_scf_for_init_args(loop));
}

static void append_operand(IrcContext *ctx, IrcOp *op, size_t segment, IrcValue *value) {
  IrcValues values = irc_segment(op, segment);
  IRC_PUSH(&ctx->scratch, &values, value);
  irc_set_segment(ctx, op, segment, values);
}

static void carry(IrcContext *ctx, IrcOp *loop, IrcOp *load, IrcOp *store, bool sinks_store) {
  IrcBuilder b = irc_builder_before(ctx, loop);
  IrcBlock *body = store->block;
  IrcValue *current = irc_add_argument(ctx, body, irc_result(load)->type);
  IrcValues results = irc_results(loop);
  irc_replace_value(&b, irc_result(load), current);
  irc_op_move(load, loop->block, loop);
  irc_set_name(irc_result(load), irc_str(""));
  IRC_FOR_OPS(op, body) {
    if (!is_accessed_by(store, op)) continue;
    if (op->result_count) irc_replace_op(&b, op, IRC_VALUES(current));
    else current = irc_access(op).stored;
    if (!op->result_count && sinks_store && op != store) irc_op_erase(op);
  }
  append_operand(ctx, loop, IRC_SCF_FOR_INIT_ARGS, irc_result(load));
  append_operand(ctx, body->last, IRC_SCF_YIELD_VALUES, current);
  IRC_PUSH(&ctx->scratch, &results, irc_value_new(ctx, current->type));
  irc_set_results(ctx, loop, results);
  if (!sinks_store) return;
  irc_op_move(store, loop->block, loop->next);
  irc_set_operand(store, 0, IRC_LAST(results));
}

// Whether the loop is an innermost one that stores to the load's memref, but plainly not to its element.
static bool stores_beside(const IrcOp *loop, const IrcOp *load) {
  bool stores = false;
  IRC_FOR_OPS(op, irc_loop_body(loop)) {
    if (op->region_count) return false;
    if (!irc_has_trait(op, IRC_TRAIT_ACCESS) || !irc_access(op).stored || irc_access(op).buffer != load->operands[0])
      continue;
    if (irc_same_element(op, load)) return false;
    stores = true;
  }
  return stores;
}

static void promote(IrcContext *ctx, IrcOp *loop, MayConflict *may_conflict) {
  if (loop->id != IRC_OP_SCF_FOR || irc_dictionary_get(loop->discardable, IRC_PARALLEL_ATTR)) return;
  IrcOps stores = {0}, loads = {0};
  IRC_FOR_OPS(op, irc_scf_for_body(loop)->first) {
    IrcOps *fixed = op->result_count ? &loads : &stores;
    if (irc_has_trait(op, IRC_TRAIT_ACCESS) && has_fixed_address(op) && fixed->count < MOST_ATTEMPTS)
      IRC_PUSH(&ctx->scratch, fixed, op);
  }

  bool is_guarded = always_runs(loop);
  for (size_t i = 0; i < stores.count; i++) {
    IrcOp *store = stores.items[i], *load = store->block ? load_before(store) : NULL;
    if (!load || !can_leave_loop(loop, load, may_conflict)) continue;
    if (!is_guarded) guard(ctx, loop);
    is_guarded = true;
    carry(ctx, loop, load, store, can_leave_loop(loop, store, may_conflict));
  }

  for (size_t i = 0; i < loads.count; i++) {
    IrcOp *load = loads.items[i];
    if (load->id != IRC_OP_MEMREF_LOAD || load->block != irc_loop_body(loop) || !stores_beside(loop, load) ||
        !can_leave_loop(loop, load, may_conflict))
      continue;
    if (!is_guarded) guard(ctx, loop);
    is_guarded = true;
    irc_op_move(load, loop->block, loop);
  }
}

void irc_promote_among_distinct_memrefs(IrcContext *ctx, IrcOp *loop) { promote(ctx, loop, conflict_in_one_memref); }

static void promote_in_loop(IrcContext *ctx, IrcOp *loop) { promote(ctx, loop, irc_may_conflict); }

IrcStatus irc_promote_reductions(IrcContext *ctx, IrcOp *module) {
  if (irc_may_have_op(ctx, IRC_OP_SCF_FOR) && irc_may_have_trait(ctx, IRC_TRAIT_ACCESS))
    irc_visit_inside_out(ctx, module, promote_in_loop);
  return IRC_OK;
}
