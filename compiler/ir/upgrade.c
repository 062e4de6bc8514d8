#include "compiler/ir/upgrade.h"

IrcBuilder irc_upgrade_builder(const IrcAssembler *a, const IrcOpDraft *op) {
  return (IrcBuilder){.ctx = a->ctx, .block = op->block, .before = op->before, .loc = op->loc};
}

const IrcAttr *irc_take_old_attr(IrcAssembler *a, IrcOpDraft *op, const char *name) {
  const IrcAttr *attr = irc_dictionary_get(op->discardable, name);
  if (!attr) return NULL;
  op->discardable = irc_dictionary_with(a->ctx, op->discardable, name, NULL);
  a->is_older = true;
  return attr;
}

void irc_rename_old_attr(IrcAssembler *a, IrcOpDraft *op, const char *name, size_t slot) {
  if (!op->attrs[slot]) op->attrs[slot] = irc_take_old_attr(a, op, name);
}

void irc_upgrade_int_arrays(IrcAssembler *a, IrcOpDraft *op) {
  for (size_t slot = 0; slot < op->def->attr_count; slot++) {
    const IrcAttrRule *rule = op->def->attrs[slot].rule;
    if (!irc_attr_is(op->attrs[slot], IRC_ATTR_ARRAY) || rule->enumeration) continue;
    IrcAttrs items = op->attrs[slot]->items;
    IrcInts numbers = {0};
    for (size_t i = 0; i < items.count && items.items[i]->kind == IRC_ATTR_INTEGER; i++)
      IRC_PUSH(&a->ctx->scratch, &numbers, irc_attr_int(items.items[i]));
    const IrcAttr *dense = irc_dense_array_attr(a->ctx, irc_i64_type(a->ctx), numbers);
    if (numbers.count < items.count || !rule->accepts(dense)) continue;
    op->attrs[slot] = dense;
    a->is_older = true;
  }
}

void irc_set_segment_sizes(IrcAssembler *a, IrcOpDraft *op, IrcInts sizes) {
  op->discardable = irc_dictionary_with(a->ctx, op->discardable, "operandSegmentSizes",
                                        irc_dense_array_attr(a->ctx, irc_i32_type(a->ctx), sizes));
}

IrcValue *irc_old_operand(IrcAssembler *a, const IrcOpDraft *op, size_t index) {
  if (!op->is_generic) return op->operands[index].items[0];
  irc_draft_require(a, op, "operands", op->ungrouped.count, index + 1, true);
  return op->ungrouped.items[index];
}

const IrcType *irc_old_result_type(IrcAssembler *a, const IrcOpDraft *op) {
  IrcTypes types = op->all_result_types ? *op->all_result_types : op->result_types[0];
  irc_draft_require(a, op, "results", types.count, 1, false);
  return types.items[0];
}

void irc_adapt(IrcAssembler *a, IrcOpDraft *op) {
  const IrcAttr *sizes = op->is_generic ? irc_take_old_attr(a, op, "operand_segment_sizes") : NULL;
  if (sizes) op->discardable = irc_dictionary_with(a->ctx, op->discardable, "operandSegmentSizes", sizes);
  if (!op->upgrade) return;
  if (strcmp(op->upgrade->name, op->def->name) != 0) a->is_older = true;
  if (op->upgrade->adapt) op->upgrade->adapt(a, op);
}

bool irc_lookup_enum_cases(IrcAssembler *a, const IrcEnumDef *def, IrcStr names, int64_t *value) {
  if (irc_enum_parse(def, names, value)) return true;
  for (const IrcCaseUpgrade *old = a->ctx->registry->upgrades->cases; old->name; old++) {
    if (old->enumeration != def || !irc_str_is(names, old->name)) continue;
    a->is_older = true;
    return irc_enum_parse(def, irc_str(old->today), value);
  }
  return false;
}

// A file that shows both an older release and the newest was put together from both, and so settles nothing.
void irc_date_ambiguous_ops(IrcAssembler *a) {
  for (size_t i = 0; i < a->ambiguous_ops.count; i++) {
    IrcAmbiguousOp found = a->ambiguous_ops.items[i];
    if (a->is_older == a->is_newest)
      found.op->discardable = irc_dictionary_with(a->ctx, found.op->discardable, IRC_AMBIGUITY_ATTR,
                                                  irc_string_attr(a->ctx, irc_str(found.ambiguity)));
    else if (a->is_older) found.upgrade->reinterpret(a->ctx, found.op);
  }
}

static IrcStatus settle_ops(IrcContext *ctx, IrcOp *module, const IrcOpUpgrade *upgrade, uint32_t release) {
  IRC_WALK(op, module) {
    const IrcAttr *ambiguity = op->def == upgrade->def ? irc_dictionary_get(op->discardable, IRC_AMBIGUITY_ATTR) : NULL;
    if (!irc_attr_is(ambiguity, IRC_ATTR_STRING)) continue;
    if (!release)
      return irc_op_error(ctx, op,
                          "%s; the file does not show which release wrote it, so say that with --mlir-version=N",
                          ambiguity->bytes.data);

    op->discardable = irc_dictionary_with(ctx, op->discardable, IRC_AMBIGUITY_ATTR, NULL);
    if (release < IRC_NEWEST_MLIR) upgrade->reinterpret(ctx, op);
  }
  return IRC_OK;
}

IrcStatus irc_settle_release(IrcContext *ctx, IrcOp *module, uint32_t release) {
  for (const IrcOpUpgrade *upgrade = ctx->registry->upgrades->ops; upgrade->name; upgrade++)
    if (upgrade->reinterpret && irc_may_have_op(ctx, upgrade->def->id))
      IRC_TRY(settle_ops(ctx, module, upgrade, release));
  return IRC_OK;
}
