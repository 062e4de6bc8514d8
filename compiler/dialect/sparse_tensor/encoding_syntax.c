// The syntax of #sparse_tensor.encoding.
#include "compiler/dialect/sparse_tensor/encoding.h"
#include "compiler/ir/affine.h"
#include "compiler/ir/spelling.h"
#include "compiler/text/parser.h"

static const char *const KINDS[] = {
    [IRC_DENSE_LEVEL] = "dense",           [IRC_BATCH_LEVEL] = "batch",
    [IRC_COMPRESSED_LEVEL] = "compressed", [IRC_LOOSE_LEVEL] = "loose_compressed",
    [IRC_SINGLETON_LEVEL] = "singleton",   [IRC_STRUCTURED_LEVEL] = "structured",
};

// In the order of their bits.
static const char *const PROPERTIES[] = {"nonunique", "nonordered", "soa"};

// Reading.

static size_t parse_one_of(IrcParser *p, const char *const *words, size_t count, const char *what) {
  for (size_t i = 0; i < count; i++)
    if (irc_accept(p, words[i])) return i;
  irc_expected(p, what);
}

static const IrcAffine *parse_variable(IrcParser *p, void *names) {
  IrcStr name = irc_parse_identifier(p, "an affine expression");
  const IrcNameEntry *entry = irc_names_find(names, name);
  if (!entry) irc_parse_error(p, name.data, "'%.*s' is not declared for this side of the map", IRC_STR_ARGS(name));
  return entry->value;
}

static void declare_variable(IrcParser *p, IrcTable *names, const IrcAffine *meaning) {
  IrcStr name = irc_parse_identifier(p, "the name of a variable");
  IrcNameEntry *entry = irc_names_entry(names, name);
  if (entry->value) irc_parse_error(p, name.data, "redefinition of '%.*s'", IRC_STR_ARGS(name));
  entry->value = (void *)meaning;
}

// `#sparse_tensor<slice(OFFSET, SIZE, STRIDE)>`
static void parse_slice(IrcParser *p, IrcSparseFormat *format) {
  static const char *const opening[] = {"#sparse_tensor", "<", "slice", "("};
  for (size_t i = 0; i < IRC_COUNT(opening); i++) irc_expect(p, opening[i]);

  for (size_t field = 0; field < IRC_SLICE_FIELDS; field++) {
    if (field) irc_expect(p, ",");
    const char *start = p->at;
    int64_t number = irc_accept(p, "?") ? IRC_DYNAMIC : irc_parse_int(p);
    if (number != IRC_DYNAMIC && number < (field != IRC_SLICE_OFFSET))
      irc_parse_error(p, start, "a slice needs a positive size and stride, and an offset that is not negative");
    IRC_PUSH(&p->ctx->scratch, &format->slices, number);
  }
  irc_expect(p, ")");
  irc_expect(p, ">");
}

static IrcSparseLevel parse_level_type(IrcParser *p) {
  const char *start = p->at;
  IrcSparseLevel level = {.kind =
                              (IrcLevelKind)parse_one_of(p, KINDS, IRC_COUNT(KINDS), "a level, such as compressed")};
  if (level.kind == IRC_STRUCTURED_LEVEL) {
    irc_expect(p, "[");
    IrcInts ratio = irc_parse_ints(p, "]");
    if (ratio.count != 2 || ratio.items[0] <= 0 || ratio.items[0] > ratio.items[1])
      irc_parse_error(p, start, "expected structured[n, m], with 0 < n <= m");
    level.n = ratio.items[0];
    level.m = ratio.items[1];
  }

  if (irc_accept(p, "("))
    for (size_t i = 0; irc_list_continues(p, i, ")"); i++)
      level.properties |= 1u << parse_one_of(p, PROPERTIES, IRC_COUNT(PROPERTIES), "nonunique, nonordered or soa");

  if (level.properties & IRC_SOA && level.kind != IRC_SINGLETON_LEVEL)
    irc_parse_error(p, start, "only a singleton level can be soa");
  if (level.properties && irc_level_is_dense(&level)) irc_parse_error(p, start, "a dense level has no properties");
  return level;
}

