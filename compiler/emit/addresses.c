// Addresses and accesses. A subscript is a sum of terms, each an index times a stride.
#include "compiler/emit/emitter.h"

// The low dialect lists indices and strides in turn.
static size_t term_count(IrcValues terms) { return terms.count / 2; }
static IrcValue *index_of(IrcValues terms, size_t term) { return terms.items[2 * term]; }
static IrcValue *stride_of(IrcValues terms, size_t term) { return terms.items[2 * term + 1]; }

// Overflow in a subscript is undefined anyway, so there such an op can be C's own operator.
static const char *subscript_operator(const IrcOp *op) {
  const char *symbol = op->id == IRC_OP_ARITH_ADDI   ? " + "
                       : op->id == IRC_OP_ARITH_SUBI ? " - "
                       : op->id == IRC_OP_ARITH_MULI ? " * "
                                                     : NULL;
  if (!symbol || !(irc_arith_addi_overflow_flags(op) & IRC_OVERFLOW_NSW)) return NULL;
  return irc_constant_of(irc_lhs(op)) && irc_constant_of(irc_rhs(op)) ? NULL : symbol;
}

bool irc_is_subscript_offset(const IrcOp *op) {
  if (!subscript_operator(op) || !irc_lhs(op)->is_argument || !irc_constant_of(irc_rhs(op)) ||
      !irc_is_index(irc_result(op)->type))
    return false;

  // An access has its base first, or for a store the value; neither is a subscript.
  IRC_FOR_USES(use, irc_result(op)) {
    if (!irc_has_trait(use->user, IRC_TRAIT_ACCESS) || irc_use_index(use) == 0) return false;
  }
  return true;
}

static void put_subscript_part(IrcEmitter *e, const IrcValue *value, bool is_factor) {
  const IrcOp *op = irc_inlined_op(value);
  const char *symbol = op ? subscript_operator(op) : NULL;
  size_t start = e->out->length;
  if (!symbol) {
    if (irc_is_c_int(value) && !irc_constant_of(value)) irc_put(e->out, "(irc_index)");
    irc_put_operand(e, value);
    return;
  }

  put_subscript_part(e, irc_lhs(op), op->id == IRC_OP_ARITH_MULI);
  irc_put(e->out, symbol);
  put_subscript_part(e, irc_rhs(op), true);
  irc_enclose(e, start, is_factor && op->id != IRC_OP_ARITH_MULI);
}

// A factor of one is left out, unless both are.
static void put_term(IrcEmitter *e, const IrcValue *index, const IrcValue *stride) {
  bool has_index = !irc_is_int_constant(index, 1), has_stride = !irc_is_int_constant(stride, 1) || !has_index;
  if (has_index) put_subscript_part(e, index, has_stride);
  if (has_index && has_stride) irc_put(e->out, " * ");
  if (has_stride) put_subscript_part(e, stride, has_index);
}

// Constant terms are gathered at the end, and wrap, since they may be on a path that never runs.
// Returns whether it wrote more than one name or number.
static bool put_subscript(IrcEmitter *e, IrcValues terms) {
  bool has_variables = false;
  int64_t constant = 0, index, stride;
  for (size_t i = 0; i < term_count(terms); i++) {
    if (irc_match_int(index_of(terms, i), &index) && irc_match_int(stride_of(terms, i), &stride)) {
      constant = (int64_t)((uint64_t)constant + (uint64_t)index * (uint64_t)stride);
      continue;
    }
    if (has_variables) irc_put(e->out, " + ");
    put_term(e, index_of(terms, i), stride_of(terms, i));
    has_variables = true;
  }

  if (has_variables && constant) irc_put(e->out, " + ");
  if (constant || !has_variables) irc_put_signed_constant(e->out, constant);
  return has_variables || constant < 0;
}

// What the runtime's functions that load and store the type are named after.
static const char *accessor_family(IrcEmitter *e, const IrcType *type) {
  if (irc_is_narrow_float(type) || (type->signedness == IRC_UNSIGNED && !irc_is_wide(type)))
    return irc_format(&e->ctx->scratch, "u%u", irc_container_width(type->width));
  if (irc_is_integer_or_index(type)) return irc_integer_family(e, type);
  if (irc_is_low_ptr(type)) return "pointer";
  if (irc_is_vector(type)) return irc_value_c_type(e, type) + strlen("irc_");
  return irc_type_c_name(e->ctx, type);
}

