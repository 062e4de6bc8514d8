#include <stdlib.h>

#include "compiler/opgen/write.h"

static const char *doc_of(const Row *row) {
  if (!field(row, "doc")) reject(row, "%s needs a doc", row->name);
  return field(row, "doc");
}

static const char *op_def(const Op *op, const char *name) {
  if (!find_row(op->rows, "op", name)) reject(op->row, "there is no op '%s'", name);
  return irc_format(op->rows->arena, "&irc_%s_def", snake_case(op->rows->arena, name));
}

static void write_type_hooks(IrcText *out, IrcArena *arena, const Row *row) {
  if (!row_hook(arena, row, TYPE_HOOKS, "parts") != !row_hook(arena, row, TYPE_HOOKS, "part_member"))
    reject(row, "%s needs both of the hooks parts and part_member, or neither", row->name);

  Words hooks = split(arena, TYPE_HOOKS, ' ');
  irc_put(out, ", .hooks = &(const IrcTypeHooks){");
  for (size_t i = 0; i < hooks.count; i++) {
    const char *function = row_hook(arena, row, TYPE_HOOKS, hooks.items[i]);
    if (function) irc_putf(out, ".%s = %s, ", hooks.items[i], function);
  }
  irc_put(out, "}");
}

static void write_type_rule(IrcText *out, IrcArena *arena, const Row *row) {
  const char *name = snake_case(arena, row->name);
  bool is_deftype = row_is(row, "deftype"), has_members = field(row, "members") != NULL;
  if (is_deftype) {
    irc_putf(out, "const IrcTypeDef irc_%s_type_def = {.name = \"%s\", .member_count = %d", name, row->name,
             has_members);
    if (field(row, "syntax")) irc_putf(out, ", .parse = irc_parse_%s_body, .print = irc_put_%s_body", name, name);
    if (field(row, "hooks")) write_type_hooks(out, arena, row);
    irc_put(out, "};\n");
  }

  irc_putf(out, "const IrcTypeRule irc_%s_type_rule = {.summary = \"%s%s\", ", name, is_deftype ? "!" : "",
           is_deftype ? row->name : doc_of(row));
  if (is_deftype) irc_putf(out, ".def = &irc_%s_type_def, ", name);
  if (field(row, "usually")) irc_putf(out, ".build = irc_%s_type, ", field(row, "usually"));
  if (row_is(row, "relation")) irc_putf(out, ".derive = irc_derive_%s};\n", name);
  else if (row_is(row, "constraint") || has_members) irc_putf(out, ".accepts = irc_is_%s};\n", name);
  else irc_putf(out, ".build = irc_%s_type};\n", name);
}

static void write_attr_rule(IrcText *out, const Row *row) {
  const char *view = field(row, "view"), *syntax = field(row, "syntax");
  irc_putf(out, "const IrcAttrRule irc_%s_attr_rule = {\"%s\", \"%s\", .accepts = irc_is_%s_attr", row->name, row->name,
           doc_of(row), row->name);
  if (view && strcmp(view, "int") == 0) irc_putf(out, ", .implied_type = irc_%s_type", field(row, "of"));
  if (syntax) irc_putf(out, ", .parse = irc_parse_%s_attr, .print = irc_put_%s_attr", syntax, syntax);
  irc_put(out, "};\n");
}

// `stored` is i32, i64, or the start of an attribute, such as `#arith.fastmath<`.
static void write_enum(IrcText *out, IrcArena *arena, const Row *row) {
  Words cases = enum_cases(arena, row);
  const char *stored = field(row, "stored");
  if (!stored) reject(row, "%s needs to say how it is stored", row->name);
  irc_putf(out, "const IrcEnumDef irc_%s_enum = {.cases = (const char *const[]){", row->name);
  for (size_t i = 0; i < cases.count; i++) irc_putf(out, "\"%s\", ", cases.items[i]);
  irc_putf(out, "NULL}, .is_bits = %d, .width = %s", field(row, "bits") != NULL, stored[0] == 'i' ? stored + 1 : "64");
  if (field(row, "all")) irc_putf(out, ", .all = \"%s\"", field(row, "all"));
  if (stored[0] == '#') irc_putf(out, ", .attribute = \"%s\"", stored);
  irc_putf(out, "};\nconst IrcAttrRule irc_%s_attr_rule = {\"%s\", \"%s\", .enumeration = &irc_%s_enum};\n", row->name,
           row->name, doc_of(row), row->name);
}

