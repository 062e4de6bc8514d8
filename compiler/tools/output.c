// A file is written beside its destination and then renamed, so that a failure leaves what was there.
#include <errno.h>

#include "compiler/support/file.h"
#include "compiler/tools/command.h"
#include "compiler/tools/system.h"

typedef struct {
  const char *temporary, *destination;
  FileStatus file;  // The temporary one.
} Staged;

bool report_errno(const char *action, const char *path) {
  fprintf(stderr, "irc: error: cannot %s '%s': %s\n", action, path, strerror(errno));
  return false;
}

static bool write_piece(void *stream, IrcStr piece) { return irc_write_stream(stream, piece); }

static bool write_to(FILE *stream, IrcHeap *heap, Output output) {
  return irc_write_with_blobs(heap, output.contents, output.blobs, write_piece, stream);
}

static bool write_file(IrcArena *arena, const char *path, Output output) {
  FILE *stream = system_open(arena, path, "wb");
  return stream && irc_close_after(stream, write_to(stream, arena->heap, output));
}

// `replaced` is the file that is there now, or null.
static bool write_beside(IrcArena *arena, Output output, const FileStatus *replaced, Staged *staged) {
  if (replaced && !replaced->is_writable) {
    errno = EACCES;
    return false;
  }

  // A link should stay one.
  staged->destination = replaced ? system_resolve_links(arena, output.path) : output.path;
  staged->temporary = irc_format(arena, "%s.%ld.tmp", staged->destination, system_process_id());
  return write_file(arena, staged->temporary, output) &&
         (!replaced || system_set_permissions(staged->temporary, replaced->permissions)) &&
         system_file_status(arena, staged->temporary, &staged->file);
}

static bool stage(IrcArena *arena, Output output, Staged *staged) {
  if (!output.path || strcmp(output.path, "-") == 0)
    return write_to(stdout, arena->heap, output) || report_errno("write", "standard output");

  // A device or a pipe cannot be replaced, nor can the log that /dev/stdout may lead to.
  FileStatus existing;
  bool is_written;
  if (!system_file_status(arena, output.path, &existing)) is_written = write_beside(arena, output, NULL, staged);
  else if (system_is_standard_output(&existing)) is_written = write_to(stdout, arena->heap, output);
  else if (!existing.is_regular) is_written = write_file(arena, output.path, output);
  else is_written = write_beside(arena, output, &existing, staged);
  return is_written || report_errno("write", output.path);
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
  for (size_t i = 0; succeeded && i < outputs.count; i++)
    succeeded = stage(arena, outputs.items[i], &staged[i]) && is_distinct(staged, i);

  for (size_t i = 0; i < outputs.count; i++) {
    if (!staged[i].temporary) continue;
    if (succeeded && !system_rename(arena, staged[i].temporary, staged[i].destination))
      succeeded = report_errno("write", outputs.items[i].path);
    if (!succeeded) system_remove(arena, staged[i].temporary);
  }
  return succeeded;
}
