// For the lowerings that hand whole tensors to a routine of runtime/numerics/. Sizes are index values, and each
// function here keeps those that are constant static.
#ifndef IRC_LOWER_STABLEHLO_ROUTINES_H
#define IRC_LOWER_STABLEHLO_ROUTINES_H

#include "compiler/dialect/arith/build.h"
#include "compiler/dialect/tensor/tensor.h"
#include "compiler/lower/stablehlo/nest.h"

// A low.routine. Gives the outputs as it leaves them.
IrcValues irc_run_routine(IrcBuilder *b, const char *name, IrcValues arguments, IrcValues outputs);
IrcValue *irc_flag(IrcBuilder *b, bool is_set);

IrcValue *irc_size_product(IrcBuilder *b, IrcValues sizes);
// In the scratch arena.
IrcValues irc_joined_values(IrcContext *ctx, IrcValues first, IrcValues second);

// The f64 or complex<f64> that routines compute `element` in.
const IrcType *irc_working_element(IrcContext *ctx, const IrcType *element);
// Exchanges the last two dimensions, and converts each element.
IrcValue *irc_transposed_tensor(IrcBuilder *b, IrcValue *tensor, const IrcType *element);

// Fails with "'op' op needs WHAT" unless x == y, or x <= y. What is dynamic is checked when the program runs.
IrcStatus irc_require_equal(IrcBuilder *b, const IrcOp *op, const char *what, IrcValues x, IrcValues y);
IrcStatus irc_require_at_most(IrcBuilder *b, const IrcOp *op, const char *what, IrcValue *x, IrcValue *y);

#endif
