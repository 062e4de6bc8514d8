// How the ops that cut a tensor into tiles lay them out: pack, unpack and the Winograd transforms.
#ifndef IRC_DIALECT_LINALG_TILES_H
#define IRC_DIALECT_LINALG_TILES_H

#include "compiler/dialect/linalg_ops.h"

// Where one dimension of the plain tensor is in the packed one.
typedef struct {
  size_t outer;
  bool is_tiled;
  size_t inner;
  int64_t tile_size;  // May be IRC_DYNAMIC.
} IrcPackedDim;

typedef struct {
  IrcValue *plain, *packed;
  const IrcPackedDim *dims;  // In the scratch arena.
} IrcPacking;

// Of a linalg.pack or a linalg.unpack.
IrcPacking irc_packing(IrcContext *ctx, const IrcOp *op);

// F(m, r) computes m outputs of a filter of size r from a tile of `alpha` inputs.
typedef struct {
  int64_t m, r, alpha;
} IrcWinogradSizes;

// For the height (0) or the width (1). All are 1 where the op leaves that side as it is.
IrcWinogradSizes irc_winograd_sizes(const IrcOp *op, size_t side);

#endif
