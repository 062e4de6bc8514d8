// Folds of the py and pyMem ops. An allocation that they leave unused is then removed like any other dead op.
#include "compiler/dialect/arith/fold.h"

#include "compiler/dialect/arith_ops.h"
#include "compiler/dialect/py/objects.h"
#include "compiler/ir/symbol.h"

static IrcFold constant(const IrcAttr *attr) { return (IrcFold){.constant = attr}; }
static IrcFold truth(const IrcFolder *folder, bool value) { return constant(irc_bool_attr(folder->ctx, value)); }

// The contents of a constant operand, if it is an attribute of that kind.
static const IrcAttr *known(const IrcFolder *folder, size_t operand, const IrcDialectAttrDef *def) {
  const IrcAttr *contents = irc_py_contents(folder->operands[operand]);
  return contents && contents->def == def ? contents : NULL;
}

static const IrcAttr *known_integer(const IrcFolder *folder, size_t operand) {
  const IrcAttr *contents = irc_py_contents(folder->operands[operand]);
  return irc_py_is_integer(contents) ? contents : NULL;
}

// SIZE_MAX if it is not constant.
static size_t known_position(const IrcFolder *folder) {
  return folder->operands[1] ? (size_t)irc_attr_int(folder->operands[1]) : SIZE_MAX;
}

// The condition, if `value` is a choice between True and False.
static IrcValue *boxed_condition(IrcContext *ctx, const IrcValue *value) {
  const IrcOp *select = irc_defined_by(value, IRC_OP_ARITH_SELECT);
  return select && irc_constant_of(select->operands[1]) == irc_py_bool_attr(ctx, true) &&
                 irc_constant_of(select->operands[2]) == irc_py_bool_attr(ctx, false)
             ? select->operands[0]
             : NULL;
}

IrcFold irc_py_type_of_fold(const IrcFolder *folder, const IrcOp *op) {
  const IrcOp *init = irc_py_init_of(op->operands[0]), *allocation = init ? irc_py_allocation_of(init) : NULL;
  if (allocation && allocation->operand_count) return irc_fold_value(allocation->operands[0]);
  if (allocation) return constant(irc_py_builtin(folder->ctx, "function"));
  if (boxed_condition(folder->ctx, op->operands[0])) return constant(irc_py_builtin(folder->ctx, "bool"));
  return constant(irc_py_class_of(folder->ctx, folder->operands[0]));
}

IrcFold irc_py_is_unbound_value_fold(const IrcFolder *folder, const IrcOp *op) {
  const IrcValue *value = op->operands[0];
  if (folder->operands[0]) return truth(folder, irc_attr_is_py_unbound(folder->operands[0]));
  bool is_bound = irc_py_init_of(value) || irc_defined_by(value, IRC_OP_PY_TYPE_OF) ||
                  irc_defined_by(value, IRC_OP_PY_TYPE_MRO) || irc_defined_by(value, IRC_OP_PY_TYPE_SLOTS) ||
                  boxed_condition(folder->ctx, value);
  return is_bound ? truth(folder, false) : irc_fold_none();
}

IrcFold irc_py_is_fold(const IrcFolder *folder, const IrcOp *op) {
  if (op->operands[0] == op->operands[1]) return truth(folder, true);
  if (!folder->operands[0] || !folder->operands[1]) return irc_fold_none();
  return truth(folder, folder->operands[0] == folder->operands[1]);
}

IrcFold irc_py_type_mro_fold(const IrcFolder *folder, const IrcOp *op) {
  (void)op;
  return constant(irc_py_mro_of(folder->ctx, folder->operands[0]));
}

IrcFold irc_py_type_slots_fold(const IrcFolder *folder, const IrcOp *op) {
  (void)op;
  return constant(irc_py_slot_names_of(folder->ctx, folder->operands[0]));
}

static const IrcAttr *fixed_slot(IrcContext *ctx, const IrcAttr *object, size_t slot) {
  return irc_py_fixed_contents(object) ? irc_py_initial_slot(ctx, object, slot) : NULL;
}

IrcFold irc_py_get_slot_fold(const IrcFolder *folder, const IrcOp *op) {
  (void)op;
  return constant(fixed_slot(folder->ctx, folder->operands[0], known_position(folder)));
}

