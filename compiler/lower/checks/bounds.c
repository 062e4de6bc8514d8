// Checks that elements, slices and vectors lie inside their memref or tensor.
#include "compiler/dialect/linalg/structured.h"
#include "compiler/dialect/low/low.h"
#include "compiler/dialect/memref/memref.h"
#include "compiler/dialect/tensor/tensor.h"
#include "compiler/dialect/vector/vector.h"
#include "compiler/ir/diagnostic.h"
#include "compiler/lower/affine/expand.h"
#include "compiler/lower/checks/checks.h"

// `index` may be a vector. `is_unused` says that nothing is accessed there, and may be null.
static void check_index(IrcChecker *c, IrcValue *buffer, size_t dim, IrcValue *index, IrcValue *is_unused) {
  IrcBuilder *b = &c->b;
  int64_t number;
  if (irc_match_int(index, &number) && number >= 0 && number < buffer->type->shape.items[dim]) return;
  IrcValue *is_inside =
      irc_arith_cmpi(b, index, irc_broadcast_like(b, irc_size_of_dim(b, buffer, dim), index->type), IRC_CMPI_ULT);
  irc_require(c, is_unused ? irc_arith_ori(b, is_inside, is_unused) : is_inside,
              "index out of bounds in dimension %zu of %s", dim, irc_type_text(b->ctx, buffer->type));
}

static void check_run(IrcChecker *c, IrcValue *buffer, size_t dim, IrcValue *first, IrcValue *count, IrcValue *step) {
  IrcBuilder *b = &c->b;
  IrcValue *is_empty = irc_arith_cmpi(b, count, irc_const_index(b, 0), IRC_CMPI_EQ);
  IrcValue *steps = irc_arith_subi(b, count, irc_const_index(b, 1));
  check_index(c, buffer, dim, first, is_empty);
  check_index(c, buffer, dim, irc_arith_addi(b, first, irc_arith_muli(b, steps, step)), is_empty);
}

static void check_lanes(IrcChecker *c, IrcValue *buffer, size_t dim, IrcValue *first, int64_t count) {
  check_index(c, buffer, dim, first, NULL);
  if (count > 1) check_index(c, buffer, dim, irc_arith_addi(&c->b, first, irc_const_index(&c->b, count - 1)), NULL);
}

// The last group of operands is the indices, and the one before it the buffer.
static void check_element(IrcChecker *c, const IrcOp *op) {
  IrcValues indices = irc_segment(op, op->def->operand_count - 1u);
  IrcValue *buffer = op->operands[op->operand_count - indices.count - 1];
  for (size_t dim = 0; dim < indices.count; dim++) check_index(c, buffer, dim, indices.items[dim], NULL);
}

static IrcValues slice_values(IrcBuilder *b, const IrcOp *op, IrcSlicePart part) {
  IrcMixedList list = irc_slice_list(op, part);
  return irc_mixed_values(b, list.numbers, list.values);
}

static void check_inserted_sizes(IrcChecker *c, const IrcOp *op, IrcValues sizes) {
  IrcBuilder *b = &c->b;
  IrcValue *source = op->operands[0];
  const bool *is_dropped = irc_slice_dropped_dims(b->ctx, irc_slice_list(op, IRC_SLICE_SIZES).numbers, source->type);
  for (size_t i = 0, dim = 0; i < sizes.count; dim += !is_dropped[i++])
    if (!is_dropped[i] && source->type->shape.items[dim] == IRC_DYNAMIC)
      irc_require(c, irc_arith_cmpi(b, irc_size_of_dim(b, source, dim), sizes.items[i], IRC_CMPI_EQ),
                  "size mismatch in dimension %zu of the inserted tensor", dim);
}

static void check_slice(IrcChecker *c, const IrcOp *op) {
  IrcBuilder *b = &c->b;
  IrcValue *whole = op->operands[op->def->operand_count - 4u];
  if (irc_has_static_shape(whole->type) && op->operand_count == op->def->operand_count - 3u) return;
  IrcValues offsets = slice_values(b, op, IRC_SLICE_OFFSETS), sizes = slice_values(b, op, IRC_SLICE_SIZES);
  IrcValues steps = slice_values(b, op, IRC_SLICE_STRIDES);
  for (size_t dim = 0; dim < sizes.count; dim++) {
    if (!irc_constant_of(sizes.items[dim]))
      irc_require(c, irc_arith_cmpi(b, sizes.items[dim], irc_const_index(b, 0), IRC_CMPI_SGE),
                  "negative size in dimension %zu of a slice", dim);
    check_run(c, whole, dim, offsets.items[dim], sizes.items[dim], steps.items[dim]);
  }
  if (op->def->effects.writes) check_inserted_sizes(c, op, sizes);
}

static void check_view(IrcChecker *c, const IrcOp *op) {
  IrcBuilder *b = &c->b;
  const IrcType *type = irc_result(op)->type;
  IrcValues sizes = irc_mixed_values(b, type->shape, irc_memref_view_sizes(op));
  IrcValue *bytes = irc_low_size_of(b, type->element);
  for (size_t dim = 0; dim < sizes.count; dim++) bytes = irc_arith_muli(b, bytes, sizes.items[dim]);
  check_run(c, op->operands[0], 0, irc_memref_view_byte_shift(op), bytes, irc_const_index(b, 1));
}

