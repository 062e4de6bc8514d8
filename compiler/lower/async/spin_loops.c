// A loop that reads memory atomically may be waiting for another task, which would never run unless the loop lets it.
#include "compiler/ir/cfg.h"
#include "compiler/lower/async/lowering.h"

// In ops. No call grows its task by more than this.
enum { LARGEST_INLINED = 256 };

bool irc_async_is_poll(const IrcOp *op) {
  return op->id == IRC_OP_LOW_CALL && irc_str_is(irc_low_call_function(op), "irc_async_poll");
}

static bool reads_shared_memory(const IrcOp *op) {
  if (irc_results_are_unused(op)) return false;
  if (op->id != IRC_OP_LOW_CALL)
    return op->id == IRC_OP_MEMREF_ATOMIC_RMW || op->id == IRC_OP_MEMREF_GENERIC_ATOMIC_RMW;

  // The last is a volatile load.
  IrcStr function = irc_low_call_function(op);
  return irc_str_starts_with(function, "irc_atomic_") || irc_str_starts_with(function, "irc_omp_test_") ||
         irc_str_is(function, "irc_llvm_load_bytes");
}

static bool may_read_shared_memory(const IrcOp *root) {
  for (const IrcOp *op = root; op; op = irc_walk_next(root, op))
    if (reads_shared_memory(op) || (irc_has_trait(op, IRC_TRAIT_CALL) && op->result_count)) return true;
  return false;
}

static void poll_before(IrcContext *ctx, IrcOp *op) {
  IrcBuilder b = irc_builder_before(ctx, op);
  irc_call_runtime(&b, "irc_async_poll", IRC_NO_VALUES, NULL);
}

static void mark_cycles(IrcContext *ctx, const IrcRegion *region) {
  IrcCfg cfg = irc_cfg(&ctx->scratch, region);
  irc_cfg_find_cycles(&ctx->scratch, &cfg);
  for (size_t i = 0; i < cfg.count; i++) {
    IrcOp *op = cfg.nodes[i].is_on_cycle ? cfg.nodes[i].block->first : NULL;
    while (op && !may_read_shared_memory(op)) op = op->next;
    if (op) poll_before(ctx, op);
  }
}

// Whether it has such a loop, and would mean the same as a part of a task.
static bool should_inline(const IrcOp *function) {
  size_t size = 0;
  bool spins = false;
  IRC_WALK(op, function) {
    bool is_of_async = irc_str_starts_with(irc_str(op->def->name), "async.");
    if (++size > LARGEST_INLINED || is_of_async || op->id == IRC_OP_CF_ASSERT || irc_has_trait(op, IRC_TRAIT_STACK))
      return false;
    spins = spins || irc_async_is_poll(op);
  }
  return spins && function->id == IRC_OP_FUNC_FUNC;
}

static bool is_in_task(const IrcOp *op) {
  do op = irc_parent(op);
  while (irc_async_can_flatten(op));
  return op->id == IRC_OP_ASYNC_EXECUTE || op->id == IRC_OP_ASYNC_FUNC;
}

// A task cannot be suspended inside a function that it calls, and so could not let the code that started it go on.
static void inline_into_tasks(IrcContext *ctx, const IrcOp *module) {
  IrcOps calls = {0};
  IRC_WALK(op, module) {
    if (op->id == IRC_OP_FUNC_CALL && is_in_task(op) && should_inline(irc_callee(ctx, op)))
      IRC_PUSH(&ctx->scratch, &calls, op);
  }
  for (size_t i = 0; i < calls.count; i++) irc_inline_call(ctx, calls.items[i], irc_callee(ctx, calls.items[i]));
}

void irc_async_mark_spin_loops(IrcContext *ctx, IrcOp *module) {
  const IrcOp *read = module;
  while (read && !reads_shared_memory(read)) read = irc_walk_next(module, read);
  if (!read) return;

  IrcOps ops = irc_region_ops(&ctx->scratch, module);
  for (size_t i = 0; i < ops.count; i++) {
    const IrcOp *op = ops.items[i];
    if (op->id == IRC_OP_SCF_WHILE && may_read_shared_memory(op))
      poll_before(ctx, irc_scf_while_after(op)->first->last);
    for (size_t j = 0; j < op->region_count; j++)
      if (op->regions[j]->first != op->regions[j]->last) mark_cycles(ctx, op->regions[j]);
  }
  inline_into_tasks(ctx, module);
}
