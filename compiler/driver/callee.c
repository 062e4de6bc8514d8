#include "compiler/driver/callee.h"

#include "compiler/emit/emit.h"
#include "compiler/emit/emitter.h"
#include "compiler/ir/dense.h"
#include "compiler/ir/source_map.h"

enum { MOST_LISTED_FUNCTIONS = 8 };

static IrcOps defined_functions(IrcContext *ctx, const IrcOp *module) {
  IrcOps functions = {0};
  for (IrcOp *op = irc_walk_next(module, module); op;) {
    if (irc_is_defined_function(op)) IRC_PUSH(&ctx->scratch, &functions, op);
    op = op->def == module->def ? irc_walk_next(module, op) : irc_walk_past(module, op);
  }
  return functions;
}

static IrcOp *function_named(IrcOps functions, const char *name) {
  for (size_t i = 0; i < functions.count; i++)
    if (irc_str_is(irc_symbol_name(functions.items[i])->bytes, name)) return functions.items[i];
  return NULL;
}

static IrcOps public_ones(IrcContext *ctx, IrcOps functions) {
  IrcOps chosen = {0};
  for (size_t i = 0; i < functions.count; i++)
    if (irc_symbol_is_public(functions.items[i])) IRC_PUSH(&ctx->scratch, &chosen, functions.items[i]);
  return chosen;
}

static IrcStatus report_missing(IrcContext *ctx, const IrcOp *module, const char *name, IrcOps candidates) {
  const char *advice = candidates.count ? "; choose one with --entry=NAME: " : "";
  for (size_t i = 0; i < irc_min(candidates.count, MOST_LISTED_FUNCTIONS); i++)
    advice =
        irc_format(&ctx->scratch, "%s%s%s", advice, i ? ", " : "", irc_symbol_name(candidates.items[i])->bytes.data);
  return irc_error(ctx, module->loc, "there is no function @%s to run%s%s", name, advice,
                   candidates.count > MOST_LISTED_FUNCTIONS ? ", ..." : "");
}

static void add_leaves(IrcContext *ctx, IrcTypes *leaves, IrcTypes types) {
  for (size_t i = 0; i < types.count; i++) {
    if (irc_is_tuple(types.items[i])) add_leaves(ctx, leaves, types.items[i]->members);
    else IRC_PUSH(&ctx->arena, leaves, types.items[i]);
  }
}

static bool is_data(const IrcType *type) {
  const IrcType *element = irc_is_tensor(type) || irc_is_memref(type) ? type->element : type;
  return irc_is_number(irc_number_type(element));
}

static bool gives_tensors(const IrcOp *function) {
  IrcTypes results = irc_signature(function)->results;
  for (size_t i = 0; i < results.count; i++)
    if (!irc_is_tensor(results.items[i]) || !is_data(results.items[i])) return false;
  return results.count > 0;
}

static bool has_stablehlo(const IrcContext *ctx) {
  for (const IrcOpDef *const *def = ctx->registry->ops; *def; def++)
    if (irc_may_have_op(ctx, (*def)->id) && irc_str_starts_with(irc_str((*def)->name), "stablehlo.")) return true;
  return false;
}

static IrcCallee callee_of(IrcContext *ctx, const IrcOp *function, bool has_signed_integers) {
  IrcCallee callee = {.name = irc_symbol_name(function)->bytes.data, .has_signed_integers = has_signed_integers};
  add_leaves(ctx, &callee.arguments, irc_signature(function)->members);
  add_leaves(ctx, &callee.results, irc_signature(function)->results);
  return callee;
}

static IrcAttrs argument_names(IrcContext *ctx, const IrcOp *function) {
  const IrcBlock *entry = irc_entry_block(function);
  IrcAttrs names = {0};
  for (size_t i = 0; i < entry->arguments.count; i++) {
    const IrcValue *argument = entry->arguments.items[i];
    if (irc_is_tuple(argument->type)) return (IrcAttrs){0};

    IrcStr name = irc_name_in_location(irc_argument_debug_loc(ctx, entry->loc, i));
    if (!name.length && irc_has_source_name(argument)) name = irc_value_name(argument);
    IRC_PUSH(&ctx->arena, &names, irc_string_attr(ctx, name));
  }
  return names;
}

