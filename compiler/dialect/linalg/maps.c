// The indexing maps that each structured op implies.
#include "compiler/dialect/linalg/named.h"
#include "compiler/ir/affine.h"
#include "compiler/ir/dense.h"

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
  return irc_map_attr(ctx, op->def->formula->loop_count, 0, results);
}

static size_t rank_of(const IrcValue *operand) { return irc_linalg_shape(operand->type).count; }

IrcAttrs irc_pointwise_maps(IrcContext *ctx, IrcValues operands) {
  size_t rank = rank_of(IRC_LAST(operands));
  const IrcAttr *identity = irc_identity_map(ctx, rank);
  IrcAttrs maps = {0};
  for (size_t i = 0; i < operands.count; i++)
    IRC_PUSH(&ctx->scratch, &maps, rank_of(operands.items[i]) ? identity : irc_map_attr(ctx, rank, 0, (IrcAffines){0}));
  return maps;
}

IrcAttrs irc_formula_maps(IrcContext *ctx, const IrcOp *op) {
  const IrcFormula *formula = op->def->formula;
  if (!formula || !formula->operands) return irc_pointwise_maps(ctx, irc_operands(op));
  IrcAttrs maps = {0};
  for (size_t i = 0; i < formula->operand_count; i++)
    IRC_PUSH(&ctx->scratch, &maps, subscripts_map(ctx, op, formula->operands[i]));
  return maps;
}

static IrcAttrs maps_by_role(IrcContext *ctx, const IrcOp *op, const IrcAttr *input, const IrcAttr *output) {
  IrcAttrs maps = {0};
  for (size_t i = 0; i < op->operand_count; i++)
    IRC_PUSH(&ctx->scratch, &maps, i < irc_segment_start(op, IRC_STRUCTURED_OUTPUTS) ? input : output);
  return maps;
}

static const IrcAttr *inverse_permutation(IrcContext *ctx, IrcInts permutation) {
  IrcAffines results = {IRC_NEW_ARRAY(&ctx->scratch, const IrcAffine *, permutation.count), permutation.count, 0};
  for (size_t i = 0; i < permutation.count; i++) results.items[permutation.items[i]] = irc_affine_dim(ctx, i);
  return irc_map_attr(ctx, permutation.count, 0, results);
}

IrcAttrs irc_structured_maps(IrcContext *ctx, const IrcOp *op) {
  const IrcAttr *written = irc_declared_attr(op->def, op->attrs, "indexing_maps");
  if (written) return written->items;
  size_t rank = rank_of(op->operands[op->id == IRC_OP_LINALG_REDUCE ? 0 : op->operand_count - 1]);
  switch (op->id) {
    case IRC_OP_LINALG_REDUCE:
      return maps_by_role(ctx, op, irc_identity_map(ctx, rank),
                          irc_map_without(ctx, rank, irc_linalg_reduce_dimensions(op)));
    case IRC_OP_LINALG_BROADCAST:
      return maps_by_role(ctx, op, irc_map_without(ctx, rank, irc_linalg_broadcast_dimensions(op)),
                          irc_identity_map(ctx, rank));
    case IRC_OP_LINALG_TRANSPOSE:
      return maps_by_role(ctx, op, inverse_permutation(ctx, irc_linalg_transpose_permutation(op)),
                          irc_identity_map(ctx, rank));
    default: return irc_formula_maps(ctx, op);
  }
}
