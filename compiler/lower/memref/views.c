// A view costs no memory traffic: it is the same buffer, with a new offset, sizes and strides.
#include "compiler/dialect/memref/memref.h"
#include "compiler/dialect/scf/build.h"
#include "compiler/ir/affine.h"
#include "compiler/lower/memref/descriptor.h"
#include "compiler/lower/memref/stack.h"

static IrcStatus convert_cast(IrcConversion *conversion, IrcOp *op) {
  IrcValue *source = op->operands[0], *result = irc_result(op);
  if (source->type->is_unranked) {
    IrcValue *descriptor =
        irc_cast_pointer(&conversion->builder, irc_parts(conversion, &source).items[IRC_PART_DESCRIPTOR], result->type);
    return irc_converted_to(conversion, op, irc_load_parts(&conversion->builder, descriptor, IRC_NO_VALUES));
  }
  IrcDescriptor descriptor = irc_descriptor_of(conversion, source);
  if (!result->type->is_unranked) return irc_converted_to_descriptor(conversion, op, descriptor);
  return irc_converted_to(conversion, op, irc_store_descriptor(conversion, result, source->type, descriptor));
}

// The offsets, sizes or strides of subview and reinterpret_cast, static and dynamic alike.
static IrcValues slice_list(IrcBuilder *b, const IrcOp *op, size_t attr) {
  return irc_mixed_values(b, irc_attr_ints(op->attrs[attr]), irc_segment(op, attr + 1));
}

static IrcStatus convert_subview(IrcConversion *conversion, IrcOp *op) {
  IrcBuilder *b = &conversion->builder;
  IrcDescriptor source = irc_descriptor_of(conversion, op->operands[0]),
                view = irc_buffer_of(conversion, op->operands[0]);
  IrcValues offsets = slice_list(b, op, IRC_MEMREF_SUBVIEW_STATIC_OFFSETS),
            sizes = slice_list(b, op, IRC_MEMREF_SUBVIEW_STATIC_SIZES);
  IrcValues steps = slice_list(b, op, IRC_MEMREF_SUBVIEW_STATIC_STRIDES);
  const bool *is_dropped = irc_subview_dropped_dims(b->ctx, op);
  for (size_t dim = 0; dim < sizes.count; dim++) {
    view.offset =
        irc_add_indices(b, view.offset, irc_multiply_indices(b, offsets.items[dim], source.strides.items[dim]));
    if (!is_dropped[dim])
      irc_add_dimension(conversion, &view, sizes.items[dim],
                        irc_multiply_indices(b, steps.items[dim], source.strides.items[dim]));
  }
  return irc_converted_to_descriptor(conversion, op, view);
}

static IrcStatus convert_reinterpret_cast(IrcConversion *conversion, IrcOp *op) {
  IrcDescriptor view = irc_buffer_of(conversion, op->operands[0]);
  view.offset = slice_list(&conversion->builder, op, IRC_MEMREF_REINTERPRET_CAST_STATIC_OFFSETS).items[0];
  view.sizes = slice_list(&conversion->builder, op, IRC_MEMREF_REINTERPRET_CAST_STATIC_SIZES);
  view.strides = slice_list(&conversion->builder, op, IRC_MEMREF_REINTERPRET_CAST_STATIC_STRIDES);
  return irc_converted_to_descriptor(conversion, op, view);
}

// A group's stride is that of its innermost dimension whose size is not 1.
static IrcValue *collapsed_stride(IrcBuilder *b, IrcValues sizes, IrcValues strides) {
  IrcValue *stride = strides.items[0], *one = irc_const_index(b, 1);
  for (size_t i = 1; i < sizes.count; i++) {
    int64_t size;
    if (!irc_match_int(sizes.items[i], &size))
      stride = irc_arith_select(b, irc_arith_cmpi(b, sizes.items[i], one, IRC_CMPI_EQ), stride, strides.items[i]);
    else if (size != 1) stride = strides.items[i];
  }
  return stride;
}

static IrcStatus convert_collapse_shape(IrcConversion *conversion, IrcOp *op) {
  IrcBuilder *b = &conversion->builder;
  IrcDescriptor source = irc_descriptor_of(conversion, op->operands[0]),
                view = irc_buffer_of(conversion, op->operands[0]);
  const IrcAttr *groups = irc_memref_collapse_shape_reassociation(op);
  for (size_t group = 0, start = 0; group < groups->items.count; start += irc_group_size(groups, group++)) {
    IrcValues sizes = irc_values_slice(source.sizes, start, irc_group_size(groups, group));
    IrcValue *size = sizes.items[0];
    for (size_t i = 1; i < sizes.count; i++) size = irc_multiply_indices(b, size, sizes.items[i]);
    irc_add_dimension(conversion, &view, size, collapsed_stride(b, sizes, irc_values_from(source.strides, start)));
  }
  return irc_converted_to_descriptor(conversion, op, view);
}

