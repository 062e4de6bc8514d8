// The text of the fields of an encoding.
#include <math.h>

#include "compiler/bytecode/encoding.h"
#include "compiler/ir/spelling.h"

void irc_spell_ints(IrcText *text, IrcInts numbers) {
  for (size_t i = 0; i < numbers.count; i++) {
    if (i) irc_put(text, ", ");
    irc_put_signed(text, numbers.items[i]);
  }
}

void irc_spell_double(IrcText *text, double number) {
  const IrcFloatFormat *f64 = &irc_float_formats[IRC_F64];
  if (isfinite(number)) irc_put_decimal(text, f64, number);
  else irc_putf(text, "0x%llX", (unsigned long long)irc_float_from_double(NULL, f64, number, 0).low);
}

static void spell_sizes(IrcStream *s, bool is_shape, IrcText *text) {
  IrcInts sizes = irc_read_ints(s);
  for (size_t i = 0; i < sizes.count; i++) {
    if (i && !is_shape) irc_put(text, ", ");
    if (sizes.items[i] == IRC_DYNAMIC) irc_put_char(text, '?');
    else irc_put_signed(text, sizes.items[i]);
    if (is_shape) irc_put_char(text, 'x');
  }
}

static void spell_without_name(IrcText *text, const IrcAttr *attr) {
  size_t start = text->length;
  irc_put_attr(text, attr);
  if (text->length == start || text->data[start] != '#') return;

  const char *body = memchr(text->data + start, '<', text->length - start);
  size_t length = body ? text->length - (size_t)(body - text->data) : 0;
  if (body) memmove(text->data + start, body, length);
  text->length = start + length;
}

static void spell_list(IrcStream *s, char field, IrcText *text) {
  for (size_t i = 0, count = irc_read_count(s); i < count; i++) {
    if (i) irc_put(text, ", ");
    irc_spell_field(s, field, text);
  }
}

static void spell_optional_attr(IrcStream *s, IrcText *text) {
  bool is_present;
  uint64_t number = irc_read_flagged(s, &is_present);
  if (is_present) irc_put_attr(text, irc_attr_numbered(s, number));
}

void irc_spell_field(IrcStream *s, char field, IrcText *text) {
  size_t start = text->length;
  switch (field) {
    case 'a': irc_put_attr(text, irc_read_attr(s)); break;
    case 'A': spell_list(s, 'a', text); return;
    case 'n': spell_without_name(text, irc_read_attr(s)); break;
    case 'N': spell_list(s, 'n', text); return;
    case 'o': spell_optional_attr(s, text); break;
    case 't': irc_put_type(text, irc_read_type(s)); break;
    case 's': irc_put_attr(text, irc_read_string_attr(s)); break;
    case 'i': irc_put_signed(text, irc_read_signed(s)); break;
    case 'I': irc_spell_ints(text, irc_read_ints(s)); break;
    case 'x':
    case '?': spell_sizes(s, field == 'x', text); break;
    case 'd': irc_spell_double(text, irc_read_double(s)); break;
    case 'b': irc_put(text, irc_read_byte(s) ? "true" : "false"); break;
    default: s->at = s->end;
  }
  irc_spend(s->reader, irc_stream_loc(s), text->length - start);
}
