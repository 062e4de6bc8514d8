// The text of the runtime, which the build embeds in irc.
#ifndef IRC_EMIT_RUNTIME_TEXT_H
#define IRC_EMIT_RUNTIME_TEXT_H

#include "compiler/support/text.h"

typedef struct {
  const char *name;  // From runtime/, such as "base.h" or "py/dict.h".
  IrcStr text;
} IrcRuntimeFile;

extern const IrcRuntimeFile irc_runtime_files[];
extern const size_t irc_runtime_file_count;

// irc_rt.h and irc_rt.c.
void irc_put_runtime_header(IrcText *out);
void irc_put_runtime_source(IrcText *out);
// The files that `users` need. A header's first comment says, after "Provides:", how the names that it defines begin.
void irc_put_needed_runtime(IrcText *out, const IrcStr *users, size_t user_count, bool with_sources);
// Of those, the ones that irc_rt.h leaves out.
void irc_put_optional_runtime(IrcText *out, IrcStr user);
// Of those, only the headers of runtime/kernels.
void irc_put_kernel_headers(IrcText *out, const IrcStr *users, size_t user_count);
// How the names that those define go on after "irc_" or "IRC_", in any case.
IrcStrs irc_kernel_header_prefixes(IrcArena *arena);
bool irc_starts_in_any_case(IrcStr text, IrcStr prefix);

enum { IRC_WITHOUT_SIMD, IRC_WITH_SIMD, IRC_STACK_TARGETS };
typedef struct {
  int64_t bytes[IRC_STACK_TARGETS];
} IrcRuntimeStack;

// A bound on the arrays that a call of the function puts on the stack: what its header says after "Stack:".
IrcRuntimeStack irc_runtime_stack(IrcArena *scratch, IrcStr function);

#endif
