// The checks and shapes of gathers and scatters.
#include "compiler/dialect/stablehlo/indexing.h"

// The fields of #stablehlo.gather and #stablehlo.scatter, which are in one order.
enum { WINDOW_DIMS, DROPPED_DIMS, WHOLE_BATCHING, INDICES_BATCHING, START_DIMS, VECTOR_DIM };

typedef struct {
  IrcInts lists[VECTOR_DIM];
  int64_t vector_dim;
} Numbers;

static size_t input_count(const IrcOp *op) { return op->id == IRC_OP_STABLEHLO_SCATTER ? op->operand_count / 2 : 1; }
static IrcValue *whole_of(const IrcOp *op) { return op->operands[0]; }
static IrcValue *indices_of(const IrcOp *op) { return op->operands[input_count(op)]; }
static int64_t rank_of(const IrcValue *tensor) { return (int64_t)irc_type_rank(tensor->type); }

static void append_range(IrcContext *ctx, IrcInts *list, int64_t start, int64_t end) {
  for (int64_t number = start; number < end; number++) IRC_PUSH(&ctx->scratch, list, number);
}

static int64_t from_start(int64_t dim, const IrcValue *tensor) { return dim < 0 ? dim + rank_of(tensor) : dim; }
static int64_t selected_dim(const IrcOp *op) {
  return from_start(irc_stablehlo_torch_index_select_dim(op), whole_of(op));
}
static int64_t shared_dims(const IrcOp *op) {
  return from_start(irc_stablehlo_torch_index_select_batch_dims(op), indices_of(op));
}

// Those of the gather that means the same.
static Numbers index_select_numbers(IrcContext *ctx, const IrcOp *op) {
  int64_t dim = selected_dim(op), shared = shared_dims(op), inserted = rank_of(indices_of(op)) - shared;
  Numbers numbers = {.vector_dim = rank_of(indices_of(op))};

  append_range(ctx, &numbers.lists[WINDOW_DIMS], shared, dim);
  append_range(ctx, &numbers.lists[WINDOW_DIMS], dim + inserted, rank_of(whole_of(op)) - 1 + inserted);
  append_range(ctx, &numbers.lists[DROPPED_DIMS], dim, dim + 1);
  append_range(ctx, &numbers.lists[WHOLE_BATCHING], 0, shared);
  numbers.lists[INDICES_BATCHING] = numbers.lists[WHOLE_BATCHING];
  numbers.lists[START_DIMS] = numbers.lists[DROPPED_DIMS];
  return numbers;
}

// The first attribute of every other op.
static const IrcAttr *dimension_numbers(const IrcOp *op) { return op->attrs[0]; }

static Numbers numbers_of(IrcContext *ctx, const IrcOp *op) {
  if (op->id == IRC_OP_STABLEHLO_TORCH_INDEX_SELECT) return index_select_numbers(ctx, op);

  Numbers numbers = {.vector_dim = irc_stablehlo_gather_attr_index_vector_dim(dimension_numbers(op))};
  for (size_t field = 0; field < VECTOR_DIM; field++)
    numbers.lists[field] = irc_attr_ints(irc_attr_field(dimension_numbers(op), field));
  return numbers;
}

static size_t position_in(IrcInts list, size_t number) {
  for (size_t i = 0; i < list.count; i++)
    if (list.items[i] == (int64_t)number) return i;
  return IRC_NO_DIM;
}

static size_t slices_rank(const IrcOp *op, const Numbers *numbers) {
  int64_t indices_rank = rank_of(indices_of(op));
  return numbers->lists[WINDOW_DIMS].count + (size_t)(indices_rank - (numbers->vector_dim < indices_rank));
}

