#include "compiler/dialect/builtin/directives.h"
#include "compiler/dialect/sdy_ops.h"

// Custom form writes only the bracket that generic form has between `before` and `after`.
typedef struct {
  const char *name, *before, *after;
  char bracket;
} Wrapping;

static const Wrapping WRAPPINGS[] = {
    {"mesh", "#sdy.mesh", "", '<'},
    {"sharding", "#sdy.sharding", "", '<'},
    {"in_shardings", "#sdy.sharding_per_value<", ">", '['},
    {"out_shardings", "#sdy.sharding_per_value<", ">", '['},
    {"manual_axes", "#sdy<manual_axes", ">", '{'},
};

static const Wrapping *wrapping_of(const IrcAttrDef *def) {
  const Wrapping *wrapping = WRAPPINGS;
  while (strcmp(wrapping->name, def->name) != 0) wrapping++;
  return wrapping;
}

void irc_parse_sdy_attr(IrcParser *p, IrcOpDraft *op, const IrcSlot *arguments) {
  IrcArena *scratch = &p->ctx->scratch;
  const Wrapping *wrapping = wrapping_of(&op->def->attrs[arguments->index]);
  if (*p->at == '#') {
    op->attrs[arguments->index] = irc_parse_attr_of_type(p, irc_i64_type(p->ctx));
    return;
  }
  if (*p->at != wrapping->bracket) irc_expected(p, irc_format(scratch, "'%c'", wrapping->bracket));

  const char *end = irc_scan_balanced(p, p->at);
  IrcStr inside = irc_str_n(p->at, (size_t)(end - p->at));
  const char *text = irc_format(scratch, "%s%.*s%s", wrapping->before, IRC_STR_ARGS(inside), wrapping->after);
  op->attrs[arguments->index] = irc_intern_attr(p->ctx, &(IrcAttr){.kind = IRC_ATTR_OPAQUE, .bytes = irc_str(text)});
  irc_advance(p, end);
}

void irc_print_sdy_attr(IrcPrinter *p, const IrcOp *op, const IrcSlot *arguments) {
  const Wrapping *wrapping = wrapping_of(&op->def->attrs[arguments->index]);
  const IrcAttr *attr = op->attrs[arguments->index];
  size_t before = strlen(wrapping->before);
  p->gave_up = attr->kind != IRC_ATTR_OPAQUE || !irc_str_starts_with(attr->bytes, wrapping->before) ||
               attr->bytes.data[before] != wrapping->bracket;
  if (p->gave_up) return;

  irc_print_space(p);
  irc_put_str(p->text, irc_str_n(attr->bytes.data + before, attr->bytes.length - before - strlen(wrapping->after)));
}

// `(%a: A, %b: B) { ... }`
void irc_parse_sdy_body(IrcParser *p, IrcOpDraft *op, const IrcSlot *arguments) {
  (void)arguments;
  irc_expect(p, "(");
  while (irc_list_continues(p, op->entry_arguments.count, ")")) {
    irc_parse_entry_argument(p, op, NULL);
    irc_expect(p, ":");
    IRC_LAST(op->entry_arguments).type = irc_parse_type(p);
    irc_parse_trailing_location(p, NULL);
  }
  irc_parse_region(p, op, true);
}

void irc_print_sdy_body(IrcPrinter *p, const IrcOp *op, const IrcSlot *arguments) {
  IrcValues values = op->regions[arguments->index]->first->arguments;
  irc_print_literal(p, "(");
  for (size_t i = 0; i < values.count; i++) {
    if (i) irc_put_char(p->text, ',');
    irc_print_value(p, values.items[i]);
    irc_put_char(p->text, ':');
    irc_print_type(p, values.items[i]->type);
  }
  irc_print_literal(p, ")");
  irc_print_region(p, op, arguments->index, true);
}
