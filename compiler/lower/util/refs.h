// What the lowerings of the util dialect share. Once split, a ref is an untyped ref, which is an irc_ref in C,
// and a string or a buffer is an i128.
#ifndef IRC_LOWER_UTIL_REFS_H
#define IRC_LOWER_UTIL_REFS_H

#include "compiler/dialect/util/util.h"
#include "compiler/lower/aggregates.h"

// Between an untyped ref and a !low.ptr.
IrcValue *irc_pointer_to_ref(IrcBuilder *b, IrcValue *pointer);
IrcValue *irc_ref_to_pointer(IrcBuilder *b, IrcValue *ref, const IrcType *pointee);
// The address of a member of the tuple at `ref`.
IrcValue *irc_member_address(IrcBuilder *b, IrcValue *ref, int64_t offset);

// `offset` bytes after element `index` of an array at `ref`.
typedef struct {
  IrcValue *ref;
  IrcValue *index;  // Null for the first.
  int64_t step, offset;
} IrcRefPlace;

// These take a value of any type that has a layout, as its parts.
IrcValues irc_load_from(IrcBuilder *b, IrcRefPlace place, const IrcType *type);
void irc_store_to(IrcBuilder *b, IrcRefPlace place, const IrcType *type, IrcValues parts);

static inline IrcValue *irc_only_part(const IrcConversion *conversion, const IrcOp *op, size_t operand) {
  return irc_parts(conversion, &op->operands[operand]).items[0];
}

// Replaces an op that has one result, of one part, by a pure function of the runtime.
IrcStatus irc_converted_to_apply(IrcConversion *conversion, IrcOp *op, const char *function, IrcValues arguments);

#endif
