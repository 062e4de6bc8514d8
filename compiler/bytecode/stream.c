// The reader's lowest level: numbers, bytes and sections.
#include <inttypes.h>

#include "compiler/bytecode/reader.h"

enum { PADDING_BYTE = 0xCB, SECTION_IS_ALIGNED = 0x80 };

void irc_reader_error(IrcReader *r, IrcLoc loc, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  const char *message = irc_vformat(&r->ctx->scratch, format, arguments);
  va_end(arguments);

  irc_error(r->ctx, loc, "%s", message);
  longjmp(r->parser.on_error, 1);
}

void irc_damaged(const IrcStream *s, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  const char *what = irc_vformat(&s->reader->ctx->scratch, format, arguments);
  va_end(arguments);
  irc_reader_error(s->reader, irc_stream_loc(s), "this bytecode is damaged: %s", what);
}

void irc_spend(IrcReader *r, IrcLoc loc, size_t work) {
  if (work > r->work_left)
    irc_reader_error(r, loc, "with its shared parts written out, this file is more than the limit of %d times as long",
                     IRC_MAX_BYTECODE_GROWTH);
  r->work_left -= work;
}

IrcStr irc_read_bytes(IrcStream *s, uint64_t length) {
  IrcStr file = s->reader->file;
  if (length > irc_stream_length(s) && s->end == file.data + file.length)
    irc_damaged(s, "the file is cut short, or was copied as text");
  if (length > irc_stream_length(s)) irc_damaged(s, "a part of it is cut short");

  s->at += length;
  return (IrcStr){s->at - length, (size_t)length};
}

uint8_t irc_read_byte(IrcStream *s) { return (uint8_t)(s->at < s->end ? *s->at++ : *irc_read_bytes(s, 1).data); }

IrcStream irc_read_part(IrcStream *s, uint64_t length) {
  IrcStr bytes = irc_read_bytes(s, length);
  return (IrcStream){s->reader, bytes.data, bytes.data + bytes.length};
}

// The first byte has as many trailing zeros as there are further bytes.
uint64_t irc_read_varint(IrcStream *s) {
  unsigned first = irc_read_byte(s), further = 0;
  if (first & 1) return first >> 1;

  while (further < 8 && !(first >> further & 1)) further++;
  uint64_t rest = irc_int_from_bytes(NULL, 8 * further, irc_read_bytes(s, further).data).low;
  return further == 8 ? rest : rest << (7 - further) | first >> (further + 1);
}

int64_t irc_read_signed(IrcStream *s) {
  uint64_t zigzag = irc_read_varint(s);
  return zigzag & 1 ? -(int64_t)(zigzag >> 1) - 1 : (int64_t)(zigzag >> 1);
}

uint64_t irc_read_flagged(IrcStream *s, bool *flag) {
  uint64_t number = irc_read_varint(s);
  *flag = number & 1;
  return number >> 1;
}

size_t irc_check_count(const IrcStream *s, uint64_t count) {
  if (count > irc_stream_length(s)) irc_damaged(s, "a list of %" PRIu64 " items has too few bytes", count);
  return (size_t)count;
}

size_t irc_read_count(IrcStream *s) { return irc_check_count(s, irc_read_varint(s)); }

size_t irc_check_index(const IrcStream *s, uint64_t index, size_t count, const char *what) {
  if (index >= count) irc_damaged(s, "it refers to %s %" PRIu64 ", and has %zu", what, index, count);
  return (size_t)index;
}

IrcInts irc_read_ints(IrcStream *s) {
  IrcInts numbers = {0};
  for (size_t count = irc_read_count(s); numbers.count < count;)
    IRC_PUSH(&s->reader->ctx->scratch, &numbers, irc_read_signed(s));
  return numbers;
}

// A byte, a signed number, or a list of them for the limbs that are not zero.
IrcInt irc_read_bits(IrcStream *s, uint32_t width) {
  IrcArena *scratch = &s->reader->ctx->scratch;
  if (width <= 64) return irc_int(scratch, width, width <= 8 ? irc_read_byte(s) : irc_read_signed(s));

  IrcInts limbs = irc_read_ints(s);
  size_t size = 8 * irc_limb_count(width);
  if (8 * limbs.count > size) irc_damaged(s, "an integer is wider than its type");
  irc_spend(s->reader, irc_stream_loc(s), size);
  char *bytes = IRC_NEW_ARRAY(scratch, char, size);
  for (size_t i = 0; i < limbs.count; i++) irc_int_to_bytes(irc_int(NULL, 64, limbs.items[i]), bytes + 8 * i);
  return irc_int_from_bytes(scratch, width, bytes);
}

double irc_read_double(IrcStream *s) {
  return irc_float_to_double(&irc_float_formats[IRC_F64], (uint64_t)irc_read_signed(s));
}

void irc_skip_padding(IrcStream *s, uint64_t alignment) {
  if (!alignment || alignment & (alignment - 1) || alignment > UINT32_MAX)
    irc_damaged(s, "an alignment is not a power of two");
  while (irc_stream_loc(s) & (alignment - 1))
    if (irc_read_byte(s) != PADDING_BYTE) irc_damaged(s, "its padding holds data");
}

IrcStream irc_read_section(IrcStream *s, unsigned *id) {
  unsigned first = irc_read_byte(s);
  uint64_t length = irc_read_varint(s);
  *id = first & ~(unsigned)SECTION_IS_ALIGNED;
  if (*id >= IRC_SECTION_COUNT) irc_damaged(s, "there is no section %u", *id);
  if (first & SECTION_IS_ALIGNED) irc_skip_padding(s, irc_read_varint(s));
  return irc_read_part(s, length);
}

void irc_expect_end(const IrcStream *s, const char *what) {
  if (s->at != s->end) irc_damaged(s, "bytes are left over after %s", what);
}
