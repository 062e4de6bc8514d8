#include "compiler/dialect/low/low.h"

#include "compiler/dialect/arith/fold.h"
#include "compiler/dialect/builtin/directives.h"
#include "compiler/dialect/low/records.h"
#include "compiler/ir/symbol.h"

const IrcType *irc_derive_pointee(IrcContext *ctx, const IrcType *source) {
  (void)ctx;
  return irc_is_low_ptr(source) ? irc_pointee(source) : NULL;
}

// The name is written into the C as it is.
bool irc_is_runtime_name_attr(const IrcAttr *attr) {
  for (size_t i = 0; i < attr->bytes.length; i++)
    if (!irc_is_word_char(attr->bytes.data[i])) return false;
  return attr->kind == IRC_ATTR_STRING && irc_str_starts_with(attr->bytes, "irc_");
}

// [%i * %stride + %j * %one]
void irc_parse_terms(IrcParser *p, IrcOpDraft *op, const IrcSlot *slots) {
  irc_expect(p, "[");
  for (size_t i = 0; !irc_accept(p, "]"); i++) {
    if (i) irc_expect(p, i % 2 ? "*" : "+");
    irc_add_operand(p, op, slots[0].index, irc_parse_operand(p));
  }
}

void irc_print_terms(IrcPrinter *p, const IrcOp *op, const IrcSlot *slots) {
  IrcValues terms = irc_segment(op, slots[0].index);
  irc_put_char(p->text, '[');
  for (size_t i = 0; i < terms.count; i++) {
    if (i) irc_print_literal(p, i % 2 ? "*" : "+");
    irc_print_value(p, terms.items[i]);
  }
  irc_put_char(p->text, ']');
}

static const IrcType *element_type(const IrcOp *op) {
  return irc_pointee(op->operands[op->def->operand_count - 2]->type);
}

IrcStatus irc_low_element_verify(IrcContext *ctx, const IrcOp *op) {
  if (element_type(op)->kind == IRC_TYPE_NONE) return irc_op_error(ctx, op, "needs a pointer with an element type");
  return irc_segment(op, op->def->operand_count - 1u).count % 2 ? irc_op_error(ctx, op, "needs a stride for each index")
                                                                : IRC_OK;
}

IrcStatus irc_low_access_verify(IrcContext *ctx, const IrcOp *op) {
  return irc_is_aggregate(element_type(op)) || irc_is_low_word(element_type(op))
             ? irc_op_error(ctx, op, "needs a pointer to a scalar")
             : irc_low_element_verify(ctx, op);
}

IrcFold irc_low_element_fold(const IrcFolder *folder, const IrcOp *op) {
  IrcInt index;
  for (size_t i = 1; i < op->operand_count; i += 2)
    if (!irc_operand_bits(folder, i, &index) || !irc_int_is_zero(index)) return irc_fold_none();
  return irc_fold_value(irc_low_element_base(op));
}

IrcStatus irc_low_member_verify(IrcContext *ctx, const IrcOp *op) {
  const IrcType *aggregate = irc_pointee(irc_low_member_base(op)->type);
  IrcTypes parts = irc_part_types(ctx, aggregate);
  size_t position = (size_t)irc_low_member_position(op);
  if (!irc_is_aggregate(aggregate) || position >= parts.count)
    return irc_op_error(ctx, op, "names no part of %s", irc_type_text(ctx, aggregate));
  return irc_expect_types(ctx, op, "its result", irc_results(op),
                          IRC_TYPES(irc_low_ptr_type(ctx, parts.items[position])));
}

static bool is_address(const IrcType *type) {
  return irc_is_low_ptr(type) || irc_is_function(type) || irc_is_index(type);
}

IrcStatus irc_low_cast_verify(IrcContext *ctx, const IrcOp *op) {
  const IrcType *from = op->operands[0]->type, *to = irc_result(op)->type;
  if ((is_address(from) && is_address(to)) || (irc_is_integer(from) && irc_is_integer(to) && from->width == to->width))
    return IRC_OK;
  return irc_op_error(ctx, op, "cannot cast %s to %s", irc_type_text(ctx, from), irc_type_text(ctx, to));
}

IrcFold irc_low_cast_fold(const IrcFolder *folder, const IrcOp *op) {
  IrcValue *source = irc_low_cast_source(op);
  const IrcOp *inner = irc_defined_by(source, IRC_OP_LOW_CAST);
  bool (*is_lossless)(const IrcType *type) = irc_is_integer(source->type) ? irc_is_integer : irc_is_low_ptr;
  (void)folder;
  if (inner && is_lossless(source->type) && is_lossless(inner->operands[0]->type) &&
      source->type != irc_result(op)->type)
    source = inner->operands[0];
  return irc_fold_value(source->type == irc_result(op)->type ? source : NULL);
}

IrcStatus irc_low_regroup_verify(IrcContext *ctx, const IrcOp *op) {
  IrcTypes from = irc_split_types(ctx, irc_types_of(ctx, irc_operands(op)));
  IrcTypes to = irc_split_types(ctx, irc_types_of(ctx, irc_results(op)));
  IRC_TRY(irc_expect_count(ctx, op, "as many scalars in its results as in its operands", to.count, from.count));
  for (size_t i = 0; i < from.count; i++)
    if (from.items[i] != to.items[i] && !(irc_is_low_ptr(from.items[i]) && irc_is_low_ptr(to.items[i])))
      return irc_op_error(ctx, op, "cannot make %s from %s", irc_type_text(ctx, to.items[i]),
                          irc_type_text(ctx, from.items[i]));
  return IRC_OK;
}

