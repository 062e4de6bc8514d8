// The llvm dialect's types, seen through the fields of IrcType.
// A pointer keeps its address space in `space`, an array its length in `shape`, and a struct its name in `text`.
// A function type has `members` and `results` as a builtin one has, with no result for void.
#ifndef IRC_DIALECT_LLVM_LLVM_H
#define IRC_DIALECT_LLVM_LLVM_H

#include "compiler/dialect/llvm_ops.h"

// The `flags` of a type.
enum {
  IRC_LLVM_PACKED = 1,
  IRC_LLVM_NAMED = 2,
  IRC_LLVM_OPAQUE = 4,
  IRC_LLVM_MENTIONED = 8,  // A struct's name alone, inside its own body.
  IRC_LLVM_VARIADIC = 16,
};

// Where the constant indices of a getelementptr have this, the next operand goes.
#define IRC_LLVM_DYNAMIC_INDEX INT32_MIN

static inline bool irc_llvm_is_variadic(const IrcType *function) { return function->flags & IRC_LLVM_VARIADIC; }
const IrcType *irc_llvm_signature(IrcContext *ctx, IrcTypes arguments, IrcTypes results, bool is_variadic);

// These take a struct or an array.
static inline uint64_t irc_llvm_member_count(const IrcType *type) {
  return irc_is_llvm_array(type) ? (uint64_t)type->shape.items[0] : type->members.count;
}
static inline const IrcType *irc_llvm_member(const IrcType *type, uint64_t position) {
  return type->members.items[irc_is_llvm_array(type) ? 0 : position];
}
// Null if `path` leads to no member.
const IrcType *irc_llvm_member_at(const IrcType *type, IrcInts path);

// The scalars in a value, with each element of a vector as one. IRC_DYNAMIC if there are too many to count.
int64_t irc_llvm_scalar_count(const IrcType *type);
// Whether it is #llvm.zero, #llvm.undef or #llvm.poison.
bool irc_llvm_is_blank(const IrcAttr *attr);

// The operands of a call, an invoke or a call_intrinsic, without those of its bundles.
IrcValues irc_llvm_passed_operands(const IrcOp *call);
// What an alias or an ifunc says is at its address.
const IrcType *irc_llvm_aliased_type(const IrcOp *alias);

// That the exceptions of a function have one type, and that its blocks' tags differ and are those that it names.
IrcStatus irc_llvm_verify_jumps(IrcContext *ctx, const IrcOp *function);
// The attributes that the dialect puts on any op, and on the arguments and results of any function.
IrcVerifyHook irc_verify_llvm_attrs;

#endif
