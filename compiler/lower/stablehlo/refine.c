// Shape refinement. Since ops are lowered in order and their scalars folded, an op's operands show all that is known
// of them by its turn: a cast hides a static shape, and a box holds constant sizes. What follows for its results is
// passed on in the same way, behind a cast to the type that was written.
#include "compiler/dialect/arith_ops.h"
#include "compiler/dialect/func_ops.h"
#include "compiler/dialect/tensor_ops.h"
#include "compiler/ir/loop_space.h"
#include "compiler/ir/symbol.h"
#include "compiler/lower/stablehlo/steps.h"

static bool knows_as_much(const IrcType *type, const IrcType *other) {
  if (type->is_unranked || other->is_unranked) return false;
  for (size_t dim = 0; dim < irc_type_rank(type); dim++)
    if (other->shape.items[dim] != IRC_DYNAMIC && type->shape.items[dim] != other->shape.items[dim]) return false;
  return true;
}

IrcValue *irc_hlo_most_static(IrcValue *value) {
  for (const IrcOp *cast; (cast = irc_defined_by(value, IRC_OP_TENSOR_CAST)); value = irc_tensor_cast_source(cast))
    if (!knows_as_much(irc_tensor_cast_source(cast)->type, value->type)) break;
  return value;
}

void irc_hlo_retype(IrcBuilder *b, IrcValue *value, const IrcType *type) {
  if (value->type == type) return;
  IrcValue *cast = irc_tensor_cast(b, value, value->type);
  irc_replace_uses(value, cast);
  irc_set_operand(cast->owner.op, IRC_TENSOR_CAST_SOURCE, value);
  value->type = type;
}

// Ops.

static bool is_dynamic(const IrcType *type) { return irc_is_ranked_tensor(type) && irc_count_dynamic(type->shape); }

static bool any_is_dynamic(IrcValues values) {
  for (size_t i = 0; i < values.count; i++)
    if (is_dynamic(values.items[i]->type)) return true;
  return false;
}

static IrcStatus verify_shapes(IrcContext *ctx, const IrcOp *op) {
  if ((!op->def->verify || op->def->verify(ctx, op) == IRC_OK) &&
      (!op->def->loops || irc_verify_loops(ctx, op) == IRC_OK))
    return IRC_OK;
  return irc_note(ctx, op->loc, "these shapes follow from the program's constants and arguments");
}

static void refine_by_loops(IrcContext *ctx, IrcOp *op) {
  IrcLoopSpace space = irc_loop_space(ctx, op);
  IrcBuilder after = irc_builder_after(ctx, op);
  for (size_t i = 0; irc_loops_are_known(&space) && i < op->result_count; i++) {
    const IrcType *type = op->results[i]->type;
    IrcInts shape = {0};
    for (size_t dim = 0; dim < irc_type_rank(type); dim++) {
      int64_t declared = type->shape.items[dim];
      IRC_PUSH(&ctx->scratch, &shape, declared == IRC_DYNAMIC ? irc_result_size(&space, dim)->known : declared);
    }
    irc_hlo_retype(&after, op->results[i], irc_tensor_type(ctx, shape, type->element));
  }
}

IrcStatus irc_hlo_refine_op(IrcContext *ctx, IrcOp *op) {
  // A function of the host has one signature.
  if (op->id == IRC_OP_STABLEHLO_CUSTOM_CALL) return IRC_OK;

  bool was_dynamic = any_is_dynamic(irc_operands(op)) || any_is_dynamic(irc_results(op));
  for (size_t i = 0; i < op->operand_count; i++) irc_set_operand(op, i, irc_hlo_most_static(op->operands[i]));

  // Even with static shapes, a constant operand may be new, and contradict them.
  if (was_dynamic || op->def->loops != irc_pointwise_loops) IRC_TRY(verify_shapes(ctx, op));
  if (!op->def->loops || !any_is_dynamic(irc_results(op))) return IRC_OK;

  refine_by_loops(ctx, op);
  return verify_shapes(ctx, op);
}

// Functions.

bool irc_hlo_has_dynamic_shapes(const IrcOp *function) {
  IRC_WALK(op, function) {
    if (any_is_dynamic(irc_results(op)) || any_is_dynamic(irc_operands(op))) return true;
  }
  return false;
}

enum { FACT_TYPE, FACT_CONSTANT, FACTS_PER_ARGUMENT };

