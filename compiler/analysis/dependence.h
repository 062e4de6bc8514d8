// Whether the trips of an scf.for depend on each other through memory.
#ifndef IRC_ANALYSIS_DEPENDENCE_H
#define IRC_ANALYSIS_DEPENDENCE_H

#include "compiler/dialect/scf_ops.h"

enum { IRC_MOST_TERMS = 6 };

// An index as a constant plus multiples of values that are not themselves such sums.
typedef struct {
  struct {
    IrcValue *value;
    int64_t factor;
  } terms[IRC_MOST_TERMS];
  size_t count;
  int64_t constant;
} IrcLinear;

IrcLinear irc_linear(IrcValue *index);
int64_t irc_factor_of(const IrcLinear *linear, const IrcValue *value);
static inline IrcBlock *irc_loop_body(const IrcOp *loop) { return irc_scf_for_body(loop)->first; }
static inline IrcValue *irc_loop_variable(const IrcOp *loop) { return irc_loop_body(loop)->arguments.items[0]; }
// The scf.for that counts up in `value`, or null.
IrcOp *irc_loop_of(const IrcValue *value);

// How a load or store moves through its memref from one trip of `loop` to the next.
typedef enum { IRC_FIXED, IRC_CONTIGUOUS, IRC_SCATTERED } IrcMovement;
IrcMovement irc_movement_of(const IrcOp *access, const IrcOp *loop);

// The loads and stores in `loop`, in the scratch arena. Fails if it has any other effect or kind of loop, is very
// large, or makes a memref of its own, or if two subscripts could name one element of a memref that it writes.
bool irc_collect_accesses(IrcContext *ctx, const IrcOp *loop, IrcOps *accesses);
bool irc_is_stored_to(IrcOps accesses, const IrcValue *memref);
// For a loop whose accesses can be collected. Different memrefs are taken not to overlap.
bool irc_trips_are_independent(IrcContext *ctx, const IrcOp *loop);
// Whether two ops in `loop` access one memref, and on no two trips, equal or not, the same element of it.
bool irc_never_meet(const IrcOp *loop, const IrcOp *a, const IrcOp *b);

#endif
