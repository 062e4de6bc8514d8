#include "compiler/dialect/sparse_tensor/encoding.h"

#include "compiler/ir/affine.h"

// The numbers that the attribute holds for each level.
enum { LEVEL_KIND, LEVEL_PROPERTIES, LEVEL_N, LEVEL_M, LEVEL_FIELDS };

static const IrcAttr *map_of(const IrcAttr *encoding) { return encoding->items.items[IRC_ENCODING_MAP]; }

IrcSparseLevel irc_encoded_level(const IrcAttr *encoding, size_t level) {
  const int64_t *fields = irc_attr_ints(encoding).items + IRC_ENCODING_LEVELS + level * LEVEL_FIELDS;
  return (IrcSparseLevel){(IrcLevelKind)fields[LEVEL_KIND], (unsigned)fields[LEVEL_PROPERTIES], .n = fields[LEVEL_N],
                          .m = fields[LEVEL_M]};
}

IrcInts irc_encoded_slices(const IrcAttr *encoding) {
  IrcInts numbers = irc_attr_ints(encoding);
  size_t start = IRC_ENCODING_LEVELS + map_of(encoding)->exprs.count * LEVEL_FIELDS;
  return (IrcInts){numbers.items + start, numbers.count - start, 0};
}

// Accepts `d`, `d floordiv c` and `d mod c`.
static bool read_subscript(IrcSparseLevel *level, const IrcAffine *expr) {
  if (expr->kind == IRC_AFFINE_FLOORDIV || expr->kind == IRC_AFFINE_MOD) {
    if (expr->rhs->kind != IRC_AFFINE_CONSTANT || expr->rhs->value <= 0) return false;
    level->block = expr->rhs->value;
    level->is_within_block = expr->kind == IRC_AFFINE_MOD;
    expr = expr->lhs;
  }
  if (expr->kind == IRC_AFFINE_DIM) level->dim = (size_t)expr->value;
  return expr->kind == IRC_AFFINE_DIM;
}

// Whether the dimension is one level, or a quotient and a remainder by the same number.
static bool is_stored_once(const IrcSparseFormat *format, size_t dim) {
  const IrcSparseLevel *first = NULL, *last = NULL;
  size_t count = 0;
  for (size_t l = 0; l < format->levels.count; l++) {
    if (format->levels.items[l].dim != dim) continue;
    last = &format->levels.items[l];
    if (!count++) first = last;
  }
  if (count == 1) return !first->block;
  return count == 2 && first->block == last->block && first->is_within_block != last->is_within_block;
}

IrcSparseFormat *irc_sparse_format(IrcContext *ctx, const IrcAttr *encoding) {
  const IrcAttr *map = map_of(encoding);
  IrcSparseFormat *format = IRC_NEW(&ctx->scratch, IrcSparseFormat);
  *format = (IrcSparseFormat){
      .rank = map->dim_count,
      .position_width = irc_attr_ints(encoding).items[IRC_ENCODING_POSITION_WIDTH],
      .coordinate_width = irc_attr_ints(encoding).items[IRC_ENCODING_COORDINATE_WIDTH],
      .slices = irc_encoded_slices(encoding),
      .map = map,
      .explicit_value = irc_attr_field(encoding, IRC_ENCODING_EXPLICIT_VALUE),
      .implicit_value = irc_attr_field(encoding, IRC_ENCODING_IMPLICIT_VALUE),
      .is_supported = true,
  };

  for (size_t l = 0; l < map->exprs.count; l++) {
    IRC_PUSH(&ctx->scratch, &format->levels, irc_encoded_level(encoding, l));
    if (!read_subscript(&IRC_LAST(format->levels), map->exprs.items[l])) format->is_supported = false;
  }
  for (size_t dim = 0; dim < format->rank; dim++)
    if (!is_stored_once(format, dim)) format->is_supported = false;
  return format;
}

const IrcAttr *irc_sparse_encoding(IrcContext *ctx, const IrcSparseFormat *format) {
  IrcInts numbers = IRC_INTS(format->position_width, format->coordinate_width);
  for (size_t l = 0; l < format->levels.count; l++) {
    const IrcSparseLevel *level = &format->levels.items[l];
    IrcInts fields = IRC_INTS(level->kind, level->properties, level->n, level->m);
    IRC_PUSH_ALL(&ctx->scratch, &numbers, fields);
  }
  IRC_PUSH_ALL(&ctx->scratch, &numbers, format->slices);

  ctx->has_sparse_encodings = true;
  const IrcAttr *none = irc_unit_attr(ctx);
  IrcAttr key = {IRC_ATTR_DIALECT, &irc_sparse_tensor_encoding_attr_def,
                 .bytes = irc_str_n((const char *)numbers.items, numbers.count * sizeof *numbers.items),
                 .items = IRC_ATTRS(format->map, format->explicit_value ? format->explicit_value : none,
                                    format->implicit_value ? format->implicit_value : none)};
  return irc_intern_attr(ctx, &key);
}

