// Two instances of ops in one run of a loop, as a system of inequalities. An *instance* is one execution of an op. Each
// index that the loop changes is an unknown of its own for each of the two, and all other indices are shared.
//
// The system knows the bounds and steps of loops, the conditions of scf.if, minima, maxima, and division and remainder
// by constants. Any other value is an unknown about which nothing is said.
#ifndef IRC_ANALYSIS_INSTANCES_H
#define IRC_ANALYSIS_INSTANCES_H

#include "compiler/analysis/inequalities.h"
#include "compiler/analysis/linear.h"

typedef enum { IRC_SOURCE, IRC_SINK } IrcSide;

typedef struct {
  const IrcOp *loop, *ops[2];
  struct {
    IrcValue *value;  // Null for a quotient or a difference that the IR does not compute.
    IrcSide side;
  } unknowns[IRC_MOST_UNKNOWNS];
  IrcSystem system;
} IrcInstances;

void irc_begin_instances(IrcInstances *pair, const IrcOp *loop, const IrcOp *source, const IrcOp *sink);
// Requires the sink's value of `to`, less the source's value of `from`, to lie in `range`.
void irc_require_difference(IrcInstances *pair, IrcValue *from, IrcValue *to, IrcRange range);

// Either of these ends the pair's use.
bool irc_instances_may_exist(IrcInstances *pair);
IrcRange irc_range_of_difference(IrcInstances *pair, IrcValue *from, IrcValue *to);

#endif
