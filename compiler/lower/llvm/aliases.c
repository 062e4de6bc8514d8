// C has one name for each thing. So the module's own uses of an alias or an ifunc compute the address that it stands
// for, and one that other modules may call becomes a function that passes the call on.
#include "compiler/dialect/scf/build.h"
#include "compiler/ir/symbol.h"
#include "compiler/lower/llvm/lowering.h"

// How many aliases one may go through. It also ends a cycle.
enum { LONGEST_CHAIN = 64 };

static bool is_alias(const IrcOp *op) { return op->id == IRC_OP_LLVM_MLIR_ALIAS || op->id == IRC_OP_LLVM_MLIR_IFUNC; }

static IrcOp *symbol_of(IrcContext *ctx, const IrcOp *address) {
  return irc_lookup_symbol(ctx, address, irc_llvm_mlir_addressof_global_name(address));
}

// Gives null for a chain that is too long.
static IrcValue *build_address(IrcBuilder *b, const IrcOp *alias, unsigned depth) {
  IrcContext *ctx = b->ctx;
  if (alias->id == IRC_OP_LLVM_MLIR_IFUNC) {
    IrcOp *call = irc_llvm_call(b, IRC_NO_VALUES, IRC_TYPES(irc_llvm_ptr_type(ctx)));
    irc_llvm_call_set_callee(ctx, call, irc_llvm_mlir_ifunc_resolver(alias));
    return irc_result(call);
  }

  const IrcBlock *body = irc_llvm_mlir_alias_initializer(alias)->first;
  IrcTable copies = {.arena = &ctx->scratch};
  for (const IrcOp *op = body->first; op != body->last; op = op->next) {
    if (op->id != IRC_OP_LLVM_MLIR_ADDRESSOF || !is_alias(symbol_of(ctx, op))) {
      irc_clone_op(b, op, &copies);
      continue;
    }
    IrcValue *address = depth < LONGEST_CHAIN ? build_address(b, symbol_of(ctx, op), depth + 1) : NULL;
    if (!address) return NULL;
    irc_map_put(&copies, irc_result(op), address);
  }
  return irc_map_get(&copies, irc_llvm_return_arg(body->last));
}

static IrcStatus resolve(IrcBuilder *b, const IrcOp *alias, IrcValue **address) {
  *address = build_address(b, alias, 0);
  if (*address) return IRC_OK;
  irc_op_error(b->ctx, alias, "cannot be compiled: it goes through itself, or over %d aliases", LONGEST_CHAIN);
  return IRC_FAILED;
}

// The function at an address, if that is plain to see.
static const IrcOp *function_at(IrcContext *ctx, const IrcValue *address) {
  const IrcOp *op = irc_defined_by(address, IRC_OP_LLVM_MLIR_ADDRESSOF);
  return op && symbol_of(ctx, op)->id == IRC_OP_LLVM_FUNC ? symbol_of(ctx, op) : NULL;
}

static void redirect_call(IrcContext *ctx, IrcOp *call, IrcValue *address) {
  const IrcOp *function = function_at(ctx, address);
  const IrcType *type = function ? irc_signature(function) : NULL;
  if (type && irc_types_equal(type->members, irc_types_of(ctx, irc_operands(call))) &&
      irc_types_equal(type->results, irc_types_of(ctx, irc_results(call)))) {
    irc_llvm_call_set_callee(ctx, call, irc_symbol_attr(ctx, irc_symbol_name(function)));
    return;
  }

  IrcValues operands = irc_values_copy(ctx, IRC_VALUES(address)), arguments = irc_operands(call);
  IRC_PUSH_ALL(&ctx->scratch, &operands, arguments);
  irc_set_segment(ctx, call, IRC_LLVM_CALL_ARGUMENTS, operands);
  call->attrs[IRC_LLVM_CALL_CALLEE] = NULL;
}

static IrcStatus replace_uses(IrcContext *ctx, IrcOp *module) {
  IrcOps users = {0};
  IRC_WALK(op, module) {
    if (op->id == IRC_OP_LLVM_MLIR_ADDRESSOF || (op->id == IRC_OP_LLVM_CALL && irc_llvm_call_callee(op)))
      IRC_PUSH(&ctx->scratch, &users, op);
  }

  for (size_t i = 0; i < users.count; i++) {
    IrcOp *user = users.items[i];
    bool is_call = user->id == IRC_OP_LLVM_CALL;
    const IrcOp *alias = is_call ? irc_lookup_symbol(ctx, user, irc_llvm_call_callee(user)) : symbol_of(ctx, user);
    if (!is_alias(alias) || is_alias(irc_parent(user))) continue;

    IrcBuilder b = irc_builder_before(ctx, user);
    IrcValue *address;
    IRC_TRY(resolve(&b, alias, &address));
    if (is_call) redirect_call(ctx, user, address);
    else irc_replace_op(&b, user, IRC_VALUES(address));
  }
  return IRC_OK;
}

