// The ops that make vectors and move their lanes.
#include "compiler/dialect/builtin/directives.h"
#include "compiler/dialect/ub_ops.h"
#include "compiler/ir/dense.h"
#include "compiler/lower/vector/vectors.h"

// A longer shuffle is a loop over a table.
enum { LONGEST_WRITTEN_SHUFFLE = 16 };

static IrcView operand_view(IrcConversion *conversion, const IrcOp *op, size_t operand) {
  return irc_view(conversion, irc_vector_of(conversion, op->operands[operand]));
}

static IrcView shifted_by(IrcConversion *conversion, IrcView view, size_t dim, int64_t index) {
  return irc_shifted_view(conversion, view, dim, irc_const_index(&conversion->builder, index));
}

static IrcVector *copy_of(IrcConversion *conversion, const IrcType *type, IrcView from) {
  IrcVector *result = irc_splat_vector(conversion, type, from.vector->splat);
  if (!result->splat) irc_copy_lanes(conversion, type->shape, irc_view(conversion, result), from);
  return result;
}

static IrcStatus converted_to_copy(IrcConversion *conversion, IrcOp *op, IrcView from) {
  return irc_converted_to_vector(conversion, op, copy_of(conversion, irc_result(op)->type, from));
}

static IrcStatus convert_constant(IrcConversion *conversion, IrcOp *op) {
  const IrcAttr *dense = irc_to_dense(conversion->ctx, irc_arith_constant_value(op), op->loc);
  return dense ? irc_converted_to_vector(conversion, op, irc_constant_vector(conversion, dense)) : IRC_FAILED;
}

static IrcStatus convert_poison(IrcConversion *conversion, IrcOp *op) {
  const IrcType *type = irc_result(op)->type;
  return irc_converted_to_vector(conversion, op,
                                 irc_splat_vector(conversion, type, irc_zero_of(&conversion->builder, type->element)));
}

static IrcStatus convert_broadcast(IrcConversion *conversion, IrcOp *op) {
  const IrcType *type = irc_result(op)->type;
  IrcView from = operand_view(conversion, op, 0);
  IrcInts shape = from.vector->type->shape;
  if (irc_element_count(from.vector->type) == 1)
    return irc_converted_to_vector(conversion, op,
                                   irc_splat_vector(conversion, type, irc_read_lane(conversion, from.vector, 0)));
  for (size_t dim = 0; dim < shape.count; dim++)
    if (shape.items[dim] == 1) from.strides.items[dim] = irc_const_index(&conversion->builder, 0);
  return converted_to_copy(conversion, op, irc_view_of_rank(conversion, from, irc_type_rank(type)));
}

static IrcStatus convert_from_elements(IrcConversion *conversion, IrcOp *op) {
  IrcView to = irc_flat_view(conversion, irc_new_vector(conversion, irc_result(op)->type));
  for (size_t i = 0; i < op->operand_count; i++) {
    IrcView lane = shifted_by(conversion, to, 0, (int64_t)i);
    irc_copy_lanes(conversion, (IrcInts){0}, lane, operand_view(conversion, op, i));
  }
  return irc_converted_to_vector(conversion, op, to.vector);
}

static IrcStatus convert_to_elements(IrcConversion *conversion, IrcOp *op) {
  IrcValues lanes = {0};
  for (size_t i = 0; i < op->result_count; i++)
    IRC_PUSH(&conversion->ctx->scratch, &lanes,
             irc_read_lane(conversion, irc_vector_of(conversion, op->operands[0]), (int64_t)i));
  return irc_converted_to(conversion, op, lanes);
}

static IrcStatus convert_step(IrcConversion *conversion, IrcOp *op) {
  IrcView to = irc_view(conversion, irc_new_vector(conversion, irc_result(op)->type));
  for (IrcWalk w = irc_walk(conversion, to.vector->type->shape, NULL); irc_step(&w);)
    irc_write(&w, to, irc_convert_int(&w.b, w.position.items[0], to.vector->type->element, false));
  return irc_converted_to_vector(conversion, op, to.vector);
}

static IrcStatus convert_mask(IrcConversion *conversion, IrcOp *op) {
  IrcBuilder *b = &conversion->builder;
  IrcVector *mask = irc_new_vector(conversion, irc_result(op)->type);
  IrcValues limits = op->operand_count
                         ? irc_operands(op)
                         : irc_mixed_values(b, irc_vector_constant_mask_mask_dim_sizes(op), IRC_NO_VALUES);
  if (irc_type_rank(mask->type)) mask->limits = limits;
  else mask->splat = irc_is_within(b, IRC_VALUES(irc_const_index(b, 0)), limits);
  return irc_converted_to_vector(conversion, op, mask);
}

