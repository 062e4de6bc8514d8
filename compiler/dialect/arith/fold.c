#include "compiler/dialect/arith/fold.h"

#include <math.h>

#include "compiler/ir/dense.h"

IrcFold irc_fold_bits(const IrcFolder *folder, const IrcOp *op, IrcInt bits) {
  const IrcType *type = irc_result(op)->type, *scalar = irc_scalar_of(type);
  if (irc_is_shaped(type) && (irc_is_memref(type) || !irc_has_static_shape(type))) return irc_fold_none();
  if (scalar->signedness != IRC_SIGNLESS) return irc_fold_none();
  const IrcAttr *constant = irc_bits_attr(folder->ctx, scalar, bits);
  return (IrcFold){.constant = type == scalar ? constant : irc_splat_attr(folder->ctx, type, constant)};
}

IrcFold irc_fold_int(const IrcFolder *folder, const IrcOp *op, int64_t value) {
  return irc_fold_bits(folder, op, irc_int(&folder->ctx->scratch, irc_scalar_of(irc_result(op)->type)->width, value));
}

IrcFold irc_fold_float(const IrcFolder *folder, const IrcOp *op, double value) {
  const IrcFloatFormat *format = irc_scalar_of(irc_result(op)->type)->format;
  return isnan(value) ? irc_fold_none()
                      : irc_fold_bits(folder, op, irc_float_from_double(&folder->ctx->scratch, format, value, 0));
}

bool irc_operand_bits(const IrcFolder *folder, size_t operand, IrcInt *bits) {
  const IrcAttr *constant = folder->operands[operand];
  if (!constant || !constant->type || irc_scalar_of(constant->type)->width > IRC_MAX_COMPUTED_WIDTH) return false;
  if (irc_attr_is_splat(constant)) *bits = irc_dense_number(&folder->ctx->scratch, constant, 0);
  else if (irc_attr_is_elements(constant)) return false;
  else *bits = irc_attr_bits(constant);
  return true;
}

bool irc_operand_float(const IrcFolder *folder, size_t operand, double *value) {
  IrcInt bits;
  if (!irc_operand_bits(folder, operand, &bits) || bits.width > 64) return false;
  *value = irc_float_to_double(irc_scalar_of(folder->operands[operand]->type)->format, bits.low);
  return !isnan(*value);
}

static bool holds_index(const IrcValue *value) { return irc_is_index(irc_scalar_of(value->type)); }

static bool evaluate_at(const IrcFolder *folder, const IrcOp *op, IrcEvaluate *evaluate, uint32_t index_bits,
                        IrcInt *result) {
  IrcArena *arena = &folder->ctx->scratch;
  IrcInt operands[2];
  for (size_t i = 0; i < op->operand_count; i++) {
    if (!irc_operand_bits(folder, i, &operands[i])) return false;
    if (holds_index(op->operands[i])) operands[i] = irc_int_resize(arena, operands[i], index_bits, true);
  }
  uint32_t width = holds_index(irc_result(op)) ? index_bits : irc_scalar_of(irc_result(op)->type)->width;
  return width <= IRC_MAX_COMPUTED_WIDTH && evaluate(arena, op, operands, width, result);
}

IrcFold irc_fold_by_evaluating(const IrcFolder *folder, const IrcOp *op, IrcEvaluate *evaluate) {
  IrcContext *ctx = folder->ctx;
  IrcInt result, narrow;
  if (!evaluate_at(folder, op, evaluate, ctx->index_bits ? ctx->index_bits : 64, &result)) return irc_fold_none();
  if (!ctx->index_bits && (holds_index(op->operands[0]) || holds_index(irc_result(op)))) {
    if (!evaluate_at(folder, op, evaluate, 32, &narrow)) return irc_fold_none();
    if (irc_int_compare(irc_int_resize(&ctx->scratch, result, narrow.width, true), narrow, false))
      return irc_fold_none();
  }
  return irc_fold_bits(folder, op,
                       holds_index(irc_result(op)) ? irc_int_resize(&ctx->scratch, result, 64, true) : result);
}
