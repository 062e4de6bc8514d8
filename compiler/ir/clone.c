// Copies are made with the original operands, which are then mapped in a second walk, since a use may be
// written before its definition.
#include "compiler/ir/builder.h"

static void *copy_of(const IrcTable *copies, void *original) {
  void *copy = irc_map_get(copies, original);
  return copy ? copy : original;
}

static void record_values(IrcValues originals, IrcValues clones, IrcTable *copies) {
  for (size_t i = 0; i < originals.count; i++) {
    irc_inherit_name(clones.items[i], originals.items[i]);
    irc_map_put(copies, originals.items[i], clones.items[i]);
  }
}

static void copy_region(IrcContext *ctx, const IrcRegion *from, IrcRegion *to, IrcTable *copies, IrcOps *made);

static void copy_op(IrcContext *ctx, const IrcOp *op, IrcBlock *block, IrcOp *before, IrcTable *copies, IrcOps *made) {
  IrcOpSpec spec = {.def = op->def, .loc = op->loc, .segments = irc_copy_segments(ctx, op), .attrs = op->attrs};
  spec.result_types = irc_types_of(ctx, irc_results(op));
  spec.successors = (IrcBlocks){op->successors, op->successor_count, 0};
  for (size_t i = 0; i < op->region_count; i++) IRC_PUSH(&ctx->scratch, &spec.regions, irc_region_new(ctx));

  IrcOp *copy = irc_op_new(ctx, &spec);
  copy->discardable = op->discardable;
  irc_op_move(copy, block, before);
  IRC_PUSH(&ctx->scratch, made, copy);

  record_values(irc_results(op), irc_results(copy), copies);
  for (size_t i = 0; i < op->region_count; i++) copy_region(ctx, op->regions[i], copy->regions[i], copies, made);
}

static void copy_region(IrcContext *ctx, const IrcRegion *from, IrcRegion *to, IrcTable *copies, IrcOps *made) {
  IRC_FOR_BLOCKS(block, from) {
    IrcBlock *copy = irc_block_new(ctx, to, irc_types_of(ctx, block->arguments));
    irc_map_put(copies, block, copy);
    record_values(block->arguments, copy->arguments, copies);
    IRC_FOR_OPS(op, block) copy_op(ctx, op, copy, NULL, copies, made);
  }
}

static void map_references(const IrcBuilder *b, IrcOps made, const IrcTable *copies) {
  for (size_t i = 0; i < made.count; i++) {
    IrcOp *op = made.items[i];
    for (size_t j = 0; j < op->operand_count; j++) irc_set_operand(op, j, copy_of(copies, op->operands[j]));
    for (size_t j = 0; j < op->successor_count; j++) op->successors[j] = copy_of(copies, op->successors[j]);
    irc_enqueue(b, op);
  }
}

IrcOp *irc_clone_op(IrcBuilder *b, const IrcOp *op, IrcTable *copies) {
  IrcOps made = {0};
  copy_op(b->ctx, op, b->block, b->before, copies, &made);
  map_references(b, made, copies);
  return made.items[0];
}

void irc_clone_region(const IrcBuilder *b, const IrcRegion *from, IrcRegion *to, IrcTable *copies) {
  IrcOps made = {0};
  copy_region(b->ctx, from, to, copies, &made);
  map_references(b, made, copies);
}
