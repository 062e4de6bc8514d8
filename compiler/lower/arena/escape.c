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

static bool is_only_borrowed(IrcContext *ctx, const IrcTable *borrowed, IrcValue *argument) {
  IrcValues views = {0};
  IRC_PUSH(&ctx->scratch, &views, argument);
  for (size_t i = 0; i < views.count; i++) {
    IRC_FOR_USES(use, views.items[i]) {
      const IrcOp *user = use->user;
      size_t operand = irc_use_index(use);
      bool is_view = irc_has_trait(user, IRC_TRAIT_VIEW) && !operand;
      if (is_view) IRC_PUSH(&ctx->scratch, &views, irc_result(user));
      if (is_view || irc_call_borrows(ctx, borrowed, user, operand)) continue;
      if (irc_may_take_operand(user, operand) || irc_has_trait(user, IRC_TRAIT_RETURNS)) return false;
      if (irc_segment_is_source(user, irc_segment_of(user, operand))) return false;

      // It may be what the op gives, as with a select.
      for (size_t j = 0; j < user->result_count && !irc_accesses_operand(user, operand); j++) {
        if (!irc_is_buffer(user->results[j])) continue;
        if (user->id != IRC_OP_LOW_CAST) return false;
        IRC_PUSH(&ctx->scratch, &views, user->results[j]);
      }
    }
  }
  return true;
}

void irc_find_borrowed_arguments(IrcContext *ctx, const IrcOp *function, IrcTable *borrowed) {
  IrcValues arguments = irc_entry_block(function)->arguments;
  for (size_t i = 0; i < arguments.count; i++)
    if (irc_is_buffer(arguments.items[i]) && is_only_borrowed(ctx, borrowed, arguments.items[i]))
      irc_map_put(borrowed, arguments.items[i], arguments.items[i]);
}
