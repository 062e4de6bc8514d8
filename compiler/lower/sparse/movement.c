// The ops that move entries to another format or to other coordinates. Each walks its operands into a sink.
#include "compiler/dialect/tensor/tensor.h"
#include "compiler/ir/dense.h"
#include "compiler/lower/sparse/lowering.h"

static const IrcSparseFormat *result_format(const IrcSparseSite *site) {
  return irc_format_of(site->c->ctx, irc_result(site->op)->type);
}

static const IrcType *without_encoding(IrcContext *ctx, const IrcType *type) {
  return irc_has_sparse_encoding(type) ? irc_tensor_type(ctx, type->shape, type->element) : type;
}

IrcStatus irc_lower_on_dense_copies(IrcSparseSite *site) {
  IrcCode *c = site->c;
  IrcTable copies = {.arena = &c->ctx->scratch};
  for (size_t i = 0; i < site->op->operand_count; i++) {
    IrcValue *operand = site->op->operands[i];
    if (!irc_has_sparse_encoding(operand->type)) continue;
    const IrcStorage *dense = irc_convert_storage(c, irc_storage_of(site, operand), NULL);
    irc_map_put(&copies, operand, irc_parts_as(c, dense, without_encoding(c->ctx, operand->type)).items[0]);
  }

  IrcOp *dense = irc_clone_op(&c->b, site->op, &copies);
  IrcValues parts = {0};
  for (size_t i = 0; i < dense->result_count; i++) {
    IrcValue *result = dense->results[i];
    const IrcType *type = result->type;
    const IrcSparseFormat *format = irc_format_of(c->ctx, type);
    result->type = without_encoding(c->ctx, type);
    IrcValues own = format ? irc_storage_parts(c, irc_convert_storage(c, irc_dense_storage(c, result), format), type)
                           : irc_values(&result, 1);
    IRC_PUSH_ALL(&c->ctx->scratch, &parts, own);
  }
  return irc_replace_with(site, parts);
}

// Formats.

static IrcStatus lower_constant(IrcSparseSite *site) {
  IrcCode *c = site->c;
  const IrcValue *result = irc_result(site->op);
  const IrcStorage *list = irc_convert_list(c, result, result_format(site));
  if (list) return irc_replace_with_storage(site, list);

  const IrcAttr *elements = irc_reshaped(c->ctx, irc_constant_of(result), without_encoding(c->ctx, result->type));
  const IrcStorage *dense = irc_dense_storage(c, irc_arith_constant(&c->b, elements));
  return irc_replace_with_storage(site, irc_convert_storage(c, dense, result_format(site)));
}

static IrcStatus lower_convert(IrcSparseSite *site) {
  IrcCode *c = site->c;
  IrcValue *source = site->op->operands[0];
  const IrcType *type = irc_result(site->op)->type;
  const IrcSparseFormat *format = result_format(site);
  if (source->type->is_unranked || type->is_unranked) return irc_lower_on_dense_copies(site);

  bool was_dense = !irc_has_sparse_encoding(source->type), keeps_element = source->type->element == type->element;
  const IrcStorage *list = format && was_dense && keeps_element ? irc_convert_list(c, source, format) : NULL;
  if (list) return irc_replace_reader_of_list(site, irc_storage_parts(c, list, type));

  const IrcStorage *s = irc_storage_of(site, source);
  if (keeps_element && (source->type->space == type->space || (was_dense && !format))) {
    if (irc_map_get(&site->facts->empty, source)) irc_map_put(&site->facts->empty, irc_result(site->op), source);
    return irc_replace_with_storage(site, s);
  }
  return irc_replace_with_storage(site, irc_convert_with_element(c, s, format, type->element));
}

static IrcStatus lower_reinterpret_map(IrcSparseSite *site) {
  IrcCode *c = site->c;
  const IrcStorage *source = irc_storage_of(site, site->op->operands[0]);
  if (source->format->slices.count) return irc_op_error(c->ctx, site->op, "cannot be compiled for a slice");

  IrcStorage *s = irc_copy_storage(c->ctx, source);
  s->format = result_format(site);
  s->sizes = IRC_NO_VALUES;
  while (s->sizes.count < s->format->rank) IRC_PUSH(&c->ctx->scratch, &s->sizes, c->one);
  for (size_t l = 0; l < s->format->levels.count; l++) {
    IrcValue **size = &s->sizes.items[s->format->levels.items[l].dim];
    *size = irc_multiply_indices(&c->b, *size, irc_level_size(c, source, l));
  }
  return irc_replace_with_storage(site, s);
}

// Coordinates.

