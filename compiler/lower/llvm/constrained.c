// The intrinsics that state a rounding mode. Their exceptions are neither raised nor kept.
#include "compiler/dialect/math_ops.h"
#include "compiler/lower/llvm/lowering.h"

static int64_t rounding_of(const IrcOp *op) {
  switch (irc_attr_int(irc_find_attr(op, "roundingmode"))) {
    case IRC_LLVM_ROUNDING_MODE_TOWARDZERO: return IRC_ROUNDING_TOWARD_ZERO;
    case IRC_LLVM_ROUNDING_MODE_UPWARD: return IRC_ROUNDING_UPWARD;
    case IRC_LLVM_ROUNDING_MODE_DOWNWARD: return IRC_ROUNDING_DOWNWARD;
    case IRC_LLVM_ROUNDING_MODE_TONEARESTAWAY: return IRC_ROUNDING_TO_NEAREST_AWAY;
    default: return IRC_ROUNDING_TO_NEAREST_EVEN;
  }
}

static IrcStatus lower_fptrunc(IrcBuilder *b, IrcOp *op) {
  IrcValue *result = irc_arith_truncf(b, op->operands[0], irc_result(op)->type);
  irc_arith_truncf_set_roundingmode(b->ctx, irc_defining_op(result), rounding_of(op));
  return irc_lowered_to(b, op, IRC_VALUES(result));
}

static IrcStatus lower_from_integer(IrcBuilder *b, IrcOp *op) {
  IrcValue *x = op->operands[0];
  const IrcType *type = irc_result(op)->type;
  bool is_exact = irc_scalar_of(x->type)->width <= irc_scalar_of(type)->format->precision;
  if (!is_exact && rounding_of(op) != IRC_ROUNDING_TO_NEAREST_EVEN)
    return irc_op_error(b->ctx, op, "cannot be compiled: irc rounds an integer only to nearest even");

  bool is_signed = op->id == IRC_OP_LLVM_INTR_EXPERIMENTAL_CONSTRAINED_SITOFP;
  return irc_lowered_to(b, op, IRC_VALUES((is_signed ? irc_arith_sitofp : irc_arith_uitofp)(b, x, type)));
}

static const IrcOpDef *const TWINS[IRC_OP_COUNT] = {
    [IRC_OP_LLVM_INTR_EXPERIMENTAL_CONSTRAINED_FADD] = &irc_arith_addf_def,
    [IRC_OP_LLVM_INTR_EXPERIMENTAL_CONSTRAINED_FSUB] = &irc_arith_subf_def,
    [IRC_OP_LLVM_INTR_EXPERIMENTAL_CONSTRAINED_FMUL] = &irc_arith_mulf_def,
    [IRC_OP_LLVM_INTR_EXPERIMENTAL_CONSTRAINED_FDIV] = &irc_arith_divf_def,
    [IRC_OP_LLVM_INTR_EXPERIMENTAL_CONSTRAINED_FMA] = &irc_math_fma_def,
    [IRC_OP_LLVM_INTR_EXPERIMENTAL_CONSTRAINED_FMULADD] = &irc_math_fma_def,
};

static IrcStatus lower_arithmetic(IrcBuilder *b, IrcOp *op) {
  IrcValue *result = irc_build_simple(b, TWINS[op->id], irc_operands(op), NULL);
  if (op->operand_count > 2) irc_math_fma_set_roundingmode(b->ctx, irc_defining_op(result), rounding_of(op));
  else irc_arith_addf_set_roundingmode(b->ctx, irc_defining_op(result), rounding_of(op));
  return irc_lowered_to(b, op, IRC_VALUES(result));
}

IrcLowering *const irc_llvm_constrained_lowerings[IRC_OP_COUNT] = {
    [IRC_OP_LLVM_INTR_EXPERIMENTAL_CONSTRAINED_FPTRUNC] = lower_fptrunc,
    [IRC_OP_LLVM_INTR_EXPERIMENTAL_CONSTRAINED_SITOFP] = lower_from_integer,
    [IRC_OP_LLVM_INTR_EXPERIMENTAL_CONSTRAINED_UITOFP] = lower_from_integer,
    [IRC_OP_LLVM_INTR_EXPERIMENTAL_CONSTRAINED_FADD] = lower_arithmetic,
    [IRC_OP_LLVM_INTR_EXPERIMENTAL_CONSTRAINED_FSUB] = lower_arithmetic,
    [IRC_OP_LLVM_INTR_EXPERIMENTAL_CONSTRAINED_FMUL] = lower_arithmetic,
    [IRC_OP_LLVM_INTR_EXPERIMENTAL_CONSTRAINED_FDIV] = lower_arithmetic,
    [IRC_OP_LLVM_INTR_EXPERIMENTAL_CONSTRAINED_FMA] = lower_arithmetic,
    [IRC_OP_LLVM_INTR_EXPERIMENTAL_CONSTRAINED_FMULADD] = lower_arithmetic,
};
