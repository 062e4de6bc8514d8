// Affine maps become arithmetic, and the ops that hold them their twins in scf and memref.
#include "compiler/dialect/affine/affine.h"
#include "compiler/dialect/arith/build.h"
#include "compiler/dialect/low/low.h"
#include "compiler/dialect/memref_ops.h"
#include "compiler/dialect/scf/build.h"
#include "compiler/dialect/vector/vector.h"
#include "compiler/lower/affine/expand.h"
#include "compiler/lower/passes.h"

// These two take indices, or vectors of them.
static IrcValue *add(IrcBuilder *b, IrcValue *x, IrcValue *y) {
  return irc_is_vector(x->type) ? irc_arith_addi(b, x, y) : irc_add_indices(b, x, y);
}

static IrcValue *multiply(IrcBuilder *b, IrcValue *x, IrcValue *y) {
  return irc_is_vector(x->type) ? irc_arith_muli(b, x, y) : irc_multiply_indices(b, x, y);
}

static IrcValue *floor_mod(IrcBuilder *b, IrcValue *x, IrcValue *divisor) {
  IrcValue *rest = irc_arith_remsi(b, x, divisor), *zero = irc_broadcast_like(b, irc_const_index(b, 0), x->type);
  IrcValue *is_negative = irc_arith_cmpi(b, rest, zero, IRC_CMPI_SLT), *raised = add(b, rest, divisor);
  return irc_arith_select(b, is_negative, raised, rest);
}

// What a sum's right side negates, or null.
static const IrcAffine *subtracted(IrcContext *ctx, const IrcAffine *rhs) {
  if (rhs->kind == IRC_AFFINE_CONSTANT)
    return rhs->value < 0 && rhs->value != INT64_MIN ? irc_affine_constant(ctx, -rhs->value) : NULL;
  return rhs->kind == IRC_AFFINE_MUL && rhs->rhs == irc_affine_constant(ctx, -1) ? rhs->lhs : NULL;
}

static IrcValue *expand(IrcBuilder *b, IrcAppliedMap applied, const IrcAffine *expr) {
  if (expr->kind == IRC_AFFINE_CONSTANT) return irc_const_index(b, expr->value);
  if (!expr->lhs) return applied.inputs.items[irc_input_position(applied.map, expr)];
  const IrcAffine *negated = expr->kind == IRC_AFFINE_ADD ? subtracted(b->ctx, expr->rhs) : NULL;
  IrcValue *lhs = expand(b, applied, expr->lhs), *rhs = expand(b, applied, negated ? negated : expr->rhs);
  switch (expr->kind) {
    case IRC_AFFINE_ADD: return (negated ? irc_subtract_indices : irc_add_indices)(b, lhs, rhs);
    case IRC_AFFINE_MUL: return irc_multiply_indices(b, lhs, rhs);
    case IRC_AFFINE_MOD: return floor_mod(b, lhs, rhs);
    case IRC_AFFINE_FLOORDIV: return irc_arith_floordivsi(b, lhs, rhs);
    default: return irc_arith_ceildivsi(b, lhs, rhs);
  }
}

IrcValues irc_expand_map(IrcBuilder *b, IrcAppliedMap applied) {
  IrcValues results = {0};
  for (size_t i = 0; i < applied.map->exprs.count; i++)
    IRC_PUSH(&b->ctx->scratch, &results, expand(b, applied, applied.map->exprs.items[i]));
  return results;
}

static IrcValue *extreme(IrcBuilder *b, IrcValues values, bool least) {
  IrcValue *best = values.items[0];
  for (size_t i = 1; i < values.count; i++)
    best = (least ? irc_arith_minsi : irc_arith_maxsi)(b, best, values.items[i]);
  return best;
}

static IrcStatus lower_apply(IrcBuilder *b, IrcOp *op) {
  IrcValues results = irc_expand_map(b, (IrcAppliedMap){irc_affine_apply_map(op), irc_operands(op)});
  return irc_lowered_to(b, op, IRC_VALUES(extreme(b, results, op->id == IRC_OP_AFFINE_MIN)));
}

static IrcValues subscripts(IrcBuilder *b, const IrcOp *op) {
  return irc_expand_map(b, (IrcAppliedMap){op->attrs[0], irc_segment(op, op->def->operand_count - 1u)});
}

static IrcStatus lower_load(IrcBuilder *b, IrcOp *op) {
  return irc_lowered_to(b, op, IRC_VALUES(irc_memref_load(b, irc_affine_load_memref(op), subscripts(b, op))));
}

static IrcStatus lower_store(IrcBuilder *b, IrcOp *op) {
  irc_memref_store(b, irc_affine_store_value(op), irc_affine_store_memref(op), subscripts(b, op));
  return irc_lowered_to(b, op, IRC_NO_VALUES);
}

