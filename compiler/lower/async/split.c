// A coroutine's blocks move to a function that starts at any of them, by the coroutine's state. The function that they
// came from only makes the coroutine, runs it until it first suspends, and returns what it returned then.
//
// A value is kept in a cell if its block dominates a suspension. No other can be used after one.
#include "compiler/ir/cfg.h"
#include "compiler/lower/async/lowering.h"
#include "compiler/lower/closure.h"

typedef struct {
  IrcContext *ctx;
  IrcOp *body;      // The new function.
  IrcValue *frame;  // Its argument.
  IrcOps suspensions;
  int64_t bytes;  // In the cells so far.
} Splitter;

static int64_t add_cell(Splitter *s, const IrcType *type) {
  int64_t offset = s->bytes;
  s->bytes += irc_async_cell_size(s->ctx, type);
  return offset;
}

// Stack buffers.

static bool belongs_to_call(const IrcOp *op) {
  return irc_has_trait(irc_enclosing(op, IRC_TRAIT_ALLOCATION_SCOPE), IRC_TRAIT_FUNCTION);
}

static void move_to_heap(const Splitter *s, IrcOp *op) {
  IrcBuilder b = irc_builder_before(s->ctx, op);
  IrcValue *buffer = irc_memref_alloc(&b, irc_memref_alloca_dynamic_sizes(op), irc_memref_alloca_symbol_operands(op),
                                      irc_result(op)->type);
  buffer->owner.op->attrs[IRC_MEMREF_ALLOC_ALIGNMENT] = op->attrs[IRC_MEMREF_ALLOCA_ALIGNMENT];
  irc_async_give_buffer(&b, s->frame, buffer);
  irc_replace_op(&b, op, IRC_VALUES(buffer));
}

// A task that suspends only before it starts may keep its buffers on the stack.
static void move_stack_to_heap(const Splitter *s, const IrcBlock *entry) {
  bool suspends_later = s->suspensions.count > (entry->last->id == IRC_OP_ASYNC_CORO_SUSPEND);
  IrcOps ops = {0};
  IRC_WALK(op, s->body) {
    if (op->id == IRC_OP_MEMREF_ALLOCA || op->id == IRC_OP_LOW_STACK_RELEASE) IRC_PUSH(&s->ctx->scratch, &ops, op);
  }

  for (size_t i = 0; i < ops.count; i++) {
    IrcOp *op = ops.items[i];
    const IrcOp *outermost = op;
    while (irc_parent(outermost) != s->body) outermost = irc_parent(outermost);
    if (!belongs_to_call(op) || (!suspends_later && outermost->block != entry)) continue;

    if (op->id == IRC_OP_MEMREF_ALLOCA) move_to_heap(s, op);
    else irc_op_erase(op);
  }
}

// Values.

static IrcBlock *outermost_block(const Splitter *s, const IrcOp *op) {
  while (irc_parent(op) != s->body) op = irc_parent(op);
  return op->block;
}

typedef IRC_LIST(IrcUse *) Uses;

static Uses uses_outside(const Splitter *s, const IrcValue *value, const IrcBlock *home) {
  Uses uses = {0};
  IRC_FOR_USES(use, value) {
    if (outermost_block(s, use->user) != home) IRC_PUSH(&s->ctx->scratch, &uses, use);
  }
  return uses;
}

// Gives each block that has one of the uses a copy of its own.
static void reload(const Splitter *s, const IrcValue *value, Uses uses, int64_t cell) {
  IrcTable copies = {.arena = &s->ctx->scratch};
  for (size_t i = 0; i < uses.count; i++) {
    IrcBlock *block = outermost_block(s, uses.items[i]->user);
    IrcValue *copy = irc_map_get(&copies, block);
    if (!copy) {
      IrcBuilder b = irc_builder_before(s->ctx, block->first);
      copy = irc_is_rematerializable(value)
                 ? irc_result(irc_clone_op(&b, irc_defining_op(value), &(IrcTable){.arena = &s->ctx->scratch}))
                 : irc_async_load(&b, value->type, s->frame, cell);
      irc_inherit_name(copy, value);
      irc_map_put(&copies, block, copy);
    }
    irc_set_operand(uses.items[i]->user, irc_use_index(uses.items[i]), copy);
  }
}

