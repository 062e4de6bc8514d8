// The pass py-specialize: the order in which versions are optimised, and the steps for one. optimizer.h says how it
// works.
#include "compiler/lower/py/optimize/optimizer.h"
#include "compiler/lower/py/passes.h"
#include "compiler/rewrite/canonicalize.h"
#include "compiler/transform/passes.h"

// What a longer chain of dependent steps leaves behind is still right.
enum { MOST_ROUNDS = 8, BASE_FUEL = 100000 };

// One version.

// In the entry block, equal constants are merged, and none needs a block argument when its uses are copied.
static void hoist_constants(IrcOp *function) {
  IrcBlock *entry = irc_entry_block(function);
  for (IrcBlock *block = entry->next; block; block = block->next) {
    IRC_FOR_OPS(op, block) {
      if (irc_has_trait(op, IRC_TRAIT_CONSTANT)) irc_op_move(op, entry, entry->first);
    }
  }
}

static void clean_up(IrcContext *ctx, IrcOp *function) {
  irc_canonicalize(ctx, function);
  hoist_constants(function);
  irc_cse(ctx, function);
  irc_dce(ctx, function);
}

static void simplify_fully(IrcPyOptimizer *o, IrcPyVersion *version) {
  IrcArenaMark mark = irc_arena_mark(&o->ctx->scratch);
  bool has_changed = true;

  for (size_t round = 0; has_changed && round < MOST_ROUNDS; round++) {
    has_changed = irc_py_simplify(o, version);
    clean_up(o->ctx, version->op);
    has_changed |= irc_py_propagate_facts(o, version->op);
    has_changed |= irc_py_thread_jumps(o, version->op);
    irc_arena_release(&o->ctx->scratch, mark);
  }
}

// A tuple that only carries arguments is built just before each call, so that the paths without one skip it.
static void sink_argument_tuple(IrcContext *ctx, IrcOp *init) {
  IRC_LIST(IrcUse *) uses = {0};
  IRC_FOR_USES(use, irc_result(init)) {
    if (!irc_py_is_argument_tuple(use)) return;
    IRC_PUSH(&ctx->scratch, &uses, use);
  }

  for (size_t i = 0; i < uses.count; i++) {
    IrcOp *call = uses.items[i]->user;
    if (call->block == init->block) continue;

    IrcBuilder b = irc_builder_before(ctx, call);
    IrcValue *copy = irc_py_build_tuple(&b, irc_py_mem_init_tuple_initializer(init));
    irc_set_operand(call, irc_use_index(uses.items[i]), copy);
  }
}

static void summarize_return(const IrcPyOptimizer *o, IrcPyVersion *version, const IrcOp *op) {
  const IrcValue *value = op->operand_count == 1 && irc_is_py_dynamic(op->operands[0]->type) ? op->operands[0] : NULL;
  const IrcAttr *result = value ? irc_constant_of(value) : NULL, *type = value ? irc_py_known_type(o, value) : NULL;

  version->result = !version->returns || version->result == result ? result : NULL;
  version->result_type = !version->returns || version->result_type == type ? type : NULL;
  version->returns = true;
}

static void summarize(const IrcPyOptimizer *o, IrcPyVersion *version) {
  IRC_WALK(op, version->op) {
    const IrcPyVersion *callee = op->id == IRC_OP_PY_CALL ? irc_py_called_version(o, op) : NULL;
    bool is_quiet = callee && callee->progress == IRC_PY_FINISHED && !callee->may_raise;
    version->may_raise |= irc_has_trait(op, IRC_TRAIT_MAY_RAISE) && !is_quiet && !irc_py_is_caught(op);
    version->has_calls |= op->id == IRC_OP_PY_CALL || op->id == IRC_OP_PY_FUNCTION_CALL;
    version->calls_itself |= callee == version;

    bool is_free = irc_has_trait(op, IRC_TRAIT_CONSTANT) || op->id == IRC_OP_PY_IRC_TYPED || op->id == IRC_OP_CF_BR;
    if (op->id == IRC_OP_PY_RETURN) summarize_return(o, version, op);
    else version->size += !is_free;
  }
}

void irc_py_optimize_version(IrcPyOptimizer *o, IrcPyVersion *version) {
  IrcContext *ctx = o->ctx;
  IrcArenaMark mark = irc_arena_mark(&ctx->scratch);
  version->progress = IRC_PY_IN_PROGRESS;
  o->depth++;

  simplify_fully(o, version);
  if (version->is_hot && irc_py_add_guards(o, version->op)) simplify_fully(o, version);

  IRC_WALK(op, version->op) {
    if (op->id == IRC_OP_PY_MEM_INIT_TUPLE &&
        irc_py_is_plain_builtin(ctx, irc_py_known_type(o, irc_result(op)), "tuple"))
      sink_argument_tuple(ctx, op);
  }
  clean_up(ctx, version->op);
  summarize(o, version);

  o->depth--;
  version->progress = IRC_PY_FINISHED;
  irc_arena_release(&ctx->scratch, mark);
}

// The module.

static bool makes_plain_mro(IrcContext *ctx, const IrcOp *init) {
  const IrcOp *allocation = irc_defined_by(irc_py_mem_init_type_mro_tuple_memory(init), IRC_OP_PY_MEM_GC_ALLOC_OBJECT);
  return allocation &&
         irc_constant_of(irc_py_mem_gc_alloc_object_type_object(allocation)) == irc_py_builtin(ctx, "tuple");
}

