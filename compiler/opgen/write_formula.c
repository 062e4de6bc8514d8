// Compiles the `computes` and `starts` fields of a row for the stack machine of ir/formula.h.
#include <stdlib.h>

#include "compiler/opgen/write.h"

typedef struct {
  const Rows *rows;
  Ops ops;
  const Row *row;
  const Op *op;  // Null for a function.
  IrcArena *arena;
  SharedArrays *arrays;
  const char *at;
  Words parameters, locals;
  size_t parameter_count;  // As many as have names, or as the last `inN` needs.
  Words code;
} Compiler;

static const char KINDS[] = "bool signed unsigned narrow f32 f64 complex integer float";

// From the loosest to the tightest. Each operator is followed by its function, and comes before its own prefixes.
static const char *const OPERATORS[] = {
    "| or",
    "^ xor",
    "& and",
    "== eq != ne",
    "<= le >= ge < lt > gt",
    "<< shl >> shr",
    "+ add - sub",
    "* mul / div % rem",
};

// Scanning.

static bool looking_at(Compiler *c, const char *text) {
  c->at += strspn(c->at, " ");
  return irc_str_starts_with(irc_str(c->at), text);
}

static bool accept(Compiler *c, const char *text) {
  bool found = looking_at(c, text);
  if (found) c->at += strlen(text);
  return found;
}

static void expect(Compiler *c, const char *text) {
  if (!accept(c, text)) reject(c->row, "expected '%s' in the formula at: %s", text, c->at);
}

// Empty if there is none.
static const char *read_name(Compiler *c) {
  c->at += strspn(c->at, " ");
  const char *start = c->at;
  while (irc_is_word_char(*c->at) || *c->at == '.') c->at++;
  return irc_str_copy(c->arena, irc_str_n(start, (size_t)(c->at - start))).data;
}

// Reads `name =`, and gives the name. Gives null, having read nothing, if something else comes next.
static const char *read_assignee(Compiler *c) {
  const char *start = c->at, *name = read_name(c);
  if (*name && !looking_at(c, "==") && accept(c, "=")) return name;
  c->at = start;
  return NULL;
}

// The cases in `a|b`, as a bit for each.
static uint64_t read_cases(Compiler *c, const Row *enumeration) {
  Words cases = enum_cases(c->arena, enumeration);
  uint64_t mask = 0;
  do {
    const char *name = read_name(c);
    if (!has_word(cases, name)) reject(c->row, "%s has no case '%s'", enumeration->name, name);
    mask |= UINT64_C(1) << position_of(cases, name);
  } while (accept(c, "|"));
  return mask;
}

// Names.

static const Op *op_named(const Compiler *c, const char *name) {
  for (size_t i = 0; i < c->ops.count; i++)
    if (strcmp(c->ops.items[i].row->name, name) == 0) return &c->ops.items[i];
  return NULL;
}

static const Part *enum_named(const Compiler *c, const Op *op, const char *name) {
  const Part *part = op ? find_part(op, name) : NULL;
  if (!part || part->kind != ATTR || !row_is(part->rule, "enum")) reject(c->row, "'%s' is not an enum of an op", name);
  return part;
}

// SIZE_MAX if it is not a parameter.
static size_t parameter_named(Compiler *c, const char *name) {
  if (has_word(c->parameters, name)) return position_of(c->parameters, name);
  if (!c->op || !irc_str_starts_with(irc_str(name), "in") || !irc_is_digit(name[2])) return SIZE_MAX;
  size_t position = strtoul(name + 2, NULL, 10);
  c->parameter_count = irc_max(c->parameter_count, position + 1);
  return position;
}

// A dialect's own function hides the common one of its name, except from itself.
static const Row *function_named(const Compiler *c, const char *name) {
  const Row *own = find_row(c->rows, "function", irc_format(c->arena, "%s.%s", c->row->dialect, name));
  return own && own != c->row ? own : find_row(c->rows, "function", name);
}

// An op that is gone before there are scalar ops to build stands for its formula.
static bool is_inlined(const Op *op) {
  return field(op->row, "computes") && has_word(split(op->rows->arena, "front_ends named_ops", ' '), level_of(op));
}

