// The layouts of a convolution. stablehlo.convolution's accessors serve for dynamic_conv too.
#ifndef IRC_DIALECT_STABLEHLO_CONVOLUTION_H
#define IRC_DIALECT_STABLEHLO_CONVOLUTION_H

#include "compiler/dialect/stablehlo_ops.h"

typedef enum { IRC_CONV_INPUT, IRC_CONV_KERNEL, IRC_CONV_OUTPUT, IRC_CONV_TENSORS } IrcConvTensor;

// Where a tensor has each kind of dimension. For the kernel, `batch` has the input features and `feature` the output
// features.
typedef struct {
  int64_t batch, feature;
  IrcInts spatial;
} IrcConvLayout;

// A #stablehlo.conv has these fields for each tensor in turn.
enum { IRC_CONV_BATCH_FIELD, IRC_CONV_FEATURE_FIELD, IRC_CONV_SPATIAL_FIELD, IRC_CONV_FIELDS };

IrcConvLayout irc_conv_layout(const IrcAttr *layouts, IrcConvTensor tensor);

#endif
