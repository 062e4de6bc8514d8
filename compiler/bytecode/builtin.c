// The attributes and types of the builtin dialect. Affine maps, strided layouts and the small floats come as text.
#include "compiler/bytecode/encoding.h"
#include "compiler/ir/dense.h"
#include "compiler/ir/upgrade.h"

static const IrcAttr *intern(const IrcStream *s, IrcAttr key) { return irc_intern_attr(s->reader->ctx, &key); }

// Names, numbers and collections.

static const IrcAttr *read_name(IrcStream *s) {
  const IrcAttr *name = irc_read_attr_of_kind(s, IRC_ATTR_STRING, "a name");
  if (name->type) irc_damaged(s, "a name has a type");
  return name;
}

const IrcAttr *irc_read_array_attr(IrcStream *s) { return irc_array_attr(s->reader->ctx, irc_read_attrs(s)); }

const IrcAttr *irc_read_dictionary_attr(IrcStream *s) {
  IrcContext *ctx = s->reader->ctx;
  IrcAttrs entries = {0};
  IrcTable seen = {.arena = &ctx->scratch};
  for (size_t count = irc_read_count(s); count; count--) {
    const IrcAttr *name = read_name(s);
    if (!name->bytes.length || irc_map_get(&seen, name)) irc_damaged(s, "a name in a dictionary is empty or repeated");
    irc_spend(s->reader, irc_stream_loc(s), name->bytes.length);
    irc_map_put(&seen, name, name);

    IRC_PUSH(&ctx->scratch, &entries, name);
    IRC_PUSH(&ctx->scratch, &entries, irc_read_attr(s));
  }
  return irc_dictionary_attr(ctx, entries);
}

const IrcAttr *irc_read_string_attr(IrcStream *s) { return irc_file_string_attr(s->reader, irc_read_string(s)); }

static const IrcAttr *read_typed_string(IrcStream *s) {
  IrcStr text = irc_read_string(s)->text;
  irc_spend(s->reader, irc_stream_loc(s), text.length);
  return intern(s, (IrcAttr){.kind = IRC_ATTR_STRING, .bytes = text, .type = irc_read_type(s)});
}

static const IrcAttr *read_flat_symbol(IrcStream *s) { return irc_symbol_attr(s->reader->ctx, read_name(s)); }

static const IrcAttr *read_nested_symbol(IrcStream *s) {
  IrcArena *scratch = &s->reader->ctx->scratch;
  IrcAttr symbol = {.kind = IRC_ATTR_SYMBOL};
  IRC_PUSH(scratch, &symbol.items, read_name(s));
  for (size_t count = irc_read_count(s); count; count--)
    IRC_PUSH(scratch, &symbol.items, irc_read_attr_of_kind(s, IRC_ATTR_SYMBOL, "a symbol")->items.items[0]);
  return intern(s, symbol);
}

const IrcAttr *irc_read_type_attr(IrcStream *s) { return irc_type_attr(s->reader->ctx, irc_read_type(s)); }

static const IrcAttr *read_unit(IrcStream *s) { return irc_unit_attr(s->reader->ctx); }

const IrcAttr *irc_read_number_attr(IrcStream *s) {
  const IrcType *type = irc_read_type(s);
  if (!irc_is_number(type)) irc_damaged(s, "a number has the type %s", irc_type_text(s->reader->ctx, type));
  return irc_bits_attr(s->reader->ctx, type, irc_read_bits(s, type->width));
}

// Each entry is a different one, so its place serves as its number.
static const IrcAttr *read_distinct(IrcStream *s) {
  IrcLoc loc = irc_stream_loc(s);
  return intern(s, (IrcAttr){.kind = IRC_ATTR_DISTINCT, .number = loc, .items = IRC_ATTRS(irc_read_attr(s))});
}

// Locations.

static const IrcAttr *read_unknown_location(IrcStream *s) { return intern(s, (IrcAttr){.kind = IRC_ATTR_LOC_UNKNOWN}); }

static const IrcAttr *read_call_site(IrcStream *s) {
  const IrcAttr *callee = irc_read_location(s);
  const IrcAttr *caller = irc_read_location(s);
  return intern(s, (IrcAttr){.kind = IRC_ATTR_LOC_CALLSITE, .items = IRC_ATTRS(callee, caller)});
}

