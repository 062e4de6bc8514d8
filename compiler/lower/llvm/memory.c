// Stack buffers, addresses, and blocks of bytes.
#include "compiler/dialect/memref_ops.h"
#include "compiler/dialect/vector/vector.h"
#include "compiler/lower/llvm/lowering.h"

IrcValue *irc_llvm_bytes(IrcBuilder *b, IrcBytes bytes, const IrcType *type) {
  if (irc_is_same_everywhere(bytes)) return irc_const_int(b, type, bytes.on[0]);
  IrcValues choices = {0};
  for (size_t t = 0; t < IRC_TARGET_COUNT; t++) IRC_PUSH(&b->ctx->scratch, &choices, irc_const_index(b, bytes.on[t]));
  return irc_convert_int(b, irc_apply_runtime(b, "irc_llvm_by_target", choices, b->ctx->index), type, true);
}

// The least that C gives a scalar on the targets that the module allows, up to the 8 bytes that every C has.
static int64_t assured_alignment(const IrcOp *op, const IrcType *scalar) {
  while (irc_parent(op)) op = irc_parent(op);
  bool is_64_bit = irc_requirements_of(op) & irc_requirement_bit(IRC_NEEDS_POINTERS_64);
  int64_t alignment = irc_llvm_layout(scalar).alignment.on[is_64_bit ? IRC_POINTERS_64 : IRC_ALIGNED_TO_32];
  return alignment < 8 ? alignment : 8;
}

IrcStorage irc_llvm_storage(IrcContext *ctx, const IrcOp *op, const IrcType *type, int64_t alignment) {
  IrcLlvmLayout layout = irc_llvm_layout(type);
  const IrcType *element = irc_llvm_uniform_scalar(type);
  if (!element) element = irc_i64_type(ctx);
  int64_t unit = irc_llvm_layout(element).size.on[0], natural = layout.alignment.on[0];

  // Where the element is less aligned than it is wide, so is the type.
  if (!alignment) alignment = natural > unit || natural > 8 ? natural : 0;
  else if (alignment <= assured_alignment(op, element)) alignment = 0;

  return (IrcStorage){irc_is_llvm_ptr(element) ? irc_void_pointer_type(ctx) : irc_llvm_stored_type(ctx, element),
                      layout.size.on[0] / unit + (layout.size.on[0] % unit != 0), alignment};
}

// Looks through what made the address untyped, so that the C has one cast and not two.
IrcValue *irc_llvm_typed_address(IrcBuilder *b, IrcValue *address, const IrcType *element) {
  const IrcOp *global = irc_defined_by(address, IRC_OP_LOW_ADDRESS_OF),
              *cast = irc_defined_by(address, IRC_OP_LOW_CAST);
  if (global) return irc_low_address_of(b, irc_low_address_of_name(global), irc_low_ptr_type(b->ctx, element));
  return irc_cast_pointer(b, cast && irc_is_low_ptr(cast->operands[0]->type) ? cast->operands[0] : address, element);
}

IrcValue *irc_llvm_element_address(IrcBuilder *b, IrcValue *base, const IrcType *element, IrcValue *index) {
  if (irc_is_int_constant(index, 0)) return base;
  IrcValue *typed = irc_llvm_typed_address(b, base, element);
  return irc_low_cast(b, irc_low_element(b, typed, IRC_VALUES(index, irc_const_index(b, 1))), base->type);
}

IrcValue *irc_llvm_view(IrcBuilder *b, IrcValue *address, const IrcType *memref) {
  IrcValues parts = irc_values_copy(b->ctx, IRC_VALUES(address, address, irc_const_index(b, memref->offset)));
  IrcValues sizes = irc_mixed_values(b, memref->shape, IRC_NO_VALUES),
            strides = irc_mixed_values(b, memref->strides, IRC_NO_VALUES);
  IRC_PUSH_ALL(&b->ctx->scratch, &parts, sizes);
  IRC_PUSH_ALL(&b->ctx->scratch, &parts, strides);
  return irc_result(irc_low_regroup(b, parts, IRC_TYPES(memref)));
}

