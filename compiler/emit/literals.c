// Numbers and strings as C writes them.
#include <inttypes.h>
#include <math.h>

#include "compiler/emit/emitter.h"

enum {
  LONGEST_STRING_LITERAL = 4000,  // C99 promises 4095.
  LEAST_HEXADECIMAL = 1 << 24,
  LIMBS_PER_LINE = 4,
  BYTES_PER_LINE = 24,
};

// C has no negative literals, and the negation of each type's least value does not fit that type.
bool irc_put_signed_constant(IrcText *out, int64_t value) {
  if (value == INT64_MIN) irc_put(out, "INT64_MIN");
  else if (value == INT32_MIN) irc_put(out, "INT32_MIN");
  else if (value != (int32_t)value) irc_putf(out, "INT64_C(%" PRId64 ")", value);
  else irc_put_signed(out, value);
  return value < 0 && value > INT32_MIN;
}

// Small numbers read best in decimal, and masks and negative numbers in hexadecimal.
static void put_unsigned_constant(IrcText *out, uint64_t value, uint32_t width) {
  if (width > 32) irc_put(out, "UINT64_C(");
  if (value >= LEAST_HEXADECIMAL) irc_putf(out, "0x%" PRIX64, value);
  else irc_put_unsigned(out, value);
  irc_put(out, width > 32 ? ")" : width > IRC_LEAST_INT_BITS ? "u" : "");
}

static void put_wide_initializer(IrcText *out, IrcInt bits) {
  bool is_i128 = irc_container_width(bits.width) == 128;
  irc_put(out, is_i128 ? "IRC_I128_INITIALIZER(" : "{{");
  for (size_t i = 0; i < irc_limb_count(bits.width); i++) {
    if (i) irc_put(out, i % LIMBS_PER_LINE ? ", " : ",\n  ");
    put_unsigned_constant(out, bits.limbs[i], 64);
  }
  irc_put(out, is_i128 ? ")" : "}}");
}

// Every file of a module has all its named constants.
static const char *maybe_unused(const IrcEmitter *e) {
  return e->options.part_count > 1 || e->options.weights ? "IRC_MAYBE_UNUSED " : "";
}

// The caller defines it in `e->constants`.
static const char *new_constant_name(IrcEmitter *e, const IrcAttr *attr) {
  const char *name = irc_format(&e->module_arena, "irc_constant%zu", e->constant_count++);
  irc_map_put(&e->constant_names, attr, name);
  return name;
}

// Some compilers, such as gcc for s390x, read a float literal as a double, and round it only at an assignment or a
// cast. So in an expression it gets a cast, unless its digits are exact.
static void put_f32_expression(IrcEmitter *e, double x) {
  size_t start = e->out->length;
  irc_put_decimal(e->out, &irc_float_formats[IRC_F32], fabs(x));
  const char *digits = irc_take_back(e, start);

  bool is_exact = irc_read_decimal(&e->ctx->scratch, irc_str(digits)) == fabs(x);
  irc_putf(e->out, "%s%s%sf", is_exact ? "" : "(float)", signbit(x) ? "-" : "", digits);
}

static bool put_float(IrcText *out, const IrcType *type, uint64_t bits) {
  double x = irc_float_to_double(type->format, bits);
  if (irc_is_narrow_float(type)) {
    irc_putf(out, "0x%" PRIX64, bits);
    return false;
  }

  if (!isfinite(x)) {
    irc_putf(out, "irc_f%u_from_bits(", type->width);
    put_unsigned_constant(out, bits, type->width);
    irc_put_char(out, ')');
    return false;
  }

  irc_put_decimal(out, type->format, x);
  if (type->width == 32) irc_put_char(out, 'f');
  return signbit(x);
}

static bool put_float_expression(IrcEmitter *e, const IrcType *type, uint64_t bits) {
  double x = irc_float_to_double(type->format, bits);
  if (type->format != &irc_float_formats[IRC_F32] || !isfinite(x)) return put_float(e->out, type, bits);

  put_f32_expression(e, x);
  return signbit(x);
}