IrcCallees irc_public_callees(IrcContext *ctx, const IrcOp *module) {
  IrcOps functions = public_ones(ctx, defined_functions(ctx, module));
  bool has_signed_integers = has_stablehlo(ctx);
  IrcCallees callees = {0};
  for (size_t i = 0; i < functions.count; i++) {
    IRC_PUSH(&ctx->arena, &callees, callee_of(ctx, functions.items[i], has_signed_integers));
    IRC_LAST(callees).argument_names = argument_names(ctx, functions.items[i]);
  }
  return callees;
}

IrcStatus irc_choose_callee(IrcContext *ctx, IrcOp *module, const char *name, bool has_data, IrcCallee *entry) {
  IrcOps functions = defined_functions(ctx, module), candidates = public_ones(ctx, functions);
  IrcOp *function = function_named(functions, name ? name : "main");
  bool is_program =
      function && function == irc_entry_point(ctx, module) && (ctx->uses_arena || !gives_tensors(function));
  if (is_program && !name && !has_data) return IRC_OK;

  if (!function && !name && candidates.count == 1) function = candidates.items[0];
  if (!function) return report_missing(ctx, module, name ? name : "main", candidates);

  if (ctx->uses_arena) return irc_error(ctx, function->loc, "with --arena, only a @main() can be run; leave that out");

  function->attrs[IRC_SYM_VISIBILITY] = NULL;
  *entry = callee_of(ctx, function, has_stablehlo(ctx));
  return IRC_OK;
}

// What the source has as something else than numbers, such as a quantised tensor, crosses as it was lowered.
static IrcStatus settle_types(IrcContext *ctx, const IrcOp *function, const char *what, IrcTypes *types,
                              IrcTypes lowered) {
  for (size_t i = 0; i < lowered.count; i++) {
    bool needs_interface = irc_is_shaped(lowered.items[i]) || irc_is_complex(lowered.items[i]);
    if (!is_data(lowered.items[i]) || (needs_interface && !irc_has_interface(function)))
      return irc_error(ctx, function->loc, "%s %zu of @%s is a %s, which no .npy file holds; call it from a C host",
                       what, i, irc_symbol_name(function)->bytes.data, irc_type_text(ctx, lowered.items[i]));
  }

  if (types->count != lowered.count) *types = lowered;
  for (size_t i = 0; i < lowered.count; i++)
    if (!is_data(types->items[i])) types->items[i] = lowered.items[i];
  return IRC_OK;
}

static bool settle(IrcContext *ctx, const IrcOp *function, IrcCallee *callee) {
  const IrcType *signature = irc_outer_signature(function);
  return settle_types(ctx, function, "argument", &callee->arguments, signature->members) == IRC_OK &&
         settle_types(ctx, function, "result", &callee->results, signature->results) == IRC_OK;
}

IrcOps irc_settle_callees(IrcContext *ctx, const IrcOp *module, IrcCallees *callees) {
  IrcOps functions = {0};
  size_t diagnostic_count = ctx->diagnostics.count;
  for (size_t i = 0; i < callees->count; i++) {
    IrcCallee callee = callees->items[i];
    IrcOp *function = irc_table_lookup(ctx, module, irc_string_attr(ctx, irc_str(callee.name)));
    if (!function || !irc_is_defined_function(function) || !settle(ctx, function, &callee)) continue;
    callees->items[functions.count] = callee;
    IRC_PUSH(&ctx->arena, &functions, function);
  }

  ctx->diagnostics.count = diagnostic_count;
  callees->count = functions.count;
  return functions;
}

IrcOp *irc_settle_callee(IrcContext *ctx, const IrcOp *module, IrcCallee *entry) {
  IrcOp *function = function_named(defined_functions(ctx, module), entry->name);
  if (!function) {
    report_missing(ctx, module, entry->name, (IrcOps){0});
    return NULL;
  }
  return settle(ctx, function, entry) ? function : NULL;
}
