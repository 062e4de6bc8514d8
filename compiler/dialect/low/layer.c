#include "compiler/dialect/low/layer.h"

#include <inttypes.h>

static const char LAYER_ATTR[] = "low.layer";

enum { COMPUTES, SHAPES, WORK, FIELD_COUNT };
enum { LONGEST_LABEL = 200 };  // In bytes.

IrcLayer irc_layer_of(const IrcOp *call) {
  const IrcAttr *layer = irc_dictionary_get(call->discardable, LAYER_ATTR);
  if (!irc_attr_is(layer, IRC_ATTR_ARRAY) || layer->items.count != FIELD_COUNT) return (IrcLayer){0};

  const IrcAttr *const *fields = layer->items.items;
  if (fields[WORK]->kind != IRC_ATTR_INTEGER) return (IrcLayer){0};
  return (IrcLayer){fields[COMPUTES]->bytes, fields[SHAPES]->bytes, irc_attr_int(fields[WORK])};
}

void irc_set_layer(IrcContext *ctx, IrcOp *call, IrcLayer layer) {
  const IrcAttr *fields = NULL;
  if (layer.computes.length)
    fields = irc_array_attr(ctx, IRC_ATTRS(irc_string_attr(ctx, layer.computes), irc_string_attr(ctx, layer.shapes),
                                           irc_integer_attr(ctx, irc_i64_type(ctx), layer.work)));
  call->discardable = irc_dictionary_with(ctx, call->discardable, LAYER_ATTR, fields);
}

const char *irc_layer_summary(IrcContext *ctx, IrcLayer layer) {
  return irc_format(&ctx->scratch, "%.*s: %.*s", IRC_STR_ARGS(layer.computes), IRC_STR_ARGS(layer.shapes));
}

const char *irc_label(IrcContext *ctx, IrcStr text) {
  if (text.length > LONGEST_LABEL) text = irc_str_from(text, text.length - LONGEST_LABEL);
  while (text.length && irc_continues_character(text.data[0])) text = irc_str_from(text, 1);

  char *label = (char *)irc_str_copy(&ctx->scratch, text).data;
  for (size_t i = 0; i < text.length; i++)
    if ((unsigned char)label[i] < ' ' || label[i] == '\x7F') label[i] = '?';
  return label;
}

const char *irc_layer_name(IrcContext *ctx, IrcLoc loc) {
  IrcStr name = irc_location_name(ctx, loc);
  for (IrcStr rest = name; irc_str_starts_with(rest, "jit(");) {
    irc_str_split(&rest, '/');
    if (rest.length) name = rest;
  }
  return irc_label(ctx, name);
}

const char *irc_layer_source(IrcContext *ctx, const IrcSourceMap *lines, IrcLoc loc) {
  IrcPlace place = irc_named_place(ctx, loc);
  if (!place.line) place = irc_place_in_text(lines, loc);
  if (!place.line) return "";

  // Only the file's own name, so that the output does not depend on where it was.
  size_t start = place.file.length;
  while (start && place.file.data[start - 1] != '/' && place.file.data[start - 1] != '\\') start--;
  return irc_format(&ctx->scratch, "%s:%" PRId64, irc_label(ctx, irc_str_from(place.file, start)), place.line);
}
