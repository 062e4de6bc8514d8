#include "compiler/transform/linalg/stages.h"

#include "compiler/analysis/alias.h"
#include "compiler/analysis/conflict.h"
#include "compiler/dialect/memref_ops.h"
#include "compiler/ir/affine.h"
#include "compiler/transform/overlap.h"

enum { FURTHEST_PARTNER = 48 };  // In ops.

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

bool irc_needs_overlap_test(const IrcOp *generic) {
  for (size_t i = irc_linalg_generic_inputs(generic).count; i < generic->operand_count; i++)
    for (size_t j = 0; j < generic->operand_count; j++)
      if (may_clash(generic, i, j)) return true;
  return false;
}

IrcValue *irc_build_overlap_test(IrcBuilder *b, const IrcOp *generic) {
  IrcValue *test = NULL;
  for (size_t i = irc_linalg_generic_inputs(generic).count; i < generic->operand_count; i++)
    for (size_t j = 0; j < generic->operand_count; j++)
      if (may_clash(generic, i, j)) test = irc_and_apart(b, test, generic->operands[i], generic->operands[j]);
  return test;
}

bool irc_only_reads_operands(const IrcOp *generic) {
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
  if (op->id != IRC_OP_LINALG_GENERIC || !irc_has_nest_form(ctx, op) || irc_has_reductions(op)) return false;
  while (first < op->operand_count && op->operands[first] != sums) first++;
  if (first == op->operand_count || !irc_visits_each_once(op, first)) return false;
  for (size_t i = first; i < op->operand_count; i++)
    if (op->operands[i] == sums && !are_in_step(op, first, i)) return false;
  return irc_only_reads_operands(op) && !irc_needs_overlap_test(op);
}

// The nearest op before or after that has `sums` as an operand.
static IrcOp *nearest_user(IrcOp *generic, const IrcValue *sums, bool is_after) {
  IrcOp *op = generic;
  for (size_t distance = 0; distance < FURTHEST_PARTNER && (op = is_after ? op->next : op->previous); distance++)
    for (size_t i = 0; i < op->operand_count && !irc_has_trait(op, IRC_TRAIT_INSPECTS); i++)
      if (op->operands[i] == sums) return op;
  return NULL;
}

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

IrcStages irc_gather_stages(IrcContext *ctx, IrcOp *main, const IrcTable *taken) {
  IrcStages stages = {.main = main};
  IrcValue *sums = IRC_LAST(irc_operands(main));
  if (irc_linalg_generic_outputs(main).count != 1 || !covers_its_output(main) || !irc_only_reads_operands(main) ||
      irc_needs_overlap_test(main))
    return stages;
  IrcOp *start = nearest_user(main, sums, false), *finish = nearest_user(main, sums, true);
  if (finish && !irc_map_get(taken, finish) && is_partner(ctx, finish, sums) &&
      !irc_may_conflict_beside(main, finish, sums) && sink(ctx, main, finish, finish))
    stages.finish = finish;
  if (start && !irc_map_get(taken, start) && is_partner(ctx, start, sums) &&
      irc_linalg_generic_outputs(start).count == 1 && IRC_LAST(irc_operands(start)) == sums &&
      !irc_may_conflict_beside(start, main, sums) && !(stages.finish && irc_may_conflict_beside(start, finish, sums)) &&
      sink(ctx, start, main, stages.finish ? finish : main))
    stages.start = start;
  return stages;
}

// Whether anything but the finish stage reads what the main one computes.
static bool needs_sums(IrcStages stages) {
  IrcValue *sums = IRC_LAST(irc_operands(stages.main));
  if (!stages.finish) return true;
  for (size_t i = irc_linalg_generic_inputs(stages.finish).count; i < stages.finish->operand_count; i++)
    if (stages.finish->operands[i] == sums) return false;
  if (!stages.start || !irc_overwrites(stages.start, stages.start->operand_count - 1) ||
      !irc_defined_by(sums, IRC_OP_MEMREF_ALLOC))
    return true;
  IRC_FOR_USES(use, sums) {
    const IrcOp *user = use->user;
    bool is_member = user == stages.main || user == stages.finish ||
                     (user == stages.start && irc_is_destination(user, irc_use_index(use)));
    if (!is_member && user->id != IRC_OP_MEMREF_DEALLOC && !irc_has_trait(user, IRC_TRAIT_INSPECTS)) return true;
  }
  return false;
}

IrcNest irc_nest_of_stages(IrcBuilder *b, IrcStages stages) {
  IrcNest nest = irc_nest(b, stages.start, stages.main, stages.finish, needs_sums(stages));
  nest.hole = stages.hole;
  return nest;
}

void irc_list_stages(IrcContext *ctx, IrcStages stages, IrcOps *generics) {
  if (stages.start) IRC_PUSH(&ctx->scratch, generics, stages.start);
  IRC_PUSH(&ctx->scratch, generics, stages.main);
  if (stages.finish) IRC_PUSH(&ctx->scratch, generics, stages.finish);
}
