// How each function takes its tensors. One that a host may call borrows all that are not donated to it.
#include "compiler/dialect/func_ops.h"
#include "compiler/dialect/linalg/structured.h"
#include "compiler/ir/diagnostic.h"
#include "compiler/ir/flow.h"
#include "compiler/lower/bufferize/bufferize.h"

const IrcConvention *irc_convention_of_call(const IrcBufferizer *z, const IrcOp *call) {
  return irc_has_trait(call, IRC_TRAIT_CALL) ? irc_map_get(&z->conventions, irc_callee(z->ctx, call)) : NULL;
}

// How far is_slice() looks back. A long chain of calls would otherwise make it quadratic.
enum { LONGEST_SLICE_SEARCH = 8 };

// A tensor is a later version of `origin`, and so could be in its buffer.
typedef struct {
  const IrcValue *origin;
  bool has_update;  // It is not just `origin` passed on.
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

// A loop each of whose trips updates the tensor that it carries, or passes it on.
static Trace trace_loop(const IrcBufferizer *z, const IrcValue *result) {
  const IrcOp *loop = result->owner.op;
  const IrcBlock *body = irc_scf_for_body(loop)->first;
  Trace trace = trace_back(z, irc_yielded(body->last).items[result->index], loop);
  if (trace.origin != body->arguments.items[result->index + 1]) return (Trace){0};
  return (Trace){irc_scf_for_init_args(loop).items[result->index], trace.has_update};
}

// The same for an scf.while, whose tensor passes through both regions. The origin is an argument of the first.
static Trace trace_while(const IrcBufferizer *z, const IrcValue *result) {
  const IrcOp *loop = result->owner.op;
  const IrcBlock *before = irc_scf_while_before(loop)->first, *after = irc_scf_while_after(loop)->first;
  Trace first = trace_back(z, irc_scf_condition_args(before->last).items[result->index], loop);
  if (!first.origin->is_argument || first.origin->owner.block != before || first.origin->type != result->type)
    return (Trace){0};

  Trace second = trace_back(z, after->last->operands[first.origin->index], loop);
  if (second.origin != after->arguments.items[result->index]) return (Trace){0};
  return (Trace){first.origin, first.has_update || second.has_update};
}

IrcValue *irc_updated_by_while(const IrcBufferizer *z, const IrcValue *result) {
  Trace trace = irc_is_tensor(result->type) ? trace_while(z, result) : (Trace){0};
  return trace.has_update ? trace.origin->owner.block->arguments.items[trace.origin->index] : NULL;
}

// One step back; the origin is null if `result` is not a version of another tensor.
static Trace trace_step(const IrcBufferizer *z, const IrcValue *result) {
  const IrcOp *op = result->owner.op;
  const IrcConvention *convention = irc_convention_of_call(z, op);
  if (!irc_is_returned(convention, result->index))
    return (Trace){op->operands[convention->updated_argument[result->index]], true};
  if (op->id == IRC_OP_TENSOR_CAST) return (Trace){irc_viewed(op), false};
  if (op->id == IRC_OP_SCF_FORALL) return (Trace){irc_scf_forall_shared(op).items[result->index], true};
  if (op->id == IRC_OP_SCF_FOR) return trace_loop(z, result);
  if (op->id == IRC_OP_SCF_WHILE) {
    const IrcValue *carried = irc_updated_by_while(z, result);
    return (Trace){carried ? op->operands[carried->index] : NULL, true};
  }
  if (op->def->flow_count && !irc_has_trait(op, IRC_TRAIT_LOOP)) return trace_regions(z, result);
  return (Trace){irc_destination_of(result), true};
}

// Stops at a value from outside `within`.
static Trace trace_back(const IrcBufferizer *z, const IrcValue *value, const IrcOp *within) {
  Trace trace = {value, false};
  while (!trace.origin->is_argument && irc_is_defined_inside(trace.origin, within)) {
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
static bool consumes_or_updates(const IrcBufferizer *z, const IrcOp *user, size_t operand) {
  const IrcConvention *convention = irc_convention_of_call(z, user);
  if (convention) return convention->parameters[operand].passing != IRC_BORROWED;
  if (irc_is_destination(user, operand)) return !irc_overwrites(user, operand);
  if (irc_has_trait(user, IRC_TRAIT_YIELDS)) return irc_has_trait(irc_parent(user), IRC_TRAIT_LOOP);
  return irc_has_trait(user, IRC_TRAIT_RETURNS | IRC_TRAIT_LOOP) || user->successor_count;
}

// Whether owning the argument would spare the function a copy. A caller often has no further use for it.
static bool wants_ownership(const IrcBufferizer *z, IrcValue *argument) {
  IrcValues pending = {0};
  IRC_PUSH(&z->ctx->scratch, &pending, argument);
  while (pending.count) {
    const IrcValue *value = IRC_POP(&pending);
    IRC_FOR_USES(use, value) {
      if (is_reshaping(use->user)) IRC_PUSH(&z->ctx->scratch, &pending, irc_result(use->user));
      else if (consumes_or_updates(z, use->user, irc_use_index(use))) return true;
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

static Trace trace_result(const IrcBufferizer *z, const IrcOp *function, size_t result) {
  const IrcOp *terminator = irc_entry_block(function)->last;
  const IrcType *type = irc_signature(function)->results.items[result];
  if (!irc_is_ranked_tensor(type) || !irc_has_trait(terminator, IRC_TRAIT_RETURNS)) return (Trace){0};
  return trace_back(z, terminator->operands[result], function);
}

const IrcValue *irc_origin_of_result(const IrcBufferizer *z, const IrcOp *function, size_t result) {
  return trace_result(z, function, result).origin;
}

// The argument that a function's result is an update of, or null.
static const IrcValue *argument_updated_by(const IrcBufferizer *z, const IrcOp *function, size_t result) {
  Trace trace = trace_result(z, function, result);
  const IrcType *type = irc_signature(function)->results.items[result];
  return trace.has_update && trace.origin->is_argument && trace.origin->type == type ? trace.origin : NULL;
}

IrcConvention *irc_new_convention(IrcArena *arena, const IrcOp *function) {
  const IrcType *signature = irc_signature(function);
  IrcConvention *convention = IRC_NEW(arena, IrcConvention);
  convention->parameters = IRC_NEW_ARRAY(arena, IrcParameter, signature->members.count);
  convention->updated_argument = IRC_NEW_ARRAY(arena, size_t, signature->results.count);
  for (size_t i = 0; i < signature->results.count; i++) convention->updated_argument[i] = IRC_NO_ARGUMENT;
  return convention;
}

static IrcConvention *best_convention(const IrcBufferizer *z, IrcArena *arena, const IrcOp *function) {
  IrcValues arguments = irc_entry_block(function)->arguments;
  size_t result_count = irc_signature(function)->results.count;
  IrcConvention *convention = irc_new_convention(arena, function);

  // An argument's buffer can hold only one result: the first that updates it.
  for (size_t i = 0; i < result_count; i++) {
    const IrcValue *argument = argument_updated_by(z, function, i);
    if (!argument || convention->parameters[argument->index].passing == IRC_UPDATED) continue;

    convention->parameters[argument->index] =
        (IrcParameter){.passing = IRC_UPDATED, .is_overwritten = is_only_overwritten(argument)};
    convention->updated_argument[i] = argument->index;
  }

  for (size_t i = 0; i < arguments.count; i++) {
    IrcParameter *parameter = &convention->parameters[i];
    if (irc_is_tensor(arguments.items[i]->type) && parameter->passing == IRC_BORROWED &&
        wants_ownership(z, arguments.items[i]))
      parameter->passing = IRC_OWNED;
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

  for (size_t i = 0; i < node->callers.count; i++) node->callers.items[i]->attrs[IRC_FUNC_CALL_CALLEE] = callee;
  return inner;
}

// Whether it is likely to be in a slice. A wrong answer costs only a copy, or a dynamic layout.
static bool is_slice(const IrcBufferizer *z, const IrcValue *tensor) {
  for (size_t steps = 0; steps < LONGEST_SLICE_SEARCH && !tensor->is_argument; steps++) {
    if (tensor->owner.op->id == IRC_OP_TENSOR_EXTRACT_SLICE) return true;
    if (!(tensor = trace_step(z, tensor).origin)) return false;
  }

  if (!tensor->is_argument || tensor->owner.block->previous) return false;
  const IrcOp *owner = tensor->owner.block->region->op;
  return irc_parameter(irc_map_get(&z->conventions, owner), tensor->index).is_strided;
}

// An owned argument stays dense, since the callee will free it.
static void admit_slices(const IrcBufferizer *z, const IrcOp *call) {
  const IrcConvention *convention = irc_convention_of_call(z, call);
  for (size_t i = 0; convention && i < call->operand_count; i++)
    if (irc_is_ranked_tensor(call->operands[i]->type) && convention->parameters[i].passing != IRC_OWNED &&
        is_slice(z, call->operands[i]))
      convention->parameters[i].is_strided = true;
}

static IrcStatus choose_convention(IrcBufferizer *z, IrcArena *arena, const IrcCallNode *node) {
  bool takes_donations = irc_takes_donations(z->ctx, node->function);
  if (takes_donations && node->is_referenced)
    return irc_error(z->ctx, node->function->loc,
                     "with --in-place, the module cannot take the address of a function that has donated arguments");

  if (node->callers.count) {
    const IrcConvention *convention = best_convention(z, arena, node->function);
    if (irc_is_internal(node)) irc_map_put(&z->conventions, node->function, convention);
    else if (takes_donations || !only_borrows(convention, node->function))
      irc_map_put(&z->conventions, move_body_inside(z, node), convention);
  }
  return takes_donations ? irc_accept_donations(z, arena, node->function) : IRC_OK;
}

IrcStatus irc_choose_conventions(IrcBufferizer *z, IrcArena *arena) {
  IrcCallGraph graph = irc_call_graph(z->ctx, arena, z->module);

  // Callees come first, since a function's convention depends on those of its calls.
  for (size_t i = 0; i < graph.nodes.count; i++)
    if (irc_entry_block(graph.nodes.items[i]->function)) IRC_TRY(choose_convention(z, arena, graph.nodes.items[i]));

  // Callers come first, since a strided argument may be passed on.
  for (size_t i = graph.nodes.count; i--;)
    for (size_t j = 0; j < graph.nodes.items[i]->calls.count; j++)
      admit_slices(z, graph.nodes.items[i]->calls.items[j]);
  return IRC_OK;
}
