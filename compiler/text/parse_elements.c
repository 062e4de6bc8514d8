// Dense, sparse and resource constants. Their type follows them, so the parser skips ahead for it and comes
// back, and each element goes straight to its bytes.
#include "compiler/ir/dense.h"
#include "compiler/text/parser.h"

// Leaves the parser inside the `<`, and *after where the whole attribute ends.
static const IrcType *read_type_ahead(IrcParser *p, const IrcType *type, const char **after) {
  const char *open = p->at;
  if (*open != '<') irc_expected(p, "'<'");
  irc_advance(p, irc_scan_balanced(p, open));
  const char *start = p->at;
  if (!type) irc_expect(p, ":");
  if (!type) type = irc_parse_type(p);
  if (!irc_has_static_shape(type) || irc_element_count(type) == IRC_DYNAMIC)
    irc_parse_error(p, start, "these elements need a type with a static shape, but have %s",
                    irc_type_text(p->ctx, type));
  *after = p->at;
  irc_advance(p, open + 1);
  return type;
}

// Without branches, which would be mispredicted on half the digits.
static bool decode_hex(const unsigned char *digits, char *bytes, size_t size) {
  // One more than each digit's value, so that zero is any other character.
  static const unsigned char values[256] = {['0'] = 1, 2,  3,  4,  5,  6,          7,  8,  9,  10, ['A'] = 11,
                                            12,        13, 14, 15, 16, ['a'] = 11, 12, 13, 14, 15, 16};
  unsigned seen = 0;
  for (size_t i = 0; i < size; i++) {
    unsigned high = values[digits[2 * i]] - 1u, low = values[digits[2 * i + 1]] - 1u;
    seen |= high | low;
    bytes[i] = (char)(high << 4 | low);
  }
  return seen < 16;
}

IrcStr irc_parse_hex(IrcParser *p) {
  const char *start = p->at;
  IrcStr digits = irc_parse_string(p);
  bool is_valid = irc_str_starts_with(digits, "0x") && digits.length % 2 == 0;
  size_t size = is_valid ? digits.length / 2 - 1 : 0;
  char *bytes = irc_arena_take(&p->ctx->arena, size + 1);
  bytes[size] = '\0';
  is_valid = is_valid && decode_hex((const unsigned char *)digits.data + 2, bytes, size);
  if (!is_valid) irc_parse_error(p, start, "expected a string of 0x and pairs of hexadecimal digits");
  return (IrcStr){bytes, size};
}

static const IrcAttr *parse_hex_elements(IrcParser *p, const IrcType *type) {
  const char *start = p->at;
  IrcStr bytes = irc_parse_hex(p);
  const IrcAttr *dense = irc_raw_dense_attr(p->ctx, type, bytes);
  if (!dense) irc_parse_error(p, start, "%zu bytes do not fill %s", bytes.length, irc_type_text(p->ctx, type));
  return dense;
}

typedef struct {
  const IrcType *element;
  IrcText bytes;
  IrcAttrs strings;  // For elements that are not numbers.
  IrcInts shape;     // As far as the brackets have shown it; IRC_DYNAMIC for a dimension still open.
  bool has_elements;
} Literal;

static void parse_element(IrcParser *p, Literal *literal) {
  const IrcType *number = irc_number_type(literal->element);
  literal->has_elements = true;
  if (!irc_is_number(number)) {
    IRC_PUSH(&p->ctx->scratch, &literal->strings, irc_string_attr(p->ctx, irc_parse_string(p)));
    return;
  }
  bool is_pair = irc_is_complex(literal->element);
  size_t size = irc_number_bytes(number);
  for (size_t part = 0; part <= is_pair; part++) {
    if (is_pair) irc_expect(p, part ? "," : "(");
    if (literal->bytes.length > IRC_MAX_CONSTANT_BYTES)
      irc_parse_error(p, p->at, "this constant is larger than the limit of %d bytes", IRC_MAX_CONSTANT_BYTES);
    IrcArenaMark mark = irc_arena_mark(&p->ctx->scratch);
    irc_put_repeated(&literal->bytes, 0, size);
    irc_int_to_bytes(irc_parse_number(p, number), literal->bytes.data + literal->bytes.length - size);
    irc_arena_release(&p->ctx->scratch, mark);
  }
  if (is_pair) irc_expect(p, ")");
}

static void parse_nested(IrcParser *p, Literal *literal, size_t dim) {
  const char *start = p->at;
  bool is_list = irc_accept(p, "[");
  if (is_list && dim == IRC_MAX_RANK) irc_parse_error(p, start, "the rank is above the limit of %d", IRC_MAX_RANK);
  if (is_list && dim == literal->shape.count && !literal->has_elements)
    IRC_PUSH(&p->ctx->scratch, &literal->shape, IRC_DYNAMIC);
  if (is_list != (dim < literal->shape.count))
    irc_parse_error(p, start, "these elements are not all nested equally deep");
  if (!is_list) {
    parse_element(p, literal);
    return;
  }
  size_t count = 0;
  for (; irc_list_continues(p, count, "]"); count++) parse_nested(p, literal, dim + 1);
  if (!irc_sizes_are_compatible(literal->shape.items[dim], (int64_t)count))
    irc_parse_error(p, start, "this list is not as long as those before it");
  literal->shape.items[dim] = (int64_t)count;
}

