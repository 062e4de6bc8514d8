// The `records` of a low.global: an array of a type of the llvm dialect, and its value. A value is one of:
//   unit              zeros
//   a number          itself, or for a pointer that address
//   dense elements    the numbers of an array or a vector
//   an array          the first members of a struct, an array or a vector; the others are zeros
//   [symbol, offsets] for a pointer, the symbol's address plus so many bytes on each kind of target
#ifndef IRC_DIALECT_LOW_RECORDS_H
#define IRC_DIALECT_LOW_RECORDS_H

#include "compiler/dialect/llvm/layout.h"

typedef struct {
  const IrcType *type;
  const IrcAttr *value;
} IrcRecords;

typedef struct {
  const IrcAttr *symbol;  // Null if the address is just a number.
  IrcBytes offset;
} IrcStaticAddress;

IrcRecords irc_records_of(const IrcOp *global);
void irc_set_records(IrcContext *ctx, IrcOp *global, IrcRecords records);
IrcStatus irc_verify_records(IrcContext *ctx, const IrcOp *global);

// From the value of a pointer, and back. With no symbol, the offset must be the same on every target.
IrcStaticAddress irc_static_address_of(const IrcAttr *value);
const IrcAttr *irc_static_address_attr(IrcContext *ctx, IrcStaticAddress address);

// These take a struct, an array or a vector.
static inline bool irc_has_record_members(const IrcType *type) {
  return irc_is_llvm_aggregate(type) || irc_is_vector(type);
}
static inline size_t irc_record_member_count(const IrcType *type) {
  return irc_is_vector(type) ? (size_t)irc_element_count(type) : (size_t)irc_llvm_member_count(type);
}
static inline const IrcType *irc_record_member(const IrcType *type, size_t position) {
  return irc_is_vector(type) ? type->element : irc_llvm_member(type, position);
}

#endif
