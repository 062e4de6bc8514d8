// A merge lattice has a loop for each set of cursors that may be left, and a case in it for each subset. Here the set
// is a flag for each cursor, so there is one loop, and the code grows with the number of operands and not with its
// power.
#include "compiler/lower/sparse/merge.h"

static bool repeats(const IrcCursor *cursor) {
  return cursor->storage->format->levels.items[cursor->level].properties & IRC_NONUNIQUE &&
         cursor->level + 1 < cursor->storage->format->levels.count;
}

static IrcValue **flags_of(IrcCode *c, const IrcMerge *merge, IrcValue *each) {
  IrcValue **flags = IRC_NEW_ARRAY(&c->ctx->scratch, IrcValue *, merge->cursors.count);
  for (size_t i = 0; i < merge->cursors.count; i++) flags[i] = each;
  return flags;
}

// Whether the loop is known to end with that cursor's last child.
static bool is_needed(IrcCode *c, const IrcMerge *merge, size_t cursor) {
  IrcValue **has = flags_of(c, merge, c->yes);
  has[cursor] = c->no;
  return merge->wants(c, merge, has) == c->no;
}

static IrcValue *coordinate_at(IrcCode *c, const IrcCursor *cursor, IrcValue *position) {
  return irc_subtract_indices(&c->b, irc_coordinate_at(c, cursor->storage, cursor->level, position), cursor->offset);
}

// The coordinate at `position`, or `size` at the end of the range.
static IrcValue *coordinate_or_size(IrcCode *c, const IrcCursor *cursor, IrcValue *position, IrcValue *size) {
  IrcValue **coordinate = irc_new_variable(c, size);
  irc_open_if(c, irc_below(c, position, cursor->range.end));
  *coordinate = coordinate_at(c, cursor, position);
  irc_close_scope(c);
  return *coordinate;
}

// Sets the cursor's node, and moves *position past it if it is present.
static void advance(IrcCode *c, const IrcMerge *merge, IrcCursor *cursor, IrcValue **position, IrcValue *is_present,
                    IrcValue *coordinate) {
  cursor->node = (IrcNode){*position, NULL, is_present};
  *position = irc_add_indices(&c->b, *position, irc_choose(c, is_present, c->one, c->zero));
  if (!repeats(cursor)) return;

  irc_open_while(c);
  irc_open_while_body(c, irc_same(c, coordinate_or_size(c, cursor, *position, merge->size), coordinate));
  *position = irc_successor(c, *position);
  irc_close_scope(c);
  cursor->node.end = *position;
}

// Opens a loop that goes on while what the cursors have left may be wanted. `next`, if any, is the next coordinate.
static void open_while_wanted(IrcCode *c, const IrcMerge *merge, IrcValue **positions, IrcValue **next) {
  irc_open_while(c);
  IrcValue **has_more = flags_of(c, merge, c->no);
  for (size_t i = 0; i < merge->cursors.count; i++)
    has_more[i] = irc_below(c, positions[i], merge->cursors.items[i].range.end);

  IrcValue *goes_on = merge->wants(c, merge, has_more);
  if (next) goes_on = irc_both(c, goes_on, irc_below(c, *next, merge->size));
  irc_open_while_body(c, goes_on);
}

IrcValue *irc_open_merge(IrcCode *c, IrcMerge *merge) {
  IrcCursor *cursors = merge->cursors.items;
  size_t count = merge->cursors.count;
  if (!count) return irc_open_for(c, c->zero, merge->size);

  IrcValue *wants_all = merge->wants(c, merge, flags_of(c, merge, c->no));
  if (count == 1 && wants_all == c->no && !repeats(cursors)) {
    cursors->node = irc_node_at(c, irc_open_for(c, cursors->range.begin, cursors->range.end));
    return coordinate_at(c, cursors, cursors->node.position);
  }

  IrcValue **positions = flags_of(c, merge, NULL);
  for (size_t i = 0; i < count; i++) {
    positions[i] = cursors[i].range.begin;
    irc_track_variable(c, &positions[i]);
  }

  // Whether every coordinate is wanted may be known only at run time. The loop then counts them as well.
  IrcValue **next = wants_all == c->yes || wants_all == c->no ? NULL : irc_new_variable(c, c->zero);
  IrcValue *coordinate = wants_all == c->yes ? irc_open_for(c, c->zero, merge->size) : NULL;
  if (!coordinate) open_while_wanted(c, merge, positions, next);

  IrcValue **heads = flags_of(c, merge, NULL), *least = NULL;
  for (size_t i = 0; i < count; i++) {
    heads[i] = is_needed(c, merge, i) ? coordinate_at(c, &cursors[i], positions[i])
                                      : coordinate_or_size(c, &cursors[i], positions[i], merge->size);
    if (!coordinate) least = least ? irc_arith_minui(&c->b, least, heads[i]) : heads[i];
  }
  if (!coordinate) coordinate = next ? irc_choose(c, wants_all, *next, least) : least;
  if (next) *next = irc_successor(c, coordinate);

  for (size_t i = 0; i < count; i++) {
    IrcValue *is_present = heads[i] == coordinate ? c->yes : irc_same(c, heads[i], coordinate);
    advance(c, merge, &cursors[i], &positions[i], is_present, coordinate);
  }
  return coordinate;
}
