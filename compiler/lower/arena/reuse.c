// The memory plan without --arena. A function's temporaries are packed into one workspace, as an entry's are. An
// internal function gets that workspace and its results from its callers, which plan them in turn, so a call from the
// host allocates one block. What cannot be packed, for its size or its threads, takes blocks that the runtime reuses.
#include "compiler/analysis/alias.h"
#include "compiler/dialect/arith/build.h"
#include "compiler/dialect/memref_ops.h"
#include "compiler/dialect/scf_ops.h"
#include "compiler/lower/arena/arena.h"
#include "compiler/lower/memref/recursion.h"
#include "compiler/lower/passes.h"

// In bytes.
enum {
  ALIGNMENT = 64,                     // A cache line, and the widest vector.
  LARGEST_WORKSPACE = INT32_MAX / 2,  // So that it can be had with a 32-bit index too.
  LARGEST_BOUND = 1 << 20,            // Of a dynamic size. A larger bound is probably far above the size.
  LARGEST_CHEAP_COPY = 1 << 12,       // It takes about as long as malloc and free.
  LEAST_TRIMMED = 1 << 17,            // malloc keeps smaller results in its heap by itself.
};

// Choosing a slot at run time compares each slot with each live value.
enum { MOST_INTERFERING = 4 };

typedef struct {
  const IrcCallGraph *graph;
  IrcTable borrowed;  // The arguments of the functions so far that are.
  IrcArena *arena;    // For the function being planned.
} Planner;

// Whether it runs in order with the rest of its function. What is not known to do so may be another thread's.
static bool is_serial(const IrcOp *op) {
  while (op = irc_parent(op), !irc_has_trait(op, IRC_TRAIT_FUNCTION)) {
    bool is_plain = op->id == IRC_OP_SCF_FOR || op->id == IRC_OP_SCF_WHILE || op->id == IRC_OP_SCF_IF ||
                    op->id == IRC_OP_SCF_INDEX_SWITCH || op->id == IRC_OP_SCF_EXECUTE_REGION ||
                    op->id == IRC_OP_MEMREF_ALLOCA_SCOPE;
    if (!is_plain || irc_dictionary_get(op->discardable, IRC_PARALLEL_ATTR)) return false;
  }
  return true;
}

static bool can_be_packed(IrcContext *ctx, const IrcPool *pool) {
  for (size_t i = 0; i < pool->allocations.count; i++) {
    IrcAllocation allocation = pool->allocations.items[i];
    const IrcOp *op = allocation.op;
    int64_t bytes = irc_bytes_needed(ctx, op), most = op->operand_count ? LARGEST_BOUND : LARGEST_WORKSPACE;
    if (bytes == IRC_DYNAMIC || bytes > most || irc_memref_alloc_alignment(op) > ALIGNMENT) return false;
    if (allocation.interfering.count > MOST_INTERFERING || !is_serial(op)) return false;
  }

  for (size_t i = 0; i < pool->frees.count; i++)
    if (!is_serial(pool->frees.items[i])) return false;
  return true;
}

// A result that is allocated anew as it changes, on each trip of a loop above all, can stay in the workspace, and be
// copied out at the end.
static bool is_worth_copying_out(IrcContext *ctx, const IrcPool *pool) {
  const IrcType *type = pool->returned->type;
  if (!irc_is_ranked_memref(type) || type->layout || irc_bytes_of(ctx, type) == IRC_DYNAMIC) return false;

  bool is_in_loop = false;
  for (size_t i = 0; i < pool->allocations.count; i++) {
    const IrcOp *op = pool->allocations.items[i].op;
    if (irc_bytes_of(ctx, irc_result(op)->type) != irc_bytes_of(ctx, type)) return false;
    is_in_loop = is_in_loop || irc_enclosing(op, IRC_TRAIT_LOOP);
  }
  return is_in_loop || (pool->frees.count && irc_bytes_of(ctx, type) <= LARGEST_CHEAP_COPY);
}

static IrcValue *allocate(IrcBuilder *b, const IrcType *type) {
  IrcValue *buffer = irc_memref_alloc(b, IRC_NO_VALUES, IRC_NO_VALUES, type);
  irc_memref_alloc_set_alignment(b->ctx, buffer->owner.op, ALIGNMENT);
  return buffer;
}

