// The hooks of the util dialect's types. Every ref is held as an untyped one, and a string or a buffer as an i128.
#include "compiler/dialect/low/low.h"
#include "compiler/dialect/util/util.h"

const IrcType *irc_untyped_ref_type(IrcContext *ctx) {
  return irc_util_ref_type(ctx, irc_intern_type(ctx, &(IrcType){.kind = IRC_TYPE_NONE}));
}

const IrcType *irc_util_ref_held_as(IrcContext *ctx, const IrcType *type) {
  (void)type;
  return irc_untyped_ref_type(ctx);
}

const char *irc_util_ref_c_name(IrcContext *ctx, const IrcType *type) {
  (void)ctx;
  (void)type;
  return "ref";
}

// The runtime has the type, but only a module that uses it needs pointers that fit.
const char *irc_util_ref_c_definition(IrcCScope *scope, const IrcType *type, const char *name) {
  (void)scope;
  (void)type;
  (void)name;
  return "IRC_UTIL_CHECK_POINTER_WIDTH;";
}

IrcValue *irc_util_ref_zero(IrcBuilder *b, const IrcType *type) {
  return irc_apply_runtime(b, "irc_ref_null", IRC_NO_VALUES, type);
}

const IrcType *irc_util_pair_held_as(IrcContext *ctx, const IrcType *type) {
  (void)type;
  return irc_integer_type(ctx, 128);
}
