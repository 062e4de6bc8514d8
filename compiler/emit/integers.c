// Integer arithmetic. A value is held unsigned, in the next C type up, with the bits above its width clear;
// only index is signed. C's operators serve where they are exactly right, and the runtime's functions elsewhere.
#include "compiler/emit/emitter.h"

static bool is_wide(const IrcType *type) { return type->width > 64; }
static bool has_spare_bits(const IrcType *type) {
  return irc_is_integer(type) && type->width != irc_container_width(type->width);
}

static void open_call(IrcEmitter *e, const IrcType *type, const char *operation) {
  irc_put(e->out, "irc_");
  irc_put(e->out, irc_integer_family(e, type));
  irc_put_char(e->out, '_');
  irc_put(e->out, operation);
  irc_put_char(e->out, '(');
}

void irc_open_mask(IrcEmitter *e, const IrcType *type) {
  if (has_spare_bits(type)) open_call(e, type, "mask");
}

void irc_close_mask(IrcEmitter *e, const IrcType *type) {
  if (has_spare_bits(type)) irc_putf(e->out, ", %u)", type->width);
}

// As an argument, in its own C type, with its sign copied through the spare bits if `is_signed`.
static void put_extended(IrcEmitter *e, const IrcValue *value, bool is_signed) {
  bool extends = is_signed && has_spare_bits(value->type);
  if (extends) open_call(e, value->type, "sext");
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
    if (has_spare_bits(value->type)) put_extended(e, value, true);
    else irc_put_operand(e, value);
  }
}

static void put_number(IrcEmitter *e, const IrcValue *value, bool is_signed) {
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
  if (!OPERATIONS[id].symbol || is_wide(type)) return false;
  if (OPERATIONS[id].flags & BITWISE) return true;
  if (OPERATIONS[id].flags & SHIFTS &&
      (!irc_match_int(operands.items[1], &amount) || amount < 0 || amount >= type->width))
    return false;
  return irc_is_integer(type) && type->width > 16;
}

// Booleans read better with the logical operators, and some compilers warn about the others.
static const char *logical_operator(unsigned id) {
  return id == IRC_OP_ARITH_ANDI ? " && " : id == IRC_OP_ARITH_ORI ? " || " : " != ";
}

static bool put_with_operator(IrcEmitter *e, unsigned id, const IrcValue *lhs, const IrcValue *rhs) {
  bool is_logical = lhs->type->width == 1;
  if (is_logical && id == IRC_OP_ARITH_XORI && irc_is_int_constant(rhs, -1)) {
    irc_put_char(e->out, '!');
    irc_put_operand(e, lhs);
    return true;
  }

  // An int may have only 16 bits.
  bool is_int_arithmetic = irc_is_c_int(lhs) && irc_is_c_int(rhs) && !(OPERATIONS[id].flags & BITWISE);
  if (is_int_arithmetic && irc_container_width(lhs->type->width) == 32) irc_put(e->out, "(uint32_t)");
  irc_put_operand(e, lhs);
  irc_put(e->out, is_logical ? logical_operator(id) : OPERATIONS[id].symbol);
  (OPERATIONS[id].flags & SHIFTS ? irc_put_signed_operand : irc_put_operand)(e, rhs);
  return true;
}

// For a wide type with spare bits, the runtime extends both operands: pcc miscompiles two such calls side by side.
static bool extends_in_runtime(const IrcType *type) { return is_wide(type) && has_spare_bits(type); }

// `a, b, width)`
static void finish_call_with_width(IrcEmitter *e, const IrcValue *lhs, const IrcValue *rhs) {
  irc_put_c_value(e, lhs);
  irc_put(e->out, ", ");
  irc_put_c_value(e, rhs);
  irc_putf(e->out, ", %u)", lhs->type->width);
}

bool irc_put_integer_arithmetic(IrcEmitter *e, unsigned id, IrcValues operands) {
  const IrcType *type = operands.items[0]->type;
  unsigned flags = OPERATIONS[id].flags;
  bool is_masked = flags & OVERFLOWS && has_spare_bits(type), needs_parentheses = false;
  if (is_masked) irc_open_mask(e, type);
  if (can_use_operator(id, operands)) {
    needs_parentheses = put_with_operator(e, id, operands.items[0], operands.items[1]);
  } else if (flags & SIGNED && operands.count == 2 && extends_in_runtime(type)) {
    open_call(e, type, "with_signs");
    irc_putf(e->out, "irc_%s_%s, ", irc_integer_family(e, type), OPERATIONS[id].function);
    finish_call_with_width(e, operands.items[0], operands.items[1]);
  } else {
    open_call(e, type, OPERATIONS[id].function);
    for (size_t i = 0; i < operands.count; i++) {
      if (i) irc_put(e->out, ", ");
      put_extended(e, operands.items[i], flags & (i ? SIGNED_RHS : SIGNED_LHS));
    }
    if (flags & TAKES_WIDTH && irc_is_index(type)) irc_put(e->out, ", IRC_INDEX_BITS");
    else if (flags & TAKES_WIDTH) irc_putf(e->out, ", %u", type->width);
    irc_put_char(e->out, ')');
  }
  if (is_masked) irc_close_mask(e, type);
  return needs_parentheses && !is_masked;
}

static bool put_arithmetic(IrcEmitter *e, const IrcOp *op) {
  return irc_put_integer_arithmetic(e, op->id, irc_operands(op));
}

