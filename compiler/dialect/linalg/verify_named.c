// The checks of the attributes that a named op's loops follow from.
#include "compiler/dialect/linalg/named.h"
#include "compiler/dialect/linalg/verify.h"
#include "compiler/ir/affine.h"
#include "compiler/ir/dense.h"

static IrcStatus verify_window_factors(IrcContext *ctx, const IrcOp *op, const char *name) {
  const IrcAttr *factors = irc_declared_attr(op->def, op->attrs, name);
  if (!factors) return IRC_OK;
  IrcSubscripts image = op->def->indexing->operands[0];
  int64_t windows = 0;
  for (size_t i = 0; i < image.rank; i++) windows += image.subscripts[i].has_window;
  if (factors->type->element != irc_i64_type(ctx) || !irc_ints_equal(factors->type->shape, IRC_INTS(windows)))
    return irc_op_error(ctx, op, "needs '%s' to be a tensor<%lldxi64>, but got %s", name, (long long)windows,
                        irc_type_text(ctx, factors->type));
  IrcInts values = irc_dense_ints(&ctx->scratch, factors);
  for (size_t i = 0; i < values.count; i++)
    if (!values.items[i]) return irc_op_error(ctx, op, "cannot have 0 in '%s'", name);
  return IRC_OK;
}

static bool has_result(const IrcAttr *map, const IrcAffine *expr) {
  for (size_t i = 0; i < map->exprs.count; i++)
    if (map->exprs.items[i] == expr) return true;
  return false;
}

// Whether `map` is `usual` with some results left out.
static bool is_part_of(const IrcAttr *map, const IrcAttr *usual) {
  size_t matched = 0;
  for (size_t i = 0; i < usual->exprs.count && matched < map->exprs.count; i++)
    matched += usual->exprs.items[i] == map->exprs.items[matched];
  return matched == map->exprs.count;
}

// Whether `map` is `usual`, or that with its last two results exchanged.
static bool is_transposition_of(const IrcAttr *map, const IrcAttr *usual) {
  size_t rank = usual->exprs.count;
  for (size_t i = 0; i < map->exprs.count; i++)
    if (i + 2 < rank ? map->exprs.items[i] != usual->exprs.items[i] : !has_result(usual, map->exprs.items[i]))
      return false;
  return map->exprs.count == rank && irc_map_is_projected_permutation(map);
}

// A matrix of a product may be transposed, and an input repeated along any loop but the last, which is summed.
// The output of a batch op keeps its map.
static IrcStatus verify_written_maps(IrcContext *ctx, const IrcOp *op, IrcAttrs maps) {
  IrcAttrs usual = irc_usual_maps(ctx, op);
  const IrcAffine *summed = irc_affine_dim(ctx, op->def->indexing->loop_count - 1u);
  for (size_t i = 0; i < maps.count; i++) {
    const IrcAttr *map = maps.items[i];
    bool is_input = i + 1 < maps.count, may_transpose = is_input || op->id == IRC_OP_LINALG_MATMUL;
    if (may_transpose ? is_transposition_of(map, usual.items[i]) : map == usual.items[i]) continue;
    if (is_input && is_part_of(map, usual.items[i]) && has_result(map, summed)) continue;
    const char *choices = is_input        ? ", a transposition of it, or a part that keeps the summed loop"
                          : may_transpose ? " or a transposition of it"
                                          : "";
    return irc_op_error(ctx, op, "needs indexing map %zu to be %s%s, but got %s", i, irc_attr_text(ctx, usual.items[i]),
                        choices, irc_attr_text(ctx, map));
  }
  return IRC_OK;
}

// For each loop, its coefficient in every result of every map. A result that is not a sum of loops is left out.
static const IrcInts *loop_coefficients(IrcContext *ctx, IrcAttrs maps, size_t loop_count) {
  IrcInts *coefficients = IRC_NEW_ARRAY(&ctx->scratch, IrcInts, loop_count);
  for (size_t i = 0; i < maps.count; i++) {
    for (size_t j = 0; maps.items[i]->dim_count == loop_count && j < maps.items[i]->exprs.count; j++) {
      int64_t *in_result = IRC_NEW_ARRAY(&ctx->scratch, int64_t, loop_count), offset = 0;
      if (!irc_affine_strides(maps.items[i]->exprs.items[j], in_result, &offset) || offset) continue;
      for (size_t loop = 0; loop < loop_count; loop++) IRC_PUSH(&ctx->scratch, &coefficients[loop], in_result[loop]);
    }
  }
  return coefficients;
}