static bool can_forward(const IrcOp *alias) {
  const IrcType *type = irc_llvm_aliased_type(alias);
  return irc_is_llvm_func(type) && !irc_llvm_is_variadic(type);
}

// The function has a name of its own until the alias is gone.
static IrcStatus build_forwarder(IrcContext *ctx, IrcOp *alias, IrcOp **function) {
  const IrcType *type = irc_llvm_aliased_type(alias);
  const IrcAttr *name = irc_fresh_symbol_name(ctx, irc_parent(alias), irc_str("forwarder"));
  IrcBuilder outside = irc_builder_before(ctx, alias);
  *function = irc_llvm_func(&outside, name, type);
  irc_llvm_func_set_linkage(ctx, *function,
                            irc_llvm_is_weak(alias) ? IRC_LLVM_LINKAGE_WEAK : IRC_LLVM_LINKAGE_EXTERNAL);

  IrcBuilder b = irc_begin_block(&outside, irc_llvm_func_body(*function), type->members);
  IrcValue *address;
  IRC_TRY(resolve(&b, alias, &address));
  const IrcOp *target = function_at(ctx, address);
  if (target && irc_signature(target) == type) (*function)->attrs[IRC_ARG_ATTRS] = target->attrs[IRC_ARG_ATTRS];

  IrcOp *call = irc_llvm_call(&b, b.block->arguments, type->results);
  redirect_call(ctx, call, address);
  irc_llvm_return(&b, call->result_count ? irc_result(call) : NULL);
  return IRC_OK;
}

static IrcStatus replace_by_forwarder(IrcContext *ctx, IrcOp *alias) {
  IrcOp *function;
  IRC_TRY(build_forwarder(ctx, alias, &function));
  function->attrs[IRC_SYM_NAME] = irc_symbol_name(alias);
  irc_op_erase(alias);
  irc_symbol_was_inserted(function);
  return IRC_OK;
}

static IrcStatus check_alias(IrcContext *ctx, const IrcOp *alias) {
  const IrcOp *main = irc_table_lookup(ctx, irc_parent(alias), irc_string_attr(ctx, irc_str("main")));
  if (alias->id == IRC_OP_LLVM_MLIR_IFUNC) {
    const IrcOp *resolver = irc_lookup_symbol(ctx, alias, irc_llvm_mlir_ifunc_resolver(alias));
    if (is_alias(resolver) || irc_signature(resolver)->members.count)
      return irc_op_error(ctx, alias, "cannot be compiled: its resolver must be an llvm.func with no arguments");
  }

  if (irc_llvm_is_private(alias) || can_forward(alias)) return IRC_OK;
  if (main && irc_is_defined_function(main) && !irc_llvm_is_replaceable(alias)) return IRC_OK;
  return irc_op_error(ctx, alias,
                      "cannot be compiled: C cannot export a second name for a variable or a variadic function");
}

// C has no shared objects to tell the two apart.
static void replace_local_equivalents(IrcContext *ctx, IrcOp *module) {
  IrcOps equivalents = irc_llvm_ops_of_kind(ctx, module, IRC_OP_LLVM_DSO_LOCAL_EQUIVALENT);
  for (size_t i = 0; i < equivalents.count; i++) {
    IrcOp *op = equivalents.items[i];
    IrcBuilder b = irc_builder_before(ctx, op);
    const IrcAttr *name = irc_llvm_dso_local_equivalent_function_name(op);
    irc_replace_op(&b, op, IRC_VALUES(irc_llvm_mlir_addressof(&b, name, irc_result(op)->type)));
  }
}

IrcStatus irc_llvm_lower_aliases(IrcContext *ctx, IrcOp *module) {
  replace_local_equivalents(ctx, module);
  if (!irc_may_have_op(ctx, IRC_OP_LLVM_MLIR_ALIAS) && !irc_may_have_op(ctx, IRC_OP_LLVM_MLIR_IFUNC)) return IRC_OK;

  // The module's own uses of a weak alias must reach whatever the linker puts in its place.
  IRC_FOR_OPS(op, module->regions[0]->first) {
    if (!is_alias(op)) continue;
    IRC_TRY(check_alias(ctx, op));
    if (irc_llvm_is_replaceable(op)) IRC_TRY(replace_by_forwarder(ctx, op));
  }
  IRC_TRY(replace_uses(ctx, module));

  IRC_FOR_OPS(op, module->regions[0]->first) {
    if (is_alias(op) && !irc_llvm_is_private(op) && can_forward(op)) IRC_TRY(replace_by_forwarder(ctx, op));
  }
  IRC_FOR_OPS(op, module->regions[0]->first) {
    if (is_alias(op)) irc_op_erase(op);
  }
  return IRC_OK;
}
