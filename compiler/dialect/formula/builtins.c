// The functions of formula.ops that have no `computes`, since their ops need a type to be given.
#include "compiler/dialect/arith/build.h"
#include "compiler/dialect/complex_ops.h"
#include "compiler/dialect/formula/formula.h"
#include "compiler/dialect/low/low.h"
#include "compiler/ir/diagnostic.h"

// `from` and `to` say which of the two are unsigned. Null if there is no such conversion.
static IrcValue *convert_number(IrcBuilder *b, IrcValue *value, const IrcType *from, const IrcType *to) {
  const IrcType *type = irc_signless_type(b->ctx, to);
  bool is_signed = from->signedness != IRC_UNSIGNED;
  if (irc_is_float(from) && irc_is_float(to)) return irc_convert_float(b, value, type);
  if (irc_is_integer_or_index(from) && irc_is_integer_or_index(to)) return irc_convert_int(b, value, type, is_signed);
  if (irc_is_integer(from) && irc_is_float(to))
    return (is_signed ? irc_arith_sitofp : irc_arith_uitofp)(b, value, type);
  if (!irc_is_float(from) || !irc_is_integer(to)) return NULL;
  return (to->signedness == IRC_UNSIGNED ? irc_arith_fptoui : irc_arith_fptosi)(b, value, type);
}

static IrcValue *convert_to_complex(IrcBuilder *b, IrcValue *value, const IrcType *from, const IrcType *to) {
  bool has_parts = irc_is_complex_float(from);
  IrcValue *real = has_parts ? irc_convert_float(b, irc_complex_re(b, value), to->element)
                             : convert_number(b, value, from, to->element);
  if (!real) return NULL;

  IrcValue *imaginary = has_parts ? irc_complex_im(b, value) : irc_const_float(b, to->element, 0);
  return irc_complex_create(b, real, irc_convert_float(b, imaginary, to->element), to);
}

bool irc_convert_builtin(IrcEvaluator *e, const IrcTerm *arguments, IrcTerm *result) {
  IrcContext *ctx = e->b->ctx;
  const IrcType *from = arguments[0].type, *to = arguments[1].type;
  *result = arguments[0];
  result->type = to;
  if (irc_signless_type(ctx, from) == irc_signless_type(ctx, to)) return true;

  IrcValue *value = irc_term_value(e, arguments[0]);
  result->value =
      value ? (irc_is_complex_float(to) ? convert_to_complex : convert_number)(e->b, value, from, to) : NULL;
  if (!result->value)
    e->problem = irc_format(&ctx->scratch, "cannot convert %s to %s", irc_type_text(ctx, from), irc_type_text(ctx, to));
  return result->value;
}

static IrcTerm with_signedness(IrcContext *ctx, IrcTerm term, IrcSignedness signedness) {
  if (irc_is_integer(term.type))
    term.type =
        irc_intern_type(ctx, &(IrcType){.kind = IRC_TYPE_INTEGER, .width = term.type->width, .signedness = signedness});
  return term;
}

bool irc_signed_builtin(IrcEvaluator *e, const IrcTerm *arguments, IrcTerm *result) {
  *result = with_signedness(e->b->ctx, arguments[0], IRC_SIGNED);
  return true;
}

bool irc_unsigned_builtin(IrcEvaluator *e, const IrcTerm *arguments, IrcTerm *result) {
  *result = with_signedness(e->b->ctx, arguments[0], IRC_UNSIGNED);
  return true;
}

bool irc_bitcast_builtin(IrcEvaluator *e, const IrcTerm *arguments, IrcTerm *result) {
  const IrcType *from = arguments[0].type, *to = arguments[1].type;
  IrcValue *value = irc_term_value(e, arguments[0]);
  if (!value || !irc_is_number(from) || !irc_is_number(to) || from->width != to->width) return false;

  *result = (IrcTerm){.value = irc_convert_bits(e->b, value, irc_signless_type(e->b->ctx, to)), .type = to};
  return true;
}

bool irc_bits_builtin(IrcEvaluator *e, const IrcTerm *arguments, IrcTerm *result) {
  if (!irc_is_number(arguments[0].type)) return false;
  IrcTerm like = {.type = irc_integer_type(e->b->ctx, arguments[0].type->width)};
  return irc_bitcast_builtin(e, (IrcTerm[]){arguments[0], like}, result);
}

bool irc_make_complex_builtin(IrcEvaluator *e, const IrcTerm *arguments, IrcTerm *result) {
  const IrcType *part = arguments[0].type;
  if (!irc_is_float(part) || arguments[1].type != part) return false;

  IrcValue *real = irc_term_value(e, arguments[0]);
  IrcValue *imaginary = irc_term_value(e, arguments[1]);
  *result = irc_term(irc_complex_create(e->b, real, imaginary, irc_complex_type(e->b->ctx, part)));
  return true;
}

// What a type can hold.

static bool limit_of(const IrcType *type, bool is_highest, IrcTerm *result) {
  *result = (IrcTerm){.type = type, .is_real = irc_is_float(type)};
  if (irc_is_float(type)) {
    result->real = irc_float_limit(type->format, is_highest);
    return true;
  }
  if (!irc_is_integer(type) || !type->width || type->width > 64) return false;

  int64_t signed_highest = INT64_MAX >> (64 - type->width);
  if (irc_kind_of(type) == IRC_KIND_SIGNED) result->integer = is_highest ? signed_highest : -signed_highest - 1;
  else result->integer = is_highest ? -1 : 0;
  return true;
}

bool irc_lowest_builtin(IrcEvaluator *e, const IrcTerm *arguments, IrcTerm *result) {
  (void)e;
  return limit_of(arguments[0].type, false, result);
}

bool irc_highest_builtin(IrcEvaluator *e, const IrcTerm *arguments, IrcTerm *result) {
  (void)e;
  return limit_of(arguments[0].type, true, result);
}

bool irc_width_builtin(IrcEvaluator *e, const IrcTerm *arguments, IrcTerm *result) {
  (void)e;
  *result = (IrcTerm){.type = arguments[0].type, .integer = arguments[0].type->width};
  return irc_is_integer(result->type);
}

bool irc_fraction_bits_builtin(IrcEvaluator *e, const IrcTerm *arguments, IrcTerm *result) {
  const IrcType *type = arguments[0].type;
  if (!irc_is_float(type)) return false;
  *result = (IrcTerm){.type = irc_i64_type(e->b->ctx), .integer = type->format->precision - 1};
  return true;
}

bool irc_exponent_bits_builtin(IrcEvaluator *e, const IrcTerm *arguments, IrcTerm *result) {
  const IrcType *type = arguments[0].type;
  if (!irc_is_float(type)) return false;
  *result = (IrcTerm){.type = irc_i64_type(e->b->ctx), .integer = type->width - type->format->precision};
  return true;
}
