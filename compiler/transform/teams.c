// A C compiler moves the body of an OpenMP region to a function of its own, which has neither the kernel's `restrict`
// pointers nor its target, and often does not vectorise. So a region only ever holds a call. The whole team enters
// the callee, whose loop shares out its trips among them.
#include "compiler/analysis/alias.h"
#include "compiler/dialect/func_ops.h"
#include "compiler/dialect/low/layer.h"
#include "compiler/dialect/low/low.h"
#include "compiler/dialect/scf_ops.h"
#include "compiler/ir/symbol.h"
#include "compiler/transform/loop_building.h"
#include "compiler/transform/outline.h"
#include "compiler/transform/passes.h"

static bool is_parallel(const IrcOp *op) {
  return op->id == IRC_OP_SCF_FOR &&
         irc_attr_is(irc_dictionary_get(op->discardable, IRC_PARALLEL_ATTR), IRC_ATTR_STRING) && !op->result_count &&
         irc_is_index(irc_scf_for_step(op)->type) && !irc_scf_for_unsigned_cmp(op);
}

static IrcOrigin origin_of(const IrcValue *pointer) {
  IrcOrigin origin = irc_origin(pointer);
  const IrcOp *apply = irc_defined_by(origin.value, IRC_OP_LOW_APPLY);
  bool is_aligned = apply && irc_str_is(irc_low_apply_function(apply), "irc_align");
  return is_aligned ? irc_origin(irc_low_apply_arguments(apply).items[0]) : origin;
}

// Whether no other of the arguments can reach the buffer of this one.
static bool is_alone(IrcValues arguments, size_t position) {
  const IrcValue *buffer = origin_of(arguments.items[position]).value;
  for (size_t i = 0; i < arguments.count; i++) {
    if (!irc_is_low_ptr(arguments.items[i]->type)) continue;
    IrcOrigin other = origin_of(arguments.items[i]);
    bool is_distinct = other.kind == IRC_ORIGIN_NOALIAS_ARGUMENT || other.kind == IRC_ORIGIN_ALLOCATION;
    if (!is_distinct || (i != position && other.value == buffer)) return false;
  }
  return true;
}

static const IrcAttr *attrs_for(IrcContext *ctx, const IrcOp *kernel, IrcValues arguments, size_t position) {
  if (!irc_is_low_ptr(arguments.items[position]->type)) return NULL;
  const IrcValue *buffer = origin_of(arguments.items[position]).value;
  const IrcAttr *attrs = NULL;

  if (is_alone(arguments, position)) attrs = irc_dictionary_with(ctx, attrs, IRC_NOALIAS_ATTR, irc_unit_attr(ctx));
  if (buffer->is_argument && buffer->owner.block == irc_entry_block(kernel))
    attrs = irc_dictionary_with(ctx, attrs, IRC_READ_ONLY_ATTR,
                                irc_argument_attr(kernel, buffer->index, IRC_READ_ONLY_ATTR));
  return attrs;
}

static void give_to_team(IrcContext *ctx, const IrcOp *kernel, IrcOp *loop) {
  IrcBuilder at = irc_builder_after(ctx, loop), inside = irc_begin_kernel(&at);
  IrcValue *bound = irc_scf_for_upper_bound(loop);
  irc_op_move(loop, inside.block, NULL);
  loop->discardable = irc_dictionary_with(ctx, loop->discardable, IRC_TEAM_ATTR, irc_unit_attr(ctx));

  const char *name = irc_format(&ctx->scratch, "%s_thread", irc_symbol_name(kernel)->bytes.data);
  IrcOp *call = irc_call_part_of_kernel(&at, &inside, name, "one thread's part of a kernel below");
  IrcValues arguments = irc_call_arguments(call);

  IrcAttrs attrs = {0};
  const IrcAttr *team = irc_unit_attr(ctx), *least = irc_dictionary_get(loop->discardable, IRC_LEAST_BOUND_ATTR);
  for (size_t i = 0; i < arguments.count; i++) {
    IRC_PUSH(&ctx->scratch, &attrs, attrs_for(ctx, kernel, arguments, i));
    if (least && arguments.items[i] == bound) team = irc_integer_attr(ctx, irc_i64_type(ctx), (int64_t)i);
  }
  irc_set_argument_attrs(ctx, irc_callee(ctx, call), attrs);
  call->discardable = irc_dictionary_with(ctx, call->discardable, IRC_TEAM_ATTR, team);
  call->discardable = irc_dictionary_with(ctx, call->discardable, IRC_LEAST_BOUND_ATTR, least);
}

// Whether every thread can run the whole kernel: it ends with its one parallel loop, and writes nothing before that.
// A loop that may be too short for threads needs a test, which its callers could not make.
static IrcOp *loop_of_whole_team(const IrcOp *kernel) {
  IrcOp *loop = irc_entry_block(kernel)->last->previous;
  if (kernel->regions[0]->first->next || !loop || !is_parallel(loop)) return NULL;
  const IrcAttr *least = irc_dictionary_get(loop->discardable, IRC_LEAST_BOUND_ATTR);
  if (irc_attr_is(least, IRC_ATTR_INTEGER) && irc_attr_int(least) > 2 &&
      !irc_constant_of(irc_scf_for_upper_bound(loop)))
    return NULL;

  for (const IrcOp *op = loop->previous; op; op = op->previous) {
    IrcOrigin origin = op->id == IRC_OP_LOW_LOAD ? irc_origin(op->operands[0]) : (IrcOrigin){0};
    bool reads_input = origin.kind == IRC_ORIGIN_NOALIAS_ARGUMENT &&
                       irc_argument_attr(kernel, origin.value->index, IRC_READ_ONLY_ATTR);
    bool is_query = op->id == IRC_OP_LOW_READ && irc_str_is(irc_low_read_function(op), IRC_COUNT_SHARES);
    if (!reads_input && !is_query && (op->region_count || !irc_has_trait(op, IRC_TRAIT_PURE))) return NULL;
  }
  return loop;
}

static void split_into_parts(IrcContext *ctx, IrcOp *kernel) {
  IrcOps loops = {0};
  for (IrcOp *op = irc_walk_next(kernel, kernel); op;
       op = (is_parallel(op) ? irc_walk_past : irc_walk_next)(kernel, op))
    if (is_parallel(op) && !irc_dictionary_get(op->discardable, IRC_TEAM_ATTR)) IRC_PUSH(&ctx->scratch, &loops, op);
  for (size_t i = 0; i < loops.count; i++) give_to_team(ctx, kernel, loops.items[i]);
}

static void mark_team(IrcContext *ctx, IrcOp *op) {
  op->discardable = irc_dictionary_with(ctx, op->discardable, IRC_TEAM_ATTR, irc_unit_attr(ctx));
}

IrcStatus irc_separate_teams(IrcContext *ctx, IrcOp *module) {
  IrcTable whole = {.arena = &ctx->scratch};
  IRC_FOR_OPS(kernel, module->regions[0]->first) {
    if (!irc_is_defined_function(kernel) || !irc_is_kernel(kernel)) continue;
    IrcOp *loop = loop_of_whole_team(kernel);
    if (!loop) {
      split_into_parts(ctx, kernel);
    } else if (!irc_dictionary_get(loop->discardable, IRC_TEAM_ATTR)) {
      mark_team(ctx, loop);
      irc_map_put(&whole, kernel, kernel);
    }
  }
  if (!whole.count) return IRC_OK;

  IRC_WALK(op, module) {
    if (op->id == IRC_OP_FUNC_CALL && irc_map_get(&whole, irc_callee(ctx, op))) mark_team(ctx, op);
  }
  return IRC_OK;
}
