// Scalars of f80 and f128 become values of the C compiler's own types, which only the runtime computes on. irc itself
// cannot fold them, and whatever holds them in another way, such as a vector or a memref, is left to be refused.
#include "compiler/dialect/arith/build.h"
#include "compiler/dialect/low/low.h"
#include "compiler/dialect/low/requirements.h"
#include "compiler/dialect/math_ops.h"
#include "compiler/dialect/vector_ops.h"
#include "compiler/ir/symbol.h"
#include "compiler/lower/passes.h"

enum { WORD_BITS = 64, F80_BITS = 80 };

static IrcValue *apply(IrcBuilder *b, const IrcType *wide, const char *name, IrcValues arguments, const IrcType *type) {
  return irc_apply_runtime(b, irc_format(&b->ctx->scratch, "irc_%s_%s", wide->format->name, name), arguments, type);
}

static IrcValue *word_of(IrcBuilder *b, IrcValue *x, bool is_high) {
  IrcValue *which = irc_const_int(b, irc_i1_type(b->ctx), is_high);
  return apply(b, x->type, "word", IRC_VALUES(x, which), irc_i64_type(b->ctx));
}

static IrcValue *from_words(IrcBuilder *b, const IrcType *type, IrcValue *low, IrcValue *high) {
  return apply(b, type, "from_words", IRC_VALUES(low, high), type);
}

static IrcValue *from_bits(IrcBuilder *b, IrcValue *bits, const IrcType *type) {
  const IrcType *word = irc_i64_type(b->ctx);
  IrcValue *low = irc_arith_trunci(b, bits, word);
  IrcValue *rest = irc_arith_shrui(b, bits, irc_const_int(b, bits->type, WORD_BITS));
  return from_words(b, type, low, irc_arith_trunci(b, rest, word));
}

static IrcValue *to_bits(IrcBuilder *b, IrcValue *x, const IrcType *type) {
  IrcValue *low = irc_arith_extui(b, word_of(b, x, false), type), *high = irc_arith_extui(b, word_of(b, x, true), type);
  return irc_arith_ori(b, low, irc_arith_shli(b, high, irc_const_int(b, type, WORD_BITS)));
}

// Negation, the absolute value and copysign change the sign bit alone, even of a NaN.
static IrcValue *change_sign(IrcBuilder *b, const IrcOp *op) {
  IrcValue *x = op->operands[0], *low = word_of(b, x, false), *high = word_of(b, x, true);
  int64_t below_sign = (int64_t)((UINT64_C(1) << (x->type->width - WORD_BITS - 1)) - 1);
  IrcValue *magnitude = irc_arith_andi(b, high, irc_const_int(b, high->type, below_sign));
  if (op->id == IRC_OP_MATH_ABSF) return from_words(b, x->type, low, magnitude);

  IrcValue *sign = irc_const_int(b, high->type, (int64_t)((uint64_t)below_sign + 1));
  if (op->id == IRC_OP_ARITH_NEGF) return from_words(b, x->type, low, irc_arith_xori(b, high, sign));

  IrcValue *copied = irc_arith_andi(b, word_of(b, op->operands[1], true), sign);
  return from_words(b, x->type, low, irc_arith_ori(b, magnitude, copied));
}

static IrcValue *compare(IrcBuilder *b, const IrcOp *op) {
  enum { EQUAL = 1, GREATER = 2, LESS = 4, UNORDERED = 8, ORDERED = EQUAL | GREATER | LESS };

  // The ordered predicates are numbered by those bits, and the unordered ones follow in the same order.
  int64_t predicate = irc_arith_cmpf_predicate(op), outcomes = predicate;
  if (predicate == IRC_CMPF_UNO) outcomes = UNORDERED;
  else if (predicate == IRC_CMPF_TRUE) outcomes = ORDERED | UNORDERED;
  else if (predicate >= IRC_CMPF_UEQ) outcomes = (predicate - IRC_CMPF_UEQ + IRC_CMPF_OEQ) | UNORDERED;

  IrcValue *lhs = irc_arith_cmpf_lhs(op), *mask = irc_const_int(b, irc_i32_type(b->ctx), outcomes);
  return apply(b, lhs->type, "is", IRC_VALUES(lhs, irc_arith_cmpf_rhs(op), mask), irc_result(op)->type);
}

