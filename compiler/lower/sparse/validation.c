// Checks arrays that the program or its host made, so that no loop over them can go out of bounds or miss an entry.
// A level is checked before anything is read through it.
#include "compiler/dialect/low/low.h"
#include "compiler/lower/sparse/storage.h"

static void insist_on_level(IrcCode *c, IrcValue *condition, size_t level, const char *fault) {
  irc_insist(c, condition, irc_format(&c->ctx->scratch, "level %zu has %s", level, fault));
}

// Whether the array has `count` rows of `width` items.
static IrcValue *has_rows(IrcCode *c, IrcValue *array, IrcValue *count, size_t width) {
  return irc_at_most(c, count, irc_quotient(c, irc_array_length(c, array), (int64_t)width));
}

// Gives the level's count.
static IrcValue *check_positions(IrcCode *c, const IrcStorage *s, size_t level, IrcValue *parents) {
  IrcValue *positions = s->positions[level];
  if (s->format->levels.items[level].kind == IRC_LOOSE_LEVEL) {
    insist_on_level(c, has_rows(c, positions, parents, 2), level, "too few positions");
  } else {
    insist_on_level(c, irc_below(c, parents, irc_array_length(c, positions)), level, "too few positions");
    insist_on_level(c, irc_same(c, irc_index_item(c, positions, c->zero), c->zero), level,
                    "a first position that is not 0");
  }

  IrcValue **count = irc_new_variable(c, c->zero), **is_rising = irc_new_variable(c, c->yes);
  IrcRange range = irc_children(c, s, level, irc_node_at(c, irc_open_for(c, c->zero, parents)));
  *is_rising = irc_both(c, *is_rising, irc_at_most(c, range.begin, range.end));
  *count = irc_arith_maxui(&c->b, *count, range.end);
  irc_close_scope(c);
  insist_on_level(c, *is_rising, level, "positions that decrease");
  return *count;
}

// Whether the entry at `position` may follow the one before it, by the levels from `level` up to `end`.
static IrcValue *may_follow(IrcCode *c, const IrcStorage *s, size_t level, size_t end, IrcValue *position) {
  IrcValue *previous = irc_subtract_indices(&c->b, position, c->one), *is_after = c->no, *is_tied = c->yes;
  for (; level < end; level++) {
    unsigned properties = s->format->levels.items[level].properties;
    if (properties & IRC_NONORDERED) break;

    IrcValue *earlier = irc_coordinate_at(c, s, level, previous), *later = irc_coordinate_at(c, s, level, position);
    is_after = irc_either(c, is_after, irc_both(c, is_tied, irc_below(c, earlier, later)));
    if (!(properties & IRC_NONUNIQUE)) return is_after;
    is_tied = irc_both(c, is_tied, irc_same(c, earlier, later));
  }
  return irc_either(c, is_after, is_tied);
}

// Checks a level together with the singletons that follow it.
static void check_coordinates(IrcCode *c, const IrcStorage *s, size_t level, IrcValue *parents, IrcValue *count) {
  size_t end = level + 1, levels = s->format->levels.count, interleaved = irc_interleaved_start(s->format);
  while (end < levels && s->format->levels.items[end].kind == IRC_SINGLETON_LEVEL) end++;
  for (size_t l = level; l < end && l <= interleaved; l++)
    insist_on_level(c, has_rows(c, s->coordinates[l], count, l == interleaved ? levels - l : 1), l,
                    "too few coordinates");

  IrcValue **is_inside = irc_new_variable(c, c->yes), **is_sorted = irc_new_variable(c, c->yes);
  IrcRange range = irc_children(c, s, level, irc_node_at(c, irc_open_for(c, c->zero, parents)));

  // If the coordinates prove to be sorted, only the last can be too large.
  IrcValue *first = range.begin;
  if (end == level + 1 && !(s->format->levels.items[level].properties & IRC_NONORDERED))
    first = irc_subtract_indices(&c->b, irc_arith_maxui(&c->b, range.end, irc_successor(c, first)), c->one);
  IrcValue *position = irc_open_for(c, first, range.end);
  for (size_t l = level; l < end; l++) {
    IrcValue *coordinate = irc_coordinate_at(c, s, l, position);
    *is_inside = irc_both(c, *is_inside, irc_below(c, coordinate, irc_level_size(c, s, l)));
  }
  irc_close_scope(c);

  position = irc_open_for(c, irc_successor(c, range.begin), range.end);
  *is_sorted = irc_both(c, *is_sorted, may_follow(c, s, level, end, position));
  irc_close_scopes(c, c->scopes.count - 2);

  insist_on_level(c, *is_inside, level, "a coordinate outside the tensor");
  insist_on_level(c, *is_sorted, level, "coordinates that are out of order, or repeated");
}

