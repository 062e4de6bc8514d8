// The headers are also read by C++ tests, so they avoid compound literals and designated initialisers.
#include "compiler/opgen/write.h"

// How C code sees an attribute. In the patterns, $a is the attribute, $v its C value and $t the row's `of` type.
typedef struct {
  const char *name, *c_type, *read, *make;
} View;

static const View VIEWS[] = {
    {"attr", "const IrcAttr *", "$a", "$v"},
    {"unit", "bool ", "$a != NULL", "$v ? irc_unit_attr(ctx) : NULL"},
    {"bool", "bool ", "$a && irc_attr_int($a)", "irc_bool_attr(ctx, $v)"},
    {"int", "int64_t ", "$a ? irc_attr_int($a) : 0", "irc_integer_attr(ctx, irc_$t_type(ctx), $v)"},
    {"ints", "IrcInts ", "irc_attr_ints($a)", "irc_dense_array_attr(ctx, irc_$t_type(ctx), $v)"},
    {"string", "IrcStr ", "$a ? $a->bytes : irc_str(\"\")", "irc_string_attr(ctx, $v)"},
    {"type", "const IrcType *", "$a->type", "irc_type_attr(ctx, $v)"},
};

static View view_of(const Op *op, const Part *attr) {
  IrcArena *arena = op->rows->arena;
  if (row_is(attr->rule, "enum")) {
    const char *def =
        irc_format(arena, "irc_%s_def.%s[%zu]", op->c_name, row_is(op->row, "op") ? "attrs" : "fields", attr->index);
    return (View){"enum", "int64_t ", irc_format(arena, "$a ? irc_attr_int($a) : %s.default_value", def),
                  irc_format(arena, "irc_enum_attr(ctx, &%s, $v)", def)};
  }
  const char *name = field(attr->rule, "view");
  for (size_t i = 0; i < IRC_COUNT(VIEWS); i++)
    if (!name || strcmp(VIEWS[i].name, name) == 0) return VIEWS[i];
  reject(attr->rule, "unknown view '%s'", name);
}

static void put_pattern(IrcText *out, const char *pattern, const Part *attr, const char *stored, const char *value) {
  for (; *pattern; pattern++) {
    if (*pattern != '$') irc_put_char(out, *pattern);
    else if (*++pattern == 'a') irc_put(out, stored);
    else irc_put(out, *pattern == 'v' ? value : field(attr->rule, "of"));
  }
}

static void write_accessor(IrcText *out, const Op *op, const Part *part) {
  const char *name = snake_case(op->rows->arena, part->name);
  const char *head = irc_format(op->rows->arena, "irc_%s_%s(const IrcOp *op) { return", op->c_name, name);
  if (part->kind == ATTR) {
    View view = view_of(op, part);
    irc_putf(out, "static inline %s%s ", view.c_type, head);
    put_pattern(out, view.read, part, irc_format(op->rows->arena, "op->attrs[%zu]", part->index), NULL);
    irc_putf(out, "; }\nstatic inline void irc_%s_set_%s(IrcContext *ctx, IrcOp *op, %svalue) {\n  (void)ctx;\n",
             op->c_name, name, view.c_type);
    irc_putf(out, "  op->attrs[%zu] = ", part->index);
    put_pattern(out, view.make, part, NULL, "value");
    irc_put(out, ";\n}\n");
  } else if (part->kind == OPERAND || part->kind == RESULT) {
    const char *values =
        irc_format(op->rows->arena, "irc_%s(op, %zu)", part->kind == OPERAND ? "segment" : "result_group", part->index);
    if (part->is_many) irc_putf(out, "static inline IrcValues %s %s; }\n", head, values);
    else if (part->is_optional)
      irc_putf(out, "static inline IrcValue *%s %s.count ? %s.items[0] : NULL; }\n", head, values, values);
    else irc_putf(out, "static inline IrcValue *%s %s.items[0]; }\n", head, values);
  } else if (!part->is_many) {
    bool is_region = part->kind == REGION;
    irc_putf(out, "static inline Irc%s *%s op->%s[%zu]; }\n", is_region ? "Region" : "Block", head,
             is_region ? "regions" : "successors", part->index);
  }
}

// A builder takes the operands, the required attributes, the successors, and any result types that cannot be inferred.
static void add_builder_parameter(const Op *op, const Part *part, IrcText *parameters, IrcText *body) {
  const char *name = irc_format(op->rows->arena, "%s_", snake_case(op->rows->arena, part->name));
  if (part->kind == OPERAND) {
    irc_putf(parameters, ", %s%s", part->is_many ? "IrcValues " : "IrcValue *", name);
    if (part->is_many) irc_putf(body, "  segments[%zu] = %s;\n", part->index, name);
    else irc_putf(body, "  segments[%zu] = irc_values(&%s, %s != NULL);\n", part->index, name, name);
  } else if (part->kind == ATTR && !part->is_optional) {
    irc_putf(parameters, ", %s%s", view_of(op, part).c_type, name);
    irc_putf(body, "  attrs[%zu] = ", part->index);
    put_pattern(body, view_of(op, part).make, part, NULL, name);
    irc_put(body, ";\n");
  } else if (part->kind == SUCCESSOR) {
    irc_putf(parameters, ", IrcBlock *%s, IrcValues %soperands", name, name);
    irc_putf(body, "  successors[spec.successors.count++] = %s;\n", name);
    irc_putf(body, "  segments[%zu] = %soperands;\n", op->parts[OPERAND].count + part->index, name);
  }
}

