// reduce, reduce_window and map, as linalg.generic ops around their regions, and select_and_scatter, as loops.
#include "compiler/dialect/stablehlo/reductions.h"

#include "compiler/dialect/arith/build.h"
#include "compiler/dialect/formula/formula.h"
#include "compiler/dialect/linalg/named.h"
#include "compiler/dialect/scf/build.h"
#include "compiler/dialect/tensor/tensor.h"
#include "compiler/lower/stablehlo/padding.h"
#include "compiler/lower/stablehlo/products.h"

// Up to this many points, a cumulative reduction is as quick window by window, since that vectorises.
enum { LONGEST_UNSCANNED = 32 };

static IrcValues joined(IrcContext *ctx, IrcValues first, IrcValues second) {
  IrcValues both = irc_values_copy(ctx, first);
  IRC_PUSH_ALL(&ctx->scratch, &both, second);
  return both;
}

// One step of the op's reduction. The body of a plain sum or product is built here, to be given its flags.
static IrcValues reduce_step(IrcBuilder *b, const IrcOp *op, IrcValues so_far, IrcValues elements) {
  const IrcOp *applied = irc_hlo_applied_op(op->regions[0]);
  if (!applied || (applied->id != IRC_OP_STABLEHLO_ADD && applied->id != IRC_OP_STABLEHLO_MULTIPLY))
    return irc_hlo_apply(b, op->regions[0], joined(b->ctx, so_far, elements));

  const IrcType *type = so_far.items[0]->type;
  IrcValue *element = irc_hlo_convert(b, elements.items[0], type);
  IrcValue *next = irc_hlo_compute(b, applied->def, IRC_VALUES(so_far.items[0], element), type);
  return irc_values_copy(b->ctx, IRC_VALUES(irc_hlo_in_any_order(b->ctx, next)));
}

static IrcValue *scalar_for_result(IrcBuilder *b, IrcValue *tensor, const IrcValue *result) {
  return irc_hlo_convert(b, irc_hlo_unbox(b, tensor), result->type->element);
}

static IrcValues initial_scalars(IrcBuilder *b, const IrcOp *op) {
  IrcValues scalars = irc_values_copy(b->ctx, irc_hlo_initial_values(op));
  for (size_t i = 0; i < scalars.count; i++) scalars.items[i] = scalar_for_result(b, scalars.items[i], op->results[i]);
  return scalars;
}

static IrcValues initial_results(IrcBuilder *b, const IrcLoopSpace *space) {
  IrcValues sizes = irc_hlo_result_sizes(b, space), results = initial_scalars(b, space->op);
  for (size_t i = 0; i < results.count; i++) results.items[i] = irc_hlo_filled(b, sizes, results.items[i]);
  return results;
}

// Ends the generic of a reduction, whose first inputs are the op's, and gives its results.
static IrcValues end_reduction(IrcBuilder *body, const IrcOp *op) {
  IrcValues arguments = body->block->arguments;
  IrcValues so_far = irc_values_from(arguments, arguments.count - op->result_count);
  IrcValues next = reduce_step(body, op, so_far, irc_values_slice(arguments, 0, op->result_count));
  return irc_results(irc_parent(irc_linalg_yield(body, next)));
}

static IrcStatus lower_reduce(IrcBuilder *b, IrcOp *op) {
  IrcLoopSpace space = irc_loop_space(b->ctx, op);
  IRC_TRY(space.status);

  IrcValues results = initial_results(b, &space), inputs = irc_hlo_inputs(op);
  IrcAttrs maps = {0};
  const IrcAttr *kept = irc_map_attr(b->ctx, space.sizes.count, 0, space.result);
  for (size_t i = 0; i < 2 * inputs.count; i++)
    IRC_PUSH(&b->ctx->scratch, &maps, i < inputs.count ? irc_identity_map(b->ctx, space.sizes.count) : kept);

  IrcBuilder body;
  irc_begin_generic(b, inputs, results, maps, irc_loops_left_out(b->ctx, kept), &body);
  return irc_hlo_lowered_to(b, op, end_reduction(&body, op));
}

