#include "compiler/rewrite/pass.h"

#include "compiler/ir/cfg.h"
#include "compiler/ir/symbol.h"

IrcOps irc_defined_functions(IrcArena *arena, IrcOp *module) {
  IrcOps functions = {0};
  for (IrcOp *op = module; op;) {
    if (irc_is_defined_function(op)) IRC_PUSH(arena, &functions, op);
    op = (irc_has_trait(op, IRC_TRAIT_SYMBOL_TABLE) ? irc_walk_next : irc_walk_past)(module, op);
  }
  return functions;
}

void irc_prune_regions(IrcArena *arena, const IrcOp *op) {
  for (size_t i = 0; i < op->region_count; i++) {
    if (op->regions[i]->first == op->regions[i]->last) continue;
    IrcArenaMark mark = irc_arena_mark(arena);
    irc_cfg(arena, op->regions[i]);
    irc_erase_unreachable_blocks(op->regions[i]);
    irc_arena_release(arena, mark);
  }
}

IrcOps irc_region_ops(IrcArena *arena, IrcOp *root) {
  IrcOps ops = {0};
  for (IrcOp *op = root; op; op = irc_walk_next(root, op)) {
    if (!op->region_count) continue;
    irc_prune_regions(arena, op);
    IRC_PUSH(arena, &ops, op);
  }
  return ops;
}

void irc_visit_inside_out(IrcContext *ctx, IrcOp *root, void visit(IrcContext *ctx, IrcOp *op)) {
  irc_prune_regions(&ctx->scratch, root);
  IrcArenaMark mark = irc_arena_mark(&ctx->scratch);
  IRC_FOR_INNER_BLOCKS(block, root) {
    IRC_FOR_OPS(op, block) {
      if (!op->region_count) continue;
      irc_visit_inside_out(ctx, op, visit);
      visit(ctx, op);
      irc_arena_release(&ctx->scratch, mark);
    }
  }
}

IrcStatus irc_run_on_functions(IrcContext *ctx, IrcOp *module, IrcFunctionPass *pass) {
  IrcArena arena = irc_arena(ctx->heap);
  IrcOps functions = irc_defined_functions(&arena, module);
  for (size_t i = 0; i < functions.count; i++) {
    if (irc_is_pinned(functions.items[i])) continue;
    IrcArenaMark own = irc_arena_mark(&arena), scratch = irc_arena_mark(&ctx->scratch);
    pass(ctx, &arena, functions.items[i]);
    irc_arena_release(&arena, own);
    irc_arena_release(&ctx->scratch, scratch);
  }
  irc_arena_free(&arena);
  return IRC_OK;
}

static IrcStatus lower_each(IrcContext *ctx, IrcOps ops, IrcLowering *const *lowerings, IrcLowering *only) {
  for (size_t i = 0; i < ops.count; i++) {
    IrcOp *op = ops.items[i];
    if (!op->block) continue;
    IrcArenaMark mark = irc_arena_mark(&ctx->scratch);
    IrcBuilder b = irc_builder_before(ctx, op);
    IRC_TRY((only ? only : lowerings[op->id])(&b, op));
    irc_arena_release(&ctx->scratch, mark);
  }
  return IRC_OK;
}

static bool may_have_any(const IrcContext *ctx, IrcLowering *const *lowerings) {
  for (size_t i = 0; i < ctx->kinds_made.count; i++)
    if (lowerings[ctx->kinds_made.items[i]->id]) return true;
  return false;
}

IrcStatus irc_lower_ops(IrcContext *ctx, IrcOp *module, IrcLowering *const *lowerings) {
  if (!may_have_any(ctx, lowerings)) return IRC_OK;

  IrcOps ops = {0};
  IRC_WALK(op, module) {
    if (lowerings[op->id]) IRC_PUSH(&ctx->scratch, &ops, op);
  }
  return lower_each(ctx, ops, lowerings, NULL);
}

IrcStatus irc_lower_selected_ops(IrcContext *ctx, IrcOp *module, bool selects(const IrcOp *op), IrcLowering *lowering) {
  IrcOps ops = {0};
  IRC_WALK(op, module) {
    if (selects(op)) IRC_PUSH(&ctx->scratch, &ops, op);
  }
  return lower_each(ctx, ops, NULL, lowering);
}

IrcStatus irc_lowered_to(IrcBuilder *b, IrcOp *op, IrcValues results) {
  irc_replace_op(b, op, results);
  return IRC_OK;
}

typedef const IrcType *TypeReplacement(IrcContext *ctx, const IrcType *type);

static void retype_values(IrcContext *ctx, IrcValues values, TypeReplacement *replacement) {
  for (size_t i = 0; i < values.count; i++) values.items[i]->type = replacement(ctx, values.items[i]->type);
}

static IrcTypes replaced_types(IrcContext *ctx, IrcTypes types, TypeReplacement *replacement) {
  IrcTypes replaced = {0};
  for (size_t i = 0; i < types.count; i++) IRC_PUSH(&ctx->scratch, &replaced, replacement(ctx, types.items[i]));
  return replaced;
}

void irc_replace_types(IrcContext *ctx, IrcOp *module, TypeReplacement *replacement) {
  IRC_WALK(op, module) {
    retype_values(ctx, irc_results(op), replacement);
    IRC_FOR_INNER_BLOCKS(block, op) retype_values(ctx, block->arguments, replacement);
    if (!irc_has_trait(op, IRC_TRAIT_FUNCTION)) continue;

    IrcTypes inputs = replaced_types(ctx, irc_signature(op)->members, replacement);
    IrcTypes results = replaced_types(ctx, irc_signature(op)->results, replacement);
    op->attrs[IRC_FUNCTION_TYPE] = irc_type_attr(ctx, irc_function_type(ctx, inputs, results));
  }
}
