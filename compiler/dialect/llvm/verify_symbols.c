// The checks of functions, calls, globals and constants.
#include "compiler/dialect/func/func.h"
#include "compiler/dialect/llvm/llvm.h"
#include "compiler/ir/dense.h"
#include "compiler/ir/symbol.h"
#include "compiler/ir/verify.h"

bool irc_llvm_is_blank(const IrcAttr *attr) {
  return attr->kind == IRC_ATTR_OPAQUE &&
         (irc_str_is(attr->bytes, "#llvm.zero") || irc_str_is(attr->bytes, "#llvm.undef") ||
          irc_str_is(attr->bytes, "#llvm.poison"));
}

// Whether each scalar of `type` can be made from a `number`. A float may stand for its bits.
static bool is_made_from(const IrcType *type, const IrcType *number) {
  type = irc_scalar_of(type);
  if (irc_is_float(type)) return irc_is_float(number) && (type == number || (type->width <= 64 && number->width <= 64));
  if (irc_is_signless(type)) return irc_is_integer_or_index(number) || number->width == type->width;
  for (size_t i = 0; i < type->members.count; i++)
    if (!is_made_from(type->members.items[i], number)) return false;
  return irc_is_llvm_aggregate(type);
}

static bool fits(const IrcAttr *value, const IrcType *type) {
  if (value->kind == IRC_ATTR_INTEGER || value->kind == IRC_ATTR_FLOAT)
    return irc_is_number(type) && is_made_from(type, value->type);
  if (value->kind == IRC_ATTR_STRING)
    return irc_is_llvm_array(type) && irc_llvm_member_count(type) == value->bytes.length &&
           irc_is_signless(irc_llvm_member(type, 0)) && irc_llvm_member(type, 0)->width == 8;
  if (irc_attr_is_elements(value)) {
    const IrcType *element = value->type->element;
    int64_t count = irc_static_mul(irc_element_count(value->type), (int64_t)irc_numbers_per_element(element));
    return irc_is_number(irc_number_type(element)) && !irc_is_number(type) && count == irc_llvm_scalar_count(type) &&
           is_made_from(type, irc_number_type(element));
  }
  if (value->kind != IRC_ATTR_ARRAY) return irc_llvm_is_blank(value);
  if (!irc_is_llvm_aggregate(type) || irc_llvm_member_count(type) != value->items.count) return false;
  for (size_t i = 0; i < value->items.count; i++) {
    const IrcAttr *item = value->items.items[i];
    if ((irc_is_llvm_struct(type) && !irc_is_number(irc_llvm_member(type, i))) || !fits(item, irc_llvm_member(type, i)))
      return false;
  }
  return true;
}

static IrcStatus verify_value(IrcContext *ctx, const IrcOp *op, const IrcAttr *value, const IrcType *type) {
  if (fits(value, type)) return IRC_OK;
  return irc_op_error(ctx, op, "cannot make %s from %s", irc_type_text(ctx, type), irc_attr_text(ctx, value));
}

IrcStatus irc_llvm_mlir_constant_verify(IrcContext *ctx, const IrcOp *op) {
  const IrcAttr *value = irc_llvm_mlir_constant_value(op);
  const IrcType *type = irc_result(op)->type;
  IRC_TRY(verify_value(ctx, op, value, type));
  if (irc_llvm_is_blank(value))
    return irc_op_error(ctx, op, "cannot be %s, which has an op of its own", irc_attr_text(ctx, value));
  if (!irc_is_llvm_struct(type)) return IRC_OK;
  if (value->kind != IRC_ATTR_ARRAY) return irc_op_error(ctx, op, "needs an array of values for a struct");
  for (size_t i = 0; i < type->members.count; i++)
    if (value->items.items[i]->type != type->members.items[i])
      return irc_op_error(ctx, op, "needs value %zu to have the type %s", i,
                          irc_type_text(ctx, type->members.items[i]));
  return IRC_OK;
}

