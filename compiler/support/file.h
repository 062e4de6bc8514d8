// Whole files. On failure these return false and leave errno set.
#ifndef IRC_SUPPORT_FILE_H
#define IRC_SUPPORT_FILE_H

#include <stdio.h>

#include "compiler/support/text.h"

// Appends to `text`, and leaves a zero byte after its end.
bool irc_read_stream(FILE *stream, IrcText *text);
bool irc_read_file(const char *path, IrcText *text);
bool irc_write_stream(FILE *stream, IrcStr contents);
bool irc_write_file(const char *path, IrcStr contents);
// Returns whether both what was done to the stream and closing it succeeded, and keeps the first error.
bool irc_close_after(FILE *stream, bool succeeded);

#endif
