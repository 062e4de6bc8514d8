// Turns each linalg.generic on memrefs that is large enough into a kernel: a function with scheduled loops.
// A reduction takes with it the op that starts its sums and the one that finishes them.
#include "compiler/analysis/alias.h"
#include "compiler/analysis/conflict.h"
#include "compiler/dialect/low/low.h"
#include "compiler/dialect/memref_ops.h"
#include "compiler/dialect/scf/build.h"
#include "compiler/ir/affine.h"
#include "compiler/transform/linalg/byte_product.h"
#include "compiler/transform/linalg/contraction.h"
#include "compiler/transform/linalg/factors.h"
#include "compiler/transform/linalg/schedule.h"
#include "compiler/transform/outline.h"
#include "compiler/transform/overlap.h"
#include "compiler/transform/passes.h"

enum { FURTHEST_PARTNER = 48 };  // In ops.

typedef struct {
  IrcContext *ctx;
  IrcTable kernels, packed_weights;
} Tiler;

static bool are_in_step(const IrcOp *generic, size_t i, size_t j) {
  return generic->operands[i] == generic->operands[j] &&
         irc_linalg_maps(generic).items[i] == irc_linalg_maps(generic).items[j];
}

// Whether operand `other` may see what the generic writes to `output`, other than by reading an element just before.
static bool may_clash(const IrcOp *generic, size_t output, size_t other) {
  if (irc_is_marked_disjoint(generic) || other >= output) return false;
  bool is_harmless =
      are_in_step(generic, output, other) && !irc_is_destination(generic, other) && !irc_has_reductions(generic);
  return !is_harmless && irc_is_memref(generic->operands[other]->type) &&
         irc_may_overlap(generic->operands[output], generic->operands[other]);
}

static bool needs_overlap_test(const IrcOp *generic) {
  for (size_t i = irc_linalg_generic_inputs(generic).count; i < generic->operand_count; i++)
    for (size_t j = 0; j < generic->operand_count; j++)
      if (may_clash(generic, i, j)) return true;
  return false;
}

// The run-time test that no operands clash.
static IrcValue *build_overlap_test(IrcBuilder *b, const IrcOp *generic) {
  IrcValue *test = NULL;
  for (size_t i = irc_linalg_generic_inputs(generic).count; i < generic->operand_count; i++)
    for (size_t j = 0; j < generic->operand_count; j++)
      if (may_clash(generic, i, j)) test = irc_and_apart(b, test, generic->operands[i], generic->operands[j]);
  return test;
}

static bool only_reads_operands(const IrcOp *generic) {
  IRC_WALK(op, generic) {
    if (irc_own_effects(op)) return false;
  }
  return true;
}

// Whether `generic` can be done just before `target` instead. The frees that must then wait are appended to `frees`.
static bool can_sink(IrcContext *ctx, const IrcOp *generic, const IrcOp *target, IrcOps *frees) {
  for (IrcOp *op = generic->next; op != target; op = op->next) {
    if (op->id == IRC_OP_MEMREF_DEALLOC) IRC_PUSH(&ctx->scratch, frees, op);
    else if ((op->region_count && op->id != IRC_OP_LINALG_GENERIC) || irc_may_conflict(generic, op)) return false;
  }
  return true;
}

// Whether `op` is elementwise, and goes through `sums` in one way, once.
static bool is_partner(IrcContext *ctx, const IrcOp *op, const IrcValue *sums) {
  size_t first = 0;
  if (op->id != IRC_OP_LINALG_GENERIC || !irc_can_be_nest(ctx, op) || irc_has_reductions(op)) return false;
  while (first < op->operand_count && op->operands[first] != sums) first++;
  if (first == op->operand_count || !irc_visits_each_once(op, first)) return false;
  for (size_t i = first; i < op->operand_count; i++)
    if (op->operands[i] == sums && !are_in_step(op, first, i)) return false;
  return only_reads_operands(op) && !needs_overlap_test(op);
}

