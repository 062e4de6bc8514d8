// One description of how gathers and scatters index.
//
// Three tensors take part. The *whole* one is read or updated. The *slices* are a gather's result or a scatter's
// updates. Each vector along one dimension of the *indices* says where a slice starts in the whole.
#ifndef IRC_DIALECT_STABLEHLO_INDEXING_H
#define IRC_DIALECT_STABLEHLO_INDEXING_H

#include "compiler/dialect/stablehlo/reductions.h"

// For a number that a dimension does not have.
#define IRC_NO_DIM SIZE_MAX

// An index into the whole is the sum of the parts that its dimension has.
typedef struct {
  size_t start;   // The position of its start in each vector of the indices.
  size_t window;  // The dimension of the slices that goes along it.
  size_t batch;   // The dimension of the slices that it shares with the indices. It then has no other part.
} IrcWholeDim;

typedef struct {
  IrcValue *whole, *indices;
  size_t vector_dim;        // Of the indices. If it is their rank, each vector is one element.
  IrcWholeDim *whole_dims;  // For each dimension of the whole.
  IrcInts batch_dims;       // Those of the slices that go through the other dimensions of the indices, in order.
  size_t slices_rank;
} IrcHloSlicing;

// Of a verified gather, dynamic_gather, torch_index_select or scatter. In the scratch arena.
IrcHloSlicing irc_hlo_slicing(IrcContext *ctx, const IrcOp *op);
// The dimension of the indices that batch dimension number `i` goes through.
static inline size_t irc_hlo_indices_dim(const IrcHloSlicing *slicing, size_t i) {
  return i + (i >= slicing->vector_dim);
}

static inline IrcValues irc_hlo_updates(const IrcOp *scatter) {
  return irc_values_from(irc_operands(scatter), scatter->operand_count / 2 + 1);
}

#endif