static const char *formula_of(const Compiler *c, const Row *row) {
  return irc_format(c->arena, "&irc_%s_computes", snake_case(c->arena, row->name));
}

// Expressions.

IRC_PRINTF(2) static void emit(Compiler *c, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  IRC_PUSH(c->arena, &c->code, irc_vformat(c->arena, format, arguments));
  va_end(arguments);
}

static void emit_function_call(Compiler *c, const char *name, size_t count) {
  const Row *function = function_named(c, name);
  if (!function) reject(c->row, "there is no function '%s'", name);
  if (field_items(c->arena, function, "takes", ',').count != count)
    reject(c->row, "%s does not take %zu arguments", name, count);
  emit(c, "CALL_FORMULA, .count = %zu, .formula = %s", count, formula_of(c, function));
}

static void read_expression(Compiler *c);

// `name = case` or `name = bit|bit`, after the name and the sign.
static const char *read_setting(Compiler *c, const Op *op, const char *name) {
  const Part *attr = enum_named(c, op, name);
  if (field(attr->rule, "bits"))
    return irc_format(c->arena, "{%zu, %llu}", attr->index, (unsigned long long)read_cases(c, attr->rule));
  return irc_format(c->arena, "{%zu, IRC_%s_%s}", attr->index, upper_case(c->arena, attr->rule->name),
                    upper_case(c->arena, read_name(c)));
}

// Up to the closing parenthesis. Gives the number of arguments, and appends the settings of `op`.
static size_t read_arguments(Compiler *c, const Op *op, Words *settings) {
  size_t count = 0;
  for (bool is_first = true; !accept(c, ")"); is_first = false) {
    if (!is_first) expect(c, ",");
    const char *setting = read_assignee(c);
    if (setting) IRC_PUSH(c->arena, settings, read_setting(c, op, setting));
    else read_expression(c);
    count += !setting;
  }
  return count;
}

static void read_call(Compiler *c, const char *name) {
  const Op *op = op_named(c, name);
  Words settings = {0};
  size_t count = read_arguments(c, op, &settings);

  if (irc_str_starts_with(irc_str(name), "irc_")) {
    emit(c, "CALL_RUNTIME, .count = %zu, .name = \"%s\"", count, name);
  } else if (!op) {
    emit_function_call(c, name, count);
  } else if (count != op->parts[OPERAND].count) {
    reject(c->row, "%s does not take %zu operands", name, count);
  } else if (is_inlined(op)) {
    if (strchr(field(op->row, "computes"), '$')) reject(c->row, "%s needs attributes of its own", name);
    emit(c, "CALL_FORMULA, .count = %zu, .formula = %s", count, formula_of(c, op->row));
  } else {
    if (!has_one_result(op) || !results_are_inferred(op)) reject(c->row, "the row of %s does not give its type", name);
    emit(c, "CALL_OP, .count = %zu, .op = &irc_%s_def, .setting_count = %zu, .settings = %s", count, op->c_name,
         settings.count, c_array(c->arena, "IrcSetting", settings));
  }
}

// `$kind(...)` calls the function, or the dialect's op, that has the name of the enum's case.
static void read_chosen_call(Compiler *c, const Part *attr) {
  Words choices = enum_cases(c->arena, attr->rule);
  for (size_t i = 0; i < choices.count; i++) {
    const Op *op = op_named(c, irc_format(c->arena, "%s.%s", c->row->dialect, choices.items[i]));
    const Row *function = op && is_inlined(op) ? op->row : function_named(c, snake_case(c->arena, choices.items[i]));
    if (!function) reject(c->row, "there is no function '%s'", choices.items[i]);
    choices.items[i] = formula_of(c, function);
  }

  size_t count = accept(c, "inputs)") ? 0 : read_arguments(c, NULL, &(Words){0});
  emit(c, "CALL_CHOSEN, .count = %zu, .number = %zu, .choices = %s", count, attr->index,
       c_array(c->arena, "IrcFormula *const", choices));
}

