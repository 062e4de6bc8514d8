// A function that checks a host's descriptors has its body in irc_body_NAME, which the module's own calls use. The
// body takes only the parameters that it reads: of a static tensor, one pointer.
//
// tcc cannot pass more than 255 arguments, and a network that takes its weights has thousands. So any function with
// that many has such a body too, and if it reads that many it takes them in a struct, its bundle.
#include "compiler/emit/emitter.h"

enum { MOST_ARGUMENTS = 255, ARGUMENTS_PER_LINE = 8 };

IrcChecks irc_argument_checks(IrcContext *ctx, const IrcOp *function) {
  if (!irc_entry_block(function) || !irc_is_on_boundary(function)) return (IrcChecks){0};
  return irc_checks_of(ctx, function, irc_outer_signature(function), false);
}

bool irc_has_separate_body(IrcContext *ctx, const IrcOp *function) {
  return irc_entry_block(function) &&
         (irc_signature(function)->members.count > MOST_ARGUMENTS || irc_argument_checks(ctx, function).count);
}

bool irc_body_reads(const IrcOp *function, size_t position) {
  return irc_entry_block(function)->arguments.items[position]->first_use != NULL;
}

static size_t count_read_parameters(const IrcOp *function) {
  size_t count = 0;
  for (size_t i = 0; i < irc_signature(function)->members.count; i++) count += irc_body_reads(function, i);
  return count;
}

static bool takes_bundle(const IrcOp *function) { return count_read_parameters(function) > MOST_ARGUMENTS; }

static const char *parameter_type(IrcEmitter *e, const IrcOp *function, size_t position, const bool *is_read_only) {
  return irc_format(&e->ctx->scratch, "%s%s", is_read_only[position] ? "const " : "",
                    irc_boundary_c_type(e, irc_signature(function)->members.items[position]));
}

// Gives the name of each parameter that is read. `bundle` is the name of the only one, if the body takes a bundle.
static const char **put_head(IrcEmitter *e, const IrcOp *function, const char *bundle, bool is_definition) {
  IrcValues parameters = irc_entry_block(function)->arguments;
  const char *name = irc_symbol_c_name(e, function);
  const char **names = IRC_NEW_ARRAY(&e->function_arena, const char *, parameters.count);
  for (size_t i = 0; i < parameters.count; i++)
    if (irc_body_reads(function, i)) names[i] = irc_local_name(e, irc_value_name(parameters.items[i]));

  irc_put(e->out, e->options.part_count > 1 ? "IRC_SHARED " : "static ");
  if (irc_dictionary_get(function->discardable, IRC_OWN_FRAME_ATTR)) irc_put(e->out, "IRC_OWN_FRAME ");
  irc_put_declarator(e->out, irc_return_c_type(e, irc_outer_signature(function), irc_is_on_boundary(function)),
                     "irc_body_");
  irc_putf(e->out, "%s(", name);
  if (bundle) {
    irc_putf(e->out, "const struct irc_bundle_%s *%s)", name, bundle);
    return names;
  }

  const bool *is_read_only = irc_read_only_parameters(e, function);
  size_t count = 0;
  for (size_t i = 0; i < parameters.count; i++) {
    if (!names[i]) continue;
    const char *type = parameter_type(e, function, i, is_read_only);
    irc_put_parameter(e, count++, is_definition ? irc_with_restrict(e, function, i, type) : type, names[i]);
  }
  irc_put(e->out, count ? ")" : "void)");
  return names;
}

static void define_bundle(IrcEmitter *e, const IrcOp *function) {
  const bool *is_read_only = irc_read_only_parameters(e, function);
  irc_putf(e->out, "struct irc_bundle_%s {", irc_symbol_c_name(e, function));
  for (size_t i = 0, count = 0; i < irc_signature(function)->members.count; i++) {
    if (!irc_body_reads(function, i)) continue;
    irc_put(e->out, count++ % ARGUMENTS_PER_LINE ? " " : "\n  ");
    irc_put_declarator(e->out, parameter_type(e, function, i, is_read_only), irc_format(&e->ctx->scratch, "a%zu;", i));
  }
  irc_put(e->out, "\n};\n");
}

void irc_declare_body(IrcEmitter *e, const IrcOp *function) {
  irc_start_function(e, function);
  if (takes_bundle(function)) define_bundle(e, function);
  put_head(e, function, takes_bundle(function) ? "" : NULL, false);
  irc_put(e->out, ";\n");
}

const char **irc_open_body(IrcEmitter *e, const IrcOp *function) {
  const char *bundle = takes_bundle(function) ? irc_local_name(e, irc_str("arguments")) : NULL;
  const char **names = put_head(e, function, bundle, true);
  irc_put(e->out, " {\n");

  const bool *is_read_only = irc_read_only_parameters(e, function);
  for (size_t i = 0; bundle && i < irc_signature(function)->members.count; i++) {
    if (!names[i]) continue;
    irc_put(e->out, "  ");
    irc_put_declarator(e->out, parameter_type(e, function, i, is_read_only), names[i]);
    irc_putf(e->out, " = %s->a%zu;\n", bundle, i);
  }
  return names;
}

const char *irc_prepare_body_call(IrcEmitter *e, const IrcOp *function, const char **arguments) {
  const char *name = irc_symbol_c_name(e, function);
  const char *bundle = takes_bundle(function) ? irc_local_name(e, irc_str("arguments")) : NULL;
  size_t start = e->out->length;
  if (bundle) {
    irc_start_line(e);
    irc_putf(e->out, "const struct irc_bundle_%s %s = {", name, bundle);
  } else {
    irc_putf(e->out, "irc_body_%s(", name);
  }

  for (size_t i = 0, count = 0; i < irc_signature(function)->members.count; i++)
    if (irc_body_reads(function, i)) irc_put_parameter(e, count++, arguments[i], "");

  irc_put(e->out, bundle ? "};\n" : ")");
  return bundle ? irc_format(&e->function_arena, "irc_body_%s(&%s)", name, bundle) : irc_take_back(e, start);
}
