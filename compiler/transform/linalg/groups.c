// Which rows of each member a tile needs, and whether tiles are independent.
#include "compiler/transform/linalg/groups.h"

#include "compiler/analysis/alias.h"

static size_t row_axis(const IrcGroup *group) { return group->axis_count - 1; }

static int64_t floor_divide(int64_t x, int64_t divisor) { return x / divisor - (x % divisor < 0); }

IrcGroupBuffer *irc_group_buffer(const IrcGroup *group, const IrcValue *memref) {
  for (size_t i = 0; i < group->buffers.count; i++)
    if (group->buffers.items[i].memref == memref) return &group->buffers.items[i];
  return NULL;
}

static IrcMargins hull(IrcMargins x, IrcMargins y) {
  return (IrcMargins){x.before < y.before ? x.before : y.before, x.after > y.after ? x.after : y.after};
}

// The elements from the first that one row accesses to its last.
static int64_t row_extent(const IrcGroup *group, const IrcGroupMember *member, const IrcStreamUse *access) {
  int64_t extent = 1;
  for (size_t loop = 0; loop < member->footprint->nest.loop_count - IRC_SPARE_LOOPS; loop++)
    if (loop != member->loops[row_axis(group)]) extent += access->steps[loop] * (member->sizes[loop] - 1);
  return extent;
}

// Whether its tiles cover its rows, each once.
static bool is_exact(const IrcGroup *group, const IrcGroupMember *member) {
  size_t axis = row_axis(group);
  return !member->rows.before && !member->rows.after &&
         member->sizes[member->loops[axis]] == group->counts[axis] * member->scales[axis];
}

static IrcGroupBuffer buffer_seen_by(const IrcGroup *group, const IrcGroupMember *member, const IrcStreamUse *access) {
  IrcGroupBuffer buffer = {access->buffer, .members = 1, .is_written = access->is_written};
  buffer.is_recomputed = access->is_written && !is_exact(group, member);
  for (size_t axis = 0; axis < group->axis_count; axis++)
    buffer.steps[axis] = access->steps[member->loops[axis]] * member->scales[axis];
  if (access->offset == IRC_DYNAMIC) return buffer;

  size_t row = member->loops[row_axis(group)];
  int64_t step = access->steps[row], extent = row_extent(group, member, access);
  buffer.elements.before = access->offset + member->rows.before * step;
  buffer.elements.after = access->offset + (member->rows.after - 1) * step + extent;

  // Each step of an outer axis must have a stretch of the buffer to itself.
  int64_t span = access->offset + (member->sizes[row] - 1) * step + extent;
  buffer.is_regular = step > 0;
  for (size_t axis = row_axis(group); axis--; span = buffer.steps[axis] * group->counts[axis])
    buffer.is_regular = buffer.is_regular && span <= buffer.steps[axis];
  return buffer;
}

static bool is_first_access_to_buffer(const IrcFootprint *footprint, const IrcStreamUse *access) {
  const IrcStreamUse *first = footprint->accesses.items;
  while (first->buffer != access->buffer) first++;
  return first == access;
}

// Fails if the buffer is a second name for some of another's elements, and either is written.
static bool record_access(IrcContext *ctx, IrcGroup *group, const IrcGroupMember *member, const IrcStreamUse *access) {
  for (const IrcGroupBuffer *other = group->buffers.items; other < group->buffers.items + group->buffers.count; other++)
    if (other->memref != access->buffer && (other->is_written || access->is_written) &&
        irc_may_overlap(other->memref, access->buffer))
      return false;

  IrcGroupBuffer seen = buffer_seen_by(group, member, access), *known = irc_group_buffer(group, access->buffer);
  if (!known) {
    IRC_PUSH(&ctx->scratch, &group->buffers, seen);
    return true;
  }

  known->elements = hull(known->elements, seen.elements);
  known->members += is_first_access_to_buffer(member->footprint, access);
  known->is_regular = known->is_regular && seen.is_regular && !memcmp(known->steps, seen.steps, sizeof seen.steps);
  known->is_written |= seen.is_written;
  known->is_recomputed |= seen.is_recomputed;
  return true;
}

static bool add_member(IrcContext *ctx, IrcGroup *group, IrcGroupMember member) {
  const IrcFootprint *footprint = member.footprint;
  for (const IrcStreamUse *access = footprint->accesses.items;
       access < footprint->accesses.items + footprint->accesses.count; access++) {
    // A tile of the weights would not be packed.
    for (size_t axis = 0; axis < group->axis_count; axis++)
      if (access->is_weights && access->steps[member.loops[axis]]) return false;
    if (!record_access(ctx, group, &member, access)) return false;
  }

  IRC_PUSH(&ctx->scratch, &group->members, member);
  return true;
}

static IrcGroupMember whole_member(IrcContext *ctx, const IrcFootprint *footprint) {
  int64_t *sizes = irc_arena_copy(&ctx->scratch, footprint->sizes, footprint->nest.loop_count, sizeof *sizes);
  return (IrcGroupMember){footprint, .sizes = sizes};
}

