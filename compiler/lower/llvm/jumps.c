// Computed jumps. C99 has no address of a label, so a block's address is a small number, and a jump to it is a switch.
#include "compiler/dialect/cf_ops.h"
#include "compiler/ir/dense.h"
#include "compiler/lower/llvm/lowering.h"

// Tags count from 0, and no block's address may be null.
static int64_t address_for(const IrcAttr *tag) { return (int64_t)((uint32_t)irc_llvm_blocktag_attr_id(tag)) + 1; }

static void lower_address(IrcContext *ctx, IrcOp *op) {
  IrcBuilder b = irc_builder_before(ctx, op);
  const IrcType *i64 = irc_i64_type(ctx);
  int64_t address = address_for(irc_llvm_blockaddress_attr_tag(irc_llvm_blockaddress_block_addr(op)));
  IrcValue *number = irc_llvm_mlir_constant(&b, irc_integer_attr(ctx, i64, address), i64);
  irc_replace_op(&b, op, IRC_VALUES(irc_llvm_inttoptr(&b, number, irc_result(op)->type)));
}

// From a block to the IrcInts of its addresses.
static IrcTable take_tags(IrcContext *ctx, IrcOp *module) {
  IrcTable by_block = {.arena = &ctx->scratch};
  IrcOps tags = irc_llvm_ops_of_kind(ctx, module, IRC_OP_LLVM_BLOCKTAG);
  for (size_t i = 0; i < tags.count; i++) {
    IrcOp *tag = tags.items[i];
    IrcInts *addresses = irc_map_get(&by_block, tag->block);
    if (!addresses) addresses = IRC_NEW(&ctx->scratch, IrcInts);
    irc_map_put(&by_block, tag->block, addresses);
    IRC_PUSH(&ctx->scratch, addresses, address_for(irc_llvm_blocktag_tag(tag)));
    irc_op_erase(tag);
  }
  return by_block;
}

// Any other address is undefined behaviour, so the first destination serves as the default.
static void build_switch(IrcBuilder *b, const IrcOp *jump, const IrcTable *by_block) {
  IrcContext *ctx = b->ctx;
  const IrcType *i64 = irc_i64_type(ctx);
  IrcTable seen = {.arena = &ctx->scratch};
  IRC_LIST(IrcValues) segments = {0};
  IrcBlocks successors = {0};
  IrcInts cases = {0};

  IrcValue *address = irc_llvm_ptrtoint(b, irc_llvm_indirectbr_addr(jump), i64);
  IRC_PUSH(&ctx->scratch, &segments, irc_values(&address, 1));
  IRC_PUSH(&ctx->scratch, &segments, irc_successor_operands(jump, 0));
  IRC_PUSH(&ctx->scratch, &successors, jump->successors[0]);

  for (size_t i = 1; i < jump->successor_count; i++) {
    IrcBlock *destination = jump->successors[i];
    const IrcInts *addresses = irc_map_get(by_block, destination);
    if (!addresses || irc_map_get(&seen, destination)) continue;
    irc_map_put(&seen, destination, destination);

    for (size_t k = 0; k < addresses->count; k++) {
      IRC_PUSH(&ctx->scratch, &cases, addresses->items[k]);
      IRC_PUSH(&ctx->scratch, &segments, irc_successor_operands(jump, i));
      IRC_PUSH(&ctx->scratch, &successors, destination);
    }
  }

  const IrcAttr *attrs[IRC_MAX_SLOTS] = {0};
  if (cases.count)
    attrs[IRC_CF_SWITCH_CASE_VALUES] =
        irc_dense_ints_attr(ctx, irc_vector_type(ctx, IRC_INTS((int64_t)cases.count), i64), cases);
  irc_build(
      b, (IrcOpSpec){.def = &irc_cf_switch_def, .segments = segments.items, .attrs = attrs, .successors = successors});
}

void irc_llvm_lower_computed_jumps(IrcContext *ctx, IrcOp *module) {
  IrcTable by_block = take_tags(ctx, module);

  IrcOps addresses = irc_llvm_ops_of_kind(ctx, module, IRC_OP_LLVM_BLOCKADDRESS);
  for (size_t i = 0; i < addresses.count; i++) lower_address(ctx, addresses.items[i]);

  IrcOps jumps = irc_llvm_ops_of_kind(ctx, module, IRC_OP_LLVM_INDIRECTBR);
  for (size_t i = 0; i < jumps.count; i++) {
    IrcBuilder b = irc_builder_before(ctx, jumps.items[i]);
    if (jumps.items[i]->successor_count) build_switch(&b, jumps.items[i], &by_block);
    else irc_llvm_unreachable(&b);
    irc_op_erase(jumps.items[i]);
  }
}