// Null for a conversion that C cannot do with one rounding.
static IrcValue *convert(IrcBuilder *b, const IrcOp *op) {
  IrcValue *x = op->operands[0];
  const IrcType *type = irc_result(op)->type, *i64 = irc_i64_type(b->ctx), *f64 = irc_f64_type(b->ctx);
  if (x->type->width > WORD_BITS && type->width > WORD_BITS) return NULL;

  switch (op->id) {
    case IRC_OP_ARITH_EXTF: return apply(b, type, "from_f64", IRC_VALUES(irc_convert_float(b, x, f64)), type);
    case IRC_OP_ARITH_SITOFP: return apply(b, type, "from_i64", IRC_VALUES(irc_convert_int(b, x, i64, true)), type);
    case IRC_OP_ARITH_UITOFP: return apply(b, type, "from_u64", IRC_VALUES(irc_convert_int(b, x, i64, false)), type);
    case IRC_OP_ARITH_TRUNCF:
      if (irc_is_narrow_float(type) || irc_arith_truncf_roundingmode(op) != IRC_ROUNDING_TO_NEAREST_EVEN) return NULL;
      return apply(b, x->type, type == f64 ? "to_f64" : "to_f32", IRC_VALUES(x), type);
    default: return irc_convert_int(b, apply(b, x->type, "to_integer", IRC_VALUES(x), i64), type, false);
  }
}

static IrcValue *call_libm(IrcBuilder *b, IrcOp *op, const char *name) {
  const IrcType *type = irc_result(op)->type;
  if (type->width != F80_BITS) irc_add_requirement(b->ctx, op, IRC_NEEDS_F128_AS_LONG_DOUBLE);
  return irc_apply_runtime(b, irc_format(&b->ctx->scratch, "irc_long_double_%s", name), irc_operands(op), type);
}

// Null if there is no way.
static IrcValue *compute(IrcBuilder *b, IrcOp *op) {
  const IrcType *type = irc_result(op)->type;
  switch (op->id) {
    case IRC_OP_ARITH_CONSTANT: {
      IrcInt bits = irc_attr_bits(irc_arith_constant_value(op));
      return from_bits(b, irc_arith_constant(b, irc_bits_attr(b->ctx, irc_integer_type(b->ctx, type->width), bits)),
                       type);
    }
    case IRC_OP_ARITH_BITCAST:
      if (type == op->operands[0]->type) return op->operands[0];
      return (irc_is_float(type) ? from_bits : to_bits)(b, op->operands[0], type);
    case IRC_OP_ARITH_ADDF: return apply(b, type, "add", irc_operands(op), type);
    case IRC_OP_ARITH_SUBF: return apply(b, type, "sub", irc_operands(op), type);
    case IRC_OP_ARITH_MULF: return apply(b, type, "mul", irc_operands(op), type);
    case IRC_OP_ARITH_DIVF: return apply(b, type, "div", irc_operands(op), type);
    case IRC_OP_ARITH_MAXNUMF: return call_libm(b, op, "fmax");
    case IRC_OP_ARITH_MINNUMF: return call_libm(b, op, "fmin");
    case IRC_OP_ARITH_CMPF: return compare(b, op);
    case IRC_OP_ARITH_NEGF:
    case IRC_OP_MATH_ABSF:
    case IRC_OP_MATH_COPYSIGN: return change_sign(b, op);
    case IRC_OP_ARITH_EXTF:
    case IRC_OP_ARITH_TRUNCF:
    case IRC_OP_ARITH_SITOFP:
    case IRC_OP_ARITH_UITOFP:
    case IRC_OP_ARITH_FPTOSI:
    case IRC_OP_ARITH_FPTOUI: return convert(b, op);
    default: return op->def->libm ? call_libm(b, op, op->def->libm) : NULL;
  }
}

