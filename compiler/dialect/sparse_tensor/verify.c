// The checks of the dialect's ops.
#include "compiler/ir/verify.h"

#include "compiler/dialect/sparse_tensor/encoding.h"
#include "compiler/ir/affine.h"

static const IrcSparseFormat *format_of(IrcContext *ctx, const IrcValue *value) {
  return irc_sparse_format(ctx, value->type->space);
}

static IrcStatus verify_below(IrcContext *ctx, const IrcOp *op, const char *what, int64_t number, size_t count) {
  if (number >= 0 && (uint64_t)number < count) return IRC_OK;
  return irc_op_error(ctx, op, "needs a %s below %zu, but got %lld", what, count, (long long)number);
}

// Making tensors.

// Interleaved coordinates have a row for each entry, and a batch level adds a dimension in front.
static IrcStatus verify_arrays(IrcContext *ctx, const IrcOp *op, const IrcValue *tensor, IrcValues given) {
  const IrcSparseFormat *format = format_of(ctx, tensor);
  IrcSparseArrays arrays = irc_sparse_arrays(ctx, format, tensor->type->element);
  IRC_TRY(irc_expect_count(ctx, op, "a tensor for each array of the format", given.count, arrays.count));

  for (size_t i = 0; i < arrays.count; i++) {
    const IrcSparseArray *array = &arrays.items[i];
    const IrcType *type = given.items[i]->type;
    size_t rank = irc_batch_rank(format) + 1 + (array->width > 1);
    if (type->element != array->element || irc_type_rank(type) != rank || irc_has_sparse_encoding(type))
      return irc_op_error(ctx, op, "needs array %zu to be a dense tensor of %s with rank %zu", i,
                          irc_type_text(ctx, array->element), rank);
    if (array->width > 1 && IRC_LAST(type->shape) != (int64_t)array->width)
      return irc_op_error(ctx, op, "needs %zu coordinates in each row of array %zu", array->width, i);
  }
  return IRC_OK;
}

IrcStatus irc_sparse_tensor_assemble_verify(IrcContext *ctx, const IrcOp *op) {
  if (!irc_has_static_shape(irc_result(op)->type)) return irc_op_error(ctx, op, "needs a result with a static shape");
  return verify_arrays(ctx, op, irc_result(op), irc_operands(op));
}

IrcStatus irc_sparse_tensor_disassemble_verify(IrcContext *ctx, const IrcOp *op) {
  IrcValues arrays = irc_values_from(irc_operands(op), 1);
  IRC_TRY(verify_arrays(ctx, op, irc_sparse_tensor_disassemble_tensor(op), arrays));
  IRC_TRY(irc_expect_count(ctx, op, "two results for each array", op->result_count, 2 * arrays.count));
  IRC_TRY(irc_expect_types(ctx, op, "the arrays that it gives", irc_values_slice(irc_results(op), 0, arrays.count),
                           irc_types_of(ctx, arrays)));

  for (size_t i = arrays.count; i < op->result_count; i++) {
    const IrcType *type = op->results[i]->type;
    if (irc_is_ranked_tensor(type) && !irc_type_rank(type)) type = type->element;
    if (!irc_is_signless_or_index(type)) return irc_op_error(ctx, op, "needs each length to be one integer");
  }
  return IRC_OK;
}

static bool is_numeric(const IrcType *type) { return irc_is_number(type) || irc_is_complex(type); }

IrcStatus irc_sparse_tensor_convert_verify(IrcContext *ctx, const IrcOp *op) {
  const IrcType *source = op->operands[0]->type, *dest = irc_result(op)->type;
  IRC_TRY(irc_expect_count(ctx, op, "the rank to stay the same", irc_type_rank(dest), irc_type_rank(source)));
  if (source->element != dest->element && !(is_numeric(source->element) && is_numeric(dest->element)))
    return irc_op_error(ctx, op, "can change the element only from one type of number to another");
  if (irc_has_sparse_encoding(dest) && irc_encoded_slices(dest->space).count)
    return irc_op_error(ctx, op, "cannot convert to a slice");

  for (size_t dim = 0; dim < irc_type_rank(dest); dim++)
    if (dest->shape.items[dim] != IRC_DYNAMIC && dest->shape.items[dim] != source->shape.items[dim])
      return irc_op_error(ctx, op, "needs dimension %zu to keep its size, or to become dynamic", dim);
  return IRC_OK;
}

