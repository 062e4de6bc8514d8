// What the files of lower-stablehlo share.
//
// Ops are lowered in program order, parents first. A lowering builds before its op, and then replaces it. It may build
// other ops of stablehlo or chlo, even inside new regions: those are lowered in turn. It erases no other op.
// When it runs, its operands have no tuples, tokens or bounds, and may know more of their shapes than its results do.
//
// Small tensors are kept out of memory by *boxes*: a box is a tensor.from_elements, whose elements are read without it.
// Lowerings may treat one as any tensor. Those that nothing needs are removed at the end.
#ifndef IRC_LOWER_STABLEHLO_LOWERING_H
#define IRC_LOWER_STABLEHLO_LOWERING_H

#include "compiler/dialect/stablehlo/stablehlo.h"
#include "compiler/ir/loop_space.h"
#include "compiler/rewrite/pass.h"

// Each file has a table, which lower_stablehlo.c lists. An op that is in none, and whose row has `loops` and
// `computes`, gets irc_hlo_lower_by_row.
typedef IrcLowering *const IrcHloLowerings[IRC_OP_COUNT];

extern IrcHloLowerings irc_hlo_check_lowerings;
extern IrcHloLowerings irc_hlo_control_lowerings;
extern IrcHloLowerings irc_hlo_movement_lowerings;
extern IrcHloLowerings irc_hlo_process_lowerings;
extern IrcHloLowerings irc_hlo_slice_lowerings;
extern IrcHloLowerings irc_hlo_elementwise_lowerings;
extern IrcHloLowerings irc_hlo_batch_norm_lowerings;
extern IrcHloLowerings irc_hlo_convolution_lowerings;
extern IrcHloLowerings irc_hlo_indexing_lowerings;
extern IrcHloLowerings irc_hlo_product_lowerings;
extern IrcHloLowerings irc_hlo_reduction_lowerings;
extern IrcHloLowerings irc_hlo_reduce_window_lowerings;
extern IrcHloLowerings irc_hlo_select_and_scatter_lowerings;
extern IrcHloLowerings irc_hlo_sort_lowerings;
extern IrcHloLowerings irc_hlo_chlo_lowerings;
extern IrcHloLowerings irc_hlo_chlo_loop_lowerings;
extern IrcHloLowerings irc_hlo_custom_call_lowerings;
extern IrcHloLowerings irc_hlo_fft_lowerings;
extern IrcHloLowerings irc_hlo_linear_algebra_lowerings;
extern IrcHloLowerings irc_hlo_random_lowerings;

// A linalg.generic, or scalar ops if the result is small enough for a box.
IrcLowering irc_hlo_lower_by_row;
// The same for chlo's ops that broadcast, whose loops are not always known.
IrcLowering irc_hlo_lower_broadcasting;

// The last step of a lowering. A result is cast if it knows more or less of its shape than the op's own, and refused
// if the two cannot be equal.
IrcStatus irc_hlo_lowered_to(IrcBuilder *b, IrcOp *op, IrcValues results);
// `type` matches that of `value`.
IrcValue *irc_hlo_cast(IrcBuilder *b, IrcValue *value, const IrcType *type);

// Scalars.

// A tensor of rank 0, and the reverse. The scalar keeps the element's signedness.
IrcValue *irc_hlo_box(IrcBuilder *b, IrcValue *scalar);
IrcValue *irc_hlo_unbox(IrcBuilder *b, IrcValue *tensor);
// The element at a row-major position in a tensor with a static shape.
IrcValue *irc_hlo_element(IrcBuilder *b, IrcValue *tensor, size_t position);
// An integer of any type as an index. One that an index cannot hold becomes the nearest that it can.
IrcValue *irc_hlo_to_index(IrcBuilder *b, IrcValue *integer);
// The same, limited to the range from 0 to the index `most`, as the start of a slice is.
IrcValue *irc_hlo_clamped_index(IrcBuilder *b, IrcValue *integer, IrcValue *most);
// The elements of an `hlo_shape`, as indices. irc_match_int() tells which are constant.
IrcValues irc_hlo_indices(IrcBuilder *b, IrcValue *shape);
// What stablehlo.convert gives.
IrcValue *irc_hlo_convert(IrcBuilder *b, IrcValue *scalar, const IrcType *element);
// The formula of an elementwise op that has no attributes, such as &irc_stablehlo_add_def, on scalars that it accepts.
IrcValue *irc_hlo_compute(IrcBuilder *b, const IrcOpDef *def, IrcValues scalars, const IrcType *result);

// Builds a copy of a region whose arguments and results have rank 0, such as a reducer or a comparator, to run on
// `scalars`, and gives the scalars that it returns. Each is first converted to the element of its argument. The region
// may hold calls and control flow, and use values from outside. It is left as it was, so it can be applied again.
IrcValues irc_hlo_apply(IrcBuilder *b, const IrcRegion *region, IrcValues scalars);

// Sizes, as values of type index.

// What an op that was just built folds to, or else its result.
IrcValue *irc_hlo_fold(IrcBuilder *b, IrcValue *value);
// The size of a dimension, in terms of what its tensor was made from.
IrcValue *irc_hlo_traced_size(IrcBuilder *b, IrcValue *tensor, size_t dim);
// Whether two such sizes are known to come from one place.
bool irc_hlo_sizes_are_equal(IrcValue *size, IrcValue *other);
// IRC_DYNAMIC for each that is not a constant.
IrcInts irc_hlo_static_values(IrcContext *ctx, IrcValues indices);
// Those that are not constants.
IrcValues irc_hlo_dynamic_values(IrcContext *ctx, IrcValues indices);
// The sizes of the results of the space's op. Each is a constant if the loops or the first result's type know it.
IrcValues irc_hlo_result_sizes(IrcBuilder *b, const IrcLoopSpace *space);
// These have a static size wherever the size is a constant.
const IrcType *irc_hlo_sized_type(IrcContext *ctx, IrcValues sizes, const IrcType *element);
IrcValue *irc_hlo_empty(IrcBuilder *b, IrcValues sizes, const IrcType *element);
IrcValue *irc_hlo_reshape(IrcBuilder *b, IrcValue *tensor, IrcValues sizes);
IrcValue *irc_hlo_zeros(IrcBuilder *b, IrcValues sizes, const IrcType *element);
// The groups of a collapse_shape or an expand_shape, from the dimension before which each ends.
const IrcAttr *irc_hlo_reassociation(IrcContext *ctx, IrcInts ends);

// Tensors that are made element by element.

// Whether it is a box or a constant, whose elements are at hand.
bool irc_hlo_has_scalars(IrcValue *tensor);
// Whether a result of that shape is better as a box, given what it is made from.
bool irc_hlo_fits_box(IrcInts shape, const IrcType *element, IrcValues sources);
// The element at `indices`, which is taken straight from a box or a constant if they are constants.
IrcValue *irc_hlo_extract(IrcBuilder *b, IrcValue *tensor, IrcValues indices);
// Builds the element at `indices`, or reports an error and gives null. `data` is the caller's own.
typedef IrcValue *IrcHloGenerator(IrcBuilder *b, IrcValues indices, const void *data);
// A box if that fits `sources`, and otherwise a linalg.generic. Null if the generator fails.
IrcValue *irc_hlo_generate(IrcBuilder *b, IrcValues sizes, const IrcType *element, IrcValues sources,
                           IrcHloGenerator *generator, const void *data);

#endif
