// A merge sort from the bottom up, with the comparator built once, in its innermost loop. It is stable, and whatever
// the comparator says, it stays in bounds and gives a permutation.
//
// Each input has a scratch tensor of two rows. A pass merges neighbouring runs of one row into the other.
#include "compiler/dialect/arith/build.h"
#include "compiler/dialect/math_ops.h"
#include "compiler/dialect/stablehlo/reductions.h"
#include "compiler/dialect/tensor/tensor.h"
#include "compiler/lower/stablehlo/nest.h"

typedef struct {
  const IrcOp *op;
  IrcValue *length, *one;
} Sort;

// The nest carries the results, then the scratch tensors, and then perhaps more.
static IrcValues results_in(const Sort *sort, const IrcHloNest *nest) {
  return irc_values_slice(nest->carried, 0, sort->op->result_count);
}
static IrcValues scratch_in(const Sort *sort, const IrcHloNest *nest) {
  return irc_values_slice(nest->carried, sort->op->result_count, sort->op->result_count);
}

// The logarithm of the length, rounded up.
static IrcValue *count_passes(IrcBuilder *b, const Sort *sort) {
  const IrcType *i64 = irc_i64_type(b->ctx);
  IrcValue *last = irc_arith_subi(b, irc_arith_maxsi(b, sort->length, sort->one), sort->one);
  IrcValue *zeros = irc_math_ctlz(b, irc_convert_int(b, last, i64, true));
  return irc_convert_int(b, irc_arith_subi(b, irc_const_int(b, i64, i64->width), zeros), b->ctx->index, true);
}

static IrcValue *goes_before(IrcBuilder *b, const Sort *sort, IrcValues firsts, IrcValues seconds) {
  IrcValues pairs = {0};
  for (size_t i = 0; i < firsts.count; i++) {
    IRC_PUSH(&b->ctx->scratch, &pairs, firsts.items[i]);
    IRC_PUSH(&b->ctx->scratch, &pairs, seconds.items[i]);
  }
  return irc_hlo_apply(b, irc_stablehlo_sort_comparator(sort->op), pairs).items[0];
}

// Merges the two runs of up to `width` from `start` on, out of the row `from`. There are no branches to mispredict, so
// a run that has ended still has an element to compare.
static void merge_runs(IrcHloNest *nest, const Sort *sort, IrcValue *from, IrcValue *start, IrcValue *width) {
  IrcBuilder *b = &nest->b;
  size_t depth = nest->depth;
  IrcValue *middle = irc_arith_minsi(b, irc_add_indices(b, start, width), sort->length);
  IrcValue *end = irc_arith_minsi(b, irc_add_indices(b, middle, width), sort->length);
  IrcValue *last = irc_subtract_indices(b, end, sort->one), *to = irc_arith_xori(b, from, sort->one);

  IRC_PUSH(&b->ctx->scratch, &nest->carried, start);
  IRC_PUSH(&b->ctx->scratch, &nest->carried, middle);
  IrcValue *at = irc_hlo_enter_for(nest, start, end, sort->one);
  IrcValue *right = IRC_POP(&nest->carried), *left = IRC_POP(&nest->carried);

  IrcValues scratch = scratch_in(sort, nest);
  IrcValues lefts = irc_hlo_extract_each(b, scratch, IRC_VALUES(from, left));
  IrcValues rights = irc_hlo_extract_each(b, scratch, IRC_VALUES(from, irc_arith_minsi(b, right, last)));
  IrcValue *takes_right = goes_before(b, sort, rights, lefts);
  takes_right = irc_arith_ori(b, takes_right, irc_arith_cmpi(b, left, middle, IRC_CMPI_EQ));
  takes_right = irc_arith_andi(b, takes_right, irc_arith_cmpi(b, right, end, IRC_CMPI_NE));

  for (size_t i = 0; i < lefts.count; i++)
    lefts.items[i] = irc_arith_select(b, takes_right, rights.items[i], lefts.items[i]);
  irc_hlo_insert_each(b, lefts, scratch, IRC_VALUES(to, at));

  IrcValue *right_step = irc_convert_int(b, takes_right, b->ctx->index, false);
  IRC_PUSH(&b->ctx->scratch, &nest->carried, irc_add_indices(b, left, irc_arith_xori(b, right_step, sort->one)));
  IRC_PUSH(&b->ctx->scratch, &nest->carried, irc_add_indices(b, right, right_step));
  irc_hlo_leave_to(nest, depth);
  nest->carried.count -= 2;
}

// `position` has every index but that along `dim`.
static void sort_row(IrcHloNest *nest, const Sort *sort, IrcValues position, size_t dim) {
  IrcBuilder *b = &nest->b;
  size_t depth = nest->depth;
  IrcValue *zero = irc_const_index(b, 0), *passes = count_passes(b, sort);

  IrcValue *at = position.items[dim] = irc_hlo_enter_range(nest, sort->length);
  IrcValues elements = irc_hlo_extract_each(b, irc_operands(sort->op), position);
  irc_hlo_insert_each(b, elements, scratch_in(sort, nest), IRC_VALUES(zero, at));
  irc_hlo_leave_to(nest, depth);

  IrcValue *pass = irc_hlo_enter_range(nest, passes);
  IrcValue *width = irc_arith_shli(b, sort->one, pass), *from = irc_arith_andi(b, pass, sort->one);
  merge_runs(nest, sort, from, irc_hlo_enter_for(nest, zero, sort->length, irc_add_indices(b, width, width)), width);
  irc_hlo_leave_to(nest, depth);

  IrcValue *sorted = irc_arith_andi(b, passes, sort->one);
  at = position.items[dim] = irc_hlo_enter_range(nest, sort->length);
  elements = irc_hlo_extract_each(b, scratch_in(sort, nest), IRC_VALUES(sorted, at));
  irc_hlo_insert_each(b, elements, results_in(sort, nest), position);
  irc_hlo_leave_to(nest, depth);
}

static IrcStatus lower_sort(IrcBuilder *b, IrcOp *op) {
  IrcLoopSpace space = irc_loop_space(b->ctx, op);
  IRC_TRY(space.status);

  size_t sorted_dim = (size_t)irc_hlo_sorted_dim(op);
  IrcValues sizes = irc_hlo_result_sizes(b, &space), position = irc_values_copy(b->ctx, sizes), tensors = {0};
  Sort sort = {op, sizes.items[sorted_dim], irc_const_index(b, 1)};

  IrcValues two_rows = IRC_VALUES(irc_const_index(b, 2), sort.length);
  for (size_t i = 0; i < 2 * (size_t)op->result_count; i++)
    IRC_PUSH(
        &b->ctx->scratch, &tensors,
        irc_hlo_empty(b, i < op->result_count ? sizes : two_rows, op->operands[i % op->result_count]->type->element));

  IrcHloNest nest = irc_hlo_nest(b, tensors);
  for (size_t dim = 0; dim < sizes.count; dim++)
    if (dim != sorted_dim) position.items[dim] = irc_hlo_enter_range(&nest, sizes.items[dim]);
  sort_row(&nest, &sort, position, sorted_dim);
  irc_hlo_leave_to(&nest, 0);
  return irc_hlo_lowered_to(b, op, results_in(&sort, &nest));
}

IrcHloLowerings irc_hlo_sort_lowerings = {[IRC_OP_STABLEHLO_SORT] = lower_sort};
