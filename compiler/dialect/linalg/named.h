// Structured ops are linalg.generic and those that are one in all but spelling. Their first two operand groups are
// the inputs and the outputs, and their region is the body. Where the text leaves the body out, the parser builds it.
#ifndef IRC_DIALECT_LINALG_NAMED_H
#define IRC_DIALECT_LINALG_NAMED_H

#include "compiler/dialect/linalg/linalg.h"
#include "compiler/text/parser.h"

enum { IRC_STRUCTURED_INPUTS, IRC_STRUCTURED_OUTPUTS };

static inline bool irc_is_structured(const IrcOp *op) {
  return op->def->region_count && op->def->regions[0].terminator == &irc_linalg_yield_def;
}

// Those that the `indexing` of its row gives a named op, whatever its `indexing_maps` say. In the scratch arena.
IrcAttrs irc_usual_maps(IrcContext *ctx, const IrcOp *op);
// The identity of `rank` dimensions, without the results at `dropped`.
const IrcAttr *irc_map_without(IrcContext *ctx, size_t rank, IrcInts dropped);
// For each of the map's dimensions, whether no result is that dimension alone. In the scratch arena.
const bool *irc_loops_left_out(IrcContext *ctx, const IrcAttr *map);

// The maps that MLIR recorded in the generic form of a named op, or null.
static inline const IrcAttr *irc_memoized_maps(const IrcAttr *discardable) {
  const IrcAttr *maps = irc_dictionary_get(discardable, "linalg.memoized_indexing_maps");
  return maps && irc_is_indexing_maps_attr(maps) ? maps : NULL;
}

// Null if it is absent, or if the row declares none of that name. `attrs` are an op's, or a parsed op's.
const IrcAttr *irc_declared_attr(const IrcOpDef *def, const IrcAttr *const *attrs, const char *name);
// How many inputs a named op takes.
size_t irc_named_input_count(const IrcOpDef *def, const IrcAttr *const *attrs);
// Fills the block of a named op that has the right number of operands. Gives null, or why that cannot be done.
const char *irc_fill_named_body(IrcContext *ctx, const IrcOpDef *def, const IrcAttr *const *attrs, IrcBlock *body);
// Gives a body to a named op that was built with an empty region.
IrcStatus irc_imply_body(IrcContext *ctx, IrcOp *op);
// The `indexing_maps` of a linalg.elementwise that was given none. MLIR needs them in its generic form.
const IrcAttr *irc_implied_maps(IrcContext *ctx, IrcValues inputs, IrcValue *output);
// Turns the iterator types of a linalg.generic that is being parsed, which may be strings, into their attributes.
void irc_read_iterator_types(IrcAssembler *a, IrcOpDraft *op);

#endif
