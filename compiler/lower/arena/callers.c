// Moves what an internal function allocates on every call, its workspace and its results, to its callers.
#include "compiler/dialect/func_ops.h"
#include "compiler/dialect/low/low.h"
#include "compiler/dialect/memref_ops.h"
#include "compiler/ir/flow.h"
#include "compiler/lower/arena/arena.h"

bool irc_callers_can_allocate(const IrcCallNode *node) {
  for (size_t i = 0; i < node->callers.count; i++)
    if (node->callers.items[i]->id != IRC_OP_FUNC_CALL || irc_may_fork(node->callers.items[i])) return false;
  return node->callers.count && irc_is_internal(node);
}

IrcOp *irc_only_return(const IrcOp *function) {
  IrcOp *found = NULL;
  IRC_FOR_INNER_BLOCKS(block, function) {
    if (!irc_has_trait(block->last, IRC_TRAIT_RETURNS)) continue;
    if (found) return NULL;
    found = block->last;
  }
  return found;
}

static bool is_static_view(const IrcOp *op) {
  return op && irc_has_trait(op, IRC_TRAIT_VIEW) && op->operand_count == 1 && op->result_count == 1;
}

// What `value` is, or is a static view of, if a caller can have it: an argument, or a static allocation that every
// call makes. Otherwise null.
static IrcValue *source_for_callers(const IrcOp *function, IrcValue *value) {
  while (is_static_view(irc_defining_op(value))) value = value->owner.op->operands[0];
  if (!irc_is_memref(value->type) || irc_value_block(value) != irc_entry_block(function)) return NULL;
  return value->is_argument || (value->owner.op->id == IRC_OP_MEMREF_ALLOC && !value->owner.op->operand_count) ? value
                                                                                                               : NULL;
}

// The same allocation and views at the builder's position. Those that `copies` has are not made again.
static IrcValue *clone_views(IrcBuilder *b, IrcValue *value, IrcTable *copies) {
  IrcOps chain = {0};
  for (IrcValue *link = value; !irc_map_get(copies, link); link = link->owner.op->operands[0]) {
    IRC_PUSH(&b->ctx->scratch, &chain, link->owner.op);
    if (!link->owner.op->operand_count) break;
  }

  while (chain.count) irc_clone_op(b, IRC_POP(&chain), copies);
  return irc_map_get(copies, value);
}

typedef struct {
  IrcValues parameters;  // Those that the function had.
  IrcOps allocations;    // Each becomes a new argument.
  IrcValue *workspace;   // The result of one of them, or null.
  IrcOp *return_op;
  bool *is_moved;  // For each result.
} Move;

static void allocate_for_call(IrcContext *ctx, const Move *move, IrcOp *call) {
  IrcBuilder b = irc_builder_before(ctx, call);
  IrcTable copies = {.arena = &ctx->scratch};
  IrcValues arguments = irc_values_copy(ctx, irc_call_arguments(call));
  for (size_t i = 0; i < move->parameters.count; i++)
    irc_map_put(&copies, move->parameters.items[i], arguments.items[i]);
  for (size_t i = 0; i < move->allocations.count; i++)
    IRC_PUSH(&ctx->scratch, &arguments, clone_views(&b, irc_result(move->allocations.items[i]), &copies));
  irc_set_segment(ctx, call, 0, arguments);
  call->attrs[IRC_FUNC_CALL_ARG_ATTRS] = call->attrs[IRC_FUNC_CALL_RES_ATTRS] = NULL;

  for (size_t i = 0; i < call->result_count; i++)
    if (move->is_moved[i]) irc_replace_uses(call->results[i], clone_views(&b, move->return_op->operands[i], &copies));

  if (!move->workspace) return;
  IrcValue *workspace = irc_map_get(&copies, move->workspace);
  b = irc_builder_after(ctx, call);
  irc_memref_dealloc(&b, workspace)->discardable = workspace->owner.op->discardable;
}

static void drop_moved_results(IrcContext *ctx, const IrcCallNode *node, const Move *move) {
  IrcChannel channel = {0};
  IRC_PUSH(&ctx->scratch, &channel.sources, (IrcSource){move->return_op, 0});
  for (size_t i = 0; i < node->callers.count; i++)
    IRC_PUSH(&ctx->scratch, &channel.targets, (IrcTarget){.op = node->callers.items[i]});
  irc_channel_drop(ctx, &channel, move->is_moved);
  node->function->attrs[IRC_RES_ATTRS] = NULL;
}

static void erase_frees(const IrcValue *buffer) {
  for (IrcUse *use = buffer->first_use, *next; use; use = next) {
    next = use->next;
    if (use->user->id == IRC_OP_MEMREF_DEALLOC) irc_op_erase(use->user);
  }
}

static void turn_into_arguments(IrcContext *ctx, IrcOp *function, IrcOps allocations, IrcTypes results) {
  IrcBlock *entry = irc_entry_block(function);
  IrcAttrs attrs = irc_argument_attrs(ctx, function);
  for (size_t i = 0; i < allocations.count; i++) {
    IrcValue *buffer = irc_result(allocations.items[i]), *argument = irc_add_argument(ctx, entry, buffer->type);
    IRC_PUSH(&ctx->scratch, &attrs, irc_dictionary_with(ctx, NULL, IRC_NOALIAS_ATTR, irc_unit_attr(ctx)));
    irc_inherit_name(argument, buffer);
    irc_replace_uses(buffer, argument);
    irc_op_erase(allocations.items[i]);
  }

  function->attrs[IRC_FUNCTION_TYPE] =
      irc_type_attr(ctx, irc_function_type(ctx, irc_types_of(ctx, entry->arguments), results));
  irc_set_argument_attrs(ctx, function, attrs);
}

void irc_allocate_in_callers(IrcContext *ctx, const IrcCallNode *node, IrcValue *workspace) {
  IrcOp *function = node->function;
  IrcTypes results = irc_signature(function)->results, kept = {0};
  Move move = {irc_entry_block(function)->arguments, .workspace = workspace, .return_op = irc_only_return(function)};
  move.is_moved = IRC_NEW_ARRAY(&ctx->scratch, bool, results.count);

  IrcTable seen = {.arena = &ctx->scratch};
  for (size_t i = 0; i < results.count; i++) {
    IrcValue *source = move.return_op ? source_for_callers(function, move.return_op->operands[i]) : NULL;
    move.is_moved[i] = source != NULL;
    if (!source) IRC_PUSH(&ctx->scratch, &kept, results.items[i]);
    if (!source || source->is_argument || irc_map_get(&seen, source)) continue;
    irc_map_put(&seen, source, source);
    IRC_PUSH(&ctx->scratch, &move.allocations, source->owner.op);
  }
  if (workspace) IRC_PUSH(&ctx->scratch, &move.allocations, workspace->owner.op);
  if (!move.allocations.count && kept.count == results.count) return;

  for (size_t i = 0; i < node->callers.count; i++) allocate_for_call(ctx, &move, node->callers.items[i]);
  if (kept.count < results.count) drop_moved_results(ctx, node, &move);
  if (workspace) erase_frees(workspace);
  turn_into_arguments(ctx, function, move.allocations, kept);
}
