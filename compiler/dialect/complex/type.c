// The hooks of complex<T>: a real and an imaginary part.
#include "compiler/dialect/complex_ops.h"

static IrcTypes parts(IrcContext *ctx, const IrcType *type) {
  IrcTypes both = {0};
  IRC_PUSH(&ctx->scratch, &both, type->element);
  IRC_PUSH(&ctx->scratch, &both, type->element);
  return both;
}

static const char *part_member(IrcContext *ctx, const IrcType *type, size_t part) {
  (void)ctx;
  (void)type;
  return part ? "im" : "re";
}

static const char *c_name(IrcContext *ctx, const IrcType *type) {
  return irc_format(&ctx->scratch, "complex_%s", irc_type_c_name(ctx, type->element));
}

static const char *c_definition(IrcCScope *scope, const IrcType *type, const char *name) {
  const char *element = scope->stored_type(scope, type->element);
  return irc_format(&scope->ctx->scratch, "typedef struct %s {\n  %s re, im;\n} %s;", name, element, name);
}

const IrcTypeHooks irc_complex_hooks = {
    .parts = parts,
    .part_member = part_member,
    .c_name = c_name,
    .c_definition = c_definition,
    .constant = irc_complex_constant,
};
