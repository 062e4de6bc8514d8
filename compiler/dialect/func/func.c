#include "compiler/dialect/func/func.h"

#include "compiler/ir/symbol.h"
#include "compiler/ir/verify.h"

static IrcStatus verify_parameter_attrs(IrcContext *ctx, const IrcOp *op, const IrcAttr *all, size_t count,
                                        const char *what) {
  if (!all) return IRC_OK;
  IRC_TRY(
      irc_expect_count(ctx, op, irc_format(&ctx->scratch, "a dictionary for each %s", what), all->items.count, count));
  for (size_t i = 0; i < count; i++) {
    IrcAttrs entries = all->items.items[i]->items;
    for (size_t j = 0; j < entries.count; j += 2)
      if (!strchr(entries.items[j]->bytes.data, '.'))
        return irc_op_error(ctx, op, "takes only %s attributes with a dialect's prefix, but has '%s'", what,
                            entries.items[j]->bytes.data);
  }
  return IRC_OK;
}

IrcStatus irc_verify_signature(IrcContext *ctx, const IrcOp *op) {
  const IrcType *type = irc_signature(op);
  IRC_TRY(verify_parameter_attrs(ctx, op, op->attrs[IRC_ARG_ATTRS], type->members.count, "argument"));
  IRC_TRY(verify_parameter_attrs(ctx, op, op->attrs[IRC_RES_ATTRS], type->results.count, "result"));
  if (!irc_entry_block(op)) return IRC_OK;
  return irc_expect_types(ctx, op, "the arguments of its entry block", irc_entry_block(op)->arguments, type->members);
}

IrcStatus irc_function_verify(IrcContext *ctx, const IrcOp *op) {
  IRC_TRY(irc_verify_signature(ctx, op));
  return !irc_entry_block(op) && irc_symbol_is_public(op)
             ? irc_op_error(ctx, op, "has no body, so must be declared private")
             : IRC_OK;
}

IrcStatus irc_return_verify(IrcContext *ctx, const IrcOp *op) {
  return irc_expect_types(ctx, op, "the values that it returns", irc_operands(op),
                          irc_signature(irc_parent(op))->results);
}

static IrcStatus find_function(IrcContext *ctx, const IrcOp *op, const IrcOp **function) {
  *function = irc_callee(ctx, op);
  if (*function && irc_has_trait(*function, IRC_TRAIT_FUNCTION)) return IRC_OK;
  irc_op_error(ctx, op, "refers to %s, which is not a function of this module", irc_attr_text(ctx, op->attrs[0]));
  return IRC_FAILED;
}

static IrcStatus verify_call_types(IrcContext *ctx, const IrcOp *op, IrcValues arguments, const IrcType *type) {
  IRC_TRY(irc_expect_types(ctx, op, "its arguments", arguments, type->members));
  return irc_expect_types(ctx, op, "its results", irc_results(op), type->results);
}

IrcStatus irc_call_verify(IrcContext *ctx, const IrcOp *op) {
  const IrcOp *callee;
  IRC_TRY(find_function(ctx, op, &callee));
  IrcValues arguments = irc_call_arguments(op);
  if (!irc_entry_block(callee) && irc_dictionary_get(callee->discardable, IRC_VARIADIC_ATTR))
    arguments.count = irc_min(arguments.count, irc_signature(callee)->members.count);
  if (verify_call_types(ctx, op, arguments, irc_signature(callee)) == IRC_OK) return IRC_OK;
  return irc_note(ctx, callee->loc, "the callee is declared here");
}

IrcStatus irc_func_constant_verify(IrcContext *ctx, const IrcOp *op) {
  const IrcOp *function;
  IRC_TRY(find_function(ctx, op, &function));
  return irc_expect_types(ctx, op, "its type", irc_results(op), IRC_TYPES(irc_signature(function)));
}

IrcStatus irc_func_call_indirect_verify(IrcContext *ctx, const IrcOp *op) {
  return verify_call_types(ctx, op, irc_func_call_indirect_arguments(op), irc_func_call_indirect_callee(op)->type);
}

bool irc_func_call_indirect_simplify(IrcBuilder *b, IrcOp *op) {
  const IrcOp *known = irc_defined_by(irc_func_call_indirect_callee(op), IRC_OP_FUNC_CONSTANT);
  if (!known) return false;
  IrcOp *call = irc_func_call(b, irc_func_call_indirect_arguments(op), irc_func_constant_value(known),
                              irc_result(known)->type->results);
  irc_replace_op(b, op, irc_results(call));
  return true;
}