static IrcStatus lower_map(IrcBuilder *b, IrcOp *op) {
  IrcLoopSpace space = irc_loop_space(b->ctx, op);
  IRC_TRY(space.status);

  IrcValue *output = irc_hlo_empty(b, irc_hlo_result_sizes(b, &space), irc_result(op)->type->element);
  IrcAttrs maps = {0};
  while (maps.count <= op->operand_count)
    IRC_PUSH(&b->ctx->scratch, &maps, irc_identity_map(b->ctx, space.sizes.count));

  IrcBuilder body;
  IrcOp *generic = irc_begin_generic(b, irc_operands(op), IRC_VALUES(output), maps, NULL, &body);
  IrcValues elements = irc_values_slice(body.block->arguments, 0, op->operand_count);
  irc_linalg_yield(&body, irc_hlo_apply(&body, irc_stablehlo_map_computation(op), elements));
  return irc_hlo_lowered_to(b, op, irc_results(generic));
}

// reduce_window.

// As in linalg's pooling ops, an operand that is never read gives the window's loops their sizes.
static IrcValues reduce_each_window(IrcBuilder *b, IrcLoopSpace *space, IrcWindow window) {
  IrcContext *ctx = b->ctx;
  const IrcOp *op = space->op;
  IrcValues inputs = initial_scalars(b, op);
  for (size_t i = 0; i < inputs.count; i++) {
    IrcValue *input = irc_hlo_with_element(b, op->operands[i], inputs.items[i]->type);
    inputs.items[i] = irc_hlo_pad_for_window(b, space, window, input, inputs.items[i]);
  }

  IrcAffines subscripts = {0}, window_loops = {0};
  IrcInts window_shape = {0};
  for (size_t dim = 0; dim < window.count; dim++) {
    IrcWindowDim along = window.items[dim];
    const IrcAffine *subscript = irc_affine_add_multiple(ctx, NULL, space->result.items[dim], along.stride);

    // Without a loop for the window, a dimension that negative padding leaves too long would size the result's loop.
    if (along.size->known > 1 || along.high->known < 0) {
      IRC_PUSH(&ctx->scratch, &window_loops, irc_affine_dim(ctx, window.count + window_shape.count));
      IRC_PUSH(&ctx->scratch, &window_shape, along.size->known);
      subscript = irc_affine_add_multiple(ctx, subscript, IRC_LAST(window_loops), along.dilation);
    }
    IRC_PUSH(&ctx->scratch, &subscripts, subscript);
  }

  size_t loop_count = window.count + window_loops.count;
  const IrcAttr *kept = irc_map_attr(ctx, loop_count, 0, space->result);
  IrcAttrs maps = {0};
  while (maps.count < inputs.count) IRC_PUSH(&ctx->scratch, &maps, irc_map_attr(ctx, loop_count, 0, subscripts));
  IRC_PUSH(&ctx->scratch, &maps, irc_map_attr(ctx, loop_count, 0, window_loops));
  for (size_t i = 0; i < op->result_count; i++) IRC_PUSH(&ctx->scratch, &maps, kept);

  const IrcType *window_type = irc_tensor_type(ctx, window_shape, irc_i1_type(ctx));
  IRC_PUSH(&ctx->scratch, &inputs, irc_tensor_empty(b, IRC_NO_VALUES, window_type));
  IrcBuilder body;
  irc_begin_generic(b, inputs, initial_results(b, space), maps, irc_loops_left_out(ctx, kept), &body);
  return end_reduction(&body, op);
}

// If each window reaches from one end of a long dimension to its own element: that dimension. Otherwise null.
static const IrcWindowDim *cumulative_dim(const IrcOp *op, IrcWindow window) {
  const IrcWindowDim *found = NULL;
  for (const IrcWindowDim *along = window.items; along < window.items + window.count; along++) {
    int64_t size = along->size->known, low = along->low->known, high = along->high->known;
    int64_t length = op->operands[0]->type->shape.items[along->dim];
    if (along->stride > 1 || along->base_dilation > 1 || (low && high) || low + high != size - 1) return NULL;
    if (size == 1) continue;

    if (found || along->dilation > 1 || length <= LONGEST_UNSCANNED || size < length) return NULL;
    found = along;
  }
  return found;
}

