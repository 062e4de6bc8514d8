// llvm.call_intrinsic becomes the intrinsic's own op, or for a few that MLIR has no op for, what they compute.
#include <math.h>

#include "compiler/dialect/math_ops.h"
#include "compiler/dialect/vector/vector.h"
#include "compiler/ir/verify.h"
#include "compiler/lower/llvm/lowering.h"

// Gives the result, or null if the call has the wrong types.
typedef IrcValue *Expansion(IrcBuilder *b, IrcValues arguments, const IrcType *type);

static bool all_have_type(IrcValues values, size_t count, const IrcType *type) {
  for (size_t i = 0; i < values.count; i++)
    if (values.items[i]->type != type) return false;
  return values.count == count;
}

static IrcValue *float_like(IrcBuilder *b, const IrcValue *like, double number) {
  return irc_broadcast_like(b, irc_const_float(b, irc_scalar_of(like->type), number), like->type);
}

static IrcValue *expand_modf(IrcBuilder *b, IrcValues arguments, const IrcType *type) {
  IrcValue *x = arguments.items[0];
  if (!irc_is_llvm_floats(x->type) || type != irc_derive_llvm_pair(b->ctx, x->type)) return NULL;

  // An infinity has no fraction, and each part has the sign of x.
  IrcValue *whole = irc_math_trunc(b, x), *rest = irc_arith_subf(b, x, whole);
  IrcValue *is_whole = irc_arith_cmpf(b, x, whole, IRC_CMPF_OEQ);
  IrcValue *fraction = irc_math_copysign(b, irc_arith_select(b, is_whole, float_like(b, x, 0), rest), x);

  IrcValue *pair = irc_llvm_insertvalue(b, irc_llvm_mlir_undef(b, type), fraction, IRC_INTS(0));
  return irc_llvm_insertvalue(b, pair, whole, IRC_INTS(1));
}

static IrcValue *expand_load_relative(IrcBuilder *b, IrcValues arguments, const IrcType *type) {
  IrcValue *table = arguments.items[0];
  if (arguments.count != 2 || !irc_is_llvm_ptr(type) || table->type != type ||
      !irc_is_signless(arguments.items[1]->type))
    return NULL;

  const IrcType *byte = irc_i8_type(b->ctx);
  IrcInts dynamic = IRC_INTS(IRC_LLVM_DYNAMIC_INDEX);
  IrcValue *entry = irc_llvm_getelementptr(b, table, irc_values_from(arguments, 1), dynamic, byte, type);
  IrcValue *offset = irc_llvm_load(b, entry, irc_i32_type(b->ctx));
  return irc_llvm_getelementptr(b, table, IRC_VALUES(offset), dynamic, byte, type);
}

// The size is always unknown: 0 if the second argument asks for the least, and otherwise all ones.
static IrcValue *expand_objectsize(IrcBuilder *b, IrcValues arguments, const IrcType *type) {
  if (arguments.count < 2 || arguments.items[1]->type != irc_i1_type(b->ctx) || !irc_is_signless(type)) return NULL;
  IrcValue *least = irc_const_int(b, type, 0);
  return irc_arith_select(b, arguments.items[1], least, irc_const_int(b, type, -1));
}

