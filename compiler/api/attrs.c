#include "compiler/api/attrs.h"

#include "compiler/api/fragment.h"
#include "compiler/ir/dense.h"
#include "compiler/ir/spelling.h"

static void need_fit(IrcContext *ctx, const IrcType *type, int64_t value) {
  uint32_t width = type->width;
  if (width >= 64 || !value) return;
  int64_t half = width ? INT64_C(1) << (width - 1) : 0;
  int64_t least = type->signedness == IRC_UNSIGNED ? 0 : -half;
  int64_t greatest = half - 1 + (type->signedness == IRC_SIGNED ? 0 : half);
  if (value < least || value > greatest)
    irc_api_refuse("cannot fit %lld in %s", (long long)value, irc_type_text(ctx, type));
}

const IrcAttr *irc_api_integer(IrcContext *ctx, const IrcType *type, int64_t value) {
  need_fit(ctx, type, value);
  return irc_integer_attr(ctx, type, value);
}

const IrcAttr *irc_api_integer_array(IrcContext *ctx, const IrcType *element, IrcInts items) {
  IrcInts stored = {0};
  for (size_t i = 0; i < items.count; i++) {
    need_fit(ctx, element, items.items[i]);
    IrcInt bits = irc_int(&ctx->scratch, element->width, items.items[i]);
    IRC_PUSH(&ctx->scratch, &stored, element->width == 1 ? (int64_t)bits.low : irc_int_signed(bits));
  }
  return irc_dense_array_attr(ctx, element, stored);
}

const IrcAttr *irc_api_string(IrcContext *ctx, const char *text, const char *what) {
  irc_api_need(text, what);
  return irc_string_attr(ctx, irc_str(text));
}

const IrcAttr *irc_api_enum(IrcContext *ctx, const IrcAttrDef *def, IrcStr cases) {
  const IrcEnumDef *enumeration = def->rule->enumeration;
  int64_t value;
  if (irc_enum_parse(enumeration, cases, &value)) return irc_enum_attr(ctx, def, value);
  const char *known = enumeration->cases[0];
  for (size_t i = 1; enumeration->cases[i]; i++)
    known = irc_format(&ctx->scratch, "%s, %s", known, enumeration->cases[i]);
  irc_api_refuse("needs attribute '%s' to be %s of %s, but got '%.*s'", def->name,
                 enumeration->is_bits ? "some" : "one", known, IRC_STR_ARGS(cases));
}

static irc_attr *within_limits(const IrcAttr *attr) {
  irc_api_limit(attr->extent);
  return irc_outer_attr(attr);
}

static const void *read_attr(IrcParser *p, void *data) {
  (void)data;
  return irc_parse_attr(p);
}

irc_attr *irc_attr_parse(const char *text) {
  IRC_API_BEGIN(NULL, NULL)
  irc_api_need(text, "a text");
  return irc_outer_attr(irc_api_read(irc_str(text), true, read_attr, NULL));
}

irc_attr *irc_attr_unit(void) {
  IRC_API_BEGIN(NULL, NULL)
  return irc_outer_attr(irc_unit_attr(ctx));
}

irc_attr *irc_attr_bool(bool value) {
  IRC_API_BEGIN(NULL, NULL)
  return irc_outer_attr(irc_bool_attr(ctx, value));
}

static const IrcType *type_that_is(IrcContext *ctx, irc_type *handle, bool (*accepts)(const IrcType *),
                                   const char *what) {
  const IrcType *type = irc_api_type(handle, what);
  if (!accepts(type)) irc_api_refuse("needs %s, but got %s", what, irc_type_text(ctx, type));
  return type;
}

irc_attr *irc_attr_integer(irc_type *type, int64_t value) {
  IRC_API_BEGIN(NULL, NULL)
  const IrcType *inner = type_that_is(ctx, type, irc_is_integer_or_index, "an integer or index type");
  return irc_outer_attr(irc_api_integer(ctx, inner, value));
}

irc_attr *irc_attr_float(irc_type *type, double value) {
  IRC_API_BEGIN(NULL, NULL)
  return irc_outer_attr(irc_float_attr(ctx, type_that_is(ctx, type, irc_is_float, "a float type"), value));
}

irc_attr *irc_attr_string(const char *text) {
  IRC_API_BEGIN(NULL, NULL)
  return irc_outer_attr(irc_api_string(ctx, text, "a text"));
}

