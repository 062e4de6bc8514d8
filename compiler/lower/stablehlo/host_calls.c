// A custom call of a target that irc does not know calls a function that the host defines. That takes the operands and
// then the bytes of the configuration. Every size is dynamic there, so that one function serves all shapes.
#include "compiler/dialect/func_ops.h"
#include "compiler/dialect/low/low.h"
#include "compiler/ir/dense.h"
#include "compiler/ir/spelling.h"
#include "compiler/ir/symbol.h"
#include "compiler/lower/stablehlo/custom_calls.h"

static IrcTypes without_sizes(IrcContext *ctx, IrcValues tensors) {
  IrcTypes types = {0};
  for (size_t i = 0; i < tensors.count; i++) {
    const IrcType *type = tensors.items[i]->type;
    IrcInts shape = {0};
    while (shape.count < irc_type_rank(type)) IRC_PUSH(&ctx->scratch, &shape, IRC_DYNAMIC);
    IRC_PUSH(&ctx->scratch, &types, irc_tensor_type(ctx, shape, type->element));
  }
  return types;
}

// A string is passed as it is, and a dictionary as MLIR writes it.
static IrcValue *configuration(IrcBuilder *b, const IrcOp *op) {
  IrcContext *ctx = b->ctx;
  const IrcAttr *options = irc_find_attr(op, "mhlo.backend_config");
  if (!options) options = irc_stablehlo_custom_call_backend_config(op);

  IrcText text = irc_text(ctx->heap);
  if (irc_attr_is(options, IRC_ATTR_STRING)) irc_put_str(&text, options->bytes);
  else if (options) irc_put_attr(&text, options);

  IrcStr bytes = irc_text_finish(&text, &ctx->arena);
  int64_t length = (int64_t)bytes.length;
  return irc_arith_constant(
      b, irc_dense_attr(ctx, irc_tensor_type(ctx, (IrcInts){&length, 1, 0}, irc_i8_type(ctx)), bytes));
}

static bool is_host_function(const IrcOp *op, const IrcType *signature) {
  return op->id == IRC_OP_FUNC_FUNC && !irc_entry_block(op) && irc_signature(op) == signature;
}

// A target that is called with other ranks or elements, or whose name is taken, gets a number after its name.
static const IrcAttr *declare(IrcBuilder *b, const IrcCustomCall *call, const IrcType *signature) {
  IrcContext *ctx = b->ctx;
  IrcOp *module = irc_enclosing(call->op, IRC_TRAIT_SYMBOL_TABLE);
  const IrcAttr *name = irc_string_attr(ctx, call->target);
  const IrcOp *found;
  for (size_t number = 2; (found = irc_table_lookup(ctx, module, name)) && !is_host_function(found, signature);
       number++)
    name = irc_string_attr(ctx, irc_str(irc_format(&ctx->scratch, "%s_%zu", call->target.data, number)));
  if (found) return name;

  IrcBuilder end = irc_builder_at(b, module->regions[0]->first, NULL);
  IrcOp *function = irc_func_func(&end, name, signature);
  irc_symbol_make_private(ctx, function);
  function->discardable = irc_dictionary_with(ctx, NULL, IRC_C_INTERFACE_ATTR, irc_unit_attr(ctx));
  return name;
}

IrcStatus irc_lower_host_call(IrcBuilder *b, const IrcCustomCall *call) {
  IrcContext *ctx = b->ctx;
  const IrcOp *op = call->op;
  IRC_TRY(irc_expect_call_tensors(ctx, call, call->inputs.count, op->result_count));
  const IrcAttr *computations = irc_stablehlo_custom_call_called_computations(op);
  if (computations && computations->items.count)
    return irc_op_error(ctx, op, "cannot hand 'called_computations' to the host's @%s", call->target.data);
  if (!call->target.length) return irc_op_error(ctx, op, "needs a target with a name");

  IrcValues arguments = irc_joined_values(ctx, irc_operands(op), IRC_VALUES(configuration(b, op)));
  const IrcType *signature = irc_function_type(ctx, without_sizes(ctx, arguments), without_sizes(ctx, irc_results(op)));
  for (size_t i = 0; i < arguments.count; i++)
    arguments.items[i] = irc_hlo_cast(b, arguments.items[i], signature->members.items[i]);

  const IrcAttr *callee = irc_symbol_attr(ctx, declare(b, call, signature));
  IrcValues results = irc_results(irc_func_call(b, arguments, callee, signature->results));
  for (size_t i = 0; i < results.count; i++) {
    IrcInts shape = op->results[i]->type->shape;
    IrcValues declared = irc_mixed_values(b, shape, irc_dynamic_sizes_of(b, results.items[i], shape));
    IRC_TRY(irc_require_equal(b, op, "the host's results to have their shapes", irc_sizes_of(b, results.items[i]),
                              declared));
  }
  return irc_hlo_lowered_to(b, call->op, results);
}
