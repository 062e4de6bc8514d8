#include "compiler/ir/type.h"

#include "compiler/ir/affine.h"
#include "compiler/ir/op_def.h"

bool irc_ints_equal(IrcInts a, IrcInts b) {
  return a.count == b.count && (!a.count || memcmp(a.items, b.items, a.count * sizeof *a.items) == 0);
}

bool irc_types_equal(IrcTypes a, IrcTypes b) {
  return a.count == b.count && (!a.count || memcmp(a.items, b.items, a.count * sizeof *a.items) == 0);
}

static uint64_t hash_type(const IrcType *type) {
  uint64_t hash = irc_hash_mix(type->kind, type->width);
  hash = irc_hash_pointer(irc_hash_pointer(hash, type->element), type->def);
  hash = irc_hash_pointer(irc_hash_pointer(hash, type->layout), type->space);
  hash = irc_hash_bytes(hash, type->shape.items, type->shape.count * sizeof(int64_t));
  hash = irc_hash_bytes(hash, type->members.items, type->members.count * sizeof(IrcType *));
  hash = irc_hash_bytes(hash, type->results.items, type->results.count * sizeof(IrcType *));
  return irc_hash_bytes(hash, type->text.data, type->text.length);
}

static bool same_type(const void *value, const void *wanted) {
  const IrcType *a = value, *b = wanted;
  return a->kind == b->kind && a->width == b->width && a->signedness == b->signedness &&
         a->is_unranked == b->is_unranked && a->format == b->format && a->element == b->element &&
         a->scalable == b->scalable && a->layout == b->layout && a->space == b->space && a->def == b->def &&
         a->flags == b->flags && irc_ints_equal(a->shape, b->shape) && irc_types_equal(a->members, b->members) &&
         irc_types_equal(a->results, b->results) && irc_str_equals(a->text, b->text);
}

static IrcTypes keep_types(IrcContext *ctx, IrcTypes types, IrcExtent *extent) {
  for (size_t i = 0; i < types.count; i++) irc_extent_include(extent, types.items[i]->extent);
  return (IrcTypes){irc_arena_copy(&ctx->arena, types.items, types.count, sizeof *types.items), types.count, 0};
}

static void derive_strides(IrcContext *ctx, IrcType *type) {
  size_t rank = irc_type_rank(type);
  type->strides = (IrcInts){IRC_NEW_ARRAY(&ctx->arena, int64_t, rank), rank, 0};
  if (!type->layout) {
    int64_t stride = 1;
    for (size_t dim = rank; dim--;) {
      type->strides.items[dim] = stride;
      // As in MLIR, a dimension of size 0 leaves the strides before it unknown.
      stride = type->shape.items[dim] ? irc_static_mul(stride, type->shape.items[dim]) : IRC_DYNAMIC;
    }
    type->is_strided = true;
  } else if (type->layout->kind == IRC_ATTR_STRIDED) {
    type->strides = irc_attr_ints(type->layout);
    type->offset = type->layout->number;
    type->is_strided = true;
  } else if (type->layout->kind == IRC_ATTR_AFFINE_MAP && type->layout->exprs.count == 1) {
    type->is_strided = irc_affine_strides(type->layout->exprs.items[0], type->strides.items, &type->offset);
  }
}

static const IrcTypeHooks *hooks_of(const IrcContext *ctx, const IrcType *type) {
  static const IrcTypeHooks defaults = {0};
  const IrcTypeHooks *hooks = type->def ? type->def->hooks : ctx->registry->builtin_types[type->kind];
  return hooks ? hooks : &defaults;
}

bool irc_may_have_type(const IrcContext *ctx, const IrcTypeDef *def) {
  for (size_t i = 0; i < ctx->type_kinds_made.count; i++)
    if (ctx->type_kinds_made.items[i] == def) return true;
  return false;
}

const IrcType *irc_intern_type(IrcContext *ctx, const IrcType *key) {
  uint64_t hash = hash_type(key);
  const IrcTableSlot *found = irc_table_find(&ctx->types, hash, same_type, key);
  if (found) return found->value;

  IrcType *type = irc_arena_copy(&ctx->arena, key, 1, sizeof *key);
  type->extent = (IrcExtent){0};
  type->shape.items = irc_arena_copy(&ctx->arena, key->shape.items, key->shape.count, sizeof(int64_t));
  type->shape.capacity = 0;
  type->members = keep_types(ctx, key->members, &type->extent);
  type->results = keep_types(ctx, key->results, &type->extent);
  type->text = irc_str_copy(&ctx->arena, key->text);
  if (key->element) irc_extent_include(&type->extent, key->element->extent);
  if (key->layout) irc_extent_include(&type->extent, key->layout->extent);
  if (key->space) irc_extent_include(&type->extent, key->space->extent);
  ctx->has_tensors = ctx->has_tensors || irc_is_tensor(key);
  ctx->has_vectors = ctx->has_vectors || irc_is_vector(key);
  if (key->def && !irc_may_have_type(ctx, key->def)) IRC_PUSH(&ctx->arena, &ctx->type_kinds_made, key->def);

  // The key may be an edited copy of another type, so all that is derived starts afresh.
  type->is_strided = false;
  type->offset = 0;
  type->strides = (IrcInts){0};
  if (irc_is_ranked_memref(type)) derive_strides(ctx, type);
  type->hooks = hooks_of(ctx, type);
  type->held_as = type;
  irc_table_add(&ctx->types, hash, type);

  // The hook may ask for this very type, so it runs once that can be found.
  if (type->hooks->held_as) type->held_as = type->hooks->held_as(ctx, type);
  return type;
}