IrcHloSlicing irc_hlo_slicing(IrcContext *ctx, const IrcOp *op) {
  Numbers numbers = numbers_of(ctx, op);
  IrcHloSlicing slicing = {whole_of(op), indices_of(op), (size_t)numbers.vector_dim,
                           .slices_rank = slices_rank(op, &numbers)};
  for (size_t dim = 0; dim < slicing.slices_rank; dim++)
    if (position_in(numbers.lists[WINDOW_DIMS], dim) == IRC_NO_DIM)
      IRC_PUSH(&ctx->scratch, &slicing.batch_dims, (int64_t)dim);

  size_t rank = irc_type_rank(slicing.whole->type);
  slicing.whole_dims = IRC_NEW_ARRAY(&ctx->scratch, IrcWholeDim, rank);
  for (size_t dim = 0, windows = 0; dim < rank; dim++) {
    IrcWholeDim parts = {position_in(numbers.lists[START_DIMS], dim), IRC_NO_DIM, IRC_NO_DIM};
    size_t pair = position_in(numbers.lists[WHOLE_BATCHING], dim);
    if (pair != IRC_NO_DIM) {
      int64_t indices_dim = numbers.lists[INDICES_BATCHING].items[pair];
      parts.batch = (size_t)slicing.batch_dims.items[indices_dim - (indices_dim > numbers.vector_dim)];
    } else if (position_in(numbers.lists[DROPPED_DIMS], dim) == IRC_NO_DIM) {
      parts.window = (size_t)numbers.lists[WINDOW_DIMS].items[windows++];
    }
    slicing.whole_dims[dim] = parts;
  }
  return slicing;
}

// What every op must satisfy.

static const char *field_name(const IrcOp *op, size_t field) { return dimension_numbers(op)->def->fields[field].name; }

static IrcStatus verify_ascends(IrcContext *ctx, const IrcOp *op, const Numbers *numbers, size_t field) {
  IrcInts dims = numbers->lists[field];
  for (size_t i = 1; i < dims.count; i++)
    if (dims.items[i] < dims.items[i - 1]) return irc_op_error(ctx, op, "needs '%s' to ascend", field_name(op, field));
  return IRC_OK;
}

// That the field has different dimensions of the whole, none of which is a batching one.
static IrcStatus verify_whole_dims(IrcContext *ctx, const IrcOp *op, const Numbers *numbers, size_t field) {
  IrcInts dims = numbers->lists[field], batching = numbers->lists[WHOLE_BATCHING];
  IRC_TRY(irc_verify_dims(ctx, op, field_name(op, field), dims, irc_type_rank(whole_of(op)->type)));
  for (size_t i = 0; field != WHOLE_BATCHING && i < dims.count; i++)
    if (position_in(batching, (size_t)dims.items[i]) != IRC_NO_DIM)
      return irc_op_error(ctx, op, "has %lld in both '%s' and '%s'", (long long)dims.items[i], field_name(op, field),
                          field_name(op, WHOLE_BATCHING));
  return IRC_OK;
}

static IrcStatus verify_batch_sizes(IrcContext *ctx, const IrcOp *op, const Numbers *numbers) {
  for (size_t i = 0; i < numbers->lists[WHOLE_BATCHING].count; i++) {
    long long own = numbers->lists[WHOLE_BATCHING].items[i], other = numbers->lists[INDICES_BATCHING].items[i];
    if (!irc_sizes_are_compatible(whole_of(op)->type->shape.items[own], indices_of(op)->type->shape.items[other]))
      return irc_op_error(ctx, op, "needs dimension %lld of %s to be as long as dimension %lld of its indices (%s)",
                          own, irc_type_text(ctx, whole_of(op)->type), other, irc_type_text(ctx, indices_of(op)->type));
  }
  return IRC_OK;
}

static IrcStatus verify_indices(IrcContext *ctx, const IrcOp *op, const Numbers *numbers) {
  IrcInts shape = indices_of(op)->type->shape, batching = numbers->lists[INDICES_BATCHING];
  if (numbers->vector_dim < 0 || numbers->vector_dim > (int64_t)shape.count)
    return irc_op_error(ctx, op, "needs 'index_vector_dim' to be from 0 to %zu, the rank of its indices", shape.count);

  int64_t length = numbers->vector_dim < (int64_t)shape.count ? shape.items[numbers->vector_dim] : 1;
  if (!irc_sizes_are_compatible(length, (int64_t)numbers->lists[START_DIMS].count))
    return irc_op_error(ctx, op, "needs an entry in '%s' for each element of an index vector: expected %lld, got %zu",
                        field_name(op, START_DIMS), (long long)length, numbers->lists[START_DIMS].count);

  IRC_TRY(irc_verify_dims(ctx, op, field_name(op, INDICES_BATCHING), batching, shape.count));
  if (position_in(batching, (size_t)numbers->vector_dim) != IRC_NO_DIM)
    return irc_op_error(ctx, op, "cannot have 'index_vector_dim' in '%s'", field_name(op, INDICES_BATCHING));
  return irc_expect_count(ctx, op, "its indices to have as many batching dimensions as its operand", batching.count,
                          numbers->lists[WHOLE_BATCHING].count);
}

