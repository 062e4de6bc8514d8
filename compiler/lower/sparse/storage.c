// The parts of a stored tensor, and their sizes.
#include "compiler/lower/sparse/storage.h"

#include "compiler/dialect/tensor/tensor.h"
#include "compiler/ir/affine.h"

IrcStorage *irc_new_storage(IrcContext *ctx, const IrcSparseFormat *format, const IrcType *element, IrcValues sizes) {
  IrcStorage *s = IRC_NEW(&ctx->scratch, IrcStorage);
  size_t levels = format ? format->levels.count : 0;
  *s = (IrcStorage){format, element, .sizes = irc_values_copy(ctx, sizes)};
  s->positions = IRC_NEW_ARRAY(&ctx->scratch, IrcValue *, levels);
  s->coordinates = IRC_NEW_ARRAY(&ctx->scratch, IrcValue *, levels);
  s->counts = IRC_NEW_ARRAY(&ctx->scratch, IrcValue *, levels);
  return s;
}

IrcStorage *irc_dense_storage(IrcCode *c, IrcValue *tensor) {
  IrcStorage *s = irc_new_storage(c->ctx, NULL, tensor->type->element, irc_sizes_of(&c->b, tensor));
  s->values = tensor;
  return s;
}

IrcStorage *irc_copy_storage(IrcContext *ctx, const IrcStorage *s) {
  IrcStorage *copy = irc_arena_copy(&ctx->scratch, s, 1, sizeof *s);
  if (!s->format) return copy;

  size_t levels = s->format->levels.count;
  copy->positions = irc_arena_copy(&ctx->scratch, s->positions, levels, sizeof *s->positions);
  copy->coordinates = irc_arena_copy(&ctx->scratch, s->coordinates, levels, sizeof *s->coordinates);
  copy->counts = irc_arena_copy(&ctx->scratch, s->counts, levels, sizeof *s->counts);
  return copy;
}

IrcValue **irc_array_of(IrcStorage *s, const IrcSparseArray *array) {
  if (array->kind == IRC_VALUES_ARRAY) return &s->values;
  return &(array->kind == IRC_POSITIONS ? s->positions : s->coordinates)[array->level];
}

// Parts.

typedef struct {
  const IrcType *type;
  const char *name;
  size_t number;  // Of its level or dimension.
  IrcValue **place;
} Part;

typedef IRC_LIST(Part) Parts;

static IrcValues unset_values(IrcContext *ctx, size_t count) {
  return irc_values(IRC_NEW_ARRAY(&ctx->scratch, IrcValue *, count), count);
}

static IrcStorage *unset_storage(IrcContext *ctx, const IrcType *tensor) {
  const IrcSparseFormat *format = irc_sparse_format(ctx, tensor->space);
  IrcStorage *s = irc_new_storage(ctx, format, tensor->element, unset_values(ctx, format->rank));
  if (!format->slices.count) return s;

  s->offsets = unset_values(ctx, format->rank);
  s->strides = unset_values(ctx, format->rank);
  s->whole_sizes = unset_values(ctx, format->rank);
  return s;
}

static Parts parts_of(IrcContext *ctx, IrcStorage *s, const IrcType *tensor) {
  static const char *const names[] = {
      [IRC_POSITIONS] = "positions", [IRC_COORDINATES] = "coordinates", [IRC_VALUES_ARRAY] = "values"};
  IrcArena *arena = &ctx->scratch;
  Parts parts = {0};

  IrcSparseArrays arrays = irc_sparse_arrays(ctx, s->format, s->element);
  for (const IrcSparseArray *array = arrays.items; array < arrays.items + arrays.count; array++)
    IRC_PUSH(arena, &parts,
             (Part){irc_array_type(ctx, array->element), names[array->kind], array->level, irc_array_of(s, array)});

  for (size_t dim = 0; dim < s->sizes.count; dim++)
    if (tensor->shape.items[dim] == IRC_DYNAMIC)
      IRC_PUSH(arena, &parts, (Part){ctx->index, "size", dim, &s->sizes.items[dim]});
  for (size_t dim = 0; dim < s->offsets.count; dim++) {
    IRC_PUSH(arena, &parts, (Part){ctx->index, "offset", dim, &s->offsets.items[dim]});
    IRC_PUSH(arena, &parts, (Part){ctx->index, "stride", dim, &s->strides.items[dim]});
    IRC_PUSH(arena, &parts, (Part){ctx->index, "whole_size", dim, &s->whole_sizes.items[dim]});
  }

  for (size_t l = 0; l < s->format->levels.count; l++)
    if (irc_level_has_positions(&s->format->levels.items[l]))
      IRC_PUSH(arena, &parts, (Part){ctx->index, "count", l, &s->counts[l]});
  return parts;
}

