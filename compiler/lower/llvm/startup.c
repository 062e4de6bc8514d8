// Each stage is a constructor to the C compiler. A public function also runs them if nothing has yet: it may be called
// from an earlier constructor of the host, or on a target whose start-up code runs none.
#include "compiler/lower/llvm/startup.h"

#include <stdlib.h>

#include "compiler/dialect/func_ops.h"
#include "compiler/dialect/scf/build.h"
#include "compiler/ir/symbol.h"

// C compilers keep the priorities up to 100 for themselves, and runtime/memory/packed.h has the next.
enum { FIRST_PRIORITY = 102, LAST_PRIORITY = 65535 };

static IrcValue *address_of_flag(IrcBuilder *b, const IrcAttr *flag) {
  return irc_low_address_of(b, flag, irc_low_ptr_type(b->ctx, irc_i1_type(b->ctx)));
}

// Leaves the terminator to the caller.
static IrcBuilder begin_unless(IrcBuilder *b, const IrcAttr *flag) {
  IrcBuilder body;
  IrcValue *is_set = irc_low_load(b, address_of_flag(b, flag), IRC_NO_VALUES);
  irc_begin_if(b, irc_arith_xori(b, is_set, irc_const_int(b, is_set->type, 1)), IRC_NO_TYPES, &body);
  return body;
}

static void call_stage(IrcBuilder *b, IrcStartupStage stage) {
  irc_func_call(b, IRC_NO_VALUES, irc_symbol_attr(b->ctx, irc_symbol_name(stage.function)), IRC_NO_TYPES);
}

// Its flag is set first, since a constructor may call a public function.
static void add_stage(IrcStartup *startup, int64_t priority, IrcLoc loc) {
  IrcContext *ctx = startup->ctx;
  IrcBuilder top = {ctx, startup->module->regions[0]->first, NULL, loc, NULL};
  IrcOp *flag =
      irc_low_global(&top, irc_fresh_symbol_name(ctx, startup->module, irc_str("has_started")), irc_i1_type(ctx), 1);
  irc_symbol_make_private(ctx, flag);
  irc_low_global_set_initial_value(ctx, flag, irc_unit_attr(ctx));

  IrcStartupStage stage = {.flag = irc_symbol_attr(ctx, irc_symbol_name(flag)), .priority = priority};
  stage.function = irc_func_func(&top, irc_fresh_symbol_name(ctx, startup->module, irc_str("start_up")),
                                 irc_function_type(ctx, IRC_NO_TYPES, IRC_NO_TYPES));
  irc_symbol_make_private(ctx, stage.function);
  irc_func_func_set_no_inline(ctx, stage.function, true);
  stage.function->discardable =
      irc_dictionary_with(ctx, NULL, IRC_CONSTRUCTOR_ATTR, irc_integer_attr(ctx, irc_i64_type(ctx), priority));

  IrcBuilder entry = irc_begin_block(&top, stage.function->regions[0], IRC_NO_TYPES);
  IrcBuilder body = begin_unless(&entry, stage.flag);
  irc_func_return(&entry, IRC_NO_VALUES);
  IrcValue *yes = irc_const_int(&body, irc_i1_type(ctx), 1);
  irc_low_store(&body, yes, address_of_flag(&body, stage.flag), IRC_NO_VALUES);
  if (startup->stages.count) call_stage(&body, IRC_LAST(startup->stages));

  stage.body = body.block;
  IRC_PUSH(&ctx->arena, &startup->stages, stage);
}

// Priorities must come in order.
static IrcBuilder stage_builder(IrcStartup *startup, int64_t priority, IrcLoc loc) {
  priority = priority < FIRST_PRIORITY ? FIRST_PRIORITY : priority > LAST_PRIORITY ? LAST_PRIORITY : priority;
  if (!startup->stages.count || IRC_LAST(startup->stages).priority < priority) add_stage(startup, priority, loc);
  return (IrcBuilder){startup->ctx, IRC_LAST(startup->stages).body, NULL, loc, NULL};
}