static IrcStatus verify_numbers(IrcContext *ctx, const IrcOp *op) {
  Numbers numbers = numbers_of(ctx, op);
  IRC_TRY(verify_indices(ctx, op, &numbers));
  IRC_TRY(verify_whole_dims(ctx, op, &numbers, WHOLE_BATCHING));
  IRC_TRY(verify_whole_dims(ctx, op, &numbers, DROPPED_DIMS));
  IRC_TRY(verify_whole_dims(ctx, op, &numbers, START_DIMS));
  IRC_TRY(verify_batch_sizes(ctx, op, &numbers));

  size_t count =
      numbers.lists[WINDOW_DIMS].count + numbers.lists[DROPPED_DIMS].count + numbers.lists[WHOLE_BATCHING].count;
  if (count != irc_type_rank(whole_of(op)->type))
    return irc_op_error(ctx, op, "needs '%s', '%s' and '%s' together to have an entry for each dimension of %s",
                        field_name(op, WINDOW_DIMS), field_name(op, DROPPED_DIMS), field_name(op, WHOLE_BATCHING),
                        irc_type_text(ctx, whole_of(op)->type));

  IRC_TRY(irc_verify_dims(ctx, op, field_name(op, WINDOW_DIMS), numbers.lists[WINDOW_DIMS], slices_rank(op, &numbers)));
  IRC_TRY(verify_ascends(ctx, op, &numbers, WINDOW_DIMS));
  return verify_ascends(ctx, op, &numbers, DROPPED_DIMS);
}

static void require_fits(IrcLoopSpace *space, size_t dim, int64_t size) {
  const IrcType *type = whole_of(space->op)->type;
  if (size != IRC_DYNAMIC && type->shape.items[dim] != IRC_DYNAMIC && size > type->shape.items[dim])
    irc_loops_error(space, "has slices of %lld, which do not fit in dimension %zu of %s", (long long)size, dim,
                    irc_type_text(space->ctx, type));
}

// Gathers.

static IrcStatus verify_gathered_element(IrcContext *ctx, const IrcOp *op) {
  return irc_hlo_expect_element(ctx, op, "its result", irc_result(op), whole_of(op)->type->element);
}

IrcStatus irc_hlo_gather_verify(IrcContext *ctx, const IrcOp *op) {
  IRC_TRY(verify_numbers(ctx, op));

  bool is_static = op->id == IRC_OP_STABLEHLO_GATHER;
  IrcInts sizes = is_static ? irc_stablehlo_gather_slice_sizes(op) : (IrcInts){0};
  size_t count =
      is_static ? sizes.count : (size_t)irc_element_count(irc_stablehlo_dynamic_gather_slice_sizes(op)->type);
  IRC_TRY(irc_expect_count(ctx, op, "a slice size for each dimension of its operand", count,
                           irc_type_rank(whole_of(op)->type)));
  for (size_t dim = 0; dim < sizes.count; dim++)
    if (sizes.items[dim] < 0) return irc_op_error(ctx, op, "has a negative slice size in dimension %zu", dim);
  return verify_gathered_element(ctx, op);
}

