// What the lowerings of lower-aggregates share. That pass splits memrefs, complex numbers and tuples into scalars.
#ifndef IRC_LOWER_AGGREGATES_H
#define IRC_LOWER_AGGREGATES_H

#include "compiler/dialect/arith/build.h"
#include "compiler/dialect/low/low.h"
#include "compiler/rewrite/conversion.h"

// Each is indexed by op id.
extern IrcConverter *const irc_memref_buffer_converters[IRC_OP_COUNT];
extern IrcConverter *const irc_memref_view_converters[IRC_OP_COUNT];
extern IrcConverter *const irc_atomic_converters[IRC_OP_COUNT];
extern IrcConverter *const irc_complex_converters[IRC_OP_COUNT];
extern IrcConverter *const irc_func_converters[IRC_OP_COUNT];
extern IrcConverter *const irc_util_memory_converters[IRC_OP_COUNT];
extern IrcConverter *const irc_util_value_converters[IRC_OP_COUNT];
extern IrcConverter *const irc_vector_buffer_converters[IRC_OP_COUNT];

// For an op whose results are made of the same parts as its operands.
IrcConverter irc_convert_to_operands;
// Makes every part of the op's result zero.
IrcConverter irc_convert_to_zero;
IrcStatus irc_convert_global(IrcContext *ctx, IrcOp *op);
// Gives a function, whose body has been converted, its new type. `is_internal` says that only calls use it.
void irc_convert_signature(IrcContext *ctx, IrcOp *function, bool is_internal);

#endif
