// The checks and loops of the ops that move elements.
#include "compiler/dialect/memref/shapes.h"
#include "compiler/dialect/stablehlo/stablehlo.h"
#include "compiler/dialect/tensor_ops.h"
#include "compiler/ir/dense.h"
#include "compiler/ir/loop_space.h"

// The first operand of each op here is the tensor whose elements it moves.
enum { SOURCE };

static const IrcType *source_type(const IrcOp *op) { return op->operands[SOURCE]->type; }
static size_t source_rank(const IrcOp *op) { return irc_type_rank(source_type(op)); }
static IrcInts result_shape(const IrcOp *op) { return irc_result(op)->type->shape; }

static IrcInts copy_of_shape(IrcContext *ctx, IrcInts shape) {
  return (IrcInts){irc_arena_copy(&ctx->scratch, shape.items, shape.count, sizeof *shape.items), shape.count, 0};
}

IrcStatus irc_hlo_moves_verify(IrcContext *ctx, const IrcOp *op) {
  return irc_hlo_expect_element(ctx, op, "its result", irc_result(op), source_type(op)->element);
}

static IrcStatus verify_result(IrcContext *ctx, const IrcOp *op, IrcInts shape) {
  IRC_TRY(irc_hlo_moves_verify(ctx, op));
  return irc_hlo_expect_shape(ctx, op, "its result", irc_result(op), shape);
}

static IrcStatus verify_length(IrcContext *ctx, const IrcOp *op, const char *name, size_t length, size_t rank) {
  return irc_expect_count(ctx, op, irc_format(&ctx->scratch, "an entry in '%s' for each dimension", name), length,
                          rank);
}

// For an op whose attributes all have an entry for each dimension of its source.
static IrcStatus verify_lists(IrcContext *ctx, const IrcOp *op) {
  for (size_t i = 0; i < op->def->attr_count; i++)
    IRC_TRY(verify_length(ctx, op, op->def->attrs[i].name, irc_attr_ints(op->attrs[i]).count, source_rank(op)));
  return IRC_OK;
}

// The same for its operands from `first` on. Nothing more is known of the result than its rank.
static IrcStatus verify_dynamic_lists(IrcContext *ctx, const IrcOp *op, size_t first) {
  for (size_t i = first; i < op->operand_count; i++) {
    size_t length = (size_t)irc_element_count(op->operands[i]->type);
    IRC_TRY(verify_length(ctx, op, op->def->operands[i].name, length, source_rank(op)));
  }

  IrcInts shape = {0};
  while (shape.count < source_rank(op)) IRC_PUSH(&ctx->scratch, &shape, IRC_DYNAMIC);
  return verify_result(ctx, op, shape);
}

// Shapes that are tensors.

int64_t irc_hlo_known_size(IrcContext *ctx, IrcValue *shape, size_t position) {
  shape = irc_before_cast(shape);
  const IrcAttr *constant = irc_constant_of(shape);
  if (irc_attr_is(constant, IRC_ATTR_DENSE)) {
    IrcInt bits = irc_dense_number(&ctx->scratch, constant, irc_attr_is_splat(constant) ? 0 : position);
    return shape->type->element->signedness == IRC_UNSIGNED ? (int64_t)bits.low : irc_int_signed(bits);
  }

  const IrcOp *list = irc_defined_by(shape, IRC_OP_TENSOR_FROM_ELEMENTS);
  int64_t size;
  return list && irc_match_int(list->operands[position], &size) ? size : IRC_DYNAMIC;
}

// Gives the result the dimensions that `shape` holds. Returns whether the hook can go on.
static bool add_dims_from(IrcLoopSpace *space, IrcValue *shape) {
  IrcInts declared = result_shape(space->op);
  if (irc_element_count(shape->type) != (int64_t)declared.count) {
    irc_loops_error(space, "needs a size for each of the %zu dimensions of its result, but got %s", declared.count,
                    irc_type_text(space->ctx, shape->type));
    return false;
  }

  for (size_t dim = 0; dim < declared.count; dim++) {
    int64_t known = irc_hlo_known_size(space->ctx, shape, dim);
    if (known == IRC_DYNAMIC) known = declared.items[dim];
    irc_add_result_dim(space,
                       known == IRC_DYNAMIC ? irc_element_size(space, shape, dim) : irc_constant_size(space, known));
  }
  return true;
}

