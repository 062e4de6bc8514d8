#include "compiler/analysis/alias.h"

#include "compiler/dialect/low/low.h"
#include "compiler/ir/symbol.h"

// These keep a long chain of views, or a buffer with very many uses, from making each question slow.
enum { MOST_VIEWS = 32, MOST_USES = 128 };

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

static bool is_view(const IrcValue *value) {
  return !value->is_argument && irc_has_trait(value->owner.op, IRC_TRAIT_VIEW);
}

IrcOrigin irc_origin(const IrcValue *buffer) {
  for (size_t i = 0; i < MOST_VIEWS && is_view(buffer); i++) buffer = buffer->owner.op->operands[0];
  return (IrcOrigin){kind_of(buffer), buffer};
}

// Whether some use of the buffer, or of a view of it, does more than access it. Spends `budget` on each use.
static bool may_escape(const IrcValue *buffer, size_t *budget) {
  IRC_FOR_USES(use, buffer) {
    const IrcOp *user = use->user;
    if (!*budget) return true;
    --*budget;

    // Once the function has returned, none of its ops can ask.
    bool is_harmless =
        irc_has_trait(user, IRC_TRAIT_INSPECTS | IRC_TRAIT_RETURNS) || irc_accesses_operand(user, irc_use_index(use));
    bool is_viewed = irc_has_trait(user, IRC_TRAIT_VIEW) && !irc_use_index(use);
    if (is_viewed ? may_escape(irc_result(user), budget) : !is_harmless) return true;
  }
  return false;
}

bool irc_is_private(const IrcValue *buffer) {
  IrcOrigin origin = irc_origin(buffer);
  size_t budget = MOST_USES;
  return origin.kind == IRC_ORIGIN_ALLOCATION && !may_escape(origin.value, &budget);
}

static bool are_promised_distinct(const IrcValue *a, const IrcValue *b) {
  const IrcOp *promise = irc_defined_by(a, IRC_OP_MEMREF_DISTINCT_OBJECTS);
  return promise && promise == irc_defining_op(b);
}

bool irc_may_overlap(const IrcValue *a, const IrcValue *b) {
  IrcOrigin x = irc_origin(a), y = irc_origin(b);
  if (x.value == y.value) return true;

  // A view that is too far from its origin to be traced may be one of a private buffer.
  if (is_view(x.value) || is_view(y.value)) return true;
  if (x.kind == IRC_ORIGIN_UNKNOWN || y.kind == IRC_ORIGIN_UNKNOWN)
    return !are_promised_distinct(x.value, y.value) && !irc_is_private(x.value) && !irc_is_private(y.value);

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
bool irc_different_elements(const IrcOp *a, const IrcOp *b) {
  IrcAccess x = irc_access(a), y = irc_access(b);
  if (x.buffer != y.buffer || x.map || y.map || !irc_is_memref(x.buffer->type) || x.buffer->type->layout) return false;

  for (size_t i = 0; i < x.indices.count; i++) {
    int64_t first, second;
    if (irc_match_int(x.indices.items[i], &first) && irc_match_int(y.indices.items[i], &second) && first != second)
      return true;
  }
  return false;
}
