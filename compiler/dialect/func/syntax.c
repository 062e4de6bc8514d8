// The syntax of a function. It finds the attributes by position, so any op with the `function` trait may use it.
#include "compiler/dialect/builtin/directives.h"
#include "compiler/dialect/func/func.h"
#include "compiler/ir/symbol.h"

static void parse_parameter(IrcParser *p, IrcParameters *list) {
  IRC_PUSH(&p->ctx->scratch, &list->types, irc_parse_type(p));
  IRC_PUSH(&p->ctx->scratch, &list->dictionaries,
           irc_looking_at_brace(p) ? irc_parse_dictionary(p) : irc_dictionary_attr(p->ctx, (IrcAttrs){0}));
  list->has_attrs = list->has_attrs || IRC_LAST(list->dictionaries)->items.count;
}

static IrcParameters parse_arguments(IrcParser *p, IrcOpDraft *op, bool *is_variadic) {
  IrcParameters list = {0};
  irc_expect(p, "(");
  bool are_named = *p->at == '%';
  while (irc_list_continues(p, list.types.count, ")")) {
    if (is_variadic && (*is_variadic = irc_accept(p, "..."))) {
      irc_expect(p, ")");
      break;
    }
    if (are_named) {
      irc_parse_entry_argument(p, op, NULL);
      irc_expect(p, ":");
    }
    parse_parameter(p, &list);
    if (are_named) IRC_LAST(op->entry_arguments).type = IRC_LAST(list.types);
    irc_parse_argument_location(p, op->start, list.types.count - 1);
  }
  return list;
}

IrcParameters irc_parse_parameters(IrcParser *p) {
  IrcParameters list = {0};
  if (!irc_accept(p, "(")) return (IrcParameters){.types = irc_parse_result_types(p)};
  while (irc_list_continues(p, list.types.count, ")")) parse_parameter(p, &list);
  return list;
}

const IrcAttr *irc_parameter_attrs(IrcContext *ctx, IrcParameters list) {
  return list.has_attrs ? irc_array_attr(ctx, list.dictionaries) : NULL;
}

void irc_parse_signature(IrcParser *p, IrcOpDraft *op, bool *is_variadic) {
  IrcContext *ctx = p->ctx;
  op->attrs[IRC_SYM_NAME] = irc_parse_symbol_name(p);
  IrcParameters arguments = parse_arguments(p, op, is_variadic);
  IrcParameters results = irc_accept(p, "->") ? irc_parse_parameters(p) : (IrcParameters){0};
  op->attrs[IRC_FUNCTION_TYPE] = irc_type_attr(ctx, irc_function_type(ctx, arguments.types, results.types));
  op->attrs[IRC_ARG_ATTRS] = irc_parameter_attrs(ctx, arguments);
  op->attrs[IRC_RES_ATTRS] = irc_parameter_attrs(ctx, results);
}

static void parse_function_attrs(IrcParser *p, IrcOpDraft *op) {
  const char *start = p->at;
  const IrcAttr *dictionary = irc_parse_dictionary(p);
  if (irc_dictionary_get(dictionary, "sym_visibility"))
    irc_parse_error(p, start, "a function's visibility is written before its name, and not as 'sym_visibility'");
  irc_add_attrs(p, op, dictionary);
}

void irc_parse_function_head(IrcParser *p, IrcOpDraft *op, const IrcSlot *slots) {
  (void)slots;
  if (irc_looking_at(p, "private") || irc_looking_at(p, "public") || irc_looking_at(p, "nested"))
    op->attrs[IRC_SYM_VISIBILITY] = irc_string_attr(p->ctx, irc_parse_identifier(p, "a visibility"));
  irc_parse_signature(p, op, NULL);
  if (irc_accept(p, "attributes")) parse_function_attrs(p, op);
}

static void print_parameters(IrcPrinter *p, const IrcBlock *entry, IrcTypes types, const IrcAttr *dictionaries,
                             bool is_variadic) {
  irc_put_char(p->text, '(');
  for (size_t i = 0; i < types.count; i++) {
    if (i) irc_put_char(p->text, ',');
    if (entry) irc_print_value(p, entry->arguments.items[i]);
    if (entry) irc_put_char(p->text, ':');
    irc_print_type(p, types.items[i]);
    if (dictionaries && dictionaries->items.items[i]->items.count) irc_print_attr(p, dictionaries->items.items[i]);
  }
  if (is_variadic) irc_put(p->text, types.count ? ", ..." : "...");
  irc_put_char(p->text, ')');
}

void irc_print_signature(IrcPrinter *p, const IrcOp *op, bool is_variadic) {
  const IrcType *type = irc_signature(op);
  irc_print_attr(p, irc_symbol_attr(p->ctx, irc_symbol_name(op)));
  print_parameters(p, irc_entry_block(op), type->members, op->attrs[IRC_ARG_ATTRS], is_variadic);
  if (!type->results.count) return;
  irc_put(p->text, " -> ");
  if (op->attrs[IRC_RES_ATTRS]) print_parameters(p, NULL, type->results, op->attrs[IRC_RES_ATTRS], false);
  else irc_put_result_types(p->text, type->results);
}

void irc_print_function_head(IrcPrinter *p, const IrcOp *op, const IrcSlot *slots) {
  (void)slots;
  if (op->attrs[IRC_SYM_VISIBILITY]) irc_print_literal(p, op->attrs[IRC_SYM_VISIBILITY]->bytes.data);
  irc_print_signature(p, op, false);
}

void irc_parse_function_body(IrcParser *p, IrcOpDraft *op, const IrcSlot *slots) {
  const char *start = p->at;
  (void)slots;
  if (!irc_looking_at_brace(p)) return;
  if (!irc_parse_region(p, op, true)->first)
    irc_parse_error(p, start, "a function's body cannot be empty; leave it out to declare one");
}

void irc_print_function_body(IrcPrinter *p, const IrcOp *op, const IrcSlot *slots) {
  if (irc_entry_block(op)) irc_print_region(p, op, slots[0].index, true);
}

void irc_parse_callee_type(IrcParser *p, IrcOpDraft *op, const IrcSlot *slots) {
  const IrcType *type = irc_parse_function_type(p);
  irc_check_types(p, op->start, op->operands[slots[0].index], IRC_TYPES(type));
  op->result_types[0] = type->results;
}

void irc_print_callee_type(IrcPrinter *p, const IrcOp *op, const IrcSlot *slots) {
  irc_print_types_of(p, irc_segment(op, slots[0].index));
}
