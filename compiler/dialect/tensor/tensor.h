// What lowerings ask about tensors, and shorthands for building them.
#ifndef IRC_DIALECT_TENSOR_TENSOR_H
#define IRC_DIALECT_TENSOR_TENSOR_H

#include "compiler/dialect/tensor_ops.h"

// A constant if the size is static.
IrcValue *irc_size_of_dim(IrcBuilder *b, IrcValue *tensor_or_memref, size_t dim);
// The size of every dimension, in the scratch arena.
IrcValues irc_sizes_of(IrcBuilder *b, IrcValue *tensor_or_memref);
// The same, for only the dimensions that are dynamic in `shape`.
IrcValues irc_dynamic_sizes_of(IrcBuilder *b, IrcValue *tensor_or_memref, IrcInts shape);
// A memref.extract_strided_metadata.
IrcOp *irc_metadata_of(IrcBuilder *b, IrcValue *memref);
// `sizes` has every dimension, and only those that are dynamic in `type` are used.
IrcValue *irc_empty_tensor(IrcBuilder *b, IrcValues sizes, const IrcType *type);
IrcValue *irc_build_size(IrcBuilder *b, const IrcSize *size);
// A tensor.empty of `type`, with the sizes that the loops give a result.
IrcValue *irc_empty_result(IrcBuilder *b, const IrcLoopSpace *space, const IrcType *type);

// Whether two slicing ops have the same offsets, sizes and strides.
bool irc_slices_are_equal(const IrcOp *op, const IrcOp *other);
// For each size of a slice, whether `reduced` leaves it out. Null if `reduced` is not the slice's shape.
const bool *irc_slice_dropped_dims(IrcContext *ctx, IrcInts static_sizes, const IrcType *reduced);
// What a tensor.pad yields if that is defined outside its region, and otherwise null.
IrcValue *irc_uniform_padding(const IrcOp *pad);

#endif
