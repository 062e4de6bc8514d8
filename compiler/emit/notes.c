// What the header says of a public function besides its prototypes.
#include <inttypes.h>

#include "compiler/dialect/low/interface.h"
#include "compiler/emit/emitter.h"

void irc_describe_donations(IrcEmitter *e, const IrcOp *function) {
  IrcInts donations = irc_donations_of(function);
  if (!donations.count) return;

  irc_putf(e->out, "/* %s overwrites these arguments:\n", irc_symbol_c_name(e, function));
  for (size_t i = 0; i < donations.count; i++) {
    if (donations.items[i] == IRC_NOT_DONATED) continue;
    irc_putf(e->out, " *   argument %zu", i);
    if (donations.items[i] >= 0) irc_putf(e->out, ", which then holds result %" PRId64, donations.items[i]);
    irc_put_char(e->out, '\n');
  }
  irc_put(e->out, " */\n");
}

// JAX starts each path with `result`, which says nothing inside a struct of results.
static IrcStr member_name(IrcEmitter *e, const IrcOp *function, size_t result) {
  static const char PATH_START[] = "result_";
  IrcStr name = irc_result_name(function, result);
  if (!name.length) return irc_str(irc_format(&e->ctx->scratch, "r%zu", result));

  bool has_more = irc_str_starts_with(name, PATH_START) && irc_is_letter(name.data[strlen(PATH_START)]);
  return has_more ? irc_str_from(name, strlen(PATH_START)) : name;
}

// The struct that functions return is shared by all that have those types, so it cannot have the names. C lets a union
// be read through any of its structs, as far as their members have the same types.
void irc_define_named_results(IrcEmitter *e, const IrcOp *function) {
  IrcTypes results = irc_outer_signature(function)->results;
  bool any_is_named = false;
  for (size_t i = 0; i < results.count; i++) any_is_named = any_is_named || irc_result_name(function, i).length;
  if (results.count < 2 || !any_is_named || !irc_is_on_boundary(function) || !irc_symbol_is_public(function)) return;

  const char *name = irc_global_name(e, irc_format(&e->ctx->scratch, "%s_results", irc_name_stem(e, function)));
  irc_start_function(e, function);
  irc_putf(e->out, "#ifndef IRC_TYPE_%s\n#define IRC_TYPE_%s\n", name, name);
  irc_putf(e->out, "typedef union %s {\n  %s all;\n  struct {\n", name, irc_results_c_type(e, results));
  for (size_t i = 0; i < results.count; i++) {
    irc_put(e->out, "    ");
    irc_put_declarator(e->out, irc_boundary_c_type(e, results.items[i]),
                       irc_local_name(e, member_name(e, function, i)));
    irc_put(e->out, ";\n");
  }
  irc_putf(e->out, "  } named;\n} %s;\n#endif\n", name);
}
