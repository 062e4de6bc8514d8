// Slices of bytes, and text that grows.
#ifndef IRC_SUPPORT_TEXT_H
#define IRC_SUPPORT_TEXT_H

#include <stdarg.h>

#include "compiler/support/arena.h"

// Not terminated, and may hold any byte.
typedef struct {
  const char *data;
  size_t length;
} IrcStr;

typedef IRC_LIST(IrcStr) IrcStrs;

// The two arguments of a "%.*s".
#define IRC_STR_ARGS(str) (int)(str).length, (str).data

static inline IrcStr irc_str_n(const char *data, size_t length) {
  IrcStr str = {data, length};
  return str;
}
static inline IrcStr irc_str(const char *text) { return irc_str_n(text, strlen(text)); }
static inline bool irc_str_equals(IrcStr a, IrcStr b) {
  return a.length == b.length && (!a.length || memcmp(a.data, b.data, a.length) == 0);
}
static inline bool irc_str_is(IrcStr str, const char *text) { return irc_str_equals(str, irc_str(text)); }
static inline IrcStr irc_str_from(IrcStr str, size_t start) { return irc_str_n(str.data + start, str.length - start); }

bool irc_str_starts_with(IrcStr str, const char *prefix);
bool irc_str_ends_with(IrcStr str, const char *suffix);
int irc_str_compare(IrcStr a, IrcStr b);
// Without the spaces, tabs and line ends around it.
IrcStr irc_str_trim(IrcStr str);
// Removes and returns what precedes the first `separator` in *rest, or all of it. The separator is dropped.
IrcStr irc_str_split(IrcStr *rest, char separator);
// Whether `word` is one of those in `list`, which are separated by spaces.
bool irc_is_listed(const char *list, IrcStr word);
// The number of single-character edits between two strings; large if either is very long.
size_t irc_str_distance(IrcStr a, IrcStr b);
// The copy is followed by a zero byte.
IrcStr irc_str_copy(IrcArena *arena, IrcStr str);
IRC_PRINTF(2) const char *irc_format(IrcArena *arena, const char *format, ...);
const char *irc_vformat(IrcArena *arena, const char *format, va_list arguments);

// ASCII classes, whatever the locale.
static inline bool irc_is_space(char c) { return c == ' ' || c == '\n' || c == '\t' || c == '\r'; }
static inline bool irc_is_digit(char c) { return c >= '0' && c <= '9'; }
static inline bool irc_is_letter(char c) { return (c | 0x20) >= 'a' && (c | 0x20) <= 'z'; }
static inline bool irc_is_word_char(char c) { return irc_is_letter(c) || irc_is_digit(c) || c == '_'; }
static inline int irc_hex_digit(char c) {
  if (irc_is_digit(c)) return c - '0';
  return (c | 0x20) >= 'a' && (c | 0x20) <= 'f' ? (c | 0x20) - 'a' + 10 : -1;
}

// Whether the byte is in a character of UTF-8, and is not its first.
static inline bool irc_continues_character(char c) { return (c & 0xC0) == 0x80; }

typedef struct {
  IrcHeap *heap;
  char *data;
  size_t length, capacity;
} IrcText;

IrcText irc_text(IrcHeap *heap);
void irc_text_free(IrcText *text);
// Makes room for `extra` bytes and a terminator.
void irc_text_reserve(IrcText *text, size_t extra);
// Moves the text into `arena`, followed by a zero byte.
IrcStr irc_text_finish(IrcText *text, IrcArena *arena);

static inline IrcStr irc_text_str(const IrcText *text) { return irc_str_n(text->data, text->length); }
static inline void irc_put_str(IrcText *text, IrcStr str) {
  if (text->length + str.length >= text->capacity) irc_text_reserve(text, str.length);
  if (str.length) memcpy(text->data + text->length, str.data, str.length);
  text->length += str.length;
}
static inline void irc_put(IrcText *text, const char *string) { irc_put_str(text, irc_str(string)); }
static inline void irc_put_char(IrcText *text, char c) { irc_put_str(text, irc_str_n(&c, 1)); }
void irc_put_repeated(IrcText *text, char c, size_t count);
void irc_put_unsigned(IrcText *text, uint64_t number);
void irc_put_signed(IrcText *text, int64_t number);
IRC_PRINTF(2) void irc_putf(IrcText *text, const char *format, ...);
void irc_put_formatted(IrcText *text, const char *format, va_list arguments);

#endif
