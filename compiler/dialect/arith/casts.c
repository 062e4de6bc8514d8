// The checks, folds and canonicalisations of casts.
#include <math.h>

#include "compiler/dialect/arith/fold.h"
#include "compiler/dialect/arith_ops.h"
#include "compiler/ir/verify.h"

bool irc_is_castable_int(const IrcType *type) { return irc_is_signless_or_index(irc_element_or_self(type)); }
bool irc_is_castable_bits(const IrcType *type) {
  return irc_is_signless(irc_element_or_self(type)) || irc_is_float(irc_element_or_self(type));
}

// Null if the op's rule on widths holds.
static const char *unmet_rule(unsigned meaning, const IrcType *from, const IrcType *to) {
  switch (meaning) {
    case IRC_OP_ARITH_EXTSI:
    case IRC_OP_ARITH_EXTUI:
    case IRC_OP_ARITH_EXTF:
    case IRC_OP_ARITH_SCALING_EXTF: return to->width > from->width ? NULL : "the result must be wider";
    case IRC_OP_ARITH_TRUNCI:
    case IRC_OP_ARITH_TRUNCF:
    case IRC_OP_ARITH_SCALING_TRUNCF: return to->width < from->width ? NULL : "the result must be narrower";
    case IRC_OP_ARITH_CONVERTF:
      return to != from && to->width == from->width ? NULL : "the types must differ, and their widths be equal";
    case IRC_OP_ARITH_BITCAST: return to->width == from->width ? NULL : "the widths must be equal";
    case IRC_OP_ARITH_INDEX_CAST:
    case IRC_OP_ARITH_INDEX_CASTUI:
      return irc_is_index(from) != irc_is_index(to) ? NULL : "exactly one side must be index";
    default: return NULL;
  }
}

IrcStatus irc_cast_verify(IrcContext *ctx, const IrcOp *op) {
  const IrcType *from = op->operands[0]->type, *to = irc_result(op)->type;
  const char *rule = unmet_rule(op->def->meaning, irc_element_or_self(from), irc_element_or_self(to));
  if (irc_is_memref(from) != irc_is_memref(to) || !irc_ints_equal(from->shape, to->shape) || from->space != to->space)
    rule = "only the element type may change";
  return rule
             ? irc_op_error(ctx, op, "cannot cast %s to %s: %s", irc_type_text(ctx, from), irc_type_text(ctx, to), rule)
             : IRC_OK;
}

static bool evaluate_float_cast(IrcArena *arena, const IrcOp *op, double x, uint32_t width, IrcInt *result) {
  const IrcFloatFormat *format = irc_scalar_of(irc_result(op)->type)->format;
  if (!format) return irc_int_from_double(arena, x, width, op->id == IRC_OP_ARITH_FPTOSI, result);
  int64_t rounding = op->id == IRC_OP_ARITH_TRUNCF ? irc_arith_truncf_roundingmode(op) : IRC_ROUNDING_TO_NEAREST_EVEN;
  if (isnan(x)) return false;
  *result = irc_float_from_double(arena, format, x, (uint32_t)rounding);
  return true;
}

static bool evaluate_cast(IrcArena *arena, const IrcOp *op, const IrcInt *operands, uint32_t width, IrcInt *result) {
  const IrcFloatFormat *from = irc_scalar_of(op->operands[0]->type)->format,
                       *to = irc_scalar_of(irc_result(op)->type)->format;
  unsigned id = op->def->meaning;
  if (id == IRC_OP_ARITH_BITCAST || (!from && !to)) {
    *result = irc_int_resize(arena, operands[0], width, id == IRC_OP_ARITH_EXTSI || id == IRC_OP_ARITH_INDEX_CAST);
    return true;
  }
  if (!irc_float_fits_double(from ? from : to)) return false;
  double x = from ? irc_float_to_double(from, operands[0].low)
                  : irc_int_to_double(arena, operands[0], id == IRC_OP_ARITH_SITOFP, to->precision);
  return evaluate_float_cast(arena, op, x, width, result);
}

// Whether `outer` gives back what `inner` was given, where their types allow it.
static bool undoes(const IrcContext *ctx, const IrcOp *outer, const IrcOp *inner) {
  unsigned first = inner->def->meaning, second = outer->def->meaning;
  if (second == IRC_OP_ARITH_TRUNCI) return first == IRC_OP_ARITH_EXTSI || first == IRC_OP_ARITH_EXTUI;
  if (second == IRC_OP_ARITH_BITCAST) return first == second;
  if (second != IRC_OP_ARITH_INDEX_CAST && second != IRC_OP_ARITH_INDEX_CASTUI) return false;
  if (first != IRC_OP_ARITH_INDEX_CAST && first != IRC_OP_ARITH_INDEX_CASTUI) return false;
  const IrcType *ends = irc_element_or_self(irc_result(outer)->type);
  const IrcType *middle = irc_element_or_self(irc_result(inner)->type);
  if (irc_is_index(ends)) return middle->width >= (ctx->index_bits ? ctx->index_bits : 64);
  return ends->width <= (ctx->index_bits ? ctx->index_bits : 32);
}

IrcFold irc_cast_fold(const IrcFolder *folder, const IrcOp *op) {
  const IrcType *type = irc_result(op)->type;
  const IrcOp *inner = irc_defining_op(op->operands[0]);
  if (op->operands[0]->type == type) return irc_fold_value(op->operands[0]);
  if (inner && undoes(folder->ctx, op, inner) && inner->operands[0]->type == type)
    return irc_fold_value(inner->operands[0]);
  return irc_fold_by_evaluating(folder, op, evaluate_cast);
}

// Two casts in a row become one.
bool irc_int_to_int_simplify(IrcBuilder *b, IrcOp *op) {
  const IrcOp *inner = irc_defining_op(op->operands[0]);
  if (!inner) return false;
  bool inner_extends = inner->id == IRC_OP_ARITH_EXTSI || inner->id == IRC_OP_ARITH_EXTUI;
  bool merges = op->id == inner->id || (inner_extends && op->id != IRC_OP_ARITH_EXTUI);
  const IrcType *type = irc_result(op)->type;
  if (!merges) return false;

  uint32_t from = irc_element_or_self(inner->operands[0]->type)->width, to = irc_element_or_self(type)->width;
  if (from == to) return false;
  const IrcOpDef *def = to < from ? &irc_arith_trunci_def : inner->def;
  irc_replace_op(b, op, IRC_VALUES(irc_build_simple(b, def, irc_operands(inner), type)));
  return true;
}
