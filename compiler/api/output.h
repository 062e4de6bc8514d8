// An output in memory.
#ifndef IRC_API_OUTPUT_H
#define IRC_API_OUTPUT_H

#include "compiler/api/handles.h"

// It allocates as `like` does. Null if there is no memory.
irc_output *irc_output_new(const IrcHeap *like);
// An irc_writer, whose `user` is the output. It fails only for lack of memory.
bool irc_output_append(void *user, const char *part, size_t size, const char *text);

#endif
