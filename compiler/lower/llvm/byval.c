// Arguments that are llvm.byval. They stay pointers in the IR, and the callee copies what they point to. Where code
// outside the module may make or take the call, the C passes the struct itself, as the target's ABI wants.
#include "compiler/ir/symbol.h"
#include "compiler/lower/llvm/lowering.h"

enum { WIDE_FLOAT_BYTES = 16 };

static const char BYVAL[] = "llvm.byval";

// C passes no array by value, unless it is in a struct.
static const IrcAttr *passed_struct(IrcContext *ctx, const IrcAttr *byval) {
  byval = irc_llvm_stored_attr(ctx, byval);
  if (irc_is_llvm_struct(byval->type)) return byval;
  return irc_type_attr(ctx, irc_dialect_type(ctx, &irc_llvm_struct_type_def, IRC_TYPES(byval->type)));
}

static IrcStatus check_argument(IrcContext *ctx, const IrcOp *op, const IrcAttr *byval, const IrcType *type) {
  if (byval->kind != IRC_ATTR_TYPE || !irc_is_llvm_ptr(type))
    return irc_op_error(ctx, op, "cannot be compiled: llvm.byval needs a pointer and a type");
  IRC_TRY(irc_llvm_require_layout(ctx, op, byval->type));

  // C would pass its bits in other registers.
  int64_t bytes = irc_llvm_layout(byval->type).size.on[IRC_POINTERS_64];
  if (bytes <= WIDE_FLOAT_BYTES && irc_llvm_stored_type(ctx, byval->type) != byval->type)
    return irc_op_error(ctx, op, "cannot be compiled: its llvm.byval is just an f80 or an f128");
  if (bytes) return IRC_OK;
  return irc_op_error(ctx, op, "cannot be compiled: C has no empty struct to pass as llvm.byval");
}

static IrcStatus copy_argument(IrcContext *ctx, IrcOp *function, size_t position, const IrcType *type) {
  IrcBlock *entry = irc_entry_block(function);
  IrcBuilder b = {ctx, entry, entry->first, function->loc, NULL};
  IrcValue *argument = entry->arguments.items[position];
  IrcValue *copy = irc_llvm_alloca(&b, irc_const_int(&b, irc_i32_type(ctx), 1), type, argument->type);

  const IrcAttr *alignment = irc_argument_attr(function, position, "llvm.align");
  if (irc_attr_is(alignment, IRC_ATTR_INTEGER)) {
    int64_t bytes = irc_attr_int(alignment);
    if (bytes <= 0 || (bytes & (bytes - 1)))
      return irc_op_error(ctx, function, "needs llvm.align to be a power of two");
    irc_llvm_alloca_set_alignment(ctx, irc_defining_op(copy), bytes);
  }

  irc_replace_uses(argument, copy);
  irc_llvm_intr_memcpy(&b, copy, argument, irc_llvm_bytes(&b, irc_llvm_layout(type).size, irc_i64_type(ctx)), false);
  return IRC_OK;
}

static IrcStatus prepare_function(IrcContext *ctx, IrcOp *function, bool is_hidden) {
  IrcTypes types = irc_signature(function)->members;
  for (size_t i = 0; i < types.count; i++) {
    const IrcAttr *byval = irc_argument_attr(function, i, BYVAL);
    if (!byval) continue;
    IRC_TRY(check_argument(ctx, function, byval, types.items[i]));
    if (irc_entry_block(function)) IRC_TRY(copy_argument(ctx, function, i, byval->type));
    if (is_hidden) continue;

    IrcAttrs attrs = irc_argument_attrs(ctx, function);
    attrs.items[i] = irc_dictionary_with(ctx, NULL, IRC_BY_VALUE_ATTR, passed_struct(ctx, byval));
    irc_set_argument_attrs(ctx, function, attrs);
  }
  return IRC_OK;
}

static IrcValues arguments_of(const IrcOp *call) {
  return irc_values_from(irc_operands(call), !irc_llvm_call_callee(call));
}

static const IrcAttr *stated_byval(const IrcOp *call, size_t position) {
  const IrcAttr *attrs = call->attrs[IRC_LLVM_CALL_ARG_ATTRS];
  return attrs && position < attrs->items.count ? irc_dictionary_get(attrs->items.items[position], BYVAL) : NULL;
}

static IrcStatus check_call(IrcContext *ctx, const IrcOp *call) {
  IrcValues arguments = arguments_of(call);
  for (size_t i = 0; i < arguments.count; i++)
    if (stated_byval(call, i)) IRC_TRY(check_argument(ctx, call, stated_byval(call, i), arguments.items[i]->type));
  return IRC_OK;
}

IrcStatus irc_llvm_prepare_byval_arguments(IrcContext *ctx, IrcOp *module) {
  IrcTable addressed = irc_llvm_addressed_functions(ctx, module);
  IRC_WALK(op, module) {
    if (op->id == IRC_OP_LLVM_CALL) IRC_TRY(check_call(ctx, op));
    if (op->id != IRC_OP_LLVM_FUNC) continue;

    bool is_hidden = irc_entry_block(op) && irc_llvm_is_private(op) && !irc_map_get(&addressed, op) &&
                     !irc_llvm_is_variadic(irc_signature(op));
    IRC_TRY(prepare_function(ctx, op, is_hidden));
  }
  return IRC_OK;
}

// A callee that is known decides for its fixed arguments, and the call for any others.
static const IrcAttr *passed_as(IrcContext *ctx, const IrcOp *call, const IrcOp *callee, size_t position) {
  if (callee && position < irc_signature(callee)->members.count)
    return irc_argument_attr(callee, position, IRC_BY_VALUE_ATTR);
  return stated_byval(call, position) ? passed_struct(ctx, stated_byval(call, position)) : NULL;
}

void irc_llvm_list_byval_arguments(IrcContext *ctx, const IrcOp *call, IrcOp *lowered) {
  const IrcAttr *name = irc_llvm_call_callee(call);
  const IrcOp *callee = name ? irc_lookup_symbol(ctx, call, name) : NULL;
  IrcValues arguments = arguments_of(call);
  IrcAttrs list = {0};

  for (size_t i = 0, first_part = 0; i < arguments.count; i++) {
    const IrcAttr *passed = passed_as(ctx, call, callee, i);
    while (passed && list.count < first_part) IRC_PUSH(&ctx->scratch, &list, irc_unit_attr(ctx));
    if (passed) IRC_PUSH(&ctx->scratch, &list, passed);
    first_part += irc_part_types(ctx, arguments.items[i]->type).count;
  }
  if (list.count)
    lowered->discardable = irc_dictionary_with(ctx, lowered->discardable, IRC_BY_VALUE_ATTR, irc_array_attr(ctx, list));
}
