// Runs a call whose arguments are all constant, such as a search of a constant tuple, loops and all. It gives up at
// the first op that does not fold, so whatever it finishes has no effect and reads nothing that can change.
#include "compiler/dialect/arith/fold.h"
#include "compiler/lower/py/optimize/optimizer.h"

enum { MOST_STEPS = 4000, DEEPEST = 8 };

typedef struct {
  IrcPyOptimizer *o;
  size_t steps, depth;
} Run;

static const IrcAttr *run_call(Run *run, const IrcOp *call, const IrcAttr *const *arguments);

static bool is_small_int(const IrcAttr *attr) { return irc_attr_is_py_int(attr) && irc_py_is_small_everywhere(attr); }

// The memory of an int stands for its type. Null unless the op is one that makes a small builtins.int.
static const IrcAttr *make_int(IrcContext *ctx, const IrcOp *op, const IrcAttr *const *operands) {
  if (!irc_py_is_plain_builtin(ctx, operands[0], "int")) return NULL;

  if (op->id == IRC_OP_PY_MEM_INIT_INT_ADD) {
    if (!is_small_int(operands[1]) || !is_small_int(operands[2])) return NULL;
    return irc_py_int_attr(ctx, (int64_t)(irc_py_low_bits(operands[1]) + irc_py_low_bits(operands[2])));
  }
  int64_t index = irc_attr_int(operands[1]);
  return index >= 0 && index <= INT16_MAX ? irc_py_int_attr(ctx, index) : NULL;
}

static const IrcAttr *run_op(Run *run, const IrcOp *op, const IrcAttr *const *operands, const IrcTable *values) {
  IrcContext *ctx = run->o->ctx;
  if (irc_has_trait(op, IRC_TRAIT_CONSTANT)) return op->attrs[0];

  switch (op->id) {
    case IRC_OP_PY_CALL: return run_call(run, op, operands);
    case IRC_OP_PY_IRC_RAISED: return irc_bool_attr(ctx, false);
    case IRC_OP_PY_IRC_TYPED: return operands[0];
    case IRC_OP_PY_IRC_HAS_TYPE: {
      const IrcAttr *type = irc_py_class_of(ctx, operands[0]);
      return type ? irc_bool_attr(ctx, type == irc_py_irc_has_type_type_object(op)) : NULL;
    }
    case IRC_OP_PY_MEM_GC_ALLOC_OBJECT: return irc_py_is_plain_builtin(ctx, operands[0], "int") ? operands[0] : NULL;
    case IRC_OP_PY_MEM_INIT_INT_ADD:
    case IRC_OP_PY_MEM_INIT_INT_SIGNED:
    case IRC_OP_PY_MEM_INIT_INT_UNSIGNED: return make_int(ctx, op, operands);
    default: break;
  }

  IrcFold fold = op->def->fold ? op->def->fold(&(IrcFolder){ctx, operands}, op) : irc_fold_none();
  return fold.value ? irc_map_get(values, fold.value) : fold.constant;
}

static const IrcAttr **values_of(IrcContext *ctx, const IrcTable *values, IrcValues operands) {
  const IrcAttr **constants = IRC_NEW_ARRAY(&ctx->scratch, const IrcAttr *, operands.count);
  for (size_t i = 0; i < operands.count; i++) constants[i] = irc_map_get(values, operands.items[i]);
  return constants;
}

static const IrcAttr *run_body(Run *run, const IrcBlock *block, const IrcAttr *const *arguments) {
  IrcContext *ctx = run->o->ctx;
  IrcTable values = {.arena = &ctx->scratch};

  while (run->steps++ < MOST_STEPS) {
    for (size_t i = 0; i < block->arguments.count; i++) irc_map_put(&values, block->arguments.items[i], arguments[i]);

    for (const IrcOp *op = block->first; op != block->last; op = op->next, run->steps++) {
      const IrcAttr **operands = values_of(ctx, &values, irc_operands(op));
      if (op->id == IRC_OP_CF_ASSERT && irc_attr_int(operands[0])) continue;

      const IrcAttr *result = op->result_count == 1 ? run_op(run, op, operands, &values) : NULL;
      if (!result) return NULL;
      irc_map_put(&values, irc_result(op), result);
    }

    const IrcOp *end = block->last;
    if (end->id == IRC_OP_PY_RETURN) return irc_map_get(&values, end->operands[0]);
    if (end->id != IRC_OP_CF_BR && end->id != IRC_OP_CF_COND_BR) return NULL;

    size_t taken = end->id == IRC_OP_CF_COND_BR && !irc_attr_int(irc_map_get(&values, irc_cf_cond_br_condition(end)));
    arguments = values_of(ctx, &values, irc_successor_operands(end, taken));
    block = end->successors[taken];
  }
  return NULL;
}

static const IrcAttr *run_call(Run *run, const IrcOp *call, const IrcAttr *const *arguments) {
  const IrcPyVersion *callee = irc_py_called_version(run->o, call);
  if (!callee || call->result_count != 1 || callee->progress != IRC_PY_FINISHED || run->depth == DEEPEST) return NULL;

  run->depth++;
  const IrcAttr *result = run_body(run, irc_entry_block(callee->op), arguments);
  run->depth--;
  return result;
}

const IrcAttr *irc_py_interpret_call(IrcPyOptimizer *o, const IrcOp *call) {
  if (call->result_count != 1 || !irc_is_py_dynamic(irc_result(call)->type) || !o->fuel) return NULL;

  const IrcAttr **arguments = IRC_NEW_ARRAY(&o->ctx->scratch, const IrcAttr *, call->operand_count);
  for (size_t i = 0; i < call->operand_count; i++) {
    arguments[i] = irc_constant_of(call->operands[i]);
    if (!arguments[i]) return NULL;
  }

  Run run = {.o = o};
  const IrcAttr *result = run_call(&run, call, arguments);
  irc_py_spend(o, run.steps);
  return result;
}
