// Chooses the fusion groups of a run of nests, and the height of their tiles. A group's gain is the traffic that it
// keeps in a nearer cache, less what it computes or fetches again. Dynamic programming finds the best cuts.
#include "compiler/ir/dense.h"
#include "compiler/transform/linalg/groups.h"
#include "compiler/transform/linalg/machine.h"

// In cycles.
enum {
  CALL_SAVED = IRC_FORK_CYCLES / 4,  // For each kernel fewer: a call, and a barrier if there are threads.
  LOOPS_ENTERED = 32,                // For each member, in each tile.
  PRODUCT_ENTERED = 256,
};

// A tile leaves room in its cache for what streams through.
static const int64_t TILE_BUDGETS[] = {IRC_L1_BYTES * 3 / 4, IRC_L2_BYTES * 3 / 8};

static int64_t element_bytes(const IrcValue *memref) { return (int64_t)irc_element_bytes(memref->type->element); }
static int64_t row_count(const IrcGroup *group) { return group->counts[group->axis_count - 1]; }

// Whether it is used again while a tile of it may be in the cache.
static bool is_shared(const IrcGroupBuffer *buffer) { return buffer->members > 1 && buffer->is_regular; }

static int64_t tile_bytes(const IrcGroup *group, int64_t height) {
  int64_t bytes = 0;
  for (const IrcGroupBuffer *buffer = group->buffers.items; buffer < group->buffers.items + group->buffers.count;
       buffer++)
    if (is_shared(buffer)) bytes += irc_tile_span(group, buffer, height) * element_bytes(buffer->memref);
  return bytes;
}

// Whether some member would vectorise along the rows, as a reduction of each row does.
static bool rows_are_lanes(const IrcGroup *group) {
  size_t axis = group->axis_count - 1;
  for (const IrcGroupMember *member = group->members.items; member < group->members.items + group->members.count;
       member++)
    if (IRC_LAST(member->footprint->accesses).steps[member->loops[axis]] == 1 && member->scales[axis] < IRC_LANES)
      return true;
  return false;
}

// Tiles come in pairs, so that threads get equal shares.
static int64_t height_within(const IrcGroup *group, int64_t budget) {
  int64_t fixed = tile_bytes(group, 0), each = tile_bytes(group, 1) - fixed, rows = row_count(group);
  int64_t most = each > 0 && budget - fixed > each ? (budget - fixed) / each : 1;
  if (most >= rows) return rows;

  int64_t tiles = irc_round_up(irc_round_up(rows, most) / most, 2), height = irc_round_up(rows, tiles) / tiles;
  if (rows_are_lanes(group)) height = height < IRC_LANES ? IRC_LANES : height - height % IRC_LANES;
  return height < rows ? height : rows;
}

static int64_t traffic_saved(const IrcGroup *group) {
  int64_t tile = tile_bytes(group, group->height), tiles = irc_count_tiles(group), moved = 0;
  for (const IrcGroupBuffer *buffer = group->buffers.items; buffer < group->buffers.items + group->buffers.count;
       buffer++) {
    int64_t bytes = buffer->steps[group->axis_count - 1] * group->height * tiles * element_bytes(buffer->memref);
    if (is_shared(buffer)) moved += bytes * (int64_t)(buffer->members - !irc_is_local_buffer(group, buffer));
  }

  // Half of the time to move far data is hidden behind arithmetic.
  if (tile * tiles > IRC_L2_BYTES / 2 && tile <= IRC_L2_BYTES / 2) return moved / IRC_FAR_BYTES_PER_CYCLE / 2;
  return tile * tiles > IRC_L1_BYTES && tile <= IRC_L1_BYTES ? moved / IRC_L2_BYTES_PER_CYCLE : 0;
}

// The cost of fetching, and for a product of packing, an input that several tiles share, in all but one of them.
static int64_t refetching_cost(const IrcGroup *group, const IrcGroupMember *member, const IrcStreamUse *access) {
  size_t last = group->axis_count - 1;
  if (access->steps[member->loops[last]]) return 0;

  int64_t elements = 1, distinct = 1;
  for (size_t loop = 0; loop < member->footprint->nest.loop_count - IRC_SPARE_LOOPS; loop++)
    if (access->steps[loop]) elements *= member->sizes[loop];
  for (size_t axis = 0; axis < last; axis++)
    if (access->steps[member->loops[axis]]) distinct *= group->counts[axis];

  int64_t bytes = elements * element_bytes(access->buffer);
  int64_t cycles = bytes > IRC_L2_BYTES / 4 ? bytes / IRC_FAR_BYTES_PER_CYCLE / 2 : 0;
  if (member->footprint->is_product && !access->is_weights) cycles += bytes / IRC_L2_BYTES_PER_CYCLE;
  return cycles * (irc_count_tiles(group) - distinct);
}

