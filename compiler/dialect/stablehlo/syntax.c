// The pieces of stablehlo's custom forms that a format cannot say.
#include <stdlib.h>

#include "compiler/dialect/builtin/directives.h"
#include "compiler/dialect/stablehlo/stablehlo.h"

// Types. Each op has a short form, and may always have a function's type instead.

static IrcValues all_operands(IrcParser *p, const IrcParsedOp *op) {
  IrcValues all = {0};
  for (size_t i = 0; i < op->def->operand_count; i++) IRC_PUSH_ALL(&p->ctx->scratch, &all, op->operands[i]);
  return all;
}

static void set_types(IrcParser *p, IrcParsedOp *op, IrcTypes operands, IrcTypes results) {
  IrcArena *scratch = &p->ctx->scratch;
  irc_check_types(p, op->start, all_operands(p, op), operands);
  results.items = irc_arena_copy(scratch, results.items, results.count, sizeof *results.items);
  op->all_result_types = irc_arena_copy(scratch, &results, 1, sizeof results);
}

static bool parse_long_form(IrcParser *p, IrcParsedOp *op) {
  if (!irc_looking_at(p, "(")) return false;
  const IrcType *type = irc_parse_function_type(p);
  set_types(p, op, type->members, type->results);
  return true;
}

static void print_long_form(IrcPrinter *p, const IrcOp *op) {
  IrcContext *ctx = p->ctx;
  irc_print_type(p, irc_function_type(ctx, irc_types_of(ctx, irc_operands(op)), irc_types_of(ctx, irc_results(op))));
}

static bool all_have_type(IrcValues values, const IrcType *type) {
  for (size_t i = 0; i < values.count; i++)
    if (values.items[i]->type != type) return false;
  return true;
}

// `T`
void irc_parse_hlo_types(IrcParser *p, IrcParsedOp *op, const IrcSlot *arguments) {
  (void)arguments;
  if (parse_long_form(p, op)) return;

  const IrcType *type = irc_parse_type(p);
  IrcTypes types = {0};
  for (size_t count = all_operands(p, op).count; types.count < count;) IRC_PUSH(&p->ctx->scratch, &types, type);
  set_types(p, op, types, IRC_TYPES(type));
}

void irc_print_hlo_types(IrcPrinter *p, const IrcOp *op, const IrcSlot *arguments) {
  (void)arguments;
  if (all_have_type(irc_operands(op), irc_result(op)->type)) irc_print_type(p, irc_result(op)->type);
  else print_long_form(p, op);
}

// `PRED, T`
void irc_parse_hlo_select_types(IrcParser *p, IrcParsedOp *op, const IrcSlot *arguments) {
  (void)arguments;
  if (parse_long_form(p, op)) return;

  const IrcType *pred = irc_parse_type(p);
  irc_expect(p, ",");
  const IrcType *type = irc_parse_type(p);
  set_types(p, op, IRC_TYPES(pred, type, type), IRC_TYPES(type));
}

void irc_print_hlo_select_types(IrcPrinter *p, const IrcOp *op, const IrcSlot *arguments) {
  (void)arguments;
  if (all_have_type(irc_values_from(irc_operands(op), IRC_STABLEHLO_SELECT_ON_TRUE), irc_result(op)->type))
    irc_print_types_of(p, IRC_VALUES(irc_stablehlo_select_pred(op), irc_result(op)));
  else print_long_form(p, op);
}

// Null unless `type` is a tensor of complex numbers.
static const IrcType *tensor_of_parts(IrcContext *ctx, const IrcType *type) {
  return irc_is_tensor(type) && irc_is_complex(type->element) ? irc_with_element(ctx, type, type->element->element)
                                                              : NULL;
}

// The result's type.
void irc_parse_hlo_complex_types(IrcParser *p, IrcParsedOp *op, const IrcSlot *arguments) {
  (void)arguments;
  if (parse_long_form(p, op)) return;

  const char *start = p->at;
  const IrcType *type = irc_parse_type(p), *parts = tensor_of_parts(p->ctx, type);
  if (!parts) irc_parse_error(p, start, "expected a tensor of complex numbers");
  set_types(p, op, IRC_TYPES(parts, parts), IRC_TYPES(type));
}

void irc_print_hlo_complex_types(IrcPrinter *p, const IrcOp *op, const IrcSlot *arguments) {
  (void)arguments;
  const IrcType *type = irc_result(op)->type;
  if (all_have_type(irc_operands(op), tensor_of_parts(p->ctx, type))) irc_print_type(p, type);
  else print_long_form(p, op);
}

// Attributes.

// Reads a letter and a number from the front of `word`.
static bool take_field(IrcStr *word, char letter, int64_t *number) {
  if (word->length < 2 || word->data[0] != letter || !irc_is_digit(word->data[1])) return false;
  char *end;
  *number = strtoll(word->data + 1, &end, 10);
  *word = irc_str_from(*word, (size_t)(end - word->data));
  return *number <= INT32_MAX;
}

// `e8m23`
void irc_parse_float_layout(IrcParser *p, IrcParsedOp *op, const IrcSlot *arguments) {
  static const char what[] = "the bits of exponent and mantissa, such as e8m23";
  const char *start = p->at;
  IrcStr word = irc_parse_identifier(p, what);
  int64_t exponent, mantissa;
  if (!take_field(&word, 'e', &exponent) || !take_field(&word, 'm', &mantissa) || word.length)
    irc_parse_error(p, start, "expected %s", what);

  op->attrs[arguments[0].index] = irc_integer_attr(p->ctx, irc_i32_type(p->ctx), exponent);
  op->attrs[arguments[1].index] = irc_integer_attr(p->ctx, irc_i32_type(p->ctx), mantissa);
}

void irc_print_float_layout(IrcPrinter *p, const IrcOp *op, const IrcSlot *arguments) {
  irc_print_space(p);
  irc_putf(p->text, "e%lldm%lld", (long long)irc_attr_int(op->attrs[arguments[0].index]),
           (long long)irc_attr_int(op->attrs[arguments[1].index]));
}
