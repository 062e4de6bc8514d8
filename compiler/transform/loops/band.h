// The steps that schedules are composed of. Each takes loops that count up by one. Only legality.c asks what is legal.
#ifndef IRC_TRANSFORM_LOOPS_BAND_H
#define IRC_TRANSFORM_LOOPS_BAND_H

#include "compiler/ir/builder.h"
#include "compiler/transform/loops/loops.h"

// reshape.c. All but fusion keep the order of every op.

// Sets one of the attributes that tell the C compiler about a loop.
void irc_mark_loop(IrcContext *ctx, IrcOp *loop, const char *attribute);
// `upper` less `lower`, or zero.
IrcValue *irc_count_trips(IrcBuilder *b, IrcValue *lower, IrcValue *upper);
// How many of them fill whole strips. `size` is a power of two.
IrcValue *irc_whole_strips(IrcBuilder *b, IrcValue *trips, int64_t size);
IrcValue *irc_larger_bound(IrcBuilder *b, IrcValue *x, IrcValue *y);
// Builds a loop over the strips of the loop's first `trips` trips, around a loop over their lanes that counts from zero
// and holds a copy of the body. Gives the latter, and leaves `loop` as it is.
IrcOp *irc_strip_mine(IrcBuilder *b, const IrcOp *loop, IrcValue *trips, int64_t size);
// Index-set splitting. A copy takes the trips before `point`, or those from `point` on, and the loop keeps the others.
IrcOp *irc_split_off_head(IrcContext *ctx, IrcOp *loop, IrcValue *point);
void irc_split_off_tail(IrcContext *ctx, IrcOp *loop, IrcValue *point);
// Splits the loop in three: the trips before `point`, that trip, and those after it, which the loop keeps. It carries
// no values. Gives the first.
IrcOp *irc_isolate_trip(IrcContext *ctx, IrcOp *loop, IrcValue *point);
// Adds `factor` times `outer` to the loop's bounds, and takes it from its variable again.
void irc_skew(IrcContext *ctx, IrcOp *loop, IrcValue *outer, int64_t factor);
// Replaces sibling loops by one, in which each body runs its `shift` trips late. They carry no values, their bounds are
// defined before them all, and only arithmetic stands between them.
IrcOp *irc_fuse(IrcContext *ctx, IrcOps loops, IrcInts shifts);

// lockstep.c

// A loop over lanes, and the loops and conditionals inside it that the lanes *share*: all lanes take each trip of a
// shared loop before any takes the next. The ops between shared ones form *runs*, and the lanes take a run in turn.
typedef struct {
  IrcContext *ctx;
  IrcOp *lanes;
  IrcOps accesses;
  IrcOps shared;  // Parents first.
} IrcLockstep;

// Whether the trips of `loop` could share `inner`, and all between them, once those were aligned.
bool irc_can_share(const IrcOp *loop, const IrcOp *inner);
// Splits `inner`, and `depth` - 1 levels of loops inside it, so that it keeps just the trips that all `count` lanes
// have.
void irc_align(IrcContext *ctx, const IrcOp *lanes, int64_t count, IrcOp *inner, size_t depth);
// Shares what it can of `depth` levels of loops, starting from those of `outermost`. Fails if the nest is too large.
bool irc_begin_lockstep(IrcContext *ctx, IrcOp *lanes, IrcOps outermost, size_t depth, IrcLockstep *lockstep);
bool irc_lanes_share(const IrcLockstep *lockstep, const IrcOp *op);
// Runs are numbered in the order of the text. A shared op counts as the end of the run before it.
static inline uint32_t irc_run_of(const IrcOp *op) { return op->note; }

// legality.c

// `as_vectors` also asks that the lanes be independent within each innermost shared loop.
bool irc_lockstep_is_legal(const IrcLockstep *lockstep, bool as_vectors);
// The least shifts with which these loops, directly inside `parent`, may be fused. Fails if there are no small ones.
bool irc_find_shifts(IrcContext *ctx, const IrcOp *parent, IrcOps loops, IrcInts *shifts);
// The least factor of a skew after which no trip of `inner` depends on that same trip of an earlier lane, or on a later
// one. Fails if there is no small one.
bool irc_find_skew(IrcContext *ctx, const IrcOp *lanes, const IrcOp *inner, int64_t *factor);
// Whether `inner` may move ahead of `first`, an earlier op of its block.
bool irc_can_hoist(IrcContext *ctx, const IrcOp *inner, const IrcOp *first);

// interchange.c and jam.c. Each replaces the loop over lanes, of which there are at most or exactly `count`.

bool irc_can_interchange(const IrcLockstep *lockstep);
// If the lanes are independent, the innermost shared loops may be unrolled and jammed into their loops over lanes.
void irc_interchange(const IrcLockstep *lockstep, int64_t count, bool jams);
void irc_unroll_and_jam(const IrcLockstep *lockstep, int64_t count);
// For a jammed loop that cannot be vectorised: keeps the C compiler from gathering the floats that it loads along rows.
void irc_keep_rows_apart(IrcContext *ctx, const IrcOp *loop);

#endif
