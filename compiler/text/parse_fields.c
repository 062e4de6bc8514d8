// Attributes whose syntax follows from their rules: those that a format names, and the `fields` of a defattr.
#include "compiler/text/parser.h"

static const IrcAttr *parse_enum(IrcParser *p, const IrcAttrDef *def) {
  const IrcEnumDef *enumeration = def->rule->enumeration;
  bool has_brackets = irc_enum_is_bracketed(enumeration);
  if (has_brackets && *p->at == '#')
    return irc_decode_enum(&p->assembler, def, irc_parse_attr_of_type(p, irc_i64_type(p->ctx)));

  if (has_brackets) irc_expect(p, "<");
  int64_t value = irc_parse_enum_case(p, enumeration);
  while (enumeration->is_bits && irc_accept(p, ",")) value |= irc_parse_enum_case(p, enumeration);
  if (has_brackets) irc_expect(p, ">");
  return irc_enum_attr(p->ctx, def, value);
}

const IrcAttr *irc_parse_declared_attr(IrcParser *p, const IrcAttrDef *def) {
  const IrcAttrRule *rule = def->rule;
  if (rule->enumeration) return parse_enum(p, def);
  if (rule->def && *p->at == '<') return irc_parse_dialect_attr(p, rule->def);
  if (!rule->parse) return irc_parse_attr_of_type(p, rule->implied_type ? rule->implied_type(p->ctx) : NULL);

  const IrcAttr *attr = rule->parse(p);
  if (!attr) irc_expected(p, rule->summary);
  return attr;
}

// `name = value`
static void parse_field(IrcParser *p, const IrcDialectAttrDef *def, const IrcAttr **values) {
  const char *start = p->at;
  IrcStr name = irc_parse_identifier(p, "the name of a field");
  size_t i = 0;
  while (i < def->field_count && !irc_str_is(name, def->fields[i].name)) i++;
  if (i == def->field_count) irc_parse_error(p, start, "#%s has no field '%.*s'", def->name, IRC_STR_ARGS(name));
  if (values[i]) irc_parse_error(p, start, "the field '%s' is given twice", def->fields[i].name);

  irc_expect(p, "=");
  const IrcAttrRule *rule = def->fields[i].rule;
  start = p->at;
  values[i] = irc_parse_declared_attr(p, &def->fields[i]);
  if (values[i] && !irc_attr_fits(rule, values[i]))
    irc_parse_error(p, start, "the field '%s' must be %s", def->fields[i].name, rule->summary);
}

const IrcAttr *irc_parse_fields(IrcParser *p, const IrcDialectAttrDef *def) {
  const char *start = p->at;
  const IrcAttr **values = IRC_NEW_ARRAY(&p->ctx->scratch, const IrcAttr *, def->field_count);
  for (size_t i = 0; irc_list_continues(p, i, ">"); i++) parse_field(p, def, values);

  for (size_t i = 0; i < def->field_count; i++)
    if (!values[i] && !def->fields[i].is_optional)
      irc_parse_error(p, start, "#%s needs the field '%s'", def->name, def->fields[i].name);
  return irc_fields_attr(p->ctx, def, values);
}

const IrcAttr *irc_parse_dialect_attr(IrcParser *p, const IrcDialectAttrDef *def) {
  if (def->parse) return def->parse(p);

  irc_expect(p, "<");
  return irc_parse_fields(p, def);
}
