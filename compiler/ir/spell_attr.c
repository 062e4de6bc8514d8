#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "compiler/ir/dense.h"
#include "compiler/ir/op_def.h"
#include "compiler/ir/spelling.h"

// More are written in hexadecimal, as MLIR does.
enum { MOST_ELEMENTS_LISTED = 100 };

void irc_put_hex(IrcText *text, IrcStr bytes) {
  for (size_t i = 0; i < bytes.length; i++) {
    irc_put_char(text, "0123456789ABCDEF"[(unsigned char)bytes.data[i] >> 4]);
    irc_put_char(text, "0123456789ABCDEF"[bytes.data[i] & 15]);
  }
}

void irc_put_quoted(IrcText *text, IrcStr string) {
  irc_put_char(text, '"');
  for (size_t i = 0; i < string.length; i++) {
    char c = string.data[i];
    bool is_plain = c >= ' ' && c <= '~' && c != '"' && c != '\\';
    irc_put_char(text, (char)(is_plain ? c : '\\'));
    if (!is_plain) irc_put_hex(text, (IrcStr){&c, 1});
  }
  irc_put_char(text, '"');
}

void irc_put_name(IrcText *text, IrcStr name) {
  bool is_bare = name.length && (irc_is_letter(name.data[0]) || name.data[0] == '_');
  for (size_t i = 0; i < name.length; i++)
    is_bare = is_bare && (irc_is_word_char(name.data[i]) || name.data[i] == '.' || name.data[i] == '$');
  if (is_bare) irc_put_str(text, name);
  else irc_put_quoted(text, name);
}

static void put_number(IrcText *text, const IrcType *type, IrcInt bits) {
  if (irc_is_i1(type)) {
    irc_put(text, bits.low ? "true" : "false");
  } else if (!irc_is_float(type)) {
    irc_put_int(text, bits, type->signedness != IRC_UNSIGNED);
  } else if (!irc_float_fits_double(type->format)) {
    irc_putf(text, "0x%" PRIX64 "%016" PRIX64, bits.limbs[1], bits.low);
  } else if (isfinite(irc_float_to_double(type->format, bits.low))) {
    irc_put_decimal(text, type->format, irc_float_to_double(type->format, bits.low));
  } else {
    irc_putf(text, "0x%" PRIX64, bits.low);
  }
}

static void put_element(IrcText *text, IrcArena *arena, const IrcAttr *dense, size_t at) {
  const IrcType *element = dense->type->element;
  if (dense->items.count) {
    irc_put_quoted(text, dense->items.items[at]->bytes);
  } else if (irc_is_complex(element)) {
    for (size_t part = 0; part < 2; part++) {
      irc_put_char(text, part ? ',' : '(');
      put_number(text, element->element, irc_dense_number(arena, dense, 2 * at + part));
    }
    irc_put_char(text, ')');
  } else {
    put_number(text, element, irc_dense_number(arena, dense, at));
  }
}

static void put_nested(IrcText *text, IrcArena *arena, const IrcAttr *dense, size_t dim, size_t *at) {
  if (dim == irc_type_rank(dense->type)) {
    put_element(text, arena, dense, (*at)++);
    return;
  }
  irc_put_char(text, '[');
  for (int64_t i = 0; i < dense->type->shape.items[dim]; i++) {
    if (i) irc_put(text, ", ");
    put_nested(text, arena, dense, dim + 1, at);
  }
  irc_put_char(text, ']');
}

// The parts of a sparse attribute have no type of their own, so they must show their shape.
static void put_elements(IrcText *text, const IrcAttr *dense, bool show_shape) {
  IrcArena arena = irc_arena(text->heap);
  int64_t count = irc_element_count(dense->type);
  size_t at = 0;
  if (irc_attr_is_splat(dense) && !show_shape) {
    put_element(text, &arena, dense, 0);
  } else if (count > MOST_ELEMENTS_LISTED && !show_shape && dense->bytes.length &&
             irc_number_type(dense->type->element)->width % 8 == 0) {
    irc_put(text, "\"0x");
    irc_put_hex(text, dense->bytes);
    irc_put_char(text, '"');
  } else if (count || show_shape) {
    put_nested(text, &arena, dense, 0, &at);
  }
  irc_arena_free(&arena);
}

