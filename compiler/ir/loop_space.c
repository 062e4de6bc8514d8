#include "compiler/ir/loop_space.h"

#include "compiler/ir/verify.h"

// Sizes.

static const IrcSize *new_size(IrcLoopSpace *space, IrcSize size) {
  return irc_arena_copy(&space->ctx->scratch, &size, 1, sizeof size);
}

const IrcSize *irc_constant_size(IrcLoopSpace *space, int64_t size) {
  return new_size(space, (IrcSize){IRC_SIZE_CONSTANT, .known = size});
}

const IrcSize *irc_value_size(IrcLoopSpace *space, IrcValue *index) {
  return new_size(space, (IrcSize){IRC_SIZE_VALUE, IRC_DYNAMIC, .value = index});
}

const IrcSize *irc_dim_size(IrcLoopSpace *space, IrcValue *shaped, size_t dim) {
  space->is_unranked |= shaped->type->is_unranked;
  int64_t known = shaped->type->is_unranked ? IRC_DYNAMIC : shaped->type->shape.items[dim];
  return new_size(space, (IrcSize){IRC_SIZE_DIM, known, .value = shaped, .position = dim});
}

const IrcSize *irc_element_size(IrcLoopSpace *space, IrcValue *shape, size_t position) {
  return new_size(space, (IrcSize){IRC_SIZE_ELEMENT, IRC_DYNAMIC, .value = shape, .position = position});
}

static const IrcSize *combine(IrcLoopSpace *space, IrcSizeKind kind, int64_t known, const IrcSize *x,
                              const IrcSize *y) {
  bool are_static = x->known != IRC_DYNAMIC && y->known != IRC_DYNAMIC;
  bool overflows = x->overflows || y->overflows || (are_static && known == IRC_DYNAMIC);
  return new_size(space, (IrcSize){kind, known, overflows, .lhs = x, .rhs = y});
}

const IrcSize *irc_add_sizes(IrcLoopSpace *space, const IrcSize *x, const IrcSize *y) {
  return combine(space, IRC_SIZE_SUM, irc_static_add(x->known, y->known), x, y);
}

const IrcSize *irc_multiply_sizes(IrcLoopSpace *space, const IrcSize *x, const IrcSize *y) {
  return combine(space, IRC_SIZE_PRODUCT, irc_static_mul(x->known, y->known), x, y);
}

const IrcSize *irc_divide_sizes(IrcLoopSpace *space, const IrcSize *x, const IrcSize *y) {
  if (y->known == 1) return x;
  return combine(space, IRC_SIZE_QUOTIENT, x->known != IRC_DYNAMIC && y->known > 0 ? x->known / y->known : IRC_DYNAMIC,
                 x, y);
}

const IrcSize *irc_larger_size(IrcLoopSpace *space, const IrcSize *x, const IrcSize *y) {
  bool are_static = x->known != IRC_DYNAMIC && y->known != IRC_DYNAMIC;
  return combine(space, IRC_SIZE_MAXIMUM, !are_static ? IRC_DYNAMIC : x->known > y->known ? x->known : y->known, x, y);
}

// Errors.

void irc_loops_error(IrcLoopSpace *space, const char *format, ...) {
  if (!irc_loops_are_known(space)) return;
  va_list arguments;
  va_start(arguments, format);
  space->status = irc_op_error(space->ctx, space->op, "%s", irc_vformat(&space->ctx->scratch, format, arguments));
  va_end(arguments);
}

bool irc_require_dims(IrcLoopSpace *space, const char *what, IrcInts dims, size_t rank) {
  if (irc_loops_are_known(space)) space->status = irc_verify_dims(space->ctx, space->op, what, dims, rank);
  return irc_loops_are_known(space);
}

bool irc_require_permutation(IrcLoopSpace *space, const char *what, IrcInts dims, size_t rank) {
  if (irc_loops_are_known(space)) space->status = irc_verify_permutation(space->ctx, space->op, what, dims, rank);
  return irc_loops_are_known(space);
}

// Loops and subscripts.

const IrcAffine *irc_new_loop(IrcLoopSpace *space, const IrcSize *size) {
  IRC_PUSH(&space->ctx->scratch, &space->sizes, size);
  return irc_affine_dim(space->ctx, space->sizes.count - 1);
}

const IrcAffine *irc_add_result_dim(IrcLoopSpace *space, const IrcSize *size) {
  const IrcAffine *loop = irc_new_loop(space, size);
  IRC_PUSH(&space->ctx->scratch, &space->result, loop);
  return loop;
}

static size_t rank_of(const IrcLoopSpace *space, size_t operand) {
  return irc_indexed_shape(space->op->operands[operand]->type).count;
}

static const IrcAffine **subscripts_of(IrcLoopSpace *space, size_t operand) {
  space->is_unranked |= space->op->operands[operand]->type->is_unranked;
  if (!space->operands[operand])
    space->operands[operand] = IRC_NEW_ARRAY(&space->ctx->scratch, const IrcAffine *, rank_of(space, operand) + 1);
  return space->operands[operand];
}

void irc_read_operand(IrcLoopSpace *space, size_t operand) { subscripts_of(space, operand); }

void irc_index_operand(IrcLoopSpace *space, size_t operand, size_t dim, const IrcAffine *subscript) {
  const IrcAffine **subscripts = subscripts_of(space, operand);
  if (dim < rank_of(space, operand)) subscripts[dim] = subscript;
  else
    irc_loops_error(space, "needs operand %zu to have a rank of at least %zu, but got %s", operand, dim + 1,
                    irc_type_text(space->ctx, space->op->operands[operand]->type));
}

const IrcAttr *irc_operand_map(const IrcLoopSpace *space, size_t operand) {
  IrcAffines subscripts = {space->operands[operand], rank_of(space, operand), 0};
  return irc_map_attr(space->ctx, space->sizes.count, 0, subscripts);
}

