// The check dialect: a loop over the elements, which calls the runtime for the first that fails its row's formula.
#include "compiler/dialect/arith/build.h"
#include "compiler/dialect/cf_ops.h"
#include "compiler/dialect/check_ops.h"
#include "compiler/dialect/complex_ops.h"
#include "compiler/dialect/formula/formula.h"
#include "compiler/dialect/low/low.h"
#include "compiler/dialect/scf/build.h"
#include "compiler/dialect/tensor/tensor.h"
#include "compiler/ir/dense.h"
#include "compiler/lower/stablehlo/steps.h"

// On each check, from irc_hlo_prepare_checks(): how the report of its failure begins.
static const char MESSAGE_ATTR[] = "check.message";

static const double DEFAULT_TOLERANCE = 1e-4, CUSTOM_CALL_TOLERANCE = 1e-3;
enum { DEFAULT_ULPS = 1, CUSTOM_CALL_ULPS = 3 };

static const IrcAttr *tolerance_attr(IrcContext *ctx, double tolerance) {
  return irc_float_attr(ctx, irc_f64_type(ctx), tolerance);
}
static const IrcAttr *ulps_attr(IrcContext *ctx, int64_t ulps) {
  return irc_integer_attr(ctx, irc_i64_type(ctx), ulps);
}

// Lowering.

static void add_printed_parts(IrcBuilder *b, IrcValue *element, IrcValues *parts) {
  IrcContext *ctx = b->ctx;
  if (irc_is_complex(element->type)) {
    add_printed_parts(b, irc_complex_re(b, element), parts);
    add_printed_parts(b, irc_complex_im(b, element), parts);
    return;
  }
  const IrcType *widest = irc_is_float(element->type) ? irc_f64_type(ctx) : irc_i64_type(ctx);
  IRC_PUSH(&ctx->scratch, parts, irc_hlo_convert(b, element, widest));
}

static void report_failure(IrcBuilder *b, IrcStr message, IrcValue *position, IrcValues elements) {
  IrcValues arguments = irc_values_copy(b->ctx, IRC_VALUES(irc_c_string(b, message), position));
  for (size_t i = 0; i < elements.count; i++) add_printed_parts(b, elements.items[i], &arguments);

  unsigned kind = irc_kind_of(elements.items[0]->type);
  const char *function = kind == IRC_KIND_COMPLEX    ? "irc_expect_complex_failed"
                         : kind & IRC_KIND_FLOAT     ? "irc_expect_float_failed"
                         : kind == IRC_KIND_UNSIGNED ? "irc_expect_unsigned_failed"
                                                     : "irc_expect_signed_failed";
  irc_call_runtime(b, function, arguments, NULL);
}

// Gives the sizes of `lhs`, having made sure that `rhs` has them too.
static IrcValues common_sizes(IrcBuilder *b, IrcStr message, IrcValue *lhs, IrcValue *rhs) {
  IrcValues sizes = irc_sizes_of(b, lhs);
  for (size_t dim = 0; dim < sizes.count; dim++) {
    if (lhs->type->shape.items[dim] != IRC_DYNAMIC && rhs->type->shape.items[dim] != IRC_DYNAMIC) continue;
    IrcValue *are_equal = irc_arith_cmpi(b, sizes.items[dim], irc_size_of_dim(b, rhs, dim), IRC_CMPI_EQ);
    irc_cf_assert(b, are_equal,
                  irc_str(irc_format(&b->ctx->scratch, "%s: the sizes of dimension %zu differ", message.data, dim)));
  }
  return sizes;
}