IrcTypes irc_storage_part_types(IrcContext *ctx, const IrcType *tensor) {
  Parts parts = parts_of(ctx, unset_storage(ctx, tensor), tensor);
  IrcTypes types = {0};
  for (size_t i = 0; i < parts.count; i++) IRC_PUSH(&ctx->scratch, &types, parts.items[i].type);
  return types;
}

const char *irc_storage_part_suffix(IrcContext *ctx, const IrcType *tensor, size_t part) {
  IrcStorage *s = unset_storage(ctx, tensor);
  Part found = parts_of(ctx, s, tensor).items[part];
  return found.place == &s->values ? "_values" : irc_format(&ctx->scratch, "_%s%zu", found.name, found.number);
}

size_t irc_count_of_counts(const IrcSparseFormat *format) {
  size_t count = 0;
  for (size_t l = 0; l < format->levels.count; l++) count += irc_level_has_positions(&format->levels.items[l]);
  return count;
}

IrcValues irc_storage_parts(IrcCode *c, const IrcStorage *s, const IrcType *tensor) {
  Parts parts = parts_of(c->ctx, irc_copy_storage(c->ctx, s), tensor);
  IrcValues values = {0};
  for (size_t i = 0; i < parts.count; i++) IRC_PUSH(&c->ctx->scratch, &values, *parts.items[i].place);
  return values;
}

IrcStorage *irc_storage_from_parts(IrcCode *c, const IrcType *tensor, IrcValues parts) {
  IrcStorage *s = unset_storage(c->ctx, tensor);
  Parts places = parts_of(c->ctx, s, tensor);
  for (size_t i = 0; i < parts.count; i++) *places.items[i].place = parts.items[i];

  for (size_t dim = 0; dim < s->sizes.count; dim++)
    if (!s->sizes.items[dim]) s->sizes.items[dim] = irc_const_index(&c->b, tensor->shape.items[dim]);
  return s;
}

// Sizes.

IrcValue *irc_level_size(IrcCode *c, const IrcStorage *s, size_t level) {
  const IrcSparseLevel *own = &s->format->levels.items[level];
  if (own->is_within_block) return irc_const_index(&c->b, own->block);

  IrcValue *size = (s->whole_sizes.count ? s->whole_sizes : s->sizes).items[own->dim];
  return own->block ? irc_quotient(c, size, own->block) : size;
}

IrcValue *irc_parent_count(IrcCode *c, const IrcStorage *s, size_t level) {
  IrcValue *count = c->one;
  for (size_t l = 0; l < level; l++) {
    const IrcSparseLevel *own = &s->format->levels.items[l];
    if (irc_level_has_positions(own)) count = s->counts[l];
    if (own->kind == IRC_DENSE_LEVEL) count = irc_multiply_indices(&c->b, count, irc_level_size(c, s, l));
    if (own->kind == IRC_STRUCTURED_LEVEL) count = irc_scale_index(c, count, (size_t)own->n, 0);
  }
  return count;
}

IrcValue *irc_used_length(IrcCode *c, const IrcStorage *s, const IrcSparseArray *array) {
  if (array->kind != IRC_POSITIONS)
    return irc_scale_index(c, irc_parent_count(c, s, array->level + 1), array->width, 0);

  IrcValue *parents = irc_parent_count(c, s, array->level);
  bool is_loose = s->format->levels.items[array->level].kind == IRC_LOOSE_LEVEL;
  return is_loose ? irc_scale_index(c, parents, 2, 0) : irc_successor(c, parents);
}

IrcValue *irc_batch_count(IrcCode *c, const IrcStorage *s) {
  IrcValue *count = c->one;
  for (size_t l = 0; l < irc_batch_rank(s->format); l++)
    count = irc_multiply_indices(&c->b, count, irc_level_size(c, s, l));
  return count;
}

