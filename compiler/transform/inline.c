// Inlines small functions, callees first. Larger ones stay functions: that keeps the C readable and quick to
// compile, and the C compiler can still inline them.
#include "compiler/analysis/call_graph.h"
#include "compiler/dialect/linalg/structured.h"
#include "compiler/dialect/low_ops.h"
#include "compiler/dialect/scf/build.h"
#include "compiler/transform/passes.h"

// In ops. No call grows its caller by more than this, so growth is linear.
enum { LARGEST_INLINED = 32 };

static bool has_affine_operands(const IrcOp *op) {
  for (size_t i = 0; i < op->def->attr_count; i++)
    if (irc_attr_is(op->attrs[i], IRC_ATTR_AFFINE_MAP) || irc_attr_is(op->attrs[i], IRC_ATTR_AFFINE_SET)) return true;
  return false;
}

static bool can_inline(const IrcOp *call, const IrcOp *callee) {
  size_t size = 0;
  if (!irc_entry_block(callee) || irc_find_attr(call, "no_inline") || irc_find_attr(callee, "no_inline")) return false;
  if (irc_is_pinned(callee) || irc_is_pinned(irc_enclosing(call, IRC_TRAIT_FUNCTION))) return false;
  // Programs get away with reading a tensor.empty that a call filled, and dropping its result, as long as it is made.
  if (irc_any_is_tensor(irc_results(call)) && irc_results_are_unused(call)) return false;
  bool keeps_affine_scope =
      irc_has_trait(irc_parent(call), IRC_TRAIT_AFFINE_SCOPE) && irc_has_one_block(callee->regions[0]);
  IRC_WALK(op, callee) {
    // Stack buffers would pile up in the caller's loops, and affine ops need their symbols defined at the top.
    if (op == call || irc_has_trait(op, IRC_TRAIT_STACK | IRC_TRAIT_LOOP | IRC_TRAIT_SYMBOL)) return false;
    // C compilers refuse some pragmas inside others, even where they would never run.
    if (op->id == IRC_OP_LOW_DIRECTIVE) return false;
    if (has_affine_operands(op) && !keeps_affine_scope) return false;
    size += !irc_has_trait(op, IRC_TRAIT_CONSTANT);
    if (size > LARGEST_INLINED) return false;
  }
  return true;
}

IrcStatus irc_inline(IrcContext *ctx, IrcOp *module) {
  if (!irc_may_have_trait(ctx, IRC_TRAIT_CALL)) return IRC_OK;
  IrcCallGraph graph = irc_call_graph(ctx, &ctx->scratch, module);
  IrcArenaMark mark = irc_arena_mark(&ctx->scratch);
  for (size_t i = 0; i < graph.nodes.count; i++) {
    IrcOps calls = graph.nodes.items[i]->calls;
    for (size_t j = 0; j < calls.count; j++) {
      const IrcOp *callee = irc_callee(ctx, calls.items[j]);
      if (can_inline(calls.items[j], callee)) irc_inline_call(ctx, calls.items[j], callee);
      irc_arena_release(&ctx->scratch, mark);
    }
  }
  return IRC_OK;
}