static const IrcStreamUse *access_to_result(const IrcFootprint *reader, const IrcFootprint *writer) {
  for (size_t i = 0; i < reader->accesses.count; i++)
    for (size_t j = 0; j < writer->accesses.count; j++)
      if (writer->accesses.items[j].is_written && writer->accesses.items[j].buffer == reader->accesses.items[i].buffer)
        return &reader->accesses.items[i];
  return NULL;
}

bool irc_begin_group(IrcContext *ctx, IrcGroup *group, const IrcFootprint *last, const IrcFootprint *previous) {
  const IrcStreamUse *input = access_to_result(last, previous);
  if (!input) return false;

  IrcGroupMember member = whole_member(ctx, last);
  IrcLoops left = last->nest.parallel;
  for (size_t axis = 0; axis < group->axis_count; axis++) {
    size_t widest = SIZE_MAX;
    for (size_t i = 0; i < left.count; i++)
      if (input->steps[left.items[i]] > (widest == SIZE_MAX ? 0 : input->steps[widest])) widest = left.items[i];
    if (widest == SIZE_MAX) return false;

    left = irc_loops_without(ctx, left, widest);
    member.loops[axis] = widest;
    member.scales[axis] = 1;
    group->counts[axis] = last->sizes[widest];
    if (axis != row_axis(group)) member.sizes[widest] = 1;
  }
  return add_member(ctx, group, member);
}

// Finds the loops that move `output` as the axes move through its buffer.
static bool follow_axes(const IrcGroup *group, IrcGroupMember *member, const IrcStreamUse *output) {
  const IrcGroupBuffer *buffer = irc_group_buffer(group, output->buffer);
  IrcLoops parallel = member->footprint->nest.parallel;

  for (size_t axis = 0; axis < group->axis_count; axis++) {
    size_t found = SIZE_MAX;
    for (size_t i = 0; i < parallel.count; i++) {
      int64_t step = output->steps[parallel.items[i]];
      if (step && step <= buffer->steps[axis] && (found == SIZE_MAX || step > output->steps[found]))
        found = parallel.items[i];
    }
    if (found == SIZE_MAX || buffer->steps[axis] % output->steps[found]) return false;

    member->loops[axis] = found;
    member->scales[axis] = buffer->steps[axis] / output->steps[found];
    if (axis == row_axis(group)) break;
    if (member->sizes[found] != group->counts[axis] * member->scales[axis]) return false;
    member->sizes[found] = member->scales[axis];
  }
  return true;
}

// The rows that write any of what the later members use of that output.
static IrcMargins rows_needed(const IrcGroup *group, const IrcGroupMember *member, const IrcStreamUse *output) {
  IrcMargins used = irc_group_buffer(group, output->buffer)->elements;
  int64_t step = output->steps[member->loops[row_axis(group)]], extent = row_extent(group, member, output);
  return (IrcMargins){floor_divide(used.before - output->offset - extent, step) + 1,
                      -floor_divide(output->offset - used.after, step)};
}

bool irc_extend_group(IrcContext *ctx, IrcGroup *group, const IrcFootprint *nest) {
  IrcGroupMember member = whole_member(ctx, nest);
  bool is_placed = false;

  for (const IrcStreamUse *output = nest->accesses.items; output < nest->accesses.items + nest->accesses.count;
       output++) {
    const IrcGroupBuffer *buffer = output->is_written ? irc_group_buffer(group, output->buffer) : NULL;
    if (!buffer) continue;
    if (!buffer->is_regular || output->offset == IRC_DYNAMIC || (!is_placed && !follow_axes(group, &member, output)) ||
        !output->steps[member.loops[row_axis(group)]])
      return false;

    IrcMargins rows = rows_needed(group, &member, output);
    member.rows = is_placed ? hull(member.rows, rows) : rows;
    is_placed = true;
  }
  return is_placed && add_member(ctx, group, member);
}

bool irc_is_local_buffer(const IrcGroup *group, const IrcGroupBuffer *buffer) {
  const IrcBufferUsers *users = irc_map_get(group->users, buffer->memref);
  return users && buffer->is_regular && buffer->is_written && users->last <= group->last &&
         users->first + group->members.count > group->last;
}

bool irc_is_legal_group(const IrcGroup *group) {
  for (const IrcGroupBuffer *buffer = group->buffers.items; buffer < group->buffers.items + group->buffers.count;
       buffer++) {
    if (!buffer->is_written || irc_is_local_buffer(group, buffer)) continue;

    // What stays in place is written once, and no tile uses what another writes.
    bool tiles_are_apart = buffer->is_regular && buffer->elements.after <= buffer->elements.before;
    if (buffer->is_recomputed || (buffer->members > 1 && !tiles_are_apart)) return false;
  }
  return true;
}

int64_t irc_tile_span(const IrcGroup *group, const IrcGroupBuffer *buffer, int64_t height) {
  return height * buffer->steps[row_axis(group)] + buffer->elements.after - buffer->elements.before;
}

int64_t irc_count_tiles(const IrcGroup *group) {
  int64_t tiles = irc_round_up(group->counts[row_axis(group)], group->height) / group->height;
  for (size_t axis = 0; axis < row_axis(group); axis++) tiles *= group->counts[axis];
  return tiles;
}
