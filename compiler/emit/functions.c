// Function definitions, calls and returns. Several results travel in a struct.
// A function that a host may call or define is on the boundary: there, integers have C's signed types.
#include "compiler/dialect/func/func.h"
#include "compiler/emit/emitter.h"

enum { LONGEST_HEAD = 110 };

static const IrcAttr *signature_attr(const IrcOp *function) {
  const IrcAttr *attr = irc_dictionary_get(function->discardable, IRC_SIGNATURE_ATTR);
  return irc_attr_is(attr, IRC_ATTR_TYPE) ? attr : NULL;
}

bool irc_is_on_boundary(const IrcOp *function) { return signature_attr(function) != NULL; }
const IrcType *irc_outer_signature(const IrcOp *function) {
  return irc_is_on_boundary(function) ? signature_attr(function)->type : irc_signature(function);
}

bool irc_returns_struct(const IrcType *signature) {
  return signature->results.count > 1 || (signature->results.count && irc_is_aggregate(signature->results.items[0]));
}

const char *irc_return_c_type(IrcEmitter *e, const IrcType *signature, bool is_on_boundary) {
  if (irc_returns_struct(signature)) return irc_results_c_type(e, signature->results);
  return !signature->results.count
             ? "void"
             : (is_on_boundary ? irc_boundary_c_type : irc_value_c_type)(e, signature->results.items[0]);
}

static bool is_signed_on_boundary(const IrcType *type) {
  return irc_is_integer(type) && type->width != 1 && type->width <= 64 && type->signedness != IRC_UNSIGNED;
}

static void put_to_boundary(IrcEmitter *e, const IrcValue *value) {
  if (is_signed_on_boundary(value->type)) irc_put_signed_operand(e, value);
  else irc_put_c_value(e, value);
}

static void open_from_boundary(IrcEmitter *e, const IrcType *type) {
  if (type->width != 1) irc_open_mask(e, type);
  if (is_signed_on_boundary(type)) irc_putf(e->out, "(%s)", irc_value_c_type(e, type));
}

static void close_from_boundary(IrcEmitter *e, const IrcType *type) {
  if (type->width != 1) irc_close_mask(e, type);
}

const char *irc_take_back(IrcEmitter *e, size_t start) {
  const char *text = irc_str_copy(&e->function_arena, irc_str_from(irc_text_str(e->out), start)).data;
  e->out->length = start;
  return text;
}

void irc_bind_boundary_variable(IrcEmitter *e, const IrcValue *value, const char *name) {
  size_t start = e->out->length;
  open_from_boundary(e, value->type);
  irc_put(e->out, name);
  close_from_boundary(e, value->type);
  irc_variable(value)->text = irc_take_back(e, start);
  if (is_signed_on_boundary(value->type) && value->type->width == irc_container_width(value->type->width))
    irc_variable(value)->signed_text = name;
}

void irc_define_from_struct(IrcEmitter *e, const IrcOp *op, IrcTypes results, const char *call) {
  const char *name = irc_local_name(e, irc_str("results")), **members = irc_result_members(e->ctx, results);
  irc_put_line(e, "const %s %s = %s;", irc_results_c_type(e, results), name, call);
  for (size_t i = 0; i < op->result_count; i++) {
    if (!op->results[i]->first_use) continue;
    irc_start_definition(e, op->results[i], true);
    open_from_boundary(e, op->results[i]->type);
    irc_putf(e->out, "%s.%s", name, members[i]);
    close_from_boundary(e, op->results[i]->type);
    irc_put(e->out, ";\n");
  }
}

static const IrcType *indirect_signature(IrcEmitter *e, const IrcOp *call) {
  return irc_flat_signature(e->ctx, irc_low_call_indirect_callee(call)->type);
}

static bool is_variadic(const IrcOp *op) { return irc_dictionary_get(op->discardable, IRC_VARIADIC_ATTR); }

// C99 has no `(...)`. Without a prototype, a call passes its arguments in the same way.
static void end_parameters(IrcEmitter *e, const IrcOp *op, size_t count) {
  bool has_only_direct_calls = irc_has_trait(op, IRC_TRAIT_FUNCTION) && !irc_is_on_boundary(op);
  irc_put(e->out, !is_variadic(op) || has_only_direct_calls ? (count ? ")" : "void)") : count ? ", ...)" : ")");
}