// Only some targets' own types can be zero, or be held by a global.
static bool is_restricted(const IrcType *type) {
  return type->kind == IRC_TYPE_OPAQUE && irc_str_starts_with(type->text, "!llvm.target<") &&
         !strstr(type->text.data, "<\"spirv.");
}

IrcStatus irc_llvm_mlir_zero_verify(IrcContext *ctx, const IrcOp *op) {
  const IrcType *type = irc_result(op)->type;
  if (!is_restricted(type) || strstr(type->text.data, "<\"aarch64.svcount")) return IRC_OK;
  return irc_op_error(ctx, op, "cannot make %s, which has no zero", irc_type_text(ctx, type));
}

static IrcStatus verify_comdat(IrcContext *ctx, const IrcOp *op, const IrcAttr *reference) {
  if (!reference) return IRC_OK;
  const IrcOp *comdat = irc_table_lookup(ctx, irc_parent(op), reference->items.items[0]);
  if (comdat && comdat->id == IRC_OP_LLVM_COMDAT && reference->items.count == 2 &&
      irc_table_lookup(ctx, comdat, reference->items.items[1]))
    return IRC_OK;
  return irc_op_error(ctx, op, "refers to %s, which is not in an llvm.comdat", irc_attr_text(ctx, reference));
}

static bool is_zero(const IrcAttr *value) {
  for (size_t i = 0; value->kind != IRC_ATTR_OPAQUE && i < value->bytes.length; i++)
    if (value->bytes.data[i]) return false;
  for (size_t i = 0; i < value->items.count; i++)
    if (!is_zero(value->items.items[i])) return false;
  return true;
}

IrcStatus irc_llvm_mlir_global_verify(IrcContext *ctx, const IrcOp *op) {
  const IrcType *type = irc_llvm_mlir_global_global_type(op);
  const IrcAttr *value = irc_llvm_mlir_global_value(op);
  const IrcBlock *block = irc_llvm_mlir_global_initializer(op)->first;
  if (!irc_is_llvm_value(type) || is_restricted(type) ||
      (type->kind == IRC_TYPE_OPAQUE && !strchr(type->text.data, '<')))
    return irc_op_error(ctx, op, "cannot hold a value of type %s", irc_type_text(ctx, type));
  if (irc_llvm_mlir_global_linkage(op) == IRC_LLVM_LINKAGE_APPENDING && !irc_is_llvm_array(type))
    return irc_op_error(ctx, op, "has appending linkage, so must be an array");
  if (value && block) return irc_op_error(ctx, op, "has both a value and a region that computes one");
  if (block && block->arguments.count) return irc_op_error(ctx, op, "needs a region with no arguments");
  if (value) IRC_TRY(verify_value(ctx, op, value, type));
  if (value && irc_llvm_mlir_global_linkage(op) == IRC_LLVM_LINKAGE_COMMON && !is_zero(value))
    return irc_op_error(ctx, op, "has common linkage, so must start as zero");
  IRC_WALK(inner, op) {
    if (!irc_has_trait(inner, IRC_TRAIT_PURE))
      return irc_op_error(ctx, inner, "has effects, so cannot compute the value of a global");
  }
  return verify_comdat(ctx, op, irc_llvm_mlir_global_comdat(op));
}

static bool is_alias(const IrcOp *op) {
  return op && (op->id == IRC_OP_LLVM_MLIR_ALIAS || op->id == IRC_OP_LLVM_MLIR_IFUNC);
}

const IrcType *irc_llvm_aliased_type(const IrcOp *alias) {
  return alias->id == IRC_OP_LLVM_MLIR_ALIAS ? irc_llvm_mlir_alias_alias_type(alias)
                                             : irc_llvm_mlir_ifunc_i_func_type(alias);
}

