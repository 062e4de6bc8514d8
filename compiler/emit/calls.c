// Calls: of the module's own functions, the host's and libc's, and through pointers.
#include "compiler/dialect/func/func.h"
#include "compiler/emit/emitter.h"
#include "compiler/ir/builder.h"

static void define_from_members(IrcEmitter *e, const IrcOp *op, IrcTypes results, const char *name) {
  const char **members = irc_result_members(e->ctx, results);
  for (size_t i = 0; i < op->result_count; i++) {
    if (!op->results[i]->first_use) continue;
    irc_start_definition(e, op->results[i], true);
    irc_open_from_boundary(e, op->results[i]->type);
    irc_putf(e->out, "%s.%s", name, members[i]);
    irc_close_from_boundary(e, op->results[i]->type);
    irc_put(e->out, ";\n");
  }
}

void irc_define_from_struct(IrcEmitter *e, const IrcOp *op, IrcTypes results, const char *call) {
  const char *name = irc_local_name(e, irc_str("results"));
  irc_put_line(e, "const %s %s = %s;", irc_results_c_type(e, results), name, call);
  define_from_members(e, op, results, name);
}

// `callee` is null for an indirect call, which may be of a host's function too.
static void define_from_call(IrcEmitter *e, const IrcOp *op, const IrcOp *callee, const IrcType *signature,
                             const char *call) {
  bool may_be_of_host = !callee || !irc_entry_block(callee);
  IrcChecks checks = may_be_of_host ? irc_checks_of(e->ctx, callee, signature, true) : (IrcChecks){0};
  if (!checks.count) {
    irc_define_from_struct(e, op, signature->results, call);
    return;
  }

  const char *name = irc_local_name(e, irc_str("results"));
  irc_put_line(e, "%s %s = %s;", irc_results_c_type(e, signature->results), name, call);
  irc_check_results(e, callee, checks, signature->results, name);
  define_from_members(e, op, signature->results, name);
}

static const IrcType *indirect_signature(IrcEmitter *e, const IrcOp *call) {
  return irc_flat_signature(e->ctx, irc_low_call_indirect_callee(call)->type);
}

static bool is_variadic(const IrcOp *op) { return irc_dictionary_get(op->discardable, IRC_VARIADIC_ATTR); }

// C99 has no `(...)`. Without a prototype, a call passes its arguments in the same way.
void irc_end_parameters(IrcEmitter *e, const IrcOp *op, size_t count) {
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
  irc_end_parameters(e, op, arguments.count);
  irc_put_char(e->out, ')');
  irc_put_operand(e, op->operands[0]);
  irc_put_char(e->out, ')');
}

// After `...`, nothing widens a constant or an expression that C takes for an int.
static void put_with_type(IrcEmitter *e, const IrcValue *value) {
  bool is_cast = irc_is_integer_or_index(value->type) && value->type->width > 16 && value->type->width <= 64 &&
                 irc_variable(value)->is_inlined;
  if (is_cast) irc_putf(e->out, "(%s)", irc_boundary_c_type(e, value->type));
  (is_cast ? irc_put_operand : irc_put_to_boundary)(e, value);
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
    else if (!callee || irc_is_on_boundary(callee)) irc_put_to_boundary(e, arguments.items[i]);
    else irc_put_c_value(e, arguments.items[i]);
  }
  irc_put_char(e->out, ')');
}

static const char *prepare_call(IrcEmitter *e, const IrcOp *op, const IrcOp *callee) {
  size_t start = e->out->length;
  if (!callee || !irc_has_separate_body(e->ctx, callee)) {
    put_call(e, op, callee);
    return irc_take_back(e, start);
  }

  const char **arguments = IRC_NEW_ARRAY(&e->ctx->scratch, const char *, op->operand_count);
  for (size_t i = 0; i < op->operand_count; i++) {
    start = e->out->length;
    irc_put_to_boundary(e, op->operands[i]);
    arguments[i] = irc_take_back(e, start);

    // It may have no other use, which C compilers would warn about.
    if (!irc_body_reads(callee, i) && !irc_constant_of(op->operands[i])) irc_put_line(e, "(void)(%s);", arguments[i]);
  }
  return irc_prepare_body_call(e, callee, arguments);
}

void irc_emit_call(IrcEmitter *e, const IrcOp *op) {
  const IrcOp *callee = irc_has_trait(op, IRC_TRAIT_CALL) ? irc_callee(e->ctx, op) : NULL;
  const char *call = prepare_call(e, op, callee);
  const IrcType *signature = callee ? irc_outer_signature(callee) : indirect_signature(e, op);
  bool is_used = !irc_results_are_unused(op), converts = is_used && (!callee || irc_is_on_boundary(callee));
  if (is_used && irc_returns_struct(signature)) {
    define_from_call(e, op, callee, signature, call);
    return;
  }
  if (is_used) irc_start_definition(e, irc_result(op), true);
  else irc_start_line(e);
  if (!is_used && op->result_count) irc_put(e->out, "(void)");
  if (converts) irc_open_from_boundary(e, irc_result(op)->type);
  irc_put(e->out, call);
  if (converts) irc_close_from_boundary(e, irc_result(op)->type);
  irc_put(e->out, ";\n");
}