IrcStatus irc_sparse_tensor_reorder_coo_verify(IrcContext *ctx, const IrcOp *op) {
  const IrcType *source = op->operands[0]->type, *dest = irc_result(op)->type;
  if (format_of(ctx, op->operands[0])->map == format_of(ctx, irc_result(op))->map && source->element == dest->element &&
      irc_shapes_are_compatible(source, dest))
    return IRC_OK;
  return irc_op_error(ctx, op, "needs the shape, the element and the map of levels to stay the same");
}

static int64_t static_level_size(const IrcType *tensor, const IrcSparseLevel *level) {
  int64_t size = tensor->shape.items[level->dim];
  if (level->is_within_block) return level->block;
  return level->block && size != IRC_DYNAMIC ? size / level->block : size;
}

IrcStatus irc_sparse_tensor_reinterpret_map_verify(IrcContext *ctx, const IrcOp *op) {
  const IrcType *source = op->operands[0]->type, *dest = irc_result(op)->type;
  const IrcSparseFormat *from = format_of(ctx, op->operands[0]), *to = format_of(ctx, irc_result(op));
  IRC_TRY(irc_expect_count(ctx, op, "the number of levels to stay the same", to->levels.count, from->levels.count));
  if (source->element != dest->element || from->position_width != to->position_width ||
      from->coordinate_width != to->coordinate_width)
    return irc_op_error(ctx, op, "needs the element and the widths to stay the same");

  for (size_t l = 0; l < from->levels.count; l++) {
    const IrcSparseLevel *old = &from->levels.items[l], *level = &to->levels.items[l];
    bool keeps_size = !from->is_supported || !to->is_supported ||
                      irc_sizes_are_compatible(static_level_size(source, old), static_level_size(dest, level));
    if (old->kind != level->kind || old->properties != level->properties || old->n != level->n || !keeps_size)
      return irc_op_error(ctx, op, "needs level %zu to keep its type and its size", l);
  }
  return IRC_OK;
}

IrcStatus irc_sparse_tensor_concatenate_verify(IrcContext *ctx, const IrcOp *op) {
  const IrcType *result = irc_result(op)->type;
  int64_t along = irc_sparse_tensor_concatenate_dimension(op), total = 0;
  if (op->operand_count < 2) return irc_op_error(ctx, op, "needs at least two tensors");
  IRC_TRY(verify_below(ctx, op, "dimension", along, irc_type_rank(result)));

  for (size_t i = 0; i < op->operand_count; i++) {
    const IrcType *type = op->operands[i]->type;
    bool fits =
        irc_has_static_shape(type) && irc_type_rank(type) == irc_type_rank(result) && type->element == result->element;
    for (size_t dim = 0; fits && dim < irc_type_rank(type); dim++)
      fits = (int64_t)dim == along || (type->shape.items[dim] == op->operands[0]->type->shape.items[dim] &&
                                       irc_sizes_are_compatible(type->shape.items[dim], result->shape.items[dim]));
    if (!fits) return irc_op_error(ctx, op, "needs operand %zu to have a static shape, and to fit the result", i);
    total = irc_static_add(total, type->shape.items[along]);
  }
  if (irc_sizes_are_compatible(total, result->shape.items[along])) return IRC_OK;
  return irc_op_error(ctx, op, "needs the result's size to be the sum of its operands'");
}

// Looking inside.

IrcStatus irc_sparse_array_verify(IrcContext *ctx, const IrcOp *op) {
  const IrcSparseFormat *format = format_of(ctx, op->operands[0]);
  const IrcType *result = irc_result(op)->type, *element = irc_coordinate_type(ctx, format);
  if (op->id == IRC_OP_SPARSE_TENSOR_VALUES) element = op->operands[0]->type->element;
  if (op->id == IRC_OP_SPARSE_TENSOR_POSITIONS) element = irc_position_type(ctx, format);

  if (op->def->attr_count) IRC_TRY(verify_below(ctx, op, "level", irc_attr_int(op->attrs[0]), format->levels.count));
  if (op->id == IRC_OP_SPARSE_TENSOR_COORDINATES_BUFFER && irc_interleaved_start(format) == format->levels.count)
    return irc_op_error(ctx, op, "needs a tensor whose last levels are interleaved");
  if (result->element == element && result->is_strided && irc_type_rank(result) == irc_batch_rank(format) + 1)
    return IRC_OK;
  return irc_op_error(ctx, op, "needs to give a strided memref of %s with rank %zu", irc_type_text(ctx, element),
                      irc_batch_rank(format) + 1);
}

