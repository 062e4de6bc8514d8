// Marks the memref arguments of internal functions that can be `restrict`.
// That needs two things. The function, with all that it calls, reaches memory only through its arguments, its
// own allocations and globals. And at every call the argument is a fresh buffer that no other argument overlaps.
#include "compiler/analysis/alias.h"
#include "compiler/analysis/call_graph.h"
#include "compiler/dialect/low/low.h"
#include "compiler/transform/passes.h"

static bool reaches_other_memory(const IrcOp *op) {
  bool is_call = irc_has_trait(op, IRC_TRAIT_CALL);
  unsigned effects = irc_own_effects(op);
  if (!is_call && effects & IRC_UNKNOWN_MEMORY) return true;
  for (size_t i = 0; effects & (IRC_READS | IRC_WRITES) && i < op->operand_count; i++) {
    if (irc_is_opaque_reference(op->operands[i]->type)) return true;
    IrcOriginKind origin = irc_is_buffer(op->operands[i]) ? irc_origin(op->operands[i]).kind : IRC_ORIGIN_ALLOCATION;
    // A buffer is freed through another pointer than the one that it is accessed by.
    if (origin == IRC_ORIGIN_UNKNOWN || (op->def->effects.frees && origin != IRC_ORIGIN_ALLOCATION)) return true;
  }
  return false;
}

static bool is_alone(const IrcOp *call, size_t position) {
  if (irc_may_fork(call)) return false;

  IrcValues arguments = irc_call_arguments(call);
  IrcOriginKind origin = irc_origin(arguments.items[position]).kind;
  if (origin != IRC_ORIGIN_ALLOCATION && origin != IRC_ORIGIN_NOALIAS_ARGUMENT) return false;
  for (size_t i = 0; i < arguments.count; i++)
    if (i != position && irc_is_buffer(arguments.items[i]) &&
        irc_may_overlap(arguments.items[i], arguments.items[position]))
      return false;
  return true;
}

static void mark_arguments(IrcContext *ctx, const IrcCallNode *node) {
  enum { MOST_ARGUMENTS = 256 };  // They are compared in pairs.
  IrcTypes types = irc_signature(node->function)->members;
  IrcAttrs attrs = irc_argument_attrs(ctx, node->function);
  for (size_t k = 0; k < types.count && types.count <= MOST_ARGUMENTS; k++) {
    bool holds = irc_is_ranked_memref(types.items[k]);
    for (size_t i = 0; holds && i < node->callers.count; i++) holds = is_alone(node->callers.items[i], k);
    if (holds) attrs.items[k] = irc_dictionary_with(ctx, attrs.items[k], IRC_NOALIAS_ATTR, irc_unit_attr(ctx));
  }
  irc_set_argument_attrs(ctx, node->function, attrs);
}

IrcStatus irc_infer_noalias(IrcContext *ctx, IrcOp *module) {
  if (!irc_may_have_trait(ctx, IRC_TRAIT_CALL)) return IRC_OK;
  IrcCallGraph graph = irc_call_graph(ctx, &ctx->scratch, module);
  for (size_t i = 0; i < graph.nodes.count; i++) {
    IrcCallNode *node = graph.nodes.items[i];
    node->flag = !irc_entry_block(node->function);
    for (const IrcOp *op = node->function;
         node->callers.count && !node->flag && (op = irc_walk_next(node->function, op));)
      node->flag = reaches_other_memory(op);
  }
  irc_flag_callers(&graph, &ctx->scratch);
  for (size_t i = graph.nodes.count; i--;) {
    const IrcCallNode *node = graph.nodes.items[i];
    if (!node->flag && node->callers.count && irc_is_internal(node)) mark_arguments(ctx, node);
  }
  return IRC_OK;
}
