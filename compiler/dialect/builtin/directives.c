#include "compiler/dialect/builtin/directives.h"

#include "compiler/ir/dense.h"

IrcMixedList irc_parse_mixed(IrcParser *p, const char *brackets) {
  IrcMixedList list = {0};
  irc_expect(p, (char[]){brackets[0], '\0'});
  while (irc_list_continues(p, list.numbers.count, brackets + 1)) {
    bool is_value = *p->at == '%';
    if (is_value) IRC_PUSH(&p->ctx->scratch, &list.values, irc_parse_operand(p));
    IRC_PUSH(&p->ctx->scratch, &list.numbers, is_value ? IRC_DYNAMIC : irc_parse_int(p));
  }
  return list;
}

void irc_put_mixed(IrcText *text, IrcMixedList list, const char *brackets) {
  irc_put_char(text, brackets[0]);
  for (size_t i = 0, next_value = 0; i < list.numbers.count; i++) {
    if (i) irc_put(text, ", ");
    if (list.numbers.items[i] == IRC_DYNAMIC) irc_put_value(text, list.values.items[next_value++]);
    else irc_put_signed(text, list.numbers.items[i]);
  }
  irc_put_char(text, brackets[1]);
}

void irc_set_mixed(IrcParser *p, IrcOpDraft *op, size_t group, size_t attr, IrcMixedList list) {
  op->operands[group] = list.values;
  op->attrs[attr] = irc_dense_array_attr(p->ctx, irc_i64_type(p->ctx), list.numbers);
}

IrcMixedList irc_mixed_list(const IrcOp *op, size_t group, size_t attr) {
  return (IrcMixedList){irc_attr_ints(op->attrs[attr]), irc_segment(op, group)};
}

IrcStatus irc_verify_mixed(IrcContext *ctx, const IrcOp *op, const char *what, IrcMixedList list, size_t length) {
  if (list.numbers.count != length)
    return irc_op_error(ctx, op, "needs %zu %s, but has %zu", length, what, list.numbers.count);
  if (list.values.count == irc_count_dynamic(list.numbers)) return IRC_OK;
  return irc_op_error(ctx, op, "has %zu operands for %zu dynamic %s", list.values.count,
                      irc_count_dynamic(list.numbers), what);
}

void irc_parse_mixed_list(IrcParser *p, IrcOpDraft *op, const IrcSlot *slots) {
  irc_set_mixed(p, op, slots[0].index, slots[1].index, irc_parse_mixed(p, "[]"));
}

void irc_print_mixed_list(IrcPrinter *p, const IrcOp *op, const IrcSlot *slots) {
  irc_print_space(p);
  irc_put_mixed(p->text, irc_mixed_list(op, slots[0].index, slots[1].index), "[]");
}

void irc_parse_mixed_tuple(IrcParser *p, IrcOpDraft *op, const IrcSlot *slots) {
  irc_set_mixed(p, op, slots[0].index, slots[1].index, irc_parse_mixed(p, "()"));
}

void irc_print_mixed_tuple(IrcPrinter *p, const IrcOp *op, const IrcSlot *slots) {
  irc_print_space(p);
  irc_put_mixed(p->text, irc_mixed_list(op, slots[0].index, slots[1].index), "()");
}

IrcValues irc_parse_assignments(IrcParser *p, IrcOpDraft *op) {
  IrcValues initial = {0};
  irc_expect(p, "(");
  while (irc_list_continues(p, initial.count, ")")) {
    irc_parse_entry_argument(p, op, NULL);
    irc_expect(p, "=");
    IRC_PUSH(&p->ctx->scratch, &initial, irc_parse_operand(p));
  }
  return initial;
}

void irc_type_assignments(IrcParser *p, IrcOpDraft *op, IrcValues initial, IrcTypes types) {
  irc_check_types(p, op->start, initial, types);
  for (size_t i = 0; i < types.count; i++)
    op->entry_arguments.items[op->entry_arguments.count - types.count + i].type = types.items[i];
}