static void write_attr(IrcText *out, const Op *op, const Part *part) {
  IrcArena *arena = op->rows->arena;
  irc_putf(out, ".rule = &irc_%s_attr_rule, .is_optional = %d, .is_in_format = %d, .is_discardable = %d",
           snake_case(arena, part->rule->name), part->is_optional, part->is_in_format,
           has_word(part->words, "discardable"));
  if (part->default_case) irc_put(out, ", .has_default = true");
  if (part->default_case && !field(part->rule, "bits"))
    irc_putf(out, ", .default_value = IRC_%s_%s", upper_case(arena, part->rule->name),
             upper_case(arena, part->default_case));
}

// `one|at_most_one|any [many] [ends|implies OP]`
static void write_region(IrcText *out, const Op *op, const Part *part) {
  const char *blocks = has_word(part->words, "one")   ? "ONE_BLOCK"
                       : has_word(part->words, "any") ? "ANY_BLOCKS"
                                                      : "AT_MOST_ONE_BLOCK";
  bool is_implied = has_word(part->words, "implies");
  irc_putf(out, ".blocks = IRC_%s, .is_many = %d, .terminator_is_implied = %d", blocks, part->is_many, is_implied);
  if (is_implied || has_word(part->words, "ends"))
    irc_putf(out, ", .terminator = %s", op_def(op, IRC_LAST(part->words)));
}

static void write_part(IrcText *out, const Op *op, const Part *part) {
  irc_putf(out, "    {.name = \"%s\", ", part->name);
  if (part->kind == ATTR) {
    write_attr(out, op, part);
  } else if (part->kind == REGION) {
    write_region(out, op, part);
  } else if (part->kind == SUCCESSOR) {
    if (part->is_many) irc_putf(out, ".segments = \"%s\"", IRC_LAST(part->words));
  } else {
    irc_putf(out, ".arity = IRC_%s, .rule = &irc_%s_type_rule",
             part->is_many       ? "MANY"
             : part->is_optional ? "OPTIONAL"
                                 : "ONE",
             snake_case(op->rows->arena, part->rule->name));
    if (part->source) irc_putf(out, ", .source = %s", slot_of(op, find_part(op, part->source)));
  }
  irc_put(out, "},\n");
}

static void write_parts(IrcText *out, SharedArrays *arrays, const Op *op) {
  static const char *const names[PART_KINDS][2] = {{"operand", "IrcGroupDef"},
                                                   {"result", "IrcGroupDef"},
                                                   {"attr", "IrcAttrDef"},
                                                   {"region", "IrcRegionDef"},
                                                   {"successor", "IrcSuccessorDef"}};
  bool is_variable = op->parts[SUCCESSOR].count;
  for (size_t kind = 0; kind < PART_KINDS; kind++) {
    Parts parts = op->parts[kind];
    if (!parts.count) continue;

    IrcText items = irc_text(out->heap);
    for (size_t i = 0; i < parts.count; i++) {
      write_part(&items, op, &parts.items[i]);
      is_variable = is_variable || (kind == OPERAND && (parts.items[i].is_many || parts.items[i].is_optional));
    }
    irc_putf(out, "  .%s_count = %zu, .%ss = %s,\n", names[kind][0], parts.count, names[kind][0],
             shared_array(arrays, names[kind][1], irc_text_finish(&items, op->rows->arena).data));
  }
  irc_putf(out, "  .has_variable_operands = %d,\n", is_variable);
}

// `inits body -> body[1:] results`: on the left a region means what it yields, on the right its arguments.
static void write_flow(IrcText *out, const Op *op, const char *flow) {
  IrcArena *arena = op->rows->arena;
  Words words = split(arena, flow, ' ');
  unsigned regions[2] = {0, 0}, side = 0;
  int operands = -1, leading = 0;
  bool to_results = false;
  for (size_t i = 0; i < words.count; i++) {
    if (strcmp(words.items[i], "->") == 0) {
      side = 1;
      continue;
    }
    Words name = split(arena, words.items[i], '[');
    const Part *part = find_part(op, name.items[0]);
    if (name.count > 1) leading = name.items[1][0] - '0';
    if (part->kind == REGION) regions[side] |= 1u << part->index;
    else if (part->kind == OPERAND) operands = (int)part->index;
    else to_results = true;
  }
  irc_putf(out, "{%d, %u, %u, %d, %d}, ", operands, regions[0], regions[1], leading, to_results);
}

