// The intrinsics on integers and floats that arith and math have no op for. Each works on vectors too.
#include "compiler/dialect/math_ops.h"
#include "compiler/dialect/vector/vector.h"
#include "compiler/lower/llvm/lowering.h"

static uint32_t width_of(const IrcValue *value) { return irc_scalar_of(value->type)->width; }

static IrcValue *is_negative(IrcBuilder *b, IrcValue *value) {
  return irc_arith_cmpi(b, value, irc_llvm_int(b, value->type, 0), IRC_CMPI_SLT);
}

// Ones in the lower of each two neighbouring groups of `group` bits.
static IrcValue *alternating_mask(IrcBuilder *b, const IrcType *type, uint32_t group) {
  uint32_t width = irc_scalar_of(type)->width;
  unsigned char *bytes = IRC_NEW_ARRAY(&b->ctx->scratch, unsigned char, width / 8 + 1);
  for (uint32_t bit = 0; bit < width; bit++) bytes[bit / 8] |= (unsigned char)(!(bit & group) << bit % 8);
  return irc_llvm_constant(b, type, irc_int_from_bytes(&b->ctx->scratch, width, (const char *)bytes));
}

// Swaps halves, then quarters, and so on. C compilers recognise this as their own instruction.
static IrcStatus lower_reversal(IrcBuilder *b, IrcOp *op) {
  uint32_t width = width_of(op->operands[0]), padded = 1, smallest = op->id == IRC_OP_LLVM_INTR_BSWAP ? 8 : 1;
  while (padded < width) padded *= 2;
  const IrcType *type = irc_with_element(b->ctx, irc_result(op)->type, irc_integer_type(b->ctx, padded));
  IrcValue *x = irc_llvm_convert(b, op->operands[0], type);
  for (uint32_t group = padded / 2; group >= smallest; group /= 2) {
    IrcValue *mask = alternating_mask(b, type, group), *by = irc_llvm_int(b, type, group);
    IrcValue *up = irc_arith_shli(b, irc_arith_andi(b, x, mask), by);
    x = irc_arith_ori(b, up, irc_arith_andi(b, irc_arith_shrui(b, x, by), mask));
  }
  if (padded > width) x = irc_arith_shrui(b, x, irc_llvm_int(b, type, padded - width));
  return irc_lowered_to(b, op, IRC_VALUES(irc_llvm_convert(b, x, irc_result(op)->type)));
}

static IrcStatus lower_funnel_shift(IrcBuilder *b, IrcOp *op) {
  IrcValue *high = op->operands[0], *low = op->operands[1], *width = irc_llvm_int(b, high->type, width_of(high));
  IrcValue *by = irc_arith_remui(b, op->operands[2], width), *rest = irc_arith_subi(b, width, by);
  bool is_left = op->id == IRC_OP_LLVM_INTR_FSHL;
  IrcValue *up = irc_arith_shli(b, high, is_left ? by : rest), *down = irc_arith_shrui(b, low, is_left ? rest : by);
  IrcValue *stays = irc_arith_cmpi(b, rest, width, IRC_CMPI_EQ);
  return irc_lowered_to(b, op,
                        IRC_VALUES(irc_arith_select(b, stays, is_left ? high : low, irc_arith_ori(b, up, down))));
}

// Each gives the wrapped result, and sets *overflows.
typedef IrcValue *Checked(IrcBuilder *b, IrcValue *x, IrcValue *y, bool is_signed, IrcValue **overflows);

static IrcValue *checked_sum(IrcBuilder *b, IrcValue *x, IrcValue *y, bool is_signed, IrcValue **overflows) {
  IrcValue *sum = irc_arith_addi(b, x, y);
  *overflows = irc_arith_cmpi(b, sum, x, is_signed ? IRC_CMPI_SLT : IRC_CMPI_ULT);
  if (is_signed) *overflows = irc_arith_xori(b, *overflows, is_negative(b, y));
  return sum;
}

static IrcValue *checked_difference(IrcBuilder *b, IrcValue *x, IrcValue *y, bool is_signed, IrcValue **overflows) {
  IrcValue *difference = irc_arith_subi(b, x, y);
  *overflows = irc_arith_cmpi(b, difference, x, is_signed ? IRC_CMPI_SGT : IRC_CMPI_UGT);
  if (is_signed) *overflows = irc_arith_xori(b, *overflows, is_negative(b, y));
  return difference;
}

