// Changes to operands, values and blocks. Whether the result is valid is left to the verifier.
#include "compiler/api/call.h"

static IrcValue *value_to_change(irc_value *handle) {
  IrcValue *value = irc_inner_value(handle);
  irc_api_need(value, "a value");
  irc_api_need_context(irc_value_context(value), "a value");
  irc_api_module_to_change(irc_value_block(value));
  irc_api_context()->was_edited = true;
  return value;
}

static IrcBlock *block_to_change(irc_block *handle) {
  IrcBlock *block = irc_inner_block(handle);
  irc_api_need(block, "a block");
  irc_api_need_context(irc_block_context(block), "a block");
  irc_api_module_to_change(block);
  return block;
}

irc_status irc_op_set_operand(irc_op *op, size_t index, irc_value *value) {
  IrcOp *inner = irc_inner_op(op);
  IRC_API_BEGIN(irc_op_context(inner), irc_api_failure())
  irc_api_need(op, "an op");
  irc_api_concern(inner->def, NULL);
  irc_api_module_to_change(inner->block);
  if (index >= inner->operand_count) irc_api_refuse("has no operand %zu", index);
  irc_set_operand(inner, index, value_to_change(value));
  return IRC_STATUS_OK;
}

irc_status irc_value_set_type(irc_value *value, irc_type *type) {
  IRC_API_BEGIN(irc_value_context(irc_inner_value(value)), irc_api_failure())
  IrcValue *inner = value_to_change(value);
  inner->type = irc_api_type(type, "a type");
  return IRC_STATUS_OK;
}

irc_op *irc_value_get_user(irc_value *value, irc_op *previous, size_t *operand) {
  if (!value || !operand) return NULL;
  const IrcValue *inner = irc_inner_value(value);
  const IrcOp *user = irc_inner_op(previous);
  if (user && (*operand >= user->operand_count || user->operands[*operand] != inner)) return NULL;

  const IrcUse *use = user ? irc_op_uses(user)[*operand].next : inner->first_use;
  if (use) *operand = irc_use_index(use);
  return use ? irc_outer_op(use->user) : NULL;
}

irc_value *irc_block_add_argument(irc_block *block, irc_type *type) {
  IRC_API_BEGIN(irc_block_context(irc_inner_block(block)), NULL)
  IrcBlock *inner = block_to_change(block);
  return irc_outer_value(irc_add_argument(ctx, inner, irc_api_type(type, "a type")));
}

irc_block *irc_block_add_before(irc_block *block, size_t count, irc_type *const *types) {
  IRC_API_BEGIN(irc_block_context(irc_inner_block(block)), NULL)
  IrcBlock *next = block_to_change(block);
  IrcBlock *added = irc_block_new(ctx, NULL, irc_api_types(count, types, "the types of a block's arguments"));
  irc_block_move(added, next->region, next);
  return irc_outer_block(added);
}
