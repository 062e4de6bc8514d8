// Whether the memref of a bufferization.to_buffer can be followed to its last use, so that irc may free it there.
#include "compiler/ir/effects.h"
#include "compiler/ir/flow.h"
#include "compiler/lower/bufferize/bufferize.h"

// Whether the op is done with the memref when it ends.
static bool only_looks_at(const IrcOp *op, size_t operand) {
  return !op->def->effects.frees && (irc_accesses_operand(op, operand) || irc_has_trait(op, IRC_TRAIT_INSPECTS));
}

static bool gives_buffer(const IrcOp *op) {
  for (size_t i = 0; i < op->result_count; i++)
    if (irc_is_memref(op->results[i]->type) || irc_is_tensor(op->results[i]->type)) return true;
  return false;
}

// An op that passes a memref on to another value or function leaves the question to the uses there.
static bool may_keep_operand(const IrcOp *op) {
  bool passes_on = gives_buffer(op) || op->def->flow_count || irc_has_trait(op, IRC_TRAIT_CALL | IRC_TRAIT_TERMINATOR);
  if (passes_on && !op->def->effects.frees) return false;
  for (size_t i = 0; i < op->operand_count; i++)
    if (irc_is_memref(op->operands[i]->type) && !only_looks_at(op, i)) return true;
  return false;
}

static bool takes_memref(const IrcOp *function) {
  IrcTypes types = irc_signature(function)->members;
  for (size_t i = 0; i < types.count; i++)
    if (irc_is_memref(types.items[i])) return true;
  return false;
}

bool irc_may_keep_arguments(IrcOps functions) {
  for (size_t i = 0; i < functions.count; i++) {
    if (!takes_memref(functions.items[i])) continue;
    IRC_WALK(op, functions.items[i]) {
      if (may_keep_operand(op)) return true;
    }
  }
  return false;
}

// The host must not keep what it is lent.
static bool is_harmless_call(const IrcBufferizer *z, const IrcOp *op) {
  return irc_has_trait(op, IRC_TRAIT_CALL) && !(z->callees_may_keep && irc_entry_block(irc_callee(z->ctx, op)));
}

bool irc_collect_borrowers(const IrcBufferizer *z, IrcValues *memrefs) {
  for (size_t i = 0; i < memrefs->count; i++) {
    IRC_FOR_USES(use, memrefs->items[i]) {
      const IrcOp *user = use->user;
      if (user->id == IRC_OP_BUFFERIZATION_TO_TENSOR) continue;
      if (irc_has_trait(user, IRC_TRAIT_VIEW) && !irc_use_index(use))
        IRC_PUSH(&z->ctx->scratch, memrefs, irc_result(user));
      else if (gives_buffer(user) || !(only_looks_at(user, irc_use_index(use)) || is_harmless_call(z, user)))
        return false;
    }
  }
  return true;
}
