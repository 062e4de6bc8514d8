// Facts about memref ops that the verifier, the affine dialect and the lowering share.
#ifndef IRC_DIALECT_MEMREF_MEMREF_H
#define IRC_DIALECT_MEMREF_MEMREF_H

#include "compiler/dialect/memref/shapes.h"
#include "compiler/dialect/memref_ops.h"

// For each dimension of a subview's source, whether the result leaves it out. Null if the result type does not fit.
const bool *irc_subview_dropped_dims(IrcContext *ctx, const IrcOp *op);

// The operands of a DMA: three memrefs, each followed by `index_counts[i]` indices, with a count after the memref
// at position `count_after`, and perhaps two more indices for a stride.
IrcStatus irc_verify_dma(IrcContext *ctx, const IrcOp *op, const size_t *index_counts, size_t count_after);
IrcStatus irc_verify_locality(IrcContext *ctx, const IrcOp *op, int64_t hint);

#endif
