#include "compiler/ir/attr.h"

#include <stdlib.h>

#include "compiler/ir/affine.h"

static IrcStr as_bytes(const void *items, size_t count, size_t size) { return (IrcStr){items, count * size}; }
static IrcStr item_bytes(const IrcAttr *attr) { return as_bytes(attr->items.items, attr->items.count, sizeof(void *)); }
static IrcStr expr_bytes(const IrcAttr *attr) { return as_bytes(attr->exprs.items, attr->exprs.count, sizeof(void *)); }

// Megabytes of weights are hashed by samples, so giving them another shape costs nothing.
static uint64_t hash_sampled(uint64_t hash, IrcStr bytes) {
  enum { SAMPLES = 1024, SAMPLE_BYTES = 64 };
  if (bytes.length <= (size_t)SAMPLES * SAMPLE_BYTES) return irc_hash_bytes(hash, bytes.data, bytes.length);
  for (size_t i = 0; i < SAMPLES; i++)
    hash = irc_hash_bytes(hash, bytes.data + bytes.length / SAMPLES * i, SAMPLE_BYTES);
  return hash;
}

static bool same_bytes(IrcStr a, IrcStr b) {
  return (a.data == b.data && a.length == b.length) || irc_str_equals(a, b);
}

static uint64_t hash_attr(const IrcAttr *attr) {
  uint64_t hash = irc_hash_pointer(irc_hash_mix(attr->kind, (uint64_t)attr->number + attr->dim_count), attr->type);
  hash = irc_hash_pointer(hash, attr->def);
  const IrcStr parts[] = {attr->bytes, item_bytes(attr), expr_bytes(attr)};
  for (size_t i = 0; i < IRC_COUNT(parts); i++) hash = hash_sampled(hash, parts[i]);
  return hash;
}

static bool same_attr(const void *value, const void *wanted) {
  const IrcAttr *a = value, *b = wanted;
  return a->kind == b->kind && a->def == b->def && a->type == b->type && a->number == b->number &&
         a->dim_count == b->dim_count && a->symbol_count == b->symbol_count && same_bytes(a->bytes, b->bytes) &&
         irc_str_equals(item_bytes(a), item_bytes(b)) && irc_str_equals(expr_bytes(a), expr_bytes(b));
}

static const IrcAttr *intern(IrcContext *ctx, const IrcAttr *key, bool copy_bytes) {
  uint64_t hash = hash_attr(key);
  const IrcTableSlot *found = irc_table_find(&ctx->attrs, hash, same_attr, key);
  if (found) return found->value;

  IrcAttr *attr = irc_arena_copy(&ctx->arena, key, 1, sizeof *key);
  if (copy_bytes) attr->bytes = irc_str_copy(&ctx->arena, key->bytes);
  attr->items.items = irc_arena_copy(&ctx->arena, key->items.items, key->items.count, sizeof(void *));
  attr->exprs.items = irc_arena_copy(&ctx->arena, key->exprs.items, key->exprs.count, sizeof(void *));
  attr->items.capacity = attr->exprs.capacity = 0;

  attr->extent = (IrcExtent){0};
  if (key->type) irc_extent_include(&attr->extent, key->type->extent);
  for (size_t i = 0; i < key->items.count; i++) irc_extent_include(&attr->extent, key->items.items[i]->extent);
  for (size_t i = 0; i < key->exprs.count; i++) irc_extent_include(&attr->extent, key->exprs.items[i]->extent);

  irc_table_add(&ctx->attrs, hash, attr);
  return attr;
}

const IrcAttr *irc_intern_attr(IrcContext *ctx, const IrcAttr *key) { return intern(ctx, key, true); }
const IrcAttr *irc_intern_attr_in_place(IrcContext *ctx, const IrcAttr *key) { return intern(ctx, key, false); }

void irc_define_attr(IrcContext *ctx, const IrcAttr *named, const IrcAttr *definition) {
  if (!named->definition) IRC_PUSH(&ctx->arena, &ctx->defined_attrs, named);
  ((IrcAttr *)named)->definition = definition;
}

const IrcAttr *irc_unit_attr(IrcContext *ctx) { return irc_intern_attr(ctx, &(IrcAttr){.kind = IRC_ATTR_UNIT}); }
const IrcAttr *irc_bool_attr(IrcContext *ctx, bool value) { return irc_integer_attr(ctx, irc_i1_type(ctx), value); }

const IrcAttr *irc_bits_attr(IrcContext *ctx, const IrcType *type, IrcInt bits) {
  IrcAttr key = {.kind = irc_is_float(type) ? IRC_ATTR_FLOAT : IRC_ATTR_INTEGER, .type = type};
  key.bytes = as_bytes(irc_int_limbs(&bits), irc_limb_count(bits.width), sizeof(uint64_t));
  return irc_intern_attr(ctx, &key);
}

const IrcAttr *irc_integer_attr(IrcContext *ctx, const IrcType *type, int64_t value) {
  return irc_bits_attr(ctx, type, irc_int(&ctx->scratch, type->width, value));
}

