#include "compiler/transform/overlap.h"

#include "compiler/dialect/arith/build.h"
#include "compiler/dialect/low/low.h"
#include "compiler/dialect/memref_ops.h"
#include "compiler/dialect/tensor/tensor.h"

// The buffer, the offset, the sizes and the strides.
static IrcValues metadata_of(IrcBuilder *b, IrcValue *memref) { return irc_results(irc_metadata_of(b, memref)); }

IrcValues irc_strides_of(IrcBuilder *b, IrcValue *memref) {
  IrcInts known = memref->type->strides;
  IrcValues all = irc_count_dynamic(known) ? metadata_of(b, memref) : IRC_NO_VALUES, dynamic = {0};
  for (size_t dim = 0; dim < known.count; dim++)
    if (known.items[dim] == IRC_DYNAMIC) IRC_PUSH(&b->ctx->scratch, &dynamic, all.items[2 + known.count + dim]);
  return irc_mixed_values(b, known, dynamic);
}

IrcValue *irc_first_element(IrcBuilder *b, IrcValue *memref) {
  const IrcType *type = memref->type;
  IrcValue *data = irc_low_data(b, memref, irc_low_ptr_type(b->ctx, type->element));
  if (!type->offset) return data;
  IrcValue *offset = type->offset == IRC_DYNAMIC ? metadata_of(b, memref).items[1] : irc_const_index(b, type->offset);
  return irc_low_element(b, data, IRC_VALUES(offset, irc_const_index(b, 1)));
}

typedef struct {
  IrcValue *start, *end;
} Span;

// With no elements it is meaningless, and harmless: nothing is accessed.
static Span span_of(IrcBuilder *b, IrcValue *memref) {
  IrcValues sizes = irc_sizes_of(b, memref), strides = irc_strides_of(b, memref);
  IrcValue *zero = irc_const_index(b, 0), *one = irc_const_index(b, 1), *lowest = zero, *highest = one;
  for (size_t dim = 0; dim < sizes.count; dim++) {
    IrcValue *reach = irc_arith_muli(b, irc_arith_subi(b, sizes.items[dim], one), strides.items[dim]);
    bool ascends = !memref->type->layout;
    if (!ascends) lowest = irc_arith_addi(b, lowest, irc_arith_minsi(b, reach, zero));
    highest = irc_arith_addi(b, highest, ascends ? reach : irc_arith_maxsi(b, reach, zero));
  }
  IrcValue *first = irc_low_cast(b, irc_first_element(b, memref), b->ctx->index);
  IrcValue *size = irc_low_size_of(b, memref->type->element);
  IrcValue *start = irc_arith_addi(b, first, irc_arith_muli(b, lowest, size));
  return (Span){start, irc_arith_addi(b, first, irc_arith_muli(b, highest, size))};
}

IrcValue *irc_and_apart(IrcBuilder *b, IrcValue *condition, IrcValue *first, IrcValue *second) {
  Span x = span_of(b, first), y = span_of(b, second);
  IrcValue *is_below = irc_arith_cmpi(b, x.end, y.start, IRC_CMPI_ULE);
  IrcValue *are_apart = irc_arith_ori(b, is_below, irc_arith_cmpi(b, y.end, x.start, IRC_CMPI_ULE));
  return condition ? irc_arith_andi(b, condition, are_apart) : are_apart;
}
