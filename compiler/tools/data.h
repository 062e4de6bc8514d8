// `irc run` on data: arrays in .npy files as the arguments and results of a function.
#ifndef IRC_TOOLS_DATA_H
#define IRC_TOOLS_DATA_H

#include "compiler/tools/command.h"
#include "compiler/tools/npy.h"

// These have said why if they fail.

// Checks the files against the function, and appends its arguments as the host reads them.
bool load_arguments(IrcArena *arena, const Command *command, const IrcCallee *entry, IrcText *arguments);
// Saves what the host wrote, or prints a summary of it.
bool deliver_results(IrcArena *arena, const Command *command, const IrcCallee *entry, IrcStr results);

// One line, of its type, its first and last elements, and their range.
void put_summary(IrcText *text, const IrcType *type, const NpyArray *array);

// The host: its C, and the arrays that it exchanges.

void put_host(IrcText *text, size_t argument_count, uint32_t index_bits);
void put_host_argument(IrcText *text, const NpyArray *array);
// `array` has its element set. False if `rest` does not start with such an array.
bool take_host_result(IrcArena *arena, IrcStr *rest, NpyArray *array);

#endif
