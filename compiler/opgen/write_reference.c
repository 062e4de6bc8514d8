#include "compiler/opgen/write.h"

static void write_part(IrcText *out, const Op *op, const Part *part) {
  static const char *const kinds[PART_KINDS] = {"operand", "result", "attribute", "region", "successor"};
  const char *count = part->is_many ? ", any number" : part->is_optional ? ", optional" : "";
  irc_putf(out, "- `%s` (%s%s)", part->name, kinds[part->kind], count);
  if (part->source) irc_putf(out, ": %s `%s`", field(part->rule, "doc"), part->source);
  else if (part->rule && row_is(part->rule, "deftype")) irc_putf(out, ": `!%s`", part->rule->name);
  else if (part->rule && row_is(part->rule, "defattr")) irc_putf(out, ": `#%s`", part->rule->name);
  else if (part->rule) irc_putf(out, ": %s", field(part->rule, "doc"));
  if (part->rule && row_is(part->rule, "enum")) {
    Words cases = enum_cases(op->rows->arena, part->rule);
    for (size_t i = 0; i < cases.count; i++) irc_putf(out, "%s`%s`", i ? ", " : " (", cases.items[i]);
    irc_put(out, ")");
  }
  irc_put(out, "\n");
}

static void write_clauses(IrcText *out, const Rows *rows, const Row *row) {
  Words clauses = last_fields(rows->arena, row, "computes");
  for (size_t i = 0; i < clauses.count; i++) irc_putf(out, "- Computes: `%s`\n", clauses.items[i]);
}

static void write_function(IrcText *out, const Rows *rows, const Row *row) {
  irc_putf(out, "\n## %s(%s)\n", row->name, field(row, "takes"));
  if (field(row, "doc")) irc_putf(out, "\n%s\n", field(row, "doc"));
  if (field(row, "computes")) irc_put(out, "\n");
  write_clauses(out, rows, row);
}

static void write_defattr(IrcText *out, const Rows *rows, const Row *row) {
  Op fields = read_defattr(rows, row);
  irc_putf(out, "\n## #%s\n\n%s\n%s", row->name, field(row, "doc"), fields.parts[ATTR].count ? "\n" : "");
  for (size_t i = 0; i < fields.parts[ATTR].count; i++) write_part(out, &fields, &fields.parts[ATTR].items[i]);
}

static void write_op(IrcText *out, const Op *op) {
  Words properties = field_items(op->rows->arena, op->row, "effects", ' ');
  IRC_PUSH_ALL(op->rows->arena, &properties, op->traits);
  irc_putf(out, "\n## %s\n\n%s\n\n", op->row->name, field(op->row, "doc"));
  if (op->format) irc_putf(out, "```\n%s %s\n```\n\n", op->row->name, field(op->row, "format"));
  if (field(op->row, "indexing")) irc_putf(out, "- Indexing: `%s`\n", field(op->row, "indexing"));
  if (field(op->row, "starts")) irc_putf(out, "- Starts from: `%s`\n", field(op->row, "starts"));
  write_clauses(out, op->rows, op->row);
  for (size_t kind = 0; kind < PART_KINDS; kind++)
    for (size_t i = 0; i < op->parts[kind].count; i++) write_part(out, op, &op->parts[kind].items[i]);
  for (size_t i = 0; i < properties.count; i++) irc_putf(out, "%s`%s`", i ? ", " : "- Traits: ", properties.items[i]);
  if (properties.count) irc_put(out, "\n");
}

void write_reference(IrcText *out, const Rows *rows, Ops ops, const char *dialect) {
  irc_putf(out, "<!-- " GENERATED_NOTICE " -->\n# The %s dialect\n\n%s\n", dialect,
           field(find_row(rows, "dialect", dialect), "doc"));
  for (size_t i = 0; i < rows->rows.count; i++) {
    const Row *row = rows->rows.items[i];
    if (row_is(row, "deftype") && strcmp(row->dialect, dialect) == 0)
      irc_putf(out, "\n## !%s%s\n\n%s\n", row->name, field(row, "members") ? "&lt;T&gt;" : "", field(row, "doc"));
    if (row_is(row, "defattr") && strcmp(row->dialect, dialect) == 0) write_defattr(out, rows, row);
    if (row_is(row, "function") && strcmp(row->dialect, dialect) == 0) write_function(out, rows, row);
  }
  for (size_t i = 0; i < ops.count; i++)
    if (strcmp(ops.items[i].row->dialect, dialect) == 0) write_op(out, &ops.items[i]);
}
