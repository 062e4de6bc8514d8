// The directives of functions, globals and calls.
#include "compiler/dialect/func/func.h"
#include "compiler/dialect/llvm/llvm.h"
#include "compiler/ir/spelling.h"
#include "compiler/text/parser.h"
#include "compiler/text/printer.h"

static void require_one_result(IrcParser *p, const char *at, IrcTypes results) {
  if (results.count > 1) irc_parse_error(p, at, "a function of the llvm dialect has at most one result");
}

// `(1, 16)`. It is printed among the other attributes.
static void parse_vscale_range(IrcParser *p, IrcOpDraft *op) {
  irc_expect(p, "(");
  long long least = irc_parse_int(p);
  irc_expect(p, ",");
  long long most = irc_parse_int(p);
  irc_expect(p, ")");
  const char *text =
      irc_format(&p->ctx->scratch, "#llvm.vscale_range<minRange = %lld : i32, maxRange = %lld : i32>", least, most);
  const IrcAttr *range = irc_intern_attr(p->ctx, &(IrcAttr){.kind = IRC_ATTR_OPAQUE, .bytes = irc_str(text)});
  op->discardable = irc_dictionary_with(p->ctx, op->discardable, "vscale_range", range);
}

void irc_parse_llvm_signature(IrcParser *p, IrcOpDraft *op, const IrcSlot *slots) {
  bool is_variadic = false;
  irc_parse_signature(p, op, &is_variadic);
  const IrcType *type = op->attrs[slots[1].index]->type;
  require_one_result(p, op->start, type->results);
  op->attrs[slots[1].index] =
      irc_type_attr(p->ctx, irc_llvm_signature(p->ctx, type->members, type->results, is_variadic));
  if (irc_accept(p, "vscale_range")) parse_vscale_range(p, op);
}

void irc_print_llvm_signature(IrcPrinter *p, const IrcOp *op, const IrcSlot *slots) {
  irc_print_signature(p, op, irc_llvm_is_variadic(op->attrs[slots[1].index]->type));
}

void irc_parse_enclosed_value(IrcParser *p, IrcOpDraft *op, const IrcSlot *slots) {
  irc_expect(p, "(");
  if (*p->at != ')') op->attrs[slots[0].index] = irc_parse_attr(p);
  irc_expect(p, ")");
}

void irc_print_enclosed_value(IrcPrinter *p, const IrcOp *op, const IrcSlot *slots) {
  irc_put_char(p->text, '(');
  if (op->attrs[slots[0].index]) irc_put_attr(p->text, op->attrs[slots[0].index]);
  irc_put_char(p->text, ')');
}

// `: type` and perhaps a region. A string needs neither.
void irc_parse_global_body(IrcParser *p, IrcOpDraft *op, const IrcSlot *slots) {
  const IrcAttr *value = op->attrs[IRC_LLVM_MLIR_GLOBAL_VALUE];
  if (irc_attr_is(value, IRC_ATTR_STRING) && *p->at != ':') {
    IrcType array = {.kind = IRC_TYPE_DIALECT,
                     .def = &irc_llvm_array_type_def,
                     .shape = IRC_INTS((int64_t)value->bytes.length),
                     .members = IRC_TYPES(irc_i8_type(p->ctx))};
    op->attrs[slots[0].index] = irc_type_attr(p->ctx, irc_intern_type(p->ctx, &array));
    return;
  }
  irc_expect(p, ":");
  op->attrs[slots[0].index] = irc_type_attr(p->ctx, irc_parse_type(p));
  if (irc_looking_at_brace(p)) irc_parse_region(p, op, true);
}

void irc_print_global_body(IrcPrinter *p, const IrcOp *op, const IrcSlot *slots) {
  irc_print_literal(p, ":");
  irc_print_attr(p, op->attrs[slots[0].index]);
  if (op->regions[0]->first) irc_print_region(p, op, 0, false);
}

