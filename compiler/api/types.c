#include "compiler/api/fragment.h"
#include "compiler/ir/spelling.h"

static const void *read_type(IrcParser *p, void *data) {
  (void)data;
  return irc_parse_type(p);
}

irc_type *irc_type_parse(const char *text) {
  IRC_API_BEGIN(NULL, NULL)
  irc_api_need(text, "a text");
  return irc_outer_type(irc_api_read(irc_str(text), true, read_type, NULL));
}

static IrcStr spelling_of(IrcContext *ctx, const IrcType *type) {
  IrcText text = irc_text(ctx->heap);
  irc_put_type(&text, type);
  return irc_text_finish(&text, &ctx->scratch);
}

// The parser alone knows which types are valid, so a type with rules is made by reading its spelling.
static irc_type *as_parsed(IrcContext *ctx, IrcType key) {
  return irc_outer_type(irc_api_read(spelling_of(ctx, &key), false, read_type, NULL));
}

static irc_type *within_limits(const IrcType *type) {
  irc_api_limit(type->extent);
  return irc_outer_type(type);
}

irc_type *irc_type_index(void) {
  IRC_API_BEGIN(NULL, NULL)
  return irc_outer_type(ctx->index);
}

irc_type *irc_type_integer(uint32_t width) {
  IRC_API_BEGIN(NULL, NULL)
  if (width > IRC_MAX_INTEGER_WIDTH) irc_api_refuse("needs a width of at most %d bits", IRC_MAX_INTEGER_WIDTH);
  return irc_outer_type(irc_integer_type(ctx, width));
}

irc_type *irc_type_float(uint32_t width) {
  IRC_API_BEGIN(NULL, NULL)
  const char *name = irc_format(&ctx->scratch, "f%lu", (unsigned long)width);
  for (const IrcFloatFormat *format = irc_float_formats; format->name; format++)
    if (strcmp(format->name, name) == 0) return irc_outer_type(irc_float_type(ctx, format));
  irc_api_refuse("needs a width of 16, 32, 64, 80 or 128, but got %lu", (unsigned long)width);
}

irc_type *irc_type_complex(irc_type *element) {
  IRC_API_BEGIN(NULL, NULL)
  return as_parsed(ctx, (IrcType){.kind = IRC_TYPE_COMPLEX, .element = irc_api_type(element, "an element type")});
}

irc_type *irc_type_tuple(size_t count, irc_type *const *members) {
  IRC_API_BEGIN(NULL, NULL)
  return within_limits(irc_tuple_type(ctx, irc_api_types(count, members, "the types of the members")));
}

irc_type *irc_type_function(size_t input_count, irc_type *const *inputs, size_t result_count,
                            irc_type *const *results) {
  IRC_API_BEGIN(NULL, NULL)
  IrcTypes input_types = irc_api_types(input_count, inputs, "the types of the inputs");
  IrcTypes result_types = irc_api_types(result_count, results, "the types of the results");
  return within_limits(irc_function_type(ctx, input_types, result_types));
}

static IrcType shaped(IrcTypeKind kind, size_t rank, const int64_t *shape, irc_type *element) {
  IrcType key = {.kind = kind, .shape = irc_api_ints(rank, shape, "a shape")};
  key.element = irc_api_type(element, "an element type");
  if (rank > IRC_MAX_RANK) irc_api_refuse("needs a rank of at most %d", IRC_MAX_RANK);
  for (size_t dim = 0; dim < rank; dim++)
    if (shape[dim] < 0 && shape[dim] != IRC_DYNAMIC)
      irc_api_refuse("needs sizes that are IRC_DYNAMIC_SIZE or not negative, but got %lld", (long long)shape[dim]);
  return key;
}

irc_type *irc_type_vector(size_t rank, const int64_t *shape, irc_type *element) {
  IRC_API_BEGIN(NULL, NULL)
  return as_parsed(ctx, shaped(IRC_TYPE_VECTOR, rank, shape, element));
}

