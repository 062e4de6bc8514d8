#include "compiler/ir/affine.h"
#include "compiler/ir/spelling.h"
#include "compiler/text/parser.h"

IrcTypes irc_parse_types(IrcParser *p) {
  IrcTypes types = {0};
  do IRC_PUSH(&p->ctx->scratch, &types, irc_parse_type(p));
  while (irc_accept(p, ","));
  return types;
}

static IrcTypes parse_enclosed_types(IrcParser *p, const char *open, const char *close) {
  IrcTypes types = {0};
  irc_expect(p, open);
  while (irc_list_continues(p, types.count, close)) IRC_PUSH(&p->ctx->scratch, &types, irc_parse_type(p));
  return types;
}

IrcTypes irc_parse_result_types(IrcParser *p) {
  if (*p->at == '(') return parse_enclosed_types(p, "(", ")");
  IrcTypes types = {0};
  IRC_PUSH(&p->ctx->scratch, &types, irc_parse_type(p));
  return types;
}

const IrcType *irc_parse_function_type(IrcParser *p) {
  const char *start = p->at;
  const IrcType *type = irc_parse_type(p);
  if (!irc_is_function(type)) irc_parse_error(p, start, "expected a function type");
  return type;
}

// Always decimal: 0xf32 is a size, an x and a type.
static int64_t parse_size(IrcParser *p) {
  const char *end = p->at;
  int64_t size = 0;
  if (irc_accept(p, "?")) return IRC_DYNAMIC;
  if (!irc_is_digit(*end)) irc_expected(p, "a size");
  for (; irc_is_digit(*end); end++)
    if (!irc_checked_mul(size, 10, &size) || !irc_checked_add(size, *end - '0', &size))
      irc_parse_error(p, p->at, "this size is too large");
  irc_advance(p, end);
  return size;
}

static void expect_x(IrcParser *p) {
  if (*p->at != 'x') irc_expected(p, "'x' after a dimension");
  irc_advance(p, p->at + 1);
}

int64_t irc_parse_dimension(IrcParser *p) {
  int64_t size = parse_size(p);
  expect_x(p);
  return size;
}

static void parse_shape(IrcParser *p, IrcType *type) {
  bool is_vector = irc_is_vector(type);
  if (!is_vector && irc_accept(p, "*")) {
    type->is_unranked = true;
    expect_x(p);
    return;
  }
  while (irc_is_digit(*p->at) || *p->at == '?' || (is_vector && *p->at == '[')) {
    const char *start = p->at;
    bool is_scalable = irc_accept(p, "[");
    if (type->shape.count >= (is_scalable ? 64 : IRC_MAX_RANK))
      irc_parse_error(p, start, "the rank is above the limit of %zu", type->shape.count);
    if (is_scalable) type->scalable |= UINT64_C(1) << type->shape.count;
    IRC_PUSH(&p->ctx->scratch, &type->shape, parse_size(p));
    if (is_vector && IRC_LAST(type->shape) <= 0)
      irc_parse_error(p, start, "a vector's sizes must be positive constants");
    if (is_scalable) irc_expect(p, "]");
    expect_x(p);
  }
}

static bool can_be_element(const IrcType *element, IrcTypeKind container) {
  if (irc_is_number(element) || element->kind == IRC_TYPE_DIALECT || element->kind == IRC_TYPE_OPAQUE) return true;
  if (irc_is_complex(element) || irc_is_vector(element)) return container != IRC_TYPE_VECTOR;
  return irc_is_memref(element) && container == IRC_TYPE_MEMREF;
}

