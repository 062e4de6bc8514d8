// The pieces of stablehlo's custom forms that a format cannot say.
#include <stdlib.h>

#include "compiler/dialect/builtin/directives.h"
#include "compiler/dialect/stablehlo/stablehlo.h"
#include "compiler/ir/spelling.h"

// Types. Each op has a short form, and may always have a function's type instead.

static IrcValues all_operands(IrcParser *p, const IrcOpDraft *op) {
  IrcValues all = {0};
  for (size_t i = 0; i < op->def->operand_count; i++) IRC_PUSH_ALL(&p->ctx->scratch, &all, op->operands[i]);
  return all;
}

static void set_types(IrcParser *p, IrcOpDraft *op, IrcTypes operands, IrcTypes results) {
  IrcArena *scratch = &p->ctx->scratch;
  irc_check_types(p, op->start, all_operands(p, op), operands);
  results.items = irc_arena_copy(scratch, results.items, results.count, sizeof *results.items);
  op->all_result_types = irc_arena_copy(scratch, &results, 1, sizeof results);
}

static bool parse_long_form(IrcParser *p, IrcOpDraft *op) {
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
void irc_parse_hlo_types(IrcParser *p, IrcOpDraft *op, const IrcSlot *arguments) {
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
void irc_parse_hlo_select_types(IrcParser *p, IrcOpDraft *op, const IrcSlot *arguments) {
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
void irc_parse_hlo_complex_types(IrcParser *p, IrcOpDraft *op, const IrcSlot *arguments) {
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

// `dense<...> : T`, or if the result is quantised, `() <{value = ...}> : () -> T`.
void irc_parse_hlo_constant(IrcParser *p, IrcOpDraft *op, const IrcSlot *arguments) {
  if (!irc_accept(p, "(")) {
    const char *start = p->at;
    const IrcAttr *value = op->attrs[arguments[0].index] = irc_parse_attr(p);
    if (!irc_attr_is_elements(value)) irc_parse_error(p, start, "expected the elements of a tensor");
    set_types(p, op, IRC_NO_TYPES, IRC_TYPES(value->type));
    return;
  }

  irc_expect(p, ")");
  if (irc_accept(p, "<")) {
    irc_add_attrs(p, op, irc_parse_dictionary(p));
    irc_expect(p, ">");
  }
  irc_parse_optional_attrs(p, op);
  irc_expect(p, ":");
  if (!parse_long_form(p, op)) irc_expected(p, "a function type");
}

void irc_print_hlo_constant(IrcPrinter *p, const IrcOp *op, const IrcSlot *arguments) {
  const IrcAttr *value = op->attrs[arguments[0].index];
  bool is_plain = value->type == irc_result(op)->type;
  irc_print_space(p);
  if (!is_plain) irc_put(p->text, "() <{value = ");
  irc_put_attr(p->text, value);
  if (is_plain) return;

  irc_put(p->text, "}> :");
  print_long_form(p, op);
}

// Reads a letter and a number from the front of `word`.
static bool take_field(IrcStr *word, char letter, int64_t *number) {
  if (word->length < 2 || word->data[0] != letter || !irc_is_digit(word->data[1])) return false;
  char *end;
  *number = strtoll(word->data + 1, &end, 10);
  *word = irc_str_from(*word, (size_t)(end - word->data));
  return *number <= INT32_MAX;
}

// `e8m23`
void irc_parse_float_layout(IrcParser *p, IrcOpDraft *op, const IrcSlot *arguments) {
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

// `[1:3, 0:8:2]`
void irc_parse_slice_ranges(IrcParser *p, IrcOpDraft *op, const IrcSlot *arguments) {
  IrcContext *ctx = p->ctx;
  IrcInts starts = {0}, limits = {0}, strides = {0};
  irc_expect(p, "[");
  while (irc_list_continues(p, starts.count, "]")) {
    IRC_PUSH(&ctx->scratch, &starts, irc_parse_int(p));
    irc_expect(p, ":");
    IRC_PUSH(&ctx->scratch, &limits, irc_parse_int(p));
    IRC_PUSH(&ctx->scratch, &strides, irc_accept(p, ":") ? irc_parse_int(p) : 1);
  }

  const IrcInts lists[] = {starts, limits, strides};
  for (size_t i = 0; i < IRC_COUNT(lists); i++)
    op->attrs[arguments[i].index] = irc_dense_array_attr(ctx, irc_i64_type(ctx), lists[i]);
}

void irc_print_slice_ranges(IrcPrinter *p, const IrcOp *op, const IrcSlot *arguments) {
  (void)arguments;
  IrcInts starts = irc_stablehlo_slice_start_indices(op), limits = irc_stablehlo_slice_limit_indices(op);
  IrcInts strides = irc_stablehlo_slice_strides(op);
  p->gave_up = limits.count != starts.count || strides.count != starts.count;
  if (p->gave_up) return;

  irc_print_literal(p, "[");
  for (size_t dim = 0; dim < starts.count; dim++) {
    irc_putf(p->text, "%s%lld:%lld", dim ? ", " : "", (long long)starts.items[dim], (long long)limits.items[dim]);
    if (strides.items[dim] != 1) irc_putf(p->text, ":%lld", (long long)strides.items[dim]);
  }
  irc_print_literal(p, "]");
}

// Operands.

// `%a, %b,`
void irc_parse_leading_operands(IrcParser *p, IrcOpDraft *op, const IrcSlot *arguments) {
  while (*p->at == '%') {
    irc_add_operand(p, op, arguments->index, irc_parse_operand(p));
    irc_expect(p, ",");
  }
}

void irc_print_leading_operands(IrcPrinter *p, const IrcOp *op, const IrcSlot *arguments) {
  IrcValues values = irc_segment(op, arguments->index);
  irc_print_values(p, values);
  if (values.count) irc_print_literal(p, ",");
}

// The result's type, whose members are the operands'.
void irc_parse_hlo_tuple_type(IrcParser *p, IrcOpDraft *op, const IrcSlot *arguments) {
  (void)arguments;
  const char *start = p->at;
  const IrcType *type = irc_parse_type(p);
  if (!irc_is_tuple(type)) irc_parse_error(p, start, "expected the type of a tuple");
  set_types(p, op, type->members, IRC_TYPES(type));
}

void irc_print_hlo_tuple_type(IrcPrinter *p, const IrcOp *op, const IrcSlot *arguments) {
  (void)arguments;
  p->gave_up = !irc_types_equal(irc_result(op)->type->members, irc_types_of(p->ctx, irc_operands(op)));
  irc_print_type(p, irc_result(op)->type);
}

// `%a, %b : A, B`, or `()`. The results have the same types.
void irc_parse_hlo_passed_values(IrcParser *p, IrcOpDraft *op, const IrcSlot *arguments) {
  if (*p->at != '%') {
    if (irc_accept(p, "(")) irc_expect(p, ")");
    return;
  }

  op->operands[arguments->index] = irc_parse_operands(p);
  irc_expect(p, ":");
  IrcTypes types = irc_parse_types(p);
  set_types(p, op, types, types);
}

void irc_print_hlo_passed_values(IrcPrinter *p, const IrcOp *op, const IrcSlot *arguments) {
  (void)arguments;
  irc_print_values(p, irc_operands(op));
  irc_print_literal(p, op->operand_count ? ":" : "()");
  irc_print_types_of(p, irc_operands(op));
}

// `(%a = %x, %b = %y) : A, B`, where the names serve both regions.
void irc_parse_hlo_while_head(IrcParser *p, IrcOpDraft *op, const IrcSlot *arguments) {
  IrcValues initial = op->operands[arguments->index] = irc_parse_assignments(p, op);
  if (!initial.count) return;

  irc_expect(p, ":");
  op->result_types[0] = irc_parse_types(p);
  irc_type_assignments(p, op, initial, op->result_types[0]);
}

void irc_print_hlo_while_head(IrcPrinter *p, const IrcOp *op, const IrcSlot *arguments) {
  (void)arguments;
  IrcValues cond = irc_stablehlo_while_cond(op)->first->arguments,
            body = irc_stablehlo_while_body(op)->first->arguments;
  const IrcValues others[] = {cond, body, irc_results(op)};
  for (size_t i = 0; i < IRC_COUNT(others); i++)
    p->gave_up |= !irc_types_equal(irc_types_of(p->ctx, others[i]), irc_types_of(p->ctx, irc_operands(op)));
  if (p->gave_up) return;

  // While an op is printed, the note of each value is its name.
  for (size_t i = 0; i < cond.count; i++) body.items[i]->note = cond.items[i]->note;
  irc_put_assignments(p->text, cond, irc_operands(op));
  if (op->operand_count) irc_print_literal(p, ":");
  irc_print_types_of(p, irc_operands(op));
}

// `cond { ... } do { ... }`
void irc_parse_hlo_while_regions(IrcParser *p, IrcOpDraft *op, const IrcSlot *arguments) {
  (void)arguments;
  IrcArguments carried = op->entry_arguments;
  irc_expect(p, "cond");
  irc_parse_region(p, op, true);

  op->entry_arguments = carried;
  irc_expect(p, "do");
  irc_parse_region(p, op, true);
}

void irc_print_hlo_while_regions(IrcPrinter *p, const IrcOp *op, const IrcSlot *arguments) {
  irc_print_newline(p);
  irc_print_literal(p, "cond");
  irc_print_region(p, op, arguments[0].index, true);
  irc_print_literal(p, "do");
  irc_print_region(p, op, arguments[1].index, true);
}
