// The output of a product, cut into blocks. Each is started, multiplied by one call of the runtime, and finished while
// it is still in the cache.
#ifndef IRC_TRANSFORM_LINALG_BLOCKS_H
#define IRC_TRANSFORM_LINALG_BLOCKS_H

#include "compiler/transform/linalg/nest.h"

// A block's first point, and its length along each loop: null where that is one.
typedef struct {
  IrcPoint origin, lengths;
} IrcProductBlock;

// `tiles` has the length of a whole block along each parallel loop, or null for one. Blocks are numbered in the order
// of `loops`.
IrcValue *irc_count_blocks(IrcBuilder *b, const IrcNest *nest, IrcLoops loops, IrcPoint tiles);
IrcProductBlock irc_find_block(IrcBuilder *b, const IrcNest *nest, IrcLoops loops, IrcPoint tiles, IrcValue *number);

// What every sum starts from, if that is one number and `can_skip`. Otherwise it leaves them in the output, and gives
// null.
IrcValue *irc_start_block(IrcBuilder b, const IrcNest *nest, IrcProductBlock block, bool can_skip);
void irc_finish_block(IrcBuilder b, const IrcNest *nest, IrcProductBlock block);

// The most threads that can share `tasks`, if each needs that much scratch space.
int64_t irc_most_shares(const IrcContext *ctx, int64_t tasks, int64_t bytes);
// A buffer that lasts until the call that `b` builds next has returned. Gives its first element.
IrcValue *irc_kernel_scratch(IrcBuilder *b, const IrcType *element, int64_t count);

#endif
