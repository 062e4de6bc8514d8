// The lowerings of the linalg ops that become more than one op, and what they build with.
#ifndef IRC_LOWER_LINALG_DECOMPOSE_H
#define IRC_LOWER_LINALG_DECOMPOSE_H

#include "compiler/rewrite/pass.h"

IrcLowering irc_decompose_softmax;
IrcLowering irc_decompose_pack;
IrcLowering irc_decompose_unpack;
IrcLowering irc_decompose_winograd;

// A generic of one output, whose loops are reductions where its last map leaves them out. Gives the
// arguments of its body.
IrcValues irc_begin_update(IrcBuilder *b, IrcValues inputs, IrcValue *output, IrcAttrs maps, IrcBuilder *body);
// Yields `element`. Gives the output as it is after the generic: the result, or the same memref.
IrcValue *irc_end_update(IrcBuilder *body, IrcValue *element);
// Sets each element of `output` to the element of `input` that `map` picks. Gives the output as it is afterwards.
IrcValue *irc_gather_into(IrcBuilder *b, IrcValue *input, const IrcAttr *map, IrcValue *output);
IrcValue *irc_fill_with(IrcBuilder *b, IrcValue *scalar, IrcValue *output);
// Refuses an op unless its first two operands have floats of one type.
IrcStatus irc_require_float_elements(IrcContext *ctx, const IrcOp *op);

#endif
