#include "compiler/ir/dense.h"

#include "compiler/ir/diagnostic.h"

const IrcAttr *irc_dense_attr(IrcContext *ctx, const IrcType *type, IrcStr bytes) {
  size_t size = irc_element_bytes(type->element);

  // The bytes equal themselves shifted by one element just if all the elements are equal.
  bool is_splat = bytes.length && memcmp(bytes.data, bytes.data + size, bytes.length - size) == 0;
  if (is_splat) bytes = irc_str_copy(&ctx->arena, (IrcStr){bytes.data, size});
  return irc_intern_attr_in_place(ctx,
                                  &(IrcAttr){.kind = IRC_ATTR_DENSE, .type = type, .number = is_splat, .bytes = bytes});
}

// MLIR packs i1 eight to a byte, and writes a splat as one byte of 0 or 0xFF. Any other length is left alone.
static IrcStr unpack_bits(IrcContext *ctx, IrcStr packed, size_t count) {
  if (packed.length == 1 && (!packed.data[0] || packed.data[0] == (char)0xFF)) count = irc_min(count, 1);
  else if (packed.length != (count + 7) / 8) return packed;

  char *bytes = IRC_NEW_ARRAY(&ctx->arena, char, count + 1);
  for (size_t i = 0; i < count; i++) bytes[i] = (char)((unsigned char)packed.data[i / 8] >> i % 8 & 1);
  return (IrcStr){bytes, count};
}

const IrcAttr *irc_raw_dense_attr(IrcContext *ctx, const IrcType *type, IrcStr bytes) {
  size_t size = irc_element_bytes(type->element), count = (size_t)irc_element_count(type);
  if (type->element->width == 1) bytes = unpack_bits(ctx, bytes, count);
  bool fills = bytes.length == size || (bytes.length % size == 0 && bytes.length / size == count);
  return fills ? irc_dense_attr(ctx, type, bytes) : NULL;
}

const IrcAttr *irc_splat_attr(IrcContext *ctx, const IrcType *type, const IrcAttr *scalar) {
  size_t size = irc_element_bytes(type->element);
  char *bytes = IRC_NEW_ARRAY(&ctx->scratch, char, size);
  irc_int_to_bytes(irc_attr_bits(scalar), bytes);
  return irc_dense_attr(ctx, type, (IrcStr){bytes, size});
}

const IrcAttr *irc_dense_ints_attr(IrcContext *ctx, const IrcType *type, IrcInts values) {
  size_t size = irc_element_bytes(type->element);
  char *bytes = IRC_NEW_ARRAY(&ctx->arena, char, size *values.count + 1);
  for (size_t i = 0; i < values.count; i++)
    irc_int_to_bytes(irc_int(&ctx->scratch, type->element->width, values.items[i]), bytes + i * size);
  return irc_dense_attr(ctx, type, (IrcStr){bytes, size * values.count});
}

const IrcAttr *irc_reshaped(IrcContext *ctx, const IrcAttr *elements, const IrcType *type) {
  IrcAttr reshaped = *elements;
  reshaped.type = type;
  return irc_intern_attr_in_place(ctx, &reshaped);
}

IrcInt irc_dense_number(IrcArena *arena, const IrcAttr *dense, size_t at) {
  const IrcType *element = dense->type->element;
  if (irc_attr_is_splat(dense)) at %= irc_numbers_per_element(element);
  return irc_int_from_bytes(arena, irc_number_type(element)->width, dense->bytes.data + at * irc_number_bytes(element));
}

IrcInts irc_dense_ints(IrcArena *arena, const IrcAttr *dense) {
  size_t count = dense ? (size_t)irc_element_count(dense->type) : 0;
  IrcInts values = {IRC_NEW_ARRAY(arena, int64_t, count), count, 0};
  for (size_t i = 0; i < count; i++) values.items[i] = irc_int_signed(irc_dense_number(arena, dense, i));
  return values;
}

static const IrcAttr *scatter(IrcContext *ctx, const IrcAttr *sparse, size_t total) {
  const IrcAttr *indices = sparse->items.items[0], *values = sparse->items.items[1];
  IrcInts shape = sparse->type->shape;
  size_t size = irc_element_bytes(sparse->type->element);
  char *bytes = IRC_NEW_ARRAY(&ctx->arena, char, total + 1);

  // Backwards, so that the first of two entries for one position wins, as in MLIR.
  for (size_t i = (size_t)values->type->shape.items[0]; i--;) {
    size_t at = 0;
    for (size_t dim = 0; dim < shape.count; dim++)
      at = at * (size_t)shape.items[dim] + irc_dense_number(NULL, indices, i * shape.count + dim).low;
    memcpy(bytes + at * size, values->bytes.data + (irc_attr_is_splat(values) ? 0 : i * size), size);
  }
  return irc_dense_attr(ctx, sparse->type, (IrcStr){bytes, total});
}

const char irc_elided_message[] =
    "the elements of this constant were elided when the file was printed; print it again without "
    "--mlir-elide-elementsattrs-if-larger, or from Python with get_asm(large_elements_limit=None)";

static const IrcAttr *from_resource(IrcContext *ctx, const IrcAttr *elements, size_t total, IrcLoc loc) {
  const IrcResource *blob = irc_find_resource(ctx, elements->bytes);
  if (blob && blob->bytes.length == total) return irc_dense_attr(ctx, elements->type, blob->bytes);

  if (blob)
    irc_error(ctx, loc, "resource '%s' has %zu bytes, but %s needs %zu", elements->bytes.data, blob->bytes.length,
              irc_type_text(ctx, elements->type), total);
  else if (irc_str_is(elements->bytes, "__elided__")) irc_error(ctx, loc, "%s", irc_elided_message);
  else
    irc_error(ctx, loc,
              "the data of resource '%s' is not in this file; if it was elided, print the file again without "
              "--mlir-elide-resource-strings-if-larger",
              elements->bytes.data);
  return NULL;
}

const IrcAttr *irc_to_dense(IrcContext *ctx, const IrcAttr *elements, IrcLoc loc) {
  const IrcType *type = elements->type;
  if (!irc_is_number(irc_number_type(type->element))) {
    irc_error(ctx, loc, "a constant of type %s cannot be compiled", irc_type_text(ctx, type));
    return NULL;
  }
  if (elements->kind == IRC_ATTR_DENSE) return elements;

  int64_t total = irc_static_mul(irc_element_count(type), (int64_t)irc_element_bytes(type->element));
  if (total == IRC_DYNAMIC || total > IRC_MAX_CONSTANT_BYTES) {
    irc_error(ctx, loc, "this constant is larger than the limit of %d bytes", IRC_MAX_CONSTANT_BYTES);
    return NULL;
  }

  if (elements->kind == IRC_ATTR_SPARSE) return scatter(ctx, elements, (size_t)total);
  return from_resource(ctx, elements, (size_t)total, loc);
}
