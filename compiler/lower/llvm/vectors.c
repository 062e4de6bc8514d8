// The ops on a vector's elements.
#include "compiler/dialect/vector/vector.h"
#include "compiler/ir/dense.h"
#include "compiler/lower/llvm/lowering.h"

IrcValue *irc_llvm_lane(IrcBuilder *b, IrcValue *vector, int64_t position) {
  return irc_vector_extract(b, vector, IRC_NO_VALUES, IRC_INTS(position), vector->type->element);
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

// A mask of `type` with `count` true elements, or all if it has fewer.
static IrcValue *first_lanes(IrcBuilder *b, IrcValue *count, const IrcType *type) {
  if (count->type->width < 32) count = irc_llvm_convert(b, count, irc_i32_type(b->ctx));
  count = irc_arith_minui(b, count, irc_const_int(b, count->type, irc_element_count(type)));
  return irc_vector_create_mask(b, IRC_VALUES(irc_convert_int(b, count, b->ctx->index, false)), type);
}

IrcValue *irc_llvm_active_lanes(IrcBuilder *b, IrcValue *mask, IrcValue *length) {
  return irc_arith_andi(b, mask, first_lanes(b, length, mask->type));
}

static IrcStatus lower_active_lane_mask(IrcBuilder *b, IrcOp *op) {
  IrcValue *base = op->operands[0], *count = irc_arith_subi(b, irc_arith_maxui(b, op->operands[1], base), base);
  return irc_lowered_to(b, op, IRC_VALUES(first_lanes(b, count, irc_result(op)->type)));
}

static IrcStatus lower_predicated_reduction(IrcBuilder *b, IrcOp *op) {
  IrcValue *start = op->operands[0], *active = irc_llvm_active_lanes(b, op->operands[2], op->operands[3]);
  IrcValue *total =
      irc_vector_multi_reduction(b, op->operands[1], start, active, REDUCTION_KINDS[op->id], IRC_INTS(0), start->type);
  return irc_lowered_to(b, op, IRC_VALUES(total));
}

// The elements that are not active are divided by one, which cannot trap.
static IrcStatus lower_predicated_division(IrcBuilder *b, IrcOp *op) {
  IrcValue *divisor = op->operands[1], *active = irc_llvm_active_lanes(b, op->operands[2], op->operands[3]);
  irc_set_operand(op, 1, irc_arith_select(b, active, divisor, irc_llvm_int(b, divisor->type, 1)));
  return irc_llvm_lower_alike(b, op);
}

static IrcStatus lower_merge(IrcBuilder *b, IrcOp *op) {
  IrcValue *active = irc_llvm_active_lanes(b, op->operands[0], op->operands[3]);
  return irc_lowered_to(b, op, IRC_VALUES(irc_arith_select(b, active, op->operands[1], op->operands[2])));
}

static IrcStatus lower_interleave(IrcBuilder *b, IrcOp *op) {
  return irc_lowered_to(b, op, IRC_VALUES(irc_vector_interleave(b, op->operands[0], op->operands[1])));
}

static IrcStatus lower_deinterleave(IrcBuilder *b, IrcOp *op) {
  IrcValues halves = irc_results(irc_vector_deinterleave(b, op->operands[0]));
  return irc_lowered_to(b, op, IRC_VALUES(irc_tuple_of(b, halves)));
}

// A column-major matrix as a vector of rank 2, whose rows are its columns.
static IrcValue *columns_of(IrcBuilder *b, IrcValue *matrix, int64_t rows, int64_t columns) {
  return irc_vector_shape_cast(b, matrix, irc_vector_type(b->ctx, IRC_INTS(columns, rows), matrix->type->element));
}

static IrcStatus lowered_to_matrix(IrcBuilder *b, IrcOp *op, IrcValue *columns) {
  return irc_lowered_to(b, op, IRC_VALUES(irc_vector_shape_cast(b, columns, irc_result(op)->type)));
}

static IrcValue *transposed(IrcBuilder *b, IrcValue *vector) {
  IrcInts shape = IRC_INTS(vector->type->shape.items[1], vector->type->shape.items[0]);
  return irc_vector_transpose(b, vector, IRC_INTS(1, 0), irc_vector_type(b->ctx, shape, vector->type->element));
}

static IrcStatus lower_matrix_transpose(IrcBuilder *b, IrcOp *op) {
  int64_t rows = irc_llvm_intr_matrix_transpose_rows(op), columns = irc_llvm_intr_matrix_transpose_columns(op);
  return lowered_to_matrix(b, op, transposed(b, columns_of(b, op->operands[0], rows, columns)));
}

static IrcValue *row_of(IrcBuilder *b, IrcValue *vector, int64_t row) {
  const IrcType *type = irc_vector_type(b->ctx, IRC_INTS(IRC_LAST(vector->type->shape)), vector->type->element);
  return irc_vector_extract(b, vector, IRC_NO_VALUES, IRC_INTS(row), type);
}

// As LLVM's, each sum starts from its first product, and nothing is fused.
static IrcStatus lower_matrix_multiply(IrcBuilder *b, IrcOp *op) {
  int64_t rows = irc_llvm_intr_matrix_multiply_lhs_rows(op), depth = irc_llvm_intr_matrix_multiply_lhs_columns(op);
  int64_t columns = irc_llvm_intr_matrix_multiply_rhs_columns(op);
  const IrcType *element = irc_result(op)->type->element,
                *type = irc_vector_type(b->ctx, IRC_INTS(columns, rows), element);
  IrcValue *left = columns_of(b, op->operands[0], rows, depth), *sums = NULL;
  IrcValue *right = transposed(b, columns_of(b, op->operands[1], depth, columns));
  for (int64_t k = 0; k < depth; k++) {
    IrcValue *row = row_of(b, right, k), *products = irc_vector_outerproduct(b, row, row_of(b, left, k), NULL, type);
    sums = k ? (irc_is_float(element) ? irc_arith_addf : irc_arith_addi)(b, sums, products) : products;
  }
  return lowered_to_matrix(b, op, sums);
}

IrcStatus irc_llvm_convert_pointer_lanes(IrcBuilder *b, IrcOp *op) {
  const IrcType *i64 = irc_i64_type(b->ctx);
  for (size_t i = 0; i < op->operand_count; i++)
    if (irc_is_low_ptr(op->operands[i]->type)) irc_set_operand(op, i, irc_llvm_convert(b, op->operands[i], i64));
  IrcBuilder after = irc_builder_after(b->ctx, op);
  for (size_t i = 0; i < op->result_count; i++) {
    IrcValue *result = op->results[i];
    if (!irc_is_low_ptr(result->type)) continue;
    IrcValue *pointer = irc_llvm_convert(&after, irc_const_int(b, i64, 0), result->type);
    irc_replace_uses(result, pointer);
    result->type = i64;
    irc_set_operand(pointer->owner.op, 0, result);
  }
  return IRC_OK;
}

IrcLowering *const irc_llvm_vector_lowerings[IRC_OP_COUNT] = {
    [IRC_OP_LLVM_EXTRACTELEMENT] = lower_element,
    [IRC_OP_LLVM_INSERTELEMENT] = lower_element,
    [IRC_OP_LLVM_SHUFFLEVECTOR] = lower_shuffle,
    [IRC_OP_LLVM_INTR_VECTOR_EXTRACT] = lower_subvector_extract,
    [IRC_OP_LLVM_INTR_VECTOR_INSERT] = lower_subvector_insert,
    [IRC_OP_LLVM_INTR_STEPVECTOR] = lower_stepvector,
    [IRC_OP_LLVM_INTR_GET_ACTIVE_LANE_MASK] = lower_active_lane_mask,
    [IRC_OP_LLVM_INTR_VECTOR_INTERLEAVE2] = lower_interleave,
    [IRC_OP_LLVM_INTR_VECTOR_DEINTERLEAVE2] = lower_deinterleave,
    [IRC_OP_LLVM_INTR_MATRIX_TRANSPOSE] = lower_matrix_transpose,
    [IRC_OP_LLVM_INTR_MATRIX_MULTIPLY] = lower_matrix_multiply,
    [IRC_OP_LLVM_INTR_VP_MERGE] = lower_merge,
    [IRC_OP_LLVM_INTR_VP_SDIV] = lower_predicated_division,
    [IRC_OP_LLVM_INTR_VP_UDIV] = lower_predicated_division,
    [IRC_OP_LLVM_INTR_VP_SREM] = lower_predicated_division,
    [IRC_OP_LLVM_INTR_VP_UREM] = lower_predicated_division,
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
