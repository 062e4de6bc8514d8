// A file is written beside its destination and then renamed, so that a failure leaves what was there.
#define _XOPEN_SOURCE 700

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "compiler/support/file.h"
#include "compiler/tools/command.h"

typedef struct {
  const char *temporary, *destination;
} Staged;

bool report_errno(const char *action, const char *path) {
  fprintf(stderr, "irc: error: cannot %s '%s': %s\n", action, path, strerror(errno));
  return false;
}

static bool stage(IrcArena *arena, Output output, Staged *staged) {
  struct stat existing;
  char resolved[PATH_MAX];
  if (!output.path || strcmp(output.path, "-") == 0)
    return irc_write_stream(stdout, output.contents) || report_errno("write", "standard output");
  bool exists = stat(output.path, &existing) == 0;
  // A device or a pipe cannot be replaced, and a link should stay one.
  if (exists && !S_ISREG(existing.st_mode))
    return irc_write_file(output.path, output.contents) || report_errno("write", output.path);
  staged->destination = exists && realpath(output.path, resolved) ? irc_format(arena, "%s", resolved) : output.path;
  staged->temporary = irc_format(arena, "%s.%ld.tmp", staged->destination, (long)getpid());
  bool is_written = irc_write_file(staged->temporary, output.contents) &&
                    (!exists || chmod(staged->temporary, existing.st_mode & 0777) == 0);
  return is_written || report_errno("write", output.path);
}

bool write_outputs(IrcArena *arena, const Output *outputs, size_t count) {
  Staged *staged = IRC_NEW_ARRAY(arena, Staged, count);
  bool succeeded = true;
  for (size_t i = 0; succeeded && i < count; i++) succeeded = stage(arena, outputs[i], &staged[i]);
  for (size_t i = 0; i < count; i++) {
    if (!staged[i].temporary) continue;
    if (succeeded && rename(staged[i].temporary, staged[i].destination) != 0)
      succeeded = report_errno("write", outputs[i].path);
    if (!succeeded) remove(staged[i].temporary);
  }
  return succeeded;
}
