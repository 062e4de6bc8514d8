// Builds structured ops together with their blocks.
#ifndef IRC_DIALECT_SCF_BUILD_H
#define IRC_DIALECT_SCF_BUILD_H

#include "compiler/dialect/scf_ops.h"

// Each gives the op an empty block, sets *body to its end, and leaves the terminator to the caller.
IrcOp *irc_begin_for(IrcBuilder *b, IrcValue *lower, IrcValue *upper, IrcValue *step, IrcValues initial,
                     IrcBuilder *body);
IrcOp *irc_begin_if(IrcBuilder *b, IrcValue *condition, IrcTypes types, IrcBuilder *body);
// A builder at the end of a new block of `region`.
IrcBuilder irc_begin_block(const IrcBuilder *b, IrcRegion *region, IrcTypes argument_types);

// Builds complete loops from 0 to each of `sizes`, moves `b` inside the innermost, and returns their variables.
IrcValues irc_enter_loop_nest(IrcBuilder *b, IrcValues sizes);

// Replaces a call by a copy of the body of `callee`.
void irc_inline_call(IrcContext *ctx, IrcOp *call, const IrcOp *callee);

// Generic form can give an scf.parallel more bounds than steps. MLIR lets that pass, but it cannot be compiled.
static inline bool irc_has_spare_bounds(const IrcOp *parallel) {
  return irc_max(irc_scf_parallel_lower_bound(parallel).count, irc_scf_parallel_upper_bound(parallel).count) >
         irc_scf_parallel_step(parallel).count;
}

#endif
