// The casts that a partial conversion to the llvm dialect leaves: between a memref and its descriptor, a complex
// number and a struct, an n-D vector and an array of 1-D ones, index and i64, and their kin. Both sides are seen as
// lists of leaves, which must match one to one.
#include "compiler/dialect/tensor_ops.h"
#include "compiler/dialect/vector/vector.h"
#include "compiler/lower/llvm/lowering.h"

// The rows of a vector of rank 2 or more, and the members of a tuple.
static IrcTypes children_of(IrcContext *ctx, const IrcType *type) {
  IrcTypes rows = {0};
  if (!irc_is_vector(type)) return type->members;
  const IrcType *row = irc_vector_of_shape(ctx, irc_trailing_shape(ctx, type, 1), type->element);
  for (int64_t i = 0; i < type->shape.items[0]; i++) IRC_PUSH(&ctx->scratch, &rows, row);
  return rows;
}

static bool has_children(const IrcType *type) {
  if (!irc_is_vector(type)) return irc_is_tuple(type);
  return irc_type_rank(type) > 1 && !type->scalable && (uint64_t)irc_element_count(type) <= IRC_MAX_MEMBERS;
}

static void add_leaf_types(IrcContext *ctx, IrcTypes *leaves, IrcTypes types) {
  for (size_t i = 0; i < types.count; i++) {
    const IrcType *type = types.items[i];
    if (has_children(type)) add_leaf_types(ctx, leaves, children_of(ctx, type));
    else if (irc_is_aggregate(type)) add_leaf_types(ctx, leaves, irc_part_types(ctx, type));
    else IRC_PUSH(&ctx->scratch, leaves, type);
  }
}

static void add_leaves(IrcBuilder *b, IrcValues *leaves, IrcValue *value) {
  const IrcType *type = value->type;
  if (has_children(type)) {
    IrcTypes children = children_of(b->ctx, type);
    for (size_t i = 0; i < children.count; i++)
      add_leaves(b, leaves,
                 irc_is_tuple(type)
                     ? irc_tuple_member(b, value, i)
                     : irc_vector_extract(b, value, IRC_NO_VALUES, IRC_INTS((int64_t)i), children.items[i]));
  } else if (irc_is_aggregate(type)) {
    IrcValues parts = irc_results(irc_low_regroup(b, IRC_VALUES(value), irc_part_types(b->ctx, type)));
    IRC_PUSH_ALL(&b->ctx->scratch, leaves, parts);
  } else {
    IRC_PUSH(&b->ctx->scratch, leaves, value);
  }
}

static bool is_address(const IrcType *type) { return irc_is_low_ptr(type) || irc_is_function(type); }

// The llvm dialect has no index, and no float below 16 bits.
static bool stands_for(const IrcType *integer, const IrcType *type) {
  if (!irc_is_signless(integer)) return false;
  return irc_is_index(type) || (integer->width == type->width && type->width <= 8);
}

static bool leaves_match(const IrcType *a, const IrcType *b) {
  if (irc_is_vector(a) && irc_is_vector(b))
    return irc_element_count(a) == irc_element_count(b) && irc_type_rank(a) <= 1 && irc_type_rank(b) <= 1 &&
           !a->scalable && !b->scalable && leaves_match(a->element, b->element);
  if (irc_is_ranked_tensor(a) && irc_is_ranked_tensor(b))
    return irc_ints_equal(a->shape, b->shape) && irc_is_integer(a->element) && irc_is_integer(b->element) &&
           leaves_match(a->element, b->element);
  if (irc_is_integer(a) && irc_is_integer(b)) return a->width == b->width;
  if (irc_is_number(a) && irc_is_number(b)) return a == b || stands_for(a, b) || stands_for(b, a);
  return is_address(a) && is_address(b);
}