static void parse_layout_and_space(IrcParser *p, IrcType *type) {
  while (irc_accept(p, ",")) {
    const char *start = p->at;
    const IrcAttr *attr = irc_parse_attr(p);
    bool is_map = attr->kind == IRC_ATTR_AFFINE_MAP;
    if (type->space) irc_parse_error(p, start, "the memory space must come last in a memref type");
    if (is_map || attr->kind == IRC_ATTR_STRIDED) {
      size_t rank = is_map ? attr->dim_count : irc_attr_ints(attr).count;
      if (type->is_unranked) irc_parse_error(p, start, "an unranked memref has no layout");
      if (rank != type->shape.count)
        irc_parse_error(p, start, "the layout has rank %zu, but the memref has rank %zu", rank, type->shape.count);
      type->layout = is_map && irc_map_is_identity(attr) ? NULL : attr;
    } else if (attr->kind == IRC_ATTR_INTEGER || attr->kind == IRC_ATTR_STRING || attr->kind == IRC_ATTR_DICTIONARY ||
               attr->kind == IRC_ATTR_OPAQUE) {
      type->space = attr;
    } else {
      irc_parse_error(p, start, "expected a layout or a memory space");
    }
  }
  if (irc_attr_is(type->space, IRC_ATTR_INTEGER) && irc_int_is_zero(irc_attr_bits(type->space))) type->space = NULL;
}

static const IrcType *parse_shaped(IrcParser *p, IrcTypeKind kind) {
  IrcType type = {.kind = kind};
  irc_expect(p, "<");
  parse_shape(p, &type);
  const char *element = p->at;
  type.element = irc_parse_type(p);
  if (!can_be_element(type.element, kind))
    irc_parse_error(p, element, "%s cannot be the element type here", irc_type_text(p->ctx, type.element));
  if (kind == IRC_TYPE_MEMREF) parse_layout_and_space(p, &type);
  if (irc_is_ranked_tensor(&type) && irc_accept(p, ",")) type.space = irc_parse_attr(p);
  irc_expect(p, ">");
  return irc_intern_type(p->ctx, &type);
}

static const IrcType *parse_complex(IrcParser *p) {
  irc_expect(p, "<");
  const char *start = p->at;
  const IrcType *element = irc_parse_type(p);
  if (!irc_is_integer(element) && !irc_is_float(element))
    irc_parse_error(p, start, "a complex type needs a float or integer element");
  irc_expect(p, ">");
  return irc_complex_type(p->ctx, element);
}

// i32, si8 or ui64; null for any other name.
static const IrcType *integer_type_named(IrcParser *p, IrcStr name) {
  IrcSignedness signedness = name.data[0] == 's' ? IRC_SIGNED : name.data[0] == 'u' ? IRC_UNSIGNED : IRC_SIGNLESS;
  size_t at = signedness != IRC_SIGNLESS, width = 0;
  if (name.length < at + 2 || name.data[at++] != 'i') return NULL;
  for (; at < name.length; at++) {
    if (!irc_is_digit(name.data[at])) return NULL;
    width = width * 10 + (size_t)(name.data[at] - '0');
    if (width > IRC_MAX_INTEGER_WIDTH)
      irc_parse_error(p, name.data, "an integer's width is limited to %d bits", IRC_MAX_INTEGER_WIDTH);
  }
  if (!signedness) return irc_integer_type(p->ctx, (uint32_t)width);
  return irc_intern_type(p->ctx,
                         &(IrcType){.kind = IRC_TYPE_INTEGER, .width = (uint32_t)width, .signedness = signedness});
}

static const IrcType *scalar_type_named(IrcParser *p, IrcStr name) {
  const IrcType *integer = integer_type_named(p, name);
  if (integer) return integer;
  if (irc_str_is(name, "index")) return p->ctx->index;
  if (irc_str_is(name, "none")) return irc_intern_type(p->ctx, &(IrcType){.kind = IRC_TYPE_NONE});
  for (const IrcFloatFormat *format = irc_float_formats; format->name; format++)
    if (irc_str_is(name, format->name)) return irc_float_type(p->ctx, format);
  return NULL;
}

const IrcType *irc_parse_type_members(IrcParser *p, const IrcTypeDef *def) {
  if (def->parse) return def->parse(p);
  const char *start = p->at;
  IrcTypes members = def->member_count ? parse_enclosed_types(p, "<", ">") : IRC_NO_TYPES;
  if (members.count != def->member_count)
    irc_parse_error(p, start, "!%s needs %zu type in its brackets", def->name, def->member_count);
  return irc_dialect_type(p->ctx, def, members);
}

