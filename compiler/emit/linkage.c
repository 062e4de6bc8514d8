// What the C compiler and the linker are told of a symbol, beyond C99. runtime/memory/storage.h has the macros.
#include <inttypes.h>

#include "compiler/emit/storage.h"

static bool is_marked(const IrcOp *symbol, const char *name) { return irc_dictionary_get(symbol->discardable, name); }

static void redeclare_if_marked(IrcEmitter *e, const IrcOp *function, const char *mark, const char *macro) {
  if (!is_marked(function, mark)) return;
  irc_start_function(e, function);
  irc_putf(e->out, "%s ", macro);
  irc_put_function_head(e, function, false);
  irc_put(e->out, ";\n");
}

void irc_redeclare_symbol(IrcEmitter *e, const IrcOp *symbol) {
  bool is_function = symbol->id != IRC_OP_LOW_GLOBAL;
  if (is_function && irc_libc_header_of(e, symbol)) return;
  if (is_marked(symbol, IRC_WEAK_ATTR) && irc_is_defined_by_host(symbol))
    irc_note_requirement(e, IRC_NEEDS_WEAK_REFERENCES);

  if (!is_function) {
    irc_redeclare_global(e, symbol);
  } else if (!irc_has_separate_body(e->ctx, symbol) || irc_is_on_boundary(symbol)) {
    redeclare_if_marked(e, symbol, IRC_WEAK_ATTR, "IRC_WEAK");
    redeclare_if_marked(e, symbol, IRC_RETURNS_TWICE_ATTR, "IRC_RETURNS_TWICE");
    redeclare_if_marked(e, symbol, IRC_OWN_FRAME_ATTR, "IRC_OWN_FRAME");
  }
}

// The module's main starts by running them, so it can do without the C compiler's help.
void irc_register_constructor(IrcEmitter *e, const IrcOp *function, bool has_main) {
  const IrcAttr *priority = irc_dictionary_get(function->discardable, IRC_CONSTRUCTOR_ATTR);
  if (!irc_attr_is(priority, IRC_ATTR_INTEGER)) return;
  if (!has_main) irc_note_requirement(e, IRC_NEEDS_CONSTRUCTORS);

  const char *name = irc_symbol_c_name(e, function);
  irc_put(e->out, "#if IRC_HAS_CONSTRUCTORS\n");
  irc_putf(e->out, "IRC_CONSTRUCTOR(%" PRId64 ") static void irc_call_%s(void) { %s(); }\n", irc_attr_int(priority),
           name, name);
  irc_put(e->out, "#endif\n");
}
