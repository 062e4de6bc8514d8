// The loops of the structured ops.
#include "compiler/dialect/linalg/named.h"
#include "compiler/ir/affine.h"
#include "compiler/ir/dense.h"
#include "compiler/ir/diagnostic.h"

const IrcAttr *irc_declared_attr(const IrcOpDef *def, const IrcAttr *const *attrs, const char *name) {
  for (size_t i = 0; i < def->attr_count; i++)
    if (strcmp(def->attrs[i].name, name) == 0) return attrs[i];
  return NULL;
}

const IrcAttr *irc_map_without(IrcContext *ctx, size_t rank, IrcInts dropped) {
  bool *is_dropped = IRC_NEW_ARRAY(&ctx->scratch, bool, rank);
  for (size_t i = 0; i < dropped.count; i++) is_dropped[dropped.items[i]] = true;
  IrcAffines kept = {0};
  for (size_t dim = 0; dim < rank; dim++)
    if (!is_dropped[dim]) IRC_PUSH(&ctx->scratch, &kept, irc_affine_dim(ctx, dim));
  return irc_map_attr(ctx, rank, 0, kept);
}

const bool *irc_loops_left_out(IrcContext *ctx, const IrcAttr *map) {
  bool *is_left_out = IRC_NEW_ARRAY(&ctx->scratch, bool, map->dim_count);
  for (size_t loop = 0; loop < map->dim_count; loop++) is_left_out[loop] = true;
  for (size_t i = 0; i < map->exprs.count; i++)
    if (map->exprs.items[i]->kind == IRC_AFFINE_DIM) is_left_out[map->exprs.items[i]->value] = false;
  return is_left_out;
}

// `factors` are the op's strides or dilations, or null.
static const IrcAffine *scaled_loop(IrcContext *ctx, size_t loop, const IrcAttr *factors, size_t window) {
  const IrcAffine *dim = irc_affine_dim(ctx, loop);
  int64_t factor = factors ? irc_int_signed(irc_dense_number(&ctx->scratch, factors, window)) : 1;
  return factor == 1 ? dim : irc_affine_binary(ctx, IRC_AFFINE_MUL, dim, irc_affine_constant(ctx, factor));
}

static const IrcAttr *subscripts_map(IrcContext *ctx, const IrcOp *op, IrcSubscripts operand) {
  IrcAffines results = {0};
  for (size_t i = 0, window = 0; i < operand.rank; i++) {
    IrcSubscript subscript = operand.subscripts[i];
    if (!subscript.has_window) {
      IRC_PUSH(&ctx->scratch, &results, irc_affine_dim(ctx, subscript.loop));
      continue;
    }
    const IrcAffine *start = scaled_loop(ctx, subscript.loop, irc_declared_attr(op->def, op->attrs, "strides"), window);
    const IrcAffine *offset =
        scaled_loop(ctx, subscript.window, irc_declared_attr(op->def, op->attrs, "dilations"), window++);
    IRC_PUSH(&ctx->scratch, &results, irc_affine_binary(ctx, IRC_AFFINE_ADD, start, offset));
  }
  return irc_map_attr(ctx, op->def->indexing->loop_count, 0, results);
}

IrcAttrs irc_usual_maps(IrcContext *ctx, const IrcOp *op) {
  const IrcIndexing *indexing = op->def->indexing;
  IrcAttrs maps = {0};
  for (size_t i = 0; i < indexing->operand_count; i++)
    IRC_PUSH(&ctx->scratch, &maps, subscripts_map(ctx, op, indexing->operands[i]));
  return maps;
}

void irc_linalg_generic_loops(IrcLoopSpace *space, const IrcOp *op) {
  irc_index_by_maps(space, irc_linalg_maps(op), irc_linalg_loop_count(op));
}

void irc_named_op_loops(IrcLoopSpace *space, const IrcOp *op) {
  const IrcAttr *written = irc_declared_attr(op->def, op->attrs, "indexing_maps");
  if (!written && !op->def->indexing) {
    irc_pointwise_loops(space, op);
    return;
  }
  IrcAttrs maps = written ? written->items : irc_usual_maps(space->ctx, op);
  irc_index_by_maps(space, maps, maps.count ? IRC_LAST(maps)->dim_count : 0);
}

