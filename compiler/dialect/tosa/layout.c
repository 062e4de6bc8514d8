// The loops and checks of the ops that move elements, and of those on shapes.
#include "compiler/dialect/tosa/tosa.h"
#include "compiler/ir/dense.h"
#include "compiler/ir/verify.h"

static size_t rank_of(const IrcValue *tensor) { return irc_type_rank(tensor->type); }
static bool is_negative(const IrcSize *size) { return size->known != IRC_DYNAMIC && size->known < 0; }

// The numbers of a shape that has `each` for every dimension of the first operand; or null.
static const IrcSize **extents_by_dim(IrcLoopSpace *space, size_t operand, size_t each) {
  const IrcOp *op = space->op;
  if (!irc_tosa_is_ranked(space, op->operands[0])) return NULL;
  return irc_tosa_extents(space, op->operands[operand], each * rank_of(op->operands[0]),
                          op->def->operands[operand].name);
}

void irc_tosa_concat_loops(IrcLoopSpace *space, const IrcOp *op) {
  int64_t axis = irc_tosa_concat_axis(op);
  if (!irc_tosa_require_axis(space, axis)) return;

  size_t rank = rank_of(op->operands[0]);
  const IrcSize *total = irc_constant_size(space, 0);
  for (size_t i = 0; i < op->operand_count; i++) {
    if (!irc_tosa_require_rank(space, i, rank)) return;
    total = irc_add_sizes(space, total, irc_dim_size(space, op->operands[i], (size_t)axis));
  }

  for (size_t dim = 0; dim < rank; dim++) {
    bool is_joined = (int64_t)dim == axis;
    const IrcAffine *loop = irc_add_result_dim(space, is_joined ? total : NULL);
    for (size_t i = 0; !is_joined && i < op->operand_count; i++) irc_index_operand(space, i, dim, loop);
  }
}

void irc_tosa_pad_loops(IrcLoopSpace *space, const IrcOp *op) {
  IrcValue *input = irc_tosa_pad_input1(op);
  const IrcSize **padding = extents_by_dim(space, IRC_TOSA_PAD_PADDING, 2);
  for (size_t dim = 0; padding && dim < rank_of(input); dim++) {
    const IrcSize *low = padding[2 * dim], *high = padding[2 * dim + 1];
    if (is_negative(low) || is_negative(high)) irc_loops_error(space, "cannot have negative padding");
    irc_add_result_dim(space, irc_add_sizes(space, irc_dim_size(space, input, dim), irc_add_sizes(space, low, high)));
  }
}

void irc_tosa_reshape_loops(IrcLoopSpace *space, const IrcOp *op) {
  IrcValue *input = irc_tosa_reshape_input1(op), *shape = irc_tosa_reshape_shape(op);
  size_t rank = irc_tosa_length(shape->type), inferred = rank;
  if (rank > IRC_MAX_RANK) irc_loops_error(space, "makes too many dimensions");
  const IrcSize **sizes = irc_tosa_extents(space, shape, rank, "shape");
  if (!sizes || !irc_tosa_is_ranked(space, input)) return;

  const IrcSize *total = irc_constant_size(space, 1), *given = total;
  for (size_t dim = 0; dim < rank_of(input); dim++)
    total = irc_multiply_sizes(space, total, irc_dim_size(space, input, dim));

  for (size_t dim = 0; dim < rank; dim++) {
    int64_t declared = irc_tosa_declared_size(space, dim);
    if (sizes[dim]->known == IRC_TOSA_INFERRED && declared != IRC_DYNAMIC)
      sizes[dim] = irc_constant_size(space, declared);

    if (sizes[dim]->known != IRC_TOSA_INFERRED) given = irc_multiply_sizes(space, given, sizes[dim]);
    else if (inferred == rank) inferred = dim;
    else irc_loops_error(space, "can infer only one size");
  }

  if (inferred < rank) {
    if (!given->known) irc_loops_error(space, "cannot infer a size beside a size of 0");
    sizes[inferred] = irc_divide_sizes(space, total, given);
    given = irc_multiply_sizes(space, given, sizes[inferred]);
  }
  if (!irc_sizes_are_compatible(total->known, given->known))
    irc_loops_error(space, "cannot make %lld elements from %lld", (long long)given->known, (long long)total->known);
  for (size_t dim = 0; dim < rank; dim++) irc_add_result_dim(space, sizes[dim]);
}