// Why the last level read so far cannot follow the others, or null.
static const char *misplaced(const IrcSparseFormat *format) {
  const IrcSparseLevel *level = &IRC_LAST(format->levels), *parent = format->levels.count > 1 ? level - 1 : NULL;
  if (format->levels.count > IRC_MAX_LEVELS) return "an encoding may have at most 64 levels";
  if (level->kind == IRC_BATCH_LEVEL && parent && parent->kind != IRC_BATCH_LEVEL)
    return "batch levels must come first";
  if (parent && parent->kind == IRC_STRUCTURED_LEVEL) return "a structured level must be the last";
  if (level->kind != IRC_SINGLETON_LEVEL) return NULL;

  if (!parent || irc_level_is_dense(parent)) return "a singleton level must follow a compressed or singleton one";
  bool mixes = parent->kind == IRC_SINGLETON_LEVEL && (parent->properties ^ level->properties) & IRC_SOA;
  return mixes ? "either all singleton levels are soa, or none" : NULL;
}

// `[SYMBOLS] {LEVELS} (DIMENSIONS) -> (LEVELS)`. What gives the dimensions in terms of the levels is read and dropped,
// since it follows from the rest.
static void parse_map(IrcParser *p, IrcSparseFormat *format) {
  IrcContext *ctx = p->ctx;
  IrcTable dims = {.arena = &ctx->scratch}, levels = {.arena = &ctx->scratch};
  size_t symbol_count = 0, named_levels = 0;
  if (irc_accept(p, "["))
    while (irc_list_continues(p, symbol_count, "]")) declare_variable(p, &dims, irc_affine_symbol(ctx, symbol_count++));
  if (irc_accept(p, "{"))
    while (irc_list_continues(p, named_levels, "}")) declare_variable(p, &levels, irc_affine_dim(ctx, named_levels++));

  const char *start = p->at;
  irc_expect(p, "(");
  while (irc_list_continues(p, format->rank, ")")) {
    declare_variable(p, &dims, irc_affine_dim(ctx, format->rank++));
    if (irc_accept(p, "=")) irc_parse_affine(p, parse_variable, &levels);
    if (irc_accept(p, ":")) parse_slice(p, format);
  }
  if (format->slices.count && format->slices.count != format->rank * IRC_SLICE_FIELDS)
    irc_parse_error(p, start, "either all dimensions are slices, or none");

  IrcAffines exprs = {0};
  irc_expect(p, "->");
  irc_expect(p, "(");
  while (irc_list_continues(p, exprs.count, ")")) {
    const char *level = p->at;
    if (named_levels) {
      if (parse_variable(p, &levels) != irc_affine_dim(ctx, exprs.count))
        irc_parse_error(p, level, "the levels must come in the order in which they were declared");
      irc_expect(p, "=");
    }
    IRC_PUSH(&ctx->scratch, &exprs, irc_parse_affine(p, parse_variable, &dims));
    irc_expect(p, ":");
    IRC_PUSH(&ctx->scratch, &format->levels, parse_level_type(p));
    if (misplaced(format)) irc_parse_error(p, level, "%s", misplaced(format));
  }

  if (!format->rank || exprs.count < format->rank)
    irc_parse_error(p, start, "a map needs a dimension, and at least as many levels as dimensions");
  format->map = irc_map_attr(ctx, format->rank, symbol_count, exprs);
}

static int64_t parse_width(IrcParser *p) {
  const char *start = p->at;
  int64_t width = irc_parse_int(p);
  if (width != 0 && width != 8 && width != 16 && width != 32 && width != 64)
    irc_parse_error(p, start, "a width must be 0, 8, 16, 32 or 64");
  return width;
}

static const IrcAttr *parse_value(IrcParser *p, bool must_be_zero) {
  const char *start = p->at;
  const IrcAttr *value = irc_parse_attr(p);
  IrcAttrs numbers = value->type && irc_is_complex(value->type) && value->def ? value->items : IRC_ATTRS(value);
  for (size_t i = 0; i < numbers.count; i++) {
    const IrcAttr *number = numbers.items[i];
    if (number->kind != IRC_ATTR_INTEGER && number->kind != IRC_ATTR_FLOAT)
      irc_parse_error(p, start, "expected a number");
    bool is_zero =
        number->kind == IRC_ATTR_FLOAT ? irc_attr_double(number) == 0 : irc_int_is_zero(irc_attr_bits(number));
    if (must_be_zero && !is_zero) irc_parse_error(p, start, "the implicit value must be zero");
  }
  return value;
}