irc_attr *irc_attr_bytes(size_t size, const void *bytes) {
  IRC_API_BEGIN(NULL, NULL)
  irc_api_need_items(size, bytes, "bytes");
  return irc_outer_attr(irc_string_attr(ctx, irc_str_n(bytes, size)));
}

irc_attr *irc_attr_symbol(const char *name) {
  IRC_API_BEGIN(NULL, NULL)
  return irc_outer_attr(irc_symbol_attr(ctx, irc_api_string(ctx, name, "a name")));
}

irc_attr *irc_attr_type(irc_type *type) {
  IRC_API_BEGIN(NULL, NULL)
  return within_limits(irc_type_attr(ctx, irc_api_type(type, "a type")));
}

irc_attr *irc_attr_array(size_t count, irc_attr *const *items) {
  IRC_API_BEGIN(NULL, NULL)
  IrcAttrs checked = {0};
  irc_api_need_items(count, items, "items");
  for (size_t i = 0; i < count; i++) IRC_PUSH(&ctx->scratch, &checked, irc_api_attr(items[i], "an item"));
  return within_limits(irc_array_attr(ctx, checked));
}

irc_attr *irc_attr_dictionary(size_t name_count, const char *const *names, size_t count, irc_attr *const *items) {
  IRC_API_BEGIN(NULL, NULL)
  IrcAttrs entries = {0};
  IrcTable seen = {.arena = &ctx->scratch};
  if (name_count != count) irc_api_refuse("needs a name for each item: expected %zu, got %zu", count, name_count);
  irc_api_need_items(count, names, "names");
  irc_api_need_items(count, items, "items");
  for (size_t i = 0; i < count; i++) {
    const IrcAttr *name = irc_api_string(ctx, names[i], "a name");
    if (!name->bytes.length) irc_api_refuse("needs names that are not empty");
    if (irc_map_get(&seen, name)) irc_api_refuse("got the name '%s' twice", names[i]);
    irc_map_put(&seen, name, name);
    IRC_PUSH(&ctx->scratch, &entries, name);
    IRC_PUSH(&ctx->scratch, &entries, irc_api_attr(items[i], "an item"));
  }
  return within_limits(irc_dictionary_attr(ctx, entries));
}

static bool is_array_integer(const IrcType *type) {
  return irc_is_integer(type) && type->width && type->width <= 64 && (type->width == 1 || type->width % 8 == 0);
}

irc_attr *irc_attr_integer_array(irc_type *element, size_t count, const int64_t *items) {
  IRC_API_BEGIN(NULL, NULL)
  const IrcType *inner = type_that_is(ctx, element, is_array_integer, "i1, or an integer type of up to eight bytes");
  return irc_outer_attr(irc_api_integer_array(ctx, inner, irc_api_ints(count, items, "items")));
}

static bool holds_dense_numbers(const IrcType *type) {
  return irc_has_static_shape(type) && !irc_is_memref(type) && irc_is_number(irc_number_type(type->element));
}

irc_attr *irc_attr_dense(irc_type *type, size_t size, const void *bytes) {
  IRC_API_BEGIN(NULL, NULL)
  const IrcType *inner = type_that_is(ctx, type, holds_dense_numbers, "a vector or static tensor of numbers");
  size_t each = irc_element_bytes(inner->element), number = irc_number_bytes(inner->element);
  int64_t whole = irc_static_mul(irc_element_count(inner), (int64_t)each);
  irc_api_need_items(size, bytes, "bytes");
  if (size != each && (whole == IRC_DYNAMIC || (uint64_t)whole != size))
    irc_api_refuse("needs %zu bytes for each element of %s, or for just one, but got %zu", each,
                   irc_type_text(ctx, inner), size);
  IrcStr copy = irc_str_copy(&ctx->arena, irc_str_n(bytes, whole ? size : 0));
  size_t spare_bits = 8 * number - irc_number_type(inner->element)->width;
  for (size_t last = number - 1; spare_bits && last < copy.length; last += number)
    ((unsigned char *)copy.data)[last] &= (unsigned char)(0xFF >> spare_bits);
  return irc_outer_attr(irc_dense_attr(ctx, inner, copy));
}

irc_attr *irc_attr_strided(size_t rank, const int64_t *strides, int64_t offset) {
  IRC_API_BEGIN(NULL, NULL)
  return irc_outer_attr(irc_strided_attr(ctx, irc_api_ints(rank, strides, "strides"), offset));
}

