// The checks of ops that allocate and access buffers.
#include "compiler/ir/verify.h"

#include "compiler/dialect/arith/build.h"
#include "compiler/dialect/memref/memref.h"
#include "compiler/ir/effects.h"
#include "compiler/ir/symbol.h"

static size_t layout_symbol_count(const IrcAttr *layout) {
  if (!irc_attr_is(layout, IRC_ATTR_STRIDED)) return layout ? layout->symbol_count : 0;
  return irc_count_dynamic(irc_attr_ints(layout)) + (layout->number == IRC_DYNAMIC);
}

IrcStatus irc_allocation_verify(IrcContext *ctx, const IrcOp *op) {
  const IrcType *type = irc_result(op)->type;
  if (irc_has_trait(op, IRC_TRAIT_STACK) && !irc_enclosing(op, IRC_TRAIT_ALLOCATION_SCOPE))
    return irc_op_error(ctx, op, "must be inside a function");
  IRC_TRY(irc_verify_dynamic_sizes(ctx, op, irc_memref_alloc_dynamic_sizes(op)));
  return irc_expect_count(ctx, op, "an operand for each symbol of its layout",
                          irc_memref_alloc_symbol_operands(op).count, layout_symbol_count(type->layout));
}

IrcStatus irc_memref_realloc_verify(IrcContext *ctx, const IrcOp *op) {
  const IrcType *from = irc_memref_realloc_source(op)->type, *to = irc_result(op)->type;
  if (irc_type_rank(from) != 1 || irc_type_rank(to) != 1 || from->layout || to->layout ||
      from->element != to->element || from->space != to->space)
    return irc_op_error(ctx, op,
                        "needs two 1-D memrefs with the identity layout, of one element type and memory space");
  return irc_expect_count(ctx, op, "an operand for a dynamic size", op->operand_count - 1,
                          irc_count_dynamic(to->shape));
}

IrcStatus irc_memref_global_verify(IrcContext *ctx, const IrcOp *op) {
  const IrcType *type = irc_memref_global_type(op);
  const IrcAttr *value = irc_memref_global_initial_value(op);
  if (!irc_is_memref(type) || !irc_has_static_shape(type))
    return irc_op_error(ctx, op, "needs a memref type with a static shape, but got %s", irc_type_text(ctx, type));
  if (!value || value->kind == IRC_ATTR_UNIT) return IRC_OK;
  if (irc_attr_is_elements(value) && value->type->element == type->element &&
      irc_ints_equal(value->type->shape, type->shape))
    return IRC_OK;
  return irc_op_error(ctx, op, "needs an initial value with the shape and element type of %s",
                      irc_type_text(ctx, type));
}

IrcStatus irc_memref_get_global_verify(IrcContext *ctx, const IrcOp *op) {
  const IrcAttr *name = irc_memref_get_global_name(op);
  const IrcOp *global = irc_lookup_symbol(ctx, op, name);
  if (!global || global->id != IRC_OP_MEMREF_GLOBAL)
    return irc_op_error(ctx, op, "refers to %s, which is not a memref.global of this module", irc_attr_text(ctx, name));
  return irc_expect_types(ctx, op, "its type", irc_results(op), IRC_TYPES(irc_memref_global_type(global)));
}

static IrcStatus verify_indices(IrcContext *ctx, const IrcOp *op, size_t memref_group) {
  const IrcValue *memref = op->operands[memref_group];
  if (irc_expect_count(ctx, op, "one index per dimension", irc_segment(op, memref_group + 1).count,
                       irc_type_rank(memref->type)) == IRC_OK)
    return IRC_OK;
  return irc_note(ctx, irc_value_loc(memref), "the %s has type %s", irc_is_memref(memref->type) ? "memref" : "tensor",
                  irc_type_text(ctx, memref->type));
}

// The last two operand groups are a memref or tensor, and indices into it.
IrcStatus irc_indexed_verify(IrcContext *ctx, const IrcOp *op) {
  return verify_indices(ctx, op, op->def->operand_count - 2u);
}

