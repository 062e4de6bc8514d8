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

#endif