IrcStatus irc_low_local_verify(IrcContext *ctx, const IrcOp *op) {
  bool has_size = irc_low_local_count(op) >= 0 && irc_pointee(irc_result(op)->type)->kind != IRC_TYPE_NONE;
  return has_size ? IRC_OK : irc_op_error(ctx, op, "needs an element type and a count that is not negative");
}

static IrcStatus verify_words(IrcContext *ctx, const IrcOp *op, const IrcAttr *words) {
  if (words->kind != IRC_ATTR_ARRAY || !words->items.count || words->items.count != (size_t)irc_low_global_count(op))
    return irc_op_error(ctx, op, "needs an array with an item for each word");
  for (size_t i = 0; i < words->items.count; i++) {
    const IrcAttr *word = words->items.items[i];
    bool fits = word->kind == IRC_ATTR_SYMBOL    ? irc_lookup_symbol(ctx, op, word) != NULL
                : word->kind == IRC_ATTR_INTEGER ? word->type->width == 64
                                                 : word->kind == IRC_ATTR_STRING;
    if (!fits) return irc_op_error(ctx, op, "cannot hold %s in a word", irc_attr_text(ctx, word));
  }
  return IRC_OK;
}

IrcStatus irc_low_global_verify(IrcContext *ctx, const IrcOp *op) {
  const IrcAttr *value = irc_low_global_initial_value(op);
  if (irc_low_global_count(op) < 0) return irc_op_error(ctx, op, "needs a count that is not negative");
  if (irc_low_global_fallback(op)) {
    const IrcOp *own = irc_lookup_symbol(ctx, op, irc_low_global_fallback(op));
    if (!own || own->id != IRC_OP_LOW_GLOBAL) return irc_op_error(ctx, op, "needs a global as its fallback");
  }
  if (irc_low_global_records(op)) return irc_verify_records(ctx, op);
  if (value && irc_is_low_word(irc_low_global_element(op))) return verify_words(ctx, op, value);
  if (!value || value->kind == IRC_ATTR_UNIT) return IRC_OK;
  bool fits = value->kind == IRC_ATTR_DENSE && !value->items.count &&
              value->type->element == irc_low_global_element(op) &&
              irc_element_count(value->type) == irc_low_global_count(op);
  return fits ? IRC_OK : irc_op_error(ctx, op, "needs a dense initial value of its element type and count");
}

IrcStatus irc_low_address_of_verify(IrcContext *ctx, const IrcOp *op) {
  const IrcOp *symbol = irc_lookup_symbol(ctx, op, irc_low_address_of_name(op));
  const IrcType *type = irc_result(op)->type;
  bool fits = symbol && (irc_is_low_ptr(type) ? symbol->id == IRC_OP_LOW_GLOBAL
                                              : irc_is_function(type) && irc_has_trait(symbol, IRC_TRAIT_FUNCTION));
  return fits ? IRC_OK : irc_op_error(ctx, op, "needs a global for a pointer, or a function for a function value");
}

static IrcStatus verify_record(IrcContext *ctx, const IrcOp *op) {
  size_t count = 0;
  for (IrcStr rest = op->attrs[IRC_LOW_CALL_MEMBERS] ? irc_low_call_members(op) : irc_str(""); rest.length; count++) {
    IrcStr member = irc_str_split(&rest, ' ');
    bool is_word = member.length;
    for (size_t i = 0; i < member.length; i++)
      is_word = is_word && (member.data[i] == '_' || (member.data[i] >= 'a' && member.data[i] <= 'z'));
    if (!is_word) return irc_op_error(ctx, op, "has a member whose name is not a lower-case word");
  }

  if (count && count <= op->operand_count) return IRC_OK;
  return irc_op_error(ctx, op, "has a record, and so needs members, each with an argument");
}

IrcStatus irc_runtime_call_verify(IrcContext *ctx, const IrcOp *op) {
  if (op->id == IRC_OP_LOW_CALL && op->attrs[IRC_LOW_CALL_RECORD]) IRC_TRY(verify_record(ctx, op));
  if (op->result_count <= 1) return IRC_OK;
  if (op->id != IRC_OP_LOW_APPLY || !op->attrs[IRC_LOW_APPLY_RETURNS])
    return irc_op_error(ctx, op, "has several results, but no type that holds them");
  return irc_expect_types(ctx, op, "its results", irc_results(op), irc_part_types(ctx, irc_low_apply_returns(op)));
}

IrcStatus irc_low_routine_verify(IrcContext *ctx, const IrcOp *op) {
  IrcTypes updated = {0};
  for (size_t i = 0; i < op->operand_count; i++) {
    const IrcType *type = op->operands[i]->type;
    bool is_output = i >= irc_low_routine_arguments(op).count;
    bool is_array = irc_is_ranked_tensor(type) || (irc_is_ranked_memref(type) && !type->layout);
    if (!is_array && (is_output || !irc_is_number(type)))
      return irc_op_error(ctx, op, "cannot pass %s as operand %zu", irc_type_text(ctx, type), i);
    if (is_output && irc_is_tensor(type)) IRC_PUSH(&ctx->scratch, &updated, type);
  }
  return irc_expect_types(ctx, op, "its results", irc_results(op), updated);
}

IrcStatus irc_low_call_indirect_verify(IrcContext *ctx, const IrcOp *op) {
  const IrcType *type = irc_low_call_indirect_callee(op)->type;
  IRC_TRY(irc_expect_types(ctx, op, "its arguments", irc_low_call_indirect_arguments(op),
                           irc_split_types(ctx, type->members)));
  return irc_expect_types(ctx, op, "its results", irc_results(op), irc_split_types(ctx, type->results));
}
