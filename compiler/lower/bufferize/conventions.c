// How each function takes its tensors. One that a host may call borrows them all, and so never writes to them.
#include "compiler/dialect/func_ops.h"
#include "compiler/dialect/linalg/structured.h"
#include "compiler/dialect/low/low.h"
#include "compiler/dialect/scf_ops.h"
#include "compiler/ir/flow.h"
#include "compiler/lower/bufferize/bufferize.h"

const IrcConvention *irc_convention_of_call(const IrcBufferizer *z, const IrcOp *call) {
  return irc_has_trait(call, IRC_TRAIT_CALL) ? irc_map_get(&z->conventions, irc_callee(z->ctx, call)) : NULL;
}

typedef struct {
  const IrcValue *origin;
  bool has_update;
} Trace;

static Trace trace_back(const IrcBufferizer *z, const IrcValue *value, const IrcOp *within);

// A conditional whose regions all update one tensor, or pass it on.
static Trace trace_regions(const IrcBufferizer *z, const IrcValue *result) {
  const IrcOp *op = result->owner.op;
  Trace common = {0};
  for (size_t i = 0; i < op->region_count; i++) {
    const IrcBlock *block = op->regions[i]->first;
    if (block->next || !irc_has_trait(block->last, IRC_TRAIT_YIELDS)) return (Trace){0};
    Trace trace = trace_back(z, irc_yielded(block->last).items[result->index], op);
    if (irc_is_defined_inside(trace.origin, op) || (i && trace.origin != common.origin)) return (Trace){0};
    common = (Trace){trace.origin, common.has_update || trace.has_update};
  }
  return common;
}

static Trace trace_loop(const IrcBufferizer *z, const IrcValue *result) {
  const IrcOp *loop = result->owner.op;
  const IrcBlock *body = irc_scf_for_body(loop)->first;
  Trace trace = trace_back(z, irc_yielded(body->last).items[result->index], loop);
  if (trace.origin != body->arguments.items[result->index + 1]) return (Trace){0};
  return (Trace){irc_scf_for_init_args(loop).items[result->index], trace.has_update};
}

// One step back; the origin is null if `result` is not a version of another tensor.
static Trace trace_step(const IrcBufferizer *z, const IrcValue *result) {
  const IrcOp *op = result->owner.op;
  const IrcConvention *convention = irc_convention_of_call(z, op);
  if (convention && convention->updated_argument[result->index] != SIZE_MAX)
    return (Trace){op->operands[convention->updated_argument[result->index]], true};
  if (op->id == IRC_OP_TENSOR_CAST) return (Trace){op->operands[0], false};
  if (op->id == IRC_OP_SCF_FORALL) return (Trace){irc_scf_forall_shared(op).items[result->index], true};
  if (op->id == IRC_OP_SCF_FOR) return trace_loop(z, result);
  if (op->def->flow_count && !irc_has_trait(op, IRC_TRAIT_LOOP)) return trace_regions(z, result);
  return (Trace){irc_destination_of(result), true};
}

// Stops at a value from outside `within`, if that is not null.
static Trace trace_back(const IrcBufferizer *z, const IrcValue *value, const IrcOp *within) {
  Trace trace = {value, false};
  while (!trace.origin->is_argument && (!within || irc_is_defined_inside(trace.origin, within))) {
    Trace step = trace_step(z, trace.origin);
    if (!step.origin) break;
    trace = (Trace){step.origin, trace.has_update || step.has_update};
  }
  return trace;
}

bool irc_is_update_of(const IrcBufferizer *z, const IrcValue *value, const IrcValue *origin) {
  Trace trace = trace_back(z, value, origin->owner.block->region->op);
  return trace.origin == origin && trace.has_update && value->type == origin->type;
}

static bool is_reshaping(const IrcOp *op) {
  return op->id == IRC_OP_TENSOR_CAST || op->id == IRC_OP_TENSOR_EXPAND_SHAPE || op->id == IRC_OP_TENSOR_COLLAPSE_SHAPE;
}

// Whether the use would copy a tensor that the function does not own.
static bool takes_or_updates(const IrcBufferizer *z, const IrcOp *user, size_t operand) {
  const IrcConvention *convention = irc_convention_of_call(z, user);
  if (convention) return convention->parameters[operand].passing != IRC_BORROWED;
  if (irc_is_destination(user, operand)) return !irc_overwrites(user, operand);
  if (irc_has_trait(user, IRC_TRAIT_YIELDS)) return irc_has_trait(irc_parent(user), IRC_TRAIT_LOOP);
  return irc_has_trait(user, IRC_TRAIT_RETURNS | IRC_TRAIT_LOOP) || user->successor_count;
}

static bool wants_ownership(const IrcBufferizer *z, IrcValue *argument) {
  IrcValues pending = {0};
  IRC_PUSH(&z->ctx->scratch, &pending, argument);
  while (pending.count) {
    const IrcValue *value = IRC_POP(&pending);
    IRC_FOR_USES(use, value) {
      if (is_reshaping(use->user)) IRC_PUSH(&z->ctx->scratch, &pending, irc_result(use->user));
      else if (takes_or_updates(z, use->user, irc_use_index(use))) return true;
    }
  }
  return false;
}

static bool is_only_overwritten(const IrcValue *argument) {
  IRC_FOR_USES(use, argument) {
    if (irc_needs_contents(use->user) && !irc_overwrites(use->user, irc_use_index(use))) return false;
  }
  return true;
}