// Those that are dynamic are left for an operand to give.
static void add_declared_dims(IrcLoopSpace *space) {
  IrcInts shape = result_shape(space->op);
  for (size_t dim = 0; dim < shape.count; dim++)
    irc_add_result_dim(space, shape.items[dim] == IRC_DYNAMIC ? NULL : irc_constant_size(space, shape.items[dim]));
}

// Broadcasts and permutations.

void irc_stablehlo_broadcast_loops(IrcLoopSpace *space, const IrcOp *op) {
  IrcInts sizes = irc_stablehlo_broadcast_broadcast_sizes(op);
  for (size_t i = 0; i < sizes.count; i++) {
    if (sizes.items[i] < 0) irc_loops_error(space, "cannot have a negative size");
    irc_add_result_dim(space, irc_constant_size(space, sizes.items[i]));
  }

  irc_read_operand(space, SOURCE);
  for (size_t dim = 0; dim < source_rank(op); dim++)
    irc_index_operand(space, SOURCE, dim, irc_add_result_dim(space, NULL));
}

// A dynamic dimension gets a subscript as if it were not 1. The lowering does not count on that.
static void index_broadcast_source(IrcLoopSpace *space, IrcInts dims) {
  IrcInts shape = source_type(space->op)->shape;
  if (dims.count != shape.count)
    irc_loops_error(space, "needs an entry in 'broadcast_dimensions' for each dimension: expected %zu, got %zu",
                    shape.count, dims.count);
  if (!irc_require_dims(space, "broadcast_dimensions", dims, space->result.count)) return;

  irc_read_operand(space, SOURCE);
  for (size_t dim = 0; dim < shape.count; dim++) {
    const IrcSize *size = irc_result_size(space, (size_t)dims.items[dim]);
    bool is_repeated = shape.items[dim] == 1 && size && size->known != 1;
    irc_index_operand(space, SOURCE, dim,
                      is_repeated ? irc_affine_constant(space->ctx, 0) : space->result.items[dims.items[dim]]);
  }
}

void irc_stablehlo_broadcast_in_dim_loops(IrcLoopSpace *space, const IrcOp *op) {
  add_declared_dims(space);
  index_broadcast_source(space, irc_stablehlo_broadcast_in_dim_broadcast_dimensions(op));
}

void irc_stablehlo_dynamic_broadcast_in_dim_loops(IrcLoopSpace *space, const IrcOp *op) {
  const IrcAttr *kept = op->attrs[IRC_STABLEHLO_DYNAMIC_BROADCAST_IN_DIM_KNOWN_NONEXPANDING_DIMENSIONS];
  if (kept && !irc_require_dims(space, "known_nonexpanding_dimensions", irc_attr_ints(kept), source_rank(op))) return;
  if (add_dims_from(space, irc_stablehlo_dynamic_broadcast_in_dim_output_dimensions(op)))
    index_broadcast_source(space, irc_stablehlo_dynamic_broadcast_in_dim_broadcast_dimensions(op));
}

void irc_stablehlo_transpose_loops(IrcLoopSpace *space, const IrcOp *op) {
  IrcInts permutation = irc_stablehlo_transpose_permutation(op);
  if (!irc_require_permutation(space, "permutation", permutation, source_rank(op))) return;

  irc_read_operand(space, SOURCE);
  for (size_t dim = 0; dim < permutation.count; dim++)
    irc_index_operand(space, SOURCE, (size_t)permutation.items[dim], irc_add_result_dim(space, NULL));
}

