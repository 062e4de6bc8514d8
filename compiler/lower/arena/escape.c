// Which ops may keep a buffer's address where the search for pools cannot follow it.
#include "compiler/analysis/alias.h"
#include "compiler/dialect/arith_ops.h"
#include "compiler/ir/effects.h"
#include "compiler/ir/flow.h"
#include "compiler/lower/arena/arena.h"

// The most arithmetic ops between an address and its comparison.
enum { LONGEST_OFFSET_CHAIN = 4 };

// As the addresses in a test for overlap are.
static bool is_only_compared(const IrcValue *number, unsigned depth) {
  IRC_FOR_USES(use, number) {
    const IrcOp *user = use->user;
    bool is_offset = user->id == IRC_OP_ARITH_ADDI || user->id == IRC_OP_ARITH_ANDI || user->id == IRC_OP_ARITH_REMUI;
    if (user->id != IRC_OP_ARITH_CMPI && !(is_offset && depth && is_only_compared(irc_result(user), depth - 1)))
      return false;
  }
  return true;
}

static bool has_buffer_result(const IrcOp *op) {
  for (size_t i = 0; i < op->result_count; i++)
    if (irc_is_buffer(op->results[i])) return true;
  return false;
}

bool irc_operand_escapes(const IrcOp *op, size_t operand) {
  if (irc_accesses_operand(op, operand) || irc_segment_is_source(op, irc_segment_of(op, operand))) return false;

  // A call, which may do anything, is judged by its callee instead.
  if (irc_has_trait(op, IRC_TRAIT_INSPECTS | IRC_TRAIT_RETURNS) || irc_own_effects(op) == IRC_ANYTHING) return false;
  if (!irc_has_trait(op, IRC_TRAIT_PURE)) return !irc_has_trait(op, IRC_TRAIT_VIEW);

  // A pure op gives a buffer, which is followed, or makes a number of the address.
  if (has_buffer_result(op)) return false;
  return op->result_count != 1 || !is_only_compared(irc_result(op), LONGEST_OFFSET_CHAIN);
}

bool irc_argument_escapes(const IrcOp *op) {
  for (size_t i = 0; i < op->operand_count; i++) {
    if (!irc_is_buffer(op->operands[i]) || !irc_operand_escapes(op, i)) continue;
    IrcOriginKind origin = irc_origin(op->operands[i]).kind;
    if (origin != IRC_ORIGIN_ALLOCATION && origin != IRC_ORIGIN_GLOBAL) return true;
  }
  return false;
}

bool irc_may_take_operand(const IrcOp *op, size_t operand) {
  if (op->def->effects.frees || irc_operand_escapes(op, operand)) return true;
  if (op->id == IRC_OP_LOW_CALL) return irc_str_is(irc_low_call_function(op), "irc_free");
  return irc_own_effects(op) == IRC_ANYTHING;
}

bool irc_call_borrows(IrcContext *ctx, const IrcTable *borrowed, const IrcOp *op, size_t operand) {
  if (irc_may_fork(op)) return false;
  const IrcBlock *entry = op->id == IRC_OP_FUNC_CALL ? irc_entry_block(irc_callee(ctx, op)) : NULL;
  return entry && operand < entry->arguments.count && irc_map_get(borrowed, entry->arguments.items[operand]);
}

// Appends the values that the operand may become.
static void add_aliases(IrcArena *arena, const IrcOp *op, size_t operand, IrcValues *aliases) {
  if (irc_segment_is_source(op, irc_segment_of(op, operand))) {
    irc_collect_targets(arena, op, operand, aliases);
    return;
  }

  for (size_t i = 0; i < op->result_count && !irc_accesses_operand(op, operand); i++)
    if (irc_is_buffer(op->results[i])) IRC_PUSH(arena, aliases, op->results[i]);
}

static bool is_only_borrowed(IrcContext *ctx, const IrcTable *borrowed, IrcValue *argument) {
  IrcTable seen = {.arena = &ctx->scratch};
  IrcValues pending = {0};
  IRC_PUSH(&ctx->scratch, &pending, argument);
  while (pending.count) {
    IrcValue *alias = IRC_POP(&pending);
    if (irc_map_get(&seen, alias)) continue;
    irc_map_put(&seen, alias, alias);

    IRC_FOR_USES(use, alias) {
      size_t operand = irc_use_index(use);
      if (irc_call_borrows(ctx, borrowed, use->user, operand)) continue;
      if (irc_may_take_operand(use->user, operand) || irc_has_trait(use->user, IRC_TRAIT_RETURNS)) return false;
      add_aliases(&ctx->scratch, use->user, operand, &pending);
    }
  }
  return true;
}

bool irc_has_other_free(IrcContext *ctx, const IrcTable *borrowed, IrcValue *buffer, const IrcOp *free_op) {
  IrcTable seen = {.arena = &ctx->scratch};
  IrcValues pending = {0};
  IRC_PUSH(&ctx->scratch, &pending, buffer);
  while (pending.count) {
    IrcValue *alias = IRC_POP(&pending);
    if (irc_map_get(&seen, alias)) continue;
    irc_map_put(&seen, alias, alias);

    IRC_FOR_USES(use, alias) {
      const IrcOp *user = use->user;
      size_t operand = irc_use_index(use);
      if (user->def->effects.frees && user != free_op) return true;
      bool may_be_alias = irc_has_trait(user, IRC_TRAIT_VIEW) ? !operand : user->id == IRC_OP_ARITH_SELECT;
      if (may_be_alias) IRC_PUSH(&ctx->scratch, &pending, irc_result(user));

      const IrcBlock *entry = user->id == IRC_OP_FUNC_CALL ? irc_entry_block(irc_callee(ctx, user)) : NULL;
      if (entry && operand < entry->arguments.count && !irc_map_get(borrowed, entry->arguments.items[operand]))
        IRC_PUSH(&ctx->scratch, &pending, entry->arguments.items[operand]);
    }
  }
  return false;
}

void irc_find_borrowed_arguments(IrcContext *ctx, const IrcOp *function, IrcTable *borrowed) {
  IrcValues arguments = irc_entry_block(function)->arguments;
  for (size_t i = 0; i < arguments.count; i++)
    if (irc_is_buffer(arguments.items[i]) && is_only_borrowed(ctx, borrowed, arguments.items[i]))
      irc_map_put(borrowed, arguments.items[i], arguments.items[i]);
}
