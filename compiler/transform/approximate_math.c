// The commonest functions of f32 in forms that vectorise: the runtime's fast_math.h under --fp=fast, and otherwise its
// rounded_math.h, for an op whose own flags allow it.
#include "compiler/dialect/arith_ops.h"
#include "compiler/dialect/low/low.h"
#include "compiler/dialect/math_ops.h"
#include "compiler/transform/passes.h"

static IrcStatus approximate(IrcBuilder *b, IrcOp *op) {
  const IrcType *type = irc_result(op)->type;
  bool is_fast = b->ctx->has_fast_floats;
  bool may_round = op->id != IRC_OP_MATH_LOG && irc_math_exp_fastmath(op) & IRC_FASTMATH_AFN;
  if (type != irc_f32_type(b->ctx) || !(is_fast || may_round)) return IRC_OK;

  const char *function = irc_format(&b->ctx->scratch, "irc_%s_%sf", is_fast ? "fast" : "rounded", op->def->libm);
  return irc_lowered_to(b, op, IRC_VALUES(irc_apply_runtime(b, function, irc_operands(op), type)));
}

IrcStatus irc_approximate_math(IrcContext *ctx, IrcOp *module) {
  static IrcLowering *const lowerings[IRC_OP_COUNT] = {[IRC_OP_MATH_EXP] = approximate,
                                                       [IRC_OP_MATH_LOG] = approximate,
                                                       [IRC_OP_MATH_TANH] = approximate,
                                                       [IRC_OP_MATH_ERF] = approximate,
                                                       [IRC_OP_MATH_ERFC] = approximate};
  for (unsigned id = 0; id < IRC_OP_COUNT; id++)
    if (lowerings[id] && irc_may_have_op(ctx, id)) return irc_lower_ops(ctx, module, lowerings);
  return IRC_OK;
}
