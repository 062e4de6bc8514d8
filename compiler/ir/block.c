#include "compiler/ir/op.h"

IrcRegion *irc_region_new(IrcContext *ctx) { return IRC_NEW(&ctx->arena, IrcRegion); }

IrcBlock *irc_block_new(IrcContext *ctx, IrcRegion *region, IrcTypes argument_types) {
  IrcBlock *block = IRC_NEW(&ctx->arena, IrcBlock);
  for (size_t i = 0; i < argument_types.count; i++) irc_add_argument(ctx, block, argument_types.items[i]);
  if (region) irc_block_move(block, region, NULL);
  if (region && region->op) block->loc = region->op->loc;
  return block;
}

static void adopt_argument(IrcContext *ctx, IrcBlock *block, IrcValue *value) {
  value->is_argument = true;
  value->owner.block = block;
  value->index = (uint32_t)block->arguments.count;
  IRC_PUSH(&ctx->arena, &block->arguments, value);
}

IrcValue *irc_add_argument(IrcContext *ctx, IrcBlock *block, const IrcType *type) {
  adopt_argument(ctx, block, irc_value_new(ctx, type));
  return IRC_LAST(block->arguments);
}

void irc_set_arguments(IrcContext *ctx, IrcBlock *block, IrcValues arguments) {
  block->arguments = (IrcValues){IRC_NEW_ARRAY(&ctx->arena, IrcValue *, arguments.count), 0, arguments.count};
  for (size_t i = 0; i < arguments.count; i++) adopt_argument(ctx, block, arguments.items[i]);
}

static void unlink_block(IrcBlock *block) {
  if (!block->region) return;
  *(block->previous ? &block->previous->next : &block->region->first) = block->next;
  *(block->next ? &block->next->previous : &block->region->last) = block->previous;
  block->region = NULL;
}

void irc_block_move(IrcBlock *block, IrcRegion *region, IrcBlock *before) {
  unlink_block(block);
  block->region = region;
  block->next = before;
  block->previous = before ? before->previous : region->last;
  *(block->previous ? &block->previous->next : &region->first) = block;
  *(before ? &before->previous : &region->last) = block;
}

void irc_block_erase(IrcBlock *block) {
  while (block->last) irc_op_erase(block->last);
  unlink_block(block);
}

void irc_region_take_blocks(IrcRegion *to, IrcRegion *from) {
  while (from->first) irc_block_move(from->first, to, NULL);
}
