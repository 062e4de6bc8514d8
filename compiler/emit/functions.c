// The heads, bodies and returns of functions.
#include "compiler/emit/weights.h"

enum { LONGEST_HEAD = 110 };  // In columns.

static void emit_struct_return(IrcEmitter *e, const IrcOp *op, IrcTypes results) {
  const char *name = irc_local_name(e, irc_str("result")), **members = irc_result_members(e->ctx, results);
  irc_put_line(e, "%s %s;", irc_results_c_type(e, results), name);
  for (size_t i = 0; i < op->operand_count; i++) {
    irc_start_line(e);
    irc_putf(e->out, "%s.%s = ", name, members[i]);
    irc_put_to_boundary(e, op->operands[i]);
    irc_put(e->out, ";\n");
  }
  irc_put_line(e, "return %s;", name);
}

void irc_emit_return(IrcEmitter *e, const IrcOp *op) {
  const IrcType *signature = irc_outer_signature(e->function);
  if (irc_returns_struct(signature)) {
    emit_struct_return(e, op, signature->results);
  } else if (op->operand_count) {
    irc_start_line(e);
    irc_put(e->out, "return ");
    if (irc_is_on_boundary(e->function)) irc_put_to_boundary(e, irc_only_operand(op));
    else irc_put_c_value(e, irc_only_operand(op));
    irc_put(e->out, ";\n");
  } else if (op->block->previous) {
    // The entry block of a function that returns there is its only one, so it can just end.
    irc_put_line(e, "return;");
  }
}

void irc_start_function(IrcEmitter *e, const IrcOp *function) {
  irc_arena_release(&e->function_arena, (IrcArenaMark){0});
  e->local_names = (IrcTable){.arena = &e->function_arena};
  e->temporary_count = 0;
  e->function = function;
  e->loc = function->loc;
  e->named_file = irc_str("");
}

void irc_put_parameter(IrcEmitter *e, size_t position, const char *type, const char *name) {
  size_t line = e->out->length;
  while (line && e->out->data[line - 1] != '\n') line--;
  bool fits = e->out->length - line + strlen(type) + strlen(name) <= LONGEST_HEAD;

  if (position) irc_put(e->out, fits ? ", " : ",\n    ");
  irc_put_declarator(e->out, type, name);
}

const char *irc_with_restrict(IrcEmitter *e, const IrcOp *function, size_t position, const char *type) {
  bool is_pointer = irc_is_low_ptr(irc_signature(function)->members.items[position]);
  if (!is_pointer || !irc_argument_attr(function, position, IRC_NOALIAS_ATTR)) return type;

  e->uses_restrict = true;
  return irc_format(&e->ctx->scratch, "%srestrict", type);
}

const char **irc_put_function_head(IrcEmitter *e, const IrcOp *function, bool is_definition) {
  IrcTypes types = irc_signature(function)->members;
  const IrcBlock *entry = irc_entry_block(function);
  const char **names = IRC_NEW_ARRAY(&e->function_arena, const char *, types.count);
  const bool *is_read_only = irc_read_only_parameters(e, function);
  bool is_on_boundary = irc_is_on_boundary(function);

  irc_put(e->out, e->writes_version ? "static " : irc_linkage(e, function));
  if (entry && !is_on_boundary && irc_find_attr(function, "no_inline")) irc_put(e->out, "IRC_NOINLINE ");
  // A function takes one target attribute, and --dispatch gives it its own.
  if (entry && !is_on_boundary && irc_is_kernel(function) && !e->options.dispatches)
    irc_put(e->out, "IRC_SIMD_KERNEL ");
  if (entry && !irc_symbol_is_public(function) && irc_find_attr(function, "cold")) irc_put(e->out, "IRC_COLD ");
  irc_put_declarator(e->out, irc_return_c_type(e, irc_outer_signature(function), is_on_boundary),
                     irc_symbol_c_name(e, function));

  irc_put_char(e->out, '(');
  for (size_t i = 0; i < types.count; i++) {
    const char *type = (is_on_boundary ? irc_boundary_c_type : irc_value_c_type)(e, types.items[i]);
    const IrcAttr *by_value = irc_argument_attr(function, i, IRC_BY_VALUE_ATTR);
    if (irc_attr_is(by_value, IRC_ATTR_TYPE)) type = irc_struct_c_type(e, by_value->type);
    if (is_read_only[i] || irc_is_const_input(e->ctx, function, i))
      type = irc_format(&e->ctx->scratch, "const %s", type);
    names[i] = irc_local_name(e, entry ? irc_value_name(entry->arguments.items[i]) : irc_str(""));
    irc_put_parameter(e, i, is_definition ? irc_with_restrict(e, function, i, type) : type, names[i]);
  }
  irc_end_parameters(e, function, types.count);
  return names;
}

// A wide integer from a host is masked once, and not at each use.
static void bind_parameter(IrcEmitter *e, const IrcValue *value, const char *name, bool is_read_only,
                           bool has_boundary_type) {
  IrcVariable *variable = irc_variable(value);
  variable->text =
      is_read_only ? irc_format(&e->function_arena, "((%s)%s)", irc_value_c_type(e, value->type), name) : name;
  if (is_read_only || !has_boundary_type) return;

  irc_bind_boundary_variable(e, value, name);
  if (!irc_is_wide(value->type) || strcmp(variable->text, name) == 0) return;
  irc_put_line(e, "%s = %s;", name, variable->text);
  variable->text = name;
}

void irc_define_function(IrcEmitter *e, const IrcOp *function) {
  IrcValues parameters = irc_entry_block(function)->arguments;
  bool is_separate = irc_has_separate_body(e->ctx, function);
  irc_start_function(e, function);
  irc_plan_values(e, function);
  for (size_t i = 0; i < parameters.count && !is_separate; i++)
    if (irc_is_const_input(e->ctx, function, i)) irc_mark_const(parameters.items[i]);

  irc_start_line(e);
  const char **names = is_separate ? irc_open_body(e, function) : irc_put_function_head(e, function, true);
  if (!is_separate) irc_put(e->out, " {\n");
  e->last_parameter = parameters.count && !is_separate ? names[parameters.count - 1] : NULL;

  const bool *is_read_only = irc_read_only_parameters(e, function);
  bool has_boundary_types = is_separate || irc_is_on_boundary(function);
  e->indent++;
  for (size_t i = 0; i < parameters.count; i++) {
    if (names[i] && irc_argument_attr(function, i, IRC_BY_VALUE_ATTR))
      names[i] = irc_format(&e->function_arena, "((void *)&%s)", names[i]);
    if (names[i]) bind_parameter(e, parameters.items[i], names[i], is_read_only[i], has_boundary_types);
  }
  irc_mention_unused(e, parameters);
  irc_fetch_weights(e, function);
  e->indent--;

  irc_emit_region(e, function->regions[0], IRC_NO_VALUES);
  irc_put_line(e, "}");
}