// A memref.alloca knows when a C array will do.
static IrcStatus lower_alloca(IrcBuilder *b, IrcOp *op) {
  IrcContext *ctx = b->ctx;
  IRC_TRY(irc_llvm_require_layout(ctx, op, irc_llvm_alloca_elem_type(op)));
  IrcStorage storage = irc_llvm_storage(ctx, op, irc_llvm_alloca_elem_type(op), irc_llvm_alloca_alignment(op));
  IrcValue *size = irc_llvm_alloca_array_size(op);
  IrcValues dynamic = {0};
  int64_t count = IRC_DYNAMIC;
  if (irc_match_int(size, &count)) count = count < 0 ? IRC_DYNAMIC : count;
  if (count == IRC_DYNAMIC) IRC_PUSH(&ctx->scratch, &dynamic, irc_convert_int(b, size, ctx->index, false));
  const IrcType *type = irc_memref_type(ctx, IRC_INTS(count, storage.count), storage.element, NULL, NULL);
  IrcValue *buffer = irc_memref_alloca(b, dynamic, IRC_NO_VALUES, type);
  if (storage.alignment) irc_memref_alloca_set_alignment(ctx, buffer->owner.op, storage.alignment);
  irc_inherit_name(buffer, irc_result(op));
  IrcValue *first = irc_low_regroup(b, IRC_VALUES(buffer), irc_part_types(ctx, type))->results[IRC_PART_ALIGNED];
  return irc_lowered_to(b, op, IRC_VALUES(irc_low_cast(b, first, irc_result(op)->type)));
}

// An address on its way through a getelementptr. In bounds it is C's pointer arithmetic, which C compilers understand
// best. Otherwise that would be undefined, and an integer `offset` is summed up.
typedef struct {
  IrcValue *base, *offset;
} Address;

static void advance(IrcBuilder *b, Address *address, IrcValue *index, IrcBytes stride, const IrcType *scalar) {
  if (irc_is_int_constant(index, 0) || !stride.on[0]) return;
  if (!address->offset) {
    index = irc_convert_int(b, index, b->ctx->index, true);
    IrcBytes unit = irc_llvm_layout(scalar).size;
    for (size_t t = 0; t < IRC_TARGET_COUNT; t++) stride.on[t] /= unit.on[t];
    index = irc_multiply_indices(b, index, irc_llvm_bytes(b, stride, index->type));
    address->base = irc_llvm_element_address(
        b, address->base, irc_llvm_lowered_type(b->ctx, irc_llvm_stored_type(b->ctx, scalar)), index);
    return;
  }
  const IrcType *type = address->offset->type, *i64 = irc_scalar_of(type);
  index = irc_broadcast_like(b, index, type);
  if (index->type != type)
    index = (irc_scalar_of(index->type)->width > 64 ? irc_arith_trunci : irc_arith_extsi)(b, index, type);
  IrcValue *step = irc_arith_muli(b, index, irc_broadcast_like(b, irc_llvm_bytes(b, stride, i64), type));
  address->offset = irc_is_int_constant(address->offset, 0) ? step : irc_arith_addi(b, address->offset, step);
}