static bool is_row_major(const IrcSparseFormat *format) {
  for (size_t l = 0; format && l < format->levels.count; l++)
    if (format->levels.items[l].dim != l || format->levels.items[l].block) return false;
  return true;
}

// For an op that keeps the row-major order of the entries.
static IrcSink open_row_major_sink(IrcSparseSite *site, const IrcStorage *source, IrcValues sizes) {
  const IrcSparseFormat *from = source->format, *to = result_format(site);
  bool keeps_order = is_row_major(from) && is_row_major(to) && irc_is_ordered(from) && !irc_may_repeat_entries(from);
  return irc_open_sink(site->c, to, source->element, sizes, keeps_order ? IRC_IN_ORDER : irc_shuffled_arrival(source));
}

static IrcStatus close_walk_and_sink(IrcSparseSite *site, const IrcSink *sink, IrcEntry entry) {
  irc_sink_entry(site->c, sink, entry);
  irc_close_scopes(site->c, 0);
  return irc_replace_with_storage(site, irc_close_sink(site->c, sink));
}

static IrcValue *linearize(IrcCode *c, IrcValues coordinates, IrcValues sizes) {
  IrcValue *linear = c->zero;
  for (size_t dim = 0; dim < sizes.count; dim++)
    linear = irc_add_indices(&c->b, irc_multiply_indices(&c->b, linear, sizes.items[dim]), coordinates.items[dim]);
  return linear;
}

// Appends a coordinate for each of `sizes`.
static void delinearize(IrcCode *c, IrcValue *linear, IrcValues sizes, IrcValues *coordinates) {
  size_t start = coordinates->count;
  for (size_t dim = 0; dim < sizes.count; dim++) IRC_PUSH(&c->ctx->scratch, coordinates, linear);
  for (size_t dim = sizes.count; dim-- > 1;) {
    IrcValue **own = &coordinates->items[start + dim];
    own[-1] = irc_arith_divui(&c->b, *own, sizes.items[dim]);
    *own = irc_arith_remui(&c->b, *own, sizes.items[dim]);
  }
}

static IrcStatus lower_collapse(IrcSparseSite *site) {
  IrcCode *c = site->c;
  const IrcStorage *s = irc_storage_of(site, site->op->operands[0]);
  if (!s->format) return irc_lower_on_dense_copies(site);

  IrcAttrs groups = irc_tensor_collapse_shape_reassociation(site->op)->items;
  IrcValues sizes = {0}, coordinates = {0};
  for (size_t i = 0, dim = 0; i < groups.count; i++) {
    IrcValue *size = c->one;
    for (size_t end = dim + groups.items[i]->items.count; dim < end; dim++)
      size = irc_multiply_indices(&c->b, size, s->sizes.items[dim]);
    IRC_PUSH(&c->ctx->scratch, &sizes, size);
  }

  IrcSink sink = open_row_major_sink(site, s, sizes);
  IrcEntry entry = irc_open_walk(c, s, NULL);
  for (size_t i = 0, dim = 0; i < groups.count; dim += groups.items[i++]->items.count) {
    IrcValues group = irc_values_slice(s->sizes, dim, groups.items[i]->items.count);
    IRC_PUSH(&c->ctx->scratch, &coordinates, linearize(c, irc_values_from(entry.coordinates, dim), group));
  }
  return close_walk_and_sink(site, &sink, (IrcEntry){coordinates, entry.value});
}

static IrcStatus lower_expand(IrcSparseSite *site) {
  IrcCode *c = site->c;
  IrcOp *op = site->op;
  const IrcStorage *s = irc_storage_of(site, op->operands[0]);
  if (!s->format) return irc_lower_on_dense_copies(site);

  IrcValues sizes = irc_mixed_values(&c->b, irc_tensor_expand_shape_static_output_shape(op),
                                     irc_tensor_expand_shape_output_shape(op));
  IrcSink sink = open_row_major_sink(site, s, sizes);
  IrcEntry entry = irc_open_walk(c, s, NULL);

  IrcAttrs groups = irc_tensor_expand_shape_reassociation(op)->items;
  IrcValues coordinates = {0};
  for (size_t dim = 0; dim < groups.count; dim++)
    delinearize(c, entry.coordinates.items[dim],
                irc_values_slice(sizes, coordinates.count, groups.items[dim]->items.count), &coordinates);
  return close_walk_and_sink(site, &sink, (IrcEntry){coordinates, entry.value});
}