static IrcValue *checked_product(IrcBuilder *b, IrcValue *x, IrcValue *y, bool is_signed, IrcValue **overflows) {
  IrcValue **halves = (is_signed ? irc_arith_mulsi_extended : irc_arith_mului_extended)(b, x, y)->results;
  IrcValue *filling = irc_llvm_int(b, x->type, is_signed ? width_of(x) - 1 : 0);
  if (is_signed) filling = irc_arith_shrsi(b, halves[0], filling);
  *overflows = irc_arith_cmpi(b, halves[1], filling, IRC_CMPI_NE);
  return halves[0];
}

static IrcValue *checked_shift(IrcBuilder *b, IrcValue *x, IrcValue *y, bool is_signed, IrcValue **overflows) {
  IrcValue *shifted = irc_arith_shli(b, x, y);
  *overflows = irc_arith_cmpi(b, (is_signed ? irc_arith_shrsi : irc_arith_shrui)(b, shifted, y), x, IRC_CMPI_NE);
  return shifted;
}

static const struct {
  Checked *compute;
  bool is_signed;
} CHECKED[IRC_OP_COUNT] = {
    [IRC_OP_LLVM_INTR_SADD_SAT] = {checked_sum, true},
    [IRC_OP_LLVM_INTR_UADD_SAT] = {checked_sum, false},
    [IRC_OP_LLVM_INTR_SSUB_SAT] = {checked_difference, true},
    [IRC_OP_LLVM_INTR_USUB_SAT] = {checked_difference, false},
    [IRC_OP_LLVM_INTR_SSHL_SAT] = {checked_shift, true},
    [IRC_OP_LLVM_INTR_USHL_SAT] = {checked_shift, false},
    [IRC_OP_LLVM_INTR_SADD_WITH_OVERFLOW] = {checked_sum, true},
    [IRC_OP_LLVM_INTR_UADD_WITH_OVERFLOW] = {checked_sum, false},
    [IRC_OP_LLVM_INTR_SSUB_WITH_OVERFLOW] = {checked_difference, true},
    [IRC_OP_LLVM_INTR_USUB_WITH_OVERFLOW] = {checked_difference, false},
    [IRC_OP_LLVM_INTR_SMUL_WITH_OVERFLOW] = {checked_product, true},
    [IRC_OP_LLVM_INTR_UMUL_WITH_OVERFLOW] = {checked_product, false},
};

// The limit that an op on `x` can pass.
static IrcValue *limit_for(IrcBuilder *b, const IrcOp *op, IrcValue *x) {
  if (!CHECKED[op->id].is_signed) return irc_llvm_int(b, x->type, op->id == IRC_OP_LLVM_INTR_USUB_SAT ? 0 : -1);
  IrcValue *least = irc_llvm_constant(b, x->type, irc_int_limit(&b->ctx->scratch, width_of(x), true, false));
  IrcValue *greatest = irc_llvm_constant(b, x->type, irc_int_limit(&b->ctx->scratch, width_of(x), true, true));
  return irc_arith_select(b, is_negative(b, x), least, greatest);
}

static IrcStatus lower_checked(IrcBuilder *b, IrcOp *op) {
  IrcValue *overflows, *x = op->operands[0];
  IrcValue *wrapped = CHECKED[op->id].compute(b, x, op->operands[1], CHECKED[op->id].is_signed, &overflows);
  return irc_lowered_to(
      b, op,
      IRC_VALUES(irc_is_tuple(irc_result(op)->type) ? irc_tuple_of(b, IRC_VALUES(wrapped, overflows))
                                                    : irc_arith_select(b, overflows, limit_for(b, op, x), wrapped)));
}

static IrcStatus lower_three_way(IrcBuilder *b, IrcOp *op) {
  int64_t less = op->id == IRC_OP_LLVM_INTR_SCMP ? IRC_CMPI_SLT : IRC_CMPI_ULT;
  const IrcType *type = irc_result(op)->type;
  IrcValue *above = irc_llvm_convert(b, irc_arith_cmpi(b, op->operands[1], op->operands[0], less), type);
  IrcValue *below = irc_llvm_convert(b, irc_arith_cmpi(b, op->operands[0], op->operands[1], less), type);
  return irc_lowered_to(b, op, IRC_VALUES(irc_arith_subi(b, above, below)));
}

