// Constants, and the ops whose rows say what each element is.
#include "compiler/dialect/arith_ops.h"
#include "compiler/dialect/formula/formula.h"
#include "compiler/ir/dense.h"
#include "compiler/lower/linalg/generalize.h"
#include "compiler/lower/stablehlo/lowering.h"

static IrcStatus lower_constant(IrcBuilder *b, IrcOp *op) {
  const IrcAttr *dense = irc_to_dense(b->ctx, irc_stablehlo_constant_value(op), op->loc);
  return dense ? irc_hlo_lowered_to(b, op, IRC_VALUES(irc_arith_constant(b, dense))) : IRC_FAILED;
}

IrcStatus irc_hlo_lower_by_row(IrcBuilder *b, IrcOp *op) {
  if (op->def->loops != irc_pointwise_loops || irc_type_rank(irc_result(op)->type)) return irc_lower_by_row(b, op);

  IrcValues scalars = irc_values_copy(b->ctx, irc_operands(op));
  for (size_t i = 0; i < scalars.count; i++) scalars.items[i] = irc_hlo_unbox(b, scalars.items[i]);
  IrcValue *scalar = irc_compute(b, op, scalars, NULL);
  return scalar ? irc_hlo_lowered_to(b, op, IRC_VALUES(irc_hlo_box(b, scalar))) : IRC_FAILED;
}

static IrcStatus lower_convert(IrcBuilder *b, IrcOp *op) {
  IrcValue *operand = irc_stablehlo_convert_operand(op);
  if (operand->type->element != irc_result(op)->type->element) return irc_hlo_lower_by_row(b, op);
  return irc_hlo_lowered_to(b, op, IRC_VALUES(operand));
}

IrcHloLowerings irc_hlo_elementwise_lowerings = {
    [IRC_OP_STABLEHLO_CONSTANT] = lower_constant,
    [IRC_OP_STABLEHLO_CONVERT] = lower_convert,
};
