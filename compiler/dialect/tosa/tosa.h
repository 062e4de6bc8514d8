// What the checks, the upgrades and the lowerings of tosa share.
#ifndef IRC_DIALECT_TOSA_TOSA_H
#define IRC_DIALECT_TOSA_TOSA_H

#include "compiler/dialect/stablehlo/window.h"
#include "compiler/dialect/tosa_ops.h"

// The dimensions of an image. A volume has one more before its channels.
enum { IRC_TOSA_BATCH, IRC_TOSA_HEIGHT, IRC_TOSA_WIDTH, IRC_TOSA_CHANNELS, IRC_TOSA_IMAGE_RANK };
// Those of a depthwise convolution's weights, after the kernel's two.
enum { IRC_TOSA_DEPTHWISE_CHANNELS = 2, IRC_TOSA_DEPTHWISE_MULTIPLIER };
// The rank of the operands of a matmul, a gather or a Fourier transform.
enum { IRC_TOSA_BATCHED_RANK = 3 };
// How many elements share a scale.
enum { IRC_TOSA_BLOCK = 32 };
// A size of a reshape or a slice that follows from the rest.
enum { IRC_TOSA_INFERRED = -1 };

// Types and constants.

const IrcType *irc_tosa_shape_of_length(IrcContext *ctx, size_t length);
// How many numbers a !tosa.shape, or the tensor that stands for one, has.
size_t irc_tosa_length(const IrcType *shape);
// What a tensor's element is computed as: for a quantised one or an mxint8, the integer that stores it.
const IrcType *irc_tosa_element(IrcContext *ctx, const IrcType *tensor);
// The dense elements of a constant tensor or shape, or null.
const IrcAttr *irc_tosa_constant(const IrcValue *value);
// Dense indices, as a const_shape and a variable have them.
const IrcAttr *irc_tosa_numbers_attr(IrcContext *ctx, IrcInts numbers);
const IrcType *irc_tosa_type_of_variable(IrcContext *ctx, const IrcOp *variable);

// For `verify` hooks.

// That two tensors have one element type, but for its signedness. `what` names them in the error.
IrcStatus irc_tosa_verify_elements(IrcContext *ctx, const IrcOp *op, const char *what, const IrcValue *x,
                                   const IrcValue *y);
// That a zero point has the element type of `tensor`, and is not known to be a float other than 0.
IrcStatus irc_tosa_verify_zero_point(IrcContext *ctx, const IrcOp *op, const IrcValue *zero, const IrcValue *tensor);

// For `loops` hooks. Those that return a bool say whether the hook can go on.

bool irc_tosa_is_ranked(IrcLoopSpace *space, const IrcValue *tensor);
bool irc_tosa_require_rank(IrcLoopSpace *space, size_t operand, size_t rank);
bool irc_tosa_require_axis(IrcLoopSpace *space, int64_t axis);
// Gives each dimension of an operand, which must have that many, its subscript.
void irc_tosa_index_operand(IrcLoopSpace *space, size_t operand, IrcAffines subscripts);
// What the result's type says of a dimension: IRC_DYNAMIC if it has none such.
int64_t irc_tosa_declared_size(const IrcLoopSpace *space, size_t dim);
// The numbers of a shape, which must have `count`. Null if the hook cannot go on, as when they have yet to be computed.
const IrcSize **irc_tosa_extents(IrcLoopSpace *space, IrcValue *shape, size_t count, const char *what);

// The spatial dimensions of a pool, or of a convolution that is not transposed.
IrcWindow irc_tosa_window(IrcLoopSpace *space);

#endif
