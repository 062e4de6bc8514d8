// Takes tuples apart, so that the members that nothing uses are neither loaded nor kept.
#include "compiler/dialect/arith/fold.h"
#include "compiler/dialect/arith_ops.h"
#include "compiler/dialect/util/util.h"

static IrcValue *member_of(IrcBuilder *b, IrcValue *tuple, int64_t position) {
  return irc_util_get_tuple(b, tuple, position, tuple->type->members.items[position]);
}

static bool replace(IrcBuilder *b, IrcOp *op, IrcValue *value) {
  irc_replace_op(b, op, IRC_VALUES(value));
  return true;
}

// A ref to the place that a load or a store accesses, with elements of `type`.
static IrcValue *accessed_place(IrcBuilder *b, const IrcOp *op, const IrcType *type) {
  size_t group = op->result_count ? IRC_UTIL_LOAD_REF : IRC_UTIL_STORE_REF;
  IrcValue *ref = op->operands[group];
  if (op->def->attr_count) {
    int64_t position = irc_attr_int(op->attrs[0]);
    const IrcType *member = irc_util_element(ref->type)->members.items[position];
    ref = irc_util_tupleelementptr(b, ref, position, irc_util_ref_type(b->ctx, member));
  } else if (irc_optional_operand(op, group + 1)) {
    ref = irc_util_arrayelementptr(b, ref, irc_optional_operand(op, group + 1), ref->type);
  }
  if (irc_util_element(ref->type) == type) return ref;
  return irc_util_generic_memref_cast(b, ref, irc_util_ref_type(b->ctx, type));
}

IrcFold irc_util_get_tuple_fold(const IrcFolder *folder, const IrcOp *op) {
  const IrcOp *pack = irc_defined_by(irc_util_get_tuple_tuple(op), IRC_OP_UTIL_PACK);
  (void)folder;
  return irc_fold_value(pack ? pack->operands[irc_util_get_tuple_offset(op)] : NULL);
}

// Selects of two selects are left to lower-aggregates: here each level of them could double the work.
static bool select_member(IrcBuilder *b, IrcOp *op, const IrcOp *select) {
  IrcValue *yes = irc_arith_select_true_value(select), *no = irc_arith_select_false_value(select);
  if (irc_defined_by(yes, IRC_OP_ARITH_SELECT) && irc_defined_by(no, IRC_OP_ARITH_SELECT)) return false;
  yes = member_of(b, yes, irc_util_get_tuple_offset(op));
  no = member_of(b, no, irc_util_get_tuple_offset(op));
  return replace(b, op, irc_arith_select(b, irc_arith_select_condition(select), yes, no));
}

// The member is read where the tuple was, since a store may lie between the two ops.
static bool load_member(IrcBuilder *b, IrcOp *op, IrcOp *load) {
  IrcBuilder there = irc_builder_at(b, load->block, load);
  IrcValue *place = accessed_place(&there, load, irc_result(load)->type);
  return replace(b, op, irc_util_loadelement(&there, place, irc_util_get_tuple_offset(op), irc_result(op)->type));
}

bool irc_util_get_tuple_simplify(IrcBuilder *b, IrcOp *op) {
  IrcOp *source = irc_defining_op(irc_util_get_tuple_tuple(op));
  if (!source) return false;
  if (source->id == IRC_OP_ARITH_SELECT) return select_member(b, op, source);
  return (source->id == IRC_OP_UTIL_LOAD || source->id == IRC_OP_UTIL_LOADELEMENT) && load_member(b, op, source);
}

bool irc_util_unpack_simplify(IrcBuilder *b, IrcOp *op) {
  IrcValues members = {0};
  for (size_t i = 0; i < op->result_count; i++)
    IRC_PUSH(&b->ctx->scratch, &members, member_of(b, irc_util_unpack_tuple(op), (int64_t)i));
  irc_replace_op(b, op, members);
  return true;
}

bool irc_util_store_simplify(IrcBuilder *b, IrcOp *op) {
  IrcValue *value = op->operands[IRC_UTIL_STORE_VAL];
  if (!irc_is_tuple(value->type)) return false;
  IrcValue *place = accessed_place(b, op, value->type);
  for (int64_t i = 0; i < (int64_t)value->type->members.count; i++)
    irc_util_storeelement(b, member_of(b, value, i), place, i);
  irc_erase_op(b, op);
  return true;
}

bool irc_util_storeelement_simplify(IrcBuilder *b, IrcOp *op) { return irc_util_store_simplify(b, op); }

bool irc_util_undef_simplify(IrcBuilder *b, IrcOp *op) {
  const IrcType *type = irc_result(op)->type;
  IrcValues members = {0};
  if (!irc_is_tuple(type)) return false;
  for (size_t i = 0; i < type->members.count; i++)
    IRC_PUSH(&b->ctx->scratch, &members, irc_util_undef(b, type->members.items[i]));
  return replace(b, op, irc_util_pack(b, members, type));
}
