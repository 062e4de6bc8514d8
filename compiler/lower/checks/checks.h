// What the files of --checks share. Each check is a cf.assert before the op that it guards.
#ifndef IRC_LOWER_CHECKS_CHECKS_H
#define IRC_LOWER_CHECKS_CHECKS_H

#include "compiler/dialect/arith/build.h"
#include "compiler/ir/source_map.h"

typedef struct {
  IrcBuilder b;  // Before the op, at its location.
  IrcSourceMap lines;
} IrcChecker;

typedef void IrcCheck(IrcChecker *c, const IrcOp *op);

// Stops the program unless `condition` holds, in every lane if it is a vector.
IRC_PRINTF(3) void irc_require(IrcChecker *c, IrcValue *condition, const char *format, ...);

// These give null for an op that they have no check for.
IrcCheck *irc_bounds_check_for(const IrcOp *op);
IrcCheck *irc_shape_check_for(const IrcOp *op);
IrcCheck *irc_arithmetic_check_for(const IrcOp *op);

#endif
