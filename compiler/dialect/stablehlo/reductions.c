// The checks and loops of the ops that apply a region to elements.
#include "compiler/dialect/stablehlo/reductions.h"

#include "compiler/dialect/stablehlo/window.h"

// Regions.

const IrcOp *irc_hlo_applied_op(const IrcRegion *region) {
  const IrcBlock *block = region->first;
  const IrcOp *op = block->first;
  if (op->next != block->last || block->arguments.count != 2 || op->operand_count != 2 || op->result_count != 1)
    return NULL;

  bool is_in_order = op->operands[0] == block->arguments.items[0] && op->operands[1] == block->arguments.items[1];
  return is_in_order && irc_hlo_returned(region).items[0] == irc_result(op) ? op : NULL;
}

static IrcStatus verify_signature(IrcContext *ctx, const IrcOp *op, const IrcRegion *region, IrcTypes arguments,
                                  IrcTypes results) {
  const char *name = irc_region_def(region->op->def, region->index)->name;
  IRC_TRY(irc_hlo_expect_types(ctx, op, irc_format(&ctx->scratch, "the arguments of its %s", name),
                               region->first->arguments, arguments));
  return irc_hlo_expect_types(ctx, op, irc_format(&ctx->scratch, "the results of its %s", name),
                              irc_hlo_returned(region), results);
}

static const IrcType *scalar_of(IrcContext *ctx, const IrcValue *tensor) {
  return irc_hlo_scalar_type(ctx, tensor->type->element);
}

static IrcTypes scalars_of(IrcContext *ctx, IrcValues tensors) {
  IrcTypes types = {0};
  for (size_t i = 0; i < tensors.count; i++) IRC_PUSH(&ctx->scratch, &types, scalar_of(ctx, tensors.items[i]));
  return types;
}

// The region takes two elements of each tensor in turn.
static IrcStatus verify_comparator(IrcContext *ctx, const IrcOp *op, const IrcRegion *region, IrcValues tensors) {
  IrcTypes arguments = {0};
  for (size_t i = 0; i < 2 * tensors.count; i++)
    IRC_PUSH(&ctx->scratch, &arguments, scalar_of(ctx, tensors.items[i / 2]));
  return verify_signature(ctx, op, region, arguments, IRC_TYPES(irc_hlo_scalar_type(ctx, irc_i1_type(ctx))));
}

static bool can_widen(const IrcType *from, const IrcType *to) {
  if (irc_is_quantized(from) || irc_is_quantized(to)) return irc_is_quantized(from) && irc_is_quantized(to);
  if (irc_is_complex(from) && irc_is_complex(to)) return can_widen(from->element, to->element);
  return from->kind == to->kind && irc_is_i1(from) == irc_is_i1(to) && from->width <= to->width;
}

static IrcStatus verify_widens(IrcContext *ctx, const IrcOp *op, IrcValues tensors) {
  for (size_t i = 0; i < tensors.count; i++) {
    const IrcType *from = tensors.items[i]->type->element, *to = op->results[i]->type->element;
    if (!can_widen(from, to))
      return irc_op_error(ctx, op, "needs result %zu to have elements of %s, or wider ones of that kind, but got %s", i,
                          irc_type_text(ctx, from), irc_type_text(ctx, to));
  }
  return IRC_OK;
}

IrcStatus irc_hlo_verify_combiner(IrcContext *ctx, const IrcOp *op, const IrcRegion *region, IrcValues inputs,
                                  IrcValues others) {
  IRC_TRY(irc_expect_count(ctx, op, "a result for each input", op->result_count, inputs.count));
  IRC_TRY(verify_widens(ctx, op, inputs));
  IRC_TRY(verify_widens(ctx, op, others));

  IrcTypes results = scalars_of(ctx, irc_results(op)), arguments = scalars_of(ctx, irc_results(op));
  IRC_PUSH_ALL(&ctx->scratch, &arguments, results);
  return verify_signature(ctx, op, region, arguments, results);
}

