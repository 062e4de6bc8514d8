#include "compiler/dialect/builtin/directives.h"
#include "compiler/dialect/check_ops.h"
#include "compiler/dialect/stablehlo/stablehlo.h"

bool irc_is_tolerance_attr(const IrcAttr *attr) { return attr->kind == IRC_ATTR_FLOAT && attr->type->width == 64; }
bool irc_is_ulps_attr(const IrcAttr *attr) {
  return attr->kind == IRC_ATTR_INTEGER && irc_is_integer(attr->type) && attr->type->width == 64;
}

IrcStatus irc_check_of_two_verify(IrcContext *ctx, const IrcOp *op) {
  return irc_hlo_expect_types(ctx, op, "'rhs'", irc_segment(op, IRC_CHECK_EXPECT_EQ_RHS),
                              IRC_TYPES(irc_check_expect_eq_lhs(op)->type));
}

IrcStatus irc_check_of_constant_verify(IrcContext *ctx, const IrcOp *op) {
  return irc_hlo_expect_types(ctx, op, "'lhs'", irc_operands(op), IRC_TYPES(irc_check_expect_eq_const_value(op)->type));
}

// The one type of both operands.
void irc_parse_check_types(IrcParser *p, IrcOpDraft *op, const IrcSlot *arguments) {
  (void)arguments;
  const IrcType *type = irc_parse_type(p);
  for (size_t i = 0; i < op->def->operand_count; i++) irc_check_types(p, op->start, op->operands[i], IRC_TYPES(type));
}

void irc_print_check_types(IrcPrinter *p, const IrcOp *op, const IrcSlot *arguments) {
  (void)arguments;
  p->gave_up = irc_check_expect_eq_lhs(op)->type != irc_check_expect_eq_rhs(op)->type;
  irc_print_type(p, irc_check_expect_eq_lhs(op)->type);
}

// Elements, whose type is the operand's too.
void irc_parse_check_constant(IrcParser *p, IrcOpDraft *op, const IrcSlot *arguments) {
  const char *start = p->at;
  const IrcAttr *value = irc_parse_attr(p);
  if (!irc_attr_is_elements(value)) irc_parse_error(p, start, "expected the elements of a tensor");

  op->attrs[arguments->index] = value;
  IrcValues lhs = op->operands[IRC_CHECK_EXPECT_EQ_CONST_LHS];
  if (!lhs.items[0]->type) irc_check_types(p, op->start, lhs, IRC_TYPES(value->type));
}

void irc_print_check_constant(IrcPrinter *p, const IrcOp *op, const IrcSlot *arguments) {
  irc_print_attr(p, op->attrs[arguments->index]);
}

static const IrcType *option_type(IrcContext *ctx, const IrcAttrDef *def) {
  if (def->rule->accepts == irc_is_tolerance_attr) return irc_f64_type(ctx);
  return irc_intern_type(ctx, &(IrcType){.kind = IRC_TYPE_INTEGER, .width = 64, .signedness = IRC_UNSIGNED});
}

// `, name = number` for any of the attributes.
void irc_parse_check_options(IrcParser *p, IrcOpDraft *op, const IrcSlot *arguments) {
  while (irc_accept(p, ",")) {
    const IrcSlot *slot = arguments;
    while (slot->kind != IRC_SLOT_NONE && !irc_accept(p, op->def->attrs[slot->index].name)) slot++;
    if (slot->kind == IRC_SLOT_NONE) irc_expected(p, op->def->attrs[arguments->index].name);

    irc_expect(p, "=");
    op->attrs[slot->index] = irc_parse_attr_of_type(p, option_type(p->ctx, &op->def->attrs[slot->index]));
  }
}

void irc_print_check_options(IrcPrinter *p, const IrcOp *op, const IrcSlot *arguments) {
  for (const IrcSlot *slot = arguments; slot->kind != IRC_SLOT_NONE; slot++) {
    const IrcAttrDef *def = &op->def->attrs[slot->index];
    if (!op->attrs[slot->index]) continue;
    irc_putf(p->text, ", %s = ", def->name);
    irc_put_bare_attr(p->text, irc_bits_attr(p->ctx, option_type(p->ctx, def), irc_attr_bits(op->attrs[slot->index])));
  }
}
