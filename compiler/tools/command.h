// The parts of the `irc` command.
#ifndef IRC_TOOLS_COMMAND_H
#define IRC_TOOLS_COMMAND_H

#include "compiler/driver/driver.h"

enum { EXIT_BAD_INPUT = 1, EXIT_BAD_USAGE = 2 };

typedef IRC_LIST(const char *) Paths;

typedef struct {
  IrcOptions options;
  bool runs;
  const char *input, *output, *header, *runtime_folder;
  Paths files;              // To write: the output, the compilation's others, and any header.
  Paths inputs, outputs;    // The .npy files of `run`.
  Paths program_arguments;  // Those after `--`.
} Command;

// Exits after --help and --version, and on wrong usage.
Command parse_command(IrcArena *arena, int argc, char **argv);

typedef struct {
  const char *path;  // Null or "-" for standard output.
  IrcStr contents;
  IrcBlobs blobs;  // What was left out of it.
} Output;

typedef IRC_LIST(Output) Outputs;

// Appends the file, or standard input if `path` is "-". Says why if it cannot.
bool read_input(IrcArena *arena, const char *path, IrcText *text);
// Replaces all the files, or, having said why, none.
bool write_outputs(IrcArena *arena, Outputs outputs);
// Prints "irc: error: cannot ACTION 'PATH': " and what errno says. Returns false.
bool report_errno(const char *action, const char *path);

// Compiles a single-file program with $CC and runs it. Gives the status to exit with.
int compile_and_run(IrcArena *arena, const Command *command, const IrcResults *translation);

#endif
