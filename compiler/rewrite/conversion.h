// Type conversion, 1:N: each value of some types is split into parts, across blocks, calls and loops.
// Ops are visited after those that define their operands. An op with a lowering is replaced by it. Any other op
// that has such values must only pass them on, and has its operands, results and block arguments split in place.
#ifndef IRC_REWRITE_CONVERSION_H
#define IRC_REWRITE_CONVERSION_H

#include "compiler/rewrite/pass.h"

typedef struct IrcConversion IrcConversion;

// `conversion->builder` stands before `op`. Any refusal comes before the first change.
typedef IrcStatus IrcConverter(IrcConversion *conversion, IrcOp *op);

struct IrcConversion {
  IrcContext *ctx;
  IrcArena *arena;  // Lasts for the function being converted.
  bool (*is_split)(const IrcType *type);
  IrcTypes (*part_types)(IrcContext *ctx, const IrcType *type);
  // What a part's name adds to that of the whole, in the scratch arena.
  const char *(*part_suffix)(IrcContext *ctx, const IrcType *type, size_t part);
  // Gives an op's lowering, or null.
  IrcConverter *(*converter_for)(const IrcOp *op);
  IrcBuilder builder;
  void *state;  // The lowerings' own.
};

// Converts a function's body. Its type is the caller's to change.
IrcStatus irc_convert_body(IrcConversion *conversion, IrcOp *function);

// A value that is not split is its own one part. Copy the list before changing it.
IrcValues irc_parts(const IrcConversion *conversion, IrcValue *const *value);
IrcValues irc_all_parts(const IrcConversion *conversion, IrcValues values);
// Erases `op`. `parts` are those of all its results, one after another.
IrcStatus irc_converted_to(IrcConversion *conversion, IrcOp *op, IrcValues parts);
// What happens to an op that has no lowering.
IrcConverter irc_split_in_place;

#endif
