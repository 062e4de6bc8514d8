// The util dialect's options and layouts. The layouts are LingoDB's, and so a 64-bit target's, on every target.
#ifndef IRC_DIALECT_UTIL_UTIL_H
#define IRC_DIALECT_UTIL_UTIL_H

#include "compiler/dialect/util_ops.h"

static inline bool irc_is_util_type(const IrcType *type) {
  return irc_is_util_ref(type) || irc_is_util_buffer(type) || irc_is_util_varlen32(type);
}
// Of a ref or a buffer.
static inline const IrcType *irc_util_element(const IrcType *type) { return type->members.items[0]; }

// What every ref is held as: !util.ref<none>.
const IrcType *irc_untyped_ref_type(IrcContext *ctx);

int64_t irc_util_member_offset(IrcContext *ctx, const IrcType *tuple, size_t member);
// The type whose size or offsets an op depends on, beside those of the values that it loads or stores; or null.
const IrcType *irc_util_measured_type(const IrcOp *op);

// The versions of LingoDB whose hashes or strings differ, newest first.
typedef enum { IRC_UTIL_ABI_HEAD, IRC_UTIL_ABI_0_0_5, IRC_UTIL_ABI_0_0_4 } IrcUtilAbi;

typedef struct {
  IrcUtilAbi abi;
  const char *masks;  // The name of the host's table of tag masks; null for one inside the module.
} IrcUtilOptions;

// Keeps the options for the lowerings. Hashes and tags need a 64-bit index, so in a module that uses the dialect this
// also pins that, or refuses a narrower one.
IrcStatus irc_util_configure(IrcContext *ctx, const IrcOp *module, IrcUtilOptions options);
IrcUtilOptions irc_util_options(const IrcContext *ctx);

#endif
