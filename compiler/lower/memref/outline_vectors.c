// A large vector that is carried by a loop, or passed to a function, is a C variable, and so in every frame of a
// recursion. The ops that hold such variables move to a function of their own, if no recursive call is among them.
#include "compiler/dialect/func_ops.h"
#include "compiler/dialect/scf/build.h"
#include "compiler/lower/memref/stack.h"

// Consecutive ops of a block. Each op's `note` is its position there.
typedef struct {
  IrcOp *first, *last;
} Run;

typedef struct {
  IrcContext *ctx;
  IrcOp *function;
  const IrcTable *recursive;
} Outliner;

static bool holds_large_vector(IrcContext *ctx, const IrcOp *root) {
  for (const IrcOp *op = root; op; op = irc_walk_next(root, op))
    if (irc_defines_large_vector(ctx, op)) return true;
  return false;
}

// A function like setjmp must be called from the frame that goes on.
static bool must_stay(const Outliner *o, const IrcOp *root) {
  for (const IrcOp *op = root; op; op = irc_walk_next(root, op)) {
    const IrcOp *callee = irc_has_trait(op, IRC_TRAIT_CALL) ? irc_callee(o->ctx, op) : NULL;
    if (op->id == IRC_OP_LOW_CALL_INDIRECT || (callee && irc_map_get(o->recursive, callee))) return true;
    if (callee && irc_dictionary_get(callee->discardable, IRC_RETURNS_TWICE_ATTR)) return true;
  }
  return irc_has_trait(root, IRC_TRAIT_TERMINATOR);
}

// The op of `block` that is or holds `op`; or the block's terminator, if it is outside.
static IrcOp *ancestor_in(const IrcBlock *block, IrcOp *op) {
  while (op && op->block != block) op = irc_parent(op);
  return op ? op : block->last;
}

// Extends the run to the last use of each large vector in it. On failure, it ends at the op that cannot move.
static bool complete_run(const Outliner *o, Run *run) {
  for (IrcOp *op = run->first;; op = op->next) {
    if (must_stay(o, op)) {
      run->last = op;
      return false;
    }
    for (size_t i = 0; i < op->result_count; i++) {
      if (!irc_is_large_vector(o->ctx, op->results[i])) continue;
      IRC_FOR_USES(use, op->results[i]) {
        IrcOp *user = ancestor_in(op->block, use->user);
        if (user->note > run->last->note) run->last = user;
      }
    }
    if (op == run->last) return true;
  }
}

static bool is_in_run(Run run, IrcOp *op) {
  uint32_t position = ancestor_in(run.first->block, op)->note;
  return position >= run.first->note && position <= run.last->note;
}

static bool is_defined_in_run(Run run, const IrcValue *value) {
  return is_in_run(run, value->is_argument ? irc_value_block(value)->region->op : irc_defining_op(value));
}

// An array may be used after the run, so it stays in the caller.
static void hoist_arrays(Run run) {
  for (IrcOp *op = run.first, *next; op != run.last; op = next) {
    next = op->next;
    if (op->id != IRC_OP_LOW_LOCAL) continue;
    irc_op_move(op, op->block, run.first);
    op->note = 0;
  }
}

// What the run reads from before it.
static IrcValues inputs_of(IrcContext *ctx, Run run) {
  IrcValues inputs = {0};
  IrcTable seen = {.arena = &ctx->scratch};
  for (const IrcOp *root = run.first; root != run.last->next; root = root->next) {
    for (const IrcOp *op = root; op; op = irc_walk_next(root, op)) {
      for (size_t i = 0; i < op->operand_count; i++) {
        IrcValue *value = op->operands[i];
        if (irc_map_get(&seen, value) || is_defined_in_run(run, value)) continue;
        irc_map_put(&seen, value, value);
        IRC_PUSH(&ctx->scratch, &inputs, value);
      }
    }
  }
  return inputs;
}

static IrcValues outputs_of(IrcContext *ctx, Run run) {
  IrcValues outputs = {0};
  for (const IrcOp *op = run.first; op != run.last->next; op = op->next) {
    for (size_t i = 0; i < op->result_count; i++) {
      const IrcUse *use = op->results[i]->first_use;
      while (use && is_in_run(run, use->user)) use = use->next;
      if (use) IRC_PUSH(&ctx->scratch, &outputs, op->results[i]);
    }
  }
  return outputs;
}

