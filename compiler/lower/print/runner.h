// What the definitions of MLIR's runner utilities share.
#ifndef IRC_LOWER_PRINT_RUNNER_H
#define IRC_LOWER_PRINT_RUNNER_H

#include "compiler/ir/builder.h"

// Gives a declaration its entry block, and a builder there.
IrcBuilder irc_begin_runner_body(IrcBuilder *b, IrcOp *function);
// An unranked memref reaches the runtime as its rank and descriptor.
IrcValue *irc_as_unranked(IrcBuilder *b, IrcValue *memref);
// Descriptors that were lowered before irc saw them hold i64, unless the user says otherwise.
void irc_pin_runner_index(IrcContext *ctx);

// Defines the function if it is one of those for random numbers or sorting.
void irc_define_runner_algorithm(IrcBuilder *b, IrcOp *function);

#endif
