// Where the llvm dialect's types lie in memory: where the target's C compiler would put them.
// The target is not known, so each number is worked out for each kind of target, and the C compiler picks.
#ifndef IRC_DIALECT_LLVM_LAYOUT_H
#define IRC_DIALECT_LLVM_LAYOUT_H

#include "compiler/dialect/llvm/llvm.h"

// In the order of the arguments of the runtime's irc_llvm_by_target(). The first never needs less than the others.
enum { IRC_POINTERS_64, IRC_POINTERS_32, IRC_ALIGNED_TO_32, IRC_TARGET_COUNT };

typedef struct {
  int64_t on[IRC_TARGET_COUNT];
} IrcBytes;

static inline bool irc_is_same_everywhere(IrcBytes bytes) {
  return bytes.on[IRC_POINTERS_32] == bytes.on[0] && bytes.on[IRC_ALIGNED_TO_32] == bytes.on[0];
}

typedef struct {
  IrcBytes size, alignment;  // The size is IRC_DYNAMIC for a type that has none, or is too large.
} IrcLlvmLayout;

IrcLlvmLayout irc_llvm_layout(const IrcType *type);
IrcStatus irc_llvm_require_layout(IrcContext *ctx, const IrcOp *op, const IrcType *type);
// Of each member of a struct, or element of an array, up to and including `last`. In the scratch arena.
IrcBytes *irc_llvm_offsets(IrcContext *ctx, const IrcType *type, size_t last);

const IrcType *irc_llvm_array_of(IrcContext *ctx, int64_t count, const IrcType *element);

// Whether a vector's elements lie in memory as the bits of one integer, and not as an array.
bool irc_llvm_is_bit_packed(const IrcType *type);
// The scalar type that `type` is just an array of, with no padding; or null.
const IrcType *irc_llvm_uniform_scalar(const IrcType *type);

#endif