static const IrcAttr *read_named_location(IrcStream *s) {
  const IrcAttr *name = read_name(s);
  const IrcAttr *child = irc_read_location(s);
  IrcAttrs items = IRC_ATTRS(name, child);
  items.count -= child->kind == IRC_ATTR_LOC_UNKNOWN;
  return intern(s, (IrcAttr){.kind = IRC_ATTR_LOC_NAME, .items = items});
}

// A line, a column, and perhaps the end's line and column. Of three numbers, the last is the end's column.
static const IrcAttr *read_coordinates(IrcStream *s, const IrcAttr *file, uint64_t count) {
  enum { LINE, COLUMN, END_LINE, END_COLUMN, MOST };
  int64_t range[MOST] = {0};
  if (count > MOST) irc_damaged(s, "a location has too many coordinates");
  for (size_t i = 0; i < count; i++) range[i] = (uint32_t)irc_read_varint(s);

  if (count == END_COLUMN) {
    range[END_COLUMN] = range[END_LINE];
    range[END_LINE] = range[LINE];
    count = MOST;
  }
  IrcStr bytes = {(const char *)range, irc_max((size_t)count, 1) * sizeof *range};
  return intern(s, (IrcAttr){.kind = IRC_ATTR_LOC_FILE, .items = IRC_ATTRS(file), .bytes = bytes});
}

static const IrcAttr *read_file_location(IrcStream *s) { return read_coordinates(s, read_name(s), 2); }

static const IrcAttr *read_file_range(IrcStream *s) {
  const IrcAttr *file = read_name(s);
  return read_coordinates(s, file, irc_read_varint(s));
}

static const IrcAttr *read_fusion(IrcStream *s, bool has_metadata) {
  IrcArena *scratch = &s->reader->ctx->scratch;
  IrcAttr fused = {.kind = IRC_ATTR_LOC_FUSED, .number = has_metadata};
  if (has_metadata) IRC_PUSH(scratch, &fused.items, NULL);
  for (size_t count = irc_read_count(s); count; count--) IRC_PUSH(scratch, &fused.items, irc_read_location(s));
  if (has_metadata) fused.items.items[0] = irc_read_attr(s);
  return intern(s, fused);
}

static const IrcAttr *read_fused(IrcStream *s) { return read_fusion(s, false); }
static const IrcAttr *read_fused_with_metadata(IrcStream *s) { return read_fusion(s, true); }

// Elements.

static const IrcType *read_elements_type(IrcStream *s) {
  const IrcType *type = irc_read_type(s);
  if (!irc_has_static_shape(type) || irc_element_count(type) == IRC_DYNAMIC)
    irc_damaged(s, "elements have the type %s", irc_type_text(s->reader->ctx, type));
  return type;
}

static const IrcAttr *read_resource(IrcStream *s) {
  IrcReader *r = s->reader;
  const IrcType *type = read_elements_type(s);
  IrcStr name = r->resource_names.items[irc_check_index(s, irc_read_varint(s), r->resource_names.count, "blob")]->text;
  irc_spend(r, irc_stream_loc(s), name.length);
  r->ctx->has_indirect_elements = true;
  return intern(s, (IrcAttr){.kind = IRC_ATTR_RESOURCE, .type = type, .bytes = name});
}

static const IrcAttr *read_dense_array(IrcStream *s) {
  IrcContext *ctx = s->reader->ctx;
  const IrcType *element = irc_read_type(s);
  size_t count = irc_read_count(s);
  IrcStr bytes = irc_read_bytes(s, irc_read_varint(s));
  bool is_whole_bytes = (irc_is_integer(element) || irc_is_float(element)) && element->width <= 64 &&
                        (element->width % 8 == 0 || element->width == 1);
  if (!is_whole_bytes || bytes.length != count * irc_number_bytes(element))
    irc_damaged(s, "an array's bytes do not fit its type");

  IrcInts values = {0};
  for (size_t i = 0; i < count; i++) {
    IrcInt bits = irc_int_from_bytes(NULL, element->width, bytes.data + i * irc_number_bytes(element));
    IRC_PUSH(&ctx->scratch, &values, element->width == 1 ? (int64_t)bits.low : irc_int_signed(bits));
  }
  return irc_dense_array_attr(ctx, element, values);
}

