// Arithmetic with a rounding mode becomes an op of its own, so that no later pass takes it for the usual kind.
#include "compiler/dialect/arith_ops.h"
#include "compiler/dialect/low/low.h"
#include "compiler/dialect/math_ops.h"
#include "compiler/lower/passes.h"

static const char *const FUNCTIONS[IRC_OP_COUNT] = {
    [IRC_OP_ARITH_ADDF] = "irc_directed_add", [IRC_OP_ARITH_SUBF] = "irc_directed_sub",
    [IRC_OP_ARITH_MULF] = "irc_directed_mul", [IRC_OP_ARITH_DIVF] = "irc_directed_div",
    [IRC_OP_MATH_FMA] = "irc_directed_fma",
};

static size_t mode_slot(const IrcOp *op) {
  return op->id == IRC_OP_MATH_FMA ? (size_t)IRC_MATH_FMA_ROUNDINGMODE : (size_t)IRC_ARITH_ADDF_ROUNDINGMODE;
}

static bool has_mode(const IrcOp *op) { return FUNCTIONS[op->id] && op->attrs[mode_slot(op)]; }

static IrcStatus separate(IrcBuilder *b, IrcOp *op) {
  int64_t mode = irc_attr_int(op->attrs[mode_slot(op)]);
  op->attrs[mode_slot(op)] = NULL;
  if (mode == IRC_ROUNDING_TO_NEAREST_EVEN) return IRC_OK;

  IrcValues operands = irc_operands(op);
  IrcValue *result = irc_low_directed(b, operands.items[0], operands.items[1], IRC_LAST(operands),
                                      irc_str(FUNCTIONS[op->id]), (int64_t)operands.count, mode);
  return irc_lowered_to(b, op, IRC_VALUES(result));
}

IrcStatus irc_separate_rounding_modes(IrcContext *ctx, IrcOp *module) {
  for (size_t i = 0; i < ctx->kinds_made.count; i++)
    if (FUNCTIONS[ctx->kinds_made.items[i]->id]) return irc_lower_selected_ops(ctx, module, has_mode, separate);
  return IRC_OK;
}
