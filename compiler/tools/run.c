// `irc run`. No shell is involved: $CC and $CFLAGS are split at spaces.
#include "compiler/tools/data.h"
#include "compiler/tools/system.h"

typedef IRC_LIST(const char *) Arguments;

static const char *variable_or(IrcArena *arena, const char *name, const char *otherwise) {
  const char *value = system_variable(arena, name);
  return value && value[strspn(value, " ")] ? value : otherwise;
}

static void add_words(IrcArena *arena, Arguments *arguments, const char *words) {
  for (IrcStr rest = irc_str(words); rest.length;) {
    IrcStr word = irc_str_split(&rest, ' ');
    if (word.length) IRC_PUSH(arena, arguments, irc_str_copy(arena, word).data);
  }
}

static bool run(IrcArena *arena, const char *const *arguments, int *status) {
  return system_run(arena, arguments, status) || report_errno("run", arguments[0]);
}

static bool compile(IrcArena *arena, Paths sources, const char *executable) {
  Arguments command = {0};
  add_words(arena, &command, variable_or(arena, "CC", system_toolchain.compiler));
  add_words(arena, &command, variable_or(arena, "CFLAGS", system_toolchain.flags));
  IRC_PUSH_ALL(arena, &command, sources);
  const char *const rest[] = {"-o", executable, "-lm", NULL};
  for (size_t i = 0; i < IRC_COUNT(rest); i++) IRC_PUSH(arena, &command, rest[i]);

  int status;
  if (!run(arena, command.items, &status)) return false;
  if (status) fprintf(stderr, "irc: error: '%s' could not compile and link the program\n", command.items[0]);
  return status == 0;
}

// The files of one run, in a temporary folder.
typedef struct {
  IrcArena *arena;
  const char *folder;
  Paths paths;
  Paths sources;
  Outputs contents;
} Workspace;

static const char *name_file(Workspace *w, const char *name) {
  IRC_PUSH(w->arena, &w->paths, irc_format(w->arena, "%s/%s", w->folder, name));
  return IRC_LAST(w->paths);
}

static const char *add_file(Workspace *w, const char *name, const IrcText *text) {
  IRC_PUSH(w->arena, &w->contents, (Output){name_file(w, name), .contents = irc_text_str(text)});
  return IRC_LAST(w->paths);
}

static void add_source(Workspace *w, const char *name, const IrcText *text) {
  IRC_PUSH(w->arena, &w->sources, add_file(w, name, text));
}

static int build_and_run(Workspace *w, Paths arguments) {
  const char *executable = name_file(w, irc_format(w->arena, "program%s", system_toolchain.executable_suffix));
  Arguments command = {0};
  IRC_PUSH(w->arena, &command, executable);
  IRC_PUSH_ALL(w->arena, &command, arguments);
  IRC_PUSH(w->arena, &command, NULL);

  int status;
  bool has_run = write_outputs(w->arena, w->contents) && compile(w->arena, w->sources, executable) &&
                 run(w->arena, command.items, &status);
  return has_run ? status : EXIT_BAD_INPUT;
}

static int run_on_data(Workspace *w, const Command *command, const IrcCallee *entry) {
  IrcText host = irc_text(w->arena->heap), arguments = host, results = host;
  if (!load_arguments(w->arena, command, entry, &arguments)) return EXIT_BAD_INPUT;
  put_host(&host, entry->arguments.count, command->options.index_bits);
  add_source(w, "host.c", &host);

  const char *results_path = name_file(w, "results");
  const char *paths[] = {add_file(w, "arguments", &arguments), results_path};
  int status = build_and_run(w, (Paths){paths, IRC_COUNT(paths), 0});
  if (status) return status;

  bool is_delivered =
      read_input(w->arena, results_path, &results) && deliver_results(w->arena, command, entry, irc_text_str(&results));
  return is_delivered ? 0 : EXIT_BAD_INPUT;
}

int compile_and_run(IrcArena *arena, const Command *command, const IrcResults *translation) {
  Workspace w = {.arena = arena};
  if (!system_make_temporary_folder(arena, &w.folder)) {
    report_errno("create", w.folder);
    return EXIT_BAD_INPUT;
  }

  add_source(&w, "program.c", &translation->output);
  int status = translation->entry.name ? run_on_data(&w, command, &translation->entry)
                                       : build_and_run(&w, command->program_arguments);

  for (size_t i = 0; i < w.paths.count; i++) system_remove(arena, w.paths.items[i]);
  system_remove(arena, w.folder);
  return status;
}
