// A cell is accessed as a memref of rank 0, so that later passes decide how each type lies in it. What no memref can
// hold is held as something that one can.
#include "compiler/dialect/bufferization_ops.h"
#include "compiler/lower/async/lowering.h"
#include "compiler/lower/llvm/lowering.h"
#include "compiler/lower/memref/stack.h"

// That of the runtime's objects.
enum { CELL_ALIGNMENT = 16 };

static const IrcType *buffer_type_of(IrcContext *ctx, const IrcType *tensor) {
  return irc_memref_type(ctx, tensor->shape, tensor->element, NULL, NULL);
}

static bool is_held_as_parts(const IrcType *type) {
  return irc_is_tuple(type) || (irc_is_memref(type) && type->is_unranked);
}

static IrcTypes parts_of(IrcContext *ctx, const IrcType *type) {
  return irc_is_tuple(type) ? type->members : irc_part_types(ctx, type);
}

static const IrcType *element_for(IrcContext *ctx, const IrcType *type) {
  if (irc_is_tensor(type)) return buffer_type_of(ctx, type);
  return irc_is_function(type) || irc_is_low_ptr(type) ? irc_void_pointer_type(ctx) : type;
}

// Enough bytes on any target, or 0 if that is not known. A vector's rows may be padded to a power of two.
static int64_t size_of(IrcContext *ctx, const IrcType *element) {
  return irc_is_vector(element) ? 2 * irc_size_bound(ctx, element, false) : irc_type_layout(ctx, element).size;
}

IrcStatus irc_async_check_cell(IrcContext *ctx, IrcLoc loc, const IrcType *type) {
  const char *objection = irc_type_objection(ctx, type);
  if (irc_is_tensor(type) && type->is_unranked) objection = "a task can keep only tensors that have a rank";
  if (!objection && !is_held_as_parts(type) && !size_of(ctx, element_for(ctx, type)))
    objection = "it has no form in memory, where a task must keep it";
  return objection ? irc_error(ctx, loc, "cannot compile the type %s: %s", irc_type_text(ctx, type), objection)
                   : IRC_OK;
}

int64_t irc_async_cell_size(IrcContext *ctx, const IrcType *type) {
  if (!is_held_as_parts(type)) return irc_round_up(size_of(ctx, element_for(ctx, type)), CELL_ALIGNMENT);

  IrcTypes parts = parts_of(ctx, type);
  int64_t size = 0;
  for (size_t i = 0; i < parts.count; i++) size += irc_async_cell_size(ctx, parts.items[i]);
  return size;
}

static IrcValue *cell_at(IrcBuilder *b, const IrcType *type, IrcValue *object, int64_t offset) {
  IrcValue *position = irc_const_index(b, offset);
  IrcValue *address =
      irc_read_runtime(b, "irc_async_cell", IRC_VALUES(object, position), irc_void_pointer_type(b->ctx));
  return irc_llvm_view(b, address, irc_memref_type(b->ctx, (IrcInts){0}, element_for(b->ctx, type), NULL, NULL));
}

void irc_async_give_buffer(IrcBuilder *b, IrcValue *object, IrcValue *buffer) {
  IrcOp *parts = irc_low_regroup(b, IRC_VALUES(buffer), irc_part_types(b->ctx, buffer->type));
  irc_call_runtime(b, "irc_async_adopt", IRC_VALUES(object, parts->results[IRC_PART_ALLOCATED]), NULL);
}

static IrcValue *copy_of_tensor(IrcBuilder *b, IrcValue *tensor, IrcValue *object) {
  IrcValue *buffer = irc_bufferization_to_buffer(b, tensor, buffer_type_of(b->ctx, tensor->type));
  irc_bufferization_to_buffer_set_read_only(b->ctx, buffer->owner.op, true);
  IrcValue *copy = irc_bufferization_clone(b, buffer, buffer->type);
  irc_async_give_buffer(b, object, copy);
  return copy;
}

static void store_parts(IrcBuilder *b, IrcValue *value, IrcValue *object, int64_t offset) {
  IrcValues parts =
      irc_values_copy(b->ctx, irc_results(irc_low_regroup(b, IRC_VALUES(value), parts_of(b->ctx, value->type))));
  if (irc_is_memref(value->type)) {
    IrcValue **descriptor = &parts.items[IRC_PART_DESCRIPTOR];
    *descriptor = irc_call_runtime(b, "irc_async_copy_descriptor",
                                   IRC_VALUES(object, parts.items[IRC_PART_RANK], *descriptor), (*descriptor)->type);
  }

  for (size_t i = 0; i < parts.count; i++) {
    irc_async_store(b, parts.items[i], object, offset);
    offset += irc_async_cell_size(b->ctx, parts.items[i]->type);
  }
}

void irc_async_store(IrcBuilder *b, IrcValue *value, IrcValue *object, int64_t offset) {
  if (is_held_as_parts(value->type)) {
    store_parts(b, value, object, offset);
    return;
  }

  IrcValue *cell = cell_at(b, value->type, object, offset);
  if (irc_is_tensor(value->type)) value = copy_of_tensor(b, value, object);
  else if (value->type != cell->type->element) value = irc_low_cast(b, value, cell->type->element);
  irc_memref_store(b, value, cell, IRC_NO_VALUES);
}

static IrcValue *load_parts(IrcBuilder *b, const IrcType *type, IrcValue *object, int64_t offset) {
  IrcTypes types = parts_of(b->ctx, type);
  IrcValues parts = {0};
  for (size_t i = 0; i < types.count; i++) {
    IRC_PUSH(&b->ctx->scratch, &parts, irc_async_load(b, types.items[i], object, offset));
    offset += irc_async_cell_size(b->ctx, types.items[i]);
  }
  return irc_result(irc_low_regroup(b, parts, IRC_TYPES(type)));
}

IrcValue *irc_async_load(IrcBuilder *b, const IrcType *type, IrcValue *object, int64_t offset) {
  if (is_held_as_parts(type)) return load_parts(b, type, object, offset);

  IrcValue *value = irc_memref_load(b, cell_at(b, type, object, offset), IRC_NO_VALUES);
  if (!irc_is_tensor(type)) return value->type == type ? value : irc_low_cast(b, value, type);

  // The tensor may outlive the object.
  return irc_bufferization_alloc_tensor(b, IRC_NO_VALUES, irc_bufferization_to_tensor(b, value, type), NULL, type);
}