static bool put_index(IrcText *out, int64_t value) {
  if (value != (int32_t)value) irc_put(out, "(irc_index)");
  return irc_put_signed_constant(out, value);
}

// A wide integer is a struct, which has no literal. Gives the name of a constant that holds it.
static const char *wide_constant(IrcEmitter *e, const IrcAttr *constant) {
  const char *name = irc_map_get(&e->constant_names, constant);
  if (name) return name;

  name = new_constant_name(e, constant);
  irc_putf(&e->constants, "static const %s%s %s = ", maybe_unused(e), irc_value_c_type(e, constant->type), name);
  put_wide_initializer(&e->constants, irc_attr_bits(constant));
  irc_put(&e->constants, ";\n");
  return name;
}

bool irc_put_constant(IrcEmitter *e, const IrcAttr *constant) {
  const IrcType *type = constant->type;
  IrcInt bits = irc_attr_bits(constant);
  if (irc_is_float(type)) return put_float_expression(e, type, bits.low);
  if (irc_is_index(type)) return put_index(e->out, irc_int_signed(bits));

  if (type->width == 1) irc_put(e->out, bits.low ? "true" : "false");
  else if (irc_is_wide(type)) irc_put(e->out, wide_constant(e, constant));
  else put_unsigned_constant(e->out, bits.low, type->width);
  return false;
}

void irc_put_zero(IrcEmitter *e, const IrcType *type) {
  if (!irc_is_wide(type)) irc_put(e->out, irc_is_low_ptr(type) || irc_is_function(type) ? "NULL" : "0");
  else irc_putf(e->out, "irc_%s_from_u64(0)", irc_integer_family(e, type));
}

// A `?` after another could start a trigraph. Octal escapes have three digits, so that a digit may follow.
static void put_quoted(IrcText *out, IrcStr text, const char *quote) {
  irc_put_char(out, '"');
  for (size_t i = 0; i < text.length; i++) {
    char c = text.data[i];
    if (c == '\\' || (c == '?' && i && text.data[i - 1] == '?')) irc_put_char(out, '\\');
    if (c == '"') irc_put(out, quote);
    else if (c == '\n' || c == '\t') irc_put(out, c == '\n' ? "\\n" : "\\t");
    else if (c < ' ' || c > '~') irc_putf(out, "\\%03o", (unsigned char)c);
    else irc_put_char(out, c);
  }
  irc_put_char(out, '"');
}

void irc_put_c_string(IrcText *out, IrcStr text) { put_quoted(out, text, "\\\""); }

// pcc ends the name at any quotation mark.
void irc_put_file_name(IrcText *out, IrcStr name) { put_quoted(out, name, "\\042"); }

// Gives the name of an array that holds the string's bytes and a zero.
static const char *long_string(IrcEmitter *e, const IrcAttr *string) {
  const char *name = irc_map_get(&e->constant_names, string);
  if (name) return name;

  name = new_constant_name(e, string);
  irc_putf(&e->constants, "static const %sunsigned char %s[] = {", maybe_unused(e), name);
  for (size_t i = 0; i < string->bytes.length; i++)
    irc_putf(&e->constants, "%s%d,", i % BYTES_PER_LINE ? "" : "\n  ", (unsigned char)string->bytes.data[i]);
  irc_put(&e->constants, "0};\n");
  return name;
}

void irc_put_string_literal(IrcEmitter *e, const IrcAttr *string) {
  if (string->bytes.length <= LONGEST_STRING_LITERAL) irc_put_c_string(e->out, string->bytes);
  else irc_put(e->out, long_string(e, string));
}

void irc_put_datum(IrcText *out, const IrcType *type, IrcInt bits) {
  if (bits.width > 64) put_wide_initializer(out, bits);
  else if (irc_is_float(type)) put_float(out, type, bits.low);
  else if (irc_is_index(type)) put_index(out, irc_int_signed(bits));
  else if (type->signedness == IRC_UNSIGNED) put_unsigned_constant(out, bits.low, bits.width);
  else
    irc_put_signed_constant(out,
                            bits.width == irc_container_width(bits.width) ? irc_int_signed(bits) : (int64_t)bits.low);
}
