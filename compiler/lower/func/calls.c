// Every function takes and returns its aggregates unpacked, as in MLIR's convention.
// The descriptor of an unranked result must outlive its function, so it travels on the heap: the callee copies
// it there, and the caller moves it to its own frame.
#include "compiler/dialect/func/func.h"
#include "compiler/dialect/low/layer.h"
#include "compiler/ir/symbol.h"
#include "compiler/lower/aggregates.h"
#include "compiler/lower/memref/stack.h"

static void move_descriptor(IrcConversion *conversion, IrcValue *owner, IrcValue **parts, bool to_heap) {
  IrcBuilder *b = &conversion->builder;
  const IrcType *byte = irc_i8_type(b->ctx), *pointer = irc_void_pointer_type(b->ctx);
  IrcValue **descriptor = &parts[IRC_PART_DESCRIPTOR], *zero = irc_const_index(b, 0), *one = irc_const_index(b, 1);
  IrcValue *bytes = irc_apply_runtime(b, "irc_descriptor_bytes", IRC_VALUES(parts[IRC_PART_RANK]), b->ctx->index);
  IrcValue *copy = to_heap ? irc_call_runtime(b, "irc_alloc", IRC_VALUES(bytes, one, zero), pointer)
                           : irc_stack_allocate(conversion, owner, byte, bytes, 0);
  irc_call_runtime(b, "irc_copy_elements", IRC_VALUES(copy, *descriptor, bytes, one), NULL);
  if (!to_heap) irc_call_runtime(b, "irc_free", IRC_VALUES(*descriptor), NULL);
  *descriptor = irc_cast_pointer(b, copy, irc_pointee(pointer));
}

static IrcValues move_descriptors(IrcConversion *conversion, IrcValues wholes, IrcValues parts, bool to_heap) {
  IrcContext *ctx = conversion->ctx;
  parts = irc_values_copy(ctx, parts);
  for (size_t i = 0, at = 0; i < wholes.count; i++) {
    IrcTypes types = irc_flat_types(ctx, IRC_TYPES(wholes.items[i]->type));
    for (size_t j = 0; j < types.count; at += irc_part_types(ctx, types.items[j++]).count)
      if (irc_is_memref(types.items[j]) && types.items[j]->is_unranked)
        move_descriptor(conversion, wholes.items[i], parts.items + at, to_heap);
  }
  return parts;
}

static IrcStatus convert_return(IrcConversion *conversion, IrcOp *op) {
  irc_func_return(&conversion->builder,
                  move_descriptors(conversion, irc_operands(op), irc_all_parts(conversion, irc_operands(op)), true));
  return irc_converted_to(conversion, op, IRC_NO_VALUES);
}

static IrcStatus convert_call(IrcConversion *conversion, IrcOp *op) {
  IrcBuilder *b = &conversion->builder;
  IrcValues arguments = irc_all_parts(conversion, irc_operands(op));
  IrcTypes types = irc_split_types(b->ctx, irc_types_of(b->ctx, irc_results(op)));
  IrcOp *call = op->id == IRC_OP_FUNC_CALL
                    ? irc_func_call(b, arguments, irc_func_call_callee(op), types)
                    : irc_low_call_indirect(b, arguments.items[0], irc_values_from(arguments, 1), types);
  const IrcAttr *variadic = irc_dictionary_get(op->discardable, IRC_VARIADIC_ATTR);
  const IrcAttr *by_value = irc_dictionary_get(op->discardable, IRC_BY_VALUE_ATTR);
  if (variadic) call->discardable = irc_dictionary_with(b->ctx, NULL, IRC_VARIADIC_ATTR, variadic);
  if (by_value) call->discardable = irc_dictionary_with(b->ctx, call->discardable, IRC_BY_VALUE_ATTR, by_value);
  return irc_converted_to(conversion, op, move_descriptors(conversion, irc_results(op), irc_results(call), false));
}

static IrcStatus convert_constant(IrcConversion *conversion, IrcOp *op) {
  return irc_converted_to(
      conversion, op,
      IRC_VALUES(irc_low_address_of(&conversion->builder, irc_func_constant_value(op), irc_result(op)->type)));
}

IrcConverter *const irc_func_converters[IRC_OP_COUNT] = {
    [IRC_OP_FUNC_RETURN] = convert_return,
    [IRC_OP_FUNC_CALL] = convert_call,
    [IRC_OP_FUNC_CALL_INDIRECT] = convert_call,
    [IRC_OP_FUNC_CONSTANT] = convert_constant,
};

void irc_convert_signature(IrcContext *ctx, IrcOp *function, bool is_internal) {
  const IrcType *type = irc_signature(function);
  const IrcAttr *noalias = irc_dictionary_with(ctx, NULL, IRC_NOALIAS_ATTR, irc_unit_attr(ctx));
  IrcAttrs attrs = {0};
  for (size_t i = 0; i < type->members.count; i++) {
    const IrcType *argument = type->members.items[i];
    size_t pointer = irc_is_ranked_memref(argument) ? IRC_PART_ALIGNED : irc_is_low_ptr(argument) ? 0 : SIZE_MAX;
    const IrcAttr *by_value = irc_argument_attr(function, i, IRC_BY_VALUE_ATTR);
    const IrcAttr *kept = irc_argument_attr(function, i, IRC_NOALIAS_ATTR) ? noalias : NULL;
    if (irc_is_kernel(function))
      kept = irc_dictionary_with(ctx, kept, IRC_READ_ONLY_ATTR, irc_argument_attr(function, i, IRC_READ_ONLY_ATTR));
    if (by_value) kept = irc_dictionary_with(ctx, NULL, IRC_BY_VALUE_ATTR, by_value);

    for (size_t part = 0, count = irc_part_types(ctx, argument).count; part < count; part++)
      IRC_PUSH(&ctx->scratch, &attrs, part == pointer ? kept : NULL);
  }
  if (!is_internal && !irc_dictionary_get(function->discardable, IRC_SIGNATURE_ATTR))
    function->discardable = irc_dictionary_with(ctx, function->discardable, IRC_SIGNATURE_ATTR,
                                                irc_type_attr(ctx, irc_flat_signature(ctx, type)));
  function->attrs[IRC_FUNCTION_TYPE] = irc_type_attr(
      ctx, irc_function_type(ctx, irc_split_types(ctx, type->members), irc_split_types(ctx, type->results)));
  function->attrs[IRC_RES_ATTRS] = NULL;
  irc_set_argument_attrs(ctx, function, attrs);
}
