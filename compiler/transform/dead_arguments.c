// Removes the arguments that an internal function does not use, and the results that none of its callers does.
#include "compiler/analysis/call_graph.h"
#include "compiler/ir/flow.h"
#include "compiler/transform/passes.h"

static void drop_results(IrcContext *ctx, IrcArena *arena, const IrcCallNode *node) {
  IrcOp *function = node->function;
  const IrcType *type = irc_signature(function);
  bool *drop = IRC_NEW_ARRAY(arena, bool, type->results.count);
  IrcTypes kept = {0};
  for (size_t k = 0; k < type->results.count; k++) {
    drop[k] = true;
    for (size_t i = 0; i < node->callers.count; i++)
      drop[k] = drop[k] && !node->callers.items[i]->results[k]->first_use;
    if (!drop[k]) IRC_PUSH(arena, &kept, type->results.items[k]);
  }
  if (kept.count == type->results.count || !node->callers.count) return;
  IrcChannel channel = {0};
  for (size_t i = 0; i < node->callers.count; i++)
    IRC_PUSH(arena, &channel.targets, (IrcTarget){.op = node->callers.items[i]});
  IRC_FOR_INNER_BLOCKS(block, function) {
    if (irc_has_trait(block->last, IRC_TRAIT_RETURNS)) IRC_PUSH(arena, &channel.sources, (IrcSource){block->last, 0});
  }
  irc_channel_drop(ctx, &channel, drop);
  function->attrs[IRC_FUNCTION_TYPE] = irc_type_attr(ctx, irc_function_type(ctx, type->members, kept));
  function->attrs[IRC_RES_ATTRS] = NULL;
}

static void drop_arguments(IrcContext *ctx, IrcArena *arena, const IrcCallNode *node) {
  IrcOp *function = node->function;
  IrcBlock *entry = irc_entry_block(function);
  bool *drop = IRC_NEW_ARRAY(arena, bool, entry->arguments.count);
  IrcAttrs attrs = irc_argument_attrs(ctx, function), kept = {0};
  for (size_t k = 0; k < attrs.count; k++) {
    drop[k] = !entry->arguments.items[k]->first_use;
    if (!drop[k]) IRC_PUSH(arena, &kept, attrs.items[k]);
  }
  if (kept.count == attrs.count) return;
  IrcChannel channel = {0};
  IRC_PUSH(arena, &channel.targets, (IrcTarget){function, entry, 0});
  for (size_t i = 0; i < node->callers.count; i++)
    IRC_PUSH(arena, &channel.sources, (IrcSource){node->callers.items[i], 0});
  irc_channel_drop(ctx, &channel, drop);
  function->attrs[IRC_FUNCTION_TYPE] =
      irc_type_attr(ctx, irc_function_type(ctx, irc_types_of(ctx, entry->arguments), irc_signature(function)->results));
  irc_set_argument_attrs(ctx, function, kept);
}

// Unused results spread from callers to callees, and unused arguments the other way.
IrcStatus irc_dead_arguments(IrcContext *ctx, IrcOp *module) {
  if (!irc_may_have_trait(ctx, IRC_TRAIT_CALL)) return IRC_OK;
  IRC_TRY(irc_dce(ctx, module));
  IrcCallGraph graph = irc_call_graph(ctx, &ctx->scratch, module);
  for (size_t i = graph.nodes.count; i--;)
    if (irc_is_internal(graph.nodes.items[i])) drop_results(ctx, &ctx->scratch, graph.nodes.items[i]);
  for (size_t i = 0; i < graph.nodes.count; i++)
    if (irc_is_internal(graph.nodes.items[i])) drop_arguments(ctx, &ctx->scratch, graph.nodes.items[i]);
  return IRC_OK;
}
