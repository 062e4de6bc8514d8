// A function keeps a reference to each token, value or group in a slot, until the op or block that defined it runs
// again, or the function ends. By then no use can see it: dominance says that a use sees the latest run of its
// definition. A value that only stands for another, such as the result of an scf.if, is covered by that one's slot.
//
// A function borrows its arguments, unless it is a coroutine, and gives its caller a reference to each result.
#include "compiler/lower/async/lowering.h"

typedef struct {
  IrcContext *ctx;
  IrcValue *slots;  // The object that has them.
  int64_t count;
} Keeper;

static IrcValues objects_among(IrcContext *ctx, IrcValues values) {
  IrcValues objects = {0};
  for (size_t i = 0; i < values.count; i++)
    if (irc_is_awaitable(values.items[i]->type)) IRC_PUSH(&ctx->scratch, &objects, values.items[i]);
  return objects;
}

static void retain(IrcBuilder *b, IrcValues objects) {
  for (size_t i = 0; i < objects.count; i++)
    irc_call_runtime(b, "irc_async_retain", IRC_VALUES(objects.items[i]), NULL);
}

static void keep(IrcBuilder *b, Keeper *keeper, IrcValues objects) {
  for (size_t i = 0; i < objects.count; i++) {
    IrcValue *slot = irc_const_index(b, keeper->count++);
    irc_call_runtime(b, "irc_async_keep", IRC_VALUES(keeper->slots, slot, objects.items[i]), NULL);
  }
}

// All are retained first, since one may be alive only through the slot of another.
static void keep_arguments(Keeper *keeper, const IrcBlock *block, IrcOp *before) {
  IrcValues objects = objects_among(keeper->ctx, block->arguments);
  IrcBuilder b = irc_builder_before(keeper->ctx, before);
  retain(&b, objects);
  keep(&b, keeper, objects);
}

static bool gives_references(const IrcOp *op) {
  return irc_has_trait(op, IRC_TRAIT_CALL) || op->id == IRC_OP_FUNC_CALL_INDIRECT ||
         op->id == IRC_OP_ASYNC_RUNTIME_CREATE || op->id == IRC_OP_ASYNC_CREATE_GROUP ||
         op->id == IRC_OP_ASYNC_RUNTIME_CREATE_GROUP;
}

static void keep_inside(Keeper *keeper, const IrcOp *root) {
  IRC_FOR_INNER_BLOCKS(block, root) {
    IRC_FOR_OPS(op, block) {
      IrcBuilder b = irc_builder_after(keeper->ctx, op);
      if (gives_references(op)) keep(&b, keeper, objects_among(keeper->ctx, irc_results(op)));
      keep_inside(keeper, op);
    }

    bool is_entry = irc_has_trait(root, IRC_TRAIT_FUNCTION) && !block->previous;
    if (!is_entry && block->first) keep_arguments(keeper, block, block->first);
  }
}

static int64_t keep_in_coroutine(IrcContext *ctx, const IrcAsyncFunction *coroutine) {
  Keeper keeper = {.ctx = ctx, .slots = irc_result(coroutine->begin)};
  keep_inside(&keeper, coroutine->function);
  keep_arguments(&keeper, irc_entry_block(coroutine->function), coroutine->begin->next);
  return keeper.count;
}

static int64_t keep_in_function(IrcContext *ctx, const IrcOp *function) {
  IrcBuilder b = irc_builder_before(ctx, irc_entry_block(function)->first);
  IrcValue *zero = irc_const_index(&b, 0);
  Keeper keeper = {ctx,
                   .slots = irc_call_runtime(&b, "irc_async_new", IRC_VALUES(zero, zero), irc_void_pointer_type(ctx))};
  IrcOp *allocation = irc_defining_op(keeper.slots);
  irc_set_name(keeper.slots, irc_str("references"));
  keep_inside(&keeper, function);

  IRC_FOR_INNER_BLOCKS(block, function) {
    if (!irc_has_trait(block->last, IRC_TRAIT_RETURNS)) continue;
    IrcBuilder end = irc_builder_before(ctx, block->last);
    retain(&end, objects_among(ctx, irc_operands(block->last)));
    if (keeper.count) irc_call_runtime(&end, "irc_async_release", IRC_VALUES(keeper.slots), NULL);
  }

  b = irc_builder_before(ctx, allocation);
  if (keeper.count) irc_set_operand(allocation, 0, irc_const_index(&b, keeper.count));
  else irc_op_erase(allocation);
  return keeper.count;
}

int64_t irc_async_count_references(IrcContext *ctx, const IrcAsyncFunction *function) {
  return function->begin ? keep_in_coroutine(ctx, function) : keep_in_function(ctx, function->function);
}
