// The rules that vector.ops declares, and the shapes that ops derive from their operands.
#include "compiler/dialect/vector/vector.h"

#include "compiler/dialect/arith/build.h"
#include "compiler/dialect/builtin_ops.h"
#include "compiler/dialect/low/low.h"
#include "compiler/ir/diagnostic.h"

static const char PARALLEL[] = "#vector.iterator_type<parallel>", REDUCTION[] = "#vector.iterator_type<reduction>";

bool irc_is_printable(const IrcType *type) { return irc_is_number(type) || irc_is_vector(type); }
bool irc_is_dimensioned_vector(const IrcType *type) { return irc_is_vector(type) && irc_type_rank(type); }
bool irc_is_flat_vector(const IrcType *type) { return irc_is_vector(type) && irc_type_rank(type) == 1; }
bool irc_is_float_vector(const IrcType *type) { return irc_is_vector(type) && irc_is_float(type->element); }
bool irc_is_index_vector(const IrcType *type) { return irc_is_vector(type) && irc_is_integer_or_index(type->element); }
bool irc_is_mask_vector(const IrcType *type) { return irc_is_vector(type) && irc_is_i1(type->element); }
bool irc_is_vector_base(const IrcType *type) { return irc_is_ranked_memref(type) || irc_is_ranked_tensor(type); }

bool irc_vector_iterator_reduces(const IrcAttr *iterator) { return irc_str_is(iterator->bytes, REDUCTION); }

static bool is_iterator(const IrcAttr *attr) {
  return attr->kind == IRC_ATTR_OPAQUE && (irc_str_is(attr->bytes, PARALLEL) || irc_vector_iterator_reduces(attr));
}

const IrcAttr *irc_vector_iterator_attr(IrcContext *ctx, bool is_reduction) {
  return irc_intern_attr(ctx,
                         &(IrcAttr){.kind = IRC_ATTR_OPAQUE, .bytes = irc_str(is_reduction ? REDUCTION : PARALLEL)});
}

bool irc_is_vector_positions_attr(const IrcAttr *attr) { return irc_attr_is_array_of(attr, irc_is_i64_attr); }
bool irc_is_vector_flags_attr(const IrcAttr *attr) { return irc_attr_is_array_of(attr, irc_is_bool_attr); }
bool irc_is_vector_iterators_attr(const IrcAttr *attr) { return irc_attr_is_array_of(attr, is_iterator); }

IrcInts irc_vector_positions(IrcContext *ctx, const IrcAttr *array) {
  IrcInts numbers = {0};
  for (size_t i = 0; i < array->items.count; i++)
    IRC_PUSH(&ctx->scratch, &numbers, irc_attr_int(array->items.items[i]));
  return numbers;
}

int64_t irc_combining_as_atomic(int64_t kind, const IrcType *element) {
  static const struct {
    int64_t of_integers, of_floats;
  } kinds[] = {
      [IRC_COMBINING_ADD] = {IRC_ATOMIC_ADDI, IRC_ATOMIC_ADDF},
      [IRC_COMBINING_MUL] = {IRC_ATOMIC_MULI, IRC_ATOMIC_MULF},
      [IRC_COMBINING_MINUI] = {IRC_ATOMIC_MINU, -1},
      [IRC_COMBINING_MINSI] = {IRC_ATOMIC_MINS, -1},
      [IRC_COMBINING_MAXUI] = {IRC_ATOMIC_MAXU, -1},
      [IRC_COMBINING_MAXSI] = {IRC_ATOMIC_MAXS, -1},
      [IRC_COMBINING_AND] = {IRC_ATOMIC_ANDI, -1},
      [IRC_COMBINING_OR] = {IRC_ATOMIC_ORI, -1},
      [IRC_COMBINING_XOR] = {IRC_ATOMIC_XORI, -1},
      [IRC_COMBINING_MINNUMF] = {-1, IRC_ATOMIC_MINNUMF},
      [IRC_COMBINING_MAXNUMF] = {-1, IRC_ATOMIC_MAXNUMF},
      [IRC_COMBINING_MINIMUMF] = {-1, IRC_ATOMIC_MINIMUMF},
      [IRC_COMBINING_MAXIMUMF] = {-1, IRC_ATOMIC_MAXIMUMF},
  };
  return irc_is_float(element) ? kinds[kind].of_floats : irc_is_number(element) ? kinds[kind].of_integers : -1;
}

