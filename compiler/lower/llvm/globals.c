// A global becomes static data: an array of numbers if it is only that, and otherwise records. One whose value is no
// constant to C, such as the difference of two addresses, starts as zeros and is filled in before main.
#include "compiler/dialect/low/records.h"
#include "compiler/dialect/scf/build.h"
#include "compiler/ir/dense.h"
#include "compiler/ir/symbol.h"
#include "compiler/lower/llvm/startup.h"

// Writes the numbers of a value, whose type has no others than `scalar`, over zeros. Gives their end.
static char *flatten(const IrcAttr *value, const IrcType *type, const IrcType *scalar, char *bytes) {
  char *end = bytes + irc_number_bytes(scalar) * (size_t)irc_llvm_scalar_count(type);
  if (value->kind == IRC_ATTR_DENSE) {
    for (; bytes < end; bytes += value->bytes.length) memcpy(bytes, value->bytes.data, value->bytes.length);
  } else if (value->kind == IRC_ATTR_ARRAY) {
    for (size_t i = 0; i < value->items.count; i++)
      bytes = flatten(value->items.items[i], irc_record_member(type, i), scalar, bytes);
  } else if (value->kind != IRC_ATTR_UNIT) {
    irc_int_to_bytes(irc_attr_bits(value), bytes);
  }
  return end;
}

static const IrcAttr *as_numbers(IrcContext *ctx, const IrcAttr *value, const IrcType *type, const IrcType *scalar) {
  int64_t count = irc_llvm_scalar_count(type);
  size_t length = (size_t)count * irc_number_bytes(scalar);
  char *bytes = IRC_NEW_ARRAY(&ctx->arena, char, length + 1);
  flatten(value, type, scalar, bytes);
  return irc_dense_attr(ctx, irc_tensor_type(ctx, IRC_INTS(count), scalar), (IrcStr){bytes, length});
}

// Whether a type has a part with that property.
static bool has_part(const IrcType *type, bool has_property(const IrcType *)) {
  for (size_t i = 0; irc_is_llvm_aggregate(type) && i < type->members.count; i++)
    if (has_part(type->members.items[i], has_property)) return true;
  return has_property(type);
}

// On a big-endian target, an access finds such an integer at the start of its room, and C would put it at the end.
static bool is_shorter_than_its_room(const IrcType *type) {
  return irc_is_integer(type) && (type->width + 7) / 8 != irc_container_width(type->width) / 8;
}

// Sets the initial value of `lowered`, which stands for `global`.
static IrcStatus initialize(IrcStartup *startup, IrcOp *global, IrcOp *lowered) {
  IrcContext *ctx = startup->ctx;
  const IrcType *type = irc_llvm_mlir_global_global_type(global), *scalar = irc_llvm_uniform_scalar(type);
  const IrcAttr *stated = irc_llvm_mlir_global_value(global), **initial = &lowered->attrs[IRC_LOW_GLOBAL_INITIAL_VALUE];
  IrcRegion *region = irc_llvm_mlir_global_initializer(global);
  bool is_of_numbers = scalar && irc_is_number(scalar);

  *initial = irc_unit_attr(ctx);
  if ((!stated && !region->first) || !irc_llvm_layout(type).size.on[0]) return IRC_OK;
  if (has_part(type, is_shorter_than_its_room)) irc_add_requirement(ctx, global, IRC_NEEDS_LOW_BITS_FIRST);
  if (stated && is_of_numbers) {
    *initial = irc_llvm_dense_scalars(ctx, stated, type, scalar, global->loc);
    return *initial ? IRC_OK : IRC_FAILED;
  }

  if (stated) {
    IrcBuilder outside = irc_builder_before(ctx, global), b = irc_begin_block(&outside, region, IRC_NO_TYPES);
    irc_llvm_return(&b, irc_llvm_mlir_constant(&b, stated, type));
  }
  const IrcAttr *value = irc_llvm_evaluate(ctx, region->first->last->operands[0]);
  if (irc_attr_is(value, IRC_ATTR_UNIT)) return IRC_OK;

  if (!value || has_part(type, irc_llvm_is_bit_packed)) {
    if (irc_llvm_is_replaceable(global) || irc_low_global_thread_local(lowered))
      return irc_op_error(ctx, global, "cannot be compiled: it is %s, so needs a value that is a constant to C",
                          irc_llvm_is_replaceable(global) ? "weak" : "thread-local");
    irc_low_global_set_constant(ctx, lowered, false);
    irc_llvm_fill_at_startup(startup, global, region->first);
  } else if (is_of_numbers) {
    *initial = as_numbers(ctx, value, type, scalar);
  } else if (irc_is_llvm_array(type)) {
    irc_set_records(ctx, lowered, (IrcRecords){type, value});
  } else {
    irc_set_records(ctx, lowered, (IrcRecords){irc_llvm_array_of(ctx, 1, type), irc_array_attr(ctx, IRC_ATTRS(value))});
  }
  return IRC_OK;
}

