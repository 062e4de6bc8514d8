#include "compiler/lower/memref/descriptor.h"

#include "compiler/lower/memref/stack.h"

static IrcValue *known_or(IrcBuilder *b, int64_t known, IrcValue *part) {
  return known == IRC_DYNAMIC || irc_is_int_constant(part, known) ? part : irc_const_index(b, known);
}

IrcDescriptor irc_buffer_of(IrcConversion *conversion, IrcValue *memref) {
  IrcBuilder *b = &conversion->builder;
  const IrcType *type = memref->type;
  IrcValues parts = irc_parts(conversion, &memref);
  if (type->is_unranked) {
    const IrcType *head = irc_memref_type(b->ctx, (IrcInts){0}, type->element, NULL, NULL);
    parts = irc_load_parts(b, irc_cast_pointer(b, parts.items[IRC_PART_DESCRIPTOR], head), IRC_NO_VALUES);
  }
  IrcValue *offset = known_or(b, type->is_unranked ? IRC_DYNAMIC : type->offset, parts.items[IRC_PART_OFFSET]);
  return (IrcDescriptor){
      .allocated = parts.items[IRC_PART_ALLOCATED], .aligned = parts.items[IRC_PART_ALIGNED], .offset = offset};
}

void irc_add_dimension(IrcConversion *conversion, IrcDescriptor *descriptor, IrcValue *size, IrcValue *stride) {
  IRC_PUSH(&conversion->ctx->scratch, &descriptor->sizes, size);
  IRC_PUSH(&conversion->ctx->scratch, &descriptor->strides, stride);
}

IrcDescriptor irc_descriptor_of(IrcConversion *conversion, IrcValue *memref) {
  IrcDescriptor descriptor = irc_buffer_of(conversion, memref);
  IrcValue **sizes = irc_parts(conversion, &memref).items + IRC_PART_SIZES;
  const IrcType *type = memref->type;
  for (size_t dim = 0, rank = irc_type_rank(type); dim < rank; dim++) {
    IrcValue *size = known_or(&conversion->builder, type->shape.items[dim], sizes[dim]);
    irc_add_dimension(conversion, &descriptor, size,
                      known_or(&conversion->builder, type->strides.items[dim], sizes[rank + dim]));
  }
  return descriptor;
}

IrcDescriptor irc_dense_descriptor(IrcBuilder *b, IrcValue *allocated, IrcValue *aligned, IrcValues sizes) {
  IrcDescriptor descriptor = {allocated, aligned, irc_const_index(b, 0), sizes, irc_values_copy(b->ctx, sizes)};
  for (size_t dim = sizes.count; dim--;)
    descriptor.strides.items[dim] =
        dim + 1 < sizes.count ? irc_multiply_indices(b, descriptor.strides.items[dim + 1], sizes.items[dim + 1])
                              : irc_const_index(b, 1);
  return descriptor;
}

IrcValues irc_descriptor_parts(IrcContext *ctx, IrcDescriptor descriptor) {
  IrcValues parts = irc_values_copy(ctx, IRC_VALUES(descriptor.allocated, descriptor.aligned, descriptor.offset));
  IRC_PUSH_ALL(&ctx->scratch, &parts, descriptor.sizes);
  IRC_PUSH_ALL(&ctx->scratch, &parts, descriptor.strides);
  return parts;
}

IrcStatus irc_converted_to_descriptor(IrcConversion *conversion, IrcOp *op, IrcDescriptor descriptor) {
  return irc_converted_to(conversion, op, irc_descriptor_parts(conversion->ctx, descriptor));
}

IrcValues irc_element_terms(IrcBuilder *b, IrcDescriptor descriptor, IrcValues indices) {
  IrcValues terms = {0};
  if (!irc_is_int_constant(descriptor.offset, 0))
    terms = irc_values_copy(b->ctx, IRC_VALUES(descriptor.offset, irc_const_index(b, 1)));
  for (size_t dim = 0; dim < indices.count; dim++) {
    IRC_PUSH(&b->ctx->scratch, &terms, indices.items[dim]);
    IRC_PUSH(&b->ctx->scratch, &terms, descriptor.strides.items[dim]);
  }
  return terms;
}

IrcValue *irc_element_address(IrcConversion *conversion, const IrcOp *op) {
  size_t memref = op->def->operand_count - 2u;
  IrcDescriptor descriptor = irc_descriptor_of(conversion, op->operands[memref]);
  return irc_low_element(&conversion->builder, descriptor.aligned,
                         irc_element_terms(&conversion->builder, descriptor, irc_segment(op, memref + 1)));
}

IrcValues irc_store_descriptor(IrcConversion *conversion, IrcValue *owner, const IrcType *type,
                               IrcDescriptor descriptor) {
  IrcBuilder *b = &conversion->builder;
  IrcValue *place = irc_stack_allocate(conversion, owner, type, irc_const_index(b, 1), 0);
  irc_store_parts(b, irc_descriptor_parts(b->ctx, descriptor), place, IRC_NO_VALUES);
  IrcValue *rank = irc_const_index(b, (int64_t)descriptor.sizes.count);
  return irc_values_copy(b->ctx, IRC_VALUES(rank, irc_low_cast(b, place, irc_void_pointer_type(b->ctx))));
}