static void index_by_map(IrcLoopSpace *space, size_t operand, const IrcAttr *map) {
  IrcContext *ctx = space->ctx;
  const IrcAffine **subscripts = subscripts_of(space, operand);
  if (map->symbol_count) irc_loops_error(space, "cannot have symbols in indexing map %zu", operand);
  if (map->dim_count != space->sizes.count)
    irc_loops_error(space, "needs indexing map %zu to have a dimension for each loop: expected %zu, got %zu", operand,
                    space->sizes.count, map->dim_count);
  if (map->exprs.count != rank_of(space, operand))
    irc_loops_error(space, "needs operand %zu to have rank %zu, as it is indexed by %s, but got %s", operand,
                    map->exprs.count, irc_attr_text(ctx, map), irc_type_text(ctx, space->op->operands[operand]->type));

  for (size_t dim = 0; irc_loops_are_known(space) && dim < map->exprs.count; dim++)
    subscripts[dim] = map->exprs.items[dim];
}

void irc_index_by_maps(IrcLoopSpace *space, IrcAttrs maps, size_t loop_count) {
  if (maps.count != space->op->operand_count)
    irc_loops_error(space, "needs an indexing map for each operand: expected %zu, got %zu",
                    (size_t)space->op->operand_count, maps.count);
  while (space->sizes.count < loop_count) IRC_PUSH(&space->ctx->scratch, &space->sizes, NULL);
  for (size_t i = 0; irc_loops_are_known(space) && i < maps.count; i++) index_by_map(space, i, maps.items[i]);
}

// In pairs, so that the depth of the expression does not grow with the number of operands.
static const IrcSize *total_size(IrcLoopSpace *space, IrcValues tensors, size_t dim) {
  if (tensors.count == 1) return irc_dim_size(space, tensors.items[0], dim);
  size_t half = tensors.count / 2;
  const IrcSize *first = total_size(space, irc_values_slice(tensors, 0, half), dim);
  return irc_add_sizes(space, first, total_size(space, irc_values_from(tensors, half), dim));
}

void irc_join_operands(IrcLoopSpace *space, size_t joined) {
  const IrcOp *op = space->op;
  for (size_t dim = 0; dim < irc_type_rank(irc_result(op)->type); dim++) {
    bool is_joined = dim == joined;
    const IrcAffine *loop = irc_add_result_dim(space, is_joined ? total_size(space, irc_operands(op), dim) : NULL);
    for (size_t i = 0; !is_joined && i < op->operand_count; i++) irc_index_operand(space, i, dim, loop);
  }
}

void irc_pointwise_loops(IrcLoopSpace *space, const IrcOp *op) {
  // An op that updates its last operand may have no result.
  bool updates = irc_has_trait(op, IRC_TRAIT_ON_TENSORS);
  size_t rank = irc_indexed_shape((updates ? IRC_LAST(irc_operands(op)) : irc_result(op))->type).count;
  for (size_t dim = 0; dim < rank; dim++) (updates ? irc_new_loop : irc_add_result_dim)(space, NULL);

  for (size_t i = 0; i < op->operand_count; i++) {
    size_t own = op->operands[i]->type->is_unranked || rank_of(space, i) ? rank : 0;
    IrcAffines subscripts = {irc_identity_map(space->ctx, rank)->exprs.items, own, 0};
    index_by_map(space, i, irc_map_attr(space->ctx, rank, 0, subscripts));
  }
}

// A loop that was given no size takes that of the first static dimension that it alone goes through, or else of
// the first. Only where no operand has one does the result's type say.
static void find_sizes(IrcLoopSpace *space) {
  const IrcOp *op = space->op;
  const IrcSize **found = IRC_NEW_ARRAY(&space->ctx->scratch, const IrcSize *, space->sizes.count);
  for (size_t i = 0; i < op->operand_count; i++) {
    for (size_t dim = 0; space->operands[i] && dim < rank_of(space, i); dim++) {
      const IrcAffine *subscript = space->operands[i][dim];
      if (!subscript || subscript->kind != IRC_AFFINE_DIM) continue;
      const IrcSize **size = &found[subscript->value];
      if (!*size || ((*size)->known == IRC_DYNAMIC && op->operands[i]->type->shape.items[dim] != IRC_DYNAMIC))
        *size = irc_dim_size(space, op->operands[i], dim);
    }
  }

  IrcInts declared = op->result_count ? irc_indexed_shape(irc_result(op)->type) : (IrcInts){0};
  for (size_t dim = 0; dim < irc_min(space->result.count, declared.count); dim++) {
    const IrcSize **size = &found[space->result.items[dim]->value];
    if (!*size && declared.items[dim] != IRC_DYNAMIC) *size = irc_constant_size(space, declared.items[dim]);
  }

  for (size_t loop = 0; loop < space->sizes.count; loop++) {
    if (!space->sizes.items[loop]) space->sizes.items[loop] = found[loop];
    if (!space->sizes.items[loop])
      irc_loops_error(space, "cannot tell how long loop %zu is: no map has d%zu alone as a result", loop, loop);
  }
}

IrcLoopSpace irc_loop_space(IrcContext *ctx, const IrcOp *op) {
  IrcLoopSpace space = {ctx, op, .status = IRC_OK};
  space.operands = IRC_NEW_ARRAY(&ctx->scratch, const IrcAffine **, op->operand_count);
  for (size_t i = 0; i < op->result_count; i++) space.is_unranked |= op->results[i]->type->is_unranked;

  if (irc_loops_are_known(&space)) op->def->loops(&space, op);
  if (irc_loops_are_known(&space)) find_sizes(&space);
  return space;
}
