// linalg.softmax as four passes: the maxima, the exponentials, their sums, and the quotients.
#include "compiler/dialect/arith/build.h"
#include "compiler/dialect/linalg/named.h"
#include "compiler/dialect/low/low.h"
#include "compiler/dialect/math_ops.h"
#include "compiler/dialect/memref_ops.h"
#include "compiler/dialect/tensor/tensor.h"
#include "compiler/ir/affine.h"
#include "compiler/lower/linalg/decompose.h"

// A tensor or a new memref, with an element for each row of `input` along `reduced`.
static IrcValue *room_for_rows(IrcBuilder *b, IrcValue *input, size_t reduced) {
  const IrcType *type = input->type;
  IrcInts shape = {0};
  IrcValues dynamic = {0};
  for (size_t dim = 0; dim < irc_type_rank(type); dim++) {
    if (dim == reduced) continue;
    IRC_PUSH(&b->ctx->scratch, &shape, type->shape.items[dim]);
    if (IRC_LAST(shape) != IRC_DYNAMIC) continue;
    IrcValue *size = irc_size_of_dim(b, input, dim);
    IRC_PUSH(&b->ctx->scratch, &dynamic, size);
  }
  if (irc_is_tensor(type)) return irc_tensor_empty(b, dynamic, irc_tensor_type(b->ctx, shape, type->element));
  return irc_memref_alloc(b, dynamic, IRC_NO_VALUES, irc_memref_type(b->ctx, shape, type->element, NULL, NULL));
}

static IrcValue *reduce_rows(IrcBuilder *b, IrcValue *input, IrcAttrs maps, int64_t kind, IrcValue *room) {
  IrcValue *start = irc_fill_with(b, irc_neutral_value(b, kind, input->type->element), room);
  IrcBuilder body;
  IrcValues elements = irc_begin_update(b, IRC_VALUES(input), start, maps, &body);
  return irc_end_update(&body, irc_combine(&body, kind, elements.items[0], elements.items[1]));
}

IrcStatus irc_decompose_softmax(IrcBuilder *b, IrcOp *op) {
  IRC_TRY(irc_require_float_elements(b->ctx, op));
  IrcValue *input = irc_linalg_softmax_input(op), *output = irc_linalg_softmax_output(op);
  int64_t reduced = irc_linalg_softmax_dimension(op);
  const IrcAttr *each = irc_identity_map(b->ctx, irc_type_rank(input->type));
  const IrcAttr *row = irc_map_without(b->ctx, each->dim_count, IRC_INTS(reduced));
  IrcValue *room = room_for_rows(b, input, (size_t)reduced);
  IrcBuilder body;

  IrcValue *maxima = reduce_rows(b, input, IRC_ATTRS(each, row), IRC_ATOMIC_MAXNUMF, room);
  IrcValues elements = irc_begin_update(b, IRC_VALUES(input, maxima), output, IRC_ATTRS(each, row, each), &body);
  IrcValue *difference = irc_arith_subf(&body, elements.items[0], elements.items[1]);
  IrcValue *powers = irc_end_update(&body, irc_math_exp(&body, difference));

  // The quotients replace the exponentials, so that one buffer holds both.
  IrcValue *sums = reduce_rows(b, powers, IRC_ATTRS(each, row), IRC_ATOMIC_ADDF, room);
  elements = irc_begin_update(b, IRC_VALUES(sums), powers, IRC_ATTRS(row, each), &body);
  IrcValue *quotients = irc_end_update(&body, irc_arith_divf(&body, elements.items[1], elements.items[0]));

  if (irc_is_memref(room->type)) irc_memref_dealloc(b, room);
  return irc_lowered_to(b, op, IRC_VALUES(quotients));
}
