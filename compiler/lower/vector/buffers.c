// What lower-vectors leaves to lower-aggregates, which has the descriptors of memrefs.
#include "compiler/lower/memref/descriptor.h"

static IrcStatus convert_data(IrcConversion *conversion, IrcOp *op) {
  IrcValue *aligned = irc_parts(conversion, &op->operands[0]).items[IRC_PART_ALIGNED];
  return irc_converted_to(
      conversion, op, IRC_VALUES(irc_cast_pointer(&conversion->builder, aligned, irc_pointee(irc_result(op)->type))));
}

static IrcStatus convert_type_cast(IrcConversion *conversion, IrcOp *op) {
  IrcBuilder *b = &conversion->builder;
  const IrcType *type = irc_result(op)->type;
  IrcDescriptor source = irc_buffer_of(conversion, op->operands[0]);
  IrcValue *allocated = irc_cast_pointer(b, source.allocated, type->element);
  IrcValue *aligned = irc_cast_pointer(b, source.aligned, type->element);
  IrcValues sizes = irc_mixed_values(b, type->shape, IRC_NO_VALUES);
  return irc_converted_to_descriptor(conversion, op, irc_dense_descriptor(b, allocated, aligned, sizes));
}

IrcConverter *const irc_vector_buffer_converters[IRC_OP_COUNT] = {
    [IRC_OP_LOW_DATA] = convert_data,
    [IRC_OP_VECTOR_TYPE_CAST] = convert_type_cast,
};
