// A builder takes the op's operands, required attributes, successors, the number of its regions if that varies, and
// the result types that cannot be inferred. Once released it must not change, so when its row changes, a `builder`
// field keeps its list of parts, with `@types` for the result types; the row as it now is gives NAME_v2.
#include "compiler/opgen/write.h"

// In the patterns, $n is the part's name in C.
typedef struct {
  const char *view, *kind, *parameters, *arguments, *fields;
} Passing;

static const Passing PASSINGS[] = {
    {"value", "VALUES", "irc_value *$n", "$n", ".count = 1, .items = &$n"},
    {"values", "VALUES", "size_t $n_count, irc_value *const *$n", "$n_count, $n", ".count = $n_count, .items = $n"},
    {"successor", "SUCCESSOR", "irc_block *$n, size_t $n_count, irc_value *const *$n_operands",
     "$n, $n_count, $n_operands", ".blocks = &$n, .count = $n_count, .items = $n_operands"},
    {"cases", "CASES",
     "size_t $n_count, irc_block *const *$n, const size_t *$n_operand_counts, irc_value *const *$n_operands",
     "$n_count, $n, $n_operand_counts, $n_operands",
     ".count = $n_count, .blocks = $n, .counts = $n_operand_counts, .items = $n_operands"},
    {"regions", "REGIONS", "size_t $n_count", "$n_count", ".count = $n_count"},
    {"result", "RESULTS", "irc_type *result_type", "result_type", ".count = 1, .items = &result_type"},
    {"results", "RESULTS", "size_t result_count, irc_type *const *result_types", "result_count, result_types",
     ".count = result_count, .items = result_types"},
    {"attr", "ATTR", "irc_attr *$n", "$n", ".items = $n"},
    {"bool", "BOOL", "bool $n", "$n", ".items = &$n"},
    {"int", "INT", "int64_t $n", "$n", ".items = &$n"},
    {"ints", "INTS", "size_t $n_count, const int64_t *$n", "$n_count, $n", ".count = $n_count, .items = $n"},
    {"string", "STRING", "const char *$n", "$n", ".items = $n"},
    {"symbol_name", "STRING", "const char *$n", "$n", ".items = $n"},
    {"symbol", "SYMBOL", "const char *$n", "$n", ".items = $n"},
    {"enum", "ENUM", "const char *$n", "$n", ".items = $n"},
    {"type", "TYPE", "irc_type *$n", "$n", ".items = $n"},
};

// What the header's users, in C or C++, could not have as the name of a parameter.
static const char RESERVED[] =
    "point location and or not xor bool true false new delete this class template operator private public namespace "
    "default case switch const volatile signed unsigned int long short char float double register restrict inline "
    "complex imaginary linux unix errno stdin stdout stderr near far";

// A null part stands for the result types.
static const char *view_of(const Op *op, const Part *part) {
  if (!part) return has_one_result(op) ? "result" : "results";
  if (part->kind == OPERAND) return part->is_many ? "values" : "value";
  if (part->kind == SUCCESSOR) return part->is_many ? "cases" : "successor";
  if (part->kind == REGION) return "regions";
  if (row_is(part->rule, "enum")) return "enum";
  if (has_word(split(op->rows->arena, "symbol symbol_name", ' '), part->rule->name)) return part->rule->name;
  return field(part->rule, "view") ? field(part->rule, "view") : "attr";
}

static const Passing *passing_of(const Op *op, const Part *part) {
  for (size_t i = 0; i < IRC_COUNT(PASSINGS); i++)
    if (strcmp(PASSINGS[i].view, view_of(op, part)) == 0) return &PASSINGS[i];
  reject(op->row, "a builder cannot take a %s", view_of(op, part));
}

// The results are the operands that flow to them, or the tensors that the op updates.
static bool results_follow_operands(const Op *op) {
  IrcArena *arena = op->rows->arena;
  if (op->parts[RESULT].count != 1 || has_one_result(op)) return false;
  if (has_word(op->traits, "on_tensors") && strstr(field(op->row, "effects"), "write(")) return true;
  Words flows = field_items(arena, op->row, "flow", ',');
  for (size_t i = 0; i < flows.count; i++) {
    Words words = split(arena, flows.items[i], ' ');
    if (has_word(words, op->parts[RESULT].items[0].name) && find_part(op, words.items[0])->kind == OPERAND) return true;
  }
  return false;
}

static Words parts_of_row(const Op *op) {
  Words names = {0};
  static const PartKind order[] = {OPERAND, ATTR, SUCCESSOR, REGION};
  for (size_t i = 0; i < IRC_COUNT(order); i++) {
    for (size_t j = 0; j < op->parts[order[i]].count; j++) {
      const Part *part = &op->parts[order[i]].items[j];
      if (part->kind == ATTR ? !part->is_optional : part->kind != REGION || part->is_many)
        IRC_PUSH(op->rows->arena, &names, part->name);
    }
  }
  if (!results_are_inferred(op) && !results_follow_operands(op)) IRC_PUSH(op->rows->arena, &names, "@types");
  return names;
}

