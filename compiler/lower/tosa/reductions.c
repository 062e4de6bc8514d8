// Reductions along an axis, and pools.
#include "compiler/dialect/arith/build.h"
#include "compiler/dialect/linalg/structured.h"
#include "compiler/dialect/low/low.h"
#include "compiler/dialect/tensor/tensor.h"
#include "compiler/lower/linalg/decompose.h"
#include "compiler/lower/linalg/generalize.h"
#include "compiler/lower/stablehlo/slices.h"
#include "compiler/lower/tosa/lowering.h"

// One of the formulas of `def`, with the attributes of an op that has the same ones.
static IrcValue *evaluate(IrcBuilder *b, const IrcOpDef *def, const IrcOp *op, IrcValue *input, IrcValue *so_far) {
  IrcEvaluator evaluator = {b, def, op->attrs, so_far, op->operands[0]->type->element, NULL};
  return input ? irc_evaluate(&evaluator, def->computes, IRC_VALUES(input))
               : irc_evaluate(&evaluator, def->starts, IRC_NO_VALUES);
}

static IrcStatus lower_reduce_sum(IrcBuilder *b, IrcOp *op) {
  IrcLoopSpace space = irc_loop_space(b->ctx, op);
  const IrcType *element = irc_result(op)->type->element, *type = irc_tosa_sum_type(b->ctx, element);
  IrcValue *zeros = irc_hlo_zeros(b, irc_tosa_result_sizes(b, &space), type);

  IrcBuilder body;
  IrcValues elements = irc_begin_loops(b, &space, IRC_VALUES(zeros), &body);
  IrcValue *term = irc_hlo_convert(&body, elements.items[0], type);
  IrcValue *sums = irc_end_update(&body, irc_tosa_sum(&body, IRC_LAST(elements), term));
  return irc_hlo_lowered_to(b, op, IRC_VALUES(irc_tosa_convert(b, sums, element)));
}

// The position moves whenever the maximum so far changes.
static IrcStatus lower_argmax(IrcBuilder *b, IrcOp *op) {
  enum { INPUT, GREATEST, POSITION };
  IrcContext *ctx = b->ctx;
  IrcLoopSpace space = irc_loop_space(ctx, op);
  const IrcType *type = irc_result(op)->type->element, *signless = irc_signless_type(ctx, type);
  IrcValues sizes = irc_tosa_result_sizes(b, &space);
  IrcValue *maxima = irc_hlo_filled(b, sizes, evaluate(b, &irc_tosa_reduce_max_def, op, NULL, NULL));
  IrcValue *positions = irc_hlo_zeros(b, sizes, signless);

  IrcBuilder body;
  IrcValue **element = irc_begin_loops(b, &space, IRC_VALUES(maxima, positions), &body).items;
  IrcValue *greatest = evaluate(&body, &irc_tosa_reduce_max_def, op, element[INPUT], element[GREATEST]);
  IrcValue *moves =
      irc_tosa_call(&body, &irc_tosa_differ_computes, IRC_VALUES(greatest, element[GREATEST]), irc_i1_type(ctx));
  IrcValue *here = irc_convert_int(&body, irc_linalg_index(&body, irc_tosa_argmax_axis(op)), signless, true);
  IrcValue *position = irc_arith_select(&body, moves, here, element[POSITION]);

  const IrcOp *generic = irc_parent(irc_linalg_yield(&body, IRC_VALUES(greatest, position)));
  return irc_hlo_lowered_to(b, op, IRC_VALUES(irc_tosa_convert(b, IRC_LAST(irc_results(generic)), type)));
}

// Pools.

// Begins a generic that visits each window of the padded input, and gives the element. As in linalg's own pools, an
// empty tensor gives the loops over a window their sizes.
static IrcValue *begin_pool(IrcBuilder *b, IrcLoopSpace *space, IrcValue *padding, IrcValue *output, IrcBuilder *body) {
  IrcContext *ctx = b->ctx;
  IrcWindow window = irc_tosa_window(space);
  IrcValue *padded = irc_hlo_pad_for_window(b, window, space->op->operands[0], padding);

  IrcAffines results = irc_tosa_loops(ctx, 0, IRC_TOSA_IMAGE_RANK), inputs = irc_tosa_loops(ctx, 0, results.count);
  IrcAffines offsets = irc_tosa_loops(ctx, results.count, window.count);
  IrcValues kernel = {0};
  for (size_t i = 0; i < window.count; i++) {
    const IrcWindowDim *along = &window.items[i];
    inputs.items[along->dim] = irc_tosa_window_subscript(ctx, along, results.items[along->dim], offsets.items[i]);
    IRC_PUSH(&ctx->scratch, &kernel, irc_const_index(b, along->size->known));
  }

  size_t loop_count = results.count + offsets.count;
  IrcAttrs maps = IRC_ATTRS(irc_map_attr(ctx, loop_count, 0, inputs), irc_map_attr(ctx, loop_count, 0, offsets),
                            irc_map_attr(ctx, loop_count, 0, results));
  IrcValue *shape = irc_hlo_empty(b, kernel, output->type->element);
  return irc_begin_update(b, IRC_VALUES(padded, shape), output, maps, body).items[0];
}