IrcStatus irc_memref_dma_wait_verify(IrcContext *ctx, const IrcOp *op) {
  return verify_indices(ctx, op, IRC_MEMREF_DMA_WAIT_TAG);
}

IrcStatus irc_verify_locality(IrcContext *ctx, const IrcOp *op, int64_t hint) {
  return hint >= 0 && hint <= 3 ? IRC_OK : irc_op_error(ctx, op, "needs a locality from 0 to 3");
}

IrcStatus irc_memref_prefetch_verify(IrcContext *ctx, const IrcOp *op) {
  IRC_TRY(irc_verify_locality(ctx, op, irc_memref_prefetch_locality_hint(op)));
  return irc_indexed_verify(ctx, op);
}

IrcStatus irc_memref_copy_verify(IrcContext *ctx, const IrcOp *op) {
  const IrcType *from = op->operands[0]->type, *to = op->operands[1]->type;
  if (from->element == to->element && irc_shapes_are_compatible(from, to)) return IRC_OK;
  return irc_op_error(ctx, op, "needs one shape and element type, but got %s and %s", irc_type_text(ctx, from),
                      irc_type_text(ctx, to));
}

static IrcStatus verify_atomic(IrcContext *ctx, const IrcOp *op) {
  const IrcType *type = irc_result(op)->type;
  if (!irc_is_signless(type) && !irc_is_float(type))
    return irc_op_error(ctx, op, "needs a signless integer or float element, but got %s", irc_type_text(ctx, type));
  return irc_indexed_verify(ctx, op);
}

IrcStatus irc_memref_atomic_rmw_verify(IrcContext *ctx, const IrcOp *op) {
  int64_t kind = irc_memref_atomic_rmw_kind(op);
  if (irc_atomic_kind_fits(kind, irc_result(op)->type)) return verify_atomic(ctx, op);
  return irc_op_error(ctx, op, "cannot apply '%s' to %s", irc_atomic_enum.cases[kind],
                      irc_type_text(ctx, irc_result(op)->type));
}

IrcStatus irc_memref_generic_atomic_rmw_verify(IrcContext *ctx, const IrcOp *op) {
  const IrcBlock *body = irc_memref_generic_atomic_rmw_body(op)->first;
  IrcTypes element = irc_types_of(ctx, irc_results(op));
  IRC_TRY(irc_expect_types(ctx, op, "the argument of its body", body->arguments, element));
  IRC_TRY(irc_expect_types(ctx, body->last, "its operand", irc_operands(body->last), element));
  IRC_WALK(inner, op) {
    if (irc_own_effects(inner))
      return irc_op_error(ctx, inner, "has side effects, so cannot be inside '%s'", op->def->name);
  }
  return verify_atomic(ctx, op);
}

IrcStatus irc_verify_dma(IrcContext *ctx, const IrcOp *op, const size_t *index_counts, size_t count_after) {
  IrcTypes expected = {0};
  for (size_t i = 0; i < 3; i++) {
    const IrcType *memref = expected.count < op->operand_count ? op->operands[expected.count]->type : ctx->index;
    if (!irc_is_ranked_memref(memref))
      return irc_op_error(ctx, op, "needs operand %zu to be a ranked memref", expected.count);
    IRC_PUSH(&ctx->scratch, &expected, memref);
    for (size_t n = (index_counts ? index_counts[i] : irc_type_rank(memref)) + (i == count_after); n; n--)
      IRC_PUSH(&ctx->scratch, &expected, ctx->index);
  }
  for (size_t n = op->operand_count > expected.count ? 2 : 0; n; n--) IRC_PUSH(&ctx->scratch, &expected, ctx->index);
  return irc_expect_types(ctx, op, "its operands", irc_operands(op), expected);
}

IrcStatus irc_memref_dma_start_verify(IrcContext *ctx, const IrcOp *op) { return irc_verify_dma(ctx, op, NULL, 1); }