// Shapes.

static size_t input_rank(const IrcOp *op) { return irc_type_rank(op->operands[0]->type); }

void irc_hlo_index_alike(IrcLoopSpace *space, size_t first, size_t count, IrcAffines loops) {
  for (size_t i = first; i < first + count; i++) {
    const IrcType *type = space->op->operands[i]->type;
    if (irc_type_rank(type) != loops.count)
      irc_loops_error(space, "needs operand %zu to have rank %zu, but got %s", i, loops.count,
                      irc_type_text(space->ctx, type));
    for (size_t dim = 0; dim < loops.count; dim++) irc_index_operand(space, i, dim, loops.items[dim]);
  }
}

void irc_hlo_add_input_dims(IrcLoopSpace *space, size_t count) {
  for (size_t dim = 0; dim < input_rank(space->op); dim++) irc_add_result_dim(space, NULL);
  irc_hlo_index_alike(space, 0, count, space->result);
}

// reduce and reduce_window.

IrcStatus irc_hlo_reduction_verify(IrcContext *ctx, const IrcOp *op) {
  if (!op->operand_count || op->operand_count % 2)
    return irc_op_error(ctx, op, "needs one or more inputs, and then an initial value for each");

  IrcValues inputs = irc_hlo_inputs(op), initial = irc_hlo_initial_values(op);
  for (size_t i = 0; i < inputs.count; i++) {
    IRC_TRY(irc_hlo_expect_shape(ctx, op, "each input", inputs.items[i], inputs.items[0]->type->shape));
    IRC_TRY(irc_hlo_expect_shape(ctx, op, "each initial value", initial.items[i], (IrcInts){0}));
  }
  return irc_hlo_verify_combiner(ctx, op, op->regions[0], inputs, initial);
}

void irc_stablehlo_reduce_loops(IrcLoopSpace *space, const IrcOp *op) {
  IrcInts dims = irc_stablehlo_reduce_dimensions(op);
  if (!irc_require_dims(space, "dimensions", dims, input_rank(op))) return;

  bool *is_reduced = IRC_NEW_ARRAY(&space->ctx->scratch, bool, input_rank(op));
  for (size_t i = 0; i < dims.count; i++) is_reduced[dims.items[i]] = true;

  IrcAffines loops = {0};
  for (size_t dim = 0; dim < input_rank(op); dim++)
    IRC_PUSH(&space->ctx->scratch, &loops, (is_reduced[dim] ? irc_new_loop : irc_add_result_dim)(space, NULL));
  irc_hlo_index_alike(space, 0, irc_hlo_inputs(op).count, loops);
}

void irc_stablehlo_reduce_window_loops(IrcLoopSpace *space, const IrcOp *op) {
  (void)op;
  IrcWindow window = irc_window_of(space);
  for (size_t dim = 0; dim < window.count; dim++)
    irc_add_result_dim(space, irc_window_count(space, &window.items[dim]));
}

// select_and_scatter.

IrcStatus irc_stablehlo_select_and_scatter_verify(IrcContext *ctx, const IrcOp *op) {
  IrcValue *operand = irc_stablehlo_select_and_scatter_operand(op),
           *source = irc_stablehlo_select_and_scatter_source(op);
  IRC_TRY(irc_hlo_expect_element(ctx, op, "its source", source, operand->type->element));
  IRC_TRY(verify_comparator(ctx, op, irc_stablehlo_select_and_scatter_select(op), IRC_VALUES(operand)));
  return irc_hlo_verify_combiner(ctx, op, irc_stablehlo_select_and_scatter_scatter(op), IRC_VALUES(source),
                                 IRC_VALUES(irc_stablehlo_select_and_scatter_init_value(op)));
}

