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

typedef struct {
  const IrcOp *op;
  const IrcOp *callee;  // Null if the call is through a pointer.
  const IrcType *signature;
  IrcValues arguments;
  bool is_on_boundary;  // Any function whose address is taken is.
} Call;

static Call describe_call(IrcContext *ctx, const IrcOp *op) {
  if (!irc_has_trait(op, IRC_TRAIT_CALL)) {
    const IrcType *signature = irc_flat_signature(ctx, irc_low_call_indirect_callee(op)->type);
    return (Call){op, NULL, signature, irc_low_call_indirect_arguments(op), .is_on_boundary = true};
  }

  const IrcOp *callee = irc_callee(ctx, op);
  return (Call){op, callee, irc_outer_signature(callee), irc_operands(op), irc_is_on_boundary(callee)};
}

// The descriptors that a host returns are checked. A pointer may be to a host's function too.
static void define_from_call(IrcEmitter *e, const Call *call, const char *text) {
  IrcTypes results = call->signature->results;
  bool may_be_of_host = !call->callee || !irc_entry_block(call->callee);
  IrcChecks checks = may_be_of_host ? irc_checks_of(e->ctx, call->callee, call->signature, true) : (IrcChecks){0};
  if (!checks.count) {
    irc_define_from_struct(e, call->op, results, text);
    return;
  }

  const char *name = irc_local_name(e, irc_str("results"));
  irc_put_line(e, "%s %s = %s;", irc_results_c_type(e, results), name, text);
  irc_check_results(e, call->callee, checks, results, name);
  define_from_members(e, call->op, results, name);
}

static bool is_variadic(const IrcOp *op) { return irc_dictionary_get(op->discardable, IRC_VARIADIC_ATTR); }

// C99 has no `(...)`. Without a prototype, a call passes its arguments in the same way.
void irc_end_parameters(IrcEmitter *e, const IrcOp *op, size_t count) {
  bool has_only_direct_calls = irc_has_trait(op, IRC_TRAIT_FUNCTION) && !irc_is_on_boundary(op);
  if (is_variadic(op) && !has_only_direct_calls) irc_put(e->out, count ? ", ...)" : ")");
  else irc_put(e->out, count ? ")" : "void)");
}

// The C type of the struct that is passed in place of a pointer to it, or null.
static const char *by_value_type(IrcEmitter *e, const Call *call, size_t position) {
  const IrcAttr *listed = irc_dictionary_get(call->op->discardable, IRC_BY_VALUE_ATTR), *type = NULL;
  if (call->callee && position < irc_signature(call->callee)->members.count)
    type = irc_argument_attr(call->callee, position, IRC_BY_VALUE_ATTR);
  else if (listed && position < listed->items.count) type = listed->items.items[position];
  return irc_attr_is(type, IRC_ATTR_TYPE) ? irc_struct_c_type(e, type->type) : NULL;
}

// The pointer, cast to the type that this call needs.
static void put_indirect_callee(IrcEmitter *e, const Call *call) {
  size_t count = call->arguments.count;
  const IrcAttr *fixed = irc_dictionary_get(call->op->discardable, IRC_VARIADIC_ATTR);
  if (irc_attr_is(fixed, IRC_ATTR_INTEGER)) count = irc_min(count, (size_t)irc_attr_int(fixed));

  irc_putf(e->out, "((%s (*)(", irc_return_c_type(e, call->signature, true));
  for (size_t i = 0; i < count; i++) {
    const char *type = by_value_type(e, call, i);
    irc_putf(e->out, "%s%s", i ? ", " : "", type ? type : irc_boundary_c_type(e, call->arguments.items[i]->type));
  }
  irc_end_parameters(e, call->op, count);
  irc_put_char(e->out, ')');
  irc_put_operand(e, irc_low_call_indirect_callee(call->op));
  irc_put_char(e->out, ')');
}

// After `...`, nothing widens a constant or an expression that C takes for an int.
static void put_with_type(IrcEmitter *e, const IrcValue *value) {
  bool is_cast = irc_is_integer_or_index(value->type) && value->type->width > IRC_LEAST_INT_BITS &&
                 !irc_is_wide(value->type) && irc_variable(value)->is_inlined;
  if (is_cast) irc_putf(e->out, "(%s)", irc_boundary_c_type(e, value->type));
  (is_cast ? irc_put_operand : irc_put_to_boundary)(e, value);
}

static void put_call(IrcEmitter *e, const Call *call) {
  const IrcOp *op = call->op, *callee = call->callee;
  const char *shape = callee ? irc_libc_shape_of(e, callee) : NULL;
  bool may_lack_prototype = shape ? irc_libc_is_variadic(shape) : is_variadic(callee ? callee : op);

  if (shape && !irc_results_are_unused(op)) irc_cast_from_libc(e, shape, irc_result(op)->type);
  if (callee) irc_put(e->out, irc_symbol_c_name(e, callee));
  else put_indirect_callee(e, call);

  irc_put_char(e->out, '(');
  for (size_t i = 0; i < call->arguments.count; i++) {
    const IrcValue *argument = call->arguments.items[i];
    if (i) irc_put(e->out, ", ");

    size_t start = e->out->length;
    const char *by_value = by_value_type(e, call, i);
    if (by_value) irc_putf(e->out, "*(const %s *)", by_value);
    else if (shape) irc_cast_to_libc(e, shape, i, argument->type);
    bool has_cast = e->out->length > start;

    if (has_cast) irc_put_operand(e, argument);
    else if (may_lack_prototype) put_with_type(e, argument);
    else if (call->is_on_boundary) irc_put_to_boundary(e, argument);
    else irc_put_c_value(e, argument);
  }
  irc_put_char(e->out, ')');
}

// Gives the call's expression, having written any statements that must precede it.
static const char *prepare_call(IrcEmitter *e, const Call *call) {
  size_t start = e->out->length;
  if (!call->callee || !irc_has_separate_body(e->ctx, call->callee)) {
    put_call(e, call);
    return irc_take_back(e, start);
  }

  const char **texts = IRC_NEW_ARRAY(&e->ctx->scratch, const char *, call->arguments.count);
  for (size_t i = 0; i < call->arguments.count; i++) {
    const IrcValue *argument = call->arguments.items[i];
    start = e->out->length;
    irc_put_to_boundary(e, argument);
    texts[i] = irc_take_back(e, start);

    // It may have no other use, which C compilers would warn about.
    if (!irc_body_reads(call->callee, i) && !irc_constant_of(argument)) irc_put_line(e, "(void)(%s);", texts[i]);
  }
  return irc_prepare_body_call(e, call->callee, texts);
}

void irc_emit_call(IrcEmitter *e, const IrcOp *op) {
  Call call = describe_call(e->ctx, op);
  if (call.callee && irc_is_kernel(call.callee)) irc_comment_on_layer(e, op, call.callee);

  const char *text = prepare_call(e, &call);
  if (irc_results_are_unused(op)) {
    irc_start_team(e, op);
    irc_put_line(e, "%s%s;", op->result_count ? "(void)" : "", text);
    return;
  }
  if (irc_returns_struct(call.signature)) {
    define_from_call(e, &call, text);
    return;
  }

  irc_start_definition(e, irc_result(op), true);
  if (call.is_on_boundary) irc_open_from_boundary(e, irc_result(op)->type);
  irc_put(e->out, text);
  if (call.is_on_boundary) irc_close_from_boundary(e, irc_result(op)->type);
  irc_put(e->out, ";\n");
}
