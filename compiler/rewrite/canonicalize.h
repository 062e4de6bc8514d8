// Folds and simplifies ops until nothing changes.
#ifndef IRC_REWRITE_CANONICALIZE_H
#define IRC_REWRITE_CANONICALIZE_H

#include "compiler/rewrite/pass.h"

IrcPass irc_canonicalize;

#endif