static IrcStatus verify_alias_linkage(IrcContext *ctx, const IrcOp *op, int64_t linkage) {
  if (linkage != IRC_LLVM_LINKAGE_APPENDING && linkage != IRC_LLVM_LINKAGE_COMMON &&
      linkage != IRC_LLVM_LINKAGE_EXTERN_WEAK)
    return IRC_OK;
  return irc_op_error(ctx, op, "cannot have appending, common or extern_weak linkage");
}

IrcStatus irc_llvm_mlir_alias_verify(IrcContext *ctx, const IrcOp *op) {
  const IrcType *type = irc_llvm_aliased_type(op);
  if (!irc_is_llvm_value(type) && !irc_is_llvm_func(type))
    return irc_op_error(ctx, op, "cannot name a value of type %s", irc_type_text(ctx, type));
  if (irc_llvm_mlir_alias_initializer(op)->first->arguments.count)
    return irc_op_error(ctx, op, "needs a region with no arguments");

  IRC_WALK(inner, op) {
    if (!irc_has_trait(inner, IRC_TRAIT_PURE))
      return irc_op_error(ctx, inner, "has effects, so cannot compute the address of an alias");
  }
  return verify_alias_linkage(ctx, op, irc_llvm_mlir_alias_linkage(op));
}

IrcStatus irc_llvm_mlir_ifunc_verify(IrcContext *ctx, const IrcOp *op) {
  const IrcOp *resolver = irc_lookup_symbol(ctx, op, irc_llvm_mlir_ifunc_resolver(op));
  if (!is_alias(resolver)) {
    if (!resolver || resolver->id != IRC_OP_LLVM_FUNC || !irc_entry_block(resolver))
      return irc_op_error(ctx, op, "needs a resolver that is an llvm.func with a body");
    IrcTypes results = irc_signature(resolver)->results;
    if (!results.count || !irc_is_llvm_ptr(results.items[0]))
      return irc_op_error(ctx, op, "needs a resolver that returns a pointer");
  }

  if (irc_llvm_mlir_ifunc_linkage(op) == IRC_LLVM_LINKAGE_AVAILABLE_EXTERNALLY)
    return irc_op_error(ctx, op, "cannot have available_externally linkage");
  return verify_alias_linkage(ctx, op, irc_llvm_mlir_ifunc_linkage(op));
}

IrcStatus irc_llvm_dso_local_equivalent_verify(IrcContext *ctx, const IrcOp *op) {
  const IrcOp *symbol = irc_lookup_symbol(ctx, op, irc_llvm_dso_local_equivalent_function_name(op));
  if (is_alias(symbol) && irc_is_llvm_func(irc_llvm_aliased_type(symbol))) return IRC_OK;
  if (symbol && symbol->id == IRC_OP_LLVM_FUNC && irc_llvm_func_linkage(symbol) != IRC_LLVM_LINKAGE_EXTERN_WEAK)
    return IRC_OK;
  return irc_op_error(ctx, op, "needs an llvm.func that is not extern_weak, or an alias of one");
}

IrcStatus irc_llvm_mlir_addressof_verify(IrcContext *ctx, const IrcOp *op) {
  const IrcAttr *name = irc_llvm_mlir_addressof_global_name(op), *space = irc_result(op)->type->space;
  const IrcOp *symbol = irc_lookup_symbol(ctx, op, name);
  if (symbol && (symbol->id == IRC_OP_LLVM_FUNC || is_alias(symbol))) return IRC_OK;
  if (!symbol || symbol->id != IRC_OP_LLVM_MLIR_GLOBAL)
    return irc_op_error(ctx, op, "refers to %s, which is no llvm.mlir.global or llvm.func", irc_attr_text(ctx, name));
  if (irc_llvm_mlir_global_addr_space(symbol) == (space ? irc_attr_int(space) : 0)) return IRC_OK;
  return irc_op_error(ctx, op, "needs a pointer into the address space of %s", irc_attr_text(ctx, name));
}

