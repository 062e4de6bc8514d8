// Which functions may have many frames on the stack at once, or may run below such frames.
#ifndef IRC_LOWER_MEMREF_RECURSION_H
#define IRC_LOWER_MEMREF_RECURSION_H

#include "compiler/analysis/call_graph.h"

typedef enum { IRC_NOT_IN_RECURSION, IRC_CALLED_BY_RECURSION, IRC_RECURSIVE } IrcRecursion;

// For each node of the graph, in its order. A call through a pointer, or of the host, may reach any function whose
// address is taken.
const IrcRecursion *irc_find_recursion(const IrcCallGraph *graph, IrcArena *arena);

#endif
