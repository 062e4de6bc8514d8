// opgen code|docs FOLDER FILE.ops...
//   Writes the C tables and headers, or the reference pages, of all the dialects.
// opgen api FOLDER INTERFACE.h FILE.ops...
//   Writes libirc's irc.h, which is INTERFACE.h and then the builders, and builders.c.
#include <stdlib.h>

#include "compiler/opgen/write.h"
#include "compiler/support/file.h"

static bool save(IrcText *text, IrcArena *arena, const char *folder, const char *name, const char *suffix) {
  const char *path = irc_format(arena, "%s/%s%s", folder, name, suffix);
  bool saved = irc_write_file(path, irc_text_str(text));
  if (!saved) perror(path);
  text->length = 0;
  return saved;
}

static bool generate(const Rows *rows, bool is_code, const char *folder) {
  Ops ops = read_ops(rows);
  IrcText out = irc_text(rows->arena->heap);
  for (size_t i = 0; i < rows->rows.count; i++) {
    const Row *row = rows->rows.items[i];
    if (!row_is(row, "dialect")) continue;
    (is_code ? write_header : write_reference)(&out, rows, ops, row->name);
    if (!save(&out, rows->arena, folder, row->name, is_code ? "_ops.h" : ".md")) return false;
  }
  if (!is_code) return true;
  write_ids(&out, rows, ops);
  if (!save(&out, rows->arena, folder, "op_ids", ".h")) return false;
  write_tables(&out, rows, ops);
  return save(&out, rows->arena, folder, "op_tables", ".c");
}

static bool generate_api(const Rows *rows, const char *interface, const char *folder) {
  IrcText header = irc_text(rows->arena->heap), source = header;
  if (!irc_read_file(interface, &header)) {
    perror(interface);
    return false;
  }
  write_api(&header, &source, read_ops(rows));
  return save(&header, rows->arena, folder, "irc", ".h") && save(&source, rows->arena, folder, "builders", ".c");
}

static int compare_paths(const void *a, const void *b) { return strcmp(*(char *const *)a, *(char *const *)b); }

int main(int argc, char **argv) {
  static IrcHeap heap;
  if (argc < 4) {
    fputs("usage: opgen code|docs FOLDER FILE.ops...\n       opgen api FOLDER INTERFACE.h FILE.ops...\n", stderr);
    return 2;
  }
  if (setjmp(heap.on_exhaustion)) return 1;
  IrcArena arena = irc_arena(&heap);
  Rows rows = {.arena = &arena};
  bool is_api = strcmp(argv[1], "api") == 0;
  int first = is_api ? 4 : 3;
  // Op ids must not depend on how the build system orders files.
  qsort(argv + first, (size_t)(argc - first), sizeof *argv, compare_paths);
  for (int i = first; i < argc; i++) read_rows(&rows, argv[i]);
  inherit_families(&rows);
  if (is_api) return generate_api(&rows, argv[3], argv[2]) ? 0 : 1;
  return generate(&rows, strcmp(argv[1], "code") == 0, argv[2]) ? 0 : 1;
}
