// The ops through which a program gives or gets the arrays of a sparse tensor.
#include "compiler/dialect/bufferization_ops.h"
#include "compiler/dialect/memref_ops.h"
#include "compiler/dialect/tensor/tensor.h"
#include "compiler/ir/effects.h"
#include "compiler/lower/sparse/lowering.h"

static IrcInts dynamic_numbers(IrcContext *ctx, size_t count) {
  IrcInts numbers = {0};
  while (numbers.count < count) IRC_PUSH(&ctx->scratch, &numbers, IRC_DYNAMIC);
  return numbers;
}

static IrcValue *flatten(IrcCode *c, IrcValue *tensor) {
  IrcContext *ctx = c->ctx;
  size_t rank = irc_type_rank(tensor->type);
  const IrcType *element = tensor->type->element;
  tensor = irc_tensor_cast(&c->b, tensor, irc_tensor_type(ctx, dynamic_numbers(ctx, rank), element));
  if (rank == 1) return tensor;

  IrcAttrs dims = {0};
  while (dims.count < rank)
    IRC_PUSH(&ctx->scratch, &dims, irc_integer_attr(ctx, irc_i64_type(ctx), (int64_t)dims.count));
  const IrcAttr *groups = irc_array_attr(ctx, IRC_ATTRS(irc_array_attr(ctx, dims)));
  return irc_tensor_collapse_shape(&c->b, tensor, groups, irc_array_type(ctx, element));
}

static void check_batch_sizes(IrcCode *c, const IrcStorage *s, IrcValue *array) {
  for (size_t l = 0; l < irc_batch_rank(s->format); l++) {
    IrcValue *rows = irc_size_of_dim(&c->b, array, l);
    irc_insist(c, irc_same(c, rows, irc_level_size(c, s, l)), "an array does not have a row for each batch");
  }
}

static IrcStatus lower_assemble(IrcSparseSite *site) {
  IrcCode *c = site->c;
  const IrcType *type = irc_result(site->op)->type;
  IrcValues arrays = {0};
  for (size_t i = 0; i < site->op->operand_count; i++)
    IRC_PUSH(&c->ctx->scratch, &arrays, flatten(c, site->op->operands[i]));

  IrcStorage *s = irc_storage_from_parts(c, type, arrays);
  for (size_t i = 0; i < arrays.count; i++) check_batch_sizes(c, s, site->op->operands[i]);
  irc_validate_storage(c, s);
  return irc_replace_with_storage(site, s);
}

// Gives `target` with the used part of the array at its start.
static IrcValue *copy_out(IrcCode *c, const IrcStorage *s, const IrcSparseArray *array, IrcValue *target) {
  size_t batch_rank = irc_batch_rank(s->format);
  IrcValue *rows = irc_quotient(c, irc_used_length(c, s, array), (int64_t)array->width);
  check_batch_sizes(c, s, target);
  irc_insist(c, irc_at_most(c, rows, irc_size_of_dim(&c->b, target, batch_rank)), "an array is too short to take it");

  IrcValue **result = irc_new_variable(c, target), *batch = c->zero;
  IrcValues indices = {0};
  for (size_t l = 0; l < batch_rank; l++) {
    IrcValue *size = irc_level_size(c, s, l), *index = irc_open_for(c, c->zero, size);
    batch = irc_add_indices(&c->b, irc_multiply_indices(&c->b, batch, size), index);
    IRC_PUSH(&c->ctx->scratch, &indices, index);
  }

  IrcValue *source = *irc_array_of(irc_batch_of(c, s, batch), array), *at = irc_open_for(c, c->zero, rows);
  IRC_PUSH(&c->ctx->scratch, &indices, at);
  if (array->width > 1) {
    IrcValue *column = irc_open_for(c, c->zero, irc_const_index(&c->b, (int64_t)array->width));
    at = irc_add_indices(&c->b, irc_scale_index(c, at, array->width, 0), column);
    IRC_PUSH(&c->ctx->scratch, &indices, column);
  }
  *result = irc_tensor_insert(&c->b, irc_item(c, source, at), *result, indices);
  irc_close_scopes(c, 0);
  return *result;
}

static IrcStatus lower_disassemble(IrcSparseSite *site) {
  IrcCode *c = site->c;
  IrcOp *op = site->op;
  const IrcStorage *s = irc_storage_of(site, irc_sparse_tensor_disassemble_tensor(op));
  IrcSparseArrays arrays = irc_sparse_arrays(c->ctx, s->format, s->element);

  IrcValues results = {0};
  for (size_t i = 0; i < arrays.count; i++)
    IRC_PUSH(&c->ctx->scratch, &results, copy_out(c, s, &arrays.items[i], op->operands[i + 1]));
  for (size_t i = 0; i < arrays.count; i++) {
    const IrcType *type = op->results[results.count]->type;
    IrcValue *length = irc_convert_int(&c->b, irc_used_length(c, s, &arrays.items[i]), irc_scalar_of(type), false);
    if (irc_is_tensor(type)) length = irc_tensor_from_elements(&c->b, IRC_VALUES(length), type);
    IRC_PUSH(&c->ctx->scratch, &results, length);
  }
  return irc_replace_with(site, results);
}