static void write_effects(IrcText *out, const Op *op) {
  static const char *const kinds[] = {"read", "write", "free"};
  Words effects = field_items(op->rows->arena, op->row, "effects", ' ');
  unsigned masks[IRC_COUNT(kinds)] = {0};
  for (size_t i = 0; i < effects.count; i++) {
    Words call = split(op->rows->arena, split(op->rows->arena, effects.items[i], ')').items[0], '(');
    size_t kind = 0;
    while (kind < IRC_COUNT(kinds) && strcmp(kinds[kind], call.items[0]) != 0) kind++;
    if (kind < IRC_COUNT(kinds) && call.count == 2) masks[kind] |= 1u << find_part(op, call.items[1])->index;
    else if (!has_word(call, "allocate") && !has_word(call, "io"))
      reject(op->row, "unknown effect '%s'", effects.items[i]);
  }
  irc_putf(out, "  .effects = {%u, %u, %u, %d, %d},\n", masks[0], masks[1], masks[2], has_word(effects, "allocate"),
           has_word(effects, "io"));
  Words borrowed = field_items(op->rows->arena, op->row, "borrows", ' ');
  irc_put(out, "  .borrows = 0");
  for (size_t i = 0; i < borrowed.count; i++) irc_putf(out, " | 1 << %zu", find_part(op, borrowed.items[i])->index);
  irc_put(out, ",\n");
}

static void write_op(IrcText *out, SharedArrays *arrays, const Op *op) {
  static const char *const strings[] = {"default_dialect", "libm"};
  IrcArena *arena = op->rows->arena;
  const char *like = field(op->row, "like");

  irc_putf(out,
           "\nconst IrcOpDef irc_%s_def = {\n  .name = \"%s\", .id = IRC_OP_%s, .meaning = IRC_OP_%s,\n  .traits = 0",
           op->c_name, op->row->name, upper_case(arena, op->c_name), upper_case(arena, like ? like : op->c_name));
  for (size_t i = 0; i < op->traits.count; i++)
    irc_putf(out, " | IRC_TRAIT_%s", upper_case(arena, op->traits.items[i]));
  irc_put(out, ",\n");
  irc_putf(out, "  .level = IRC_LEVEL_%s,\n", upper_case(arena, level_of(op)));

  write_effects(out, op);
  write_parts(out, arrays, op);
  write_indexing(out, op);
  if (field(op->row, "computes")) irc_putf(out, "  .computes = &irc_%s_computes,\n", op->c_name);
  if (field(op->row, "starts")) irc_putf(out, "  .starts = &irc_%s_starts,\n", op->c_name);

  Words flows = field_items(arena, op->row, "flow", ',');
  if (flows.count) irc_putf(out, "  .flow_count = %zu, .flows = (const IrcFlow[]){", flows.count);
  for (size_t i = 0; i < flows.count; i++) write_flow(out, op, flows.items[i]);
  if (flows.count) irc_put(out, "},\n");

  Words parents = field_items(arena, op->row, "parent", ' ');
  if (parents.count) irc_put(out, "  .parents = (const IrcOpDef *const[]){");
  for (size_t i = 0; i < parents.count; i++) irc_putf(out, "%s, ", op_def(op, parents.items[i]));
  if (parents.count) irc_put(out, "NULL},\n");

  if (op->format) irc_putf(out, "  .format = %s,\n", shared_array(arrays, "IrcFormatItem", op->format));
  Words hooks = split(arena, OP_HOOKS, ' ');
  for (size_t i = 0; i < hooks.count; i++)
    if (hook_name(op, hooks.items[i])) irc_putf(out, "  .%s = %s,\n", hooks.items[i], hook_name(op, hooks.items[i]));
  for (size_t i = 0; i < IRC_COUNT(strings); i++)
    if (field(op->row, strings[i])) irc_putf(out, "  .%s = \"%s\",\n", strings[i], field(op->row, strings[i]));
  irc_put(out, "};\n");
}

