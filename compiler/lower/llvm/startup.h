// What runs before main: the constructors, and the code that fills in a global which C cannot initialise.
#ifndef IRC_LOWER_LLVM_STARTUP_H
#define IRC_LOWER_LLVM_STARTUP_H

#include "compiler/lower/llvm/lowering.h"

// A function that runs once, at one of C's priorities, after the stage before it.
typedef struct {
  IrcOp *function;
  const IrcAttr *flag;  // The global that is set when it starts.
  IrcBlock *body;       // Where its work goes. It has no terminator until the end.
  int64_t priority;
} IrcStartupStage;

typedef struct {
  IrcContext *ctx;
  IrcOp *module;
  IRC_LIST(IrcStartupStage) stages;
} IrcStartup;

// Moves the ops of `initializer` to the first stage, and stores what it returns in the global, which is all zeros.
void irc_llvm_fill_at_startup(IrcStartup *startup, const IrcOp *global, IrcBlock *initializer);
// Adds what llvm.mlir.global_ctors and global_dtors list, and erases those ops.
IrcStatus irc_llvm_finish_startup(IrcStartup *startup);

#endif
