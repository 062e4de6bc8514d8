// Turns a format, in MLIR's notation, into an array of IrcFormatItem.
#include "compiler/opgen/op.h"

typedef struct {
  Op *op;
  IrcArena *arena;
  const char *at;
  Words items;
  const Part *last_part;  // What a `^` would make the anchor.
  bool has_attr_dict;
} Compiler;

static bool accept(Compiler *c, const char *text) {
  c->at += strspn(c->at, " ");
  bool found = irc_str_starts_with(irc_str(c->at), text);
  if (found) c->at += strlen(text);
  return found;
}

static void expect(Compiler *c, const char *text) {
  if (!accept(c, text)) reject(c->op->row, "expected '%s' in the format at: %s", text, c->at);
}

static const char *take(Compiler *c, size_t length) {
  c->at += length;
  return irc_str_copy(c->arena, (IrcStr){c->at - length, length}).data;
}

static const char *read_word(Compiler *c) {
  size_t length = 0;
  while (irc_is_word_char(c->at[length])) length++;
  return take(c, length);
}

static const char *read_slot(Compiler *c, bool is_written) {
  if (accept(c, "operands")) {
    Parts operands = c->op->parts[OPERAND];
    for (size_t i = 0; is_written && i < operands.count; i++) operands.items[i].is_in_format = true;
    return "{IRC_SLOT_OPERAND, IRC_ALL_GROUPS}";
  }
  if (accept(c, "results")) return "{IRC_SLOT_RESULT, IRC_ALL_GROUPS}";
  expect(c, "$");
  Part *part = find_part(c->op, read_word(c));
  part->is_in_format = part->is_in_format || is_written;
  c->last_part = part;
  return slot_of(c->op, part);
}

// The arguments up to the closing parenthesis.
static const char *read_slots(Compiler *c, bool are_written) {
  const char *slots = "";
  do slots = irc_format(c->arena, "%s%s, ", slots, read_slot(c, are_written));
  while (accept(c, ","));
  expect(c, ")");
  return irc_format(c->arena, ".arguments = (const IrcSlot[]){%s{IRC_SLOT_NONE, 0}}", slots);
}

static const char *read_directive(Compiler *c) {
  const char *name = read_word(c);
  expect(c, ">(");
  IRC_PUSH(c->arena, &c->op->directives, name);
  return irc_format(c->arena, "CUSTOM, %s, .parse = irc_parse_%s, .print = irc_print_%s", read_slots(c, true), name,
                    name);
}

static const char *read_call(Compiler *c, const char *kind, bool is_written) {
  const char *slot = read_slot(c, is_written);
  expect(c, ")");
  return irc_format(c->arena, "%s, .slot = %s", kind, slot);
}

static const char *read_simple_item(Compiler *c) {
  if (accept(c, "`")) {
    const char *text = take(c, strcspn(c->at, "`"));
    expect(c, "`");
    return irc_format(c->arena, "LITERAL, .text = \"%s\"", text);
  }
  if (accept(c, "attr-dict")) {
    c->has_attr_dict = true;
    return accept(c, "-with-keyword") ? "ATTR_DICT, .text = \"attributes\"" : "ATTR_DICT";
  }
  if (accept(c, "type(")) return read_call(c, "TYPE", false);
  if (accept(c, "headless(")) return read_call(c, "HEADLESS_REGION", true);
  if (accept(c, "functional-type(")) return irc_format(c->arena, "FUNCTION_TYPE, %s", read_slots(c, false));
  if (accept(c, "custom<")) return read_directive(c);
  return irc_format(c->arena, "SLOT, .slot = %s", read_slot(c, true));
}

static void read_item(Compiler *c) {
  bool is_group = accept(c, "(");
  const char *item = is_group ? NULL : read_simple_item(c);
  IRC_PUSH(c->arena, &c->items, item);
  if (!is_group) return;
  size_t start = c->items.count;
  const Part *anchor = NULL;
  while (!accept(c, ")?")) {
    read_item(c);
    if (accept(c, "^")) anchor = c->last_part;
  }
  if (!anchor) reject(c->op->row, "an optional group of the format needs an anchor (^)");
  c->items.items[start - 1] =
      irc_format(c->arena, "OPTIONAL, .slot = %s, .length = %zu", slot_of(c->op, anchor), c->items.count - start);
}

static void check_coverage(const Compiler *c) {
  static const PartKind written[] = {OPERAND, REGION, SUCCESSOR};
  if (!c->has_attr_dict) reject(c->op->row, "the format needs an attr-dict");
  for (size_t kind = 0; kind < IRC_COUNT(written); kind++) {
    Parts parts = c->op->parts[written[kind]];
    for (size_t i = 0; i < parts.count; i++)
      if (!parts.items[i].is_in_format) reject(c->op->row, "the format leaves out '%s'", parts.items[i].name);
  }
}

void compile_format(Op *op) {
  Compiler c = {.op = op, .arena = op->rows->arena, .at = field(op->row, "format")};
  while (*c.at) read_item(&c);
  check_coverage(&c);
  IrcText text = irc_text(c.arena->heap);
  for (size_t i = 0; i < c.items.count; i++) irc_putf(&text, "    {.kind = IRC_FORMAT_%s},\n", c.items.items[i]);
  irc_put(&text, "    {.kind = IRC_FORMAT_END},\n");
  op->format = irc_text_finish(&text, c.arena).data;
}
