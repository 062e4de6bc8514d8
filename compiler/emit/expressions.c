// Values as C expressions: variables, constants, casts, and calls of the runtime.
#include "compiler/emit/emitter.h"

bool irc_put_c_value(IrcEmitter *e, const IrcValue *value) {
  const IrcVariable *variable = irc_variable(value);
  if (variable->is_inlined) return irc_expression_writer(value->owner.op)(e, value->owner.op);
  irc_put(e->out, variable->text ? variable->text : "");
  return false;
}

void irc_enclose(IrcEmitter *e, size_t start, bool is_needed) {
  if (!is_needed) return;

  // That makes room for both. The text then moves up by one, over the first.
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

// Small constants are ints to C, and so is what only chooses among them or combines their bits.
bool irc_is_c_int(const IrcValue *value) {
  const IrcOp *op = irc_inlined_op(value);
  if (!op) return false;

  switch (op->id) {
    case IRC_OP_ARITH_CONSTANT: return true;
    case IRC_OP_ARITH_SELECT:
      return irc_is_c_int(irc_arith_select_true_value(op)) && irc_is_c_int(irc_arith_select_false_value(op));
    case IRC_OP_ARITH_ANDI:
    case IRC_OP_ARITH_ORI:
    case IRC_OP_ARITH_XORI: return irc_is_c_int(irc_lhs(op)) && irc_is_c_int(irc_rhs(op));
    default: return false;
  }
}

void irc_put_cast_to(IrcEmitter *e, const IrcType *type) { irc_putf(e->out, "(%s)", irc_value_c_type(e, type)); }

static bool put_cast(IrcEmitter *e, const IrcOp *op) {
  const IrcValue *source = irc_low_cast_source(op);
  const IrcType *type = irc_result(op)->type;

  // Integers that differ only in signedness have one C type.
  if (irc_is_integer(type) || type == source->type) return irc_put_c_value(e, source);

  // Functions, data and numbers convert to each other through uintptr_t. An index must not extend its sign.
  irc_putf(e->out, "(%s%s)", irc_variable(irc_result(op))->points_to_const ? "const " : "", irc_value_c_type(e, type));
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
    irc_put_cast_to(e, irc_result(op)->type);
  if (symbol->id == IRC_OP_LOW_GLOBAL) irc_put_global_address(e, symbol);
  else irc_put(e->out, irc_symbol_c_name(e, symbol));
  return false;
}

static bool put_string(IrcEmitter *e, const IrcOp *op) {
  irc_put_cast_to(e, irc_result(op)->type);
  irc_put_string_literal(e, op->attrs[IRC_LOW_STRING_TEXT]);
  return false;
}

static void put_list(IrcEmitter *e, IrcValues values) {
  for (size_t i = 0; i < values.count; i++) {
    if (i) irc_put(e->out, ", ");
    irc_put_c_value(e, values.items[i]);
  }
}

// `(x, y, IRC_RECORD(record, .size = 1, .steps = {2, 3}))`
static void put_arguments_with_record(IrcEmitter *e, const IrcOp *call) {
  IRC_LIST(IrcStr) words = {0};
  for (IrcStr rest = irc_low_call_members(call); rest.length;) {
    IrcStr word = irc_str_split(&rest, ' ');
    IRC_PUSH(&e->ctx->scratch, &words, word);
  }

  size_t plain_count = call->operand_count - words.count;
  irc_put_char(e->out, '(');
  put_list(e, irc_values_slice(irc_operands(call), 0, plain_count));
  irc_put(e->out, plain_count ? ", IRC_RECORD(" : "IRC_RECORD(");
  irc_put_str(e->out, irc_low_call_record(call));

  for (size_t first = 0, end; first < words.count; first = end) {
    for (end = first + 1; end < words.count && irc_str_equals(words.items[end], words.items[first]);) end++;
    bool is_array = end - first > 1;
    irc_put(e->out, ", .");
    irc_put_str(e->out, words.items[first]);
    irc_put(e->out, is_array ? " = {" : " = ");
    put_list(e, irc_values_slice(irc_operands(call), plain_count + first, end - first));
    if (is_array) irc_put_char(e->out, '}');
  }
  irc_put(e->out, "))");
}

void irc_put_runtime_call(IrcEmitter *e, const IrcOp *op) {
  if (op->result_count == 1 && irc_is_low_ptr(irc_result(op)->type) && irc_result(op)->first_use &&
      !points_to_words(irc_result(op)->type))
    irc_put_cast_to(e, irc_result(op)->type);
  irc_put_str(e->out, irc_low_call_function(op));
  if (op->id == IRC_OP_LOW_CALL && op->attrs[IRC_LOW_CALL_RECORD]) put_arguments_with_record(e, op);
  else irc_put_arguments(e, irc_operands(op));
}

// The functions on a vector or a piece are defined with its type.
static bool put_apply(IrcEmitter *e, const IrcOp *op) {
  if (irc_has_lanes(irc_result(op)->type)) irc_value_c_type(e, irc_result(op)->type);
  irc_put_runtime_call(e, op);
  return false;
}

static bool put_constant(IrcEmitter *e, const IrcOp *op) { return irc_put_constant(e, irc_arith_constant_value(op)); }

static bool put_select(IrcEmitter *e, const IrcOp *op) {
  irc_put_operand(e, irc_arith_select_condition(op));
  irc_put(e->out, " ? ");
  irc_put_operand(e, irc_arith_select_true_value(op));
  irc_put(e->out, " : ");
  irc_put_operand(e, irc_arith_select_false_value(op));
  return true;
}

IrcPutExpression *irc_expression_writer(const IrcOp *op) {
  static IrcPutExpression *const writers[IRC_OP_COUNT] = {
      [IRC_OP_ARITH_CONSTANT] = put_constant, [IRC_OP_ARITH_SELECT] = put_select,
      [IRC_OP_LOW_LOAD] = irc_put_load,       [IRC_OP_LOW_ELEMENT] = irc_put_element,
      [IRC_OP_LOW_MEMBER] = irc_put_member,   [IRC_OP_LOW_CAST] = put_cast,
      [IRC_OP_LOW_SIZE_OF] = put_size_of,     [IRC_OP_LOW_ADDRESS_OF] = put_address_of,
      [IRC_OP_LOW_STRING] = put_string,       [IRC_OP_LOW_APPLY] = put_apply,
      [IRC_OP_LOW_READ] = put_apply,          [IRC_OP_LOW_LOAD_LANES] = irc_put_lanes_access,
  };

  if (op->result_count != 1 || irc_is_memref(irc_result(op)->type) || irc_is_tensor(irc_result(op)->type)) return NULL;
  IrcPutExpression *writer = writers[op->id] ? writers[op->id] : irc_integer_writer(op);
  return writer ? writer : irc_float_writer(op);
}