IrcStatus irc_stablehlo_torch_index_select_verify(IrcContext *ctx, const IrcOp *op) {
  int64_t dim = selected_dim(op), shared = shared_dims(op);
  if (dim < 0 || dim >= rank_of(whole_of(op)))
    return irc_op_error(ctx, op, "has a 'dim' that is out of range for %s", irc_type_text(ctx, whole_of(op)->type));
  if (shared < 0 || shared > dim || shared > rank_of(indices_of(op)))
    return irc_op_error(ctx, op, "needs its 'batch_dims' to be dimensions of 'index', and to come before 'dim'");

  Numbers numbers = numbers_of(ctx, op);
  IRC_TRY(verify_batch_sizes(ctx, op, &numbers));
  return verify_gathered_element(ctx, op);
}

static const IrcSize *slice_size(IrcLoopSpace *space, size_t dim) {
  const IrcOp *op = space->op;
  if (op->id == IRC_OP_STABLEHLO_GATHER)
    return irc_constant_size(space, irc_stablehlo_gather_slice_sizes(op).items[dim]);
  if (op->id == IRC_OP_STABLEHLO_TORCH_INDEX_SELECT) return irc_dim_size(space, whole_of(op), dim);
  return irc_element_size(space, irc_stablehlo_dynamic_gather_slice_sizes(op), dim);
}

// The indices decide which elements are read, so this gives only the result's loops.
void irc_hlo_gather_loops(IrcLoopSpace *space, const IrcOp *op) {
  IrcHloSlicing slicing = irc_hlo_slicing(space->ctx, op);
  const IrcSize **sizes = IRC_NEW_ARRAY(&space->ctx->scratch, const IrcSize *, slicing.slices_rank);
  for (size_t i = 0; i < slicing.batch_dims.count; i++)
    sizes[slicing.batch_dims.items[i]] = irc_dim_size(space, slicing.indices, irc_hlo_indices_dim(&slicing, i));

  for (size_t dim = 0; dim < irc_type_rank(slicing.whole->type); dim++) {
    const IrcSize *size = slice_size(space, dim);
    size_t window = slicing.whole_dims[dim].window;
    require_fits(space, dim, size->known);
    if (window != IRC_NO_DIM) sizes[window] = size;
    else if (op->id == IRC_OP_STABLEHLO_GATHER && size->known > 1)
      irc_loops_error(space, "needs a slice size of at most 1 in dimension %zu, which its result leaves out", dim);
  }

  for (size_t dim = 0; dim < slicing.slices_rank; dim++) irc_add_result_dim(space, sizes[dim]);
}

// Scatters.

IrcStatus irc_stablehlo_scatter_verify(IrcContext *ctx, const IrcOp *op) {
  if (op->operand_count < 3 || op->operand_count % 2 == 0)
    return irc_op_error(ctx, op, "needs one or more inputs, then indices, and then the updates of each input");
  if (!irc_is_hlo_integers(indices_of(op)->type))
    return irc_op_error(ctx, op, "needs its indices to be integers, but got %s",
                        irc_type_text(ctx, indices_of(op)->type));

  IRC_TRY(verify_numbers(ctx, op));
  return irc_hlo_verify_combiner(ctx, op, irc_stablehlo_scatter_update_computation(op), irc_hlo_inputs(op),
                                 irc_hlo_updates(op));
}

void irc_stablehlo_scatter_loops(IrcLoopSpace *space, const IrcOp *op) {
  size_t count = input_count(op);
  irc_hlo_add_input_dims(space, count);

  IrcHloSlicing slicing = irc_hlo_slicing(space->ctx, op);
  IrcAffines loops = {0};
  while (loops.count < slicing.slices_rank) IRC_PUSH(&space->ctx->scratch, &loops, irc_new_loop(space, NULL));
  irc_hlo_index_alike(space, count + 1, count, loops);
  for (size_t i = 0; i < slicing.batch_dims.count; i++)
    irc_index_operand(space, count, irc_hlo_indices_dim(&slicing, i), loops.items[slicing.batch_dims.items[i]]);

  IrcInts updated = irc_hlo_updates(op).items[0]->type->shape;
  for (size_t dim = 0; irc_loops_are_known(space) && dim < irc_type_rank(slicing.whole->type); dim++)
    if (slicing.whole_dims[dim].window != IRC_NO_DIM)
      require_fits(space, dim, updated.items[slicing.whole_dims[dim].window]);
}