static void put_sparse(IrcText *text, const IrcAttr *sparse) {
  const IrcAttr *indices = sparse->items.items[0], *values = sparse->items.items[1];
  irc_put(text, "sparse<");
  if (irc_element_count(values->type)) {
    put_elements(text, indices, !sparse->number);
    irc_put(text, ", ");
    put_elements(text, values, !irc_attr_is_splat(values));
  }
  irc_put_char(text, '>');
}

static void put_dense_array(IrcText *text, const IrcAttr *array) {
  IrcInts values = irc_attr_ints(array);
  irc_put(text, "array<");
  irc_put_type(text, array->type);
  for (size_t i = 0; i < values.count; i++) {
    irc_put(text, i ? ", " : ": ");
    put_number(text, array->type, irc_int(NULL, array->type->width, values.items[i]));
  }
  irc_put_char(text, '>');
}

static void put_map_or_set(IrcText *text, const IrcAttr *attr) {
  bool is_set = attr->kind == IRC_ATTR_AFFINE_SET;
  irc_put(text, is_set ? "affine_set<(" : "affine_map<(");
  for (size_t i = 0; i < attr->dim_count; i++) irc_putf(text, "%sd%zu", i ? ", " : "", i);
  irc_put_char(text, ')');
  for (size_t i = 0; i < attr->symbol_count; i++) irc_putf(text, "%ss%zu", i ? ", " : "[", i);

  irc_putf(text, "%s %s (", attr->symbol_count ? "]" : "", is_set ? ":" : "->");
  for (size_t i = 0; i < attr->exprs.count; i++) {
    if (i) irc_put(text, ", ");
    irc_put_affine(text, attr->exprs.items[i], NULL, NULL);
    if (is_set) irc_put(text, attr->bytes.data[i] ? " == 0" : " >= 0");
  }
  irc_put(text, ")>");
}

static void put_location(IrcText *text, const IrcAttr *loc);

// `"file":line:column`, perhaps with ` to line:column`.
static void put_file_location(IrcText *text, const IrcAttr *loc) {
  enum { END_OF_RANGE = 2 };
  IrcInts numbers = irc_attr_ints(loc);
  irc_put_quoted(text, loc->items.items[0]->bytes);
  for (size_t i = 0; i < numbers.count; i++)
    irc_putf(text, "%s%" PRId64, i == END_OF_RANGE ? " to " : ":", numbers.items[i]);
}

static void put_named_location(IrcText *text, const IrcAttr *loc) {
  irc_put_quoted(text, loc->items.items[0]->bytes);
  if (loc->items.count == 1) return;

  irc_put_char(text, '(');
  put_location(text, loc->items.items[1]);
  irc_put_char(text, ')');
}

static void put_call_site(IrcText *text, const IrcAttr *loc) {
  const IrcAttr *callee = loc->items.items[0], *caller = loc->items.items[1];
  irc_put(text, "callsite(");
  put_location(text, callee);
  irc_put(text, " at ");
  put_location(text, caller);
  irc_put_char(text, ')');
}

static void put_fused_location(IrcText *text, const IrcAttr *loc) {
  bool has_metadata = loc->number;
  irc_put(text, has_metadata ? "fused<" : "fused");
  if (has_metadata) irc_put_attr(text, loc->items.items[0]);
  irc_put(text, has_metadata ? ">[" : "[");

  size_t first = has_metadata ? 1 : 0;
  for (size_t i = first; i < loc->items.count; i++) {
    if (i > first) irc_put(text, ", ");
    put_location(text, loc->items.items[i]);
  }
  irc_put_char(text, ']');
}