static IrcStatus spill(Splitter *s, IrcValue *value) {
  IrcBlock *home = irc_value_block(value);
  Uses uses = uses_outside(s, value, home);
  int64_t cell = 0;
  if (uses.count && !irc_is_rematerializable(value)) {
    IRC_TRY(irc_async_check_cell(s->ctx, irc_value_loc(value), value->type));
    IrcBuilder b = irc_builder_before(s->ctx, value->is_argument ? home->first : value->owner.op->next);
    irc_async_store(&b, value, s->frame, cell = add_cell(s, value->type));
  }
  reload(s, value, uses, cell);
  return IRC_OK;
}

static IrcValues values_before_suspensions(const Splitter *s) {
  IrcArena *scratch = &s->ctx->scratch;
  IrcCfg cfg = irc_cfg(scratch, s->body->regions[0]);
  bool *is_taken = IRC_NEW_ARRAY(scratch, bool, cfg.count);
  IrcValues values = {0};
  for (size_t i = 0; i < s->suspensions.count; i++) {
    const IrcCfgNode *node = &cfg.nodes[s->suspensions.items[i]->block->index];
    for (; node->dominator && !is_taken[node->block->index]; node = node->dominator) {
      is_taken[node->block->index] = true;
      IRC_PUSH_ALL(scratch, &values, node->block->arguments);
      IRC_FOR_OPS(op, node->block) IRC_PUSH_ALL(scratch, &values, irc_results(op));
    }
  }
  return values;
}

// Control.

// Branches to the target that `state` numbers, among those from `first` up to `end`.
static void dispatch(IrcBuilder *b, IrcValue *state, IrcBlocks targets, size_t first, size_t end) {
  if (end - first == 1) {
    irc_cf_br(b, targets.items[first], IRC_NO_VALUES);
    return;
  }

  size_t middle = (first + end) / 2;
  IrcBuilder low = irc_begin_block(b, b->block->region, IRC_NO_TYPES);
  IrcBuilder high = irc_begin_block(b, b->block->region, IRC_NO_TYPES);
  IrcValue *is_low = irc_arith_cmpi(b, state, irc_const_index(b, (int64_t)middle), IRC_CMPI_SLT);
  irc_cf_cond_br(b, is_low, low.block, IRC_NO_VALUES, high.block, IRC_NO_VALUES);
  dispatch(&low, state, targets, first, middle);
  dispatch(&high, state, targets, middle, end);
}

static void lower_suspensions(const Splitter *s) {
  enum { SUSPENDED, RESUMED };
  IrcContext *ctx = s->ctx;
  IrcOp *first_jump = irc_entry_block(s->body)->last;
  IrcBlocks targets = {0};
  IRC_PUSH(&ctx->scratch, &targets, first_jump->successors[0]);

  for (size_t i = 0; i < s->suspensions.count; i++) {
    IrcOp *op = s->suspensions.items[i];
    IrcBuilder b = irc_builder_before(ctx, op);
    irc_call_runtime(&b, "irc_async_suspend", IRC_VALUES(s->frame, irc_const_index(&b, (int64_t)targets.count)), NULL);
    irc_cf_br(&b, op->successors[SUSPENDED], IRC_NO_VALUES);
    IRC_PUSH(&ctx->scratch, &targets, op->successors[RESUMED]);
    irc_op_erase(op);
  }

  IrcBuilder b = irc_builder_before(ctx, first_jump);
  dispatch(&b, irc_call_runtime(&b, "irc_async_state", IRC_VALUES(s->frame), ctx->index), targets, 0, targets.count);
  irc_op_erase(first_jump);
}

// The two functions.

static IrcStatus add_cells(Splitter *s, IrcLoc loc, IrcTypes types, IrcInts *cells) {
  for (size_t i = 0; i < types.count; i++) {
    IRC_TRY(irc_async_check_cell(s->ctx, loc, types.items[i]));
    IRC_PUSH(&s->ctx->scratch, cells, add_cell(s, types.items[i]));
  }
  return IRC_OK;
}

static void return_through(const Splitter *s, IrcInts cells) {
  IRC_FOR_INNER_BLOCKS(block, s->body) {
    IrcOp *last = block->last;
    if (!irc_has_trait(last, IRC_TRAIT_RETURNS)) continue;
    IrcBuilder b = irc_builder_before(s->ctx, last);
    for (size_t i = 0; i < cells.count; i++) irc_async_store(&b, last->operands[i], s->frame, cells.items[i]);
    irc_set_segment(s->ctx, last, IRC_FUNC_RETURN_VALUES, IRC_NO_VALUES);
  }
}

