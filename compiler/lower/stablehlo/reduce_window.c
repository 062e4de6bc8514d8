// reduce_window is a generic over its padded inputs, like linalg's pooling ops. A cumulative sum and its kin, which JAX
// writes as windows that are as long as the input, are a scan instead.
#include "compiler/dialect/arith/build.h"
#include "compiler/dialect/formula/formula.h"
#include "compiler/dialect/linalg/linalg.h"
#include "compiler/dialect/scf/build.h"
#include "compiler/dialect/stablehlo/reductions.h"
#include "compiler/dialect/tensor/tensor.h"
#include "compiler/ir/symbol.h"
#include "compiler/lower/stablehlo/reductions.h"
#include "compiler/lower/stablehlo/slices.h"

// Up to this many points, a cumulative reduction is as quick window by window, since that vectorises.
enum { LONGEST_UNSCANNED = 32 };

// An operand that is never read gives the window's loops their sizes.
static IrcValues reduce_each_window(IrcBuilder *b, const IrcHloReduction *reduction, IrcWindow window) {
  IrcContext *ctx = b->ctx;
  IrcValues inputs = irc_values_copy(ctx, reduction->inputs), window_sizes = {0};
  for (size_t i = 0; i < inputs.count; i++) {
    IrcValue *initial = reduction->initial.items[i];
    inputs.items[i] =
        irc_hlo_pad_for_window(b, window, irc_hlo_with_element(b, inputs.items[i], initial->type), initial);
  }

  IrcAffines subscripts = {0}, result_loops = {0}, window_loops = {0};
  for (size_t dim = 0; dim < window.count; dim++) {
    IrcWindowDim along = window.items[dim];
    IRC_PUSH(&ctx->scratch, &result_loops, irc_affine_dim(ctx, dim));
    const IrcAffine *subscript = irc_affine_add_multiple(ctx, NULL, IRC_LAST(result_loops), along.stride);
    if (along.size->known != 1) {
      IRC_PUSH(&ctx->scratch, &window_loops, irc_affine_dim(ctx, window.count + window_sizes.count));
      IRC_PUSH(&ctx->scratch, &window_sizes, irc_build_size(b, along.size));
      subscript = irc_affine_add_multiple(ctx, subscript, IRC_LAST(window_loops), along.dilation);
    }
    IRC_PUSH(&ctx->scratch, &subscripts, subscript);
  }

  size_t loop_count = window.count + window_loops.count;
  IrcAttrs maps = {0};
  while (maps.count < inputs.count) IRC_PUSH(&ctx->scratch, &maps, irc_map_attr(ctx, loop_count, 0, subscripts));
  IRC_PUSH(&ctx->scratch, &inputs, irc_hlo_empty(b, window_sizes, irc_i1_type(ctx)));
  IRC_PUSH(&ctx->scratch, &maps, irc_map_attr(ctx, loop_count, 0, window_loops));
  IRC_PUSH(&ctx->scratch, &maps, irc_map_attr(ctx, loop_count, 0, result_loops));
  return irc_hlo_reduce_by_maps(b, reduction, inputs, maps);
}

// Scans.

// If the windows are long along one dimension, and the inputs are padded at one end of it: that. Otherwise null.
static const IrcWindowDim *cumulative_dim(IrcWindow window) {
  const IrcWindowDim *found = NULL;
  for (const IrcWindowDim *along = window.items; along < window.items + window.count; along++) {
    int64_t size = along->size->known;
    int padded_ends = (along->low->known != 0) + (along->high->known != 0);
    if (along->stride > 1 || along->base_dilation > 1 || padded_ends != (size != 1)) return NULL;
    if (size == 1) continue;

    if (found || along->dilation > 1 || (size != IRC_DYNAMIC && size <= LONGEST_UNSCANNED)) return NULL;
    found = along;
  }
  return found;
}

static bool is_backward(const IrcWindowDim *along) { return along->high->known != 0; }

// Whether each window reaches from its own element to the padded end. A scan also counts the initial values once, where
// a window has them once for each element of padding, so combining them with themselves must change nothing.
// The canonicaliser nearly always knows the answer.
static IrcValue *can_scan(IrcBuilder *b, const IrcHloReduction *reduction, const IrcWindowDim *along) {
  IrcValue *size = irc_build_size(b, along->size),
           *padding = irc_build_size(b, is_backward(along) ? along->high : along->low);
  IrcValue *holds = irc_arith_cmpi(b, irc_size_of_dim(b, reduction->inputs.items[0], along->dim), size, IRC_CMPI_SLE);
  IrcValue *reach = irc_add_indices(b, padding, irc_const_index(b, 1));
  holds = irc_arith_andi(b, holds, irc_arith_cmpi(b, reach, size, IRC_CMPI_EQ));

  IrcValues once = reduction->initial, twice = irc_hlo_combine(b, reduction, once, once);
  for (size_t i = 0; i < once.count; i++) {
    IrcEvaluator evaluator = {b, .result = holds->type};
    holds =
        irc_arith_andi(b, holds, irc_evaluate(&evaluator, &irc_eq_computes, IRC_VALUES(once.items[i], twice.items[i])));
  }
  return holds;
}

