// The ops that move vectors to and from memrefs. Memory that is masked off or out of bounds is never touched.
#include "compiler/dialect/memref_ops.h"
#include "compiler/dialect/scf/build.h"
#include "compiler/dialect/tensor/tensor.h"
#include "compiler/lower/vector/vectors.h"

// A memref seen as one of scalars, with the dimensions of a vector element after its own.
typedef struct {
  IrcView view;  // From the element at the op's indices.
  IrcValues sizes;
} Memory;

// The views are over the dimensions of the vector.
typedef struct {
  IrcView memory, vector;
  IrcValues limits;  // A lane is left out if an index is not below its limit, which may be null,
  IrcView mask;      // or if this has a vector, and is false.
  IrcView others;    // For a read: the lanes that are left out.
} Access;

static IrcValue *known_or(IrcBuilder *b, int64_t known, IrcValue *value) {
  return known == IRC_DYNAMIC ? value : irc_const_index(b, known);
}

static Memory memory_at(IrcConversion *conversion, IrcValue *memref, IrcValues indices) {
  IrcContext *ctx = conversion->ctx;
  IrcBuilder *b = &conversion->builder;
  const IrcType *type = memref->type;
  IrcView element = irc_view(conversion, irc_new_vector(conversion, type->element));
  size_t rank = irc_type_rank(type);
  IrcOp *metadata = irc_metadata_of(b, memref);
  IrcValues parts = irc_memref_extract_strided_metadata_sizes_and_strides(metadata);
  IrcValue *lanes = irc_const_index(b, irc_element_count(element.vector->type));
  IrcValue *offset = known_or(b, type->offset, irc_memref_extract_strided_metadata_offset(metadata));
  Memory memory = {.view.pointer = irc_low_data(b, memref, irc_low_ptr_type(ctx, irc_scalar_of(type->element)))};
  if (type->offset) memory.view.start = irc_values_copy(ctx, IRC_VALUES(offset, lanes));
  for (size_t dim = 0; dim < rank; dim++) {
    IrcValue *stride = known_or(b, type->strides.items[dim], parts.items[rank + dim]);
    IRC_PUSH(&ctx->scratch, &memory.view.strides, irc_multiply_indices(b, stride, lanes));
    IRC_PUSH(&ctx->scratch, &memory.sizes, known_or(b, type->shape.items[dim], parts.items[dim]));
    memory.view = irc_shifted_view(conversion, memory.view, dim, indices.items[dim]);
  }
  IRC_PUSH_ALL(&ctx->scratch, &memory.view.strides, element.strides);
  return memory;
}

// Along the last dimensions of `memory`, with every lane.
static Access access_to(IrcConversion *conversion, IrcView memory, IrcVector *vector) {
  size_t rank = irc_type_rank(vector->type);
  Access access = {.memory = irc_view_of_rank(conversion, memory, rank)};
  access.vector = irc_view(conversion, vector);
  access.limits = irc_values(IRC_NEW_ARRAY(&conversion->ctx->scratch, IrcValue *, rank), rank);
  return access;
}

static void add_limit(IrcBuilder *b, Access *access, size_t dim, IrcValue *limit) {
  int64_t known;
  IrcValue **own = &access->limits.items[dim];
  if (irc_match_int(limit, &known) && known >= access->vector.vector->type->shape.items[dim]) return;
  *own = *own ? irc_arith_minsi(b, *own, limit) : limit;
}

// Dimension i of the mask runs along `dims[i]`.
static void add_mask(IrcConversion *conversion, Access *access, IrcValue *value, IrcInts dims) {
  IrcVector *mask = irc_vector_of(conversion, value);
  if (mask->splat && irc_is_int_constant(mask->splat, -1)) return;
  if (mask->limits.count != dims.count || !dims.count)
    access->mask = irc_mapped_view(conversion, irc_view(conversion, mask), dims, access->limits.count);
  for (size_t i = 0; !access->mask.vector && i < dims.count; i++)
    add_limit(&conversion->builder, access, (size_t)dims.items[i], mask->limits.items[i]);
}

static bool has_limits(Access access) {
  for (size_t dim = 0; dim < access.limits.count; dim++)
    if (access.limits.items[dim]) return true;
  return false;
}

// How many lanes of a piece are within the limits. It may be negative, or more than the piece has.
static IrcValue *count_within(IrcWalk *w, IrcValues limits) {
  IrcBuilder *b = &w->b;
  IrcValue *last = IRC_LAST(limits), *zero = irc_const_index(b, 0), *start = IRC_LAST(w->position);
  if (last && !irc_is_int_constant(start, 0)) last = irc_arith_maxsi(b, last, zero);
  IrcValue *count = last ? irc_subtract_indices(b, last, start) : irc_const_index(b, w->width);
  IrcValue *has_row = irc_is_within(b, w->position, irc_values_slice(limits, 0, limits.count - 1));
  return has_row ? irc_arith_select(b, has_row, count, zero) : count;
}

