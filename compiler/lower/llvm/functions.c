// Functions, calls, and the addresses of symbols.
#include "compiler/dialect/func/func.h"
#include "compiler/ir/symbol.h"
#include "compiler/lower/llvm/lowering.h"

// These change how the call is made. Any other is a note to LLVM's optimiser or to a runtime's stack maps.
static const char *const BINDING_BUNDLES[] = {"ptrauth", "preallocated", "gc-transition", "clang.arc.attachedcall"};

static IrcStatus drop_bundles(IrcContext *ctx, IrcOp *call, size_t sizes, size_t tags) {
  for (size_t i = 0; call->attrs[tags] && i < call->attrs[tags]->items.count; i++) {
    for (size_t k = 0; k < IRC_COUNT(BINDING_BUNDLES); k++)
      if (irc_str_is(call->attrs[tags]->items.items[i]->bytes, BINDING_BUNDLES[k]))
        return irc_op_error(ctx, call, "cannot be compiled: C has no call with the bundle %s", BINDING_BUNDLES[k]);
  }

  if (call->attrs[tags]) irc_set_segment(ctx, call, 0, irc_values_copy(ctx, irc_llvm_passed_operands(call)));
  call->attrs[sizes] = call->attrs[tags] = NULL;
  return IRC_OK;
}

IrcStatus irc_llvm_drop_bundles(IrcContext *ctx, IrcOp *module) {
  IRC_WALK(op, module) {
    if (op->id == IRC_OP_LLVM_CALL)
      IRC_TRY(drop_bundles(ctx, op, IRC_LLVM_CALL_OP_BUNDLE_SIZES, IRC_LLVM_CALL_OP_BUNDLE_TAGS));
    if (op->id == IRC_OP_LLVM_CALL_INTRINSIC)
      IRC_TRY(drop_bundles(ctx, op, IRC_LLVM_CALL_INTRINSIC_OP_BUNDLE_SIZES, IRC_LLVM_CALL_INTRINSIC_OP_BUNDLE_TAGS));
  }
  return IRC_OK;
}

static const IrcType *builtin_signature(IrcContext *ctx, const IrcOp *function) {
  return irc_function_type(ctx, irc_signature(function)->members, irc_signature(function)->results);
}

// Older releases list it among the attributes that pass through to LLVM.
static bool returns_twice(const IrcOp *function) {
  const IrcAttr *listed = irc_find_attr(function, "passthrough");
  for (size_t i = 0; listed && i < listed->items.count; i++)
    if (irc_str_is(listed->items.items[i]->bytes, "returns_twice")) return true;
  return irc_find_attr(function, "returns_twice") != NULL;
}

static bool reads_varargs(const IrcOp *function) {
  return irc_dictionary_get(function->discardable, IRC_READS_VARARGS_ATTR) != NULL;
}

static void mark_if(IrcContext *ctx, IrcOp *function, const char *name, bool condition) {
  if (condition) function->discardable = irc_dictionary_with(ctx, function->discardable, name, irc_unit_attr(ctx));
}

// Its C interface, if it has one, is already another function of the module.
static IrcStatus lower_function(IrcBuilder *b, IrcOp *op) {
  IrcContext *ctx = b->ctx;
  IrcOp *function = irc_func_func(b, irc_symbol_name(op), builtin_signature(ctx, op));
  bool is_main = irc_str_is(irc_symbol_name(op)->bytes, "main");
  if (!irc_entry_block(op) || (irc_llvm_is_private(op) && !is_main)) irc_symbol_make_private(ctx, function);
  function->attrs[IRC_ARG_ATTRS] = op->attrs[IRC_ARG_ATTRS];
  function->attrs[IRC_FUNC_FUNC_NO_INLINE] = op->attrs[IRC_LLVM_FUNC_NO_INLINE];

  mark_if(ctx, function, IRC_NO_INTERFACE_ATTR, true);
  mark_if(ctx, function, IRC_VARIADIC_ATTR, irc_llvm_is_variadic(irc_signature(op)));
  mark_if(ctx, function, IRC_READS_VARARGS_ATTR, reads_varargs(op));
  mark_if(ctx, function, IRC_WEAK_ATTR, irc_llvm_is_weak(op));
  mark_if(ctx, function, IRC_REPLACEABLE_ATTR, irc_llvm_is_replaceable(op));
  mark_if(ctx, function, IRC_RETURNS_TWICE_ATTR, !irc_entry_block(op) && returns_twice(op));

  irc_region_take_blocks(function->regions[0], op->regions[0]);
  irc_erase_op(b, op);
  irc_symbol_was_inserted(function);
  return IRC_OK;
}

static IrcStatus lower_return(IrcBuilder *b, IrcOp *op) {
  if (irc_parent(op)->id != IRC_OP_FUNC_FUNC) return irc_op_error(b->ctx, op, "cannot be compiled in this function");
  irc_func_return(b, irc_operands(op));
  return irc_lowered_to(b, op, IRC_NO_VALUES);
}