static IrcConvention *best_convention(const IrcBufferizer *z, IrcArena *arena, const IrcOp *function) {
  const IrcBlock *entry = irc_entry_block(function);
  IrcTypes results = irc_signature(function)->results;
  IrcConvention *convention = IRC_NEW(arena, IrcConvention);
  convention->parameters = IRC_NEW_ARRAY(arena, IrcParameter, entry->arguments.count);
  convention->updated_argument = IRC_NEW_ARRAY(arena, size_t, results.count);
  for (size_t i = 0; i < results.count; i++) {
    convention->updated_argument[i] = SIZE_MAX;
    if (!irc_is_ranked_tensor(results.items[i]) || !irc_has_trait(entry->last, IRC_TRAIT_RETURNS)) continue;
    Trace trace = trace_back(z, entry->last->operands[i], NULL);
    const IrcValue *origin = trace.origin;
    if (!origin->is_argument || !trace.has_update || origin->type != results.items[i]) continue;
    IrcParameter *parameter = &convention->parameters[origin->index];
    if (parameter->passing == IRC_UPDATED) continue;
    *parameter = (IrcParameter){.passing = IRC_UPDATED, .is_overwritten = is_only_overwritten(origin)};
    convention->updated_argument[i] = origin->index;
  }
  for (size_t i = 0; i < entry->arguments.count; i++) {
    IrcValue *argument = entry->arguments.items[i];
    if (irc_is_tensor(argument->type) && !convention->parameters[i].passing && wants_ownership(z, argument))
      convention->parameters[i].passing = IRC_TAKEN;
  }
  return convention;
}

static bool only_borrows(const IrcConvention *convention, const IrcOp *function) {
  for (size_t i = 0; i < irc_signature(function)->members.count; i++)
    if (convention->parameters[i].passing != IRC_BORROWED) return false;
  return true;
}

// The body moves to a private function, which the module's own calls use, and which the original calls for hosts.
static IrcOp *move_body_inside(IrcBufferizer *z, const IrcCallNode *node) {
  IrcContext *ctx = z->ctx;
  IrcOp *outer = node->function;
  IrcBuilder b = irc_builder_before(ctx, outer);
  const char *name = irc_format(&ctx->scratch, "%s_in_place", irc_symbol_name(outer)->bytes.data);
  IrcOp *inner = irc_func_func(&b, irc_fresh_symbol_name(ctx, z->module, irc_str(name)), irc_signature(outer));
  const IrcAttr *callee = irc_symbol_attr(ctx, irc_symbol_name(inner));
  irc_symbol_make_private(ctx, inner);
  irc_region_take_blocks(inner->regions[0], outer->regions[0]);
  b = irc_builder_at(&b, irc_block_new(ctx, outer->regions[0], irc_signature(outer)->members), NULL);
  for (size_t i = 0; i < b.block->arguments.count; i++)
    irc_inherit_name(b.block->arguments.items[i], irc_entry_block(inner)->arguments.items[i]);
  irc_func_return(&b, irc_results(irc_func_call(&b, b.block->arguments, callee, irc_signature(outer)->results)));
  for (size_t i = 0; i < node->callers.count; i++) node->callers.items[i]->attrs[0] = callee;
  return inner;
}

static bool is_slice(const IrcBufferizer *z, const IrcValue *tensor) {
  // Only so far, since a long chain of calls would make this quadratic.
  for (size_t steps = 0; steps < 8 && !tensor->is_argument; steps++) {
    if (tensor->owner.op->id == IRC_OP_TENSOR_EXTRACT_SLICE) return true;
    if (!(tensor = trace_step(z, tensor).origin)) return false;
  }
  if (!tensor->is_argument || tensor->owner.block->previous) return false;
  const IrcOp *owner = tensor->owner.block->region->op;
  const IrcConvention *convention = irc_map_get(&z->conventions, owner);
  return convention && convention->parameters[tensor->index].is_strided;
}

static void admit_slices(const IrcBufferizer *z, const IrcOp *call) {
  const IrcConvention *convention = irc_convention_of_call(z, call);
  for (size_t i = 0; convention && i < call->operand_count; i++)
    if (irc_is_ranked_tensor(call->operands[i]->type) && convention->parameters[i].passing != IRC_TAKEN &&
        is_slice(z, call->operands[i]))
      convention->parameters[i].is_strided = true;
}

void irc_choose_conventions(IrcBufferizer *z, IrcArena *arena) {
  IrcCallGraph graph = irc_call_graph(z->ctx, arena, z->module);
  for (size_t i = 0; i < graph.nodes.count; i++) {
    const IrcCallNode *node = graph.nodes.items[i];
    if (!irc_entry_block(node->function) || !node->callers.count) continue;
    const IrcConvention *convention = best_convention(z, arena, node->function);
    if (irc_is_internal(node)) irc_map_put(&z->conventions, node->function, convention);
    else if (!only_borrows(convention, node->function))
      irc_map_put(&z->conventions, move_body_inside(z, node), convention);
  }
  for (size_t i = graph.nodes.count; i--;)
    for (size_t j = 0; j < graph.nodes.items[i]->calls.count; j++)
      admit_slices(z, graph.nodes.items[i]->calls.items[j]);
}
