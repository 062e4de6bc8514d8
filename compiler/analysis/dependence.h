// Dependences through memory in a nest of scf.for, with their directions and distances.
//
// A dependence stands for the pairs of instances of two accesses, within one run of a loop, that touch the same element
// and of which at least one is a store. Different memrefs are taken not to overlap. An answer may include pairs that
// never happen, but leaves out none that does.
#ifndef IRC_ANALYSIS_DEPENDENCE_H
#define IRC_ANALYSIS_DEPENDENCE_H

#include "compiler/analysis/inequalities.h"
#include "compiler/analysis/linear.h"

// The loads and stores in `loop`, in the scratch arena. Fails if it has any other effect or kind of loop, is very
// large, or makes a memref of its own, or if two subscripts could name one element of a memref that it writes.
bool irc_collect_accesses(IrcContext *ctx, const IrcOp *loop, IrcOps *accesses);
bool irc_is_stored_to(IrcOps accesses, const IrcValue *memref);

// Where the sink's trip of a loop lies from the source's: `<`, `=` and `>` in the usual notation.
typedef enum { IRC_FORWARD, IRC_SAME_TRIP, IRC_BACKWARD } IrcDirection;

enum { IRC_MOST_DIRECTIONS = 8 };

typedef struct {
  const IrcOp *source, *sink;
  size_t count;
  struct {
    const IrcOp *loop;
    IrcDirection direction;
  } levels[IRC_MOST_DIRECTIONS];  // The direction vector so far. Its first loop is the one whose run is meant.
} IrcDependence;

typedef IRC_LIST(IrcDependence) IrcDependences;

// Those among `accesses`, all inside `loop`, that have this direction in it. The list is in the scratch arena.
IrcDependences irc_dependences(IrcContext *ctx, const IrcOp *loop, IrcOps accesses, IrcDirection direction);
// The part of it that has this direction in a further loop around both accesses. That part may be empty.
IrcDependence irc_with_direction(IrcDependence dependence, const IrcOp *loop, IrcDirection direction);
bool irc_may_exist(const IrcDependence *dependence);
// The variable of a loop around the sink, less that of a loop around the source. The two may be one loop.
IrcRange irc_distance(const IrcDependence *dependence, const IrcOp *source_loop, const IrcOp *sink_loop);

// Whether the loop carries neither a value nor a dependence.
bool irc_trips_are_independent(IrcContext *ctx, const IrcOp *loop);
// Whether two ops in `loop` access one memref, and on no two trips, equal or not, the same element of it.
bool irc_never_meet(const IrcOp *loop, const IrcOp *a, const IrcOp *b);

#endif