// Each result follows from its neighbour. The first takes itself for that, while it still holds the initial value.
static IrcValues scan(IrcBuilder *b, const IrcHloReduction *reduction, const IrcWindowDim *along) {
  IrcValue *one = irc_const_index(b, 1), *last = irc_subtract_indices(b, reduction->sizes.items[along->dim], one);
  IrcHloNest nest = irc_hlo_nest(b, irc_hlo_start_results(b, reduction));
  IrcValues here = irc_hlo_enter_ranges(&nest, reduction->sizes), neighbour = irc_values_copy(b->ctx, here);

  IrcValue *step = here.items[along->dim];
  IrcValue *previous = irc_subtract_indices(&nest.b, irc_arith_maxsi(&nest.b, step, one), one);
  here.items[along->dim] = is_backward(along) ? irc_subtract_indices(&nest.b, last, step) : step;
  neighbour.items[along->dim] = is_backward(along) ? irc_subtract_indices(&nest.b, last, previous) : previous;

  IrcValues so_far = irc_hlo_extract_each(&nest.b, nest.carried, neighbour);
  IrcValues elements = irc_hlo_extract_each(&nest.b, reduction->inputs, here);
  IrcValues next = is_backward(along) ? irc_hlo_combine(&nest.b, reduction, elements, so_far)
                                      : irc_hlo_combine(&nest.b, reduction, so_far, elements);
  irc_hlo_insert_each(&nest.b, next, nest.carried, here);
  return irc_hlo_leave_to(&nest, 0);
}

static IrcStatus lower_windows(IrcBuilder *b, IrcOp *op, const IrcHloReduction *reduction, IrcWindow window) {
  const IrcWindowDim *cumulative = cumulative_dim(window);
  if (!cumulative) return irc_hlo_lowered_to(b, op, reduce_each_window(b, reduction, window));

  IrcBuilder inside;
  IrcValue *condition = can_scan(b, reduction, cumulative);
  IrcTypes types = {0};
  for (size_t i = 0; i < op->result_count; i++)
    IRC_PUSH(&b->ctx->scratch, &types, irc_hlo_sized_type(b->ctx, reduction->sizes, op->results[i]->type->element));
  IrcOp *choice = irc_begin_if(b, condition, types, &inside);
  irc_scf_yield(&inside, scan(&inside, reduction, cumulative));

  inside = irc_begin_block(b, irc_scf_if_else_region(choice), IRC_NO_TYPES);
  irc_scf_yield(&inside, reduce_each_window(&inside, reduction, window));
  return irc_hlo_lowered_to(b, op, irc_results(choice));
}

static IrcStatus lower_reduce_window(IrcBuilder *b, IrcOp *op) {
  IrcLoopSpace space = irc_loop_space(b->ctx, op);
  IRC_TRY(space.status);

  IrcHloReduction reduction =
      irc_hlo_reduction(b, op, irc_stablehlo_reduce_window_body(op), irc_hlo_result_sizes(b, &space));
  return lower_windows(b, op, &reduction, irc_window_of(&space));
}

IrcHloLowerings irc_hlo_reduce_window_lowerings = {[IRC_OP_STABLEHLO_REDUCE_WINDOW] = lower_reduce_window};

// @stablehlo.dynamic_reduce_window has these operands after the initial values, and its body is a function.

enum { SIZES, STRIDES, BASE_DILATIONS, DILATIONS, PADDING, WINDOW_OPERANDS };

static IrcValue *window_operand(const IrcOp *call, size_t which) {
  return call->operands[2 * (size_t)call->result_count + which];
}

// Null unless it is one block.
static const IrcRegion *called_body(IrcContext *ctx, const IrcOp *call) {
  const IrcAttr *names = irc_stablehlo_custom_call_called_computations(call);
  if (!names || names->items.count != 1 || !irc_attr_is(names->items.items[0], IRC_ATTR_SYMBOL)) return NULL;

  const IrcOp *function = irc_lookup_symbol(ctx, call, names->items.items[0]);
  if (!function || !irc_has_trait(function, IRC_TRAIT_FUNCTION) || irc_is_defined_inside(irc_result(call), function))
    return NULL;
  return irc_has_one_block(function->regions[0]) ? function->regions[0] : NULL;
}