static IrcStatus lower_getelementptr(IrcBuilder *b, IrcOp *op) {
  IrcContext *ctx = b->ctx;
  IrcInts indices = irc_llvm_getelementptr_raw_constant_indices(op);
  const IrcType *type = irc_llvm_getelementptr_elem_type(op), *result = irc_result(op)->type, *byte = irc_i8_type(ctx);
  IRC_TRY(irc_llvm_require_layout(ctx, op, type));

  Address address = {op->operands[0], NULL};
  if (irc_is_vector(result) || !(irc_llvm_getelementptr_no_wrap_flags(op) & IRC_LLVM_WRAP_INBOUNDS_FLAG))
    address.offset = irc_llvm_int(b, irc_with_element(ctx, result, irc_i64_type(ctx)), 0);

  for (size_t i = 0, next = 1; i < indices.count; i++) {
    int64_t index = indices.items[i];
    if (i && irc_is_llvm_struct(type)) {
      advance(b, &address, irc_const_int(b, irc_i64_type(ctx), 1), irc_llvm_offsets(ctx, type, (size_t)index)[index],
              byte);
      type = type->members.items[index];
      continue;
    }
    if (i) type = irc_is_vector(type) ? type->element : irc_llvm_member(type, 0);
    const IrcType *scalar = irc_llvm_uniform_scalar(type);
    advance(b, &address,
            index == IRC_LLVM_DYNAMIC_INDEX ? op->operands[next++] : irc_const_int(b, irc_i64_type(ctx), index),
            irc_llvm_layout(type).size, scalar ? scalar : byte);
  }

  if (irc_is_vector(result)) {
    IrcValue *bases =
        irc_is_vector(address.base->type) ? address.base : irc_llvm_convert(b, address.base, result->element);
    address.base = irc_arith_addi(b, irc_broadcast_like(b, bases, result), address.offset);
  } else if (address.offset && !irc_is_int_constant(address.offset, 0)) {
    address.base = irc_apply_runtime(b, "irc_llvm_offset", IRC_VALUES(address.base, address.offset), result);
  }
  return irc_lowered_to(b, op, IRC_VALUES(address.base));
}

// The operands are the target, then the source or the byte, then the length unless it is an attribute.
static IrcStatus lower_bytes(IrcBuilder *b, IrcOp *op) {
  IrcContext *ctx = b->ctx;
  bool is_copy = irc_is_low_ptr(op->operands[1]->type);
  IrcValue *source = is_copy ? op->operands[1] : irc_llvm_convert(b, op->operands[1], irc_i8_type(ctx));
  IrcValue *length =
      op->operand_count > 2 ? op->operands[2] : irc_arith_constant(b, op->attrs[IRC_LLVM_INTR_MEMCPY_INLINE_LEN]);
  length = irc_llvm_convert(b, length, irc_i64_type(ctx));
  IrcValue *is_volatile = irc_arith_constant(b, op->attrs[IRC_LLVM_INTR_MEMCPY_IS_VOLATILE]);
  irc_call_runtime(b, is_copy ? "irc_llvm_copy" : "irc_llvm_fill",
                   IRC_VALUES(op->operands[0], source, length, is_volatile), NULL);
  return irc_lowered_to(b, op, IRC_NO_VALUES);
}

static IrcStatus lower_stacksave(IrcBuilder *b, IrcOp *op) {
  return irc_lowered_to(b, op, IRC_VALUES(irc_low_stack_mark(b, irc_result(op)->type)));
}

static IrcStatus lower_stackrestore(IrcBuilder *b, IrcOp *op) {
  irc_low_stack_release(b, op->operands[0]);
  return irc_lowered_to(b, op, IRC_NO_VALUES);
}

IrcLowering *const irc_llvm_memory_lowerings[IRC_OP_COUNT] = {
    [IRC_OP_LLVM_ALLOCA] = lower_alloca,
    [IRC_OP_LLVM_GETELEMENTPTR] = lower_getelementptr,
    [IRC_OP_LLVM_INTR_MEMCPY] = lower_bytes,
    [IRC_OP_LLVM_INTR_MEMCPY_INLINE] = lower_bytes,
    [IRC_OP_LLVM_INTR_MEMMOVE] = lower_bytes,
    [IRC_OP_LLVM_INTR_MEMSET] = lower_bytes,
    [IRC_OP_LLVM_INTR_MEMSET_INLINE] = lower_bytes,
    [IRC_OP_LLVM_INTR_STACKSAVE] = lower_stacksave,
    [IRC_OP_LLVM_INTR_STACKRESTORE] = lower_stackrestore,
};
