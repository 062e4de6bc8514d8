// Writes the builders that builders.h lists. Each gives its parameters to irc_api_build(), with their places in the
// row.
#include "compiler/opgen/builders.h"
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

static void write_builder(IrcText *header, IrcText *source, const Op *op, const Builder *builder) {
  IrcArena *arena = op->rows->arena;
  Words parts = split(arena, builder->parts, ' ');
  Signature signature = {irc_text(arena->heap), irc_text(arena->heap), irc_text(arena->heap)};
  for (size_t i = 0; i < parts.count; i++) add_part(&signature, op, parts.items[i]);

  const char *parameters = irc_text_finish(&signature.parameters, arena).data;
  bool gives_value = has_one_result(op) && !op->parts[REGION].count;
  const char *type = gives_value ? "irc_value" : "irc_op";
  const char *name = irc_format(arena, "irc_build_%s", op->c_name);
  const char *plain = irc_format(arena, "%s *%s(%s)", type, name, parts.count ? parameters + strlen(", ") : "void");
  const char *placed =
      irc_format(arena, "%s *%s_at(irc_insertion_point *point, irc_location *location%s)", type, name, parameters);

  irc_putf(header, "\n// %s: %s\n%s;\n%s;\n", op->row->name, field(op->row, "doc"), plain, placed);

  irc_putf(source, "\nextern const IrcOpDef irc_%s_def;", op->c_name);
  irc_putf(source, "\n%s {\n  const IrcGiven given_parts[] = {\n%s    {0}};\n", placed,
           irc_text_finish(&signature.given, arena).data);
  irc_putf(source, "  irc_op *built_op = irc_api_build(point, location, &irc_%s_def, given_parts);\n", op->c_name);
  irc_putf(source, "  return %s;\n}\n", gives_value ? "irc_op_get_result(built_op, 0)" : "built_op");
  irc_putf(source, "%s { return %s_at(NULL, NULL%s); }\n", plain, name,
           irc_text_finish(&signature.arguments, arena).data);
}

static const Builder *builder_of(const Op *op) {
  for (const Builder *builder = BUILDERS; builder->op; builder++)
    if (strcmp(builder->op, op->row->name) == 0) return builder;
  return NULL;
}

void write_api(IrcText *header, IrcText *source, Ops ops) {
  irc_put(header,
          "\n// The builders. " GENERATED_NOTICE
          "\n// Each takes its insertion point and location from the stack. Its _at form does so only for a null one."
          "\n#ifndef IRC_IRC_BUILDERS_H\n#define IRC_IRC_BUILDERS_H\n\nIRC_DETAIL_BEGIN_EXPORTS\n");
  irc_put(source, "// " GENERATED_NOTICE "\n#include \"compiler/api/build.h\"\n#include \"irc/irc.h\"\n");

  for (size_t i = 0; i < ops.count; i++) {
    const Builder *builder = builder_of(&ops.items[i]);
    if (builder) write_builder(header, source, &ops.items[i], builder);
  }
  irc_put(header, "\nIRC_DETAIL_END_EXPORTS\n\n#endif\n");
}
