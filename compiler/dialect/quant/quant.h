// What a !quant.uniform says.
#ifndef IRC_DIALECT_QUANT_QUANT_H
#define IRC_DIALECT_QUANT_QUANT_H

#include "compiler/dialect/quant_ops.h"

typedef struct {
  const IrcType *storage;  // Signless if it is signed.
  const IrcType *expressed;
  int64_t lowest, highest;  // Of what is stored.

  IrcInts axes;         // None per tensor, and one per axis.
  IrcInts block_sizes;  // Only for blocks: the size along each of `axes`.
  IrcInts grid;         // Only for blocks: the shape of the scales.

  IrcAttrs scales;  // Of f64.
  IrcInts zero_points;
} IrcQuantization;

IrcQuantization irc_quantization(const IrcType *uniform);
const IrcType *irc_quantized_type(IrcContext *ctx, const IrcQuantization *q);

// The full range of an integer type of fewer than 64 bits.
static inline int64_t irc_highest_stored(const IrcType *storage) {
  return INT64_MAX >> (63 - storage->width + (storage->signedness != IRC_UNSIGNED));
}
static inline int64_t irc_lowest_stored(const IrcType *storage) {
  return storage->signedness == IRC_UNSIGNED ? 0 : -irc_highest_stored(storage) - 1;
}

#endif
