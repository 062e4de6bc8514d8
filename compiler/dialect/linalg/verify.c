// The checks of structured ops.

#include "compiler/dialect/linalg/verify.h"

#include "compiler/dialect/linalg/named.h"
#include "compiler/ir/affine.h"

IrcStatus irc_verify_linalg_operands(IrcContext *ctx, const IrcOp *op) {
  bool has_tensor = false, has_memref = false;
  for (size_t i = 0; i < op->operand_count; i++) {
    const IrcType *type = op->operands[i]->type;
    if (type->is_unranked)
      return irc_op_error(ctx, op, "needs operand %zu to have a rank, but got %s", i, irc_type_text(ctx, type));
    has_tensor = has_tensor || irc_is_tensor(type);
    has_memref = has_memref || irc_is_memref(type);
  }
  IRC_TRY(irc_expect_types(ctx, op, "its results, one for each tensor output,", irc_results(op),
                           irc_linalg_result_types(ctx, irc_segment(op, IRC_STRUCTURED_OUTPUTS))));
  return has_tensor && has_memref ? irc_op_error(ctx, op, "cannot mix tensors and memrefs") : IRC_OK;
}

static IrcStatus verify_maps(IrcContext *ctx, const IrcOp *op, IrcAttrs maps, size_t loop_count) {
  IRC_TRY(irc_expect_count(ctx, op, "an indexing map for each operand", maps.count, op->operand_count));
  for (size_t i = 0; i < maps.count; i++) {
    const IrcAttr *map = maps.items[i];
    const IrcType *type = op->operands[i]->type;
    if (map->symbol_count) return irc_op_error(ctx, op, "cannot have symbols in indexing map %zu", i);
    if (map->dim_count != loop_count)
      return irc_op_error(ctx, op, "needs indexing map %zu to have a dimension for each loop: expected %zu, got %zu", i,
                          loop_count, map->dim_count);
    if (map->exprs.count != irc_linalg_shape(type).count)
      return irc_op_error(ctx, op, "needs operand %zu to have rank %zu, as it is indexed by %s, but got %s", i,
                          map->exprs.count, irc_attr_text(ctx, map), irc_type_text(ctx, type));
  }
  return IRC_OK;
}

// The dimension that gives a loop its length.
typedef struct {
  bool is_found;
  size_t operand, dim;
  int64_t size;
} Loop;

// At the first point of the nest, or the last. Returns false if that cannot be computed.
static bool evaluate(const IrcAffine *expr, const Loop *loops, bool at_last, int64_t *result) {
  int64_t lhs, rhs;
  if (expr->lhs)
    return evaluate(expr->lhs, loops, at_last, &lhs) && evaluate(expr->rhs, loops, at_last, &rhs) &&
           irc_affine_apply_operator(expr->kind, lhs, rhs, result);
  if (expr->kind == IRC_AFFINE_CONSTANT) *result = expr->value;
  else *result = at_last ? loops[expr->value].size - 1 : 0;
  return expr->kind == IRC_AFFINE_CONSTANT || loops[expr->value].size > 0;
}

static IrcStatus verify_size(IrcContext *ctx, const IrcOp *op, const Loop *loops, size_t operand, size_t dim,
                             const IrcAffine *expr) {
  const IrcType *type = op->operands[operand]->type;
  int64_t size = type->shape.items[dim], first, last;
  if (size == IRC_DYNAMIC || !size) return IRC_OK;
  if (expr->kind == IRC_AFFINE_DIM) {
    Loop loop = loops[expr->value];
    if (loop.size == size) return IRC_OK;
    return irc_op_error(ctx, op,
                        "needs dimension %zu of operand %zu (%s) to be %lld, like dimension %zu of operand %zu (%s)",
                        dim, operand, irc_type_text(ctx, type), (long long)loop.size, loop.dim, loop.operand,
                        irc_type_text(ctx, op->operands[loop.operand]->type));
  }
  if (!evaluate(expr, loops, false, &first) || !evaluate(expr, loops, true, &last)) return IRC_OK;
  int64_t outside = first < 0 || first >= size ? first : last;
  if (outside >= 0 && outside < size) return IRC_OK;
  return irc_op_error(ctx, op, "reaches index %lld in dimension %zu of operand %zu (%s), which is out of bounds",
                      (long long)outside, dim, operand, irc_type_text(ctx, type));
}

