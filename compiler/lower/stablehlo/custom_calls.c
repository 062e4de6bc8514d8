// Finds what a custom call means, and lowers the targets that take only a few lines.
#include "compiler/lower/stablehlo/custom_calls.h"

#include "compiler/dialect/chlo_ops.h"
#include "compiler/dialect/func_ops.h"
#include "compiler/dialect/low/low.h"
#include "compiler/dialect/scf/build.h"
#include "compiler/ir/symbol.h"
#include "compiler/lower/stablehlo/reductions.h"
#include "compiler/lower/stablehlo/steps.h"

const IrcAttr *irc_call_option(const IrcCustomCall *call, const char *name) {
  static const char *const dictionaries[] = {"backend_config", "mhlo.backend_config", "mhlo.attributes"};
  for (size_t i = 0; i < IRC_COUNT(dictionaries); i++) {
    const IrcAttr *options = irc_find_attr(call->op, dictionaries[i]);
    if (irc_attr_is(options, IRC_ATTR_DICTIONARY) && irc_dictionary_get(options, name))
      return irc_dictionary_get(options, name);
  }
  return NULL;
}

IrcStatus irc_expect_call_tensors(IrcContext *ctx, const IrcCustomCall *call, size_t inputs, size_t results) {
  if (call->inputs.count != inputs || call->op->result_count != results)
    return irc_op_error(ctx, call->op, "needs %zu operands and %zu results for @%s", inputs, results,
                        call->target.data);

  IrcValues all = irc_joined_values(ctx, call->inputs, irc_results(call->op));
  for (size_t i = 0; i < all.count; i++)
    if (!irc_is_hlo_tensor(all.items[i]->type))
      return irc_op_error(ctx, call->op, "needs ranked tensors of numbers, but got %s",
                          irc_type_text(ctx, all.items[i]->type));
  return IRC_OK;
}

IrcStatus irc_call_lowered_to(IrcBuilder *b, const IrcCustomCall *call, IrcValues results) {
  IRC_TRY(irc_hlo_expect_types(b->ctx, call->op, "its results", irc_results(call->op), irc_types_of(b->ctx, results)));
  return irc_hlo_lowered_to(b, call->op, results);
}

static IrcStatus lower_allocation(IrcBuilder *b, const IrcCustomCall *call) {
  IRC_TRY(irc_expect_call_tensors(b->ctx, call, 0, 1));
  const IrcType *type = irc_result(call->op)->type;
  bool has_shape = call->op->operand_count && irc_is_hlo_shape(call->op->operands[0]->type);
  if (!has_shape && !irc_has_static_shape(type)) return irc_op_error(b->ctx, call->op, "needs the shape of its result");

  IrcValues sizes =
      has_shape ? irc_hlo_indices(b, call->op->operands[0]) : irc_mixed_values(b, type->shape, IRC_NO_VALUES);
  return irc_call_lowered_to(b, call, IRC_VALUES(irc_hlo_zeros(b, sizes, type->element)));
}

static IrcStatus lower_shape_assertion(IrcBuilder *b, const IrcCustomCall *call) {
  IrcContext *ctx = b->ctx;
  IrcValues inputs = call->inputs;
  const IrcAttr *message = irc_find_attr(call->op, "error_message");
  bool is_valid = inputs.count && !call->op->result_count && irc_attr_is(message, IRC_ATTR_STRING) &&
                  inputs.items[0]->type == irc_hlo_scalar_type(ctx, irc_i1_type(ctx));
  for (size_t i = 1; i < inputs.count; i++) is_valid &= irc_is_hlo_index(inputs.items[i]->type);
  if (!is_valid) return irc_op_error(ctx, call->op, "needs a tensor<i1>, integers of rank 0 and an 'error_message'");

  IrcValue *holds = irc_hlo_unbox(b, inputs.items[0]);
  if (irc_constant_of(holds) && irc_attr_int(irc_constant_of(holds))) return irc_lowered_to(b, call->op, IRC_NO_VALUES);

  IrcBuilder failed;
  irc_begin_if(b, irc_arith_xori(b, holds, irc_flag(b, true)), IRC_NO_TYPES, &failed);
  IrcValue *numbers = irc_low_local(&failed, (int64_t)inputs.count, irc_low_ptr_type(ctx, irc_i64_type(ctx)));
  IrcValue *one = irc_const_index(&failed, 1);
  for (size_t i = 1; i < inputs.count; i++) {
    IrcValue *number = irc_hlo_convert(&failed, irc_hlo_unbox(&failed, inputs.items[i]), irc_i64_type(ctx));
    irc_low_store(&failed, number, numbers, IRC_VALUES(irc_const_index(&failed, (int64_t)i - 1), one));
  }

  IrcValue *count = irc_const_index(&failed, (int64_t)inputs.count - 1);
  irc_call_runtime(&failed, "irc_assertion_fail", IRC_VALUES(irc_c_string(&failed, message->bytes), count, numbers),
                   NULL);
  irc_scf_yield(&failed, IRC_NO_VALUES);
  return irc_lowered_to(b, call->op, IRC_NO_VALUES);
}

