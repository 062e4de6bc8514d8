// The passes of --arena. arena.h says how they work.
#include "compiler/lower/arena/arena.h"

#include "compiler/dialect/arith/build.h"
#include "compiler/dialect/memref_ops.h"
#include "compiler/dialect/scf/build.h"
#include "compiler/dialect/tensor/tensor.h"
#include "compiler/lower/passes.h"

// Calls that fan out could otherwise grow an entry exponentially.
enum { MOST_INLINED_OPS = 1 << 22 };

static bool manages_memory(IrcContext *ctx, const IrcOp *op) {
  return op->def->effects.frees || irc_needs_workspace(ctx, op);
}

// Flags the functions that have such an op, and their callers.
static void flag_functions(const IrcCallGraph *graph, IrcArena *arena, bool selects(IrcContext *ctx, const IrcOp *op)) {
  for (size_t i = 0; i < graph->nodes.count; i++) {
    IrcCallNode *node = graph->nodes.items[i];
    node->flag = false;
    IRC_WALK(op, node->function) node->flag = node->flag || selects(graph->ctx, op);
  }
  irc_flag_callers(graph, arena);
}

// Callees come first in the graph, except in a recursion.
static IrcStatus refuse_recursion(const IrcCallGraph *graph, IrcArena *arena) {
  IrcTable earlier = {.arena = arena};
  for (size_t i = 0; i < graph->nodes.count; i++) {
    const IrcCallNode *node = graph->nodes.items[i];
    for (size_t j = 0; j < node->calls.count; j++) {
      const IrcCallNode *callee = irc_callee_node(graph, node->calls.items[j]);
      if (callee->flag && !irc_map_get(&earlier, callee))
        return irc_error(graph->ctx, node->calls.items[j]->loc,
                         "with --arena, the memory of a recursive call that allocates or frees cannot be bounded");
    }
    irc_map_put(&earlier, node, node);
  }
  return IRC_OK;
}

// So that what the callee puts on the stack ends with it.
static void enclose_in_scope(IrcContext *ctx, IrcOp *call) {
  IrcBuilder b = irc_builder_before(ctx, call);
  IrcOp *scope = irc_memref_alloca_scope(&b, irc_types_of(ctx, irc_results(call)));
  for (size_t i = 0; i < call->result_count; i++) irc_replace_uses(call->results[i], scope->results[i]);

  b = irc_begin_block(&b, scope->regions[0], IRC_NO_TYPES);
  irc_op_move(call, b.block, NULL);
  irc_memref_alloca_scope_return(&b, irc_results(call));
}

static bool uses_stack(const IrcOp *function) {
  IRC_WALK(op, function) {
    if (op->id == IRC_OP_MEMREF_ALLOCA) return true;
  }
  return false;
}

// An allocation, a copy and a free, each of which can be planned.
static void expand_realloc(IrcContext *ctx, IrcOp *op) {
  IrcBuilder b = irc_builder_before(ctx, op);
  IrcValue *old = irc_memref_realloc_source(op);
  IrcValue *resized = irc_memref_alloc(&b, irc_segment(op, IRC_MEMREF_REALLOC_DYNAMIC_RESULT_SIZE), IRC_NO_VALUES,
                                       irc_result(op)->type);
  irc_memref_alloc_set_alignment(ctx, resized->owner.op, irc_memref_realloc_alignment(op));

  IrcValue *old_size = irc_size_of_dim(&b, old, 0);
  IrcValue *kept = irc_arith_minsi(&b, old_size, irc_size_of_dim(&b, resized, 0));
  IrcBuilder loop = b;
  IrcValues index = irc_enter_loop_nest(&loop, IRC_VALUES(kept));
  irc_memref_store(&loop, irc_memref_load(&loop, old, index), resized, index);

  irc_memref_dealloc(&b, old);
  irc_replace_op(&b, op, IRC_VALUES(resized));
}

// Makes each function's size what it will be once its calls of flagged functions are inlined, up to the limit.
static void add_inlined_sizes(const IrcCallGraph *graph) {
  for (size_t i = 0; i < graph->nodes.count; i++) {
    IrcCallNode *node = graph->nodes.items[i];
    for (size_t j = 0; j < node->calls.count; j++) {
      const IrcCallNode *callee = irc_callee_node(graph, node->calls.items[j]);
      if (callee->flag) node->size = irc_min(node->size + callee->size, MOST_INLINED_OPS + 1);
    }
  }
}

