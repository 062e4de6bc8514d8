// The parser's lowest level: spaces, punctuation, names, strings and numbers.
#include "compiler/text/parser.h"

void irc_parse_error(IrcParser *p, const char *at, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  const char *message = irc_vformat(&p->ctx->scratch, format, arguments);
  va_end(arguments);
  irc_error(p->ctx, irc_parser_loc(p, at), "%s", message);
  longjmp(p->on_error, 1);
}

void irc_expected(IrcParser *p, const char *what) {
  const char *at = p->at;
  if (at == p->end) {
    while (at > p->ctx->source.data && irc_is_space(at[-1])) at--;
    irc_parse_error(p, at, "expected %s, but the file ends here", what);
  }
  if (*at < ' ' || *at > '~')
    irc_parse_error(p, at, "expected %s, but found the byte 0x%02X", what, (unsigned char)*at);
  irc_parse_error(p, at, "expected %s", what);
}

// Inline, since it follows every token.
static inline void advance(IrcParser *p, const char *to) {
  for (;;) {
    while (irc_is_space(*to)) to++;
    if (to[0] != '/' || to[1] != '/') break;
    while (to < p->end && *to != '\n' && *to != '\r') to++;
  }
  p->at = to;
}

void irc_advance(IrcParser *p, const char *to) { advance(p, to); }

// Letters, digits and `_.$`, as a set of bits. Names mix them too freely for a chain of tests to be predicted.
static bool is_identifier_char(char c) {
  static const uint64_t members[4] = {
      UINT64_C(1) << '$' | UINT64_C(1) << '.' | UINT64_C(0x3FF) << '0',
      UINT64_C(0x3FFFFFF) << ('A' - 64) | UINT64_C(1) << ('_' - 64) | UINT64_C(0x3FFFFFF) << ('a' - 64)};
  unsigned char byte = (unsigned char)c;
  return members[byte / 64] >> byte % 64 & 1;
}

// Where `text` ends if it comes next, otherwise null.
static inline const char *match(const IrcParser *p, const char *text) {
  const char *at = p->at;
  if (*at != *text && *text) return NULL;

  while (*text && *at == *text) at++, text++;
  return *text || (irc_is_word_char(at[-1]) && is_identifier_char(*at)) ? NULL : at;
}

bool irc_looking_at(const IrcParser *p, const char *text) { return match(p, text) != NULL; }

bool irc_looking_at_brace(const IrcParser *p) { return *p->at == '{' && !irc_looking_at(p, "{-#"); }

bool irc_accept(IrcParser *p, const char *text) {
  const char *end = match(p, text);
  if (end) advance(p, end);
  return end != NULL;
}

void irc_expect(IrcParser *p, const char *text) {
  if (!irc_accept(p, text)) irc_expected(p, irc_format(&p->ctx->scratch, "'%s'", text));
}

bool irc_list_continues(IrcParser *p, size_t items_read, const char *close) {
  if (irc_accept(p, close)) return false;
  if (items_read && !irc_accept(p, ",")) irc_expected(p, irc_format(&p->ctx->scratch, "',' or '%s'", close));
  return true;
}

IrcStr irc_peek_identifier(const IrcParser *p) {
  const char *end = p->at;
  if (irc_is_letter(*end) || *end == '_')
    while (is_identifier_char(*end)) end++;
  return (IrcStr){p->at, (size_t)(end - p->at)};
}

IrcStr irc_parse_identifier(IrcParser *p, const char *what) {
  IrcStr name = irc_peek_identifier(p);
  if (!name.length) irc_expected(p, what);
  advance(p, name.data + name.length);
  return name;
}

IrcStr irc_parse_sigil_name(IrcParser *p, char sigil, const char *what) {
  const char *start = p->at, *end = start + 1;
  if (*start != sigil) irc_expected(p, what);
  if (irc_is_digit(*end)) {
    while (irc_is_digit(*end)) end++;
  } else {
    while (is_identifier_char(*end) || *end == '-') end++;
  }
  if (end == start + 1) irc_parse_error(p, start, "expected a name after '%c'", sigil);
  advance(p, end);
  return (IrcStr){start, (size_t)(end - start)};
}

// Gives the position of the closing quote.
static const char *scan_string(IrcParser *p, const char *open) {
  for (const char *at = open + 1;; at++) {
    at += strcspn(at, "\"\\\n");
    if (*at == '"') return at;
    if (at == p->end || *at == '\n') irc_parse_error(p, open, "this string has no closing quote");
    if (*at == '\\' && at + 1 < p->end) at++;
  }
}