IrcStatus irc_sparse_tensor_lvl_verify(IrcContext *ctx, const IrcOp *op) {
  int64_t level;
  if (!irc_match_int(irc_sparse_tensor_lvl_index(op), &level)) return IRC_OK;
  return verify_below(ctx, op, "level", level, format_of(ctx, op->operands[0])->levels.count);
}

IrcStatus irc_sparse_slice_query_verify(IrcContext *ctx, const IrcOp *op) {
  const IrcSparseFormat *format = format_of(ctx, op->operands[0]);
  if (!format->slices.count) return irc_op_error(ctx, op, "needs a tensor whose encoding is a slice");
  return verify_below(ctx, op, "dimension", irc_attr_int(op->attrs[0]), format->rank);
}

IrcStatus irc_sparse_tensor_crd_translate_verify(IrcContext *ctx, const IrcOp *op) {
  const IrcSparseFormat *format = irc_sparse_format(ctx, op->attrs[IRC_SPARSE_TENSOR_CRD_TRANSLATE_ENCODER]);
  bool to_levels = irc_sparse_tensor_crd_translate_direction(op) == IRC_SPARSE_DIRECTION_DIM_TO_LVL;
  size_t dims = to_levels ? op->operand_count : op->result_count;
  size_t levels = to_levels ? op->result_count : op->operand_count;
  IRC_TRY(irc_expect_count(ctx, op, "a coordinate for each dimension", dims, format->rank));
  return irc_expect_count(ctx, op, "a coordinate for each level", levels, format->levels.count);
}

// Regions.

static IrcStatus verify_region(IrcContext *ctx, const IrcOp *op, size_t region, IrcTypes arguments, IrcTypes yielded) {
  const IrcBlock *block = op->regions[region]->first;
  if (!block) return IRC_OK;
  IRC_TRY(irc_expect_types(ctx, op, "the arguments of its region", block->arguments, arguments));
  return irc_expect_types(ctx, op, "what its region yields", irc_operands(block->last), yielded);
}

IrcStatus irc_sparse_tensor_unary_verify(IrcContext *ctx, const IrcOp *op) {
  IrcTypes output = IRC_TYPES(irc_result(op)->type);
  IRC_TRY(verify_region(ctx, op, 0, IRC_TYPES(op->operands[0]->type), output));
  return verify_region(ctx, op, 1, IRC_NO_TYPES, output);
}

IrcStatus irc_sparse_tensor_binary_verify(IrcContext *ctx, const IrcOp *op) {
  IrcTypes output = IRC_TYPES(irc_result(op)->type);
  IRC_TRY(verify_region(ctx, op, 0, irc_types_of(ctx, irc_operands(op)), output));

  const bool is_identity[] = {irc_sparse_tensor_binary_left_identity(op), irc_sparse_tensor_binary_right_identity(op)};
  for (size_t side = 0; side < 2; side++) {
    IRC_TRY(verify_region(ctx, op, side + 1, IRC_TYPES(op->operands[side]->type), output));
    if (is_identity[side] && (op->regions[side + 1]->first || op->operands[side]->type != output.items[0]))
      return irc_op_error(ctx, op, "needs an identity to have the type of the result, and no region");
  }
  return IRC_OK;
}

IrcStatus irc_sparse_tensor_reduce_verify(IrcContext *ctx, const IrcOp *op) {
  const IrcType *type = irc_result(op)->type;
  return verify_region(ctx, op, 0, IRC_TYPES(type, type), IRC_TYPES(type));
}

IrcStatus irc_sparse_tensor_select_verify(IrcContext *ctx, const IrcOp *op) {
  return verify_region(ctx, op, 0, IRC_TYPES(irc_result(op)->type), IRC_TYPES(irc_i1_type(ctx)));
}

// Loops.