// An index outside the shape gives poison, and not undefined behaviour, so it is clamped.
static IrcView view_at(IrcConversion *conversion, IrcVector *vector, IrcMixedList position) {
  IrcBuilder *b = &conversion->builder;
  IrcView view = irc_view(conversion, vector);
  IrcValues indices = irc_mixed_values(b, position.numbers, position.values);
  for (size_t dim = 0; dim < indices.count; dim++) {
    int64_t last = vector->type->shape.items[dim] - 1, known;
    IrcValue *index = indices.items[dim];
    if (!irc_match_int(index, &known)) index = irc_arith_minui(b, index, irc_const_index(b, last));
    else if (known < 0 || known > last) index = irc_const_index(b, last);
    view = irc_shifted_view(conversion, view, dim, index);
  }
  return view;
}

static IrcStatus convert_extract(IrcConversion *conversion, IrcOp *op) {
  IrcView from = view_at(conversion, irc_vector_of(conversion, op->operands[0]),
                         irc_mixed_list(op, IRC_VECTOR_EXTRACT_DYNAMIC_POSITION, IRC_VECTOR_EXTRACT_STATIC_POSITION));
  return irc_converted_to_vector(conversion, op,
                                 irc_part_of_vector(conversion, from.vector, irc_result(op)->type, from.start));
}

static IrcStatus insert_at(IrcConversion *conversion, IrcOp *op, IrcView to) {
  IrcView from = operand_view(conversion, op, 0);
  irc_copy_lanes(conversion, from.vector->type->shape, irc_view_of_rank(conversion, to, from.strides.count), from);
  return irc_converted_to_vector(conversion, op, to.vector);
}

static IrcStatus convert_insert(IrcConversion *conversion, IrcOp *op) {
  IrcMixedList position = irc_mixed_list(op, IRC_VECTOR_INSERT_DYNAMIC_POSITION, IRC_VECTOR_INSERT_STATIC_POSITION);
  return insert_at(conversion, op,
                   view_at(conversion, irc_editable_vector(conversion, irc_vector_insert_dest(op)), position));
}

static IrcView view_at_offsets(IrcConversion *conversion, IrcVector *vector, const IrcAttr *offsets) {
  return view_at(conversion, vector, (IrcMixedList){.numbers = irc_vector_positions(conversion->ctx, offsets)});
}

static IrcStatus convert_extract_slice(IrcConversion *conversion, IrcOp *op) {
  IrcVector *source = irc_vector_of(conversion, op->operands[0]);
  return converted_to_copy(conversion, op,
                           view_at_offsets(conversion, source, irc_vector_extract_strided_slice_offsets(op)));
}

static IrcStatus convert_insert_slice(IrcConversion *conversion, IrcOp *op) {
  IrcVector *result = irc_editable_vector(conversion, irc_vector_insert_strided_slice_dest(op));
  return insert_at(conversion, op, view_at_offsets(conversion, result, irc_vector_insert_strided_slice_offsets(op)));
}

// One with a first dimension, even if the vector has rank 0.
static IrcView rows_of(IrcConversion *conversion, IrcVector *vector) {
  return (irc_type_rank(vector->type) ? irc_view : irc_flat_view)(conversion, vector);
}

static int64_t row_count(const IrcType *vector) { return irc_type_rank(vector) ? vector->shape.items[0] : 1; }

static void shuffle_by_table(IrcConversion *conversion, const IrcOp *op, IrcInts picks, IrcView to) {
  IrcContext *ctx = conversion->ctx;
  int64_t first_rows = row_count(op->operands[0]->type), all_rows = first_rows + row_count(op->operands[1]->type);
  IrcView both =
      irc_view(conversion, irc_new_vector(conversion, irc_shuffle_type(ctx, to.vector->type, (size_t)all_rows)));
  for (size_t i = 0; i < 2; i++) {
    IrcView from = operand_view(conversion, op, i);
    irc_copy_lanes(conversion, from.vector->type->shape, shifted_by(conversion, both, 0, i ? first_rows : 0), from);
  }
  const IrcType *type = irc_vector_type(ctx, IRC_LIST_OF(IrcInts, int64_t, (int64_t)picks.count), ctx->index);
  IrcView table = irc_view(conversion, irc_constant_vector(conversion, irc_dense_ints_attr(ctx, type, picks)));
  table = irc_mapped_view(conversion, table, IRC_LIST_OF(IrcInts, int64_t, 0), to.strides.count);
  IrcValue *zero = irc_const_index(&conversion->builder, 0);
  for (IrcWalk w = irc_walk(conversion, to.vector->type->shape, NULL); irc_step(&w);) {
    IrcView from = irc_shifted_view(conversion, both, 0, irc_read(&w, table));
    from.strides = irc_values_copy(ctx, from.strides);
    from.strides.items[0] = zero;
    irc_write(&w, to, irc_read(&w, from));
  }
}

