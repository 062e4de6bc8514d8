// Gathers and scatters, as loops. The start of a slice is read outside the loops along it, which are then plain copies
// or updates of rows.
#include "compiler/dialect/stablehlo/indexing.h"

#include "compiler/dialect/arith/build.h"
#include "compiler/dialect/tensor/tensor.h"
#include "compiler/lower/stablehlo/nest.h"

// `position` is in the slices, and has at least their batch dimensions.
static IrcValue *read_start(IrcBuilder *b, const IrcHloSlicing *slicing, IrcValues position, size_t start) {
  size_t rank = irc_type_rank(slicing->indices->type);
  IrcValues entry = {IRC_NEW_ARRAY(&b->ctx->scratch, IrcValue *, rank), rank, 0};
  if (slicing->vector_dim < rank) entry.items[slicing->vector_dim] = irc_const_index(b, (int64_t)start);
  for (size_t i = 0; i < slicing->batch_dims.count; i++)
    entry.items[irc_hlo_indices_dim(slicing, i)] = position.items[slicing->batch_dims.items[i]];
  return irc_tensor_extract(b, slicing->indices, entry);
}

// Gathers.

// In the whole, for each of its dimensions. `sizes` are the result's.
static IrcValues clamped_starts(IrcBuilder *b, const IrcHloSlicing *slicing, IrcValues position, IrcValues sizes) {
  IrcValues starts = irc_sizes_of(b, slicing->whole);
  for (size_t dim = 0; dim < starts.count; dim++) {
    IrcWholeDim parts = slicing->whole_dims[dim];
    if (parts.start == IRC_NO_DIM) {
      starts.items[dim] = parts.batch == IRC_NO_DIM ? irc_const_index(b, 0) : position.items[parts.batch];
      continue;
    }

    IrcValue *length = parts.window == IRC_NO_DIM ? irc_const_index(b, 1) : sizes.items[parts.window];
    IrcValue *most = irc_subtract_indices(b, starts.items[dim], length);
    starts.items[dim] = irc_hlo_clamped_index(b, read_start(b, slicing, position, parts.start), most);
  }
  return starts;
}

static IrcStatus lower_gather(IrcBuilder *b, IrcOp *op) {
  IrcLoopSpace space = irc_loop_space(b->ctx, op);
  IRC_TRY(space.status);

  IrcHloSlicing slicing = irc_hlo_slicing(b->ctx, op);
  IrcValues sizes = irc_hlo_result_sizes(b, &space);
  const IrcType *element = irc_result(op)->type->element;

  // A collapsed slice of size 0 may be taken from nothing. What that gives is left open.
  if (!irc_element_count(slicing.whole->type))
    return irc_hlo_lowered_to(b, op, IRC_VALUES(irc_hlo_zeros(b, sizes, element)));

  size_t outer_count = slicing.batch_dims.count ? (size_t)IRC_LAST(slicing.batch_dims) + 1 : 0;
  IrcHloNest nest = irc_hlo_nest(b, IRC_VALUES(irc_hlo_empty(b, sizes, element)));
  IrcValues position = irc_hlo_enter_ranges(&nest, irc_values_slice(sizes, 0, outer_count));
  IrcValues place = clamped_starts(&nest.b, &slicing, position, sizes);

  IrcValues inner = irc_hlo_enter_ranges(&nest, irc_values_from(sizes, outer_count));
  IRC_PUSH_ALL(&b->ctx->scratch, &position, inner);
  for (size_t dim = 0; dim < place.count; dim++) {
    size_t window = slicing.whole_dims[dim].window;
    if (window != IRC_NO_DIM) place.items[dim] = irc_add_indices(&nest.b, place.items[dim], position.items[window]);
  }

  irc_hlo_insert_each(&nest.b, irc_hlo_extract_each(&nest.b, IRC_VALUES(slicing.whole), place), nest.carried, position);
  return irc_hlo_lowered_to(b, op, irc_hlo_leave_to(&nest, 0));
}

