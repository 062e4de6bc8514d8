// The uniformly quantised types.
#include "compiler/bytecode/encoding.h"

enum { IS_SIGNED = 1 };

typedef struct {
  bool is_signed;
  const IrcType *storage, *expressed;
  int64_t least, greatest;
} Storage;

static Storage read_types(IrcStream *s) {
  Storage storage = {.is_signed = irc_read_varint(s) & IS_SIGNED};
  storage.storage = irc_read_type(s);
  storage.expressed = irc_read_type(s);
  if (!irc_is_number(storage.storage) || !irc_is_float(storage.expressed))
    irc_damaged(s, "a quantised type is not made of numbers");
  return storage;
}

static void read_range(IrcStream *s, Storage *storage) {
  storage->least = irc_read_signed(s);
  storage->greatest = irc_read_signed(s);
}

// Up to the expressed type.
static IrcText start_spelling(IrcContext *ctx, Storage storage) {
  IrcText text = irc_text(ctx->heap);
  irc_put(&text, "!quant.uniform<");
  if (irc_is_float(storage.storage)) irc_put(&text, storage.storage->format->name);
  else irc_putf(&text, "%c%u", storage.is_signed ? 'i' : 'u', storage.storage->width);
  irc_putf(&text, "<%lld:%lld>:%s", (long long)storage.least, (long long)storage.greatest,
           storage.expressed->format->name);
  return text;
}

static void spell_scale(IrcText *text, double scale, int64_t zero_point) {
  irc_spell_double(text, scale);
  irc_putf(text, ":%lld", (long long)zero_point);
}

const IrcType *irc_read_quantized_type(IrcStream *s) {
  Storage storage = read_types(s);
  double scale = irc_read_double(s);
  int64_t zero_point = irc_read_signed(s);
  read_range(s, &storage);

  IrcText text = start_spelling(s->reader->ctx, storage);
  irc_put(&text, ", ");
  spell_scale(&text, scale, zero_point);
  irc_put_char(&text, '>');
  return irc_spelt_type(s->reader, irc_stream_loc(s), &text);
}

const IrcType *irc_read_per_axis_type(IrcStream *s) {
  Storage storage = read_types(s);
  uint64_t axis = irc_read_varint(s);
  read_range(s, &storage);
  IrcInts scale_bits = irc_read_ints(s);
  IrcInts zero_points = irc_read_ints(s);
  if (scale_bits.count != zero_points.count) irc_damaged(s, "a quantised type has not as many scales as zero points");

  IrcText text = start_spelling(s->reader->ctx, storage);
  irc_putf(&text, ":%llu, {", (unsigned long long)axis);
  for (size_t i = 0; i < scale_bits.count; i++) {
    if (i) irc_put_char(&text, ',');
    spell_scale(&text, irc_float_to_double(&irc_float_formats[IRC_F64], (uint64_t)scale_bits.items[i]),
                zero_points.items[i]);
  }
  irc_put(&text, "}>");
  return irc_spelt_type(s->reader, irc_stream_loc(s), &text);
}

static const IrcEncoding TYPES[] = {
    [4] = {.read_type = irc_read_quantized_type},
    [5] = {.read_type = irc_read_per_axis_type},
};

const IrcEncodedDialect irc_quant_encodings = {"quant", .types = IRC_ENCODINGS(TYPES)};
