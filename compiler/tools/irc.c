// The `irc` command.
#define _DEFAULT_SOURCE

#include <errno.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "compiler/emit/runtime_text.h"
#include "compiler/support/file.h"
#include "compiler/tools/command.h"

// On a large module, small pages cost a fifth of the time in faults and address translation.
static void ask_for_large_pages(void *memory, size_t size) {
#ifdef MADV_HUGEPAGE
  size_t into_page = (uintptr_t)memory % (size_t)sysconf(_SC_PAGESIZE);
  madvise((char *)memory - into_page, size + into_page, MADV_HUGEPAGE);
#else
  (void)memory;
  (void)size;
#endif
}

static bool write_runtime(IrcArena *arena, const char *folder) {
  IrcText header = irc_text(arena->heap), source = header;
  irc_put_runtime_header(&header);
  irc_put_runtime_source(&source);
  if (mkdir(folder, 0777) != 0 && errno != EEXIST) return report_errno("create", folder);
  Output files[] = {{irc_format(arena, "%s/irc_rt.h", folder), .contents = irc_text_str(&header)},
                    {irc_format(arena, "%s/irc_rt.c", folder), .contents = irc_text_str(&source)}};
  return write_outputs(arena, files, IRC_COUNT(files));
}

static int translate(IrcArena *arena, const Command *command) {
  IrcText source = irc_text(arena->heap);
  bool is_stdin = strcmp(command->input, "-") == 0;
  const char *name = is_stdin ? "<stdin>" : command->input;
  if (!(is_stdin ? irc_read_stream(stdin, &source) : irc_read_file(name, &source))) {
    report_errno("read", name);
    return EXIT_BAD_INPUT;
  }
  IrcResults results;
  IrcBlobs blobs = {0};
  IrcOptions options = command->options;
  if (!command->runs) options.emit.postponed = &blobs;
  IrcStatus status = irc_compile(arena->heap, &options, name, irc_text_str(&source), &results);
  irc_write_stream(stderr, irc_text_str(&results.log));
  if (status != IRC_OK) return EXIT_BAD_INPUT;
  if (command->runs) return compile_and_run(arena, irc_text_str(&results.output));
  Output *files = IRC_NEW_ARRAY(arena, Output, command->files.count);
  files[0] = (Output){command->output, irc_text_str(&results.output), blobs};
  for (size_t i = 0; i < results.others.count; i++) {
    const IrcFile *other = &results.others.items[i];
    files[i + 1] = (Output){command->files.items[i + 1], irc_text_str(&other->text), other->postponed};
  }
  if (command->header)
    files[command->files.count - 1] = (Output){command->header, .contents = irc_text_str(&results.header)};
  return write_outputs(arena, files, command->files.count) ? 0 : EXIT_BAD_INPUT;
}

int main(int argc, char **argv) {
  static IrcHeap heap = {.on_large_block = ask_for_large_pages};
  if (setjmp(heap.on_exhaustion)) {
    fputs("irc: error: out of memory\n", stderr);
    return EXIT_BAD_INPUT;
  }
  IrcArena arena = irc_arena(&heap);
  Command command = parse_command(&arena, argc, argv);
  if (command.runtime_folder && !write_runtime(&arena, command.runtime_folder)) return EXIT_BAD_INPUT;
  return command.input ? translate(&arena, &command) : 0;
}
