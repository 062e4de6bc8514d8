#include "compiler/analysis/inequalities.h"

#include <stdlib.h>

static int64_t greatest_common_divisor(int64_t a, int64_t b) {
  for (a = llabs(a), b = llabs(b); b;) {
    int64_t rest = a % b;
    a = b;
    b = rest;
  }
  return a;
}

// Dividing by what the factors share rounds the constant, which is where integers differ from reals.
void irc_add_constraint(IrcSystem *system, IrcConstraint constraint) {
  int64_t divisor = 0, largest = llabs(constraint.constant);
  for (size_t i = 0; i < system->unknown_count; i++) {
    divisor = greatest_common_divisor(divisor, constraint.factors[i]);
    if (llabs(constraint.factors[i]) > largest) largest = llabs(constraint.factors[i]);
  }
  int64_t rest = divisor ? constraint.constant % divisor : constraint.constant;
  if (constraint.is_equality ? rest != 0 : !divisor && rest < 0) {
    system->constraints[0] = (IrcConstraint){.constant = -1};
    system->count = irc_max(system->count, 1);
    return;
  }
  if (!divisor || largest > INT32_MAX / 2 || system->count == IRC_MOST_CONSTRAINTS) return;
  for (size_t i = 0; i < system->unknown_count; i++) constraint.factors[i] /= divisor;
  constraint.constant = constraint.constant / divisor - (rest < 0);
  system->constraints[system->count++] = constraint;
}

// A sum of multiples of the two in which `unknown` cancels. `other` keeps its direction.
static IrcConstraint cancel(const IrcConstraint *pivot, const IrcConstraint *other, size_t unknown) {
  int64_t scale = llabs(pivot->factors[unknown]),
          pivot_scale = pivot->factors[unknown] > 0 ? -other->factors[unknown] : other->factors[unknown];
  IrcConstraint sum = {.constant = scale * other->constant + pivot_scale * pivot->constant,
                       .is_equality = other->is_equality};
  for (size_t i = 0; i < IRC_MOST_UNKNOWNS; i++)
    sum.factors[i] = scale * other->factors[i] + pivot_scale * pivot->factors[i];
  return sum;
}

static bool is_contradiction(const IrcSystem *system) {
  for (size_t i = 0; system->count && i < system->unknown_count; i++)
    if (system->constraints[0].factors[i]) return false;
  return system->count;
}

static void eliminate(const IrcSystem *from, IrcSystem *to, size_t unknown) {
  const IrcConstraint *end = from->constraints + from->count, *equality = NULL;
  to->count = 0;
  to->unknown_count = from->unknown_count;
  for (const IrcConstraint *c = from->constraints; c < end; c++)
    if (c->is_equality && c->factors[unknown]) equality = c;
  for (const IrcConstraint *c = from->constraints; c < end; c++) {
    if (!c->factors[unknown]) to->constraints[to->count < IRC_MOST_CONSTRAINTS ? to->count++ : to->count - 1] = *c;
    else if (equality && c != equality) irc_add_constraint(to, cancel(equality, c, unknown));
    for (const IrcConstraint *upper = from->constraints; !equality && c->factors[unknown] > 0 && upper < end; upper++)
      if (upper->factors[unknown] < 0) irc_add_constraint(to, cancel(c, upper, unknown));
  }
}

bool irc_has_no_solution(IrcSystem *system) {
  IrcSystem spare, *from = system, *to = &spare;
  for (size_t unknown = system->unknown_count; unknown-- && !is_contradiction(from);) {
    eliminate(from, to, unknown);
    IrcSystem *used = from;
    from = to;
    to = used;
  }
  return is_contradiction(from);
}
