#include "compiler/ir/diagnostic.h"

#include "compiler/ir/op.h"
#include "compiler/ir/source_map.h"
#include "compiler/ir/spelling.h"

enum { LONGEST_SPELLING = 300, EXCERPT_REACH = 120 };

static IrcStatus report(IrcContext *ctx, bool is_note, IrcLoc loc, const char *message) {
  IRC_PUSH(&ctx->arena, &ctx->diagnostics, (IrcDiagnostic){is_note, loc, message});
  return IRC_FAILED;
}

#define FORMAT_MESSAGE(message, format) \
  va_list arguments; \
  va_start(arguments, format); \
  const char *message = irc_vformat(&ctx->arena, format, arguments); \
  va_end(arguments)

IrcStatus irc_error(IrcContext *ctx, IrcLoc loc, const char *format, ...) {
  FORMAT_MESSAGE(message, format);
  return report(ctx, false, loc, message);
}

IrcStatus irc_op_error(IrcContext *ctx, const IrcOp *op, const char *format, ...) {
  FORMAT_MESSAGE(message, format);
  return irc_error(ctx, op->loc, "'%s' op %s", op->def->name, message);
}

IrcStatus irc_note(IrcContext *ctx, IrcLoc loc, const char *format, ...) {
  FORMAT_MESSAGE(message, format);
  return report(ctx, true, loc, message);
}

static const char *shortened(IrcContext *ctx, IrcText *text) {
  if (text->length > LONGEST_SPELLING) {
    text->length = LONGEST_SPELLING;
    irc_put(text, "...");
  }
  return irc_text_finish(text, &ctx->scratch).data;
}

const char *irc_type_text(IrcContext *ctx, const IrcType *type) {
  IrcText text = irc_text(ctx->heap);
  irc_put_type(&text, type);
  return shortened(ctx, &text);
}

const char *irc_types_text(IrcContext *ctx, IrcTypes types) {
  IrcText text = irc_text(ctx->heap);
  irc_put_char(&text, '(');
  irc_put_types(&text, types);
  irc_put_char(&text, ')');
  return shortened(ctx, &text);
}

const char *irc_attr_text(IrcContext *ctx, const IrcAttr *attr) {
  IrcText text = irc_text(ctx->heap);
  irc_put_attr(&text, attr);
  return shortened(ctx, &text);
}

IrcPosition irc_position(const IrcContext *ctx, IrcLoc loc) {
  if (irc_is_bytecode(ctx->source)) return (IrcPosition){0, loc};

  IrcPosition position = {1, 1};
  for (size_t at = 0; at < loc && at < ctx->source.length; at++)
    position = ctx->source.data[at] == '\n' ? (IrcPosition){position.line + 1, 1}
                                            : (IrcPosition){position.line, position.column + 1};
  return position;
}

// Control characters could drive the user's terminal.
static void put_harmless(IrcText *text, IrcStr str) {
  for (size_t i = 0; i < str.length; i++) {
    unsigned char c = (unsigned char)str.data[i];
    irc_put_char(text, (char)((c < ' ' && c != '\t') || c == 0x7F ? '?' : c));
  }
}

static void put_excerpt(IrcText *text, IrcStr source, size_t at, size_t column) {
  size_t start = at - irc_min(column - 1, EXCERPT_REACH), end = at;
  while (start < at && irc_continues_character(source.data[start])) start++;
  while (end < source.length && source.data[end] != '\n' && source.data[end] != '\r' && end - at < EXCERPT_REACH) end++;
  while (end > at && irc_continues_character(source.data[end])) end--;
  put_harmless(text, (IrcStr){source.data + start, end - start});
  irc_put_char(text, '\n');
  for (size_t i = start; i < at; i++)
    if (!irc_continues_character(source.data[i])) irc_put_char(text, source.data[i] == '\t' ? '\t' : ' ');
  irc_put(text, "^\n");
}

void irc_put_headline(IrcText *text, const char *file, IrcPosition position, const IrcDiagnostic *diagnostic) {
  if (file) {
    put_harmless(text, irc_str(file));
    irc_putf(text, ":%zu:%zu: ", position.line, position.column);
  }
  irc_put(text, diagnostic->is_note ? "note: " : "error: ");
  put_harmless(text, irc_str(diagnostic->message));
  irc_put_char(text, '\n');
}

// Names in damaged bytecode may be any bytes, so a message keeps only ASCII.
static void put_bytecode_diagnostic(IrcText *text, const IrcContext *ctx, const IrcDiagnostic *diagnostic) {
  IrcPlace place = irc_named_place(ctx, diagnostic->loc);
  put_harmless(text, place.line ? place.file : irc_str(ctx->source_name));
  if (place.line) irc_putf(text, ":%lld:%lld", (long long)place.line, (long long)place.column);
  irc_put(text, ": ");

  size_t start = text->length;
  irc_put_headline(text, NULL, (IrcPosition){0}, diagnostic);
  for (size_t i = start; i < text->length; i++)
    if (text->data[i] & 0x80) text->data[i] = '?';

  irc_putf(text, "  at byte %lu of ", (unsigned long)diagnostic->loc);
  put_harmless(text, irc_str(ctx->source_name));
  irc_put_char(text, '\n');
}

void irc_put_diagnostic(IrcText *text, const IrcContext *ctx, const IrcDiagnostic *diagnostic) {
  if (irc_is_bytecode(ctx->source)) {
    put_bytecode_diagnostic(text, ctx, diagnostic);
    return;
  }

  IrcPosition position = irc_position(ctx, diagnostic->loc);
  irc_put_headline(text, ctx->source_name, position, diagnostic);
  if (ctx->source.length) put_excerpt(text, ctx->source, irc_min(diagnostic->loc, ctx->source.length), position.column);
}

void irc_put_diagnostics(IrcText *text, const IrcContext *ctx) {
  for (size_t i = 0; i < ctx->diagnostics.count; i++) irc_put_diagnostic(text, ctx, &ctx->diagnostics.items[i]);
}

void irc_put_warning(IrcText *text, const IrcContext *ctx, const char *message) {
  put_harmless(text, irc_str(ctx->source_name));
  irc_putf(text, ": warning: %s\n", message);
}