IrcValue *irc_broadcast_like(IrcBuilder *b, IrcValue *value, const IrcType *like) {
  if (irc_is_vector(value->type) || !irc_is_vector(like)) return value;
  return irc_vector_broadcast(b, value, irc_with_element(b->ctx, like, value->type));
}

IrcValue *irc_reduction_start(IrcBuilder *b, int64_t kind, const IrcType *element) {
  return irc_neutral_value(b, irc_combining_as_atomic(kind, element), element);
}

void irc_take_dimension(IrcContext *ctx, IrcVectorShape *shape, const IrcType *vector, size_t dim) {
  if (irc_is_scalable_dim(vector, dim) && shape->sizes.count < 64) shape->scalable |= UINT64_C(1) << shape->sizes.count;
  IRC_PUSH(&ctx->scratch, &shape->sizes, vector->shape.items[dim]);
}

IrcVectorShape irc_trailing_shape(IrcContext *ctx, const IrcType *type, size_t first) {
  IrcVectorShape shape = {0};
  for (size_t dim = first; irc_is_vector(type) && dim < irc_type_rank(type); dim++)
    irc_take_dimension(ctx, &shape, type, dim);
  return shape;
}

const IrcType *irc_vector_of_shape(IrcContext *ctx, IrcVectorShape shape, const IrcType *element) {
  return irc_intern_type(
      ctx, &(IrcType){.kind = IRC_TYPE_VECTOR, .element = element, .shape = shape.sizes, .scalable = shape.scalable});
}

const IrcType *irc_derive_interleaved(IrcContext *ctx, const IrcType *source) {
  if (!irc_is_vector(source)) return NULL;
  IrcVectorShape shape = irc_trailing_shape(ctx, source, 0);
  if (!shape.sizes.count) IRC_PUSH(&ctx->scratch, &shape.sizes, 1);
  if (!irc_checked_mul(IRC_LAST(shape.sizes), 2, &IRC_LAST(shape.sizes))) return NULL;
  return irc_vector_of_shape(ctx, shape, source->element);
}

const IrcType *irc_derive_deinterleaved(IrcContext *ctx, const IrcType *source) {
  if (!irc_is_dimensioned_vector(source) || IRC_LAST(source->shape) % 2) return NULL;
  IrcVectorShape shape = irc_trailing_shape(ctx, source, 0);
  IRC_LAST(shape.sizes) /= 2;
  return irc_vector_of_shape(ctx, shape, source->element);
}

const IrcType *irc_outerproduct_type(IrcContext *ctx, const IrcType *lhs, const IrcType *rhs) {
  if (!irc_is_flat_vector(lhs)) return NULL;
  if (rhs == lhs->element) return lhs;
  if (!irc_is_flat_vector(rhs) || rhs->element != lhs->element) return NULL;
  IrcVectorShape shape = irc_trailing_shape(ctx, lhs, 0);
  irc_take_dimension(ctx, &shape, rhs, 0);
  return irc_vector_of_shape(ctx, shape, lhs->element);
}

const IrcType *irc_shuffle_type(IrcContext *ctx, const IrcType *v1, size_t length) {
  if (!irc_is_vector(v1) || !length) return NULL;
  IrcVectorShape shape = {0};
  IRC_PUSH(&ctx->scratch, &shape.sizes, (int64_t)length);
  for (size_t dim = 1; dim < irc_type_rank(v1); dim++) irc_take_dimension(ctx, &shape, v1, dim);
  return irc_vector_of_shape(ctx, shape, v1->element);
}

