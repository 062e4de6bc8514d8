// What the files that lower stablehlo.custom_call share.
#ifndef IRC_LOWER_STABLEHLO_CUSTOM_CALLS_H
#define IRC_LOWER_STABLEHLO_CUSTOM_CALLS_H

#include "compiler/lower/stablehlo/routines.h"

// Nothing has checked the types of a custom call, so each lowering does.
typedef struct {
  IrcOp *op;
  IrcStr target;
  IrcValues inputs;  // Without the operands that only give the shapes of dynamic results.
} IrcCustomCall;

typedef IrcStatus IrcCallLowering(IrcBuilder *b, const IrcCustomCall *call);

// An entry of its configuration, or null.
const IrcAttr *irc_call_option(const IrcCustomCall *call, const char *name);
// That it has so many operands and results, and that all are tensors of numbers.
IrcStatus irc_expect_call_tensors(IrcContext *ctx, const IrcCustomCall *call, size_t inputs, size_t results);
// The last step of a lowering. It fails if the op says that its results have other types.
IrcStatus irc_call_lowered_to(IrcBuilder *b, const IrcCustomCall *call, IrcValues results);

// Null if the target is not a routine of LAPACK that the runtime has.
IrcCallLowering *irc_find_lapack_lowering(IrcStr target);
// `k` is an index.
IrcStatus irc_lower_to_top_k(IrcBuilder *b, IrcOp *op, IrcValue *operand, IrcValue *k);
IrcCallLowering irc_lower_dynamic_bits;
IrcCallLowering irc_lower_host_call;

#endif
