#include "compiler/dialect/affine/affine.h"
#include "compiler/dialect/arith/build.h"
#include "compiler/dialect/builtin/directives.h"
#include "compiler/dialect/low/low.h"
#include "compiler/dialect/memref/memref.h"
#include "compiler/ir/dense.h"

// A symbol is fixed throughout the affine scope; a dimension may also follow the affine loops in it.
// irc's own lowering does not depend on this, so past a budget of steps a value is given the benefit of the doubt.
typedef struct {
  const IrcOp *scope;
  int budget;
} Search;

static bool is_valid(Search *search, const IrcValue *value, bool as_symbol) {
  const IrcOp *owner = irc_value_block(value)->region->op, *op = irc_defining_op(value);
  if (--search->budget < 0 || owner == search->scope || !irc_is_defined_inside(value, search->scope)) return true;
  if (!op) return !as_symbol && (owner->id == IRC_OP_AFFINE_FOR || owner->id == IRC_OP_AFFINE_PARALLEL);
  if (op->id == IRC_OP_MEMREF_DIM) return true;
  if (!irc_has_trait(op, IRC_TRAIT_PURE)) return false;
  bool keeps_dims = op->id == IRC_OP_AFFINE_APPLY || op->id == IRC_OP_AFFINE_DELINEARIZE_INDEX ||
                    op->id == IRC_OP_AFFINE_LINEARIZE_INDEX;
  for (size_t i = 0; i < op->operand_count; i++)
    if (!is_valid(search, op->operands[i], as_symbol || !keeps_dims)) return false;
  return true;
}

static IrcStatus verify_input_count(IrcContext *ctx, const IrcOp *op, IrcAppliedMap applied) {
  return irc_expect_count(ctx, op, "an operand for each dimension and symbol", applied.inputs.count,
                          irc_map_input_count(applied.map));
}

static IrcStatus verify_inputs(IrcContext *ctx, const IrcOp *op, IrcAppliedMap applied) {
  IRC_TRY(verify_input_count(ctx, op, applied));
  const IrcOp *scope = irc_enclosing(op, IRC_TRAIT_AFFINE_SCOPE);
  for (size_t i = 0; i < applied.inputs.count; i++) {
    bool as_symbol = i >= applied.map->dim_count;
    if (is_valid(&(Search){scope, 64}, applied.inputs.items[i], as_symbol)) continue;
    return irc_op_error(ctx, op, "cannot use '%%%.*s' as a %s", IRC_STR_ARGS(irc_value_name(applied.inputs.items[i])),
                        as_symbol ? "symbol: it may change inside the function's loops"
                                  : "dimension: it is not affine in the loops around it");
  }
  return IRC_OK;
}

static IrcStatus verify_has_results(IrcContext *ctx, const IrcOp *op, const IrcAttr *map) {
  return map->exprs.count ? IRC_OK : irc_op_error(ctx, op, "needs a map with at least one result");
}

IrcStatus irc_affine_extreme_verify(IrcContext *ctx, const IrcOp *op) {
  IRC_TRY(verify_has_results(ctx, op, irc_affine_min_map(op)));
  return verify_input_count(ctx, op, (IrcAppliedMap){irc_affine_min_map(op), irc_operands(op)});
}

IrcStatus irc_affine_apply_verify(IrcContext *ctx, const IrcOp *op) {
  IRC_TRY(irc_expect_count(ctx, op, "a map with one result", irc_affine_apply_map(op)->exprs.count, 1));
  return irc_affine_extreme_verify(ctx, op);
}

IrcStatus irc_affine_for_verify(IrcContext *ctx, const IrcOp *op) {
  if (irc_affine_for_step(op) <= 0) return irc_op_error(ctx, op, "needs a positive step");
  for (size_t bound = 0; bound < 2; bound++) {
    IRC_TRY(verify_has_results(ctx, op, op->attrs[bound]));
    IRC_TRY(verify_inputs(ctx, op, (IrcAppliedMap){op->attrs[bound], irc_segment(op, bound)}));
  }
  return irc_verify_induction_variables(ctx, op, 1, irc_types_of(ctx, irc_results(op)));
}

