// What chlo's hooks and lowerings share.
#ifndef IRC_DIALECT_CHLO_CHLO_H
#define IRC_DIALECT_CHLO_CHLO_H

#include "compiler/dialect/chlo_ops.h"
#include "compiler/dialect/stablehlo/stablehlo.h"

// The dimension of a broadcasting op's result that a dimension of an operand goes to.
size_t irc_chlo_broadcast_dim(const IrcOp *op, size_t operand, size_t dim);

static inline size_t irc_chlo_scan_output_count(const IrcOp *scan) {
  return scan->result_count - irc_chlo_scan_inits(scan).count;
}

// The dimension of `lhs` that is split into groups, in an op that has been verified.
size_t irc_chlo_ragged_dim(const IrcOp *op);
// Whether that is a batching dimension, so that the groups change nothing.
bool irc_chlo_is_ragged_batch(const IrcOp *op);

#endif
