// Conversions between integers, and to and from floats. integers.c says how an integer is held.
#include "compiler/emit/emitter.h"

static void put_wide_to_wide(IrcEmitter *e, const IrcValue *value, const IrcType *type, bool is_signed) {
  uint32_t from = irc_container_width(value->type->width), to = irc_container_width(type->width);
  if (from == to) {
    irc_put_extended(e, value, is_signed);
    return;
  }

  // The function for each pair of widths is defined on its first use.
  const char *family = irc_integer_family(e, value->type);
  const char *definition = irc_format(&e->ctx->scratch, "IRC_WIDE_RESIZE(%u, %u)\n", to, from);
  irc_open_integer_call(e, type, irc_format(&e->ctx->scratch, "from_%s", family));
  if (irc_is_first_use(e, definition)) irc_put(&e->constants, definition);
  irc_put_extended(e, value, is_signed);
  irc_put(e->out, is_signed ? ", true)" : ", false)");
}

// A cast to bool would not truncate.
static void put_cast_to_container(IrcEmitter *e, const IrcType *type) {
  irc_put_char(e->out, '(');
  irc_put(e->out,
          irc_value_c_type(e, irc_is_index(type) ? type : irc_integer_type(e->ctx, irc_container_width(type->width))));
  irc_put_char(e->out, ')');
}

bool irc_put_resize(IrcEmitter *e, const IrcOp *op) {
  const IrcValue *value = irc_only_operand(op);
  const IrcType *type = irc_result(op)->type;
  bool is_signed = op->id == IRC_OP_ARITH_EXTSI || op->id == IRC_OP_ARITH_INDEX_CAST;
  bool may_set_spare_bits = op->id != IRC_OP_ARITH_EXTUI;

  if (may_set_spare_bits) irc_open_mask(e, type);
  if (!irc_is_wide(type)) put_cast_to_container(e, type);
  if (irc_is_wide(value->type) && irc_is_wide(type)) {
    put_wide_to_wide(e, value, type, is_signed);
  } else if (irc_is_wide(value->type)) {
    irc_open_integer_call(e, value->type, "to_u64");
    irc_put_c_value(e, value);
    irc_put_char(e->out, ')');
  } else {
    if (irc_is_wide(type)) irc_open_integer_call(e, type, is_signed ? "from_i64" : "from_u64");
    irc_put_integer_operand(e, value, is_signed);
    if (irc_is_wide(type)) irc_put_char(e->out, ')');
  }
  if (may_set_spare_bits) irc_close_mask(e, type);
  return false;
}

bool irc_put_to_float(IrcEmitter *e, const IrcOp *op) {
  const IrcValue *value = irc_only_operand(op);
  bool is_signed = op->id == IRC_OP_ARITH_SITOFP;
  irc_put_cast_to(e, irc_result(op)->type);
  if (irc_is_wide(value->type)) {
    irc_open_integer_call(e, value->type, "to_float");
    irc_put_extended(e, value, is_signed);
    irc_putf(e->out, ", %s, %u)", is_signed ? "true" : "false", irc_result(op)->type->format->precision);
  } else {
    irc_put_integer_operand(e, value, is_signed);
  }
  return false;
}

bool irc_put_from_float(IrcEmitter *e, const IrcOp *op) {
  const IrcType *type = irc_result(op)->type;
  irc_open_mask(e, type);

  // The general functions take a double, which halves the lanes of a vectorised loop.
  bool fits_i32 = type->width > 1 && type->width + (op->id == IRC_OP_ARITH_FPTOUI) <= 32;
  if (fits_i32 && irc_only_operand(op)->type->width == 32)
    irc_putf(e->out, "(%s)irc_f32_to_i32(", irc_value_c_type(e, type));
  else irc_open_integer_call(e, type, op->id == IRC_OP_ARITH_FPTOSI ? "fptosi" : "fptoui");
  irc_put_c_value(e, irc_only_operand(op));
  irc_put_char(e->out, ')');
  irc_close_mask(e, type);
  return false;
}