static void write_builder(IrcText *out, const Op *op) {
  Parts successors = op->parts[SUCCESSOR];
  if (successors.count && IRC_LAST(successors).is_many) return;
  bool gives_value = has_one_result(op);
  IrcText parameters = irc_text(out->heap), body = irc_text(out->heap);
  for (size_t kind = 0; kind < PART_KINDS; kind++)
    for (size_t i = 0; i < op->parts[kind].count; i++)
      add_builder_parameter(op, &op->parts[kind].items[i], &parameters, &body);
  if (!results_are_inferred(op)) {
    irc_put(&parameters, gives_value ? ", const IrcType *type" : ", IrcTypes types");
    irc_put(&body, gives_value ? "  spec.result_types.items = &type;\n  spec.result_types.count = 1;\n"
                               : "  spec.result_types = types;\n");
  }
  irc_putf(out, "static inline Irc%s *irc_%s(IrcBuilder *b", gives_value ? "Value" : "Op", op->c_name);
  irc_put_str(out, irc_text_str(&parameters));
  irc_putf(out, ") {\n  IRC_BEGIN_BUILDER(%s, %zu, %zu, %zu);\n", op->c_name, op->parts[OPERAND].count,
           op->parts[ATTR].count, successors.count);
  irc_put_str(out, irc_text_str(&body));
  irc_putf(out, "  return irc_build(b, spec)%s;\n}\n", gives_value ? "->results[0]" : "");
}

// The hook `held_as` of a type has the C type IrcTypeHeldAsHook.
static void declare_hook(IrcText *out, const char *prefix, const char *hook, const char *function) {
  irc_put(out, prefix);
  for (const char *c = hook; *c; c++)
    if (*c != '_') irc_put_char(out, c == hook || c[-1] == '_' ? (char)(*c - 'a' + 'A') : *c);
  irc_putf(out, "Hook %s;\n", function);
}

static void write_op(IrcText *out, const Op *op) {
  IrcArena *arena = op->rows->arena;
  irc_putf(out, "\n// %s\nextern const IrcOpDef irc_%s_def;\n", op->row->name, op->c_name);
  Words hooks = split(arena, OP_HOOKS, ' ');
  for (size_t i = 0; i < hooks.count; i++)
    if (hook_name(op, hooks.items[i])) declare_hook(out, "Irc", hooks.items[i], hook_name(op, hooks.items[i]));
  if (field(op->row, "computes")) irc_putf(out, "extern const IrcFormula irc_%s_computes;\n", op->c_name);
  for (size_t i = 0; i < op->directives.count; i++)
    irc_putf(out, "IrcDirectiveParser irc_parse_%s;\nIrcDirectivePrinter irc_print_%s;\n", op->directives.items[i],
             op->directives.items[i]);
  for (size_t kind = 0; kind < PART_KINDS; kind++) {
    for (size_t i = 0; i < op->parts[kind].count; i++) {
      const Part *part = &op->parts[kind].items[i];
      irc_putf(out, "enum { IRC_%s_%s = %zu };\n", upper_case(arena, op->c_name), upper_case(arena, part->name), i);
      write_accessor(out, op, part);
    }
  }
  write_builder(out, op);
}

static void write_deftype(IrcText *out, IrcArena *arena, const Row *row, const char *name) {
  Words hooks = split(arena, TYPE_HOOKS, ' ');
  for (size_t i = 0; i < hooks.count; i++) {
    const char *function = row_hook(arena, row, TYPE_HOOKS, hooks.items[i]);
    if (function) declare_hook(out, "IrcType", hooks.items[i], function);
  }

  const char *members = field(row, "members");
  irc_putf(out, "extern const IrcTypeDef irc_%s_type_def;\n", name);
  irc_putf(out, "static inline bool irc_is_%s(const IrcType *type) { return type->def == &irc_%s_type_def; }\n", name,
           name);
  if (field(row, "syntax")) {
    irc_putf(out, "const IrcType *irc_parse_%s_body(IrcParser *p);\n", name);
    irc_putf(out, "void irc_put_%s_body(IrcText *text, const IrcType *type);\n", name);
  }
  irc_putf(out, "static inline const IrcType *irc_%s_type(IrcContext *ctx%s) {\n", name,
           members ? ", const IrcType *member" : "");
  irc_putf(out, "  IrcTypes members = {%s, 0};\n", members ? "&member, 1" : "NULL, 0");
  irc_putf(out, "  return irc_dialect_type(ctx, &irc_%s_type_def, members);\n}\n", name);
}