// No subscript can count down from a dynamic size, so such a dimension has none.
void irc_stablehlo_reverse_loops(IrcLoopSpace *space, const IrcOp *op) {
  IrcContext *ctx = space->ctx;
  IrcInts reversed = irc_stablehlo_reverse_dimensions(op), shape = source_type(op)->shape;
  if (!irc_require_dims(space, "dimensions", reversed, shape.count)) return;

  irc_read_operand(space, SOURCE);
  for (size_t dim = 0; dim < shape.count; dim++)
    irc_index_operand(space, SOURCE, dim, irc_add_result_dim(space, irc_dim_size(space, op->operands[SOURCE], dim)));

  for (size_t i = 0; i < reversed.count; i++) {
    size_t dim = (size_t)reversed.items[i];
    const IrcAffine *backwards = NULL;
    if (shape.items[dim] != IRC_DYNAMIC)
      backwards =
          irc_affine_add_multiple(ctx, irc_affine_constant(ctx, shape.items[dim] - 1), space->result.items[dim], -1);
    irc_index_operand(space, SOURCE, dim, backwards);
  }
}

// Reshapes.

IrcStatus irc_stablehlo_dynamic_reshape_verify(IrcContext *ctx, const IrcOp *op) {
  int64_t count = irc_element_count(source_type(op));
  if (!irc_sizes_are_compatible(count, irc_element_count(irc_result(op)->type)))
    return irc_cannot_make(ctx, op, "the numbers of elements differ");
  return irc_hlo_moves_verify(ctx, op);
}

IrcStatus irc_stablehlo_reshape_verify(IrcContext *ctx, const IrcOp *op) {
  if (irc_count_dynamic(result_shape(op)) > 1) return irc_cannot_make(ctx, op, "at most one size can be dynamic");
  return irc_stablehlo_dynamic_reshape_verify(ctx, op);
}

void irc_stablehlo_dynamic_reshape_loops(IrcLoopSpace *space, const IrcOp *op) {
  add_dims_from(space, irc_stablehlo_dynamic_reshape_output_shape(op));
}

uint32_t irc_hlo_element_bits(const IrcType *element) {
  return irc_number_type(element)->width * (uint32_t)irc_numbers_per_element(element);
}

void irc_stablehlo_bitcast_convert_loops(IrcLoopSpace *space, const IrcOp *op) {
  IrcContext *ctx = space->ctx;
  const IrcType *from = source_type(op)->element, *to = irc_result(op)->type->element;
  if (irc_is_index(from) || irc_is_index(to) || irc_is_complex(from) != irc_is_complex(to))
    irc_loops_error(space, "cannot take the bits of %s as %s", irc_type_text(ctx, from), irc_type_text(ctx, to));

  // Only a quantised type can have no width of its own. Then the ranks must say which type is the wider.
  uint32_t from_bits = irc_hlo_element_bits(from), to_bits = irc_hlo_element_bits(to);
  if (!from_bits || !to_bits) {
    add_declared_dims(space);
    for (size_t dim = 0; dim < irc_min(source_rank(op), space->result.count); dim++)
      irc_index_operand(space, SOURCE, dim, space->result.items[dim]);
    return;
  }

  size_t shared = source_rank(op);
  if (irc_max(from_bits, to_bits) % irc_min(from_bits, to_bits))
    irc_loops_error(space, "needs one width to divide the other, but got %u and %u bits", from_bits, to_bits);
  if (from_bits < to_bits &&
      (!shared || !irc_sizes_are_compatible(source_type(op)->shape.items[--shared], (int64_t)(to_bits / from_bits))))
    irc_loops_error(space, "needs the last dimension of its operand to be %u", to_bits / from_bits);

  irc_read_operand(space, SOURCE);
  for (size_t dim = 0; dim < shared; dim++) irc_index_operand(space, SOURCE, dim, irc_add_result_dim(space, NULL));
  if (from_bits > to_bits) irc_add_result_dim(space, irc_constant_size(space, from_bits / to_bits));
}

// Concatenations and iotas.