// Memrefs.

static bool is_written(const IrcValue *memref) {
  IRC_FOR_USES(use, memref) {
    if (irc_is_destination(use->user, irc_use_index(use))) return true;
  }
  return false;
}

// MLIR's own sparsifier writes the values through their memref, and then takes the tensor from sparse_tensor.load.
static IrcValue *buffer_of(IrcSparseSite *site, IrcValue *array) {
  IrcCode *c = site->c;
  const IrcType *type = irc_memref_type(c->ctx, array->type->shape, array->type->element, NULL, NULL);
  IrcValue *buffer = irc_bufferization_to_buffer(&c->b, array, type);
  if (!is_written(irc_result(site->op)))
    irc_defining_op(buffer)->attrs[IRC_BUFFERIZATION_TO_BUFFER_READ_ONLY] = irc_unit_attr(c->ctx);
  else if (site->op->id == IRC_OP_SPARSE_TENSOR_VALUES)
    irc_map_put(&site->facts->written, site->op->operands[0], buffer);
  return buffer;
}

// Every `step`th item of the used part of each batch's row, from item `first` on.
static IrcStatus replace_with_view(IrcSparseSite *site, IrcStorage *s, const IrcSparseArray *array, size_t first,
                                   size_t step) {
  IrcCode *c = site->c;
  const IrcType *wanted = irc_result(site->op)->type;
  size_t rank = irc_type_rank(wanted);
  if (!irc_sizes_are_compatible(IRC_LAST(wanted->strides), (int64_t)step) ||
      !irc_sizes_are_compatible(wanted->offset, (int64_t)first))
    return irc_op_error(c->ctx, site->op, "needs a memref that can have the offset %zu and the stride %zu", first,
                        step);

  IrcValue *items = *irc_array_of(s, array);
  IrcValues sizes = {0}, strides = {0};
  IrcValue *stride = irc_array_length(c, items);
  for (size_t l = 0; l + 1 < rank; l++) {
    IRC_PUSH(&c->ctx->scratch, &sizes, irc_level_size(c, s, l));
    stride = irc_arith_divui(&c->b, stride, irc_arith_maxui(&c->b, IRC_LAST(sizes), c->one));
    IRC_PUSH(&c->ctx->scratch, &strides, stride);
  }
  IRC_PUSH(&c->ctx->scratch, &sizes, irc_quotient(c, irc_used_length(c, s, array), (int64_t)step));
  if (rank > 1 && !wanted->layout)
    irc_insist(c, irc_same(c, stride, IRC_LAST(sizes)),
               "the rows of its batches are not full, so they are not contiguous");

  IrcInts shape = dynamic_numbers(c->ctx, rank), steps = dynamic_numbers(c->ctx, rank);
  IRC_LAST(steps) = (int64_t)step;
  const IrcType *type =
      irc_memref_type(c->ctx, shape, wanted->element, irc_strided_attr(c->ctx, steps, (int64_t)first), NULL);
  IrcValue *view = irc_memref_reinterpret_cast(&c->b, buffer_of(site, items), IRC_NO_VALUES, sizes, strides,
                                               IRC_INTS((int64_t)first), shape, steps, type);
  return irc_replace_with(site, IRC_VALUES(irc_memref_cast(&c->b, view, wanted)));
}

static IrcStatus lower_array(IrcSparseSite *site) {
  IrcOp *op = site->op;
  IrcStorage *s = irc_storage_of(site, op->operands[0]);
  IrcArrayKind kind = op->id == IRC_OP_SPARSE_TENSOR_VALUES      ? IRC_VALUES_ARRAY
                      : op->id == IRC_OP_SPARSE_TENSOR_POSITIONS ? IRC_POSITIONS
                                                                 : IRC_COORDINATES;
  size_t level = op->def->attr_count ? (size_t)irc_attr_int(op->attrs[0]) : s->format->levels.count - 1;

  IrcSparseArrays arrays = irc_sparse_arrays(site->c->ctx, s->format, s->element);
  for (const IrcSparseArray *array = arrays.items; array < arrays.items + arrays.count; array++) {
    if (array->kind != kind || level < array->level || level >= array->level + array->width) continue;
    if (op->id == IRC_OP_SPARSE_TENSOR_COORDINATES_BUFFER) return replace_with_view(site, s, array, 0, 1);
    return replace_with_view(site, s, array, level - array->level, array->width);
  }
  return irc_op_error(site->c->ctx, op, "asks for an array that level %zu does not have", level);
}

IrcSparseLowering *const irc_sparse_array_lowerings[IRC_OP_COUNT] = {
    [IRC_OP_SPARSE_TENSOR_ASSEMBLE] = lower_assemble,        [IRC_OP_SPARSE_TENSOR_DISASSEMBLE] = lower_disassemble,
    [IRC_OP_SPARSE_TENSOR_POSITIONS] = lower_array,          [IRC_OP_SPARSE_TENSOR_COORDINATES] = lower_array,
    [IRC_OP_SPARSE_TENSOR_COORDINATES_BUFFER] = lower_array, [IRC_OP_SPARSE_TENSOR_VALUES] = lower_array,
};
