// The hooks of the low dialect's types.
#include "compiler/dialect/low/low.h"
#include "compiler/ir/diagnostic.h"

const char *irc_low_ptr_objection(IrcContext *ctx, const IrcType *type) {
  return irc_pointee(type)->kind == IRC_TYPE_NONE ? NULL : irc_type_objection(ctx, irc_pointee(type));
}

const char *irc_low_ptr_c_name(IrcContext *ctx, const IrcType *type) {
  return irc_format(&ctx->scratch, "ptr_%s", irc_type_c_name(ctx, irc_pointee(type)));
}

const char *irc_low_word_c_name(IrcContext *ctx, const IrcType *type) {
  (void)ctx;
  (void)type;
  return "word";
}

const char *irc_low_simd_objection(IrcContext *ctx, const IrcType *type) {
  (void)ctx;
  return irc_is_valid_simd(type) ? NULL : "no SIMD register holds it";
}

// "f32x8"
const char *irc_low_simd_c_name(IrcContext *ctx, const IrcType *type) {
  const IrcType *vector = irc_simd_vector(type);
  return irc_format(&ctx->scratch, "%sx%d", irc_type_text(ctx, vector->element), (int)irc_element_count(vector));
}

const char *irc_low_f80_c_name(IrcContext *ctx, const IrcType *type) {
  (void)ctx;
  (void)type;
  return "f80";
}

const char *irc_low_f128_c_name(IrcContext *ctx, const IrcType *type) {
  (void)ctx;
  (void)type;
  return "f128";
}

IrcValue *irc_low_wide_float_zero(IrcBuilder *b, const IrcType *type) {
  const char *function = irc_is_low_f80(type) ? "irc_f80_from_u64" : "irc_f128_from_u64";
  return irc_apply_runtime(b, function, IRC_VALUES(irc_zero_of(b, irc_i64_type(b->ctx))), type);
}
