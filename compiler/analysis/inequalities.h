// Small systems of linear constraints on integers, tested by Fourier-Motzkin elimination.
#ifndef IRC_ANALYSIS_INEQUALITIES_H
#define IRC_ANALYSIS_INEQUALITIES_H

#include "compiler/support/base.h"

enum { IRC_MOST_UNKNOWNS = 20, IRC_MOST_CONSTRAINTS = 64 };

// The sum of `constant` and each unknown times its factor is at least zero, or exactly zero. All fit 31 bits.
typedef struct {
  int64_t factors[IRC_MOST_UNKNOWNS], constant;
  bool is_equality;
} IrcConstraint;

typedef struct {
  IrcConstraint constraints[IRC_MOST_CONSTRAINTS];
  size_t count, unknown_count;
} IrcSystem;

// A constraint that does not fit is left out, which only admits more solutions.
void irc_add_constraint(IrcSystem *system, IrcConstraint constraint);
// True only if there is certainly no solution. The system is used up.
bool irc_has_no_solution(IrcSystem *system);

#endif