static void put_location(IrcText *text, const IrcAttr *loc) {
  switch (loc->kind) {
    case IRC_ATTR_LOC_UNKNOWN: irc_put(text, "unknown"); break;
    case IRC_ATTR_LOC_FILE: put_file_location(text, loc); break;
    case IRC_ATTR_LOC_NAME: put_named_location(text, loc); break;
    case IRC_ATTR_LOC_CALLSITE: put_call_site(text, loc); break;
    default: put_fused_location(text, loc);
  }
}

void irc_put_entry(IrcText *text, IrcStr name, const IrcAttr *value) {
  irc_put_name(text, name);
  if (value->kind == IRC_ATTR_UNIT) return;
  irc_put(text, " = ");
  irc_put_attr(text, value);
}

// In an array, MLIR leaves out the type i64.
static void put_array(IrcText *text, const IrcAttr *array) {
  irc_put_char(text, '[');
  for (size_t i = 0; i < array->items.count; i++) {
    const IrcAttr *item = array->items.items[i];
    bool is_i64 = item->kind == IRC_ATTR_INTEGER && irc_is_signless(item->type) && item->type->width == 64;
    if (i) irc_put(text, ", ");
    (is_i64 ? irc_put_bare_attr : irc_put_attr)(text, item);
  }
  irc_put_char(text, ']');
}

static void put_dictionary(IrcText *text, const IrcAttr *dictionary) {
  irc_put_char(text, '{');
  for (size_t i = 0; i < dictionary->items.count; i += 2) {
    if (i) irc_put(text, ", ");
    irc_put_entry(text, dictionary->items.items[i]->bytes, dictionary->items.items[i + 1]);
  }
  irc_put_char(text, '}');
}

static void put_strided(IrcText *text, const IrcAttr *attr) {
  irc_put(text, "strided<[");
  irc_put_sizes(text, irc_attr_ints(attr));
  irc_put(text, attr->number ? "], offset: " : "]");
  if (attr->number) irc_put_sizes(text, IRC_INTS(attr->number));
  irc_put_char(text, '>');
}

static void put_alias(IrcText *text, IrcStr name) {
  irc_put(text, name.length ? "#" : "#_");
  for (size_t i = 0; i < name.length; i++) {
    bool is_plain = irc_is_letter(name.data[i]) || (i && irc_is_digit(name.data[i]));
    irc_put_char(text, (char)(is_plain ? name.data[i] : '_'));
    if (!is_plain) irc_put_hex(text, (IrcStr){name.data + i, 1});
  }
}

static void put_fields(IrcText *text, const IrcAttr *attr) {
  const char *separator = "";
  irc_put_char(text, '<');
  for (size_t i = 0; i < attr->def->field_count; i++) {
    if (!irc_attr_field(attr, i)) continue;
    irc_putf(text, "%s%s = ", separator, attr->def->fields[i].name);
    irc_put_declared_attr(text, &attr->def->fields[i], irc_attr_field(attr, i));
    separator = ", ";
  }
  irc_put_char(text, '>');
}

static void put_dialect_body(IrcText *text, const IrcAttr *attr) {
  (attr->def->print ? attr->def->print : put_fields)(text, attr);
}

static void put_dialect_attr(IrcText *text, const IrcAttr *attr) {
  irc_putf(text, "#%s", attr->def->name);
  put_dialect_body(text, attr);
}

void irc_put_declared_attr(IrcText *text, const IrcAttrDef *def, const IrcAttr *attr) {
  const IrcAttrRule *rule = def->rule;
  if (rule->enumeration) {
    bool has_brackets = irc_enum_is_bracketed(rule->enumeration);
    irc_put(text, has_brackets ? "<" : "");
    irc_put_enum(text, rule->enumeration, attr ? irc_attr_int(attr) : def->default_value);
    irc_put(text, has_brackets ? ">" : "");
  } else if (rule->def) {
    put_dialect_body(text, attr);
  } else {
    (rule->print ? rule->print : rule->implied_type ? irc_put_bare_attr : irc_put_attr)(text, attr);
  }
}