bool irc_put_comparison(IrcEmitter *e, int64_t predicate, const IrcValue *lhs, const IrcValue *rhs) {
  static const char *const symbols[] = {" == ", " != ", " < ", " <= ", " > ", " >= ", " < ", " <= ", " > ", " >= "};
  bool is_signed = predicate >= IRC_CMPI_SLT && predicate <= IRC_CMPI_SGE;
  if (is_wide(lhs->type)) {
    if (is_signed && extends_in_runtime(lhs->type)) {
      open_call(e, lhs->type, "cmp_with_signs");
      finish_call_with_width(e, lhs, rhs);
    } else {
      irc_putf(e->out, "irc_%s_%s", irc_integer_family(e, lhs->type), is_signed ? "cmps" : "cmpu");
      irc_put_arguments(e, IRC_VALUES((IrcValue *)lhs, (IrcValue *)rhs));
    }
    irc_putf(e->out, "%s0", symbols[predicate]);
    return true;
  }
  is_signed = is_signed || (predicate <= IRC_CMPI_NE && irc_is_index(lhs->type));
  put_number(e, lhs, is_signed);
  irc_put(e->out, symbols[predicate]);
  put_number(e, rhs, is_signed);
  return true;
}

static bool put_cmpi(IrcEmitter *e, const IrcOp *op) {
  return irc_put_comparison(e, irc_arith_cmpi_predicate(op), op->operands[0], op->operands[1]);
}

static void put_wide_to_wide(IrcEmitter *e, const IrcValue *value, const IrcType *type, bool is_signed) {
  uint32_t from = irc_container_width(value->type->width), to = irc_container_width(type->width);
  if (from == to) {
    put_extended(e, value, is_signed);
    return;
  }
  const char *family = irc_integer_family(e, value->type),
             *definition = irc_format(&e->ctx->scratch, "IRC_WIDE_RESIZE(%u, %u)\n", to, from);
  open_call(e, type, irc_format(&e->ctx->scratch, "from_%s", family));
  if (irc_is_first_use(e, definition)) irc_put(&e->constants, definition);
  put_extended(e, value, is_signed);
  irc_put(e->out, is_signed ? ", true)" : ", false)");
}

// A cast to bool would not truncate.
static void put_cast_to_container(IrcEmitter *e, const IrcType *type) {
  irc_put_char(e->out, '(');
  irc_put(e->out,
          irc_value_c_type(e, irc_is_index(type) ? type : irc_integer_type(e->ctx, irc_container_width(type->width))));
  irc_put_char(e->out, ')');
}

static bool put_resize(IrcEmitter *e, const IrcOp *op) {
  const IrcValue *value = op->operands[0];
  const IrcType *type = irc_result(op)->type;
  bool is_signed = op->id == IRC_OP_ARITH_EXTSI || op->id == IRC_OP_ARITH_INDEX_CAST;
  if (op->id != IRC_OP_ARITH_EXTUI) irc_open_mask(e, type);
  if (!is_wide(type)) put_cast_to_container(e, type);
  if (is_wide(value->type) && is_wide(type)) {
    put_wide_to_wide(e, value, type, is_signed);
  } else if (is_wide(value->type)) {
    open_call(e, value->type, "to_u64");
    irc_put_c_value(e, value);
    irc_put_char(e->out, ')');
  } else {
    if (is_wide(type)) open_call(e, type, is_signed ? "from_i64" : "from_u64");
    put_number(e, value, is_signed);
    if (is_wide(type)) irc_put_char(e->out, ')');
  }
  if (op->id != IRC_OP_ARITH_EXTUI) irc_close_mask(e, type);
  return false;
}

static bool put_to_float(IrcEmitter *e, const IrcOp *op) {
  const IrcValue *value = op->operands[0];
  bool is_signed = op->id == IRC_OP_ARITH_SITOFP;
  irc_putf(e->out, "(%s)", irc_value_c_type(e, irc_result(op)->type));
  if (is_wide(value->type)) {
    open_call(e, value->type, "to_float");
    put_extended(e, value, is_signed);
    irc_putf(e->out, ", %s, %u)", is_signed ? "true" : "false", irc_result(op)->type->format->precision);
  } else {
    put_number(e, value, is_signed);
  }
  return false;
}

static bool put_from_float(IrcEmitter *e, const IrcOp *op) {
  const IrcType *type = irc_result(op)->type;
  irc_open_mask(e, type);
  // The general functions take a double, which halves the lanes of a vectorised loop.
  bool fits_i32 = type->width > 1 && type->width + (op->id == IRC_OP_ARITH_FPTOUI) <= 32;
  if (fits_i32 && op->operands[0]->type->width == 32)
    irc_putf(e->out, "(%s)irc_f32_to_i32(", irc_value_c_type(e, type));
  else open_call(e, type, op->id == IRC_OP_ARITH_FPTOSI ? "fptosi" : "fptoui");
  irc_put_c_value(e, op->operands[0]);
  irc_put_char(e->out, ')');
  irc_close_mask(e, type);
  return false;
}

static IrcPutExpression *const WRITERS[IRC_OP_COUNT] = {
    [IRC_OP_ARITH_CMPI] = put_cmpi,         [IRC_OP_ARITH_EXTSI] = put_resize,
    [IRC_OP_ARITH_EXTUI] = put_resize,      [IRC_OP_ARITH_TRUNCI] = put_resize,
    [IRC_OP_ARITH_INDEX_CAST] = put_resize, [IRC_OP_ARITH_INDEX_CASTUI] = put_resize,
    [IRC_OP_ARITH_SITOFP] = put_to_float,   [IRC_OP_ARITH_UITOFP] = put_to_float,
    [IRC_OP_ARITH_FPTOSI] = put_from_float, [IRC_OP_ARITH_FPTOUI] = put_from_float,
};

IrcPutExpression *irc_integer_writer(const IrcOp *op) {
  return OPERATIONS[op->id].function ? put_arithmetic : WRITERS[op->id];
}