static IrcStatus outline_method_calls(IrcPyOptimizer *o) {
  IrcArenaMark mark = irc_arena_mark(&o->ctx->scratch);
  for (size_t i = 0; i < o->program.functions.count; i++) {
    IrcOp *function = o->program.functions.items[i]->op;
    if (!irc_entry_block(function)) continue;

    clean_up(o->ctx, function);
    irc_py_outline_method_calls(o, function);
    irc_arena_release(&o->ctx->scratch, mark);
  }
  return irc_py_program(o->ctx, o->arena, o->program.module, &o->program);
}

static void survey(IrcPyOptimizer *o) {
  o->has_plain_mros = o->program.common_slots > 0;
  IRC_WALK(op, o->program.module) {
    if (op->id == IRC_OP_PY_STORE) irc_map_put(&o->stored, irc_py_store_global(op), op);
    if (op->id == IRC_OP_PY_MEM_INIT_TYPE) o->has_plain_mros &= makes_plain_mro(o->ctx, op);
  }
}

// The builtins are constant objects, so the code of any other function object is the user's.
static bool is_hot_root(const IrcPyOptimizer *o, const IrcPyFunction *function) {
  if (function == o->program.init || function->is_made_at_run_time) return true;
  return !o->program.init && irc_symbol_is_public(function->op);
}

static bool is_root(const IrcPyOptimizer *o, const IrcPyFunction *function) {
  return function->is_address_taken || function == o->program.eq || function == o->program.call ||
         is_hot_root(o, function);
}

typedef struct {
  IRC_LIST(IrcPyVersion *) list;
  IrcTable set;
} Reached;

static void reach(IrcPyOptimizer *o, Reached *reached, IrcPyVersion *version) {
  if (!version || irc_map_get(&reached->set, version)) return;
  irc_map_put(&reached->set, version, version);
  IRC_PUSH(o->arena, &reached->list, version);
}

// Drops what only this pass understands, and lets calls share the hot twin of their callee.
static void finish_version(IrcPyOptimizer *o, const IrcPyVersion *version, Reached *reached) {
  if (!version->is_hot)
    version->op->discardable = irc_dictionary_with(o->ctx, version->op->discardable, "cold", irc_unit_attr(o->ctx));

  IRC_FOR_BLOCKS(block, version->op->regions[0]) {
    IRC_FOR_OPS(op, block) {
      if (op->id == IRC_OP_PY_IRC_TYPED) irc_replace_op(&(IrcBuilder){.ctx = o->ctx}, op, irc_operands(op));

      IrcPyVersion *callee = op->id == IRC_OP_PY_CALL ? irc_py_called_version(o, op) : NULL;
      if (!callee) continue;

      if (irc_py_hot_twin(o, callee)) callee = irc_py_hot_twin(o, callee);
      irc_py_call_set_callee(o->ctx, op, callee->symbol);
      op->discardable = irc_dictionary_with(o->ctx, op->discardable, IRC_PY_GUARD_ATTR, NULL);
      reach(o, reached, callee);
    }
  }
}

// Hot code first, so that what it shares with cold code is optimised for speed.
static void optimize_module(IrcPyOptimizer *o) {
  size_t originals = o->versions.count;
  Reached reached = {.set = {.arena = o->arena}};

  for (size_t i = 0; i < originals; i++) {
    IrcPyVersion *generic = o->versions.items[i];
    if (is_root(o, generic->original->function)) reach(o, &reached, generic);
    if (!is_hot_root(o, generic->original->function) || generic->progress != IRC_PY_PENDING) continue;

    generic->is_hot = true;
    irc_py_optimize_version(o, generic);
  }

  // No finished version is stripped before the last one is optimised, since it may yet be inlined.
  for (size_t i = 0; i < reached.list.count; i++) {
    IrcPyVersion *version = reached.list.items[i];
    if (version->progress == IRC_PY_PENDING) irc_py_optimize_version(o, version);
    IRC_WALK(op, version->op) {
      if (op->id == IRC_OP_PY_CALL) reach(o, &reached, irc_py_called_version(o, op));
    }
  }

  for (size_t i = 0; i < reached.list.count; i++) {
    IrcPyVersion *version = reached.list.items[i];
    if (version->progress == IRC_PY_PENDING) irc_py_optimize_version(o, version);
    finish_version(o, version, &reached);
  }
}

// Whatever the finished code no longer refers to.
static IrcStatus erase_unused(IrcPyOptimizer *o) {
  IrcPyProgram left;
  IRC_TRY(irc_py_program(o->ctx, o->arena, o->program.module, &left));
  IRC_FOR_OPS(op, left.module->regions[0]->first) {
    if (op->id == IRC_OP_PY_FUNC && !irc_map_get(&left.by_name, irc_symbol_name(op))) irc_op_erase(op);
  }
  return IRC_OK;
}

IrcStatus irc_py_specialize(IrcContext *ctx, IrcOp *module) {
  IrcArena arena = irc_arena(ctx->heap);
  IrcPyOptimizer o = {ctx, &arena, .fuel = BASE_FUEL, .graph_fuel = BASE_FUEL};
  o.by_symbol = o.by_assumptions = o.outlined = o.stored = (IrcTable){.arena = &arena};
  IRC_TRY(irc_py_program(ctx, &arena, module, &o.program));

  IRC_TRY(outline_method_calls(&o));
  survey(&o);
  irc_py_add_originals(&o);
  irc_py_find_parameter_uses(&o);
  optimize_module(&o);

  IrcStatus status = erase_unused(&o);
  irc_arena_free(&arena);
  return status;
}