typedef struct {
  IrcText parameters, arguments, given;  // Each item of the first two follows ", ".
} Signature;

static void put_pattern(IrcText *out, const char *before, const char *pattern, const char *name) {
  for (irc_put(out, before); *pattern; pattern++) {
    if (*pattern == '$') irc_put(out, name);
    else irc_put_char(out, *pattern);
    pattern += *pattern == '$';
  }
}

static void add_part(Signature *signature, const Op *op, const char *word) {
  IrcArena *arena = op->rows->arena;
  const Part *part = strcmp(word, "@types") == 0 ? NULL : find_part(op, word);
  const Passing *passing = passing_of(op, part);
  const char *name = snake_case(arena, word), *integer = part && part->kind == ATTR ? field(part->rule, "of") : NULL;
  if (has_word(split(arena, RESERVED, ' '), name)) name = irc_format(arena, "%s_", name);
  put_pattern(&signature->parameters, ", ", passing->parameters, name);
  put_pattern(&signature->arguments, ", ", passing->arguments, name);
  irc_putf(&signature->given, "    {IRC_GIVEN_%s, %zu, %s", passing->kind, part ? part->index : 0,
           integer && strcmp(integer, "index") != 0 ? integer + strlen("i") : "0");
  put_pattern(&signature->given, ", ", passing->fields, name);
  irc_put(&signature->given, "},\n");
}

static void write_builder(IrcText *header, IrcText *source, const Op *op, size_t version, Words parts) {
  IrcArena *arena = op->rows->arena;
  Signature signature = {irc_text(arena->heap), irc_text(arena->heap), irc_text(arena->heap)};
  for (size_t i = 0; i < parts.count; i++) add_part(&signature, op, parts.items[i]);
  const char *parameters = irc_text_finish(&signature.parameters, arena).data;
  bool gives_value = has_one_result(op) && !op->parts[REGION].count;
  const char *type = gives_value ? "irc_value" : "irc_op";
  const char *name =
      irc_format(arena, "irc_build_%s%s", op->c_name, version > 1 ? irc_format(arena, "_v%zu", version) : "");
  const char *plain = irc_format(arena, "%s *%s(%s)", type, name, parts.count ? parameters + strlen(", ") : "void");
  const char *placed =
      irc_format(arena, "%s *%s_at(irc_insertion_point *point, irc_location *location%s)", type, name, parameters);
  irc_putf(header, "%s;\n%s;\n", plain, placed);
  irc_putf(source, "\n%s {\n  const IrcGiven given_parts[] = {\n%s    {0}};\n", placed,
           irc_text_finish(&signature.given, arena).data);
  irc_putf(source, "  irc_op *built_op = irc_api_build(point, location, &irc_%s_def, given_parts);\n", op->c_name);
  irc_putf(source, "  return %s;\n}\n", gives_value ? "irc_op_get_result(built_op, 0)" : "built_op");
  irc_putf(source, "%s { return %s_at(NULL, NULL%s); }\n", plain, name,
           irc_text_finish(&signature.arguments, arena).data);
}

static void write_builders(IrcText *header, IrcText *source, const Op *op) {
  size_t version = 1;
  irc_putf(header, "\n// %s: %s\n", op->row->name, field(op->row, "doc"));
  irc_putf(source, "\nextern const IrcOpDef irc_%s_def;", op->c_name);
  for (size_t i = 0; i < op->row->fields.count; i++)
    if (strcmp(op->row->fields.items[i].key, "builder") == 0)
      write_builder(header, source, op, version++, split(op->rows->arena, op->row->fields.items[i].value, ' '));
  write_builder(header, source, op, version, parts_of_row(op));
}

void write_api(IrcText *header, IrcText *source, Ops ops) {
  irc_put(header,
          "\n// The builders. " GENERATED_NOTICE
          "\n// Each takes its insertion point and location from the stack. Its _at form does so only for a null one."
          "\n#ifndef IRC_IRC_BUILDERS_H\n#define IRC_IRC_BUILDERS_H\n\nIRC_DETAIL_BEGIN_EXPORTS\n");
  irc_put(source, "// " GENERATED_NOTICE "\n#include \"compiler/api/build.h\"\n#include \"irc/irc.h\"\n");
  for (size_t i = 0; i < ops.count; i++) write_builders(header, source, &ops.items[i]);
  irc_put(header, "\nIRC_DETAIL_END_EXPORTS\n\n#endif\n");
}
