// Parallel loops become nests of scf.for. The outermost is marked for OpenMP where threads cannot change what
// the program prints or computes: so not if the body has effects on the outside world, nor if it reduces floats,
// nor if its atomic updates would show their order.
#include "compiler/analysis/call_graph.h"
#include "compiler/dialect/arith/build.h"
#include "compiler/dialect/linalg/structured.h"
#include "compiler/dialect/low/low.h"
#include "compiler/dialect/memref_ops.h"
#include "compiler/dialect/scf/build.h"
#include "compiler/ir/effects.h"
#include "compiler/lower/passes.h"

typedef struct {
  IrcValues lower, upper, steps, initial;
} Space;

static Space space_of(IrcBuilder *b, const IrcOp *op) {
  if (op->id == IRC_OP_SCF_PARALLEL)
    return (Space){irc_scf_parallel_lower_bound(op), irc_scf_parallel_upper_bound(op), irc_scf_parallel_step(op),
                   irc_scf_parallel_init_vals(op)};
  Space space = {
      .lower = irc_mixed_values(b, irc_scf_forall_static_lower_bound(op), irc_scf_forall_dynamic_lower_bound(op))};
  space.upper = irc_mixed_values(b, irc_scf_forall_static_upper_bound(op), irc_scf_forall_dynamic_upper_bound(op));
  space.steps = irc_mixed_values(b, irc_scf_forall_static_step(op), irc_scf_forall_dynamic_step(op));
  return space;
}

// The C operator that a region of an scf.reduce applies to wrapping integers, or null.
static const char *operator_of(const IrcBlock *combiner) {
  static const char *const operators[IRC_OP_COUNT] = {[IRC_OP_ARITH_ADDI] = "+",
                                                      [IRC_OP_ARITH_MULI] = "*",
                                                      [IRC_OP_ARITH_ANDI] = "&",
                                                      [IRC_OP_ARITH_ORI] = "|",
                                                      [IRC_OP_ARITH_XORI] = "^"};
  const IrcOp *op = combiner->first;
  if (!operators[op->id] || op->next != combiner->last || combiner->last->operands[0] != irc_result(op)) return NULL;
  const IrcType *type = irc_result(op)->type;
  bool takes_both = irc_has_one_use(combiner->arguments.items[0]) && irc_has_one_use(combiner->arguments.items[1]);
  return takes_both && irc_is_integer(type) && (type->width == 32 || type->width == 64) ? operators[op->id] : NULL;
}

// Atomic updates that give the same in any order are of integers, have results that nothing uses, and are all alike.
typedef struct {
  const IrcOp *sample;  // Null if there are none.
  bool shows_order;
} Updates;

static bool commutes(const IrcOp *update) {
  return update->id == IRC_OP_MEMREF_ATOMIC_RMW && irc_memref_atomic_rmw_kind(update) != IRC_ATOMIC_ASSIGN &&
         !irc_is_float(irc_result(update)->type) && irc_results_are_unused(update);
}

static bool are_alike(const IrcOp *a, const IrcOp *b) {
  return irc_memref_atomic_rmw_kind(a) == irc_memref_atomic_rmw_kind(b) && irc_result(a)->type == irc_result(b)->type;
}

static void merge(Updates *updates, Updates more) {
  if (more.shows_order || (updates->sample && more.sample && !are_alike(updates->sample, more.sample)))
    updates->shows_order = true;
  if (more.sample) updates->sample = more.sample;
}

// `summaries` maps a function's node to its Updates. A call of one that is not there yet is a recursion.
static Updates updates_in(const IrcCallGraph *graph, const IrcTable *summaries, const IrcOp *root) {
  Updates updates = {0};
  IRC_WALK(op, root) {
    if (op->id == IRC_OP_MEMREF_ATOMIC_RMW || op->id == IRC_OP_MEMREF_GENERIC_ATOMIC_RMW) {
      merge(&updates, commutes(op) ? (Updates){.sample = op} : (Updates){.shows_order = true});
    } else if (irc_has_trait(op, IRC_TRAIT_CALL)) {
      const Updates *summary = irc_map_get(summaries, irc_callee_node(graph, op));
      merge(&updates, summary ? *summary : (Updates){.shows_order = true});
    }
  }
  return updates;
}

static bool may_have_atomics(const IrcContext *ctx) {
  return irc_may_have_op(ctx, IRC_OP_MEMREF_ATOMIC_RMW) || irc_may_have_op(ctx, IRC_OP_MEMREF_GENERIC_ATOMIC_RMW);
}

static IrcTable summarize_updates(IrcContext *ctx, const IrcCallGraph *graph) {
  IrcTable summaries = {.arena = &ctx->scratch};
  for (size_t i = 0; may_have_atomics(ctx) && i < graph->nodes.count; i++) {
    Updates *summary = IRC_NEW(&ctx->scratch, Updates);
    *summary = updates_in(graph, &summaries, graph->nodes.items[i]->function);
    irc_map_put(&summaries, graph->nodes.items[i], summary);
  }
  return summaries;
}

