// Loops that update tensors element by element, and the sizes of what they make.
#ifndef IRC_LOWER_STABLEHLO_NEST_H
#define IRC_LOWER_STABLEHLO_NEST_H

#include "compiler/ir/loop_space.h"
#include "compiler/lower/stablehlo/lowering.h"

// A position among loops and conditionals that are being built. Each carries the values that `carried` has when it is
// entered, and takes their next values from there when it is left.
typedef struct {
  IrcBuilder b;
  IrcValues carried;
  size_t depth;
} IrcHloNest;

IrcHloNest irc_hlo_nest(const IrcBuilder *b, IrcValues carried);
// These give the loop's variable. irc_hlo_enter_range() counts from 0.
IrcValue *irc_hlo_enter_for(IrcHloNest *nest, IrcValue *lower, IrcValue *upper, IrcValue *step);
IrcValue *irc_hlo_enter_range(IrcHloNest *nest, IrcValue *count);
// A loop for each size, and their variables.
IrcValues irc_hlo_enter_ranges(IrcHloNest *nest, IrcValues counts);
void irc_hlo_enter_if(IrcHloNest *nest, IrcValue *condition);
// Leaves all but the outermost `depth`, and gives what is then carried.
IrcValues irc_hlo_leave_to(IrcHloNest *nest, size_t depth);

// The element of each tensor at the same indices, and the reverse, which replaces the items of `tensors`.
IrcValues irc_hlo_extract_each(IrcBuilder *b, IrcValues tensors, IrcValues indices);
void irc_hlo_insert_each(IrcBuilder *b, IrcValues elements, IrcValues tensors, IrcValues indices);

// Of the `count` positions from `start` on, those that are inside a dimension of `size`, as offsets from `start`.
// `start` may be any index. There are none if `end` is not above `first`.
typedef struct {
  IrcValue *first, *end;
} IrcHloOverlap;
IrcHloOverlap irc_hlo_overlap(IrcBuilder *b, IrcValue *start, IrcValue *count, IrcValue *size);

// Its type has the sizes that are constants.
IrcValue *irc_hlo_filled(IrcBuilder *b, IrcValues sizes, IrcValue *scalar);
IrcValue *irc_hlo_zero(IrcBuilder *b, const IrcType *element);
// A stablehlo.convert, unless the tensor has that element already.
IrcValue *irc_hlo_with_element(IrcBuilder *b, IrcValue *tensor, const IrcType *element);

#endif
