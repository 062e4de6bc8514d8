// The ways in which optimize-loops reorders a nest of scf.for. None changes the order of the updates of any element.
// Each takes different memrefs not to overlap, and a loop whose accesses can be collected.
#ifndef IRC_TRANSFORM_LOOPS_LOOPS_H
#define IRC_TRANSFORM_LOOPS_LOOPS_H

#include "compiler/analysis/dependence.h"

bool irc_has_inner_loop(const IrcOp *op);
// A count that is not static is taken to be large.
int64_t irc_estimate_loop(const IrcOp *loop);
// How often the deepest ops of the nest run.
int64_t irc_estimate_nest(const IrcOp *loop);

// raise.c: distributes a rectangular nest into linalg.generic ops, which tile-linalg then schedules.
bool irc_is_worth_raising(IrcContext *ctx, const IrcOp *loop);
void irc_raise(IrcContext *ctx, IrcOp *loop);

// interchange.c: moves a loop of independent trips inside the loops that it holds, where it vectorises.
bool irc_is_worth_sinking(IrcContext *ctx, const IrcOp *loop);
// Gives the loop over strips that takes its place.
IrcOp *irc_sink(IrcContext *ctx, IrcOp *loop);

// split_sums.c, a pass of its own: whether it would split a loop of `trips` with this body, whose last arguments are
// the sums that it yields.
bool irc_can_split_sums(const IrcContext *ctx, const IrcBlock *body, int64_t trips);

#endif
