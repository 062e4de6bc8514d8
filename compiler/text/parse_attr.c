#include <inttypes.h>

#include "compiler/ir/dense.h"
#include "compiler/text/parser.h"

static IrcInt integer_bits(IrcParser *p, const char *start, IrcStr digits, const IrcType *type) {
  IrcArena *arena = &p->ctx->scratch;
  bool is_negative = *start == '-', must_fit_signed = type->signedness == IRC_SIGNED || irc_is_index(type);
  IrcInt bits;
  if (is_negative && type->signedness == IRC_UNSIGNED)
    irc_parse_error(p, start, "an unsigned integer cannot be negative");
  if (digits.length > IRC_MAX_COMPUTED_WIDTH)
    irc_parse_error(p, start, "this integer has more than the limit of %d digits", IRC_MAX_COMPUTED_WIDTH);
  bool fits = irc_int_parse(arena, digits, type->width, &bits);
  if (fits && is_negative) {
    bits = irc_int_negate(arena, bits);
    fits = irc_int_is_negative(bits) || irc_int_is_zero(bits);
  } else if (fits && must_fit_signed) {
    fits = !irc_int_is_negative(bits);
  }
  if (!fits) irc_parse_error(p, start, "this integer is out of range for %s", irc_type_text(p->ctx, type));
  return bits;
}

static IrcInt float_bits(IrcParser *p, const char *start, IrcStr digits, bool has_point, const IrcType *type) {
  IrcInt bits;
  if (has_point) {
    double magnitude = irc_read_decimal(&p->ctx->scratch, digits);
    return irc_float_from_double(&p->ctx->scratch, type->format, *start == '-' ? -magnitude : magnitude, 0);
  }
  if (!irc_str_starts_with(digits, "0x"))
    irc_parse_error(p, start, "a float needs a decimal point, or its bits in hexadecimal");
  if (*start == '-') irc_parse_error(p, start, "a float's bits in hexadecimal cannot have a minus sign");
  if (!irc_int_parse(&p->ctx->scratch, digits, type->width, &bits))
    irc_parse_error(p, start, "%s does not have this many bits", type->format->name);
  return bits;
}

static IrcStr parse_digits(IrcParser *p, bool *has_point) {
  irc_accept(p, "-");
  const char *start = p->at, *end = irc_scan_number(start, has_point);
  if (end == start) irc_expected(p, "a number");
  irc_advance(p, end);
  return (IrcStr){start, (size_t)(end - start)};
}

static IrcInt number_bits(IrcParser *p, const char *start, IrcStr digits, bool has_point, const IrcType *type) {
  if (irc_is_float(type)) return float_bits(p, start, digits, has_point, type);
  if (has_point || !irc_is_integer_or_index(type))
    irc_parse_error(p, start, "%s cannot have the type %s", has_point ? "a float" : "an integer",
                    irc_type_text(p->ctx, type));
  return integer_bits(p, start, digits, type);
}

IrcInt irc_parse_number(IrcParser *p, const IrcType *type) {
  const char *start = p->at;
  bool has_point;
  if (irc_is_integer(type) && type->width == 1 && (irc_accept(p, "true") || irc_accept(p, "false")))
    return irc_int(NULL, 1, *start == 't');
  IrcStr digits = parse_digits(p, &has_point);
  return number_bits(p, start, digits, has_point, type);
}

static const IrcAttr *parse_number_attr(IrcParser *p, const IrcType *type) {
  const char *start = p->at;
  bool has_point;
  IrcStr digits = parse_digits(p, &has_point);
  if (!type) type = irc_accept(p, ":") ? irc_parse_type(p) : has_point ? irc_f64_type(p->ctx) : irc_i64_type(p->ctx);
  IrcInt bits = number_bits(p, start, digits, has_point, type);
  if (*start == '-' && irc_int_is_zero(bits) && !irc_is_float(type))
    irc_parse_error(p, start, "an integer has no negative zero");
  return irc_bits_attr(p->ctx, type, bits);
}

static const IrcAttr *parse_array(IrcParser *p) {
  IrcAttrs items = {0};
  irc_expect(p, "[");
  while (irc_list_continues(p, items.count, "]")) IRC_PUSH(&p->ctx->scratch, &items, irc_parse_attr(p));
  return irc_array_attr(p->ctx, items);
}

