// The private and reduction clauses.
#include "compiler/dialect/ub_ops.h"
#include "compiler/lower/omp/lowering.h"

// Private variables.

// Up to MLIR 20, the first region allocated the copy too. A value that is no variable needs no room.
static bool needs_room(const IrcOp *privatizer, const IrcValue *original) {
  const IrcBlock *init = irc_omp_private_init(privatizer)->first;
  return irc_is_omp_variable(original->type) && (!init || init->arguments.count > 1);
}

// A region that yields nothing never returns.
static IrcValue *run_for_value(IrcBuilder *b, const IrcRegion *recipe, IrcValues arguments) {
  IrcValues results = irc_omp_run_recipe(b, recipe, arguments);
  return results.count ? results.items[0] : arguments.items[0];
}

static IrcOmpCopy make_private(IrcBuilder *b, IrcBuilder *creator, const IrcOp *privatizer, IrcValue *original) {
  const IrcRegion *init = irc_omp_private_init(privatizer), *copy = irc_omp_private_copy(privatizer);
  IrcOmpCopy made = {privatizer, original, .copy = original};
  bool is_made_early = creator && (init->first || copy->first);
  if (is_made_early) b = creator;

  if (needs_room(privatizer, original)) {
    const IrcType *type = irc_omp_private_type(privatizer);
    if (is_made_early && !b->ctx->uses_arena)
      made.copy = made.heap_block = irc_omp_new_on_heap(b, original->type, type);
    else made.copy = irc_omp_new_local(b, original->type, type);
  }

  if (init->first) made.copy = run_for_value(b, init, IRC_VALUES(original, made.copy));
  IrcValue *copied = copy->first ? run_for_value(b, copy, IRC_VALUES(original, made.copy)) : made.copy;
  if (!irc_is_omp_variable(original->type)) made.copy = copied;
  return made;
}

// Reductions.

static const IrcType *reduced_type(const IrcOmpCopy *reduction) {
  return irc_omp_declare_reduction_type(reduction->declaration);
}

void irc_omp_reset(IrcBuilder *b, const IrcOmpCopy *reduction) {
  const IrcRegion *init = irc_omp_declare_reduction_init(reduction->declaration);

  // Another thread may be combining into the original, so it is read only if need be.
  bool is_read = init->first->arguments.items[0]->first_use;
  IrcValue *model = is_read ? irc_omp_load(b, reduction->original, reduced_type(reduction))
                            : irc_ub_poison(b, reduced_type(reduction));
  irc_omp_store(b, run_for_value(b, init, IRC_VALUES(model)), reduction->copy);
}

static void combine_value(IrcBuilder *b, const IrcOp *declaration, IrcValue *variable, IrcValue *value) {
  IrcValue *old = irc_omp_load(b, variable, value->type);
  irc_omp_store(b, run_for_value(b, irc_omp_declare_reduction_combiner(declaration), IRC_VALUES(old, value)), variable);
}

void irc_omp_combine(IrcBuilder *b, const IrcOmpCopy *reduction) {
  const IrcRegion *combiner = irc_omp_declare_reduction_combiner(reduction->declaration);
  if (reduction->is_by_reference) irc_omp_run_recipe(b, combiner, IRC_VALUES(reduction->original, reduction->copy));
  else
    combine_value(b, reduction->declaration, reduction->original,
                  irc_omp_load(b, reduction->copy, reduced_type(reduction)));
}

static IrcValue *copy_by_reference(IrcBuilder *b, const IrcOp *declaration, IrcValue *original) {
  const IrcRegion *alloc = irc_omp_declare_reduction_alloc(declaration);
  const IrcRegion *init = irc_omp_declare_reduction_init(declaration);
  if (!alloc->first) return run_for_value(b, init, IRC_VALUES(original));

  IrcBuilder start = irc_omp_frame_start(b);
  bool needs_original = alloc->first->arguments.count && alloc->first->arguments.items[0]->first_use;
  IrcValue *copy = run_for_value(needs_original ? b : &start, alloc, IRC_VALUES(original));
  irc_omp_run_recipe(b, init, IRC_VALUES(original, copy));
  return copy;
}

static void lower_old_updates(IrcContext *ctx, const IrcOp *declaration, IrcValue *variable) {
  IrcOps updates = {0};
  IRC_FOR_USES(use, variable) {
    const IrcOp *user = use->user;
    if (user->id == IRC_OP_OMP_REDUCTION && irc_use_index(use) == IRC_OMP_REDUCTION_ACCUMULATOR &&
        irc_omp_reduction_operand(user)->type == irc_omp_declare_reduction_type(declaration))
      IRC_PUSH(&ctx->scratch, &updates, use->user);
  }

  for (size_t i = 0; i < updates.count; i++) {
    IrcBuilder b = irc_builder_before(ctx, updates.items[i]);
    combine_value(&b, declaration, variable, irc_omp_reduction_operand(updates.items[i]));
    irc_op_erase(updates.items[i]);
  }
}

static void stand_in(IrcBuilder *b, IrcOmpSharing *sharing, IrcValue *argument, IrcValue *copy) {
  irc_replace_value(b, argument, copy);
  IRC_PUSH(&b->ctx->scratch, &sharing->arguments, copy);
}