IrcStatus irc_affine_if_verify(IrcContext *ctx, const IrcOp *op) {
  IRC_TRY(verify_inputs(ctx, op, (IrcAppliedMap){irc_affine_if_condition(op), irc_operands(op)}));
  return irc_conditional_verify(ctx, op);
}

IrcParallelBounds irc_parallel_bounds(IrcContext *ctx, const IrcOp *op, bool upper) {
  size_t lower_count = irc_map_input_count(irc_affine_parallel_lower_bounds_map(op));
  size_t slot = upper ? IRC_AFFINE_PARALLEL_UPPER_BOUNDS_MAP : IRC_AFFINE_PARALLEL_LOWER_BOUNDS_MAP;
  IrcValues inputs =
      upper ? irc_values_from(irc_operands(op), lower_count) : irc_values_slice(irc_operands(op), 0, lower_count);
  return (IrcParallelBounds){{op->attrs[slot], inputs}, irc_dense_ints(&ctx->scratch, op->attrs[slot + 1])};
}

static IrcStatus verify_parallel_bounds(IrcContext *ctx, const IrcOp *op, bool upper, size_t rank) {
  const IrcAttr *groups =
      upper ? irc_affine_parallel_upper_bounds_groups(op) : irc_affine_parallel_lower_bounds_groups(op);
  IRC_TRY(irc_expect_count(ctx, op, "a bound for each dimension", (size_t)irc_element_count(groups->type), rank));
  IrcParallelBounds bounds = irc_parallel_bounds(ctx, op, upper);
  int64_t total = 0;
  for (size_t i = 0; i < rank; i++)
    total = irc_static_add(total, bounds.groups.items[i] > 0 ? bounds.groups.items[i] : IRC_DYNAMIC);
  if (total != (int64_t)bounds.applied.map->exprs.count)
    return irc_op_error(ctx, op, "needs at least one expression in each bound, and none left over");
  return verify_inputs(ctx, op, bounds.applied);
}

static bool can_reduce(IrcContext *ctx, int64_t kind, const IrcType *type) {
  bool is_signed = kind == IRC_ATOMIC_MAXS || kind == IRC_ATOMIC_MINS;
  bool is_unsigned = kind == IRC_ATOMIC_MAXU || kind == IRC_ATOMIC_MINU;
  if ((is_signed && type->signedness == IRC_UNSIGNED) || (is_unsigned && type->signedness == IRC_SIGNED)) return false;
  return irc_is_number(type) && irc_atomic_kind_fits(kind, irc_signless_type(ctx, type));
}

IrcStatus irc_affine_parallel_verify(IrcContext *ctx, const IrcOp *op) {
  IrcAttrs steps = irc_affine_parallel_steps(op)->items, reductions = irc_affine_parallel_reductions(op)->items;
  size_t inputs = irc_map_input_count(irc_affine_parallel_lower_bounds_map(op)) +
                  irc_map_input_count(irc_affine_parallel_upper_bounds_map(op));
  IRC_TRY(irc_expect_count(ctx, op, "an operand for each dimension and symbol", op->operand_count, inputs));
  IRC_TRY(irc_verify_induction_variables(ctx, op, steps.count, IRC_NO_TYPES));
  IRC_TRY(verify_parallel_bounds(ctx, op, false, steps.count));
  IRC_TRY(verify_parallel_bounds(ctx, op, true, steps.count));
  for (size_t i = 0; i < steps.count; i++)
    if (steps.items[i]->kind != IRC_ATTR_INTEGER || irc_attr_int(steps.items[i]) <= 0)
      return irc_op_error(ctx, op, "needs positive steps");
  IRC_TRY(irc_expect_count(ctx, op, "a reduction for each result", reductions.count, op->result_count));
  for (size_t i = 0; i < reductions.count; i++) {
    int64_t kind = reductions.items[i]->kind == IRC_ATTR_INTEGER ? irc_attr_int(reductions.items[i]) : -1;
    const IrcType *type = op->results[i]->type;
    if (!irc_enum_is_valid(&irc_atomic_enum, kind) || !can_reduce(ctx, kind, type))
      return irc_op_error(ctx, op, "has a reduction that does not apply to %s", irc_type_text(ctx, type));
  }
  const IrcOp *yield = irc_affine_parallel_body(op)->first->last;
  return irc_expect_types(ctx, yield, "the values that it yields", irc_operands(yield),
                          irc_types_of(ctx, irc_results(op)));
}