IrcFold irc_py_mro_lookup_fold(const IrcFolder *folder, const IrcOp *op) {
  const IrcAttr *mro = known(folder, 0, &irc_py_tuple_attr_def), *found = irc_py_unbound_attr(folder->ctx);
  (void)op;
  for (size_t i = 0; mro && i < mro->items.count && irc_attr_is_py_unbound(found); i++)
    found = fixed_slot(folder->ctx, mro->items.items[i], known_position(folder));
  return constant(mro ? found : NULL);
}

IrcFold irc_py_tuple_len_fold(const IrcFolder *folder, const IrcOp *op) {
  const IrcAttr *tuple = known(folder, 0, &irc_py_tuple_attr_def);
  const IrcOp *init = irc_defined_by(op->operands[0], IRC_OP_PY_MEM_INIT_TUPLE);
  if (init) return irc_fold_int(folder, op, (int64_t)irc_py_mem_init_tuple_initializer(init).count);
  return tuple ? irc_fold_int(folder, op, (int64_t)tuple->items.count) : irc_fold_none();
}

IrcFold irc_py_tuple_get_item_fold(const IrcFolder *folder, const IrcOp *op) {
  const IrcAttr *tuple = known(folder, 0, &irc_py_tuple_attr_def);
  const IrcOp *init = irc_defined_by(op->operands[0], IRC_OP_PY_MEM_INIT_TUPLE);
  IrcValues elements = init ? irc_py_mem_init_tuple_initializer(init) : IRC_NO_VALUES;
  size_t position = known_position(folder);
  if (position < elements.count) return irc_fold_value(elements.items[position]);
  return constant(tuple && position < tuple->items.count ? tuple->items.items[position] : NULL);
}

IrcFold irc_py_tuple_contains_fold(const IrcFolder *folder, const IrcOp *op) {
  const IrcAttr *tuple = known(folder, 0, &irc_py_tuple_attr_def);
  (void)op;
  if (!tuple || !folder->operands[1]) return irc_fold_none();
  for (size_t i = 0; i < tuple->items.count; i++)
    if (tuple->items.items[i] == folder->operands[1]) return truth(folder, true);
  return truth(folder, false);
}

IrcFold irc_py_str_hash_fold(const IrcFolder *folder, const IrcOp *op) {
  const IrcAttr *string = known(folder, 0, &irc_py_str_attr_def);
  return string ? irc_fold_int(folder, op, irc_py_hash_bytes(string->bytes.data, string->bytes.length))
                : irc_fold_none();
}

IrcFold irc_py_str_equal_fold(const IrcFolder *folder, const IrcOp *op) {
  const IrcAttr *lhs = known(folder, 0, &irc_py_str_attr_def), *rhs = known(folder, 1, &irc_py_str_attr_def);
  (void)op;
  return lhs && rhs ? truth(folder, lhs == rhs) : irc_fold_none();
}

static int compare_decimals(IrcStr a, IrcStr b) {
  bool is_negative = a.data[0] == '-';
  int order = is_negative != (b.data[0] == '-') ? 1
              : a.length != b.length            ? (a.length < b.length ? -1 : 1)
                                                : irc_str_compare(a, b);
  return is_negative ? -order : order;
}

IrcFold irc_py_int_cmp_fold(const IrcFolder *folder, const IrcOp *op) {
  const IrcAttr *lhs = known_integer(folder, 0), *rhs = known_integer(folder, 1);
  if (!lhs || !rhs) return irc_fold_none();
  int order = compare_decimals(lhs->bytes, rhs->bytes);
  const bool by_predicate[] = {order == 0, order != 0, order < 0, order <= 0, order > 0, order >= 0};
  return truth(folder, by_predicate[irc_py_int_cmp_pred(op)]);
}

IrcFold irc_py_int_to_index_fold(const IrcFolder *folder, const IrcOp *op) {
  const IrcOp *init = irc_py_init_of(op->operands[0]);
  const IrcAttr *integer = known_integer(folder, 0);
  if (init && (init->id == IRC_OP_PY_MEM_INIT_INT_SIGNED || init->id == IRC_OP_PY_MEM_INIT_INT_UNSIGNED))
    return irc_fold_value(init->operands[1]);

  // The runtime sees to it that a large position does not wrap into range.
  if (!integer || (!irc_py_is_small_everywhere(integer) && irc_py_is_position(irc_result(op)))) return irc_fold_none();
  return irc_fold_int(folder, op, (int64_t)irc_py_low_bits(integer));
}