static IrcStatus lower_max_pool(IrcBuilder *b, IrcOp *op) {
  IrcLoopSpace space = irc_loop_space(b->ctx, op);
  IrcValue *start = evaluate(b, op->def, op, NULL, NULL);
  IrcValue *maxima = irc_hlo_filled(b, irc_tosa_result_sizes(b, &space), start);

  IrcBuilder body;
  IrcValue *element = begin_pool(b, &space, start, maxima, &body);
  maxima = irc_end_update(&body, evaluate(&body, op->def, op, element, IRC_LAST(body.block->arguments)));
  return irc_hlo_lowered_to(b, op, IRC_VALUES(irc_tosa_convert(b, maxima, irc_result(op)->type->element)));
}

// How many elements of the current window are not padding, along one dimension of `size`.
static IrcValue *count_along(IrcBuilder *body, const IrcWindowDim *along, IrcValue *size) {
  IrcValue *kernel = irc_const_index(body, along->size->known);
  if (!along->low->known && !along->high->known) return kernel;

  IrcValue *position = irc_linalg_index(body, (int64_t)along->dim);
  IrcValue *start = irc_multiply_indices(body, position, irc_const_index(body, along->stride));
  start = irc_subtract_indices(body, start, irc_const_index(body, along->low->known));

  IrcValue *end = irc_arith_minsi(body, irc_add_indices(body, start, kernel), size);
  return irc_subtract_indices(body, end, irc_arith_maxsi(body, start, irc_const_index(body, 0)));
}

static IrcValue *divide_sums(IrcBuilder *b, IrcLoopSpace *space, IrcValues sizes, IrcValue *sums) {
  IrcContext *ctx = b->ctx;
  const IrcOp *op = space->op;
  const IrcType *element = irc_result(op)->type->element;
  IrcWindow window = irc_tosa_window(space);
  IrcValue *zero_point = irc_hlo_unbox(b, irc_tosa_avg_pool2d_output_zp(op));
  IrcValues input_sizes = irc_sizes_of(b, irc_tosa_avg_pool2d_input(op));

  IrcBuilder body;
  const IrcAttr *each = irc_identity_map(ctx, sizes.count);
  IrcValue *sum =
      irc_begin_update(b, IRC_VALUES(sums), irc_hlo_empty(b, sizes, element), IRC_ATTRS(each, each), &body).items[0];
  IrcValue *count = irc_const_index(&body, 1);
  for (const IrcWindowDim *along = window.items; along < window.items + window.count; along++)
    count = irc_multiply_indices(&body, count, count_along(&body, along, input_sizes.items[along->dim]));

  count = irc_convert_int(&body, count, irc_i32_type(ctx), true);
  return irc_end_update(&body,
                        irc_tosa_call(&body, &irc_tosa_average_computes, IRC_VALUES(sum, count, zero_point), element));
}

static IrcStatus lower_avg_pool(IrcBuilder *b, IrcOp *op) {
  IrcLoopSpace space = irc_loop_space(b->ctx, op);
  IrcValue *input = irc_tosa_avg_pool2d_input(op);
  const IrcType *type = irc_tosa_sum_type(b->ctx, input->type->element);
  IrcValue *zero_point = irc_tosa_zero_point(b, irc_tosa_avg_pool2d_input_zp(op), input);
  IrcValue *padding = zero_point ? zero_point : irc_hlo_zero(b, input->type->element);
  if (zero_point) zero_point = irc_hlo_fold(b, irc_hlo_convert(b, zero_point, type));

  IrcBuilder body;
  IrcValues sizes = irc_tosa_result_sizes(b, &space);
  IrcValue *element = begin_pool(b, &space, padding, irc_hlo_zeros(b, sizes, type), &body);
  IrcValue *term = irc_tosa_widen(&body, element, zero_point, type);
  IrcValue *sums = irc_end_update(&body, irc_tosa_sum(&body, IRC_LAST(body.block->arguments), term));
  return irc_hlo_lowered_to(b, op, IRC_VALUES(divide_sums(b, &space, sizes, sums)));
}

IrcHloLowerings irc_tosa_reduction_lowerings = {
    [IRC_OP_TOSA_REDUCE_ALL] = irc_lower_by_row,
    [IRC_OP_TOSA_REDUCE_ANY] = irc_lower_by_row,
    [IRC_OP_TOSA_REDUCE_MAX] = irc_lower_by_row,
    [IRC_OP_TOSA_REDUCE_MIN] = irc_lower_by_row,
    [IRC_OP_TOSA_REDUCE_PRODUCT] = irc_lower_by_row,
    [IRC_OP_TOSA_REDUCE_SUM] = lower_reduce_sum,
    [IRC_OP_TOSA_ARGMAX] = lower_argmax,
    [IRC_OP_TOSA_MAX_POOL2D] = lower_max_pool,
    [IRC_OP_TOSA_AVG_POOL2D] = lower_avg_pool,
};
