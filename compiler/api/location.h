// Locations that the API gives to ops.
#ifndef IRC_API_LOCATION_H
#define IRC_API_LOCATION_H

#include "compiler/api/handles.h"

// For a `loc` that is not in a source. It is the unknown location if there is no other.
irc_location *irc_numbered_location(irc_context *context, IrcLoc loc);
// The location of an op of the module, with all that its `loc(...)` says, in a form that is free of the source.
irc_location *irc_whole_location(const irc_module *module, IrcLoc loc);

#endif