static IrcStatus lower_top_k(IrcBuilder *b, const IrcCustomCall *call) {
  IRC_TRY(irc_expect_call_tensors(b->ctx, call, 1, 2));
  const IrcAttr *k = irc_call_option(call, "k"), *largest = irc_call_option(call, "largest");
  if (!irc_attr_is(k, IRC_ATTR_INTEGER) || irc_attr_int(k) < 0)
    return irc_op_error(b->ctx, call->op, "needs the option 'k'");
  if (largest && largest != irc_bool_attr(b->ctx, true))
    return irc_op_error(b->ctx, call->op, "can find only the largest");
  return irc_lower_to_top_k(b, call->op, call->inputs.items[0], irc_const_index(b, irc_attr_int(k)));
}

static IrcStatus lower_dynamic_top_k(IrcBuilder *b, const IrcCustomCall *call) {
  IRC_TRY(irc_expect_call_tensors(b->ctx, call, 2, 2));
  IrcValue *k = IRC_LAST(call->inputs);
  if (!irc_is_hlo_index(k->type)) return irc_op_error(b->ctx, call->op, "needs k to be an integer of rank 0");
  return irc_lower_to_top_k(b, call->op, call->inputs.items[0], irc_hlo_to_index(b, irc_hlo_unbox(b, k)));
}

// The function that is the call's only computation, if it can be the comparator of a sort of `inputs`.
static const IrcOp *find_comparator(IrcContext *ctx, const IrcOp *call, IrcValues inputs) {
  const IrcAttr *names = irc_stablehlo_custom_call_called_computations(call);
  if (!names || names->items.count != 1 || !irc_attr_is(names->items.items[0], IRC_ATTR_SYMBOL)) return NULL;

  IrcTypes pairs = {0};
  for (size_t i = 0; i < 2 * inputs.count; i++)
    IRC_PUSH(&ctx->scratch, &pairs, irc_hlo_scalar_type(ctx, inputs.items[i / 2]->type->element));
  const IrcType *signature = irc_function_type(ctx, pairs, IRC_TYPES(irc_hlo_scalar_type(ctx, irc_i1_type(ctx))));

  const IrcOp *function = irc_lookup_symbol(ctx, call, names->items.items[0]);
  return function && function->id == IRC_OP_FUNC_FUNC && irc_signature(function) == signature ? function : NULL;
}

// The answer is exact, as it is in XLA on a CPU: the inputs are sorted, and cut to the shapes of the results.
// The operands are the inputs, and then an initial value for each.
static IrcStatus lower_approximate_top_k(IrcBuilder *b, const IrcCustomCall *call) {
  IrcContext *ctx = b->ctx;
  IrcOp *op = call->op;
  IRC_TRY(irc_expect_call_tensors(ctx, call, 2 * (size_t)op->result_count, op->result_count));
  IrcValues inputs = irc_values_slice(call->inputs, 0, op->result_count);
  const IrcOp *comparator = find_comparator(ctx, op, inputs);
  const IrcAttr *dim = irc_call_option(call, "reduction_dim");
  if (!inputs.count || !comparator || !irc_attr_is(dim, IRC_ATTR_INTEGER))
    return irc_op_error(ctx, op, "needs a comparator of its inputs, and the option 'reduction_dim'");

  IrcOp *sort = irc_stablehlo_sort(b, inputs, irc_types_of(ctx, inputs));
  irc_stablehlo_sort_set_dimension(ctx, sort, irc_attr_int(dim));
  const IrcType *signature = irc_signature(comparator);
  IrcBuilder body = irc_begin_block(b, irc_stablehlo_sort_comparator(sort), signature->members);
  const IrcAttr *callee = irc_symbol_attr(ctx, irc_symbol_name(comparator));
  irc_stablehlo_return(&body, irc_results(irc_func_call(&body, body.block->arguments, callee, signature->results)));

  IrcValues results = irc_values_copy(ctx, irc_results(sort));
  for (size_t i = 0; i < results.count; i++) {
    const IrcType *type = op->results[i]->type;
    if (!irc_has_static_shape(type)) return irc_op_error(ctx, op, "needs results with static shapes");

    IrcInts zeros = {0}, ones = {0};
    for (size_t rank = irc_type_rank(type); rank--;) {
      IRC_PUSH(&ctx->scratch, &zeros, 0);
      IRC_PUSH(&ctx->scratch, &ones, 1);
    }
    results.items[i] = irc_stablehlo_slice(b, results.items[i], zeros, type->shape, ones, type);
  }
  return irc_lowered_to(b, op, results);
}

