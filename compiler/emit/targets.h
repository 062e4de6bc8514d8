// The processors that --dispatch writes kernels for. runtime/host/cpu.h finds out which of them a program runs on.
#ifndef IRC_EMIT_TARGETS_H
#define IRC_EMIT_TARGETS_H

#include <stdbool.h>

// In the order in which they are tried.
enum { IRC_AVX512_BF16, IRC_AVX512_VNNI, IRC_AVX512, IRC_AVX_VNNI, IRC_AVX2, IRC_DOTPROD, IRC_PROCESSOR_COUNT };

typedef struct {
  const char *name;          // The copy of `irc_x` is `irc_NAME_x`.
  const char *is_available;  // A condition for the preprocessor.
  const char *needs;         // The argument of irc_cpu_has().
  const char *gcc_target, *clang_target;
  const char *macros;  // Those that the C compiler would define for it, each followed by a space.

  // If set, the one macro that it adds to a lesser processor's. Only the runtime's own code gains from that, so a
  // kernel gets a copy only if its headers test the macro.
  const char *extension;
} IrcProcessor;

extern const IrcProcessor irc_processors[IRC_PROCESSOR_COUNT];

#endif
