// The operands and regions of the ops that combine elements.
#ifndef IRC_DIALECT_STABLEHLO_REDUCTIONS_H
#define IRC_DIALECT_STABLEHLO_REDUCTIONS_H

#include "compiler/dialect/stablehlo/stablehlo.h"

// Of a reduce, a reduce_window or a scatter: the operands that each have a result.
static inline IrcValues irc_hlo_inputs(const IrcOp *op) {
  return irc_values_slice(irc_operands(op), 0, op->operand_count / 2);
}
// Of a reduce or a reduce_window.
static inline IrcValues irc_hlo_initial_values(const IrcOp *op) {
  return irc_values_from(irc_operands(op), op->operand_count / 2);
}

// Counted from the start.
static inline int64_t irc_hlo_sorted_dim(const IrcOp *sort) {
  int64_t dim = sort->attrs[IRC_STABLEHLO_SORT_DIMENSION] ? irc_stablehlo_sort_dimension(sort) : -1;
  return dim < 0 ? dim + (int64_t)irc_type_rank(sort->operands[0]->type) : dim;
}

// If the region only returns what one op makes of its two arguments, in their order: that op. Otherwise null.
const IrcOp *irc_hlo_applied_op(const IrcRegion *region);
// That the region takes two elements for each of the op's results and gives one, to which the elements of `inputs` and
// of `others` can be widened.
IrcStatus irc_hlo_verify_combiner(IrcContext *ctx, const IrcOp *op, const IrcRegion *region, IrcValues inputs,
                                  IrcValues others);
// Gives each dimension of `count` operands, from `first` on, the subscript that `loops` has for it.
void irc_hlo_index_alike(IrcLoopSpace *space, size_t first, size_t count, IrcAffines loops);
// A loop for each dimension of the first `count` operands, which the results have too.
void irc_hlo_add_input_dims(IrcLoopSpace *space, size_t count);

#endif