// The outputs of one column that a product computes in one tile.
static int64_t product_rows(const IrcGroup *group, const IrcGroupMember *member) {
  const IrcFootprint *footprint = member->footprint;
  size_t last = group->axis_count - 1;
  int64_t rows = group->height * member->scales[last];
  for (size_t i = 0; i < footprint->nest.parallel.count; i++) {
    size_t loop = footprint->nest.parallel.items[i];
    if (loop != member->loops[last] && IRC_LAST(footprint->accesses).steps[loop] != 1) rows *= member->sizes[loop];
  }
  return rows;
}

static int64_t tiling_cost(const IrcGroup *group, const IrcGroupMember *member) {
  const IrcFootprint *footprint = member->footprint;
  int64_t cost = irc_count_tiles(group) * (footprint->is_product ? PRODUCT_ENTERED : LOOPS_ENTERED);
  for (size_t i = 0; i < footprint->accesses.count; i++)
    cost += refetching_cost(group, member, &footprint->accesses.items[i]);
  if (group->height == row_count(group)) return cost;

  int64_t overlap = member->rows.after - member->rows.before,
          rows = group->height * member->scales[group->axis_count - 1];
  if (overlap > 0 && !footprint->nest.hole.first.count) cost += footprint->cycles / rows * overlap;

  // On average, half of the last register tile is idle.
  return cost + (footprint->is_product ? footprint->cycles / product_rows(group, member) * (IRC_TILE_ROWS / 2) : 0);
}

static int64_t gain_of(const IrcGroup *group) {
  int64_t gain = traffic_saved(group) - CALL_SAVED;
  for (const IrcGroupMember *member = group->members.items; member < group->members.items + group->members.count;
       member++) {
    // With one tile, a product only loses its own name and its place in a profile.
    if (member->footprint->is_product && irc_count_tiles(group) == 1) return 0;
    gain += (member->footprint->is_small ? LOOPS_ENTERED : CALL_SAVED) - tiling_cost(group, member);
  }
  return gain;
}

// The best way to run the nests up to one of them.
typedef struct {
  int64_t gain;
  size_t members, axis_count;  // Of the last group. With no members, the last nest runs alone.
  int64_t height;
} Choice;

typedef struct {
  IrcContext *ctx;
  const IrcFootprint *nests;
  size_t first;
  const IrcTable *users;
  Choice *choices;  // By the number of nests that they cover.
} Search;

static bool begin(const Search *search, IrcGroup *group, size_t last, size_t axis_count) {
  *group = (IrcGroup){axis_count, .last = search->first + last, .users = search->users};
  return last && search->nests[last].is_known &&
         irc_begin_group(search->ctx, group, &search->nests[last], &search->nests[last - 1]);
}

static void try_groups_ending_at(const Search *search, size_t last, size_t axis_count) {
  IrcGroup group;
  if (!begin(search, &group, last, axis_count)) return;

  for (size_t first = last; first-- && group.members.count < IRC_MOST_MEMBERS;) {
    if (!search->nests[first].is_known || !irc_extend_group(search->ctx, &group, &search->nests[first])) return;
    if (!irc_is_legal_group(&group)) continue;

    for (size_t i = 0; i < IRC_COUNT(TILE_BUDGETS); i++) {
      group.height = height_within(&group, TILE_BUDGETS[i]);
      int64_t gain = search->choices[first].gain + gain_of(&group);
      if (gain > search->choices[last + 1].gain)
        search->choices[last + 1] = (Choice){gain, group.members.count, axis_count, group.height};
    }
  }
}

IrcGroup **irc_choose_groups(IrcContext *ctx, const IrcFootprint *nests, size_t count, size_t first,
                             const IrcTable *users) {
  Search search = {ctx, nests, first, users, IRC_NEW_ARRAY(&ctx->scratch, Choice, count + 1)};
  for (size_t last = 0; last < count; last++) {
    IrcArenaMark mark = irc_arena_mark(&ctx->scratch);
    search.choices[last + 1].gain = search.choices[last].gain;
    for (size_t axis_count = 1; axis_count <= IRC_MOST_AXES; axis_count++)
      try_groups_ending_at(&search, last, axis_count);
    irc_arena_release(&ctx->scratch, mark);
  }

  IrcGroup **groups = IRC_NEW_ARRAY(&ctx->scratch, IrcGroup *, count);
  for (size_t end = count; end; end -= irc_max(search.choices[end].members, 1)) {
    Choice choice = search.choices[end];
    if (!choice.members) continue;

    IrcGroup *group = groups[end - 1] = IRC_NEW(&ctx->scratch, IrcGroup);
    begin(&search, group, end - 1, choice.axis_count);
    while (group->members.count < choice.members) irc_extend_group(ctx, group, &nests[end - 1 - group->members.count]);
    group->height = choice.height;
  }
  return groups;
}
