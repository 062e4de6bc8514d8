// Refs and buffers: allocation, access, address arithmetic, and casts to and from memrefs.
#include "compiler/lower/memref/descriptor.h"
#include "compiler/lower/memref/stack.h"
#include "compiler/lower/util/refs.h"

static int64_t element_size(IrcContext *ctx, const IrcOp *op) {
  return irc_type_layout(ctx, irc_util_measured_type(op)).size;
}

static int64_t member_offset(IrcContext *ctx, const IrcOp *op) {
  return irc_util_member_offset(ctx, irc_util_measured_type(op), (size_t)irc_attr_int(op->attrs[0]));
}

// The product wraps.
static IrcValue *bytes_of(IrcBuilder *b, const IrcOp *op, IrcValue *count) {
  int64_t size = element_size(b->ctx, op);
  return size == 1 ? count : irc_arith_muli(b, count, irc_const_index(b, size));
}

static IrcValue *allocated_count(IrcBuilder *b, const IrcOp *op) {
  return irc_util_alloc_size(op) ? irc_util_alloc_size(op) : irc_const_index(b, 1);
}

static IrcStatus convert_alloc(IrcConversion *conversion, IrcOp *op) {
  IrcBuilder *b = &conversion->builder;
  IrcValue *count = allocated_count(b, op), *size = irc_const_index(b, element_size(conversion->ctx, op)),
           *padding = irc_const_index(b, 0);
  IrcValue *block = irc_call_runtime(b, "irc_alloc", IRC_VALUES(count, size, padding), irc_void_pointer_type(b->ctx));
  return irc_converted_to(conversion, op, IRC_VALUES(irc_pointer_to_ref(b, block)));
}

// An array of integers as wide as the alignment. C does not promise the widest its alignment, so that is asked for.
static IrcStatus convert_alloca(IrcConversion *conversion, IrcOp *op) {
  IrcBuilder *b = &conversion->builder;
  IrcLayout layout = irc_type_layout(b->ctx, irc_util_measured_type(op));
  const IrcType *unit = irc_integer_type(b->ctx, (uint32_t)layout.alignment * 8);
  IrcValue *count = allocated_count(b, op);
  IrcValue *units = irc_multiply_indices(b, count, irc_const_index(b, layout.size / layout.alignment));
  IrcValue *room = irc_stack_allocate(conversion, irc_result(op), unit, units, unit->width > 64 ? layout.alignment : 0);
  return irc_converted_to(conversion, op, IRC_VALUES(irc_pointer_to_ref(b, room)));
}

static IrcStatus convert_dealloc(IrcConversion *conversion, IrcOp *op) {
  IrcBuilder *b = &conversion->builder;
  IrcValue *block = irc_ref_to_pointer(b, irc_only_part(conversion, op, 0), irc_pointee(irc_void_pointer_type(b->ctx)));
  irc_call_runtime(b, "irc_free", IRC_VALUES(block), NULL);
  return irc_converted_to(conversion, op, IRC_NO_VALUES);
}

// After the ref comes either an optional index or the attribute that names a member.
static IrcRefPlace place_of(const IrcConversion *conversion, const IrcOp *op, size_t ref_group) {
  IrcValue *ref = irc_only_part(conversion, op, ref_group);
  if (op->def->attr_count) return (IrcRefPlace){.ref = ref, .offset = member_offset(conversion->ctx, op)};
  return (IrcRefPlace){
      .ref = ref, .index = irc_optional_operand(op, ref_group + 1), .step = element_size(conversion->ctx, op)};
}

static IrcStatus convert_load(IrcConversion *conversion, IrcOp *op) {
  IrcRefPlace place = place_of(conversion, op, IRC_UTIL_LOAD_REF);
  return irc_converted_to(conversion, op, irc_load_from(&conversion->builder, place, irc_result(op)->type));
}

static IrcStatus convert_store(IrcConversion *conversion, IrcOp *op) {
  IrcValue *value = op->operands[IRC_UTIL_STORE_VAL];
  irc_store_to(&conversion->builder, place_of(conversion, op, IRC_UTIL_STORE_REF), value->type,
               irc_parts(conversion, &value));
  return irc_converted_to(conversion, op, IRC_NO_VALUES);
}

static IrcValue *buffer_ref(IrcBuilder *b, IrcValue *buffer) {
  return irc_apply_runtime(b, "irc_buffer_ref", IRC_VALUES(buffer), irc_untyped_ref_type(b->ctx));
}

static IrcValue *buffer_bytes(IrcBuilder *b, IrcValue *buffer) {
  return irc_apply_runtime(b, "irc_buffer_bytes", IRC_VALUES(buffer), b->ctx->index);
}

static IrcStatus convert_element_address(IrcConversion *conversion, IrcOp *op) {
  IrcBuilder *b = &conversion->builder;
  IrcValue *start = irc_only_part(conversion, op, 0);
  if (irc_is_util_buffer(op->operands[0]->type)) start = buffer_ref(b, start);
  IrcValue *size = irc_const_index(b, element_size(conversion->ctx, op));
  return irc_converted_to_apply(conversion, op, "irc_ref_element", IRC_VALUES(start, op->operands[1], size));
}

