#include "compiler/dialect/builtin/directives.h"
#include "compiler/dialect/builtin_ops.h"
#include "compiler/dialect/cf_ops.h"
#include "compiler/ir/dense.h"

// [default: ^a, 1: ^b(%x : i32), ...]
void irc_parse_switch_cases(IrcParser *p, IrcOpDraft *op, const IrcSlot *slots) {
  irc_expect(p, "[");
  irc_expect(p, "default");
  irc_expect(p, ":");
  irc_parse_successor(p, op);
  op->attrs[slots[2].index] = irc_parse_cases(p, op, true);
}

void irc_print_switch_cases(IrcPrinter *p, const IrcOp *op, const IrcSlot *slots) {
  irc_print_literal(p, "[");
  p->indent++;
  for (size_t i = 0; i < op->successor_count; i++) {
    if (i) irc_put_char(p->text, ',');
    irc_print_newline(p);
    if (i)
      irc_put_int(p->text, irc_dense_number(&p->ctx->scratch, op->attrs[slots[2].index], i - 1),
                  op->operands[0]->type->signedness == IRC_SIGNED);
    irc_put(p->text, i ? ":" : "default:");
    irc_print_successor(p, op, i);
  }
  p->indent--;
  irc_print_newline(p);
  irc_put_char(p->text, ']');
}

IrcStatus irc_cf_switch_verify(IrcContext *ctx, const IrcOp *op) {
  const IrcAttr *values = irc_cf_switch_case_values(op);
  if (values && values->type->element != irc_cf_switch_flag(op)->type)
    return irc_op_error(ctx, op, "needs case values of the type of its flag");
  IRC_TRY(irc_branch_weights_verify(ctx, op));
  return irc_expect_count(ctx, op, "a value for each case", values ? (size_t)irc_element_count(values->type) : 0,
                          op->successor_count - 1);
}

IrcStatus irc_branch_weights_verify(IrcContext *ctx, const IrcOp *op) {
  const IrcAttr *attr = irc_find_attr(op, "branch_weights");
  if (!attr || !irc_is_i32_array_attr(attr) || !attr->bytes.length) return IRC_OK;
  IrcInts weights = irc_attr_ints(attr);
  IRC_TRY(irc_expect_count(ctx, op, "a weight for each successor", weights.count, op->successor_count));
  for (size_t i = 0; i < weights.count; i++)
    if (weights.items[i]) return IRC_OK;
  return irc_op_error(ctx, op, "needs a weight that is not zero");
}

static bool take_branch(IrcBuilder *b, IrcOp *op, size_t successor) {
  irc_cf_br(b, op->successors[successor], irc_successor_operands(op, successor));
  irc_erase_op(b, op);
  return true;
}

bool irc_cf_cond_br_simplify(IrcBuilder *b, IrcOp *op) {
  int64_t condition;
  if (irc_match_int(irc_cf_cond_br_condition(op), &condition)) return take_branch(b, op, !condition);
  return op->successors[0] == op->successors[1] && !op->successors[0]->arguments.count && take_branch(b, op, 0);
}

bool irc_cf_switch_simplify(IrcBuilder *b, IrcOp *op) {
  const IrcAttr *flag = irc_constant_of(irc_cf_switch_flag(op));
  if (!flag && op->successor_count > 1) return false;
  for (size_t i = 1; i < op->successor_count; i++)
    if (!irc_int_compare(irc_dense_number(&b->ctx->scratch, irc_cf_switch_case_values(op), i - 1), irc_attr_bits(flag),
                         false))
      return take_branch(b, op, i);
  return take_branch(b, op, 0);
}

bool irc_cf_assert_simplify(IrcBuilder *b, IrcOp *op) {
  if (!irc_is_int_constant(irc_cf_assert_arg(op), -1)) return false;
  irc_erase_op(b, op);
  return true;
}