static IrcStatus lower_vector_load(IrcBuilder *b, IrcOp *op) {
  IrcValue *vector = irc_vector_load(b, irc_affine_vector_load_memref(op), subscripts(b, op), irc_result(op)->type);
  return irc_lowered_to(b, op, IRC_VALUES(vector));
}

static IrcStatus lower_vector_store(IrcBuilder *b, IrcOp *op) {
  irc_vector_store(b, irc_affine_vector_store_value(op), irc_affine_vector_store_memref(op), subscripts(b, op));
  return irc_lowered_to(b, op, IRC_NO_VALUES);
}

static IrcStatus lower_prefetch(IrcBuilder *b, IrcOp *op) {
  irc_memref_prefetch(b, irc_affine_prefetch_memref(op), subscripts(b, op), irc_affine_prefetch_is_write(op),
                      irc_affine_prefetch_locality_hint(op), irc_affine_prefetch_is_data_cache(op));
  return irc_lowered_to(b, op, IRC_NO_VALUES);
}

static IrcStatus lower_yield(IrcBuilder *b, IrcOp *op) {
  irc_scf_yield(b, irc_operands(op));
  return irc_lowered_to(b, op, IRC_NO_VALUES);
}

static IrcStatus hand_over(IrcBuilder *b, IrcOp *op, IrcOp *twin) {
  for (size_t i = 0; i < op->region_count; i++) irc_region_take_blocks(twin->regions[i], op->regions[i]);
  return irc_lowered_to(b, op, irc_results(twin));
}

static IrcStatus lower_for(IrcBuilder *b, IrcOp *op) {
  IrcValue *lower = extreme(
      b,
      irc_expand_map(b, (IrcAppliedMap){irc_affine_for_lower_bound_map(op), irc_affine_for_lower_bound_operands(op)}),
      false);
  IrcValue *upper = extreme(
      b,
      irc_expand_map(b, (IrcAppliedMap){irc_affine_for_upper_bound_map(op), irc_affine_for_upper_bound_operands(op)}),
      true);
  IrcValue *step = irc_const_index(b, irc_affine_for_step(op));
  IrcOp *loop = irc_scf_for(b, lower, upper, step, irc_affine_for_inits(op), irc_types_of(b->ctx, irc_results(op)));
  if (irc_affine_for_step(op) != 1)
    loop->discardable = irc_dictionary_with(b->ctx, NULL, IRC_NO_WRAP_ATTR, irc_unit_attr(b->ctx));
  return hand_over(b, op, loop);
}

static IrcStatus lower_if(IrcBuilder *b, IrcOp *op) {
  const IrcAttr *set = irc_affine_if_condition(op);
  IrcValues sides = irc_expand_map(b, (IrcAppliedMap){set, irc_operands(op)});
  IrcValue *zero = irc_const_index(b, 0), *holds = sides.count ? NULL : irc_const_int(b, irc_i1_type(b->ctx), 1);
  for (size_t i = 0; i < sides.count; i++) {
    IrcValue *test = irc_arith_cmpi(b, sides.items[i], zero, set->bytes.data[i] ? IRC_CMPI_EQ : IRC_CMPI_SGE);
    holds = i ? irc_arith_andi(b, holds, test) : test;
  }
  return hand_over(b, op, irc_scf_if(b, holds, irc_types_of(b->ctx, irc_results(op))));
}

static IrcValues parallel_bounds(IrcBuilder *b, const IrcOp *op, bool upper) {
  IrcParallelBounds bounds = irc_parallel_bounds(b->ctx, op, upper);
  IrcValues all = irc_expand_map(b, bounds.applied), results = {0};
  for (size_t i = 0, start = 0; i < bounds.groups.count; start += (size_t)bounds.groups.items[i++])
    IRC_PUSH(&b->ctx->scratch, &results,
             extreme(b, irc_values_slice(all, start, (size_t)bounds.groups.items[i]), upper));
  return results;
}

static void yield_to_reduce(IrcContext *ctx, IrcOp *yield, IrcAttrs kinds) {
  IrcBuilder b = irc_builder_before(ctx, yield);
  IrcRegions regions = {0};
  for (size_t i = 0; i < kinds.count; i++) {
    IRC_PUSH(&ctx->scratch, &regions, irc_region_new(ctx));
    IrcBuilder inside =
        irc_begin_block(&b, IRC_LAST(regions), IRC_TYPES(yield->operands[i]->type, yield->operands[i]->type));
    IrcValue **pair = inside.block->arguments.items;
    irc_scf_reduce_return(&inside, irc_combine(&inside, irc_attr_int(kinds.items[i]), pair[0], pair[1]));
  }
  irc_set_regions(ctx, irc_scf_reduce(&b, irc_operands(yield)), regions);
  irc_op_erase(yield);
}