static bool put_address(IrcEmitter *e, const IrcValue *base, IrcValues terms) {
  if (!terms.count) return irc_put_c_value(e, base);

  irc_put_operand(e, base);
  irc_put(e->out, " + ");
  size_t start = e->out->length;
  irc_enclose(e, start, put_subscript(e, terms) && (term_count(terms) > 1 || irc_inlined_op(index_of(terms, 0))));
  return true;
}

static bool is_wrapping_sum(const IrcValue *index) {
  const IrcOp *op = irc_defining_op(index);
  if (!op || (op->id != IRC_OP_ARITH_ADDI && op->id != IRC_OP_ARITH_SUBI)) return false;
  return !irc_inlined_op(index) || !subscript_operator(op);
}

// The last term with a stride of one whose index is a sum that wraps, or the number of terms.
static size_t wrapping_term(IrcValues terms) {
  for (size_t i = term_count(terms); i--;)
    if (is_wrapping_sum(index_of(terms, i)) && irc_is_int_constant(stride_of(terms, i), 1)) return i;
  return term_count(terms);
}

// gcc cannot tell the stride of a signed sum that has a part which wraps, and vectorises the access as a gather. So
// that part is the whole subscript, and the other terms are added to the base.
void irc_put_access(IrcEmitter *e, const char *verb, const IrcValue *base, IrcValues terms) {
  IrcValues in_base = {0}, in_subscript = {0};
  size_t wrapping = wrapping_term(terms);
  for (size_t i = 0; i < term_count(terms); i++) {
    IrcValues *list = wrapping < term_count(terms) && i != wrapping ? &in_base : &in_subscript;
    IRC_PUSH(&e->ctx->scratch, list, index_of(terms, i));
    IRC_PUSH(&e->ctx->scratch, list, stride_of(terms, i));
  }

  irc_put(e->out, verb);
  irc_put(e->out, accessor_family(e, irc_pointee(base->type)));
  irc_put_char(e->out, '(');
  put_address(e, base, in_base);
  irc_put(e->out, ", ");
  put_subscript(e, in_subscript);
}

// A host or a view may have left anything above an odd width.
bool irc_put_load(IrcEmitter *e, const IrcOp *op) {
  const IrcType *type = irc_result(op)->type;
  if (irc_is_low_ptr(type)) irc_put_cast_to(e, type);
  irc_open_mask(e, type);
  irc_put_access(e, "irc_load_", irc_low_load_base(op), irc_low_load_terms(op));
  irc_put_char(e->out, ')');
  irc_close_mask(e, type);
  return false;
}

static void put_optional_argument(IrcEmitter *e, const IrcValue *value) {
  if (!value) return;
  irc_put(e->out, ", ");
  irc_put_c_value(e, value);
}

// For a low.load_lanes or a low.store_lanes: `T_load(base, at)`, or `T_store_first(base, at, count, lanes)`.
bool irc_put_lanes_access(IrcEmitter *e, const IrcOp *op) {
  bool stores = op->id == IRC_OP_LOW_STORE_LANES;
  const IrcValue *count = stores ? irc_low_store_lanes_count(op) : irc_low_load_lanes_count(op);
  const IrcValue *lanes = stores ? irc_low_store_lanes_value(op) : irc_low_load_lanes_others(op);
  const char *type = irc_value_c_type(e, (stores ? lanes : irc_result(op))->type);

  irc_putf(e->out, "%s_%s%s(", type, stores ? "store" : "load", count ? "_first" : "");
  irc_put_c_value(e, stores ? irc_low_store_lanes_base(op) : irc_low_load_lanes_base(op));
  irc_put(e->out, ", ");
  put_subscript(e, stores ? irc_low_store_lanes_terms(op) : irc_low_load_lanes_terms(op));
  put_optional_argument(e, count);
  put_optional_argument(e, lanes);
  irc_put_char(e->out, ')');
  return false;
}

bool irc_put_element(IrcEmitter *e, const IrcOp *op) {
  return put_address(e, irc_low_element_base(op), irc_low_element_terms(op));
}

bool irc_put_member(IrcEmitter *e, const IrcOp *op) {
  const IrcValue *base = irc_low_member_base(op);
  irc_put_char(e->out, '&');
  size_t start = e->out->length;
  irc_put_c_value(e, base);
  irc_enclose(e, start, irc_variable(base)->is_inlined);
  irc_putf(e->out, "->%s", irc_part_member(e->ctx, irc_pointee(base->type), (size_t)irc_low_member_position(op)));
  return false;
}
