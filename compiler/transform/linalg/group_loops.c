// The loop over a group's tiles. In it, each member is a smaller nest of the same form, and is scheduled as any other.
#include "compiler/dialect/arith/build.h"
#include "compiler/dialect/low/low.h"
#include "compiler/ir/dense.h"
#include "compiler/transform/linalg/blocks.h"
#include "compiler/transform/linalg/groups.h"
#include "compiler/transform/linalg/kernel.h"
#include "compiler/transform/linalg/machine.h"
#include "compiler/transform/loop_building.h"
#include "compiler/transform/outline.h"
#include "compiler/transform/overlap.h"

enum { FORKS_TO_GAIN = 8 };  // A group gets threads if it takes as long as starting them this often.

typedef struct {
  const IrcGroup *group;
  int64_t shares;
  IrcValue **bases;  // By buffer: its scratch space or its first element, if several members must agree on a pointer.
  IrcValue *share;
  IrcValue *at[IRC_MOST_AXES];  // Where the tile starts along each axis.
} Tile;

static IrcValue *scaled(IrcBuilder *b, IrcValue *index, int64_t factor) {
  return irc_multiply_indices(b, index, irc_const_index(b, factor));
}

static IrcValue *shifted(IrcBuilder *b, IrcValue *index, int64_t distance) {
  return irc_add_indices(b, index, irc_const_index(b, distance));
}

// Whole cache lines, so that threads share none.
static int64_t scratch_elements(const IrcGroup *group, const IrcGroupBuffer *buffer) {
  int64_t span = irc_tile_span(group, buffer, group->height);
  return irc_round_up(span > 0 ? span : 1, IRC_LINE_BYTES);
}

// With one share, the members may have threads of their own.
static int64_t most_shares(const IrcContext *ctx, const IrcGroup *group) {
  int64_t cycles = 0;
  for (size_t i = 0; i < group->members.count; i++) cycles += group->members.items[i].footprint->cycles;
  if (cycles / IRC_FORK_CYCLES < FORKS_TO_GAIN) return 1;

  int64_t bytes = 1;
  for (const IrcGroupBuffer *buffer = group->buffers.items; buffer < group->buffers.items + group->buffers.count;
       buffer++)
    if (irc_is_local_buffer(group, buffer))
      bytes += scratch_elements(group, buffer) * (int64_t)irc_element_bytes(buffer->memref->type->element);
  return irc_most_shares(ctx, irc_count_tiles(group), bytes);
}

static IrcValue **make_bases(IrcBuilder *b, const IrcGroup *group, int64_t shares) {
  IrcValue **bases = IRC_NEW_ARRAY(&b->ctx->scratch, IrcValue *, group->buffers.count);
  for (size_t i = 0; i < group->buffers.count; i++) {
    const IrcGroupBuffer *buffer = &group->buffers.items[i];
    if (irc_is_local_buffer(group, buffer)) {
      bases[i] = irc_kernel_scratch(b, buffer->memref->type->element, shares * scratch_elements(group, buffer));
    } else if (buffer->is_written && buffer->members > 1) {
      bases[i] = irc_first_element(b, buffer->memref);
      irc_set_name(bases[i], irc_str("out"));
    }
  }
  return bases;
}

static void enter_tiles(IrcBuilder *b, Tile *tile) {
  const IrcGroup *group = tile->group;
  int64_t tiles = irc_count_tiles(group);
  IrcValue *number = tile->share = irc_const_index(b, 0);
  if (tiles > 1) {
    number = irc_enter_shared_loop(b, irc_const_index(b, tiles), tile->shares, &tile->share);
    irc_set_name(number, irc_str("tile"));
  }

  for (size_t axis = group->axis_count; axis--;) {
    int64_t step = axis + 1 == group->axis_count ? group->height : 1,
            count = irc_round_up(group->counts[axis], step) / step;
    IrcValue *limit = irc_const_index(b, count);
    tile->at[axis] =
        count == 1 ? irc_const_index(b, 0) : scaled(b, axis ? irc_arith_remui(b, number, limit) : number, step);
    if (axis && count > 1) number = irc_arith_divui(b, number, limit);
  }
}

// The member's rows in this tile, cut off where its loop starts and ends.
typedef struct {
  IrcValue *first, *count;
} Rows;

static Rows rows_in_tile(IrcBuilder *b, const Tile *tile, const IrcGroupMember *member) {
  const IrcGroup *group = tile->group;
  size_t axis = group->axis_count - 1;
  int64_t size = member->sizes[member->loops[axis]], stride = group->height * member->scales[axis];
  int64_t last_end = irc_round_up(group->counts[axis], group->height) * member->scales[axis] + member->rows.after;
  int64_t most = stride + member->rows.after - member->rows.before;

  IrcValue *start = scaled(b, tile->at[axis], member->scales[axis]), *first = shifted(b, start, member->rows.before);
  if (member->rows.before >= 0 && last_end <= size) return (Rows){first, irc_const_index(b, most > 0 ? most : 0)};

  IrcValue *zero = irc_const_index(b, 0), *limit = irc_const_index(b, size);
  if (member->rows.before < 0) first = irc_larger_index(b, first, zero);
  IrcValue *end = irc_smaller_index(b, shifted(b, start, stride + member->rows.after), limit);
  IrcValue *count = irc_larger_index(b, irc_subtract_indices(b, end, first), zero);
  return (Rows){first, irc_bounded(b->ctx, count, most < size ? most : size)};
}