static Literal parse_literal(IrcParser *p, const IrcType *element) {
  Literal literal = {.element = element, .bytes = irc_text(p->ctx->heap)};
  parse_nested(p, &literal, 0);
  return literal;
}

static const IrcAttr *finish_literal(IrcParser *p, Literal *literal, const IrcType *type) {
  IrcAttrs strings = literal->strings;
  if (!strings.count) return irc_dense_attr(p->ctx, type, irc_text_finish(&literal->bytes, &p->ctx->arena));
  return irc_intern_attr(
      p->ctx, &(IrcAttr){.kind = IRC_ATTR_DENSE, .type = type, .items = strings, .number = strings.count == 1});
}

// Parentheses are meant for complex numbers, but MLIR lets them group others too, and gives them no meaning.
static const IrcAttr *parse_parenthesized(IrcParser *p, const IrcType *type) {
  const char *start = p->at;
  Literal literal = {.element = type->element, .bytes = irc_text(p->ctx->heap)};
  int64_t count = 0;
  for (size_t depth = 0; !count || depth; count++) {
    if (count) irc_expect(p, ",");
    while (irc_accept(p, "(")) depth++;
    parse_element(p, &literal);
    while (depth && irc_accept(p, ")")) depth--;
  }
  if (count != irc_element_count(type))
    irc_parse_error(p, start, "%lld elements do not fill %s", (long long)count, irc_type_text(p->ctx, type));
  return finish_literal(p, &literal, type);
}

static const IrcAttr *parse_elements(IrcParser *p, const IrcType *type) {
  const char *start = p->at;
  if (*start == '"' && irc_is_number(irc_number_type(type->element))) return parse_hex_elements(p, type);
  if (*start == '(' && irc_is_number(type->element)) return parse_parenthesized(p, type);
  if (*start == '>' && !irc_element_count(type)) return irc_dense_attr(p->ctx, type, irc_str(""));
  Literal literal = parse_literal(p, type->element);
  if (literal.shape.count && !irc_ints_equal(literal.shape, type->shape))
    irc_parse_error(p, start, "these elements have the shape of %s, but the type is %s",
                    irc_type_text(p->ctx, irc_tensor_type(p->ctx, literal.shape, type->element)),
                    irc_type_text(p->ctx, type));
  return finish_literal(p, &literal, type);
}

const IrcAttr *irc_parse_dense(IrcParser *p, const IrcType *type) {
  const char *after;
  const IrcAttr *dense = parse_elements(p, read_type_ahead(p, type, &after));
  irc_expect(p, ">");
  p->at = after;
  return dense;
}

static void check_sparse_indices(IrcParser *p, const char *start, const IrcAttr *indices, const IrcType *type) {
  IrcInts shape = indices->type->shape, positions = irc_dense_ints(&p->ctx->scratch, indices);
  size_t rank = irc_type_rank(type);
  if (shape.count == 2 ? shape.items[1] != (int64_t)rank : shape.count != 1 || rank != 1)
    irc_parse_error(p, start, "each sparse index needs %zu coordinates", rank);
  for (size_t i = 0; rank && i < positions.count; i++)
    if (positions.items[i] < 0 || positions.items[i] >= type->shape.items[i % rank])
      irc_parse_error(p, start, "a sparse index is outside %s", irc_type_text(p->ctx, type));
}

const IrcAttr *irc_parse_sparse(IrcParser *p, const IrcType *type) {
  const char *after;
  type = read_type_ahead(p, type, &after);
  const char *start = p->at;
  bool is_empty = *start == '>';
  Literal literal = is_empty ? (Literal){.bytes = irc_text(p->ctx->heap)} : parse_literal(p, irc_i64_type(p->ctx));
  IrcInts shape = literal.shape.count ? literal.shape : IRC_INTS(!is_empty, (int64_t)irc_type_rank(type));
  const IrcAttr *indices = finish_literal(p, &literal, irc_tensor_type(p->ctx, shape, irc_i64_type(p->ctx)));
  check_sparse_indices(p, start, indices, type);
  if (!is_empty) irc_expect(p, ",");
  const IrcAttr *values = parse_elements(p, irc_tensor_type(p->ctx, IRC_INTS(shape.items[0]), type->element));
  irc_expect(p, ">");
  p->at = after;
  p->ctx->has_indirect_elements = true;
  IrcAttr sparse = {.kind = IRC_ATTR_SPARSE, .type = type, .items = IRC_ATTRS(indices, values)};
  sparse.number = !is_empty && !literal.shape.count && irc_type_rank(type);
  return irc_intern_attr(p->ctx, &sparse);
}

const IrcAttr *irc_parse_resource(IrcParser *p, const IrcType *type) {
  const char *after;
  type = read_type_ahead(p, type, &after);
  IrcStr name = irc_parse_name(p, "a resource's name");
  irc_expect(p, ">");
  p->at = after;
  p->ctx->has_indirect_elements = true;
  return irc_intern_attr(p->ctx, &(IrcAttr){.kind = IRC_ATTR_RESOURCE, .type = type, .bytes = name});
}
