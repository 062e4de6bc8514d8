// Gives each pool its slots, and each allocation the address of one.
#include "compiler/dialect/memref_ops.h"
#include "compiler/lower/arena/arena.h"
#include "compiler/lower/memref/descriptor.h"
#include "compiler/lower/memref/stack.h"

// Enough for any scalar.
enum { NATURAL_ALIGNMENT = 16 };
// Sums of sizes then cannot overflow.
#define MOST_BYTES (INT64_C(1) << 40)

// The slots of one pool, each of which can hold any of its allocations.
typedef struct {
  size_t count;
  int64_t bytes, alignment;
  IrcValue *output;  // The first slot, if it is the caller's.
  size_t placement;  // That of the first slot that is in the workspace. The others follow it.
} Slots;

typedef struct IrcPlacer {
  IrcContext *ctx;
  IrcTable slots;  // By pool.
  IRC_LIST(IrcPlacement) placements;
  IrcValue *workspace;
} Placer;

IrcValue *irc_memref_at(IrcBuilder *b, IrcValue *address, const IrcType *type, IrcValues sizes) {
  IrcValue *first = irc_cast_pointer(b, address, type->element);
  IrcDescriptor descriptor = irc_dense_descriptor(b, first, first, irc_mixed_values(b, type->shape, sizes));
  if (type->layout) {
    descriptor.offset = irc_const_index(b, type->offset);
    descriptor.strides = irc_mixed_values(b, type->strides, IRC_NO_VALUES);
  }
  return irc_result(irc_low_regroup(b, irc_descriptor_parts(b->ctx, descriptor), IRC_TYPES(type)));
}

static int64_t alignment_of(IrcContext *ctx, const IrcOp *allocation) {
  int64_t size = irc_size_bound(ctx, irc_result(allocation)->type->element, false), natural = 1;
  while (natural < size && natural < NATURAL_ALIGNMENT) natural *= 2;
  return irc_memref_alloc_alignment(allocation) > natural ? irc_memref_alloc_alignment(allocation) : natural;
}

static IrcStatus measure(IrcContext *ctx, const IrcPool *pool, Slots *slots) {
  for (size_t i = 0; i < pool->allocations.count; i++) {
    const IrcOp *op = pool->allocations.items[i].op;
    int64_t bytes = irc_bytes_needed(ctx, op), alignment = alignment_of(ctx, op);
    if (bytes == IRC_DYNAMIC || bytes > MOST_BYTES || alignment > MOST_BYTES)
      return irc_error(ctx, op->loc, "with --arena, the size of this %s cannot be bounded",
                       irc_type_text(ctx, irc_result(op)->type));

    if (bytes > slots->bytes) slots->bytes = bytes;
    if (alignment > slots->alignment) slots->alignment = alignment;
    slots->count = irc_max(slots->count, pool->allocations.items[i].interfering.count + 1);
  }
  return IRC_OK;
}

static bool has_one_address(const IrcPool *pool, const Slots *slots) {
  return slots->count == 1 && !pool->has_foreign_memory;
}

// If it can, a result then fills whichever slot it is in, and copying it to its output disturbs no other result.
static bool can_live_in_output(const Placer *p, const IrcOp *return_op, size_t position) {
  const IrcType *type = return_op->operands[position]->type;
  const IrcPool *pool = irc_pool_of(return_op->operands[position]);
  const Slots *slots = irc_map_get(&p->slots, pool);
  if (slots->output || !irc_is_memref(type) || type->layout || slots->bytes != irc_bytes_of(p->ctx, type)) return false;

  // The caller's array may be accessed only as its own element type.
  for (size_t i = 0; i < pool->allocations.count; i++)
    if (irc_result(pool->allocations.items[i].op)->type->element != type->element) return false;
  for (size_t i = 0; !has_one_address(pool, slots) && i < return_op->operand_count; i++)
    if (i != position && irc_pool_of(return_op->operands[i]) == pool) return false;
  return true;
}

