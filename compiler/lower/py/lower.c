// The pass lower-py: functions, calls, exceptions and start-up. An exception in flight is a variable of the runtime,
// which is tested after each call that may raise; a function that it leaves returns zeros.
#include "compiler/dialect/cf_ops.h"
#include "compiler/dialect/func_ops.h"
#include "compiler/dialect/ub_ops.h"
#include "compiler/ir/cfg.h"
#include "compiler/lower/py/fallbacks.h"
#include "compiler/lower/py/lowering.h"
#include "compiler/lower/py/passes.h"

static const IrcType *lower_type(const IrcPyLowering *l, const IrcType *type) {
  return irc_is_py_dynamic(type) || irc_is_py_mem_memory(type) ? l->reference : type;
}

static IrcTypes lower_types(const IrcPyLowering *l, IrcTypes types) {
  IrcTypes lowered = {0};
  for (size_t i = 0; i < types.count; i++) IRC_PUSH(&l->ctx->scratch, &lowered, lower_type(l, types.items[i]));
  return lowered;
}

static void retype(const IrcPyLowering *l, IrcValues values) {
  for (size_t i = 0; i < values.count; i++) values.items[i]->type = lower_type(l, values.items[i]->type);
}

// A name that the linker sees stays as it is if C can spell it.
static IrcStr lowered_name(IrcPyLowering *l, const IrcOp *symbol, bool is_linked) {
  IrcStr name = irc_symbol_name(symbol)->bytes;
  bool is_plain = name.length && !irc_is_digit(name.data[0]);
  for (size_t i = 0; i < name.length; i++) is_plain = is_plain && irc_is_word_char(name.data[i]);
  return irc_str_is(name, "main") || (is_linked && !is_plain) ? irc_py_link_name(l->ctx, name) : name;
}

// Nothing outside a program calls into it.
static bool is_exported(const IrcPyLowering *l, const IrcOp *symbol) {
  return irc_symbol_is_public(symbol) && !l->program.init;
}

static IrcOp *new_function(IrcPyLowering *l, IrcStr name, IrcTypes inputs, IrcTypes results) {
  const IrcType *type = irc_function_type(l->ctx, inputs, results);
  return irc_func_func(&l->top, irc_fresh_symbol_name(l->ctx, l->program.module, name), type);
}

static void replace_function(IrcPyLowering *l, IrcPyFunction *function) {
  IrcOp *old = function->op;
  const IrcType *type = irc_signature(old);
  bool has_body = irc_entry_block(old) != NULL, is_public = has_body && is_exported(l, old);

  IrcRegion *body = irc_region_new(l->ctx);
  irc_region_take_blocks(body, old->regions[0]);
  irc_op_erase(old);

  l->top.loc = old->loc;
  function->op = new_function(l, lowered_name(l, old, is_public || !has_body), lower_types(l, type->members),
                              lower_types(l, type->results));
  function->lowered_symbol = irc_symbol_attr(l->ctx, irc_symbol_name(function->op));
  if (!is_public) irc_symbol_make_private(l->ctx, function->op);
  function->op->discardable = irc_dictionary_with(l->ctx, NULL, "cold", irc_find_attr(old, "cold"));
  irc_region_take_blocks(function->op->regions[0], body);
}

static bool may_raise(const IrcPyLowering *l, const IrcOp *op) {
  if (op->id == IRC_OP_PY_CALL) return irc_py_function(&l->program, op->attrs[0])->may_raise;
  return irc_has_trait(op, IRC_TRAIT_MAY_RAISE);
}

// The one block through which exceptions leave the function.
static IrcBlock *exit_block(IrcPyLowering *l, const IrcOp *function, IrcBlock **block) {
  if (*block) return *block;
  IrcTypes results = irc_signature(function)->results;
  IrcValues zeros = {0};
  IrcBuilder b = irc_builder_at(&l->b, *block = irc_block_new(l->ctx, function->regions[0], IRC_NO_TYPES), NULL);
  for (size_t i = 0; i < results.count; i++) {
    IrcValue *zero = results.items[i] == l->reference
                         ? irc_apply_runtime(&b, "irc_py_unbound", IRC_NO_VALUES, l->reference)
                         : irc_ub_poison(&b, results.items[i]);
    IRC_PUSH(&l->ctx->scratch, &zeros, zero);
  }
  irc_func_return(&b, zeros);
  return *block;
}

static void leave_if_raised(IrcPyLowering *l, IrcOp *op, IrcBlock *exit) {
  IrcBlock *rest = irc_block_new(l->ctx, NULL, IRC_NO_TYPES);
  irc_block_move(rest, op->block->region, op->block->next);
  while (op->next) irc_op_move(op->next, rest, NULL);
  l->b = irc_builder_after(l->ctx, op);
  irc_cf_cond_br(&l->b, irc_py_irc_raised(&l->b), exit, IRC_NO_VALUES, rest, IRC_NO_VALUES);
}

