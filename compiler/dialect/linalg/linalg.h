// Reading and building linalg.generic, which is what the other linalg ops become.
#ifndef IRC_DIALECT_LINALG_LINALG_H
#define IRC_DIALECT_LINALG_LINALG_H

#include "compiler/dialect/linalg_ops.h"

// One for each operand.
static inline IrcAttrs irc_linalg_maps(const IrcOp *generic) {
  return irc_linalg_generic_indexing_maps(generic)->items;
}
static inline size_t irc_linalg_loop_count(const IrcOp *generic) {
  return irc_linalg_generic_iterator_types(generic)->items.count;
}

// What the body sees of an operand: an element of a tensor or memref, and all of anything else.
static inline const IrcType *irc_linalg_element(const IrcType *type) {
  return irc_is_tensor(type) || irc_is_memref(type) ? type->element : type;
}

// A null `is_reduction` makes every loop parallel.
const IrcAttr *irc_iterator_types_attr(IrcContext *ctx, size_t loop_count, const bool *is_reduction);
// A generic with a result for each tensor output, and an empty region.
IrcOp *irc_bodiless_generic(IrcBuilder *b, IrcValues inputs, IrcValues outputs, IrcAttrs maps,
                            const bool *is_reduction);
// The same, with a block that has an argument for each operand. The caller ends `body` with a linalg.yield.
IrcOp *irc_begin_generic(IrcBuilder *b, IrcValues inputs, IrcValues outputs, IrcAttrs maps, const bool *is_reduction,
                         IrcBuilder *body);

// The types of the results of an op with these outputs, in the scratch arena.
IrcTypes irc_linalg_result_types(IrcContext *ctx, IrcValues outputs);
// Adds to `region` a block with an argument for each operand.
IrcBlock *irc_new_linalg_body(IrcContext *ctx, IrcRegion *region, IrcValues inputs, IrcValues outputs, IrcLoc loc);

#endif
