// Integer arithmetic. A value is held unsigned, in the next C type up, with the bits above its width clear;
// only index is signed. C's operators serve where they are exactly right, and the runtime's functions elsewhere.
#include "compiler/emit/emitter.h"

void irc_open_integer_call(IrcEmitter *e, const IrcType *type, const char *operation) {
  irc_put(e->out, "irc_");
  irc_put(e->out, irc_integer_family(e, type));
  irc_put_char(e->out, '_');
  irc_put(e->out, operation);
  irc_put_char(e->out, '(');
}

void irc_open_mask(IrcEmitter *e, const IrcType *type) {
  if (irc_has_spare_bits(type)) irc_open_integer_call(e, type, "mask");
}

void irc_close_mask(IrcEmitter *e, const IrcType *type) {
  if (irc_has_spare_bits(type)) irc_putf(e->out, ", %u)", type->width);
}

void irc_put_extended(IrcEmitter *e, const IrcValue *value, bool is_signed) {
  bool extends = is_signed && irc_has_spare_bits(value->type);
  if (extends) irc_open_integer_call(e, value->type, "sext");
  irc_put_c_value(e, value);
  if (extends) irc_putf(e->out, ", %u)", value->type->width);
}

void irc_put_signed_operand(IrcEmitter *e, const IrcValue *value) {
  const IrcAttr *constant = irc_constant_of(value);
  size_t start = e->out->length;
  if (irc_is_index(value->type)) {
    irc_put_operand(e, value);
  } else if (constant) {
    irc_enclose(e, start, irc_put_signed_constant(e->out, irc_int_signed(irc_attr_bits(constant))));
  } else if (irc_variable(value)->signed_text) {
    irc_put(e->out, irc_variable(value)->signed_text);
  } else {
    irc_put_char(e->out, '(');
    irc_put(e->out, irc_memory_c_type(e, irc_integer_type(e->ctx, value->type->width)));
    irc_put_char(e->out, ')');
    if (irc_has_spare_bits(value->type)) irc_put_extended(e, value, true);
    else irc_put_operand(e, value);
  }
}

void irc_put_integer_operand(IrcEmitter *e, const IrcValue *value, bool is_signed) {
  if (!is_signed && irc_is_index(value->type)) irc_put(e->out, "(irc_uindex)");
  (is_signed ? irc_put_signed_operand : irc_put_operand)(e, value);
}

enum {
  SIGNED_LHS = 1,
  SIGNED_RHS = 2,
  SIGNED = SIGNED_LHS | SIGNED_RHS,
  OVERFLOWS = 4,    // May set the spare bits.
  TAKES_WIDTH = 8,  // As a last argument.
  BITWISE = 16,     // Its operator is right for every native type, not only those that C does not promote.
  SHIFTS = 32,      // Its operator is right for a constant amount below the width.
};

static const struct {
  const char *function, *symbol;
  unsigned flags;
} OPERATIONS[IRC_OP_COUNT] = {
    [IRC_OP_ARITH_ADDI] = {"add", " + ", OVERFLOWS},
    [IRC_OP_ARITH_SUBI] = {"sub", " - ", OVERFLOWS},
    [IRC_OP_ARITH_MULI] = {"mul", " * ", OVERFLOWS},
    [IRC_OP_ARITH_ANDI] = {"and", " & ", BITWISE},
    [IRC_OP_ARITH_ORI] = {"or", " | ", BITWISE},
    [IRC_OP_ARITH_XORI] = {"xor", " ^ ", BITWISE},
    [IRC_OP_ARITH_DIVSI] = {"divs", NULL, SIGNED | OVERFLOWS},
    [IRC_OP_ARITH_DIVUI] = {"divu", NULL, 0},
    [IRC_OP_ARITH_CEILDIVSI] = {"ceildivs", NULL, SIGNED | OVERFLOWS},
    [IRC_OP_ARITH_CEILDIVUI] = {"ceildivu", NULL, 0},
    [IRC_OP_ARITH_FLOORDIVSI] = {"floordivs", NULL, SIGNED | OVERFLOWS},
    [IRC_OP_ARITH_REMSI] = {"rems", NULL, SIGNED | OVERFLOWS},
    [IRC_OP_ARITH_REMUI] = {"remu", NULL, 0},
    [IRC_OP_ARITH_SHLI] = {"shl", " << ", OVERFLOWS | SHIFTS},
    [IRC_OP_ARITH_SHRUI] = {"shru", " >> ", SHIFTS},
    [IRC_OP_ARITH_SHRSI] = {"shrs", NULL, SIGNED_LHS | OVERFLOWS},
    [IRC_OP_ARITH_MAXSI] = {"maxs", NULL, SIGNED | OVERFLOWS},
    [IRC_OP_ARITH_MINSI] = {"mins", NULL, SIGNED | OVERFLOWS},
    [IRC_OP_ARITH_MAXUI] = {"maxu", NULL, 0},
    [IRC_OP_ARITH_MINUI] = {"minu", NULL, 0},
    [IRC_OP_MATH_IPOWI] = {"pow", NULL, SIGNED | OVERFLOWS},
    [IRC_OP_MATH_ABSI] = {"abs", NULL, SIGNED | OVERFLOWS},
    [IRC_OP_MATH_CTLZ] = {"ctlz", NULL, TAKES_WIDTH},
    [IRC_OP_MATH_CTTZ] = {"cttz", NULL, TAKES_WIDTH},
    [IRC_OP_MATH_CTPOP] = {"ctpop", NULL, 0},
};

