// Without --arena, the large temporaries of a stretch of straight code still share one allocation. Each taking its own
// from malloc makes the heap grow and shrink, and every page is then faulted in again on each call.
#include "compiler/dialect/arith/build.h"
#include "compiler/dialect/memref_ops.h"
#include "compiler/lower/arena/arena.h"
#include "compiler/lower/passes.h"

enum {
  SMALLEST_SHARED = 1 << 14,      // In bytes. malloc reuses smaller blocks well by itself.
  LARGEST_SPACE = INT32_MAX / 2,  // In bytes, so that it can be had with a 32-bit index too.
  FEWEST_SHARING = 2,
  MOST_SHARING = 256,  // Packing is quadratic.
  ALIGNMENT = 64,      // That of bufferization's buffers.
};

// The three lists run in parallel, in the order of the frees.
typedef struct {
  IrcOps allocations, frees;
  IRC_LIST(IrcPlacement) placements;
} Stretch;

// The space would be held while whatever such an op allocates is alive too. A kernel allocates nothing.
static bool ends_stretch(IrcContext *ctx, const IrcOp *op) {
  for (const IrcOp *inner = op; inner; inner = irc_walk_next(op, inner)) {
    if (inner != op && inner->def->effects.allocates && !irc_has_trait(inner, IRC_TRAIT_STACK)) return true;
    if (irc_has_trait(inner, IRC_TRAIT_CALL) && !irc_find_attr(irc_callee(ctx, inner), "no_inline")) return true;
  }
  return false;
}

// The allocation that `op` frees, if that is static, large, and made since position `start` of the same block.
static IrcOp *temporary_freed_by(IrcContext *ctx, const IrcOp *op, uint32_t start) {
  IrcOp *allocation =
      op->id == IRC_OP_MEMREF_DEALLOC ? irc_defined_by(irc_memref_dealloc_memref(op), IRC_OP_MEMREF_ALLOC) : NULL;
  if (!allocation || allocation->block != op->block || allocation->note < start) return NULL;

  const IrcType *type = irc_result(allocation)->type;
  bool is_plain = !allocation->operand_count && !type->layout && !type->space &&
                  irc_memref_alloc_alignment(allocation) <= ALIGNMENT;
  if (!is_plain) return NULL;

  int64_t bytes = irc_bytes_of(ctx, type);
  return bytes >= SMALLEST_SHARED && bytes <= INT32_MAX ? allocation : NULL;
}

static void share(IrcContext *ctx, const Stretch *stretch) {
  if (stretch->allocations.count < FEWEST_SHARING) return;
  int64_t bytes = irc_pack(&ctx->scratch, stretch->placements.items, stretch->placements.count);
  if (bytes > LARGEST_SPACE) return;

  IrcOp *first = stretch->allocations.items[0];
  for (size_t i = 0; i < stretch->allocations.count; i++)
    if (stretch->allocations.items[i]->note < first->note) first = stretch->allocations.items[i];

  IrcBuilder b = irc_builder_before(ctx, first);
  IrcValue *space = irc_memref_alloc(&b, IRC_NO_VALUES, IRC_NO_VALUES,
                                     irc_memref_type(ctx, IRC_INTS(bytes), irc_i8_type(ctx), NULL, NULL));
  irc_memref_alloc_set_alignment(ctx, space->owner.op, ALIGNMENT);
  irc_set_name(space, irc_str("temporaries"));

  // Each temporary becomes a view of the space, and the last of their frees is the one that stays.
  for (size_t i = 0; i < stretch->allocations.count; i++) {
    IrcOp *allocation = stretch->allocations.items[i];
    b = irc_builder_before(ctx, allocation);
    IrcValue *offset = irc_const_index(&b, stretch->placements.items[i].offset);
    irc_replace_op(&b, allocation,
                   IRC_VALUES(irc_memref_view(&b, space, offset, IRC_NO_VALUES, irc_result(allocation)->type)));
    if (i + 1 < stretch->frees.count) irc_op_erase(stretch->frees.items[i]);
  }
  irc_set_operand(IRC_LAST(stretch->frees), IRC_MEMREF_DEALLOC_MEMREF, space);
}

static void share_in_block(IrcContext *ctx, IrcBlock *block) {
  Stretch stretch = {0};
  uint32_t position = 0, start = 0;
  IRC_FOR_OPS(op, block) {
    op->note = position++;
    IrcOp *allocation = temporary_freed_by(ctx, op, start);
    if (allocation) {
      IrcPlacement placement = {
          {allocation->note - start, op->note - start}, irc_bytes_of(ctx, irc_result(allocation)->type), ALIGNMENT, 0};
      IRC_PUSH(&ctx->scratch, &stretch.allocations, allocation);
      IRC_PUSH(&ctx->scratch, &stretch.frees, op);
      IRC_PUSH(&ctx->scratch, &stretch.placements, placement);
    } else if (!op->next || stretch.frees.count >= MOST_SHARING || ends_stretch(ctx, op)) {
      share(ctx, &stretch);
      stretch = (Stretch){0};
      start = position;
    }
  }
}

IrcStatus irc_reuse_buffers(IrcContext *ctx, IrcOp *module) {
  IrcTable seen = {.arena = &ctx->scratch};
  IrcBlocks blocks = {0};
  IRC_WALK(op, module) {
    if (op->id != IRC_OP_MEMREF_DEALLOC || irc_map_get(&seen, op->block)) continue;
    irc_map_put(&seen, op->block, op->block);
    IRC_PUSH(&ctx->scratch, &blocks, op->block);
  }

  for (size_t i = 0; i < blocks.count; i++) share_in_block(ctx, blocks.items[i]);
  return IRC_OK;
}
