// The alignment of globals, which C99 cannot state. The module's own accesses never rely on it, so it is required of
// the C compiler only where an address may be looked at, or may leave the module.
#include "compiler/emit/storage.h"

void irc_put_alignment(IrcEmitter *e, const IrcOp *global) {
  if (irc_low_global_alignment(global))
    irc_putf(e->out, "IRC_ALIGNAS(%lld) ", (long long)irc_low_global_alignment(global));
}

static bool is_aligned(const IrcOp *symbol) {
  return symbol->id == IRC_OP_LOW_GLOBAL && irc_low_global_alignment(symbol) &&
         (irc_low_global_initial_value(symbol) || irc_low_global_fallback(symbol));
}

// The runtime's kernels only read and write through their pointers.
static bool is_kernel(const IrcOp *op) {
  IrcStr name = op->id == IRC_OP_LOW_CALL ? irc_low_call_function(op) : irc_str("");
  return irc_str_starts_with(name, "irc_contract_") || irc_str_starts_with(name, "irc_copy_elements") ||
         irc_str_starts_with(name, "irc_transpose_") || irc_str_starts_with(name, "irc_prefetch") ||
         irc_str_starts_with(name, "irc_winograd_");
}

static bool only_accesses(const IrcOp *user, size_t operand) {
  if (user->id == IRC_OP_LOW_STORE) return operand != IRC_LOW_STORE_VALUE;
  return user->id == IRC_OP_LOW_LOAD || user->id == IRC_OP_LOW_LOAD_LANES || user->id == IRC_OP_LOW_STORE_LANES ||
         is_kernel(user);
}

// The pointer that an operand becomes. Null if it goes somewhere that is not followed.
static IrcValue *derived_pointer(IrcContext *ctx, const IrcOp *user, size_t operand) {
  if (user->id == IRC_OP_FUNC_CALL) {
    const IrcBlock *entry = irc_entry_block(irc_callee(ctx, user));
    return entry ? entry->arguments.items[operand] : NULL;
  }
  bool derives = irc_has_trait(user, IRC_TRAIT_VIEW) || user->id == IRC_OP_LOW_CAST || user->id == IRC_OP_ARITH_SELECT;
  return derives && irc_is_low_ptr(irc_result(user)->type) ? irc_result(user) : NULL;
}

static bool any_escapes(IrcContext *ctx, IrcValues pending) {
  IrcTable seen = {.arena = &ctx->scratch};
  while (pending.count) {
    const IrcValue *pointer = IRC_POP(&pending);
    IRC_FOR_USES(use, pointer) {
      if (only_accesses(use->user, irc_use_index(use))) continue;

      IrcValue *derived = derived_pointer(ctx, use->user, irc_use_index(use));
      if (!derived) return true;
      if (irc_map_get(&seen, derived)) continue;
      irc_map_put(&seen, derived, derived);
      IRC_PUSH(&ctx->scratch, &pending, derived);
    }
  }
  return false;
}

bool irc_alignment_may_show(IrcEmitter *e, const IrcOp *module) {
  IrcContext *ctx = e->ctx;
  IrcOps named_in_data = {0};
  bool any_is_aligned = false;
  IRC_FOR_OPS(op, module->regions[0]->first) {
    if (is_aligned(op) && irc_symbol_is_public(op)) return true;
    any_is_aligned = any_is_aligned || is_aligned(op);
    if (op->id == IRC_OP_LOW_GLOBAL && !irc_low_global_fallback(op))
      irc_referenced_symbols(ctx, op, &ctx->scratch, &named_in_data);
  }

  if (!any_is_aligned) return false;
  for (size_t i = 0; i < named_in_data.count; i++)
    if (is_aligned(named_in_data.items[i])) return true;

  IrcValues addresses = {0};
  IRC_WALK(op, module) {
    if (op->id == IRC_OP_LOW_ADDRESS_OF && is_aligned(irc_lookup_symbol(ctx, op, irc_low_address_of_name(op))))
      IRC_PUSH(&ctx->scratch, &addresses, irc_result(op));
  }
  return any_escapes(ctx, addresses);
}
