// Insertion points, and new blocks.
#include "compiler/api/call.h"
#include "compiler/ir/implied.h"

static irc_insertion_point *new_point(IrcContext *ctx, IrcBlock *block, IrcOp *before) {
  irc_insertion_point *point = IRC_NEW(&ctx->arena, irc_insertion_point);
  *point = (irc_insertion_point){irc_api_module_to_change(block), block, before};
  return point;
}

irc_insertion_point *irc_insertion_point_at_end(irc_block *block) {
  IRC_API_BEGIN(irc_block_context(irc_inner_block(block)), NULL)
  irc_api_need(block, "a block");
  return new_point(ctx, irc_inner_block(block), NULL);
}

irc_insertion_point *irc_insertion_point_before(irc_op *op) {
  IrcOp *inner = irc_inner_op(op);
  IRC_API_BEGIN(irc_op_context(inner), NULL)
  irc_api_need(op, "an op");
  if (!irc_parent(inner)) irc_api_refuse("cannot insert beside the outermost module");
  return new_point(ctx, inner->block, inner);
}

irc_insertion_point *irc_insertion_point_in_region(irc_op *op, size_t region) {
  const IrcOp *inner = irc_inner_op(op);
  IRC_API_BEGIN(irc_op_context(inner), NULL)
  irc_api_need(op, "an op");
  irc_api_concern(inner->def, NULL);
  irc_api_module_to_change(inner->block);
  if (region >= inner->region_count) irc_api_refuse("has no region %zu", region);
  return new_point(ctx, irc_imply_entry_block(ctx, inner, region), NULL);
}

irc_block *irc_insertion_point_get_block(irc_insertion_point *point) {
  return point ? irc_outer_block(point->block) : NULL;
}

irc_block *irc_region_add_block(irc_region *region, size_t count, irc_type *const *types) {
  const IrcOp *op = irc_inner_op(irc_region_get_op(region));
  IRC_API_BEGIN(irc_op_context(op), NULL)
  irc_api_need(region, "a region");
  irc_api_concern(op->def, NULL);
  irc_api_module_to_change(op->block);
  IrcTypes checked = irc_api_types(count, types, "the types of a block's arguments");
  return irc_outer_block(irc_block_new(ctx, irc_inner_region(region), checked));
}
