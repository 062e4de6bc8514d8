// vector.bitcast, by arithmetic on the bits of lanes, which gives one result whatever the order of a target's bytes.
// Lanes are cut into the widest integers that both types are made of, and those are joined.
#include "compiler/lower/vector/vectors.h"

static IrcVector *new_row(IrcConversion *conversion, int64_t length, const IrcType *element) {
  return irc_new_vector(conversion, irc_vector_type(conversion->ctx, (IrcInts){&length, 1, 0}, element));
}

static IrcValue *same_bits_as(IrcBuilder *b, IrcValue *value, const IrcType *type) {
  const IrcType *bits = irc_integer_type(b->ctx, type->width);
  if (irc_is_float(value->type)) value = irc_convert_bits(b, value, bits);
  else value = irc_convert_int(b, irc_with_signedness(b, value, irc_signless_type(b->ctx, value->type)), bits, true);
  if (irc_is_float(type)) return irc_convert_bits(b, value, type);
  return irc_with_signedness(b, irc_convert_int(b, value, irc_signless_type(b->ctx, type), true), type);
}

static IrcVector *retyped(IrcConversion *conversion, IrcVector *source, const IrcType *element) {
  if (source->type->element == element) return source;
  IrcView from = irc_flat_view(conversion, source);
  IrcView to = irc_view(conversion, new_row(conversion, irc_element_count(source->type), element));
  for (IrcWalk w = irc_walk(conversion, to.vector->type->shape, NULL); irc_step(&w);)
    irc_write(&w, to, same_bits_as(&w.b, irc_read(&w, from), element));
  return to.vector;
}

// Between two vectors of integers, where the lanes of one are a whole number of those of the other.
static IrcVector *regrouped(IrcConversion *conversion, IrcVector *source, uint32_t width) {
  IrcContext *ctx = conversion->ctx;
  const IrcType *from = source->type->element, *to = irc_integer_type(ctx, width);
  if (from == to) return source;
  bool joins = width > from->width;
  IrcVector *result = new_row(conversion, irc_element_count(source->type) * from->width / width, to);
  IrcVector *wide = joins ? result : source, *narrow = joins ? source : result;
  const IrcType *wide_type = wide->type->element;
  int64_t shape[] = {irc_element_count(wide->type), wide_type->width / narrow->type->element->width};
  IrcView wholes = irc_mapped_view(conversion, irc_flat_view(conversion, wide), IRC_LIST_OF(IrcInts, int64_t, 0), 2);
  IrcView parts = {
      .vector = narrow,
      .strides = irc_mixed_values(&conversion->builder, IRC_LIST_OF(IrcInts, int64_t, shape[1], 1), IRC_NO_VALUES)};
  if (joins) result->splat = irc_const_int(&conversion->builder, to, 0);
  for (IrcWalk w = irc_walk(conversion, (IrcInts){shape, 2, 0}, NULL); irc_step(&w);) {
    IrcBuilder *b = &w.b;
    IrcValue *bit = irc_multiply_indices(b, w.position.items[1], irc_const_index(b, narrow->type->element->width));
    bit = irc_convert_int(b, bit, wide_type, false);
    if (joins) {
      IrcValue *part = irc_arith_shli(b, irc_convert_int(b, irc_read(&w, parts), to, false), bit);
      irc_write(&w, wholes, irc_arith_ori(b, irc_read_back(&w, wholes), part));
    } else {
      irc_write(&w, parts, irc_convert_int(b, irc_arith_shrui(b, irc_read(&w, wholes), bit), to, false));
    }
  }
  return result;
}

static uint32_t common_divisor(uint32_t a, uint32_t b) { return b ? common_divisor(b, a % b) : a; }

IrcStatus irc_convert_vector_bitcast(IrcConversion *conversion, IrcOp *op) {
  const IrcType *from = op->operands[0]->type->element, *to = irc_result(op)->type->element;
  IrcVector *vector = irc_vector_of(conversion, op->operands[0]);
  if (from->width != to->width) {
    vector = retyped(conversion, vector, irc_integer_type(conversion->ctx, from->width));
    vector = regrouped(conversion, vector, common_divisor(from->width, to->width));
    vector = regrouped(conversion, vector, to->width);
  }
  vector = irc_part_of_vector(conversion, retyped(conversion, vector, to), irc_result(op)->type, IRC_NO_VALUES);
  return irc_converted_to_vector(conversion, op, vector);
}
