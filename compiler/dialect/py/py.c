// The checks and the syntax of the py and pyMem ops that their rows cannot give.
#include "compiler/dialect/builtin/directives.h"
#include "compiler/dialect/builtin_ops.h"
#include "compiler/dialect/func/func.h"
#include "compiler/dialect/func_ops.h"
#include "compiler/dialect/py/objects.h"
#include "compiler/ir/symbol.h"

bool irc_is_py_types_attr(const IrcAttr *attr) { return irc_attr_is_array_of(attr, irc_is_type_attr); }

// Unlike a func.func, a declaration may be public.
IrcStatus irc_py_func_verify(IrcContext *ctx, const IrcOp *op) { return irc_verify_signature(ctx, op); }

IrcStatus irc_py_global_verify(IrcContext *ctx, const IrcOp *op) {
  const IrcType *type = irc_py_global_type(op);
  const IrcAttr *value = irc_py_global_initializer(op);
  if (!irc_is_py_dynamic(type) && !irc_is_index(type) && type != irc_f64_type(ctx))
    return irc_op_error(ctx, op, "needs the type !py.dynamic, index or f64, but has %s", irc_type_text(ctx, type));
  if (!value || (irc_is_py_dynamic(type) ? irc_is_py_value_attr(value)
                                         : value->kind == (irc_is_index(type) ? IRC_ATTR_INTEGER : IRC_ATTR_FLOAT)))
    return IRC_OK;
  return irc_op_error(ctx, op, "needs an initializer of the type %s", irc_type_text(ctx, type));
}

static IrcStatus verify_symbol_is(IrcContext *ctx, const IrcOp *op, const IrcOpDef *def) {
  const IrcOp *symbol = irc_lookup_symbol(ctx, op, op->attrs[0]);
  if (symbol && symbol->def == def) return IRC_OK;
  return irc_op_error(ctx, op, "refers to %s, which is not a %s", irc_attr_text(ctx, op->attrs[0]), def->name);
}

IrcStatus irc_py_global_access_verify(IrcContext *ctx, const IrcOp *op) {
  IRC_TRY(verify_symbol_is(ctx, op, &irc_py_global_def));
  return irc_expect_types(ctx, op, "its value", op->result_count ? irc_results(op) : irc_operands(op),
                          IRC_TYPES(irc_py_global_type(irc_lookup_symbol(ctx, op, op->attrs[0]))));
}

IrcStatus irc_py_handler_verify(IrcContext *ctx, const IrcOp *op) {
  IrcValues arguments = op->successors[1]->arguments;
  if (arguments.count && irc_is_py_dynamic(arguments.items[0]->type)) return IRC_OK;
  return irc_op_error(ctx, op, "needs an unwind block whose first argument is the exception, a !py.dynamic");
}

IrcStatus irc_py_direct_call_verify(IrcContext *ctx, const IrcOp *op) {
  IRC_TRY(verify_symbol_is(ctx, op, &irc_py_func_def));
  IRC_TRY(irc_call_verify(ctx, op));
  return op->successor_count ? irc_py_handler_verify(ctx, op) : IRC_OK;
}

IrcStatus irc_py_mem_init_func_verify(IrcContext *ctx, const IrcOp *op) {
  const IrcOp *allocation = irc_py_allocation_of(op);
  IrcValues closure = irc_py_mem_init_func_closure_args(op);
  IrcTypes room = {0};
  IRC_TRY(verify_symbol_is(ctx, op, &irc_py_func_def));
  if (!allocation || !closure.count) return IRC_OK;
  for (size_t i = 0; allocation->id == IRC_OP_PY_MEM_GC_ALLOC_FUNCTION && i < allocation->attrs[0]->items.count; i++)
    IRC_PUSH(&ctx->scratch, &room, allocation->attrs[0]->items.items[i]->type);
  return irc_expect_types(ctx, op, "its closure, as it was allocated,", closure, room);
}

IrcStatus irc_py_function_closure_arg_verify(IrcContext *ctx, const IrcOp *op) {
  IrcAttrs types = irc_py_function_closure_arg_closure_types(op)->items;
  size_t index = (size_t)irc_py_function_closure_arg_index(op);
  if (index >= types.count) return irc_op_error(ctx, op, "needs an index below the number of types, %zu", types.count);
  return irc_expect_types(ctx, op, "its result", irc_results(op), IRC_TYPES(types.items[index]->type));
}

// [T0, T1, ...], of which the index picks the result's type.
void irc_parse_closure_types(IrcParser *p, IrcOpDraft *op, const IrcSlot *slots) {
  const char *start = p->at;
  const IrcAttr *types = op->attrs[slots[1].index] = irc_parse_attr(p);
  size_t index = (size_t)irc_attr_int(op->attrs[slots[0].index]);
  if (!irc_is_py_types_attr(types) || index >= types->items.count)
    irc_parse_error(p, start, "expected the types of the closure, at least up to the argument that is read");
  IRC_PUSH(&p->ctx->scratch, &op->result_types[0], types->items.items[index]->type);
}

void irc_print_closure_types(IrcPrinter *p, const IrcOp *op, const IrcSlot *slots) {
  irc_print_attr(p, op->attrs[slots[1].index]);
}

// lower-py has replaced every one that it could.
const char *irc_py_object_objection(IrcContext *ctx, const IrcType *type) {
  (void)ctx;
  (void)type;
  return "only the ops of a py.func may use it";
}

IrcValue *irc_py_dynamic_constant(IrcBuilder *b, const IrcAttr *value, const IrcType *type) {
  (void)type;
  return irc_py_constant(b, value);
}
