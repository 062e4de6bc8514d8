// Loops and branches to scf, which carries tensors of rank 0 as scalars.
#include "compiler/dialect/arith/build.h"
#include "compiler/dialect/low/low.h"
#include "compiler/dialect/scf/build.h"
#include "compiler/ir/dense.h"
#include "compiler/lower/stablehlo/steps.h"

const IrcType *irc_hlo_carried_type(const IrcType *type) { return irc_is_hlo_scalar(type) ? type->element : type; }

IrcTypes irc_hlo_carried_types(IrcContext *ctx, IrcTypes types) {
  IrcTypes carried = {0};
  for (size_t i = 0; i < types.count; i++) IRC_PUSH(&ctx->scratch, &carried, irc_hlo_carried_type(types.items[i]));
  return carried;
}

IrcValues irc_hlo_carry(IrcBuilder *b, IrcValues values, IrcTypes carried) {
  values = irc_values_copy(b->ctx, values);
  for (size_t i = 0; i < values.count; i++) {
    IrcValue *value = values.items[i];
    if (value->type == carried.items[i]) continue;
    values.items[i] =
        irc_is_tensor(carried.items[i]) ? irc_hlo_cast(b, value, carried.items[i]) : irc_hlo_unbox(b, value);
  }
  return values;
}

IrcValues irc_hlo_uncarry(IrcBuilder *b, IrcValues values, IrcTypes types) {
  values = irc_values_copy(b->ctx, values);
  for (size_t i = 0; i < values.count; i++) {
    IrcValue *value = values.items[i];
    if (value->type == types.items[i]) continue;
    values.items[i] = irc_hlo_cast(b, irc_is_tensor(value->type) ? value : irc_hlo_box(b, value), types.items[i]);
  }
  return values;
}

// Moves the ops of a region to `b`, to run on carried values. Gives the tensors that it returns.
static IrcValues inline_region(IrcBuilder *b, const IrcRegion *region, IrcValues carried) {
  IrcValues arguments = irc_hlo_uncarry(b, carried, irc_types_of(b->ctx, region->first->arguments));
  return irc_inline_block(b, region->first, arguments);
}

static IrcStatus replace_with_carried(IrcBuilder *b, IrcOp *op, IrcValues carried) {
  return irc_lowered_to(b, op, irc_hlo_uncarry(b, carried, irc_types_of(b->ctx, irc_results(op))));
}

// Branches.

static void move_branch(IrcBuilder *b, const IrcRegion *from, IrcRegion *to) {
  IrcBuilder body = irc_begin_block(b, to, IRC_NO_TYPES);
  IrcValues returned = inline_region(&body, from, IRC_NO_VALUES);
  irc_scf_yield(&body, irc_hlo_carry(&body, returned, irc_types_of(b->ctx, irc_results(to->op))));
}

static IrcTypes carried_results(IrcContext *ctx, const IrcOp *op) {
  return irc_hlo_carried_types(ctx, irc_types_of(ctx, irc_results(op)));
}

// The others are never lowered: JAX leaves branches for other platforms, with custom calls that irc lacks.
static IrcStatus keep_only_branch(IrcBuilder *b, IrcOp *op, size_t branch) {
  return irc_hlo_lowered_to(b, op, inline_region(b, op->regions[branch], IRC_NO_VALUES));
}

static IrcStatus choose_between_two(IrcBuilder *b, IrcOp *op, IrcValue *takes_first) {
  IrcOp *choice = irc_scf_if(b, takes_first, carried_results(b->ctx, op));
  move_branch(b, op->regions[0], irc_scf_if_then_region(choice));
  move_branch(b, op->regions[1], irc_scf_if_else_region(choice));
  return replace_with_carried(b, op, irc_results(choice));
}

static IrcStatus lower_if(IrcBuilder *b, IrcOp *op) {
  IrcValue *condition = irc_hlo_unbox(b, irc_stablehlo_if_pred(op));
  if (irc_constant_of(condition)) return keep_only_branch(b, op, irc_is_int_constant(condition, 0));
  return choose_between_two(b, op, condition);
}

