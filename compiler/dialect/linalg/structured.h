// What passes ask about ops that update tensors or buffers, linalg.generic above all.
#ifndef IRC_DIALECT_LINALG_STRUCTURED_H
#define IRC_DIALECT_LINALG_STRUCTURED_H

#include "compiler/dialect/linalg/linalg.h"
#include "compiler/ir/effects.h"

static inline IrcBlock *irc_generic_body(const IrcOp *generic) { return irc_linalg_generic_body(generic)->first; }

bool irc_any_is_tensor(IrcValues values);
// Whether each point of a generic's loops has an element of that operand to itself, and every element has a point.
bool irc_visits_each_once(const IrcOp *generic, size_t operand);
// Whether the op replaces all of that operand, and reads none of it.
bool irc_overwrites(const IrcOp *op, size_t operand);

// Gives a generic one more input, after the others, and returns its element in the body.
IrcValue *irc_add_input(IrcContext *ctx, IrcOp *generic, IrcValue *input, const IrcAttr *map);

// Gives the result, or null if `destination` is a memref.
IrcValue *irc_fill(IrcBuilder *b, IrcValue *scalar, IrcValue *destination);
// What a generic that only fills its one output fills it with; null for any other op.
IrcValue *irc_filled_value(const IrcOp *op);
// The element of a dense splat of floats or signless integers.
IrcValue *irc_splat_element(IrcBuilder *b, const IrcAttr *splat);

// An output of such a generic overlaps no other operand, and no buffer that its body reads, unless it is that operand.
void irc_mark_disjoint(IrcContext *ctx, IrcOp *generic);
bool irc_is_marked_disjoint(const IrcOp *generic);

// The operand and dimension whose size a loop has: the first that it alone indexes, static ones first.
typedef struct {
  size_t operand, dim;
} IrcLoopSource;
IrcLoopSource irc_loop_source(const IrcOp *generic, size_t loop);
// IRC_DYNAMIC if it is not static.
int64_t irc_static_loop_size(const IrcOp *generic, size_t loop);
IrcValue *irc_loop_size(IrcBuilder *b, const IrcOp *generic, size_t loop);
// How often the body runs, or IRC_DYNAMIC.
int64_t irc_static_point_count(const IrcOp *generic);
// Whether the loop's variable, by itself, is one of the map's results.
bool irc_has_subscript(const IrcAttr *map, size_t loop);

#endif