bool irc_is_sparse_tensor(const IrcType *type) {
  return irc_has_sparse_encoding(type) && map_of(type->space)->dim_count == irc_type_rank(type);
}

bool irc_is_sparse_space(const IrcType *type) { return irc_is_sparse_tensor_iter_space(type); }
bool irc_is_sparse_iterator(const IrcType *type) { return irc_is_sparse_tensor_iterator(type); }
bool irc_is_sparse_specifier(const IrcType *type) { return irc_is_sparse_tensor_storage_specifier(type); }
bool irc_is_sparse_encoding_attr(const IrcAttr *attr) { return irc_attr_is_sparse_tensor_encoding(attr); }

bool irc_is_sparse_buffer(const IrcType *type) { return irc_is_strided_memref(type) && irc_type_rank(type) == 1; }

const char *irc_sparse_objection(IrcContext *ctx, const IrcType *tensor) {
  if (!irc_is_sparse_tensor(tensor)) return "its encoding is for another rank";
  if (!irc_is_number(tensor->element) && !irc_is_complex(tensor->element))
    return "the elements of a sparse tensor must be numbers";
  if (tensor->element->width > 64 && irc_is_float(tensor->element))
    return "the floats of a sparse tensor may have at most 64 bits";

  const IrcSparseFormat *format = irc_sparse_format(ctx, tensor->space);
  if (!format->is_supported)
    return "each dimension d must be one level, or the two levels `d floordiv c` and `d mod c`";
  for (size_t l = 0; l < format->levels.count; l++) {
    const IrcSparseLevel *level = &format->levels.items[l];
    int64_t size = tensor->shape.items[level->dim];
    if (level->block && size != IRC_DYNAMIC && size % level->block) return "its blocks must divide its sizes";
    if (level->kind == IRC_STRUCTURED_LEVEL && (!level->is_within_block || level->block != level->m))
      return "a level that is structured[n, m] must be a dimension modulo m";
  }
  return NULL;
}

// Specifiers, spaces and iterators become indices, whatever their encoding.
const char *irc_sparse_indices_objection(IrcContext *ctx, const IrcType *type) {
  (void)ctx;
  (void)type;
  return NULL;
}

size_t irc_batch_rank(const IrcSparseFormat *format) {
  size_t rank = 0;
  while (rank < format->levels.count && format->levels.items[rank].kind == IRC_BATCH_LEVEL) rank++;
  return rank;
}

size_t irc_interleaved_start(const IrcSparseFormat *format) {
  const IrcSparseLevel *levels = format->levels.items;
  size_t count = format->levels.count, start = count - 1;
  while (start && levels[start].kind == IRC_SINGLETON_LEVEL && !(levels[start].properties & IRC_SOA)) start--;

  bool is_coo =
      start + 1 < count && irc_level_has_positions(&levels[start]) && levels[start].properties & IRC_NONUNIQUE;
  return is_coo ? start : count;
}

static const IrcType *overhead_type(IrcContext *ctx, int64_t width) {
  return width ? irc_integer_type(ctx, (uint32_t)width) : ctx->index;
}

const IrcType *irc_position_type(IrcContext *ctx, const IrcSparseFormat *format) {
  return overhead_type(ctx, format->position_width);
}

const IrcType *irc_coordinate_type(IrcContext *ctx, const IrcSparseFormat *format) {
  return overhead_type(ctx, format->coordinate_width);
}

IrcSparseArrays irc_sparse_arrays(IrcContext *ctx, const IrcSparseFormat *format, const IrcType *element) {
  IrcSparseArrays arrays = {0};
  size_t count = format->levels.count, interleaved = irc_interleaved_start(format);
  for (size_t l = 0; l < count && l <= interleaved; l++) {
    const IrcSparseLevel *level = &format->levels.items[l];
    size_t width = l == interleaved ? count - l : 1;
    if (irc_level_has_positions(level))
      IRC_PUSH(&ctx->scratch, &arrays, (IrcSparseArray){IRC_POSITIONS, l, 1, irc_position_type(ctx, format)});
    if (!irc_level_is_dense(level))
      IRC_PUSH(&ctx->scratch, &arrays, (IrcSparseArray){IRC_COORDINATES, l, width, irc_coordinate_type(ctx, format)});
  }
  IRC_PUSH(&ctx->scratch, &arrays, (IrcSparseArray){IRC_VALUES_ARRAY, count - 1, 1, element});
  return arrays;
}

const IrcType *irc_iterator_of(IrcContext *ctx, const IrcType *space) {
  IrcType key = {IRC_TYPE_DIALECT, .def = &irc_sparse_tensor_iterator_type_def, .space = space->space,
                 .shape = space->shape};
  return irc_intern_type(ctx, &key);
}
