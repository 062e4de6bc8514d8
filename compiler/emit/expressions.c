// Values as C expressions: variables, constants, addresses and loads.
#include "compiler/emit/emitter.h"

bool irc_put_c_value(IrcEmitter *e, const IrcValue *value) {
  const IrcVariable *variable = irc_variable(value);
  if (variable->is_inlined) return irc_expression_writer(value->owner.op)(e, value->owner.op);
  irc_put(e->out, variable->text ? variable->text : "");
  return false;
}

void irc_enclose(IrcEmitter *e, size_t start, bool is_needed) {
  if (!is_needed) return;
  irc_put(e->out, "()");
  memmove(e->out->data + start + 1, e->out->data + start, e->out->length - start - 2);
  e->out->data[start] = '(';
}

const char *irc_take_back(IrcEmitter *e, size_t start) {
  const char *text = irc_str_copy(&e->function_arena, irc_str_from(irc_text_str(e->out), start)).data;
  e->out->length = start;
  return text;
}

void irc_put_operand(IrcEmitter *e, const IrcValue *value) {
  size_t start = e->out->length;
  irc_enclose(e, start, irc_put_c_value(e, value));
}

void irc_put_arguments(IrcEmitter *e, IrcValues values) {
  irc_put_char(e->out, '(');
  for (size_t i = 0; i < values.count; i++) {
    const IrcOp *string = irc_defined_by(values.items[i], IRC_OP_LOW_STRING);
    if (i) irc_put(e->out, ", ");
    if (string) irc_put_string_literal(e, string->attrs[IRC_LOW_STRING_TEXT]);
    else irc_put_c_value(e, values.items[i]);
  }
  irc_put_char(e->out, ')');
}

// Overflow in a subscript is undefined anyway, so there such an op can be C's own operator.
static const char *subscript_operator(const IrcOp *op) {
  const char *symbol = op->id == IRC_OP_ARITH_ADDI   ? " + "
                       : op->id == IRC_OP_ARITH_SUBI ? " - "
                       : op->id == IRC_OP_ARITH_MULI ? " * "
                                                     : NULL;
  if (!symbol || !(irc_arith_addi_overflow_flags(op) & IRC_OVERFLOW_NSW)) return NULL;
  return irc_constant_of(op->operands[0]) && irc_constant_of(op->operands[1]) ? NULL : symbol;
}

bool irc_is_subscript_offset(const IrcOp *op) {
  if (!subscript_operator(op) || !op->operands[0]->is_argument || !irc_constant_of(op->operands[1]) ||
      !irc_is_index(irc_result(op)->type))
    return false;
  IRC_FOR_USES(use, irc_result(op)) {
    if (!irc_has_trait(use->user, IRC_TRAIT_ACCESS) || irc_use_index(use) == 0) return false;
  }
  return true;
}

// Small constants are ints to C, and so is what only chooses among them or combines their bits.
bool irc_is_c_int(const IrcValue *value) {
  if (!irc_variable(value)->is_inlined) return false;
  const IrcOp *op = value->owner.op;
  switch (op->id) {
    case IRC_OP_ARITH_CONSTANT: return true;
    case IRC_OP_ARITH_SELECT: return irc_is_c_int(op->operands[1]) && irc_is_c_int(op->operands[2]);
    case IRC_OP_ARITH_ANDI:
    case IRC_OP_ARITH_ORI:
    case IRC_OP_ARITH_XORI: return irc_is_c_int(op->operands[0]) && irc_is_c_int(op->operands[1]);
    default: return false;
  }
}

static void put_subscript_part(IrcEmitter *e, const IrcValue *value, bool is_factor) {
  const IrcOp *op = irc_variable(value)->is_inlined ? value->owner.op : NULL;
  const char *symbol = op ? subscript_operator(op) : NULL;
  size_t start = e->out->length;
  if (!symbol) {
    if (irc_is_c_int(value) && !irc_constant_of(value)) irc_put(e->out, "(irc_index)");
    irc_put_operand(e, value);
    return;
  }
  put_subscript_part(e, op->operands[0], op->id == IRC_OP_ARITH_MULI);
  irc_put(e->out, symbol);
  put_subscript_part(e, op->operands[1], true);
  irc_enclose(e, start, is_factor && op->id != IRC_OP_ARITH_MULI);
}

