#include "compiler/dialect/low/requirements.h"

static const char REQUIREMENTS_ATTR[] = "low.requirements";

IrcRequirements irc_requirements_of(const IrcOp *module) {
  const IrcAttr *bits = irc_dictionary_get(module->discardable, REQUIREMENTS_ATTR);
  return irc_attr_is(bits, IRC_ATTR_INTEGER) ? (IrcRequirements)irc_attr_int(bits) : 0;
}

void irc_add_requirement(IrcContext *ctx, IrcOp *op, IrcRequirement need) {
  while (irc_parent(op)) op = irc_parent(op);

  IrcRequirements known = irc_requirements_of(op), all = known | irc_requirement_bit(need);
  if (all == known) return;
  op->discardable =
      irc_dictionary_with(ctx, op->discardable, REQUIREMENTS_ATTR, irc_integer_attr(ctx, irc_i64_type(ctx), all));
}
