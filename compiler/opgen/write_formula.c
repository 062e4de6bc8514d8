// Turns the `indexing` and `computes` fields of a row into an IrcFormula. ir/formula.h gives their notation.
#include "compiler/opgen/write.h"

static size_t position_of(Words words, const char *word) {
  size_t at = 0;
  while (at < words.count && strcmp(words.items[at], word) != 0) at++;
  return at;
}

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

static void write_indexing(IrcText *out, const Op *op, const char *indexing) {
  IrcArena *arena = op->rows->arena;
  const char *colon = strchr(indexing, ':'), *arrow = strstr(indexing, "->");
  if (!colon || !arrow || arrow < colon) reject(op->row, "expected LOOPS: INPUT, ... -> OUTPUT");
  Words loops = split(arena, irc_str_copy(arena, irc_str_n(indexing, (size_t)(colon - indexing))).data, ' ');
  size_t count = 1;
  irc_put(out, "    .operands = (const IrcSubscripts[]){\n");
  for (IrcStr rest = irc_str_n(colon + 1, (size_t)(arrow - colon - 1)); rest.length; count++)
    write_subscripts(out, op, loops, irc_str_split(&rest, ','));
  write_subscripts(out, op, loops, irc_str(arrow + 2));
  irc_putf(out, "    },\n    .loop_count = %zu, .operand_count = %zu,\n", loops.count, count);
}

static const char *step_for(const Op *op, const char *word) {
  IrcArena *arena = op->rows->arena;
  Words functions = field_items(arena, find_row(op->rows, "enum", "elementwise_kind"), "cases", ' ');
  if (has_word(functions, word)) return irc_format(arena, "CALL, %zu", position_of(functions, word));
  if (irc_is_digit(word[0])) return irc_format(arena, "%s, %s", strchr(word, '.') ? "F64" : "I32", word);
  size_t letters = strspn(word, "abcdefghijklmnopqrstuvwxyz");
  const char *name = upper_case(arena, word);
  return irc_is_digit(word[letters]) ? irc_format(arena, "%.*s, %s", (int)letters, name, word + letters)
                                     : irc_format(arena, "%s, 0", name);
}

// A call waits for its closing parenthesis, which puts it after its arguments.
static void write_steps(IrcText *out, const Op *op, const char *text) {
  IrcArena *arena = op->rows->arena;
  Words steps = {0}, waiting = {0};
  for (const char *at = text; *at; at += strspn(at, " ,(")) {
    size_t length = strcspn(at, " ,()");
    if (!length && !waiting.count) reject(op->row, "unbalanced parentheses in: %s", text);
    const char *step = length ? step_for(op, irc_str_copy(arena, irc_str_n(at, length)).data) : IRC_POP(&waiting);
    IRC_PUSH(arena, at[length] == '(' ? &waiting : &steps, step);
    at += irc_max(length, 1);
  }
  if (waiting.count) reject(op->row, "unbalanced parentheses in: %s", text);
  irc_putf(out, "    .step_count = %zu, .steps = (const IrcFormulaStep[]){", steps.count);
  for (size_t i = 0; i < steps.count; i++) irc_putf(out, "{IRC_STEP_%s}, ", steps.items[i]);
  irc_put(out, "},\n");
}

void write_formula(IrcText *out, const Op *op) {
  const char *indexing = field(op->row, "indexing"), *computes = field(op->row, "computes");
  if (!computes) return;
  irc_put(out, "  .formula = &(const IrcFormula){\n");
  if (indexing) write_indexing(out, op, indexing);
  write_steps(out, op, computes);
  irc_put(out, "  },\n");
}
