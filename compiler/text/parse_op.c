// One op: its result names, its custom or generic form, and building it from what was read.
#include "compiler/text/upgrade.h"

typedef struct {
  IrcStr name;
  size_t count;
} ResultName;

typedef IRC_LIST(ResultName) ResultNames;

static ResultNames parse_result_names(IrcParser *p) {
  ResultNames names = {0};
  if (*p->at != '%') return names;
  do {
    IrcStr name = irc_parse_sigil_name(p, '%', "a result's name");
    int64_t count = irc_accept(p, ":") ? irc_parse_int(p) : 1;
    if (count < 1 || count > UINT32_MAX) irc_parse_error(p, name.data, "a name must stand for at least one result");
    IRC_PUSH(&p->ctx->scratch, &names, (ResultName){name, (size_t)count});
  } while (irc_accept(p, ","));
  irc_expect(p, "=");
  return names;
}

static void name_results(IrcParser *p, const IrcOp *op, ResultNames names) {
  size_t named = 0;
  for (size_t i = 0; i < names.count; i++) named += names.items[i].count;
  if (names.count && named != op->result_count)
    irc_parse_error(p, names.items[0].name.data, "'%s' has %u results here, but %zu are named", op->def->name,
                    op->result_count, named);
  for (size_t i = 0, start = 0; i < names.count; start += names.items[i++].count)
    irc_define_values(p, names.items[i].name, irc_values(op->results + start, names.items[i].count));
}

int64_t irc_parse_enum_case(IrcParser *p, const IrcEnumDef *def) {
  const char *start = p->at, *cases = "";
  int64_t value;
  if ((*start == '"' || irc_peek_identifier(p).length) && irc_lookup_enum_cases(p, def, irc_parse_name(p, ""), &value))
    return value;
  for (size_t i = 0; def->cases[i]; i++)
    cases = irc_format(&p->ctx->scratch, "%s%s%s", cases, i ? ", " : "", def->cases[i]);
  irc_parse_error(p, start, "expected one of: %s", cases);
}

const IrcAttr *irc_decode_enum(IrcParser *p, const IrcAttrDef *def, const IrcAttr *attr) {
  const IrcEnumDef *enumeration = def->rule->enumeration;
  if (!enumeration || !enumeration->attribute || attr->kind != IRC_ATTR_OPAQUE) return attr;
  IrcStr cases = attr->bytes;
  // `#arith<fastmath<fast>>` is `#arith.fastmath<fast>`.
  for (const char *c = enumeration->attribute; *c; c++, cases = irc_str_from(cases, 1))
    if (!cases.length || (cases.data[0] != *c && (*c != '.' || cases.data[0] != '<'))) return attr;
  int64_t value;
  bool is_known = irc_lookup_enum_cases(p, enumeration, irc_str_split(&cases, '>'), &value);
  return is_known ? irc_enum_attr(p->ctx, def, value) : attr;
}

void irc_add_attrs(IrcParser *p, IrcParsedOp *op, const IrcAttr *dictionary) {
  IrcAttrs discardable = op->discardable ? op->discardable->items : (IrcAttrs){0};
  for (size_t i = 0; i < dictionary->items.count; i += 2) {
    const IrcAttr *name = dictionary->items.items[i], *value = dictionary->items.items[i + 1];
    size_t slot = 0;
    while (slot < op->def->attr_count && !irc_str_is(name->bytes, op->def->attrs[slot].name)) slot++;
    if (slot < op->def->attr_count ? op->attrs[slot] : irc_dictionary_get(op->discardable, name->bytes.data))
      irc_parse_error(p, op->start, "attribute '%s' is given twice", name->bytes.data);
    if (slot < op->def->attr_count) {
      op->attrs[slot] = irc_decode_enum(p, &op->def->attrs[slot], value);
    } else {
      IRC_PUSH(&p->ctx->scratch, &discardable, name);
      IRC_PUSH(&p->ctx->scratch, &discardable, value);
    }
  }
  op->discardable = discardable.count ? irc_dictionary_attr(p->ctx, discardable) : NULL;
}

void irc_parse_optional_attrs(IrcParser *p, IrcParsedOp *op) {
  if (irc_looking_at_brace(p)) irc_add_attrs(p, op, irc_parse_dictionary(p));
}

