#include "compiler/dialect/older/older.h"

void irc_parse_old_operand(IrcParser *p, IrcOpDraft *op, size_t group) {
  irc_add_operand(p, op, group, irc_parse_operand(p));
}

const IrcType *irc_parse_old_ending(IrcParser *p, IrcOpDraft *op) {
  irc_parse_optional_attrs(p, op);
  irc_expect(p, ":");
  return irc_parse_type(p);
}

void irc_set_operand_type(IrcParser *p, IrcOpDraft *op, size_t group, const IrcType *type) {
  irc_check_types(p, op->start, op->operands[group], IRC_TYPES(type));
}

void irc_set_result_type(IrcParser *p, IrcOpDraft *op, const IrcType *type) {
  IRC_PUSH(&p->ctx->scratch, &op->result_types[0], type);
}

const IrcAttr *irc_repeated_array(IrcAssembler *a, int64_t number, size_t count) {
  IrcInts numbers = {0};
  while (numbers.count < count) IRC_PUSH(&a->ctx->scratch, &numbers, number);
  return irc_dense_array_attr(a->ctx, irc_i64_type(a->ctx), numbers);
}