static void read_attr(Compiler *c) {
  const char *name = read_name(c);
  if (!c->op) reject(c->row, "a function has no attributes");
  if (accept(c, "(")) read_chosen_call(c, enum_named(c, c->op, name));
  else emit(c, "PUSH_ATTR, .number = %zu", find_part(c->op, name)->index);
}

static void read_number(Compiler *c) {
  char *end_of_integer, *end;
  strtoll(c->at, &end_of_integer, 0);
  strtod(c->at, &end);
  emit(c, end == end_of_integer ? "PUSH_INTEGER, .number = %.*s" : "PUSH_REAL, .real = %.*s", (int)(end - c->at),
       c->at);
  c->at = end;
}

static void read_variable(Compiler *c, const char *name) {
  bool is_type = *name && strchr("fiu", name[0]) && irc_is_digit(name[1]);
  size_t parameter = parameter_named(c, name);
  if (has_word(c->locals, name)) emit(c, "PUSH_LOCAL, .number = %zu", position_of(c->locals, name));
  else if (parameter != SIZE_MAX) emit(c, "PUSH_PARAMETER, .number = %zu", parameter);
  else if (strcmp(name, "out") == 0 || strcmp(name, "result") == 0) emit(c, "PUSH_%s", upper_case(c->arena, name));
  else if (strcmp(name, "inf") == 0) emit(c, "PUSH_REAL, .real = INFINITY");
  else if (strcmp(name, "nan") == 0) emit(c, "PUSH_REAL, .real = NAN");
  else if (!is_type) reject(c->row, "unknown name '%s' in the formula, before: %s", name, c->at);
  else
    emit(c, "PUSH_ZERO, .count = IRC_KIND_%s, .number = %s",
         name[0] == 'f'   ? "FLOAT"
         : name[0] == 'i' ? "SIGNED"
                          : "UNSIGNED",
         name + 1);
}

static void read_operand(Compiler *c) {
  bool is_negated = looking_at(c, "-");
  if (irc_is_digit(c->at[is_negated])) {
    read_number(c);
  } else if (accept(c, "-") || accept(c, "~")) {
    read_operand(c);
    emit_function_call(c, is_negated ? "neg" : "not", 1);
  } else if (accept(c, "(")) {
    read_expression(c);
    expect(c, ")");
  } else if (accept(c, "$")) {
    read_attr(c);
  } else {
    const char *name = read_name(c);
    (accept(c, "(") ? read_call : read_variable)(c, name);
  }
}

// The function of the operator that comes next, if it has that precedence.
static const char *read_operator(Compiler *c, size_t precedence) {
  Words words = split(c->arena, OPERATORS[precedence], ' ');
  for (size_t i = 0; i < words.count; i += 2)
    if (accept(c, words.items[i])) return words.items[i + 1];
  return NULL;
}

static void read_binary(Compiler *c, size_t precedence) {
  if (precedence == IRC_COUNT(OPERATORS)) {
    read_operand(c);
    return;
  }

  read_binary(c, precedence + 1);
  for (const char *function; (function = read_operator(c, precedence));) {
    read_binary(c, precedence + 1);
    emit_function_call(c, function, 2);
  }
}

static void read_expression(Compiler *c) {
  read_binary(c, 0);
  if (!accept(c, "?")) return;
  read_expression(c);
  expect(c, ":");
  read_expression(c);
  emit_function_call(c, "select", 3);
}

// Clauses.

static const char *read_kinds(Compiler *c) {
  const char *mask = "0";
  do {
    const char *kind = read_name(c);
    if (!has_word(split(c->arena, KINDS, ' '), kind)) reject(c->row, "'%s' is not a kind of number", kind);
    mask = irc_format(c->arena, "%s | IRC_KIND_%s", mask, upper_case(c->arena, kind));
  } while (accept(c, "|"));
  return mask;
}

