// The constructs whose regions other threads run: parallel, teams and task.
#include "compiler/dialect/bufferization_ops.h"
#include "compiler/dialect/func_ops.h"
#include "compiler/lower/closure.h"
#include "compiler/lower/omp/lowering.h"

IrcBuilder irc_omp_begin_fork(const IrcBuilder *b, const char *kind) {
  IrcOp *function = irc_open_closure(b, kind);
  irc_func_func_set_no_inline(b->ctx, function, true);

  IrcBuilder inside = irc_builder_at(b, irc_entry_block(function), NULL);
  inside.before = irc_func_return(&inside, IRC_NO_VALUES);
  return inside;
}

// A function may update a tensor that it is given in place, or free it. Threads that share one must only borrow it.
static IrcValue *lend_tensor(IrcBuilder *b, IrcValue *tensor, IrcValue *argument) {
  IrcContext *ctx = b->ctx;
  const IrcType *type = irc_memref_type(ctx, tensor->type->shape, tensor->type->element, NULL, NULL);
  IrcValue *buffer = irc_bufferization_to_buffer(b, tensor, type);
  irc_bufferization_to_buffer_set_read_only(ctx, buffer->owner.op, true);

  IrcBuilder top = irc_builder_at(b, argument->owner.block, argument->owner.block->first);
  IrcValue *borrowed = irc_bufferization_to_tensor(&top, argument, tensor->type);
  irc_replace_uses(argument, borrowed);
  irc_set_operand(borrowed->owner.op, IRC_BUFFERIZATION_TO_TENSOR_BUFFER, argument);
  argument->type = type;
  return buffer;
}

static bool is_unshareable(const IrcType *type) {
  return (irc_is_tensor(type) && type->is_unranked) ||
         (type->def && irc_str_starts_with(irc_str(type->def->name), "async."));
}

// Whether all of the value is in C's variables, of which a task takes copies. The rest may be in its creator's memory.
static bool is_self_contained(const IrcType *type) {
  return irc_is_number(type) || irc_is_complex(type) || irc_is_function(type) || irc_is_ranked_memref(type) ||
         irc_is_llvm_ptr(type);
}

typedef struct {
  IrcOp *function;
  IrcValues arguments;
  bool can_be_deferred;
} Fork;

static IrcStatus close_fork(IrcBuilder *b, const IrcOp *op, const IrcBuilder *inside, Fork *fork) {
  IrcContext *ctx = b->ctx;
  *fork = (Fork){.function = inside->block->region->op, .can_be_deferred = true};
  fork->arguments = irc_close_closure(ctx, fork->function, IRC_NO_TYPES);

  for (size_t i = 0; i < fork->arguments.count; i++) {
    IrcValue **value = &fork->arguments.items[i];
    const IrcType *type = (*value)->type;
    if (is_unshareable(type))
      return irc_op_error(ctx, op, "cannot be compiled: threads cannot share a value of type %s",
                          irc_type_text(ctx, type));
    if (!is_self_contained(type)) fork->can_be_deferred = false;
    if (irc_is_tensor(type)) *value = lend_tensor(b, *value, inside->block->arguments.items[i]);
  }

  fork->function->attrs[IRC_FUNCTION_TYPE] =
      irc_type_attr(ctx, irc_function_type(ctx, irc_types_of(ctx, fork->arguments), IRC_NO_TYPES));
  return IRC_OK;
}

static void call_under(IrcBuilder *b, IrcPragma pragma, const Fork *fork) {
  IrcBuilder inside = irc_omp_enter_directive(b, pragma);
  irc_func_call(&inside, fork->arguments, irc_symbol_attr(b->ctx, irc_symbol_name(fork->function)), IRC_NO_TYPES);
}

static IrcStatus fork_region(IrcBuilder *b, IrcOp *op, const char *kind, IrcPragma pragma) {
  IrcBuilder inside = irc_omp_begin_fork(b, kind);
  irc_omp_run_privately(&inside, NULL, op);

  Fork fork;
  IRC_TRY(close_fork(b, op, &inside, &fork));
  call_under(b, pragma, &fork);
  return irc_lowered_to(b, op, IRC_NO_VALUES);
}

// Teams. Under --arena a function's buffers have one place in the workspace, so every team has one thread.