// Each result follows from its neighbour. The first takes itself for that, while it still holds the initial value.
static IrcValues scan(IrcBuilder *b, const IrcLoopSpace *space, const IrcWindowDim *along) {
  const IrcOp *op = space->op;
  bool is_backward = along->high->known > 0;
  IrcValues sizes = irc_hlo_result_sizes(b, space);
  IrcValue *one = irc_const_index(b, 1), *last = irc_subtract_indices(b, sizes.items[along->dim], one);

  IrcHloNest nest = irc_hlo_nest(b, initial_results(b, space));
  IrcValues here = irc_hlo_enter_ranges(&nest, sizes), neighbour = irc_values_copy(b->ctx, here);
  IrcValue *step = here.items[along->dim];
  IrcValue *previous = irc_subtract_indices(&nest.b, irc_arith_maxsi(&nest.b, step, one), one);
  here.items[along->dim] = is_backward ? irc_subtract_indices(&nest.b, last, step) : step;
  neighbour.items[along->dim] = is_backward ? irc_subtract_indices(&nest.b, last, previous) : previous;

  IrcValues so_far = irc_hlo_extract_each(&nest.b, nest.carried, neighbour);
  IrcValues elements = irc_hlo_extract_each(&nest.b, irc_hlo_inputs(op), here);
  IrcValues in_order = is_backward ? joined(b->ctx, elements, so_far) : joined(b->ctx, so_far, elements);
  irc_hlo_insert_each(&nest.b, irc_hlo_apply(&nest.b, op->regions[0], in_order), nest.carried, here);
  return irc_hlo_leave_to(&nest, 0);
}

// A scan counts the initial values once, where a window has them once for each element of padding. That makes no
// difference if combining them with themselves changes nothing, which the canonicaliser can nearly always tell.
static IrcValue *is_padding_idempotent(IrcBuilder *b, const IrcOp *op) {
  IrcValues once = initial_scalars(b, op), twice = irc_hlo_apply(b, op->regions[0], joined(b->ctx, once, once));
  IrcValue *all = irc_const_int(b, irc_i1_type(b->ctx), 1);
  for (size_t i = 0; i < once.count; i++) {
    IrcEvaluator evaluator = {b, .result = all->type};
    all = irc_arith_andi(b, all, irc_evaluate(&evaluator, &irc_eq_computes, IRC_VALUES(once.items[i], twice.items[i])));
  }
  return all;
}

static void yield_results(IrcBuilder *b, const IrcOp *op, IrcValues results) {
  results = irc_values_copy(b->ctx, results);
  for (size_t i = 0; i < results.count; i++) results.items[i] = irc_hlo_cast(b, results.items[i], op->results[i]->type);
  irc_scf_yield(b, results);
}

static IrcStatus lower_reduce_window(IrcBuilder *b, IrcOp *op) {
  IrcLoopSpace space = irc_loop_space(b->ctx, op);
  IRC_TRY(space.status);

  IrcWindow window = irc_window_of(&space);
  const IrcWindowDim *cumulative = cumulative_dim(op, window);
  if (!cumulative) return irc_hlo_lowered_to(b, op, reduce_each_window(b, &space, window));

  IrcBuilder inside;
  IrcOp *choice = irc_begin_if(b, is_padding_idempotent(b, op), irc_types_of(b->ctx, irc_results(op)), &inside);
  yield_results(&inside, op, scan(&inside, &space, cumulative));
  inside = irc_begin_block(b, irc_scf_if_else_region(choice), IRC_NO_TYPES);
  yield_results(&inside, op, reduce_each_window(&inside, &space, window));
  return irc_hlo_lowered_to(b, op, irc_results(choice));
}

// select_and_scatter.

