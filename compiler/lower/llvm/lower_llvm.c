// Rewrites the llvm dialect in terms of func, cf, arith, math, vector, tuples and low.
#include "compiler/lower/llvm/lowering.h"
#include "compiler/lower/passes.h"

typedef struct {
  IrcOp *op;
  IrcLowering *lower;  // One of these two is null.
  IrcAccessLowering *lower_access;
  const IrcType *accessed;  // As it was before types changed.
} Task;

typedef IRC_LIST(Task) Tasks;

static bool is_of_dialect(const IrcOpDef *def, const char *prefix) {
  return irc_str_starts_with(irc_str(def->name), prefix);
}

static bool is_cast(const IrcOp *op) { return op->id == IRC_OP_BUILTIN_UNREALIZED_CONVERSION_CAST; }

// A module may pass pointers or structs on without any op of the dialect.
static bool has_work(const IrcContext *ctx) {
  for (unsigned id = 0; id < IRC_OP_COUNT; id++)
    if (irc_may_have_op(ctx, id) && is_of_dialect(irc_op_defs[id], "llvm.")) return true;
  for (size_t i = 0; i < ctx->types.capacity; i++) {
    const IrcType *type = ctx->types.slots[i].value;
    if (type && type->def && irc_str_starts_with(irc_str(type->def->name), "llvm.")) return true;
  }
  return irc_may_have_op(ctx, IRC_OP_BUILTIN_UNREALIZED_CONVERSION_CAST);
}

static IrcAccessLowering *access_lowering_for(const IrcOp *op) {
  switch (op->id) {
    case IRC_OP_LLVM_LOAD:
    case IRC_OP_LLVM_STORE:
      return irc_llvm_load_ordering(op) ? irc_llvm_lower_atomic_transfer : irc_llvm_lower_transfer;
    case IRC_OP_LLVM_INTR_MASKED_LOAD:
    case IRC_OP_LLVM_INTR_MASKED_GATHER:
    case IRC_OP_LLVM_INTR_MASKED_EXPANDLOAD:
    case IRC_OP_LLVM_INTR_MASKED_STORE:
    case IRC_OP_LLVM_INTR_MASKED_SCATTER:
    case IRC_OP_LLVM_INTR_MASKED_COMPRESSSTORE: return irc_llvm_lower_masked;
    case IRC_OP_LLVM_INTR_VP_LOAD:
    case IRC_OP_LLVM_INTR_VP_STORE:
    case IRC_OP_LLVM_INTR_EXPERIMENTAL_VP_STRIDED_LOAD:
    case IRC_OP_LLVM_INTR_EXPERIMENTAL_VP_STRIDED_STORE: return irc_llvm_lower_predicated;
    case IRC_OP_LLVM_INTR_MATRIX_COLUMN_MAJOR_LOAD:
    case IRC_OP_LLVM_INTR_MATRIX_COLUMN_MAJOR_STORE: return irc_llvm_lower_matrix_access;
    default: return NULL;
  }
}

static IrcLowering *lowering_for(const IrcOp *op) {
  static IrcLowering *const *const tables[] = {irc_llvm_function_lowerings, irc_llvm_value_lowerings,
                                               irc_llvm_number_lowerings,   irc_llvm_vector_lowerings,
                                               irc_llvm_memory_lowerings,   irc_llvm_atomic_lowerings,
                                               irc_llvm_vararg_lowerings,   irc_llvm_constrained_lowerings};
  if (is_cast(op)) return irc_llvm_lower_unrealized_cast;
  for (size_t i = 0; i < IRC_COUNT(tables); i++)
    if (tables[i][op->id]) return tables[i][op->id];
  return op->def->meaning != op->id ? irc_llvm_lower_alike : NULL;
}

// The lowerings go through a vector's elements one by one.
static IrcStatus check_vectors(IrcContext *ctx, const IrcOp *op, IrcValues values) {
  for (size_t i = 0; i < values.count; i++) {
    const IrcType *type = values.items[i]->type;
    if (irc_is_vector(type) && (type->scalable || irc_element_count(type) > IRC_MAX_MEMBERS))
      return irc_op_error(ctx, op, "cannot be compiled: %s is scalable, or has over %d elements",
                          irc_type_text(ctx, type), IRC_MAX_MEMBERS);
  }
  return IRC_OK;
}

