#include "compiler/driver/options.h"

#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>

#include "compiler/driver/pipeline.h"
#include "compiler/tools/command.h"
#include "compiler/tools/system.h"

static const char USAGE[] =
    "Usage: irc [OPTION]... INPUT.mlir [-o OUTPUT.c]   translate MLIR to C99\n"
    "       irc run [OPTION]... INPUT.mlir             translate, compile with $CC, and run\n"
    "       irc run [OPTION]... INPUT.mlir -- WORD...  the same, with arguments for main(argc, argv)\n"
    "       irc --runtime FOLDER                       write irc_rt.h and irc_rt.c\n"
    "\n"
    "An INPUT is text or bytecode, and - is standard input. Without -o, the output goes to standard output.\n"
    "\n"
    "  --input=FILE.npy      for run: the next argument of the function\n"
    "  --output=FILE.npy     for run: where its next result goes; without any, they are summarised\n"
    "  --entry=NAME          for run: the function, if it is not @main or the only public one\n"
    "  -o FILE               write the output to FILE\n"
    "  --header FILE         also write the prototypes of the public functions\n"
    "  --single-file         paste in the runtime parts that the module needs\n"
    "  --no-main             write no C main for @main\n"
    "  -O0, -O2              only lower, or optimise (the default)\n"
    "  --index-bits=32|64    pin the width of index; by default it is the target's pointer width\n"
    "  --fp=exact            keep the IR's order and rounding (the default)\n"
    "  --fp=fast             fuse multiply-adds, reorder sums, and approximate exp, log, tanh, erf and erfc\n"
    "  --checks              check bounds, division and casts at run time\n"
    "  --arena               use no malloc: functions take bare pointers to inputs, outputs and a workspace\n"
    "  --in-place            let a function update the arguments that are donated or marked writable\n"
    "  --prefix=P            start each symbol that the module defines for the linker with P\n"
    "  --name=NAME           give @main that name in C\n"
    "  --weights=FILE.c      write the large constants to FILE.c\n"
    "  --weights=FILE.bin    write them as raw bytes, which the host hands over at run time\n"
    "  --split=N             write N files that compile in parallel: OUTPUT.c, OUTPUT.1.c, ...\n"
    "  --line-directives     make debuggers and sanitizers point at the MLIR, or at what its loc names\n"
    "  --report              print each layer's shapes and work, and the constants, workspace and stack\n"
    "  --profile             make C that times each layer; a program prints the table as it ends\n"
    "  --dispatch            make C that picks its kernels for the processor when it runs\n"
    "  --mlir-version=N      say which release of MLIR wrote a file that does not show it\n"
    "  --util-abi=VERSION    match LingoDB's head (the default), 0.0.5 or 0.0.4\n"
    "  --util-masks=NAME     use the host's table of tag masks, which the linker knows as NAME\n"
    "  --emit=c|mlir         write C (the default), or the verified MLIR\n"
    "  --generic             print MLIR in generic form\n"
    "  --passes=A,B          run these passes on the input, in place of the optimisations\n"
    "  --print-after=A,B|all print the module to standard error after these passes\n"
    "  --verify-each         verify the module after every pass\n"
    "  --time-passes         print the time of each step to standard error\n"
    "  --help, --version\n"
    "\n"
    "Exit status: 0; 1 for a wrong or unsupported input or an I/O error; 2 for wrong usage.\n"
    "\n"
    "Passes:\n";

// The code of an option of the compilation is FIRST_SHARED and its position in irc_option_defs.
enum { HEADER = 256, RUNTIME, INPUT, OUTPUT, ENTRY, VERSION, FIRST_SHARED };

static const struct option OWN_OPTIONS[] = {
    {"header", required_argument, NULL, HEADER}, {"runtime", required_argument, NULL, RUNTIME},
    {"input", required_argument, NULL, INPUT},   {"output", required_argument, NULL, OUTPUT},
    {"entry", required_argument, NULL, ENTRY},   {"help", no_argument, NULL, 'h'},
    {"version", no_argument, NULL, VERSION},
};

static const struct option *long_options(IrcArena *arena) {
  IRC_LIST(struct option) all = {(struct option *)OWN_OPTIONS, IRC_COUNT(OWN_OPTIONS), 0};
  for (int i = 0; irc_option_defs[i].spelling; i++) {
    const IrcOptionDef *def = &irc_option_defs[i];
    struct option option = {def->spelling + 2, def->read ? required_argument : no_argument, NULL, FIRST_SHARED + i};
    if (def->spelling[1] == '-') IRC_PUSH(arena, &all, option);
  }
  IRC_PUSH(arena, &all, (struct option){0});
  return all.items;
}

IRC_DOES_NOT_RETURN static void exit_with_hint(void) {
  fputs("Try 'irc --help'.\n", stderr);
  exit(EXIT_BAD_USAGE);
}

IRC_DOES_NOT_RETURN IRC_PRINTF(1) static void wrong_usage(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  fputs("irc: ", stderr);
  vfprintf(stderr, format, arguments);
  fputc('\n', stderr);
  va_end(arguments);
  exit_with_hint();
}

IRC_DOES_NOT_RETURN static void exit_after_printing(void) {
  exit((fflush(stdout) == 0 && !ferror(stdout)) || report_errno("write", "standard output") ? 0 : EXIT_BAD_INPUT);
}