static bool can_use_operator(unsigned id, IrcValues operands) {
  const IrcType *type = operands.items[0]->type;
  int64_t amount;
  if (!OPERATIONS[id].symbol || irc_is_wide(type)) return false;
  if (OPERATIONS[id].flags & BITWISE) return true;
  if (OPERATIONS[id].flags & SHIFTS &&
      (!irc_match_int(operands.items[1], &amount) || amount < 0 || amount >= type->width))
    return false;

  // An index is signed, and a narrow type is promoted to int. Either could overflow.
  return irc_is_integer(type) && type->width > IRC_LEAST_INT_BITS;
}

// Booleans read better with the logical operators, and some compilers warn about the others.
static const char *logical_operator(unsigned id) {
  return id == IRC_OP_ARITH_ANDI ? " && " : id == IRC_OP_ARITH_ORI ? " || " : " != ";
}

static void put_with_operator(IrcEmitter *e, unsigned id, const IrcValue *lhs, const IrcValue *rhs) {
  bool is_logical = lhs->type->width == 1;
  if (is_logical && id == IRC_OP_ARITH_XORI && irc_is_int_constant(rhs, -1)) {
    irc_put_char(e->out, '!');
    irc_put_operand(e, lhs);
    return;
  }

  // An int may have only 16 bits.
  bool is_int_arithmetic = irc_is_c_int(lhs) && irc_is_c_int(rhs) && !(OPERATIONS[id].flags & BITWISE);
  if (is_int_arithmetic && irc_container_width(lhs->type->width) == 32) irc_put(e->out, "(uint32_t)");
  irc_put_operand(e, lhs);
  irc_put(e->out, is_logical ? logical_operator(id) : OPERATIONS[id].symbol);
  (OPERATIONS[id].flags & SHIFTS ? irc_put_signed_operand : irc_put_operand)(e, rhs);
}

// For a wide type with spare bits, the runtime extends both operands: pcc miscompiles two such calls side by side.
static bool extends_in_runtime(const IrcType *type) { return irc_is_wide(type) && irc_has_spare_bits(type); }

// `a, b, width)`
static void finish_call_with_width(IrcEmitter *e, const IrcValue *lhs, const IrcValue *rhs) {
  irc_put_c_value(e, lhs);
  irc_put(e->out, ", ");
  irc_put_c_value(e, rhs);
  irc_putf(e->out, ", %u)", lhs->type->width);
}

static void put_with_function(IrcEmitter *e, unsigned id, IrcValues operands) {
  const IrcType *type = operands.items[0]->type;
  unsigned flags = OPERATIONS[id].flags;
  if (flags & SIGNED && operands.count == 2 && extends_in_runtime(type)) {
    irc_open_integer_call(e, type, "with_signs");
    irc_putf(e->out, "irc_%s_%s, ", irc_integer_family(e, type), OPERATIONS[id].function);
    finish_call_with_width(e, operands.items[0], operands.items[1]);
    return;
  }

  irc_open_integer_call(e, type, OPERATIONS[id].function);
  for (size_t i = 0; i < operands.count; i++) {
    if (i) irc_put(e->out, ", ");
    irc_put_extended(e, operands.items[i], flags & (i ? SIGNED_RHS : SIGNED_LHS));
  }
  if (flags & TAKES_WIDTH && irc_is_index(type)) irc_put(e->out, ", IRC_INDEX_BITS");
  else if (flags & TAKES_WIDTH) irc_putf(e->out, ", %u", type->width);
  irc_put_char(e->out, ')');
}