// The indices of the element that `select` leaves, among those from `firsts` up to `ends`, of which there are some.
static IrcValues select_in_window(IrcBuilder *b, const IrcOp *op, IrcValues firsts, IrcValues ends) {
  IrcValue *operand = irc_stablehlo_select_and_scatter_operand(op), *one = irc_const_index(b, 1);
  IrcValue *first = irc_tensor_extract(b, operand, firsts);

  // The first element is also compared with itself, which is the same whatever the answer.
  IrcHloNest nest = irc_hlo_nest(b, joined(b->ctx, firsts, IRC_VALUES(first)));
  IrcValues candidate = {0};
  for (size_t dim = 0; dim < firsts.count; dim++)
    IRC_PUSH(&b->ctx->scratch, &candidate, irc_hlo_enter_for(&nest, firsts.items[dim], ends.items[dim], one));
  IrcValue *element = irc_tensor_extract(&nest.b, operand, candidate);
  IRC_PUSH(&b->ctx->scratch, &candidate, element);

  const IrcRegion *select = irc_stablehlo_select_and_scatter_select(op);
  IrcValue *keeps = irc_hlo_apply(&nest.b, select, IRC_VALUES(IRC_LAST(nest.carried), element)).items[0];
  for (size_t i = 0; i < candidate.count; i++)
    nest.carried.items[i] = irc_arith_select(&nest.b, keeps, nest.carried.items[i], candidate.items[i]);
  return irc_values_slice(irc_hlo_leave_to(&nest, 0), 0, firsts.count);
}

static IrcStatus lower_select_and_scatter(IrcBuilder *b, IrcOp *op) {
  IrcLoopSpace space = irc_loop_space(b->ctx, op);
  IRC_TRY(space.status);

  IrcWindow window = irc_window_of(&space);
  IrcValue *source = irc_stablehlo_select_and_scatter_source(op);
  IrcValues sizes = irc_hlo_result_sizes(b, &space), counts = irc_sizes_of(b, source), firsts = {0}, ends = {0};
  IrcValue *initial = scalar_for_result(b, irc_stablehlo_select_and_scatter_init_value(op), irc_result(op));
  IrcHloNest nest = irc_hlo_nest(b, IRC_VALUES(irc_hlo_filled(b, sizes, initial)));

  IrcValues position = irc_hlo_enter_ranges(&nest, counts);
  for (size_t dim = 0; dim < window.count; dim++) {
    IrcBuilder *in = &nest.b;
    IrcWindowDim along = window.items[dim];
    IrcValue *start = irc_multiply_indices(in, position.items[dim], irc_const_index(in, along.stride));
    start = irc_subtract_indices(in, start, irc_build_size(in, along.low));

    IrcHloOverlap inside = {irc_const_index(in, 0), NULL};
    inside.end = irc_build_size(in, along.size);
    if (along.low->known > 0 || along.high->known > 0) {
      inside = irc_hlo_overlap(in, start, inside.end, sizes.items[dim]);
      irc_hlo_enter_if(&nest, irc_arith_cmpi(in, inside.first, inside.end, IRC_CMPI_SLT));
    }
    IRC_PUSH(&b->ctx->scratch, &firsts, irc_add_indices(in, start, inside.first));
    IRC_PUSH(&b->ctx->scratch, &ends, irc_add_indices(in, start, inside.end));
  }

  IrcValues selected = select_in_window(&nest.b, op, firsts, ends);
  IrcValues elements = irc_hlo_extract_each(&nest.b, nest.carried, selected);
  IRC_PUSH(&b->ctx->scratch, &elements, irc_tensor_extract(&nest.b, source, position));
  elements = irc_hlo_apply(&nest.b, irc_stablehlo_select_and_scatter_scatter(op), elements);
  irc_hlo_insert_each(&nest.b, elements, nest.carried, selected);
  return irc_hlo_lowered_to(b, op, irc_hlo_leave_to(&nest, 0));
}

IrcHloLowerings irc_hlo_reduction_lowerings = {
    [IRC_OP_STABLEHLO_REDUCE] = lower_reduce,
    [IRC_OP_STABLEHLO_REDUCE_WINDOW] = lower_reduce_window,
    [IRC_OP_STABLEHLO_SELECT_AND_SCATTER] = lower_select_and_scatter,
    [IRC_OP_STABLEHLO_MAP] = lower_map,
};