IRC_DOES_NOT_RETURN static void print_help(void) {
  fputs(USAGE, stdout);
  for (const IrcStep *step = irc_pipeline; step < irc_pipeline + irc_pipeline_length; step++)
    if (step->run) printf("  %-23s %s\n", step->name, step->summary);
  exit_after_printing();
}

static void apply_option(IrcArena *arena, Command *command, int option) {
  IrcOptions *options = &command->options;
  const char *fault = NULL;
  switch (option) {
    case 'o': command->output = optarg; break;
    case 'O': fault = irc_apply_option_word(arena, options, irc_format(arena, "-O%s", optarg)); break;
    case HEADER: command->header = optarg; break;
    case RUNTIME: command->runtime_folder = optarg; break;
    case INPUT: IRC_PUSH(arena, &command->inputs, optarg); break;
    case OUTPUT: IRC_PUSH(arena, &command->outputs, optarg); break;
    case ENTRY: options->entry = optarg + (*optarg == '@'); break;
    case 'h': print_help();
    case VERSION: puts("irc " IRC_VERSION); exit_after_printing();
    case '?': exit_with_hint();
    default: fault = irc_apply_option(arena, options, &irc_option_defs[option - FIRST_SHARED], optarg);
  }
  if (fault) wrong_usage("%s", fault);
}

static void name_files(IrcArena *arena, Command *command) {
  const IrcEmitOptions *emit = &command->options.emit;
  IrcStr stem = irc_str(command->output ? command->output : "-");
  if (emit->part_count > 1 && irc_str_is(stem, "-")) wrong_usage("--split needs -o FILE");
  IRC_PUSH(arena, &command->files, stem.data);
  if (irc_str_ends_with(stem, ".c")) stem.length -= 2;
  for (uint32_t part = 1; part < emit->part_count; part++)
    IRC_PUSH(arena, &command->files, irc_format(arena, "%.*s.%u.c", IRC_STR_ARGS(stem), part));
  if (emit->weights) IRC_PUSH(arena, &command->files, emit->weights);
  if (command->header) IRC_PUSH(arena, &command->files, command->header);
  IRC_PUSH_ALL(arena, &command->files, command->outputs);
  for (size_t i = 1; i < command->files.count; i++)
    for (size_t earlier = !command->output; earlier < i; earlier++)
      if (strcmp(command->files.items[i], command->files.items[earlier]) == 0)
        wrong_usage("two outputs have the same name, '%s'", command->files.items[i]);
}

static void protect_input(IrcArena *arena, const Command *command) {
  FileStatus input, output;
  if (!command->input || !system_file_status(arena, command->input, &input) || !input.is_regular) return;

  for (size_t i = !command->output; i < command->files.count; i++)
    if (system_file_status(arena, command->files.items[i], &output) && is_same_file(&output, &input))
      wrong_usage("the output '%s' would replace the input", command->files.items[i]);
}

// getopt_long reorders the words, and leaves no trace of the `--`.
static int count_words_after_dashes(int argc, char **argv) {
  for (int i = 1; i < argc; i++)
    if (strcmp(argv[i], "--") == 0) return argc - i - 1;
  return 0;
}

static void check_combination(const Command *command) {
  const IrcOptions *options = &command->options;
  if (!command->input && (command->runs || command->output || command->header || !command->runtime_folder))
    wrong_usage("no input file");
  if (command->runs && (command->output || command->header || options->emits_mlir || options->emit.omits_main))
    wrong_usage("'run' cannot be combined with -o, --header, --emit=mlir or --no-main");

  if (options->runs_on_data && !command->runs)
    wrong_usage("--input, --output and --entry are for 'irc run'; the C goes to -o FILE");
  if (options->runs_on_data && command->program_arguments.count)
    wrong_usage("the words after '--' are for a main(argc, argv), and not for --input, --output or --entry");

  if ((options->emit.weights || options->emit.part_count > 1) && options->emits_mlir)
    wrong_usage("--weights and --split cannot be combined with --emit=mlir");
  if (command->runs &&
      ((options->emit.weights && !irc_has_raw_weights(&options->emit)) || options->emit.part_count > 1))
    wrong_usage("--weights=FILE.c and --split cannot be combined with 'run'");
  if ((command->header || options->reports) && options->emits_mlir)
    wrong_usage("%s cannot be combined with --emit=mlir", command->header ? "--header" : "--report");
}

Command parse_command(IrcArena *arena, int argc, char **argv) {
  Command command = {.options = irc_default_options()};
  IrcOptions *options = &command.options;
  const struct option *known = long_options(arena);
  int words_after_dashes = count_words_after_dashes(argc, argv);
  for (int option; (option = getopt_long(argc, argv, "o:O:h", known, NULL)) != -1;)
    apply_option(arena, &command, option);

  command.runs = optind < argc && strcmp(argv[optind], "run") == 0;
  optind += command.runs;
  if (optind < argc) command.input = argv[optind++];
  while (command.runs && optind < argc && argc - optind <= words_after_dashes)
    IRC_PUSH(arena, &command.program_arguments, argv[optind++]);
  if (optind < argc) wrong_usage("there can be only one input, but '%s' is another", argv[optind]);

  options->runs_on_data = command.inputs.count || command.outputs.count || options->entry;
  check_combination(&command);
  name_files(arena, &command);
  if (!options->emits_mlir) protect_input(arena, &command);

  options->wants_header = command.header != NULL;
  options->needs_entry_point = command.runs;
  options->emit.is_single_file = options->emit.is_single_file || command.runs;
  return command;
}
