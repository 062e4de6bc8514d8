// Attributes. They are interned, so equal attributes are equal pointers.
#ifndef IRC_IR_ATTR_H
#define IRC_IR_ATTR_H

#include "compiler/ir/type.h"

// Each comment lists the fields of IrcAttr that the kind uses.
typedef enum {
  IRC_ATTR_UNIT,
  IRC_ATTR_INTEGER,      // type; bytes: limbs
  IRC_ATTR_FLOAT,        // type; bytes: limbs of the bit pattern
  IRC_ATTR_STRING,       // bytes; type, if one was written
  IRC_ATTR_TYPE,         // type
  IRC_ATTR_ARRAY,        // items
  IRC_ATTR_DICTIONARY,   // items: string, value, string, value..., sorted by name
  IRC_ATTR_SYMBOL,       // items: the strings of @root::@nested
  IRC_ATTR_DENSE_ARRAY,  // type: the element; bytes: an int64_t for each element (a float's bits)
  IRC_ATTR_DENSE,        // type; bytes: little-endian elements, or items: strings; number: 1 for a splat
  IRC_ATTR_SPARSE,       // type; items: dense indices, dense values; number: 1 for a scalar index
  IRC_ATTR_RESOURCE,     // type; bytes: the blob's name
  IRC_ATTR_AFFINE_MAP,   // dim_count, symbol_count, exprs
  IRC_ATTR_AFFINE_SET,   // the same; bytes: 1 for each equality, 0 for each inequality
  IRC_ATTR_STRIDED,      // bytes: an int64_t for each stride; number: the offset
  IRC_ATTR_DISTINCT,     // number; items: the attribute inside
  IRC_ATTR_OPAQUE,       // bytes: a dialect's attribute as written; type, if one was written
  IRC_ATTR_DIALECT,      // def, which a `defattr` row declares; any of number, bytes and items
  IRC_ATTR_LOC_UNKNOWN,
  IRC_ATTR_LOC_FILE,      // items: the file's name; bytes: line, column, end line, end column as int64_t
  IRC_ATTR_LOC_NAME,      // items: the name, and perhaps a location
  IRC_ATTR_LOC_CALLSITE,  // items: callee, caller
  IRC_ATTR_LOC_FUSED,     // items: locations, after metadata if `number` is 1
} IrcAttrKind;

typedef struct IrcAttrDef IrcAttrDef;

// A `defattr` row. The functions deal with what follows `#name`; without them, that is `<field = value, ...>`.
typedef struct {
  const char *name;
  size_t field_count;
  const IrcAttrDef *fields;
  const IrcAttr *(*parse)(IrcParser *parser);
  void (*print)(IrcText *text, const IrcAttr *attr);
} IrcDialectAttrDef;

struct IrcAttr {
  IrcAttrKind kind;
  const IrcDialectAttrDef *def;
  const IrcType *type;
  int64_t number;
  IrcStr bytes;  // Aligned to 8 bytes, and followed by a zero byte.
  IrcAttrs items;
  size_t dim_count, symbol_count;
  IrcAffines exprs;
  IrcExtent extent;
  const IrcAttr *definition;  // See irc_define_attr().
};

const IrcAttr *irc_intern_attr(IrcContext *ctx, const IrcAttr *key);
// The same, but `key->bytes` is already in the context's arena and is not copied: for large constants.
const IrcAttr *irc_intern_attr_in_place(IrcContext *ctx, const IrcAttr *key);

// Gives contents to a dialect's attribute that is identified by the name in its `bytes` alone, and is written
// `#dialect.attr<name>` while it has none. The contents may refer to the attribute, which is how cycles are made.
void irc_define_attr(IrcContext *ctx, const IrcAttr *named, const IrcAttr *definition);

const IrcAttr *irc_unit_attr(IrcContext *ctx);
const IrcAttr *irc_bool_attr(IrcContext *ctx, bool value);
// An integer, index or float of the given type, by its bits.
const IrcAttr *irc_bits_attr(IrcContext *ctx, const IrcType *type, IrcInt bits);
const IrcAttr *irc_integer_attr(IrcContext *ctx, const IrcType *type, int64_t value);
const IrcAttr *irc_float_attr(IrcContext *ctx, const IrcType *type, double value);
const IrcAttr *irc_string_attr(IrcContext *ctx, IrcStr text);
const IrcAttr *irc_type_attr(IrcContext *ctx, const IrcType *type);
const IrcAttr *irc_array_attr(IrcContext *ctx, IrcAttrs items);
// `name` is a string attribute.
const IrcAttr *irc_symbol_attr(IrcContext *ctx, const IrcAttr *name);
const IrcAttr *irc_dense_array_attr(IrcContext *ctx, const IrcType *element, IrcInts values);
const IrcAttr *irc_strided_attr(IrcContext *ctx, IrcInts strides, int64_t offset);
// Names and values in turn, in any order.
const IrcAttr *irc_dictionary_attr(IrcContext *ctx, IrcAttrs entries);

static inline bool irc_attr_is(const IrcAttr *attr, IrcAttrKind kind) { return attr && attr->kind == kind; }
static inline bool irc_attr_is_location(const IrcAttr *attr) { return attr->kind >= IRC_ATTR_LOC_UNKNOWN; }
static inline bool irc_attr_is_elements(const IrcAttr *attr) {
  return attr->kind == IRC_ATTR_DENSE || attr->kind == IRC_ATTR_SPARSE || attr->kind == IRC_ATTR_RESOURCE;
}

bool irc_attr_is_array_of(const IrcAttr *attr, bool accepts(const IrcAttr *item));

IrcInt irc_attr_bits(const IrcAttr *attr);
// The low 64 bits, sign-extended unless the type is unsigned or i1.
int64_t irc_attr_int(const IrcAttr *attr);
double irc_attr_double(const IrcAttr *attr);
IrcInts irc_attr_ints(const IrcAttr *attr);

// A null dictionary is an empty one, in arguments and in results. A null value removes the entry.
const IrcAttr *irc_dictionary_get(const IrcAttr *dictionary, const char *name);
const IrcAttr *irc_dictionary_with(IrcContext *ctx, const IrcAttr *dictionary, const char *name, const IrcAttr *value);

#endif
