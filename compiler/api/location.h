// Locations that the API gives to ops.
#ifndef IRC_API_LOCATION_H
#define IRC_API_LOCATION_H

#include "compiler/api/handles.h"

// For a `loc` that is not in a source. It is the unknown location if there is no other.
irc_location *irc_numbered_location(irc_context *context, IrcLoc loc);

#endif
