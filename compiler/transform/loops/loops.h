// How optimize-loops reorders a nest of scf.for. No step changes the order of the updates of a float.
//
// Nearly all of it is one idea. A loop is strip-mined, and the trips of a strip, its *lanes*, then advance in
// *lockstep* through the loops that it holds. With the lanes as an innermost loop, that is distribution and
// interchange; with the lanes written out, unroll-and-jam; after a skew, a wavefront; and after fusion and a skew, a
// tile in time.
//
//   choose.c       picks an IrcStripSchedule from the structure of a nest, with the estimates of estimate.c
//   schedule.c     composes the steps of reshape.c and lockstep.c, and asks legality.c about the result
//   interchange.c and jam.c write the lanes out
//   raise.c        instead hands a rectangular nest to tile-linalg
//
// Everything here takes different memrefs not to overlap, and a loop whose accesses can be collected.
#ifndef IRC_TRANSFORM_LOOPS_LOOPS_H
#define IRC_TRANSFORM_LOOPS_LOOPS_H

#include "compiler/analysis/dependence.h"

// estimate.c

bool irc_has_inner_loop(const IrcOp *op);
// The trips of a typical run. A count that is not static is taken to be large.
int64_t irc_estimate_loop(const IrcOp *loop);
// How often the deepest ops of the nest run.
int64_t irc_estimate_nest(const IrcOp *loop);

// raise.c: distributes a rectangular nest into linalg.generic ops, which tile-linalg then schedules.
bool irc_is_worth_raising(IrcContext *ctx, const IrcOp *loop);
void irc_raise(IrcContext *ctx, IrcOp *loop);

// schedule.c

typedef enum {
  IRC_INTERCHANGE,     // The lanes are the innermost loop, which the C compiler vectorises.
  IRC_UNROLL_AND_JAM,  // Each lane gets its own copy of the ops.
  IRC_TILE_IN_TIME,    // The lanes share only the outermost inner loop.
} IrcStripKind;

typedef struct {
  IrcStripKind kind;
  int64_t lanes;
  size_t first, end;     // The inner nests that the lanes share.
  bool has_short_strip;  // Otherwise the loop itself stays, for the trips that are left over.
  bool skews;            // Those nests are fused, and each lane runs far enough behind the last not to wait for it.
  bool hoists_loop;      // The one inner loop moves ahead of the updates before it.
} IrcStripSchedule;

// The ops of its body that are loops or hold some, in the scratch arena.
IrcOps irc_inner_nests(IrcContext *ctx, const IrcOp *loop);
bool irc_can_make_strips(IrcContext *ctx, IrcOp *loop, const IrcStripSchedule *schedule);
// Gives the loop over strips, which stands before `loop`. If the last strip may be short, `loop` is erased. If
// `yields_to_threads`, `loop` keeps all its trips when the C is compiled with OpenMP.
IrcOp *irc_make_strips(IrcContext *ctx, IrcOp *loop, const IrcStripSchedule *schedule, bool yields_to_threads);

// choose.c

// Each gives a legal schedule for the loop, or fails. The second tries every kind.
bool irc_choose_interchange(IrcContext *ctx, IrcOp *loop, IrcStripSchedule *schedule);
bool irc_choose_strips(IrcContext *ctx, IrcOp *loop, IrcStripSchedule *schedule);
// Whether each trip of an innermost loop waits for a float from the one before.
bool irc_has_chain(IrcContext *ctx, const IrcOp *loop);
// The one trip of an innermost loop that all the loop's dependences pass through, or null.
IrcValue *irc_choose_crossing(IrcContext *ctx, const IrcOp *loop);

// split_sums.c, a pass of its own: whether it would split a loop of `trips` with this body, whose last arguments are
// the sums that it yields.
bool irc_can_split_sums(const IrcContext *ctx, const IrcBlock *body, int64_t trips);

#endif
