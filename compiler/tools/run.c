// `irc run`. No shell is involved: $CC and $CFLAGS are split at spaces.
#define _XOPEN_SOURCE 700

#include <errno.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>

#include "compiler/tools/command.h"

extern char **environ;

typedef IRC_LIST(char *) Arguments;

static const char *variable_or(const char *name, const char *otherwise) {
  const char *value = getenv(name);
  return value && value[strspn(value, " ")] ? value : otherwise;
}

static void add_words(IrcArena *arena, Arguments *arguments, const char *words) {
  for (IrcStr rest = irc_str(words); rest.length;) {
    IrcStr word = irc_str_split(&rest, ' ');
    if (word.length) IRC_PUSH(arena, arguments, (char *)irc_str_copy(arena, word).data);
  }
}

// Gives the status as a shell would, or -1 if the program did not start. Ctrl-C ends only the child, so that the
// temporary files are still removed.
static int spawn(char *const *arguments) {
  pid_t child;
  int status;
  errno = posix_spawnp(&child, arguments[0], NULL, NULL, arguments, environ);
  if (errno) {
    report_errno("run", arguments[0]);
    return -1;
  }
  void (*handler)(int) = signal(SIGINT, SIG_IGN);
  pid_t waited = waitpid(child, &status, 0);
  signal(SIGINT, handler);
  if (waited != child) return -1;
  if (WIFEXITED(status)) return WEXITSTATUS(status);
  // The user knows of these, and the runtime explains its own aborts.
  int cause = WTERMSIG(status);
  if (cause != SIGINT && cause != SIGPIPE && cause != SIGABRT) fprintf(stderr, "irc: %s\n", strsignal(cause));
  return 128 + cause;
}

static int build_and_run(IrcArena *arena, char *source, char *executable) {
  Arguments compile = {0};
  add_words(arena, &compile, variable_or("CC", "cc"));
  add_words(arena, &compile, variable_or("CFLAGS", "-std=c99 -O2"));
  char *const rest[] = {source, "-o", executable, "-lm", NULL};
  for (size_t i = 0; i < IRC_COUNT(rest); i++) IRC_PUSH(arena, &compile, rest[i]);
  int status = spawn(compile.items);
  if (status > 0) fprintf(stderr, "irc: error: '%s' could not compile and link the program\n", compile.items[0]);
  if (status) return EXIT_BAD_INPUT;
  status = spawn((char *const[]){executable, NULL});
  return status < 0 ? EXIT_BAD_INPUT : status;
}

int compile_and_run(IrcArena *arena, IrcStr program) {
  char *folder = (char *)irc_format(arena, "%s/irc-XXXXXX", variable_or("TMPDIR", "/tmp"));
  if (!mkdtemp(folder)) {
    report_errno("create", folder);
    return EXIT_BAD_INPUT;
  }
  char *source = (char *)irc_format(arena, "%s/program.c", folder),
       *executable = (char *)irc_format(arena, "%s/program", folder);
  Output file = {source, .contents = program};
  int status = write_outputs(arena, (Outputs){&file, 1, 1}) ? build_and_run(arena, source, executable) : EXIT_BAD_INPUT;
  remove(source);
  remove(executable);
  remove(folder);
  return status;
}
