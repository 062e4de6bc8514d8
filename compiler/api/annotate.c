// The attributes of ops, and the names of values.
#include "compiler/api/attrs.h"
#include "compiler/ir/verify.h"
#include "compiler/text/printer.h"

// The number of its attributes if it declares none of that name.
static size_t slot_named(const IrcOpDef *def, const char *name) {
  size_t slot = 0;
  while (slot < def->attr_count && strcmp(def->attrs[slot].name, name) != 0) slot++;
  return slot;
}

// An enum is shown by its cases, so that their numbers are free to change.
static const IrcAttr *shown(IrcContext *ctx, const IrcOp *op, size_t slot) {
  const IrcAttrDef *def = &op->def->attrs[slot];
  const IrcAttr *stored = op->attrs[slot];
  if (!def->rule->enumeration || (!stored && !def->has_default)) return stored;
  IrcText cases = irc_text(ctx->heap);
  irc_put_enum(&cases, def->rule->enumeration, stored ? irc_attr_int(stored) : def->default_value);
  return irc_string_attr(ctx, irc_text_finish(&cases, &ctx->scratch));
}

irc_attr *irc_op_get_attr(irc_op *op, const char *name) {
  const IrcOp *inner = irc_inner_op(op);
  if (!op || !name) return NULL;
  IRC_API_BEGIN(irc_op_context(inner), NULL)
  size_t slot = slot_named(inner->def, name);
  return irc_outer_attr(slot < inner->def->attr_count ? shown(ctx, inner, slot)
                                                      : irc_dictionary_get(inner->discardable, name));
}

irc_attr *irc_op_get_attrs(irc_op *op) {
  const IrcOp *inner = irc_inner_op(op);
  if (!op) return NULL;
  IRC_API_BEGIN(irc_op_context(inner), NULL)
  IrcAttrs entries = inner->discardable ? inner->discardable->items : (IrcAttrs){0};
  for (size_t slot = 0; slot < inner->def->attr_count; slot++) {
    const IrcAttr *attr = shown(ctx, inner, slot);
    if (!attr) continue;
    IRC_PUSH(&ctx->scratch, &entries, irc_string_attr(ctx, irc_str(inner->def->attrs[slot].name)));
    IRC_PUSH(&ctx->scratch, &entries, attr);
  }
  return irc_outer_attr(irc_dictionary_attr(ctx, entries));
}

irc_attr *irc_op_get_generic_attrs(irc_op *op) {
  const IrcOp *inner = irc_inner_op(op);
  if (!op) return NULL;
  IRC_API_BEGIN(irc_op_context(inner), NULL)
  IrcAttrs entries = inner->discardable ? inner->discardable->items : (IrcAttrs){0};
  for (size_t slot = 0; slot < inner->def->attr_count; slot++) {
    const IrcAttrDef *def = &inner->def->attrs[slot];
    const IrcAttr *attr = inner->attrs[slot];
    if (!attr && def->has_default)
      attr = irc_integer_attr(ctx, irc_integer_type(ctx, def->rule->enumeration->width), def->default_value);
    irc_add_generic_attr(ctx, &entries, def, attr);
  }
  return irc_outer_attr(irc_dictionary_attr(ctx, entries));
}

static const IrcAttr *stored_form(IrcContext *ctx, const IrcAttrDef *def, const IrcAttr *attr) {
  if (!attr || !def->rule->enumeration) return attr;
  if (attr->kind == IRC_ATTR_STRING) return irc_api_enum(ctx, def, attr->bytes);
  return irc_decode_enum(&irc_api_context()->assembler, def, attr);
}

// A null attribute removes it.
static void set_declared(IrcContext *ctx, IrcOp *op, size_t slot, const IrcAttr *attr) {
  const IrcAttr *old = op->attrs[slot];
  op->attrs[slot] = stored_form(ctx, &op->def->attrs[slot], attr);
  if (irc_verify_outside(ctx, op) == IRC_OK) return;
  op->attrs[slot] = old;
  irc_api_give_up();
}

irc_status irc_op_set_attr(irc_op *op, const char *name, irc_attr *attr) {
  IrcOp *inner = irc_inner_op(op);
  IRC_API_BEGIN(irc_op_context(inner), irc_api_failure())
  irc_api_need(op, "an op");
  irc_api_concern(inner->def, NULL);
  irc_api_module_to_change(inner->block);
  irc_api_need(name, "the name of an attribute");
  if (!*name) irc_api_refuse("needs the name of an attribute, but got an empty one");
  const IrcAttr *given = irc_api_attr(attr, irc_format(&ctx->scratch, "attribute '%s'", name));
  size_t slot = slot_named(inner->def, name);
  if (slot < inner->def->attr_count) set_declared(ctx, inner, slot, given);
  else inner->discardable = irc_dictionary_with(ctx, inner->discardable, name, given);
  return IRC_STATUS_OK;
}

irc_status irc_op_remove_attr(irc_op *op, const char *name) {
  IrcOp *inner = irc_inner_op(op);
  IRC_API_BEGIN(irc_op_context(inner), irc_api_failure())
  irc_api_need(op, "an op");
  irc_api_module_to_change(inner->block);
  irc_api_need(name, "the name of an attribute");
  size_t slot = slot_named(inner->def, name);
  if (slot < inner->def->attr_count) set_declared(ctx, inner, slot, NULL);
  else inner->discardable = irc_dictionary_with(ctx, inner->discardable, name, NULL);
  return IRC_STATUS_OK;
}

const char *irc_value_get_name(irc_value *value) {
  const IrcValue *inner = irc_inner_value(value);
  if (!value || !inner->name_length) return NULL;
  IRC_API_BEGIN(irc_value_context(inner), NULL)
  return irc_string_attr(ctx, irc_value_name(inner))->bytes.data;
}

irc_status irc_value_set_name(irc_value *value, const char *name) {
  IrcValue *inner = irc_inner_value(value);
  IRC_API_BEGIN(irc_value_context(inner), irc_api_failure())
  irc_api_need(value, "a value");
  irc_api_need(name, "a name");
  irc_api_module_to_change(irc_value_block(inner));
  char *valid = (char *)irc_format(&ctx->arena, "%s%s", irc_is_digit(*name) ? "_" : "", name);
  for (char *c = valid; *c; c++)
    if (!irc_is_word_char(*c)) *c = '_';
  irc_set_name(inner, irc_str(valid));
  return IRC_STATUS_OK;
}