static IrcStatus lower_reshape(IrcSparseSite *site) {
  IrcCode *c = site->c;
  IrcValue *source = irc_tensor_reshape_source(site->op), *shape = irc_tensor_reshape_shape(site->op);
  const IrcType *type = irc_result(site->op)->type;
  if (!irc_has_sparse_encoding(source->type) || irc_has_sparse_encoding(shape->type) || type->is_unranked)
    return irc_lower_on_dense_copies(site);

  IrcValues sizes = {0}, coordinates = {0};
  for (size_t dim = 0; dim < irc_type_rank(type); dim++) {
    int64_t known = type->shape.items[dim];
    IrcValue *number = irc_const_index(&c->b, known == IRC_DYNAMIC ? (int64_t)dim : known);
    IRC_PUSH(&c->ctx->scratch, &sizes, known == IRC_DYNAMIC ? irc_index_item(c, shape, number) : number);
  }

  const IrcStorage *s = irc_storage_of(site, source);
  IrcSink sink = open_row_major_sink(site, s, sizes);
  IrcEntry entry = irc_open_walk(c, s, NULL);
  delinearize(c, linearize(c, entry.coordinates, s->sizes), sizes, &coordinates);
  return close_walk_and_sink(site, &sink, (IrcEntry){coordinates, entry.value});
}

// With anything but zeros around it, a tensor is not sparse.
static IrcStatus lower_pad(IrcSparseSite *site) {
  IrcCode *c = site->c;
  IrcOp *op = site->op;
  const IrcAttr *padding = irc_constant_of(op->regions[0]->first->last->operands[0]);
  bool pads_with_zeros = padding && irc_is_number(padding->type ? padding->type : op->operands[0]->type) &&
                         irc_int_is_zero(irc_attr_bits(padding));
  const IrcStorage *s = irc_storage_of(site, irc_tensor_pad_source(op));
  if (!s->format || !pads_with_zeros) return irc_lower_on_dense_copies(site);

  IrcValues low = irc_mixed_values(&c->b, irc_tensor_pad_static_low(op), irc_tensor_pad_low(op));
  IrcValues sizes = irc_mixed_values(&c->b, irc_tensor_pad_static_high(op), irc_tensor_pad_high(op));
  for (size_t dim = 0; dim < sizes.count; dim++)
    sizes.items[dim] =
        irc_add_indices(&c->b, irc_add_indices(&c->b, low.items[dim], s->sizes.items[dim]), sizes.items[dim]);

  IrcSink sink = open_row_major_sink(site, s, sizes);
  IrcEntry entry = irc_open_walk(c, s, NULL);
  for (size_t dim = 0; dim < sizes.count; dim++)
    entry.coordinates.items[dim] = irc_add_indices(&c->b, entry.coordinates.items[dim], low.items[dim]);
  return close_walk_and_sink(site, &sink, entry);
}

// Only the elements that are not zero are stored.
static IrcStatus lower_concatenation(IrcSparseSite *site) {
  IrcCode *c = site->c;
  IrcOp *op = site->op;
  size_t along = (size_t)irc_attr_int(op->attrs[0]);

  IRC_LIST(const IrcStorage *) inputs = {0};
  IrcValues starts = IRC_VALUES(c->zero);
  IrcArrival arrival = IRC_IN_ANY_ORDER;
  for (size_t i = 0; i < op->operand_count; i++) {
    const IrcStorage *input = irc_storage_of(site, op->operands[i]);
    IrcValue *end = irc_add_indices(&c->b, IRC_LAST(starts), input->sizes.items[along]);
    IRC_PUSH(&c->ctx->scratch, &inputs, input);
    IRC_PUSH(&c->ctx->scratch, &starts, end);
    if (irc_shuffled_arrival(input) == IRC_REPEATS_ADD) arrival = IRC_REPEATS_ADD;
  }

  IrcValues sizes = irc_values_copy(c->ctx, inputs.items[0]->sizes);
  sizes.items[along] = IRC_LAST(starts);
  const IrcSparseFormat *format = result_format(site);
  IrcSink sink = irc_open_sink(c, format, inputs.items[0]->element, sizes, arrival);
  for (size_t i = 0; i < inputs.count; i++) {
    IrcEntry entry = irc_open_walk(c, inputs.items[i], NULL);
    entry.coordinates.items[along] = irc_add_indices(&c->b, entry.coordinates.items[along], starts.items[i]);
    if (format && !irc_is_all_dense(format)) irc_open_if(c, irc_is_nonzero(c, entry.value));
    irc_sink_entry(c, &sink, entry);
    irc_close_scopes(c, 0);
  }
  return irc_replace_with_storage(site, irc_close_sink(c, &sink));
}

// Slices.

