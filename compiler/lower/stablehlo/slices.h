// The slices and padding that other lowerings are made with.
#ifndef IRC_LOWER_STABLEHLO_SLICES_H
#define IRC_LOWER_STABLEHLO_SLICES_H

#include "compiler/dialect/stablehlo/window.h"
#include "compiler/lower/stablehlo/lowering.h"

// A part of `whole`, which lies inside it unless it is empty.
typedef struct {
  IrcValue *whole;
  IrcValues offsets, sizes, strides;
} IrcHloSlice;

IrcHloSlice irc_hlo_whole_slice(IrcBuilder *b, IrcValue *whole);
IrcValue *irc_hlo_extract_slice(IrcBuilder *b, const IrcHloSlice *slice);
// Gives the whole, updated.
IrcValue *irc_hlo_insert_slice(IrcBuilder *b, IrcValue *part, const IrcHloSlice *slice);

// What the windows move over: `source`, spread out by their base dilations and padded, with the scalar `value`.
IrcValue *irc_hlo_pad_for_window(IrcBuilder *b, IrcWindow window, IrcValue *source, IrcValue *value);

#endif