const IrcAttr *irc_parse_dictionary(IrcParser *p) {
  IrcAttrs entries = {0};
  IrcTable seen = {.arena = &p->ctx->scratch};
  irc_expect(p, "{");
  while (irc_list_continues(p, entries.count, "}")) {
    const char *start = p->at;
    const IrcAttr *name = irc_string_attr(p->ctx, irc_parse_name(p, "an attribute's name"));
    if (!name->bytes.length) irc_parse_error(p, start, "an attribute's name cannot be empty");
    if (irc_map_get(&seen, name)) irc_parse_error(p, start, "duplicate attribute '%s'", name->bytes.data);
    irc_map_put(&seen, name, name);
    IRC_PUSH(&p->ctx->scratch, &entries, name);
    IRC_PUSH(&p->ctx->scratch, &entries, irc_accept(p, "=") ? irc_parse_attr(p) : irc_unit_attr(p->ctx));
  }
  return irc_dictionary_attr(p->ctx, entries);
}

const IrcAttr *irc_parse_symbol_name(IrcParser *p) {
  if (*p->at != '@') irc_expected(p, "a symbol, such as @name");
  p->at++;
  return irc_string_attr(p->ctx, irc_parse_name(p, "a symbol's name"));
}

static const IrcAttr *parse_symbol(IrcParser *p) {
  IrcAttr symbol = {.kind = IRC_ATTR_SYMBOL};
  do IRC_PUSH(&p->ctx->scratch, &symbol.items, irc_parse_symbol_name(p));
  while (irc_accept(p, "::"));
  return irc_intern_attr(p->ctx, &symbol);
}

static const IrcAttr *with_optional_type(IrcParser *p, IrcAttrKind kind, IrcStr bytes, bool may_have_type) {
  const IrcType *type = may_have_type && irc_accept(p, ":") ? irc_parse_type(p) : NULL;
  return irc_intern_attr(p->ctx, &(IrcAttr){.kind = kind, .bytes = bytes, .type = type});
}

static const IrcAttr *parse_extended(IrcParser *p, bool may_have_type) {
  IrcStr name = irc_parse_sigil_name(p, '#', "an attribute");
  if (!memchr(name.data, '.', name.length) && name.data[name.length] != '<')
    return irc_resolve_alias(p, name.data, name);
  for (const IrcDialectAttrDef *const *def = p->ctx->registry->attrs; *def; def++)
    if (irc_str_is(irc_str_from(name, 1), (*def)->name)) return irc_parse_dialect_attr(p, *def);
  return with_optional_type(p, IRC_ATTR_OPAQUE, irc_parse_opaque(p, name), may_have_type);
}

static const IrcAttr *parse_dense_array(IrcParser *p) {
  const char *start = p->at;
  const IrcType *element = irc_parse_type(p);
  IrcInts values = {0};
  if (!irc_is_number(element) || irc_is_index(element) || element->width > 64 ||
      (element->width % 8 && element->width != 1))
    irc_parse_error(p, start, "an array's element must be i1, or an integer or float of 1 to 8 whole bytes");
  for (const char *separator = ":"; irc_accept(p, separator); separator = ",") {
    if (irc_is_i1(element) && !irc_peek_identifier(p).length) irc_expected(p, "true or false");
    IrcInt bits = irc_parse_number(p, element);
    IRC_PUSH(&p->ctx->scratch, &values, element->width == 1 ? (int64_t)bits.low : irc_int_signed(bits));
  }
  return irc_dense_array_attr(p->ctx, element, values);
}

static int64_t parse_stride(IrcParser *p) { return irc_accept(p, "?") ? IRC_DYNAMIC : irc_parse_int(p); }

static const IrcAttr *parse_strided(IrcParser *p) {
  IrcInts strides = {0};
  irc_expect(p, "[");
  while (irc_list_continues(p, strides.count, "]")) IRC_PUSH(&p->ctx->scratch, &strides, parse_stride(p));
  if (!irc_accept(p, ",")) return irc_strided_attr(p->ctx, strides, 0);
  irc_expect(p, "offset");
  irc_expect(p, ":");
  return irc_strided_attr(p->ctx, strides, parse_stride(p));
}