const IrcAttr *irc_parse_sparse_tensor_encoding_body(IrcParser *p) {
  enum { MAP, POSITION_WIDTH, COORDINATE_WIDTH, EXPLICIT_VALUE, IMPLICIT_VALUE };
  static const char *const keys[] = {"map", "posWidth", "crdWidth", "explicitVal", "implicitVal"};

  const char *start = p->at;
  IrcSparseFormat format = {0};
  irc_expect(p, "<");
  irc_expect(p, "{");
  while (!irc_looking_at(p, "}")) {
    const char *field = p->at;
    size_t key = parse_one_of(p, keys, IRC_COUNT(keys), "map, posWidth, crdWidth, explicitVal or implicitVal");
    irc_expect(p, "=");
    if (key == MAP && format.map) irc_parse_error(p, field, "the map is given twice");
    switch (key) {
      case MAP: parse_map(p, &format); break;
      case POSITION_WIDTH: format.position_width = parse_width(p); break;
      case COORDINATE_WIDTH: format.coordinate_width = parse_width(p); break;
      case EXPLICIT_VALUE: format.explicit_value = parse_value(p, false); break;
      default: format.implicit_value = parse_value(p, true);
    }
    if (!irc_accept(p, ",")) break;
  }
  irc_expect(p, "}");
  irc_expect(p, ">");

  if (!format.map) irc_parse_error(p, start, "an encoding needs a map");
  return irc_sparse_encoding(p->ctx, &format);
}

// Writing.

static void put_dimensions(IrcText *text, const IrcAttr *map, IrcInts slices) {
  for (size_t i = 0; i < map->symbol_count; i++) irc_putf(text, i ? ", s%zu" : "[s%zu", i);
  if (map->symbol_count) irc_put_char(text, ']');

  for (size_t dim = 0; dim < map->dim_count; dim++) {
    irc_putf(text, dim ? ", d%zu" : "(d%zu", dim);
    if (!slices.count) continue;
    irc_put(text, " : #sparse_tensor<slice(");
    irc_put_sizes(text, (IrcInts){slices.items + dim * IRC_SLICE_FIELDS, IRC_SLICE_FIELDS, 0});
    irc_put(text, ")>");
  }
  irc_put_char(text, ')');
}

static void put_level_type(IrcText *text, IrcSparseLevel level) {
  irc_put(text, KINDS[level.kind]);
  if (level.kind == IRC_STRUCTURED_LEVEL) irc_putf(text, "[%lld, %lld]", (long long)level.n, (long long)level.m);

  const char *separator = "(";
  for (size_t i = 0; i < IRC_COUNT(PROPERTIES); i++) {
    if (!(level.properties >> i & 1)) continue;
    irc_putf(text, "%s%s", separator, PROPERTIES[i]);
    separator = ", ";
  }
  if (level.properties) irc_put_char(text, ')');
}

static void put_width(IrcText *text, const char *key, int64_t width) {
  if (width) irc_putf(text, ", %s = %d", key, (int)width);
}

static void put_value(IrcText *text, const char *key, const IrcAttr *value) {
  if (value->kind == IRC_ATTR_UNIT) return;
  irc_putf(text, ", %s = ", key);
  irc_put_attr(text, value);
}

void irc_put_sparse_tensor_encoding_body(IrcText *text, const IrcAttr *attr) {
  const IrcAttr *map = attr->items.items[IRC_ENCODING_MAP];
  irc_put(text, "<{ map = ");
  put_dimensions(text, map, irc_encoded_slices(attr));
  for (size_t l = 0; l < map->exprs.count; l++) {
    irc_put(text, l ? ", " : " -> (");
    irc_put_affine(text, map->exprs.items[l], NULL, NULL);
    irc_put(text, " : ");
    put_level_type(text, irc_encoded_level(attr, l));
  }
  irc_put_char(text, ')');

  put_width(text, "posWidth", irc_attr_ints(attr).items[IRC_ENCODING_POSITION_WIDTH]);
  put_width(text, "crdWidth", irc_attr_ints(attr).items[IRC_ENCODING_COORDINATE_WIDTH]);
  put_value(text, "explicitVal", attr->items.items[IRC_ENCODING_EXPLICIT_VALUE]);
  put_value(text, "implicitVal", attr->items.items[IRC_ENCODING_IMPLICIT_VALUE]);
  irc_put(text, " }>");
}