static IrcStatus convert_shuffle(IrcConversion *conversion, IrcOp *op) {
  IrcView to = irc_view(conversion, irc_new_vector(conversion, irc_result(op)->type));
  IrcInts mask = irc_vector_shuffle_mask(op), picks = {0};
  IrcInts row = irc_trailing_shape(conversion->ctx, to.vector->type, 1).sizes;
  int64_t first_rows = row_count(op->operands[0]->type);
  for (size_t i = 0; i < mask.count; i++)
    IRC_PUSH(&conversion->ctx->scratch, &picks, mask.items[i] == IRC_POISON_POSITION ? 0 : mask.items[i]);
  if (picks.count > LONGEST_WRITTEN_SHUFFLE) shuffle_by_table(conversion, op, picks, to);
  for (size_t i = 0; picks.count <= LONGEST_WRITTEN_SHUFFLE && i < picks.count; i++) {
    bool is_second = picks.items[i] >= first_rows;
    IrcView from = rows_of(conversion, irc_vector_of(conversion, op->operands[is_second]));
    from = irc_view_of_rank(conversion, shifted_by(conversion, from, 0, picks.items[i] - is_second * first_rows),
                            row.count);
    irc_copy_lanes(conversion, row, irc_view_of_rank(conversion, shifted_by(conversion, to, 0, (int64_t)i), row.count),
                   from);
  }
  return irc_converted_to_vector(conversion, op, to.vector);
}

static IrcView every_other_lane(IrcConversion *conversion, IrcVector *vector, size_t first) {
  IrcView view = shifted_by(conversion, irc_flat_view(conversion, vector), 0, (int64_t)first);
  view.strides.items[0] = irc_const_index(&conversion->builder, 2);
  return view;
}

static IrcStatus convert_interleave(IrcConversion *conversion, IrcOp *op) {
  IrcVector *result = irc_new_vector(conversion, irc_result(op)->type);
  int64_t count = irc_element_count(op->operands[0]->type);
  for (size_t i = 0; i < 2; i++) {
    IrcView from = irc_flat_view(conversion, irc_vector_of(conversion, op->operands[i]));
    irc_copy_lanes(conversion, (IrcInts){&count, 1, 0}, every_other_lane(conversion, result, i), from);
  }
  return irc_converted_to_vector(conversion, op, result);
}

static IrcStatus convert_deinterleave(IrcConversion *conversion, IrcOp *op) {
  IrcVector *results[2];
  int64_t count = irc_element_count(irc_result(op)->type);
  for (size_t i = 0; i < IRC_COUNT(results); i++) {
    IrcView from = every_other_lane(conversion, irc_vector_of(conversion, op->operands[0]), i);
    results[i] = irc_new_vector(conversion, irc_result(op)->type);
    irc_copy_lanes(conversion, (IrcInts){&count, 1, 0}, irc_flat_view(conversion, results[i]), from);
  }
  return irc_converted_to_vectors(conversion, op, results);
}

static IrcStatus convert_transpose(IrcConversion *conversion, IrcOp *op) {
  IrcView source = operand_view(conversion, op, 0), from = {.vector = source.vector};
  IrcInts permutation = irc_vector_transpose_permutation(op);
  for (size_t dim = 0; dim < permutation.count; dim++)
    IRC_PUSH(&conversion->ctx->scratch, &from.strides, source.strides.items[permutation.items[dim]]);
  return converted_to_copy(conversion, op, from);
}

static IrcStatus convert_shape_cast(IrcConversion *conversion, IrcOp *op) {
  IrcVector *source = irc_vector_of(conversion, op->operands[0]);
  return irc_converted_to_vector(conversion, op,
                                 irc_part_of_vector(conversion, source, irc_result(op)->type, IRC_NO_VALUES));
}

IrcConverter *const irc_vector_shape_converters[IRC_OP_COUNT] = {
    [IRC_OP_ARITH_CONSTANT] = convert_constant,
    [IRC_OP_UB_POISON] = convert_poison,
    [IRC_OP_VECTOR_BROADCAST] = convert_broadcast,
    [IRC_OP_VECTOR_FROM_ELEMENTS] = convert_from_elements,
    [IRC_OP_VECTOR_TO_ELEMENTS] = convert_to_elements,
    [IRC_OP_VECTOR_STEP] = convert_step,
    [IRC_OP_VECTOR_CONSTANT_MASK] = convert_mask,
    [IRC_OP_VECTOR_CREATE_MASK] = convert_mask,
    [IRC_OP_VECTOR_EXTRACT] = convert_extract,
    [IRC_OP_VECTOR_INSERT] = convert_insert,
    [IRC_OP_VECTOR_EXTRACT_STRIDED_SLICE] = convert_extract_slice,
    [IRC_OP_VECTOR_INSERT_STRIDED_SLICE] = convert_insert_slice,
    [IRC_OP_VECTOR_SHUFFLE] = convert_shuffle,
    [IRC_OP_VECTOR_INTERLEAVE] = convert_interleave,
    [IRC_OP_VECTOR_DEINTERLEAVE] = convert_deinterleave,
    [IRC_OP_VECTOR_TRANSPOSE] = convert_transpose,
    [IRC_OP_VECTOR_SHAPE_CAST] = convert_shape_cast,
    [IRC_OP_VECTOR_BITCAST] = irc_convert_vector_bitcast,
    [IRC_OP_VECTOR_PRINT] = irc_convert_vector_print,
};