static IrcStatus lower_case(IrcBuilder *b, IrcOp *op) {
  IrcContext *ctx = b->ctx;
  IrcValue *index = irc_hlo_to_index(b, irc_hlo_unbox(b, irc_stablehlo_case_index(op)));
  size_t last = op->region_count - 1;
  int64_t known = 0;
  if (!last || irc_match_int(index, &known))
    return keep_only_branch(b, op, known < 0 ? last : irc_min((size_t)known, last));
  if (last == 1) return choose_between_two(b, op, irc_arith_cmpi(b, index, irc_const_index(b, 0), IRC_CMPI_EQ));

  IrcInts cases = {0};
  IrcRegions regions = {0};
  while (cases.count < last) IRC_PUSH(&ctx->scratch, &cases, (int64_t)cases.count);
  while (regions.count <= last) IRC_PUSH(&ctx->scratch, &regions, irc_region_new(ctx));
  IrcOp *choice = irc_scf_index_switch(b, index, cases, carried_results(ctx, op));
  irc_set_regions(ctx, choice, regions);

  // The default comes first.
  for (size_t i = 0; i <= last; i++) move_branch(b, op->regions[i], choice->regions[i == last ? 0 : i + 1]);
  return replace_with_carried(b, op, irc_results(choice));
}

// Loops.

static IrcBlock *cond_block(const IrcOp *loop) { return irc_stablehlo_while_cond(loop)->first; }
static IrcBlock *body_block(const IrcOp *loop) { return irc_stablehlo_while_body(loop)->first; }

static IrcValues without(IrcContext *ctx, IrcValues values, const bool *is_dropped) {
  IrcValues kept = {0};
  for (size_t i = 0; i < values.count; i++)
    if (!is_dropped[i]) IRC_PUSH(&ctx->scratch, &kept, values.items[i]);
  return kept;
}

// JAX passes all that a loop reads around it. Such values are read from outside instead, where more is known of them,
// and the loop need not own their buffers.
static IrcStatus drop_invariants(IrcBuilder *b, IrcOp *op) {
  IrcContext *ctx = b->ctx;
  IrcBlock *cond = cond_block(op), *body = body_block(op);
  bool *is_invariant = IRC_NEW_ARRAY(&ctx->scratch, bool, op->operand_count);
  for (size_t i = 0; i < op->operand_count; i++) is_invariant[i] = body->last->operands[i] == body->arguments.items[i];

  for (size_t i = 0; i < op->operand_count; i++) {
    IrcValue *const stand_ins[] = {cond->arguments.items[i], body->arguments.items[i], op->results[i]};
    for (size_t j = 0; is_invariant[i] && j < IRC_COUNT(stand_ins); j++) {
      IRC_TRY(irc_hlo_expect_shape(ctx, op, "an operand", op->operands[i], stand_ins[j]->type->shape));
      irc_replace_uses(stand_ins[j], irc_hlo_cast(b, op->operands[i], stand_ins[j]->type));
    }
  }

  irc_set_segment(ctx, op, IRC_STABLEHLO_WHILE_OPERAND, without(ctx, irc_operands(op), is_invariant));
  irc_set_segment(ctx, body->last, IRC_STABLEHLO_RETURN_VALUES, without(ctx, irc_operands(body->last), is_invariant));
  irc_set_arguments(ctx, cond, without(ctx, cond->arguments, is_invariant));
  irc_set_arguments(ctx, body, without(ctx, body->arguments, is_invariant));
  irc_set_results(ctx, op, without(ctx, irc_results(op), is_invariant));
  return IRC_OK;
}

static bool is_one(IrcContext *ctx, const IrcValue *tensor) {
  const IrcAttr *constant = irc_constant_of(tensor);
  const IrcOp *box = irc_defined_by(tensor, IRC_OP_TENSOR_FROM_ELEMENTS);
  if (box) return irc_is_int_constant(box->operands[0], 1);
  return irc_attr_is(constant, IRC_ATTR_DENSE) && irc_dense_number(&ctx->scratch, constant, 0).low == 1;
}

// Whether the body adds 1 to the carried value at `position`.
static bool is_incremented(IrcContext *ctx, const IrcOp *loop, size_t position) {
  const IrcValue *argument = body_block(loop)->arguments.items[position];
  const IrcOp *sum = irc_defined_by(body_block(loop)->last->operands[position], IRC_OP_STABLEHLO_ADD);
  if (!sum) return false;

  const IrcValue *lhs = irc_stablehlo_add_lhs(sum), *rhs = irc_stablehlo_add_rhs(sum);
  return (lhs == argument && is_one(ctx, rhs)) || (rhs == argument && is_one(ctx, lhs));
}

