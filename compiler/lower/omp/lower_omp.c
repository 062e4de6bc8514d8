// The pass, and the ops that need only a line or two. lowering.h describes the scheme.
#include "compiler/lower/omp/lowering.h"
#include "compiler/lower/passes.h"

static IrcStatus erase(IrcBuilder *b, IrcOp *op) { return irc_lowered_to(b, op, IRC_NO_VALUES); }

static IrcStatus lower_standalone(IrcBuilder *b, IrcOp *op) {
  irc_omp_standalone(b, op->def->name + strlen("omp."));
  return erase(b, op);
}

static IrcStatus lower_allocate(IrcBuilder *b, IrcOp *op) {
  return irc_omp_allocate_dir_align(op) ? irc_op_error(b->ctx, op, "cannot be compiled with 'align'") : erase(b, op);
}

// The address goes through a call, since irc and C compilers take it for a constant, and may work it out on any thread.
static IrcStatus lower_threadprivate(IrcBuilder *b, IrcOp *op) {
  const IrcAttr *name = irc_dictionary_get(op->discardable, "omp.global");
  IrcOp *global = name ? irc_lookup_symbol(b->ctx, op, name) : NULL;
  if (!global || global->id != IRC_OP_LLVM_MLIR_GLOBAL)
    return irc_op_error(b->ctx, op, "cannot be compiled: its operand must be the address of an llvm.mlir.global");

  const IrcType *pointer = irc_result(op)->type;
  irc_llvm_mlir_global_set_thread_local_(b->ctx, global, true);
  IrcValue *address = irc_llvm_mlir_addressof(b, name, pointer);
  return irc_lowered_to(b, op, IRC_VALUES(irc_call_runtime(b, "irc_omp_own", IRC_VALUES(address), pointer)));
}

static IrcLowering *lowering_for(const IrcOp *op) {
  static IrcLowering *const lowerings[IRC_OP_COUNT] = {
      [IRC_OP_OMP_PARALLEL] = irc_omp_lower_parallel,
      [IRC_OP_OMP_TEAMS] = irc_omp_lower_teams,
      [IRC_OP_OMP_TASK] = irc_omp_lower_task,
      [IRC_OP_OMP_SECTIONS] = irc_omp_lower_sections,
      [IRC_OP_OMP_SINGLE] = irc_omp_lower_single,
      [IRC_OP_OMP_WORKSHARE] = irc_omp_lower_single,
      [IRC_OP_OMP_MASTER] = irc_omp_lower_masked,
      [IRC_OP_OMP_MASKED] = irc_omp_lower_masked,
      [IRC_OP_OMP_WORKDISTRIBUTE] = irc_omp_lower_masked,
      [IRC_OP_OMP_CRITICAL] = irc_omp_lower_critical,
      [IRC_OP_OMP_ORDERED_REGION] = irc_omp_lower_ordered_region,
      [IRC_OP_OMP_TASKGROUP] = irc_omp_lower_taskgroup,
      [IRC_OP_OMP_CANONICAL_LOOP] = irc_omp_lower_canonical_loop,
      [IRC_OP_OMP_ATOMIC_READ] = irc_omp_lower_atomic,
      [IRC_OP_OMP_ATOMIC_WRITE] = irc_omp_lower_atomic,
      [IRC_OP_OMP_ATOMIC_UPDATE] = irc_omp_lower_atomic,
      [IRC_OP_OMP_ATOMIC_CAPTURE] = irc_omp_lower_atomic,
      [IRC_OP_OMP_BARRIER] = lower_standalone,
      [IRC_OP_OMP_FLUSH] = lower_standalone,
      [IRC_OP_OMP_TASKWAIT] = lower_standalone,
      [IRC_OP_OMP_TASKYIELD] = lower_standalone,
      [IRC_OP_OMP_THREADPRIVATE] = lower_threadprivate,
      [IRC_OP_OMP_ALLOCATE_DIR] = lower_allocate,
      [IRC_OP_OMP_ORDERED] = erase,
      [IRC_OP_OMP_CANCEL] = erase,
      [IRC_OP_OMP_CANCELLATION_POINT] = erase,
  };

  // Some ops are lowered with the one around them.
  const IrcOp *parent = irc_parent(op);
  if (irc_omp_is_wrapper(parent) || parent->id == IRC_OP_OMP_ATOMIC_CAPTURE) return NULL;
  return irc_omp_is_wrapper(op) ? irc_omp_lower_loop : lowerings[op->id];
}

static bool is_of_omp(const IrcOpDef *def) { return irc_str_starts_with(irc_str(def->name), "omp."); }

static IrcOps ops_of_omp(IrcContext *ctx, const IrcOp *module) {
  IrcOps ops = {0};
  IRC_WALK(op, module) {
    if (is_of_omp(op->def)) IRC_PUSH(&ctx->scratch, &ops, op);
  }
  return ops;
}