static IrcStatus lower_parallel(IrcBuilder *b, IrcOp *op) {
  IrcAttrs step_attrs = irc_affine_parallel_steps(op)->items, kinds = irc_affine_parallel_reductions(op)->items;
  IrcBlock *body = irc_affine_parallel_body(op)->first;
  if (!step_attrs.count) return irc_lowered_to(b, op, irc_inline_block(b, body, IRC_NO_VALUES));
  IrcValues lower = parallel_bounds(b, op, false), upper = parallel_bounds(b, op, true), steps = {0}, initial = {0};
  for (size_t i = 0; i < step_attrs.count; i++)
    IRC_PUSH(&b->ctx->scratch, &steps, irc_const_index(b, irc_attr_int(step_attrs.items[i])));
  for (size_t i = 0; i < kinds.count; i++)
    IRC_PUSH(&b->ctx->scratch, &initial, irc_neutral_value(b, irc_attr_int(kinds.items[i]), op->results[i]->type));
  yield_to_reduce(b->ctx, body->last, kinds);
  return hand_over(b, op, irc_scf_parallel(b, lower, upper, steps, initial, irc_types_of(b->ctx, initial)));
}

// The size of each of `count` coordinates but the outermost.
static IrcValues inner_sizes(IrcBuilder *b, const IrcOp *op, size_t count) {
  IrcValues basis = irc_mixed_values(b, irc_attr_ints(op->attrs[0]), irc_segment(op, 1));
  for (size_t i = 0; count && i < basis.count; i++)
    basis.items[i] = irc_broadcast_like(b, basis.items[i], irc_result(op)->type);
  return irc_values_from(basis, count && basis.count == count);
}

static IrcStatus lower_linearize(IrcBuilder *b, IrcOp *op) {
  IrcValues coordinates = irc_affine_linearize_index_multi_index(op), sizes = inner_sizes(b, op, coordinates.count);
  IrcValue *index =
      coordinates.count ? coordinates.items[0] : irc_broadcast_like(b, irc_const_index(b, 0), irc_result(op)->type);
  for (size_t i = 0; i < sizes.count; i++) index = add(b, multiply(b, index, sizes.items[i]), coordinates.items[i + 1]);
  return irc_lowered_to(b, op, IRC_VALUES(index));
}

static IrcStatus lower_delinearize(IrcBuilder *b, IrcOp *op) {
  IrcValues sizes = inner_sizes(b, op, op->result_count), coordinates = irc_values_copy(b->ctx, irc_results(op));
  IrcValue *rest = irc_affine_delinearize_index_linear_index(op);
  for (size_t i = sizes.count; i--;) {
    coordinates.items[i + 1] = floor_mod(b, rest, sizes.items[i]);
    rest = irc_arith_floordivsi(b, rest, sizes.items[i]);
  }
  if (coordinates.count) coordinates.items[0] = rest;
  return irc_lowered_to(b, op, coordinates);
}

// Its subscripts would stop being affine once the loops around it were lowered.
static IrcStatus refuse(IrcBuilder *b, IrcOp *op) { return irc_op_error(b->ctx, op, "has no lowering"); }

IrcStatus irc_lower_affine(IrcContext *ctx, IrcOp *module) {
  static IrcLowering *const lowerings[IRC_OP_COUNT] = {
      [IRC_OP_AFFINE_APPLY] = lower_apply,
      [IRC_OP_AFFINE_MIN] = lower_apply,
      [IRC_OP_AFFINE_MAX] = lower_apply,
      [IRC_OP_AFFINE_LOAD] = lower_load,
      [IRC_OP_AFFINE_STORE] = lower_store,
      [IRC_OP_AFFINE_PREFETCH] = lower_prefetch,
      [IRC_OP_AFFINE_YIELD] = lower_yield,
      [IRC_OP_AFFINE_FOR] = lower_for,
      [IRC_OP_AFFINE_IF] = lower_if,
      [IRC_OP_AFFINE_PARALLEL] = lower_parallel,
      [IRC_OP_AFFINE_LINEARIZE_INDEX] = lower_linearize,
      [IRC_OP_AFFINE_DELINEARIZE_INDEX] = lower_delinearize,
      [IRC_OP_AFFINE_VECTOR_LOAD] = lower_vector_load,
      [IRC_OP_AFFINE_VECTOR_STORE] = lower_vector_store,
      [IRC_OP_AFFINE_DMA_START] = refuse,
      [IRC_OP_AFFINE_DMA_WAIT] = refuse,
  };
  return irc_lower_ops(ctx, module, lowerings);
}
