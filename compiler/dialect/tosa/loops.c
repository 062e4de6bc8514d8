// What the `loops` hooks of tosa share.
#include "compiler/dialect/tensor_ops.h"
#include "compiler/dialect/tosa/tosa.h"
#include "compiler/ir/dense.h"
#include "compiler/ir/diagnostic.h"

bool irc_tosa_is_ranked(IrcLoopSpace *space, const IrcValue *tensor) {
  space->is_unranked |= tensor->type->is_unranked;
  return irc_loops_are_known(space);
}

bool irc_tosa_require_rank(IrcLoopSpace *space, size_t operand, size_t rank) {
  const IrcValue *tensor = space->op->operands[operand];
  if (irc_tosa_is_ranked(space, tensor) && irc_type_rank(tensor->type) != rank)
    irc_loops_error(space, "needs operand %zu to have rank %zu, but got %s", operand, rank,
                    irc_type_text(space->ctx, tensor->type));
  return irc_loops_are_known(space);
}

bool irc_tosa_require_axis(IrcLoopSpace *space, int64_t axis) {
  const IrcValue *tensor = space->op->operands[0];
  return irc_tosa_is_ranked(space, tensor) &&
         irc_require_dims(space, "axis", IRC_INTS(axis), irc_type_rank(tensor->type));
}

void irc_tosa_index_operand(IrcLoopSpace *space, size_t operand, IrcAffines subscripts) {
  if (!irc_tosa_require_rank(space, operand, subscripts.count)) return;
  for (size_t dim = 0; dim < subscripts.count; dim++) irc_index_operand(space, operand, dim, subscripts.items[dim]);
}

int64_t irc_tosa_declared_size(const IrcLoopSpace *space, size_t dim) {
  IrcInts shape = irc_result(space->op)->type->shape;
  return dim < shape.count ? shape.items[dim] : IRC_DYNAMIC;
}

static const IrcSize *extent(IrcLoopSpace *space, IrcValue *shape, size_t position) {
  const IrcOp *listed = irc_defined_by(shape, IRC_OP_TENSOR_FROM_ELEMENTS);
  if (!listed || !irc_is_index(shape->type->element)) return irc_element_size(space, shape, position);

  IrcValue *index = irc_tensor_from_elements_elements(listed).items[position];
  int64_t number;
  return irc_match_int(index, &number) ? irc_constant_size(space, number) : irc_value_size(space, index);
}

const IrcSize **irc_tosa_extents(IrcLoopSpace *space, IrcValue *shape, size_t count, const char *what) {
  IrcArena *scratch = &space->ctx->scratch;
  if (irc_tosa_length(shape->type) != count)
    irc_loops_error(space, "needs %zu numbers in '%s', but got %zu", count, what, irc_tosa_length(shape->type));

  // The constant's own check may be still to come.
  const IrcAttr *constant = irc_tosa_constant(shape);
  if (constant && irc_element_count(constant->type) != (int64_t)count) constant = NULL;
  space->is_unranked |= !constant && !irc_is_tensor(shape->type);
  if (!irc_loops_are_known(space)) return NULL;

  IrcInts numbers = constant ? irc_dense_ints(scratch, constant) : (IrcInts){0};
  const IrcSize **sizes = IRC_NEW_ARRAY(scratch, const IrcSize *, count + 1);
  for (size_t i = 0; i < count; i++) {
    if (constant && numbers.items[i] == IRC_DYNAMIC) irc_loops_error(space, "has a number out of range in '%s'", what);
    sizes[i] = constant ? irc_constant_size(space, numbers.items[i]) : extent(space, shape, i);
  }
  return irc_loops_are_known(space) ? sizes : NULL;
}
