// Initialised data that holds the addresses of other symbols.
#include <inttypes.h>

#include "compiler/emit/emitter.h"

enum { LINE_LENGTH = 90, LEAST_HEXADECIMAL = 256 };

// A static array is written through `macro`.
static void put_head(IrcEmitter *e, const IrcOp *global, const char *macro) {
  const char *type = irc_low_global_constant(global) ? "const irc_word" : "irc_word";
  if (irc_is_static(e, global)) irc_putf(e->out, "%s(%s, ", macro, type);
  else irc_putf(e->out, "%s ", type);
  irc_putf(e->out, "%s[", irc_symbol_c_name(e, global));
  if (irc_low_global_initial_value(global)) irc_put_signed(e->out, irc_low_global_count(global));
  irc_put(e->out, irc_is_static(e, global) ? "])" : "]");
}

void irc_declare_words(IrcEmitter *e, const IrcOp *global) {
  if (!irc_is_static(e, global)) irc_putf(e->out, "extern %s", irc_linkage(e, global));
  put_head(e, global, "IRC_STATIC_DECLARE");
  irc_put(e->out, ";\n");
}

// The member of irc_word that takes the symbol's address.
static const char *designator_for(const IrcOp *symbol) {
  if (symbol->id != IRC_OP_LOW_GLOBAL) return ".function = (irc_function)";
  return irc_holds_words(symbol) && !irc_low_global_constant(symbol) ? ".reference = " : ".data = ";
}

static void put_word(IrcEmitter *e, const IrcOp *global, const IrcAttr *word) {
  if (word->kind == IRC_ATTR_SYMBOL) {
    const IrcOp *symbol = irc_lookup_symbol(e->ctx, global, word);
    irc_put(e->out, designator_for(symbol));
    irc_put(e->out, irc_symbol_c_name(e, symbol));
  } else if (word->kind == IRC_ATTR_STRING) {
    irc_put(e->out, ".data = ");
    irc_put_string_literal(e, word);
  } else if (irc_is_index(word->type) && irc_attr_int(word)) {
    irc_putf(e->out, ".reference = (irc_word *)(intptr_t)%" PRId64, irc_attr_int(word));
  } else {
    irc_putf(e->out, irc_attr_bits(word).low < LEAST_HEXADECIMAL ? "%" PRIu64 : "0x%" PRIX64, irc_attr_bits(word).low);
  }
}

void irc_define_words(IrcEmitter *e, const IrcOp *global) {
  IrcAttrs words = irc_low_global_initial_value(global)->items;
  size_t line_start = e->out->length;
  put_head(e, global, "IRC_STATIC_DEFINE");

  for (size_t i = 0; i < words.count; i++) {
    bool breaks_line = i && e->out->length - line_start > LINE_LENGTH;
    irc_put(e->out, !i ? " = {{" : breaks_line ? ",\n  {" : ", {");
    if (breaks_line) line_start = e->out->length;
    put_word(e, global, words.items[i]);
    irc_put_char(e->out, '}');
  }
  irc_put(e->out, "};\n");
}
