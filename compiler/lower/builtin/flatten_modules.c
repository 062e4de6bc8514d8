// C has one namespace, so the symbols of nested modules move into the outermost.
#include "compiler/dialect/llvm_ops.h"
#include "compiler/ir/symbol.h"
#include "compiler/lower/passes.h"

typedef struct {
  const IrcAttr **reference;
  IrcOp *symbol;
} Reference;

typedef IRC_LIST(Reference) References;

static References collect_references(IrcContext *ctx, IrcOp *module) {
  References references = {0};
  IRC_WALK(op, module) {
    for (size_t i = 0; i < op->def->attr_count; i++)
      if (irc_attr_is(op->attrs[i], IRC_ATTR_SYMBOL))
        IRC_PUSH(&ctx->scratch, &references, (Reference){&op->attrs[i], irc_lookup_symbol(ctx, op, op->attrs[i])});
  }
  return references;
}

static bool is_declaration(const IrcOp *op) { return irc_has_trait(op, IRC_TRAIT_FUNCTION) && !irc_entry_block(op); }
static bool may_be_renamed(const IrcOp *op) { return !irc_symbol_is_public(op) && !is_declaration(op); }

// A declaration that is erased keeps its name, which then means the other symbol.
static IrcStatus resolve_clash(IrcContext *ctx, IrcOp *module, IrcOp *resident, IrcOp *newcomer) {
  IrcOp *renamed = may_be_renamed(newcomer) ? newcomer : may_be_renamed(resident) ? resident : NULL;
  IrcOp *redundant = is_declaration(newcomer) ? newcomer : is_declaration(resident) ? resident : NULL;
  if (renamed) {
    renamed->attrs[IRC_SYM_NAME] = irc_fresh_symbol_name(ctx, module, irc_symbol_name(renamed)->bytes);
    if (renamed == resident) irc_symbol_was_inserted(resident);
  } else if (redundant && resident->def == newcomer->def && irc_signature(resident) == irc_signature(newcomer)) {
    irc_op_erase(redundant);
  } else {
    irc_op_error(ctx, newcomer, "has the name of a symbol in another module, and C has one namespace for both");
    return irc_note(ctx, resident->loc, "the other is here");
  }
  return IRC_OK;
}

static IrcStatus hoist_data_layout(IrcContext *ctx, IrcOp *module, const IrcOp *nested) {
  static const char *const names[] = {"llvm.data_layout", "dlti.dl_spec"};
  for (size_t i = 0; i < IRC_COUNT(names); i++) {
    const IrcAttr *inner = irc_dictionary_get(nested->discardable, names[i]);
    const IrcAttr *outer = irc_dictionary_get(module->discardable, names[i]);
    if (inner && outer && inner != outer)
      return irc_op_error(ctx, nested, "has its own %s, and C has one target for all modules", names[i]);
    if (inner) module->discardable = irc_dictionary_with(ctx, module->discardable, names[i], inner);
  }
  return IRC_OK;
}

static IrcStatus hoist_contents(IrcContext *ctx, IrcOp *module, IrcOp *nested) {
  IRC_TRY(hoist_data_layout(ctx, module, nested));
  IRC_FOR_OPS(op, nested->regions[0]->first) {
    bool has_name = irc_has_trait(op, IRC_TRAIT_SYMBOL) && !irc_has_trait(op, IRC_TRAIT_SYMBOL_TABLE);
    IrcOp *resident = has_name ? irc_table_lookup(ctx, module, irc_symbol_name(op)) : NULL;
    if (resident) IRC_TRY(resolve_clash(ctx, module, resident, op));
    if (op->block) irc_op_move(op, module->regions[0]->first, NULL);
  }
  irc_op_erase(nested);
  return IRC_OK;
}

// They are advice to a linker, and each module has its own under one name.
static void drop_comdats(IrcContext *ctx, IrcOp *module) {
  IrcOps comdats = {0};
  IRC_WALK(op, module) {
    if (op->id == IRC_OP_LLVM_FUNC) op->attrs[IRC_LLVM_FUNC_COMDAT] = NULL;
    if (op->id == IRC_OP_LLVM_MLIR_GLOBAL) op->attrs[IRC_LLVM_MLIR_GLOBAL_COMDAT] = NULL;
    if (op->id == IRC_OP_LLVM_COMDAT) IRC_PUSH(&ctx->scratch, &comdats, op);
  }
  for (size_t i = 0; i < comdats.count; i++) irc_op_erase(comdats.items[i]);
}

IrcStatus irc_flatten_modules(IrcContext *ctx, IrcOp *module) {
  IrcOps nested = {0};
  if (irc_may_have_op(ctx, IRC_OP_LLVM_COMDAT)) drop_comdats(ctx, module);
  if (ctx->ops_made[module->id] == 1) return IRC_OK;
  IRC_WALK(op, module) {
    if (irc_has_trait(op, IRC_TRAIT_SYMBOL_TABLE)) IRC_PUSH(&ctx->scratch, &nested, op);
  }
  References references = nested.count ? collect_references(ctx, module) : (References){0};
  for (size_t i = 0; i < nested.count; i++) nested.items[i]->attrs[IRC_SYM_NAME] = NULL;
  for (size_t i = 0; i < nested.count; i++) IRC_TRY(hoist_contents(ctx, module, nested.items[i]));
  for (size_t i = 0; i < references.count; i++) {
    const IrcOp *symbol = references.items[i].symbol;
    if (symbol && irc_symbol_name(symbol))
      *references.items[i].reference = irc_symbol_attr(ctx, irc_symbol_name(symbol));
  }
  return IRC_OK;
}