void irc_tosa_reverse_loops(IrcLoopSpace *space, const IrcOp *op) {
  IrcValue *input = irc_tosa_reverse_input1(op);
  if (!irc_tosa_require_axis(space, irc_tosa_reverse_axis(op))) return;
  for (size_t dim = 0; dim < rank_of(input); dim++) irc_add_result_dim(space, irc_dim_size(space, input, dim));
}

void irc_tosa_slice_loops(IrcLoopSpace *space, const IrcOp *op) {
  IrcValue *input = irc_tosa_slice_input1(op);
  const IrcSize **starts = extents_by_dim(space, IRC_TOSA_SLICE_START, 1);
  const IrcSize **sizes = extents_by_dim(space, IRC_TOSA_SLICE_SIZE, 1);
  for (size_t dim = 0; starts && sizes && dim < rank_of(input); dim++) {
    const IrcSize *before = irc_multiply_sizes(space, starts[dim], irc_constant_size(space, -1));
    const IrcSize *rest = irc_add_sizes(space, irc_dim_size(space, input, dim), before);
    const IrcSize *size = sizes[dim]->known == IRC_TOSA_INFERRED ? rest : sizes[dim];

    int64_t taken = size->known == IRC_DYNAMIC ? irc_tosa_declared_size(space, dim) : size->known;
    if (is_negative(starts[dim]) || is_negative(rest) || (rest->known != IRC_DYNAMIC && taken > rest->known))
      irc_loops_error(space, "reaches outside dimension %zu of %s", dim, irc_type_text(space->ctx, input->type));
    irc_add_result_dim(space, size);
  }
}

void irc_tosa_tile_loops(IrcLoopSpace *space, const IrcOp *op) {
  IrcValue *input = irc_tosa_tile_input1(op);
  const IrcSize **multiples = extents_by_dim(space, IRC_TOSA_TILE_MULTIPLES, 1);
  for (size_t dim = 0; multiples && dim < rank_of(input); dim++) {
    const IrcSize *size = irc_dim_size(space, input, dim);
    if (is_negative(multiples[dim])) irc_loops_error(space, "cannot have a negative multiple");
    irc_add_result_dim(space, irc_multiply_sizes(space, size, multiples[dim]));
  }
}

void irc_tosa_transpose_loops(IrcLoopSpace *space, const IrcOp *op) {
  IrcValue *input = irc_tosa_transpose_input1(op);
  IrcInts perms = irc_tosa_transpose_perms(op);
  if (!irc_tosa_is_ranked(space, input) || !irc_require_permutation(space, "perms", perms, rank_of(input))) return;

  for (size_t dim = 0; dim < perms.count; dim++)
    irc_index_operand(space, IRC_TOSA_TRANSPOSE_INPUT1, (size_t)perms.items[dim], irc_add_result_dim(space, NULL));
}

void irc_tosa_gather_loops(IrcLoopSpace *space, const IrcOp *op) {
  (void)op;
  const IrcAffine *batch = irc_add_result_dim(space, NULL), *row = irc_add_result_dim(space, NULL);
  const IrcAffine *channel = irc_add_result_dim(space, NULL);
  irc_tosa_index_operand(space, IRC_TOSA_GATHER_VALUES, IRC_AFFINES(batch, NULL, channel));
  irc_tosa_index_operand(space, IRC_TOSA_GATHER_INDICES, IRC_AFFINES(batch, row));
}