static void build_start(const Splitter *s, const IrcAsyncFunction *coroutine, IrcInts argument_cells,
                        IrcInts result_cells) {
  IrcContext *ctx = s->ctx;
  const IrcType *signature = irc_signature(coroutine->function);
  IrcBuilder b = irc_builder_before(ctx, coroutine->function);
  b = irc_begin_block(&b, coroutine->function->regions[0], signature->members);

  IrcValue *body = irc_func_constant(&b, irc_symbol_attr(ctx, irc_symbol_name(s->body)), irc_signature(s->body));
  IrcValue *slots = irc_const_index(&b, coroutine->slot_count);
  IrcValue *bytes = irc_const_index(&b, s->bytes);
  IrcValue *frame = irc_call_runtime(&b, "irc_async_new_coroutine", IRC_VALUES(body, slots, bytes), s->frame->type);
  irc_inherit_name(frame, s->frame);
  for (size_t i = 0; i < argument_cells.count; i++)
    irc_async_store(&b, b.block->arguments.items[i], frame, argument_cells.items[i]);
  irc_call_runtime(&b, "irc_async_run", IRC_VALUES(frame), NULL);

  IrcValues results = {0};
  for (size_t i = 0; i < result_cells.count; i++) {
    IRC_PUSH(&ctx->scratch, &results, irc_async_load(&b, signature->results.items[i], frame, result_cells.items[i]));
    if (irc_is_awaitable(coroutine->signature->results.items[i]))
      irc_call_runtime(&b, "irc_async_retain", IRC_VALUES(IRC_LAST(results)), NULL);
  }
  irc_call_runtime(&b, "irc_async_release", IRC_VALUES(frame), NULL);
  irc_func_return(&b, results);
}

// The new function has an entry block of its own, with a jump to the old one.
static Splitter move_blocks(IrcContext *ctx, const IrcAsyncFunction *coroutine) {
  IrcBuilder b = irc_builder_before(ctx, coroutine->begin);
  Splitter s = {.ctx = ctx, .body = irc_open_closure(&b, "resume")};
  s.frame = irc_add_argument(ctx, irc_entry_block(s.body), irc_void_pointer_type(ctx));
  irc_set_name(s.frame, irc_str("coroutine"));
  s.body->attrs[IRC_FUNCTION_TYPE] = irc_type_attr(ctx, irc_function_type(ctx, IRC_TYPES(s.frame->type), IRC_NO_TYPES));
  irc_replace_op(&b, coroutine->begin, IRC_VALUES(s.frame));

  b = irc_builder_at(&b, irc_entry_block(s.body), NULL);
  irc_cf_br(&b, irc_entry_block(coroutine->function), IRC_NO_VALUES);
  irc_region_take_blocks(s.body->regions[0], coroutine->function->regions[0]);
  irc_prune_regions(&ctx->scratch, s.body);

  IRC_FOR_INNER_BLOCKS(block, s.body) {
    if (block->last->id == IRC_OP_ASYNC_CORO_SUSPEND) IRC_PUSH(&ctx->scratch, &s.suspensions, block->last);
  }
  return s;
}

IrcStatus irc_async_split(IrcContext *ctx, const IrcAsyncFunction *coroutine) {
  const IrcOp *function = coroutine->function;
  IrcBlock *entry = irc_entry_block(function);
  Splitter s = move_blocks(ctx, coroutine);
  move_stack_to_heap(&s, entry);

  IrcInts argument_cells = {0}, result_cells = {0};
  IRC_TRY(add_cells(&s, function->loc, irc_signature(function)->members, &argument_cells));
  IRC_TRY(add_cells(&s, function->loc, irc_signature(function)->results, &result_cells));
  return_through(&s, result_cells);

  IrcValues arguments = irc_values_copy(ctx, entry->arguments);
  irc_set_arguments(ctx, entry, IRC_NO_VALUES);
  IrcValues kept = values_before_suspensions(&s);
  for (size_t i = 0; i < kept.count; i++) IRC_TRY(spill(&s, kept.items[i]));
  for (size_t i = 0; i < arguments.count; i++)
    reload(&s, arguments.items[i], uses_outside(&s, arguments.items[i], NULL), argument_cells.items[i]);

  lower_suspensions(&s);
  irc_prune_regions(&ctx->scratch, s.body);
  build_start(&s, coroutine, argument_cells, result_cells);
  return IRC_OK;
}
