// Removes the private functions and globals that nothing public leads to. A symbol's `note` says that it is live.
#include "compiler/dialect/low/low.h"
#include "compiler/ir/symbol.h"
#include "compiler/transform/passes.h"

static bool is_removable_symbol(const IrcOp *op) {
  if (!irc_has_trait(op, IRC_TRAIT_SYMBOL) || irc_symbol_is_public(op)) return false;
  if (irc_dictionary_get(op->discardable, IRC_CONSTRUCTOR_ATTR)) return false;
  return !irc_is_defined_function(op) || !irc_dictionary_get(op->discardable, IRC_C_INTERFACE_ATTR);
}

static void visit(IrcContext *ctx, IrcOp *live, IrcOps *pending) {
  irc_referenced_symbols(ctx, live, &ctx->scratch, pending);
  for (IrcOp *op = irc_walk_next(live, live); op;) {
    bool is_symbol = irc_has_trait(op, IRC_TRAIT_SYMBOL);
    if (!is_symbol) irc_referenced_symbols(ctx, op, &ctx->scratch, pending);
    else if (!is_removable_symbol(op)) IRC_PUSH(&ctx->scratch, pending, op);
    op = (is_symbol ? irc_walk_past : irc_walk_next)(live, op);
  }
}

static void collect_symbols(IrcContext *ctx, const IrcOp *table, IrcOps *symbols) {
  IRC_FOR_OPS(op, table->regions[0]->first) {
    op->note = false;
    if (is_removable_symbol(op)) IRC_PUSH(&ctx->scratch, symbols, op);
    if (irc_has_trait(op, IRC_TRAIT_SYMBOL_TABLE)) collect_symbols(ctx, op, symbols);
  }
}

IrcStatus irc_symbol_dce(IrcContext *ctx, IrcOp *module) {
  IrcOps symbols = {0}, pending = {0};
  collect_symbols(ctx, module, &symbols);
  if (symbols.count) visit(ctx, module, &pending);
  while (pending.count) {
    IrcOp *symbol = IRC_POP(&pending);
    if (symbol->note == true) continue;
    symbol->note = true;
    visit(ctx, symbol, &pending);
  }
  for (size_t i = 0; i < symbols.count; i++)
    if (!symbols.items[i]->note) irc_op_erase(symbols.items[i]);
  return IRC_OK;
}