static void write_defattr(IrcText *out, const Rows *rows, const Row *row, const char *name) {
  Op fields = read_defattr(rows, row);
  Parts parts = fields.parts[ATTR];
  irc_putf(out, "const IrcDialectAttrDef irc_%s_attr_def = {\n  .name = \"%s\",\n", name, row->name);
  if (has_own_syntax(row)) irc_putf(out, "  .parse = irc_parse_%s_body, .print = irc_put_%s_body,\n", name, name);
  if (parts.count) irc_putf(out, "  .field_count = %zu, .fields = (const IrcAttrDef[]){\n", parts.count);
  for (size_t i = 0; i < parts.count; i++) write_part(out, &fields, &parts.items[i]);
  irc_put(out, parts.count ? "  },\n};\n" : "};\n");

  if (!parts.count) return;
  irc_putf(out, "const IrcAttrRule irc_%s_attr_rule = {\"%s\", \"a #%s\", .def = &irc_%s_attr_def};\n", name, row->name,
           row->name, name);
}

static void write_defattrs(IrcText *out, const Rows *rows) {
  IrcText list = irc_text(out->heap);
  for (size_t i = 0; i < rows->rows.count; i++) {
    const Row *row = rows->rows.items[i];
    if (!row_is(row, "defattr")) continue;
    const char *name = snake_case(rows->arena, row->name);
    write_defattr(out, rows, row, name);
    irc_putf(&list, "  &irc_%s_attr_def,\n", name);
  }
  irc_put(out, "const IrcDialectAttrDef *const irc_dialect_attr_defs[] = {\n");
  irc_put_str(out, irc_text_str(&list));
  irc_put(out, "  NULL,\n};\n");
}

static int compare_op_names(const void *a, const void *b) {
  return strcmp(((const Op *)a)->row->name, ((const Op *)b)->row->name);
}

static void write_ops_by_name(IrcText *out, IrcArena *arena, Ops ops) {
  Op *sorted = irc_arena_copy(arena, ops.items, ops.count, sizeof *sorted);
  if (ops.count) qsort(sorted, ops.count, sizeof *sorted, compare_op_names);

  irc_put(out, "\nconst IrcOpDef *const irc_op_defs_by_name[] = {\n");
  for (size_t i = 0; i < ops.count; i++) irc_putf(out, "  &irc_%s_def,\n", sorted[i].c_name);
  irc_put(out, "};\n");
}

void write_tables(IrcText *out, const Rows *rows, Ops ops) {
  IrcArena *arena = rows->arena;
  IrcText types = irc_text(out->heap);
  irc_put(out, "// " GENERATED_NOTICE "\n#include <math.h>\n\n");
  for (size_t i = 0; i < rows->rows.count; i++)
    if (row_is(rows->rows.items[i], "dialect"))
      irc_putf(out, "#include \"compiler/dialect/%s_ops.h\"\n", rows->rows.items[i]->name);
  for (size_t i = 0; i < rows->rows.count; i++) {
    const Row *row = rows->rows.items[i];
    if (row_is(row, "constraint type relation deftype")) write_type_rule(out, arena, row);
    if (row_is(row, "deftype")) irc_putf(&types, "  &irc_%s_type_def,\n", snake_case(arena, row->name));
    if (row_is(row, "attribute")) write_attr_rule(out, row);
    if (row_is(row, "enum")) write_enum(out, arena, row);
  }
  write_defattrs(out, rows);

  // The ops follow all the arrays that they point to.
  SharedArrays arrays = {out, {.arena = arena}};
  IrcText definitions = irc_text(out->heap);
  write_formulas(&arrays, rows, ops);
  for (size_t i = 0; i < ops.count; i++) write_op(&definitions, &arrays, &ops.items[i]);
  irc_put_str(out, irc_text_finish(&definitions, arena));

  write_ops_by_name(out, arena, ops);
  irc_put(out, "\nconst IrcOpDef *const irc_op_defs[] = {\n");
  for (size_t i = 0; i < ops.count; i++) irc_putf(out, "  &irc_%s_def,\n", ops.items[i].c_name);
  irc_put(out, "  NULL,\n};\n\nconst IrcTypeDef *const irc_type_defs[] = {\n");
  irc_put_str(out, irc_text_str(&types));
  irc_put(out, "  NULL,\n};\n");
}
