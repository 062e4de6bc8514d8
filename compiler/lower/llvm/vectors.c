// The ops on a vector's elements.
#include "compiler/dialect/vector/vector.h"
#include "compiler/ir/dense.h"
#include "compiler/lower/llvm/lowering.h"

IrcValue *irc_llvm_lane(IrcBuilder *b, IrcValue *vector, int64_t position) {
  return irc_vector_extract(b, vector, IRC_NO_VALUES, IRC_INTS(position), vector->type->element);
}

IrcValue *irc_llvm_spread(IrcBuilder *b, IrcValue *value, const IrcType *like) {
  if (irc_is_vector(value->type) || !irc_is_vector(like)) return value;
  return irc_vector_broadcast(b, value, irc_with_element(b->ctx, like, value->type));
}

static IrcStatus lower_element(IrcBuilder *b, IrcOp *op) {
  IrcValue *vector = op->operands[0], *position = op->operands[op->operand_count - 1];
  IrcValues dynamic = {0};
  int64_t known;
  if (!irc_match_int(position, &known) || known < 0 || known >= irc_element_count(vector->type)) {
    IRC_PUSH(&b->ctx->scratch, &dynamic, irc_convert_int(b, position, b->ctx->index, false));
    known = IRC_DYNAMIC;
  }
  if (op->id == IRC_OP_LLVM_EXTRACTELEMENT) {
    IrcValue *element = irc_vector_extract(b, vector, dynamic, IRC_INTS(known), vector->type->element);
    return irc_lowered_to(b, op, IRC_VALUES(irc_llvm_convert(b, element, irc_result(op)->type)));
  }
  IrcValue *element = irc_llvm_convert(b, irc_llvm_insertelement_value(op), vector->type->element);
  return irc_lowered_to(b, op, IRC_VALUES(irc_vector_insert(b, element, vector, dynamic, IRC_INTS(known))));
}

static IrcStatus lowered_to_shuffle(IrcBuilder *b, IrcOp *op, IrcInts mask) {
  IrcValue *first = op->operands[0], *second = op->operands[op->operand_count - 1];
  return irc_lowered_to(b, op, IRC_VALUES(irc_vector_shuffle(b, first, second, mask, irc_result(op)->type)));
}

static IrcStatus lower_shuffle(IrcBuilder *b, IrcOp *op) {
  return lowered_to_shuffle(b, op, irc_llvm_shufflevector_mask(op));
}

// A number for each element of the op's result, counting up from `first`.
static IrcInts counting(IrcContext *ctx, const IrcOp *op, int64_t first) {
  IrcInts numbers = {0};
  for (int64_t i = 0; i < irc_element_count(irc_result(op)->type); i++) IRC_PUSH(&ctx->scratch, &numbers, first + i);
  return numbers;
}

static IrcStatus lower_subvector_extract(IrcBuilder *b, IrcOp *op) {
  return lowered_to_shuffle(b, op, counting(b->ctx, op, irc_llvm_intr_vector_extract_pos(op)));
}

static IrcStatus lower_subvector_insert(IrcBuilder *b, IrcOp *op) {
  IrcInts mask = counting(b->ctx, op, 0);
  for (int64_t i = 0; i < irc_element_count(irc_llvm_intr_vector_insert_srcvec(op)->type); i++)
    mask.items[irc_llvm_intr_vector_insert_pos(op) + i] = (int64_t)mask.count + i;
  return lowered_to_shuffle(b, op, mask);
}

static IrcStatus lower_stepvector(IrcBuilder *b, IrcOp *op) {
  const IrcAttr *steps = irc_dense_ints_attr(b->ctx, irc_result(op)->type, counting(b->ctx, op, 0));
  return irc_lowered_to(b, op, IRC_VALUES(irc_arith_constant(b, steps)));
}

