// What reduce and reduce_window share.
#ifndef IRC_LOWER_STABLEHLO_REDUCTIONS_H
#define IRC_LOWER_STABLEHLO_REDUCTIONS_H

#include "compiler/lower/stablehlo/nest.h"

typedef struct {
  const IrcRegion *body;
  IrcValues inputs;
  IrcValues initial;  // Scalars, with the types of the results' elements.
  IrcValues sizes;    // Of each result.
} IrcHloReduction;

// The op's first operands are an input for each result, and then their initial values.
IrcHloReduction irc_hlo_reduction(IrcBuilder *b, const IrcOp *op, const IrcRegion *body, IrcValues sizes);
// Results that hold the initial values.
IrcValues irc_hlo_start_results(IrcBuilder *b, const IrcHloReduction *reduction);
// Applies the body to two scalars for each result.
IrcValues irc_hlo_combine(IrcBuilder *b, const IrcHloReduction *reduction, IrcValues firsts, IrcValues seconds);
// Gives the results of a generic. `inputs` begin with one for each result, and `maps` end with that of them all.
IrcValues irc_hlo_reduce_by_maps(IrcBuilder *b, const IrcHloReduction *reduction, IrcValues inputs, IrcAttrs maps);

// The custom call that JAX writes for a reduce_window whose sizes or padding are symbolic.
IrcLowering irc_hlo_lower_dynamic_reduce_window;

#endif
