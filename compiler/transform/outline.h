// Kernels as functions of their own. That gives their pointers `restrict`, keeps each C function quick to compile,
// and lets equal kernels share their code. One that is shared has the name and the comment of its first layer.
#ifndef IRC_TRANSFORM_OUTLINE_H
#define IRC_TRANSFORM_OUTLINE_H

#include "compiler/dialect/low/layer.h"
#include "compiler/ir/builder.h"

// What a kernel stands for. Its name, its comment, and its rows in --report and --profile all follow from this.
typedef struct {
  const char *kind;  // A word of C, such as "contraction", for a kernel whose source gives it no name.
  IrcOps generics;   // On memrefs, in the order in which they would have run. Erase them only after the call is built.
  IrcLayer summary;  // For a kernel that stands for no generics.
} IrcKernelSource;

// A builder inside a new function. What is built there may use any value that `at` can.
IrcBuilder irc_begin_kernel(const IrcBuilder *at);
// Turns those values into parameters, and calls the function at `at`. Nothing that it writes through one pointer may
// be reached through another. `kernels` holds the module's kernels so far.
void irc_call_kernel(IrcBuilder *at, const IrcBuilder *kernel, IrcKernelSource source, IrcTable *kernels);
// The same for a piece of a kernel, which is not shared, and whose parameters get no attributes. Gives the call.
IrcOp *irc_call_part_of_kernel(IrcBuilder *at, const IrcBuilder *part, const char *name, const char *summary);

#endif
