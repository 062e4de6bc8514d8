// Printing, and stopping the program, become calls of the runtime.
#include "compiler/dialect/arith/build.h"
#include "compiler/dialect/cf_ops.h"
#include "compiler/dialect/low/low.h"
#include "compiler/dialect/scf/build.h"
#include "compiler/dialect/vector_ops.h"
#include "compiler/lower/passes.h"

static void print_text(IrcBuilder *b, const char *text) {
  irc_call_runtime(b, "irc_print_text", IRC_VALUES(irc_c_string(b, irc_str(text))), NULL);
}

static void print_wide(IrcBuilder *b, IrcValue *value, bool is_signed) {
  const IrcType *type = irc_integer_type(b->ctx, irc_container_width(value->type->width));
  IrcValue *place = irc_low_local(b, 1, irc_low_ptr_type(b->ctx, type));
  irc_low_store(b, irc_convert_int(b, value, type, is_signed), place, IRC_NO_VALUES);
  IrcValue *size = irc_const_index(b, type->width / 8), *flag = irc_const_int(b, irc_i1_type(b->ctx), is_signed);
  irc_call_runtime(b, "irc_decimal_print", IRC_VALUES(place, size, flag), NULL);
}

static void print_number(IrcBuilder *b, IrcValue *value) {
  const IrcType *type = value->type;
  bool is_signed = irc_is_integer(type) && type->signedness != IRC_UNSIGNED && !irc_is_i1(type);
  value = irc_with_signedness(b, value, irc_signless_type(b->ctx, type));
  if (irc_is_float(type))
    irc_call_runtime(b, "irc_print_f64", IRC_VALUES(irc_convert_float(b, value, irc_f64_type(b->ctx))), NULL);
  else if (type->width > 64) print_wide(b, value, is_signed);
  else
    irc_call_runtime(b, is_signed ? "irc_print_i64" : "irc_print_u64",
                     IRC_VALUES(irc_convert_int(b, value, irc_i64_type(b->ctx), is_signed)), NULL);
}

static IrcStatus lower_print(IrcBuilder *b, IrcOp *op) {
  static const char *const punctuation[] = {[IRC_PUNCTUATION_NEWLINE] = "\n",
                                            [IRC_PUNCTUATION_COMMA] = ", ",
                                            [IRC_PUNCTUATION_OPEN] = "( ",
                                            [IRC_PUNCTUATION_CLOSE] = " )"};
  IrcValue *source = irc_vector_print_source(op);
  const IrcAttr *literal = op->attrs[IRC_VECTOR_PRINT_STRING_LITERAL];
  if (source && !irc_is_number(source->type))
    return irc_op_error(b->ctx, op, "cannot print a value of type %s", irc_type_text(b->ctx, source->type));
  if (source) print_number(b, source);
  const char *after = literal ? literal->bytes.data : punctuation[irc_vector_print_punctuation(op)];
  if (after) print_text(b, after);
  return irc_lowered_to(b, op, IRC_NO_VALUES);
}

static IrcStatus lower_assert(IrcBuilder *b, IrcOp *op) {
  IrcBuilder inside;
  IrcValue *failed = irc_arith_xori(b, irc_cf_assert_arg(op), irc_const_int(b, irc_i1_type(b->ctx), 1));
  irc_begin_if(b, failed, IRC_NO_TYPES, &inside);
  irc_call_runtime(&inside, "irc_fail", IRC_VALUES(irc_c_string(&inside, irc_cf_assert_msg(op))), NULL);
  irc_scf_yield(&inside, IRC_NO_VALUES);
  return irc_lowered_to(b, op, IRC_NO_VALUES);
}

IrcStatus irc_lower_io(IrcContext *ctx, IrcOp *module) {
  static IrcLowering *const lowerings[IRC_OP_COUNT] = {[IRC_OP_VECTOR_PRINT] = lower_print,
                                                       [IRC_OP_CF_ASSERT] = lower_assert};
  return irc_lower_ops(ctx, module, lowerings);
}