// These ops' operands must agree even on which sizes are dynamic. `whole` is the one that the identity indexes.
static void index_by_role(IrcLoopSpace *space, const IrcValue *whole, const IrcAttr *input, const IrcAttr *output) {
  IrcContext *ctx = space->ctx;
  const IrcOp *op = space->op;
  IrcAttrs maps = {0};
  for (size_t i = 0; i < op->operand_count; i++) {
    const IrcAttr *map = i < irc_segment_start(op, IRC_STRUCTURED_OUTPUTS) ? input : output;
    IRC_PUSH(&ctx->scratch, &maps, map);

    const IrcType *type = op->operands[i]->type;
    IrcInts shape = {0};
    for (size_t dim = 0; dim < map->exprs.count; dim++)
      IRC_PUSH(&ctx->scratch, &shape, whole->type->shape.items[map->exprs.items[dim]->value]);
    if (!irc_ints_equal(shape, type->shape))
      irc_loops_error(space, "needs operand %zu to have the shape of %s, to go with %s, but got %s", i,
                      irc_type_text(ctx, irc_tensor_type(ctx, shape, type->element)), irc_type_text(ctx, whole->type),
                      irc_type_text(ctx, type));
  }
  irc_index_by_maps(space, maps, irc_type_rank(whole->type));
}

static const IrcAttr *identity_of(const IrcLoopSpace *space, const IrcValue *operand) {
  return irc_identity_map(space->ctx, irc_type_rank(operand->type));
}

void irc_linalg_map_loops(IrcLoopSpace *space, const IrcOp *op) {
  const IrcValue *init = irc_linalg_map_init(op);
  index_by_role(space, init, identity_of(space, init), identity_of(space, init));
}

void irc_linalg_reduce_loops(IrcLoopSpace *space, const IrcOp *op) {
  IrcValues inputs = irc_linalg_reduce_inputs(op);
  IrcInts dims = irc_linalg_reduce_dimensions(op);
  if (!inputs.count || irc_linalg_reduce_inits(op).count != inputs.count) {
    irc_loops_error(space, "needs at least one input, and an output for each");
    return;
  }

  size_t rank = irc_type_rank(inputs.items[0]->type);
  if (!irc_require_dims(space, "dimensions", dims, rank)) return;
  for (size_t i = 1; i < dims.count; i++)
    if (dims.items[i] < dims.items[i - 1]) irc_loops_error(space, "needs 'dimensions' in increasing order");
  index_by_role(space, inputs.items[0], identity_of(space, inputs.items[0]), irc_map_without(space->ctx, rank, dims));
}

void irc_linalg_broadcast_loops(IrcLoopSpace *space, const IrcOp *op) {
  const IrcValue *init = irc_linalg_broadcast_init(op);
  IrcInts dims = irc_linalg_broadcast_dimensions(op);
  size_t rank = irc_type_rank(init->type);
  if (irc_require_dims(space, "dimensions", dims, rank))
    index_by_role(space, init, irc_map_without(space->ctx, rank, dims), identity_of(space, init));
}

void irc_linalg_transpose_loops(IrcLoopSpace *space, const IrcOp *op) {
  IrcContext *ctx = space->ctx;
  const IrcValue *init = irc_linalg_transpose_init(op);
  IrcInts permutation = irc_linalg_transpose_permutation(op);
  size_t rank = irc_type_rank(init->type);
  if (!irc_require_permutation(space, "permutation", permutation, rank)) return;

  IrcAffines inverse = {IRC_NEW_ARRAY(&ctx->scratch, const IrcAffine *, rank), rank, 0};
  for (size_t dim = 0; dim < rank; dim++) inverse.items[permutation.items[dim]] = irc_affine_dim(ctx, dim);
  index_by_role(space, init, irc_map_attr(ctx, rank, 0, inverse), identity_of(space, init));
}