static void put_indirect_callee(IrcEmitter *e, const IrcOp *op) {
  IrcValues arguments = irc_low_call_indirect_arguments(op);
  const IrcAttr *fixed = irc_dictionary_get(op->discardable, IRC_VARIADIC_ATTR);
  if (irc_attr_is(fixed, IRC_ATTR_INTEGER)) arguments.count = irc_min(arguments.count, (size_t)irc_attr_int(fixed));
  irc_putf(e->out, "((%s (*)(", irc_return_c_type(e, indirect_signature(e, op), true));
  for (size_t i = 0; i < arguments.count; i++)
    irc_putf(e->out, "%s%s", i ? ", " : "", irc_boundary_c_type(e, arguments.items[i]->type));
  end_parameters(e, op, arguments.count);
  irc_put_char(e->out, ')');
  irc_put_operand(e, op->operands[0]);
  irc_put_char(e->out, ')');
}

// After `...`, nothing widens a constant or an expression that C takes for an int.
static void put_with_type(IrcEmitter *e, const IrcValue *value) {
  bool is_cast = irc_is_integer_or_index(value->type) && value->type->width > 16 && value->type->width <= 64 &&
                 irc_variable(value)->is_inlined;
  if (is_cast) irc_putf(e->out, "(%s)", irc_boundary_c_type(e, value->type));
  (is_cast ? irc_put_operand : put_to_boundary)(e, value);
}

// `callee` is null for an indirect call.
static void put_call(IrcEmitter *e, const IrcOp *op, const IrcOp *callee) {
  IrcValues arguments = irc_values_from(irc_operands(op), !callee);
  const char *shape = callee ? irc_libc_shape_of(e, callee) : NULL;
  bool may_lack_prototype = shape ? irc_libc_is_variadic(shape) : is_variadic(callee ? callee : op);
  if (shape && !irc_results_are_unused(op)) irc_cast_from_libc(e, shape, irc_result(op)->type);
  if (callee) irc_put(e->out, irc_symbol_c_name(e, callee));
  else put_indirect_callee(e, op);
  irc_put_char(e->out, '(');
  for (size_t i = 0; i < arguments.count; i++) {
    if (i) irc_put(e->out, ", ");
    size_t start = e->out->length;
    if (shape) irc_cast_to_libc(e, shape, i, arguments.items[i]->type);
    if (e->out->length > start) irc_put_operand(e, arguments.items[i]);
    else if (may_lack_prototype) put_with_type(e, arguments.items[i]);
    else if (!callee || irc_is_on_boundary(callee)) put_to_boundary(e, arguments.items[i]);
    else irc_put_c_value(e, arguments.items[i]);
  }
  irc_put_char(e->out, ')');
}

static const char *prepare_call(IrcEmitter *e, const IrcOp *op, const IrcOp *callee) {
  size_t start = e->out->length;
  if (!callee || !irc_takes_bundle(callee)) {
    put_call(e, op, callee);
    return irc_take_back(e, start);
  }
  const char **arguments = IRC_NEW_ARRAY(&e->ctx->scratch, const char *, op->operand_count);
  for (size_t i = 0; i < op->operand_count; i++) {
    put_to_boundary(e, op->operands[i]);
    arguments[i] = irc_take_back(e, start);
  }
  return irc_emit_bundle(e, callee, arguments);
}

void irc_emit_call(IrcEmitter *e, const IrcOp *op) {
  const IrcOp *callee = irc_has_trait(op, IRC_TRAIT_CALL) ? irc_callee(e->ctx, op) : NULL;
  const char *call = prepare_call(e, op, callee);
  const IrcType *signature = callee ? irc_outer_signature(callee) : indirect_signature(e, op);
  bool is_used = !irc_results_are_unused(op), converts = is_used && (!callee || irc_is_on_boundary(callee));
  if (is_used && irc_returns_struct(signature)) {
    irc_define_from_struct(e, op, signature->results, call);
    return;
  }
  if (is_used) irc_start_definition(e, irc_result(op), true);
  else irc_start_line(e);
  if (!is_used && op->result_count) irc_put(e->out, "(void)");
  if (converts) open_from_boundary(e, irc_result(op)->type);
  irc_put(e->out, call);
  if (converts) close_from_boundary(e, irc_result(op)->type);
  irc_put(e->out, ";\n");
}