bool irc_put_integer_arithmetic(IrcEmitter *e, unsigned id, IrcValues operands) {
  const IrcType *type = operands.items[0]->type;
  bool is_masked = OPERATIONS[id].flags & OVERFLOWS && irc_has_spare_bits(type);
  bool is_operator = can_use_operator(id, operands);

  if (is_masked) irc_open_mask(e, type);
  if (is_operator) put_with_operator(e, id, operands.items[0], operands.items[1]);
  else put_with_function(e, id, operands);
  if (is_masked) irc_close_mask(e, type);
  return is_operator && !is_masked;
}

static bool put_arithmetic(IrcEmitter *e, const IrcOp *op) {
  return irc_put_integer_arithmetic(e, op->id, irc_operands(op));
}

// A call that is negative, zero or positive.
static void put_wide_ordering(IrcEmitter *e, const IrcValue *lhs, const IrcValue *rhs, bool is_signed) {
  if (is_signed && extends_in_runtime(lhs->type)) {
    irc_open_integer_call(e, lhs->type, "cmp_with_signs");
    finish_call_with_width(e, lhs, rhs);
  } else {
    irc_putf(e->out, "irc_%s_%s", irc_integer_family(e, lhs->type), is_signed ? "cmps" : "cmpu");
    irc_put_arguments(e, IRC_VALUES((IrcValue *)lhs, (IrcValue *)rhs));
  }
}

bool irc_put_comparison(IrcEmitter *e, int64_t predicate, const IrcValue *lhs, const IrcValue *rhs) {
  static const char *const symbols[] = {
      [IRC_CMPI_EQ] = " == ", [IRC_CMPI_NE] = " != ",  [IRC_CMPI_SLT] = " < ", [IRC_CMPI_SLE] = " <= ",
      [IRC_CMPI_SGT] = " > ", [IRC_CMPI_SGE] = " >= ", [IRC_CMPI_ULT] = " < ", [IRC_CMPI_ULE] = " <= ",
      [IRC_CMPI_UGT] = " > ", [IRC_CMPI_UGE] = " >= ",
  };
  bool is_signed = predicate >= IRC_CMPI_SLT && predicate <= IRC_CMPI_SGE;
  if (irc_is_wide(lhs->type)) {
    put_wide_ordering(e, lhs, rhs, is_signed);
    irc_putf(e->out, "%s0", symbols[predicate]);
    return true;
  }

  // Equality holds either way, so it takes the signedness that needs no cast.
  if (predicate == IRC_CMPI_EQ || predicate == IRC_CMPI_NE) is_signed = irc_is_index(lhs->type);
  irc_put_integer_operand(e, lhs, is_signed);
  irc_put(e->out, symbols[predicate]);
  irc_put_integer_operand(e, rhs, is_signed);
  return true;
}

static bool put_cmpi(IrcEmitter *e, const IrcOp *op) {
  return irc_put_comparison(e, irc_arith_cmpi_predicate(op), irc_lhs(op), irc_rhs(op));
}

static IrcPutExpression *const WRITERS[IRC_OP_COUNT] = {
    [IRC_OP_ARITH_CMPI] = put_cmpi,
    [IRC_OP_ARITH_EXTSI] = irc_put_resize,
    [IRC_OP_ARITH_EXTUI] = irc_put_resize,
    [IRC_OP_ARITH_TRUNCI] = irc_put_resize,
    [IRC_OP_ARITH_INDEX_CAST] = irc_put_resize,
    [IRC_OP_ARITH_INDEX_CASTUI] = irc_put_resize,
    [IRC_OP_ARITH_SITOFP] = irc_put_to_float,
    [IRC_OP_ARITH_UITOFP] = irc_put_to_float,
    [IRC_OP_ARITH_FPTOSI] = irc_put_from_float,
    [IRC_OP_ARITH_FPTOUI] = irc_put_from_float,
};

IrcPutExpression *irc_integer_writer(const IrcOp *op) {
  return OPERATIONS[op->id].function ? put_arithmetic : WRITERS[op->id];
}