static IrcStatus convert_expand_shape(IrcConversion *conversion, IrcOp *op) {
  IrcBuilder *b = &conversion->builder;
  IrcDescriptor source = irc_descriptor_of(conversion, op->operands[0]);
  IrcValues sizes =
      irc_mixed_values(b, irc_memref_expand_shape_static_output_shape(op), irc_memref_expand_shape_output_shape(op));
  IrcDescriptor view = irc_dense_descriptor(b, source.allocated, source.aligned, sizes);
  const IrcAttr *groups = irc_memref_expand_shape_reassociation(op);
  view.offset = source.offset;
  for (size_t group = groups->items.count, dim = sizes.count; group--;) {
    view.strides.items[--dim] = source.strides.items[group];
    for (size_t n = irc_group_size(groups, group); --n; dim--)
      view.strides.items[dim - 1] = irc_multiply_indices(b, view.strides.items[dim], sizes.items[dim]);
  }
  return irc_converted_to_descriptor(conversion, op, view);
}

static IrcValue *read_size(IrcBuilder *b, IrcDescriptor shape, IrcValue *dim) {
  return irc_convert_int(b, irc_low_load(b, shape.aligned, irc_element_terms(b, shape, IRC_VALUES(dim))), b->ctx->index,
                         true);
}

static IrcValues reshape_to_unranked(IrcConversion *conversion, IrcOp *op, IrcDescriptor buffer, IrcDescriptor shape) {
  IrcBuilder *b = &conversion->builder;
  IrcValue *rank = shape.sizes.items[0],
           *bytes = irc_apply_runtime(b, "irc_descriptor_bytes", IRC_VALUES(rank), b->ctx->index);
  IrcValue *place = irc_stack_allocate(conversion, irc_result(op), irc_i8_type(b->ctx), bytes, 0);
  irc_call_runtime(b, "irc_descriptor_set_allocated", IRC_VALUES(place, buffer.allocated), NULL);
  irc_call_runtime(b, "irc_descriptor_set_aligned", IRC_VALUES(place, buffer.aligned), NULL);
  IrcBuilder loop = *b;
  IrcValue *dim = irc_enter_loop_nest(&loop, IRC_VALUES(rank)).items[0];
  irc_call_runtime(&loop, "irc_descriptor_set_size", IRC_VALUES(place, dim, read_size(&loop, shape, dim)), NULL);
  irc_call_runtime(b, "irc_descriptor_set_row_major", IRC_VALUES(place, rank), NULL);
  return irc_values_copy(b->ctx, IRC_VALUES(rank, irc_low_cast(b, place, irc_void_pointer_type(b->ctx))));
}

static IrcStatus convert_reshape(IrcConversion *conversion, IrcOp *op) {
  IrcBuilder *b = &conversion->builder;
  IrcDescriptor buffer = irc_buffer_of(conversion, irc_memref_reshape_source(op)),
                shape = irc_descriptor_of(conversion, irc_memref_reshape_shape(op));
  const IrcType *type = irc_result(op)->type;
  if (type->is_unranked) return irc_converted_to(conversion, op, reshape_to_unranked(conversion, op, buffer, shape));
  IrcValues sizes = {0};
  for (size_t dim = 0; dim < irc_type_rank(type); dim++)
    if (type->shape.items[dim] == IRC_DYNAMIC)
      IRC_PUSH(&b->ctx->scratch, &sizes, read_size(b, shape, irc_const_index(b, (int64_t)dim)));
  return irc_converted_to_descriptor(
      conversion, op,
      irc_dense_descriptor(b, buffer.allocated, buffer.aligned, irc_mixed_values(b, type->shape, sizes)));
}

static IrcStatus convert_transpose(IrcConversion *conversion, IrcOp *op) {
  IrcDescriptor source = irc_descriptor_of(conversion, op->operands[0]),
                view = irc_buffer_of(conversion, op->operands[0]);
  IrcAffines order = irc_memref_transpose_permutation(op)->exprs;
  for (size_t i = 0; i < order.count; i++)
    irc_add_dimension(conversion, &view, source.sizes.items[order.items[i]->value],
                      source.strides.items[order.items[i]->value]);
  return irc_converted_to_descriptor(conversion, op, view);
}