static bool take_iterator(IrcContext *ctx, IrcVectorShape *shape, const IrcOp *op, size_t operand, size_t iterator) {
  IrcAffines exprs = irc_vector_contract_indexing_maps(op)->items.items[operand]->exprs;
  for (size_t dim = 0; dim < exprs.count; dim++) {
    if (exprs.items[dim]->value != (int64_t)iterator) continue;
    irc_take_dimension(ctx, shape, op->operands[operand]->type, dim);
    return true;
  }
  return false;
}

const IrcType *irc_contraction_space(IrcContext *ctx, const IrcOp *op) {
  IrcVectorShape shape = {0};
  for (size_t i = 0; i < irc_vector_contract_iterator_types(op)->items.count; i++)
    if (!take_iterator(ctx, &shape, op, IRC_VECTOR_CONTRACT_LHS, i) &&
        !take_iterator(ctx, &shape, op, IRC_VECTOR_CONTRACT_RHS, i))
      return NULL;
  return irc_vector_of_shape(ctx, shape, irc_i1_type(ctx));
}

IrcTransfer irc_transfer_of(const IrcOp *op) {
  if (op->id == IRC_OP_VECTOR_TRANSFER_READ)
    return (IrcTransfer){irc_vector_transfer_read_base(op),
                         irc_result(op),
                         irc_vector_transfer_read_mask(op),
                         irc_vector_transfer_read_indices(op),
                         irc_vector_transfer_read_permutation_map(op),
                         irc_vector_transfer_read_in_bounds(op)};
  return (IrcTransfer){irc_vector_transfer_write_base(op),
                       irc_vector_transfer_write_value_to_store(op),
                       irc_vector_transfer_write_mask(op),
                       irc_vector_transfer_write_indices(op),
                       irc_vector_transfer_write_permutation_map(op),
                       irc_vector_transfer_write_in_bounds(op)};
}

const IrcAttr *irc_minor_identity_map(IrcContext *ctx, const IrcType *base, const IrcType *vector) {
  size_t rank = irc_type_rank(base), inner_rank = irc_is_vector(base->element) ? irc_type_rank(base->element) : 0;
  if (!rank && irc_ints_equal(vector->shape, IRC_LIST_OF(IrcInts, int64_t, 1)) && !inner_rank)
    return irc_map_attr(ctx, 0, 0, IRC_LIST_OF(IrcAffines, const IrcAffine *, irc_affine_constant(ctx, 0)));
  if (irc_type_rank(vector) < inner_rank || irc_type_rank(vector) - inner_rank > rank) return NULL;
  IrcAffines results = {0};
  for (size_t dim = rank - (irc_type_rank(vector) - inner_rank); dim < rank; dim++)
    IRC_PUSH(&ctx->scratch, &results, irc_affine_dim(ctx, dim));
  return irc_map_attr(ctx, rank, 0, results);
}

IrcInts irc_transfer_mask_dims(IrcContext *ctx, const IrcAttr *map) {
  IrcInts dims = {0};
  for (size_t source = 0; source < map->dim_count; source++)
    for (size_t dim = 0; dim < map->exprs.count; dim++)
      if (map->exprs.items[dim] == irc_affine_dim(ctx, source)) IRC_PUSH(&ctx->scratch, &dims, (int64_t)dim);
  return dims;
}

const IrcType *irc_transfer_mask_type(IrcContext *ctx, const IrcAttr *map, const IrcType *vector) {
  IrcInts dims = irc_transfer_mask_dims(ctx, map);
  IrcVectorShape shape = {0};
  for (size_t i = 0; i < dims.count; i++) irc_take_dimension(ctx, &shape, vector, (size_t)dims.items[i]);
  if (!dims.count) IRC_PUSH(&ctx->scratch, &shape.sizes, 1);
  return irc_vector_of_shape(ctx, shape, irc_i1_type(ctx));
}

IrcStatus irc_vector_vscale_support(IrcContext *ctx, const IrcOp *op) {
  return irc_op_error(ctx, op, "cannot be compiled: C99 has no scalable vectors");
}
