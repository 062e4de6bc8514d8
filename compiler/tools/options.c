#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>

#include "compiler/driver/passes.h"
#include "compiler/tools/command.h"

static const char USAGE[] =
    "Usage: irc [OPTION]... INPUT.mlir [-o OUTPUT.c]   translate MLIR to C99\n"
    "       irc run [OPTION]... INPUT.mlir             translate, compile with $CC, and run\n"
    "       irc --runtime FOLDER                       write irc_rt.h and irc_rt.c\n"
    "\n"
    "An INPUT of - is standard input. Without -o, the output goes to standard output.\n"
    "\n"
    "  -o FILE               write the output to FILE\n"
    "  --header FILE         also write the prototypes of the public functions\n"
    "  --single-file         paste in the runtime parts that the module needs\n"
    "  --no-main             write no C main for @main\n"
    "  -O0, -O2              only lower, or optimise (the default)\n"
    "  --index-bits=32|64    pin the width of index; by default it is the target's pointer width\n"
    "  --fp=exact            keep the IR's order and rounding (the default)\n"
    "  --fp=fast             fuse multiply-adds, reorder sums, and approximate exp, log, tanh and erf\n"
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

enum {
  HEADER = 256,
  RUNTIME,
  SINGLE_FILE,
  NO_MAIN,
  INDEX_BITS,
  FP,
  UTIL_ABI,
  UTIL_MASKS,
  EMIT,
  GENERIC,
  PASSES,
  PRINT_AFTER,
  VERIFY_EACH,
  TIME_PASSES,
  VERSION
};

static const struct option LONG_OPTIONS[] = {
    {"header", required_argument, NULL, HEADER},
    {"runtime", required_argument, NULL, RUNTIME},
    {"single-file", no_argument, NULL, SINGLE_FILE},
    {"no-main", no_argument, NULL, NO_MAIN},
    {"index-bits", required_argument, NULL, INDEX_BITS},
    {"fp", required_argument, NULL, FP},
    {"util-abi", required_argument, NULL, UTIL_ABI},
    {"util-masks", required_argument, NULL, UTIL_MASKS},
    {"emit", required_argument, NULL, EMIT},
    {"generic", no_argument, NULL, GENERIC},
    {"passes", required_argument, NULL, PASSES},
    {"print-after", required_argument, NULL, PRINT_AFTER},
    {"verify-each", no_argument, NULL, VERIFY_EACH},
    {"time-passes", no_argument, NULL, TIME_PASSES},
    {"help", no_argument, NULL, 'h'},
    {"version", no_argument, NULL, VERSION},
    {0},
};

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

// The position of the option's argument among `choices`, which are separated by '|'.
static uint32_t choose(const char *option, const char *choices) {
  IrcStr rest = irc_str(choices);
  for (uint32_t position = 0; rest.length; position++)
    if (irc_str_is(irc_str_split(&rest, '|'), optarg)) return position;
  wrong_usage("%s takes %s, not '%s'", option, choices, optarg);
}

static const char *pass_list(void) {
  IrcStr unknown = irc_first_unknown_pass(optarg);
  if (unknown.data) wrong_usage("there is no pass '%.*s'", IRC_STR_ARGS(unknown));
  return optarg;
}

IRC_DOES_NOT_RETURN static void print_help(void) {
  fputs(USAGE, stdout);
  for (const IrcPassInfo *const *list = irc_pass_lists; *list; list++)
    for (const IrcPassInfo *pass = *list; pass->name; pass++) printf("  %-23s %s\n", pass->name, pass->summary);
  exit(0);
}

static void apply_option(Command *command, int option) {
  IrcOptions *options = &command->options;
  switch (option) {
    case 'o': command->output = optarg; break;
    case 'O': options->optimizes = choose("-O", "0|1|2|3") > 0; break;
    case HEADER: command->header = optarg; break;
    case RUNTIME: command->runtime_folder = optarg; break;
    case SINGLE_FILE: options->emit.is_single_file = true; break;
    case NO_MAIN: options->emit.omits_main = true; break;
    case INDEX_BITS: options->index_bits = 32u << choose("--index-bits", "32|64"); break;
    case FP: options->has_fast_floats = choose("--fp", "exact|fast"); break;
    case UTIL_ABI: options->util.abi = (IrcUtilAbi)choose("--util-abi", "head|0.0.5|0.0.4"); break;
    case UTIL_MASKS: options->util.masks = optarg; break;
    case EMIT: options->emits_mlir = choose("--emit", "c|mlir"); break;
    case GENERIC: options->is_generic = true; break;
    case PASSES: options->passes = pass_list(); break;
    case PRINT_AFTER: options->print_after = strcmp(optarg, "all") == 0 ? optarg : pass_list(); break;
    case VERIFY_EACH: options->verifies_each_pass = true; break;
    case TIME_PASSES: options->times_passes = true; break;
    case 'h': print_help();
    case VERSION: puts("irc " IRC_VERSION); exit(0);
    default: exit_with_hint();
  }
}

Command parse_command(int argc, char **argv) {
  Command command = {.options = {.optimizes = true}};
  IrcOptions *options = &command.options;
  for (int option; (option = getopt_long(argc, argv, "o:O:h", LONG_OPTIONS, NULL)) != -1;)
    apply_option(&command, option);
  command.runs = optind < argc && strcmp(argv[optind], "run") == 0;
  optind += command.runs;
  if (optind < argc) command.input = argv[optind++];
  if (optind < argc) wrong_usage("there can be only one input, but '%s' is another", argv[optind]);
  if (!command.input && (command.runs || command.output || command.header || !command.runtime_folder))
    wrong_usage("no input file");
  if (command.runs && (command.output || command.header || options->emits_mlir || options->emit.omits_main))
    wrong_usage("'run' cannot be combined with -o, --header, --emit=mlir or --no-main");
  if (command.header && options->emits_mlir) wrong_usage("--header cannot be combined with --emit=mlir");
  if (command.header && command.output && strcmp(command.header, command.output) == 0)
    wrong_usage("--header and -o name the same file");
  options->wants_header = command.header != NULL;
  options->needs_entry_point = command.runs;
  options->emit.is_single_file = options->emit.is_single_file || command.runs;
  return command;
}
