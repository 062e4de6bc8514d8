// Checks that casts, copies and reshapings are given the shapes that they promise.
#include "compiler/dialect/memref/memref.h"
#include "compiler/dialect/tensor/tensor.h"
#include "compiler/ir/diagnostic.h"
#include "compiler/lower/checks/checks.h"

static IrcValue *rank_of(IrcBuilder *b, IrcValue *shaped) {
  if (!shaped->type->is_unranked) return irc_const_index(b, (int64_t)irc_type_rank(shaped->type));
  return irc_is_memref(shaped->type) ? irc_memref_rank(b, shaped) : irc_tensor_rank(b, shaped);
}

// `known` is what the source's type says.
static void check_promise(IrcChecker *c, const IrcOp *cast, const char *what, IrcValue *actual, int64_t known,
                          int64_t promised) {
  if (promised == IRC_DYNAMIC || promised == known) return;
  irc_require(c, irc_arith_cmpi(&c->b, actual, irc_const_index(&c->b, promised), IRC_CMPI_EQ),
              "%s mismatch in a cast to %s", what, irc_type_text(c->b.ctx, irc_result(cast)->type));
}

// The stride of a dimension with one element is never used.
static void check_layout(IrcChecker *c, const IrcOp *cast, IrcValue *source) {
  IrcBuilder *b = &c->b;
  const IrcType *from = source->type, *to = irc_result(cast)->type;
  size_t rank = irc_type_rank(to);
  IrcValues parts = irc_results(irc_metadata_of(b, source));
  check_promise(c, cast, "offset", parts.items[1], from->offset, to->offset);
  for (size_t dim = 0; dim < rank; dim++) {
    int64_t promised = to->strides.items[dim];
    if (promised == IRC_DYNAMIC) continue;
    IrcValue *is_used = irc_arith_cmpi(b, parts.items[2 + dim], irc_const_index(b, 1), IRC_CMPI_SGT);
    IrcValue *stride = irc_arith_select(b, is_used, parts.items[2 + rank + dim], irc_const_index(b, promised));
    check_promise(c, cast, "stride", stride, from->strides.items[dim], promised);
  }
}

// An unranked value as one of that rank, of which nothing else is known.
static IrcValue *with_rank(IrcBuilder *b, IrcValue *source, size_t rank) {
  const IrcType *type = source->type;
  IrcInts unknown = {0};
  while (unknown.count < rank) IRC_PUSH(&b->ctx->scratch, &unknown, IRC_DYNAMIC);
  if (irc_is_tensor(type)) return irc_tensor_cast(b, source, irc_tensor_type(b->ctx, unknown, type->element));
  const IrcAttr *layout = irc_strided_attr(b->ctx, unknown, IRC_DYNAMIC);
  return irc_memref_cast(b, source, irc_memref_type(b->ctx, unknown, type->element, layout, type->space));
}

static void check_cast(IrcChecker *c, const IrcOp *op) {
  IrcValue *source = op->operands[0];
  const IrcType *to = irc_result(op)->type;
  size_t rank = irc_type_rank(to);
  if (to->is_unranked) return;
  if (source->type->is_unranked) {
    check_promise(c, op, "rank", rank_of(&c->b, source), IRC_DYNAMIC, (int64_t)rank);
    source = with_rank(&c->b, source, rank);
  }
  for (size_t dim = 0; dim < rank; dim++)
    check_promise(c, op, "size", irc_size_of_dim(&c->b, source, dim), source->type->shape.items[dim],
                  to->shape.items[dim]);
  if (irc_is_memref(to) && source->type->layout) check_layout(c, op, source);
}

static void check_copy(IrcChecker *c, const IrcOp *op) {
  IrcBuilder *b = &c->b;
  IrcValue *from = op->operands[0], *to = op->operands[1];
  for (size_t dim = 0; !to->type->is_unranked && dim < irc_type_rank(from->type); dim++) {
    if (from->type->shape.items[dim] != IRC_DYNAMIC && to->type->shape.items[dim] != IRC_DYNAMIC) continue;
    IrcValue *size = irc_size_of_dim(b, from, dim);
    irc_require(c, irc_arith_cmpi(b, size, irc_size_of_dim(b, to, dim), IRC_CMPI_EQ),
                "size mismatch in dimension %zu of a copy", dim);
  }
}

static void check_dim(IrcChecker *c, const IrcOp *op) {
  int64_t dim;
  if (irc_match_int(op->operands[1], &dim) && (uint64_t)dim < irc_type_rank(op->operands[0]->type)) return;
  irc_require(c, irc_arith_cmpi(&c->b, op->operands[1], rank_of(&c->b, op->operands[0]), IRC_CMPI_ULT),
              "dimension out of bounds for %s", irc_type_text(c->b.ctx, op->operands[0]->type));
}

static void check_expansion(IrcChecker *c, const IrcOp *op) {
  IrcBuilder *b = &c->b;
  IrcValue *source = op->operands[0];
  if (irc_has_static_shape(source->type) && op->operand_count == 1) return;
  IrcValues sizes =
      irc_mixed_values(b, irc_memref_expand_shape_static_output_shape(op), irc_values_from(irc_operands(op), 1));
  for (size_t dim = 0, next = 0; dim < irc_type_rank(source->type); dim++) {
    IrcValue *product = irc_const_index(b, 1);
    for (size_t i = irc_group_size(irc_memref_expand_shape_reassociation(op), dim); i--;)
      product = irc_arith_muli(b, product, sizes.items[next++]);
    irc_require(c, irc_arith_cmpi(b, product, irc_size_of_dim(b, source, dim), IRC_CMPI_EQ),
                "size mismatch in expanding dimension %zu of %s", dim, irc_type_text(b->ctx, source->type));
  }
}

IrcCheck *irc_shape_check_for(const IrcOp *op) {
  static IrcCheck *const checks[IRC_OP_COUNT] = {
      [IRC_OP_MEMREF_CAST] = check_cast,
      [IRC_OP_TENSOR_CAST] = check_cast,
      [IRC_OP_MEMREF_COPY] = check_copy,
      [IRC_OP_MEMREF_DIM] = check_dim,
      [IRC_OP_TENSOR_DIM] = check_dim,
      [IRC_OP_MEMREF_EXPAND_SHAPE] = check_expansion,
      [IRC_OP_TENSOR_EXPAND_SHAPE] = check_expansion,
  };
  return checks[op->id];
}
