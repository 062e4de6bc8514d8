// The ops that speak of other processes and devices. irc's program is the only process, on the only device.
#include "compiler/dialect/arith/build.h"
#include "compiler/dialect/func_ops.h"
#include "compiler/dialect/sdy_ops.h"
#include "compiler/dialect/tensor/tensor.h"
#include "compiler/ir/dense.h"
#include "compiler/lower/stablehlo/steps.h"

static const char REPLICAS_ATTR[] = "mhlo.num_replicas", PARTITIONS_ATTR[] = "mhlo.num_partitions";

static IrcStatus refuse_processes(IrcContext *ctx, const IrcOp *op) {
  return irc_op_error(ctx, op, "needs several processes, but irc compiles for one: export the function for one device");
}

// Whether the module says that there are more than one of what the attribute counts.
static bool has_several(const IrcOp *op, const char *attribute) {
  const IrcAttr *count = irc_dictionary_get(irc_enclosing(op, IRC_TRAIT_SYMBOL_TABLE)->discardable, attribute);
  return irc_attr_is(count, IRC_ATTR_INTEGER) && irc_attr_int(count) > 1;
}

static IrcStatus lower_process_id(IrcBuilder *b, IrcOp *op) {
  if (has_several(op, op->id == IRC_OP_STABLEHLO_REPLICA_ID ? REPLICAS_ATTR : PARTITIONS_ATTR))
    return refuse_processes(b->ctx, op);
  IrcValue *zero = irc_hlo_convert(b, irc_const_int(b, irc_i32_type(b->ctx), 0), irc_result(op)->type->element);
  return irc_hlo_lowered_to(b, op, IRC_VALUES(irc_hlo_box(b, zero)));
}

// Collectives. The first attribute of each lists processes, with -1 to fill out a row.

static bool is_list(const IrcAttr *processes) {
  return irc_attr_is(processes, IRC_ATTR_DENSE) && irc_is_integer(processes->type->element);
}

static bool lists_none(const IrcAttr *processes) { return is_list(processes) && !irc_element_count(processes->type); }

static bool involves_others(IrcContext *ctx, const IrcOp *op) {
  const IrcAttr *processes = op->attrs[0];
  if (has_several(op, REPLICAS_ATTR) || has_several(op, PARTITIONS_ATTR)) return true;
  if (!is_list(processes)) return false;

  int64_t count = irc_element_count(processes->type);
  for (int64_t i = 0; i < (irc_attr_is_splat(processes) && count ? 1 : count); i++)
    if (irc_int_signed(irc_dense_number(&ctx->scratch, processes, (size_t)i)) > 0) return true;
  return false;
}

// The results of a reduction may have wider elements than its operands.
static IrcStatus lower_collective(IrcBuilder *b, IrcOp *op) {
  if (involves_others(b->ctx, op)) return refuse_processes(b->ctx, op);
  for (size_t i = 0; i < op->result_count; i++)
    if (!irc_shapes_are_compatible(op->operands[i]->type, op->results[i]->type)) return refuse_processes(b->ctx, op);

  IrcValues results = irc_values_copy(b->ctx, irc_operands(op));
  for (size_t i = 0; i < results.count; i++)
    results.items[i] = irc_stablehlo_convert(b, results.items[i], op->results[i]->type);
  return irc_lowered_to(b, op, results);
}

// A process that nothing is sent to gets zeros.
static IrcStatus lower_sending_collective(IrcBuilder *b, IrcOp *op) {
  if (!lists_none(op->attrs[0])) return lower_collective(b, op);

  IrcValues results = irc_values_copy(b->ctx, irc_operands(op));
  for (size_t i = 0; i < results.count; i++)
    results.items[i] = irc_hlo_zeros(b, irc_sizes_of(b, results.items[i]), results.items[i]->type->element);
  return irc_hlo_lowered_to(b, op, results);
}