static const IrcAttr *parse_affine(IrcParser *p, IrcAttrKind kind, const char *what) {
  const char *start = p->at;
  const IrcAttr *attr = irc_parse_map_or_set(p);
  if (attr->kind != kind) irc_parse_error(p, start, "expected %s", what);
  return attr;
}

static const IrcAttr *parse_map(IrcParser *p) {
  return parse_affine(p, IRC_ATTR_AFFINE_MAP, "an affine map, with '->'");
}
static const IrcAttr *parse_set(IrcParser *p) {
  return parse_affine(p, IRC_ATTR_AFFINE_SET, "an affine set, with ':'");
}

static const IrcAttr *parse_distinct(IrcParser *p) {
  const char *start = p->at;
  if (!irc_is_digit(*start)) irc_expected(p, "the number of a distinct attribute");
  uint64_t id = irc_parse_number(p, irc_i64_type(p->ctx)).low;
  irc_expect(p, "]");
  irc_expect(p, "<");
  const IrcAttr *inner = *p->at == '>' ? irc_unit_attr(p->ctx) : irc_parse_attr(p);
  // Numbers can share the table of aliases, whose names all start with a sigil.
  IrcNameEntry *first = irc_names_entry(&p->aliases, irc_str(irc_format(&p->file_arena, "%" PRIu64, id)));
  if (first->value && first->value != inner)
    irc_parse_error(p, start, "this distinct attribute held %s before", irc_attr_text(p->ctx, first->value));
  first->value = (void *)inner;
  IrcAttr distinct = {.kind = IRC_ATTR_DISTINCT, .number = (int64_t)id, .items = IRC_ATTRS(inner)};
  return irc_intern_attr(p->ctx, &distinct);
}

static const IrcAttr *parse_keyword_attr(IrcParser *p, const IrcType *type) {
  static const struct {
    const char *keyword, *open, *close;
    const IrcAttr *(*parse)(IrcParser *p);
  } enclosed[] = {
      {"affine_map", "<", ">", parse_map},    {"affine_set", "<", ">", parse_set},
      {"array", "<", ">", parse_dense_array}, {"strided", "<", ">", parse_strided},
      {"distinct", "[", ">", parse_distinct}, {"loc", "(", ")", irc_parse_location},
  };
  for (size_t i = 0; i < IRC_COUNT(enclosed); i++) {
    if (!irc_accept(p, enclosed[i].keyword)) continue;
    irc_expect(p, enclosed[i].open);
    const IrcAttr *attr = enclosed[i].parse(p);
    irc_expect(p, enclosed[i].close);
    return attr;
  }
  if (irc_accept(p, "true")) return irc_bool_attr(p->ctx, true);
  if (irc_accept(p, "false")) return irc_bool_attr(p->ctx, false);
  if (irc_accept(p, "unit")) return irc_unit_attr(p->ctx);
  if (irc_accept(p, "dense")) return irc_parse_dense(p, type);
  if (irc_accept(p, "sparse")) return irc_parse_sparse(p, type);
  if (irc_accept(p, "dense_resource")) return irc_parse_resource(p, type);
  if (irc_looking_at(p, "opaque")) irc_parse_error(p, p->at, "%s", irc_elided_message);
  const IrcType *held = irc_parse_optional_type(p);
  if (!held) irc_expected(p, "an attribute");
  return irc_type_attr(p->ctx, held);
}

static const IrcAttr *parse_any(IrcParser *p, const IrcType *type) {
  switch (*p->at) {
    case '"': return with_optional_type(p, IRC_ATTR_STRING, irc_parse_string(p), !type);
    case '[': return parse_array(p);
    case '{': return irc_parse_dictionary(p);
    case '@': return parse_symbol(p);
    case '#': return parse_extended(p, !type);
    default: return *p->at == '-' || irc_is_digit(*p->at) ? parse_number_attr(p, type) : parse_keyword_attr(p, type);
  }
}

const IrcAttr *irc_parse_attr_of_type(IrcParser *p, const IrcType *type) {
  irc_enter_nesting(p);
  const IrcAttr *attr = parse_any(p, type);
  irc_leave_nesting(p, attr->extent);
  return attr;
}

const IrcAttr *irc_parse_attr(IrcParser *p) { return irc_parse_attr_of_type(p, NULL); }
