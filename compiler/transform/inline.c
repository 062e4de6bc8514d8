// Inlines small functions, callees first. Larger ones stay functions: that keeps the C readable and quick to
// compile, and the C compiler can still inline them.
#include "compiler/analysis/call_graph.h"
#include "compiler/dialect/linalg/structured.h"
#include "compiler/dialect/scf_ops.h"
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
  // Programs get away with reading a tensor.empty that a call filled, and dropping its result, as long as it is made.
  if (irc_any_is_tensor(irc_results(call)) && irc_results_are_unused(call)) return false;
  bool keeps_affine_scope =
      irc_has_trait(irc_parent(call), IRC_TRAIT_AFFINE_SCOPE) && irc_has_one_block(callee->regions[0]);
  IRC_WALK(op, callee) {
    // Stack buffers would pile up in the caller's loops, and affine ops need their symbols defined at the top.
    if (op == call || irc_has_trait(op, IRC_TRAIT_STACK | IRC_TRAIT_LOOP | IRC_TRAIT_SYMBOL)) return false;
    if (has_affine_operands(op) && !keeps_affine_scope) return false;
    size += !irc_has_trait(op, IRC_TRAIT_CONSTANT);
    if (size > LARGEST_INLINED) return false;
  }
  return true;
}

// The body goes into an scf.execute_region, which a single block then leaves.
static void inline_call(IrcContext *ctx, IrcOp *call, const IrcOp *callee) {
  IrcBuilder b = irc_builder_before(ctx, call);
  IrcOp *wrapper = irc_scf_execute_region(&b, irc_signature(callee)->results);
  IrcRegion *body = irc_scf_execute_region_body(wrapper);
  irc_clone_region(&b, callee->regions[0], body, &(IrcTable){.arena = &ctx->scratch});
  IrcValues arguments = irc_call_arguments(call);
  for (size_t i = 0; i < arguments.count; i++) irc_replace_uses(body->first->arguments.items[i], arguments.items[i]);
  irc_set_arguments(ctx, body->first, IRC_NO_VALUES);
  IRC_FOR_BLOCKS(block, body) {
    IrcOp *last = block->last;
    if (!irc_has_trait(last, IRC_TRAIT_RETURNS)) continue;
    IrcBuilder end = irc_builder_before(ctx, last);
    irc_scf_yield(&end, irc_operands(last));
    irc_op_erase(last);
  }
  irc_replace_op(&b, call, irc_results(wrapper));
  b = irc_builder_before(ctx, wrapper);
  irc_scf_execute_region_simplify(&b, wrapper);
}

IrcStatus irc_inline(IrcContext *ctx, IrcOp *module) {
  if (!irc_may_have_trait(ctx, IRC_TRAIT_CALL)) return IRC_OK;
  IrcCallGraph graph = irc_call_graph(ctx, &ctx->scratch, module);
  IrcArenaMark mark = irc_arena_mark(&ctx->scratch);
  for (size_t i = 0; i < graph.nodes.count; i++) {
    IrcOps calls = graph.nodes.items[i]->calls;
    for (size_t j = 0; j < calls.count; j++) {
      const IrcOp *callee = irc_callee(ctx, calls.items[j]);
      if (can_inline(calls.items[j], callee)) inline_call(ctx, calls.items[j], callee);
      irc_arena_release(&ctx->scratch, mark);
    }
  }
  return IRC_OK;
}