static bool is_blank(const IrcValue *value) {
  const IrcOp *op = value->owner.op;
  return op->id == IRC_OP_LLVM_MLIR_ZERO || op->id == IRC_OP_LLVM_MLIR_UNDEF || op->id == IRC_OP_LLVM_MLIR_POISON ||
         (op->id == IRC_OP_LLVM_MLIR_CONSTANT && irc_llvm_is_blank(op->attrs[0]));
}

// The insertions that make a value, last first. *value becomes what they start from.
static IrcOps insertions_of(IrcContext *ctx, IrcValue **value) {
  IrcOps insertions = {0};
  for (IrcOp *op; (op = irc_defined_by(*value, IRC_OP_LLVM_INSERTVALUE)); *value = irc_llvm_insertvalue_container(op))
    IRC_PUSH(&ctx->scratch, &insertions, op);
  return insertions;
}

static bool comes_after(IrcInts path, IrcInts earlier) {
  for (size_t i = 0; i < path.count && i < earlier.count; i++)
    if (path.items[i] != earlier.items[i]) return path.items[i] > earlier.items[i];
  return false;
}

// Stores member by member, so that a large aggregate is never a value. `is_clear` says that the memory is still zero.
static void store_initial(IrcBuilder *b, IrcValue *address, IrcValue *value, bool is_clear) {
  IrcOps insertions = insertions_of(b->ctx, &value);
  is_clear = is_clear && is_blank(value);
  if (!is_clear) irc_llvm_store(b, value, address);
  for (size_t i = insertions.count; i--;) {
    IrcInts path = irc_llvm_insertvalue_position(insertions.items[i]), indices = {0};
    IRC_PUSH(&b->ctx->scratch, &indices, 0);
    IRC_PUSH_ALL(&b->ctx->scratch, &indices, path);
    if (i + 1 < insertions.count)
      is_clear = is_clear && comes_after(path, irc_llvm_insertvalue_position(insertions.items[i + 1]));
    IrcValue *member = irc_llvm_getelementptr(b, address, IRC_NO_VALUES, indices, value->type, address->type);
    irc_llvm_getelementptr_set_no_wrap_flags(b->ctx, member->owner.op, IRC_LLVM_WRAP_INBOUNDS_FLAG);
    store_initial(b, member, irc_llvm_insertvalue_value(insertions.items[i]), is_clear);
  }
}

void irc_llvm_fill_at_startup(IrcStartup *startup, const IrcOp *global, IrcBlock *initializer) {
  IrcContext *ctx = startup->ctx;
  IrcBuilder b = stage_builder(startup, FIRST_PRIORITY, global->loc);
  IrcValue *address =
      irc_llvm_mlir_addressof(&b, irc_symbol_attr(ctx, irc_symbol_name(global)), irc_llvm_ptr_type(ctx));
  store_initial(&b, address, irc_inline_block(&b, initializer, IRC_NO_VALUES).items[0], true);
  irc_op_erase(initializer->last);
  for (IrcOp *op = b.block->last, *previous; op != address->owner.op; op = previous) {
    previous = op->previous;
    if (irc_has_trait(op, IRC_TRAIT_PURE) && irc_results_are_unused(op)) irc_op_erase(op);
  }
  // The members of a packed struct may lie anywhere.
  for (IrcOp *op = address->owner.op; op; op = op->next)
    if (op->id == IRC_OP_LLVM_STORE) irc_llvm_store_set_alignment(ctx, op, 1);
}

// A constructor or a destructor.
typedef struct {
  int64_t priority;
  size_t position;
  const IrcAttr *name;
  IrcLoc loc;
} Handler;

typedef IRC_LIST(Handler) Handlers;

static int compare_handlers(const void *left, const void *right) {
  const Handler *a = left, *b = right;
  if (a->priority != b->priority) return a->priority < b->priority ? -1 : 1;
  return a->position < b->position ? -1 : a->position > b->position;
}

static void add_handlers(IrcContext *ctx, Handlers *handlers, const IrcOp *list) {
  IrcAttrs names = list->attrs[0]->items, priorities = list->attrs[1]->items;
  for (size_t i = 0; i < names.count; i++)
    IRC_PUSH(&ctx->scratch, handlers,
             (Handler){irc_attr_int(priorities.items[i]), handlers->count, names.items[i], list->loc});
}

static void sort_handlers(Handlers handlers) {
  if (handlers.count) qsort(handlers.items, handlers.count, sizeof(Handler), compare_handlers);
}