const void *irc_resolve_alias(IrcParser *p, const char *at, IrcStr name) {
  const IrcNameEntry *alias = irc_names_find(&p->aliases, name);
  if (!alias) irc_parse_error(p, at, "undefined alias '%.*s'", IRC_STR_ARGS(name));
  return alias->value;
}

IrcStr irc_parse_opaque(IrcParser *p, IrcStr name) {
  const char *at = name.data + name.length, *end = *at == '<' ? irc_scan_balanced(p, at) : at;
  IrcText text = irc_text(p->ctx->heap);
  irc_put_str(&text, name);
  while (at < end) {
    const char *start = at++;
    const IrcNameEntry *alias = NULL;
    if (*start == '"') {
      while (at < end && *at++ != '"') at += at[-1] == '\\';
    } else if (*start == '#' || *start == '!') {
      while (irc_is_word_char(*at) || *at == '.' || *at == '$') at++;
      alias = irc_names_find(&p->aliases, (IrcStr){start, (size_t)(at - start)});
    }
    if (!alias) irc_put_str(&text, (IrcStr){start, (size_t)(at - start)});
    else if (*start == '#') irc_put_attr(&text, alias->value);
    else irc_put_type(&text, alias->value);
    if (alias && text.length > IRC_MAX_EXPANSION)
      irc_parse_error(p, start, "with its aliases written out, this is longer than the limit of %d bytes",
                      IRC_MAX_EXPANSION);
  }
  irc_advance(p, end);
  return irc_text_finish(&text, &p->ctx->scratch);
}

static const IrcType *parse_extended(IrcParser *p) {
  IrcStr name = irc_parse_sigil_name(p, '!', "a type");
  if (!memchr(name.data, '.', name.length) && name.data[name.length] != '<')
    return irc_resolve_alias(p, name.data, name);
  for (const IrcTypeDef *const *def = p->ctx->registry->types; *def; def++)
    if (irc_str_is(irc_str_from(name, 1), (*def)->name)) return irc_parse_type_members(p, *def);
  return irc_intern_type(p->ctx, &(IrcType){.kind = IRC_TYPE_OPAQUE, .text = irc_parse_opaque(p, name)});
}

static const IrcType *parse_compound(IrcParser *p) {
  if (*p->at == '!') return parse_extended(p);
  if (*p->at == '(') {
    IrcTypes inputs = parse_enclosed_types(p, "(", ")");
    irc_expect(p, "->");
    return irc_function_type(p->ctx, inputs, irc_parse_result_types(p));
  }
  if (irc_accept(p, "memref")) return parse_shaped(p, IRC_TYPE_MEMREF);
  if (irc_accept(p, "tensor")) return parse_shaped(p, IRC_TYPE_TENSOR);
  if (irc_accept(p, "vector")) return parse_shaped(p, IRC_TYPE_VECTOR);
  if (irc_accept(p, "complex")) return parse_complex(p);
  if (irc_accept(p, "tuple")) return irc_tuple_type(p->ctx, parse_enclosed_types(p, "<", ">"));
  return NULL;
}

const IrcType *irc_parse_optional_type(IrcParser *p) {
  IrcStr name = irc_peek_identifier(p);
  const char *after = name.data + name.length;
  const IrcType *type = name.length && *after != '<' ? scalar_type_named(p, name) : NULL;
  if (type) {
    irc_advance(p, after);
    return type;
  }
  irc_enter_nesting(p);
  type = parse_compound(p);
  irc_leave_nesting(p, type ? type->extent : (IrcExtent){0});
  return type;
}

const IrcType *irc_parse_type(IrcParser *p) {
  const IrcType *type = irc_parse_optional_type(p);
  if (!type) irc_expected(p, "a type");
  return type;
}