// The operator that all the reductions share, "" if there are none, or null if the loop must stay on one thread.
static const char *threading_of(const IrcCallGraph *graph, const IrcTable *summaries, const IrcOp *op) {
  if (may_have_atomics(graph->ctx) && updates_in(graph, summaries, op).shows_order) return NULL;

  const IrcOp *reduce = op->regions[0]->first->last;
  const char *shared = op->result_count ? operator_of(reduce->regions[0]->first) : "";
  for (size_t i = 1; i < op->result_count; i++)
    if (operator_of(reduce->regions[i]->first) != shared) return NULL;
  IRC_WALK(inner, op) {
    if (irc_has_trait(inner, IRC_TRAIT_CALL) ? irc_callee_node(graph, inner)->flag
                                             : irc_own_effects(inner) & IRC_DOES_IO)
      return NULL;
  }
  return shared;
}

// Builds the loops from `dim` inwards and returns their results.
static IrcValues build_nest(IrcBuilder *b, IrcOp *op, Space space, size_t dim, const char *threading) {
  IrcBlock *body = op->regions[0]->first;
  if (dim == space.lower.count) {
    IrcValues reduced = irc_inline_block(b, body, IRC_NO_VALUES);
    for (size_t i = 0; i < reduced.count; i++)
      reduced.items[i] =
          irc_inline_block(b, body->last->regions[i]->first, IRC_VALUES(space.initial.items[i], reduced.items[i]))
              .items[0];
    return reduced;
  }
  IrcBuilder inside;
  IrcOp *loop =
      irc_begin_for(b, space.lower.items[dim], space.upper.items[dim], space.steps.items[dim], space.initial, &inside);
  if (threading)
    loop->discardable =
        irc_dictionary_with(b->ctx, NULL, IRC_PARALLEL_ATTR, irc_string_attr(b->ctx, irc_str(threading)));
  irc_replace_value(b, body->arguments.items[dim], inside.block->arguments.items[0]);
  space.initial = irc_values_from(inside.block->arguments, 1);
  irc_scf_yield(&inside, build_nest(&inside, op, space, dim + 1, NULL));
  return irc_results(loop);
}

static IrcStatus replace_by_nest(IrcContext *ctx, IrcOp *op, const char *threading) {
  IrcBuilder b = irc_builder_before(ctx, op);
  Space space = space_of(&b, op);
  if (space.lower.count > IRC_MAX_RANK)
    return irc_op_error(ctx, op, "has more dimensions than the limit of %d", IRC_MAX_RANK);
  return irc_lowered_to(&b, op, build_nest(&b, op, space, 0, threading));
}

static bool reduces_with_tensors(const IrcOp *op) {
  const IrcOp *reduce = op->id == IRC_OP_SCF_PARALLEL ? irc_scf_parallel_body(op)->first->last : NULL;
  for (const IrcOp *inner = reduce; inner; inner = irc_walk_next(reduce, inner))
    if (irc_any_is_tensor(irc_operands(inner))) return true;
  return false;
}

static IrcStatus serialize(IrcBuilder *b, IrcOp *op) { return replace_by_nest(b->ctx, op, NULL); }

IrcStatus irc_serialize_tensor_reductions(IrcContext *ctx, IrcOp *module) {
  if (!irc_may_have_op(ctx, IRC_OP_SCF_PARALLEL)) return IRC_OK;
  return irc_lower_selected_ops(ctx, module, reduces_with_tensors, serialize);
}

IrcStatus irc_lower_parallel(IrcContext *ctx, IrcOp *module) {
  IrcOps loops = {0};
  if (!irc_may_have_trait(ctx, IRC_TRAIT_PARALLEL)) return IRC_OK;
  IRC_WALK(op, module) {
    if (op->id == IRC_OP_SCF_PARALLEL || (op->id == IRC_OP_SCF_FORALL && !op->result_count))
      IRC_PUSH(&ctx->scratch, &loops, op);
  }
  if (!loops.count) return IRC_OK;
  IrcCallGraph graph = irc_call_graph(ctx, &ctx->scratch, module);
  for (size_t i = 0; i < graph.nodes.count; i++) {
    IrcCallNode *node = graph.nodes.items[i];
    node->flag = !irc_entry_block(node->function) || node->own_effects & IRC_DOES_IO;
  }
  irc_flag_callers(&graph, &ctx->scratch);
  IrcTable summaries = summarize_updates(ctx, &graph);

  for (size_t i = 0; i < loops.count; i++)
    IRC_TRY(replace_by_nest(ctx, loops.items[i], threading_of(&graph, &summaries, loops.items[i])));
  return IRC_OK;
}