static const uint8_t REDUCTION_KINDS[IRC_OP_COUNT] = {
    [IRC_OP_LLVM_INTR_VECTOR_REDUCE_ADD] = IRC_COMBINING_ADD,
    [IRC_OP_LLVM_INTR_VECTOR_REDUCE_FADD] = IRC_COMBINING_ADD,
    [IRC_OP_LLVM_INTR_VECTOR_REDUCE_MUL] = IRC_COMBINING_MUL,
    [IRC_OP_LLVM_INTR_VECTOR_REDUCE_FMUL] = IRC_COMBINING_MUL,
    [IRC_OP_LLVM_INTR_VECTOR_REDUCE_AND] = IRC_COMBINING_AND,
    [IRC_OP_LLVM_INTR_VECTOR_REDUCE_OR] = IRC_COMBINING_OR,
    [IRC_OP_LLVM_INTR_VECTOR_REDUCE_XOR] = IRC_COMBINING_XOR,
    [IRC_OP_LLVM_INTR_VECTOR_REDUCE_SMAX] = IRC_COMBINING_MAXSI,
    [IRC_OP_LLVM_INTR_VECTOR_REDUCE_SMIN] = IRC_COMBINING_MINSI,
    [IRC_OP_LLVM_INTR_VECTOR_REDUCE_UMAX] = IRC_COMBINING_MAXUI,
    [IRC_OP_LLVM_INTR_VECTOR_REDUCE_UMIN] = IRC_COMBINING_MINUI,
    [IRC_OP_LLVM_INTR_VECTOR_REDUCE_FMAX] = IRC_COMBINING_MAXNUMF,
    [IRC_OP_LLVM_INTR_VECTOR_REDUCE_FMIN] = IRC_COMBINING_MINNUMF,
    [IRC_OP_LLVM_INTR_VECTOR_REDUCE_FMAXIMUM] = IRC_COMBINING_MAXIMUMF,
    [IRC_OP_LLVM_INTR_VECTOR_REDUCE_FMINIMUM] = IRC_COMBINING_MINIMUMF,
    [IRC_OP_LLVM_INTR_VP_REDUCE_ADD] = IRC_COMBINING_ADD,
    [IRC_OP_LLVM_INTR_VP_REDUCE_MUL] = IRC_COMBINING_MUL,
    [IRC_OP_LLVM_INTR_VP_REDUCE_AND] = IRC_COMBINING_AND,
    [IRC_OP_LLVM_INTR_VP_REDUCE_OR] = IRC_COMBINING_OR,
    [IRC_OP_LLVM_INTR_VP_REDUCE_XOR] = IRC_COMBINING_XOR,
    [IRC_OP_LLVM_INTR_VP_REDUCE_SMAX] = IRC_COMBINING_MAXSI,
    [IRC_OP_LLVM_INTR_VP_REDUCE_SMIN] = IRC_COMBINING_MINSI,
    [IRC_OP_LLVM_INTR_VP_REDUCE_UMAX] = IRC_COMBINING_MAXUI,
    [IRC_OP_LLVM_INTR_VP_REDUCE_UMIN] = IRC_COMBINING_MINUI,
    [IRC_OP_LLVM_INTR_VP_REDUCE_FADD] = IRC_COMBINING_ADD,
    [IRC_OP_LLVM_INTR_VP_REDUCE_FMUL] = IRC_COMBINING_MUL,
    [IRC_OP_LLVM_INTR_VP_REDUCE_FMAX] = IRC_COMBINING_MAXNUMF,
    [IRC_OP_LLVM_INTR_VP_REDUCE_FMIN] = IRC_COMBINING_MINNUMF,
};

static IrcStatus lower_reduction(IrcBuilder *b, IrcOp *op) {
  IrcValue *vector = op->operands[op->operand_count - 1], *start = op->operand_count > 1 ? op->operands[0] : NULL;
  return irc_lowered_to(b, op, IRC_VALUES(irc_vector_reduction(b, vector, start, REDUCTION_KINDS[op->id])));
}

static IrcStatus lower_predicated_reduction(IrcBuilder *b, IrcOp *op) {
  IrcValue *result = op->operands[0], *vector = op->operands[1], *mask = op->operands[2], *length = op->operands[3];
  int64_t kind = irc_combining_as_atomic(REDUCTION_KINDS[op->id], result->type);
  for (int64_t i = 0; i < irc_element_count(vector->type); i++) {
    IrcValue *is_inside = irc_arith_cmpi(b, irc_const_int(b, length->type, i), length, IRC_CMPI_ULT);
    IrcValue *counts = irc_arith_andi(b, is_inside, irc_llvm_lane(b, mask, i));
    result = irc_arith_select(b, counts, irc_combine(b, kind, result, irc_llvm_lane(b, vector, i)), result);
  }
  return irc_lowered_to(b, op, IRC_VALUES(result));
}