// The nearest op before or after that has `sums` as an operand.
static IrcOp *nearest_user(IrcOp *generic, const IrcValue *sums, bool is_after) {
  IrcOp *op = generic;
  for (size_t distance = 0; distance < FURTHEST_PARTNER && (op = is_after ? op->next : op->previous); distance++)
    for (size_t i = 0; i < op->operand_count && !irc_has_trait(op, IRC_TRAIT_INSPECTS); i++)
      if (op->operands[i] == sums) return op;
  return NULL;
}

typedef struct {
  IrcOp *start, *main, *finish;
  bool is_tested;  // Its operands may overlap. That is asked before any kernel's call lets their addresses escape.
} Group;

static bool covers_its_output(const IrcOp *generic) {
  IrcAffines exprs = IRC_LAST(irc_linalg_maps(generic))->exprs;
  for (size_t dim = 0; dim < exprs.count; dim++) {
    if (!exprs.items[dim]->has_dims && IRC_LAST(irc_operands(generic))->type->shape.items[dim] != 1) return false;
    for (size_t earlier = 0; earlier < dim; earlier++)
      if (exprs.items[dim]->has_dims && exprs.items[earlier] == exprs.items[dim]) return false;
  }
  return true;
}

// Moves `op` down to just before `target`, and the frees in between to after `last`.
static bool sink(IrcContext *ctx, IrcOp *op, IrcOp *target, IrcOp *last) {
  IrcOps frees = {0};
  if (!can_sink(ctx, op, target, &frees)) return false;
  irc_op_move(op, target->block, target);
  while (frees.count) irc_op_move(IRC_POP(&frees), last->block, last->next);
  return true;
}

// `taken` has the ops that are in other groups.
static Group gather(IrcContext *ctx, IrcOp *main, const IrcTable *taken) {
  Group group = {.main = main};
  IrcValue *sums = IRC_LAST(irc_operands(main));
  if (irc_linalg_generic_outputs(main).count != 1 || !covers_its_output(main) || !only_reads_operands(main) ||
      needs_overlap_test(main))
    return group;
  IrcOp *start = nearest_user(main, sums, false), *finish = nearest_user(main, sums, true);
  if (finish && !irc_map_get(taken, finish) && is_partner(ctx, finish, sums) &&
      !irc_may_conflict_beside(main, finish, sums) && sink(ctx, main, finish, finish))
    group.finish = finish;
  if (start && !irc_map_get(taken, start) && is_partner(ctx, start, sums) &&
      irc_linalg_generic_outputs(start).count == 1 && IRC_LAST(irc_operands(start)) == sums &&
      !irc_may_conflict_beside(start, main, sums) && !(group.finish && irc_may_conflict_beside(start, finish, sums)) &&
      sink(ctx, start, main, group.finish ? finish : main))
    group.start = start;
  return group;
}

// Whether anything but the finish stage reads what the main one computes.
static bool needs_sums(Group group) {
  IrcValue *sums = IRC_LAST(irc_operands(group.main));
  if (!group.finish) return true;
  for (size_t i = irc_linalg_generic_inputs(group.finish).count; i < group.finish->operand_count; i++)
    if (group.finish->operands[i] == sums) return false;
  if (!group.start || !irc_overwrites(group.start, group.start->operand_count - 1) ||
      !irc_defined_by(sums, IRC_OP_MEMREF_ALLOC))
    return true;
  IRC_FOR_USES(use, sums) {
    const IrcOp *user = use->user;
    bool is_member = user == group.main || user == group.finish ||
                     (user == group.start && irc_is_destination(user, irc_use_index(use)));
    if (!is_member && user->id != IRC_OP_MEMREF_DEALLOC && !irc_has_trait(user, IRC_TRAIT_INSPECTS)) return true;
  }
  return false;
}