IrcStatus irc_stablehlo_concatenate_verify(IrcContext *ctx, const IrcOp *op) {
  if (!op->operand_count) return irc_op_error(ctx, op, "needs at least one operand");
  int64_t joined = irc_stablehlo_concatenate_dimension(op);
  IRC_TRY(irc_verify_dims(ctx, op, "dimension", (IrcInts){&joined, 1, 0}, result_shape(op).count));

  for (size_t i = 0; i < op->operand_count; i++) {
    IRC_TRY(irc_hlo_expect_element(ctx, op, "each operand", op->operands[i], irc_result(op)->type->element));
    IRC_TRY(irc_expect_count(ctx, op, "each operand to have the rank of its result",
                             irc_type_rank(op->operands[i]->type), result_shape(op).count));
  }
  return IRC_OK;
}

void irc_stablehlo_concatenate_loops(IrcLoopSpace *space, const IrcOp *op) {
  irc_join_operands(space, (size_t)irc_stablehlo_concatenate_dimension(op));
}

static void require_iota_dimension(IrcLoopSpace *space, int64_t dim) {
  irc_require_dims(space, "iota_dimension", (IrcInts){&dim, 1, 0}, result_shape(space->op).count);
}

void irc_stablehlo_iota_loops(IrcLoopSpace *space, const IrcOp *op) {
  if (!irc_has_static_shape(irc_result(op)->type)) irc_loops_error(space, "needs its result to have a static shape");
  require_iota_dimension(space, irc_stablehlo_iota_iota_dimension(op));
  add_declared_dims(space);
}

void irc_stablehlo_dynamic_iota_loops(IrcLoopSpace *space, const IrcOp *op) {
  require_iota_dimension(space, irc_stablehlo_dynamic_iota_iota_dimension(op));
  add_dims_from(space, irc_stablehlo_dynamic_iota_output_shape(op));
}

// Slices.

IrcStatus irc_stablehlo_slice_verify(IrcContext *ctx, const IrcOp *op) {
  IRC_TRY(verify_lists(ctx, op));
  IrcInts shape = copy_of_shape(ctx, source_type(op)->shape);
  for (size_t dim = 0; dim < shape.count; dim++) {
    long long start = irc_stablehlo_slice_start_indices(op).items[dim];
    long long limit = irc_stablehlo_slice_limit_indices(op).items[dim];
    long long stride = irc_stablehlo_slice_strides(op).items[dim];
    if (stride <= 0) return irc_op_error(ctx, op, "needs a positive stride, but got %lld", stride);
    if (start < 0 || start > limit || (shape.items[dim] != IRC_DYNAMIC && limit > shape.items[dim]))
      return irc_op_error(ctx, op, "cannot take %lld:%lld from dimension %zu of %s", start, limit, dim,
                          irc_type_text(ctx, source_type(op)));
    shape.items[dim] = irc_hlo_slice_size(start, limit, stride);
  }
  return verify_result(ctx, op, shape);
}

IrcStatus irc_stablehlo_real_dynamic_slice_verify(IrcContext *ctx, const IrcOp *op) {
  return verify_dynamic_lists(ctx, op, IRC_STABLEHLO_REAL_DYNAMIC_SLICE_START_INDICES);
}

// That a slice of `sizes` fits in the source, and has a start in each dimension.
static IrcStatus verify_window(IrcContext *ctx, const IrcOp *op, IrcValues starts, IrcInts sizes) {
  IrcInts shape = source_type(op)->shape;
  IRC_TRY(irc_expect_count(ctx, op, "a start index for each dimension", starts.count, shape.count));
  IRC_TRY(irc_expect_count(ctx, op, "a slice of its operand's rank", sizes.count, shape.count));

  for (size_t dim = 0; dim < shape.count; dim++)
    if (shape.items[dim] != IRC_DYNAMIC && sizes.items[dim] > shape.items[dim])
      return irc_op_error(ctx, op, "cannot fit %lld elements in dimension %zu of %s", (long long)sizes.items[dim], dim,
                          irc_type_text(ctx, source_type(op)));
  return IRC_OK;
}