static IrcStatus verify_call(IrcContext *ctx, const IrcOp *call) {
  size_t count = call->result_count;
  if (!count || call->operand_count != 2 * count + WINDOW_OPERANDS || !called_body(ctx, call))
    return irc_op_error(ctx, call,
                        "needs the operands of a reduce_window, five for its window, and a function for its body");
  for (size_t i = 0; i < call->operand_count + count; i++) {
    const IrcType *type = (i < count ? call->results[i] : call->operands[i - count])->type;
    if (!(i < 3 * count ? irc_is_hlo_tensor : irc_is_hlo_integers)(type))
      return irc_op_error(ctx, call, "cannot have %s in a reduce_window", irc_type_text(ctx, type));
  }

  IrcValues inputs = irc_values_slice(irc_operands(call), 0, count),
            initial = irc_values_slice(irc_operands(call), count, count);
  IrcInts shape = inputs.items[0]->type->shape;
  for (size_t i = 0; i < count; i++) {
    IRC_TRY(irc_hlo_expect_shape(ctx, call, "each input", inputs.items[i], shape));
    IRC_TRY(irc_hlo_expect_shape(ctx, call, "each initial value", initial.items[i], (IrcInts){0}));
    IRC_TRY(irc_expect_count(ctx, call, "each result to have the rank of the inputs",
                             irc_type_rank(call->results[i]->type), shape.count));
  }
  for (size_t which = 0; which < WINDOW_OPERANDS; which++)
    if (irc_element_count(window_operand(call, which)->type) != (which == PADDING ? 2 : 1) * (int64_t)shape.count)
      return irc_op_error(ctx, call, "needs its window to have %zu dimensions, like its inputs", shape.count);
  return irc_hlo_verify_combiner(ctx, call, called_body(ctx, call), inputs, initial);
}

// JAX stacks the padding from rows that are reshaped boxes. Reading through those shows which ends have none.
static IrcValue *stacked_element(IrcBuilder *b, IrcValue *tensor, int64_t position) {
  const IrcOp *stack = irc_defined_by(tensor, IRC_OP_TENSOR_CONCAT);
  bool has_static_rows = stack && irc_tensor_concat_dim(stack) == 0;
  for (size_t i = 0; has_static_rows && i < stack->operand_count; i++)
    has_static_rows = irc_has_static_shape(stack->operands[i]->type);

  for (size_t i = 0; has_static_rows; i++) {
    tensor = stack->operands[i];
    if (position < irc_element_count(tensor->type)) break;
    position -= irc_element_count(tensor->type);
  }

  const IrcOp *reshape = irc_defined_by(tensor, IRC_OP_TENSOR_EXPAND_SHAPE);
  return irc_hlo_element(b, reshape ? irc_tensor_expand_shape_src(reshape) : tensor, (size_t)position);
}

static IrcValues stacked_indices(IrcBuilder *b, IrcValue *tensor) {
  IrcValues indices = {0};
  for (int64_t position = 0; position < irc_element_count(tensor->type); position++)
    IRC_PUSH(&b->ctx->scratch, &indices, irc_hlo_to_index(b, stacked_element(b, tensor, position)));
  return indices;
}

static const IrcSize *size_of(IrcLoopSpace *space, IrcValue *index) {
  int64_t known;
  return irc_match_int(index, &known) ? irc_constant_size(space, known) : irc_value_size(space, index);
}

static int64_t step_of(IrcLoopSpace *space, const IrcValue *index) {
  int64_t step;
  if (irc_match_int(index, &step) && step > 0) return step;
  irc_loops_error(space, "can be compiled only if its strides and dilations are positive constants");
  return 1;
}

IrcStatus irc_hlo_lower_dynamic_reduce_window(IrcBuilder *b, IrcOp *op) {
  IrcContext *ctx = b->ctx;
  IRC_TRY(verify_call(ctx, op));
  IrcValue **numbers[WINDOW_OPERANDS];
  for (size_t which = 0; which < WINDOW_OPERANDS; which++)
    numbers[which] = stacked_indices(b, window_operand(op, which)).items;

  IrcLoopSpace space = {ctx, op, .status = IRC_OK};
  IrcWindow window = {0};
  IrcValues sizes = {0};
  for (size_t dim = 0; dim < irc_type_rank(irc_result(op)->type); dim++) {
    IrcWindowDim along = {.dim = dim,
                          .size = size_of(&space, numbers[SIZES][dim]),
                          .low = size_of(&space, numbers[PADDING][2 * dim]),
                          .high = size_of(&space, numbers[PADDING][2 * dim + 1]),
                          .stride = step_of(&space, numbers[STRIDES][dim]),
                          .base_dilation = step_of(&space, numbers[BASE_DILATIONS][dim]),
                          .dilation = step_of(&space, numbers[DILATIONS][dim])};
    const IrcSize *count = irc_window_count(&space, &along);
    for (size_t i = 0; i < op->result_count; i++)
      if (!irc_sizes_are_compatible(op->results[i]->type->shape.items[dim], count->known))
        irc_loops_error(&space, "needs dimension %zu of its results to be %lld", dim, (long long)count->known);
    IRC_PUSH(&ctx->scratch, &window, along);
    IRC_PUSH(&ctx->scratch, &sizes, irc_build_size(b, count));
  }
  IRC_TRY(space.status);

  IrcHloReduction reduction = irc_hlo_reduction(b, op, called_body(ctx, op), sizes);
  return lower_windows(b, op, &reduction, window);
}
