// Brings a py module to the form that the core's passes and the lowering expect: every edge lists all the arguments
// of its target, and every object is on the heap. An object that the input put on the stack goes back there only if
// py-stack-objects can prove that the collector will never meet it dead.
#include "compiler/dialect/arith/build.h"
#include "compiler/dialect/cf_ops.h"
#include "compiler/ir/symbol.h"
#include "compiler/lower/py/passes.h"
#include "compiler/lower/py/program.h"

static bool is_py_op(const IrcOp *op) { return op->def->parents && op->def->parents[0] == &irc_py_func_def; }

static bool has_objects(IrcValues values) {
  for (size_t i = 0; i < values.count; i++)
    if (irc_is_py_dynamic(values.items[i]->type) || irc_is_py_mem_memory(values.items[i]->type)) return true;
  return false;
}

static IrcStatus check_foreign_op(IrcContext *ctx, const IrcOp *op) {
  IrcOps symbols = {0};
  irc_referenced_symbols(ctx, op, &ctx->scratch, &symbols);
  for (size_t i = 0; i < symbols.count; i++)
    if (symbols.items[i]->id == IRC_OP_PY_FUNC) return irc_op_error(ctx, op, "cannot refer to a py.func; use py.call");
  if (irc_parent(op)->id != IRC_OP_PY_FUNC) return IRC_OK;
  if (op->region_count) return irc_op_error(ctx, op, "has a region, so cannot be compiled inside a py.func");
  bool passes_values_on = op->id == IRC_OP_ARITH_SELECT || op->successor_count;
  if (passes_values_on || (!has_objects(irc_operands(op)) && !has_objects(irc_results(op)))) return IRC_OK;
  return irc_op_error(ctx, op, "cannot be compiled with Python objects");
}

static void branch_to_handler(IrcBuilder *b, const IrcOp *op, IrcValue *exception) {
  IrcValues arguments = IRC_VALUES(exception), others = irc_successor_operands(op, 1);
  IRC_PUSH_ALL(&b->ctx->scratch, &arguments, others);
  irc_cf_br(b, op->successors[1], arguments);
}

static IrcStatus expand_raise(IrcBuilder *b, IrcOp *op) {
  branch_to_handler(b, op, irc_py_raise_ex_exception(op));
  return irc_lowered_to(b, op, IRC_NO_VALUES);
}

static IrcStatus expand_invoke(IrcBuilder *b, IrcOp *op) {
  IrcOp *call = op->id == IRC_OP_PY_INVOKE
                    ? irc_py_call(b, irc_call_arguments(op), op->attrs[0], irc_types_of(b->ctx, irc_results(op)))
                    : irc_py_function_call(b, op->operands[0], irc_py_function_invoke_arguments(op))->owner.op;
  IrcBlock *landing = irc_block_new(b->ctx, NULL, IRC_NO_TYPES);
  irc_block_move(landing, op->block->region, op->block->next);
  irc_cf_cond_br(b, irc_py_irc_raised(b), landing, IRC_NO_VALUES, op->successors[0], irc_successor_operands(op, 0));
  IrcBuilder inside = irc_builder_at(b, landing, NULL);
  branch_to_handler(&inside, op, irc_py_irc_catch(&inside));
  return irc_lowered_to(b, op, irc_results(call));
}

static IrcStatus move_to_heap(IrcBuilder *b, IrcOp *op) {
  IrcValue *count = irc_const_index(b, irc_py_mem_stack_alloc_object_trailing_items(op));
  return irc_lowered_to(b, op, IRC_VALUES(irc_py_mem_gc_alloc_object(b, op->operands[0], count)));
}

// This is no optimisation: `(a < b) is True` must hold at every level.
static IrcStatus make_bool_constant(IrcBuilder *b, IrcOp *op) {
  irc_py_mem_init_int_simplify(b, op);
  return IRC_OK;
}

IrcStatus irc_py_prepare(IrcContext *ctx, IrcOp *module) {
  static IrcLowering *const lowerings[IRC_OP_COUNT] = {
      [IRC_OP_PY_RAISE_EX] = expand_raise,
      [IRC_OP_PY_INVOKE] = expand_invoke,
      [IRC_OP_PY_FUNCTION_INVOKE] = expand_invoke,
      [IRC_OP_PY_MEM_STACK_ALLOC_OBJECT] = move_to_heap,
      [IRC_OP_PY_MEM_INIT_INT_SIGNED] = make_bool_constant,
      [IRC_OP_PY_MEM_INIT_INT_UNSIGNED] = make_bool_constant,
  };

  IRC_WALK(op, module) {
    if (!is_py_op(op) && irc_parent(op) != module) IRC_TRY(check_foreign_op(ctx, op));
  }

  IrcPyProgram program;
  IRC_TRY(irc_py_program(ctx, &ctx->scratch, module, &program));
  IRC_FOR_OPS(op, module->regions[0]->first) {
    if (op->id == IRC_OP_PY_FUNC && !irc_map_get(&program.by_name, irc_symbol_name(op))) irc_op_erase(op);
  }
  return irc_lower_ops(ctx, module, lowerings);
}
