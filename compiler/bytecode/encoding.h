// How the dialects that do not write their attributes and types as text encode them: a code, and then fields.
#ifndef IRC_BYTECODE_ENCODING_H
#define IRC_BYTECODE_ENCODING_H

#include "compiler/bytecode/reader.h"

// Most are read by spelling them for the text parser. `fields` has a letter for each, and `spelling` has $0, $1...
// where their text goes. What is between ` and ` is left out if its field is empty.
//
//   a  an attribute        A  a list of them       n, N  the same, without their `#dialect.name`
//   i  a signed number     I  a list of them       x, ?  a list of sizes, as `2x?x`; as `2, ?`
//   t  a type              d  an f64               b     a bool
//   s  a string            o  an attribute that may be absent
//   e  a case of an enum, one of `cases`           _     the rest, which means nothing to irc
//
// An attribute that is spelt with no `#` is only a piece of others.
typedef struct {
  const char *fields, *spelling;
  const char *cases;  // Separated by spaces.
  // Or one of these reads it.
  const IrcAttr *(*read_attr)(IrcStream *s);
  const IrcType *(*read_type)(IrcStream *s);
} IrcEncoding;

// By code.
typedef struct {
  const IrcEncoding *items;
  size_t count;
} IrcEncodings;

#define IRC_ENCODINGS(array) {array, IRC_COUNT(array)}

struct IrcEncodedDialect {
  const char *name;
  IrcEncodings attrs, types;
  bool is_only_advice;  // Its attributes change no result, so those with other codes need not be understood.
};

extern const IrcEncodedDialect irc_builtin_encodings, irc_quant_encodings, irc_sdy_encodings;
extern const IrcEncodedDialect irc_stablehlo_encodings, irc_chlo_encodings, irc_vhlo_encodings;

// Null if irc knows none.
const IrcEncodedDialect *irc_encodings_of(IrcStr dialect);

// Appends the text of one field.
void irc_spell_field(IrcStream *s, char field, IrcText *text);
void irc_spell_ints(IrcText *text, IrcInts numbers);
void irc_spell_double(IrcText *text, double number);

// VHLO encodes these as the builtin and quant dialects do.

const IrcAttr *irc_read_array_attr(IrcStream *s);
const IrcAttr *irc_read_dictionary_attr(IrcStream *s);
const IrcAttr *irc_read_string_attr(IrcStream *s);
const IrcAttr *irc_read_type_attr(IrcStream *s);
const IrcAttr *irc_read_number_attr(IrcStream *s);
const IrcAttr *irc_read_dense_attr(IrcStream *s);
const IrcType *irc_read_function_type(IrcStream *s);
const IrcType *irc_read_tuple_type(IrcStream *s);
const IrcType *irc_read_quantized_type(IrcStream *s);
const IrcType *irc_read_per_axis_type(IrcStream *s);

// #stablehlo.conv. For the input, the kernel and the output: the two dimensions that have letters, and the spatial
// ones.
enum { IRC_CONVOLUTION_FIELDS = 9 };
const IrcAttr *irc_convolution_attr(IrcReader *r, IrcLoc loc, const IrcInts fields[IRC_CONVOLUTION_FIELDS]);

#endif