static IrcValue *expand_saturating(IrcBuilder *b, IrcValues arguments, const IrcType *type, bool is_signed) {
  IrcValue *x = arguments.items[0];
  if (!irc_is_llvm_floats(x->type) || !irc_is_llvm_ints(type) ||
      irc_with_element(b->ctx, x->type, irc_scalar_of(type)) != type)
    return NULL;

  // A narrower float might not hold the bounds.
  const IrcType *doubles = irc_with_element(b->ctx, type, irc_f64_type(b->ctx));
  if (irc_scalar_of(x->type)->width < 64) x = irc_arith_extf(b, x, doubles);
  uint32_t width = irc_scalar_of(type)->width;
  double bound = ldexp(1, (int)width - is_signed);

  IrcValue *is_above = irc_arith_cmpf(b, x, float_like(b, x, bound), IRC_CMPF_OGE);
  IrcValue *is_below = irc_arith_cmpf(b, x, float_like(b, x, is_signed ? -bound : 0), IRC_CMPF_OLE);
  IrcValue *is_nan = irc_arith_cmpf(b, x, x, IRC_CMPF_UNO);
  IrcValue *greatest = irc_llvm_constant(b, type, irc_int_limit(&b->ctx->scratch, width, is_signed, true));
  IrcValue *least = irc_llvm_constant(b, type, irc_int_limit(&b->ctx->scratch, width, is_signed, false));

  IrcValue *result = (is_signed ? irc_arith_fptosi : irc_arith_fptoui)(b, x, type);
  result = irc_arith_select(b, is_above, greatest, result);
  result = irc_arith_select(b, is_below, least, result);
  return irc_arith_select(b, is_nan, irc_llvm_int(b, type, 0), result);
}

static IrcValue *expand_fptosi_sat(IrcBuilder *b, IrcValues arguments, const IrcType *type) {
  return expand_saturating(b, arguments, type, true);
}

static IrcValue *expand_fptoui_sat(IrcBuilder *b, IrcValues arguments, const IrcType *type) {
  return expand_saturating(b, arguments, type, false);
}

// As arith's op that orders the zeros, but a NaN gives way to the other operand.
static IrcValue *expand_extreme(IrcBuilder *b, IrcValues arguments, const IrcType *type, const IrcOpDef *extreme) {
  if (!irc_is_llvm_floats(type) || !all_have_type(arguments, 2, type)) return NULL;

  IrcValue *x = arguments.items[0], *y = arguments.items[1];
  x = irc_arith_select(b, irc_arith_cmpf(b, x, x, IRC_CMPF_UNO), y, x);
  y = irc_arith_select(b, irc_arith_cmpf(b, y, y, IRC_CMPF_UNO), x, y);
  return irc_build_simple(b, extreme, IRC_VALUES(x, y), NULL);
}

static IrcValue *expand_minimumnum(IrcBuilder *b, IrcValues arguments, const IrcType *type) {
  return expand_extreme(b, arguments, type, &irc_arith_minimumf_def);
}

static IrcValue *expand_maximumnum(IrcBuilder *b, IrcValues arguments, const IrcType *type) {
  return expand_extreme(b, arguments, type, &irc_arith_maximumf_def);
}

static IrcValue *expand_identity(IrcBuilder *b, IrcValues arguments, const IrcType *type) {
  (void)b;
  return all_have_type(arguments, 1, type) ? arguments.items[0] : NULL;
}

// Each has at least one argument, and a result.
static const struct {
  const char *name;
  Expansion *expand;
} EXPANSIONS[] = {
    {"modf", expand_modf},
    {"load.relative", expand_load_relative},
    {"objectsize", expand_objectsize},
    {"fptosi.sat", expand_fptosi_sat},
    {"fptoui.sat", expand_fptoui_sat},
    {"minimumnum", expand_minimumnum},
    {"maximumnum", expand_maximumnum},
    {"canonicalize", expand_identity},
    {"arithmetic.fence", expand_identity},
};

static const char *const HINTS[] = {"donothing", "sideeffect",  "fake.use",
                                    "assume",    "pseudoprobe", "codeview.annotation"};

// Such as i32, bf16, p0 or v4f32.
static bool names_a_type(IrcStr word) {
  size_t letters = irc_str_starts_with(word, "bf") ? 2 : 1;
  return word.length > letters && strchr("ifpvb", word.data[0]) && irc_is_digit(word.data[letters]);
}

// "llvm.sadd.sat.i8" gives "sadd.sat".
static const char *base_name(IrcContext *ctx, IrcStr name) {
  IrcStr base = irc_str_starts_with(name, "llvm.") ? irc_str_from(name, strlen("llvm.")) : irc_str("");
  for (size_t at = base.length; at--;) {
    if (base.data[at] != '.') continue;
    if (!names_a_type(irc_str_from(base, at + 1))) break;
    base.length = at;
  }
  return irc_str_copy(&ctx->scratch, base).data;
}

