// Checks the static shapes of an op against its loops.
#include "compiler/ir/diagnostic.h"
#include "compiler/ir/loop_space.h"

// At the first point of the loops, or the last. Returns false if that cannot be computed.
static bool evaluate(const IrcLoopSpace *space, const IrcAffine *expr, bool at_last, int64_t *result) {
  int64_t lhs, rhs;
  if (expr->lhs)
    return evaluate(space, expr->lhs, at_last, &lhs) && evaluate(space, expr->rhs, at_last, &rhs) &&
           irc_affine_apply_operator(expr->kind, lhs, rhs, result);
  if (expr->kind == IRC_AFFINE_CONSTANT) {
    *result = expr->value;
    return true;
  }

  int64_t size = space->sizes.items[expr->value]->known;
  *result = at_last && size > 0 ? size - 1 : 0;
  return size > 0;
}

// ", like dimension 1 of operand 0 (tensor<2x3xf32>)", if that is where the size comes from.
static const char *source_of(const IrcLoopSpace *space, const IrcSize *size) {
  IrcContext *ctx = space->ctx;
  for (size_t i = 0; size->kind == IRC_SIZE_DIM && i < space->op->operand_count; i++)
    if (space->op->operands[i] == size->value)
      return irc_format(&ctx->scratch, ", like dimension %zu of operand %zu (%s)", size->position, i,
                        irc_type_text(ctx, size->value->type));
  return "";
}

static void verify_subscript(IrcLoopSpace *space, size_t operand, size_t dim) {
  const IrcType *type = space->op->operands[operand]->type;
  const IrcAffine *subscript = space->operands[operand][dim];
  int64_t size = type->shape.items[dim], first, last;

  // MLIR lets an empty dimension of a linalg op pass.
  if (!subscript || size == IRC_DYNAMIC || (!size && irc_has_trait(space->op, IRC_TRAIT_ON_TENSORS))) return;

  if (subscript->kind == IRC_AFFINE_DIM) {
    const IrcSize *loop = space->sizes.items[subscript->value];
    if (!irc_sizes_are_compatible(loop->known, size))
      irc_loops_error(space, "needs dimension %zu of operand %zu (%s) to be %lld%s", dim, operand,
                      irc_type_text(space->ctx, type), (long long)loop->known, source_of(space, loop));
    return;
  }

  if (!evaluate(space, subscript, false, &first) || !evaluate(space, subscript, true, &last)) return;
  int64_t outside = first < 0 || first >= size ? first : last;
  if (outside < 0 || outside >= size)
    irc_loops_error(space, "reaches index %lld in dimension %zu of operand %zu (%s), which is out of bounds",
                    (long long)outside, dim, operand, irc_type_text(space->ctx, type));
}

// As in MLIR, the sizes of a linalg op are compared only if the first dimension that each loop goes through is static.
static bool is_exempt(const IrcLoopSpace *space) {
  const IrcOp *op = space->op;
  if (!irc_has_trait(op, IRC_TRAIT_ON_TENSORS)) return false;

  bool *is_seen = IRC_NEW_ARRAY(&space->ctx->scratch, bool, space->sizes.count);
  for (size_t i = 0; i < op->operand_count; i++) {
    IrcInts shape = irc_indexed_shape(op->operands[i]->type);
    for (size_t dim = 0; dim < shape.count; dim++) {
      const IrcAffine *subscript = space->operands[i][dim];
      if (subscript->kind != IRC_AFFINE_DIM || is_seen[subscript->value]) continue;
      if (shape.items[dim] == IRC_DYNAMIC) return true;
      is_seen[subscript->value] = true;
    }
  }
  return false;
}

static void verify_result(IrcLoopSpace *space, const IrcType *type) {
  IrcContext *ctx = space->ctx;
  IrcInts shape = {0};
  for (size_t dim = 0; dim < space->result.count; dim++) {
    const IrcSize *size = irc_result_size(space, dim);
    IRC_PUSH(&ctx->scratch, &shape, size->known);

    // It would pass for a dynamic size, which agrees with any other.
    if (size->overflows && dim < irc_type_rank(type) && type->shape.items[dim] != IRC_DYNAMIC)
      irc_loops_error(space, "has a size that overflows in dimension %zu", dim);
    if (size->known < 0 && size->known != IRC_DYNAMIC)
      irc_loops_error(space, "has a negative size in dimension %zu", dim);
  }

  bool fits = shape.count == irc_type_rank(type);
  for (size_t dim = 0; fits && dim < shape.count; dim++)
    fits = irc_sizes_are_compatible(shape.items[dim], type->shape.items[dim]);
  if (!fits && irc_loops_are_known(space))
    irc_loops_error(space, "needs its result to be %s, but got %s",
                    irc_type_text(ctx, irc_tensor_type(ctx, shape, type->element)), irc_type_text(ctx, type));
}

IrcStatus irc_verify_loops(IrcContext *ctx, const IrcOp *op) {
  // On scalars and vectors, an elementwise op has no loops of its own.
  bool updates = irc_has_trait(op, IRC_TRAIT_ON_TENSORS);
  if (!updates && !irc_is_tensor(irc_result(op)->type)) return IRC_OK;

  IrcLoopSpace space = irc_loop_space(ctx, op);
  if (!irc_loops_are_known(&space) || is_exempt(&space)) return space.status;

  for (size_t i = 0; i < op->operand_count; i++)
    for (size_t dim = 0; space.operands[i] && dim < irc_indexed_shape(op->operands[i]->type).count; dim++)
      verify_subscript(&space, i, dim);
  for (size_t i = 0; !updates && i < op->result_count; i++) verify_result(&space, op->results[i]->type);
  return space.status;
}