// The same arrays, seen through the op's offsets, sizes and strides.
static IrcStorage *view_slice(IrcCode *c, const IrcOp *op, const IrcStorage *source) {
  IrcStorage *s = irc_copy_storage(c->ctx, source);
  s->offsets =
      irc_mixed_values(&c->b, irc_tensor_extract_slice_static_offsets(op), irc_tensor_extract_slice_offsets(op));
  s->sizes = irc_mixed_values(&c->b, irc_tensor_extract_slice_static_sizes(op), irc_tensor_extract_slice_sizes(op));
  s->strides =
      irc_mixed_values(&c->b, irc_tensor_extract_slice_static_strides(op), irc_tensor_extract_slice_strides(op));
  for (size_t dim = 0; dim < s->strides.count; dim++)
    irc_insist(c, irc_arith_cmpi(&c->b, s->strides.items[dim], c->zero, IRC_CMPI_SGT), "a stride is not positive");

  for (size_t dim = 0; dim < source->strides.count; dim++) {
    IrcValue *skipped = irc_multiply_indices(&c->b, s->offsets.items[dim], source->strides.items[dim]);
    s->offsets.items[dim] = irc_add_indices(&c->b, source->offsets.items[dim], skipped);
    s->strides.items[dim] = irc_multiply_indices(&c->b, s->strides.items[dim], source->strides.items[dim]);
  }
  if (source->whole_sizes.count) return s;

  IrcSparseFormat *format = irc_copy_format(c->ctx, source->format);
  while (format->slices.count < format->rank * IRC_SLICE_FIELDS)
    IRC_PUSH(&c->ctx->scratch, &format->slices, IRC_DYNAMIC);
  s->format = format;
  s->whole_sizes = source->sizes;
  return s;
}

static const IrcAttr *encoding_of_whole(IrcContext *ctx, const IrcSparseFormat *format) {
  IrcSparseFormat whole = *format;
  whole.slices.count = 0;
  whole.explicit_value = whole.implicit_value = NULL;
  return irc_sparse_encoding(ctx, &whole);
}

static IrcValues without_dropped(IrcContext *ctx, IrcValues values, const bool *is_dropped) {
  IrcValues kept = {0};
  for (size_t dim = 0; dim < values.count; dim++)
    if (!is_dropped[dim]) IRC_PUSH(&ctx->scratch, &kept, values.items[dim]);
  return kept;
}

// A result whose encoding is a slice shares the arrays. Any other is a copy.
static IrcStatus lower_extract_slice(IrcSparseSite *site) {
  IrcCode *c = site->c;
  IrcOp *op = site->op;
  const IrcStorage *source = irc_storage_of(site, irc_tensor_extract_slice_source(op));
  const IrcSparseFormat *format = result_format(site);
  if (format && format->slices.count) {
    if (!source->format || encoding_of_whole(c->ctx, source->format) != encoding_of_whole(c->ctx, format))
      return irc_op_error(c->ctx, op, "needs a slice to have the levels and the widths of its source");
    return irc_replace_with_storage(site, view_slice(c, op, source));
  }
  if (!source->format) return irc_lower_on_dense_copies(site);

  const IrcStorage *s = view_slice(c, op, source);
  const bool *is_dropped =
      irc_slice_dropped_dims(c->ctx, irc_tensor_extract_slice_static_sizes(op), irc_result(op)->type);
  IrcSink sink = open_row_major_sink(site, s, without_dropped(c->ctx, s->sizes, is_dropped));
  IrcEntry entry = irc_open_walk(c, s, NULL);
  return close_walk_and_sink(site, &sink,
                             (IrcEntry){without_dropped(c->ctx, entry.coordinates, is_dropped), entry.value});
}

IrcSparseLowering *const irc_sparse_movement_lowerings[IRC_OP_COUNT] = {
    [IRC_OP_ARITH_CONSTANT] = lower_constant,
    [IRC_OP_SPARSE_TENSOR_CONVERT] = lower_convert,
    [IRC_OP_SPARSE_TENSOR_REORDER_COO] = lower_convert,
    [IRC_OP_TENSOR_CAST] = lower_convert,
    [IRC_OP_SPARSE_TENSOR_REINTERPRET_MAP] = lower_reinterpret_map,
    [IRC_OP_TENSOR_COLLAPSE_SHAPE] = lower_collapse,
    [IRC_OP_TENSOR_EXPAND_SHAPE] = lower_expand,
    [IRC_OP_TENSOR_RESHAPE] = lower_reshape,
    [IRC_OP_TENSOR_PAD] = lower_pad,
    [IRC_OP_TENSOR_CONCAT] = lower_concatenation,
    [IRC_OP_SPARSE_TENSOR_CONCATENATE] = lower_concatenation,
    [IRC_OP_TENSOR_EXTRACT_SLICE] = lower_extract_slice,
};
