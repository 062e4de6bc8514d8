// Lowers stablehlo and its companion dialects. lowering.h says what a lowering may count on.
//
// Functions are lowered as calls reach them. A call that knows more of its arguments' shapes than its callee does gets
// a copy of the callee, which is lowered at once, so that the caller can go on with the shapes of its results.
#include "compiler/analysis/call_graph.h"
#include "compiler/dialect/chlo_ops.h"
#include "compiler/lower/passes.h"
#include "compiler/lower/stablehlo/steps.h"

static IrcHloLowerings *const TABLES[] = {
    &irc_hlo_batch_norm_lowerings,    &irc_hlo_check_lowerings,          &irc_hlo_chlo_loop_lowerings,
    &irc_hlo_chlo_lowerings,          &irc_hlo_control_lowerings,        &irc_hlo_convolution_lowerings,
    &irc_hlo_custom_call_lowerings,   &irc_hlo_elementwise_lowerings,    &irc_hlo_fft_lowerings,
    &irc_hlo_indexing_lowerings,      &irc_hlo_linear_algebra_lowerings, &irc_hlo_movement_lowerings,
    &irc_hlo_process_lowerings,       &irc_hlo_product_lowerings,        &irc_hlo_random_lowerings,
    &irc_hlo_reduce_window_lowerings, &irc_hlo_reduction_lowerings,      &irc_hlo_select_and_scatter_lowerings,
    &irc_hlo_slice_lowerings,         &irc_hlo_sort_lowerings,
};

// Past these, a call keeps its dynamic shapes. They keep the module's growth linear, and the recursion shallow.
enum { MOST_COPIES = 16, DEEPEST_COPYING = 64 };

typedef struct {
  const IrcAttr *facts;
  IrcOp *function;
} Copy;

typedef struct {
  bool is_reached;
  bool may_be_copied;  // It has dynamic shapes, and is not halfway through being lowered or copied.
  IRC_LIST(Copy) copies;
} Function;

typedef struct {
  IrcContext *ctx;
  IrcArena arena;
  IrcLowering *lowerings[IRC_OP_COUNT];
  IrcTable functions;  // From each op that was in the module at the start to its Function.
  IrcOps reached;      // In the order in which they are lowered.
  size_t depth;        // Of the regions being lowered, through calls too.
} Lowerer;

static bool belongs_to_pass(const IrcOpDef *def) {
  static const char *const dialects[] = {"stablehlo.", "chlo.", "check.", "sdy."};
  for (size_t i = 0; i < IRC_COUNT(dialects); i++)
    if (irc_str_starts_with(irc_str(def->name), dialects[i])) return true;
  return false;
}

static IrcStatus refuse(IrcBuilder *b, IrcOp *op) { return irc_op_error(b->ctx, op, "cannot be compiled"); }

static IrcLowering *find_lowering(const IrcOpDef *def) {
  for (size_t i = 0; i < IRC_COUNT(TABLES); i++)
    if ((*TABLES[i])[def->id]) return (*TABLES[i])[def->id];
  if (!belongs_to_pass(def)) return NULL;
  if (def->loops == irc_chlo_broadcast_loops) return irc_hlo_lower_broadcasting;
  return def->loops && def->computes ? irc_hlo_lower_by_row : refuse;
}

// Calls.

static IrcStatus lower_regions(Lowerer *l, const IrcOp *parent);

// A function that a lowering added is met first by a call of it.
static Function *state_of(Lowerer *l, IrcOp *function) {
  if (!irc_map_get(&l->functions, function)) irc_map_put(&l->functions, function, IRC_NEW(&l->arena, Function));
  return irc_map_get(&l->functions, function);
}

static void reach(Lowerer *l, IrcOp *function) {
  Function *state = state_of(l, function);
  if (!state->is_reached) IRC_PUSH(&l->arena, &l->reached, function);
  state->is_reached = true;
}

static IrcStatus lower_function(Lowerer *l, IrcOp *function, Function *original) {
  bool may_be_copied = original->may_be_copied;
  original->may_be_copied = false;
  irc_region_ops(&l->ctx->scratch, function);  // For its pruning.
  IRC_TRY(lower_regions(l, function));
  original->may_be_copied = may_be_copied;
  return IRC_OK;
}

static IrcStatus add_copy(Lowerer *l, IrcOp *function, const IrcAttr *facts) {
  Function *original = state_of(l, function);
  IrcOp *copy = irc_hlo_specialize(l->ctx, function, facts);
  state_of(l, copy)->is_reached = true;
  IRC_TRY(lower_function(l, copy, original));

  irc_hlo_refine_results(l->ctx, copy);
  irc_hlo_remove_boxes(l->ctx, copy);
  IRC_PUSH(&l->arena, &original->copies, (Copy){facts, copy});
  return IRC_OK;
}