static IrcStatus find_function(IrcContext *ctx, const IrcOp *op, const IrcAttr *name, const IrcOp **function) {
  *function = name->kind == IRC_ATTR_SYMBOL ? irc_lookup_symbol(ctx, op, name) : NULL;
  if (*function && (*function)->id == IRC_OP_LLVM_FUNC) return IRC_OK;
  irc_op_error(ctx, op, "refers to %s, which is no llvm.func of this module", irc_attr_text(ctx, name));
  return IRC_FAILED;
}

IrcStatus irc_llvm_structors_verify(IrcContext *ctx, const IrcOp *op) {
  IrcAttrs names = op->attrs[0]->items, priorities = op->attrs[1]->items;
  IRC_TRY(irc_expect_count(ctx, op, "a priority for each function", priorities.count, names.count));
  for (size_t i = 0; i < names.count; i++) {
    const IrcOp *function;
    IRC_TRY(find_function(ctx, op, names.items[i], &function));
    if (irc_signature(function)->members.count || !irc_is_llvm_integer_attr(priorities.items[i]))
      return irc_op_error(ctx, op, "needs functions with no arguments, and integers for their priorities");
  }
  return IRC_OK;
}

static IrcStatus verify_inlining(IrcContext *ctx, const IrcOp *op) {
  if (irc_llvm_func_no_inline(op) && irc_find_attr(op, "always_inline"))
    return irc_op_error(ctx, op, "cannot be both 'no_inline' and 'always_inline'");
  if (!irc_llvm_func_no_inline(op) && irc_find_attr(op, "optimize_none"))
    return irc_op_error(ctx, op, "is 'optimize_none', so must be 'no_inline'");
  return IRC_OK;
}

IrcStatus irc_llvm_func_verify(IrcContext *ctx, const IrcOp *op) {
  const IrcType *type = irc_signature(op);
  int64_t linkage = irc_llvm_func_linkage(op);
  for (size_t i = 0, count = type->members.count; i < count + type->results.count; i++) {
    const IrcType *part = i < count ? type->members.items[i] : type->results.items[0];
    if (!irc_is_llvm_value(part))
      return irc_op_error(ctx, op, "cannot take or return %s; a func.func can", irc_type_text(ctx, part));
  }
  if (linkage == IRC_LLVM_LINKAGE_COMMON) return irc_op_error(ctx, op, "cannot have common linkage");
  if (!irc_entry_block(op) && linkage != IRC_LLVM_LINKAGE_EXTERNAL && linkage != IRC_LLVM_LINKAGE_EXTERN_WEAK)
    return irc_op_error(ctx, op, "has no body, so needs external or extern_weak linkage");
  if (irc_entry_block(op)) IRC_TRY(verify_inlining(ctx, op));
  IRC_TRY(irc_llvm_verify_jumps(ctx, op));
  IRC_TRY(verify_comdat(ctx, op, irc_llvm_func_comdat(op)));
  return irc_verify_signature(ctx, op);
}

IrcStatus irc_llvm_return_verify(IrcContext *ctx, const IrcOp *op) {
  const IrcOp *parent = irc_parent(op);
  const char *what = "the value that it returns";
  if (parent->id == IRC_OP_LLVM_MLIR_GLOBAL)
    return irc_expect_types(ctx, op, what, irc_operands(op), IRC_TYPES(irc_llvm_mlir_global_global_type(parent)));
  if (parent->id == IRC_OP_LLVM_MLIR_ALIAS)
    return op->operand_count && irc_is_llvm_ptr(irc_llvm_return_arg(op)->type)
               ? IRC_OK
               : irc_op_error(ctx, op, "needs to give an alias a pointer");
  if (!irc_has_trait(parent, IRC_TRAIT_FUNCTION))
    return irc_op_error(ctx, op, "must be directly inside a function or a global");
  return irc_expect_types(ctx, op, what, irc_operands(op), irc_signature(parent)->results);
}

