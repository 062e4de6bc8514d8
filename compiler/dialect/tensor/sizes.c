// The size of a tensor, from the loops of the op that made it. Asking for it then keeps no tensor alive.
#include "compiler/dialect/arith/build.h"
#include "compiler/dialect/low/low.h"
#include "compiler/dialect/scf_ops.h"
#include "compiler/dialect/tensor/tensor.h"
#include "compiler/ir/effects.h"

// Keeps the canonicaliser linear on a long chain of updates.
enum { LONGEST_CHAIN = 256 };

static IrcValue *build_element(IrcBuilder *b, const IrcSize *size) {
  IrcInts shape = size->value->type->shape;
  IrcValues indices = {IRC_NEW_ARRAY(&b->ctx->scratch, IrcValue *, shape.count), shape.count, 0};
  int64_t rest = (int64_t)size->position;
  for (size_t dim = shape.count; dim-- > 1; rest /= shape.items[dim])
    indices.items[dim] = irc_const_index(b, rest % shape.items[dim]);
  indices.items[0] = irc_const_index(b, rest);

  IrcValue *element = irc_tensor_extract(b, size->value, indices);
  bool is_signed = element->type->signedness != IRC_UNSIGNED;
  element = irc_with_signedness(b, element, irc_signless_type(b->ctx, element->type));
  return irc_convert_int(b, element, b->ctx->index, is_signed);
}

IrcValue *irc_build_size(IrcBuilder *b, const IrcSize *size) {
  if (size->known != IRC_DYNAMIC) return irc_const_index(b, size->known);
  if (size->kind == IRC_SIZE_VALUE) return size->value;
  if (size->kind == IRC_SIZE_DIM) return irc_size_of_dim(b, size->value, size->position);
  if (size->kind == IRC_SIZE_ELEMENT) return build_element(b, size);

  IrcValue *lhs = irc_build_size(b, size->lhs), *rhs = irc_build_size(b, size->rhs);
  if (size->kind == IRC_SIZE_QUOTIENT) return irc_arith_divui(b, lhs, rhs);
  if (size->kind == IRC_SIZE_MAXIMUM) return irc_arith_maxsi(b, lhs, rhs);
  return (size->kind == IRC_SIZE_SUM ? irc_add_indices : irc_multiply_indices)(b, lhs, rhs);
}

IrcValue *irc_empty_result(IrcBuilder *b, const IrcLoopSpace *space, const IrcType *type) {
  IrcValues sizes = {0};
  for (size_t dim = 0; dim < irc_type_rank(type); dim++) {
    if (type->shape.items[dim] != IRC_DYNAMIC) continue;
    IrcValue *size = irc_build_size(b, irc_result_size(space, dim));
    IRC_PUSH(&b->ctx->scratch, &sizes, size);
  }
  return irc_tensor_empty(b, sizes, type);
}

// A dynamic dimension of a result, in terms of what its op takes. Null if that is not known.
static const IrcSize *size_before(IrcContext *ctx, const IrcSize *size) {
  const IrcOp *op = irc_defining_op(size->value);
  if (!op || !irc_is_tensor(size->value->type)) return NULL;

  IrcValue *updated = op->id == IRC_OP_SCF_FORALL ? irc_scf_forall_shared(op).items[size->value->index]
                                                  : irc_destination_of(size->value);
  if (updated) return irc_dim_size(&(IrcLoopSpace){.ctx = ctx}, updated, size->position);
  if (!op->def->loops) return NULL;

  IrcLoopSpace space = irc_loop_space(ctx, op);
  return irc_loops_are_known(&space) ? irc_result_size(&space, size->position) : NULL;
}

bool irc_tensor_dim_simplify(IrcBuilder *b, IrcOp *op) {
  IrcValue *tensor = irc_tensor_dim_source(op);
  int64_t dim;
  if (!irc_match_int(irc_tensor_dim_index(op), &dim) || (size_t)dim >= irc_type_rank(tensor->type)) return false;

  const IrcSize *asked = irc_dim_size(&(IrcLoopSpace){.ctx = b->ctx}, tensor, (size_t)dim), *size = asked, *earlier;
  for (size_t steps = 0; size->known == IRC_DYNAMIC && size->kind == IRC_SIZE_DIM; steps++, size = earlier) {
    if (steps == LONGEST_CHAIN) return false;
    if (!(earlier = size_before(b->ctx, size))) break;
  }
  if (size == asked && size->known == IRC_DYNAMIC) return false;

  irc_replace_op(b, op, IRC_VALUES(irc_build_size(b, size)));
  return true;
}
