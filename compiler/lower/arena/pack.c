// Offsets for buffers whose lifetimes are known. The best packing is NP-hard. Largest first, each at the lowest
// offset that is free, is nearly always as good; when it is not, the buffer that ends highest is given an earlier turn.
#include <stdlib.h>

#include "compiler/lower/arena/arena.h"

// A round is quadratic in the number of buffers. The search ends within 1/NEAR_ENOUGH of the peak of live bytes.
enum { MOST_ROUNDS = 4096, MOST_STEPS = 1 << 26, NEAR_ENOUGH = 100 };
// The limits of irc_pack_quickly(): on steps, and on the buffers that get even one round.
enum { MOST_QUICK_STEPS = 1 << 16, MOST_SEARCHED = 4096 };

static bool overlap(IrcLifetime a, IrcLifetime b) { return a.first <= b.last && b.first <= a.last; }
static int64_t end_of(const IrcPlacement *placement) { return placement->offset + placement->bytes; }

// Largest first. Ties keep their order, so that every qsort gives the same.
static int compare_sizes(const void *left, const void *right) {
  const IrcPlacement *a = *(IrcPlacement *const *)left, *b = *(IrcPlacement *const *)right;
  if (a->bytes != b->bytes) return a->bytes > b->bytes ? -1 : 1;
  return (a > b) - (a < b);
}

static void insert(IrcPlacement **list, size_t count, size_t position, IrcPlacement *placement) {
  memmove((void *)(list + position + 1), (void *)(list + position), (count - position) * sizeof *list);
  list[position] = placement;
}

// First fit. Returns the turn of the one that ends highest. `placed` is kept in the order of offsets.
static size_t place_in_order(IrcPlacement *const *order, IrcPlacement **placed, size_t count) {
  size_t highest = 0;
  for (size_t turn = 0; turn < count; turn++) {
    IrcPlacement *next = order[turn];
    next->offset = 0;
    for (size_t i = 0; i < turn && placed[i]->offset < end_of(next); i++)
      if (overlap(placed[i]->lifetime, next->lifetime) && end_of(placed[i]) > next->offset)
        next->offset = irc_align_up(end_of(placed[i]), next->alignment);

    size_t position = turn;
    while (position && placed[position - 1]->offset > next->offset) position--;
    insert(placed, turn, position, next);
    if (end_of(next) > end_of(order[highest])) highest = turn;
  }
  return highest;
}

// The most bytes that are live at once, which no packing can beat.
static int64_t peak_of(IrcArena *arena, const IrcPlacement *placements, size_t count) {
  size_t length = 0;
  for (size_t i = 0; i < count; i++) length = irc_max(length, (size_t)placements[i].lifetime.last + 2);

  int64_t *changes = IRC_NEW_ARRAY(arena, int64_t, length), live = 0, peak = 0;
  for (size_t i = 0; i < count; i++) {
    changes[placements[i].lifetime.first] += placements[i].bytes;
    changes[placements[i].lifetime.last + 1] -= placements[i].bytes;
  }

  for (size_t at = 0; at < length; at++)
    if ((live += changes[at]) > peak) peak = live;
  return peak;
}

static int64_t search(IrcArena *arena, IrcPlacement *placements, size_t count, size_t most_steps) {
  if (!count) return 0;

  IrcPlacement **order = IRC_NEW_ARRAY(arena, IrcPlacement *, count),
               **placed = IRC_NEW_ARRAY(arena, IrcPlacement *, count);
  for (size_t i = 0; i < count; i++) order[i] = &placements[i];
  qsort((void *)order, count, sizeof *order, compare_sizes);

  IrcPlacement *best = IRC_NEW_ARRAY(arena, IrcPlacement, count);
  int64_t peak = peak_of(arena, placements, count), best_span = INT64_MAX;
  size_t rounds = irc_min(MOST_ROUNDS, 1 + most_steps / count / count);
  for (size_t round = 0; round < rounds && best_span > peak + peak / NEAR_ENOUGH; round++) {
    size_t highest = place_in_order(order, placed, count);
    if (end_of(order[highest]) < best_span) {
      best_span = end_of(order[highest]);
      memcpy(best, placements, count * sizeof *best);
    }

    // Its new turn is pseudo-random, since any pattern in the choice could go round in circles.
    size_t earlier = highest ? (size_t)(irc_hash_mix(round, round * round + 1) % highest) : 0;
    insert(order, highest, earlier, order[highest]);
  }

  memcpy(placements, best, count * sizeof *best);
  return best_span;
}

int64_t irc_pack(IrcArena *arena, IrcPlacement *placements, size_t count) {
  return search(arena, placements, count, MOST_STEPS);
}

// By size and alignment, and then by a position.
static int compare_within_sizes(const IrcPlacement *a, uint32_t a_at, const IrcPlacement *b, uint32_t b_at) {
  if (a->bytes != b->bytes) return a->bytes > b->bytes ? -1 : 1;
  if (a->alignment != b->alignment) return a->alignment > b->alignment ? -1 : 1;
  return a_at != b_at ? (a_at > b_at) - (a_at < b_at) : (a > b) - (a < b);
}

static int compare_starts(const void *left, const void *right) {
  const IrcPlacement *a = *(IrcPlacement *const *)left, *b = *(IrcPlacement *const *)right;
  return compare_within_sizes(a, a->lifetime.first, b, b->lifetime.first);
}

static int compare_ends(const void *left, const void *right) {
  const IrcPlacement *a = *(IrcPlacement *const *)left, *b = *(IrcPlacement *const *)right;
  return compare_within_sizes(a, a->lifetime.last, b, b->lifetime.last);
}

// A linear scan in which a buffer takes the place only of one of its own size. A long model repeats a few sizes.
static int64_t scan_by_size(IrcArena *arena, IrcPlacement *placements, size_t count) {
  IrcPlacement **starts = IRC_NEW_ARRAY(arena, IrcPlacement *, count);
  IrcPlacement **ends = IRC_NEW_ARRAY(arena, IrcPlacement *, count);
  for (size_t i = 0; i < count; i++) starts[i] = ends[i] = &placements[i];
  qsort((void *)starts, count, sizeof *starts, compare_starts);
  qsort((void *)ends, count, sizeof *ends, compare_ends);

  int64_t span = 0;
  for (size_t i = 0, oldest = 0; i < count; i++) {
    IrcPlacement *next = starts[i];
    if (ends[oldest]->bytes != next->bytes || ends[oldest]->alignment != next->alignment) oldest = i;
    if (ends[oldest]->lifetime.last < next->lifetime.first) {
      next->offset = ends[oldest++]->offset;
    } else {
      next->offset = irc_align_up(span, next->alignment);
      span = end_of(next);
    }
  }
  return span;
}

int64_t irc_pack_quickly(IrcArena *arena, IrcPlacement *placements, size_t count) {
  return count > MOST_SEARCHED ? scan_by_size(arena, placements, count)
                               : search(arena, placements, count, MOST_QUICK_STEPS);
}
