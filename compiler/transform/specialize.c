// A public function must suit any caller. Where the module itself calls one that loops over buffers which the
// module allocated, those calls get a private copy, in which sizes can become constants and pointers `restrict`.
#include "compiler/analysis/alias.h"
#include "compiler/analysis/call_graph.h"
#include "compiler/dialect/low/low.h"
#include "compiler/transform/passes.h"

static bool passes_own_buffer(const IrcOp *call) {
  IrcValues arguments = irc_call_arguments(call);
  for (size_t i = 0; i < arguments.count; i++)
    if (irc_is_memref(arguments.items[i]->type) && irc_origin(arguments.items[i]).kind == IRC_ORIGIN_ALLOCATION)
      return true;
  return false;
}

static const IrcAttr *copy_function(IrcContext *ctx, IrcOp *function) {
  IrcBuilder b = irc_builder_after(ctx, function);
  IrcOp *copy = irc_clone_op(&b, function, &(IrcTable){.arena = &ctx->scratch});
  const char *name = irc_format(&ctx->scratch, "%s_specialized", irc_symbol_name(function)->bytes.data);
  copy->attrs[IRC_SYM_NAME] = irc_fresh_symbol_name(ctx, irc_parent(function), irc_str(name));
  copy->discardable = irc_dictionary_with(ctx, copy->discardable, IRC_C_INTERFACE_ATTR, NULL);
  irc_symbol_make_private(ctx, copy);
  irc_symbol_was_inserted(copy);
  return irc_symbol_attr(ctx, irc_symbol_name(copy));
}

IrcStatus irc_specialize(IrcContext *ctx, IrcOp *module) {
  if (!irc_may_have_trait(ctx, IRC_TRAIT_CALL)) return IRC_OK;
  IrcCallGraph graph = irc_call_graph(ctx, &ctx->scratch, module);
  for (size_t i = 0; i < graph.nodes.count; i++) {
    const IrcCallNode *node = graph.nodes.items[i];
    const IrcAttr *copy = NULL;
    for (size_t j = 0; node->has_loops && !irc_is_internal(node) && j < node->callers.count; j++) {
      if (!passes_own_buffer(node->callers.items[j])) continue;
      if (!copy) copy = copy_function(ctx, node->function);
      node->callers.items[j]->attrs[0] = copy;
    }
  }
  return IRC_OK;
}