static void write_defattr(IrcText *out, const Rows *rows, const Row *row, const char *name) {
  irc_putf(out, "extern const IrcDialectAttrDef irc_%s_attr_def;\n", name);
  irc_putf(out, "static inline bool irc_attr_is_%s(const IrcAttr *attr) {\n", name);
  irc_putf(out, "  return attr && attr->def == &irc_%s_attr_def;\n}\n", name);
  if (has_own_syntax(row)) {
    irc_putf(out, "const IrcAttr *irc_parse_%s_body(IrcParser *p);\n", name);
    irc_putf(out, "void irc_put_%s_body(IrcText *text, const IrcAttr *attr);\n", name);
  }

  Op fields = read_defattr(rows, row);
  for (size_t i = 0; i < fields.parts[ATTR].count; i++) {
    const Part *part = &fields.parts[ATTR].items[i];
    View view = view_of(&fields, part);
    irc_putf(out, "static inline %sirc_%s_%s(const IrcAttr *attr) { return ", view.c_type, fields.c_name,
             snake_case(rows->arena, part->name));
    put_pattern(out, view.read, part, irc_format(rows->arena, "irc_attr_field(attr, %zu)", i), NULL);
    irc_put(out, "; }\n");
  }
}

static void write_enum(IrcText *out, IrcArena *arena, const Row *row) {
  Words cases = enum_cases(arena, row);
  irc_putf(out, "extern const IrcEnumDef irc_%s_enum;\nenum {\n", row->name);
  for (size_t i = 0; i < cases.count; i++)
    irc_putf(out, "  IRC_%s_%s = %s%zu,\n", upper_case(arena, row->name), upper_case(arena, cases.items[i]),
             field(row, "bits") ? "1 << " : "", i);
  irc_put(out, "};\n");
}

static void write_rule(IrcText *out, const Rows *rows, const Row *row) {
  IrcArena *arena = rows->arena;
  const char *name = snake_case(arena, row->name);
  if (row_is(row, "constraint")) irc_putf(out, "bool irc_is_%s(const IrcType *type);\n", name);
  if (row_is(row, "type")) irc_putf(out, "const IrcType *irc_%s_type(IrcContext *ctx);\n", name);
  if (row_is(row, "relation"))
    irc_putf(out, "const IrcType *irc_derive_%s(IrcContext *ctx, const IrcType *source);\n", name);
  if (row_is(row, "deftype")) write_deftype(out, arena, row, name);
  if (row_is(row, "defattr")) write_defattr(out, rows, row, name);
  if (row_is(row, "function")) irc_putf(out, "extern const IrcFormula irc_%s_computes;\n", name);
  if (row_is(row, "function") && !field(row, "computes")) irc_putf(out, "IrcBuiltin irc_%s_builtin;\n", name);
  if (row_is(row, "enum")) write_enum(out, arena, row);
  if (row_is(row, "attribute")) irc_putf(out, "bool irc_is_%s_attr(const IrcAttr *attr);\n", name);
  const char *syntax = row_is(row, "attribute") ? field(row, "syntax") : NULL;
  if (syntax)
    irc_putf(
        out,
        "const IrcAttr *irc_parse_%s_attr(IrcParser *p);\nvoid irc_put_%s_attr(IrcText *text, const IrcAttr *attr);\n",
        syntax, syntax);
}

static void write_guard(IrcText *out, IrcArena *arena, const char *name) {
  name = upper_case(arena, name);
  irc_putf(out, "// " GENERATED_NOTICE "\n#ifndef IRC_DIALECT_%s_OPS_H\n#define IRC_DIALECT_%s_OPS_H\n\n", name, name);
}

void write_header(IrcText *out, const Rows *rows, Ops ops, const char *dialect) {
  write_guard(out, rows->arena, dialect);
  irc_put(out, "#include \"compiler/dialect/generated.h\"\n\n");
  for (size_t i = 0; i < rows->rows.count; i++)
    if (strcmp(rows->rows.items[i]->dialect, dialect) == 0) write_rule(out, rows, rows->rows.items[i]);
  for (size_t i = 0; i < ops.count; i++)
    if (strcmp(ops.items[i].row->dialect, dialect) == 0) write_op(out, &ops.items[i]);
  irc_put(out, "\n#endif\n");
}

void write_ids(IrcText *out, const Rows *rows, Ops ops) {
  write_guard(out, rows->arena, "all");
  irc_put(out, "enum {\n");
  for (size_t i = 0; i < ops.count; i++) irc_putf(out, "  IRC_OP_%s,\n", upper_case(rows->arena, ops.items[i].c_name));
  irc_put(out, "  IRC_OP_COUNT\n};\n\n#endif\n");
}