// Inlines the entry's own call, and then every call of a flagged function.
static void gather_allocations(const IrcCallGraph *graph, IrcOp *entry) {
  IrcContext *ctx = graph->ctx;
  IrcArenaMark mark = irc_arena_mark(&ctx->scratch);
  bool is_own_call = true;
  for (IrcOp *op = irc_walk_next(entry, entry); op;) {
    const IrcCallNode *callee = irc_has_trait(op, IRC_TRAIT_CALL) ? irc_callee_node(graph, op) : NULL;
    IrcOp *previous = op->previous;
    IrcBlock *block = op->block;
    if (op->id == IRC_OP_MEMREF_REALLOC) {
      expand_realloc(ctx, op);
    } else if (callee && (callee->flag || is_own_call)) {
      if (!is_own_call && uses_stack(callee->function)) enclose_in_scope(ctx, op);
      is_own_call = false;
      irc_inline_call(ctx, op, callee->function);
    } else {
      op = irc_walk_next(entry, op);
      continue;
    }

    // Go on from the first of the new ops, which may be calls too.
    op = previous ? previous->next : block->first;
    irc_arena_release(&ctx->scratch, mark);
  }
}

static bool argument_escapes(IrcContext *ctx, const IrcOp *op) {
  (void)ctx;
  return irc_argument_escapes(op);
}

// Gives each public function an entry, with all that allocates or frees inlined into it.
static IrcStatus build_entries(const IrcCallGraph *graph, IrcArena *arena, IrcOp *module, IrcOps *entries) {
  IrcContext *ctx = graph->ctx;
  flag_functions(graph, arena, manages_memory);
  IRC_TRY(refuse_recursion(graph, arena));
  add_inlined_sizes(graph);

  IRC_FOR_OPS(op, module->regions[0]->first) {
    const IrcAttr *source_type = irc_dictionary_get(op->discardable, IRC_SOURCE_TYPE_ATTR);
    if (!irc_is_public_function(op) || !irc_attr_is(source_type, IRC_ATTR_TYPE)) continue;
    if (irc_node_of(graph, op)->size > MOST_INLINED_OPS)
      return irc_error(ctx, op->loc, "with --arena, the calls that allocate come to more than the limit of %d ops",
                       MOST_INLINED_OPS);

    IrcOp *entry = irc_build_entry(ctx, op, source_type->type);
    gather_allocations(graph, entry);
    IRC_PUSH(arena, entries, entry);
  }
  return IRC_OK;
}

IrcStatus irc_plan_arena(IrcContext *ctx, IrcOp *module) {
  IrcArena arena = irc_arena(ctx->heap);
  IrcCallGraph graph = irc_call_graph(ctx, &arena, module);
  IrcOps entries = {0};
  IRC_TRY(build_entries(&graph, &arena, module, &entries));

  flag_functions(&graph, &arena, argument_escapes);
  for (size_t i = 0; i < entries.count; i++) {
    IrcEntry description = irc_entry_of(entries.items[i]);
    IRC_TRY(irc_place_buffers(&graph, &arena, entries.items[i], &description));
    irc_set_entry(ctx, entries.items[i], description);
  }

  irc_arena_free(&arena);
  return IRC_OK;
}

// Runs last, so that it also sees what later lowerings have allocated.
IrcStatus irc_check_no_heap(IrcContext *ctx, IrcOp *module) {
  static const char *const heap_users[] = {"irc_alloc",         "irc_free",       "irc_frame_alloc",
                                           "irc_frame_release", "irc_decimal_",   "irc_gc_",
                                           "irc_py_",           "irc_temporary_", "irc_random_create"};
  IRC_WALK(op, module) {
    for (size_t i = 0; op->id == IRC_OP_LOW_CALL && i < IRC_COUNT(heap_users); i++)
      if (irc_str_starts_with(irc_low_call_function(op), heap_users[i]))
        return irc_error(ctx, op->loc, "with --arena, this needs memory that cannot be planned in the workspace");
  }
  return IRC_OK;
}