// Moves the lane at `terms` if `is_wanted`, and then runs on in the builder that it returns.
static IrcBuilder move_lane_if(IrcWalk *w, Access access, IrcValue *is_wanted, IrcValues terms) {
  bool reads = access.others.vector != NULL;
  IrcValue *lane = irc_read(w, reads ? access.others : access.vector), *pointer = access.memory.pointer;
  IrcBuilder then;
  IrcOp *branch = irc_begin_if(&w->b, is_wanted, reads ? IRC_TYPES(lane->type) : IRC_NO_TYPES, &then);
  if (reads) {
    IrcBuilder otherwise = irc_begin_block(&w->b, irc_scf_if_else_region(branch), IRC_NO_TYPES);
    irc_scf_yield(&otherwise, IRC_VALUES(lane));
    then.before = irc_scf_yield(&then, IRC_VALUES(irc_low_load(&then, pointer, terms)));
    irc_write(w, access.vector, irc_result(branch));
  } else {
    irc_low_store(&then, lane, pointer, terms);
    then.before = irc_scf_yield(&then, IRC_NO_VALUES);
  }
  return then;
}

static void move_some_lanes(IrcConversion *conversion, Access access) {
  const IrcType *type = access.vector.vector->type;
  bool reads = access.others.vector != NULL;
  bool takes_pieces =
      !access.mask.vector && irc_has_adjacent_lanes(access.memory) && (!reads || irc_can_read_pieces(access.others));
  for (IrcWalk w = irc_walk(conversion, type->shape, takes_pieces ? type->element : NULL); irc_step(&w);) {
    IrcValues terms = irc_lane_terms(&w, access.memory);
    if (w.width > 1) {
      IrcValue *count = count_within(&w, access.limits), *piece = irc_read(&w, reads ? access.others : access.vector);
      if (reads)
        irc_write(&w, access.vector, irc_low_load_lanes(&w.b, access.memory.pointer, terms, count, piece, piece->type));
      else irc_low_store_lanes(&w.b, piece, access.memory.pointer, terms, count);
      continue;
    }
    IrcValue *is_within = irc_is_within(&w.b, w.position, access.limits);
    IrcValue *is_set = access.mask.vector ? irc_read(&w, access.mask) : NULL;
    move_lane_if(&w, access,
                 is_within && is_set ? irc_arith_andi(&w.b, is_within, is_set)
                 : is_set            ? is_set
                                     : is_within,
                 terms);
  }
}

static IrcStatus converted_to_access(IrcConversion *conversion, IrcOp *op, Access access) {
  IrcInts shape = access.vector.vector->type->shape;
  if (access.mask.vector || has_limits(access)) move_some_lanes(conversion, access);
  else if (op->result_count) irc_copy_lanes(conversion, shape, access.vector, access.memory);
  else irc_copy_lanes(conversion, shape, access.memory, access.vector);
  return irc_converted_to_vector(conversion, op, access.vector.vector);
}

// The vector that a read fills, or else that of `stored`.
static IrcVector *moved_vector(IrcConversion *conversion, const IrcOp *op, IrcValue *stored) {
  return op->result_count ? irc_new_vector(conversion, irc_result(op)->type) : irc_vector_of(conversion, stored);
}

// The memref and the indices are its last operands.
static IrcStatus convert_plain_access(IrcConversion *conversion, IrcOp *op) {
  size_t base = op->def->operand_count - 2u;
  IrcView memory = memory_at(conversion, op->operands[base], irc_segment(op, base + 1)).view;
  IrcVector *vector = moved_vector(conversion, op, op->operands[0]);
  if (!memory.strides.count) memory.strides = irc_flat_view(conversion, NULL).strides;
  return converted_to_access(conversion, op, access_to(conversion, memory, vector));
}

static bool is_made_of(const IrcType *vector, const IrcType *element) {
  IrcInts inner = element->shape;
  return irc_scalar_of(element) == vector->element &&
         (!inner.count ||
          irc_ints_equal(inner, (IrcInts){vector->shape.items + irc_type_rank(vector) - inner.count, inner.count, 0}));
}

static IrcStatus convert_transfer(IrcConversion *conversion, IrcOp *op) {
  IrcBuilder *b = &conversion->builder;
  IrcTransfer transfer = irc_transfer_of(op);
  if (!is_made_of(transfer.vector->type, transfer.base->type->element))
    return irc_op_error(
        b->ctx, op,
        "cannot be compiled: the elements of 'base' are not those, or the trailing dimensions, of the vector");
  Memory memory = memory_at(conversion, transfer.base, transfer.indices);
  Access access = access_to(conversion, memory.view, moved_vector(conversion, op, transfer.vector));
  for (size_t dim = 0; dim < transfer.map->exprs.count; dim++) {
    const IrcAffine *expr = transfer.map->exprs.items[dim];
    bool is_broadcast = expr->kind != IRC_AFFINE_DIM;
    access.memory.strides.items[dim] = is_broadcast ? irc_const_index(b, 0) : memory.view.strides.items[expr->value];
    if (is_broadcast || (transfer.in_bounds && irc_attr_int(transfer.in_bounds->items.items[dim]))) continue;
    add_limit(b, &access, dim,
              irc_subtract_indices(b, memory.sizes.items[expr->value], transfer.indices.items[expr->value]));
  }
  if (transfer.mask) add_mask(conversion, &access, transfer.mask, irc_transfer_mask_dims(b->ctx, transfer.map));
  if (op->result_count) {
    IrcView padding = irc_view(conversion, irc_vector_of(conversion, irc_vector_transfer_read_padding(op)));
    access.others = irc_view_of_rank(conversion, padding, access.limits.count);
  }
  return converted_to_access(conversion, op, access);
}

