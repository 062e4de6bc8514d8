// The `irc` command.
#include <errno.h>

#include "compiler/emit/runtime_text.h"
#include "compiler/support/file.h"
#include "compiler/tools/command.h"
#include "compiler/tools/system.h"

static bool add_runtime(IrcArena *arena, const char *folder, Outputs *outputs) {
  IrcText header = irc_text(arena->heap), source = header;
  irc_put_runtime_header(&header);
  irc_put_runtime_source(&source);
  IRC_PUSH(arena, outputs, (Output){irc_format(arena, "%s/irc_rt.h", folder), .contents = irc_text_str(&header)});
  IRC_PUSH(arena, outputs, (Output){irc_format(arena, "%s/irc_rt.c", folder), .contents = irc_text_str(&source)});
  return system_make_folder(arena, folder) || errno == EEXIST || report_errno("create", folder);
}

static const char *input_name(IrcArena *arena, const char *path) {
  return strcmp(path, "-") == 0 ? "<stdin>" : system_with_slashes(arena, path);
}

bool read_input(IrcArena *arena, const char *path, IrcText *text) {
  bool is_stdin = strcmp(path, "-") == 0;
  FILE *stream = is_stdin ? stdin : system_open(arena, path, "rb");
  bool is_read = stream && irc_read_stream(stream, text);
  if (stream && !is_stdin) is_read = irc_close_after(stream, is_read);
  return is_read || report_errno("read", input_name(arena, path));
}

// `blobs` may be null. Otherwise it gets what is left out of the output.
static bool translate(IrcArena *arena, const Command *command, IrcResults *results, IrcBlobs *blobs) {
  IrcText source = irc_text(arena->heap);
  const char *name = input_name(arena, command->input);
  if (!read_input(arena, command->input, &source)) return false;

  IrcOptions options = command->options;
  options.emit.postponed = blobs;
  IrcStatus status = irc_compile(arena->heap, &options, name, irc_text_str(&source), results);
  irc_write_stream(stderr, irc_text_str(&results->log));
  return status == IRC_OK;
}

static void add_results(IrcArena *arena, const Command *command, const IrcResults *results, IrcBlobs blobs,
                        Outputs *outputs) {
  if (!command->runs) IRC_PUSH(arena, outputs, (Output){command->output, irc_text_str(&results->output), blobs});
  for (size_t i = 0; i < results->others.count; i++) {
    const IrcFile *other = &results->others.items[i];
    IRC_PUSH(arena, outputs, (Output){command->files.items[i + 1], irc_text_str(&other->text), other->postponed});
  }
  if (command->header) IRC_PUSH(arena, outputs, (Output){command->header, .contents = irc_text_str(&results->header)});
}

// The report keeps out of the way of the C, and of what a program prints.
static bool print_report(const Command *command, const IrcText *report) {
  bool is_stdout_free = true;
  for (size_t i = 0; i < command->files.count; i++)
    is_stdout_free = is_stdout_free && strcmp(command->files.items[i], "-") != 0;

  FILE *stream = is_stdout_free ? stdout : stderr;
  return (irc_write_stream(stream, irc_text_str(report)) && fflush(stream) == 0) || report_errno("write", "the report");
}

static int carry_out(IrcArena *arena, const Command *command) {
  IrcResults results = {0};
  IrcBlobs blobs = {0};
  Outputs outputs = {0};
  if (command->input && !translate(arena, command, &results, command->runs ? NULL : &blobs)) return EXIT_BAD_INPUT;
  if (command->input) add_results(arena, command, &results, blobs, &outputs);
  if (command->runtime_folder && !add_runtime(arena, command->runtime_folder, &outputs)) return EXIT_BAD_INPUT;
  if (!write_outputs(arena, outputs)) return EXIT_BAD_INPUT;
  if (results.report.length && !print_report(command, &results.report)) return EXIT_BAD_INPUT;
  return command->runs ? compile_and_run(arena, command, &results) : 0;
}

static int run_command(int argc, char **argv) {
  static IrcHeap heap = {.on_large_block = system_ask_for_large_pages};
  if (setjmp(heap.on_exhaustion)) {
    fputs("irc: error: out of memory\n", stderr);
    return EXIT_BAD_INPUT;
  }
  IrcArena arena = irc_arena(&heap);
  Command command = parse_command(&arena, argc, argv);
  return carry_out(&arena, &command);
}

int main(int argc, char **argv) { return system_main(run_command, argc, argv); }