static void call_kernel(Tiler *tiler, IrcBuilder *b, Group group) {
  IrcNest nest = irc_nest(b, group.start, group.main, group.finish, needs_sums(group));
  irc_merge_loops(b, &nest);
  IrcBuilder kernel = irc_begin_kernel(b);
  const char *kind = irc_schedule_byte_product(b, &kernel, &nest, &tiler->packed_weights) ? "byte_product"
                     : irc_schedule_contraction(b, &kernel, &nest, &tiler->packed_weights)
                         ? "contraction"
                         : irc_schedule_nest(&kernel, &nest);

  IrcKernelSource source = {.kind = kind};
  if (group.start) IRC_PUSH(&b->ctx->scratch, &source.generics, group.start);
  IRC_PUSH(&b->ctx->scratch, &source.generics, group.main);
  if (group.finish) IRC_PUSH(&b->ctx->scratch, &source.generics, group.finish);
  irc_call_kernel(b, &kernel, source, &tiler->kernels);
}

static void replace_group(Tiler *tiler, Group group) {
  IrcBuilder b = irc_builder_before(tiler->ctx, group.main), inside;
  IrcValue *are_apart = group.is_tested ? build_overlap_test(&b, group.main) : NULL;
  if (are_apart) {
    IrcOp *branch = irc_begin_if(&b, are_apart, IRC_NO_TYPES, &inside);
    inside.before = irc_scf_yield(&inside, IRC_NO_VALUES);
    call_kernel(tiler, &inside, group);
    inside = irc_begin_block(&b, irc_scf_if_else_region(branch), IRC_NO_TYPES);
    irc_op_move(group.main, inside.block, irc_scf_yield(&inside, IRC_NO_VALUES));
    return;
  }
  call_kernel(tiler, &b, group);
  if (group.start) irc_op_erase(group.start);
  if (group.finish) irc_op_erase(group.finish);
  irc_op_erase(group.main);
}

IrcStatus irc_tile_linalg(IrcContext *ctx, IrcOp *module) {
  if (!irc_may_have_op(ctx, IRC_OP_LINALG_GENERIC)) return IRC_OK;
  IrcArena arena = irc_arena(ctx->heap);
  Tiler tiler = {ctx, {.arena = &arena}, {.arena = &arena}};
  IrcOps generics = {0};
  IRC_WALK(op, module) {
    if (op->id == IRC_OP_LINALG_GENERIC && !irc_any_is_tensor(irc_operands(op)) && irc_can_be_nest(ctx, op))
      IRC_PUSH(&arena, &generics, op);
  }
  for (size_t i = generics.count; i--;)
    if (!irc_is_byte_product(ctx, generics.items[i])) irc_precompute_factors(ctx, generics.items[i], &arena, &generics);
  // Every group is found before any is replaced, since nothing can move past a call.
  IRC_LIST(Group) groups = {0};
  IrcTable grouped = {.arena = &arena};
  for (size_t i = 0; i < generics.count; i++) {
    if (!irc_has_reductions(generics.items[i])) continue;
    Group group = gather(ctx, generics.items[i], &grouped);
    IRC_PUSH(&arena, &groups, group);
    irc_map_put(&grouped, group.main, group.main);
    if (group.start) irc_map_put(&grouped, group.start, group.main);
    if (group.finish) irc_map_put(&grouped, group.finish, group.main);
  }
  for (size_t i = 0; i < generics.count; i++)
    if (!irc_map_get(&grouped, generics.items[i])) IRC_PUSH(&arena, &groups, (Group){.main = generics.items[i]});
  for (size_t i = 0; i < groups.count; i++) groups.items[i].is_tested = needs_overlap_test(groups.items[i].main);
  for (size_t i = 0; i < groups.count; i++) {
    IrcArenaMark mark = irc_arena_mark(&ctx->scratch);
    replace_group(&tiler, groups.items[i]);
    irc_arena_release(&ctx->scratch, mark);
  }
  irc_arena_free(&arena);
  return IRC_OK;
}