// `@name(arguments)` or `%address(arguments)`. The generic form wants the sizes of the operand bundles, even with none.
void irc_parse_llvm_callee(IrcParser *p, IrcOpDraft *op, const IrcSlot *slots) {
  const IrcType *i32 = irc_i32_type(p->ctx);
  if (*p->at == '%') irc_add_operand(p, op, 0, irc_parse_operand(p));
  else op->attrs[slots[0].index] = irc_parse_attr(p);
  IrcValues arguments = irc_parse_enclosed_operands(p, "(", ")");
  IRC_PUSH_ALL(&p->ctx->scratch, &op->operands[0], arguments);
  op->attrs[slots[2].index] = irc_dense_array_attr(p->ctx, i32, (IrcInts){0});
  if (slots[3].kind)
    op->attrs[slots[3].index] = irc_dense_array_attr(p->ctx, i32, IRC_INTS((int64_t)op->operands[0].count, 0));
}

void irc_print_llvm_callee(IrcPrinter *p, const IrcOp *op, const IrcSlot *slots) {
  const IrcAttr *callee = op->attrs[slots[0].index];
  if (callee) irc_print_attr(p, callee);
  else irc_print_value(p, op->operands[0]);
  irc_put_char(p->text, '(');
  irc_print_values(p, irc_values_from(irc_llvm_passed_operands(op), !callee));
  irc_put_char(p->text, ')');
}

static void print_attributed_types(IrcPrinter *p, IrcValues values, const IrcAttr *dictionaries) {
  irc_print_literal(p, "(");
  for (size_t i = 0; i < values.count; i++) {
    if (i) irc_put_char(p->text, ',');
    irc_print_type(p, values.items[i]->type);
    if (dictionaries && i < dictionaries->items.count && dictionaries->items.items[i]->items.count)
      irc_print_attr(p, dictionaries->items.items[i]);
  }
  irc_put_char(p->text, ')');
}

void irc_parse_llvm_call_type(IrcParser *p, IrcOpDraft *op, const IrcSlot *slots) {
  const char *start = p->at;
  IrcTypes operands = {0};
  if (!op->attrs[IRC_LLVM_CALL_CALLEE]) {
    IRC_PUSH(&p->ctx->scratch, &operands, irc_parse_type(p));
    irc_expect(p, ",");
  }
  if (*p->at != '(') irc_expected(p, "'('");
  IrcParameters arguments = irc_parse_parameters(p);
  IRC_PUSH_ALL(&p->ctx->scratch, &operands, arguments.types);

  // The operands of bundles were written with their types.
  IrcValues passed = op->operands[0];
  for (size_t i = 0; i < op->def->attr_count; i++)
    if (strcmp(op->def->attrs[i].name, "operandSegmentSizes") == 0)
      passed.count = irc_min(passed.count, (size_t)irc_attr_ints(op->attrs[i]).items[0]);
  irc_check_types(p, start, passed, operands);

  irc_expect(p, "->");
  IrcParameters results = irc_parse_parameters(p);
  require_one_result(p, start, results.types);
  op->result_types[0] = results.types;
  op->attrs[slots[1].index] = irc_parameter_attrs(p->ctx, arguments);
  op->attrs[slots[2].index] = irc_parameter_attrs(p->ctx, results);
}

void irc_print_llvm_call_type(IrcPrinter *p, const IrcOp *op, const IrcSlot *slots) {
  bool is_indirect = !irc_llvm_call_callee(op);
  if (is_indirect) irc_print_type(p, op->operands[0]->type);
  if (is_indirect) irc_put_char(p->text, ',');
  print_attributed_types(p, irc_values_from(irc_llvm_passed_operands(op), is_indirect), op->attrs[slots[1].index]);
  irc_print_literal(p, "->");
  if (op->result_count && !op->attrs[slots[2].index]) irc_print_type(p, irc_result(op)->type);
  else print_attributed_types(p, irc_results(op), op->attrs[slots[2].index]);
}
