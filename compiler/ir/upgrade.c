#include "compiler/text/upgrade.h"

IrcBuilder irc_upgrade_builder(const IrcParser *p, const IrcParsedOp *op) {
  return (IrcBuilder){.ctx = p->ctx, .block = op->block, .loc = irc_parser_loc(p, op->start)};
}

const IrcAttr *irc_take_old_attr(IrcParser *p, IrcParsedOp *op, const char *name) {
  const IrcAttr *attr = irc_dictionary_get(op->discardable, name);
  if (!attr) return NULL;
  op->discardable = irc_dictionary_with(p->ctx, op->discardable, name, NULL);
  p->is_older = true;
  return attr;
}

void irc_rename_old_attr(IrcParser *p, IrcParsedOp *op, const char *name, size_t slot) {
  if (!op->attrs[slot]) op->attrs[slot] = irc_take_old_attr(p, op, name);
}

void irc_upgrade_int_arrays(IrcParser *p, IrcParsedOp *op) {
  for (size_t slot = 0; slot < op->def->attr_count; slot++) {
    const IrcAttrRule *rule = op->def->attrs[slot].rule;
    if (!irc_attr_is(op->attrs[slot], IRC_ATTR_ARRAY) || rule->enumeration) continue;
    IrcAttrs items = op->attrs[slot]->items;
    IrcInts numbers = {0};
    for (size_t i = 0; i < items.count && items.items[i]->kind == IRC_ATTR_INTEGER; i++)
      IRC_PUSH(&p->ctx->scratch, &numbers, irc_attr_int(items.items[i]));
    const IrcAttr *dense = irc_dense_array_attr(p->ctx, irc_i64_type(p->ctx), numbers);
    if (numbers.count < items.count || !rule->accepts(dense)) continue;
    op->attrs[slot] = dense;
    p->is_older = true;
  }
}

void irc_set_segment_sizes(IrcParser *p, IrcParsedOp *op, IrcInts sizes) {
  op->discardable = irc_dictionary_with(p->ctx, op->discardable, "operandSegmentSizes",
                                        irc_dense_array_attr(p->ctx, irc_i32_type(p->ctx), sizes));
}

IrcValue *irc_old_operand(IrcParser *p, const IrcParsedOp *op, size_t index) {
  if (!op->is_generic) return op->operands[index].items[0];
  irc_require_count(p, op, "operands", op->ungrouped.count, index + 1, true);
  return op->ungrouped.items[index];
}

const IrcType *irc_old_result_type(IrcParser *p, const IrcParsedOp *op) {
  IrcTypes types = op->all_result_types ? *op->all_result_types : op->result_types[0];
  irc_require_count(p, op, "results", types.count, 1, false);
  return types.items[0];
}

// An entry's number is one more than the position of its upgrade.
void irc_add_old_names(IrcParser *p) {
  const IrcOpUpgrade *upgrades = p->ctx->registry->upgrades->ops;
  for (size_t i = 0; upgrades[i].name; i++) {
    IrcNameEntry *entry = irc_names_entry(&p->op_defs, irc_str(upgrades[i].name));
    entry->value = (void *)upgrades[i].def;
    entry->number = i + 1;
  }
}

// Returns false, with the error reported, if `parse` fails.
static bool attempt(IrcParser *p, IrcParsedOp *op, IrcUpgradeStep *parse) {
  jmp_buf outer;
  volatile bool succeeded = false;
  memcpy(outer, p->on_error, sizeof outer);
  if (!setjmp(p->on_error)) {
    parse(p, op);
    succeeded = true;
  }
  memcpy(p->on_error, outer, sizeof outer);
  return succeeded;
}

// If both forms fail, the error that stands is that of the one that got further.
void irc_parse_either_format(IrcParser *p, IrcParsedOp *op) {
  IrcContext *ctx = p->ctx;
  const char *start = p->at;
  const IrcValueScope *scope = p->values;
  size_t depth = p->depth, awaited = irc_count_forward_uses(p);
  if (attempt(p, op, irc_parse_format)) return;
  if (op->regions.count || p->values != scope) longjmp(p->on_error, 1);

  IrcDiagnostic first_error = IRC_POP(&ctx->diagnostics);
  const char *first_stop = p->at;
  irc_forget_forward_uses(p, awaited);
  irc_clear_parsed_op(p, op);
  p->at = start;
  p->depth = depth;
  p->is_older = true;
  if (attempt(p, op, op->upgrade->parse)) return;
  if (p->at <= first_stop) IRC_LAST(ctx->diagnostics) = first_error;
  longjmp(p->on_error, 1);
}

void irc_adapt(IrcParser *p, IrcParsedOp *op) {
  const IrcAttr *sizes = op->is_generic ? irc_take_old_attr(p, op, "operand_segment_sizes") : NULL;
  if (sizes) op->discardable = irc_dictionary_with(p->ctx, op->discardable, "operandSegmentSizes", sizes);
  if (!op->upgrade) return;
  if (strcmp(op->upgrade->name, op->def->name) != 0) p->is_older = true;
  if (op->upgrade->adapt) op->upgrade->adapt(p, op);
}

void irc_reinterpret_old_ops(IrcParser *p) {
  for (size_t i = 0; p->is_older && i < p->ambiguous_ops.count; i++)
    p->ambiguous_ops.items[i].upgrade->reinterpret(p->ctx, p->ambiguous_ops.items[i].op);
}

bool irc_lookup_enum_cases(IrcParser *p, const IrcEnumDef *def, IrcStr names, int64_t *value) {
  if (irc_enum_parse(def, names, value)) return true;
  for (const IrcCaseUpgrade *old = p->ctx->registry->upgrades->cases; old->name; old++) {
    if (old->enumeration != def || !irc_str_is(names, old->name)) continue;
    p->is_older = true;
    return irc_enum_parse(def, irc_str(old->today), value);
  }
  return false;
}
