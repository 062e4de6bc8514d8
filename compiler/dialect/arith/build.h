// Shorthands for the arithmetic that lowerings build.
#ifndef IRC_DIALECT_ARITH_BUILD_H
#define IRC_DIALECT_ARITH_BUILD_H

#include "compiler/dialect/arith_ops.h"

IrcValue *irc_const_int(IrcBuilder *b, const IrcType *type, int64_t value);
IrcValue *irc_const_index(IrcBuilder *b, int64_t value);
IrcValue *irc_const_float(IrcBuilder *b, const IrcType *type, double value);

// For sizes and addresses, which are taken not to overflow. These fold constants, zeros and ones as they build.
IrcValue *irc_add_indices(IrcBuilder *b, IrcValue *x, IrcValue *y);
IrcValue *irc_subtract_indices(IrcBuilder *b, IrcValue *x, IrcValue *y);
IrcValue *irc_multiply_indices(IrcBuilder *b, IrcValue *x, IrcValue *y);
// A value for each of `numbers`: a constant, or the next of `values` where it is IRC_DYNAMIC.
IrcValues irc_mixed_values(IrcBuilder *b, IrcInts numbers, IrcValues values);

// Between any signless integers and index.
IrcValue *irc_convert_int(IrcBuilder *b, IrcValue *value, const IrcType *type, bool is_signed);
// Between any two floats, rounding at most once.
IrcValue *irc_convert_float(IrcBuilder *b, IrcValue *value, const IrcType *type);
// To an integer or float of the same width.
IrcValue *irc_convert_bits(IrcBuilder *b, IrcValue *value, const IrcType *type);

// `kind` is a case of the `atomic` enum, which reductions use too.
bool irc_atomic_kind_fits(int64_t kind, const IrcType *type);
// Null for `assign`.
const IrcOpDef *irc_combining_op(int64_t kind);

#endif
