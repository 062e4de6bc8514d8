// The custom syntax of linalg ops. Those that leave out their body or their results get them here.
#include "compiler/dialect/builtin/directives.h"
#include "compiler/dialect/linalg/named.h"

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

// [<{properties}>] [{attributes}] [ins(...)] [outs(...)]
void irc_parse_ins_outs(IrcParser *p, IrcOpDraft *op, const IrcSlot *slots) {
  if (irc_accept(p, "<")) {
    irc_add_attrs(p, op, irc_parse_dictionary(p));
    irc_expect(p, ">");
  }
  irc_parse_optional_attrs(p, op);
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

void irc_read_iterator_types(IrcAssembler *a, IrcOpDraft *op) {
  const IrcAttr *written = op->attrs[IRC_LINALG_GENERIC_ITERATOR_TYPES];
  if (!irc_attr_is(written, IRC_ATTR_ARRAY))
    irc_draft_error(a, op, "'linalg.generic' op needs an array of 'iterator_types'");
  bool *is_reduction = IRC_NEW_ARRAY(&a->ctx->scratch, bool, written->items.count);
  for (size_t i = 0; i < written->items.count; i++) {
    const IrcAttr *kind = written->items.items[i];
    is_reduction[i] = irc_str_is(kind->bytes, "reduction");
    if (!is_reduction[i] && !irc_str_is(kind->bytes, "parallel"))
      irc_draft_error(a, op, "an iterator type must be \"parallel\" or \"reduction\", but got %s",
                      irc_attr_text(a->ctx, kind));
  }
  op->attrs[IRC_LINALG_GENERIC_ITERATOR_TYPES] = irc_iterator_types_attr(a->ctx, written->items.count, is_reduction);
}

// A dictionary, or the alias of one.
void irc_parse_generic_head(IrcParser *p, IrcOpDraft *op, const IrcSlot *slots) {
  (void)slots;
  const char *start = p->at;
  const IrcAttr *dictionary = irc_parse_attr(p);
  if (dictionary->kind != IRC_ATTR_DICTIONARY)
    irc_parse_error(p, start, "expected a dictionary with 'indexing_maps' and 'iterator_types'");
  irc_add_attrs(p, op, dictionary);
  irc_read_iterator_types(&p->assembler, op);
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
void irc_parse_attrs_and_body(IrcParser *p, IrcOpDraft *op, const IrcSlot *slots) {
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

static IrcBlock *add_body(IrcParser *p, IrcOpDraft *op) {
  IRC_PUSH(&p->ctx->scratch, &op->regions, irc_region_new(p->ctx));
  return irc_new_linalg_body(p->ctx, op->regions.items[0], op->operands[IRC_STRUCTURED_INPUTS],
                             op->operands[IRC_STRUCTURED_OUTPUTS], irc_parser_loc(p, op->start));
}

static void imply_body(IrcParser *p, IrcOpDraft *op) {
  const char *problem = irc_fill_named_body(p->ctx, op->def, op->attrs, add_body(p, op));
  if (problem) irc_parse_error(p, op->start, "'%s' op %s", op->def->name, problem);
}

static void imply_results(IrcParser *p, IrcOpDraft *op) {
  op->result_types[0] = irc_linalg_result_types(p->ctx, op->operands[IRC_STRUCTURED_OUTPUTS]);
}

void irc_parse_implied_body(IrcParser *p, IrcOpDraft *op, const IrcSlot *slots) {
  (void)slots;
  imply_results(p, op);
  imply_body(p, op);
}

void irc_print_implied_body(IrcPrinter *p, const IrcOp *op, const IrcSlot *slots) {
  (void)p;
  (void)op;
  (void)slots;
}

// [{attributes}] [-> types]
void irc_parse_results_and_body(IrcParser *p, IrcOpDraft *op, const IrcSlot *slots) {
  (void)slots;
  irc_parse_optional_attrs(p, op);
  if (irc_accept(p, "->")) op->result_types[0] = irc_parse_result_types(p);
  irc_require_count(p, op, "inputs", op->operands[IRC_STRUCTURED_INPUTS].count,
                    irc_named_input_count(op->def, op->attrs), false);
  irc_require_count(p, op, "output", op->operands[IRC_STRUCTURED_OUTPUTS].count, 1, false);
  imply_body(p, op);
  if (op->def == &irc_linalg_elementwise_def && !op->attrs[IRC_LINALG_ELEMENTWISE_INDEXING_MAPS])
    op->attrs[IRC_LINALG_ELEMENTWISE_INDEXING_MAPS] =
        irc_implied_maps(p->ctx, op->operands[IRC_STRUCTURED_INPUTS], op->operands[IRC_STRUCTURED_OUTPUTS].items[0]);
}

void irc_print_results_and_body(IrcPrinter *p, const IrcOp *op, const IrcSlot *slots) {
  (void)slots;
  irc_print_arrow_types(p, op, &(IrcSlot){IRC_SLOT_RESULT, 0});
}

// #linalg.elementwise_kind<exp>
void irc_parse_whole_enum(IrcParser *p, IrcOpDraft *op, const IrcSlot *slots) {
  const IrcAttrDef *def = &op->def->attrs[slots[0].index];
  irc_expect(p, def->rule->enumeration->attribute);
  op->attrs[slots[0].index] = irc_enum_attr(p->ctx, def, irc_parse_enum_case(p, def->rule->enumeration));
  irc_expect(p, ">");
}

void irc_print_whole_enum(IrcPrinter *p, const IrcOp *op, const IrcSlot *slots) {
  IrcAttrs entry = {0};
  irc_add_generic_attr(p->ctx, &entry, &op->def->attrs[slots[0].index], op->attrs[slots[0].index]);
  irc_print_attr(p, IRC_LAST(entry));
}

// A map's payload takes the inputs. A reduction's takes the last output first.
static IrcValues payload_operands(IrcParser *p, const IrcOpDraft *op, IrcValues elements) {
  IrcValues operands = {0}, others = irc_values_slice(elements, 0, elements.count - 1);
  if (op->def == &irc_linalg_reduce_def) IRC_PUSH(&p->ctx->scratch, &operands, IRC_LAST(elements));
  IRC_PUSH_ALL(&p->ctx->scratch, &operands, others);
  return operands;
}

static void build_payload(IrcParser *p, IrcOpDraft *op, IrcOpDraft *payload) {
  const IrcOpDef *def = payload->def;
  if (def->region_count || def->successor_count || def->result_count != 1 ||
      (def->has_variable_operands && def->operand_count != 1))
    irc_parse_error(p, payload->start, "'%s' cannot stand for the body of '%s'", def->name, op->def->name);
  irc_require_count(p, op, "output", op->operands[IRC_STRUCTURED_OUTPUTS].count, 1, true);
  IrcBlock *body = add_body(p, op);
  IrcValues operands = payload_operands(p, op, body->arguments);
  IrcValues *segments = IRC_NEW_ARRAY(&p->ctx->scratch, IrcValues, def->operand_count);
  if (!def->has_variable_operands) irc_require_count(p, payload, "operands", operands.count, def->operand_count, false);
  for (size_t i = 0; i < def->operand_count; i++)
    segments[i] = def->has_variable_operands ? operands : irc_values_slice(operands, i, 1);
  IrcBuilder b = {.ctx = p->ctx, .block = body, .loc = body->loc};
  IrcOp *made = irc_build(&b, (IrcOpSpec){.def = def,
                                          .segments = segments,
                                          .attrs = payload->attrs,
                                          .result_types = IRC_TYPES(IRC_LAST(body->arguments)->type)});
  made->discardable = payload->discardable;
  irc_linalg_yield(&b, irc_results(made));
}

// [{ dialect.op [{attributes}] }] ins(...) outs(...)
void irc_parse_payload_ins_outs(IrcParser *p, IrcOpDraft *op, const IrcSlot *slots) {
  IrcOpDraft payload = {0};
  if (irc_accept(p, "{")) {
    irc_parse_op_name(p, &payload);
    irc_parse_optional_attrs(p, &payload);
    irc_expect(p, "}");
  }
  irc_parse_ins_outs(p, op, slots);
  imply_results(p, op);
  if (payload.def) build_payload(p, op, &payload);
}

void irc_print_payload_ins_outs(IrcPrinter *p, const IrcOp *op, const IrcSlot *slots) {
  irc_print_ins_outs(p, op, slots);
}

// (%a: A, %b: B) {...}, unless the body was given as one op.
void irc_parse_payload_body(IrcParser *p, IrcOpDraft *op, const IrcSlot *slots) {
  (void)slots;
  if (op->regions.count) return;
  bool has_arguments = irc_accept(p, "(");
  while (has_arguments && irc_list_continues(p, op->entry_arguments.count, ")")) {
    irc_parse_entry_argument(p, op, NULL);
    irc_expect(p, ":");
    IRC_LAST(op->entry_arguments).type = irc_parse_type(p);
    irc_parse_trailing_location(p, NULL);
  }
  irc_parse_region(p, op, true);
}

void irc_print_payload_body(IrcPrinter *p, const IrcOp *op, const IrcSlot *slots) {
  IrcValues arguments = op->regions[slots[0].index]->first->arguments;
  irc_print_literal(p, "(");
  for (size_t i = 0; i < arguments.count; i++) {
    if (i) irc_print_literal(p, ",");
    irc_print_value(p, arguments.items[i]);
    irc_put_char(p->text, ':');
    irc_print_type(p, arguments.items[i]->type);
  }
  irc_print_literal(p, ")");
  irc_print_region(p, op, slots[0].index, true);
}