// Points the stream at the corner of the member's tile.
static void move_stream(IrcBuilder *b, const Tile *tile, const IrcGroupMember *member, const IrcStreamUse *access,
                        IrcNest *nest, Rows rows) {
  const IrcGroup *group = tile->group;
  const IrcGroupBuffer *buffer = irc_group_buffer(group, access->buffer);
  IrcValue *base = tile->bases[buffer - group->buffers.items], *offset;
  IrcStream *stream = irc_stream_at(nest, access);
  size_t last = group->axis_count - 1;

  if (irc_is_local_buffer(group, buffer)) {
    IrcValue *row = scaled(b, rows.first, access->steps[member->loops[last]]);
    offset = irc_subtract_indices(b, row, scaled(b, tile->at[last], buffer->steps[last]));
    offset = shifted(b, offset, access->offset - buffer->elements.before);
    offset = irc_add_indices(b, offset, scaled(b, tile->share, scratch_elements(group, buffer)));
  } else {
    offset = irc_const_index(b, base ? access->offset : 0);
    for (size_t loop = 0; loop < nest->loop_count; loop++)
      if (nest->corner[loop]) offset = irc_add_indices(b, offset, scaled(b, nest->corner[loop], access->steps[loop]));
  }

  if (base) stream->pointer = base;
  if (irc_is_int_constant(offset, 0)) return;
  stream->pointer = irc_low_element(b, stream->pointer, IRC_VALUES(offset, irc_const_index(b, 1)));
  stream->shifting_map = IRC_LAST(irc_linalg_maps(nest->main.generic));
}

static IrcNest tile_of_member(IrcBuilder *b, const Tile *tile, const IrcGroupMember *member, Rows rows) {
  IrcContext *ctx = b->ctx;
  IrcNest nest = member->footprint->nest;
  nest.sizes = irc_arena_copy(&ctx->scratch, nest.sizes, nest.loop_count, sizeof *nest.sizes);
  nest.corner = irc_origin_point(ctx, &nest);

  for (size_t axis = 0; axis < tile->group->axis_count; axis++) {
    size_t loop = member->loops[axis];
    bool is_row = axis + 1 == tile->group->axis_count;
    IrcValue *start = is_row ? rows.first : scaled(b, tile->at[axis], member->scales[axis]);
    nest.corner[loop] = nest.corner[loop] ? irc_add_indices(b, nest.corner[loop], start) : start;
    nest.sizes[loop] = is_row ? rows.count : irc_const_index(b, member->sizes[loop]);
  }

  // A hole is found along every loop, even one that makes one trip in each tile.
  for (size_t axis = 0; !nest.hole.first.count && axis < tile->group->axis_count; axis++)
    if (irc_is_int_constant(nest.sizes[member->loops[axis]], 1))
      nest.parallel = irc_loops_without(ctx, nest.parallel, member->loops[axis]);

  irc_own_streams(ctx, &nest, &nest.start);
  irc_own_streams(ctx, &nest, &nest.main);
  irc_own_streams(ctx, &nest, &nest.finish);
  for (size_t i = 0; i < member->footprint->accesses.count; i++)
    move_stream(b, tile, member, &member->footprint->accesses.items[i], &nest, rows);
  return nest;
}

// Only a member that is padded, or strided over, can have a tile with no rows. Its pointers would then be out of
// bounds.
static bool may_have_no_rows(const IrcGroup *group, const IrcGroupMember *member) {
  size_t axis = group->axis_count - 1;
  int64_t last_start = (irc_round_up(group->counts[axis], group->height) - group->height) * member->scales[axis];
  int64_t first_end = group->height * member->scales[axis] + member->rows.after;
  return first_end <= 0 || first_end <= member->rows.before ||
         last_start + member->rows.before >= member->sizes[member->loops[axis]];
}

// It is built apart, as a kernel is, so that nothing is hoisted out of it past what the members before it write.
static void build_member(IrcBuilder *outside, IrcBuilder b, const Tile *tile, const IrcGroupMember *member,
                         IrcTable *packed) {
  Rows rows = rows_in_tile(&b, tile, member);
  if (may_have_no_rows(tile->group, member))
    irc_enter_loop(&b, NULL, irc_smaller_index(&b, rows.count, irc_const_index(&b, 1)), 1);

  IrcBuilder apart = irc_begin_kernel(&b);
  IrcNest nest = tile_of_member(&apart, tile, member, rows);
  irc_build_nest(outside, &apart, &nest, packed);

  while (apart.block->first) {
    IrcOp *op = apart.block->first;
    if (tile->shares > 1) irc_withdraw_threads(b.ctx, op);
    irc_op_move(op, b.block, b.before);
  }
}

void irc_build_group(IrcBuilder *outside, IrcBuilder *kernel, const IrcGroup *group, IrcTable *packed) {
  Tile tile = {group, .shares = most_shares(kernel->ctx, group)};
  tile.bases = make_bases(outside, group, tile.shares);

  IrcBuilder b = *kernel;
  enter_tiles(&b, &tile);
  for (size_t i = group->members.count; i--;) build_member(outside, b, &tile, &group->members.items[i], packed);
}
