#include "compiler/ir/verify.h"

#include "compiler/ir/cfg.h"
#include "compiler/ir/loop_space.h"
#include "compiler/ir/symbol.h"

// The regions around the op being checked, innermost first.
typedef struct Scope Scope;
struct Scope {
  const Scope *outer;
  const IrcRegion *region;
  IrcCfg cfg;       // Empty for a single block.
  const IrcOp *op;  // The op of this region that is, or holds, the one being checked.
};

// Each op's `note` is its position in a walk of the module.
static bool is_available(const Scope *scope, const IrcValue *value) {
  const IrcBlock *defined = irc_value_block(value), *used = scope->op->block;
  if (irc_has_trait(scope->region->op, IRC_TRAIT_GRAPH)) return true;
  if (scope->cfg.count && used->index == IRC_UNREACHABLE) return true;
  if (defined == used) return value->is_argument || value->owner.op->note < scope->op->note;
  return defined->index != IRC_UNREACHABLE && irc_dominates(&scope->cfg, defined, used);
}

static IrcStatus verify_operand(IrcContext *ctx, const Scope *scope, const IrcOp *op, size_t index) {
  const IrcValue *value = op->operands[index];
  const IrcRegion *def_region = irc_value_block(value)->region;
  while (scope && scope->region != def_region && !irc_has_trait(scope->region->op, IRC_TRAIT_ISOLATED))
    scope = scope->outer;
  if (scope && scope->region == def_region && is_available(scope, value)) return IRC_OK;

  // A value that libirc or a pass made may have no name.
  if (value->name_length)
    irc_op_error(ctx, op, "uses '%%%.*s' where its definition does not dominate", IRC_STR_ARGS(irc_value_name(value)));
  else irc_op_error(ctx, op, "uses its operand %zu where its definition does not dominate", index);
  return irc_note(ctx, irc_value_loc(value), "it is defined here");
}

static IrcStatus verify_symbol(IrcContext *ctx, const IrcOp *op) {
  const IrcAttr *name = irc_symbol_name(op), *visibility = op->attrs[IRC_SYM_VISIBILITY];
  if (visibility && !irc_symbol_is_public(op) && !irc_str_is(visibility->bytes, "private") &&
      !irc_str_is(visibility->bytes, "nested"))
    return irc_op_error(ctx, op, "needs a visibility of public, private or nested, but got %s",
                        irc_attr_text(ctx, visibility));

  const IrcOp *table = irc_parent(op);
  if (!name || !table) return IRC_OK;
  if (!irc_has_trait(table, IRC_TRAIT_SYMBOL_TABLE))
    return irc_op_error(ctx, op, "is a symbol, so must be directly inside a module");

  const IrcOp *first = irc_table_lookup(ctx, table, name);
  if (first == op) return IRC_OK;
  irc_error(ctx, op->loc, "redefinition of symbol %s", irc_attr_text(ctx, irc_symbol_attr(ctx, name)));
  return irc_note(ctx, first->loc, "the first definition is here");
}

static IrcStatus verify_op(IrcContext *ctx, const Scope *scope, const IrcOp *op);

static IrcStatus verify_region(IrcContext *ctx, const Scope *outer, const IrcRegion *region) {
  Scope scope = {.outer = outer, .region = region};
  if (region->first != region->last) scope.cfg = irc_cfg(&ctx->scratch, region);

  IRC_FOR_BLOCKS(block, region) {
    for (scope.op = block->first; scope.op; scope.op = irc_next_op(scope.op)) IRC_TRY(verify_op(ctx, &scope, scope.op));

    // Last, since what is wrong with the ops of an unfinished function says more.
    if (irc_has_trait(region->op, IRC_TRAIT_FUNCTION) && !irc_has_trait(region->op, IRC_TRAIT_GRAPH))
      IRC_TRY(irc_verify_terminator(ctx, block));
  }
  return IRC_OK;
}

static IrcStatus verify_op(IrcContext *ctx, const Scope *scope, const IrcOp *op) {
  IrcArenaMark mark = irc_arena_mark(&ctx->scratch);
  for (size_t i = 0; i < op->operand_count; i++) IRC_TRY(verify_operand(ctx, scope, op, i));
  if (irc_has_trait(op, IRC_TRAIT_SYMBOL)) IRC_TRY(verify_symbol(ctx, op));
  if (op->def->verify) IRC_TRY(op->def->verify(ctx, op));
  if (op->def->loops) IRC_TRY(irc_verify_loops(ctx, op));
  if (op->discardable || irc_has_trait(op, IRC_TRAIT_FUNCTION)) IRC_TRY(ctx->registry->verify_annotations(ctx, op));

  for (size_t i = 0; i < op->region_count; i++) IRC_TRY(verify_region(ctx, scope, op->regions[i]));
  irc_arena_release(&ctx->scratch, mark);
  return IRC_OK;
}

// Every row is checked before any hook runs, so that a hook may look at other ops through their accessors.
IrcStatus irc_verify(IrcContext *ctx, IrcOp *module) {
  IrcArenaMark mark = irc_arena_mark(&ctx->scratch);
  uint32_t position = 0;
  for (IrcOp *op = module; op; op = irc_walk_next(module, op)) {
    op->note = position++;
    IRC_TRY(irc_verify_row(ctx, op));
    irc_arena_release(&ctx->scratch, mark);
  }
  return verify_op(ctx, NULL, module);
}

static bool has_tensor_result(const IrcOp *op) {
  for (size_t i = 0; i < op->result_count; i++)
    if (irc_is_tensor(op->results[i]->type)) return true;
  return false;
}

IrcStatus irc_verify_level(IrcContext *ctx, const IrcOp *module, IrcLevel level) {
  IRC_WALK(op, module) {
    if (op->def->level < level || (level > IRC_LEVEL_TENSORS && has_tensor_result(op)))
      return irc_op_error(ctx, op, "should have been lowered by now");
  }
  return IRC_OK;
}
