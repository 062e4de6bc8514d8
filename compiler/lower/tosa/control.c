// Control flow becomes scf's, and a custom operator a call of the host.
#include "compiler/dialect/arith/build.h"
#include "compiler/dialect/func_ops.h"
#include "compiler/dialect/low/low.h"
#include "compiler/dialect/scf/build.h"
#include "compiler/ir/dense.h"
#include "compiler/ir/symbol.h"
#include "compiler/lower/stablehlo/steps.h"
#include "compiler/lower/tosa/lowering.h"

static IrcValue *condition_in(IrcBuilder *b, IrcValue *tensor) {
  if (tensor->type->is_unranked)
    tensor = irc_hlo_cast(b, tensor, irc_tensor_type(b->ctx, (IrcInts){0}, tensor->type->element));
  return irc_hlo_unbox(b, tensor);
}

// Moves the ops of `region` to the end of `body`, with `values` for its arguments. Gives what it yields.
static IrcValues inline_region(IrcBuilder *body, IrcRegion *region, IrcValues values) {
  IrcValues arguments = irc_values_copy(body->ctx, values);
  for (size_t i = 0; i < arguments.count; i++)
    arguments.items[i] = irc_hlo_cast(body, arguments.items[i], region->first->arguments.items[i]->type);
  return irc_inline_block(body, region->first, arguments);
}

static IrcStatus lower_cond_if(IrcBuilder *b, IrcOp *op) {
  IrcTypes types = irc_types_of(b->ctx, irc_results(op)), carried = irc_hlo_carried_types(b->ctx, types);
  IrcOp *branch = irc_scf_if(b, condition_in(b, irc_tosa_cond_if_condition(op)), carried);

  for (size_t i = 0; i < op->region_count; i++) {
    IrcBuilder body = irc_begin_block(b, branch->regions[i], IRC_NO_TYPES);
    IrcValues yielded = inline_region(&body, op->regions[i], irc_tosa_cond_if_input_list(op));
    irc_scf_yield(&body, irc_hlo_carry(&body, yielded, carried));
  }
  return irc_hlo_lowered_to(b, op, irc_hlo_uncarry(b, irc_results(branch), types));
}

static IrcStatus lower_while_loop(IrcBuilder *b, IrcOp *op) {
  IrcRegion *test = irc_tosa_while_loop_cond_graph(op);
  IrcTypes types = irc_types_of(b->ctx, test->first->arguments), carried = irc_hlo_carried_types(b->ctx, types);
  IrcOp *loop = irc_scf_while(b, irc_hlo_carry(b, irc_operands(op), carried), carried);

  IrcBuilder before = irc_begin_block(b, irc_scf_while_before(loop), carried);
  IrcValues yielded = inline_region(&before, test, irc_hlo_uncarry(&before, before.block->arguments, types));
  irc_scf_condition(&before, condition_in(&before, yielded.items[0]), before.block->arguments);

  IrcBuilder after = irc_begin_block(b, irc_scf_while_after(loop), carried);
  yielded =
      inline_region(&after, irc_tosa_while_loop_body_graph(op), irc_hlo_uncarry(&after, after.block->arguments, types));
  irc_scf_yield(&after, irc_hlo_carry(&after, yielded, carried));
  return irc_hlo_lowered_to(b, op, irc_hlo_uncarry(b, irc_results(loop), types));
}

// Custom operators.

// With every size dynamic, one function serves all the uses of an operator.
static IrcTypes host_types(IrcContext *ctx, IrcValues tensors) {
  IrcTypes types = irc_types_of(ctx, tensors);
  for (size_t i = 0; i < types.count; i++) {
    IrcInts shape = {0};
    while (shape.count < irc_type_rank(types.items[i])) IRC_PUSH(&ctx->scratch, &shape, IRC_DYNAMIC);
    if (shape.count) types.items[i] = irc_tensor_type(ctx, shape, types.items[i]->element);
  }
  return types;
}

static const IrcAttr *host_name(IrcContext *ctx, const IrcOp *op) {
  IrcStr domain = irc_tosa_custom_domain_name(op), name = irc_tosa_custom_operator_name(op);
  return irc_string_attr(ctx, irc_str(irc_format(&ctx->scratch, "%.*s%s%.*s", IRC_STR_ARGS(domain),
                                                 domain.length ? "_" : "", IRC_STR_ARGS(name))));
}

static IrcValue *bytes_of(IrcBuilder *b, IrcStr text) {
  IrcContext *ctx = b->ctx;
  const IrcType *type = irc_tensor_type(ctx, IRC_INTS((int64_t)text.length), irc_i8_type(ctx));
  return irc_arith_constant(b, irc_dense_attr(ctx, type, text));
}

static IrcStatus declare(IrcContext *ctx, const IrcOp *op, const IrcAttr *name, const IrcType *signature) {
  IrcOp *module = irc_enclosing(op, IRC_TRAIT_SYMBOL_TABLE), *function = irc_table_lookup(ctx, module, name);
  if (function && function->id == IRC_OP_FUNC_FUNC && irc_signature(function) == signature) return IRC_OK;
  if (function) {
    irc_op_error(ctx, op, "needs %s to be a function of type %s", irc_attr_text(ctx, irc_symbol_attr(ctx, name)),
                 irc_type_text(ctx, signature));
    return irc_note(ctx, function->loc, "it has another type here");
  }

  IrcBuilder end = {ctx, module->regions[0]->first, .loc = op->loc};
  function = irc_func_func(&end, name, signature);
  irc_symbol_make_private(ctx, function);
  function->discardable = irc_dictionary_with(ctx, NULL, IRC_C_INTERFACE_ATTR, irc_unit_attr(ctx));
  return IRC_OK;
}

static IrcStatus lower_custom(IrcBuilder *b, IrcOp *op) {
  IrcContext *ctx = b->ctx;
  if (!irc_tosa_custom_operator_name(op).length) return irc_op_error(ctx, op, "needs an operator's name");

  IrcValues arguments = irc_values_copy(ctx, irc_operands(op));
  IRC_PUSH(&ctx->scratch, &arguments, bytes_of(b, irc_tosa_custom_implementation_attrs(op)));
  const IrcType *signature = irc_function_type(ctx, host_types(ctx, arguments), host_types(ctx, irc_results(op)));
  const IrcAttr *name = host_name(ctx, op);
  IRC_TRY(declare(ctx, op, name, signature));

  for (size_t i = 0; i < arguments.count; i++)
    arguments.items[i] = irc_hlo_cast(b, arguments.items[i], signature->members.items[i]);
  return irc_hlo_lowered_to(b, op,
                            irc_results(irc_func_call(b, arguments, irc_symbol_attr(ctx, name), signature->results)));
}

IrcHloLowerings irc_tosa_control_lowerings = {
    [IRC_OP_TOSA_COND_IF] = lower_cond_if,
    [IRC_OP_TOSA_WHILE_LOOP] = lower_while_loop,
    [IRC_OP_TOSA_CUSTOM] = lower_custom,
};
