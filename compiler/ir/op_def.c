#include "compiler/ir/op_def.h"

static int64_t case_count(const IrcEnumDef *def) {
  int64_t count = 0;
  while (def->cases[count]) count++;
  return count;
}

static int64_t all_bits(const IrcEnumDef *def) { return (INT64_C(1) << case_count(def)) - 1; }

static bool find_case(const IrcEnumDef *def, IrcStr name, int64_t *position) {
  for (*position = 0; def->cases[*position]; ++*position)
    if (irc_str_is(name, def->cases[*position])) return true;
  return false;
}

bool irc_enum_parse(const IrcEnumDef *def, IrcStr names, int64_t *value) {
  if (!def->is_bits) return find_case(def, irc_str_trim(names), value);
  *value = 0;
  do {
    IrcStr name = irc_str_trim(irc_str_split(&names, ','));
    int64_t position;
    if (find_case(def, name, &position)) *value |= INT64_C(1) << position;
    else if (def->all && irc_str_is(name, def->all)) *value = all_bits(def);
    else if (!irc_str_is(name, "none")) return false;
  } while (names.length);
  return true;
}

bool irc_enum_is_bracketed(const IrcEnumDef *def) {
  return def->attribute && irc_str_ends_with(irc_str(def->attribute), "<");
}

bool irc_enum_is_valid(const IrcEnumDef *def, int64_t value) {
  return value >= 0 && value <= (def->is_bits ? all_bits(def) : case_count(def) - 1);
}

void irc_put_enum(IrcText *text, const IrcEnumDef *def, int64_t value) {
  if (!def->is_bits) {
    irc_put(text, def->cases[value]);
  } else if (!value || (def->all && value == all_bits(def))) {
    irc_put(text, value ? def->all : "none");
  } else {
    for (size_t i = 0; value; i++, value >>= 1)
      if (value & 1) irc_putf(text, "%s%s", def->cases[i], value > 1 ? "," : "");
  }
}

const IrcAttr *irc_enum_attr(IrcContext *ctx, const IrcAttrDef *def, int64_t value) {
  if (def->has_default && value == def->default_value) return NULL;
  return irc_integer_attr(ctx, irc_integer_type(ctx, def->rule->enumeration->width), value);
}

bool irc_attr_fits(const IrcAttrRule *rule, const IrcAttr *attr) {
  if (rule->def) return attr->def == rule->def;
  if (!rule->enumeration) return rule->accepts(attr);
  return attr->kind == IRC_ATTR_INTEGER && irc_is_signless(attr->type) &&
         attr->type->width == rule->enumeration->width && irc_enum_is_valid(rule->enumeration, irc_attr_int(attr));
}

const IrcAttr *irc_fields_attr(IrcContext *ctx, const IrcDialectAttrDef *def, const IrcAttr *const *values) {
  IrcAttrs items = {0};
  for (size_t i = 0; i < def->field_count; i++)
    IRC_PUSH(&ctx->scratch, &items, values[i] ? values[i] : irc_unit_attr(ctx));
  return irc_intern_attr(ctx, &(IrcAttr){.kind = IRC_ATTR_DIALECT, .def = def, .items = items});
}