static bool has_wide_float(IrcValues values) {
  for (size_t i = 0; i < values.count; i++)
    if (irc_is_wide_float(values.items[i]->type)) return true;
  return false;
}

// Any other op only passes such a value on.
static bool looks_at_wide_float(const IrcOp *op) {
  bool computes = irc_has_trait(op, IRC_TRAIT_ELEMENTWISE | IRC_TRAIT_CONSTANT) || op->id == IRC_OP_VECTOR_PRINT;
  return computes && op->id != IRC_OP_ARITH_SELECT &&
         (has_wide_float(irc_operands(op)) || has_wide_float(irc_results(op)));
}

static IrcStatus lower(IrcBuilder *b, IrcOp *op) {
  IrcValue *result = op->result_count == 1 ? compute(b, op) : NULL;
  if (result) return irc_lowered_to(b, op, IRC_VALUES(result));
  return irc_op_error(b->ctx, op, "cannot be compiled with these types: C has it for no float wider than f64");
}

static const IrcType *retyped(IrcContext *ctx, IrcOp *op, const IrcType *type);

static IrcTypes all_retyped(IrcContext *ctx, IrcOp *op, IrcTypes types) {
  IrcTypes result = {0};
  for (size_t i = 0; i < types.count; i++) IRC_PUSH(&ctx->scratch, &result, retyped(ctx, op, types.items[i]));
  return result;
}

static const IrcType *retyped(IrcContext *ctx, IrcOp *op, const IrcType *type) {
  if (irc_is_wide_float(type)) {
    irc_add_requirement(ctx, op, type->width == F80_BITS ? IRC_NEEDS_F80 : IRC_NEEDS_F128);
    return type->width == F80_BITS ? irc_low_f80_type(ctx) : irc_low_f128_type(ctx);
  }
  if (irc_is_tuple(type)) return irc_tuple_type(ctx, all_retyped(ctx, op, type->members));
  if (!irc_is_function(type)) return type;

  IrcTypes arguments = all_retyped(ctx, op, type->members);
  return irc_function_type(ctx, arguments, all_retyped(ctx, op, type->results));
}

static void retype_values(IrcContext *ctx, IrcOp *op, IrcValues values) {
  for (size_t i = 0; i < values.count; i++) values.items[i]->type = retyped(ctx, op, values.items[i]->type);
}

static void retype_op(IrcContext *ctx, IrcOp *op) {
  if (irc_has_trait(op, IRC_TRAIT_FUNCTION))
    op->attrs[IRC_FUNCTION_TYPE] = irc_type_attr(ctx, retyped(ctx, op, irc_signature(op)));
  IRC_FOR_INNER_BLOCKS(block, op) retype_values(ctx, op, block->arguments);
  retype_values(ctx, op, irc_results(op));
}

static bool knows_wide_float(const IrcContext *ctx) {
  for (size_t i = 0; i < ctx->types.capacity; i++) {
    const IrcType *type = ctx->types.slots[i].value;
    if (type && irc_is_wide_float(type)) return true;
  }
  return false;
}

IrcStatus irc_lower_wide_floats(IrcContext *ctx, IrcOp *module) {
  if (!knows_wide_float(ctx)) return IRC_OK;
  IRC_TRY(irc_lower_selected_ops(ctx, module, looks_at_wide_float, lower));

  IrcArenaMark mark = irc_arena_mark(&ctx->scratch);
  IRC_WALK(op, module) {
    retype_op(ctx, op);
    irc_arena_release(&ctx->scratch, mark);
  }
  return IRC_OK;
}
