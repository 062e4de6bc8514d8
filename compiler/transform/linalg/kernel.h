// The body of the kernel for one nest: a call of one of the runtime's micro-kernels, or scheduled loops.
#ifndef IRC_TRANSFORM_LINALG_KERNEL_H
#define IRC_TRANSFORM_LINALG_KERNEL_H

#include "compiler/transform/linalg/nest.h"

// Builds it at `kernel`, and what it needs, such as packed weights, at `outside`. `packed` is as for irc_find_packed().
// Gives a word for the kernel's name.
const char *irc_build_nest(IrcBuilder *outside, IrcBuilder *kernel, IrcNest *nest, IrcTable *packed);

#endif