static IrcValue *adapt(IrcBuilder *b, IrcValue *value, const IrcType *type) {
  const IrcType *from = irc_scalar_of(value->type), *to = irc_scalar_of(type);
  if (value->type == type) return value;
  if (irc_is_tensor(type)) return irc_tensor_bitcast(b, value, type);
  if (irc_is_vector(type) && (from->signedness || to->signedness)) {
    IrcValue *row = irc_vector_shape_cast(b, value, irc_vector_type(b->ctx, IRC_INTS(irc_element_count(type)), from));
    IrcValues lanes = {0};
    for (int64_t i = 0; i < irc_element_count(type); i++)
      IRC_PUSH(&b->ctx->scratch, &lanes, adapt(b, irc_llvm_lane(b, row, i), to));
    return irc_vector_from_elements(b, lanes, type);
  }
  if (irc_type_rank(type) != irc_type_rank(value->type))
    return adapt(b, irc_vector_shape_cast(b, value, irc_with_element(b->ctx, type, from)), type);
  if (irc_is_index(from) || irc_is_index(to)) return irc_arith_index_cast(b, value, type);
  return (irc_is_float(from) || irc_is_float(to) ? irc_arith_bitcast : irc_low_cast)(b, value, type);
}

// Takes the leaves that it needs from the front of *leaves.
static IrcValue *assemble(IrcBuilder *b, IrcValues *leaves, const IrcType *type) {
  if (!has_children(type) && !irc_is_aggregate(type)) {
    IrcValue *leaf = leaves->items[0];
    *leaves = irc_values_from(*leaves, 1);
    return adapt(b, leaf, type);
  }
  IrcTypes types = irc_is_aggregate(type) ? irc_part_types(b->ctx, type) : children_of(b->ctx, type);
  IrcValues children = {0};
  for (size_t i = 0; i < types.count; i++) IRC_PUSH(&b->ctx->scratch, &children, assemble(b, leaves, types.items[i]));
  if (irc_is_aggregate(type)) return irc_result(irc_low_regroup(b, children, IRC_TYPES(type)));
  if (irc_is_tuple(type)) return irc_tuple_of(b, children);
  IrcValue *vector = irc_llvm_int(b, type, 0);
  for (size_t i = 0; i < children.count; i++)
    vector = irc_vector_insert(b, children.items[i], vector, IRC_NO_VALUES, IRC_INTS((int64_t)i));
  return vector;
}

// In MLIR's bare-pointer convention, a memref whose type says all but its address is just that.
static bool is_bare(const IrcType *memref, const IrcType *pointer) {
  return irc_is_low_ptr(pointer) && memref->is_strided && irc_has_static_shape(memref) &&
         memref->offset != IRC_DYNAMIC && !irc_count_dynamic(memref->strides);
}

static IrcValue *cast_bare(IrcBuilder *b, IrcValue *value, const IrcType *type) {
  if (is_bare(type, value->type)) return irc_llvm_view(b, value, type);
  if (!is_bare(value->type, type)) return NULL;
  IrcValues parts = {0};
  add_leaves(b, &parts, value);
  return adapt(b, parts.items[IRC_PART_ALIGNED], type);
}

IrcStatus irc_llvm_lower_unrealized_cast(IrcBuilder *b, IrcOp *op) {
  IrcContext *ctx = b->ctx;
  IrcValue *bare =
      op->operand_count == 1 && op->result_count == 1 ? cast_bare(b, op->operands[0], irc_result(op)->type) : NULL;
  if (bare) return irc_lowered_to(b, op, IRC_VALUES(bare));
  IrcTypes from = {0}, to = {0};
  add_leaf_types(ctx, &from, irc_types_of(ctx, irc_operands(op)));
  add_leaf_types(ctx, &to, irc_types_of(ctx, irc_results(op)));
  if (from.count != to.count) return IRC_OK;
  for (size_t i = 0; i < from.count; i++)
    if (!leaves_match(from.items[i], to.items[i])) return IRC_OK;
  IrcValues leaves = {0}, results = {0};
  for (size_t i = 0; i < op->operand_count; i++) add_leaves(b, &leaves, op->operands[i]);
  for (size_t i = 0; i < op->result_count; i++)
    IRC_PUSH(&ctx->scratch, &results, assemble(b, &leaves, op->results[i]->type));
  return irc_lowered_to(b, op, results);
}
