// The hooks of vector<...>, which is one value in C: a struct around an array.
#include "compiler/dialect/low/low.h"
#include "compiler/ir/diagnostic.h"

static const char *objection(IrcContext *ctx, const IrcType *type) {
  if (type->scalable) return "C99 has no scalable vectors";
  if (!irc_is_number(type->element)) return "the elements of a vector must be numbers";

  int64_t bytes = irc_static_mul(irc_element_count(type), irc_container_width(type->element->width) / 8);
  if (bytes == IRC_DYNAMIC || bytes > IRC_MAX_VECTOR_BYTES)
    return "it is larger than the limit of 256 KiB for a vector";
  return irc_type_objection(ctx, type->element);
}

// "vector4x8_f32"
static const char *c_name(IrcContext *ctx, const IrcType *type) {
  const char *name = "vector";
  for (size_t dim = 0; dim < irc_type_rank(type); dim++)
    name = irc_format(&ctx->scratch, "%s%s%d", name, dim ? "x" : "", (int)type->shape.items[dim]);
  return irc_format(&ctx->scratch, "%s_%s", name, irc_type_text(ctx, type->element));
}

static const char *c_definition(IrcCScope *scope, const IrcType *type, const char *name) {
  (void)name;
  const char *lane = scope->stored_type(scope, type->element);
  return irc_format(&scope->ctx->scratch, "IRC_VECTOR_TYPE(%s, %s, %d)", c_name(scope->ctx, type), lane,
                    (int)irc_element_count(type));
}

static IrcValue *zero(IrcBuilder *b, const IrcType *type) {
  return irc_apply_runtime(b, irc_format(&b->ctx->scratch, "irc_%s_zero", c_name(b->ctx, type)), IRC_NO_VALUES, type);
}

const IrcTypeHooks irc_vector_hooks = {
    .objection = objection,
    .c_name = c_name,
    .c_definition = c_definition,
    .zero = zero,
};
