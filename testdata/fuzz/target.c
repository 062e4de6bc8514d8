// What libFuzzer runs: text or bytecode to C. Any input may be refused, but no pass may crash, hang or leave invalid
// IR.
#define _GNU_SOURCE

#include <stdio.h>
#include <stdlib.h>

#include "compiler/driver/options.h"

// An input's length chooses among these, so that inputs stay plain MLIR.
static const char *const FLAGS[] = {
    "-O2",
    "-O0",
    "-O2 --fp=fast --single-file",
    "-O2 --checks --line-directives",
    "-O2 --arena --prefix=p_",
    "-O2 --index-bits=32 --split=2 --weights=weights.c",
    "--emit=mlir",
};

static void fail(const char *why, IrcStr details) {
  fprintf(stderr, "%s\n%.*s\n", why, IRC_STR_ARGS(details));
  abort();
}

static IrcOptions options_from(IrcArena *arena, const char *flags) {
  IrcOptions options = irc_default_options();
  options.verifies_each_pass = true;
  for (IrcStr rest = irc_str(flags); rest.length;) {
    const char *fault = irc_apply_option_word(arena, &options, irc_str_copy(arena, irc_str_split(&rest, ' ')).data);
    if (fault) fail(fault, irc_str(flags));
  }
  options.wants_header = !options.emits_mlir;
  return options;
}

static void compile(IrcArena *arena, IrcStr input) {
  const char *flags = getenv("IRC_FLAGS") ? getenv("IRC_FLAGS") : FLAGS[input.length % IRC_COUNT(FLAGS)];
  if (getenv("IRC_SHOW_FLAGS")) fprintf(stderr, "irc --verify-each %s\n", flags);
  IrcOptions options = options_from(arena, flags);
  IrcResults results;
  if (irc_compile(arena->heap, &options, "in.mlir", irc_str_copy(arena, input), &results) == IRC_OK) return;
  IrcStr log = irc_text_finish(&results.log, arena);
  if (!log.length) fail("the input was refused without a reason", log);
  // A diagnostic quotes the input, into which the fuzzer soon learns to put these words.
  static const char blame[] = "after the pass";
  if (strstr(log.data, blame) && !memmem(input.data, input.length, blame, strlen(blame)))
    fail("a pass left invalid IR", log);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  IrcHeap *heap = irc_heap_new(NULL, NULL, sizeof *heap);
  if (setjmp(heap->on_exhaustion)) fail("out of memory", irc_str(""));
  IrcArena arena = irc_arena(heap);
  compile(&arena, irc_str_n((const char *)data, size));
  irc_heap_delete(heap);
  return 0;
}
