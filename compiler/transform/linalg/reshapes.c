#include "compiler/transform/linalg/reshapes.h"

#include "compiler/dialect/linalg/structured.h"
#include "compiler/ir/affine.h"

static bool has_elements(const IrcType *type) { return irc_has_static_shape(type) && irc_element_count(type) > 0; }

bool irc_is_static_reshape(const IrcValue *tensor) {
  const IrcOp *op = irc_defining_op(tensor);
  return op &&
         (op->id == IRC_OP_TENSOR_EXPAND_SHAPE || op->id == IRC_OP_TENSOR_COLLAPSE_SHAPE ||
          op->id == IRC_OP_TENSOR_CAST) &&
         has_elements(tensor->type) && has_elements(op->operands[0]->type);
}

// The row-major position as a step for each loop, followed by a constant. Null unless all are known and not negative.
static int64_t *linearize(IrcContext *ctx, const IrcAttr *map, IrcInts shape) {
  int64_t *steps = IRC_NEW_ARRAY(&ctx->scratch, int64_t, map->dim_count + 1);
  for (size_t dim = 0; dim < shape.count; dim++) {
    for (size_t i = 0; i <= map->dim_count; i++) steps[i] = irc_static_mul(steps[i], shape.items[dim]);
    if (!irc_affine_strides(map->exprs.items[dim], steps, &steps[map->dim_count])) return NULL;
  }
  for (size_t i = 0; i <= map->dim_count; i++)
    if (steps[i] < 0) return NULL;
  return steps;
}

const IrcAttr *irc_map_onto_reshaped(IrcContext *ctx, const IrcOp *generic, size_t operand, const IrcType *type) {
  size_t loop_count = irc_linalg_loop_count(generic);
  const int64_t *steps =
      linearize(ctx, irc_linalg_maps(generic).items[operand], generic->operands[operand]->type->shape);
  if (!steps) return NULL;
  IrcAffines exprs = {0};
  int64_t span = irc_element_count(type);
  for (size_t dim = 0; dim < irc_type_rank(type); dim++) {
    int64_t size = type->shape.items[dim], stride = span / size, last = steps[loop_count] / stride % size;
    const IrcAffine *expr = irc_affine_constant(ctx, last);
    for (size_t loop = 0; loop < loop_count; loop++) {
      int64_t trips = irc_static_loop_size(generic, loop);
      if (trips == 1 || steps[loop] < stride || (steps[loop] >= span && dim)) continue;
      if (trips <= 0 || steps[loop] % stride) return NULL;
      last = irc_static_add(last, irc_static_mul(trips - 1, steps[loop] / stride));
      expr = irc_affine_add_multiple(ctx, expr, irc_affine_dim(ctx, loop), steps[loop] / stride);
    }
    // A dimension that one loop alone indexes gives that loop its size.
    if (last < 0 || last >= size || (expr->kind == IRC_AFFINE_DIM && last != size - 1)) return NULL;
    IRC_PUSH(&ctx->scratch, &exprs, expr);
    span = stride;
  }
  return irc_map_attr(ctx, loop_count, 0, exprs);
}
