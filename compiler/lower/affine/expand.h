// Affine maps as arithmetic.
#ifndef IRC_LOWER_AFFINE_EXPAND_H
#define IRC_LOWER_AFFINE_EXPAND_H

#include "compiler/dialect/affine/affine.h"

// A value for each result, in the scratch arena.
IrcValues irc_expand_map(IrcBuilder *b, IrcAppliedMap applied);

#endif
