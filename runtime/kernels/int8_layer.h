/* What the translator tells the runtime about a layer of an int8 network. */
#ifndef IRC_RT_INT8_LAYER_H
#define IRC_RT_INT8_LAYER_H

#include <stdint.h>

/* Along one axis, tap t of output i reads input `i * stride + t * dilation - padding`. */
typedef struct {
  int32_t inputs, outputs, taps, stride, dilation, padding;
} irc_int8_axis;

/* How sums become bytes, apart from each channel's scale. */
typedef struct {
  int32_t nudge; /* IRC_INT8_NUDGE for double rounding, and otherwise 0. */
  int32_t zero_point, least, most;
  int32_t is_usual; /* No multiplier or stored shift is negative. */
} irc_int8_rounding;

/* It is passed as an array of words. */
typedef struct {
  irc_int8_axis y, x;
  int32_t input_channels, output_channels;
  int32_t input_ring, output_ring; /* In rows, or 0 for a whole tensor. A call must not wrap around the output's. */
  int32_t zero_point;              /* Of the input. */
  irc_int8_rounding rounding;
} irc_int8_layer;

/* The tables that have a word for each output channel, in their order. A depthwise layer lacks the last. The bias of
 * any other includes the effect of the input's zero point. */
enum { IRC_INT8_BIAS, IRC_INT8_MULTIPLIERS, IRC_INT8_SHIFTS, IRC_INT8_WEIGHT_SUMS, IRC_INT8_TABLES };

enum {
  IRC_INT8_SHIFT = 33,    /* Shifts are stored less this. */
  IRC_INT8_MOST_TAPS = 49 /* Of a depthwise layer or a pool. */
};
#define IRC_INT8_NUDGE INT32_C(0x40000000)

#endif
