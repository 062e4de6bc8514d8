// Facts about affine ops that their syntax, checks and lowering share.
#ifndef IRC_DIALECT_AFFINE_AFFINE_H
#define IRC_DIALECT_AFFINE_AFFINE_H

#include "compiler/dialect/affine_ops.h"
#include "compiler/ir/affine.h"

// A map or set with its operands: the dimensions, then the symbols.
typedef struct {
  const IrcAttr *map;
  IrcValues inputs;
} IrcAppliedMap;

static inline size_t irc_map_input_count(const IrcAttr *map) { return map->dim_count + map->symbol_count; }

// The position of a dimension or a symbol among the inputs.
static inline size_t irc_input_position(const IrcAttr *map, const IrcAffine *leaf) {
  return (size_t)leaf->value + (leaf->kind == IRC_AFFINE_SYMBOL ? map->dim_count : 0);
}

// The lower or upper bounds of an affine.parallel. Dimension i has the next groups[i] results of the map.
typedef struct {
  IrcAppliedMap applied;
  IrcInts groups;
} IrcParallelBounds;

IrcParallelBounds irc_parallel_bounds(IrcContext *ctx, const IrcOp *op, bool upper);

#endif