// Backwards, so that splitting moves each op only once.
static void lower_exceptions(IrcPyLowering *l, const IrcOp *function) {
  IrcBlock *exit = NULL;
  IRC_FOR_BLOCKS(block, function->regions[0]) {
    for (IrcOp *op = block->last, *previous; op; op = previous) {
      previous = op->previous;
      l->b = irc_builder_before(l->ctx, op);
      if (op->id == IRC_OP_PY_RAISE) {
        irc_call_runtime(&l->b, "irc_py_throw", irc_operands(op), NULL);
        irc_cf_br(&l->b, exit_block(l, function, &exit), IRC_NO_VALUES);
        irc_op_erase(op);
      } else if (op->id == IRC_OP_PY_IRC_RAISED) {
        if (previous && !may_raise(l, previous))
          irc_replace_op(&l->b, op, IRC_VALUES(irc_arith_constant(&l->b, irc_bool_attr(l->ctx, false))));
      } else if (may_raise(l, op) && !irc_py_is_caught(op) && op->next->id != IRC_OP_PY_RETURN) {
        leave_if_raised(l, op, exit_block(l, function, &exit));
      }
    }
  }
}

static IrcOp *lower_call(IrcPyLowering *l, const IrcOp *op) {
  IrcTypes results = irc_types_of(l->ctx, irc_results(op));
  const IrcPyFunction *callee = op->id == IRC_OP_PY_CALL ? irc_py_function(&l->program, op->attrs[0]) : NULL;
  IrcValues arguments = irc_values_from(irc_operands(op), !callee);
  const IrcType *type = irc_function_type(l->ctx, irc_types_of(l->ctx, arguments), results);
  IrcValue *code =
      callee ? NULL : irc_call_runtime(&l->b, irc_py_runtime_name(l, "irc_py_code"), IRC_VALUES(op->operands[0]), type);
  IrcOp *call = callee ? irc_func_call(&l->b, arguments, callee->lowered_symbol, results)
                       : irc_low_call_indirect(&l->b, code, arguments, results);
  if (!callee || callee->may_collect) call->note = irc_py_collects(l);
  return call;
}

static IrcStatus lower_op(IrcPyLowering *l, IrcOp *op) {
  IrcBuilder *b = &l->b;
  *b = irc_builder_before(l->ctx, op);
  l->is_cold = op->note & IRC_PY_IS_COLD;
  if (irc_has_trait(op, IRC_TRAIT_CATCHES)) return irc_op_error(l->ctx, op, "needs the pass py-prepare to run first");
  switch (op->id) {
    case IRC_OP_PY_CALL:
    case IRC_OP_PY_FUNCTION_CALL: return irc_lowered_to(b, op, irc_results(lower_call(l, op)));
    case IRC_OP_PY_RETURN: return irc_lowered_to(b, op, irc_results(irc_func_return(b, irc_operands(op))));
    case IRC_OP_PY_UNREACHABLE: return irc_lowered_to(b, op, irc_results(irc_ub_unreachable(b)));
    default: return irc_py_lower_op(l, op);
  }
}

static void note_ops(IrcContext *ctx, const IrcOp *function) {
  IrcCfg cfg = irc_cfg(&ctx->scratch, function->regions[0]);
  irc_erase_unreachable_blocks(function->regions[0]);
  const bool *is_fallback = irc_py_find_fallbacks(&ctx->scratch, &cfg);

  for (size_t i = 0; i < cfg.count; i++) {
    const IrcBlock *block = cfg.nodes[i].block;
    bool is_cold = is_fallback[i] || block->last->id == IRC_OP_PY_RAISE || irc_find_attr(function, "cold");
    IRC_FOR_OPS(op, block) {
      op->note = (is_cold ? IRC_PY_IS_COLD : 0u) | (irc_py_needs_no_check(ctx, op) ? IRC_PY_NEEDS_NO_CHECK : 0u);
    }
  }
}

static IrcStatus lower_body(IrcPyLowering *l, IrcOp *function) {
  IrcContext *ctx = l->ctx;
  IrcOps deferred = {0};
  note_ops(ctx, function);
  IRC_FOR_BLOCKS(block, function->regions[0]) {
    retype(l, block->arguments);
    IRC_FOR_OPS(op, block) retype(l, irc_results(op));
  }

  lower_exceptions(l, function);
  IrcCfg cfg = irc_cfg(&ctx->scratch, function->regions[0]);
  irc_erase_unreachable_blocks(function->regions[0]);

  for (size_t i = 0; i < cfg.count; i++) {
    IRC_FOR_OPS(op, cfg.nodes[i].block) {
      if (irc_py_is_lowered_last(op)) IRC_PUSH(&ctx->scratch, &deferred, op);
      else IRC_TRY(lower_op(l, op));
    }
  }

  // Users first, so that what only they used goes too.
  for (size_t i = deferred.count; i--;) {
    if (irc_results_are_unused(deferred.items[i])) irc_op_erase(deferred.items[i]);
    else IRC_TRY(lower_op(l, deferred.items[i]));
  }

  irc_py_build_frame(ctx, function, l->reference);
  return IRC_OK;
}