// Constant terms are gathered at the end, and wrap, since they may be on a path that never runs.
// Returns whether it wrote more than one name or number.
static bool put_subscript(IrcEmitter *e, IrcValues terms) {
  size_t start = e->out->length;
  int64_t constant = 0, index, stride;
  for (size_t i = 0; i < terms.count; i += 2) {
    bool knows_index = irc_match_int(terms.items[i], &index), knows_stride = irc_match_int(terms.items[i + 1], &stride);
    if (knows_index && knows_stride) {
      constant = (int64_t)((uint64_t)constant + (uint64_t)index * (uint64_t)stride);
      continue;
    }
    bool has_index = !knows_index || index != 1, has_stride = !knows_stride || stride != 1 || !has_index;
    if (e->out->length > start) irc_put(e->out, " + ");
    if (has_index) put_subscript_part(e, terms.items[i], has_stride);
    if (has_index && has_stride) irc_put(e->out, " * ");
    if (has_stride) put_subscript_part(e, terms.items[i + 1], has_index);
  }
  bool has_variables = e->out->length > start;
  if (has_variables && constant) irc_put(e->out, " + ");
  if (constant || !has_variables) irc_put_signed_constant(e->out, constant);
  return has_variables || constant < 0;
}

static const char *accessor_family(IrcEmitter *e, const IrcType *type) {
  if (irc_is_narrow_float(type) || (type->signedness == IRC_UNSIGNED && type->width <= 64))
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
  irc_enclose(e, start, put_subscript(e, terms) && (terms.count > 2 || irc_variable(terms.items[0])->is_inlined));
  return true;
}

// The last term with a stride of one whose index is a sum that wraps, or the number of terms.
static size_t wrapping_term(IrcValues terms) {
  for (size_t i = terms.count; i; i -= 2) {
    const IrcOp *op = irc_defining_op(terms.items[i - 2]);
    if (op && (op->id == IRC_OP_ARITH_ADDI || op->id == IRC_OP_ARITH_SUBI) &&
        irc_is_int_constant(terms.items[i - 1], 1) &&
        !(irc_variable(irc_result(op))->is_inlined && subscript_operator(op)))
      return i - 2;
  }
  return terms.count;
}

// gcc takes a signed sum with a part that wraps to jump about, and gathers it. So that part is the whole subscript.
void irc_put_access(IrcEmitter *e, const char *verb, const IrcValue *base, IrcValues terms) {
  size_t alone = wrapping_term(terms);
  IrcValues others = {0};
  for (size_t i = 0; alone < terms.count && i < terms.count; i++)
    if (i / 2 != alone / 2) IRC_PUSH(&e->ctx->scratch, &others, terms.items[i]);
  irc_put(e->out, verb);
  irc_put(e->out, accessor_family(e, irc_pointee(base->type)));
  irc_put_char(e->out, '(');
  put_address(e, base, others);
  irc_put(e->out, ", ");
  put_subscript(e, others.count ? IRC_VALUES(terms.items[alone], terms.items[alone + 1]) : terms);
}

static void put_cast_to(IrcEmitter *e, const IrcType *type) { irc_putf(e->out, "(%s)", irc_value_c_type(e, type)); }

// A host or a view may have left anything above an odd width.
static bool put_load(IrcEmitter *e, const IrcOp *op) {
  const IrcType *type = irc_result(op)->type;
  if (irc_is_low_ptr(type)) put_cast_to(e, type);
  irc_open_mask(e, type);
  irc_put_access(e, "irc_load_", irc_low_load_base(op), irc_low_load_terms(op));
  irc_put_char(e->out, ')');
  irc_close_mask(e, type);
  return false;
}

void irc_put_lanes_access(IrcEmitter *e, const IrcOp *op) {
  bool stores = op->id == IRC_OP_LOW_STORE_LANES;
  const IrcValue *count = stores ? irc_low_store_lanes_count(op) : irc_low_load_lanes_count(op);
  const IrcValue *lanes = stores ? irc_low_store_lanes_value(op) : irc_low_load_lanes_others(op);
  irc_putf(e->out, "%s_%s%s(", irc_value_c_type(e, (stores ? lanes : irc_result(op))->type), stores ? "store" : "load",
           count ? "_first" : "");
  irc_put_c_value(e, op->operands[stores]);
  irc_put(e->out, ", ");
  put_subscript(e, irc_segment(op, stores + 1u));
  const IrcValue *rest[] = {count, lanes};
  for (size_t i = 0; i < IRC_COUNT(rest); i++) {
    if (!rest[i]) continue;
    irc_put(e->out, ", ");
    irc_put_c_value(e, rest[i]);
  }
  irc_put_char(e->out, ')');
}

static bool put_load_lanes(IrcEmitter *e, const IrcOp *op) {
  irc_put_lanes_access(e, op);
  return false;
}

static bool put_element(IrcEmitter *e, const IrcOp *op) {
  return put_address(e, irc_low_element_base(op), irc_low_element_terms(op));
}