// A constant alone is worth a copy only if no shape is left dynamic: it may then be all that the sizes depend on.
const IrcAttr *irc_hlo_call_facts(IrcContext *ctx, const IrcOp *call) {
  IrcAttrs facts = {0};
  bool has_new_size = false, has_constant = false, has_dynamic_size = false;
  for (size_t i = 0; i < call->operand_count; i++) {
    IrcValue *argument = irc_hlo_most_static(call->operands[i]);
    const IrcAttr *constant = irc_constant_of(argument);
    bool is_small_integers = irc_is_hlo_shape(argument->type) || irc_is_hlo_index(argument->type);
    bool is_size =
        irc_attr_is(constant, IRC_ATTR_INTEGER) || (irc_attr_is(constant, IRC_ATTR_DENSE) && is_small_integers);
    IRC_PUSH(&ctx->scratch, &facts, irc_type_attr(ctx, argument->type));
    IRC_PUSH(&ctx->scratch, &facts, is_size ? constant : irc_unit_attr(ctx));

    has_new_size = has_new_size || argument->type != call->operands[i]->type;
    has_constant = has_constant || is_size;
    has_dynamic_size = has_dynamic_size || is_dynamic(argument->type);
  }
  return has_new_size || (has_constant && !has_dynamic_size) ? irc_array_attr(ctx, facts) : NULL;
}

static void set_signature(IrcContext *ctx, IrcOp *function, IrcTypes results) {
  IrcTypes inputs = irc_types_of(ctx, irc_entry_block(function)->arguments);
  function->attrs[IRC_FUNCTION_TYPE] = irc_type_attr(ctx, irc_function_type(ctx, inputs, results));
}

IrcOp *irc_hlo_specialize(IrcContext *ctx, IrcOp *function, const IrcAttr *facts) {
  IrcBuilder beside = irc_builder_after(ctx, function);
  const IrcAttr *name = irc_fresh_symbol_name(ctx, irc_parent(function), irc_symbol_name(function)->bytes);
  IrcOp *copy = irc_func_func(&beside, name, irc_signature(function));
  irc_symbol_make_private(ctx, copy);
  copy->attrs[IRC_FUNC_FUNC_NO_INLINE] = function->attrs[IRC_FUNC_FUNC_NO_INLINE];
  irc_clone_region(&beside, irc_func_func_body(function), irc_func_func_body(copy),
                   &(IrcTable){.arena = &ctx->scratch});

  IrcValues arguments = irc_entry_block(copy)->arguments;
  IrcBuilder entry = irc_builder_before(ctx, irc_entry_block(copy)->first);
  for (size_t i = 0; i < arguments.count; i++) {
    const IrcAttr *const *known = &facts->items.items[i * FACTS_PER_ARGUMENT];
    if (known[FACT_CONSTANT]->kind != IRC_ATTR_UNIT) {
      IrcValue *constant = irc_arith_constant(&entry, known[FACT_CONSTANT]);
      irc_replace_uses(arguments.items[i], irc_hlo_cast(&entry, constant, arguments.items[i]->type));
    }
    irc_hlo_retype(&entry, arguments.items[i], known[FACT_TYPE]->type);
  }
  set_signature(ctx, copy, irc_signature(function)->results);
  return copy;
}

void irc_hlo_refine_results(IrcContext *ctx, IrcOp *function) {
  if (!irc_has_one_block(irc_func_func_body(function))) return;
  IrcOp *end = irc_entry_block(function)->last;
  if (end->id != IRC_OP_FUNC_RETURN) return;

  for (size_t i = 0; i < end->operand_count; i++) irc_set_operand(end, i, irc_hlo_most_static(end->operands[i]));
  set_signature(ctx, function, irc_types_of(ctx, irc_operands(end)));
}

void irc_hlo_redirect_call(IrcContext *ctx, IrcOp *call, const IrcOp *copy) {
  call->attrs[IRC_FUNC_CALL_CALLEE] = irc_symbol_attr(ctx, irc_symbol_name(copy));
  for (size_t i = 0; i < call->operand_count; i++) irc_set_operand(call, i, irc_hlo_most_static(call->operands[i]));

  IrcBuilder after = irc_builder_after(ctx, call);
  for (size_t i = 0; i < call->result_count; i++)
    irc_hlo_retype(&after, call->results[i], irc_signature(copy)->results.items[i]);
}