static void call_constructors(IrcStartup *startup, Handlers constructors) {
  sort_handlers(constructors);
  for (size_t i = 0; i < constructors.count; i++) {
    Handler constructor = constructors.items[i];
    IrcBuilder b = stage_builder(startup, constructor.priority, constructor.loc);
    const IrcOp *callee = irc_lookup_symbol(b.ctx, IRC_LAST(startup->stages).function, constructor.name);
    irc_llvm_call_set_callee(b.ctx, irc_llvm_call(&b, IRC_NO_VALUES, irc_signature(callee)->results), constructor.name);
  }
}

// atexit calls the last first, so these run after whatever the constructors or the program give it.
static IrcStatus register_destructors(IrcStartup *startup, Handlers destructors) {
  if (!destructors.count) return IRC_OK;
  IrcContext *ctx = startup->ctx;
  const IrcAttr *name = irc_string_attr(ctx, irc_str("atexit"));
  const IrcType *pointer = irc_llvm_ptr_type(ctx);
  IrcBuilder b = stage_builder(startup, FIRST_PRIORITY, destructors.items[0].loc);
  IrcBuilder top = irc_builder_before(ctx, IRC_LAST(startup->stages).function);
  IrcOp *at_exit = irc_table_lookup(ctx, startup->module, name);
  if (!at_exit) {
    at_exit = irc_func_func(&top, name, irc_function_type(ctx, IRC_TYPES(pointer), IRC_TYPES(irc_i32_type(ctx))));
    irc_symbol_make_private(ctx, at_exit);
  }
  if (!irc_has_trait(at_exit, IRC_TRAIT_FUNCTION) || irc_entry_block(at_exit) ||
      !irc_types_equal(irc_signature(at_exit)->members, IRC_TYPES(pointer)))
    return irc_op_error(ctx, at_exit, "has the name of C's atexit, which llvm.mlir.global_dtors needs");
  sort_handlers(destructors);
  for (size_t i = 0; i < destructors.count; i++) {
    IrcValue *destructor = irc_llvm_mlir_addressof(&b, destructors.items[i].name, pointer);
    irc_func_call(&b, IRC_VALUES(destructor), irc_symbol_attr(ctx, name), irc_signature(at_exit)->results);
  }
  return IRC_OK;
}

static bool is_entry(const IrcOp *op) {
  if (!irc_is_defined_function(op)) return false;
  return !irc_llvm_is_private(op) || irc_str_is(irc_symbol_name(op)->bytes, "main") ||
         irc_dictionary_get(op->discardable, IRC_C_INTERFACE_ATTR);
}

static void start_in_entries(IrcStartup *startup) {
  IRC_FOR_OPS(op, startup->module->regions[0]->first) {
    if (!is_entry(op)) continue;
    IrcBuilder b = irc_builder_before(startup->ctx, irc_entry_block(op)->first);
    IrcBuilder first_time = begin_unless(&b, startup->stages.items[0].flag);
    call_stage(&first_time, IRC_LAST(startup->stages));
    irc_scf_yield(&first_time, IRC_NO_VALUES);
  }
}

IrcStatus irc_llvm_finish_startup(IrcStartup *startup) {
  Handlers constructors = {0}, destructors = {0};
  IRC_FOR_OPS(op, startup->module->regions[0]->first) {
    if (op->id != IRC_OP_LLVM_MLIR_GLOBAL_CTORS && op->id != IRC_OP_LLVM_MLIR_GLOBAL_DTORS) continue;
    add_handlers(startup->ctx, op->id == IRC_OP_LLVM_MLIR_GLOBAL_CTORS ? &constructors : &destructors, op);
    irc_op_erase(op);
  }
  IRC_TRY(register_destructors(startup, destructors));
  call_constructors(startup, constructors);

  for (size_t i = 0; i < startup->stages.count; i++) {
    IrcStartupStage stage = startup->stages.items[i];
    irc_scf_yield(&(IrcBuilder){startup->ctx, stage.body, NULL, stage.function->loc, NULL}, IRC_NO_VALUES);
  }
  if (startup->stages.count) start_in_entries(startup);
  return IRC_OK;
}
