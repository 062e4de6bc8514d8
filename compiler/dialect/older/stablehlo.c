#include "compiler/dialect/older/older.h"
#include "compiler/ir/dense.h"

static bool is_dense_list(const IrcAttr *attr) {
  return irc_attr_is(attr, IRC_ATTR_DENSE) && irc_is_integer(attr->type->element) && attr->type->element->width <= 64 &&
         irc_type_rank(attr->type) == 1 && irc_element_count(attr->type) <= IRC_MAX_RANK;
}

// Each attribute that is now an array<i64: 1, 2> was a dense<[1, 2]>. That says nothing of MLIR's own release.
void irc_upgrade_dense_lists(IrcAssembler *a, IrcOpDraft *op) {
  for (size_t slot = 0; slot < op->def->attr_count; slot++) {
    const IrcAttr *old = op->attrs[slot];
    if (!is_dense_list(old)) continue;

    const IrcAttr *array = irc_dense_array_attr(a->ctx, old->type->element, irc_dense_ints(&a->ctx->scratch, old));
    if (irc_attr_fits(op->def->attrs[slot].rule, array)) op->attrs[slot] = array;
  }
}
