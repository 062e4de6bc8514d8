#include "compiler/driver/storage_report.h"

#include <inttypes.h>

#include "compiler/dialect/low/entry.h"
#include "compiler/dialect/low/low.h"
#include "compiler/emit/runtime_text.h"
#include "compiler/lower/memref/stack.h"
#include "compiler/lower/observe/layers.h"

// The bytes of arrays on one kind of target. A C compiler may inline a call, and the callee's arrays are then in the
// caller's frame while it makes its other calls too.
typedef struct {
  int64_t frame;  // The function's own, and those of a callee that may be inlined.
  int64_t below;  // Of the deepest chain of calls that are not.
} Bound;

typedef struct {
  Bound on[IRC_STACK_TARGETS];
  bool is_open;  // It is in a recursion or leads to one, or it calls through a pointer.
} Stack;

typedef struct {
  IrcContext *ctx;
  IrcTable stacks;      // By function.
  IrcTable of_runtime;  // From the name of one of its functions to an IrcRuntimeStack.
} Measurer;

static int64_t own_bytes(IrcContext *ctx, const IrcOp *op) {
  if (op->id == IRC_OP_LOW_LOCAL)
    return irc_low_local_count(op) * irc_size_bound(ctx, irc_pointee(irc_result(op)->type), false);

  int64_t bytes = 0;
  for (size_t i = 0; i < op->result_count; i++)
    if (irc_is_vector(op->results[i]->type)) bytes += irc_size_bound(ctx, op->results[i]->type, false);
  return bytes;
}

static Stack stack_of_runtime(Measurer *m, IrcStr function) {
  IrcNameEntry *entry = irc_names_entry(&m->of_runtime, function);
  if (!entry->value) {
    IrcRuntimeStack arrays = irc_runtime_stack(&m->ctx->scratch, function);
    Stack *stack = entry->value = IRC_NEW(&m->ctx->scratch, Stack);
    for (size_t target = 0; target < IRC_STACK_TARGETS; target++) stack->on[target].frame = arrays.bytes[target];
  }
  return *(const Stack *)entry->value;
}

static Stack stack_of_call(Measurer *m, const IrcOp *op) {
  if (op->id == IRC_OP_LOW_CALL || op->id == IRC_OP_LOW_READ || op->id == IRC_OP_LOW_APPLY)
    return stack_of_runtime(m, irc_low_call_function(op));
  if (!irc_has_trait(op, IRC_TRAIT_CALL)) return (Stack){.is_open = op->id == IRC_OP_LOW_CALL_INDIRECT};

  const IrcOp *callee = irc_callee(m->ctx, op);
  const Stack *measured = irc_map_get(&m->stacks, callee);
  if (!measured) return (Stack){.is_open = true};

  Stack stack = *measured;
  for (size_t target = 0; target < IRC_STACK_TARGETS && irc_find_attr(callee, "no_inline"); target++)
    stack.on[target] = (Bound){.below = stack.on[target].frame + stack.on[target].below};
  return stack;
}

static void measure(Measurer *m, const IrcOp *function) {
  Stack *stack = IRC_NEW(&m->ctx->scratch, Stack);
  int64_t own = 0;
  IRC_WALK(op, function) {
    Stack callee = stack_of_call(m, op);
    own += own_bytes(m->ctx, op);
    stack->is_open = stack->is_open || callee.is_open;
    for (size_t target = 0; target < IRC_STACK_TARGETS; target++) {
      stack->on[target].frame = irc_max64(stack->on[target].frame, callee.on[target].frame);
      stack->on[target].below = irc_max64(stack->on[target].below, callee.on[target].below);
    }
  }

  for (size_t target = 0; target < IRC_STACK_TARGETS; target++) stack->on[target].frame += own;
  irc_map_put(&m->stacks, function, stack);
}

static void put_stack(IrcContext *ctx, const IrcOp *function, const Stack *stack) {
  int64_t plain = stack->on[IRC_WITHOUT_SIMD].frame + stack->on[IRC_WITHOUT_SIMD].below;
  int64_t widest = stack->on[IRC_WITH_SIMD].frame + stack->on[IRC_WITH_SIMD].below;

  irc_putf(ctx->report, "Stack of @%s: at most %" PRId64 " bytes of arrays", irc_label(ctx, irc_public_name(function)),
           plain);
  if (widest != plain) irc_putf(ctx->report, " without vector registers, and %" PRId64 " with them", widest);
  if (stack->is_open) irc_put(ctx->report, "; recursion and calls through pointers take more");
  irc_put_char(ctx->report, '\n');
}

static void put_static_data(IrcContext *ctx, const IrcOp *module) {
  int64_t constants = 0, variables = 0;
  IRC_FOR_OPS(op, module->regions[0]->first) {
    if (op->id != IRC_OP_LOW_GLOBAL || !irc_low_global_initial_value(op)) continue;
    int64_t bytes = irc_low_global_count(op) * irc_size_bound(ctx, irc_low_global_element(op), false);
    *(irc_low_global_constant(op) ? &constants : &variables) += bytes;
  }

  irc_putf(ctx->report, "Constants: %" PRId64 " bytes\n", constants);
  if (variables) irc_putf(ctx->report, "Global variables: %" PRId64 " bytes\n", variables);
}

IrcStatus irc_report_storage(IrcContext *ctx, IrcOp *module) {
  if (!ctx->report) return IRC_OK;
  IrcCallGraph graph = irc_call_graph(ctx, &ctx->scratch, module);
  Measurer m = {ctx, {.arena = &ctx->scratch}, {.arena = &ctx->scratch}};
  for (size_t i = 0; i < graph.nodes.count; i++) measure(&m, graph.nodes.items[i]->function);

  IRC_FOR_OPS(op, module->regions[0]->first) {
    if (irc_is_public_function(op)) put_stack(ctx, op, irc_map_get(&m.stacks, op));
  }
  put_static_data(ctx, module);
  return IRC_OK;
}