IrcLowering *const irc_llvm_vector_lowerings[IRC_OP_COUNT] = {
    [IRC_OP_LLVM_EXTRACTELEMENT] = lower_element,
    [IRC_OP_LLVM_INSERTELEMENT] = lower_element,
    [IRC_OP_LLVM_SHUFFLEVECTOR] = lower_shuffle,
    [IRC_OP_LLVM_INTR_VECTOR_EXTRACT] = lower_subvector_extract,
    [IRC_OP_LLVM_INTR_VECTOR_INSERT] = lower_subvector_insert,
    [IRC_OP_LLVM_INTR_STEPVECTOR] = lower_stepvector,
    [IRC_OP_LLVM_INTR_VECTOR_REDUCE_ADD] = lower_reduction,
    [IRC_OP_LLVM_INTR_VECTOR_REDUCE_FADD] = lower_reduction,
    [IRC_OP_LLVM_INTR_VECTOR_REDUCE_MUL] = lower_reduction,
    [IRC_OP_LLVM_INTR_VECTOR_REDUCE_FMUL] = lower_reduction,
    [IRC_OP_LLVM_INTR_VECTOR_REDUCE_AND] = lower_reduction,
    [IRC_OP_LLVM_INTR_VECTOR_REDUCE_OR] = lower_reduction,
    [IRC_OP_LLVM_INTR_VECTOR_REDUCE_XOR] = lower_reduction,
    [IRC_OP_LLVM_INTR_VECTOR_REDUCE_SMAX] = lower_reduction,
    [IRC_OP_LLVM_INTR_VECTOR_REDUCE_SMIN] = lower_reduction,
    [IRC_OP_LLVM_INTR_VECTOR_REDUCE_UMAX] = lower_reduction,
    [IRC_OP_LLVM_INTR_VECTOR_REDUCE_UMIN] = lower_reduction,
    [IRC_OP_LLVM_INTR_VECTOR_REDUCE_FMAX] = lower_reduction,
    [IRC_OP_LLVM_INTR_VECTOR_REDUCE_FMIN] = lower_reduction,
    [IRC_OP_LLVM_INTR_VECTOR_REDUCE_FMAXIMUM] = lower_reduction,
    [IRC_OP_LLVM_INTR_VECTOR_REDUCE_FMINIMUM] = lower_reduction,
    [IRC_OP_LLVM_INTR_VP_REDUCE_ADD] = lower_predicated_reduction,
    [IRC_OP_LLVM_INTR_VP_REDUCE_MUL] = lower_predicated_reduction,
    [IRC_OP_LLVM_INTR_VP_REDUCE_AND] = lower_predicated_reduction,
    [IRC_OP_LLVM_INTR_VP_REDUCE_OR] = lower_predicated_reduction,
    [IRC_OP_LLVM_INTR_VP_REDUCE_XOR] = lower_predicated_reduction,
    [IRC_OP_LLVM_INTR_VP_REDUCE_SMAX] = lower_predicated_reduction,
    [IRC_OP_LLVM_INTR_VP_REDUCE_SMIN] = lower_predicated_reduction,
    [IRC_OP_LLVM_INTR_VP_REDUCE_UMAX] = lower_predicated_reduction,
    [IRC_OP_LLVM_INTR_VP_REDUCE_UMIN] = lower_predicated_reduction,
    [IRC_OP_LLVM_INTR_VP_REDUCE_FADD] = lower_predicated_reduction,
    [IRC_OP_LLVM_INTR_VP_REDUCE_FMUL] = lower_predicated_reduction,
    [IRC_OP_LLVM_INTR_VP_REDUCE_FMAX] = lower_predicated_reduction,
    [IRC_OP_LLVM_INTR_VP_REDUCE_FMIN] = lower_predicated_reduction,
};