static IrcStatus follow_call(Lowerer *l, IrcOp *call) {
  IrcOp *callee = irc_callee(l->ctx, call);
  if (!callee || !irc_is_defined_function(callee)) return IRC_OK;
  Function *state = state_of(l, callee);
  const IrcAttr *facts = state->may_be_copied && call->id == IRC_OP_FUNC_CALL ? irc_hlo_call_facts(l->ctx, call) : NULL;

  size_t found = 0;
  while (found < state->copies.count && state->copies.items[found].facts != facts) found++;
  if (facts && found == state->copies.count && found < MOST_COPIES && l->depth < DEEPEST_COPYING)
    IRC_TRY(add_copy(l, callee, facts));

  if (found < state->copies.count) irc_hlo_redirect_call(l->ctx, call, state->copies.items[found].function);
  else reach(l, callee);
  return IRC_OK;
}

// Ops.

// After an op is replaced, the walk goes on from the first op that was built for it.
static IrcStatus lower_block(Lowerer *l, IrcBlock *block) {
  IrcArenaMark mark = irc_arena_mark(&l->ctx->scratch);
  for (IrcOp *op = block->first, *done = NULL; op; op = done ? done->next : block->first) {
    IrcBuilder b = irc_builder_before(l->ctx, op);
    if (l->lowerings[op->id]) {
      IRC_TRY(irc_hlo_refine_op(l->ctx, op));
      IRC_TRY(l->lowerings[op->id](&b, op));
    } else if (!irc_hlo_simplify(&b, op)) {
      IRC_TRY(irc_has_trait(op, IRC_TRAIT_CALL) ? follow_call(l, op) : IRC_OK);
      IRC_TRY(lower_regions(l, op));
      done = op;
    }
    irc_arena_release(&l->ctx->scratch, mark);
  }
  return IRC_OK;
}

static IrcStatus lower_regions(Lowerer *l, const IrcOp *parent) {
  l->depth++;
  IRC_FOR_INNER_BLOCKS(block, parent) IRC_TRY(lower_block(l, block));
  l->depth--;
  return IRC_OK;
}

// The module.

static IrcStatus lower_functions(Lowerer *l, IrcOp *module) {
  IrcCallGraph graph = irc_call_graph(l->ctx, &l->arena, module);
  for (size_t i = graph.nodes.count; i--;) {
    const IrcCallNode *node = graph.nodes.items[i];
    if (!irc_is_defined_function(node->function)) continue;
    state_of(l, node->function)->may_be_copied = irc_hlo_has_dynamic_shapes(node->function);
    if (!irc_is_internal(node) || !node->callers.count) reach(l, node->function);
  }

  IrcArenaMark mark = irc_arena_mark(&l->ctx->scratch);
  for (size_t i = 0; i < l->reached.count; i++) {
    IrcOp *function = l->reached.items[i];
    IRC_TRY(lower_function(l, function, state_of(l, function)));
    irc_hlo_remove_boxes(l->ctx, function);
    irc_arena_release(&l->ctx->scratch, mark);
  }

  // Every call of these has gone, or has a copy.
  for (size_t i = 0; i < graph.nodes.count; i++) {
    IrcOp *function = graph.nodes.items[i]->function;
    if (irc_is_defined_function(function) && !state_of(l, function)->is_reached) irc_op_erase(function);
  }
  return IRC_OK;
}

IrcStatus irc_lower_stablehlo(IrcContext *ctx, IrcOp *module) {
  bool has_work = false;
  for (unsigned id = 0; id < IRC_OP_COUNT && !has_work; id++)
    has_work = irc_may_have_op(ctx, id) && find_lowering(ctx->registry->ops[id]);
  if (!has_work) return IRC_OK;

  Lowerer *l = IRC_NEW(&ctx->scratch, Lowerer);
  for (unsigned id = 0; id < IRC_OP_COUNT; id++) l->lowerings[id] = find_lowering(ctx->registry->ops[id]);

  IRC_TRY(irc_hlo_remove_annotations(ctx, module));
  IRC_TRY(irc_hlo_prepare_checks(ctx, module));
  IRC_TRY(irc_hlo_flatten_types(ctx, module));
  irc_hlo_unbox_signatures(ctx, module);

  l->ctx = ctx;
  l->arena = irc_arena(ctx->heap);
  l->functions.arena = &l->arena;
  IrcStatus status = lower_functions(l, module);
  irc_arena_free(&l->arena);
  return status;
}