static void store_result(const Placer *p, IrcOp *return_op, size_t position, IrcValue *output) {
  IrcBuilder b = irc_builder_before(p->ctx, return_op);
  IrcValue *result = return_op->operands[position];

  const IrcPool *pool = irc_pool_of(result);
  if (pool && can_live_in_output(p, return_op, position)) {
    Slots *slots = irc_map_get(&p->slots, pool);
    slots->output = output;
    if (has_one_address(pool, slots)) return;
  }

  if (irc_is_split(result->type)) {
    const IrcType *dense = irc_memref_type(p->ctx, result->type->shape, irc_pointee(output->type), NULL, NULL);
    IrcValue *target = irc_memref_at(&b, output, dense, IRC_NO_VALUES);
    if (irc_is_memref(result->type)) irc_memref_copy(&b, result, target);
    else irc_memref_store(&b, result, target, IRC_NO_VALUES);
  } else {
    irc_low_store(&b, result, output, IRC_NO_VALUES);
  }
}

static IrcValue *address_of_slot(const Placer *p, IrcBuilder *b, const Slots *slots, size_t slot) {
  const IrcType *byte = irc_i8_type(p->ctx);
  if (slots->output && slot == 0) return irc_cast_pointer(b, slots->output, byte);

  size_t in_workspace = slots->output ? slot - 1 : slot;
  IrcValue *start = irc_cast_pointer(b, p->workspace, byte);
  IrcValue *offset = irc_const_index(b, p->placements.items[slots->placement + in_workspace].offset);
  return irc_low_element(b, start, IRC_VALUES(offset, irc_const_index(b, 1)));
}

// One unsigned comparison tests both ends of the slot.
static IrcValue *points_into(IrcBuilder *b, IrcValue *buffer, IrcValue *slot, int64_t bytes) {
  IrcValue *address = irc_is_memref(buffer->type) ? irc_memref_extract_aligned_pointer_as_index(b, buffer)
                                                  : irc_low_cast(b, buffer, b->ctx->index);
  IrcValue *distance = irc_arith_subi(b, address, irc_low_cast(b, slot, b->ctx->index));
  return irc_arith_cmpi(b, distance, irc_const_index(b, bytes), IRC_CMPI_ULT);
}

// With N interfering values, one of the first N + 1 slots is free.
static void place_allocation(const Placer *p, const Slots *slots, IrcAllocation allocation) {
  IrcOp *op = allocation.op;
  IrcBuilder b = irc_builder_before(p->ctx, op);

  IrcValue *chosen = address_of_slot(p, &b, slots, allocation.interfering.count);
  for (size_t slot = allocation.interfering.count; slot--;) {
    IrcValue *address = address_of_slot(p, &b, slots, slot), *is_taken = NULL;
    for (size_t i = 0; i < allocation.interfering.count; i++) {
      IrcValue *is_there = points_into(&b, allocation.interfering.items[i], address, slots->bytes);
      is_taken = is_taken ? irc_arith_ori(&b, is_taken, is_there) : is_there;
    }
    chosen = irc_arith_select(&b, is_taken, chosen, address);
  }

  IrcValue *buffer = irc_memref_at(&b, chosen, irc_result(op)->type, irc_memref_alloc_dynamic_sizes(op));
  irc_inherit_name(buffer, irc_result(op));
  irc_inherit_name(buffer->owner.op->operands[IRC_PART_ALIGNED], buffer);
  irc_replace_uses(irc_result(op), buffer);

  // Threads would share the slot.
  for (IrcOp *loop = op; (loop = irc_enclosing(loop, IRC_TRAIT_LOOP));)
    loop->discardable = irc_dictionary_with(p->ctx, loop->discardable, IRC_PARALLEL_ATTR, NULL);
}