static IrcStatus verify_subscripts(IrcContext *ctx, const IrcOp *op, const IrcValue *memref, IrcAppliedMap subscripts) {
  IRC_TRY(irc_expect_count(ctx, op, "one subscript per dimension", subscripts.map->exprs.count,
                           irc_type_rank(memref->type)));
  return verify_inputs(ctx, op, subscripts);
}

// The last two operand groups are a memref and the inputs of the first attribute.
IrcStatus irc_affine_access_verify(IrcContext *ctx, const IrcOp *op) {
  size_t memref = op->def->operand_count - 2u;
  return verify_subscripts(ctx, op, op->operands[memref], (IrcAppliedMap){op->attrs[0], irc_segment(op, memref + 1)});
}

IrcStatus irc_affine_vector_access_verify(IrcContext *ctx, const IrcOp *op) {
  const IrcType *vector = (op->result_count ? irc_result(op) : op->operands[0])->type;
  if (vector->element != op->operands[!op->result_count]->type->element)
    return irc_op_error(ctx, op, "needs a vector of the memref's element type");
  return irc_affine_access_verify(ctx, op);
}

IrcStatus irc_affine_prefetch_verify(IrcContext *ctx, const IrcOp *op) {
  IRC_TRY(irc_verify_locality(ctx, op, irc_affine_prefetch_locality_hint(op)));
  return irc_affine_access_verify(ctx, op);
}

IrcStatus irc_affine_dma_wait_verify(IrcContext *ctx, const IrcOp *op) {
  return verify_subscripts(ctx, op, irc_affine_dma_wait_tag(op),
                           (IrcAppliedMap){irc_affine_dma_wait_tag_map(op), irc_affine_dma_wait_inputs(op)});
}

IrcStatus irc_affine_dma_start_verify(IrcContext *ctx, const IrcOp *op) {
  size_t counts[3];
  for (size_t i = 0; i < 3; i++) counts[i] = irc_map_input_count(op->attrs[i]);
  IRC_TRY(irc_verify_dma(ctx, op, counts, 2));
  for (size_t i = 0, at = 0; i < 3; at += 1 + counts[i++])
    IRC_TRY(verify_subscripts(ctx, op, op->operands[at],
                              (IrcAppliedMap){op->attrs[i], irc_values(op->operands + at + 1, counts[i])}));
  return IRC_OK;
}

static IrcStatus verify_basis(IrcContext *ctx, const IrcOp *op, size_t coordinates) {
  IrcMixedList basis = irc_mixed_list(op, 1, 0);
  if (coordinates != basis.numbers.count && coordinates != basis.numbers.count + 1)
    return irc_op_error(ctx, op, "needs a size for each of its %zu coordinates, or for all but the first", coordinates);
  for (size_t i = 0; i < basis.numbers.count; i++)
    if (basis.numbers.items[i] <= 0 && basis.numbers.items[i] != IRC_DYNAMIC)
      return irc_op_error(ctx, op, "needs positive sizes");
  return irc_verify_mixed(ctx, op, "sizes", basis, basis.numbers.count);
}

bool irc_is_indices(const IrcType *type) { return irc_is_index(irc_is_vector(type) ? type->element : type); }

static IrcStatus verify_coordinates(IrcContext *ctx, const IrcOp *op, IrcValues coordinates, const IrcType *type) {
  for (size_t i = 0; i < coordinates.count; i++)
    IRC_TRY(irc_expect_types(ctx, op, "each coordinate", irc_values_slice(coordinates, i, 1), IRC_TYPES(type)));
  return IRC_OK;
}

IrcStatus irc_affine_delinearize_index_verify(IrcContext *ctx, const IrcOp *op) {
  IRC_TRY(verify_coordinates(ctx, op, irc_results(op), irc_affine_delinearize_index_linear_index(op)->type));
  return verify_basis(ctx, op, op->result_count);
}
IrcStatus irc_affine_linearize_index_verify(IrcContext *ctx, const IrcOp *op) {
  IRC_TRY(verify_coordinates(ctx, op, irc_affine_linearize_index_multi_index(op), irc_result(op)->type));
  return verify_basis(ctx, op, irc_affine_linearize_index_multi_index(op).count);
}
