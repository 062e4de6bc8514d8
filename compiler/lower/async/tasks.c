// async.execute and async.func become coroutines.
#include "compiler/lower/async/lowering.h"
#include "compiler/lower/closure.h"

typedef struct {
  IrcOp *function;
  IrcValue *handle;
  IrcValues results;  // Its token, if it has one, and its values.
  IrcBlock *exit;     // Returns them, whether or not the coroutine has finished.
  IrcBlock *finish;
  IrcBlock *failure;
} Task;

typedef IRC_LIST(Task) Tasks;

// The frame of a task.

static IrcBuilder append_block(const IrcBuilder *b, const IrcOp *function) {
  return irc_begin_block(b, function->regions[0], IRC_NO_TYPES);
}

// `b` stands at the start of the function.
static Task begin_task(IrcBuilder *b, IrcOp *function, IrcTypes result_types) {
  IrcValue *id = irc_async_coro_id(b);
  Task task = {.function = function, .handle = irc_async_coro_begin(b, id)};
  for (size_t i = 0; i < result_types.count; i++)
    IRC_PUSH(&b->ctx->scratch, &task.results, irc_async_runtime_create(b, result_types.items[i]));

  IrcBuilder failure = append_block(b, function), finish = append_block(b, function), exit = append_block(b, function);
  for (size_t i = 0; i < task.results.count; i++) irc_async_runtime_set_error(&failure, task.results.items[i]);
  irc_cf_br(&failure, finish.block, IRC_NO_VALUES);
  irc_async_coro_free(&finish, id, task.handle);
  irc_cf_br(&finish, exit.block, IRC_NO_VALUES);
  irc_func_return(&exit, task.results);

  task.failure = failure.block;
  task.finish = finish.block;
  task.exit = exit.block;
  return task;
}

static void suspend(IrcBuilder *b, const Task *task, IrcBlock *resumed) {
  irc_async_coro_suspend(b, irc_async_coro_save(b, task->handle), task->exit, IRC_NO_VALUES, resumed, IRC_NO_VALUES,
                         task->finish, IRC_NO_VALUES);
}

static void succeed(IrcBuilder *b, const Task *task, IrcValues values) {
  IrcValues holders = irc_values_from(task->results, task->results.count - values.count);
  for (size_t i = 0; i < values.count; i++) irc_async_runtime_store(b, values.items[i], holders.items[i]);
  for (size_t i = 0; i < task->results.count; i++) irc_async_runtime_set_available(b, task->results.items[i]);
  irc_cf_br(b, task->finish, IRC_NO_VALUES);
}

// The two kinds of task.

static Task outline_execute(IrcContext *ctx, IrcOp *op) {
  IrcBuilder b = irc_builder_before(ctx, op);
  IrcTypes types = irc_types_of(ctx, irc_results(op));
  IrcOp *function = irc_open_closure(&b, "task");
  IrcBuilder start = irc_builder_at(&b, irc_entry_block(function), NULL), body = append_block(&b, function);

  Task task = begin_task(&start, function, types);
  irc_async_runtime_resume(&start, task.handle);
  suspend(&start, &task, body.block);

  IrcValues arguments = {0};
  for (size_t i = 0; i < op->operand_count; i++) {
    IrcOp *await = irc_async_await(&body, op->operands[i], op->operands[i]->type->members);
    IRC_PUSH_ALL(&ctx->scratch, &arguments, irc_results(await));
  }
  succeed(&body, &task, irc_inline_block(&body, irc_async_execute_body_region(op)->first, arguments));

  IrcValues captured = irc_close_closure(ctx, function, types);
  IrcOp *call = irc_func_call(&b, captured, irc_symbol_attr(ctx, irc_symbol_name(function)), types);
  irc_replace_op(&b, op, irc_results(call));
  return task;
}

static IrcOp *as_plain_function(IrcContext *ctx, IrcOp *op) {
  IrcBuilder b = irc_builder_after(ctx, op);
  IrcRegion *body = irc_region_new(ctx);
  irc_region_take_blocks(body, irc_async_func_body(op));
  irc_op_erase(op);

  IrcOp *function = irc_func_func(&b, irc_symbol_name(op), irc_signature(op));
  for (size_t i = 0; i < op->def->attr_count; i++) function->attrs[i] = op->attrs[i];
  function->discardable = op->discardable;
  irc_region_take_blocks(function->regions[0], body);
  return function;
}