const IrcAttr *irc_float_attr(IrcContext *ctx, const IrcType *type, double value) {
  return irc_bits_attr(ctx, type, irc_float_from_double(&ctx->scratch, type->format, value, 0));
}

const IrcAttr *irc_string_attr(IrcContext *ctx, IrcStr text) {
  return irc_intern_attr(ctx, &(IrcAttr){.kind = IRC_ATTR_STRING, .bytes = text});
}

const IrcAttr *irc_type_attr(IrcContext *ctx, const IrcType *type) {
  return irc_intern_attr(ctx, &(IrcAttr){.kind = IRC_ATTR_TYPE, .type = type});
}

const IrcAttr *irc_array_attr(IrcContext *ctx, IrcAttrs items) {
  return irc_intern_attr(ctx, &(IrcAttr){.kind = IRC_ATTR_ARRAY, .items = items});
}

const IrcAttr *irc_symbol_attr(IrcContext *ctx, const IrcAttr *name) {
  return irc_intern_attr(ctx, &(IrcAttr){.kind = IRC_ATTR_SYMBOL, .items = IRC_ATTRS(name)});
}

const IrcAttr *irc_dense_array_attr(IrcContext *ctx, const IrcType *element, IrcInts values) {
  IrcStr bytes = as_bytes(values.items, values.count, sizeof(int64_t));
  return irc_intern_attr(ctx, &(IrcAttr){.kind = IRC_ATTR_DENSE_ARRAY, .type = element, .bytes = bytes});
}

const IrcAttr *irc_strided_attr(IrcContext *ctx, IrcInts strides, int64_t offset) {
  IrcStr bytes = as_bytes(strides.items, strides.count, sizeof(int64_t));
  return irc_intern_attr(ctx, &(IrcAttr){.kind = IRC_ATTR_STRIDED, .number = offset, .bytes = bytes});
}

static int compare_entries(const void *a, const void *b) {
  return irc_str_compare((*(const IrcAttr *const *)a)->bytes, (*(const IrcAttr *const *)b)->bytes);
}

// Names and values alternate. They are sorted by name, so that equal dictionaries are interned as one.
const IrcAttr *irc_dictionary_attr(IrcContext *ctx, IrcAttrs entries) {
  entries.items = irc_arena_copy(&ctx->scratch, entries.items, entries.count, sizeof *entries.items);
  if (entries.count) qsort(entries.items, entries.count / 2, 2 * sizeof *entries.items, compare_entries);
  return irc_intern_attr(ctx, &(IrcAttr){.kind = IRC_ATTR_DICTIONARY, .items = entries});
}

bool irc_attr_is_array_of(const IrcAttr *attr, bool accepts(const IrcAttr *item)) {
  for (size_t i = 0; i < attr->items.count; i++)
    if (!accepts(attr->items.items[i])) return false;
  return attr->kind == IRC_ATTR_ARRAY;
}

IrcInt irc_attr_bits(const IrcAttr *attr) {
  const uint64_t *limbs = (const void *)attr->bytes.data;
  return (IrcInt){attr->type->width, limbs[0], attr->type->width > 64 ? limbs : NULL};
}

int64_t irc_attr_int(const IrcAttr *attr) {
  IrcInt bits = irc_attr_bits(attr);
  return attr->type->signedness == IRC_UNSIGNED || irc_is_i1(attr->type) ? (int64_t)bits.low : irc_int_signed(bits);
}

double irc_attr_double(const IrcAttr *attr) { return irc_float_to_double(attr->type->format, irc_attr_bits(attr).low); }

IrcInts irc_attr_ints(const IrcAttr *attr) {
  return attr ? (IrcInts){(void *)attr->bytes.data, attr->bytes.length / sizeof(int64_t), 0} : (IrcInts){0};
}

const IrcAttr *irc_dictionary_get(const IrcAttr *dictionary, const char *name) {
  for (size_t i = 0; dictionary && i < dictionary->items.count; i += 2)
    if (irc_str_is(dictionary->items.items[i]->bytes, name)) return dictionary->items.items[i + 1];
  return NULL;
}

const IrcAttr *irc_dictionary_with(IrcContext *ctx, const IrcAttr *dictionary, const char *name, const IrcAttr *value) {
  IrcAttrs entries = {0};
  for (size_t i = 0; dictionary && i < dictionary->items.count; i += 2) {
    if (irc_str_is(dictionary->items.items[i]->bytes, name)) continue;
    IRC_PUSH(&ctx->scratch, &entries, dictionary->items.items[i]);
    IRC_PUSH(&ctx->scratch, &entries, dictionary->items.items[i + 1]);
  }

  if (value) {
    IRC_PUSH(&ctx->scratch, &entries, irc_string_attr(ctx, irc_str(name)));
    IRC_PUSH(&ctx->scratch, &entries, value);
  }
  return entries.count ? irc_dictionary_attr(ctx, entries) : NULL;
}
