// A layer is one use of a kernel: a call, which has the location of the source's op. Equal layers share a kernel.
#ifndef IRC_DIALECT_LOW_LAYER_H
#define IRC_DIALECT_LOW_LAYER_H

#include "compiler/ir/op.h"
#include "compiler/ir/source_map.h"

// On a kernel: what it computes, in words, with the shapes of its first layer.
#define IRC_KERNEL_ATTR "low.kernel"
// On a pointer argument of a kernel that is not written through.
#define IRC_READ_ONLY_ATTR "llvm.readonly"
// On the module, once its layers are timed: an array with the name, the source and the summary of each.
#define IRC_PROFILE_ATTR "low.profile"
// Under --profile, a low.call of this gives the work of the next layer in its block, if that is not static.
#define IRC_DYNAMIC_WORK "irc_profile_work"

typedef struct {
  IrcStr computes;  // Such as "convolution 3x3, add, max". Empty if the op is no layer.
  IrcStr shapes;    // Such as "f32[1,14,14,6], f32[3,3,6,16] -> f32[1,12,12,16]".
  int64_t work;     // In arithmetic operations, of which a multiply-add is two; or IRC_DYNAMIC.
} IrcLayer;

static inline bool irc_is_kernel(const IrcOp *function) {
  return irc_attr_is(irc_dictionary_get(function->discardable, IRC_KERNEL_ATTR), IRC_ATTR_STRING);
}

// Calls hold these only for --report and --profile. Setting an empty one removes it.
IrcLayer irc_layer_of(const IrcOp *call);
void irc_set_layer(IrcContext *ctx, IrcOp *call, IrcLayer layer);

// These give text in the scratch arena, which may be empty.

// "COMPUTES: SHAPES"
const char *irc_layer_summary(IrcContext *ctx, IrcLayer layer);
// A user's text as it can stand in a line of a table: with `?` for a control character, and without its start if long.
const char *irc_label(IrcContext *ctx, IrcStr text);
// The label for the name in the location, without the `jit(f)/` that JAX puts before all of them.
const char *irc_layer_name(IrcContext *ctx, IrcLoc loc);
// Such as "model.py:41": the line that the location names, or else that in the MLIR.
const char *irc_layer_source(IrcContext *ctx, const IrcSourceMap *lines, IrcLoc loc);

#endif
