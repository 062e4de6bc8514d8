#include "compiler/transform/linalg/blocks.h"

#include "compiler/dialect/arith/build.h"
#include "compiler/dialect/memref_ops.h"
#include "compiler/transform/linalg/schedule.h"
#include "compiler/transform/loop_building.h"
#include "compiler/transform/overlap.h"

static IrcValue *blocks_along(IrcBuilder *b, const IrcNest *nest, IrcPoint tiles, size_t loop) {
  if (tiles[loop] == nest->sizes[loop]) return irc_const_index(b, 1);
  return tiles[loop] ? irc_divide_up(b, nest->sizes[loop], tiles[loop]) : nest->sizes[loop];
}

IrcValue *irc_count_blocks(IrcBuilder *b, const IrcNest *nest, IrcLoops loops, IrcPoint tiles) {
  IrcValue *total = irc_const_index(b, 1);
  for (size_t i = 0; i < loops.count; i++) {
    IrcValue *count = blocks_along(b, nest, tiles, loops.items[i]);
    total = irc_multiply_indices(b, total, count);
  }
  return total;
}

IrcProductBlock irc_find_block(IrcBuilder *b, const IrcNest *nest, IrcLoops loops, IrcPoint tiles, IrcValue *number) {
  IrcProductBlock block = {irc_origin_point(b->ctx, nest), irc_origin_point(b->ctx, nest)};
  irc_set_name(number, irc_str("block"));

  for (size_t i = loops.count; i--;) {
    size_t loop = loops.items[i];
    IrcValue *count = blocks_along(b, nest, tiles, loop);
    if (tiles[loop]) block.lengths[loop] = nest->sizes[loop];
    if (irc_is_int_constant(count, 1)) continue;

    IrcValue *position = irc_arith_remui(b, number, count);
    number = irc_arith_divui(b, number, count);
    block.origin[loop] = tiles[loop] ? irc_multiply_indices(b, position, tiles[loop]) : position;
    if (tiles[loop]) block.lengths[loop] = irc_tile_length(b, block.origin[loop], tiles[loop], nest->sizes[loop]);
  }
  return block;
}

// Takes each element of the block from the start stage or the output, to the output or the finish stage.
static void sweep(IrcBuilder b, const IrcNest *part, IrcProductBlock block) {
  IrcPoint point = irc_arena_copy(&b.ctx->scratch, block.origin, part->loop_count, sizeof *block.origin);
  for (const size_t *loop = part->parallel.items; loop < part->parallel.items + part->parallel.count; loop++) {
    if (!block.lengths[*loop]) continue;
    IrcValue *offset = irc_enter_loop(&b, NULL, block.lengths[*loop], 1);
    point[*loop] = point[*loop] ? irc_add_indices(&b, point[*loop], offset) : offset;
  }

  irc_store_results(&b, part, point, irc_first_sums(&b, part, point));
  irc_isolate_calls(b.ctx, b.block->arguments.items[0]);
}

IrcValue *irc_start_block(IrcBuilder b, const IrcNest *nest, IrcProductBlock block, bool can_skip) {
  if (!nest->start.generic) return NULL;
  if (can_skip && irc_filled_value(nest->start.generic)) return irc_filled_value(nest->start.generic);

  IrcNest part = *nest;
  part.finish.generic = NULL;
  part.keeps_sums = true;
  sweep(b, &part, block);
  return NULL;
}

void irc_finish_block(IrcBuilder b, const IrcNest *nest, IrcProductBlock block) {
  IrcNest part = *nest;
  part.start.generic = NULL;
  part.keeps_sums = false;
  if (nest->finish.generic) sweep(b, &part, block);
}

// Only the threads that exist touch their scratch space, but a workspace has to have room for it all.
int64_t irc_most_shares(const IrcContext *ctx, int64_t tasks, int64_t bytes) {
  enum { MOST_SCRATCH_BYTES = 4 << 20, FEWEST_SHARES = 4 };
  int64_t shares = ctx->uses_arena ? 1 : IRC_MOST_SHARES;
  while (shares > FEWEST_SHARES && shares * bytes > MOST_SCRATCH_BYTES) shares /= 2;
  return tasks >= 1 && tasks < shares ? tasks : shares;
}

IrcValue *irc_kernel_scratch(IrcBuilder *b, const IrcType *element, int64_t count) {
  const IrcType *type = irc_memref_type(b->ctx, IRC_INTS(count), element, NULL, NULL);
  IrcValue *buffer = irc_memref_alloc(b, IRC_NO_VALUES, IRC_NO_VALUES, type);
  irc_memref_alloc_set_alignment(b->ctx, buffer->owner.op, IRC_LINE_BYTES);
  b->before = irc_memref_dealloc(b, buffer);

  IrcValue *first = irc_first_element(b, buffer);
  irc_set_name(first, irc_str("scratch"));
  return first;
}
