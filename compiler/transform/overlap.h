// Where the elements of a memref lie at run time, and whether two overlap.
#ifndef IRC_TRANSFORM_OVERLAP_H
#define IRC_TRANSFORM_OVERLAP_H

#include "compiler/ir/builder.h"

// Of a ranked memref, in elements. Each is a constant where it is static.
IrcValues irc_strides_of(IrcBuilder *b, IrcValue *memref);
IrcValue *irc_first_element(IrcBuilder *b, IrcValue *memref);
// An i1 that says that `condition`, which may be null, holds, and that the two memrefs span different addresses.
IrcValue *irc_and_apart(IrcBuilder *b, IrcValue *condition, IrcValue *first, IrcValue *second);

#endif
