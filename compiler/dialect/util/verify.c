#include "compiler/ir/verify.h"

#include <inttypes.h>

#include "compiler/dialect/util/util.h"

bool irc_is_byte_memref(const IrcType *type) {
  return irc_is_ranked_memref(type) && irc_is_signless(type->element) && type->element->width == 8;
}

static IrcStatus expect_result(IrcContext *ctx, const IrcOp *op, const IrcType *type) {
  return irc_expect_types(ctx, op, "its result", irc_results(op), IRC_TYPES(type));
}

// The member that the op's attribute names.
static IrcStatus find_member(IrcContext *ctx, const IrcOp *op, const IrcType *tuple, const IrcType **member) {
  int64_t position = irc_attr_int(op->attrs[0]);
  if (!irc_is_tuple(tuple))
    return irc_op_error(ctx, op, "needs a ref to a tuple, but got one to %s", irc_type_text(ctx, tuple));
  if (position < 0 || (size_t)position >= tuple->members.count)
    return irc_op_error(ctx, op, "names member %" PRId64 ", but %s has %zu", position, irc_type_text(ctx, tuple),
                        tuple->members.count);
  *member = tuple->members.items[position];
  return IRC_OK;
}

IrcStatus irc_util_load_verify(IrcContext *ctx, const IrcOp *op) {
  return expect_result(ctx, op, irc_util_measured_type(op));
}

IrcStatus irc_util_loadelement_verify(IrcContext *ctx, const IrcOp *op) {
  const IrcType *member = NULL;
  IRC_TRY(find_member(ctx, op, irc_util_measured_type(op), &member));
  return expect_result(ctx, op, member);
}

IrcStatus irc_util_storeelement_verify(IrcContext *ctx, const IrcOp *op) {
  const IrcType *member = NULL;
  return find_member(ctx, op, irc_util_measured_type(op), &member);
}

IrcStatus irc_util_tupleelementptr_verify(IrcContext *ctx, const IrcOp *op) {
  const IrcType *member = NULL;
  IRC_TRY(find_member(ctx, op, irc_util_measured_type(op), &member));
  return expect_result(ctx, op, irc_util_ref_type(ctx, member));
}

IrcStatus irc_util_get_tuple_verify(IrcContext *ctx, const IrcOp *op) {
  const IrcType *member = NULL;
  IRC_TRY(find_member(ctx, op, irc_util_get_tuple_tuple(op)->type, &member));
  return expect_result(ctx, op, member);
}

IrcStatus irc_util_pack_verify(IrcContext *ctx, const IrcOp *op) {
  return irc_expect_types(ctx, op, "its operands", irc_operands(op), irc_result(op)->type->members);
}

IrcStatus irc_util_unpack_verify(IrcContext *ctx, const IrcOp *op) {
  return irc_expect_types(ctx, op, "its results", irc_results(op), irc_util_unpack_tuple(op)->type->members);
}

IrcStatus irc_util_buffer_getelementref_verify(IrcContext *ctx, const IrcOp *op) {
  return expect_result(ctx, op, irc_util_ref_type(ctx, irc_util_measured_type(op)));
}

IrcStatus irc_util_buffer_get_memref_verify(IrcContext *ctx, const IrcOp *op) {
  return irc_expect_count(ctx, op, "a result with one dimension", irc_type_rank(irc_result(op)->type), 1);
}

IrcStatus irc_util_bit_verify(IrcContext *ctx, const IrcOp *op) {
  const IrcType *type = op->operands[0]->type;
  int64_t position = irc_attr_int(op->attrs[0]);
  if (position >= 0 && position < type->width) return IRC_OK;
  return irc_op_error(ctx, op, "names bit %" PRId64 ", which %s does not have", position, irc_type_text(ctx, type));
}