// No pass may draw conclusions from a body that the linker may replace, or change the arguments of one that reads more
// than its type has. So these are called through their address, which comes from the runtime.
static bool is_opaque(const IrcOp *function) { return irc_llvm_is_replaceable(function) || reads_varargs(function); }

static IrcValue *address_of_function(IrcBuilder *b, const IrcOp *function) {
  const IrcType *pointer = irc_void_pointer_type(b->ctx);
  const IrcAttr *name = irc_symbol_attr(b->ctx, irc_symbol_name(function));
  IrcValue *address = irc_low_cast(b, irc_func_constant(b, name, builtin_signature(b->ctx, function)), pointer);
  if (!is_opaque(function)) return address;
  return irc_apply_runtime(b, "irc_llvm_linked", IRC_VALUES(address), pointer);
}

// `fixed` is the number of arguments before the `...`, or SIZE_MAX if there is none.
static IrcOp *call_address(IrcBuilder *b, const IrcOp *op, IrcValue *address, IrcValues arguments, size_t fixed) {
  IrcContext *ctx = b->ctx;
  IrcTypes results = irc_types_of(ctx, irc_results(op));
  IrcTypes types = irc_types_of(ctx, arguments);
  IrcValue *callee = irc_low_cast(b, address, irc_function_type(ctx, types, results));
  IrcOp *call = irc_func_call_indirect(b, callee, arguments, results);
  if (fixed == SIZE_MAX) return call;

  types.count = fixed;
  call->discardable = irc_dictionary_with(
      ctx, NULL, IRC_VARIADIC_ATTR, irc_integer_attr(ctx, ctx->index, (int64_t)irc_split_types(ctx, types).count));
  return call;
}

// It may have been lowered already.
static bool is_variadic(const IrcOp *function) {
  return irc_llvm_is_variadic(irc_signature(function)) || irc_dictionary_get(function->discardable, IRC_VARIADIC_ATTR);
}

static IrcOp *build_call(IrcBuilder *b, const IrcOp *op) {
  const IrcAttr *name = irc_llvm_call_callee(op);
  IrcValues arguments = irc_llvm_call_arguments(op);
  if (!name) {
    const IrcAttr *stated = op->attrs[IRC_LLVM_CALL_VAR_CALLEE_TYPE];
    size_t fixed = stated ? stated->type->members.count : SIZE_MAX;
    return call_address(b, op, arguments.items[0], irc_values_from(arguments, 1), fixed);
  }

  const IrcOp *callee = irc_lookup_symbol(b->ctx, op, name);
  if (is_opaque(callee)) {
    size_t fixed = is_variadic(callee) ? irc_signature(callee)->members.count : SIZE_MAX;
    return call_address(b, op, address_of_function(b, callee), arguments, fixed);
  }

  // With no op that reads them, the extra arguments of a variadic function that is defined here can be left out.
  if (irc_entry_block(callee)) arguments.count = irc_signature(callee)->members.count;
  return irc_func_call(b, arguments, name, irc_types_of(b->ctx, irc_results(op)));
}

static IrcStatus lower_call(IrcBuilder *b, IrcOp *op) {
  IrcOp *call = build_call(b, op);
  irc_llvm_list_byval_arguments(b->ctx, op, call);
  return irc_lowered_to(b, op, irc_results(call));
}

static IrcStatus lower_address(IrcBuilder *b, IrcOp *op) {
  const IrcAttr *name = irc_llvm_mlir_addressof_global_name(op);
  const IrcOp *symbol = irc_lookup_symbol(b->ctx, op, name);
  IrcValue *address = symbol->id == IRC_OP_LOW_GLOBAL ? irc_low_address_of(b, name, irc_result(op)->type)
                                                      : address_of_function(b, symbol);
  return irc_lowered_to(b, op, IRC_VALUES(address));
}

static IrcStatus lower_trap(IrcBuilder *b, IrcOp *op) {
  irc_call_runtime(b, "irc_fail", IRC_VALUES(irc_c_string(b, irc_str("irc: the program trapped"))), NULL);
  return irc_lowered_to(b, op, IRC_NO_VALUES);
}

IrcLowering *const irc_llvm_function_lowerings[IRC_OP_COUNT] = {
    [IRC_OP_LLVM_FUNC] = lower_function,       [IRC_OP_LLVM_RETURN] = lower_return,
    [IRC_OP_LLVM_CALL] = lower_call,           [IRC_OP_LLVM_MLIR_ADDRESSOF] = lower_address,
    [IRC_OP_LLVM_INTR_TRAP] = lower_trap,      [IRC_OP_LLVM_INTR_DEBUGTRAP] = lower_trap,
    [IRC_OP_LLVM_INTR_UBSANTRAP] = lower_trap, [IRC_OP_LLVM_INLINE_ASM] = irc_llvm_lower_inline_asm,
};
