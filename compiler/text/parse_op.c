// One op: its result names, its custom or generic form, and building it from what was read.
#include "compiler/ir/upgrade.h"
#include "compiler/text/parser.h"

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
    irc_expect_definition(p, name);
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
  if ((*start == '"' || irc_peek_identifier(p).length) &&
      irc_lookup_enum_cases(&p->assembler, def, irc_parse_name(p, ""), &value))
    return value;
  for (size_t i = 0; def->cases[i]; i++)
    cases = irc_format(&p->ctx->scratch, "%s%s%s", cases, i ? ", " : "", def->cases[i]);
  irc_parse_error(p, start, "expected one of: %s", cases);
}

void irc_parse_optional_attrs(IrcParser *p, IrcOpDraft *op) {
  if (irc_looking_at_brace(p)) irc_add_attrs(p, op, irc_parse_dictionary(p));
}

static bool find_in_dialect(IrcParser *p, IrcOpDraft *op, const char *dialect, IrcStr name) {
  if (!dialect) return false;

  IrcText full = irc_text(p->ctx->heap);
  irc_put(&full, dialect);
  irc_put_char(&full, '.');
  irc_put_str(&full, name);
  return irc_draft_find(&p->assembler, op, irc_text_finish(&full, &p->ctx->scratch));
}

// Custom form may leave out the dialect of the op around it, and `builtin`.
void irc_parse_op_name(IrcParser *p, IrcOpDraft *op) {
  op->start = p->at;
  op->loc = irc_parser_loc(p, p->at);
  IrcStr name = irc_parse_name(p, "an operation");

  bool is_known = irc_draft_find(&p->assembler, op, name);
  if (!is_known && !op->is_generic)
    is_known = find_in_dialect(p, op, p->default_dialect, name) || find_in_dialect(p, op, "builtin", name);
  if (!is_known) irc_draft_unknown(&p->assembler, op, name);
  irc_draft_clear(&p->assembler, op);
}

void irc_parse_op(IrcParser *p, IrcBlock *block) {
  IrcArenaMark mark = irc_arena_mark(&p->ctx->scratch);
  ResultNames names = parse_result_names(p);

  IrcOpDraft op = {.block = block, .is_generic = *p->at == '"'};
  irc_parse_op_name(p, &op);
  (op.is_generic ? irc_parse_generic : irc_parse_custom)(p, &op);
  irc_parse_trailing_location(p, op.start);

  name_results(p, irc_draft_finish(&p->assembler, &op), names);
  irc_arena_release(&p->ctx->scratch, mark);
}
