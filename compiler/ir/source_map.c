#include "compiler/ir/source_map.h"

IrcSourceMap irc_source_map(const IrcContext *ctx, IrcArena *arena) {
  IrcSourceMap map = {.ctx = ctx};
  IRC_PUSH(arena, &map.line_starts, 0);
  size_t length = irc_is_bytecode(ctx->source) ? 0 : ctx->source.length;
  for (size_t at = 0; at < length; at++)
    if (ctx->source.data[at] == '\n') IRC_PUSH(arena, &map.line_starts, (IrcLoc)at + 1);
  return map;
}

IrcPlace irc_place_in_text(const IrcSourceMap *map, IrcLoc loc) {
  size_t low = 0, high = map->line_starts.count;
  if (loc > map->ctx->source.length || irc_is_bytecode(map->ctx->source)) return (IrcPlace){0};
  while (high - low > 1) {
    size_t middle = low + (high - low) / 2;
    *(map->line_starts.items[middle] <= loc ? &low : &high) = middle;
  }
  return (IrcPlace){irc_str(map->ctx->source_name), (int64_t)low + 1, loc - map->line_starts.items[low] + 1};
}

static IrcPlace first_place(const IrcAttr *location) {
  IrcPlace place = {0};
  if (!location || !irc_attr_is_location(location)) return place;
  if (location->kind == IRC_ATTR_LOC_FILE) {
    IrcInts range = irc_attr_ints(location);
    if (range.items[0] < 1 || range.items[0] > INT32_MAX) return place;
    return (IrcPlace){location->items.items[0]->bytes, range.items[0], range.count > 1 ? range.items[1] : 1};
  }
  for (size_t i = 0; !place.line && i < location->items.count; i++) place = first_place(location->items.items[i]);
  return place;
}

IrcPlace irc_named_place(const IrcContext *ctx, IrcLoc loc) { return first_place(irc_debug_loc(ctx, loc)); }

IrcStr irc_name_in_location(const IrcAttr *location) {
  IrcStr name = irc_str("");
  if (irc_attr_is(location, IRC_ATTR_LOC_NAME)) return location->items.items[0]->bytes;
  if (irc_attr_is(location, IRC_ATTR_LOC_CALLSITE)) return irc_name_in_location(location->items.items[0]);
  if (!irc_attr_is(location, IRC_ATTR_LOC_FUSED)) return name;

  for (size_t i = (size_t)location->number; !name.length && i < location->items.count; i++)
    name = irc_name_in_location(location->items.items[i]);
  return name;
}
