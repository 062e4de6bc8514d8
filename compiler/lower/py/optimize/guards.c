// Speculation. A special method that is looked up in an unknown type is likely to be one that a constant type defines,
// and the operands of an operator are likely to be ints. Each guess is tested at run time, and the code as it was
// remains as the fallback.
#include "compiler/lower/py/optimize/optimizer.h"

enum { MOST_GUARDED_TYPES = 3, MOST_GUARDED_OPERANDS = 2 };

// On a call that has had its guards, and on the branch whose second successor is the fallback of a look-up.
static void mark(IrcContext *ctx, IrcOp *op, bool is_marked) {
  op->discardable = irc_dictionary_with(ctx, op->discardable, IRC_PY_GUARD_ATTR, is_marked ? irc_unit_attr(ctx) : NULL);
}
static bool is_marked(const IrcOp *op) { return irc_dictionary_get(op->discardable, IRC_PY_GUARD_ATTR); }

// Look-ups.

// The function that a constant type itself has in a slot, or null.
static const IrcAttr *own_method(IrcContext *ctx, const IrcAttr *type, size_t slot) {
  const IrcAttr *method = irc_py_fixed_contents(type) ? irc_py_initial_slot(ctx, type, slot) : NULL;
  return irc_attr_is_py_function(irc_py_contents(method)) ? method : NULL;
}

static bool is_root_class(IrcContext *ctx, const IrcAttr *type) { return type == irc_py_builtin(ctx, "object"); }

// The types that define the method, those with a layout of their own first.
static IrcAttrs likely_types(const IrcPyOptimizer *o, size_t slot) {
  static const irc_py_layout order[] = {IRC_PY_INT,   IRC_PY_TUPLE,  IRC_PY_DICT, IRC_PY_LIST,    IRC_PY_STRING,
                                        IRC_PY_FLOAT, IRC_PY_OBJECT, IRC_PY_TYPE, IRC_PY_FUNCTION};
  IrcAttrs owners = {0}, likely = {0};
  for (size_t i = 0; i < o->program.types.count; i++) {
    const IrcAttr *type = o->program.types.items[i];
    if (!is_root_class(o->ctx, type) && own_method(o->ctx, type, slot)) IRC_PUSH(&o->ctx->scratch, &owners, type);
  }

  for (size_t i = 0; i < IRC_COUNT(order); i++) {
    for (size_t j = 0; j < owners.count && likely.count < MOST_GUARDED_TYPES; j++) {
      irc_py_layout layout;
      irc_py_layout_of_instances(owners.items[j], &layout);
      if (layout == order[i]) IRC_PUSH(&o->ctx->scratch, &likely, owners.items[j]);
    }
  }
  return likely;
}

// The guards of one look-up, so far.
typedef struct {
  IrcPyOptimizer *o;
  IrcOp *jump;  // To the fallback, which starts with the look-up.
  IrcOp *last_guard;
} Guards;

static IrcPyTrace start_trace(const Guards *guards, const IrcAttr *method, IrcBuilder *b) {
  IrcContext *ctx = guards->o->ctx;
  IrcBlock *head = guards->jump->block;
  IrcPyTrace trace = {{.arena = &ctx->scratch}, method, .block = irc_block_new(ctx, NULL, IRC_NO_TYPES)};
  irc_block_move(trace.block, head->region, head->next);
  *b = (IrcBuilder){ctx, trace.block, NULL, guards->jump->loc, NULL};
  return trace;
}

// Takes the trace where `value` is `expected`.
static void add_guard(Guards *guards, IrcPyTrace *trace, IrcValue *value, const IrcAttr *expected) {
  IrcPyOptimizer *o = guards->o;
  IrcContext *ctx = o->ctx;
  IrcCfg cfg = irc_py_rebuild_cfg(o, trace->block->region);
  if (!irc_py_build_trace(o, &cfg, trace, irc_cf_br_dest(guards->jump), IRC_NO_VALUES)) return;

  IrcBuilder b = irc_builder_before(ctx, guards->jump);
  IrcValue *holds = irc_py_is(&b, value, irc_py_constant(&b, expected));
  IrcBlock *otherwise = irc_py_split_before(ctx, guards->jump);
  irc_block_move(trace->block, otherwise->region, otherwise);
  b.before = NULL;

  if (guards->last_guard) mark(ctx, guards->last_guard, false);
  guards->last_guard = irc_cf_cond_br(&b, holds, trace->block, IRC_NO_VALUES, otherwise, IRC_NO_VALUES);
  mark(ctx, guards->last_guard, true);
  irc_py_join_trace(o, trace);
}