static IrcStatus lower_fmuladd(IrcBuilder *b, IrcOp *op) {
  IrcValue *product = irc_arith_mulf(b, op->operands[0], op->operands[1]);
  return irc_lowered_to(b, op, IRC_VALUES(irc_arith_addf(b, product, op->operands[2])));
}

static IrcStatus lower_exp10(IrcBuilder *b, IrcOp *op) {
  const IrcType *type = irc_result(op)->type;
  IrcValue *ten = irc_broadcast_like(b, irc_const_float(b, irc_scalar_of(type), 10), type);
  return irc_lowered_to(b, op, IRC_VALUES(irc_math_powf(b, ten, op->operands[0])));
}

static IrcStatus lower_powi(IrcBuilder *b, IrcOp *op) {
  IrcValue *power = irc_broadcast_like(b, op->operands[1], irc_result(op)->type);
  return irc_lowered_to(b, op, IRC_VALUES(irc_math_fpowi(b, op->operands[0], power)));
}

static IrcStatus lower_sincos(IrcBuilder *b, IrcOp *op) {
  return irc_lowered_to(b, op, IRC_VALUES(irc_tuple_of(b, irc_results(irc_math_sincos(b, op->operands[0])))));
}

// `function` of the runtime takes an f64, and the power if there is one. It is applied to each element.
static IrcValue *apply_to_doubles(IrcBuilder *b, const char *function, IrcValue *x, IrcValue *power,
                                  const IrcType *type) {
  IrcContext *ctx = b->ctx;
  IrcValues values = {0};
  if (irc_is_vector(type)) {
    for (int64_t i = 0; i < irc_element_count(type); i++) {
      IrcValue *own_power = power && irc_is_vector(power->type) ? irc_llvm_lane(b, power, i) : power;
      IrcValue *lane = irc_llvm_lane(b, x, i);
      IRC_PUSH(&ctx->scratch, &values, apply_to_doubles(b, function, lane, own_power, type->element));
    }
    return irc_vector_from_elements(b, values, type);
  }

  const IrcType *f64 = irc_f64_type(ctx), *i64 = irc_i64_type(ctx);
  IRC_PUSH(&ctx->scratch, &values, irc_convert_float(b, x, f64));
  if (power) IRC_PUSH(&ctx->scratch, &values, irc_convert_int(b, power, i64, true));
  if (irc_is_float(type)) return irc_convert_float(b, irc_apply_runtime(b, function, values, f64), type);
  return irc_convert_int(b, irc_apply_runtime(b, function, values, i64), type, true);
}

static IrcStatus require_narrow_enough(IrcContext *ctx, const IrcOp *op, const IrcValue *x) {
  const IrcType *element = irc_scalar_of(x->type);
  return irc_is_wide_float(element) ? irc_op_error(ctx, op, "cannot be compiled for %s", element->format->name)
                                    : IRC_OK;
}

// A narrower float is scaled exactly as an f64, so it is rounded once.
static IrcStatus lower_ldexp(IrcBuilder *b, IrcOp *op) {
  IrcValue *x = irc_llvm_intr_ldexp_val(op);
  IRC_TRY(require_narrow_enough(b->ctx, op, x));
  return irc_lowered_to(b, op,
                        IRC_VALUES(apply_to_doubles(b, "irc_exponent_add", x, irc_llvm_intr_ldexp_power(op), x->type)));
}

static IrcStatus lower_frexp(IrcBuilder *b, IrcOp *op) {
  IrcValue *x = irc_llvm_intr_frexp_val(op);
  IRC_TRY(require_narrow_enough(b->ctx, op, x));
  IrcValue *fraction = apply_to_doubles(b, "irc_exponent_remove", x, NULL, x->type);
  IrcValue *exponent = apply_to_doubles(b, "irc_exponent_of", x, NULL, irc_result(op)->type->members.items[1]);
  return irc_lowered_to(b, op, IRC_VALUES(irc_tuple_of(b, IRC_VALUES(fraction, exponent))));
}

