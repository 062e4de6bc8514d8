// Locations as files and lines, for when many are wanted.
#ifndef IRC_IR_SOURCE_MAP_H
#define IRC_IR_SOURCE_MAP_H

#include "compiler/ir/attr.h"

typedef struct {
  const IrcContext *ctx;
  IRC_LIST(IrcLoc) line_starts;
} IrcSourceMap;

// Lines and columns count from 1. A line of 0 means that there is no such place.
typedef struct {
  IrcStr file;
  int64_t line, column;
} IrcPlace;

IrcSourceMap irc_source_map(const IrcContext *ctx, IrcArena *arena);
// In the MLIR text. An op that was built in memory, or read from bytecode, has none.
IrcPlace irc_place_in_text(const IrcSourceMap *map, IrcLoc loc);
// The first that its `loc(...)` names.
IrcPlace irc_named_place(const IrcContext *ctx, IrcLoc loc);

// The first name in a location, which may be null: `"name"(...)`, also inside a fused one, or as the callee of a call
// site. It is empty if there is none, and otherwise the user's own text, with any bytes in it.
IrcStr irc_name_in_location(const IrcAttr *location);
// That of an op's `loc(...)`.
static inline IrcStr irc_location_name(const IrcContext *ctx, IrcLoc loc) {
  return irc_name_in_location(irc_debug_loc(ctx, loc));
}

#endif