// A product that stops the program where it would overflow.
static IrcValue *checked_product(IrcCode *c, IrcValue *x, IrcValue *y) {
  return x == c->one ? y : irc_call_runtime(&c->b, "irc_alloc_size", IRC_VALUES(x, y), c->ctx->index);
}

// Raises each of `counts` to that of this batch.
static void check_batch(IrcCode *c, const IrcStorage *s, IrcValue **counts) {
  IrcValue *parents = c->one;
  for (size_t l = irc_batch_rank(s->format); l < s->format->levels.count; l++) {
    const IrcSparseLevel *level = &s->format->levels.items[l];
    if (level->kind == IRC_SINGLETON_LEVEL) continue;

    IrcValue *count;
    if (irc_level_has_positions(level)) {
      count = check_positions(c, s, l, parents);
      counts[l] = irc_arith_maxui(&c->b, counts[l], count);
    } else {
      IrcValue *each = level->n ? irc_const_index(&c->b, level->n) : irc_level_size(c, s, l);
      count = checked_product(c, parents, each);
    }

    if (level->kind != IRC_DENSE_LEVEL) check_coordinates(c, s, l, parents, count);
    parents = count;
  }
  irc_insist(c, has_rows(c, s->values, parents, 1), "it has too few values");
}

static void check_shape(IrcCode *c, const IrcStorage *s) {
  IrcValues sizes = s->whole_sizes.count ? s->whole_sizes : s->sizes;
  for (size_t l = 0; l < s->format->levels.count; l++) {
    const IrcSparseLevel *level = &s->format->levels.items[l];
    IrcValue *size = sizes.items[level->dim];
    irc_insist(c, irc_arith_cmpi(&c->b, size, c->zero, IRC_CMPI_SGE), "a size is negative");
    if (level->is_within_block)
      irc_insist(c, irc_same(c, irc_remainder(c, size, level->block), c->zero), "its blocks do not divide its size");
  }
  for (size_t dim = 0; dim < s->strides.count; dim++)
    irc_insist(c, irc_arith_cmpi(&c->b, s->strides.items[dim], c->zero, IRC_CMPI_SGT), "a stride is not positive");
}

void irc_validate_storage(IrcCode *c, IrcStorage *s) {
  check_shape(c, s);

  size_t depth = c->scopes.count;
  irc_open_if(c, c->yes);  // Only to end the variables.
  IrcValue **counts = IRC_NEW_ARRAY(&c->ctx->scratch, IrcValue *, s->format->levels.count);
  for (size_t l = 0; l < s->format->levels.count; l++) {
    counts[l] = c->zero;
    irc_track_variable(c, &counts[l]);
  }

  IrcValue *batch = irc_batch_rank(s->format) ? irc_open_for(c, c->zero, irc_batch_count(c, s)) : NULL;
  check_batch(c, irc_batch_of(c, s, batch), counts);
  irc_close_scopes(c, depth);

  for (size_t l = 0; l < s->format->levels.count; l++)
    if (s->positions[l]) s->counts[l] = counts[l];
}

IrcStorage *irc_end_insertions(IrcCode *c, const IrcStorage *s) {
  IrcStorage *finished = irc_finish_storage(c, irc_resume_storage(c, s));
  irc_validate_storage(c, irc_copy_storage(c->ctx, finished));
  return finished;
}
