// The pass, and the ops that become calls of the runtime. lowering.h describes the scheme.
#include "compiler/lower/async/lowering.h"
#include "compiler/lower/passes.h"

typedef IRC_LIST(IrcAsyncFunction) Functions;

static bool is_of_async(const char *name) { return irc_str_starts_with(irc_str(name), "async."); }

static const IrcType *lowered_type(IrcContext *ctx, const IrcType *type) {
  if (type->def && is_of_async(type->def->name)) return irc_void_pointer_type(ctx);
  if (!irc_is_function(type)) return type;

  IrcTypes inputs = {0}, results = {0};
  for (size_t i = 0; i < type->members.count; i++)
    IRC_PUSH(&ctx->scratch, &inputs, lowered_type(ctx, type->members.items[i]));
  for (size_t i = 0; i < type->results.count; i++)
    IRC_PUSH(&ctx->scratch, &results, lowered_type(ctx, type->results.items[i]));
  return irc_function_type(ctx, inputs, results);
}

// Values. One that holds another object has it in a slot, and any other has a cell.

static IrcStatus lower_create(IrcBuilder *b, IrcOp *op) {
  const IrcType *payload = irc_derive_async_payload(b->ctx, irc_result(op)->type);
  bool has_slot = payload && irc_is_awaitable(payload), has_cell = payload && !has_slot;
  if (has_cell) IRC_TRY(irc_async_check_cell(b->ctx, op->loc, lowered_type(b->ctx, payload)));

  IrcValue *slots = irc_const_index(b, has_slot);
  IrcValue *bytes = irc_const_index(b, has_cell ? irc_async_cell_size(b->ctx, payload) : 0);
  IrcValue *object = irc_call_runtime(b, "irc_async_new", IRC_VALUES(slots, bytes), irc_result(op)->type);
  return irc_lowered_to(b, op, IRC_VALUES(object));
}

static IrcStatus lower_store(IrcBuilder *b, IrcOp *op) {
  IrcValue *value = irc_async_runtime_store_value(op), *holder = irc_async_runtime_store_storage(op);
  if (irc_is_awaitable(value->type)) {
    irc_call_runtime(b, "irc_async_retain", IRC_VALUES(value), NULL);
    irc_call_runtime(b, "irc_async_keep", IRC_VALUES(holder, irc_const_index(b, 0), value), NULL);
  } else {
    IRC_TRY(irc_async_check_cell(b->ctx, op->loc, lowered_type(b->ctx, value->type)));
    irc_async_store(b, value, holder, 0);
  }
  return irc_lowered_to(b, op, IRC_NO_VALUES);
}

// The op's result is what its operand holds, if it has a result.
static IrcStatus lower_load(IrcBuilder *b, IrcOp *op) {
  if (!op->result_count) return irc_lowered_to(b, op, IRC_NO_VALUES);

  IrcValue *holder = op->operands[0];
  const IrcType *type = irc_result(op)->type;
  if (irc_is_awaitable(type)) {
    IrcValue *slot = irc_const_index(b, 0);
    return irc_lowered_to(b, op, IRC_VALUES(irc_call_runtime(b, "irc_async_kept", IRC_VALUES(holder, slot), type)));
  }

  IRC_TRY(irc_async_check_cell(b->ctx, op->loc, lowered_type(b->ctx, type)));
  return irc_lowered_to(b, op, IRC_VALUES(irc_async_load(b, type, holder, 0)));
}

// Other ops.

// Outside a task, or where one cannot be suspended.
static IrcStatus lower_await(IrcBuilder *b, IrcOp *op) {
  const IrcType *i1 = irc_i1_type(b->ctx);
  irc_call_runtime(b, "irc_async_wait", irc_operands(op), NULL);
  IrcValue *has_failed = irc_call_runtime(b, "irc_async_has_failed", irc_operands(op), i1);
  irc_cf_assert(b, irc_arith_xori(b, has_failed, irc_const_int(b, i1, 1)),
                irc_str("Awaited async operand is in error state"));
  return lower_load(b, op);
}

static IrcStatus lower_completion(IrcBuilder *b, IrcOp *op) {
  IrcValue *has_failed = irc_const_int(b, irc_i1_type(b->ctx), op->id == IRC_OP_ASYNC_RUNTIME_SET_ERROR);
  irc_call_runtime(b, "irc_async_complete", IRC_VALUES(op->operands[0], has_failed), NULL);
  return irc_lowered_to(b, op, IRC_NO_VALUES);
}