irc_attr_kind irc_attr_get_kind(irc_attr *attr) {
  const IrcAttr *inner = irc_inner_attr(attr);
  switch (inner ? inner->kind : IRC_ATTR_OPAQUE) {
    case IRC_ATTR_UNIT: return IRC_ATTR_KIND_UNIT;
    case IRC_ATTR_INTEGER: return IRC_ATTR_KIND_INTEGER;
    case IRC_ATTR_FLOAT: return IRC_ATTR_KIND_FLOAT;
    case IRC_ATTR_STRING: return IRC_ATTR_KIND_STRING;
    case IRC_ATTR_SYMBOL: return IRC_ATTR_KIND_SYMBOL;
    case IRC_ATTR_TYPE: return IRC_ATTR_KIND_TYPE;
    case IRC_ATTR_ARRAY: return IRC_ATTR_KIND_ARRAY;
    case IRC_ATTR_DICTIONARY: return IRC_ATTR_KIND_DICTIONARY;
    case IRC_ATTR_DENSE_ARRAY: return irc_is_float(inner->type) ? IRC_ATTR_KIND_OTHER : IRC_ATTR_KIND_INTEGER_ARRAY;
    case IRC_ATTR_DENSE: return inner->items.count ? IRC_ATTR_KIND_OTHER : IRC_ATTR_KIND_DENSE;
    default: return IRC_ATTR_KIND_OTHER;
  }
}

// Null unless it is of that kind.
static const IrcAttr *as(irc_attr *attr, irc_attr_kind kind) {
  return irc_attr_get_kind(attr) == kind ? irc_inner_attr(attr) : NULL;
}

irc_type *irc_attr_get_type(irc_attr *attr) {
  return irc_attr_get_kind(attr) == IRC_ATTR_KIND_OTHER ? NULL : irc_outer_type(irc_inner_attr(attr)->type);
}

int64_t irc_attr_get_integer(irc_attr *attr) {
  const IrcAttr *integer = as(attr, IRC_ATTR_KIND_INTEGER);
  return integer ? irc_attr_int(integer) : 0;
}

double irc_attr_get_float(irc_attr *attr) {
  const IrcAttr *number = as(attr, IRC_ATTR_KIND_FLOAT);
  return number && irc_float_fits_double(number->type->format) ? irc_attr_double(number) : 0;
}

const char *irc_attr_get_bytes(irc_attr *attr, size_t *size) {
  IrcStr bytes = {0};
  if (as(attr, IRC_ATTR_KIND_SYMBOL)) bytes = IRC_LAST(irc_inner_attr(attr)->items)->bytes;
  if (as(attr, IRC_ATTR_KIND_STRING) || as(attr, IRC_ATTR_KIND_DENSE)) bytes = irc_inner_attr(attr)->bytes;
  if (size) *size = bytes.length;
  return bytes.data;
}

const int64_t *irc_attr_get_integers(irc_attr *attr, size_t *count) {
  IrcInts integers = irc_attr_ints(as(attr, IRC_ATTR_KIND_INTEGER_ARRAY));
  if (count) *count = integers.count;
  return integers.items;
}

// Its name, and after that its item.
static const IrcAttr *const *entry_at(irc_attr *attr, size_t index) {
  const IrcAttr *dictionary = as(attr, IRC_ATTR_KIND_DICTIONARY);
  return dictionary && index < dictionary->items.count / 2 ? &dictionary->items.items[2 * index] : NULL;
}

irc_attr *irc_attr_get_item(irc_attr *attr, size_t index) {
  const IrcAttr *array = as(attr, IRC_ATTR_KIND_ARRAY), *const *entry = entry_at(attr, index);
  return irc_outer_attr(entry ? entry[1] : array && index < array->items.count ? array->items.items[index] : NULL);
}

const char *irc_attr_get_item_name(irc_attr *dictionary, size_t index) {
  const IrcAttr *const *entry = entry_at(dictionary, index);
  return entry ? entry[0]->bytes.data : NULL;
}

const char *irc_attr_get_text(irc_attr *attr) {
  if (!attr) return NULL;
  IRC_API_BEGIN(NULL, NULL)
  IrcText text = irc_text(ctx->heap);
  irc_put_attr(&text, irc_api_attr(attr, "an attribute"));
  return irc_string_attr(ctx, irc_text_finish(&text, &ctx->scratch))->bytes.data;
}
