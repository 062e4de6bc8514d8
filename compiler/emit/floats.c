// Float arithmetic on f32 and f64, and conversions to and from the narrow formats.
#include "compiler/emit/emitter.h"
#include "runtime/arithmetic/narrow.h"

static const char *const SYMBOLS[IRC_OP_COUNT] = {
    [IRC_OP_ARITH_ADDF] = " + ", [IRC_OP_ARITH_SUBF] = " - ", [IRC_OP_ARITH_MULF] = " * ", [IRC_OP_ARITH_DIVF] = " / "};

static const char *const FUNCTIONS[IRC_OP_COUNT] = {[IRC_OP_ARITH_MAXIMUMF] = "maximum",
                                                    [IRC_OP_ARITH_MINIMUMF] = "minimum",
                                                    [IRC_OP_ARITH_MAXNUMF] = "maxnum",
                                                    [IRC_OP_ARITH_MINNUMF] = "minnum"};

bool irc_must_round(const IrcOp *op) { return SYMBOLS[op->id] != NULL; }

static bool put_infix(IrcEmitter *e, const IrcOp *op, const char *symbol) {
  irc_put_operand(e, irc_lhs(op));
  irc_put(e->out, symbol);
  irc_put_operand(e, irc_rhs(op));
  return true;
}

static bool put_call(IrcEmitter *e, const IrcOp *op, const IrcType *type, const char *function) {
  irc_putf(e->out, "irc_%s_%s", type->format->name, function);
  irc_put_arguments(e, irc_operands(op));
  return false;
}

// Whether the op is a multiplication, or one that gcc makes of `x / 2`, `x + x` or `pow(x, 2)`.
static bool may_become_product(const IrcOp *op) {
  if (op->id == IRC_OP_ARITH_ADDF) return irc_arith_addf_lhs(op) == irc_arith_addf_rhs(op);
  return op->id == IRC_OP_ARITH_MULF || op->id == IRC_OP_ARITH_DIVF || op->id == IRC_OP_MATH_POWF;
}

// runtime/rounding.h says why.
static bool needs_barrier(const IrcEmitter *e, const IrcOp *op) {
  return may_become_product(op) && !e->ctx->has_fast_floats;
}

static bool is_constant_expression(const IrcValue *value) {
  if (!irc_variable(value)->is_inlined) return false;

  IrcValues operands = irc_operands(irc_defining_op(value));
  for (size_t i = 0; i < operands.count; i++)
    if (!is_constant_expression(operands.items[i])) return false;
  return true;
}

// MSVC refuses to compile that.
static bool may_divide_by_constant_zero(const IrcOp *op) {
  if (op->id != IRC_OP_ARITH_DIVF) return false;

  const IrcValue *divisor = irc_arith_divf_rhs(op);
  const IrcAttr *constant = irc_constant_of(divisor);
  if (constant) return irc_float_to_double(divisor->type->format, irc_attr_bits(constant).low) == 0;
  return is_constant_expression(divisor);
}

static bool put_operator(IrcEmitter *e, const IrcOp *op) {
  if (may_divide_by_constant_zero(op)) return put_call(e, op, irc_result(op)->type, "divide");
  if (!needs_barrier(e, op)) return put_infix(e, op, SYMBOLS[op->id]);

  irc_put(e->out, "irc_rounded(");
  put_infix(e, op, SYMBOLS[op->id]);
  irc_put_char(e->out, ')');
  return false;
}

// Whether a maximum or a minimum is one comparison, as in a ReLU: its second operand is a constant that is not NaN,
// and not the zero that loses to the other zero.
static bool has_plain_bound(const IrcOp *op) {
  bool is_maximum = op->id == IRC_OP_ARITH_MAXIMUMF;
  const IrcAttr *constant = irc_constant_of(op->operands[1]);
  if (!constant || (!is_maximum && op->id != IRC_OP_ARITH_MINIMUMF)) return false;

  double bound = irc_attr_double(constant);
  bool is_positive_zero = irc_attr_bits(constant).low == 0;
  return bound < 0 || bound > 0 || (bound == 0 && is_positive_zero == is_maximum);
}

static bool put_function(IrcEmitter *e, const IrcOp *op) {
  const char *bounding = op->id == IRC_OP_ARITH_MAXIMUMF ? "at_least" : "at_most";
  return put_call(e, op, irc_result(op)->type, has_plain_bound(op) ? bounding : FUNCTIONS[op->id]);
}

static bool put_libm_call(IrcEmitter *e, const IrcOp *op) {
  e->calls_libm = true;
  if (needs_barrier(e, op)) irc_put(e->out, "irc_rounded(");
  if (op->id == IRC_OP_MATH_SQRT) irc_put(e->out, "irc_");
  irc_put(e->out, op->def->libm);
  if (irc_result(op)->type->width == 32) irc_put_char(e->out, 'f');
  irc_put_arguments(e, irc_operands(op));
  if (needs_barrier(e, op)) irc_put_char(e->out, ')');
  return false;
}

static bool put_negation(IrcEmitter *e, const IrcOp *op) {
  irc_put_char(e->out, '-');
  irc_put_operand(e, irc_only_operand(op));
  return true;
}

