// A !quant.uniform has the storage and the float as its members, and the rest as an array in its `layout`.
#include "compiler/dialect/quant/quant.h"

enum { STORAGE, EXPRESSED };
enum { LOWEST, HIGHEST, AXES, BLOCK_SIZES, GRID, SCALES, ZERO_POINTS, FIELD_COUNT };

IrcQuantization irc_quantization(const IrcType *uniform) {
  const IrcAttr *const *fields = uniform->layout->items.items;
  return (IrcQuantization){
      .storage = uniform->members.items[STORAGE],
      .expressed = uniform->members.items[EXPRESSED],
      .lowest = irc_attr_int(fields[LOWEST]),
      .highest = irc_attr_int(fields[HIGHEST]),
      .axes = irc_attr_ints(fields[AXES]),
      .block_sizes = irc_attr_ints(fields[BLOCK_SIZES]),
      .grid = irc_attr_ints(fields[GRID]),
      .scales = fields[SCALES]->items,
      .zero_points = irc_attr_ints(fields[ZERO_POINTS]),
  };
}

const IrcType *irc_quantized_type(IrcContext *ctx, const IrcQuantization *q) {
  const IrcType *i64 = irc_i64_type(ctx);
  const IrcAttr *fields[FIELD_COUNT] = {
      [LOWEST] = irc_integer_attr(ctx, i64, q->lowest),
      [HIGHEST] = irc_integer_attr(ctx, i64, q->highest),
      [AXES] = irc_dense_array_attr(ctx, i64, q->axes),
      [BLOCK_SIZES] = irc_dense_array_attr(ctx, i64, q->block_sizes),
      [GRID] = irc_dense_array_attr(ctx, i64, q->grid),
      [SCALES] = irc_array_attr(ctx, q->scales),
      [ZERO_POINTS] = irc_dense_array_attr(ctx, i64, q->zero_points),
  };

  IrcType key = {IRC_TYPE_DIALECT, .def = &irc_quant_uniform_type_def, .members = IRC_TYPES(q->storage, q->expressed),
                 .layout = irc_array_attr(ctx, (IrcAttrs){fields, FIELD_COUNT, 0})};
  return irc_intern_type(ctx, &key);
}

const char *irc_quant_uniform_objection(IrcContext *ctx, const IrcType *type) {
  (void)ctx;
  (void)type;
  return "only scalars and tensors may be quantised, and only per tensor or per axis";
}
