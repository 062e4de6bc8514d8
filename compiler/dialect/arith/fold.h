// What the folds of numeric ops share. A splat matches as its element.
#ifndef IRC_DIALECT_ARITH_FOLD_H
#define IRC_DIALECT_ARITH_FOLD_H

#include "compiler/ir/op.h"

static inline IrcFold irc_fold_none(void) { return (IrcFold){0}; }
static inline IrcFold irc_fold_value(IrcValue *value) { return (IrcFold){.value = value}; }
// A constant of the op's result type.
IrcFold irc_fold_bits(const IrcFolder *folder, const IrcOp *op, IrcInt bits);
IrcFold irc_fold_int(const IrcFolder *folder, const IrcOp *op, int64_t value);
// Declines a NaN, whose sign and payload depend on the machine.
IrcFold irc_fold_float(const IrcFolder *folder, const IrcOp *op, double value);

bool irc_operand_bits(const IrcFolder *folder, size_t operand, IrcInt *bits);
// Declines a NaN, and a format that double does not hold.
bool irc_operand_float(const IrcFolder *folder, size_t operand, double *value);

// Computes an op's result, of `width` bits, from constant operands. Returns false if it is undefined or poison.
typedef bool IrcEvaluate(IrcArena *arena, const IrcOp *op, const IrcInt *operands, uint32_t width, IrcInt *result);
// Folds an op of one or two operands if they are all constant. With an index among its types, it is evaluated
// at each width that index may have, and folded only if the results agree.
IrcFold irc_fold_by_evaluating(const IrcFolder *folder, const IrcOp *op, IrcEvaluate *evaluate);

#endif
