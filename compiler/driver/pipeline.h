// Every pass, in the order in which a compilation runs them.
#ifndef IRC_DRIVER_PIPELINE_H
#define IRC_DRIVER_PIPELINE_H

#include "compiler/rewrite/pass.h"

// A step runs if all of its conditions hold.
enum {
  IRC_TO_OPTIMIZE = 1 << 0,  // Not under -O0, or where --passes takes the place of the optimisations.
  IRC_FOR_C = 1 << 1,        // Not where the output is MLIR.
  IRC_FOR_CHECKS = 1 << 2,
  IRC_FOR_ARENA = 1 << 3,
  IRC_FOR_HEAP = 1 << 4,
  IRC_WITH_LINALG = 1 << 5,
  IRC_WITH_PY = 1 << 6,
  IRC_WITH_NAMED_OPS = 1 << 7,  // Or with tensors, on which any arithmetic counts as one.
  IRC_WITHOUT_CHOSEN_PASSES = 1 << 8,
  IRC_FOR_REPORT = 1 << 9,
  IRC_FOR_PROFILE = 1 << 10,
  IRC_WITH_TENSORS_OR_LINALG = 1 << 11,  // Now or earlier.
  IRC_ONLY_AGAIN = 1 << 12,              // Never holds: the step only declares a pass for others to run `again`.
};

// Either a pass, or, if it has no `run`, a list of passes to run again.
typedef struct {
  const char *name;
  IrcPass *run;
  const char *summary;
  const char *again;

  IrcLevel takes;      // It needs a module that has been lowered at least this far...
  bool needs_earlier;  // ...and perhaps every lowering above it in the table, too.
  IrcLevel leaves;     // In its place in the table, it is the last pass that this level needs.
  unsigned when;

  bool is_local;  // It reads and changes one function at a time, and `run` may be given a function for the module.
} IrcStep;

extern const IrcStep irc_pipeline[];
extern const size_t irc_pipeline_length;

const IrcStep *irc_find_pass(IrcStr name);
// The first name in a list, separated by commas, that is not a pass. Its `data` is null if they all are.
IrcStr irc_first_unknown_pass(const char *list);

#endif
