// The windows that convolutions, reduce_window and select_and_scatter move over a tensor.
#ifndef IRC_DIALECT_STABLEHLO_WINDOW_H
#define IRC_DIALECT_STABLEHLO_WINDOW_H

#include "compiler/ir/loop_space.h"

// The tensor's elements are put `base_dilation` apart, and it gets `low` more before them and `high` after, which may
// be negative. In that, the windows start `stride` apart, and each has `size` elements that are `dilation` apart.
typedef struct {
  size_t dim;  // Of the tensor, which is the op's first operand.
  const IrcSize *size, *low, *high;
  int64_t stride, base_dilation, dilation;
} IrcWindowDim;

typedef IRC_LIST(IrcWindowDim) IrcWindow;

// That of the space's op: a convolution's spatial dimensions, and all the dimensions of any other.
// If its attributes are wrong, the space fails, and the window has no dimensions.
IrcWindow irc_window_of(IrcLoopSpace *space);
// From the first of `count` elements that are `dilation` apart to the last.
const IrcSize *irc_dilated_size(IrcLoopSpace *space, const IrcSize *count, int64_t dilation);
// How many windows there are along that dimension.
const IrcSize *irc_window_count(IrcLoopSpace *space, const IrcWindowDim *window);

#endif
