// The constraints, relations and attribute kinds that builtin.ops declares.
#include "compiler/dialect/builtin_ops.h"
#include "compiler/text/parser.h"
#include "compiler/text/printer.h"

bool irc_is_any(const IrcType *type) { return type != NULL; }
bool irc_is_int_like(const IrcType *type) { return irc_is_signless_or_index(irc_scalar_of(type)); }
bool irc_is_fixed_int_like(const IrcType *type) { return irc_is_signless(irc_scalar_of(type)); }
bool irc_is_bool_like(const IrcType *type) { return irc_is_i1(irc_scalar_of(type)); }
bool irc_is_float_like(const IrcType *type) { return irc_is_float(irc_scalar_of(type)); }

const IrcType *irc_derive_same(IrcContext *ctx, const IrcType *source) {
  (void)ctx;
  return source;
}

const IrcType *irc_derive_element_of(IrcContext *ctx, const IrcType *source) {
  (void)ctx;
  return source->element;
}

const IrcType *irc_derive_bools_like(IrcContext *ctx, const IrcType *source) {
  return irc_with_element(ctx, source, irc_i1_type(ctx));
}

static bool has_width(const IrcAttr *attr, IrcAttrKind kind, uint32_t width) {
  return attr->kind == kind && irc_is_signless(attr->type) && attr->type->width == width;
}

bool irc_is_any_attr(const IrcAttr *attr) { return attr != NULL; }
bool irc_is_unit_attr(const IrcAttr *attr) { return attr->kind == IRC_ATTR_UNIT; }
bool irc_is_bool_attr(const IrcAttr *attr) { return has_width(attr, IRC_ATTR_INTEGER, 1); }
bool irc_is_i32_attr(const IrcAttr *attr) { return has_width(attr, IRC_ATTR_INTEGER, 32); }
bool irc_is_i64_attr(const IrcAttr *attr) { return has_width(attr, IRC_ATTR_INTEGER, 64); }
bool irc_is_index_attr(const IrcAttr *attr) { return attr->kind == IRC_ATTR_INTEGER && irc_is_index(attr->type); }
bool irc_is_string_attr(const IrcAttr *attr) { return attr->kind == IRC_ATTR_STRING; }
bool irc_is_symbol_name_attr(const IrcAttr *attr) { return attr->kind == IRC_ATTR_STRING && !attr->type; }
bool irc_is_symbol_attr(const IrcAttr *attr) { return attr->kind == IRC_ATTR_SYMBOL && attr->items.count == 1; }
bool irc_is_type_attr(const IrcAttr *attr) { return attr->kind == IRC_ATTR_TYPE; }
bool irc_is_function_type_attr(const IrcAttr *attr) { return irc_is_type_attr(attr) && irc_is_function(attr->type); }
bool irc_is_array_attr(const IrcAttr *attr) { return attr->kind == IRC_ATTR_ARRAY; }
bool irc_is_i32_array_attr(const IrcAttr *attr) { return has_width(attr, IRC_ATTR_DENSE_ARRAY, 32); }
bool irc_is_i64_array_attr(const IrcAttr *attr) { return has_width(attr, IRC_ATTR_DENSE_ARRAY, 64); }
bool irc_is_map_attr(const IrcAttr *attr) { return attr->kind == IRC_ATTR_AFFINE_MAP; }
bool irc_is_set_attr(const IrcAttr *attr) { return attr->kind == IRC_ATTR_AFFINE_SET; }

bool irc_is_typed_attr(const IrcAttr *attr) {
  return attr->kind == IRC_ATTR_INTEGER || attr->kind == IRC_ATTR_FLOAT || irc_attr_is_elements(attr);
}

bool irc_is_alignment_attr(const IrcAttr *attr) {
  return irc_is_i64_attr(attr) && irc_attr_int(attr) > 0 && irc_int_count_ones(irc_attr_bits(attr)) == 1;
}

bool irc_is_int_elements_attr(const IrcAttr *attr) {
  return attr->kind == IRC_ATTR_DENSE && irc_is_integer_or_index(attr->type->element);
}

static bool is_dictionary(const IrcAttr *attr) { return attr->kind == IRC_ATTR_DICTIONARY; }
bool irc_is_dictionaries_attr(const IrcAttr *attr) { return irc_attr_is_array_of(attr, is_dictionary); }

// In a format, a unit attribute stands after the keyword that shows it, and has no text of its own.
const IrcAttr *irc_parse_unit_attr(IrcParser *p) { return irc_unit_attr(p->ctx); }

void irc_put_unit_attr(IrcText *text, const IrcAttr *attr) { irc_put_str(text, attr->bytes); }

const IrcAttr *irc_parse_string_attr(IrcParser *p) {
  return *p->at == '"' ? irc_string_attr(p->ctx, irc_parse_string(p)) : NULL;
}
void irc_put_string_attr(IrcText *text, const IrcAttr *attr) { irc_put_quoted(text, attr->bytes); }
const IrcAttr *irc_parse_symbol_name_attr(IrcParser *p) { return *p->at == '@' ? irc_parse_symbol_name(p) : NULL; }

void irc_put_symbol_name_attr(IrcText *text, const IrcAttr *attr) {
  irc_put_char(text, '@');
  irc_put_name(text, attr->bytes);
}

static const IrcAttr *parse_int_array(IrcParser *p, const IrcType *element) {
  IrcInts values = {0};
  if (!irc_accept(p, "[")) return NULL;
  while (irc_list_continues(p, values.count, "]"))
    IRC_PUSH(&p->ctx->scratch, &values, irc_int_signed(irc_parse_number(p, element)));
  return irc_dense_array_attr(p->ctx, element, values);
}

const IrcAttr *irc_parse_i32_array_attr(IrcParser *p) { return parse_int_array(p, irc_i32_type(p->ctx)); }
const IrcAttr *irc_parse_i64_array_attr(IrcParser *p) { return parse_int_array(p, irc_i64_type(p->ctx)); }
void irc_put_i32_array_attr(IrcText *text, const IrcAttr *attr) { irc_put_i64_array_attr(text, attr); }

void irc_put_i64_array_attr(IrcText *text, const IrcAttr *attr) {
  irc_put_char(text, '[');
  irc_put_sizes(text, irc_attr_ints(attr));
  irc_put_char(text, ']');
}