// MLIR would trust these over the op's name and strides. Releases differ in the order of the loops.
static IrcStatus verify_memoized_maps(IrcContext *ctx, const IrcOp *op) {
  const IrcAttr *memoized = irc_memoized_maps(op->discardable);
  size_t loop_count = op->def->indexing ? op->def->indexing->loop_count : 0;
  if (!memoized || !loop_count || irc_declared_attr(op->def, op->attrs, "indexing_maps")) return IRC_OK;
  const IrcInts *wanted = loop_coefficients(ctx, irc_usual_maps(ctx, op), loop_count);
  const IrcInts *given = loop_coefficients(ctx, memoized->items, loop_count);
  for (size_t loop = 0; loop < loop_count; loop++) {
    size_t match = 0;
    while (match < loop_count && !irc_ints_equal(wanted[loop], given[match])) match++;
    if (match == loop_count)
      return irc_op_error(ctx, op, "has 'linalg.memoized_indexing_maps' that are not the maps of this op");
  }
  return IRC_OK;
}

IrcStatus irc_named_op_verify(IrcContext *ctx, const IrcOp *op) {
  IRC_TRY(irc_expect_count(ctx, op, "its inputs", irc_segment(op, IRC_STRUCTURED_INPUTS).count,
                           irc_named_input_count(op->def, op->attrs)));
  IRC_TRY(irc_expect_count(ctx, op, "one output", irc_segment(op, IRC_STRUCTURED_OUTPUTS).count, 1));
  IRC_TRY(verify_window_factors(ctx, op, "strides"));
  IRC_TRY(verify_window_factors(ctx, op, "dilations"));
  IRC_TRY(verify_memoized_maps(ctx, op));
  const IrcAttr *maps = irc_declared_attr(op->def, op->attrs, "indexing_maps");
  if (maps && op->def->indexing && maps->items.count == op->operand_count)
    IRC_TRY(verify_written_maps(ctx, op, maps->items));
  return irc_structured_verify(ctx, op);
}

IrcStatus irc_linalg_fill_verify(IrcContext *ctx, const IrcOp *op) {
  IRC_TRY(irc_named_op_verify(ctx, op));
  const IrcType *value = op->operands[0]->type;
  if (irc_linalg_element(value) == value) return IRC_OK;
  return irc_op_error(ctx, op, "needs a scalar to fill with, but got %s", irc_type_text(ctx, value));
}

IrcStatus irc_linalg_contract_verify(IrcContext *ctx, const IrcOp *op) {
  if (!irc_linalg_contract_indexing_maps(op)) return irc_op_error(ctx, op, "needs the attribute 'indexing_maps'");
  IRC_TRY(irc_named_op_verify(ctx, op));
  IRC_TRY(irc_verify_loops(ctx, op));
  IrcAttrs maps = irc_linalg_contract_indexing_maps(op)->items;
  const bool *is_left_out[3];
  for (size_t i = 0; i < IRC_COUNT(is_left_out); i++) {
    if (!irc_map_is_projected_permutation(maps.items[i]))
      return irc_op_error(ctx, op, "needs each result of indexing map %zu to be a different loop", i);
    is_left_out[i] = irc_loops_left_out(ctx, maps.items[i]);
  }
  for (size_t loop = 0; loop < maps.items[0]->dim_count; loop++)
    if (is_left_out[2][loop] && (is_left_out[0][loop] || is_left_out[1][loop]))
      return irc_op_error(ctx, op, "needs loop %zu to index the output, or both inputs", loop);
  if (IRC_LAST(maps)->exprs.count < IRC_LAST(maps)->dim_count) return IRC_OK;
  return irc_op_error(ctx, op, "needs a loop that indexes both inputs and not the output");
}

IrcStatus irc_linalg_softmax_verify(IrcContext *ctx, const IrcOp *op) {
  const IrcType *input = irc_linalg_softmax_input(op)->type, *output = irc_linalg_softmax_output(op)->type;
  if (!irc_shapes_are_compatible(input, output) || input->element != output->element)
    return irc_op_error(ctx, op, "needs an input and an output of one shape and element type, but got %s and %s",
                        irc_type_text(ctx, input), irc_type_text(ctx, output));
  IRC_TRY(irc_verify_dims(ctx, op, "dimension", IRC_INTS(irc_linalg_softmax_dimension(op)), irc_type_rank(input)));
  return irc_verify_linalg_operands(ctx, op);
}
