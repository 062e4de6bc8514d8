// Constant tensors and vectors, held as raw little-endian bytes.
// Each number takes a whole number of bytes, and a complex element is two numbers.
#ifndef IRC_IR_DENSE_H
#define IRC_IR_DENSE_H

#include "compiler/ir/attr.h"

// The type of an element's numbers, and how many it has.
static inline const IrcType *irc_number_type(const IrcType *element) {
  return irc_is_complex(element) ? element->element : element;
}
static inline size_t irc_numbers_per_element(const IrcType *element) { return irc_is_complex(element) ? 2 : 1; }
static inline size_t irc_number_bytes(const IrcType *element) {
  return irc_max(1, ((size_t)irc_number_type(element)->width + 7) / 8);
}
static inline size_t irc_element_bytes(const IrcType *element) {
  return irc_number_bytes(element) * irc_numbers_per_element(element);
}

// `bytes` holds every element, or one for a splat, and is already in the context's arena.
// Elements that are all equal become a splat.
const IrcAttr *irc_dense_attr(IrcContext *ctx, const IrcType *type, IrcStr bytes);
// The same from the bytes as MLIR stores them, where i1 may be packed eight to a byte. Null if they do not fill the
// type.
const IrcAttr *irc_raw_dense_attr(IrcContext *ctx, const IrcType *type, IrcStr bytes);
const IrcAttr *irc_splat_attr(IrcContext *ctx, const IrcType *type, const IrcAttr *scalar);
const IrcAttr *irc_dense_ints_attr(IrcContext *ctx, const IrcType *type, IrcInts values);
// Dense or resource elements in another shape. The bytes are shared, and this takes constant time.
const IrcAttr *irc_reshaped(IrcContext *ctx, const IrcAttr *elements, const IrcType *type);

static inline bool irc_attr_is_splat(const IrcAttr *attr) { return attr->kind == IRC_ATTR_DENSE && attr->number; }
// Number `at` in row-major order. `arena` is used only above 64 bits.
IrcInt irc_dense_number(IrcArena *arena, const IrcAttr *dense, size_t at);
// Every element of a dense attribute of integers.
IrcInts irc_dense_ints(IrcArena *arena, const IrcAttr *dense);

// The error for a constant whose elements were left out when the file was printed.
extern const char irc_elided_message[];

// A dense, sparse or resource attribute as a dense one of numbers. Reports an error at `loc` and gives null
// if there is none: for a missing blob, say.
const IrcAttr *irc_to_dense(IrcContext *ctx, const IrcAttr *elements, IrcLoc loc);

#endif