static IrcStatus lower_call(IrcBuilder *b, IrcOp *op) {
  IrcTypes types = irc_types_of(b->ctx, irc_results(op));
  return irc_lowered_to(b, op, irc_results(irc_func_call(b, irc_operands(op), irc_async_call_callee(op), types)));
}

static IrcStatus lower_free(IrcBuilder *b, IrcOp *op) {
  irc_call_runtime(b, "irc_async_finish", IRC_VALUES(irc_async_coro_free_handle(op)), NULL);
  return irc_lowered_to(b, op, IRC_NO_VALUES);
}

static IrcStatus lower_num_workers(IrcBuilder *b, IrcOp *op) {
  return irc_lowered_to(b, op, IRC_VALUES(irc_const_index(b, 1)));
}

// Nothing reads the results of these.
static IrcStatus lower_to_nothing(IrcBuilder *b, IrcOp *op) {
  IrcValue *none = op->result_count ? irc_zero_of(b, irc_void_pointer_type(b->ctx)) : NULL;
  return irc_lowered_to(b, op, irc_values(&none, op->result_count));
}

static const char *const RUNTIME_FUNCTIONS[IRC_OP_COUNT] = {
    [IRC_OP_ASYNC_CREATE_GROUP] = "irc_async_new_group",
    [IRC_OP_ASYNC_RUNTIME_CREATE_GROUP] = "irc_async_new_group",
    [IRC_OP_ASYNC_ADD_TO_GROUP] = "irc_async_add",
    [IRC_OP_ASYNC_RUNTIME_ADD_TO_GROUP] = "irc_async_add",
    [IRC_OP_ASYNC_RUNTIME_IS_ERROR] = "irc_async_has_failed",
    [IRC_OP_ASYNC_RUNTIME_AWAIT] = "irc_async_wait",
    [IRC_OP_ASYNC_RUNTIME_RESUME] = "irc_async_resume",
    [IRC_OP_ASYNC_RUNTIME_AWAIT_AND_RESUME] = "irc_async_resume_after",
};

static bool is_runtime_call(const IrcOp *op) { return RUNTIME_FUNCTIONS[op->id] != NULL; }

static IrcStatus lower_runtime_call(IrcBuilder *b, IrcOp *op) {
  const IrcType *type = op->result_count ? irc_result(op)->type : NULL;
  IrcValue *result = irc_call_runtime(b, RUNTIME_FUNCTIONS[op->id], irc_operands(op), type);
  return irc_lowered_to(b, op, irc_values(&result, op->result_count));
}

static IrcLowering *const LOWERINGS[IRC_OP_COUNT] = {
    [IRC_OP_ASYNC_AWAIT] = lower_await,
    [IRC_OP_ASYNC_AWAIT_ALL] = lower_await,
    [IRC_OP_ASYNC_CALL] = lower_call,
    [IRC_OP_ASYNC_RUNTIME_CREATE] = lower_create,
    [IRC_OP_ASYNC_RUNTIME_STORE] = lower_store,
    [IRC_OP_ASYNC_RUNTIME_LOAD] = lower_load,
    [IRC_OP_ASYNC_RUNTIME_SET_AVAILABLE] = lower_completion,
    [IRC_OP_ASYNC_RUNTIME_SET_ERROR] = lower_completion,
    [IRC_OP_ASYNC_RUNTIME_NUM_WORKER_THREADS] = lower_num_workers,
    [IRC_OP_ASYNC_RUNTIME_ADD_REF] = lower_to_nothing,
    [IRC_OP_ASYNC_RUNTIME_DROP_REF] = lower_to_nothing,
    [IRC_OP_ASYNC_CORO_ID] = lower_to_nothing,
    [IRC_OP_ASYNC_CORO_SAVE] = lower_to_nothing,
    [IRC_OP_ASYNC_CORO_END] = lower_to_nothing,
    [IRC_OP_ASYNC_CORO_FREE] = lower_free,
};

// The pass.

static IrcStatus check_places(IrcContext *ctx, const IrcOp *module) {
  IRC_WALK(op, module) {
    if (!is_of_async(op->def->name)) continue;
    if (ctx->uses_arena) return irc_op_error(ctx, op, "needs the heap, so cannot be compiled with --arena");
    if (op->id != IRC_OP_ASYNC_FUNC && !irc_enclosing(op, IRC_TRAIT_FUNCTION))
      return irc_op_error(ctx, op, "is outside any function, so cannot be compiled");
  }
  return IRC_OK;
}

