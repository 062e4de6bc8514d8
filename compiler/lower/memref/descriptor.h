// A ranked memref as the scalars that it has been split into.
#ifndef IRC_LOWER_MEMREF_DESCRIPTOR_H
#define IRC_LOWER_MEMREF_DESCRIPTOR_H

#include "compiler/lower/aggregates.h"

typedef struct {
  IrcValue *allocated, *aligned, *offset;
  IrcValues sizes, strides;
} IrcDescriptor;

// What the memref's type says is static is a constant, wherever its parts came from.
IrcDescriptor irc_descriptor_of(IrcConversion *conversion, IrcValue *memref);
// The buffer of any memref, with no dimensions yet.
IrcDescriptor irc_buffer_of(IrcConversion *conversion, IrcValue *memref);
void irc_add_dimension(IrcConversion *conversion, IrcDescriptor *descriptor, IrcValue *size, IrcValue *stride);
// The number of elements that a buffer of `type` spans, from its start, whose offset and strides are static.
int64_t irc_static_span(const IrcType *type);
// A dense row-major buffer.
IrcDescriptor irc_dense_descriptor(IrcBuilder *b, IrcValue *allocated, IrcValue *aligned, IrcValues sizes);
IrcValues irc_descriptor_parts(IrcContext *ctx, IrcDescriptor descriptor);
IrcStatus irc_converted_to_descriptor(IrcConversion *conversion, IrcOp *op, IrcDescriptor descriptor);
// The terms of a low.load or low.element for one element.
IrcValues irc_element_terms(IrcBuilder *b, IrcDescriptor descriptor, IrcValues indices);
// The address of the element that an op's last two operand groups name.
IrcValue *irc_element_address(IrcConversion *conversion, const IrcOp *op);
// Stores a descriptor of `type` on behalf of `owner`, and gives the parts of an unranked memref that points at it.
IrcValues irc_store_descriptor(IrcConversion *conversion, IrcValue *owner, const IrcType *type,
                               IrcDescriptor descriptor);

#endif