static char decode_escape(IrcParser *p, const char **at) {
  const char *escape = *at;
  int high = irc_hex_digit(escape[1]), low = high < 0 ? -1 : irc_hex_digit(escape[2]);
  *at += low < 0 ? 1 : 2;
  if (low >= 0) return (char)(high * 16 + low);
  if (escape[1] == 'n') return '\n';
  if (escape[1] == 't') return '\t';
  if (escape[1] == '"' || escape[1] == '\\') return escape[1];
  irc_parse_error(p, escape, "unknown escape in a string; use \\n, \\t, \\\", \\\\ or two hex digits");
}

IrcStr irc_parse_string(IrcParser *p) {
  if (*p->at != '"') irc_expected(p, "a string");
  const char *close = scan_string(p, p->at);
  IrcStr raw = {p->at + 1, (size_t)(close - p->at - 1)};
  irc_advance(p, close + 1);
  if (!memchr(raw.data, '\\', raw.length)) return raw;
  char *decoded = IRC_NEW_ARRAY(&p->ctx->scratch, char, raw.length);
  size_t length = 0;
  for (const char *at = raw.data; at < close; at++)
    decoded[length++] = (char)(*at == '\\' ? decode_escape(p, &at) : *at);
  return (IrcStr){decoded, length};
}

IrcStr irc_parse_name(IrcParser *p, const char *what) {
  return *p->at == '"' ? irc_parse_string(p) : irc_parse_identifier(p, what);
}

const char *irc_scan_number(const char *at, bool *is_float) {
  *is_float = false;
  if (at[0] == '0' && at[1] == 'x' && irc_hex_digit(at[2]) >= 0) {
    for (at += 2; irc_hex_digit(*at) >= 0;) at++;
    return at;
  }
  if (!irc_is_digit(*at)) return at;
  while (irc_is_digit(*at)) at++;
  if (*at != '.') return at;
  *is_float = true;
  for (at++; irc_is_digit(*at);) at++;
  if (*at != 'e' && *at != 'E') return at;
  const char *exponent = at + (at[1] == '+' || at[1] == '-' ? 2 : 1);
  while (irc_is_digit(*exponent)) at = ++exponent;
  return at;
}

int64_t irc_parse_int(IrcParser *p) { return irc_int_signed(irc_parse_number(p, p->ctx->index)); }

IrcInts irc_parse_ints(IrcParser *p, const char *close) {
  IrcInts values = {0};
  while (irc_list_continues(p, values.count, close)) IRC_PUSH(&p->ctx->scratch, &values, irc_parse_int(p));
  return values;
}

const char *irc_scan_balanced(IrcParser *p, const char *at) {
  static const char opening[] = "<([{", closing[] = ">)]}";
  const char *start = at;
  IRC_LIST(char) awaited = {0};
  do {
    at += strcspn(at, "<([{>)]}\"-/");
    if (at == p->end) irc_parse_error(p, start, "this '%c' is never closed", *start);
    if (*at == '"') at = scan_string(p, at);
    else if (at[0] == '/' && at[1] == '/') at += strcspn(at, "\n") - 1;
    else if ((at[0] == '-' && at[1] == '>') || (at[0] == '>' && at[1] == '=' && IRC_LAST(awaited) != '>')) at++;
    else if (*at && strchr(opening, *at)) IRC_PUSH(&p->ctx->scratch, &awaited, closing[strchr(opening, *at) - opening]);
    else if (*at && strchr(closing, *at) && *at != IRC_POP(&awaited)) irc_parse_error(p, at, "unbalanced '%c'", *at);
    at++;
  } while (awaited.count);
  return at;
}

static void check_depth(IrcParser *p, size_t depth) {
  if (depth > IRC_MAX_NESTING) irc_parse_error(p, p->at, "nesting is deeper than the limit of %d", IRC_MAX_NESTING);
}

void irc_enter_nesting(IrcParser *p) { check_depth(p, ++p->depth); }

void irc_leave_nesting(IrcParser *p, IrcExtent extent) {
  p->depth--;
  check_depth(p, extent.depth);
  if (extent.nodes > IRC_MAX_EXPANSION)
    irc_parse_error(p, p->at, "with its aliases written out, this has more than the limit of %d parts",
                    IRC_MAX_EXPANSION);
}
