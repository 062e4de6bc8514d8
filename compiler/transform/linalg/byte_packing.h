// How the weights of a product of bytes are packed: as [block][quad][column of the block][4], where only the last block
// may have fewer columns. runtime/kernels/dot_block.h has the same numbers, and the reasons.
#ifndef IRC_TRANSFORM_LINALG_BYTE_PACKING_H
#define IRC_TRANSFORM_LINALG_BYTE_PACKING_H

#include <stdint.h>

enum { IRC_QUAD = 4, IRC_PACKED_COLUMNS = 64, IRC_PACKING_SLACK = 64 };

typedef struct {
  int64_t quads, columns;
} IrcBytePacking;

static inline int64_t irc_packed_bytes(IrcBytePacking packing) {
  return packing.quads * IRC_QUAD * packing.columns + IRC_PACKING_SLACK;
}

static inline int64_t irc_packed_position(IrcBytePacking packing, int64_t k, int64_t column) {
  int64_t first = column / IRC_PACKED_COLUMNS * IRC_PACKED_COLUMNS, rest = packing.columns - first;
  int64_t width = rest < IRC_PACKED_COLUMNS ? rest : IRC_PACKED_COLUMNS;
  return (first * packing.quads + k / IRC_QUAD * width + column - first) * IRC_QUAD + k % IRC_QUAD;
}

#endif
