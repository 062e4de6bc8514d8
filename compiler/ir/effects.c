#include "compiler/ir/effects.h"

bool irc_has_memref_operand(const IrcOp *op) {
  for (size_t i = 0; i < op->operand_count; i++)
    if (irc_is_memref(op->operands[i]->type)) return true;
  return false;
}

unsigned irc_effects(const IrcOp *op) {
  unsigned effects = irc_own_effects(op);
  if (!irc_has_trait(op, IRC_TRAIT_RECURSIVE)) return effects;
  for (const IrcOp *inner = irc_walk_next(op, op); inner && effects != IRC_ANYTHING; inner = irc_walk_next(op, inner))
    effects |= irc_own_effects(inner);
  return effects;
}

static bool is_observable(const IrcOp *op) { return irc_own_effects(op) & ~(unsigned)(IRC_READS | IRC_ALLOCATES); }

// As in MLIR, a loop without effects is removable whether or not it ends.
bool irc_is_removable(const IrcOp *op) {
  if (irc_has_trait(op, IRC_TRAIT_TERMINATOR | IRC_TRAIT_SYMBOL) || is_observable(op)) return false;
  if (!irc_has_trait(op, IRC_TRAIT_RECURSIVE)) return true;
  IRC_WALK(inner, op) {
    if (is_observable(inner)) return false;
  }
  return true;
}

bool irc_is_destination(const IrcOp *op, size_t operand) {
  size_t group = op->def->effects.writes ? irc_segment_of(op, operand) : IRC_MAX_SLOTS;
  return group < IRC_MAX_SLOTS && op->def->effects.writes >> group & 1;
}

IrcValue *irc_destination_of(const IrcValue *result) {
  const IrcOp *op = irc_defining_op(result);
  if (!op || !irc_has_trait(op, IRC_TRAIT_ON_TENSORS)) return NULL;
  for (size_t i = 0, seen = 0; i < op->operand_count; i++)
    if (irc_is_destination(op, i) && seen++ == result->index) return op->operands[i];
  return NULL;
}

IrcAccess irc_access(const IrcOp *op) {
  size_t buffer = op->def->effects.writes ? 1 : 0;
  const IrcAttr *map = op->def->attr_count && irc_attr_is(op->attrs[0], IRC_ATTR_AFFINE_MAP) ? op->attrs[0] : NULL;
  return (IrcAccess){op->operands[buffer], irc_values_from(irc_operands(op), buffer + 1), map,
                     buffer ? op->operands[0] : NULL};
}