// For an op whose operands are the memref and its indices, and at the end the mask and the vector that is stored or
// passes through.
static Access masked_access(IrcConversion *conversion, const IrcOp *op) {
  IrcValue *last = IRC_LAST(irc_operands(op));
  IrcView memory = memory_at(conversion, op->operands[0], irc_segment(op, 1)).view;
  if (!memory.strides.count) memory.strides = irc_flat_view(conversion, NULL).strides;
  Access access = access_to(conversion, memory, moved_vector(conversion, op, last));
  if (op->result_count) access.others = irc_view(conversion, irc_vector_of(conversion, last));
  return access;
}

static IrcValue *mask_of(const IrcOp *op) { return op->operands[op->operand_count - 2]; }

static IrcStatus convert_masked_access(IrcConversion *conversion, IrcOp *op) {
  IrcInts dims = {0};
  if (irc_type_rank(mask_of(op)->type) > irc_max(1, irc_type_rank(op->operands[0]->type)))
    return irc_op_error(conversion->ctx, op, "cannot be compiled: its vector has more dimensions than its memref");
  Access access = masked_access(conversion, op);
  while (dims.count < access.limits.count) IRC_PUSH(&conversion->ctx->scratch, &dims, (int64_t)dims.count);
  add_mask(conversion, &access, mask_of(op), dims);
  return converted_to_access(conversion, op, access);
}

static IrcValues terms_along_row(IrcConversion *conversion, IrcView memory, IrcValue *index) {
  return irc_shifted_view(conversion, memory, memory.strides.count - 1, index).start;
}

static IrcStatus convert_indexed_access(IrcConversion *conversion, IrcOp *op) {
  IrcContext *ctx = conversion->ctx;
  Access access = masked_access(conversion, op);
  IrcView mask = irc_view(conversion, irc_vector_of(conversion, mask_of(op)));
  IrcView indices = irc_view(conversion, irc_vector_of(conversion, irc_vector_gather_indices(op)));
  for (IrcWalk w = irc_walk(conversion, mask.vector->type->shape, NULL); irc_step(&w);) {
    IrcValue *index = irc_read(&w, indices);
    index =
        irc_convert_int(&w.b, irc_with_signedness(&w.b, index, irc_signless_type(ctx, index->type)), ctx->index, true);
    move_lane_if(&w, access, irc_read(&w, mask), terms_along_row(conversion, access.memory, index));
  }
  return irc_converted_to_vector(conversion, op, access.vector.vector);
}

static IrcStatus convert_packed_access(IrcConversion *conversion, IrcOp *op) {
  IrcBuilder *b = &conversion->builder;
  Access access = masked_access(conversion, op);
  IrcView mask = irc_view(conversion, irc_vector_of(conversion, mask_of(op)));
  IrcValue *moved = irc_low_local(b, 1, irc_low_ptr_type(b->ctx, b->ctx->index)), *one = irc_const_index(b, 1);
  irc_set_name(moved, irc_str("moved"));
  irc_low_store(b, irc_const_index(b, 0), moved, IRC_NO_VALUES);
  for (IrcWalk w = irc_walk(conversion, mask.vector->type->shape, NULL); irc_step(&w);) {
    IrcValue *index = irc_low_load(&w.b, moved, IRC_NO_VALUES);
    IrcBuilder then = move_lane_if(&w, access, irc_read(&w, mask), terms_along_row(conversion, access.memory, index));
    irc_low_store(&then, irc_add_indices(&then, index, one), moved, IRC_NO_VALUES);
  }
  return irc_converted_to_vector(conversion, op, access.vector.vector);
}

IrcConverter *const irc_vector_memory_converters[IRC_OP_COUNT] = {
    [IRC_OP_MEMREF_LOAD] = convert_plain_access,        [IRC_OP_MEMREF_STORE] = convert_plain_access,
    [IRC_OP_VECTOR_LOAD] = convert_plain_access,        [IRC_OP_VECTOR_STORE] = convert_plain_access,
    [IRC_OP_VECTOR_TRANSFER_READ] = convert_transfer,   [IRC_OP_VECTOR_TRANSFER_WRITE] = convert_transfer,
    [IRC_OP_VECTOR_MASKEDLOAD] = convert_masked_access, [IRC_OP_VECTOR_MASKEDSTORE] = convert_masked_access,
    [IRC_OP_VECTOR_GATHER] = convert_indexed_access,    [IRC_OP_VECTOR_SCATTER] = convert_indexed_access,
    [IRC_OP_VECTOR_EXPANDLOAD] = convert_packed_access, [IRC_OP_VECTOR_COMPRESSSTORE] = convert_packed_access,
};
