// Constants, the syntax of select, and canonicalisations of integer arithmetic.
#include "compiler/dialect/arith/build.h"
#include "compiler/dialect/builtin/directives.h"
#include "compiler/ir/dense.h"

IrcStatus irc_arith_constant_verify(IrcContext *ctx, const IrcOp *op) {
  const IrcType *type = irc_result(op)->type;
  if (irc_is_integer(type) && !irc_is_signless(type))
    return irc_op_error(ctx, op, "needs an integer type to be signless, but got %s", irc_type_text(ctx, type));
  if (type->scalable && !irc_attr_is_splat(irc_arith_constant_value(op)))
    return irc_op_error(ctx, op, "needs a scalable vector to be a splat");
  return IRC_OK;
}

IrcStatus irc_arith_select_verify(IrcContext *ctx, const IrcOp *op) {
  if (irc_is_i1(irc_arith_select_condition(op)->type)) return IRC_OK;
  const IrcType *shaped = irc_with_element(ctx, irc_result(op)->type, irc_i1_type(ctx));
  return irc_expect_types(ctx, op, "its condition", irc_segment(op, IRC_ARITH_SELECT_CONDITION), IRC_TYPES(shaped));
}

// `T`, or `C, T` if the condition is a vector or a tensor.
void irc_parse_select_types(IrcParser *p, IrcOpDraft *op, const IrcSlot *slots) {
  const IrcType *condition = irc_i1_type(p->ctx), *type = irc_parse_type(p);
  if (irc_accept(p, ",")) {
    condition = type;
    type = irc_parse_type(p);
  }
  irc_check_types(p, op->start, op->operands[slots[0].index], IRC_TYPES(condition));
  irc_check_types(p, op->start, op->operands[IRC_ARITH_SELECT_TRUE_VALUE], IRC_TYPES(type));
}

void irc_print_select_types(IrcPrinter *p, const IrcOp *op, const IrcSlot *slots) {
  bool is_scalar = irc_is_i1(op->operands[slots[0].index]->type);
  irc_print_types_of(p, irc_values(op->operands + is_scalar, is_scalar ? 1 : 2));
}

static bool is_associative(unsigned id) {
  return id == IRC_OP_ARITH_ADDI || id == IRC_OP_ARITH_MULI || id == IRC_OP_ARITH_ANDI || id == IRC_OP_ARITH_ORI ||
         id == IRC_OP_ARITH_XORI;
}

// (x OP c1) OP c2 is x OP (c1 OP c2), whose right side then folds. The new ops promise nothing about overflow.
static IrcValue *gather_constants(IrcBuilder *b, const IrcOp *op) {
  const IrcOp *inner = irc_defined_by(op->operands[0], op->id);
  if (!is_associative(op->id) || !inner || !irc_attr_is(irc_constant_of(inner->operands[1]), IRC_ATTR_INTEGER))
    return NULL;
  if (irc_constant_of(inner->operands[0])) return NULL;
  IrcValue *constant = irc_build_simple(b, op->def, IRC_VALUES(inner->operands[1], op->operands[1]), NULL);
  return irc_build_simple(b, op->def, IRC_VALUES(inner->operands[0], constant), NULL);
}

static IrcValue *invert_comparison(IrcBuilder *b, const IrcOp *op) {
  static const int64_t inverses[] = {IRC_CMPI_NE,  IRC_CMPI_EQ,  IRC_CMPI_SGE, IRC_CMPI_SGT, IRC_CMPI_SLE,
                                     IRC_CMPI_SLT, IRC_CMPI_UGE, IRC_CMPI_UGT, IRC_CMPI_ULE, IRC_CMPI_ULT};
  const IrcOp *test = irc_defined_by(op->operands[0], IRC_OP_ARITH_CMPI);
  if (op->id != IRC_OP_ARITH_XORI || !test || !irc_is_int_constant(op->operands[1], -1)) return NULL;
  return irc_arith_cmpi(b, test->operands[0], test->operands[1], inverses[irc_arith_cmpi_predicate(test)]);
}

bool irc_int_binary_simplify(IrcBuilder *b, IrcOp *op) {
  if (!irc_attr_is(irc_constant_of(op->operands[1]), IRC_ATTR_INTEGER) ||
      irc_result(op)->type->width > IRC_MAX_COMPUTED_WIDTH)
    return false;
  IrcValue *better = gather_constants(b, op);
  if (!better) better = invert_comparison(b, op);
  if (better) irc_replace_op(b, op, IRC_VALUES(better));
  return better != NULL;
}

// A constant goes on the right.
bool irc_arith_cmpi_simplify(IrcBuilder *b, IrcOp *op) {
  static const int64_t mirrors[] = {IRC_CMPI_EQ,  IRC_CMPI_NE,  IRC_CMPI_SGT, IRC_CMPI_SGE, IRC_CMPI_SLT,
                                    IRC_CMPI_SLE, IRC_CMPI_UGT, IRC_CMPI_UGE, IRC_CMPI_ULT, IRC_CMPI_ULE};
  if (!irc_constant_of(op->operands[0]) || irc_constant_of(op->operands[1])) return false;
  irc_replace_op(
      b, op, IRC_VALUES(irc_arith_cmpi(b, op->operands[1], op->operands[0], mirrors[irc_arith_cmpi_predicate(op)])));
  return true;
}
