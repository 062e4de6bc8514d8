// tcc cannot pass more than 255 arguments, and a network that takes its weights has thousands. So the body of such a
// function is irc_bundled_NAME, which takes them in a struct, and which the module's own calls use. NAME forwards.
#include "compiler/emit/emitter.h"

enum { MOST_ARGUMENTS = 255, ARGUMENTS_PER_LINE = 8 };

bool irc_takes_bundle(const IrcOp *function) {
  return irc_entry_block(function) && irc_signature(function)->members.count > MOST_ARGUMENTS;
}

static const char *member_type(IrcEmitter *e, const IrcOp *function, size_t position, const bool *is_read_only) {
  return irc_format(&e->ctx->scratch, "%s%s", is_read_only[position] ? "const " : "",
                    irc_boundary_c_type(e, irc_signature(function)->members.items[position]));
}

static void put_head(IrcEmitter *e, const IrcOp *function, const char *bundle) {
  const char *name = irc_symbol_c_name(e, function);
  irc_put(e->out, e->options.part_count > 1 ? "IRC_SHARED " : "static ");
  irc_put_declarator(e->out, irc_return_c_type(e, irc_outer_signature(function), irc_is_on_boundary(function)),
                     "irc_bundled_");
  irc_putf(e->out, "%s(const struct irc_bundle_%s *%s)", name, name, bundle);
}

void irc_declare_bundled(IrcEmitter *e, const IrcOp *function) {
  irc_start_function(e, function);
  const bool *is_read_only = irc_read_only_parameters(e, function);
  irc_putf(e->out, "struct irc_bundle_%s {", irc_symbol_c_name(e, function));
  for (size_t i = 0; i < irc_signature(function)->members.count; i++) {
    irc_put(e->out, i % ARGUMENTS_PER_LINE ? " " : "\n  ");
    irc_put_declarator(e->out, member_type(e, function, i, is_read_only), irc_format(&e->ctx->scratch, "a%zu;", i));
  }
  irc_put(e->out, "\n};\n");
  put_head(e, function, "");
  irc_put(e->out, ";\n");
}

const char **irc_open_bundled(IrcEmitter *e, const IrcOp *function) {
  IrcValues parameters = irc_entry_block(function)->arguments;
  const char *bundle = irc_local_name(e, irc_str("arguments"));
  const char **names = IRC_NEW_ARRAY(&e->function_arena, const char *, parameters.count);
  const bool *is_read_only = irc_read_only_parameters(e, function);
  put_head(e, function, bundle);
  irc_putf(e->out, " {\n  (void)%s;\n", bundle);
  for (size_t i = 0; i < parameters.count; i++) {
    if (!parameters.items[i]->first_use) continue;
    names[i] = irc_local_name(e, irc_value_name(parameters.items[i]));
    irc_put(e->out, "  ");
    irc_put_declarator(e->out, member_type(e, function, i, is_read_only), names[i]);
    irc_putf(e->out, " = %s->a%zu;\n", bundle, i);
  }
  return names;
}

const char *irc_emit_bundle(IrcEmitter *e, const IrcOp *function, const char **arguments) {
  const char *name = irc_symbol_c_name(e, function), *bundle = irc_local_name(e, irc_str("arguments"));
  irc_start_line(e);
  irc_putf(e->out, "const struct irc_bundle_%s %s = {", name, bundle);
  for (size_t i = 0; i < irc_signature(function)->members.count; i++)
    irc_putf(e->out, "%s%s,", i % ARGUMENTS_PER_LINE ? " " : "\n      ", arguments[i]);
  irc_put(e->out, "};\n");
  return irc_format(&e->function_arena, "irc_bundled_%s(&%s)", name, bundle);
}