IrcStatus irc_tosa_scatter_verify(IrcContext *ctx, const IrcOp *op) {
  IRC_TRY(irc_tosa_verify_elements(ctx, op, "its input and its result", irc_tosa_scatter_input(op), irc_result(op)));
  return irc_tosa_movement_verify(ctx, op);
}

void irc_tosa_scatter_loops(IrcLoopSpace *space, const IrcOp *op) {
  (void)op;
  const IrcAffine *batch = irc_add_result_dim(space, NULL), *row = irc_add_result_dim(space, NULL);
  const IrcAffine *channel = irc_add_result_dim(space, NULL), *update = irc_new_loop(space, NULL);
  irc_tosa_index_operand(space, IRC_TOSA_SCATTER_VALUES_IN, IRC_AFFINES(batch, row, channel));
  irc_tosa_index_operand(space, IRC_TOSA_SCATTER_INDICES, IRC_AFFINES(batch, update));
  irc_tosa_index_operand(space, IRC_TOSA_SCATTER_INPUT, IRC_AFFINES(batch, update, channel));
}

// Shapes.

static IrcStatus verify_length(IrcContext *ctx, const IrcOp *op, size_t expected) {
  return irc_expect_count(ctx, op, "another length of result", irc_tosa_length(irc_result(op)->type), expected);
}

IrcStatus irc_tosa_shape_operator_verify(IrcContext *ctx, const IrcOp *op) {
  for (size_t i = 0; i < op->operand_count; i++)
    IRC_TRY(verify_length(ctx, op, irc_tosa_length(op->operands[i]->type)));
  return IRC_OK;
}

// MLIR lets an empty shape have one value, which means nothing.
IrcStatus irc_tosa_const_shape_verify(IrcContext *ctx, const IrcOp *op) {
  size_t count = irc_tosa_length(irc_tosa_const_shape_values(op)->type);
  return count == 1 && !irc_tosa_length(irc_result(op)->type) ? IRC_OK : verify_length(ctx, op, count);
}

IrcStatus irc_tosa_dim_verify(IrcContext *ctx, const IrcOp *op) {
  const IrcValue *input = irc_tosa_dim_input1(op);
  if (!input->type->is_unranked)
    IRC_TRY(irc_verify_dims(ctx, op, "axis", IRC_INTS(irc_tosa_dim_axis(op)), rank_of(input)));
  return verify_length(ctx, op, 1);
}

IrcStatus irc_tosa_concat_shape_verify(IrcContext *ctx, const IrcOp *op) {
  size_t total = 0;
  for (size_t i = 0; i < op->operand_count; i++) total += irc_tosa_length(op->operands[i]->type);
  return verify_length(ctx, op, total);
}

// IRC_DYNAMIC unless it is a constant.
static int64_t number_in(IrcContext *ctx, const IrcValue *scalar) {
  const IrcAttr *constant = irc_tosa_constant(scalar);
  return constant && irc_element_count(constant->type) == 1 ? irc_dense_ints(&ctx->scratch, constant).items[0]
                                                            : IRC_DYNAMIC;
}

IrcStatus irc_tosa_slice_shape_verify(IrcContext *ctx, const IrcOp *op) {
  const IrcValue *start = irc_tosa_slice_shape_start(op), *size = irc_tosa_slice_shape_size(op);
  if (!irc_is_tosa_integers(start->type) || !irc_is_tosa_integers(size->type))
    return irc_op_error(ctx, op, "needs a start and a size that are integers");

  int64_t first = number_in(ctx, start), count = number_in(ctx, size);
  if (count != IRC_DYNAMIC) IRC_TRY(verify_length(ctx, op, (size_t)count));

  int64_t spare =
      (int64_t)irc_tosa_length(irc_tosa_slice_shape_input(op)->type) - (int64_t)irc_tosa_length(irc_result(op)->type);
  if (spare >= 0 && (first == IRC_DYNAMIC || (first >= 0 && first <= spare))) return IRC_OK;
  return irc_op_error(ctx, op, "reaches outside its shape");
}