static bool has_pointer_lanes(IrcValues values) {
  for (size_t i = 0; i < values.count; i++)
    if (irc_is_vector(values.items[i]->type) && irc_is_llvm_ptr(values.items[i]->type->element)) return true;
  return false;
}

// In memory a pointer is not an i64, so these ops can only move pointers between vectors.
static IrcStatus plan_vector_op(IrcContext *ctx, IrcOp *op, Tasks *tasks) {
  if (!has_pointer_lanes(irc_operands(op)) && !has_pointer_lanes(irc_results(op))) return IRC_OK;
  if (!irc_has_trait(op, IRC_TRAIT_PURE))
    return irc_op_error(ctx, op, "cannot be compiled on pointers; the ops of the llvm dialect can");
  IRC_PUSH(&ctx->scratch, tasks, (Task){.op = op, .lower = irc_llvm_convert_pointer_lanes});
  return IRC_OK;
}

static IrcStatus plan(IrcContext *ctx, IrcOp *op, Tasks *tasks) {
  if (is_of_dialect(op->def, "vector.")) return plan_vector_op(ctx, op, tasks);
  if (!is_of_dialect(op->def, "llvm.") && !is_cast(op)) return IRC_OK;
  if (!is_cast(op)) {
    IRC_TRY(check_vectors(ctx, op, irc_operands(op)));
    IRC_TRY(check_vectors(ctx, op, irc_results(op)));
  }
  Task task = {.op = op, .lower = lowering_for(op), .lower_access = access_lowering_for(op)};
  if (task.lower_access) task.accessed = (op->result_count ? irc_result(op) : op->operands[0])->type;
  else if (!task.lower) return irc_op_error(ctx, op, "cannot be compiled");
  if (op->id != IRC_OP_LLVM_FUNC && !irc_enclosing(op, IRC_TRAIT_FUNCTION))
    return irc_op_error(ctx, op, "is outside any function, so cannot be compiled");
  IRC_PUSH(&ctx->scratch, tasks, task);
  return IRC_OK;
}

IrcOps irc_llvm_ops_of_kind(IrcContext *ctx, const IrcOp *module, unsigned id) {
  IrcOps ops = {0};
  if (!irc_may_have_op(ctx, id)) return ops;
  IRC_WALK(op, module) {
    if (op->id == id) IRC_PUSH(&ctx->scratch, &ops, op);
  }
  return ops;
}

// Leaves each thing one spelling, so that what follows meets fewer ops.
static IrcStatus normalize(IrcContext *ctx, IrcOp *module) {
  irc_reconcile_casts(ctx, module);
  IRC_TRY(irc_llvm_drop_bundles(ctx, module));
  IRC_TRY(irc_llvm_resolve_intrinsics(ctx, module));
  IRC_TRY(irc_llvm_lower_aliases(ctx, module));
  irc_llvm_provide_library(ctx, module);
  irc_llvm_lower_computed_jumps(ctx, module);
  return IRC_OK;
}

static IrcStatus prepare(IrcContext *ctx, IrcOp *module) {
  IRC_TRY(normalize(ctx, module));
  IRC_TRY(irc_llvm_check_target(ctx, module));
  irc_llvm_share_addressed_functions(ctx, module);
  IRC_TRY(irc_llvm_lower_tail_calls(ctx, module));
  IRC_TRY(irc_llvm_prepare_varargs(ctx, module));
  irc_llvm_keep_large_values_in_memory(ctx, module);
  IRC_TRY(irc_llvm_prepare_byval_arguments(ctx, module));
  return irc_llvm_lower_globals(ctx, module);
}

IrcStatus irc_lower_llvm(IrcContext *ctx, IrcOp *module) {
  if (!has_work(ctx)) return IRC_OK;
  Tasks tasks = {0};
  IRC_TRY(prepare(ctx, module));
  IRC_WALK(op, module) IRC_TRY(plan(ctx, op, &tasks));
  IRC_TRY(irc_llvm_retype(ctx, module));
  IrcArenaMark mark = irc_arena_mark(&ctx->scratch);
  for (size_t i = 0; i < tasks.count; i++) {
    Task task = tasks.items[i];
    IrcBuilder b = irc_builder_before(ctx, task.op);
    IRC_TRY(task.lower_access ? task.lower_access(&b, task.op, task.accessed) : task.lower(&b, task.op));
    irc_arena_release(&ctx->scratch, mark);
  }

  // The constrained intrinsics have become ops with a rounding mode.
  return irc_separate_rounding_modes(ctx, module);
}
