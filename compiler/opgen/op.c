#include "compiler/opgen/op.h"

static const char *const PART_KEYS[PART_KINDS] = {"in", "out", "attr", "region", "successor"};

Part *find_part(const Op *op, const char *name) {
  for (size_t kind = 0; kind < PART_KINDS; kind++)
    for (size_t i = 0; i < op->parts[kind].count; i++)
      if (strcmp(op->parts[kind].items[i].name, name) == 0) return &op->parts[kind].items[i];
  reject(op->row, "%s has no part named '%s'", op->row->name, name);
}

const char *slot_of(const Op *op, const Part *part) {
  static const char *const kinds[PART_KINDS] = {"OPERAND", "RESULT", "ATTR", "REGION", "SUCCESSOR"};
  return irc_format(op->rows->arena, "{IRC_SLOT_%s, %zu}", kinds[part->kind], part->index);
}

// `fold` is named after the op or family that lists it, and `fold=NAME` is irc_NAME_fold.
const char *row_hook(IrcArena *arena, const Row *row, const char *known, const char *hook) {
  for (size_t i = row->fields.count; i--;) {
    Field hooks = row->fields.items[i];
    Words words = strcmp(hooks.key, "hooks") == 0 ? split(arena, hooks.value, ' ') : (Words){0};
    for (size_t j = 0; j < words.count; j++) {
      Words sides = split(arena, words.items[j], '=');
      if (!has_word(split(arena, known, ' '), sides.items[0])) reject(hooks.row, "unknown hook '%s'", sides.items[0]);
      if (strcmp(sides.items[0], hook) != 0) continue;

      const char *owner = sides.count > 1 ? sides.items[1] : snake_case(arena, hooks.row->name);
      return irc_format(arena, "irc_%s_%s", owner, hook);
    }
  }
  return NULL;
}

const char *hook_name(const Op *op, const char *hook) {
  const char *name = row_hook(op->rows->arena, op->row, OP_HOOKS, hook);
  if (name) return name;
  return strcmp(hook, "loops") == 0 && has_word(op->traits, "elementwise") ? "irc_pointwise_loops" : NULL;
}

const char *level_of(const Op *op) {
  const char *own = field(op->row, "level"), *usual = field(find_row(op->rows, "dialect", op->row->dialect), "level");
  return own ? own : usual ? usual : "scalars";
}

bool results_are_inferred(const Op *op) {
  for (size_t i = 0; i < op->parts[RESULT].count; i++) {
    const Part *result = &op->parts[RESULT].items[i];
    bool is_fixed =
        row_is(result->rule, "type") || (row_is(result->rule, "deftype") && !field(result->rule, "members"));
    if (result->is_many || result->is_optional ||
        !(is_fixed || (result->source && find_part(op, result->source)->kind != RESULT)))
      return false;
  }
  return true;
}

bool has_one_result(const Op *op) {
  Parts results = op->parts[RESULT];
  return results.count == 1 && !results.items[0].is_many && !results.items[0].is_optional;
}

// `rule`, `rule?`, `rule...`, or the same with `relation(source)`.
static void read_group(const Op *op, Part *part) {
  IrcArena *arena = op->rows->arena;
  IrcStr rest = irc_str(part->text);
  part->is_many = irc_str_ends_with(rest, "...");
  part->is_optional = irc_str_ends_with(rest, "?");
  rest.length -= part->is_many ? 3 : part->is_optional;
  const char *name = irc_str_copy(arena, irc_str_split(&rest, '(')).data;
  if (rest.length) part->source = irc_str_copy(arena, irc_str_split(&rest, ')')).data;
  part->rule = find_row(op->rows, part->source ? "relation" : "constraint type deftype", name);
}

// `[optional] [discardable] rule [= case]`
static void read_attr(const Op *op, Part *part) {
  Words words = part->words;
  if (has_word(words, "=")) {
    part->default_case = IRC_POP(&words);
    words.count--;
  }
  part->rule = words.count ? find_row(op->rows, "attribute enum defattr", IRC_LAST(words)) : NULL;
  part->is_optional = part->default_case || has_word(words, "optional") || has_word(words, "unit");
}

static void read_parts(Op *op, PartKind kind, const char *key) {
  IrcArena *arena = op->rows->arena;
  Words items = field_items(arena, op->row, key, ',');
  for (size_t i = 0; i < items.count; i++) {
    Words sides = split(arena, items.items[i], ':');
    Part part = {.kind = kind, .index = i, .name = sides.items[0], .text = sides.count > 1 ? sides.items[1] : ""};
    part.words = split(arena, part.text, ' ');
    if (kind == ATTR) read_attr(op, &part);
    else if (kind == OPERAND || kind == RESULT) read_group(op, &part);
    else part.is_many = kind == REGION ? has_word(part.words, "many") : part.words.count > 0;
    if (kind <= ATTR && !part.rule) reject(op->row, "no rule has been declared for '%s'", items.items[i]);
    IRC_PUSH(arena, &op->parts[kind], part);
  }
}

// Passes find these attributes by position.
static void require_attrs(const Op *op, const char *trait, const char *names) {
  Words wanted = split(op->rows->arena, names, ' ');
  for (size_t i = 0; has_word(op->traits, trait) && i < wanted.count; i++)
    if (i >= op->parts[ATTR].count || strcmp(op->parts[ATTR].items[i].name, wanted.items[i]) != 0)
      reject(op->row, "the attributes of a %s must begin with: %s", trait, names);
}

static void check_op(const Op *op) {
  Words keys = split(op->rows->arena,
                     "doc in out attr region successor flow traits effects borrows format hooks parent like libm "
                     "default_dialect level "
                     "indexing computes starts",
                     ' ');
  for (size_t i = 0; i < op->row->fields.count; i++)
    if (!has_word(keys, op->row->fields.items[i].key))
      reject(op->row, "unknown field '%s'", op->row->fields.items[i].key);
  if (!field(op->row, "doc")) reject(op->row, "%s needs a doc", op->row->name);
  size_t variable_results = 0;
  for (size_t i = 0; i < op->parts[RESULT].count; i++)
    variable_results += op->parts[RESULT].items[i].is_many || op->parts[RESULT].items[i].is_optional;
  if (variable_results > 1) reject(op->row, "only one result group may be variable");
  require_attrs(op, "symbol", "sym_name sym_visibility");
  require_attrs(op, "function", "sym_name sym_visibility function_type arg_attrs res_attrs");
  require_attrs(op, "call", "callee");
}

Op read_defattr(const Rows *rows, const Row *row) {
  Op op = {.rows = rows, .row = row, .c_name = irc_format(rows->arena, "%s_attr", snake_case(rows->arena, row->name))};
  read_parts(&op, ATTR, "fields");
  return op;
}

Ops read_ops(const Rows *rows) {
  Ops ops = {0};
  for (size_t i = 0; i < rows->rows.count; i++) {
    const Row *row = rows->rows.items[i];
    if (!row_is(row, "op")) continue;
    Op op = {.rows = rows, .row = row, .c_name = snake_case(rows->arena, row->name)};
    op.traits = field_items(rows->arena, row, "traits", ' ');
    for (PartKind kind = OPERAND; kind < PART_KINDS; kind++) read_parts(&op, kind, PART_KEYS[kind]);
    check_op(&op);
    if (field(row, "format")) compile_format(&op);
    IRC_PUSH(rows->arena, &ops, op);
  }
  return ops;
}