static void return_instead(const IrcPool *pool, IrcValue *value) {
  for (size_t i = 0; i < pool->return_op->operand_count; i++)
    if (pool->return_op->operands[i] == pool->returned) irc_set_operand(pool->return_op, i, value);
}

static void copy_out(IrcContext *ctx, const IrcPool *pool) {
  IrcBuilder b = irc_builder_before(ctx, pool->return_op);
  IrcValue *copy = allocate(&b, pool->returned->type);
  irc_memref_copy(&b, pool->returned, copy);
  return_instead(pool, copy);
}

// Whether a result comes through branches or loops from allocations of which one can serve for all.
static bool can_be_merged(const IrcOp *function, const IrcPool *pool) {
  if (irc_origin(pool->returned).kind == IRC_ORIGIN_ALLOCATION) return false;
  if (pool->return_op != irc_only_return(function)) return false;
  for (size_t i = 0; i < pool->allocations.count; i++) {
    IrcAllocation allocation = pool->allocations.items[i];
    if (allocation.interfering.count || allocation.op->operand_count) return false;
    if (irc_result(allocation.op)->type != pool->returned->type) return false;
  }
  return !pool->returned->type->layout;
}

static void merge(IrcContext *ctx, IrcOp *function, const IrcPool *pool) {
  IrcBuilder b = irc_builder_before(ctx, irc_entry_block(function)->first);
  IrcValue *result = allocate(&b, pool->returned->type);
  return_instead(pool, result);

  for (size_t i = 0; i < pool->frees.count; i++) irc_op_erase(pool->frees.items[i]);
  for (size_t i = 0; i < pool->allocations.count; i++)
    irc_replace_op(&b, pool->allocations.items[i].op, IRC_VALUES(result));
}

static void mark_temporary(IrcContext *ctx, IrcOp *op) {
  op->discardable = irc_dictionary_with(ctx, op->discardable, IRC_TEMPORARY_ATTR, irc_unit_attr(ctx));
  if (op->id == IRC_OP_MEMREF_ALLOC && irc_memref_alloc_alignment(op) < ALIGNMENT)
    irc_memref_alloc_set_alignment(ctx, op, ALIGNMENT);
}

static void leave_to_runtime(IrcContext *ctx, const IrcPool *pool) {
  if (pool->returned) return;
  for (size_t i = 0; i < pool->allocations.count; i++) mark_temporary(ctx, pool->allocations.items[i].op);
  for (size_t i = 0; i < pool->frees.count; i++) mark_temporary(ctx, pool->frees.items[i]);
}

// It lasts from the start of the function to each return.
static IrcValue *allocate_workspace(IrcContext *ctx, IrcOp *function, int64_t bytes) {
  IrcBuilder b = irc_builder_before(ctx, irc_entry_block(function)->first);
  IrcValue *workspace = allocate(&b, irc_memref_type(ctx, IRC_INTS(bytes), irc_i8_type(ctx), NULL, NULL));
  irc_set_name(workspace, irc_str("workspace"));
  mark_temporary(ctx, workspace->owner.op);

  IRC_FOR_INNER_BLOCKS(block, function) {
    if (!irc_has_trait(block->last, IRC_TRAIT_RETURNS)) continue;
    b = irc_builder_before(ctx, block->last);
    mark_temporary(ctx, irc_memref_dealloc(&b, workspace));
  }
  return workspace;
}

// Gives the workspace, or null if the pools are too large for one.
static IrcValue *pack(IrcContext *ctx, IrcArena *arena, IrcOp *function, IrcPools pools) {
  int64_t bytes;
  const IrcPlacer *placer = irc_pack_temporaries(ctx, arena, pools, ALIGNMENT, &bytes);
  if (bytes > LARGEST_WORKSPACE) return NULL;

  for (size_t i = 0; i < pools.count; i++) {
    const IrcPool *pool = pools.items[i];
    if (pool->returned) copy_out(ctx, pool);
    for (size_t j = 0; j < pool->frees.count; j++) irc_op_erase(pool->frees.items[j]);
  }

  IrcValue *workspace = allocate_workspace(ctx, function, bytes);
  IrcBuilder b = irc_builder_after(ctx, workspace->owner.op);
  irc_place_temporaries(placer, pools, irc_low_data(&b, workspace, irc_low_ptr_type(ctx, irc_i8_type(ctx))));
  return workspace;
}

