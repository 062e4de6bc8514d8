#include "compiler/analysis/inequalities.h"

#include <stdlib.h>
#include <string.h>

// Sums of two products of such numbers fit 64 bits.
enum { LARGEST_NUMBER = INT32_MAX / 2 };

static const size_t NO_UNKNOWN = SIZE_MAX;

static int64_t greatest_common_divisor(int64_t a, int64_t b) {
  for (a = llabs(a), b = llabs(b); b;) {
    int64_t rest = a % b;
    a = b;
    b = rest;
  }
  return a;
}

void irc_clear_system(IrcSystem *system) {
  system->count = system->unknown_count = 0;
  system->is_contradictory = false;
}

// Of two inequalities with the same factors, only the tighter is kept.
static void insert(IrcSystem *system, const IrcConstraint *constraint) {
  for (IrcConstraint *known = system->constraints; known < system->constraints + system->count; known++) {
    if (known->is_equality || constraint->is_equality ||
        memcmp(known->factors, constraint->factors, system->unknown_count * sizeof *known->factors) != 0)
      continue;
    if (constraint->constant < known->constant) known->constant = constraint->constant;
    return;
  }
  if (system->count < IRC_MOST_CONSTRAINTS) system->constraints[system->count++] = *constraint;
}

// Dividing by what the factors share rounds the constant, which is where integers differ from reals.
void irc_add_constraint(IrcSystem *system, IrcConstraint *constraint) {
  int64_t divisor = 0;
  for (size_t i = 0; i < system->unknown_count; i++) {
    if (!constraint->factors[i]) continue;
    if (llabs(constraint->factors[i]) > LARGEST_NUMBER) return;
    divisor = greatest_common_divisor(divisor, constraint->factors[i]);
  }

  int64_t rest = divisor ? constraint->constant % divisor : constraint->constant;
  if (constraint->is_equality ? rest != 0 : !divisor && rest < 0) system->is_contradictory = true;
  if (!divisor || llabs(constraint->constant) > LARGEST_NUMBER) return;

  for (size_t i = 0; divisor > 1 && i < system->unknown_count; i++) constraint->factors[i] /= divisor;
  constraint->constant = constraint->constant / divisor - (rest < 0);
  insert(system, constraint);
}

// Adds a sum of multiples of the two in which `unknown` cancels. `other` keeps its direction.
static void add_cancelled(IrcSystem *system, const IrcConstraint *pivot, const IrcConstraint *other, size_t unknown) {
  int64_t scale = llabs(pivot->factors[unknown]);
  int64_t pivot_scale = pivot->factors[unknown] > 0 ? -other->factors[unknown] : other->factors[unknown];
  IrcConstraint sum = {.constant = scale * other->constant + pivot_scale * pivot->constant,
                       .is_equality = other->is_equality};
  for (size_t i = 0; i < system->unknown_count; i++)
    sum.factors[i] = scale * other->factors[i] + pivot_scale * pivot->factors[i];
  irc_add_constraint(system, &sum);
}

// Moves the constraints on `unknown` to `taken`.
static void take_constraints(IrcSystem *system, size_t unknown, IrcSystem *taken) {
  taken->count = 0;
  for (size_t i = system->count; i--;) {
    if (!system->constraints[i].factors[unknown]) continue;
    taken->constraints[taken->count++] = system->constraints[i];
    system->constraints[i] = system->constraints[--system->count];
  }
}

// By substitution if there is an equality, and otherwise by pairing each lower bound with each upper bound.
static void eliminate(IrcSystem *system, size_t unknown) {
  IrcSystem taken;
  take_constraints(system, unknown, &taken);
  const IrcConstraint *first = taken.constraints, *end = first + taken.count, *equality = NULL;
  for (const IrcConstraint *c = first; c < end; c++)
    if (c->is_equality && (!equality || llabs(c->factors[unknown]) < llabs(equality->factors[unknown]))) equality = c;

  for (const IrcConstraint *c = first; c < end; c++) {
    if (equality && c != equality) add_cancelled(system, equality, c, unknown);
    for (const IrcConstraint *upper = first; !equality && c->factors[unknown] > 0 && upper < end; upper++)
      if (upper->factors[unknown] < 0) add_cancelled(system, c, upper, unknown);
  }
}

// The unknown with the smallest factor in any equality. A factor of one loses nothing about divisibility.
static size_t best_to_substitute(const IrcSystem *system, size_t kept) {
  size_t best = NO_UNKNOWN;
  int64_t smallest = INT64_MAX;
  for (const IrcConstraint *c = system->constraints; c < system->constraints + system->count && smallest > 1; c++) {
    for (size_t i = 0; c->is_equality && i < system->unknown_count; i++) {
      if (i == kept || !c->factors[i] || llabs(c->factors[i]) >= smallest) continue;
      smallest = llabs(c->factors[i]);
      best = i;
    }
  }
  return best;
}

// The unknown with the fewest pairs of bounds. Those with larger factors come last, so that their rounding counts.
static size_t best_to_pair(const IrcSystem *system, size_t kept) {
  enum { SCALED = IRC_MOST_CONSTRAINTS * IRC_MOST_CONSTRAINTS };
  size_t best = NO_UNKNOWN, cheapest = SIZE_MAX;
  for (size_t i = 0; i < system->unknown_count && cheapest; i++) {
    size_t lower = 0, upper = 0;
    bool is_scaled = false;
    for (const IrcConstraint *c = system->constraints; i != kept && c < system->constraints + system->count; c++) {
      int64_t factor = c->factors[i];
      if (!factor) continue;
      ++*(factor > 0 ? &lower : &upper);
      is_scaled = is_scaled || llabs(factor) > 1;
    }
    size_t cost = lower * upper + (is_scaled && lower && upper ? SCALED : 0);
    if (!(lower + upper) || cost >= cheapest) continue;
    cheapest = cost;
    best = i;
  }
  return best;
}

static void project(IrcSystem *system, size_t kept) {
  while (!system->is_contradictory) {
    size_t unknown = best_to_substitute(system, kept);
    if (unknown == NO_UNKNOWN) unknown = best_to_pair(system, kept);
    if (unknown == NO_UNKNOWN) return;
    eliminate(system, unknown);
  }
}

bool irc_has_no_solution(IrcSystem *system) {
  project(system, NO_UNKNOWN);
  return system->is_contradictory;
}

IrcRange irc_range_of_unknown(IrcSystem *system, size_t unknown) {
  project(system, unknown);
  if (system->is_contradictory) return (IrcRange){INT64_MAX, INT64_MIN};

  // What is left has been divided down to a factor of 1 or -1.
  IrcRange range = {INT64_MIN, INT64_MAX};
  for (const IrcConstraint *c = system->constraints; c < system->constraints + system->count; c++) {
    int64_t factor = c->factors[unknown], bound = -factor * c->constant;
    if ((c->is_equality || factor > 0) && bound > range.least) range.least = bound;
    if ((c->is_equality || factor < 0) && bound < range.most) range.most = bound;
  }
  return range;
}