void irc_require_count(IrcParser *p, const IrcParsedOp *op, const char *what, size_t actual, size_t least,
                       bool may_have_more) {
  if (actual == least || (actual > least && may_have_more)) return;
  irc_parse_error(p, op->start, "'%s' op needs %s%zu %s, but has %zu", op->def->name, may_have_more ? "at least " : "",
                  least, what, actual);
}

static const IrcType *source_type(const IrcParsedOp *op, IrcSlot source) {
  if (source.kind == IRC_SLOT_ATTR) return op->attrs[source.index] ? op->attrs[source.index]->type : NULL;
  if (source.kind == IRC_SLOT_RESULT && op->result_types[source.index].count)
    return op->result_types[source.index].items[0];
  return source.kind == IRC_SLOT_OPERAND && op->operands[source.index].count ? op->operands[source.index].items[0]->type
                                                                             : NULL;
}

static IrcTypes result_types(IrcParser *p, const IrcParsedOp *op) {
  if (op->all_result_types) return *op->all_result_types;
  IrcTypes types = {0};
  for (size_t i = 0; i < op->def->result_count; i++) {
    const IrcGroupDef *group = &op->def->results[i];
    IRC_PUSH_ALL(&p->ctx->scratch, &types, op->result_types[i]);
    if (op->result_types[i].count || group->arity != IRC_ONE) continue;
    const IrcType *source = source_type(op, group->source), *implied = irc_implied_type(p->ctx, group, source);
    if (!implied)
      irc_parse_error(p, op->start, "'%s' op cannot work out the type of result '%s'%s%s", op->def->name, group->name,
                      source ? " from " : "", source ? irc_type_text(p->ctx, source) : "");
    IRC_PUSH(&p->ctx->scratch, &types, implied);
  }
  return types;
}

static IrcOp *build(IrcParser *p, const IrcParsedOp *parsed) {
  const IrcOpDef *def = parsed->def;
  IRC_LIST(IrcValues) segments = {parsed->operands, def->operand_count, 0};
  IRC_PUSH_ALL(&p->ctx->scratch, &segments, parsed->successor_operands);
  IrcOpSpec spec = {def,
                    irc_parser_loc(p, parsed->start),
                    segments.items,
                    result_types(p, parsed),
                    parsed->attrs,
                    parsed->successors,
                    parsed->regions};
  size_t fixed_results = 0;
  for (size_t i = 0; i < def->result_count; i++) fixed_results += def->results[i].arity == IRC_ONE;
  irc_require_count(p, parsed, "results", spec.result_types.count, fixed_results, fixed_results < def->result_count);
  IrcOp *op = irc_op_new(p->ctx, &spec);
  op->discardable = parsed->discardable;
  return op;
}

void irc_clear_parsed_op(IrcParser *p, IrcParsedOp *op) {
  IrcArena *scratch = &p->ctx->scratch;
  *op = (IrcParsedOp){op->def, op->upgrade, op->start, op->block, .is_generic = op->is_generic};
  op->operands = IRC_NEW_ARRAY(scratch, IrcValues, op->def->operand_count);
  op->result_types = IRC_NEW_ARRAY(scratch, IrcTypes, op->def->result_count);
  op->attrs = IRC_NEW_ARRAY(scratch, const IrcAttr *, op->def->attr_count);
}

static void parse_custom(IrcParser *p, IrcParsedOp *op) {
  (op->upgrade && op->upgrade->parse ? irc_parse_either_format : irc_parse_format)(p, op);
  if (op->upgrade) irc_adapt(p, op);
}

void irc_parse_op(IrcParser *p, IrcBlock *block) {
  IrcArenaMark mark = irc_arena_mark(&p->ctx->scratch);
  ResultNames names = parse_result_names(p);
  IrcParsedOp parsed = {.start = p->at, .block = block, .is_generic = *p->at == '"'};
  irc_find_op_def(p, &parsed, irc_parse_name(p, "an operation"));
  irc_clear_parsed_op(p, &parsed);
  (parsed.is_generic ? irc_parse_generic : parse_custom)(p, &parsed);
  irc_parse_trailing_location(p, parsed.start);
  IrcOp *op = build(p, &parsed);
  irc_op_move(op, block, NULL);
  name_results(p, op, names);
  if (parsed.is_generic && parsed.upgrade && parsed.upgrade->reinterpret)
    IRC_PUSH(&p->file_arena, &p->ambiguous_ops, (IrcAmbiguousOp){op, parsed.upgrade});
  irc_arena_release(&p->ctx->scratch, mark);
}
