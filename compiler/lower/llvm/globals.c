// A global that is an array of numbers, all known, becomes static data. Any other starts as zeros, since its layout
// depends on the target. A function then fills those in, calls the constructors and registers the destructors, the
// first time that any public function is called.
#include <stdlib.h>

#include "compiler/dialect/func_ops.h"
#include "compiler/dialect/scf/build.h"
#include "compiler/ir/dense.h"
#include "compiler/ir/symbol.h"
#include "compiler/lower/llvm/layout.h"
#include "compiler/lower/llvm/lowering.h"

typedef struct {
  IrcContext *ctx;
  IrcOp *module;
  IrcOp *function;  // That fills them in; null until there is something to do.
} Startup;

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

static size_t scalars_before(const IrcType *type, IrcInts path) {
  int64_t count = 0;
  for (size_t i = 0; i < path.count; type = irc_llvm_member(type, (uint64_t)path.items[i++])) {
    if (irc_is_llvm_array(type)) count += path.items[i] * irc_llvm_scalar_count(irc_llvm_member(type, 0));
    for (int64_t j = 0; irc_is_llvm_struct(type) && j < path.items[i]; j++)
      count += irc_llvm_scalar_count(type->members.items[j]);
  }
  return (size_t)count;
}

// Writes the scalars of `value` to `bytes`. False if some are not constants.
static bool evaluate(IrcContext *ctx, IrcValue *value, const IrcType *scalar, char *bytes) {
  size_t size = irc_number_bytes(scalar), total = size * (size_t)irc_llvm_scalar_count(value->type);
  IrcOps insertions = insertions_of(ctx, &value);
  const IrcOp *constant = irc_defined_by(value, IRC_OP_LLVM_MLIR_CONSTANT);
  if (is_blank(value)) {
    memset(bytes, 0, total);
  } else {
    if (!constant || constant->attrs[0]->kind == IRC_ATTR_RESOURCE) return false;
    const IrcAttr *dense = irc_llvm_dense_scalars(ctx, constant->attrs[0], value->type, scalar, constant->loc);
    for (size_t at = 0; dense && at < total; at += dense->bytes.length)
      memcpy(bytes + at, dense->bytes.data, dense->bytes.length);
    if (!dense) return false;
  }
  while (insertions.count) {
    const IrcOp *op = IRC_POP(&insertions);
    size_t at = size * scalars_before(value->type, irc_llvm_insertvalue_position(op));
    if (!evaluate(ctx, irc_llvm_insertvalue_value(op), scalar, bytes + at)) return false;
  }
  return true;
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

static IrcBuilder startup_builder(Startup *startup, IrcLoc loc) {
  IrcContext *ctx = startup->ctx;
  IrcBuilder b = {ctx, startup->module->regions[0]->first, NULL, loc, NULL};
  if (startup->function) return irc_builder_at(&b, irc_entry_block(startup->function), NULL);
  startup->function = irc_func_func(&b, irc_fresh_symbol_name(ctx, startup->module, irc_str("initialize_globals")),
                                    irc_function_type(ctx, IRC_NO_TYPES, IRC_NO_TYPES));
  irc_symbol_make_private(ctx, startup->function);
  irc_func_func_set_no_inline(ctx, startup->function, true);
  return irc_begin_block(&b, startup->function->regions[0], IRC_NO_TYPES);
}

static void initialize_at_startup(Startup *startup, IrcOp *global, IrcBlock *initializer) {
  IrcContext *ctx = startup->ctx;
  IrcBuilder b = startup_builder(startup, global->loc);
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

// Sets the initial value of `lowered`, which has the same name as `global`.
static IrcStatus initialize(Startup *startup, IrcOp *global, IrcOp *lowered) {
  IrcContext *ctx = startup->ctx;
  const IrcType *type = irc_llvm_mlir_global_global_type(global), *scalar = irc_llvm_uniform_scalar(type);
  const IrcAttr *value = irc_llvm_mlir_global_value(global), **initial = &lowered->attrs[IRC_LOW_GLOBAL_INITIAL_VALUE];
  IrcRegion *region = irc_llvm_mlir_global_initializer(global);
  bool is_of_numbers = scalar && irc_is_number(scalar);
  *initial = irc_unit_attr(ctx);
  if (value && is_of_numbers)
    return (*initial = irc_llvm_dense_scalars(ctx, value, type, scalar, global->loc)) ? IRC_OK : IRC_FAILED;
  if (value) {
    IrcBuilder outside = irc_builder_before(ctx, global), b = irc_begin_block(&outside, region, IRC_NO_TYPES);
    irc_llvm_return(&b, irc_llvm_mlir_constant(&b, value, type));
  }
  if (!region->first || is_blank(region->first->last->operands[0])) return IRC_OK;
  size_t length = is_of_numbers ? (size_t)irc_low_global_count(lowered) * irc_number_bytes(scalar) : 0;
  char *bytes = IRC_NEW_ARRAY(&ctx->arena, char, length + 1);
  if (is_of_numbers && evaluate(ctx, region->first->last->operands[0], scalar, bytes)) {
    *initial = irc_dense_attr(ctx, irc_tensor_type(ctx, IRC_INTS(irc_low_global_count(lowered)), scalar),
                              (IrcStr){bytes, length});
  } else {
    irc_low_global_set_constant(ctx, lowered, false);
    initialize_at_startup(startup, global, region->first);
  }
  return IRC_OK;
}

static IrcStatus lower_global(Startup *startup, IrcOp *op) {
  IrcContext *ctx = startup->ctx;
  const IrcType *type = irc_llvm_mlir_global_global_type(op);
  int64_t linkage = irc_llvm_mlir_global_linkage(op);
  bool is_declaration = !irc_llvm_mlir_global_value(op) && !op->regions[0]->first &&
                        (linkage == IRC_LLVM_LINKAGE_EXTERNAL || linkage == IRC_LLVM_LINKAGE_EXTERN_WEAK);
  if (irc_llvm_mlir_global_thread_local_(op))
    return irc_op_error(ctx, op, "cannot be compiled: C99 has no thread-local variables");
  if (is_declaration && irc_is_llvm_struct(type) && type->flags & IRC_LLVM_OPAQUE) type = irc_i8_type(ctx);
  if ((uint64_t)irc_llvm_layout(type).size.on[0] > IRC_MAX_CONSTANT_BYTES)
    return irc_op_error(ctx, op, "cannot be compiled: it needs a size of at most %d bytes", IRC_MAX_CONSTANT_BYTES);
  IrcStorage storage = irc_llvm_storage(ctx, type, irc_llvm_mlir_global_alignment(op));
  IrcBuilder b = irc_builder_before(ctx, op);
  IrcOp *global = irc_low_global(&b, irc_symbol_name(op), storage.element, storage.count);
  if (is_declaration || irc_llvm_is_private(op, linkage)) irc_symbol_make_private(ctx, global);
  if (storage.alignment) irc_low_global_set_alignment(ctx, global, storage.alignment);
  irc_low_global_set_constant(ctx, global, irc_llvm_mlir_global_constant(op));
  if (!is_declaration) IRC_TRY(initialize(startup, op, global));
  irc_op_erase(op);
  irc_symbol_was_inserted(global);
  return IRC_OK;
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

static void call_constructors(Startup *startup, Handlers constructors) {
  sort_handlers(constructors);
  for (size_t i = 0; i < constructors.count; i++) {
    Handler constructor = constructors.items[i];
    IrcBuilder b = startup_builder(startup, constructor.loc);
    const IrcOp *callee = irc_lookup_symbol(b.ctx, startup->function, constructor.name);
    irc_func_call(&b, IRC_NO_VALUES, constructor.name, irc_signature(callee)->results);
  }
}

// atexit calls the last first.
static IrcStatus register_destructors(Startup *startup, Handlers destructors) {
  if (!destructors.count) return IRC_OK;
  IrcContext *ctx = startup->ctx;
  const IrcAttr *name = irc_string_attr(ctx, irc_str("atexit"));
  const IrcType *pointer = irc_llvm_ptr_type(ctx);
  IrcBuilder b = startup_builder(startup, destructors.items[0].loc), top = irc_builder_before(ctx, startup->function);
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

// The flag is set first, since a constructor may call a public function.
static void start_in_public_functions(Startup *startup) {
  IrcContext *ctx = startup->ctx;
  const IrcType *flag_type = irc_i1_type(ctx), *pointer = irc_low_ptr_type(ctx, flag_type);
  IrcBuilder b = irc_builder_before(ctx, startup->function);
  IrcOp *flag = irc_low_global(&b, irc_fresh_symbol_name(ctx, startup->module, irc_str("has_started")), flag_type, 1);
  irc_symbol_make_private(ctx, flag);
  irc_low_global_set_initial_value(ctx, flag, irc_unit_attr(ctx));
  b = startup_builder(startup, b.loc);
  irc_func_return(&b, IRC_NO_VALUES);
  IRC_FOR_OPS(op, startup->module->regions[0]->first) {
    bool is_entry =
        irc_is_defined_function(op) &&
        (!irc_llvm_is_private(op, op->id == IRC_OP_LLVM_FUNC ? irc_llvm_func_linkage(op) : 0) ||
         irc_str_is(irc_symbol_name(op)->bytes, "main") || irc_dictionary_get(op->discardable, IRC_C_INTERFACE_ATTR));
    if (!is_entry) continue;
    IrcBuilder first_time;
    b = irc_builder_before(ctx, irc_entry_block(op)->first);
    IrcValue *address = irc_low_address_of(&b, irc_symbol_attr(ctx, irc_symbol_name(flag)), pointer);
    IrcValue *yes = irc_const_int(&b, flag_type, 1);
    irc_begin_if(&b, irc_arith_xori(&b, irc_low_load(&b, address, IRC_NO_VALUES), yes), IRC_NO_TYPES, &first_time);
    irc_low_store(&first_time, yes, address, IRC_NO_VALUES);
    irc_func_call(&first_time, IRC_NO_VALUES, irc_symbol_attr(ctx, irc_symbol_name(startup->function)), IRC_NO_TYPES);
    irc_scf_yield(&first_time, IRC_NO_VALUES);
  }
}

IrcStatus irc_llvm_lower_globals(IrcContext *ctx, IrcOp *module) {
  Startup startup = {ctx, module, NULL};
  Handlers constructors = {0}, destructors = {0};
  IRC_FOR_OPS(op, module->regions[0]->first) {
    bool is_list = op->id == IRC_OP_LLVM_MLIR_GLOBAL_CTORS || op->id == IRC_OP_LLVM_MLIR_GLOBAL_DTORS;
    if (is_list) add_handlers(ctx, op->id == IRC_OP_LLVM_MLIR_GLOBAL_CTORS ? &constructors : &destructors, op);
    if (op->id == IRC_OP_LLVM_MLIR_GLOBAL) IRC_TRY(lower_global(&startup, op));
    else if (is_list || op->id == IRC_OP_LLVM_COMDAT || op->id == IRC_OP_LLVM_MODULE_FLAGS) irc_op_erase(op);
  }
  IRC_TRY(register_destructors(&startup, destructors));
  call_constructors(&startup, constructors);
  if (startup.function) start_in_public_functions(&startup);
  return IRC_OK;
}
