// `irc run`. No shell is involved: $CC and $CFLAGS are split at spaces.
#include "compiler/tools/command.h"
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

static bool compile(IrcArena *arena, const char *source, const char *executable) {
  Arguments command = {0};
  add_words(arena, &command, variable_or(arena, "CC", system_toolchain.compiler));
  add_words(arena, &command, variable_or(arena, "CFLAGS", system_toolchain.flags));
  const char *const rest[] = {source, "-o", executable, "-lm", NULL};
  for (size_t i = 0; i < IRC_COUNT(rest); i++) IRC_PUSH(arena, &command, rest[i]);

  int status;
  if (!run(arena, command.items, &status)) return false;
  if (status) fprintf(stderr, "irc: error: '%s' could not compile and link the program\n", command.items[0]);
  return status == 0;
}

int compile_and_run(IrcArena *arena, IrcStr program) {
  const char *folder;
  if (!system_make_temporary_folder(arena, &folder)) {
    report_errno("create", folder);
    return EXIT_BAD_INPUT;
  }

  const char *source = irc_format(arena, "%s/program.c", folder);
  const char *executable = irc_format(arena, "%s/program%s", folder, system_toolchain.executable_suffix);
  Output file = {source, .contents = program};
  int status;
  bool has_run = write_outputs(arena, (Outputs){&file, 1, 1}) && compile(arena, source, executable) &&
                 run(arena, (const char *const[]){executable, NULL}, &status);

  system_remove(arena, source);
  system_remove(arena, executable);
  system_remove(arena, folder);
  return has_run ? status : EXIT_BAD_INPUT;
}