static const IrcOpDef *op_named(IrcContext *ctx, const char *base) {
  const char *name = irc_format(&ctx->scratch, "llvm.intr.%s", base);
  for (size_t id = 0; id < IRC_OP_COUNT; id++)
    if (strcmp(irc_op_defs[id]->name, name) == 0) return irc_op_defs[id];
  return NULL;
}

static const IrcAttr *constant_attr(const IrcValue *value) {
  const IrcOp *constant = irc_defined_by(value, IRC_OP_LLVM_MLIR_CONSTANT);
  return constant ? irc_llvm_mlir_constant_value(constant) : irc_constant_of(value);
}

// The op's operands come first, and then the constants that are its attributes. Any further ones are hints.
static IrcStatus replace_by_op(IrcBuilder *b, IrcOp *call, const IrcOpDef *def) {
  IrcContext *ctx = b->ctx;
  IrcValues arguments = irc_operands(call);
  if (arguments.count < def->operand_count || call->result_count != def->result_count)
    return irc_op_error(ctx, call, "does not have the arguments and the result of '%s'", def->name);

  IrcValues segments[IRC_MAX_SLOTS];
  const IrcAttr *attrs[IRC_MAX_SLOTS] = {0};
  size_t next = 0;
  for (; next < def->operand_count; next++) segments[next] = irc_values_slice(arguments, next, 1);
  for (size_t i = 0; i < def->attr_count && next < arguments.count; i++)
    if (!def->attrs[i].is_optional && !def->attrs[i].has_default) attrs[i] = constant_attr(arguments.items[next++]);

  IrcTypes types = irc_types_of(ctx, irc_results(call));
  IrcOp *op = irc_build(b, (IrcOpSpec){.def = def, .segments = segments, .result_types = types, .attrs = attrs});
  IRC_TRY(irc_verify_row(ctx, op));
  if (def->verify) IRC_TRY(def->verify(ctx, op));
  return irc_lowered_to(b, call, irc_results(op));
}

static IrcStatus replace_call(IrcBuilder *b, IrcOp *call) {
  IrcContext *ctx = b->ctx;
  const char *name = base_name(ctx, irc_llvm_call_intrinsic_intrin(call));
  for (size_t i = 0; i < IRC_COUNT(HINTS); i++)
    if (strcmp(name, HINTS[i]) == 0 && !call->result_count) return irc_lowered_to(b, call, IRC_NO_VALUES);

  for (size_t i = 0; i < IRC_COUNT(EXPANSIONS); i++) {
    if (strcmp(name, EXPANSIONS[i].name) != 0) continue;
    bool has_parts = call->operand_count && call->result_count;
    IrcValue *result = has_parts ? EXPANSIONS[i].expand(b, irc_operands(call), irc_result(call)->type) : NULL;
    return result ? irc_lowered_to(b, call, IRC_VALUES(result))
                  : irc_op_error(ctx, call, "does not have the types of llvm.%s", name);
  }

  const IrcOpDef *def = op_named(ctx, name);
  if (def) return replace_by_op(b, call, def);
  return irc_op_error(ctx, call, "cannot be compiled: irc does not have the intrinsic %s",
                      irc_attr_text(ctx, call->attrs[IRC_LLVM_CALL_INTRINSIC_INTRIN]));
}

IrcStatus irc_llvm_resolve_intrinsics(IrcContext *ctx, IrcOp *module) {
  IrcOps calls = irc_llvm_ops_of_kind(ctx, module, IRC_OP_LLVM_CALL_INTRINSIC);
  for (size_t i = 0; i < calls.count; i++) {
    IrcBuilder b = irc_builder_before(ctx, calls.items[i]);
    IRC_TRY(replace_call(&b, calls.items[i]));
  }
  return IRC_OK;
}