const IrcType *irc_integer_type(IrcContext *ctx, uint32_t width) {
  bool is_small = width < IRC_COUNT(ctx->small_integers);
  if (is_small && ctx->small_integers[width]) return ctx->small_integers[width];
  const IrcType *type = irc_intern_type(ctx, &(IrcType){.kind = IRC_TYPE_INTEGER, .width = width});
  if (is_small) ctx->small_integers[width] = type;
  return type;
}

const IrcType *irc_float_type(IrcContext *ctx, const IrcFloatFormat *format) {
  ctx->has_narrow_floats = ctx->has_narrow_floats || format->width < 32;
  return irc_intern_type(ctx, &(IrcType){.kind = IRC_TYPE_FLOAT, .width = format->width, .format = format});
}

const IrcType *irc_complex_type(IrcContext *ctx, const IrcType *element) {
  return irc_intern_type(ctx, &(IrcType){.kind = IRC_TYPE_COMPLEX, .element = element});
}

const IrcType *irc_tuple_type(IrcContext *ctx, IrcTypes members) {
  return irc_intern_type(ctx, &(IrcType){.kind = IRC_TYPE_TUPLE, .members = members});
}

const IrcType *irc_function_type(IrcContext *ctx, IrcTypes inputs, IrcTypes results) {
  return irc_intern_type(ctx, &(IrcType){.kind = IRC_TYPE_FUNCTION, .members = inputs, .results = results});
}

const IrcType *irc_vector_type(IrcContext *ctx, IrcInts shape, const IrcType *element) {
  return irc_intern_type(ctx, &(IrcType){.kind = IRC_TYPE_VECTOR, .shape = shape, .element = element});
}

const IrcType *irc_tensor_type(IrcContext *ctx, IrcInts shape, const IrcType *element) {
  return irc_intern_type(ctx, &(IrcType){.kind = IRC_TYPE_TENSOR, .shape = shape, .element = element});
}

const IrcType *irc_memref_type(IrcContext *ctx, IrcInts shape, const IrcType *element, const IrcAttr *layout,
                               const IrcAttr *space) {
  if (layout && layout->kind == IRC_ATTR_AFFINE_MAP && irc_map_is_identity(layout)) layout = NULL;
  IrcType key = {.kind = IRC_TYPE_MEMREF, .shape = shape, .element = element, .layout = layout, .space = space};
  return irc_intern_type(ctx, &key);
}

const IrcType *irc_dialect_type(IrcContext *ctx, const IrcTypeDef *def, IrcTypes members) {
  return irc_intern_type(ctx, &(IrcType){.kind = IRC_TYPE_DIALECT, .def = def, .members = members});
}

const IrcType *irc_with_element(IrcContext *ctx, const IrcType *shaped, const IrcType *element) {
  if (!irc_is_shaped(shaped)) return element;
  IrcType key = *shaped;
  key.element = element;
  return irc_intern_type(ctx, &key);
}

size_t irc_count_dynamic(IrcInts entries) {
  size_t count = 0;
  for (size_t i = 0; i < entries.count; i++) count += entries.items[i] == IRC_DYNAMIC;
  return count;
}

int64_t irc_element_count(const IrcType *type) {
  int64_t count = type->is_unranked ? IRC_DYNAMIC : 1;
  for (size_t dim = 0; dim < type->shape.count; dim++) count = irc_static_mul(count, type->shape.items[dim]);
  return count;
}

bool irc_shapes_are_compatible(const IrcType *a, const IrcType *b) {
  if (a->is_unranked || b->is_unranked) return true;
  if (a->shape.count != b->shape.count || a->scalable != b->scalable) return false;
  for (size_t dim = 0; dim < a->shape.count; dim++)
    if (!irc_sizes_are_compatible(a->shape.items[dim], b->shape.items[dim])) return false;
  return true;
}

int64_t irc_static_add(int64_t a, int64_t b) {
  int64_t sum;
  return a != IRC_DYNAMIC && b != IRC_DYNAMIC && irc_checked_add(a, b, &sum) ? sum : IRC_DYNAMIC;
}

int64_t irc_static_mul(int64_t a, int64_t b) {
  int64_t product;
  if (!a || !b) return 0;
  return a != IRC_DYNAMIC && b != IRC_DYNAMIC && irc_checked_mul(a, b, &product) ? product : IRC_DYNAMIC;
}
