// What the files of lower-tosa share. They also build with the helpers of lower-stablehlo, and keep its boxes.
//
// Ops are lowered in program order, parents first. When a lowering runs, the op's tensors have every size that follows
// from its operands, and are ranked if it has loops. A shape that it takes is a box of indices.
#ifndef IRC_LOWER_TOSA_LOWERING_H
#define IRC_LOWER_TOSA_LOWERING_H

#include "compiler/dialect/formula/formula.h"
#include "compiler/dialect/tosa/tosa.h"
#include "compiler/lower/stablehlo/nest.h"

// An op that is in none of these gets irc_tosa_lower_by_row.
extern IrcHloLowerings irc_tosa_block_scaled_lowerings;
extern IrcHloLowerings irc_tosa_control_lowerings;
extern IrcHloLowerings irc_tosa_elementwise_lowerings;
extern IrcHloLowerings irc_tosa_fourier_lowerings;
extern IrcHloLowerings irc_tosa_layout_lowerings;
extern IrcHloLowerings irc_tosa_product_lowerings;
extern IrcHloLowerings irc_tosa_reduction_lowerings;
extern IrcHloLowerings irc_tosa_resize_lowerings;
extern IrcHloLowerings irc_tosa_shape_lowerings;

// For an op whose row `computes` its result, and reduces nothing.
IrcLowering irc_tosa_lower_by_row;
// Makes each variable a global of ml_program, and each read or write an access of that.
IrcPass irc_tosa_lower_variables;

// A function of the dialect, on scalars that the op's checks have made fit it.
IrcValue *irc_tosa_call(IrcBuilder *b, const IrcFormula *function, IrcValues scalars, const IrcType *result);
// The sizes of the op's result, each in terms of the earliest tensor that has it.
IrcValues irc_tosa_result_sizes(IrcBuilder *b, const IrcLoopSpace *space);
// A copy of `tensor` with those sizes. Each differs from its own only where that is dynamic, and 1.
IrcValue *irc_tosa_stretch(IrcBuilder *b, IrcValue *tensor, IrcValues sizes);
// The same numbers with another element type.
IrcValue *irc_tosa_convert(IrcBuilder *b, IrcValue *tensor, const IrcType *element);

// The signless type in which numbers of type `element` are summed: at least f32 or i32.
const IrcType *irc_tosa_sum_type(IrcContext *ctx, const IrcType *element);
// The number in the zero point of `tensor`, with that tensor's element type. Null if it is known to be 0.
IrcValue *irc_tosa_zero_point(IrcBuilder *b, IrcValue *zero_point, const IrcValue *tensor);
// `scalar` as a `type`, less a zero point of that type, which may be null.
IrcValue *irc_tosa_widen(IrcBuilder *b, IrcValue *scalar, IrcValue *zero_point, const IrcType *type);
// In any order, if they are floats.
IrcValue *irc_tosa_sum(IrcBuilder *b, IrcValue *x, IrcValue *y);
IrcValue *irc_tosa_product(IrcBuilder *b, IrcValue *x, IrcValue *y);

// `count` affine dimensions, from `first` on.
IrcAffines irc_tosa_loops(IrcContext *ctx, size_t first, size_t count);
// The element of a padded tensor that position `offset` of window number `position` holds.
const IrcAffine *irc_tosa_window_subscript(IrcContext *ctx, const IrcWindowDim *along, const IrcAffine *position,
                                           const IrcAffine *offset);

#endif