const IrcAttr *irc_read_dense_attr(IrcStream *s) {
  IrcContext *ctx = s->reader->ctx;
  const IrcType *type = read_elements_type(s);
  IrcStr bytes = irc_read_bytes(s, irc_read_varint(s));
  if (bytes.length > IRC_MAX_CONSTANT_BYTES)
    irc_reader_error(s->reader, irc_stream_loc(s), "this constant is larger than the limit of %d bytes",
                     IRC_MAX_CONSTANT_BYTES);

  bool has_numbers = irc_is_number(irc_number_type(type->element));
  const IrcAttr *dense = has_numbers ? irc_raw_dense_attr(ctx, type, irc_str_copy(&ctx->arena, bytes)) : NULL;
  if (!dense) irc_damaged(s, "%zu bytes do not fill %s", bytes.length, irc_type_text(ctx, type));
  return dense;
}

static const IrcAttr *read_dense_strings(IrcStream *s) {
  IrcAttr dense = {.kind = IRC_ATTR_DENSE, .type = read_elements_type(s)};
  bool is_splat = irc_read_varint(s);
  if (irc_is_number(irc_number_type(dense.type->element))) irc_damaged(s, "strings have the type of numbers");

  size_t count = irc_check_count(s, is_splat ? 1 : (uint64_t)irc_element_count(dense.type));
  while (dense.items.count < count) IRC_PUSH(&s->reader->ctx->scratch, &dense.items, irc_read_string_attr(s));
  dense.number = count == 1;
  return intern(s, dense);
}

static const IrcAttr *read_sparse(IrcStream *s) {
  IrcReader *r = s->reader;
  IrcAttr sparse = {.kind = IRC_ATTR_SPARSE, .type = read_elements_type(s)};
  const IrcAttr *indices = irc_read_attr_of_kind(s, IRC_ATTR_DENSE, "indices");
  const IrcAttr *values = irc_read_attr_of_kind(s, IRC_ATTR_DENSE, "values");
  IrcInts shape = indices->type->shape, sizes = sparse.type->shape;

  bool has_rows = shape.count == 2 ? shape.items[1] == (int64_t)sizes.count : shape.count == 1 && sizes.count == 1;
  if (!has_rows || indices->type->element != irc_i64_type(r->ctx) ||
      values->type != irc_tensor_type(r->ctx, IRC_INTS(shape.items[0]), sparse.type->element))
    irc_damaged(s, "the parts of a sparse constant do not fit its type");

  irc_spend(r, irc_stream_loc(s), (size_t)shape.items[0]);
  irc_spend(r, irc_stream_loc(s), (size_t)irc_element_count(indices->type));
  IrcInts positions = irc_dense_ints(&r->ctx->scratch, indices);
  for (size_t i = 0; i < positions.count; i++)
    if (positions.items[i] < 0 || positions.items[i] >= sizes.items[i % sizes.count])
      irc_damaged(s, "a sparse index is outside %s", irc_type_text(r->ctx, sparse.type));

  r->ctx->has_indirect_elements = true;
  sparse.items = IRC_ATTRS(indices, values);
  return intern(s, sparse);
}

static const IrcEncoding ATTRS[] = {
    [0] = {.read_attr = irc_read_array_attr},  [1] = {.read_attr = irc_read_dictionary_attr},
    [2] = {.read_attr = irc_read_string_attr}, [3] = {.read_attr = read_typed_string},
    [4] = {.read_attr = read_flat_symbol},     [5] = {.read_attr = read_nested_symbol},
    [6] = {.read_attr = irc_read_type_attr},   [7] = {.read_attr = read_unit},
    [8] = {.read_attr = irc_read_number_attr}, [9] = {.read_attr = irc_read_number_attr},
    [10] = {.read_attr = read_call_site},      [11] = {.read_attr = read_file_location},
    [12] = {.read_attr = read_fused},          [13] = {.read_attr = read_fused_with_metadata},
    [14] = {.read_attr = read_named_location}, [15] = {.read_attr = read_unknown_location},
    [16] = {.read_attr = read_resource},       [17] = {.read_attr = read_dense_array},
    [18] = {.read_attr = irc_read_dense_attr}, [19] = {.read_attr = read_dense_strings},
    [20] = {.read_attr = read_sparse},         [21] = {.read_attr = read_distinct},
    [22] = {.read_attr = read_file_range},
};

