// The layouts of the util dialect, which are LingoDB's on every target.
#ifndef IRC_DIALECT_UTIL_UTIL_H
#define IRC_DIALECT_UTIL_UTIL_H

#include "compiler/dialect/util_ops.h"

static inline bool irc_is_util_type(const IrcType *type) {
  return irc_is_util_ref(type) || irc_is_util_buffer(type) || irc_is_util_varlen32(type);
}
// Of a ref or a buffer.
static inline const IrcType *irc_util_element(const IrcType *type) { return type->members.items[0]; }

// In bytes. The alignment is 0 for a type that has no layout.
typedef struct {
  int64_t size, alignment;
} IrcLayout;

IrcLayout irc_util_layout(const IrcType *type);
// Adds a member to the end of a tuple that is being laid out, and gives its offset.
int64_t irc_util_place_member(IrcLayout *tuple, const IrcType *member);
int64_t irc_util_member_offset(const IrcType *tuple, size_t member);
// The type whose size or offsets an op depends on, beside those of the values that it loads or stores; or null.
const IrcType *irc_util_measured_type(const IrcOp *op);

// Hashes and tags need a 64-bit index, so this pins it in a module that uses the dialect, or refuses a narrower one.
IrcStatus irc_util_pin_index(IrcContext *ctx, const IrcOp *module);

#endif