static IrcInts bundle_sizes(const IrcOp *call) {
  const IrcAttr *sizes = irc_find_attr(call, "op_bundle_sizes");
  return sizes ? irc_attr_ints(sizes) : (IrcInts){0};
}

IrcValues irc_llvm_passed_operands(const IrcOp *call) {
  IrcValues passed = irc_segment(call, 0);
  IrcInts sizes = bundle_sizes(call);
  for (size_t i = 0; i < sizes.count; i++) passed.count -= irc_min(passed.count, (size_t)sizes.items[i]);
  return passed;
}

static IrcStatus verify_bundles(IrcContext *ctx, const IrcOp *call) {
  IrcInts sizes = bundle_sizes(call);
  if (call->id == IRC_OP_LLVM_INVOKE)
    return sizes.count ? irc_op_error(ctx, call, "has operand bundles, which irc reads only on calls") : IRC_OK;

  const IrcAttr *tags = irc_find_attr(call, "op_bundle_tags");
  IRC_TRY(irc_expect_count(ctx, call, "a tag for each operand bundle", tags ? tags->items.count : 0, sizes.count));
  if (tags && !irc_is_llvm_strings_attr(tags)) return irc_op_error(ctx, call, "needs strings as its bundles' tags");

  int64_t left = call->operand_count;
  for (size_t i = 0; i < sizes.count; left -= sizes.items[i++])
    if (sizes.items[i] < 0 || sizes.items[i] > left) return irc_op_error(ctx, call, "lacks operands for its bundles");
  return IRC_OK;
}

IrcStatus irc_llvm_call_intrinsic_verify(IrcContext *ctx, const IrcOp *op) {
  if (!irc_str_starts_with(irc_llvm_call_intrinsic_intrin(op), "llvm."))
    return irc_op_error(ctx, op, "needs a name that starts with 'llvm.'");
  return verify_bundles(ctx, op);
}

static IrcStatus verify_call_type(IrcContext *ctx, const IrcOp *op, const IrcType *type) {
  IrcValues arguments = irc_values_from(irc_llvm_passed_operands(op), !irc_llvm_call_callee(op));
  if (irc_llvm_is_variadic(type)) arguments.count = irc_min(arguments.count, type->members.count);
  IRC_TRY(irc_expect_types(ctx, op, "its arguments", arguments, type->members));
  return irc_expect_types(ctx, op, "its results", irc_results(op), type->results);
}

IrcStatus irc_llvm_call_verify(IrcContext *ctx, const IrcOp *op) {
  const IrcAttr *name = irc_llvm_call_callee(op), *stated = op->attrs[IRC_LLVM_CALL_VAR_CALLEE_TYPE];
  const IrcOp *callee;
  IRC_TRY(verify_bundles(ctx, op));
  if (!name && (!irc_llvm_passed_operands(op).count || !irc_is_llvm_ptr(op->operands[0]->type)))
    return irc_op_error(ctx, op, "needs a callee, or a pointer as its first operand");
  if (stated && !irc_llvm_is_variadic(stated->type)) return irc_op_error(ctx, op, "needs a variadic type after vararg");
  if (stated) IRC_TRY(verify_call_type(ctx, op, stated->type));
  if (!name) return IRC_OK;

  callee = irc_lookup_symbol(ctx, op, name);
  if (is_alias(callee))
    return irc_is_llvm_func(irc_llvm_aliased_type(callee))
               ? verify_call_type(ctx, op, irc_llvm_aliased_type(callee))
               : irc_op_error(ctx, op, "calls %s, which names no function", irc_attr_text(ctx, name));
  IRC_TRY(find_function(ctx, op, name, &callee));
  if (verify_call_type(ctx, op, irc_signature(callee)) == IRC_OK) return IRC_OK;
  return irc_note(ctx, callee->loc, "the callee is declared here");
}