irc_type *irc_type_tensor(size_t rank, const int64_t *shape, irc_type *element) {
  IRC_API_BEGIN(NULL, NULL)
  return as_parsed(ctx, shaped(IRC_TYPE_TENSOR, rank, shape, element));
}

irc_type *irc_type_memref(size_t rank, const int64_t *shape, irc_type *element, irc_attr *layout) {
  IRC_API_BEGIN(NULL, NULL)
  IrcType key = shaped(IRC_TYPE_MEMREF, rank, shape, element);
  key.layout = layout ? irc_api_attr(layout, "a layout") : NULL;
  if (layout && key.layout->kind != IRC_ATTR_STRIDED && key.layout->kind != IRC_ATTR_AFFINE_MAP)
    irc_api_refuse("needs strides or an affine map as its layout, but got %s", irc_attr_text(ctx, key.layout));
  return as_parsed(ctx, key);
}

irc_type_kind irc_type_get_kind(irc_type *type) {
  switch (type ? irc_inner_type(type)->kind : IRC_TYPE_NONE) {
    case IRC_TYPE_INDEX: return IRC_TYPE_KIND_INDEX;
    case IRC_TYPE_INTEGER: return IRC_TYPE_KIND_INTEGER;
    case IRC_TYPE_FLOAT: return IRC_TYPE_KIND_FLOAT;
    case IRC_TYPE_COMPLEX: return IRC_TYPE_KIND_COMPLEX;
    case IRC_TYPE_TUPLE: return IRC_TYPE_KIND_TUPLE;
    case IRC_TYPE_FUNCTION: return IRC_TYPE_KIND_FUNCTION;
    case IRC_TYPE_VECTOR: return IRC_TYPE_KIND_VECTOR;
    case IRC_TYPE_TENSOR: return IRC_TYPE_KIND_TENSOR;
    case IRC_TYPE_MEMREF: return IRC_TYPE_KIND_MEMREF;
    default: return IRC_TYPE_KIND_OTHER;
  }
}

// How a dialect's type uses the fields is its own affair, so to the getters it has none.
static const IrcType *builtin(irc_type *type) {
  static const IrcType nothing = {.kind = IRC_TYPE_NONE};
  return irc_type_get_kind(type) == IRC_TYPE_KIND_OTHER ? &nothing : irc_inner_type(type);
}

uint32_t irc_type_get_width(irc_type *type) { return irc_is_index(builtin(type)) ? 0 : builtin(type)->width; }
irc_type *irc_type_get_element(irc_type *type) { return irc_outer_type(builtin(type)->element); }

irc_attr *irc_type_get_layout(irc_type *type) { return irc_outer_attr(builtin(type)->layout); }
irc_attr *irc_type_get_space(irc_type *type) { return irc_outer_attr(builtin(type)->space); }

const int64_t *irc_type_get_shape(irc_type *type, size_t *rank) {
  static const int64_t no_sizes[1] = {0};
  const IrcType *inner = builtin(type);
  if (rank) *rank = inner->shape.count;
  if (!irc_is_shaped(inner) || inner->is_unranked) return NULL;
  return inner->shape.count ? inner->shape.items : no_sizes;
}

static irc_type *type_at(IrcTypes types, size_t index) {
  return index < types.count ? irc_outer_type(types.items[index]) : NULL;
}

irc_type *irc_type_get_member(irc_type *type, size_t index) { return type_at(builtin(type)->members, index); }
irc_type *irc_type_get_result(irc_type *type, size_t index) { return type_at(builtin(type)->results, index); }

const char *irc_type_get_text(irc_type *type) {
  if (!type) return NULL;
  IRC_API_BEGIN(NULL, NULL)
  return irc_string_attr(ctx, spelling_of(ctx, irc_api_type(type, "a type")))->bytes.data;
}