// Each level of a recursion would hold a workspace, even while it needs none, so such a function gets null.
static IrcValue *plan_temporaries(const Planner *planner, IrcOp *function, bool is_recursive) {
  IrcContext *ctx = planner->graph->ctx;
  IrcArena *arena = planner->arena;
  IrcPools pools = irc_find_temporaries(planner->graph, &planner->borrowed, arena, function), packed = {0};
  for (size_t i = 0; i < pools.count; i++) {
    IrcPool *pool = pools.items[i];
    if (is_recursive || !can_be_packed(ctx, pool)) leave_to_runtime(ctx, pool);
    else if (pool->returned && can_be_merged(function, pool)) merge(ctx, function, pool);
    else if (!pool->returned || is_worth_copying_out(ctx, pool)) IRC_PUSH(arena, &packed, pool);
  }

  IrcValue *workspace = packed.count ? pack(ctx, arena, function, packed) : NULL;
  for (size_t i = 0; !workspace && i < packed.count; i++) leave_to_runtime(ctx, packed.items[i]);
  return workspace;
}

// Tells the runtime how much the host will free after each call, so that it can keep that in malloc's heap.
static void announce_results(IrcContext *ctx, IrcOp *function) {
  const IrcAttr *before_bufferization = irc_dictionary_get(function->discardable, IRC_TENSOR_SIGNATURE_ATTR);
  if (!irc_attr_is(before_bufferization, IRC_ATTR_TYPE)) return;

  IrcTypes results = irc_signature(function)->results;
  int64_t total = 0;
  for (size_t i = 0; i < results.count && total <= LARGEST_WORKSPACE; i++) {
    int64_t bytes = irc_is_ranked_memref(results.items[i]) ? irc_bytes_of(ctx, results.items[i]) : IRC_DYNAMIC;
    if (bytes != IRC_DYNAMIC && bytes <= LARGEST_WORKSPACE) total += bytes + ALIGNMENT;
  }
  if (results.count < 2 || total < LEAST_TRIMMED || total > LARGEST_WORKSPACE) return;

  IrcBuilder b = irc_builder_before(ctx, irc_entry_block(function)->first);
  irc_call_runtime(&b, "irc_temporary_expect", IRC_VALUES(irc_const_index(&b, total)), NULL);
}

static bool has_allocation(const IrcOp *function) {
  IRC_WALK(op, function) {
    if (op->id == IRC_OP_MEMREF_ALLOC) return true;
  }
  return false;
}

IrcStatus irc_reuse_buffers(IrcContext *ctx, IrcOp *module) {
  if (!irc_may_have_op(ctx, IRC_OP_MEMREF_ALLOC)) return IRC_OK;
  IrcArena lasting = irc_arena(ctx->heap), per_function = irc_arena(ctx->heap);
  IrcCallGraph graph = irc_call_graph(ctx, &lasting, module);
  const IrcRecursion *recursion = irc_find_recursion(&graph, &lasting);
  Planner planner = {&graph, .borrowed = {.arena = &lasting}, .arena = &per_function};

  // Callees come first, so that what they leave to their callers is planned there.
  for (size_t i = 0; i < graph.nodes.count; i++) {
    const IrcCallNode *node = graph.nodes.items[i];
    IrcOp *function = node->function;
    if (!irc_entry_block(function)) continue;

    IrcArenaMark own = irc_arena_mark(&per_function), scratch = irc_arena_mark(&ctx->scratch);
    bool is_recursive = recursion[i] == IRC_RECURSIVE;
    IrcValue *workspace = has_allocation(function) ? plan_temporaries(&planner, function, is_recursive) : NULL;
    if (!is_recursive && irc_callers_can_allocate(node)) irc_allocate_in_callers(ctx, node, workspace);
    else announce_results(ctx, function);
    if (node->callers.count) irc_find_borrowed_arguments(ctx, function, &planner.borrowed);
    irc_arena_release(&per_function, own);
    irc_arena_release(&ctx->scratch, scratch);
  }

  irc_arena_free(&per_function);
  irc_arena_free(&lasting);
  return IRC_OK;
}
