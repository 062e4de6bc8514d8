// Inlines small functions, callees first. Larger ones stay functions: that keeps the C readable and quick to
// compile, and the C compiler can still inline them. The exception is a call that passes constant weights, which the
// optimiser can only fold and pack where it sees them used.
#include "compiler/analysis/call_graph.h"
#include "compiler/dialect/linalg/structured.h"
#include "compiler/dialect/low_ops.h"
#include "compiler/dialect/scf/build.h"
#include "compiler/ir/dense.h"
#include "compiler/transform/passes.h"

// In ops. No call grows its caller by more than this, so growth is linear.
enum { LARGEST_INLINED = 32 };
// The same for a call with weights of its own, which have at least as many elements, and how deep those are followed.
enum { LARGEST_LAYER = 1 << 10, DEEPEST_LAYER = 6 };

static bool has_affine_operands(const IrcOp *op) {
  for (size_t i = 0; i < op->def->attr_count; i++)
    if (irc_attr_is(op->attrs[i], IRC_ATTR_AFFINE_MAP) || irc_attr_is(op->attrs[i], IRC_ATTR_AFFINE_SET)) return true;
  return false;
}

static bool passes_weights(const IrcOp *call) {
  for (size_t i = 0; i < call->operand_count; i++) {
    const IrcValue *argument = call->operands[i];
    const IrcAttr *constant = irc_is_ranked_tensor(argument->type) ? irc_constant_of(argument) : NULL;
    if (constant && !irc_attr_is_splat(constant) && irc_has_one_use(argument) &&
        irc_element_count(argument->type) >= LARGEST_LAYER)
      return true;
  }
  return false;
}

static bool can_inline(const IrcOp *call, const IrcOp *callee, bool is_layer) {
  size_t size = 0;
  if (!irc_entry_block(callee) || irc_find_attr(call, "no_inline") || irc_find_attr(callee, "no_inline")) return false;
  if (irc_is_pinned(callee) || irc_is_pinned(irc_enclosing(call, IRC_TRAIT_FUNCTION))) return false;
  // Programs get away with reading a tensor.empty that a call filled, and dropping its result, as long as it is made.
  if (irc_any_is_tensor(irc_results(call)) && irc_results_are_unused(call)) return false;
  bool keeps_affine_scope =
      irc_has_trait(irc_parent(call), IRC_TRAIT_AFFINE_SCOPE) && irc_has_one_block(callee->regions[0]);
  IRC_WALK(op, callee) {
    // Stack buffers would pile up in the caller's loops, and affine ops need their symbols defined at the top.
    if (op == call || irc_has_trait(op, IRC_TRAIT_STACK | IRC_TRAIT_SYMBOL)) return false;
    if (irc_has_trait(op, IRC_TRAIT_LOOP) && !is_layer) return false;
    // C compilers refuse some pragmas inside others, even where they would never run.
    if (op->id == IRC_OP_LOW_DIRECTIVE) return false;
    if (has_affine_operands(op) && !keeps_affine_scope) return false;
    size += !irc_has_trait(op, IRC_TRAIT_CONSTANT);
    if (size > (is_layer ? LARGEST_LAYER : LARGEST_INLINED)) return false;
  }
  return true;
}

// Whether it inlined a layer, whose own calls may now pass its weights on.
static bool inline_calls(IrcContext *ctx, IrcOp *module, bool only_layers) {
  bool has_inlined_layer = false;
  IrcCallGraph graph = irc_call_graph(ctx, &ctx->scratch, module);
  IrcArenaMark mark = irc_arena_mark(&ctx->scratch);
  for (size_t i = 0; i < graph.nodes.count; i++) {
    IrcOps calls = graph.nodes.items[i]->calls;
    for (size_t j = 0; j < calls.count; j++) {
      const IrcOp *callee = irc_callee(ctx, calls.items[j]);
      bool is_layer = passes_weights(calls.items[j]);
      if ((only_layers && !is_layer) || !can_inline(calls.items[j], callee, is_layer)) continue;

      irc_inline_call(ctx, calls.items[j], callee);
      irc_arena_release(&ctx->scratch, mark);
      has_inlined_layer |= is_layer;
    }
  }
  return has_inlined_layer;
}

IrcStatus irc_inline(IrcContext *ctx, IrcOp *module) {
  if (!irc_may_have_trait(ctx, IRC_TRAIT_CALL)) return IRC_OK;
  for (size_t depth = 0; depth < DEEPEST_LAYER && inline_calls(ctx, module, depth > 0);) depth++;
  return IRC_OK;
}