// The vector ops that access memory have the base first, or after the value to store, and then its indices.
static size_t base_of(const IrcOp *op) { return irc_is_vector(op->operands[0]->type); }

static void check_vector_access(IrcChecker *c, const IrcOp *op) {
  IrcValue *base = op->operands[base_of(op)];
  IrcValues indices = irc_segment(op, base_of(op) + 1);
  IrcInts shape = (op->result_count ? irc_result(op) : op->operands[0])->type->shape;
  for (size_t dim = 0; dim < indices.count; dim++) {
    bool is_spanned = !irc_is_vector(base->type->element) && indices.count - dim <= shape.count;
    check_lanes(c, base, dim, indices.items[dim], is_spanned ? shape.items[shape.count - (indices.count - dim)] : 1);
  }
}

// The position of each lane along one of the dimensions of `model`.
static IrcValue *lane_positions(IrcBuilder *b, const IrcValue *model, size_t dim) {
  IrcInts shape = model->type->shape, column = IRC_INTS(shape.items[dim]);
  IrcValue *steps = irc_vector_step(b, irc_vector_type(b->ctx, column, b->ctx->index));
  while (column.count < shape.count - dim) IRC_PUSH(&b->ctx->scratch, &column, 1);
  if (column.count > 1) steps = irc_vector_shape_cast(b, steps, irc_vector_type(b->ctx, column, b->ctx->index));
  return shape.count > 1 ? irc_vector_broadcast(b, steps, irc_vector_type(b->ctx, shape, b->ctx->index)) : steps;
}

// `offsets` has one for each lane, and may be null.
static void check_masked(IrcChecker *c, IrcValue *base, size_t dim, IrcValue *first, IrcValue *offsets,
                         IrcValue *mask) {
  IrcBuilder *b = &c->b;
  IrcValue *is_off =
      irc_arith_xori(b, mask, irc_broadcast_like(b, irc_const_int(b, irc_i1_type(b->ctx), 1), mask->type));
  IrcValue *index = irc_broadcast_like(b, first, mask->type);
  check_index(c, base, dim, offsets ? irc_arith_addi(b, index, offsets) : index, is_off);
}

static void check_masked_access(IrcChecker *c, const IrcOp *op) {
  IrcValues indices = irc_segment(op, 1);
  IrcValue *mask = irc_segment(op, 2).items[0];
  size_t rank = irc_type_rank(mask->type);
  for (size_t dim = 0; dim < indices.count; dim++) {
    IrcValue *offsets = indices.count - dim <= rank ? lane_positions(&c->b, mask, rank - (indices.count - dim)) : NULL;
    check_masked(c, op->operands[0], dim, indices.items[dim], offsets, mask);
  }
}

static void check_compressed_access(IrcChecker *c, const IrcOp *op) {
  IrcBuilder *b = &c->b;
  IrcValues indices = irc_segment(op, 1);
  IrcValue *mask = irc_segment(op, 2).items[0], *one = irc_const_index(b, 1);
  if (irc_type_rank(mask->type) != 1) return;
  IrcValue *ones = irc_build_simple(b, &irc_arith_index_castui_def, IRC_VALUES(mask),
                                    irc_with_element(b->ctx, mask->type, b->ctx->index));
  IrcValue *count = irc_vector_reduction(b, ones, NULL, IRC_COMBINING_ADD), *zero = irc_const_index(b, 0);
  for (size_t dim = 0; dim < indices.count; dim++)
    check_run(c, op->operands[0], dim, indices.items[dim], count, dim + 1 < indices.count ? zero : one);
}

// An index may run on from one row into the next, so only the start is checked unless the base has one dimension.
static void check_gather(IrcChecker *c, const IrcOp *op) {
  IrcValues starts = irc_segment(op, 1);
  IrcValue *offsets = irc_segment(op, 2).items[0], *mask = irc_segment(op, 3).items[0];
  const IrcType *indices = irc_with_element(c->b.ctx, offsets->type, c->b.ctx->index);
  if (offsets->type != indices)
    offsets = irc_build_simple(&c->b, &irc_arith_index_cast_def, IRC_VALUES(offsets), indices);
  for (size_t dim = 0; dim < starts.count; dim++)
    check_masked(c, op->operands[0], dim, starts.items[dim], starts.count == 1 ? offsets : NULL, mask);
}