static IrcStatus lower_check(IrcBuilder *b, IrcOp *op) {
  IrcContext *ctx = b->ctx;
  IrcStr message = irc_dictionary_get(op->discardable, MESSAGE_ATTR)->bytes;
  IrcValue *lhs = irc_check_expect_eq_lhs(op), *rhs = irc_check_expect_eq_rhs(op);
  if (!irc_element_count(lhs->type) && lhs->type == rhs->type) return irc_lowered_to(b, op, IRC_NO_VALUES);

  IrcBuilder body = *b, failing;
  IrcValues sizes = common_sizes(b, message, lhs, rhs), indices = irc_enter_loop_nest(&body, sizes);
  IrcValue *actual = irc_hlo_extract(&body, lhs, indices), *expected = irc_hlo_extract(&body, rhs, indices);

  IrcEvaluator evaluator = {&body, op->def, op->attrs, .result = irc_i1_type(ctx)};
  IrcValue *holds = irc_evaluate(&evaluator, op->def->computes, IRC_VALUES(actual, expected));
  if (!holds) return irc_op_error(ctx, op, "%s", evaluator.problem);
  irc_begin_if(&body, irc_arith_xori(&body, holds, irc_const_int(&body, holds->type, 1)), IRC_NO_TYPES, &failing);

  IrcValue *position = irc_const_index(&failing, 0);
  for (size_t dim = 0; dim < sizes.count; dim++)
    position =
        irc_add_indices(&failing, irc_multiply_indices(&failing, position, sizes.items[dim]), indices.items[dim]);
  report_failure(&failing, message, position, IRC_VALUES(actual, expected));
  irc_scf_yield(&failing, IRC_NO_VALUES);
  return irc_lowered_to(b, op, IRC_NO_VALUES);
}

IrcHloLowerings irc_hlo_check_lowerings = {
    [IRC_OP_CHECK_EXPECT_EQ] = lower_check,
    [IRC_OP_CHECK_EXPECT_ALMOST_EQ] = lower_check,
    [IRC_OP_CHECK_EXPECT_CLOSE] = lower_check,
};

// Preparing. Every check becomes one of those three, with all its attributes.

static IrcOp *almost_equal(IrcBuilder *b, IrcValue *lhs, IrcValue *rhs, const IrcAttr *tolerance) {
  IrcOp *check = irc_check_expect_almost_eq(b, lhs, rhs);
  check->attrs[IRC_CHECK_EXPECT_ALMOST_EQ_TOLERANCE] =
      tolerance ? tolerance : tolerance_attr(b->ctx, DEFAULT_TOLERANCE);
  return check;
}

static IrcOp *close_to(IrcBuilder *b, IrcValue *lhs, IrcValue *rhs, const IrcAttr *least, const IrcAttr *most) {
  IrcOp *check = irc_check_expect_close(b, lhs, rhs);
  check->attrs[IRC_CHECK_EXPECT_CLOSE_MIN_ULP_DIFFERENCE] = least ? least : ulps_attr(b->ctx, 0);
  check->attrs[IRC_CHECK_EXPECT_CLOSE_MAX_ULP_DIFFERENCE] = most ? most : ulps_attr(b->ctx, DEFAULT_ULPS);
  return check;
}

static IrcValue *expected_constant(IrcBuilder *b, const IrcOp *op) {
  const IrcAttr *value = irc_check_expect_eq_const_value(op);
  return irc_stablehlo_constant(b, value, value->type);
}

// Null if the op is no check.
static IrcOp *from_op(IrcBuilder *b, const IrcOp *op) {
  IrcValue *const *operands = op->operands;
  const IrcAttr *const *attrs = op->attrs;
  switch (op->id) {
    case IRC_OP_CHECK_EXPECT_EQ: return irc_check_expect_eq(b, operands[0], operands[1]);
    case IRC_OP_CHECK_EXPECT_EQ_CONST: return irc_check_expect_eq(b, operands[0], expected_constant(b, op));
    case IRC_OP_CHECK_EXPECT_ALMOST_EQ:
      return almost_equal(b, operands[0], operands[1], attrs[IRC_CHECK_EXPECT_ALMOST_EQ_TOLERANCE]);
    case IRC_OP_CHECK_EXPECT_ALMOST_EQ_CONST:
      return almost_equal(b, operands[0], expected_constant(b, op), attrs[IRC_CHECK_EXPECT_ALMOST_EQ_CONST_TOLERANCE]);
    case IRC_OP_CHECK_EXPECT_CLOSE:
      return close_to(b, operands[0], operands[1], attrs[IRC_CHECK_EXPECT_CLOSE_MIN_ULP_DIFFERENCE],
                      attrs[IRC_CHECK_EXPECT_CLOSE_MAX_ULP_DIFFERENCE]);
    default: return NULL;
  }
}