static IrcStatus convert_view(IrcConversion *conversion, IrcOp *op) {
  IrcBuilder *b = &conversion->builder;
  const IrcType *type = irc_result(op)->type;
  IrcDescriptor bytes = irc_descriptor_of(conversion, irc_memref_view_source(op));
  IrcValue *start =
      irc_low_element(b, bytes.aligned, irc_element_terms(b, bytes, IRC_VALUES(irc_memref_view_byte_shift(op))));
  IrcValue *allocated = irc_cast_pointer(b, bytes.allocated, type->element),
           *aligned = irc_cast_pointer(b, start, type->element);
  return irc_converted_to_descriptor(
      conversion, op,
      irc_dense_descriptor(b, allocated, aligned, irc_mixed_values(b, type->shape, irc_memref_view_sizes(op))));
}

static IrcStatus convert_extract_strided_metadata(IrcConversion *conversion, IrcOp *op) {
  IrcDescriptor source = irc_descriptor_of(conversion, op->operands[0]);
  IrcValues parts = IRC_VALUES(source.allocated, source.aligned, irc_const_index(&conversion->builder, 0));
  IrcValues layout = irc_values_from(irc_descriptor_parts(conversion->ctx, source), IRC_PART_OFFSET);
  IRC_PUSH_ALL(&conversion->ctx->scratch, &parts, layout);
  return irc_converted_to(conversion, op, parts);
}

static IrcStatus convert_extract_pointer(IrcConversion *conversion, IrcOp *op) {
  IrcValue *aligned = irc_buffer_of(conversion, op->operands[0]).aligned;
  return irc_converted_to(conversion, op,
                          IRC_VALUES(irc_low_cast(&conversion->builder, aligned, conversion->ctx->index)));
}

static IrcStatus convert_rank(IrcConversion *conversion, IrcOp *op) {
  const IrcType *type = op->operands[0]->type;
  IrcValue *rank = type->is_unranked ? irc_parts(conversion, op->operands).items[IRC_PART_RANK]
                                     : irc_const_index(&conversion->builder, (int64_t)irc_type_rank(type));
  return irc_converted_to(conversion, op, IRC_VALUES(rank));
}

static IrcValue *size_at(IrcBuilder *b, IrcValues sizes, IrcValue *dim) {
  int64_t known;
  if (irc_match_int(dim, &known)) return sizes.items[known >= 0 && (size_t)known < sizes.count ? known : 0];
  IrcValue *size = sizes.items[0];
  for (size_t i = 1; i < sizes.count; i++)
    size =
        irc_arith_select(b, irc_arith_cmpi(b, dim, irc_const_index(b, (int64_t)i), IRC_CMPI_EQ), sizes.items[i], size);
  return size;
}

static IrcStatus convert_dim(IrcConversion *conversion, IrcOp *op) {
  IrcBuilder *b = &conversion->builder;
  IrcValue *source = irc_memref_dim_source(op), *dim = irc_memref_dim_index(op);
  IrcValue *size =
      source->type->is_unranked
          ? irc_call_runtime(b, "irc_descriptor_size",
                             IRC_VALUES(irc_parts(conversion, &source).items[IRC_PART_DESCRIPTOR], dim), b->ctx->index)
          : size_at(b, irc_descriptor_of(conversion, source).sizes, dim);
  return irc_converted_to(conversion, op, IRC_VALUES(size));
}

IrcConverter *const irc_memref_view_converters[IRC_OP_COUNT] = {
    [IRC_OP_MEMREF_ASSUME_ALIGNMENT] = irc_convert_to_operands,
    [IRC_OP_MEMREF_DISTINCT_OBJECTS] = irc_convert_to_operands,
    [IRC_OP_MEMREF_MEMORY_SPACE_CAST] = irc_convert_to_operands,
    [IRC_OP_MEMREF_CAST] = convert_cast,
    [IRC_OP_MEMREF_SUBVIEW] = convert_subview,
    [IRC_OP_MEMREF_REINTERPRET_CAST] = convert_reinterpret_cast,
    [IRC_OP_MEMREF_COLLAPSE_SHAPE] = convert_collapse_shape,
    [IRC_OP_MEMREF_EXPAND_SHAPE] = convert_expand_shape,
    [IRC_OP_MEMREF_RESHAPE] = convert_reshape,
    [IRC_OP_MEMREF_TRANSPOSE] = convert_transpose,
    [IRC_OP_MEMREF_VIEW] = convert_view,
    [IRC_OP_MEMREF_EXTRACT_STRIDED_METADATA] = convert_extract_strided_metadata,
    [IRC_OP_MEMREF_EXTRACT_ALIGNED_POINTER_AS_INDEX] = convert_extract_pointer,
    [IRC_OP_MEMREF_RANK] = convert_rank,
    [IRC_OP_MEMREF_DIM] = convert_dim,
};