// Types.

static const IrcType *read_integer_type(IrcStream *s) {
  static const char *const prefixes[] = {"i", "si", "ui", "?"};
  uint64_t width_and_sign = irc_read_varint(s);
  IrcText text = irc_text(s->reader->ctx->heap);
  irc_put(&text, prefixes[width_and_sign & 3]);
  irc_put_unsigned(&text, width_and_sign >> 2);
  return irc_spelt_type(s->reader, irc_stream_loc(s), &text);
}

const IrcType *irc_read_function_type(IrcStream *s) {
  IrcTypes inputs = irc_read_types(s);
  return irc_function_type(s->reader->ctx, inputs, irc_read_types(s));
}

const IrcType *irc_read_tuple_type(IrcStream *s) { return irc_tuple_type(s->reader->ctx, irc_read_types(s)); }

// A flag for each dimension. MLIR 16 has only the number of the last ones that are scalable.
static const IrcType *read_scalable_vector(IrcStream *s) {
  bool has_flags = s->reader->newest_release > IRC_OLDEST_MLIR;
  size_t count = irc_read_count(s);
  IrcStr flags = irc_read_bytes(s, has_flags ? count : 0);
  IrcInts sizes = irc_read_ints(s);
  if (has_flags ? count != sizes.count : count > sizes.count) irc_damaged(s, "a vector has the wrong rank");

  IrcText text = irc_text(s->reader->ctx->heap);
  irc_put(&text, "vector<");
  for (size_t dim = 0; dim < sizes.count; dim++) {
    bool is_scalable = has_flags ? flags.data[dim] != 0 : dim + count >= sizes.count;
    irc_putf(&text, is_scalable ? "[%lld]x" : "%lldx", (long long)sizes.items[dim]);
  }
  irc_spell_field(s, 't', &text);
  irc_put_char(&text, '>');
  return irc_spelt_type(s->reader, irc_stream_loc(s), &text);
}

static const IrcEncoding TYPES[] = {
    [0] = {.read_type = read_integer_type},
    [1] = {"", .spelling = "index"},
    [2] = {.read_type = irc_read_function_type},
    [3] = {"", .spelling = "bf16"},
    [4] = {"", .spelling = "f16"},
    [5] = {"", .spelling = "f32"},
    [6] = {"", .spelling = "f64"},
    [7] = {"", .spelling = "f80"},
    [8] = {"", .spelling = "f128"},
    [9] = {"t", .spelling = "complex<$0>"},
    [10] = {"xta", .spelling = "memref<$0$1, $2>"},
    [11] = {"axta", .spelling = "memref<$1$2, $3, $0>"},
    [12] = {"", .spelling = "none"},
    [13] = {"xt", .spelling = "tensor<$0$1>"},
    [14] = {"axt", .spelling = "tensor<$1$2, $0>"},
    [15] = {.read_type = irc_read_tuple_type},
    [16] = {"t", .spelling = "memref<*x$0>"},
    [17] = {"at", .spelling = "memref<*x$1, $0>"},
    [18] = {"t", .spelling = "tensor<*x$0>"},
    [19] = {"xt", .spelling = "vector<$0$1>"},
    [20] = {.read_type = read_scalable_vector},

    // Up to MLIR 22, these are written as text.
    [21] = {"", .spelling = "tf32"},
    [22] = {"", .spelling = "f8E5M2"},
    [23] = {"", .spelling = "f8E4M3"},
    [24] = {"", .spelling = "f8E4M3FN"},
    [25] = {"", .spelling = "f8E5M2FNUZ"},
    [26] = {"", .spelling = "f8E4M3FNUZ"},
    [27] = {"", .spelling = "f8E4M3B11FNUZ"},
    [28] = {"", .spelling = "f8E3M4"},
    [29] = {"", .spelling = "f4E2M1FN"},
    [30] = {"", .spelling = "f6E2M3FN"},
    [31] = {"", .spelling = "f6E3M2FN"},
    [32] = {"", .spelling = "f8E8M0FNU"},
};

const IrcEncodedDialect irc_builtin_encodings = {"builtin", IRC_ENCODINGS(ATTRS), .types = IRC_ENCODINGS(TYPES)};
