// The layers of an int8 network, as converters write them: a convolution or a product with constant weights, a rescale
// to bytes, and perhaps a clamp; or a max_pool2d of bytes. Each becomes one low.routine, which
// runtime/kernels/int8.h implements.
#ifndef IRC_LOWER_TOSA_LAYERS_H
#define IRC_LOWER_TOSA_LAYERS_H

#include "compiler/dialect/low/low.h"
#include "runtime/kernels/int8_layer.h"

// Weight `k` of an output channel is element `k * depth_step + channel * channel_step` of the constant.
typedef struct {
  const IrcAttr *elements;
  int64_t depth, depth_step, channel_step, zero_point;
} IrcTosaWeights;

typedef enum { IRC_CONVOLUTION_LAYER, IRC_DEPTHWISE_LAYER, IRC_MAX_POOL_LAYER, IRC_LAYER_KINDS } IrcTosaLayerKind;

typedef struct {
  IrcTosaLayerKind kind;
  IrcOp *first, *last;
  IrcValue *input;  // Before any padding that the layer takes over.
  irc_int8_layer description;
  IrcTosaWeights weights;
  IrcInts bias, multipliers, shifts;  // By output channel.
} IrcTosaLayer;

// match_layer.c
// Whether `op`, whose shapes are refined, starts a layer.
bool irc_tosa_match_layer(IrcContext *ctx, IrcOp *op, IrcTosaLayer *layer);
// Less their zero point.
int64_t irc_tosa_weight(const IrcTosaWeights *weights, int64_t k, int64_t channel);

// layers.c
// Replaces all the layer's ops.
IrcStatus irc_tosa_lower_layer(IrcBuilder *b, const IrcTosaLayer *layer);

// The first operands of a layer's routine. Its weights and tables follow, if it has any, and then its output.
enum { IRC_LAYER_DESCRIPTION, IRC_LAYER_INPUT, IRC_LAYER_FIRST_ROW, IRC_LAYER_ROW_COUNT };

// Whether it is such a routine. If so, gives its description.
bool irc_read_int8_layer(IrcContext *ctx, const IrcOp *op, irc_int8_layer *description);
IrcValue *irc_describe_int8_layer(IrcBuilder *b, const irc_int8_layer *description);

#endif