static void start_reductions(IrcBuilder *b, IrcOmpSharing *sharing, const IrcOmpReductionClause *clause) {
  const IrcOp *op = sharing->op;
  IrcValues arguments = irc_omp_arguments(op, clause->variables);
  for (size_t i = 0; i < arguments.count; i++) {
    IrcOmpCopy made = {irc_omp_declaration(b->ctx, op, clause->symbols, i),
                       irc_omp_operands(op, clause->variables).items[i],
                       .is_by_reference = irc_omp_is_by_reference(op, clause, i)};
    made.copy = made.is_by_reference ? copy_by_reference(b, made.declaration, made.original)
                                     : irc_omp_new_local(b, made.original->type, reduced_type(&made));
    if (!made.is_by_reference) {
      irc_omp_reset(b, &made);
      lower_old_updates(b->ctx, made.declaration, arguments.items[i]);
    }

    stand_in(b, sharing, arguments.items[i], made.copy);
    IRC_PUSH(&b->ctx->scratch, &sharing->reductions, made);
  }
}

// Whole constructs.

IrcStatus irc_omp_check_sharing(IrcContext *ctx, const IrcOp *op) {
  IrcValues privates = irc_omp_operands(op, "private_vars");
  for (size_t i = 0; i < privates.count; i++) {
    const IrcOp *privatizer = irc_omp_declaration(ctx, op, "private_syms", i);
    if (needs_room(privatizer, privates.items[i]))
      IRC_TRY(irc_omp_check_copyable(ctx, op, privates.items[i], irc_omp_private_type(privatizer)));
  }

  for (size_t kind = 0; kind < IRC_OMP_REDUCTION_CLAUSES; kind++) {
    const IrcOmpReductionClause *clause = &irc_omp_reduction_clauses[kind];
    IrcValues variables = irc_omp_operands(op, clause->variables);
    for (size_t i = 0; i < variables.count; i++) {
      if (irc_omp_is_by_reference(op, clause, i)) continue;
      const IrcType *type = irc_omp_declare_reduction_type(irc_omp_declaration(ctx, op, clause->symbols, i));
      IRC_TRY(irc_omp_check_variable(ctx, op, variables.items[i], type));
      IRC_TRY(irc_omp_check_copyable(ctx, op, variables.items[i], type));
    }
  }
  return IRC_OK;
}

IrcOmpSharing irc_omp_privatize(IrcBuilder *b, IrcBuilder *creator, const IrcOp *op) {
  IrcOmpSharing sharing = {.op = op};
  start_reductions(b, &sharing, &irc_omp_reduction_clauses[IRC_OMP_IN_REDUCTION_CLAUSE]);

  IrcValues arguments = irc_omp_arguments(op, "private_vars");
  for (size_t i = 0; i < arguments.count; i++) {
    const IrcOp *privatizer = irc_omp_declaration(b->ctx, op, "private_syms", i);
    IrcOmpCopy made = make_private(b, creator, privatizer, irc_omp_operands(op, "private_vars").items[i]);
    stand_in(b, &sharing, arguments.items[i], made.copy);
    IRC_PUSH(&b->ctx->scratch, &sharing.privates, made);
  }

  start_reductions(b, &sharing, &irc_omp_reduction_clauses[IRC_OMP_REDUCTION_CLAUSE]);
  return sharing;
}

void irc_omp_reduce(IrcBuilder *b, const IrcOmpSharing *sharing) {
  if (!sharing->reductions.count) return;

  // Only the originals of a loop that one thread runs are that thread's alone.
  IrcBuilder inside = *b;
  if (sharing->op->id != IRC_OP_OMP_SIMD)
    inside = irc_omp_enter_directive(b, (IrcPragma){.text = "critical(irc_reduction)"});
  for (size_t i = 0; i < sharing->reductions.count; i++) irc_omp_combine(&inside, &sharing->reductions.items[i]);
}

void irc_omp_release(IrcBuilder *b, const IrcOmpSharing *sharing) {
  for (size_t i = 0; i < sharing->reductions.count; i++) {
    const IrcOmpCopy *reduction = &sharing->reductions.items[i];
    const IrcRegion *cleanup = irc_omp_declare_reduction_cleanup(reduction->declaration);
    if (!cleanup->first) continue;
    IrcValue *copy = reduction->copy;
    if (!reduction->is_by_reference) copy = irc_omp_load(b, copy, reduced_type(reduction));
    irc_omp_run_recipe(b, cleanup, IRC_VALUES(copy));
  }

  for (size_t i = 0; i < sharing->privates.count; i++) {
    const IrcOmpCopy *made = &sharing->privates.items[i];
    const IrcRegion *dealloc = irc_omp_private_dealloc(made->declaration);
    if (dealloc->first) irc_omp_run_recipe(b, dealloc, IRC_VALUES(made->copy));
    if (made->heap_block) irc_omp_free(b, made->heap_block);
  }
}

void irc_omp_run_privately(IrcBuilder *b, IrcBuilder *creator, IrcOp *op) {
  IrcOmpSharing sharing = irc_omp_privatize(b, creator, op);
  if (op->id == IRC_OP_OMP_PARALLEL && irc_omp_parallel_private_needs_barrier(op)) irc_omp_standalone(b, "barrier");

  irc_omp_inline(b, op->regions[0], sharing.arguments);

  // The tasks that are still to run may use the thread's stack, and its copies.
  bool may_have_tasks = irc_may_have_op(b->ctx, IRC_OP_OMP_TASK) || irc_may_have_op(b->ctx, IRC_OP_OMP_TASKLOOP);
  if (op->id == IRC_OP_OMP_PARALLEL && may_have_tasks) irc_omp_standalone(b, "barrier");
  irc_omp_reduce(b, &sharing);
  irc_omp_release(b, &sharing);
}