// The comparison `counter < bound` of a counted loop, or null. The bound may be computed in the condition, from
// nothing that the loop changes.
static IrcOp *counting_test(IrcContext *ctx, const IrcOp *loop) {
  const IrcBlock *cond = cond_block(loop);
  IrcOp *test = irc_defined_by(cond->last->operands[0], IRC_OP_STABLEHLO_COMPARE);
  if (!test || irc_stablehlo_compare_comparison_direction(test) != IRC_COMPARISON_DIRECTION_LT) return NULL;

  const IrcValue *counter = irc_stablehlo_compare_lhs(test);
  if (!counter->is_argument || counter->owner.block != cond || !irc_is_hlo_integers(counter->type) ||
      !irc_has_one_use(counter))
    return NULL;

  for (size_t i = 0; i < cond->arguments.count; i++)
    if (cond->arguments.items[i] != counter && cond->arguments.items[i]->first_use) return NULL;
  IRC_FOR_OPS(op, cond) {
    if (!irc_has_trait(op, IRC_TRAIT_PURE)) return NULL;
  }
  return is_incremented(ctx, loop, counter->index) ? test : NULL;
}

static IrcValues with_inserted(IrcContext *ctx, IrcValues values, size_t position, IrcValue *value) {
  IrcValues all = {0};
  for (size_t i = 0; i <= values.count; i++)
    IRC_PUSH(&ctx->scratch, &all, i == position ? value : values.items[i - (i > position)]);
  return all;
}

static IrcStatus lower_to_for(IrcBuilder *b, IrcOp *op, const IrcOp *test, IrcValues initial) {
  IrcContext *ctx = b->ctx;
  size_t position = irc_stablehlo_compare_lhs(test)->index;
  bool *is_counter = IRC_NEW_ARRAY(&ctx->scratch, bool, initial.count);
  is_counter[position] = true;

  const IrcType *type = initial.items[position]->type, *signless = irc_signless_type(ctx, type);
  bool is_unsigned = type->signedness == IRC_UNSIGNED;
  inline_region(b, irc_stablehlo_while_cond(op), initial);
  IrcValue *lower = irc_with_signedness(b, initial.items[position], signless);
  IrcValue *upper = irc_with_signedness(b, irc_hlo_unbox(b, irc_stablehlo_compare_rhs(test)), signless);

  IrcBuilder body;
  IrcOp *loop = irc_begin_for(b, lower, upper, irc_const_int(b, signless, 1), without(ctx, initial, is_counter), &body);
  irc_scf_for_set_unsigned_cmp(ctx, loop, is_unsigned);
  IrcValues arguments = body.block->arguments;
  IrcValue *counter = irc_with_signedness(&body, arguments.items[0], type);
  IrcValues carried = with_inserted(ctx, irc_values_from(arguments, 1), position, counter);
  IrcValues returned = without(ctx, inline_region(&body, irc_stablehlo_while_body(op), carried), is_counter);
  irc_scf_yield(&body, irc_hlo_carry(&body, returned, irc_types_of(ctx, irc_results(loop))));

  IrcValue *last = irc_with_signedness(b, (is_unsigned ? irc_arith_maxui : irc_arith_maxsi)(b, lower, upper), type);
  return replace_with_carried(b, op, with_inserted(ctx, irc_results(loop), position, last));
}

static IrcStatus lower_while(IrcBuilder *b, IrcOp *op) {
  IRC_TRY(drop_invariants(b, op));
  IrcTypes types = irc_hlo_carried_types(b->ctx, irc_types_of(b->ctx, body_block(op)->arguments));
  IrcValues initial = irc_hlo_carry(b, irc_operands(op), types);

  const IrcOp *test = counting_test(b->ctx, op);
  if (test) return lower_to_for(b, op, test, initial);

  IrcOp *loop = irc_scf_while(b, initial, types);
  IrcBuilder before = irc_begin_block(b, irc_scf_while_before(loop), types);
  IrcValue *goes_on = inline_region(&before, irc_stablehlo_while_cond(op), before.block->arguments).items[0];
  irc_scf_condition(&before, irc_hlo_unbox(&before, goes_on), before.block->arguments);

  IrcBuilder after = irc_begin_block(b, irc_scf_while_after(loop), types);
  IrcValues returned = inline_region(&after, irc_stablehlo_while_body(op), after.block->arguments);
  irc_scf_yield(&after, irc_hlo_carry(&after, returned, types));
  return replace_with_carried(b, op, irc_results(loop));
}

static IrcStatus lower_optimization_barrier(IrcBuilder *b, IrcOp *op) {
  return irc_hlo_lowered_to(b, op, irc_operands(op));
}

IrcHloLowerings irc_hlo_control_lowerings = {
    [IRC_OP_STABLEHLO_IF] = lower_if,
    [IRC_OP_STABLEHLO_CASE] = lower_case,
    [IRC_OP_STABLEHLO_WHILE] = lower_while,
    [IRC_OP_STABLEHLO_OPTIMIZATION_BARRIER] = lower_optimization_barrier,
};
