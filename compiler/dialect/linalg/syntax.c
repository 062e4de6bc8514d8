#include "compiler/dialect/builtin/directives.h"
#include "compiler/dialect/linalg/linalg.h"

// keyword(%a, %b : A, B), if it is there.
static IrcValues parse_clause(IrcParser *p, const char *keyword) {
  if (!irc_accept(p, keyword)) return IRC_NO_VALUES;
  irc_expect(p, "(");
  IrcValues values = irc_parse_operands(p);
  const char *types = p->at;
  irc_check_types(p, types, values, irc_accept(p, ":") ? irc_parse_types(p) : IRC_NO_TYPES);
  irc_expect(p, ")");
  return values;
}

static void print_clause(IrcPrinter *p, const char *opening, IrcValues values) {
  if (!values.count) return;
  irc_print_literal(p, opening);
  irc_print_values(p, values);
  irc_print_literal(p, ":");
  irc_print_types_of(p, values);
  irc_print_literal(p, ")");
}

static void parse_optional_attrs(IrcParser *p, IrcParsedOp *op) {
  if (*p->at == '{') irc_add_attrs(p, op, irc_parse_dictionary(p));
}

// [<{properties}>] [{attributes}] [ins(...)] [outs(...)]
void irc_parse_ins_outs(IrcParser *p, IrcParsedOp *op, const IrcSlot *slots) {
  if (irc_accept(p, "<")) {
    irc_add_attrs(p, op, irc_parse_dictionary(p));
    irc_expect(p, ">");
  }
  parse_optional_attrs(p, op);
  for (size_t i = 0; i < 2; i++) {
    IrcValues values = op->operands[slots[i].index] = parse_clause(p, i ? "outs" : "ins");
    if (op->def->operands[slots[i].index].arity == IRC_ONE)
      irc_require_count(p, op, i ? "operand in 'outs'" : "operand in 'ins'", values.count, 1, false);
  }
}

void irc_print_ins_outs(IrcPrinter *p, const IrcOp *op, const IrcSlot *slots) {
  print_clause(p, "ins(", irc_segment(op, slots[0].index));
  print_clause(p, "outs(", irc_segment(op, slots[1].index));
}

// A dictionary, or the alias of one, in which iterator types may be strings.
void irc_parse_generic_head(IrcParser *p, IrcParsedOp *op, const IrcSlot *slots) {
  const char *start = p->at;
  const IrcAttr *dictionary = irc_parse_attr(p);
  if (dictionary->kind != IRC_ATTR_DICTIONARY)
    irc_parse_error(p, start, "expected a dictionary with 'indexing_maps' and 'iterator_types'");
  irc_add_attrs(p, op, dictionary);
  const IrcAttr *written = op->attrs[slots[1].index];
  if (!irc_attr_is(written, IRC_ATTR_ARRAY))
    irc_parse_error(p, start, "'linalg.generic' op needs an array of 'iterator_types'");
  bool *is_reduction = IRC_NEW_ARRAY(&p->ctx->scratch, bool, written->items.count);
  for (size_t i = 0; i < written->items.count; i++) {
    const IrcAttr *kind = written->items.items[i];
    is_reduction[i] = irc_str_is(kind->bytes, "reduction");
    if (!is_reduction[i] && !irc_str_is(kind->bytes, "parallel"))
      irc_parse_error(p, start, "an iterator type must be \"parallel\" or \"reduction\", but got %s",
                      irc_attr_text(p->ctx, kind));
  }
  op->attrs[slots[1].index] = irc_iterator_types_attr(p->ctx, written->items.count, is_reduction);
}

void irc_print_generic_head(IrcPrinter *p, const IrcOp *op, const IrcSlot *slots) {
  IrcContext *ctx = p->ctx;
  IrcAttrs kinds = op->attrs[slots[1].index]->items, names = {0};
  for (size_t i = 0; i < kinds.count; i++) IRC_PUSH(&ctx->scratch, &names, irc_string_attr(ctx, kinds.items[i]->bytes));
  const IrcAttr *dictionary = NULL;
  for (size_t i = 0; i < op->def->attr_count; i++)
    dictionary = irc_dictionary_with(ctx, dictionary, op->def->attrs[i].name,
                                     i == slots[1].index ? irc_array_attr(ctx, names) : op->attrs[i]);
  irc_print_attr(p, dictionary);
}

// [attrs = {...}] {...}
void irc_parse_attrs_and_body(IrcParser *p, IrcParsedOp *op, const IrcSlot *slots) {
  (void)slots;
  if (irc_accept(p, "attrs")) {
    irc_expect(p, "=");
    irc_add_attrs(p, op, irc_parse_dictionary(p));
  }
  irc_parse_region(p, op, false);
}

void irc_print_attrs_and_body(IrcPrinter *p, const IrcOp *op, const IrcSlot *slots) {
  irc_print_region(p, op, slots[0].index, false);
}
