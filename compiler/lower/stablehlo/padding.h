// The padded tensors that windows move over, and the slices that they are made with.
#ifndef IRC_LOWER_STABLEHLO_PADDING_H
#define IRC_LOWER_STABLEHLO_PADDING_H

#include "compiler/dialect/stablehlo/window.h"
#include "compiler/lower/stablehlo/nest.h"

// Spreads the tensor out by the window's base dilations, and pads it with `scalar`. Negative padding at the high end
// cuts nothing, since no window reaches what it would cut. The space makes the sizes.
IrcValue *irc_hlo_pad_for_window(IrcBuilder *b, IrcLoopSpace *space, IrcWindow window, IrcValue *tensor,
                                 IrcValue *scalar);

// For each dimension.
typedef struct {
  IrcValues offsets, sizes;
  IrcInts strides;
} IrcHloSlice;

IrcHloSlice irc_hlo_whole_slice(IrcBuilder *b, IrcValue *tensor);
IrcValue *irc_hlo_extract_part(IrcBuilder *b, IrcValue *tensor, IrcHloSlice slice);
// The slice has the sizes of `part`.
IrcValue *irc_hlo_insert_part(IrcBuilder *b, IrcValue *part, IrcValue *whole, IrcHloSlice slice);

#endif