// The coroutine is made before any of its function runs, so `begin` moves to the start.
static IrcStatus find_coroutine(IrcContext *ctx, IrcAsyncFunction *found) {
  IrcOp *function = found->function;
  const IrcOp *suspension = NULL;
  IRC_WALK(op, function) {
    if (op->id == IRC_OP_ASYNC_CORO_BEGIN && found->begin)
      return irc_op_error(ctx, op, "cannot be compiled twice in one function");
    if (op->id == IRC_OP_ASYNC_CORO_SUSPEND && irc_parent(op) != function)
      return irc_op_error(ctx, op, "cannot be compiled inside another op");
    if (op->id == IRC_OP_ASYNC_CORO_BEGIN) found->begin = op;
    if (op->id == IRC_OP_ASYNC_CORO_SUSPEND) suspension = op;
  }

  if (suspension && !found->begin) return irc_op_error(ctx, suspension, "needs an async.coro.begin in its function");
  IrcBlock *entry = irc_entry_block(function);
  if (found->begin && found->begin != entry->first) irc_op_move(found->begin, entry, entry->first);
  return IRC_OK;
}

static bool makes_calls(const IrcOp *function) {
  IRC_WALK(op, function) {
    if (irc_has_trait(op, IRC_TRAIT_CALL) || op->id == IRC_OP_FUNC_CALL_INDIRECT) return true;
  }
  return false;
}

static void drain_at_returns(IrcContext *ctx, const IrcOp *function) {
  IRC_FOR_INNER_BLOCKS(block, function) {
    IrcBuilder b = irc_builder_before(ctx, block->last);
    if (irc_has_trait(block->last, IRC_TRAIT_RETURNS)) irc_call_runtime(&b, "irc_async_drain", IRC_NO_VALUES, NULL);
  }
}

// A task that nothing waits for runs before the host gets control back, or before its thread leaves an OpenMP region.
static void drain_at_exits(IrcContext *ctx, const IrcOp *module, Functions functions) {
  IrcTable forked = {.arena = &ctx->scratch};
  IRC_WALK(op, module) {
    if (op->id == IRC_OP_FUNC_CALL && irc_may_fork(op)) irc_map_put(&forked, irc_callee(ctx, op), op);
  }

  for (size_t i = 0; i < functions.count; i++) {
    const IrcOp *function = functions.items[i].function;
    bool is_exit = irc_symbol_is_public(function) || irc_map_get(&forked, function);
    if (is_exit && !functions.items[i].begin && makes_calls(function)) drain_at_returns(ctx, function);
  }
}

static bool has_work(const IrcContext *ctx) {
  for (size_t i = 0; i < ctx->kinds_made.count; i++)
    if (is_of_async(ctx->kinds_made.items[i]->name)) return true;
  return false;
}

IrcStatus irc_lower_async(IrcContext *ctx, IrcOp *module) {
  if (!has_work(ctx)) return IRC_OK;
  IRC_TRY(check_places(ctx, module));
  irc_region_ops(&ctx->scratch, module);
  irc_async_mark_spin_loops(ctx, module);
  irc_async_lower_tasks(ctx, module);

  IrcOps defined = irc_defined_functions(&ctx->scratch, module);
  Functions functions = {0};
  for (size_t i = 0; i < defined.count; i++) {
    IrcAsyncFunction function = {.function = defined.items[i], .signature = irc_signature(defined.items[i])};
    IRC_TRY(find_coroutine(ctx, &function));
    function.slot_count = irc_async_count_references(ctx, &function);
    IRC_PUSH(&ctx->scratch, &functions, function);
  }
  drain_at_exits(ctx, module, functions);

  IRC_TRY(irc_lower_ops(ctx, module, LOWERINGS));
  IRC_TRY(irc_lower_selected_ops(ctx, module, is_runtime_call, lower_runtime_call));
  irc_replace_types(ctx, module, lowered_type);

  IrcArenaMark mark = irc_arena_mark(&ctx->scratch);
  for (size_t i = 0; i < functions.count; i++) {
    if (functions.items[i].begin) IRC_TRY(irc_async_split(ctx, &functions.items[i]));
    irc_arena_release(&ctx->scratch, mark);
  }
  return IRC_OK;
}
