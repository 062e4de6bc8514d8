// Every pass by name, and the order in which a compilation runs them.
#ifndef IRC_DRIVER_PASSES_H
#define IRC_DRIVER_PASSES_H

#include "compiler/rewrite/pass.h"

extern const IrcPassInfo *const irc_pass_lists[];  // Ends with null, and each list with a null name.
const IrcPassInfo *irc_find_pass(IrcStr name);
// What must run before a pass that a user asks for.
const char *irc_prerequisites_of(IrcStr name);
// The first name in a list, separated by commas, that is not a pass. Its `data` is null if they all are.
IrcStr irc_first_unknown_pass(const char *list);

typedef enum {
  IRC_ALWAYS,
  IRC_TO_OPTIMIZE,
  IRC_TO_OPTIMIZE_LINALG,
  IRC_TO_OPTIMIZE_HEAP,
  IRC_WITHOUT_CHOSEN_PASSES,
  IRC_FOR_CHECKS,
  IRC_FOR_ARENA
} IrcStagePurpose;

typedef struct {
  IrcStagePurpose purpose;
  const char *passes;
} IrcStage;

// Once modules are flattened, a compilation is these in turn. The last has no passes.
extern const IrcStage irc_stages[];

#endif