// Running past the end is allowed along a dimension of the vector that is not `in_bounds`.
static void check_transfer(IrcChecker *c, const IrcOp *op) {
  IrcTransfer transfer = irc_transfer_of(op);
  IrcAffines exprs = transfer.map->exprs;
  for (size_t dim = 0, mask_dim = 0; dim < transfer.indices.count; dim++) {
    size_t along = 0;
    while (along < exprs.count && !(exprs.items[along]->has_dims && exprs.items[along]->value == (int64_t)dim)) along++;
    bool is_spanned = along < exprs.count;
    mask_dim += is_spanned;
    if (is_spanned && !(transfer.in_bounds && irc_attr_int(transfer.in_bounds->items.items[along]))) continue;
    IrcValue *first = transfer.indices.items[dim];
    if (transfer.mask)
      check_masked(c, transfer.base, dim, first, is_spanned ? lane_positions(&c->b, transfer.mask, mask_dim - 1) : NULL,
                   transfer.mask);
    else check_lanes(c, transfer.base, dim, first, is_spanned ? transfer.vector->type->shape.items[along] : 1);
  }
}

static void check_operand(IrcChecker *c, IrcValue *operand, const IrcAttr *map, IrcValues sizes, IrcValue *is_empty) {
  IrcBuilder *b = &c->b;
  IrcValues corners[2] = {{0}, {0}};
  for (size_t loop = 0; loop < sizes.count; loop++) {
    IRC_PUSH(&b->ctx->scratch, &corners[0], irc_const_index(b, 0));
    IRC_PUSH(&b->ctx->scratch, &corners[1], irc_subtract_indices(b, sizes.items[loop], irc_const_index(b, 1)));
  }
  for (size_t i = 0; i < IRC_COUNT(corners); i++) corners[i] = irc_expand_map(b, (IrcAppliedMap){map, corners[i]});
  for (size_t dim = 0; dim < map->exprs.count; dim++) {
    const IrcAffine *expr = map->exprs.items[dim];
    if (expr->kind == IRC_AFFINE_DIM)
      irc_require(c, irc_arith_cmpi(b, irc_size_of_dim(b, operand, dim), sizes.items[expr->value], IRC_CMPI_EQ),
                  "size mismatch in dimension %zu of %s", dim, irc_type_text(b->ctx, operand->type));
    for (size_t i = 0; expr->kind != IRC_AFFINE_DIM && i < IRC_COUNT(corners); i++)
      check_index(c, operand, dim, corners[i].items[dim], is_empty);
  }
}

// What the verifier checks of static shapes: the first and the last point of the loops.
static void check_generic(IrcChecker *c, const IrcOp *op) {
  IrcBuilder *b = &c->b;
  IrcValues sizes = {0};
  size_t dynamic = 0;
  for (size_t i = 0; i < op->operand_count; i++) dynamic += irc_count_dynamic(irc_indexed_shape(op->operands[i]->type));
  if (!dynamic) return;
  IrcValue *is_empty = irc_const_int(b, irc_i1_type(b->ctx), 0), *zero = irc_const_index(b, 0);
  for (size_t loop = 0; loop < irc_linalg_loop_count(op); loop++) {
    IRC_PUSH(&b->ctx->scratch, &sizes, irc_loop_size(b, op, loop));
    is_empty = irc_arith_ori(b, is_empty, irc_arith_cmpi(b, IRC_LAST(sizes), zero, IRC_CMPI_EQ));
  }
  for (size_t i = 0; i < op->operand_count; i++)
    if (irc_indexed_shape(op->operands[i]->type).count)
      check_operand(c, op->operands[i], irc_linalg_maps(op).items[i], sizes, is_empty);
}

IrcCheck *irc_bounds_check_for(const IrcOp *op) {
  static IrcCheck *const checks[IRC_OP_COUNT] = {
      [IRC_OP_MEMREF_LOAD] = check_element,
      [IRC_OP_MEMREF_STORE] = check_element,
      [IRC_OP_MEMREF_ATOMIC_RMW] = check_element,
      [IRC_OP_MEMREF_GENERIC_ATOMIC_RMW] = check_element,
      [IRC_OP_TENSOR_EXTRACT] = check_element,
      [IRC_OP_TENSOR_INSERT] = check_element,
      [IRC_OP_MEMREF_SUBVIEW] = check_slice,
      [IRC_OP_TENSOR_EXTRACT_SLICE] = check_slice,
      [IRC_OP_TENSOR_INSERT_SLICE] = check_slice,
      [IRC_OP_TENSOR_PARALLEL_INSERT_SLICE] = check_slice,
      [IRC_OP_MEMREF_VIEW] = check_view,
      [IRC_OP_VECTOR_LOAD] = check_vector_access,
      [IRC_OP_VECTOR_STORE] = check_vector_access,
      [IRC_OP_VECTOR_MASKEDLOAD] = check_masked_access,
      [IRC_OP_VECTOR_MASKEDSTORE] = check_masked_access,
      [IRC_OP_VECTOR_EXPANDLOAD] = check_compressed_access,
      [IRC_OP_VECTOR_COMPRESSSTORE] = check_compressed_access,
      [IRC_OP_VECTOR_GATHER] = check_gather,
      [IRC_OP_VECTOR_SCATTER] = check_gather,
      [IRC_OP_VECTOR_TRANSFER_READ] = check_transfer,
      [IRC_OP_VECTOR_TRANSFER_WRITE] = check_transfer,
      [IRC_OP_LINALG_GENERIC] = check_generic,
  };
  return checks[op->id];
}