static void emit_struct_return(IrcEmitter *e, const IrcOp *op, IrcTypes results) {
  const char *name = irc_local_name(e, irc_str("result")), **members = irc_result_members(e->ctx, results);
  irc_put_line(e, "%s %s;", irc_results_c_type(e, results), name);
  for (size_t i = 0; i < op->operand_count; i++) {
    irc_start_line(e);
    irc_putf(e->out, "%s.%s = ", name, members[i]);
    put_to_boundary(e, op->operands[i]);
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
    if (irc_is_on_boundary(e->function)) put_to_boundary(e, op->operands[0]);
    else irc_put_c_value(e, op->operands[0]);
    irc_put(e->out, ";\n");
  } else if (op->block->previous) {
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
  if (position) irc_put(e->out, e->out->length - line + strlen(type) + strlen(name) > LONGEST_HEAD ? ",\n    " : ", ");
  irc_put_declarator(e->out, type, name);
}

const char **irc_put_function_head(IrcEmitter *e, const IrcOp *function, bool is_definition) {
  IrcTypes types = irc_signature(function)->members;
  const IrcBlock *entry = irc_entry_block(function);
  const char **names = IRC_NEW_ARRAY(&e->function_arena, const char *, types.count);
  const bool *is_read_only = irc_read_only_parameters(e, function);
  bool is_on_boundary = irc_is_on_boundary(function);
  irc_put(e->out, irc_linkage(e, function));
  if (entry && !is_on_boundary && irc_find_attr(function, "no_inline")) irc_put(e->out, "IRC_NOINLINE ");
  irc_put_declarator(e->out, irc_return_c_type(e, irc_outer_signature(function), is_on_boundary),
                     irc_symbol_c_name(e, function));
  irc_put_char(e->out, '(');
  for (size_t i = 0; i < types.count; i++) {
    const char *type = (is_on_boundary ? irc_boundary_c_type : irc_value_c_type)(e, types.items[i]);
    bool is_restrict =
        is_definition && irc_is_low_ptr(types.items[i]) && irc_argument_attr(function, i, IRC_NOALIAS_ATTR);
    e->uses_restrict = e->uses_restrict || is_restrict;
    if (is_read_only[i]) type = irc_format(&e->ctx->scratch, "const %s", type);
    names[i] = irc_local_name(e, entry ? irc_value_name(entry->arguments.items[i]) : irc_str(""));
    irc_put_parameter(e, i, is_restrict ? irc_format(&e->ctx->scratch, "%srestrict", type) : type, names[i]);
  }
  end_parameters(e, function, types.count);
  return names;
}

// A wide integer from a host is masked once, and not at each use.
static void bind_parameter(IrcEmitter *e, const IrcValue *value, const char *name, bool is_read_only) {
  IrcVariable *variable = irc_variable(value);
  variable->text =
      is_read_only ? irc_format(&e->function_arena, "((%s)%s)", irc_value_c_type(e, value->type), name) : name;
  if (is_read_only || !(irc_is_on_boundary(e->function) || irc_takes_bundle(e->function))) return;
  irc_bind_boundary_variable(e, value, name);
  if (value->type->width <= 64 || strcmp(variable->text, name) == 0) return;
  irc_put_line(e, "%s = %s;", name, variable->text);
  variable->text = name;
}

void irc_emit_forwarding(IrcEmitter *e, const IrcOp *function, const char **arguments, const char *result) {
  irc_put(e->out, " {\n");
  e->indent++;
  const char *bundled_call = irc_takes_bundle(function) ? irc_emit_bundle(e, function, arguments) : NULL;
  irc_start_line(e);
  e->indent--;
  if (result) irc_putf(e->out, "*%s = ", result);
  else if (irc_signature(function)->results.count) irc_put(e->out, "return ");
  if (bundled_call) {
    irc_put(e->out, bundled_call);
  } else {
    irc_putf(e->out, "%s(", irc_symbol_c_name(e, function));
    for (size_t i = 0; i < irc_signature(function)->members.count; i++) irc_put_parameter(e, i, arguments[i], "");
    irc_put_char(e->out, ')');
  }
  irc_put(e->out, ";\n}\n");
}

static void define_bundler(IrcEmitter *e, const IrcOp *function) {
  irc_start_function(e, function);
  irc_start_line(e);
  if (irc_is_static(e, function)) irc_put(e->out, "IRC_MAYBE_UNUSED ");
  irc_emit_forwarding(e, function, irc_put_function_head(e, function, true), NULL);
  irc_put_char(e->out, '\n');
}

void irc_define_function(IrcEmitter *e, const IrcOp *function) {
  IrcValues parameters = irc_entry_block(function)->arguments;
  bool takes_bundle = irc_takes_bundle(function);
  if (takes_bundle && irc_is_on_boundary(function)) define_bundler(e, function);
  irc_start_function(e, function);
  irc_plan_values(e, function);
  irc_start_line(e);
  const char **names = takes_bundle ? irc_open_bundled(e, function) : irc_put_function_head(e, function, true);
  const bool *is_read_only = irc_read_only_parameters(e, function);
  if (!takes_bundle) irc_put(e->out, " {\n");
  e->indent++;
  for (size_t i = 0; i < parameters.count; i++)
    if (names[i]) bind_parameter(e, parameters.items[i], names[i], is_read_only[i]);
  irc_mention_unused(e, parameters);
  e->indent--;
  irc_emit_region(e, function->regions[0], IRC_NO_VALUES);
  irc_put_line(e, "}");
}