IrcStatus irc_omp_lower_parallel(IrcBuilder *b, IrcOp *op) {
  static const char *const bindings[][2] = {
      {"primary", "master"}, {"master", "master"}, {"close", "close"}, {"spread", "spread"}};
  IrcContext *ctx = b->ctx;
  IrcPragma pragma = {.text = "parallel"};

  IrcValue *condition = ctx->uses_arena ? irc_const_int(b, irc_i1_type(ctx), 0) : irc_omp_parallel_if_expr(op);
  irc_omp_add_clause(b, &pragma, "if (%)", condition);
  irc_omp_add_clause(b, &pragma, "num_threads(%)",
                     irc_omp_at_least(b, irc_omp_parallel_num_threads(op), 1, irc_i32_type(ctx)));
  for (size_t i = 0; i < IRC_COUNT(bindings); i++)
    if (irc_omp_is_case(irc_omp_parallel_proc_bind_kind(op), bindings[i][0]))
      pragma.text = irc_format(&ctx->scratch, "%s proc_bind(%s)", pragma.text, bindings[i][1]);

  return fork_region(b, op, "parallel", pragma);
}

IrcStatus irc_omp_lower_teams(IrcBuilder *b, IrcOp *op) {
  const IrcType *i32 = irc_i32_type(b->ctx);
  IrcValue *one = irc_const_int(b, i32, 1), *teams = one;
  if (irc_omp_teams_num_teams_upper(op) && !b->ctx->uses_arena)
    teams = irc_omp_at_least(b, irc_omp_teams_num_teams_upper(op), 1, i32);
  if (irc_omp_teams_if_expr(op)) teams = irc_arith_select(b, irc_omp_teams_if_expr(op), teams, one);

  IrcPragma pragma = {.text = "teams"};
  irc_omp_add_clause(b, &pragma, "num_teams(%)", teams);
  irc_omp_add_clause(b, &pragma, "thread_limit(%)", irc_omp_at_least(b, irc_omp_teams_thread_limit(op), 1, i32));
  return fork_region(b, op, "teams", pragma);
}

// Tasks.

// A task combines its copy into the variable under a lock, so whatever else touches that must take the lock too.
static bool is_only_for_tasks(const IrcValue *variable) {
  if (!variable->is_argument || variable->owner.block->region->op->id != IRC_OP_OMP_TASKGROUP) return false;
  IRC_FOR_USES(use, variable) {
    int group = irc_omp_group(use->user->def, "in_reduction_vars");
    if (group < 0 || irc_segment_of(use->user, irc_use_index(use)) != (size_t)group) return false;
  }
  return true;
}

static bool allocates_on_stack(const IrcOp *privatizer) {
  IRC_WALK(op, privatizer) {
    if (irc_has_trait(op, IRC_TRAIT_STACK)) return true;
  }
  return false;
}

bool irc_omp_must_be_undeferred(IrcContext *ctx, const IrcOp *task) {
  IrcValues reduced = irc_omp_operands(task, "in_reduction_vars");
  for (size_t i = 0; i < reduced.count; i++)
    if (!is_only_for_tasks(reduced.items[i])) return true;
  for (size_t i = 0; i < irc_omp_operands(task, "private_vars").count; i++)
    if (allocates_on_stack(irc_omp_declaration(ctx, task, "private_syms", i))) return true;
  return ctx->uses_arena;
}

IrcStatus irc_omp_spawn(IrcBuilder *b, const IrcOp *op, const IrcBuilder *inside) {
  IrcContext *ctx = b->ctx;
  Fork fork;
  IRC_TRY(close_fork(b, op, inside, &fork));

  IrcPragma pragma = {.text = "task"};
  bool may_defer = fork.can_be_deferred && !(op->note & IRC_OMP_UNDEFERRED);
  irc_omp_add_clause(b, &pragma, "if (%)",
                     may_defer ? irc_omp_operand(op, "if_expr") : irc_const_int(b, irc_i1_type(ctx), 0));
  irc_omp_add_clause(b, &pragma, "final(%)", irc_omp_operand(op, "final"));
  irc_omp_add_clause(b, &pragma, "priority(%)",
                     irc_omp_at_least(b, irc_omp_operand(op, "priority"), 0, irc_i32_type(ctx)));

  // `inout` orders at least what any of the other kinds would.
  IrcValues variables = irc_omp_operands(op, "depend_vars");
  for (size_t i = 0; i < variables.count; i++) {
    bool only_reads = irc_omp_is_case(irc_find_attr(op, "depend_kinds")->items.items[i], "taskdependin");
    irc_omp_add_clause(b, &pragma, only_reads ? "depend(in : *(char *)%)" : "depend(inout : *(char *)%)",
                       irc_omp_address(b, variables.items[i]));
  }

  call_under(b, pragma, &fork);
  return IRC_OK;
}

IrcStatus irc_omp_lower_task(IrcBuilder *b, IrcOp *op) {
  if (irc_omp_task_event_handle(op)) return irc_op_error(b->ctx, op, "cannot be compiled with 'detach'");

  IrcBuilder inside = irc_omp_begin_fork(b, "task");
  irc_omp_run_privately(&inside, b, op);
  IRC_TRY(irc_omp_spawn(b, op, &inside));
  return irc_lowered_to(b, op, IRC_NO_VALUES);
}
