// Constant weights, laid out in the order in which a kernel reads them: by block of columns, then by the points of the
// reductions that they move in, and then by column.
#ifndef IRC_TRANSFORM_LINALG_PACKING_H
#define IRC_TRANSFORM_LINALG_PACKING_H

#include "compiler/transform/linalg/nest.h"

typedef struct {
  size_t column;      // The loop that is cut into blocks.
  int64_t width;      // Of a block.
  int64_t padding;    // The last block is padded with zeros, to a multiple of this.
  bool pairs_blocks;  // For elements of 4 bits: an even block is in the low halves of bytes, and the next in the high.
                      // They are all padded to their width.
} IrcPacking;

// Whether the stream reads constants at static places, and moves in `column` and in no other parallel loop.
bool irc_can_pack(IrcContext *ctx, const IrcNest *nest, const IrcStream *stream, size_t column);
// Gives a pointer to the packed copy. The original goes, unless something else reads it.
IrcValue *irc_pack_columns(IrcBuilder *b, const IrcNest *nest, const IrcStream *stream, IrcPacking packing,
                           IrcTable *packed);
// Gives the stream its steps in the reductions, for a block that is `width` wide with its padding.
// Returns the number of rows in a block.
IrcValue *irc_set_packed_steps(IrcBuilder *b, const IrcNest *nest, IrcStream *stream, IrcValue *width);

#endif
