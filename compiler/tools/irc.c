// The `irc` command.
#define _DEFAULT_SOURCE

#include <errno.h>
#include <sys/mman.h>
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

static bool add_runtime(IrcArena *arena, const char *folder, Outputs *outputs) {
  IrcText header = irc_text(arena->heap), source = header;
  irc_put_runtime_header(&header);
  irc_put_runtime_source(&source);
  IRC_PUSH(arena, outputs, (Output){irc_format(arena, "%s/irc_rt.h", folder), .contents = irc_text_str(&header)});
  IRC_PUSH(arena, outputs, (Output){irc_format(arena, "%s/irc_rt.c", folder), .contents = irc_text_str(&source)});
  return mkdir(folder, 0777) == 0 || errno == EEXIST || report_errno("create", folder);
}

// `blobs` may be null. Otherwise it gets what is left out of the output.
static bool translate(IrcHeap *heap, const Command *command, IrcResults *results, IrcBlobs *blobs) {
  IrcText source = irc_text(heap);
  bool is_stdin = strcmp(command->input, "-") == 0;
  const char *name = is_stdin ? "<stdin>" : command->input;
  if (!(is_stdin ? irc_read_stream(stdin, &source) : irc_read_file(name, &source))) return report_errno("read", name);
  IrcOptions options = command->options;
  options.emit.postponed = blobs;
  IrcStatus status = irc_compile(heap, &options, name, irc_text_str(&source), results);
  irc_write_stream(stderr, irc_text_str(&results->log));
  return status == IRC_OK;
}

static void add_results(IrcArena *arena, const Command *command, const IrcResults *results, IrcBlobs blobs,
                        Outputs *outputs) {
  IRC_PUSH(arena, outputs, (Output){command->output, irc_text_str(&results->output), blobs});
  for (size_t i = 0; i < results->others.count; i++) {
    const IrcFile *other = &results->others.items[i];
    IRC_PUSH(arena, outputs, (Output){command->files.items[i + 1], irc_text_str(&other->text), other->postponed});
  }
  if (command->header) IRC_PUSH(arena, outputs, (Output){command->header, .contents = irc_text_str(&results->header)});
}

static int carry_out(IrcArena *arena, const Command *command) {
  IrcResults results = {0};
  IrcBlobs blobs = {0};
  Outputs outputs = {0};
  if (command->input && !translate(arena->heap, command, &results, command->runs ? NULL : &blobs))
    return EXIT_BAD_INPUT;
  if (command->input && !command->runs) add_results(arena, command, &results, blobs, &outputs);
  if (command->runtime_folder && !add_runtime(arena, command->runtime_folder, &outputs)) return EXIT_BAD_INPUT;
  if (!write_outputs(arena, outputs)) return EXIT_BAD_INPUT;
  return command->runs ? compile_and_run(arena, irc_text_str(&results.output)) : 0;
}

int main(int argc, char **argv) {
  static IrcHeap heap = {.on_large_block = ask_for_large_pages};
  if (setjmp(heap.on_exhaustion)) {
    fputs("irc: error: out of memory\n", stderr);
    return EXIT_BAD_INPUT;
  }
  IrcArena arena = irc_arena(&heap);
  Command command = parse_command(&arena, argc, argv);
  return carry_out(&arena, &command);
}
