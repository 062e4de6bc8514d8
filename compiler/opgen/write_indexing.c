// Turns the `indexing` field of a named linalg op into an IrcIndexing. ir/op_def.h gives the notation.
#include "compiler/opgen/write.h"

static size_t loop_named(const Op *op, Words loops, const char *name) {
  if (!has_word(loops, name)) reject(op->row, "there is no loop '%s'", name);
  return position_of(loops, name);
}

static void write_subscripts(IrcText *out, const Op *op, Words loops, IrcStr text) {
  IrcArena *arena = op->rows->arena;
  Words subscripts = split(arena, irc_str_copy(arena, text).data, ' ');
  irc_putf(out, "      {%zu, %s", subscripts.count, subscripts.count ? "(const IrcSubscript[]){" : "NULL");
  for (size_t i = 0; i < subscripts.count; i++) {
    Words terms = split(arena, subscripts.items[i], '+');
    irc_putf(out, "{%zu, %d, %zu}, ", loop_named(op, loops, terms.items[0]), terms.count > 1,
             loop_named(op, loops, IRC_LAST(terms)));
  }
  irc_put(out, subscripts.count ? "}},\n" : "},\n");
}

void write_indexing(IrcText *out, const Op *op) {
  const char *indexing = field(op->row, "indexing");
  if (!indexing) return;

  IrcArena *arena = op->rows->arena;
  const char *colon = strchr(indexing, ':'), *arrow = strstr(indexing, "->");
  if (!colon || !arrow || arrow < colon) reject(op->row, "expected LOOPS: INPUT, ... -> OUTPUT");
  Words loops = split(arena, irc_str_copy(arena, irc_str_n(indexing, (size_t)(colon - indexing))).data, ' ');
  size_t count = 1;
  irc_put(out, "  .indexing = &(const IrcIndexing){\n    .operands = (const IrcSubscripts[]){\n");
  for (IrcStr rest = irc_str_n(colon + 1, (size_t)(arrow - colon - 1)); rest.length; count++)
    write_subscripts(out, op, loops, irc_str_split(&rest, ','));
  write_subscripts(out, op, loops, irc_str(arrow + 2));
  irc_putf(out, "    },\n    .loop_count = %zu, .operand_count = %zu,\n  },\n", loops.count, count);
}
