// The entry of a public function takes a bare pointer for each buffer, then one for each result, then the workspace.
#include "compiler/dialect/func_ops.h"
#include "compiler/dialect/low/interface.h"
#include "compiler/dialect/scf/build.h"
#include "compiler/lower/arena/arena.h"
#include "compiler/lower/passes.h"

// A bare pointer says nothing of shape or layout, so the type must. A result is stored densely, whatever its layout.
static const char *objection_to(const IrcType *type, bool is_result) {
  if (irc_is_tuple(type) || irc_is_opaque_reference(type)) return "it must be a number, a vector, a tensor or a memref";
  if (!irc_is_passed_by_address(type)) return NULL;

  if (!irc_has_static_shape(type) || irc_element_count(type) == IRC_DYNAMIC) return "its shape must be static";
  bool has_dynamic_layout = type->layout && (type->offset == IRC_DYNAMIC || irc_count_dynamic(type->strides));
  return has_dynamic_layout && !is_result ? "its layout must be static" : NULL;
}

static IrcStatus check_types(IrcContext *ctx, const IrcOp *function, IrcTypes types, bool are_results) {
  for (size_t i = 0; i < types.count; i++) {
    const char *objection = objection_to(types.items[i], are_results);
    if (objection)
      return irc_error(ctx, function->loc, "with --arena, a public function cannot %s %s: %s",
                       are_results ? "return" : "take", irc_type_text(ctx, types.items[i]), objection);
  }
  return IRC_OK;
}

IrcStatus irc_check_entries(IrcContext *ctx, IrcOp *module) {
  IRC_FOR_OPS(op, module->regions[0]->first) {
    if (!irc_is_public_function(op)) continue;
    IRC_TRY(check_types(ctx, op, irc_signature(op)->members, false));
    IRC_TRY(check_types(ctx, op, irc_signature(op)->results, true));
    op->discardable = irc_dictionary_with(ctx, op->discardable, IRC_SOURCE_TYPE_ATTR, op->attrs[IRC_FUNCTION_TYPE]);
  }
  return IRC_OK;
}

// A result that is left in a donated argument needs no output.
static const IrcType *without_results_in_place(IrcContext *ctx, const IrcOp *function, const IrcType *signature) {
  const bool *is_in_place = irc_results_in_place(ctx, function, signature->results.count);
  IrcTypes outputs = {0};
  for (size_t i = 0; i < signature->results.count; i++)
    if (!is_in_place[i]) IRC_PUSH(&ctx->scratch, &outputs, signature->results.items[i]);
  return irc_function_type(ctx, signature->members, outputs);
}

static const IrcType *entry_type(IrcContext *ctx, const IrcType *signature) {
  IrcTypes types = {0};
  for (size_t i = 0; i < signature->members.count; i++) {
    const IrcType *input = signature->members.items[i];
    IRC_PUSH(&ctx->scratch, &types, irc_is_memref(input) ? irc_low_ptr_type(ctx, input->element) : input);
  }
  for (size_t i = 0; i < signature->results.count; i++) {
    const IrcType *result = signature->results.items[i];
    IRC_PUSH(&ctx->scratch, &types, irc_low_ptr_type(ctx, irc_is_memref(result) ? result->element : result));
  }
  IRC_PUSH(&ctx->scratch, &types, irc_void_pointer_type(ctx));
  return irc_function_type(ctx, types, IRC_NO_TYPES);
}

// Names the entry's outputs, and gives the results of `call` that go in them.
static IrcValues choose_outputs(IrcContext *ctx, const IrcOp *function, const IrcOp *call) {
  const bool *is_in_place = irc_results_in_place(ctx, function, call->result_count);
  IrcValues outputs = irc_values_from(call->block->arguments, call->operand_count), results = {0};
  for (size_t i = 0; i < call->result_count; i++) {
    if (is_in_place[i]) continue;
    IrcStr name = irc_result_name(function, i);
    if (!name.length) name = irc_str(irc_format(&ctx->arena, "output%zu", results.count));
    irc_set_name(outputs.items[results.count], name);
    IRC_PUSH(&ctx->scratch, &results, call->results[i]);
  }
  return results;
}

IrcOp *irc_build_entry(IrcContext *ctx, IrcOp *function, const IrcType *source_type) {
  const IrcType *signature = irc_signature(function);
  const IrcType *type = entry_type(ctx, without_results_in_place(ctx, function, signature));
  IrcBuilder b = irc_builder_after(ctx, function);
  IrcOp *entry =
      irc_func_func(&b, irc_fresh_symbol_name(ctx, irc_parent(function), irc_symbol_name(function)->bytes), type);
  entry->discardable = irc_dictionary_with(ctx, NULL, IRC_NO_INTERFACE_ATTR, irc_unit_attr(ctx));
  source_type = without_results_in_place(ctx, function, source_type);
  irc_set_entry(ctx, entry, (IrcEntry){.name = irc_symbol_name(function), .signature = source_type});
  if (irc_donations_of(function).count) irc_set_donations(ctx, entry, irc_donations_of(function));

  irc_symbol_make_private(ctx, function);
  function->discardable = irc_dictionary_with(ctx, function->discardable, IRC_C_INTERFACE_ATTR, NULL);

  b = irc_begin_block(&b, entry->regions[0], type->members);
  IrcValues arguments = b.block->arguments;
  IrcValues inputs = irc_values_copy(ctx, irc_values_slice(arguments, 0, signature->members.count));
  for (size_t i = 0; i < inputs.count; i++) {
    irc_inherit_name(inputs.items[i], irc_entry_block(function)->arguments.items[i]);
    if (irc_is_memref(signature->members.items[i]))
      inputs.items[i] = irc_memref_at(&b, inputs.items[i], signature->members.items[i], IRC_NO_VALUES);
  }

  irc_set_name(IRC_LAST(arguments), irc_str("workspace"));

  IrcOp *call = irc_func_call(&b, inputs, irc_symbol_attr(ctx, irc_symbol_name(function)), signature->results);
  irc_func_return(&b, choose_outputs(ctx, function, call));
  return entry;
}