void irc_stablehlo_select_and_scatter_loops(IrcLoopSpace *space, const IrcOp *op) {
  (void)op;
  irc_hlo_add_input_dims(space, 1);

  IrcWindow window = irc_window_of(space);
  IrcAffines loops = {0};
  for (size_t dim = 0; dim < window.count; dim++)
    IRC_PUSH(&space->ctx->scratch, &loops, irc_new_loop(space, irc_window_count(space, &window.items[dim])));
  irc_hlo_index_alike(space, IRC_STABLEHLO_SELECT_AND_SCATTER_SOURCE, 1, loops);
}

// map and sort.

static IrcStatus verify_has_inputs(IrcContext *ctx, const IrcOp *op) {
  return op->operand_count ? IRC_OK : irc_op_error(ctx, op, "needs at least one input");
}

IrcStatus irc_stablehlo_map_verify(IrcContext *ctx, const IrcOp *op) {
  IRC_TRY(verify_has_inputs(ctx, op));

  IrcInts all = {0};
  for (size_t dim = 0; dim < input_rank(op); dim++) IRC_PUSH(&ctx->scratch, &all, (int64_t)dim);
  if (!irc_ints_equal(irc_stablehlo_map_dimensions(op), all))
    return irc_op_error(ctx, op, "needs 'dimensions' to list all %zu dimensions of its inputs, in order", all.count);
  return verify_signature(ctx, op, irc_stablehlo_map_computation(op), scalars_of(ctx, irc_operands(op)),
                          scalars_of(ctx, irc_results(op)));
}

IrcStatus irc_stablehlo_sort_verify(IrcContext *ctx, const IrcOp *op) {
  IRC_TRY(verify_has_inputs(ctx, op));
  IRC_TRY(irc_hlo_expect_types(ctx, op, "its results", irc_results(op), irc_types_of(ctx, irc_operands(op))));

  int64_t dim = irc_hlo_sorted_dim(op);
  if (dim < 0 || dim >= (int64_t)input_rank(op))
    return irc_op_error(ctx, op, "has a 'dimension' that is out of range for rank %zu", input_rank(op));
  return verify_comparator(ctx, op, irc_stablehlo_sort_comparator(op), irc_operands(op));
}

void irc_hlo_like_inputs_loops(IrcLoopSpace *space, const IrcOp *op) {
  irc_hlo_add_input_dims(space, op->operand_count);
}

// Batch normalisation.

bool irc_is_f32_attr(const IrcAttr *attr) {
  return attr->kind == IRC_ATTR_FLOAT && attr->type->format == &irc_float_formats[IRC_F32];
}

IrcStatus irc_batch_norm_verify(IrcContext *ctx, const IrcOp *op) {
  const IrcType *type = op->operands[0]->type;
  int64_t feature = irc_stablehlo_batch_norm_inference_feature_index(op);
  IRC_TRY(irc_verify_dims(ctx, op, "feature_index", IRC_INTS(feature), irc_type_rank(type)));

  IrcValues tensors = irc_values_copy(ctx, irc_operands(op)), results = irc_results(op);
  IRC_PUSH_ALL(&ctx->scratch, &tensors, results);
  for (size_t i = 0; i < tensors.count; i++) {
    bool is_result = i >= op->operand_count;
    size_t number = is_result ? i - op->operand_count : i;
    bool is_whole = number == 0 || (op->id == IRC_OP_STABLEHLO_BATCH_NORM_GRAD && !is_result &&
                                    number == IRC_STABLEHLO_BATCH_NORM_GRAD_GRAD_OUTPUT);
    const char *what =
        irc_format(&ctx->scratch, "'%s'", (is_result ? op->def->results : op->def->operands)[number].name);
    IRC_TRY(irc_hlo_expect_element(ctx, op, what, tensors.items[i], type->element));
    IRC_TRY(irc_hlo_expect_shape(ctx, op, what, tensors.items[i],
                                 is_whole ? type->shape : IRC_INTS(type->shape.items[feature])));
  }
  return IRC_OK;
}

void irc_stablehlo_batch_norm_inference_loops(IrcLoopSpace *space, const IrcOp *op) {
  (void)op;
  irc_hlo_add_input_dims(space, 1);
}
