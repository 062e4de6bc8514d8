// Under --fp=fast, the commonest functions of f32 come from the runtime's fast_math.h.
#include "compiler/dialect/low/low.h"
#include "compiler/dialect/math_ops.h"
#include "compiler/transform/passes.h"

static IrcStatus approximate(IrcBuilder *b, IrcOp *op) {
  const IrcType *type = irc_result(op)->type;
  if (type != irc_f32_type(b->ctx)) return IRC_OK;
  const char *function = irc_format(&b->ctx->scratch, "irc_fast_%sf", op->def->libm);
  return irc_lowered_to(b, op, IRC_VALUES(irc_apply_runtime(b, function, irc_operands(op), type)));
}

IrcStatus irc_approximate_math(IrcContext *ctx, IrcOp *module) {
  static IrcLowering *const lowerings[IRC_OP_COUNT] = {[IRC_OP_MATH_EXP] = approximate,
                                                       [IRC_OP_MATH_LOG] = approximate,
                                                       [IRC_OP_MATH_TANH] = approximate,
                                                       [IRC_OP_MATH_ERF] = approximate,
                                                       [IRC_OP_MATH_ERFC] = approximate};
  return ctx->has_fast_floats ? irc_lower_ops(ctx, module, lowerings) : IRC_OK;
}