static void guard_type(Guards *guards, const IrcOp *mro, const IrcAttr *type, size_t slot) {
  IrcContext *ctx = guards->o->ctx;
  IrcBuilder b;
  IrcPyTrace trace = start_trace(guards, own_method(ctx, type, slot), &b);

  IrcValue *tested = irc_py_type_mro_object(mro);
  irc_map_put(&trace.copies, tested, irc_py_constant(&b, type));
  irc_map_put(&trace.copies, irc_result(mro), irc_py_constant(&b, irc_py_mro_of(ctx, type)));

  const IrcOp *type_of = irc_defined_by(tested, IRC_OP_PY_TYPE_OF);
  IrcValue *object = irc_py_type_of_object(type_of);
  irc_map_put(&trace.copies, object, irc_py_irc_typed(&b, object, type));
  add_guard(guards, &trace, tested, type);
}

// Every class inherits from the root, and may stop doing so for one method at any time. So the test is of what the
// look-up finds.
static void guard_inherited(Guards *guards, IrcOp *lookup, const IrcAttr *method) {
  IrcBuilder b;
  IrcPyTrace trace = start_trace(guards, method, &b);
  irc_op_move(lookup, guards->jump->block, guards->jump);
  irc_map_put(&trace.copies, irc_result(lookup), irc_py_constant(&b, method));
  add_guard(guards, &trace, irc_result(lookup), method);
}

// A method that only plain classes define, as a descriptor's are, is one that most objects lack. The path on which its
// guards fail is then a usual one.
static bool is_mostly_absent(IrcAttrs owners) {
  for (size_t i = 0; i < owners.count; i++) {
    irc_py_layout layout;
    irc_py_layout_of_instances(owners.items[i], &layout);
    if (layout != IRC_PY_OBJECT) return false;
  }
  return true;
}

static bool guard_lookup(IrcPyOptimizer *o, IrcOp *lookup) {
  IrcContext *ctx = o->ctx;
  const IrcOp *mro = irc_defined_by(irc_py_mro_lookup_object(lookup), IRC_OP_PY_TYPE_MRO);
  int64_t slot;
  if (!mro || !irc_match_int(irc_py_mro_lookup_position(lookup), &slot)) return false;

  // A type that is not that of an object in hand is one being called, and so more likely the program's own.
  bool has_receiver = irc_defined_by(irc_py_type_mro_object(mro), IRC_OP_PY_TYPE_OF) != NULL;
  IrcAttrs types = has_receiver ? likely_types(o, (size_t)slot) : (IrcAttrs){0};
  const IrcAttr *inherited = own_method(ctx, irc_py_builtin(ctx, "object"), (size_t)slot);
  if (!types.count && !inherited) return false;

  IrcBuilder b = {ctx, lookup->block, NULL, lookup->loc, NULL};
  IrcBlock *fallback = irc_py_split_before(ctx, lookup);
  Guards guards = {o, .jump = irc_cf_br(&b, fallback, IRC_NO_VALUES)};
  for (size_t i = 0; i < types.count; i++) guard_type(&guards, mro, types.items[i], (size_t)slot);
  if (inherited) guard_inherited(&guards, lookup, inherited);

  if (guards.last_guard && !inherited && is_mostly_absent(types)) mark(ctx, guards.last_guard, false);
  return guards.last_guard != NULL;
}

// Operators.

// Whether the first thing that it does depends on the type of a parameter.
static bool dispatches(const IrcPyOriginal *original) {
  IRC_FOR_OPS(op, original->body->first) {
    if (op->id == IRC_OP_PY_TYPE_OF && irc_py_type_of_object(op)->is_argument) return true;
  }
  return false;
}

// That of the other operand if it is known, and otherwise int. Null if there is nothing to guess.
static const IrcAttr *likely_operand_type(const IrcPyOptimizer *o, IrcValues operands) {
  const IrcAttr *likely = irc_py_builtin(o->ctx, "int");
  bool has_unknown = false;
  for (size_t i = 0; i < operands.count; i++) {
    const IrcAttr *type = irc_py_known_type(o, operands.items[i]);
    if (!irc_is_py_dynamic(operands.items[i]->type)) return NULL;
    if (type) likely = type;
    else has_unknown = true;
  }
  return has_unknown && operands.count <= MOST_GUARDED_OPERANDS ? likely : NULL;
}

