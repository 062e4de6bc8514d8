// Loads and stores. An aggregate is accessed member by member. A scalar that is volatile, may be misaligned, or is
// shorter than its C type goes through the runtime, as bytes.
#include "compiler/dialect/vector_ops.h"
#include "compiler/lower/llvm/lowering.h"

static int64_t stored_bytes(const IrcType *number) { return ((int64_t)number->width + 7) / 8; }

// The runtime's own accessors take a pointer anywhere.
static bool is_plain(IrcLlvmPlace place, const IrcType *scalar) {
  if (irc_is_llvm_ptr(scalar)) return !place.is_volatile;
  if (irc_is_wide_float(scalar)) return false;

  IrcLlvmLayout layout = irc_llvm_layout(scalar);
  return !place.is_volatile && (!place.alignment || place.alignment >= layout.alignment.on[0]) &&
         stored_bytes(scalar) == layout.size.on[0];
}

static IrcLlvmPlace moved(IrcBuilder *b, IrcLlvmPlace place, IrcBytes offset) {
  place.address =
      irc_llvm_element_address(b, place.address, irc_i8_type(b->ctx), irc_llvm_bytes(b, offset, b->ctx->index));
  return place;
}

// Where each member of an aggregate, or each element of a vector, is.
static IrcLlvmPlace *places_in(IrcBuilder *b, IrcLlvmPlace place, const IrcType *type) {
  if (irc_is_vector(type)) type = irc_llvm_array_of(b->ctx, irc_element_count(type), type->element);
  size_t count = (size_t)irc_llvm_member_count(type);
  IrcLlvmPlace *places = IRC_NEW_ARRAY(&b->ctx->scratch, IrcLlvmPlace, count);
  const IrcBytes *offsets = count ? irc_llvm_offsets(b->ctx, type, count - 1) : NULL;
  if (type->flags & IRC_LLVM_PACKED) place.alignment = 1;
  for (size_t i = 0; i < count; i++) places[i] = moved(b, place, offsets[i]);
  return places;
}

// The base and the terms of an access. An address that was just computed in elements of that type gives them.
static IrcValue *subscripted(IrcBuilder *b, IrcValue *address, const IrcType *element, IrcValues *terms) {
  const IrcOp *cast = irc_defined_by(address, IRC_OP_LOW_CAST);
  const IrcOp *sum = cast ? irc_defined_by(cast->operands[0], IRC_OP_LOW_ELEMENT) : NULL;
  bool fits = sum && irc_pointee(irc_result(sum)->type) == element;
  *terms = fits ? irc_low_element_terms(sum) : IRC_NO_VALUES;
  return fits ? irc_low_element_base(sum) : irc_llvm_typed_address(b, address, element);
}

// What the runtime's functions on bytes take after the address.
static IrcValues byte_arguments(IrcBuilder *b, IrcLlvmPlace place, const IrcType *scalar) {
  IrcValue *size = irc_is_llvm_ptr(scalar) ? irc_llvm_bytes(b, irc_llvm_layout(scalar).size, b->ctx->index)
                                           : irc_const_index(b, stored_bytes(scalar));
  IrcValue *is_volatile = irc_const_int(b, irc_i1_type(b->ctx), place.is_volatile);
  return irc_values_copy(b->ctx, IRC_VALUES(place.address, size, is_volatile));
}

// An integer above 64 bits is accessed in pieces of 64, from the lowest.
static IrcValues piece_arguments(IrcBuilder *b, IrcValues arguments, uint32_t first_bit) {
  arguments = irc_values_copy(b->ctx, arguments);
  IRC_PUSH(&b->ctx->scratch, &arguments, irc_const_index(b, first_bit / 8));
  return arguments;
}

static const IrcType *bits_type(IrcContext *ctx, const IrcType *scalar) {
  return irc_integer_type(ctx, irc_is_llvm_ptr(scalar) ? 64 : scalar->width);
}

static IrcValue *load_bytes(IrcBuilder *b, IrcLlvmPlace place, const IrcType *scalar) {
  const IrcType *type = bits_type(b->ctx, scalar);
  IrcValues arguments = byte_arguments(b, place, scalar);
  IrcValue *bits = NULL;
  for (uint32_t at = 0; !at || at < type->width; at += 64) {
    IrcValue *piece = (place.is_volatile ? irc_call_runtime : irc_read_runtime)(
        b, "irc_llvm_load_bytes", piece_arguments(b, arguments, at), irc_i64_type(b->ctx));
    piece = irc_llvm_convert(b, piece, type);
    bits = at ? irc_arith_ori(b, bits, irc_arith_shli(b, piece, irc_const_int(b, type, at))) : piece;
  }
  return irc_is_llvm_ptr(scalar) ? irc_llvm_convert(b, bits, irc_void_pointer_type(b->ctx))
                                 : irc_convert_bits(b, bits, scalar);
}