IrcStatus irc_sparse_tensor_foreach_verify(IrcContext *ctx, const IrcOp *op) {
  const IrcType *tensor = irc_sparse_tensor_foreach_tensor(op)->type;
  const IrcAttr *order = op->attrs[IRC_SPARSE_TENSOR_FOREACH_ORDER];
  if (order && (!irc_map_is_permutation(order) || order->dim_count != irc_type_rank(tensor)))
    return irc_op_error(ctx, op, "needs its order to be a permutation of the dimensions");

  IrcTypes carried = irc_types_of(ctx, irc_results(op)), arguments = {0};
  for (size_t dim = 0; dim < irc_type_rank(tensor); dim++) IRC_PUSH(&ctx->scratch, &arguments, ctx->index);
  IRC_PUSH(&ctx->scratch, &arguments, tensor->element);
  IRC_PUSH_ALL(&ctx->scratch, &arguments, carried);
  IRC_TRY(irc_expect_types(ctx, op, "its initial values", irc_sparse_tensor_foreach_init_args(op), carried));
  return verify_region(ctx, op, 0, arguments, carried);
}

IrcStatus irc_sparse_tensor_extract_iteration_space_verify(IrcContext *ctx, const IrcOp *op) {
  const IrcType *space = irc_result(op)->type;
  const IrcValue *parent = irc_sparse_tensor_extract_iteration_space_parent_iter(op);
  if (space->space != op->operands[0]->type->space ||
      !irc_ints_equal(space->shape, IRC_INTS(irc_sparse_tensor_extract_iteration_space_lo_lvl(op),
                                             irc_sparse_tensor_extract_iteration_space_hi_lvl(op))))
    return irc_op_error(ctx, op, "needs the space to have the tensor's encoding, and the levels that it names");

  bool follows_parent = parent ? parent->type->space == space->space : true;
  if (follows_parent && irc_first_level(space) == (parent ? irc_end_level(parent->type) : 0)) return IRC_OK;
  return irc_op_error(ctx, op, "needs an iterator of the level before its first, if there is one");
}

IrcStatus irc_sparse_tensor_extract_value_verify(IrcContext *ctx, const IrcOp *op) {
  const IrcValue *tensor = irc_sparse_tensor_extract_value_tensor(op);
  const IrcType *iterator = irc_sparse_tensor_extract_value_iterator(op)->type;
  if (iterator->space == tensor->type->space && irc_end_level(iterator) == format_of(ctx, tensor)->levels.count)
    return IRC_OK;
  return irc_op_error(ctx, op, "needs an iterator of the tensor's last level");
}

// `named` has a bit for each space of which the region takes an iterator.
static IrcStatus verify_loop_region(IrcContext *ctx, const IrcOp *op, size_t region, uint64_t named) {
  IrcValues spaces = irc_segment(op, 0);
  IrcTypes carried = irc_types_of(ctx, irc_results(op)), arguments = {carried.items, carried.count, 0};
  IRC_TRY(irc_expect_types(ctx, op, "its initial values", irc_segment(op, 1), carried));

  uint64_t used = (uint64_t)irc_attr_int(op->attrs[0]);
  for (size_t l = irc_first_level(spaces.items[0]->type); l < irc_end_level(spaces.items[0]->type); l++, used >>= 1)
    if (used & 1) IRC_PUSH(&ctx->scratch, &arguments, ctx->index);
  for (size_t i = 0; i < spaces.count; i++, named >>= 1)
    if (named & 1) IRC_PUSH(&ctx->scratch, &arguments, irc_iterator_of(ctx, spaces.items[i]->type));

  if (used || named) return irc_op_error(ctx, op, "names a level or a space that it does not have");
  return verify_region(ctx, op, region, arguments, carried);
}

IrcStatus irc_sparse_tensor_iterate_verify(IrcContext *ctx, const IrcOp *op) {
  return verify_loop_region(ctx, op, 0, 1);
}

IrcStatus irc_sparse_tensor_coiterate_verify(IrcContext *ctx, const IrcOp *op) {
  IrcAttrs cases = op->attrs[IRC_SPARSE_TENSOR_COITERATE_CASES]->items;
  size_t spaces = irc_sparse_tensor_coiterate_iter_spaces(op).count;
  if (!spaces || spaces > IRC_MAX_LEVELS || !cases.count)
    return irc_op_error(ctx, op, "needs 1 to 64 spaces, and a case");
  IRC_TRY(irc_expect_count(ctx, op, "a region for each case", op->region_count, cases.count));

  IrcTable seen = {.arena = &ctx->scratch};
  for (size_t i = 0; i < cases.count; i++) {
    if (cases.items[i]->kind != IRC_ATTR_INTEGER || irc_map_get(&seen, cases.items[i]))
      return irc_op_error(ctx, op, "needs its cases to be different sets of spaces");
    irc_map_put(&seen, cases.items[i], op);
    IRC_TRY(verify_loop_region(ctx, op, i, (uint64_t)irc_attr_int(cases.items[i])));
  }
  return IRC_OK;
}

