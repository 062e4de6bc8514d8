// Small systems of linear constraints on integers, solved by Fourier-Motzkin elimination. Every answer errs on the side
// of more solutions.
#ifndef IRC_ANALYSIS_INEQUALITIES_H
#define IRC_ANALYSIS_INEQUALITIES_H

#include "compiler/support/base.h"

enum { IRC_MOST_UNKNOWNS = 28, IRC_MOST_CONSTRAINTS = 72 };

// The sum of `constant` and each unknown times its factor is at least zero, or exactly zero.
typedef struct {
  int64_t factors[IRC_MOST_UNKNOWNS], constant;
  bool is_equality;
} IrcConstraint;

typedef struct {
  size_t count, unknown_count;
  bool is_contradictory;
  IrcConstraint constraints[IRC_MOST_CONSTRAINTS];
} IrcSystem;

// An end that is not known is INT64_MIN or INT64_MAX. It is empty if `least` is above `most`.
typedef struct {
  int64_t least, most;
} IrcRange;

void irc_clear_system(IrcSystem *system);
// A constraint that does not fit, or has a number past 30 bits, is left out.
void irc_add_constraint(IrcSystem *system, IrcConstraint *constraint);

// Both use up the system.
bool irc_has_no_solution(IrcSystem *system);
IrcRange irc_range_of_unknown(IrcSystem *system, size_t unknown);

#endif
