// A file is written beside its destination and then renamed, so that a failure leaves what was there.
#define _XOPEN_SOURCE 700

#include <errno.h>
#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include "compiler/support/file.h"
#include "compiler/tools/command.h"

typedef struct {
  const char *temporary, *destination;
  struct stat file;  // The temporary one.
} Staged;

bool report_errno(const char *action, const char *path) {
  fprintf(stderr, "irc: error: cannot %s '%s': %s\n", action, path, strerror(errno));
  return false;
}

static bool write_piece(void *stream, IrcStr piece) { return irc_write_stream(stream, piece); }

static bool write_to(FILE *stream, IrcHeap *heap, Output output) {
  return irc_write_with_blobs(heap, output.contents, output.blobs, write_piece, stream);
}

static bool write_file(const char *path, IrcHeap *heap, Output output) {
  FILE *stream = fopen(path, "wb");
  return stream && irc_close_after(stream, write_to(stream, heap, output));
}

static bool stage(IrcArena *arena, Output output, Staged *staged) {
  struct stat existing;
  char resolved[PATH_MAX];
  if (!output.path || strcmp(output.path, "-") == 0)
    return write_to(stdout, arena->heap, output) || report_errno("write", "standard output");
  bool exists = stat(output.path, &existing) == 0;
  // A device or a pipe cannot be replaced, and a link should stay one.
  if (exists && !S_ISREG(existing.st_mode))
    return write_file(output.path, arena->heap, output) || report_errno("write", output.path);
  if (exists && access(output.path, W_OK) != 0) return report_errno("write", output.path);
  staged->destination = exists && realpath(output.path, resolved) ? irc_format(arena, "%s", resolved) : output.path;
  staged->temporary = irc_format(arena, "%s.%ld.tmp", staged->destination, (long)getpid());
  bool is_written = write_file(staged->temporary, arena->heap, output) &&
                    (!exists || chmod(staged->temporary, existing.st_mode & 0777) == 0);
  return (is_written && stat(staged->temporary, &staged->file) == 0) || report_errno("write", output.path);
}

// Two spellings of one path share a temporary file.
static bool is_distinct(const Staged *staged, size_t last) {
  for (size_t i = 0; staged[last].temporary && i < last; i++) {
    if (!staged[i].temporary || !is_same_file(&staged[i].file, &staged[last].file)) continue;
    fprintf(stderr, "irc: error: two outputs are the same file, '%s'\n", staged[last].destination);
    return false;
  }
  return true;
}

bool write_outputs(IrcArena *arena, Outputs outputs) {
  Staged *staged = IRC_NEW_ARRAY(arena, Staged, outputs.count);
  bool succeeded = true;
  // A limit on the size of files then fails the write, as a full disk does, and does not end the process.
  void (*handler)(int) = signal(SIGXFSZ, SIG_IGN);
  for (size_t i = 0; succeeded && i < outputs.count; i++)
    succeeded = stage(arena, outputs.items[i], &staged[i]) && is_distinct(staged, i);
  for (size_t i = 0; i < outputs.count; i++) {
    if (!staged[i].temporary) continue;
    if (succeeded && rename(staged[i].temporary, staged[i].destination) != 0)
      succeeded = report_errno("write", outputs.items[i].path);
    if (!succeeded) remove(staged[i].temporary);
  }
  signal(SIGXFSZ, handler);
  return succeeded;
}
