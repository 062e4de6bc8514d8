// Tuples, for the lowerings that make them of another dialect's structs.
#ifndef IRC_LOWER_UTIL_TUPLES_H
#define IRC_LOWER_UTIL_TUPLES_H

#include "compiler/ir/builder.h"

IrcValue *irc_tuple_of(IrcBuilder *b, IrcValues members);
IrcValue *irc_tuple_member(IrcBuilder *b, IrcValue *tuple, size_t position);
// The tuple with `value` at that path of positions. One that nothing else uses is changed in place, so that a chain of
// insertions takes linear time.
IrcValue *irc_with_member(IrcBuilder *b, IrcValue *tuple, IrcInts path, IrcValue *value);

#endif