IrcStatus irc_stablehlo_dynamic_slice_verify(IrcContext *ctx, const IrcOp *op) {
  IrcInts sizes = irc_stablehlo_dynamic_slice_slice_sizes(op);
  for (size_t dim = 0; dim < sizes.count; dim++)
    if (sizes.items[dim] < 0) return irc_op_error(ctx, op, "cannot have a negative size");
  IRC_TRY(verify_window(ctx, op, irc_stablehlo_dynamic_slice_start_indices(op), sizes));
  return verify_result(ctx, op, sizes);
}

IrcStatus irc_stablehlo_dynamic_update_slice_verify(IrcContext *ctx, const IrcOp *op) {
  const IrcValue *update = irc_stablehlo_dynamic_update_slice_update(op);
  IRC_TRY(irc_hlo_expect_element(ctx, op, "'update'", update, source_type(op)->element));
  IRC_TRY(verify_window(ctx, op, irc_stablehlo_dynamic_update_slice_start_indices(op), update->type->shape));
  return verify_result(ctx, op, source_type(op)->shape);
}

// Padding.

static IrcStatus verify_padding_value(IrcContext *ctx, const IrcOp *op) {
  return irc_hlo_expect_element(ctx, op, "'padding_value'", irc_stablehlo_pad_padding_value(op),
                                source_type(op)->element);
}

static bool fits_32_bits(int64_t number) { return number > INT32_MIN && number < INT32_MAX; }

IrcStatus irc_stablehlo_pad_verify(IrcContext *ctx, const IrcOp *op) {
  IRC_TRY(verify_padding_value(ctx, op));
  IRC_TRY(verify_lists(ctx, op));

  IrcInts shape = copy_of_shape(ctx, source_type(op)->shape);
  for (size_t dim = 0; dim < shape.count; dim++) {
    int64_t low = irc_stablehlo_pad_edge_padding_low(op).items[dim];
    int64_t high = irc_stablehlo_pad_edge_padding_high(op).items[dim];
    int64_t interior = irc_stablehlo_pad_interior_padding(op).items[dim], size = shape.items[dim];
    if (interior < 0) return irc_op_error(ctx, op, "cannot have negative interior padding");
    if (!fits_32_bits(low) || !fits_32_bits(high) || !fits_32_bits(interior))
      return irc_op_error(ctx, op, "has more padding than the limit of 2^31 - 2 elements");
    if (size == IRC_DYNAMIC) continue;

    int64_t between = irc_static_mul(size ? size - 1 : 0, interior);
    shape.items[dim] = irc_static_add(irc_static_add(size, between), low + high);
    if (shape.items[dim] < 0) return irc_op_error(ctx, op, "gives dimension %zu a size that is out of range", dim);
  }
  return verify_result(ctx, op, shape);
}

IrcStatus irc_stablehlo_dynamic_pad_verify(IrcContext *ctx, const IrcOp *op) {
  IRC_TRY(verify_padding_value(ctx, op));
  return verify_dynamic_lists(ctx, op, IRC_STABLEHLO_DYNAMIC_PAD_EDGE_PADDING_LOW);
}

// Sizes.

IrcStatus irc_stablehlo_get_dimension_size_verify(IrcContext *ctx, const IrcOp *op) {
  int64_t dim = irc_stablehlo_get_dimension_size_dimension(op);
  IRC_TRY(irc_verify_dims(ctx, op, "dimension", (IrcInts){&dim, 1, 0}, source_rank(op)));
  return irc_hlo_expect_element(ctx, op, "its result", irc_result(op), irc_i32_type(ctx));
}

IrcStatus irc_stablehlo_set_dimension_size_verify(IrcContext *ctx, const IrcOp *op) {
  int64_t dim = irc_stablehlo_set_dimension_size_dimension(op);
  IRC_TRY(irc_verify_dims(ctx, op, "dimension", (IrcInts){&dim, 1, 0}, source_rank(op)));

  IrcInts shape = copy_of_shape(ctx, source_type(op)->shape);
  shape.items[dim] = IRC_DYNAMIC;
  return verify_result(ctx, op, shape);
}
