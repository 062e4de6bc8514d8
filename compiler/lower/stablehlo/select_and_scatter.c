// The gradient of pooling, as loops over the windows that update the result in place.
#include "compiler/dialect/arith/build.h"
#include "compiler/dialect/stablehlo/window.h"
#include "compiler/dialect/tensor/tensor.h"
#include "compiler/lower/stablehlo/nest.h"

// The indices of the element that `select` leaves, among those from `firsts` up to `ends`, of which there are some.
static IrcValues select_in_window(IrcBuilder *b, const IrcOp *op, IrcValues firsts, IrcValues ends) {
  IrcValue *operand = irc_stablehlo_select_and_scatter_operand(op), *one = irc_const_index(b, 1);
  IrcValue *first = irc_tensor_extract(b, operand, firsts);

  // The first element is also compared with itself, which is the same whatever the answer.
  IrcHloNest nest = irc_hlo_nest(b, firsts);
  IRC_PUSH(&b->ctx->scratch, &nest.carried, first);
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
  IrcValue *initial = irc_hlo_unbox(b, irc_stablehlo_select_and_scatter_init_value(op));
  initial = irc_hlo_convert(b, initial, irc_result(op)->type->element);
  IrcHloNest nest = irc_hlo_nest(b, IRC_VALUES(irc_hlo_filled(b, sizes, initial)));

  IrcValues position = irc_hlo_enter_ranges(&nest, counts);
  for (size_t dim = 0; dim < window.count; dim++) {
    IrcBuilder *in = &nest.b;
    IrcWindowDim along = window.items[dim];
    IrcValue *start = irc_multiply_indices(in, position.items[dim], irc_const_index(in, along.stride));
    start = irc_subtract_indices(in, start, irc_build_size(in, along.low));

    IrcValue *size = irc_build_size(in, along.size);
    IrcHloOverlap inside = {irc_const_index(in, 0), size};
    if (along.low->known > 0 || along.high->known > 0) {
      inside = irc_hlo_overlap(in, start, size, sizes.items[dim]);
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

IrcHloLowerings irc_hlo_select_and_scatter_lowerings = {[IRC_OP_STABLEHLO_SELECT_AND_SCATTER] =
                                                            lower_select_and_scatter};