// Makes the call one side of a branch, whose other side is `fast`. That ends with a call too, which cannot raise.
static void branch_around(IrcPyOptimizer *o, IrcOp *call, IrcBlock *fast, const IrcAttr *type) {
  IrcContext *ctx = o->ctx;
  IrcBuilder b = irc_builder_before(ctx, call), fast_end = irc_builder_at(&b, fast, NULL);
  IrcValues slow_results = irc_values_copy(ctx, irc_results(call));
  IrcValues fast_results = irc_values_copy(ctx, irc_results(fast->last));
  IrcOp *last = irc_py_is_caught(call) ? call->next : call;
  if (last != call) {
    IRC_PUSH(&ctx->scratch, &slow_results, irc_result(last));
    IRC_PUSH(&ctx->scratch, &fast_results, irc_arith_constant(&fast_end, irc_bool_attr(ctx, false)));
  }

  IrcValue *holds = NULL;
  for (size_t i = 0; i < call->operand_count; i++) {
    if (irc_py_known_type(o, call->operands[i])) continue;
    IrcValue *has_type = irc_py_irc_has_type(&b, call->operands[i], type);
    holds = holds ? irc_arith_andi(&b, holds, has_type) : has_type;
  }

  IrcBlock *rest = irc_py_split_before(ctx, last->next), *slow = irc_py_split_before(ctx, call);
  irc_block_move(fast, slow->region, slow);
  for (size_t i = 0; i < slow_results.count; i++)
    irc_replace_uses(slow_results.items[i], irc_add_argument(ctx, rest, slow_results.items[i]->type));

  b.before = NULL;
  irc_cf_cond_br(&b, holds, fast, IRC_NO_VALUES, slow, IRC_NO_VALUES);
  irc_cf_br(&fast_end, rest, fast_results);
  b.block = slow;
  irc_cf_br(&b, rest, slow_results);
}

// The guess is kept only if it leaves a few ops and no call.
static bool guard_operands(IrcPyOptimizer *o, IrcOp *call) {
  IrcContext *ctx = o->ctx;
  IrcPyVersion *callee = irc_py_called_version(o, call);
  const IrcAttr *type = likely_operand_type(o, irc_py_call_arguments(call));
  if (!callee || !type || is_marked(call) || !dispatches(callee->original)) return false;
  mark(ctx, call, true);

  IrcBuilder b = {ctx, irc_block_new(ctx, call->block->region, IRC_NO_TYPES), NULL, call->loc, NULL};
  IrcValues operands = irc_values_copy(ctx, irc_py_call_arguments(call));
  for (size_t i = 0; i < operands.count; i++)
    if (!irc_py_known_type(o, operands.items[i])) operands.items[i] = irc_py_irc_typed(&b, operands.items[i], type);

  const IrcPyVersion *fast = irc_py_choose_version(o, &b, callee, &operands, IRC_PY_HOT);
  if (fast == callee || fast->progress != IRC_PY_FINISHED || !fast->returns || fast->may_raise || fast->has_calls ||
      fast->size > IRC_PY_LARGEST_INLINED) {
    irc_block_erase(b.block);
    return false;
  }

  irc_py_call(&b, operands, fast->symbol, irc_types_of(ctx, irc_results(call)));
  branch_around(o, call, b.block, type);
  return true;
}

// Whether earlier guards have left the op in their fallback.
static bool is_in_fallback(IrcPyOptimizer *o, const IrcOp *op) {
  IrcCfg cfg = irc_py_rebuild_cfg(o, op->block->region);
  return irc_py_find_fallbacks(&o->ctx->scratch, &cfg)[op->block->index];
}

bool irc_py_add_guards(IrcPyOptimizer *o, IrcOp *function) {
  IrcArena *scratch = &o->ctx->scratch;
  IrcCfg cfg = irc_cfg(scratch, function->regions[0]);
  const bool *is_fallback = irc_py_find_fallbacks(scratch, &cfg);
  irc_erase_unreachable_blocks(function->regions[0]);

  IrcOps sites = {0};
  for (size_t i = 0; i < cfg.count; i++) {
    IRC_FOR_OPS(op, cfg.nodes[i].block) {
      bool is_site = op->id == IRC_OP_PY_MRO_LOOKUP || op->id == IRC_OP_PY_CALL || op->id == IRC_OP_PY_FUNCTION_CALL;
      if (is_site && !is_fallback[i]) IRC_PUSH(scratch, &sites, op);
    }
  }

  // A trace copies whole blocks, and should end with its call.
  for (size_t i = sites.count; i--;) {
    IrcOp *op = sites.items[i];
    if (op->id == IRC_OP_PY_MRO_LOOKUP || irc_py_is_caught(op) || op->next == op->block->last) continue;

    IrcBlock *rest = irc_py_split_before(o->ctx, op->next);
    IrcBuilder b = irc_builder_after(o->ctx, op);
    irc_cf_br(&b, rest, IRC_NO_VALUES);
  }

  IrcArenaMark start = irc_arena_mark(scratch);
  bool has_changed = false;
  for (size_t i = 0; i < sites.count && o->fuel && o->graph_fuel; i++) {
    IrcOp *op = sites.items[i];
    if (op->block && op->id != IRC_OP_PY_FUNCTION_CALL && !is_in_fallback(o, op))
      has_changed |= (op->id == IRC_OP_PY_CALL ? guard_operands : guard_lookup)(o, op);
    irc_arena_release(scratch, start);
  }
  return has_changed;
}