static bool put_member(IrcEmitter *e, const IrcOp *op) {
  const IrcValue *base = irc_low_member_base(op);
  irc_put_char(e->out, '&');
  size_t start = e->out->length;
  irc_put_c_value(e, base);
  irc_enclose(e, start, irc_variable(base)->is_inlined);
  irc_putf(e->out, "->%s", irc_part_member(e->ctx, irc_pointee(base->type), (size_t)irc_low_member_position(op)));
  return false;
}

static bool put_cast(IrcEmitter *e, const IrcOp *op) {
  const IrcValue *source = irc_low_cast_source(op);
  const IrcType *type = irc_result(op)->type;
  if (irc_is_integer(type) || type == source->type) return irc_put_c_value(e, source);
  put_cast_to(e, type);
  if (!irc_is_low_ptr(type) || !irc_is_low_ptr(source->type))
    irc_put(e->out, irc_is_index(source->type) ? "(uintptr_t)(irc_uindex)" : "(uintptr_t)");
  irc_put_operand(e, source);
  return false;
}

static bool put_size_of(IrcEmitter *e, const IrcOp *op) {
  irc_putf(e->out, "(irc_index)sizeof(%s)", irc_memory_c_type(e, irc_low_size_of_type(op)));
  return false;
}

// The runtime declares these with their own type, so they need no cast.
static bool points_to_words(const IrcType *type) { return irc_is_low_ptr(type) && irc_is_low_word(irc_pointee(type)); }

static bool put_address_of(IrcEmitter *e, const IrcOp *op) {
  const IrcOp *symbol = irc_lookup_symbol(e->ctx, op, irc_low_address_of_name(op));
  if (!points_to_words(irc_result(op)->type) || !irc_holds_words(symbol) || irc_low_global_constant(symbol))
    put_cast_to(e, irc_result(op)->type);
  if (symbol->id == IRC_OP_LOW_GLOBAL) irc_put_global_address(e, symbol);
  else irc_put(e->out, irc_symbol_c_name(e, symbol));
  return false;
}

static bool put_string(IrcEmitter *e, const IrcOp *op) {
  put_cast_to(e, irc_result(op)->type);
  irc_put_string_literal(e, op->attrs[IRC_LOW_STRING_TEXT]);
  return false;
}

void irc_put_runtime_call(IrcEmitter *e, const IrcOp *op) {
  if (op->result_count == 1 && irc_is_low_ptr(irc_result(op)->type) && irc_result(op)->first_use &&
      !points_to_words(irc_result(op)->type))
    put_cast_to(e, irc_result(op)->type);
  irc_put_str(e->out, irc_low_call_function(op));
  irc_put_arguments(e, irc_operands(op));
}

// The functions on a vector or a piece are defined with its type.
static bool put_apply(IrcEmitter *e, const IrcOp *op) {
  if (irc_has_lanes(irc_result(op)->type)) irc_value_c_type(e, irc_result(op)->type);
  irc_put_runtime_call(e, op);
  return false;
}

static bool put_constant(IrcEmitter *e, const IrcOp *op) { return irc_put_constant(e, irc_arith_constant_value(op)); }

static bool put_select(IrcEmitter *e, const IrcOp *op) {
  for (size_t i = 0; i < op->operand_count; i++) {
    if (i) irc_put(e->out, i == 1 ? " ? " : " : ");
    irc_put_operand(e, op->operands[i]);
  }
  return true;
}

IrcPutExpression *irc_expression_writer(const IrcOp *op) {
  static IrcPutExpression *const writers[IRC_OP_COUNT] = {
      [IRC_OP_ARITH_CONSTANT] = put_constant, [IRC_OP_ARITH_SELECT] = put_select,
      [IRC_OP_LOW_LOAD] = put_load,           [IRC_OP_LOW_ELEMENT] = put_element,
      [IRC_OP_LOW_MEMBER] = put_member,       [IRC_OP_LOW_CAST] = put_cast,
      [IRC_OP_LOW_SIZE_OF] = put_size_of,     [IRC_OP_LOW_ADDRESS_OF] = put_address_of,
      [IRC_OP_LOW_STRING] = put_string,       [IRC_OP_LOW_APPLY] = put_apply,
      [IRC_OP_LOW_READ] = put_apply,          [IRC_OP_LOW_LOAD_LANES] = put_load_lanes,
  };
  if (op->result_count != 1 || irc_is_memref(irc_result(op)->type) || irc_is_tensor(irc_result(op)->type)) return NULL;
  IrcPutExpression *writer = writers[op->id] ? writers[op->id] : irc_integer_writer(op);
  return writer ? writer : irc_float_writer(op);
}
