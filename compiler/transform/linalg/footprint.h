// Which elements of which buffers a nest of static shape reads and writes. Places are counted in elements from the
// start of the underlying buffer, so a reshape or a slice between two nests makes no difference.
#ifndef IRC_TRANSFORM_LINALG_FOOTPRINT_H
#define IRC_TRANSFORM_LINALG_FOOTPRINT_H

#include "compiler/transform/linalg/stages.h"

typedef struct {
  size_t stage, operand;  // As irc_stream_at() takes them.
  IrcValue *buffer;
  int64_t offset;  // At the origin of the loops, or IRC_DYNAMIC.
  int64_t *steps;  // By loop. None is negative.
  bool is_written;
  bool is_weights;  // Constants that are summed over, which a kernel may want to pack.
} IrcStreamUse;

typedef struct {
  IrcStages stages;
  IrcNest nest;
  bool is_known;  // If not, the rest is empty, and the nest runs alone.
  int64_t *sizes;
  IRC_LIST(IrcStreamUse) accesses;
  bool is_small;    // Too small for a kernel of its own.
  bool is_product;  // Of matrices, or a convolution with several channels.
  int64_t cycles;
} IrcFootprint;

// Builds the nest too, before its main stage.
IrcFootprint irc_footprint(IrcContext *ctx, IrcStages stages);
IrcStream *irc_stream_at(const IrcNest *nest, const IrcStreamUse *access);

// The buffer that a memref is a slice or a reshape of.
IrcValue *irc_underlying_buffer(IrcValue *memref);
bool irc_is_plain_view(const IrcOp *op);

#endif