// Null if there is no check of that name.
static IrcOp *from_call(IrcBuilder *b, IrcStr name, IrcValue *lhs, IrcValue *rhs) {
  if (irc_str_is(name, "check.expect_eq")) return irc_check_expect_eq(b, lhs, rhs);
  if (irc_str_is(name, "check.eq")) return almost_equal(b, lhs, rhs, NULL);
  if (irc_str_is(name, "check.expect_almost_eq"))
    return almost_equal(b, lhs, rhs, tolerance_attr(b->ctx, CUSTOM_CALL_TOLERANCE));
  return irc_str_is(name, "check.expect_close") ? close_to(b, lhs, rhs, NULL, ulps_attr(b->ctx, CUSTOM_CALL_ULPS))
                                                : NULL;
}

static IrcStatus verify_call(IrcContext *ctx, const IrcOp *call) {
  const IrcType *truth = irc_hlo_scalar_type(ctx, irc_i1_type(ctx));
  IRC_TRY(irc_expect_count(ctx, call, "two operands to compare", call->operand_count, 2));
  if (!irc_is_hlo_tensor(call->operands[0]->type))
    return irc_op_error(ctx, call, "can compare only tensors of numbers");
  IRC_TRY(irc_hlo_expect_types(ctx, call, "its second operand", irc_values_from(irc_operands(call), 1),
                               IRC_TYPES(call->operands[0]->type)));
  return call->result_count ? irc_expect_types(ctx, call, "its result", irc_results(call), IRC_TYPES(truth)) : IRC_OK;
}

static const IrcAttr *failure_message(IrcContext *ctx, const IrcSourceMap *lines, IrcLoc loc, IrcStr name) {
  IrcPlace place = irc_place_in_text(lines, loc);
  if (!place.line) place = irc_named_place(ctx, loc);

  const char *where = "";
  if (place.line)
    where = irc_format(&ctx->scratch, "%.*s:%lld:%lld: ", IRC_STR_ARGS(place.file), (long long)place.line,
                       (long long)place.column);
  return irc_string_attr(ctx, irc_str(irc_format(&ctx->scratch, "%serror: %s failed", where, name.data)));
}

static IrcStatus prepare(IrcContext *ctx, const IrcSourceMap *lines, IrcOp *op, IrcStr name) {
  bool is_call = op->id == IRC_OP_STABLEHLO_CUSTOM_CALL;
  if (is_call) IRC_TRY(verify_call(ctx, op));

  IrcBuilder b = irc_builder_before(ctx, op);
  IrcOp *check = is_call ? from_call(&b, name, op->operands[0], op->operands[1]) : from_op(&b, op);
  if (!check) return irc_op_error(ctx, op, "names no check that irc has");
  check->discardable = irc_dictionary_with(ctx, NULL, MESSAGE_ATTR, failure_message(ctx, lines, op->loc, name));

  if (!op->result_count) return irc_lowered_to(&b, op, IRC_NO_VALUES);
  return irc_lowered_to(&b, op, IRC_VALUES(irc_hlo_box(&b, irc_const_int(&b, irc_i1_type(ctx), 1))));
}

static IrcStr name_of(const IrcOp *op) {
  return op->id == IRC_OP_STABLEHLO_CUSTOM_CALL ? irc_stablehlo_custom_call_call_target_name(op)->bytes
                                                : irc_str(op->def->name);
}

IrcStatus irc_hlo_prepare_checks(IrcContext *ctx, IrcOp *module) {
  IrcOps checks = {0};
  IRC_WALK(op, module) {
    if (op->def->level == IRC_LEVEL_FRONT_ENDS && irc_str_starts_with(name_of(op), "check."))
      IRC_PUSH(&ctx->scratch, &checks, op);
  }
  if (!checks.count) return IRC_OK;

  IrcSourceMap lines = irc_source_map(ctx, &ctx->scratch);
  for (size_t i = 0; i < checks.count; i++) IRC_TRY(prepare(ctx, &lines, checks.items[i], name_of(checks.items[i])));
  return IRC_OK;
}
