// An IrcContext knows one source at a time. These move that knowledge in and out of it.
#ifndef IRC_API_ORIGIN_H
#define IRC_API_ORIGIN_H

#include "compiler/api/handles.h"

void irc_clear_origin(IrcContext *ctx);
// Adds to what the context knows: definitions and resources accumulate.
void irc_load_origin(IrcContext *ctx, const IrcOrigin *origin);
// Also clears it.
IrcOrigin irc_take_origin(IrcContext *ctx);

static inline bool irc_is_in_source(IrcStr source, IrcLoc loc) { return loc <= source.length; }

#endif
