// Indices as linear expressions in the variables of loops. These are read from the arithmetic, so affine maps and
// loops that were written in scf are treated alike.
#ifndef IRC_ANALYSIS_LINEAR_H
#define IRC_ANALYSIS_LINEAR_H

#include "compiler/dialect/scf_ops.h"

enum { IRC_MOST_TERMS = 8 };

// A constant plus multiples of values that are not themselves such sums.
typedef struct {
  struct {
    IrcValue *value;
    int64_t factor;
  } terms[IRC_MOST_TERMS];
  size_t count;
  int64_t constant;
} IrcLinear;

// For subscripts and the bounds of loops, which are taken not to wrap around.
IrcLinear irc_linear(IrcValue *index);
IrcLinear irc_linear_difference(IrcValue *x, IrcValue *y);
// For any other index. It looks only through the ops that promise not to wrap.
IrcLinear irc_exact_linear(IrcValue *index);
int64_t irc_factor_of(const IrcLinear *linear, const IrcValue *value);

static inline IrcBlock *irc_loop_body(const IrcOp *loop) { return irc_scf_for_body(loop)->first; }
static inline IrcValue *irc_loop_variable(const IrcOp *loop) { return irc_loop_body(loop)->arguments.items[0]; }
// The scf.for that counts up in `value`, a signed index, or null.
IrcOp *irc_loop_of(const IrcValue *value);
// Whether `op` is such a loop, with a step of one.
bool irc_is_unit_loop(const IrcOp *op);
// Whether the value comes from outside `loop`, or is simple arithmetic on values that do.
bool irc_is_invariant_in(const IrcValue *value, const IrcOp *loop);

// How a load or store moves through its memref from one trip of `loop` to the next.
typedef enum { IRC_FIXED, IRC_CONTIGUOUS, IRC_SCATTERED } IrcMovement;
IrcMovement irc_movement_of(const IrcOp *access, const IrcOp *loop);

#endif
