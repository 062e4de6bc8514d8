// Offsets for buffers whose lifetimes are known. The best packing is NP-hard. Largest first, each at the lowest
// offset that is free, is nearly always as good; when it is not, the buffer that ends highest is given an earlier turn.
#include <stdlib.h>

#include "compiler/lower/arena/arena.h"

// A round is quadratic in the number of buffers. The search ends within 1/NEAR_ENOUGH of the peak of live bytes.
enum { MOST_ROUNDS = 4096, MOST_STEPS = 1 << 26, NEAR_ENOUGH = 100 };

static bool are_alive_together(IrcLifetime a, IrcLifetime b) { return a.first <= b.last && b.first <= a.last; }
static int64_t end_of(const IrcTenancy *tenancy) { return tenancy->offset + tenancy->bytes; }

static int compare_sizes(const void *left, const void *right) {
  const IrcTenancy *a = *(IrcTenancy *const *)left, *b = *(IrcTenancy *const *)right;
  if (a->bytes != b->bytes) return a->bytes > b->bytes ? -1 : 1;
  return (a > b) - (a < b);
}

static void insert(IrcTenancy **list, size_t count, size_t position, IrcTenancy *tenancy) {
  memmove((void *)(list + position + 1), (void *)(list + position), (count - position) * sizeof *list);
  list[position] = tenancy;
}

// Returns the turn of the one that ends highest. `placed` is kept in the order of offsets.
static size_t place_in_turn(IrcTenancy *const *order, IrcTenancy **placed, size_t count) {
  size_t highest = 0;
  for (size_t turn = 0; turn < count; turn++) {
    IrcTenancy *next = order[turn];
    size_t position = turn;
    next->offset = 0;
    for (size_t i = 0; i < turn && placed[i]->offset < end_of(next); i++)
      if (are_alive_together(placed[i]->lifetime, next->lifetime) && end_of(placed[i]) > next->offset)
        next->offset = (end_of(placed[i]) + next->alignment - 1) & -next->alignment;
    while (position && placed[position - 1]->offset > next->offset) position--;
    insert(placed, turn, position, next);
    if (end_of(next) > end_of(order[highest])) highest = turn;
  }
  return highest;
}

static int64_t peak_of(IrcArena *arena, const IrcTenancy *tenancies, size_t count) {
  size_t length = 0;
  for (size_t i = 0; i < count; i++) length = irc_max(length, (size_t)tenancies[i].lifetime.last + 2);
  int64_t *changes = IRC_NEW_ARRAY(arena, int64_t, length), alive = 0, peak = 0;
  for (size_t i = 0; i < count; i++) {
    changes[tenancies[i].lifetime.first] += tenancies[i].bytes;
    changes[tenancies[i].lifetime.last + 1] -= tenancies[i].bytes;
  }
  for (size_t at = 0; at < length; at++)
    if ((alive += changes[at]) > peak) peak = alive;
  return peak;
}

int64_t irc_pack(IrcArena *arena, IrcTenancy *tenancies, size_t count) {
  if (!count) return 0;
  IrcTenancy **order = IRC_NEW_ARRAY(arena, IrcTenancy *, count), **placed = IRC_NEW_ARRAY(arena, IrcTenancy *, count);
  IrcTenancy *best = IRC_NEW_ARRAY(arena, IrcTenancy, count);
  int64_t peak = peak_of(arena, tenancies, count), best_span = INT64_MAX;
  size_t rounds = irc_min(MOST_ROUNDS, 1 + MOST_STEPS / count / count);
  for (size_t i = 0; i < count; i++) order[i] = &tenancies[i];
  qsort((void *)order, count, sizeof *order, compare_sizes);
  for (size_t round = 0; round < rounds && best_span > peak + peak / NEAR_ENOUGH; round++) {
    size_t highest = place_in_turn(order, placed, count);
    if (end_of(order[highest]) < best_span) {
      best_span = end_of(order[highest]);
      memcpy(best, tenancies, count * sizeof *best);
    }
    // Any pattern in the choice could go round in circles.
    insert(order, highest, highest ? (size_t)(irc_hash_mix(round, round * round + 1) % highest) : 0, order[highest]);
  }
  memcpy(tenancies, best, count * sizeof *best);
  return best_span;
}
