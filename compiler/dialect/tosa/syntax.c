// The custom forms of tosa.
#include "compiler/dialect/builtin/directives.h"
#include "compiler/dialect/tosa/tosa.h"
#include "compiler/ir/dense.h"

static const IrcAttrDef *enum_named(const IrcOpDef *def, IrcStr name) {
  for (const IrcAttrDef *attr = def->attrs; attr < def->attrs + def->attr_count; attr++)
    if (attr->rule->enumeration && irc_str_is(name, attr->name)) return attr;
  return NULL;
}

// Null for the default case of an enum.
static const IrcAttr *parse_entry_value(IrcParser *p, const IrcOpDef *def, IrcStr name) {
  if (!irc_accept(p, "=")) return irc_unit_attr(p->ctx);

  const IrcAttrDef *declared = enum_named(def, name);
  if (!declared || *p->at == '#') return irc_parse_attr(p);
  return irc_enum_attr(p->ctx, declared, irc_parse_enum_case(p, declared->rule->enumeration));
}

// A dictionary in which an enum may be a bare keyword, as in `{nan_mode = IGNORE}`.
static void parse_attrs(IrcParser *p, IrcOpDraft *op) {
  IrcAttrs entries = {0};
  IrcTable seen = {.arena = &p->ctx->scratch};
  for (size_t i = 0; irc_list_continues(p, i, "}"); i++) {
    const char *start = p->at;
    const IrcAttr *name = irc_string_attr(p->ctx, irc_parse_name(p, "an attribute's name"));
    if (!name->bytes.length) irc_parse_error(p, start, "an attribute's name cannot be empty");
    if (irc_map_get(&seen, name)) irc_parse_error(p, start, "duplicate attribute '%s'", name->bytes.data);
    irc_map_put(&seen, name, name);

    const IrcAttr *value = parse_entry_value(p, op->def, name->bytes);
    if (!value) continue;
    IRC_PUSH(&p->ctx->scratch, &entries, name);
    IRC_PUSH(&p->ctx->scratch, &entries, value);
  }
  irc_add_attrs(p, op, irc_dictionary_attr(p->ctx, entries));
}

// This reads the dictionary too, which leaves none for the format's attr-dict.
void irc_parse_tosa_operands(IrcParser *p, IrcOpDraft *op, const IrcSlot *slots) {
  (void)slots;
  op->ungrouped = irc_parse_operands(p);
  if (irc_looking_at_brace(p) && irc_accept(p, "{")) parse_attrs(p, op);
}

void irc_print_tosa_operands(IrcPrinter *p, const IrcOp *op, const IrcSlot *slots) {
  (void)slots;
  irc_print_values(p, irc_operands(op));
}

// The op now has the parts of generic form, and is grouped as that is, so one upgrade serves both.
void irc_parse_tosa_types(IrcParser *p, IrcOpDraft *op, const IrcSlot *slots) {
  (void)slots;
  const char *start = p->at;
  const IrcType *type = irc_parse_function_type(p);
  irc_check_types(p, start, op->ungrouped, type->members);

  op->all_result_types = &type->results;
  op->is_generic = true;
  irc_draft_group(&p->assembler, op);
}

void irc_print_tosa_types(IrcPrinter *p, const IrcOp *op, const IrcSlot *slots) {
  (void)slots;
  IrcContext *ctx = p->ctx;
  irc_print_type(p, irc_function_type(ctx, irc_types_of(ctx, irc_operands(op)), irc_types_of(ctx, irc_results(op))));
}

// `(%a = %x) : tensor<i1> (A) -> (B)`, or with no inputs `: tensor<i1> -> B`. Up to MLIR 20 it is only `-> (B)`.
// The names before each `=` mean nothing, since each region labels its own arguments.
void irc_parse_tosa_if_head(IrcParser *p, IrcOpDraft *op, const IrcSlot *slots) {
  IrcValues inputs = *p->at == '(' ? irc_parse_assignments(p, op) : IRC_NO_VALUES;
  op->operands[slots[0].index] = inputs;
  op->entry_arguments.count = 0;

  const IrcType *scalar = irc_tensor_type(p->ctx, (IrcInts){0}, irc_i1_type(p->ctx));
  const char *start = p->at;
  const IrcType *condition = irc_accept(p, ":") ? irc_parse_type(p) : scalar;
  irc_check_types(p, start, op->operands[IRC_TOSA_COND_IF_CONDITION], IRC_TYPES(condition));

  if (!inputs.count && *p->at != '(') {
    irc_parse_arrow_types(p, op, NULL);
    return;
  }
  start = p->at;
  const IrcType *type = irc_parse_function_type(p);
  irc_check_types(p, start, inputs, type->members);
  op->result_types[0] = type->results;
}

void irc_print_tosa_if_head(IrcPrinter *p, const IrcOp *op, const IrcSlot *slots) {
  IrcContext *ctx = p->ctx;
  IrcValues inputs = irc_segment(op, slots[0].index), arguments = irc_tosa_cond_if_then_graph(op)->first->arguments;
  p->gave_up = arguments.count != inputs.count;
  if (p->gave_up) return;

  irc_print_space(p);
  if (inputs.count) irc_put_assignments(p->text, arguments, inputs);
  irc_print_literal(p, ":");
  irc_print_type(p, irc_tosa_cond_if_condition(op)->type);

  if (!inputs.count) irc_print_arrow_types(p, op, NULL);
  else irc_print_type(p, irc_function_type(ctx, irc_types_of(ctx, inputs), irc_types_of(ctx, irc_results(op))));
}

// `: tensor<...>`, or `= dense<...> : tensor<...>`.
void irc_parse_tosa_variable_type(IrcParser *p, IrcOpDraft *op, const IrcSlot *slots) {
  IrcContext *ctx = p->ctx;
  const char *start = p->at;
  const IrcAttr *initial = irc_accept(p, "=") ? irc_parse_attr(p) : NULL;
  if (!initial) irc_expect(p, ":");
  const IrcType *type = initial ? initial->type : irc_parse_type(p);
  if (!type || !irc_is_ranked_tensor(type)) irc_parse_error(p, start, "a variable must be a ranked tensor");

  op->attrs[slots[0].index] = irc_tosa_numbers_attr(ctx, type->shape);
  op->attrs[slots[1].index] = irc_type_attr(ctx, type->element);
  op->attrs[slots[2].index] = initial;
}

void irc_print_tosa_variable_type(IrcPrinter *p, const IrcOp *op, const IrcSlot *slots) {
  const IrcAttr *initial = op->attrs[slots[2].index];
  irc_print_literal(p, initial ? "=" : ":");
  if (initial) irc_print_attr(p, initial);
  else irc_print_type(p, irc_tosa_type_of_variable(p->ctx, op));
}