static Task begin_function(IrcContext *ctx, IrcOp *function) {
  IrcBuilder start = irc_builder_before(ctx, irc_entry_block(function)->first);
  Task task = begin_task(&start, function, irc_signature(function)->results);
  IRC_FOR_INNER_BLOCKS(block, function) {
    IrcOp *last = block->last;
    if (last->id != IRC_OP_ASYNC_RETURN) continue;
    IrcBuilder end = irc_builder_before(ctx, last);
    succeed(&end, &task, irc_operands(last));
    irc_op_erase(last);
  }
  return task;
}

// Where a task waits or fails.

static bool interrupts(const IrcOp *op) {
  return op->id == IRC_OP_ASYNC_AWAIT || op->id == IRC_OP_ASYNC_AWAIT_ALL || op->id == IRC_OP_ASYNC_RUNTIME_AWAIT ||
         op->id == IRC_OP_CF_ASSERT || irc_async_is_poll(op);
}

static void lower_wait(IrcBuilder *b, const Task *task, IrcOp *op, IrcBlock *rest) {
  IrcValue *awaited = op->operands[0];
  irc_async_runtime_await_and_resume(b, awaited, task->handle);
  if (op->id == IRC_OP_ASYNC_RUNTIME_AWAIT) {
    suspend(b, task, rest);
    return;
  }

  IrcBuilder resumed = irc_begin_block(b, rest->region, IRC_NO_TYPES);
  irc_block_move(resumed.block, rest->region, rest);
  suspend(b, task, resumed.block);
  irc_cf_cond_br(&resumed, irc_async_runtime_is_error(&resumed, awaited), task->failure, IRC_NO_VALUES, rest,
                 IRC_NO_VALUES);

  IrcBuilder top = irc_builder_at(b, rest, rest->first);
  if (op->result_count) irc_replace_value(b, irc_result(op), irc_async_runtime_load(&top, awaited));
}

static void lower_interruption(IrcContext *ctx, const Task *task, IrcOp *op) {
  IrcBlock *rest = irc_async_split_after(ctx, op);
  IrcBuilder b = irc_builder_before(ctx, op);
  if (op->id == IRC_OP_CF_ASSERT) {
    irc_cf_cond_br(&b, irc_cf_assert_arg(op), rest, IRC_NO_VALUES, task->failure, IRC_NO_VALUES);
  } else if (irc_async_is_poll(op)) {
    irc_call_runtime(&b, "irc_async_resume_in_turn", IRC_VALUES(task->handle), NULL);
    suspend(&b, task, rest);
  } else {
    lower_wait(&b, task, op, rest);
  }
  irc_op_erase(op);
}

// Adds the interruptions, and the ops around them, in program order. Those inside any other op with regions stay, and
// wait or fail as they would outside a task.
static void find_interruptions(IrcContext *ctx, const IrcOp *root, IrcOps *found) {
  IRC_FOR_INNER_BLOCKS(block, root) {
    IRC_FOR_OPS(op, block) {
      if (interrupts(op)) IRC_PUSH(&ctx->scratch, found, op);
      if (!irc_async_can_flatten(op)) continue;

      IRC_PUSH(&ctx->scratch, found, op);
      size_t count = found->count;
      find_interruptions(ctx, op, found);
      if (found->count == count) found->count--;
    }
  }
}

// Going backwards, a split moves no op twice.
static void lower_interruptions(IrcContext *ctx, const Task *task) {
  IrcOps ops = {0};
  find_interruptions(ctx, task->function, &ops);
  for (size_t i = ops.count; i--;) {
    if (ops.items[i]->region_count) irc_async_flatten(ctx, ops.items[i]);
    else lower_interruption(ctx, task, ops.items[i]);
  }
}

void irc_async_lower_tasks(IrcContext *ctx, IrcOp *module) {
  IrcOps ops = {0};
  IRC_WALK(op, module) {
    if (op->id == IRC_OP_ASYNC_EXECUTE || op->id == IRC_OP_ASYNC_FUNC) IRC_PUSH(&ctx->scratch, &ops, op);
  }

  Tasks tasks = {0};
  for (size_t i = 0; i < ops.count; i++) {
    IrcOp *op = ops.items[i];
    if (op->id == IRC_OP_ASYNC_EXECUTE) IRC_PUSH(&ctx->scratch, &tasks, outline_execute(ctx, op));
    else if (irc_entry_block(op)) IRC_PUSH(&ctx->scratch, &tasks, begin_function(ctx, as_plain_function(ctx, op)));
    else as_plain_function(ctx, op);
  }

  for (size_t i = 0; i < tasks.count; i++) lower_interruptions(ctx, &tasks.items[i]);
}