IrcStorage *irc_batch_of(IrcCode *c, const IrcStorage *s, IrcValue *batch) {
  IrcStorage *row = irc_copy_storage(c->ctx, s);
  if (!irc_batch_rank(s->format)) return row;

  IrcValue *batches = irc_batch_count(c, s);
  IrcSparseArrays arrays = irc_sparse_arrays(c->ctx, s->format, s->element);
  for (size_t i = 0; i < arrays.count; i++) {
    IrcValue **array = irc_array_of(row, &arrays.items[i]);
    IrcValue *length = irc_arith_divui(&c->b, irc_array_length(c, *array), batches);
    *array = irc_subarray(c, *array, irc_multiply_indices(&c->b, batch, length), length);
  }
  return row;
}

// Coordinates.

IrcValues irc_to_levels(IrcCode *c, const IrcSparseFormat *format, IrcValues coordinates) {
  IrcValues levels = {0};
  for (size_t l = 0; l < format->levels.count; l++) {
    const IrcSparseLevel *level = &format->levels.items[l];
    IrcValue *coordinate = coordinates.items[level->dim];
    if (level->block) coordinate = (level->is_within_block ? irc_remainder : irc_quotient)(c, coordinate, level->block);
    IRC_PUSH(&c->ctx->scratch, &levels, coordinate);
  }
  return levels;
}

IrcValues irc_to_dimensions(IrcCode *c, const IrcSparseFormat *format, IrcValues coordinates) {
  IrcValues dims = unset_values(c->ctx, format->rank);
  for (size_t l = 0; l < format->levels.count; l++) {
    const IrcSparseLevel *level = &format->levels.items[l];
    IrcValue **sum = &dims.items[level->dim], *term = coordinates.items[l];
    if (level->block && !level->is_within_block) term = irc_scale_index(c, term, (size_t)level->block, 0);
    *sum = *sum ? irc_add_indices(&c->b, *sum, term) : term;
  }
  return dims;
}

// Formats.

IrcSparseFormat *irc_new_format(IrcContext *ctx, size_t rank) {
  IrcSparseFormat *format = IRC_NEW(&ctx->scratch, IrcSparseFormat);
  format->rank = rank;
  format->is_supported = true;
  return format;
}

IrcSparseFormat *irc_copy_format(IrcContext *ctx, const IrcSparseFormat *format) {
  IrcSparseFormat *copy = irc_arena_copy(&ctx->scratch, format, 1, sizeof *format);
  copy->levels.items =
      irc_arena_copy(&ctx->scratch, format->levels.items, format->levels.count, sizeof(IrcSparseLevel));
  copy->levels.capacity = 0;
  return copy;
}

const IrcSparseFormat *irc_compressed_format(IrcContext *ctx, size_t rank, const IrcAttr *order) {
  IrcSparseFormat *format = irc_new_format(ctx, rank);
  for (size_t l = 0; l < rank; l++) {
    size_t dim = order ? (size_t)order->exprs.items[l]->value : l;
    IRC_PUSH(&ctx->scratch, &format->levels, (IrcSparseLevel){IRC_COMPRESSED_LEVEL, .dim = dim});
  }
  return format;
}

bool irc_is_all_dense(const IrcSparseFormat *format) {
  for (size_t l = 0; l < format->levels.count; l++)
    if (format->levels.items[l].kind != IRC_DENSE_LEVEL) return false;
  return true;
}

// Under a coordinate that repeats, only singletons go on in order from one repetition to the next.
bool irc_is_ordered(const IrcSparseFormat *format) {
  bool repeats = false;
  for (size_t l = 0; l < format->levels.count; l++) {
    const IrcSparseLevel *level = &format->levels.items[l];
    if (level->properties & IRC_NONORDERED || (repeats && level->kind != IRC_SINGLETON_LEVEL)) return false;
    repeats = level->properties & IRC_NONUNIQUE;
  }
  return true;
}

bool irc_may_repeat_entries(const IrcSparseFormat *format) {
  return IRC_LAST(format->levels).properties & IRC_NONUNIQUE;
}

bool irc_is_searchable(const IrcSparseFormat *format) {
  return irc_is_ordered(format) && !irc_may_repeat_entries(format) && !format->slices.count && !irc_batch_rank(format);
}
