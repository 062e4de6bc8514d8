#include "compiler/dialect/llvm/layout.h"

#include "compiler/ir/diagnostic.h"

static IrcBytes everywhere(int64_t bytes) { return (IrcBytes){{bytes, bytes, bytes}}; }

static int64_t rounded_up(int64_t bytes, int64_t alignment) {
  bytes = irc_static_add(bytes, alignment - 1);
  return bytes == IRC_DYNAMIC ? bytes : bytes / alignment * alignment;
}

static int64_t next_power_of_two(int64_t bytes) {
  int64_t power = 1;
  while (power < bytes) power *= 2;
  return power;
}

bool irc_llvm_is_bit_packed(const IrcType *type) {
  return irc_is_vector(type) && irc_is_number(type->element) &&
         type->element->width != irc_container_width(type->element->width);
}

static IrcLlvmLayout vector_layout(const IrcType *type) {
  IrcLlvmLayout layout = irc_llvm_layout(type->element);
  int64_t count = irc_element_count(type);
  if (type->scalable || count == IRC_DYNAMIC || count > IRC_MAX_MEMBERS)
    return (IrcLlvmLayout){everywhere(IRC_DYNAMIC), everywhere(1)};
  for (size_t t = 0; t < IRC_TARGET_COUNT; t++) {
    int64_t bytes = irc_llvm_is_bit_packed(type) ? (count * type->element->width + 7) / 8 : count * layout.size.on[t];
    layout.size.on[t] = layout.alignment.on[t] = next_power_of_two(bytes);
  }
  return layout;
}

// Adds a member to the end of a struct, and gives its offset.
static IrcBytes append(IrcLlvmLayout *whole, IrcLlvmLayout member, bool is_packed) {
  IrcBytes offset;
  for (size_t t = 0; t < IRC_TARGET_COUNT; t++) {
    int64_t alignment = is_packed ? 1 : member.alignment.on[t];
    offset.on[t] = rounded_up(whole->size.on[t], alignment);
    whole->size.on[t] = irc_static_add(offset.on[t], member.size.on[t]);
    if (alignment > whole->alignment.on[t]) whole->alignment.on[t] = alignment;
  }
  return offset;
}

IrcLlvmLayout irc_llvm_layout(const IrcType *type) {
  IrcLlvmLayout layout = {everywhere(0), everywhere(1)};
  if (irc_is_llvm_ptr(type)) return (IrcLlvmLayout){{{8, 4, 4}}, {{8, 4, 4}}};
  if (irc_is_vector(type)) return vector_layout(type);
  if (irc_is_signless(type) || irc_is_float(type)) {
    int64_t size = irc_container_width(type->width) / 8, alignment = size > 8 ? 16 : size;
    return (IrcLlvmLayout){everywhere(size), {{alignment, alignment, size == 8 ? 4 : alignment}}};
  }
  if (!irc_is_llvm_aggregate(type) || type->flags & (IRC_LLVM_OPAQUE | IRC_LLVM_MENTIONED))
    return (IrcLlvmLayout){everywhere(IRC_DYNAMIC), everywhere(1)};
  for (size_t i = 0; i < type->members.count; i++)
    append(&layout, irc_llvm_layout(type->members.items[i]), type->flags & IRC_LLVM_PACKED);
  for (size_t t = 0; t < IRC_TARGET_COUNT; t++)
    layout.size.on[t] = irc_is_llvm_array(type) ? irc_static_mul(layout.size.on[t], type->shape.items[0])
                                                : rounded_up(layout.size.on[t], layout.alignment.on[t]);
  return layout;
}

IrcStatus irc_llvm_require_layout(IrcContext *ctx, const IrcOp *op, const IrcType *type) {
  if (irc_llvm_layout(type).size.on[IRC_POINTERS_64] != IRC_DYNAMIC) return IRC_OK;
  return irc_op_error(ctx, op, "cannot be compiled: %s has no size that irc can work with", irc_type_text(ctx, type));
}

IrcBytes *irc_llvm_offsets(IrcContext *ctx, const IrcType *type, size_t last) {
  IrcBytes *offsets = IRC_NEW_ARRAY(&ctx->scratch, IrcBytes, last + 1);
  IrcLlvmLayout whole = {everywhere(0), everywhere(1)};
  for (size_t i = 0; i <= last; i++)
    offsets[i] = append(&whole, irc_llvm_layout(irc_llvm_member(type, i)), type->flags & IRC_LLVM_PACKED);
  return offsets;
}

const IrcType *irc_llvm_array_of(IrcContext *ctx, int64_t count, const IrcType *element) {
  return irc_intern_type(ctx, &(IrcType){.kind = IRC_TYPE_DIALECT,
                                         .def = &irc_llvm_array_type_def,
                                         .shape = IRC_INTS(count),
                                         .members = IRC_TYPES(element)});
}

const IrcType *irc_llvm_uniform_scalar(const IrcType *type) {
  if (irc_is_vector(type)) {
    bool is_padded =
        irc_llvm_is_bit_packed(type) || next_power_of_two(irc_element_count(type)) != irc_element_count(type);
    return is_padded ? NULL : type->element;
  }
  if (!irc_is_llvm_aggregate(type)) return type;
  const IrcType *scalar = type->members.count ? irc_llvm_uniform_scalar(type->members.items[0]) : NULL;
  for (size_t i = 1; scalar && i < type->members.count; i++)
    if (irc_llvm_uniform_scalar(type->members.items[i]) != scalar) return NULL;
  if (!scalar) return NULL;
  int64_t dense_size = irc_static_mul(irc_llvm_scalar_count(type), irc_llvm_layout(scalar).size.on[0]);
  return irc_llvm_layout(type).size.on[0] == dense_size ? scalar : NULL;
}