IrcFold irc_py_bool_to_i1_fold(const IrcFolder *folder, const IrcOp *op) {
  const IrcAttr *integer = known_integer(folder, 0);
  return integer ? truth(folder, !irc_str_is(integer->bytes, "0"))
                 : irc_fold_value(boxed_condition(folder->ctx, op->operands[0]));
}

IrcFold irc_py_float_to_f64_fold(const IrcFolder *folder, const IrcOp *op) {
  const IrcOp *init = irc_defined_by(op->operands[0], IRC_OP_PY_MEM_INIT_FLOAT);
  const IrcAttr *number = known(folder, 0, &irc_py_float_attr_def);
  return init ? irc_fold_value(init->operands[1]) : constant(number ? number->items.items[0] : NULL);
}

// The i1 that `index` is an extension of, or null.
static IrcValue *extended_condition(IrcBuilder *b, const IrcValue *index) {
  const IrcOp *cast = irc_defined_by(index, IRC_OP_ARITH_INDEX_CAST);
  const IrcOp *extension = cast ? irc_defined_by(cast->operands[0], IRC_OP_ARITH_EXTUI) : NULL;
  int64_t number;
  if (irc_match_int(index, &number) && (number == 0 || number == 1))
    return irc_arith_constant(b, irc_bool_attr(b->ctx, number));
  return extension && irc_is_i1(extension->operands[0]->type) ? extension->operands[0] : NULL;
}

// Only a number that is the same whether it is signed or not, and whatever the width of an index.
static bool make_int_constant(IrcBuilder *b, IrcOp *op) {
  int64_t number;
  if (!irc_match_int(op->operands[1], &number) || number < 0 || number > INT16_MAX) return false;

  irc_replace_op(b, op, IRC_VALUES(irc_py_constant(b, irc_py_int_attr(b->ctx, number))));
  return true;
}

// A bool needs no allocation: it is one of two constants.
bool irc_py_mem_init_int_simplify(IrcBuilder *b, IrcOp *op) {
  const IrcOp *allocation = irc_py_allocation_of(op);
  const IrcAttr *type = allocation && allocation->operand_count ? irc_constant_of(allocation->operands[0]) : NULL;
  if (irc_py_is_plain_builtin(b->ctx, type, "int")) return make_int_constant(b, op);
  if (!irc_py_is_plain_builtin(b->ctx, type, "bool")) return false;

  IrcValue *condition = extended_condition(b, op->operands[1]);
  if (!condition) return false;
  IrcValue *yes = irc_py_constant(b, irc_py_bool_attr(b->ctx, true));
  IrcValue *no = irc_py_constant(b, irc_py_bool_attr(b->ctx, false));
  irc_replace_op(b, op, IRC_VALUES(irc_arith_select(b, condition, yes, no)));
  return true;
}

bool irc_py_function_call_simplify(IrcBuilder *b, IrcOp *op) {
  const IrcAttr *function = irc_py_contents(irc_constant_of(op->operands[0]));
  const IrcOp *init = irc_defined_by(op->operands[0], IRC_OP_PY_MEM_INIT_FUNC);
  const IrcAttr *code = init ? init->attrs[0] : irc_attr_is_py_function(function) ? function->items.items[1] : NULL;
  const IrcOp *callee = code ? irc_lookup_symbol(b->ctx, op, code) : NULL;
  IrcValues arguments = irc_py_function_call_arguments(op);
  IrcTypes results = irc_types_of(b->ctx, irc_results(op));
  if (!callee || callee->id != IRC_OP_PY_FUNC ||
      irc_signature(callee) != irc_function_type(b->ctx, irc_types_of(b->ctx, arguments), results))
    return false;
  irc_replace_op(b, op, irc_results(irc_py_call(b, arguments, code, results)));
  return true;
}

bool irc_py_load_simplify(IrcBuilder *b, IrcOp *op) {
  if (!irc_results_are_unused(op)) return false;
  irc_erase_op(b, op);
  return true;
}