// Records what an op's lowering needs to know of the ops around it, which will be gone by then.
static void note_surroundings(IrcContext *ctx, IrcOp *op) {
  const IrcOp *team = NULL, *loop = NULL;
  for (const IrcOp *outer = irc_parent(op); outer && !team; outer = irc_parent(outer)) {
    if (outer->id == IRC_OP_OMP_PARALLEL || outer->id == IRC_OP_OMP_TEAMS) team = outer;
    if (outer->id == IRC_OP_OMP_WSLOOP && !loop) loop = outer;
  }

  // An omp.loop inside any other construct of the team is one thread's.
  const IrcOp *closest = irc_parent(op);
  while (closest && !is_of_omp(closest->def)) closest = irc_parent(closest);
  op->note = !team || closest != team ? 0 : team->id == IRC_OP_OMP_TEAMS ? IRC_OMP_IN_TEAMS : IRC_OMP_IN_PARALLEL;

  if (loop && loop->attrs[IRC_OMP_WSLOOP_ORDERED]) op->note |= IRC_OMP_IN_ORDERED_LOOP;
  if (irc_omp_must_be_undeferred(ctx, op)) op->note |= IRC_OMP_UNDEFERRED;

  const IrcOp *address =
      op->id == IRC_OP_OMP_THREADPRIVATE ? irc_defined_by(op->operands[0], IRC_OP_LLVM_MLIR_ADDRESSOF) : NULL;
  if (address)
    op->discardable = irc_dictionary_with(ctx, NULL, "omp.global", irc_llvm_mlir_addressof_global_name(address));
}

static IrcStatus refuse_offloading(IrcContext *ctx, IrcOps ops) {
  // The construct says more than the ops that describe its data.
  const IrcOp *blamed = NULL;
  for (size_t i = ops.count; i--;) {
    const IrcOp *op = ops.items[i];
    bool is_construct = irc_str_starts_with(irc_str(op->def->name), "omp.target");
    if (irc_has_trait(op, IRC_TRAIT_NO_CPU_MEANING) && (is_construct || !blamed)) blamed = op;
  }
  return blamed ? irc_op_error(ctx, blamed, "offloads to a device, and irc compiles only for the host") : IRC_OK;
}

static IrcStatus transform_loops(IrcContext *ctx, IrcOps ops) {
  for (size_t i = 0; i < ops.count; i++) {
    IrcOp *op = ops.items[i];
    IrcBuilder b = irc_builder_before(ctx, op);
    if (op->id == IRC_OP_OMP_TILE && irc_enclosing(op, IRC_TRAIT_FUNCTION)) IRC_TRY(irc_omp_lower_tile(&b, op));
    else if (op->id == IRC_OP_OMP_UNROLL_HEURISTIC) irc_op_erase(op);
  }
  return IRC_OK;
}

// So that no function takes a loop's name as an argument.
static void drop_loop_names(IrcContext *ctx, IrcOps ops) {
  for (size_t i = 0; i < ops.count; i++)
    if (ops.items[i]->id == IRC_OP_OMP_CANONICAL_LOOP)
      irc_set_segment(ctx, ops.items[i], IRC_OMP_CANONICAL_LOOP_CLI, IRC_NO_VALUES);
}

static IrcStatus lower_constructs(IrcContext *ctx, IrcOps ops) {
  IrcLowering **lowerings = IRC_NEW_ARRAY(&ctx->scratch, IrcLowering *, ops.count);
  for (size_t i = 0; i < ops.count; i++) {
    lowerings[i] = irc_enclosing(ops.items[i], IRC_TRAIT_FUNCTION) ? lowering_for(ops.items[i]) : NULL;
    if (lowerings[i]) note_surroundings(ctx, ops.items[i]);
  }

  IrcArenaMark mark = irc_arena_mark(&ctx->scratch);
  for (size_t i = 0; i < ops.count; i++) {
    if (!lowerings[i]) continue;
    IrcBuilder b = irc_builder_before(ctx, ops.items[i]);
    IRC_TRY(irc_omp_check_sharing(ctx, ops.items[i]));
    IRC_TRY(lowerings[i](&b, ops.items[i]));
    irc_arena_release(&ctx->scratch, mark);
  }
  return IRC_OK;
}

static IrcStatus erase_declarations(IrcContext *ctx, IrcOp *module) {
  IrcOps ops = ops_of_omp(ctx, module);
  for (size_t i = 0; i < ops.count; i++) {
    IrcOp *op = ops.items[i];
    if (irc_has_trait(op, IRC_TRAIT_SYMBOL) || (op->id == IRC_OP_OMP_NEW_CLI && irc_results_are_unused(op)))
      irc_op_erase(op);
  }

  ops = ops_of_omp(ctx, module);
  return ops.count ? irc_op_error(ctx, ops.items[0], "cannot be compiled in this place") : IRC_OK;
}

IrcStatus irc_lower_omp(IrcContext *ctx, IrcOp *module) {
  irc_omp_lower_library_calls(ctx, module);

  bool has_work = false;
  for (size_t i = 0; i < ctx->kinds_made.count; i++) has_work = has_work || is_of_omp(ctx->kinds_made.items[i]);
  if (!has_work) return IRC_OK;

  IRC_TRY(refuse_offloading(ctx, ops_of_omp(ctx, module)));
  irc_region_ops(&ctx->scratch, module);
  IRC_TRY(transform_loops(ctx, ops_of_omp(ctx, module)));

  IrcOps ops = ops_of_omp(ctx, module);
  drop_loop_names(ctx, ops);
  IRC_TRY(lower_constructs(ctx, ops));
  return erase_declarations(ctx, module);
}
