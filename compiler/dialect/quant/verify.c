// The rules and checks of quant's casts.
#include "compiler/dialect/quant/quant.h"
#include "compiler/ir/diagnostic.h"
#include "compiler/ir/spelling.h"

static const IrcType *element_of(const IrcType *type) { return irc_is_tensor(type) ? type->element : type; }

bool irc_is_quant_floats(const IrcType *type) { return irc_is_float(element_of(type)); }
bool irc_is_quant_numbers(const IrcType *type) { return irc_is_quant_uniform(element_of(type)); }
bool irc_is_quant_bits(const IrcType *type) { return irc_is_quant_numbers(type) || irc_is_signless(element_of(type)); }

static bool have_same_shape(const IrcType *x, const IrcType *y) {
  return irc_is_tensor(x) == irc_is_tensor(y) && x->is_unranked == y->is_unranked && irc_ints_equal(x->shape, y->shape);
}

static IrcStatus verify_axis(IrcContext *ctx, const IrcOp *op, const IrcType *type, const IrcQuantization *q) {
  if (!q->axes.count) return IRC_OK;
  if (!irc_is_tensor(type)) return irc_op_error(ctx, op, "cannot quantise a scalar per axis or in blocks");
  if (type->is_unranked || q->block_sizes.count) return IRC_OK;

  int64_t axis = q->axes.items[0];
  if (axis >= (int64_t)irc_type_rank(type))
    return irc_op_error(ctx, op, "quantises dimension %lld of a tensor of rank %zu", (long long)axis,
                        irc_type_rank(type));
  if (!irc_sizes_are_compatible(type->shape.items[axis], (int64_t)q->scales.count))
    return irc_op_error(ctx, op, "has %zu scales for a dimension of size %lld", q->scales.count,
                        (long long)type->shape.items[axis]);
  return IRC_OK;
}

IrcStatus irc_quant_cast_verify(IrcContext *ctx, const IrcOp *op) {
  const IrcType *input = op->operands[IRC_QUANT_SCAST_INPUT]->type, *result = irc_result(op)->type;
  if (!have_same_shape(input, result))
    return irc_op_error(ctx, op, "needs its input and its result to be scalars, or tensors of the same shape");
  if (irc_is_quant_numbers(input) == irc_is_quant_numbers(result))
    return irc_op_error(ctx, op, "needs exactly one of its input and its result to be quantised");

  const IrcType *quantized = irc_is_quant_numbers(input) ? input : result;
  const IrcType *plain = element_of(quantized == input ? result : input);
  IrcQuantization q = irc_quantization(element_of(quantized));
  const IrcType *expected = irc_is_float(plain) ? q.expressed : irc_integer_type(ctx, q.storage->width);
  if (plain != expected)
    return irc_op_error(ctx, op, "has %s where its quantised type needs %s", irc_type_text(ctx, plain),
                        irc_type_text(ctx, expected));
  return verify_axis(ctx, op, quantized, &q);
}