void irc_put_assignments(IrcText *text, IrcValues arguments, IrcValues initial) {
  irc_put_char(text, '(');
  for (size_t i = 0; i < initial.count; i++) {
    if (i) irc_put(text, ", ");
    irc_put_value(text, arguments.items[arguments.count - initial.count + i]);
    irc_put(text, " = ");
    irc_put_value(text, initial.items[i]);
  }
  irc_put_char(text, ')');
}

void irc_parse_induction_variables(IrcParser *p, IrcOpDraft *op) {
  irc_expect(p, "(");
  while (irc_list_continues(p, op->entry_arguments.count, ")")) irc_parse_entry_argument(p, op, p->ctx->index);
}

void irc_print_enclosed_values(IrcPrinter *p, const char *open, IrcValues values, const char *close) {
  irc_put(p->text, open);
  irc_print_values(p, values);
  irc_put(p->text, close);
}

void irc_parse_arrow_types(IrcParser *p, IrcOpDraft *op, const IrcSlot *slots) {
  (void)slots;
  if (irc_accept(p, "->")) op->result_types[0] = irc_parse_result_types(p);
}

void irc_print_arrow_types(IrcPrinter *p, const IrcOp *op, const IrcSlot *slots) {
  (void)slots;
  if (op->result_count) irc_putf(p->text, " -> ");
  if (op->result_count) irc_put_result_types(p->text, irc_types_of(p->ctx, irc_results(op)));
}

void irc_parse_carried_values(IrcParser *p, IrcOpDraft *op, const char *keyword, size_t group) {
  if (!irc_accept(p, keyword)) return;
  op->operands[group] = irc_parse_assignments(p, op);
  irc_parse_arrow_types(p, op, NULL);
  irc_type_assignments(p, op, op->operands[group], op->result_types[0]);
}

void irc_print_carried_values(IrcPrinter *p, const IrcOp *op, const char *keyword, size_t group) {
  if (!op->result_count) return;
  irc_print_literal(p, keyword);
  irc_put_assignments(p->text, op->regions[0]->first->arguments, irc_segment(op, group));
  irc_print_arrow_types(p, op, NULL);
}

IrcStatus irc_verify_induction_variables(IrcContext *ctx, const IrcOp *op, size_t count, IrcTypes others) {
  IrcTypes expected = {0};
  for (size_t i = 0; i < count; i++) IRC_PUSH(&ctx->scratch, &expected, ctx->index);
  IRC_PUSH_ALL(&ctx->scratch, &expected, others);
  return irc_expect_types(ctx, op, "the arguments of its body", op->regions[0]->first->arguments, expected);
}

const IrcAttr *irc_parse_cases(IrcParser *p, IrcOpDraft *op, bool follows_item) {
  const IrcType *type = op->operands[0].items[0]->type;
  IrcText values = irc_text(p->ctx->heap);
  if (!irc_is_integer(type)) irc_parse_error(p, op->start, "a switch needs an integer flag");
  while (irc_list_continues(p, values.length + follows_item, "]")) {
    irc_put_repeated(&values, 0, irc_number_bytes(type));
    irc_int_to_bytes(irc_parse_number(p, type), values.data + values.length - irc_number_bytes(type));
    irc_expect(p, ":");
    irc_parse_successor(p, op);
  }
  if (!values.length) return NULL;
  const IrcType *vector = irc_vector_type(p->ctx, IRC_INTS((int64_t)op->successors.count - 1), type);
  return irc_dense_attr(p->ctx, vector, irc_text_finish(&values, &p->ctx->arena));
}

IrcStatus irc_conditional_verify(IrcContext *ctx, const IrcOp *op) {
  return op->result_count && !op->regions[1]->first ? irc_op_error(ctx, op, "has results, so needs an else region")
                                                    : IRC_OK;
}