static IrcStatus lower_rounding(IrcBuilder *b, IrcOp *op) {
  bool is_away = op->id == IRC_OP_LLVM_INTR_LROUND || op->id == IRC_OP_LLVM_INTR_LLROUND;
  IrcValue *rounded = (is_away ? irc_math_round : irc_math_roundeven)(b, op->operands[0]);
  return irc_lowered_to(b, op, IRC_VALUES(irc_arith_fptosi(b, rounded, irc_result(op)->type)));
}

// An f64 of the same class: the sign, an exponent as extreme, the quiet bit, and a bit for the rest of the fraction.
static IrcValue *stand_in_f64(IrcBuilder *b, IrcValue *x) {
  enum { EXPONENT_BITS = 15, F64_FRACTION_BITS = 52, F64_LAST_EXPONENT = 2047 };
  const IrcType *type = irc_integer_type(b->ctx, x->type->width), *i64 = irc_i64_type(b->ctx);
  uint32_t fraction_bits = x->type->format->precision - 1;
  IrcValue *bits = irc_arith_bitcast(b, x, type), *zero = irc_const_int(b, type, 0);

  IrcValue *top = irc_arith_shrui(b, bits, irc_const_int(b, type, type->width - 1 - EXPONENT_BITS));
  IrcValue *exponent = irc_llvm_convert(b, top, irc_integer_type(b->ctx, EXPONENT_BITS));
  IrcValue *is_last = irc_arith_cmpi(b, exponent, irc_const_int(b, exponent->type, -1), IRC_CMPI_EQ);
  IrcValue *is_normal = irc_arith_cmpi(b, exponent, irc_const_int(b, exponent->type, 0), IRC_CMPI_NE);
  IrcValue *last = irc_const_int(b, i64, F64_LAST_EXPONENT);
  exponent = irc_arith_select(b, is_last, last, irc_llvm_convert(b, is_normal, i64));

  IrcValue *fraction = irc_arith_shli(b, bits, irc_const_int(b, type, type->width - fraction_bits));
  IrcValue *has_fraction = irc_arith_cmpi(b, fraction, zero, IRC_CMPI_NE);
  IrcValue *is_quiet = is_negative(b, fraction), *has_sign = is_negative(b, bits);
  IrcValue *flags[] = {has_fraction, is_quiet, has_sign};
  const int64_t positions[] = {0, F64_FRACTION_BITS - 1, i64->width - 1};

  IrcValue *result = irc_arith_shli(b, exponent, irc_const_int(b, i64, F64_FRACTION_BITS));
  for (size_t i = 0; i < IRC_COUNT(flags); i++) {
    IrcValue *flag = irc_llvm_convert(b, flags[i], i64);
    result = irc_arith_ori(b, result, irc_arith_shli(b, flag, irc_const_int(b, i64, positions[i])));
  }
  return irc_arith_bitcast(b, result, irc_f64_type(b->ctx));
}