static int compare_names(const void *a, const void *b) {
  return irc_str_compare((*(const IrcAttr *const *)a)->bytes, (*(const IrcAttr *const *)b)->bytes);
}

static void put_alias_line(IrcText *text, const IrcAttr *attr) {
  put_alias(text, attr->bytes);
  irc_put(text, attr->definition ? "$definition = " : " = ");
  put_dialect_attr(text, attr);
  irc_put_char(text, '\n');
}

// All the names come first, so that any definition can refer to any of them.
void irc_put_attr_definitions(IrcText *text, IrcContext *ctx) {
  IrcAttrs named = ctx->defined_attrs;
  if (named.count) qsort(named.items, named.count, sizeof *named.items, compare_names);

  for (size_t i = 0; i < named.count; i++) {
    IrcAttr only_name = *named.items[i];
    only_name.definition = NULL;
    put_alias_line(text, &only_name);
  }
  for (size_t i = 0; i < named.count; i++) put_alias_line(text, named.items[i]);
}

void irc_put_bare_attr(IrcText *text, const IrcAttr *attr) {
  switch (attr->kind) {
    case IRC_ATTR_UNIT: irc_put(text, "unit"); break;
    case IRC_ATTR_INTEGER:
    case IRC_ATTR_FLOAT: put_number(text, attr->type, irc_attr_bits(attr)); break;
    case IRC_ATTR_STRING: irc_put_quoted(text, attr->bytes); break;
    case IRC_ATTR_TYPE: irc_put_type(text, attr->type); break;
    case IRC_ATTR_ARRAY: put_array(text, attr); break;
    case IRC_ATTR_DICTIONARY: put_dictionary(text, attr); break;
    case IRC_ATTR_SYMBOL:
      for (size_t i = 0; i < attr->items.count; i++) {
        irc_put(text, i ? "::@" : "@");
        irc_put_name(text, attr->items.items[i]->bytes);
      }
      break;
    case IRC_ATTR_DENSE_ARRAY: put_dense_array(text, attr); break;
    case IRC_ATTR_DENSE:
      irc_put(text, "dense<");
      put_elements(text, attr, false);
      irc_put_char(text, '>');
      break;
    case IRC_ATTR_SPARSE: put_sparse(text, attr); break;
    case IRC_ATTR_RESOURCE:
      irc_put(text, "dense_resource<");
      irc_put_name(text, attr->bytes);
      irc_put_char(text, '>');
      break;
    case IRC_ATTR_AFFINE_MAP:
    case IRC_ATTR_AFFINE_SET: put_map_or_set(text, attr); break;
    case IRC_ATTR_STRIDED: put_strided(text, attr); break;
    case IRC_ATTR_DISTINCT:
      irc_putf(text, "distinct[%" PRIu64 "]<", (uint64_t)attr->number);
      irc_put_attr(text, attr->items.items[0]);
      irc_put_char(text, '>');
      break;
    case IRC_ATTR_OPAQUE: irc_put_str(text, attr->bytes); break;
    case IRC_ATTR_DIALECT:
      if (attr->definition) put_alias(text, attr->bytes);
      else put_dialect_attr(text, attr);
      break;
    default:
      irc_put(text, "loc(");
      put_location(text, attr);
      irc_put_char(text, ')');
  }
}

void irc_put_attr(IrcText *text, const IrcAttr *attr) {
  irc_put_bare_attr(text, attr);
  if (!attr->type || attr->kind == IRC_ATTR_TYPE || attr->kind == IRC_ATTR_DENSE_ARRAY) return;
  if (attr->kind == IRC_ATTR_INTEGER && irc_is_i1(attr->type)) return;
  irc_put(text, " : ");
  irc_put_type(text, attr->type);
}