// Buffers and specifiers.

// `buffers` starts with the values, the flags and the list of a workspace.
static IrcStatus verify_workspace(IrcContext *ctx, const IrcOp *op, const IrcValue *tensor, IrcValues buffers) {
  const IrcType *const elements[] = {tensor->type->element, irc_i1_type(ctx), ctx->index};
  for (size_t i = 0; i < IRC_COUNT(elements); i++)
    if (buffers.items[i]->type->element != elements[i] || buffers.items[i]->type->layout)
      return irc_op_error(ctx, op, "needs buffer %zu to be a contiguous one of %s", i, irc_type_text(ctx, elements[i]));
  return IRC_OK;
}

IrcStatus irc_sparse_tensor_expand_verify(IrcContext *ctx, const IrcOp *op) {
  return verify_workspace(ctx, op, irc_sparse_tensor_expand_tensor(op), irc_results(op));
}

IrcStatus irc_sparse_tensor_compress_verify(IrcContext *ctx, const IrcOp *op) {
  IRC_TRY(verify_workspace(ctx, op, irc_result(op), irc_operands(op)));
  return irc_expect_count(ctx, op, "a coordinate for each level but the last",
                          irc_sparse_tensor_compress_lvl_coords(op).count,
                          format_of(ctx, irc_result(op))->levels.count - 1);
}

IrcStatus irc_sparse_tensor_push_back_verify(IrcContext *ctx, const IrcOp *op) {
  int64_t count;
  const IrcValue *n = irc_sparse_tensor_push_back_n(op);
  return n && irc_match_int(n, &count) && count < 1 ? irc_op_error(ctx, op, "needs n to be at least 1") : IRC_OK;
}

IrcStatus irc_sparse_tensor_sort_verify(IrcContext *ctx, const IrcOp *op) {
  const IrcAttr *keys = op->attrs[IRC_SPARSE_TENSOR_SORT_PERM_MAP], *others = op->attrs[IRC_SPARSE_TENSOR_SORT_NY];
  const IrcType *key = irc_sparse_tensor_sort_xy(op)->type->element;
  if (!irc_is_integer_or_index(key) || key->width > 64)
    return irc_op_error(ctx, op, "needs its keys to be integers of at most 64 bits");
  if (!keys->exprs.count || !irc_map_is_permutation(keys))
    return irc_op_error(ctx, op, "needs perm_map to be a permutation");
  return others ? verify_below(ctx, op, "value of ny", irc_attr_int(others), INT32_MAX) : IRC_OK;
}

IrcStatus irc_sparse_tensor_storage_specifier_init_verify(IrcContext *ctx, const IrcOp *op) {
  if (!op->operand_count) return IRC_OK;
  return irc_expect_count(ctx, op, "as many levels as its source has", format_of(ctx, irc_result(op))->levels.count,
                          format_of(ctx, op->operands[0])->levels.count);
}

IrcStatus irc_specifier_field_verify(IrcContext *ctx, const IrcOp *op) {
  const IrcSparseFormat *format = format_of(ctx, op->operands[0]);
  const IrcAttr *level = op->attrs[IRC_SPARSE_TENSOR_STORAGE_SPECIFIER_GET_LEVEL];
  int64_t field = irc_sparse_tensor_storage_specifier_get_specifier_kind(op);
  if (!level != (field == IRC_SPARSE_FIELD_VAL_MEM_SZ))
    return irc_op_error(ctx, op, "needs a level for every field but val_mem_sz");
  if (field >= IRC_SPARSE_FIELD_DIM_OFFSET && !format->slices.count)
    return irc_op_error(ctx, op, "needs the specifier of a slice for that field");
  return level ? verify_below(ctx, op, "level", irc_attr_int(level), format->levels.count) : IRC_OK;
}