// The classes are ranges of the magnitude's bits, so counting the bounds that it reaches gives the class.
static IrcStatus lower_fpclass(IrcBuilder *b, IrcOp *op) {
  enum { POSITIVE_ZERO = 6, NEGATIVE_ZERO = 5 };
  IrcContext *ctx = b->ctx;
  if (irc_is_wide_float(op->operands[0]->type)) irc_set_operand(op, 0, stand_in_f64(b, op->operands[0]));

  const IrcFloatFormat *format = irc_scalar_of(op->operands[0]->type)->format;
  if (format->width < 16 || format->width > 64) return irc_op_error(ctx, op, "cannot be compiled for %s", format->name);
  const IrcType *type = irc_with_element(ctx, op->operands[0]->type, irc_integer_type(ctx, format->width));
  int64_t normal = INT64_C(1) << (format->precision - 1), ones = INT64_MAX >> (64 - format->width);
  int64_t infinity = ones - normal + 1, bounds[] = {1, normal, infinity};
  IrcValue *bits = irc_arith_bitcast(b, op->operands[0], type), *negative = is_negative(b, bits);
  IrcValue *magnitude = irc_arith_andi(b, bits, irc_llvm_int(b, type, ones)), *rank = irc_llvm_int(b, type, 0);
  for (size_t i = 0; i < IRC_COUNT(bounds); i++)
    rank = irc_arith_addi(
        b, rank,
        irc_llvm_convert(b, irc_arith_cmpi(b, magnitude, irc_llvm_int(b, type, bounds[i]), IRC_CMPI_UGE), type));
  IrcValue *if_negative = irc_arith_subi(b, irc_llvm_int(b, type, NEGATIVE_ZERO), rank);
  IrcValue *if_number =
      irc_arith_select(b, negative, if_negative, irc_arith_addi(b, irc_llvm_int(b, type, POSITIVE_ZERO), rank));
  IrcValue *is_quiet = irc_arith_cmpi(b, magnitude, irc_llvm_int(b, type, infinity + normal / 2), IRC_CMPI_UGE);
  IrcValue *is_nan = irc_arith_cmpi(b, magnitude, irc_llvm_int(b, type, infinity), IRC_CMPI_UGT);
  IrcValue *position = irc_arith_select(b, is_nan, irc_llvm_convert(b, is_quiet, type), if_number);
  IrcValue *classes = irc_arith_shrui(b, irc_llvm_int(b, type, irc_llvm_intr_is_fpclass_bit(op)), position);
  return irc_lowered_to(b, op, IRC_VALUES(irc_llvm_convert(b, classes, irc_result(op)->type)));
}

IrcLowering *const irc_llvm_number_lowerings[IRC_OP_COUNT] = {
    [IRC_OP_LLVM_INTR_BSWAP] = lower_reversal,
    [IRC_OP_LLVM_INTR_BITREVERSE] = lower_reversal,
    [IRC_OP_LLVM_INTR_FSHL] = lower_funnel_shift,
    [IRC_OP_LLVM_INTR_FSHR] = lower_funnel_shift,
    [IRC_OP_LLVM_INTR_SADD_SAT] = lower_checked,
    [IRC_OP_LLVM_INTR_UADD_SAT] = lower_checked,
    [IRC_OP_LLVM_INTR_SSUB_SAT] = lower_checked,
    [IRC_OP_LLVM_INTR_USUB_SAT] = lower_checked,
    [IRC_OP_LLVM_INTR_SSHL_SAT] = lower_checked,
    [IRC_OP_LLVM_INTR_USHL_SAT] = lower_checked,
    [IRC_OP_LLVM_INTR_SADD_WITH_OVERFLOW] = lower_checked,
    [IRC_OP_LLVM_INTR_UADD_WITH_OVERFLOW] = lower_checked,
    [IRC_OP_LLVM_INTR_SSUB_WITH_OVERFLOW] = lower_checked,
    [IRC_OP_LLVM_INTR_USUB_WITH_OVERFLOW] = lower_checked,
    [IRC_OP_LLVM_INTR_SMUL_WITH_OVERFLOW] = lower_checked,
    [IRC_OP_LLVM_INTR_UMUL_WITH_OVERFLOW] = lower_checked,
    [IRC_OP_LLVM_INTR_SCMP] = lower_three_way,
    [IRC_OP_LLVM_INTR_UCMP] = lower_three_way,
    [IRC_OP_LLVM_INTR_FMULADD] = lower_fmuladd,
    [IRC_OP_LLVM_INTR_VP_FMULADD] = lower_fmuladd,
    [IRC_OP_LLVM_INTR_EXP10] = lower_exp10,
    [IRC_OP_LLVM_INTR_POWI] = lower_powi,
    [IRC_OP_LLVM_INTR_SINCOS] = lower_sincos,
    [IRC_OP_LLVM_INTR_LDEXP] = lower_ldexp,
    [IRC_OP_LLVM_INTR_FREXP] = lower_frexp,
    [IRC_OP_LLVM_INTR_LROUND] = lower_rounding,
    [IRC_OP_LLVM_INTR_LLROUND] = lower_rounding,
    [IRC_OP_LLVM_INTR_LRINT] = lower_rounding,
    [IRC_OP_LLVM_INTR_LLRINT] = lower_rounding,
    [IRC_OP_LLVM_INTR_IS_FPCLASS] = lower_fpclass,
};
