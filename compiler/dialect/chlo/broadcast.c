// The shapes of the ops that broadcast.
#include "compiler/dialect/chlo/chlo.h"
#include "compiler/ir/loop_space.h"

// Null for the default, which aligns the last dimensions.
static const IrcAttr *chosen_dims(const IrcOp *op) {
  return op->id == IRC_OP_CHLO_BROADCAST_SELECT ? NULL : op->attrs[IRC_CHLO_BROADCAST_ADD_BROADCAST_DIMENSIONS];
}

size_t irc_chlo_broadcast_dim(const IrcOp *op, size_t operand, size_t dim) {
  size_t added = irc_type_rank(irc_result(op)->type) - irc_type_rank(op->operands[operand]->type);
  return added && chosen_dims(op) ? (size_t)irc_attr_ints(chosen_dims(op)).items[dim] : added + dim;
}

static bool check_ranks(IrcLoopSpace *space, const IrcOp *op) {
  size_t least = SIZE_MAX, most = 0;
  for (size_t i = 0; i < op->operand_count; i++) {
    least = irc_min(least, irc_type_rank(op->operands[i]->type));
    most = irc_max(most, irc_type_rank(op->operands[i]->type));
  }
  if (irc_type_rank(irc_result(op)->type) != most) irc_loops_error(space, "needs a result of rank %zu", most);
  if (!chosen_dims(op) || least == most || !least) return irc_loops_are_known(space);

  IrcInts dims = irc_attr_ints(chosen_dims(op));
  if (dims.count != least) irc_loops_error(space, "needs %zu broadcast_dimensions, but got %zu", least, dims.count);
  return irc_require_dims(space, "broadcast_dimensions", dims, most);
}

// What the operands have along one dimension of the result.
typedef struct {
  int64_t size;  // The static size that is not 1, or else 1.
  size_t dynamic_count;
} Extent;

static Extent *gather_extents(IrcLoopSpace *space, const IrcOp *op) {
  size_t rank = irc_type_rank(irc_result(op)->type);
  Extent *extents = IRC_NEW_ARRAY(&space->ctx->scratch, Extent, rank);
  for (size_t dim = 0; dim < rank; dim++) extents[dim].size = 1;

  for (size_t i = 0; i < op->operand_count; i++) {
    IrcInts shape = op->operands[i]->type->shape;
    for (size_t dim = 0; dim < shape.count; dim++) {
      Extent *extent = &extents[irc_chlo_broadcast_dim(op, i, dim)];
      int64_t size = shape.items[dim];
      if (size == IRC_DYNAMIC) extent->dynamic_count++;
      else if (extent->size == 1) extent->size = size;
      else if (size != 1 && size != extent->size)
        irc_loops_error(space, "cannot broadcast the sizes %lld and %lld", (long long)extent->size, (long long)size);
    }
  }
  return extents;
}

// A dynamic size that meets another size may or may not be a 1 that is repeated. No map says that, so the loops of such
// an op are left unknown, as if it had no rank.
void irc_chlo_broadcast_loops(IrcLoopSpace *space, const IrcOp *op) {
  if (!check_ranks(space, op)) return;
  const Extent *extents = gather_extents(space, op);

  IrcInts declared = irc_result(op)->type->shape;
  bool may_repeat = false;
  for (size_t dim = 0; dim < declared.count; dim++) {
    Extent extent = extents[dim];
    bool is_static = extent.size != 1 || !extent.dynamic_count;
    if (is_static && !irc_sizes_are_compatible(declared.items[dim], extent.size))
      irc_loops_error(space, "needs dimension %zu of its result to be %lld", dim, (long long)extent.size);
    may_repeat |= extent.dynamic_count + (extent.size != 1) > 1;
    irc_add_result_dim(space, is_static ? irc_constant_size(space, extent.size) : NULL);
  }
  space->is_unranked |= may_repeat;

  for (size_t i = 0; irc_loops_are_known(space) && i < op->operand_count; i++) {
    IrcInts shape = op->operands[i]->type->shape;
    if (!shape.count) space->operands[i] = IRC_NEW(&space->ctx->scratch, const IrcAffine *);
    for (size_t dim = 0; dim < shape.count; dim++) {
      const IrcAffine *loop = space->result.items[irc_chlo_broadcast_dim(op, i, dim)];
      irc_index_operand(space, i, dim, shape.items[dim] == 1 ? irc_affine_constant(space->ctx, 0) : loop);
    }
  }
}

IrcStatus irc_chlo_broadcast_verify(IrcContext *ctx, const IrcOp *op) {
  const IrcType *element = op->operands[op->operand_count - 2]->type->element;
  IRC_TRY(irc_hlo_expect_element(ctx, op, "its last operand", IRC_LAST(irc_operands(op)), element));

  if (op->id == IRC_OP_CHLO_BROADCAST_COMPARE) element = irc_i1_type(ctx);
  if (op->id == IRC_OP_CHLO_BROADCAST_COMPLEX) element = irc_complex_type(ctx, element);
  return irc_hlo_expect_element(ctx, op, "its result", irc_result(op), element);
}