static void guard_stack(IrcContext *ctx, const IrcOp *function) {
  IrcBuilder b = irc_builder_before(ctx, irc_entry_block(function)->first);
  irc_call_runtime(&b, "irc_py_stack_check", IRC_NO_VALUES, NULL);

  IRC_FOR_BLOCKS(block, function->regions[0]) {
    b = irc_builder_before(ctx, block->last);
    if (block->last->id == IRC_OP_FUNC_RETURN) irc_call_runtime(&b, "irc_py_stack_keep_frame", IRC_NO_VALUES, NULL);
  }
}

// A program gets @main. A library gets @py_start, or @py_start_NAME in a module with a name, for its host to call.
static void define_entry(IrcPyLowering *l, const IrcAttr *table) {
  IrcContext *ctx = l->ctx;
  const IrcType *status = irc_i32_type(ctx);
  const IrcPyFunction *init = l->program.init;
  const IrcAttr *own = irc_symbol_name(l->program.module);
  const char *name = init ? "main" : own ? irc_format(&ctx->scratch, "py_start_%s", own->bytes.data) : "py_start";
  IrcOp *entry = new_function(l, irc_str(name), IRC_NO_TYPES, (IrcTypes){&status, init != NULL, 0});
  IrcBuilder b = irc_builder_at(&l->top, irc_block_new(ctx, entry->regions[0], IRC_NO_TYPES), NULL);

  IrcValue *module = irc_low_address_of(&b, table, l->reference);
  irc_call_runtime(&b, "irc_py_start", IRC_VALUES(module), NULL);
  if (l->has_wide_hashes) irc_call_runtime(&b, "irc_py_dict_fit_hashes", IRC_VALUES(module), NULL);
  if (init) irc_func_call(&b, IRC_NO_VALUES, init->lowered_symbol, IRC_NO_TYPES);
  irc_func_return(&b, init ? IRC_VALUES(irc_call_runtime(&b, "irc_py_finish", IRC_NO_VALUES, status)) : IRC_NO_VALUES);
}

static IrcStatus replace_symbols(IrcPyLowering *l) {
  IrcOps others = {0};
  IRC_FOR_OPS(op, l->top.block) {
    if (op->id == IRC_OP_PY_FUNC && !irc_map_get(&l->program.by_name, irc_symbol_name(op))) irc_op_erase(op);
    if (op->id != IRC_OP_PY_EXTERNAL && op->id != IRC_OP_PY_GLOBAL) continue;
    if (op->id == IRC_OP_PY_EXTERNAL && irc_map_get(&l->link_names, irc_py_external_attr(op)))
      return irc_op_error(l->ctx, op, "names a global value that already has a py.external");
    if (op->id == IRC_OP_PY_EXTERNAL) irc_map_put(&l->link_names, irc_py_external_attr(op), irc_symbol_name(op));
    IRC_PUSH(l->arena, &others, op);
    irc_op_erase(op);
  }

  for (size_t i = 0; i < l->program.functions.count; i++) replace_function(l, l->program.functions.items[i]);

  // After the functions, since constants refer to their new symbols.
  for (size_t i = 0; i < others.count; i++) {
    const IrcOp *op = others.items[i];
    l->top.loc = op->loc;
    if (op->id == IRC_OP_PY_GLOBAL)
      irc_map_put(&l->variables, irc_symbol_attr(l->ctx, irc_symbol_name(op)),
                  irc_py_define_variable(l, op, lowered_name(l, op, is_exported(l, op)), is_exported(l, op)));
    else if (irc_py_contents(irc_py_external_attr(op))) irc_py_word_for(l, irc_py_external_attr(op));
  }
  return IRC_OK;
}

IrcStatus irc_lower_py(IrcContext *ctx, IrcOp *module) {
  IrcArena arena = irc_arena(ctx->heap);
  IrcPyLowering l = {ctx, &arena, .reference = irc_low_ptr_type(ctx, irc_low_word_type(ctx))};
  l.top = (IrcBuilder){ctx, module->regions[0]->first, NULL, module->loc, NULL};
  l.variables = l.link_names = l.objects = (IrcTable){.arena = &arena};
  IRC_TRY(irc_py_program(ctx, &arena, module, &l.program));
  IRC_TRY(replace_symbols(&l));

  IrcArenaMark mark = irc_arena_mark(&ctx->scratch);
  for (size_t i = 0; i < l.program.functions.count; i++) {
    const IrcPyFunction *function = l.program.functions.items[i];
    if (!irc_entry_block(function->op)) continue;
    IRC_TRY(lower_body(&l, function->op));
    if (function->may_recurse) guard_stack(ctx, function->op);
    irc_arena_release(&ctx->scratch, mark);
  }

  define_entry(&l, irc_py_define_module(&l));
  irc_arena_free(&arena);
  return IRC_OK;
}