static IrcStatus lower_dynamic_reduce_window(IrcBuilder *b, const IrcCustomCall *call) {
  return irc_hlo_lower_dynamic_reduce_window(b, call->op);
}

// The function of one element that @mhlo.NAME stands for, or null.
static const IrcOpDef *chlo_function(IrcContext *ctx, IrcStr target) {
  static const char prefix[] = "mhlo.";
  if (!irc_str_starts_with(target, prefix)) return NULL;

  const char *name = irc_format(&ctx->scratch, "chlo.%s", target.data + strlen(prefix));
  for (unsigned id = 0; id < IRC_OP_COUNT; id++) {
    const IrcOpDef *def = ctx->registry->ops[id];
    if (def->computes && def->operand_count == 1 && strcmp(def->name, name) == 0) return def;
  }
  return NULL;
}

static IrcStatus lower_chlo_function(IrcBuilder *b, const IrcCustomCall *call) {
  IRC_TRY(irc_expect_call_tensors(b->ctx, call, 1, 1));
  IrcValue *result = irc_build_simple(b, chlo_function(b->ctx, call->target), call->inputs, irc_result(call->op)->type);
  IRC_TRY(irc_verify_row(b->ctx, result->owner.op));
  IRC_TRY(result->owner.op->def->verify(b->ctx, result->owner.op));
  return irc_lowered_to(b, call->op, IRC_VALUES(result));
}

static IrcStatus refuse(IrcBuilder *b, const IrcCustomCall *call) {
  return irc_op_error(b->ctx, call->op, "cannot be compiled for @%s", call->target.data);
}

static const struct {
  const char *target;
  IrcCallLowering *lowering;
} TARGETS[] = {
    {"shape_assertion", lower_shape_assertion},
    {"ApproxTopK", lower_approximate_top_k},
    {"mhlo.topk", lower_top_k},
    {"stablehlo.dynamic_top_k", lower_dynamic_top_k},
    {"stablehlo.dynamic_rng_bit_generator", irc_lower_dynamic_bits},
    {"stablehlo.dynamic_reduce_window", lower_dynamic_reduce_window},
    {"AllocateBuffer", lower_allocation},
};

static IrcCallLowering *find_lowering(IrcContext *ctx, IrcStr target) {
  for (size_t i = 0; i < IRC_COUNT(TARGETS); i++)
    if (irc_str_is(target, TARGETS[i].target)) return TARGETS[i].lowering;

  if (irc_find_lapack_lowering(target)) return irc_find_lapack_lowering(target);
  if (chlo_function(ctx, target)) return lower_chlo_function;

  // These stand for ops, so no host would define them.
  if (irc_str_starts_with(target, "mhlo.") || irc_str_starts_with(target, "stablehlo.")) return refuse;
  return irc_lower_host_call;
}

static IrcStatus lower_custom_call(IrcBuilder *b, IrcOp *op) {
  IrcCustomCall call = {op, irc_stablehlo_custom_call_call_target_name(op)->bytes,
                        irc_values_copy(b->ctx, irc_operands(op))};
  for (size_t i = 0; i < call.inputs.count; i++) call.inputs.items[i] = irc_hlo_most_static(call.inputs.items[i]);

  // JAX appends a shape for each result if any is dynamic.
  if (irc_find_attr(op, "indices_of_shape_operands")) {
    if (op->operand_count < op->result_count) return irc_op_error(b->ctx, op, "needs a shape for each result");
    call.inputs.count -= op->result_count;
  }
  return find_lowering(b->ctx, call.target)(b, &call);
}

IrcHloLowerings irc_hlo_custom_call_lowerings = {[IRC_OP_STABLEHLO_CUSTOM_CALL] = lower_custom_call};