// A struct of results cannot hold a SIMD piece, whose type depends on the target.
static bool has_piece(IrcValues values) {
  for (size_t i = 0; i < values.count; i++)
    if (irc_is_low_simd(values.items[i]->type)) return true;
  return false;
}

// Constants are copied, since some functions of the runtime need them to be constants to C.
static IrcOp *copy_to_function(const Outliner *o, Run run, IrcValues inputs, IrcValues outputs, IrcValues *arguments) {
  IrcContext *ctx = o->ctx;
  for (size_t i = 0; i < inputs.count; i++)
    if (!irc_constant_of(inputs.items[i])) IRC_PUSH(&ctx->scratch, arguments, inputs.items[i]);

  IrcBuilder top = irc_builder_before(ctx, o->function);
  const char *name = irc_format(&ctx->scratch, "%.*s_vectors", IRC_STR_ARGS(irc_symbol_name(o->function)->bytes));
  const IrcType *type = irc_function_type(ctx, irc_types_of(ctx, *arguments), irc_types_of(ctx, outputs));
  IrcOp *function = irc_func_func(&top, irc_fresh_symbol_name(ctx, irc_parent(o->function), irc_str(name)), type);
  irc_symbol_make_private(ctx, function);
  function->discardable = irc_dictionary_with(ctx, NULL, IRC_OWN_FRAME_ATTR, irc_unit_attr(ctx));

  IrcBuilder b = irc_begin_block(&top, function->regions[0], type->members);
  IrcTable copies = {.arena = &ctx->scratch};
  for (size_t i = 0, next = 0; i < inputs.count; i++) {
    if (irc_constant_of(inputs.items[i])) irc_clone_op(&b, irc_defining_op(inputs.items[i]), &copies);
    else irc_map_put(&copies, inputs.items[i], b.block->arguments.items[next++]);
  }
  for (const IrcOp *op = run.first; op != run.last->next; op = op->next) irc_clone_op(&b, op, &copies);

  IrcValues results = {0};
  for (size_t i = 0; i < outputs.count; i++) IRC_PUSH(&ctx->scratch, &results, irc_map_get(&copies, outputs.items[i]));
  irc_func_return(&b, results);
  return function;
}

static bool outline(const Outliner *o, Run run) {
  IrcContext *ctx = o->ctx;
  hoist_arrays(run);
  IrcValues inputs = inputs_of(ctx, run), outputs = outputs_of(ctx, run), arguments = {0};
  if (has_piece(outputs)) return false;
  IrcOp *function = copy_to_function(o, run, inputs, outputs, &arguments);

  // Constants stay, for the same reason.
  IrcBuilder b = irc_builder_before(ctx, run.first);
  IrcOp *call =
      irc_func_call(&b, arguments, irc_symbol_attr(ctx, irc_symbol_name(function)), irc_types_of(ctx, outputs));
  for (size_t i = 0; i < outputs.count; i++)
    if (!irc_constant_of(outputs.items[i])) irc_replace_uses(outputs.items[i], call->results[i]);
  for (IrcOp *op = run.last, *previous; op != call; op = previous) {
    previous = op->previous;
    if (irc_has_trait(op, IRC_TRAIT_CONSTANT)) op->note = 0;
    else irc_op_erase(op);
  }
  return true;
}

static void outline_in(const Outliner *o, const IrcOp *parent) {
  IRC_FOR_INNER_BLOCKS(block, parent) {
    uint32_t position = 0;
    IRC_FOR_OPS(op, block) op->note = ++position;

    for (IrcOp *op = block->first, *next; op; op = next) {
      next = op->next;
      if (!holds_large_vector(o->ctx, op)) continue;

      Run run = {op, op};
      bool can_move = complete_run(o, &run);
      next = run.last->next;
      if (can_move && outline(o, run)) continue;
      for (; op != next; op = op->next) outline_in(o, op);
    }
  }
}

void irc_outline_vectors(const IrcCallGraph *graph, const IrcRecursion *recursion) {
  IrcTable recursive = {.arena = &graph->ctx->scratch};
  for (size_t i = 0; i < graph->nodes.count; i++)
    if (recursion[i] == IRC_RECURSIVE) irc_map_put(&recursive, graph->nodes.items[i]->function, graph);

  for (size_t i = 0; i < graph->nodes.count; i++) {
    Outliner outliner = {graph->ctx, graph->nodes.items[i]->function, &recursive};
    if (recursion[i] == IRC_RECURSIVE) outline_in(&outliner, outliner.function);
  }
}