// What is available externally is defined elsewhere, and a copy will only do for a constant.
bool irc_llvm_is_declared_global(const IrcOp *global) {
  int64_t linkage = irc_llvm_mlir_global_linkage(global);
  if (linkage == IRC_LLVM_LINKAGE_AVAILABLE_EXTERNALLY) return !irc_llvm_mlir_global_constant(global);
  return !irc_llvm_mlir_global_value(global) && !irc_llvm_mlir_global_initializer(global)->first &&
         (linkage == IRC_LLVM_LINKAGE_EXTERNAL || linkage == IRC_LLVM_LINKAGE_EXTERN_WEAK);
}

// Such a table has its effect through its name or its section, and C keeps neither.
static bool is_run_by_loader(const IrcOp *global) {
  static const char *const sections[] = {".init_array", ".fini_array", ".preinit_array", ".ctors", ".dtors"};
  const IrcAttr *section = irc_find_attr(global, "section");
  for (size_t i = 0; section && i < IRC_COUNT(sections); i++)
    if (irc_str_starts_with(section->bytes, sections[i])) return true;

  IrcStr name = irc_symbol_name(global)->bytes;
  return irc_str_is(name, "llvm.global_ctors") || irc_str_is(name, "llvm.global_dtors");
}

static bool has_wide_floats(const IrcType *type) { return irc_is_wide_float(irc_scalar_of(type)); }

static void store_as_bits(IrcContext *ctx, IrcOp *global) {
  const IrcAttr **initial = &global->attrs[IRC_LOW_GLOBAL_INITIAL_VALUE],
                **records = &global->attrs[IRC_LOW_GLOBAL_RECORDS];
  if (*initial) *initial = irc_llvm_stored_attr(ctx, *initial);
  if (*records) *records = irc_llvm_stored_attr(ctx, *records);
}

static IrcStatus lower_global(IrcStartup *startup, IrcOp *op) {
  IrcContext *ctx = startup->ctx;
  const IrcType *type = irc_llvm_mlir_global_global_type(op);
  if (is_run_by_loader(op))
    return irc_op_error(ctx, op, "cannot be compiled: list its functions in llvm.mlir.global_ctors or global_dtors");
  if (irc_llvm_is_declared_global(op) && irc_is_llvm_struct(type) && type->flags & IRC_LLVM_OPAQUE)
    type = irc_i8_type(ctx);
  if ((uint64_t)irc_llvm_layout(type).size.on[0] > IRC_MAX_CONSTANT_BYTES)
    return irc_op_error(ctx, op, "cannot be compiled: it needs a size of at most %d bytes", IRC_MAX_CONSTANT_BYTES);

  IrcStorage storage = irc_llvm_storage(ctx, op, type, irc_llvm_mlir_global_alignment(op));
  IrcBuilder b = irc_builder_before(ctx, op);
  IrcOp *global = irc_low_global(&b, irc_symbol_name(op), storage.element, storage.count);
  if (irc_llvm_is_declared_global(op) || irc_llvm_is_private(op)) irc_symbol_make_private(ctx, global);
  irc_low_global_set_constant(ctx, global, irc_llvm_mlir_global_constant(op));
  irc_low_global_set_thread_local(ctx, global, irc_llvm_mlir_global_thread_local_(op));
  if (irc_low_global_thread_local(global)) irc_add_requirement(ctx, global, IRC_NEEDS_THREAD_LOCALS);
  if (irc_llvm_is_weak(op)) global->discardable = irc_dictionary_with(ctx, NULL, IRC_WEAK_ATTR, irc_unit_attr(ctx));
  if (!irc_llvm_is_declared_global(op)) IRC_TRY(initialize(startup, op, global));
  if (has_part(type, has_wide_floats)) store_as_bits(ctx, global);

  // A C struct may be packed, or have less strict members than the storage has.
  int64_t stated = irc_llvm_mlir_global_alignment(op);
  int64_t alignment = irc_low_global_records(global) && stated > 1 ? stated : storage.alignment;
  if (alignment) irc_low_global_set_alignment(ctx, global, alignment);

  irc_op_erase(op);
  irc_symbol_was_inserted(global);
  return IRC_OK;
}

IrcStatus irc_llvm_lower_globals(IrcContext *ctx, IrcOp *module) {
  IrcStartup startup = {.ctx = ctx, .module = module};
  IrcArenaMark mark = irc_arena_mark(&ctx->scratch);
  IRC_FOR_OPS(op, module->regions[0]->first) {
    if (op->id == IRC_OP_LLVM_MLIR_GLOBAL) IRC_TRY(lower_global(&startup, op));
    else if (op->id == IRC_OP_LLVM_MODULE_FLAGS) irc_op_erase(op);
    irc_arena_release(&ctx->scratch, mark);
  }
  return irc_llvm_finish_startup(&startup);
}