static IrcStatus convert_member_address(IrcConversion *conversion, IrcOp *op) {
  IrcValue *member =
      irc_member_address(&conversion->builder, irc_only_part(conversion, op, 0), member_offset(conversion->ctx, op));
  return irc_converted_to(conversion, op, IRC_VALUES(member));
}

static IrcStatus convert_sizeof(IrcConversion *conversion, IrcOp *op) {
  return irc_converted_to(conversion, op,
                          IRC_VALUES(irc_const_index(&conversion->builder, element_size(conversion->ctx, op))));
}

static IrcStatus convert_buffer_create(IrcConversion *conversion, IrcOp *op) {
  IrcValue *bytes = bytes_of(&conversion->builder, op, irc_util_buffer_create_len(op));
  return irc_converted_to_apply(conversion, op, "irc_buffer_create",
                                IRC_VALUES(irc_only_part(conversion, op, 0), bytes));
}

static IrcStatus convert_buffer_getlen(IrcConversion *conversion, IrcOp *op) {
  IrcBuilder *b = &conversion->builder;
  IrcValue *length = buffer_bytes(b, irc_only_part(conversion, op, 0));
  if (element_size(conversion->ctx, op) > 1)
    length = irc_arith_divui(b, length, irc_const_index(b, element_size(conversion->ctx, op)));
  return irc_converted_to(conversion, op, IRC_VALUES(length));
}

// LingoDB marks such a memref as never allocated with this address.
static IrcDescriptor borrowed_descriptor(IrcBuilder *b, IrcValue *ref, const IrcType *memref) {
  IrcValue *aligned = irc_ref_to_pointer(b, ref, memref->element);
  IrcValue *allocated = irc_low_cast(b, irc_const_index(b, 0xDEADBEEF), aligned->type);
  return (IrcDescriptor){.allocated = allocated, .aligned = aligned, .offset = irc_const_index(b, 0)};
}

static IrcStatus convert_buffer_get_memref(IrcConversion *conversion, IrcOp *op) {
  IrcBuilder *b = &conversion->builder;
  IrcValue *buffer = irc_only_part(conversion, op, 0), *bytes = buffer_bytes(b, buffer);
  IrcDescriptor descriptor = borrowed_descriptor(b, buffer_ref(b, buffer), irc_result(op)->type);
  irc_add_dimension(conversion, &descriptor, bytes, irc_const_index(b, 1));
  return irc_converted_to_descriptor(conversion, op, descriptor);
}

static IrcValue *static_or_zero(IrcBuilder *b, int64_t number) {
  return irc_const_index(b, number == IRC_DYNAMIC ? 0 : number);
}

static IrcStatus convert_to_memref(IrcConversion *conversion, IrcOp *op) {
  IrcBuilder *b = &conversion->builder;
  const IrcType *type = irc_result(op)->type;
  IrcDescriptor descriptor = borrowed_descriptor(b, irc_only_part(conversion, op, 0), type);
  for (size_t dim = 0; dim < irc_type_rank(type); dim++) {
    IrcValue *size = static_or_zero(b, type->shape.items[dim]);
    irc_add_dimension(conversion, &descriptor, size, static_or_zero(b, type->strides.items[dim]));
  }
  return irc_converted_to_descriptor(conversion, op, descriptor);
}

static IrcStatus convert_from_memref(IrcConversion *conversion, IrcOp *op) {
  IrcValue *aligned = irc_parts(conversion, &op->operands[0]).items[IRC_PART_ALIGNED];
  return irc_converted_to(conversion, op, IRC_VALUES(irc_pointer_to_ref(&conversion->builder, aligned)));
}

IrcConverter *const irc_util_memory_converters[IRC_OP_COUNT] = {
    [IRC_OP_UTIL_ALLOC] = convert_alloc,
    [IRC_OP_UTIL_ALLOCA] = convert_alloca,
    [IRC_OP_UTIL_DEALLOC] = convert_dealloc,
    [IRC_OP_UTIL_LOAD] = convert_load,
    [IRC_OP_UTIL_LOADELEMENT] = convert_load,
    [IRC_OP_UTIL_STORE] = convert_store,
    [IRC_OP_UTIL_STOREELEMENT] = convert_store,
    [IRC_OP_UTIL_ARRAYELEMENTPTR] = convert_element_address,
    [IRC_OP_UTIL_BUFFER_GETELEMENTREF] = convert_element_address,
    [IRC_OP_UTIL_TUPLEELEMENTPTR] = convert_member_address,
    [IRC_OP_UTIL_SIZEOF] = convert_sizeof,
    [IRC_OP_UTIL_BUFFER_CREATE] = convert_buffer_create,
    [IRC_OP_UTIL_BUFFER_GETLEN] = convert_buffer_getlen,
    [IRC_OP_UTIL_BUFFER_GET_MEMREF] = convert_buffer_get_memref,
    [IRC_OP_UTIL_TO_MEMREF] = convert_to_memref,
    [IRC_OP_UTIL_TO_GENERIC_MEMREF] = convert_from_memref,
};
