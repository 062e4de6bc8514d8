// Says in words what a group of linalg.generic ops on memrefs computes, and how much work that is.
#ifndef IRC_TRANSFORM_DESCRIBE_H
#define IRC_TRANSFORM_DESCRIBE_H

#include "compiler/dialect/low/layer.h"
#include "compiler/ir/builder.h"

// The text is in the scratch arena.
IrcLayer irc_describe_generics(IrcContext *ctx, IrcOps generics);
// Their work as an i64, computed when the program runs.
IrcValue *irc_build_work(IrcBuilder *b, IrcOps generics);
// The location that stands for them all: that of a product, or else a reduction, and among those with a name if any has
// one.
IrcLoc irc_location_of_generics(IrcContext *ctx, IrcOps generics);
// Such as "f32[1,?,16]".
const char *irc_shape_text(IrcContext *ctx, const IrcType *memref);

#endif