static void store_bytes(IrcBuilder *b, IrcLlvmPlace place, const IrcType *scalar, IrcValue *value) {
  const IrcType *type = bits_type(b->ctx, scalar);
  IrcValues arguments = byte_arguments(b, place, scalar);
  IrcValue *bits = (irc_is_llvm_ptr(scalar) ? irc_llvm_convert : irc_convert_bits)(b, value, type);
  for (uint32_t at = 0; at < type->width; at += 64) {
    IrcValues all = piece_arguments(b, arguments, at);
    IrcValue *piece = at ? irc_arith_shrui(b, bits, irc_const_int(b, type, at)) : bits;
    IRC_PUSH(&b->ctx->scratch, &all, irc_llvm_convert(b, piece, irc_i64_type(b->ctx)));
    irc_call_runtime(b, "irc_llvm_store_bytes", all, NULL);
  }
}

static const IrcType *packed_type(IrcContext *ctx, const IrcType *vector) {
  return irc_integer_type(ctx, (uint32_t)irc_element_count(vector) * vector->element->width);
}

static bool is_plain_vector(IrcLlvmPlace place, const IrcType *type) {
  return irc_is_vector(type) && irc_is_number(type->element) && is_plain(place, type->element);
}

static IrcValue *view_of_vector(IrcBuilder *b, IrcLlvmPlace place, const IrcType *type) {
  return irc_llvm_view(b, place.address, irc_memref_type(b->ctx, type->shape, type->element, NULL, NULL));
}

IrcValue *irc_llvm_load_from(IrcBuilder *b, IrcLlvmPlace place, const IrcType *type) {
  IrcContext *ctx = b->ctx;
  const IrcType *lowered = irc_llvm_lowered_type(ctx, type);
  IrcValues values = {0};
  if (irc_llvm_is_bit_packed(type)) return irc_llvm_reinterpret(b, load_bytes(b, place, packed_type(ctx, type)), type);
  if (is_plain_vector(place, type)) {
    IrcValue *view = view_of_vector(b, place, type);
    return irc_vector_load(b, view, IRC_VALUES(irc_const_index(b, 0)), type);
  }
  if (!irc_is_vector(type) && !irc_is_tuple(lowered)) {
    if (!is_plain(place, type)) return load_bytes(b, place, type);
    IrcValue *base = subscripted(b, place.address, lowered, &values);
    return irc_low_load(b, base, values);
  }
  const IrcLlvmPlace *places = places_in(b, place, type);
  for (size_t i = 0; i < lowered->members.count; i++)
    IRC_PUSH(&ctx->scratch, &values, irc_llvm_load_from(b, places[i], irc_llvm_member(type, i)));
  if (irc_is_tuple(lowered)) return irc_tuple_of(b, values);
  for (int64_t i = 0; i < irc_element_count(type); i++)
    IRC_PUSH(&ctx->scratch, &values,
             irc_llvm_convert(b, irc_llvm_load_from(b, places[i], type->element), lowered->element));
  return irc_vector_from_elements(b, values, lowered);
}

static IrcValue *lane_to_store(IrcBuilder *b, IrcValue *vector, int64_t position, const IrcType *element) {
  return irc_llvm_convert(b, irc_llvm_lane(b, vector, position), irc_llvm_lowered_type(b->ctx, element));
}

void irc_llvm_store_to(IrcBuilder *b, IrcLlvmPlace place, const IrcType *type, IrcValue *value) {
  if (irc_llvm_is_bit_packed(type)) {
    store_bytes(b, place, packed_type(b->ctx, type), irc_llvm_reinterpret(b, value, packed_type(b->ctx, type)));
  } else if (is_plain_vector(place, type)) {
    IrcValue *view = view_of_vector(b, place, type);
    irc_vector_store(b, value, view, IRC_VALUES(irc_const_index(b, 0)));
  } else if (irc_is_vector(type)) {
    const IrcLlvmPlace *places = places_in(b, place, type);
    for (int64_t i = 0; i < irc_element_count(type); i++)
      irc_llvm_store_to(b, places[i], type->element, lane_to_store(b, value, i, type->element));
  } else if (irc_is_tuple(value->type)) {
    const IrcLlvmPlace *places = places_in(b, place, type);
    for (size_t i = 0; i < value->type->members.count; i++)
      irc_llvm_store_to(b, places[i], irc_llvm_member(type, i), irc_tuple_member(b, value, i));
  } else if (is_plain(place, type)) {
    IrcValues terms;
    IrcValue *base = subscripted(b, place.address, value->type, &terms);
    irc_low_store(b, value, base, terms);
  } else {
    store_bytes(b, place, type, value);
  }
}

IrcStatus irc_llvm_lower_transfer(IrcBuilder *b, IrcOp *op, const IrcType *type) {
  IRC_TRY(irc_llvm_require_layout(b->ctx, op, type));
  IrcLlvmPlace place = {op->operands[op->operand_count - 1], irc_llvm_load_alignment(op), irc_llvm_load_volatile_(op)};
  if (op->result_count) return irc_lowered_to(b, op, IRC_VALUES(irc_llvm_load_from(b, place, type)));
  irc_llvm_store_to(b, place, type, irc_llvm_store_value(op));
  return irc_lowered_to(b, op, IRC_NO_VALUES);
}
