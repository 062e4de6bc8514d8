// All that the command needs beyond ISO C, for POSIX and for Windows. Paths, arguments and variables are UTF-8 on both.
// A function that fails leaves the reason in errno.
#ifndef IRC_TOOLS_SYSTEM_H
#define IRC_TOOLS_SYSTEM_H

#include <stdio.h>

#include "compiler/support/text.h"

// The process.

// Calls `body` with standard streams that keep every byte, and with stack enough for the limit on nesting.
int system_main(int (*body)(int argc, char **argv), int argc, char **argv);
long system_process_id(void);
// Null if it is not set.
const char *system_variable(IrcArena *arena, const char *name);
// On a large module, small pages cost a fifth of the time in faults and address translation.
void system_ask_for_large_pages(void *memory, size_t size);

// Files.

typedef struct {
  bool is_regular;  // Not a folder, a device or a pipe.
  bool is_writable;
  uint64_t device, number;
  unsigned permissions;
} FileStatus;

static inline bool is_same_file(const FileStatus *a, const FileStatus *b) {
  return a->device == b->device && a->number == b->number;
}

// Follows links.
bool system_file_status(IrcArena *arena, const char *path, FileStatus *status);
bool system_is_standard_output(const FileStatus *file);
// The path of the file that `path` leads to, or failing that, `path` itself.
const char *system_resolve_links(IrcArena *arena, const char *path);
// The same path, with `/` between its folders.
const char *system_with_slashes(IrcArena *arena, const char *path);

FILE *system_open(IrcArena *arena, const char *path, const char *mode);
bool system_set_permissions(const char *path, unsigned permissions);
// Replaces any file at `to`.
bool system_rename(IrcArena *arena, const char *from, const char *to);
// A file, or an empty folder.
void system_remove(IrcArena *arena, const char *path);
bool system_make_folder(IrcArena *arena, const char *path);
// Makes a new folder for temporary files. *path is set even on failure, for the message.
bool system_make_temporary_folder(IrcArena *arena, const char **path);

// Other programs.

typedef struct {
  const char *compiler, *flags;  // Unless $CC and $CFLAGS say otherwise.
  const char *executable_suffix;
} Toolchain;

extern const Toolchain system_toolchain;

// Runs a program, found on PATH, with no shell. `arguments` ends with null. *status is what a shell would give. Ctrl-C
// ends only that program, so that the caller can still remove its temporary files.
bool system_run(IrcArena *arena, const char *const *arguments, int *status);

#endif