// The last is placed first, since the results of earlier ones may interfere with it.
static void place_pool(const Placer *p, const IrcPool *pool) {
  for (size_t i = pool->allocations.count; i--;) {
    IrcArenaMark mark = irc_arena_mark(&p->ctx->scratch);
    place_allocation(p, irc_map_get(&p->slots, pool), pool->allocations.items[i]);
    irc_op_erase(pool->allocations.items[i].op);
    irc_arena_release(&p->ctx->scratch, mark);
  }
}

// Gives the alignment that the workspace needs.
static int64_t add_placements(Placer *p, IrcArena *arena, IrcPools pools) {
  int64_t alignment = NATURAL_ALIGNMENT;
  for (size_t i = 0; i < pools.count; i++) {
    Slots *slots = irc_map_get(&p->slots, pools.items[i]);
    slots->placement = p->placements.count;
    for (size_t slot = slots->output != NULL; slot < slots->count; slot++) {
      IRC_PUSH(arena, &p->placements, (IrcPlacement){pools.items[i]->lifetime, slots->bytes, slots->alignment, 0});
      if (slots->alignment > alignment) alignment = slots->alignment;
    }
  }
  return alignment;
}

static void plan_workspace(Placer *p, IrcArena *arena, IrcPools pools, IrcEntry *description) {
  int64_t alignment = add_placements(p, arena, pools);

  // A host can then declare an array of that size, or pass both numbers to aligned_alloc.
  int64_t bytes = irc_pack(arena, p->placements.items, p->placements.count);
  description->workspace_bytes = bytes ? irc_align_up(bytes, alignment) : alignment;
  description->workspace_alignment = alignment;
}

IrcStatus irc_place_buffers(const IrcCallGraph *graph, IrcArena *arena, IrcOp *entry, IrcEntry *description) {
  IrcValues arguments = irc_entry_block(entry)->arguments;
  IrcOp *return_op = irc_entry_block(entry)->last;
  Placer p = {graph->ctx, {.arena = arena}, .workspace = IRC_LAST(arguments)};

  IrcPools pools = {0};
  IRC_TRY(irc_find_pools(graph, arena, entry, &pools));
  for (size_t i = 0; i < pools.count; i++) {
    Slots *slots = IRC_NEW(arena, Slots);
    IRC_TRY(measure(p.ctx, pools.items[i], slots));
    irc_map_put(&p.slots, pools.items[i], slots);
  }

  // The outputs come just before the workspace. A slot that is one of them takes no room there.
  size_t first_output = arguments.count - 1 - return_op->operand_count;
  for (size_t i = 0; i < return_op->operand_count; i++)
    store_result(&p, return_op, i, arguments.items[first_output + i]);
  irc_set_segment(p.ctx, return_op, 0, IRC_NO_VALUES);

  plan_workspace(&p, arena, pools, description);
  for (size_t i = 0; i < pools.count; i++) place_pool(&p, pools.items[i]);
  return IRC_OK;
}

const IrcPlacer *irc_pack_temporaries(IrcContext *ctx, IrcArena *arena, IrcPools pools, int64_t alignment,
                                      int64_t *bytes) {
  Placer *p = IRC_NEW(arena, Placer);
  *p = (Placer){ctx, .slots = {.arena = arena}};
  for (size_t i = 0; i < pools.count; i++) {
    Slots *slots = IRC_NEW(arena, Slots);
    (void)measure(ctx, pools.items[i], slots);  // The caller has checked the sizes.

    // An empty buffer still has an address of its own, by which a slot is known to be taken.
    slots->bytes = slots->bytes ? irc_align_up(slots->bytes, alignment) : alignment;
    slots->alignment = alignment;
    irc_map_put(&p->slots, pools.items[i], slots);
  }

  add_placements(p, arena, pools);
  *bytes = irc_pack_quickly(arena, p->placements.items, p->placements.count);
  return p;
}

void irc_place_temporaries(const IrcPlacer *placer, IrcPools pools, IrcValue *workspace) {
  Placer p = *placer;
  p.workspace = workspace;
  for (size_t i = 0; i < pools.count; i++) place_pool(&p, pools.items[i]);
}
