// The steps of lower-stablehlo around the lowerings themselves, in their order.
#ifndef IRC_LOWER_STABLEHLO_STEPS_H
#define IRC_LOWER_STABLEHLO_STEPS_H

#include "compiler/ir/source_map.h"
#include "compiler/lower/stablehlo/lowering.h"

// Leaves no tuple of tensors, no token and no bound in any type, and no op on tuples or tokens.
IrcPass irc_hlo_flatten_types;
// Removes sdy's ops and the custom calls that only place data, and turns composites into calls.
IrcPass irc_hlo_remove_annotations;
// Turns each `@check.*` call into an op, and tells every check its place in the source.
IrcPass irc_hlo_prepare_checks;
// Makes the functions that only the module calls take and return scalars in place of tensors of rank 0.
void irc_hlo_unbox_signatures(IrcContext *ctx, IrcOp *module);

// Before an op is lowered: gives it the operands from before their casts, and its results the sizes that follow.
// Fails if those shapes do not fit the op.
IrcStatus irc_hlo_refine_op(IrcContext *ctx, IrcOp *op);
// The tensor that `value` is a cast of, if that knows at least as much of its shape. Otherwise `value`.
IrcValue *irc_hlo_most_static(IrcValue *value);
// Changes the type of a result or an argument. Its users get a cast to the old type, which `b` builds.
void irc_hlo_retype(IrcBuilder *b, IrcValue *value, const IrcType *type);

// What a call knows of its arguments that its callee does not: for each, a type, and a constant integer or a unit.
// Null if a copy of the callee would gain nothing from that.
const IrcAttr *irc_hlo_call_facts(IrcContext *ctx, const IrcOp *call);
bool irc_hlo_has_dynamic_shapes(const IrcOp *function);
// A private copy of `function` that counts on those facts.
IrcOp *irc_hlo_specialize(IrcContext *ctx, IrcOp *function, const IrcAttr *facts);
// Once such a copy is lowered: gives it the result types that its body turned out to have.
void irc_hlo_refine_results(IrcContext *ctx, IrcOp *function);
void irc_hlo_redirect_call(IrcContext *ctx, IrcOp *call, const IrcOp *copy);

// For any other op that the walk meets. Replaces it if it folds, or reads a box, and returns whether it did.
bool irc_hlo_simplify(IrcBuilder *b, IrcOp *op);
// Gives ops the scalars of boxes in place of the boxes, and removes what is then unused.
void irc_hlo_remove_boxes(IrcContext *ctx, IrcOp *function);

// For values that pass along calls and control flow: a scalar stands for a tensor of rank 0.
const IrcType *irc_hlo_carried_type(const IrcType *type);
IrcTypes irc_hlo_carried_types(IrcContext *ctx, IrcTypes types);
// Unboxes or casts each value to its type of those.
IrcValues irc_hlo_carry(IrcBuilder *b, IrcValues values, IrcTypes carried);
// The reverse, where `types` are the original ones.
IrcValues irc_hlo_uncarry(IrcBuilder *b, IrcValues values, IrcTypes types);

#endif
