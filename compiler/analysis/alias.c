#include "compiler/analysis/alias.h"

#include "compiler/dialect/low/low.h"
#include "compiler/ir/symbol.h"

// Keeps a long chain of views from making its users quadratic.
enum { MOST_VIEWS = 32 };

static IrcOriginKind kind_of(const IrcValue *value) {
  const IrcOp *op = irc_defining_op(value);
  if (op && op->def->effects.allocates) return IRC_ORIGIN_ALLOCATION;
  if (op)
    return irc_has_trait(op, IRC_TRAIT_PURE) && op->def->attr_count && irc_attr_is(op->attrs[0], IRC_ATTR_SYMBOL)
               ? IRC_ORIGIN_GLOBAL
               : IRC_ORIGIN_UNKNOWN;
  const IrcOp *owner = value->owner.block->region->op;
  if (value->owner.block->previous || !irc_has_trait(owner, IRC_TRAIT_FUNCTION)) return IRC_ORIGIN_UNKNOWN;
  return irc_argument_attr(owner, value->index, IRC_NOALIAS_ATTR) ? IRC_ORIGIN_NOALIAS_ARGUMENT : IRC_ORIGIN_ARGUMENT;
}

IrcOrigin irc_origin(const IrcValue *buffer) {
  for (size_t i = 0; i < MOST_VIEWS && !buffer->is_argument && irc_has_trait(buffer->owner.op, IRC_TRAIT_VIEW); i++)
    buffer = buffer->owner.op->operands[0];
  return (IrcOrigin){kind_of(buffer), buffer};
}

static bool are_promised_distinct(const IrcValue *a, const IrcValue *b) {
  const IrcOp *promise = irc_defined_by(a, IRC_OP_MEMREF_DISTINCT_OBJECTS);
  return promise && promise == irc_defining_op(b);
}

bool irc_may_overlap(const IrcValue *a, const IrcValue *b) {
  IrcOrigin x = irc_origin(a), y = irc_origin(b);
  if (x.value == y.value) return true;
  if (x.kind == IRC_ORIGIN_UNKNOWN || y.kind == IRC_ORIGIN_UNKNOWN) return !are_promised_distinct(x.value, y.value);
  if (x.kind == IRC_ORIGIN_GLOBAL && y.kind == IRC_ORIGIN_GLOBAL)
    return x.value->owner.op->attrs[0] == y.value->owner.op->attrs[0];
  return (x.kind == IRC_ORIGIN_ARGUMENT || x.kind == IRC_ORIGIN_GLOBAL) &&
         (y.kind == IRC_ORIGIN_ARGUMENT || y.kind == IRC_ORIGIN_GLOBAL);
}

bool irc_same_element(const IrcOp *a, const IrcOp *b) {
  IrcAccess x = irc_access(a), y = irc_access(b);
  return x.buffer == y.buffer && x.map == y.map && x.indices.count == y.indices.count &&
         (!x.indices.count || memcmp(x.indices.items, y.indices.items, x.indices.count * sizeof(IrcValue *)) == 0);
}

// Under any layout but the identity, two indices may name one element.
static bool are_different_elements(IrcAccess x, IrcAccess y) {
  if (x.buffer != y.buffer || x.map || y.map || !irc_is_memref(x.buffer->type) || x.buffer->type->layout) return false;
  for (size_t i = 0; i < x.indices.count; i++) {
    int64_t first, second;
    if (irc_match_int(x.indices.items[i], &first) && irc_match_int(y.indices.items[i], &second) && first != second)
      return true;
  }
  return false;
}

bool irc_may_touch(const IrcOp *op, const IrcOp *access, unsigned how) {
  unsigned effects = irc_own_effects(op);
  if (!(effects & how)) return false;
  // An atomic update also orders the accesses of other threads.
  const IrcEffects *declared = &op->def->effects;
  if (effects & IRC_UNKNOWN_MEMORY || declared->reads & declared->writes) return true;
  IrcAccess element = irc_access(access);
  if (irc_has_trait(op, IRC_TRAIT_ACCESS) && are_different_elements(irc_access(op), element)) return false;
  uint32_t groups =
      (how & IRC_READS ? declared->reads : 0) | (how & IRC_WRITES ? declared->writes | declared->frees : 0);
  for (size_t group = 0; groups >> group; group++) {
    IrcValues buffers = groups >> group & 1 ? irc_segment(op, group) : IRC_NO_VALUES;
    for (size_t i = 0; i < buffers.count; i++)
      if (irc_may_overlap(buffers.items[i], element.buffer)) return true;
  }
  return false;
}
