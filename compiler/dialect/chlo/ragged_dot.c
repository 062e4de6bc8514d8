// The loops of a ragged product are those of a dot_general, and one over the groups. That each group goes through
// only a part of the ragged loop is left to the lowering.
#include "compiler/dialect/chlo/chlo.h"
#include "compiler/ir/loop_space.h"

enum { LHS = IRC_CHLO_RAGGED_DOT_LHS, RHS = IRC_CHLO_RAGGED_DOT_RHS, SIZES = IRC_CHLO_RAGGED_DOT_GROUP_SIZES };

typedef struct {
  IrcInts lhs_batching, rhs_batching, lhs_contracting, rhs_contracting, lhs_ragged, rhs_group;
} Dims;

static Dims dims_of(const IrcOp *op) {
  const IrcAttr *dims = irc_chlo_ragged_dot_ragged_dot_dimension_numbers(op);
  return (Dims){irc_chlo_ragged_dot_attr_lhs_batching_dimensions(dims),
                irc_chlo_ragged_dot_attr_rhs_batching_dimensions(dims),
                irc_chlo_ragged_dot_attr_lhs_contracting_dimensions(dims),
                irc_chlo_ragged_dot_attr_rhs_contracting_dimensions(dims),
                irc_chlo_ragged_dot_attr_lhs_ragged_dimensions(dims),
                irc_chlo_ragged_dot_attr_rhs_group_dimensions(dims)};
}

static bool contains(IrcInts dims, size_t dim) {
  for (size_t i = 0; i < dims.count; i++)
    if (dims.items[i] == (int64_t)dim) return true;
  return false;
}

size_t irc_chlo_ragged_dim(const IrcOp *op) { return (size_t)dims_of(op).lhs_ragged.items[0]; }

bool irc_chlo_is_ragged_batch(const IrcOp *op) { return contains(dims_of(op).lhs_batching, irc_chlo_ragged_dim(op)); }

static size_t rank_of(const IrcOp *op, size_t operand) { return irc_type_rank(op->operands[operand]->type); }

static IrcInts joined(IrcContext *ctx, IrcInts first, IrcInts second) {
  IrcInts all = {0};
  IRC_PUSH_ALL(&ctx->scratch, &all, first);
  IRC_PUSH_ALL(&ctx->scratch, &all, second);
  return all;
}

// Those below `rank` that are not `named`.
static IrcInts free_dims(IrcContext *ctx, IrcInts named, size_t rank) {
  IrcInts dims = {0};
  for (size_t dim = 0; dim < rank; dim++)
    if (!contains(named, dim)) IRC_PUSH(&ctx->scratch, &dims, (int64_t)dim);
  return dims;
}

static void pair_dims(IrcLoopSpace *space, IrcInts lhs, IrcInts rhs, bool are_kept) {
  if (lhs.count != rhs.count)
    irc_loops_error(space, "needs as many %s dimensions on each side", are_kept ? "batching" : "contracting");

  for (size_t i = 0; irc_loops_are_known(space) && i < lhs.count; i++) {
    const IrcAffine *loop = (are_kept ? irc_add_result_dim : irc_new_loop)(space, NULL);
    irc_index_operand(space, LHS, (size_t)lhs.items[i], loop);
    irc_index_operand(space, RHS, (size_t)rhs.items[i], loop);
  }
}

static void keep_dims(IrcLoopSpace *space, size_t operand, IrcInts dims) {
  for (size_t i = 0; i < dims.count; i++)
    irc_index_operand(space, operand, (size_t)dims.items[i], irc_add_result_dim(space, NULL));
}

// The sizes are one row, or have a row for each point of the dimensions that come before the ragged one in `order`.
static void index_sizes(IrcLoopSpace *space, IrcInts order, const IrcAffine *group) {
  size_t rank = rank_of(space->op, SIZES), leading = 0;
  while ((size_t)order.items[leading] != irc_chlo_ragged_dim(space->op)) leading++;
  if (rank != 1 && rank != leading + 1) {
    irc_loops_error(space, "needs 'group_sizes' to have rank 1 or %zu, but got %zu", leading + 1, rank);
    return;
  }

  for (size_t dim = 0; dim + 1 < rank; dim++)
    irc_index_operand(space, SIZES, dim, space->operands[LHS][order.items[dim]]);
  irc_index_operand(space, SIZES, rank - 1, group);
}

void irc_chlo_ragged_dot_loops(IrcLoopSpace *space, const IrcOp *op) {
  IrcContext *ctx = space->ctx;
  Dims dims = dims_of(op);
  IrcInts lhs_named = joined(ctx, dims.lhs_batching, dims.lhs_contracting);
  IrcInts rhs_named = joined(ctx, dims.rhs_batching, dims.rhs_contracting);
  rhs_named = joined(ctx, rhs_named, dims.rhs_group);

  if (dims.lhs_ragged.count != 1) irc_loops_error(space, "needs exactly one ragged dimension");
  irc_require_dims(space, "lhs_ragged_dimensions", dims.lhs_ragged, rank_of(op, LHS));
  irc_require_dims(space, "the dimensions of 'lhs'", lhs_named, rank_of(op, LHS));
  if (!irc_require_dims(space, "the dimensions of 'rhs'", rhs_named, rank_of(op, RHS))) return;

  bool is_free = !contains(lhs_named, irc_chlo_ragged_dim(op));
  bool is_contracted = contains(dims.lhs_contracting, irc_chlo_ragged_dim(op));
  if (dims.rhs_group.count != is_free) {
    irc_loops_error(space, "needs one group dimension if the ragged dimension is free, and otherwise none");
    return;
  }

  const IrcAffine *group = (is_contracted ? irc_add_result_dim : irc_new_loop)(space, NULL);
  if (is_free) irc_index_operand(space, RHS, (size_t)dims.rhs_group.items[0], group);

  IrcInts lhs_free = free_dims(ctx, lhs_named, rank_of(op, LHS));
  pair_dims(space, dims.lhs_batching, dims.rhs_batching, true);
  keep_dims(space, LHS, lhs_free);
  keep_dims(space, RHS, free_dims(ctx, rhs_named, rank_of(op, RHS)));
  pair_dims(space, dims.lhs_contracting, dims.rhs_contracting, false);
  if (irc_loops_are_known(space))
    index_sizes(space, is_free ? joined(ctx, dims.lhs_batching, lhs_free) : lhs_named, group);
}
