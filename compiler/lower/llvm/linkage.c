// LLVM's linkages, as C's: static, external or weak.
#include "compiler/ir/symbol.h"
#include "compiler/lower/llvm/lowering.h"

static int64_t linkage_of(const IrcOp *symbol) {
  if (symbol->id == IRC_OP_LLVM_FUNC) return irc_llvm_func_linkage(symbol);
  if (symbol->id == IRC_OP_LLVM_MLIR_ALIAS) return irc_llvm_mlir_alias_linkage(symbol);
  if (symbol->id == IRC_OP_LLVM_MLIR_IFUNC) return irc_llvm_mlir_ifunc_linkage(symbol);
  return symbol->id == IRC_OP_LLVM_MLIR_GLOBAL ? irc_llvm_mlir_global_linkage(symbol) : IRC_LLVM_LINKAGE_EXTERNAL;
}

// Where every definition is alike and has no state, each module keeps a copy of its own.
bool irc_llvm_is_private(const IrcOp *symbol) {
  int64_t linkage = linkage_of(symbol);
  bool is_copy = linkage == IRC_LLVM_LINKAGE_AVAILABLE_EXTERNALLY ||
                 (linkage == IRC_LLVM_LINKAGE_LINKONCE_ODR && symbol->id == IRC_OP_LLVM_FUNC);
  return is_copy || linkage == IRC_LLVM_LINKAGE_INTERNAL || linkage == IRC_LLVM_LINKAGE_PRIVATE ||
         !irc_symbol_is_public(symbol);
}

bool irc_llvm_is_weak(const IrcOp *symbol) {
  switch (linkage_of(symbol)) {
    case IRC_LLVM_LINKAGE_EXTERN_WEAK: return true;
    case IRC_LLVM_LINKAGE_WEAK:
    case IRC_LLVM_LINKAGE_WEAK_ODR:
    case IRC_LLVM_LINKAGE_LINKONCE:
    case IRC_LLVM_LINKAGE_LINKONCE_ODR:
    case IRC_LLVM_LINKAGE_COMMON: return !irc_llvm_is_private(symbol);
    default: return false;
  }
}

bool irc_llvm_is_replaceable(const IrcOp *symbol) {
  int64_t linkage = linkage_of(symbol);
  if (linkage == IRC_LLVM_LINKAGE_WEAK || linkage == IRC_LLVM_LINKAGE_LINKONCE) return !irc_llvm_is_private(symbol);
  return irc_dictionary_get(symbol->discardable, IRC_REPLACEABLE_ATTR) != NULL;
}

IrcTable irc_llvm_addressed_functions(IrcContext *ctx, const IrcOp *module) {
  IrcTable addressed = {.arena = &ctx->scratch};
  if (!irc_may_have_op(ctx, IRC_OP_LLVM_MLIR_ADDRESSOF)) return addressed;
  IRC_WALK(op, module) {
    if (op->id != IRC_OP_LLVM_MLIR_ADDRESSOF) continue;
    const IrcOp *symbol = irc_lookup_symbol(ctx, op, irc_llvm_mlir_addressof_global_name(op));
    if (symbol->id == IRC_OP_LLVM_FUNC) irc_map_put(&addressed, symbol, symbol);
  }
  return addressed;
}

void irc_llvm_share_addressed_functions(IrcContext *ctx, IrcOp *module) {
  IrcTable addressed = irc_llvm_addressed_functions(ctx, module);
  IRC_FOR_OPS(op, module->regions[0]->first) {
    if (irc_map_get(&addressed, op) && linkage_of(op) == IRC_LLVM_LINKAGE_LINKONCE_ODR &&
        irc_llvm_func_unnamed_addr(op) != IRC_LLVM_UNNAMED_UNNAMED_ADDR)
      irc_llvm_func_set_linkage(ctx, op, IRC_LLVM_LINKAGE_WEAK_ODR);
  }
}