// `KINDS` of the first parameter, or `NAME is KINDS`, or `$NAME is CASES`.
static const char *read_guard(Compiler *c) {
  if (accept(c, "$")) {
    const Part *attr = enum_named(c, c->op, read_name(c));
    expect(c, "is ");
    return irc_format(c->arena, "{IRC_PUSH_ATTR, %zu, %llu}", attr->index,
                      (unsigned long long)read_cases(c, attr->rule));
  }

  const char *start = c->at, *name = read_name(c);
  if (!accept(c, "is ")) {
    c->at = start;
    return irc_format(c->arena, "{IRC_PUSH_PARAMETER, 0, %s}", read_kinds(c));
  }
  if (strcmp(name, "result") == 0) return irc_format(c->arena, "{IRC_PUSH_RESULT, 0, %s}", read_kinds(c));
  if (parameter_named(c, name) == SIZE_MAX) reject(c->row, "there is no parameter '%s'", name);
  return irc_format(c->arena, "{IRC_PUSH_PARAMETER, %zu, %s}", parameter_named(c, name), read_kinds(c));
}

// `[GUARD, ...:] [NAME = EXPRESSION; ...] EXPRESSION`
static const char *read_clause(Compiler *c, const char *text) {
  Words guards = {0};
  c->at = text;
  c->locals = c->code = guards;

  // The colon of a conditional follows its question mark.
  if (text[strcspn(text, ":?")] == ':') {
    do IRC_PUSH(c->arena, &guards, read_guard(c));
    while (accept(c, ","));
    expect(c, ":");
  }

  for (const char *local; (local = read_assignee(c));) {
    read_expression(c);
    expect(c, ";");
    if (has_word(c->locals, local)) reject(c->row, "'%s' is assigned twice", local);
    IRC_PUSH(c->arena, &c->locals, local);
  }
  read_expression(c);
  if (*c->at) reject(c->row, "expected the end of the formula at: %s", c->at);

  IrcText code = irc_text(c->arena->heap);
  for (size_t i = 0; i < c->code.count; i++) irc_putf(&code, "    {.opcode = IRC_%s},\n", c->code.items[i]);
  return irc_format(c->arena, "\n  {%zu, %s, %zu, %s}", guards.count, c_array(c->arena, "IrcGuard", guards),
                    c->code.count, shared_array(c->arrays, "IrcInstruction", irc_text_finish(&code, c->arena).data));
}

// An op's operands have their names if each group is one operand. Otherwise they are in0, in1 and so on.
static Words parameters_of(IrcArena *arena, const Row *row, const Op *op) {
  if (!op) return field_items(arena, row, "takes", ',');
  Words names = {0};
  for (size_t i = 0; !has_word(op->traits, "on_tensors") && i < op->parts[OPERAND].count; i++) {
    const Part *group = &op->parts[OPERAND].items[i];
    if (group->is_many || group->is_optional) break;
    IRC_PUSH(arena, &names, group->name);
  }
  return names;
}

static void write_formula(Compiler c, const char *key) {
  IrcText *out = c.arrays->out;
  const char *name = snake_case(c.arena, c.row->name);
  c.parameters = parameters_of(c.arena, c.row, c.op);
  c.parameter_count = c.parameters.count;

  Words clauses = last_fields(c.arena, c.row, key);
  for (size_t i = 0; i < clauses.count; i++) clauses.items[i] = read_clause(&c, clauses.items[i]);
  irc_putf(out, "const IrcFormula irc_%s_%s = {\"%s\", %zu, %zu, %s, ", name, key, c.row->name, c.parameter_count,
           clauses.count, c_array(c.arena, "IrcClause", clauses));
  if (clauses.count) irc_put(out, "NULL};\n");
  else irc_putf(out, "irc_%s_builtin};\n", name);
}

void write_formulas(SharedArrays *arrays, const Rows *rows, Ops ops) {
  for (size_t i = 0; i < rows->rows.count; i++) {
    const Row *row = rows->rows.items[i];
    Compiler c = {rows, ops, row, .arena = rows->arena, .arrays = arrays};
    if (row_is(row, "op")) c.op = op_named(&c, row->name);
    if (row_is(row, "function") || (c.op && field(row, "computes"))) write_formula(c, "computes");
    if (c.op && field(row, "starts")) write_formula(c, "starts");
  }
}