// An unordered predicate is the negation of the opposite ordered one. pcc would make `!(a < b)` into `a >= b`.
static bool put_cmpf(IrcEmitter *e, const IrcOp *op) {
  static const struct {
    const char *spelling;  // An operator, between spaces, or a function.
    bool is_negated;
  } forms[] = {
      [IRC_CMPF_OEQ] = {" == ", false},     [IRC_CMPF_OGT] = {" > ", false},       [IRC_CMPF_OGE] = {" >= ", false},
      [IRC_CMPF_OLT] = {" < ", false},      [IRC_CMPF_OLE] = {" <= ", false},      [IRC_CMPF_ONE] = {"differ", false},
      [IRC_CMPF_ORD] = {"unordered", true}, [IRC_CMPF_UEQ] = {"differ", true},     [IRC_CMPF_UGT] = {" <= ", true},
      [IRC_CMPF_UGE] = {" < ", true},       [IRC_CMPF_ULT] = {" >= ", true},       [IRC_CMPF_ULE] = {" > ", true},
      [IRC_CMPF_UNE] = {" != ", false},     [IRC_CMPF_UNO] = {"unordered", false},
  };

  int64_t predicate = irc_arith_cmpf_predicate(op);
  const char *spelling = forms[predicate].spelling;
  size_t start = e->out->length;
  bool is_infix = spelling[0] == ' ' ? put_infix(e, op, spelling) : put_call(e, op, irc_lhs(op)->type, spelling);
  if (!forms[predicate].is_negated) return is_infix;

  irc_enclose(e, start, is_infix);
  irc_put(e->out, " == false");
  return true;
}

static bool has_own_conversions(const IrcType *type) {
  return type->format == &irc_float_formats[IRC_F16] || type->format == &irc_float_formats[IRC_BF16];
}

static void put_format(IrcEmitter *e, const IrcType *type) {
  uint32_t format = type->format->narrow;
  e->float_bits = 64;  // The general conversions go through double.
  irc_putf(e->out, ", IRC_NARROW_FORMAT(%u, %u, %d, %u)", IRC_NARROW_EXPONENT_BITS(format),
           IRC_NARROW_FRACTION_BITS(format), IRC_NARROW_BIAS(format), IRC_NARROW_KIND(format));
}

// As a float or a double, exactly.
static void put_decoded(IrcEmitter *e, const IrcValue *value) {
  if (!irc_is_narrow_float(value->type)) {
    irc_put_operand(e, value);
    return;
  }

  if (has_own_conversions(value->type)) irc_putf(e->out, "irc_%s_to_f32(", value->type->format->name);
  else irc_put(e->out, "irc_narrow_decode(");
  irc_put_c_value(e, value);
  if (!has_own_conversions(value->type)) put_format(e, value->type);
  irc_put_char(e->out, ')');
}

static bool put_conversion(IrcEmitter *e, const IrcOp *op) {
  const IrcValue *value = irc_only_operand(op);
  const IrcType *type = irc_result(op)->type;
  int64_t rounding = op->id == IRC_OP_ARITH_TRUNCF ? irc_arith_truncf_roundingmode(op) : 0;

  // Rounding to nearest has a function for f16 and bf16, and a cast for C's own types.
  if (!rounding && has_own_conversions(type) && value->type->width == 32) return put_call(e, op, type, "from_f32");
  if (!rounding && !irc_is_narrow_float(type)) {
    if (!has_own_conversions(value->type) || type->width != 32) irc_put_cast_to(e, type);
    put_decoded(e, value);
    return false;
  }

  // Any other format or rounding mode takes the general encoder, which gives bits.
  if (irc_is_narrow_float(type)) irc_putf(e->out, "(%s)irc_narrow_encode(", irc_value_c_type(e, type));
  else irc_put(e->out, "irc_f32_from_bits(irc_narrow_encode(");
  put_decoded(e, value);
  put_format(e, type);
  irc_putf(e->out, ", %d)%s", (int)rounding, irc_is_narrow_float(type) ? "" : ")");
  return false;
}

static bool is_native_float(const IrcType *type) { return irc_is_float(type) && !irc_is_narrow_float(type); }

// A narrow float is held as its bits already.
static bool put_bitcast(IrcEmitter *e, const IrcOp *op) {
  const IrcType *from = irc_only_operand(op)->type, *to = irc_result(op)->type;
  if (is_native_float(from) == is_native_float(to)) return irc_put_c_value(e, irc_only_operand(op));
  return is_native_float(to) ? put_call(e, op, to, "from_bits") : put_call(e, op, from, "bits");
}

void irc_note_floats(IrcEmitter *e, const IrcType *type) {
  while (irc_is_low_ptr(type)) type = irc_pointee(type);
  if (irc_is_low_simd(type)) type = irc_simd_vector(type);
  if (irc_is_vector(type)) type = type->element;

  if (is_native_float(type) && type->width > e->float_bits) e->float_bits = type->width;
}

IrcPutExpression *irc_float_writer(const IrcOp *op) {
  static IrcPutExpression *const writers[IRC_OP_COUNT] = {
      [IRC_OP_ARITH_NEGF] = put_negation,   [IRC_OP_ARITH_CMPF] = put_cmpf,
      [IRC_OP_ARITH_EXTF] = put_conversion, [IRC_OP_ARITH_TRUNCF] = put_conversion,
      [IRC_OP_ARITH_BITCAST] = put_bitcast,
  };
  return op->def->libm       ? put_libm_call
         : SYMBOLS[op->id]   ? put_operator
         : FUNCTIONS[op->id] ? put_function
                             : writers[op->id];
}