// Scatters.

// Enters what goes along one dimension of the whole, skipping all that is out of bounds, and gives the index in it.
// `position` gets the index along the updates, whose sizes are `sizes`.
static IrcValue *enter_whole_dim(IrcHloNest *nest, const IrcHloSlicing *slicing, size_t dim, IrcValue *start,
                                 IrcValues position, IrcValues sizes) {
  IrcBuilder *b = &nest->b;
  IrcWholeDim parts = slicing->whole_dims[dim];
  if (parts.batch != IRC_NO_DIM) return position.items[parts.batch];

  IrcValue *size = irc_size_of_dim(b, slicing->whole, dim);
  if (parts.window == IRC_NO_DIM) {
    irc_hlo_enter_if(nest, irc_arith_cmpi(b, start, size, IRC_CMPI_ULT));
    return start;
  }
  if (parts.start == IRC_NO_DIM)
    return position.items[parts.window] = irc_hlo_enter_range(nest, sizes.items[parts.window]);

  IrcHloOverlap inside = irc_hlo_overlap(b, start, sizes.items[parts.window], size);
  position.items[parts.window] = irc_hlo_enter_for(nest, inside.first, inside.end, irc_const_index(b, 1));
  return irc_add_indices(b, start, position.items[parts.window]);
}

static IrcStatus lower_scatter(IrcBuilder *b, IrcOp *op) {
  IrcContext *ctx = b->ctx;
  IrcHloSlicing slicing = irc_hlo_slicing(ctx, op);
  IrcValues inputs = irc_values_copy(ctx, irc_hlo_inputs(op)), updates = irc_hlo_updates(op);
  for (size_t i = 0; i < inputs.count; i++)
    inputs.items[i] = irc_hlo_with_element(b, inputs.items[i], op->results[i]->type->element);

  IrcValues sizes = irc_sizes_of(b, updates.items[0]), position = irc_values_copy(ctx, sizes), place = {0};
  IrcHloNest nest = irc_hlo_nest(b, inputs);
  for (size_t i = 0; i < slicing.batch_dims.count; i++)
    position.items[slicing.batch_dims.items[i]] = irc_hlo_enter_range(&nest, sizes.items[slicing.batch_dims.items[i]]);

  for (size_t dim = 0; dim < irc_type_rank(slicing.whole->type); dim++) {
    size_t start = slicing.whole_dims[dim].start;
    IRC_PUSH(&ctx->scratch, &place,
             start == IRC_NO_DIM ? irc_const_index(&nest.b, 0)
                                 : irc_hlo_to_index(&nest.b, read_start(&nest.b, &slicing, position, start)));
  }

  // The tests of single indices go outside the loops.
  for (int has_window = 0; has_window < 2; has_window++)
    for (size_t dim = 0; dim < place.count; dim++)
      if ((slicing.whole_dims[dim].window != IRC_NO_DIM) == has_window)
        place.items[dim] = enter_whole_dim(&nest, &slicing, dim, place.items[dim], position, sizes);

  IrcValues elements = irc_hlo_extract_each(&nest.b, nest.carried, place);
  IrcValues news = irc_hlo_extract_each(&nest.b, updates, position);
  IRC_PUSH_ALL(&ctx->scratch, &elements, news);
  elements = irc_hlo_apply(&nest.b, irc_stablehlo_scatter_update_computation(op), elements);
  irc_hlo_insert_each(&nest.b, elements, nest.carried, place);
  return irc_hlo_lowered_to(b, op, irc_hlo_leave_to(&nest, 0));
}

IrcHloLowerings irc_hlo_indexing_lowerings = {
    [IRC_OP_STABLEHLO_GATHER] = lower_gather,
    [IRC_OP_STABLEHLO_DYNAMIC_GATHER] = lower_gather,
    [IRC_OP_STABLEHLO_TORCH_INDEX_SELECT] = lower_gather,
    [IRC_OP_STABLEHLO_SCATTER] = lower_scatter,
};