IrcHloLowerings irc_hlo_process_lowerings = {
    [IRC_OP_STABLEHLO_REPLICA_ID] = lower_process_id,
    [IRC_OP_STABLEHLO_PARTITION_ID] = lower_process_id,
    [IRC_OP_STABLEHLO_ALL_GATHER] = lower_collective,
    [IRC_OP_STABLEHLO_ALL_REDUCE] = lower_collective,
    [IRC_OP_STABLEHLO_ALL_TO_ALL] = lower_collective,
    [IRC_OP_STABLEHLO_REDUCE_SCATTER] = lower_collective,
    [IRC_OP_STABLEHLO_CROSS_REPLICA_SUM] = lower_collective,
    [IRC_OP_STABLEHLO_COLLECTIVE_BROADCAST] = lower_sending_collective,
    [IRC_OP_STABLEHLO_COLLECTIVE_PERMUTE] = lower_sending_collective,
};

// Annotations.

static IrcStatus remove_op(IrcBuilder *b, IrcOp *op) { return irc_lowered_to(b, op, IRC_NO_VALUES); }

static bool have_same_types(IrcContext *ctx, IrcValues x, IrcValues y) {
  return irc_types_equal(irc_types_of(ctx, x), irc_types_of(ctx, y));
}

// Results of other shapes are the parts that several devices hold.
static IrcStatus pass_operands_on(IrcBuilder *b, IrcOp *op) {
  if (!have_same_types(b->ctx, irc_operands(op), irc_results(op))) return refuse_processes(b->ctx, op);
  return irc_lowered_to(b, op, irc_values_copy(b->ctx, irc_operands(op)));
}

static IrcStatus inline_manual_computation(IrcBuilder *b, IrcOp *op) {
  IrcBlock *body = irc_sdy_manual_computation_body(op)->first;
  if (!have_same_types(b->ctx, irc_operands(op), body->arguments) ||
      !have_same_types(b->ctx, irc_results(op), irc_operands(body->last)))
    return refuse_processes(b->ctx, op);
  return irc_lowered_to(b, op, irc_inline_block(b, body, irc_operands(op)));
}

static IrcStatus remove_placement(IrcBuilder *b, IrcOp *op) {
  static const char *const targets[] = {
      "Sharding",
      "SPMDFullToShardShape",
      "SPMDShardToFullShape",
      "LayoutConstraint",
      "annotate_device_placement",
      "xla.sdy.FuncResultSharding",
      "MoveToDevice",
      "MoveToHost",
      "xla.sdy.GlobalToLocalShape",
      "xla.sdy.LocalToGlobalShape",
      "xla.sdy.PropagationBarrier",
  };
  for (size_t i = 0; i < IRC_COUNT(targets); i++)
    if (irc_str_is(irc_stablehlo_custom_call_call_target_name(op)->bytes, targets[i])) return pass_operands_on(b, op);
  return IRC_OK;
}

static IrcStatus call_decomposition(IrcBuilder *b, IrcOp *op) {
  IrcTypes results = irc_types_of(b->ctx, irc_results(op));
  IrcOp *call = irc_func_call(b, irc_operands(op), irc_stablehlo_composite_decomposition(op), results);
  return irc_lowered_to(b, op, irc_results(call));
}

IrcStatus irc_hlo_remove_annotations(IrcContext *ctx, IrcOp *module) {
  static IrcHloLowerings removals = {
      [IRC_OP_SDY_MESH] = remove_op,
      [IRC_OP_SDY_SHARDING_GROUP] = remove_op,
      [IRC_OP_SDY_SHARDING_CONSTRAINT] = pass_operands_on,
      [IRC_OP_SDY_RESHARD] = pass_operands_on,
      [IRC_OP_SDY_PROPAGATION_BARRIER] = pass_operands_on,
      [IRC_OP_SDY_MANUAL_COMPUTATION] = inline_manual_computation,
      [IRC_OP_STABLEHLO_CUSTOM_CALL] = remove_placement,
      [IRC_OP_STABLEHLO_COMPOSITE] = call_decomposition,
  };
  return irc_lower_ops(ctx, module, removals);
}