// As in MLIR, sizes are compared only if every loop has a static length.
static IrcStatus verify_shapes(IrcContext *ctx, const IrcOp *op, IrcAttrs maps, size_t loop_count) {
  Loop *loops = IRC_NEW_ARRAY(&ctx->scratch, Loop, loop_count);
  for (size_t i = 0; i < maps.count; i++) {
    for (size_t dim = 0; dim < maps.items[i]->exprs.count; dim++) {
      const IrcAffine *expr = maps.items[i]->exprs.items[dim];
      if (expr->kind == IRC_AFFINE_DIM && !loops[expr->value].is_found)
        loops[expr->value] = (Loop){true, i, dim, op->operands[i]->type->shape.items[dim]};
    }
  }
  bool is_static = true;
  for (size_t i = 0; i < loop_count; i++) {
    if (!loops[i].is_found)
      return irc_op_error(ctx, op, "cannot tell how long loop %zu is: no map has d%zu alone as a result", i, i);
    is_static = is_static && loops[i].size != IRC_DYNAMIC;
  }
  for (size_t i = 0; is_static && i < maps.count; i++)
    for (size_t dim = 0; dim < maps.items[i]->exprs.count; dim++)
      IRC_TRY(verify_size(ctx, op, loops, i, dim, maps.items[i]->exprs.items[dim]));
  return IRC_OK;
}

static IrcStatus verify_body(IrcContext *ctx, const IrcOp *op) {
  const IrcBlock *body = op->regions[0]->first;
  IrcTypes elements = {0};
  for (size_t i = 0; i < op->operand_count; i++)
    IRC_PUSH(&ctx->scratch, &elements, irc_linalg_element(op->operands[i]->type));
  size_t input_count = irc_segment_start(op, IRC_STRUCTURED_OUTPUTS);
  IrcTypes outputs = {input_count < elements.count ? elements.items + input_count : NULL, elements.count - input_count,
                      0};
  IRC_TRY(irc_expect_types(ctx, body->last, "its operands, one for each output,", irc_operands(body->last), outputs));
  return irc_expect_types(ctx, op, "the arguments of its body, one for each operand,", body->arguments, elements);
}

static size_t loop_count_of(IrcContext *ctx, const IrcOp *op) {
  if (op->id == IRC_OP_LINALG_GENERIC) return irc_linalg_loop_count(op);
  IrcAttrs maps = irc_structured_maps(ctx, op);
  return IRC_LAST(maps)->dim_count;
}

static IrcStatus verify_structure(IrcContext *ctx, const IrcOp *op, IrcAttrs maps, size_t loop_count) {
  IRC_TRY(irc_verify_linalg_operands(ctx, op));
  IRC_TRY(verify_maps(ctx, op, maps, loop_count));
  IRC_TRY(verify_shapes(ctx, op, maps, loop_count));
  return verify_body(ctx, op);
}

IrcStatus irc_verify_structured(IrcContext *ctx, const IrcOp *op) {
  IrcAttrs maps = irc_structured_maps(ctx, op);
  return verify_structure(ctx, op, maps, maps.count ? IRC_LAST(maps)->dim_count : 0);
}

IrcStatus irc_linalg_generic_verify(IrcContext *ctx, const IrcOp *op) {
  return verify_structure(ctx, op, irc_linalg_maps(op), irc_linalg_loop_count(op));
}

IrcStatus irc_linalg_yield_verify(IrcContext *ctx, const IrcOp *op) {
  return irc_is_structured(irc_parent(op)) ? IRC_OK
                                           : irc_op_error(ctx, op, "must be directly inside the body of a linalg op");
}

IrcStatus irc_linalg_index_verify(IrcContext *ctx, const IrcOp *op) {
  IRC_TRY(irc_linalg_yield_verify(ctx, op));
  size_t loop_count = loop_count_of(ctx, irc_parent(op));
  int64_t dim = irc_linalg_index_dim(op);
  if (dim >= 0 && (size_t)dim < loop_count) return IRC_OK;
  return irc_op_error(ctx, op, "asks for loop %lld, but the op around it has %zu", (long long)dim, loop_count);
}
