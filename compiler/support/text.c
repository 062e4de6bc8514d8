#include "compiler/support/text.h"

#include <stdio.h>

bool irc_str_starts_with(IrcStr str, const char *prefix) {
  return irc_str_is(irc_str_n(str.data, irc_min(str.length, strlen(prefix))), prefix);
}

bool irc_str_ends_with(IrcStr str, const char *suffix) {
  return str.length >= strlen(suffix) && irc_str_is(irc_str_from(str, str.length - strlen(suffix)), suffix);
}

int irc_str_compare(IrcStr a, IrcStr b) {
  size_t shared = irc_min(a.length, b.length);
  int order = shared ? memcmp(a.data, b.data, shared) : 0;
  return order ? order : (a.length > b.length) - (a.length < b.length);
}

IrcStr irc_str_trim(IrcStr str) {
  while (str.length && irc_is_space(str.data[0])) str = irc_str_from(str, 1);
  while (str.length && irc_is_space(str.data[str.length - 1])) str.length--;
  return str;
}

IrcStr irc_str_split(IrcStr *rest, char separator) {
  if (!rest->length) return *rest;
  const char *found = memchr(rest->data, separator, rest->length);
  IrcStr head = {rest->data, found ? (size_t)(found - rest->data) : rest->length};
  *rest = irc_str_from(*rest, head.length + (found != NULL));
  return head;
}

bool irc_is_listed(const char *list, IrcStr word) {
  for (IrcStr rest = irc_str(list); rest.length;)
    if (irc_str_equals(irc_str_split(&rest, ' '), word)) return true;
  return false;
}

size_t irc_str_distance(IrcStr a, IrcStr b) {
  size_t row[64];
  if (a.length >= IRC_COUNT(row) || b.length >= IRC_COUNT(row)) return SIZE_MAX;
  for (size_t j = 0; j <= b.length; j++) row[j] = j;
  for (size_t i = 0; i < a.length; i++) {
    size_t diagonal = row[0]++;
    for (size_t j = 0; j < b.length; j++) {
      size_t replaced = diagonal + (a.data[i] != b.data[j]);
      diagonal = row[j + 1];
      row[j + 1] = irc_min(replaced, irc_min(row[j], row[j + 1]) + 1);
    }
  }
  return row[b.length];
}

IrcStr irc_str_copy(IrcArena *arena, IrcStr str) {
  char *copy = IRC_NEW_ARRAY(arena, char, str.length + 1);
  if (str.length) memcpy(copy, str.data, str.length);
  return (IrcStr){copy, str.length};
}

void irc_put_formatted(IrcText *text, const char *format, va_list arguments) {
  va_list again;
  va_copy(again, arguments);
  irc_text_reserve(text, 0);
  size_t room = text->capacity - text->length;
  int length = vsnprintf(text->data + text->length, room, format, again);
  va_end(again);
  if (length < 0) irc_heap_exhausted(text->heap);
  if ((size_t)length >= room) {
    irc_text_reserve(text, (size_t)length);
    vsnprintf(text->data + text->length, (size_t)length + 1, format, arguments);
  }
  text->length += (size_t)length;
}

const char *irc_vformat(IrcArena *arena, const char *format, va_list arguments) {
  // Most results are names, which need not pass through the heap.
  char small[128];
  va_list first;
  va_copy(first, arguments);
  int length = vsnprintf(small, sizeof small, format, first);
  va_end(first);
  if (length >= 0 && (size_t)length < sizeof small) return irc_str_copy(arena, (IrcStr){small, (size_t)length}).data;

  IrcText text = irc_text(arena->heap);
  irc_put_formatted(&text, format, arguments);
  return irc_text_finish(&text, arena).data;
}

const char *irc_format(IrcArena *arena, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  const char *result = irc_vformat(arena, format, arguments);
  va_end(arguments);
  return result;
}

IrcText irc_text(IrcHeap *heap) { return (IrcText){.heap = heap}; }

void irc_text_free(IrcText *text) {
  irc_heap_free(text->heap, text->data);
  *text = irc_text(text->heap);
}

void irc_text_reserve(IrcText *text, size_t extra) {
  if (text->length + extra < text->capacity) return;
  text->capacity = irc_max(text->length + extra + 1, irc_max(128, 2 * text->capacity));
  text->data = irc_heap_resize(text->heap, text->data, text->capacity);
}

IrcStr irc_text_finish(IrcText *text, IrcArena *arena) {
  IrcStr copy = irc_str_copy(arena, irc_text_str(text));
  irc_text_free(text);
  return copy;
}

void irc_put_repeated(IrcText *text, char c, size_t count) {
  irc_text_reserve(text, count);
  memset(text->data + text->length, c, count);
  text->length += count;
}

void irc_put_unsigned(IrcText *text, uint64_t number) {
  char digits[20];
  size_t start = sizeof digits;
  do digits[--start] = (char)('0' + number % 10);
  while (number /= 10);
  irc_put_str(text, (IrcStr){digits + start, sizeof digits - start});
}

void irc_put_signed(IrcText *text, int64_t number) {
  if (number < 0) irc_put_char(text, '-');
  irc_put_unsigned(text, number < 0 ? 0 - (uint64_t)number : (uint64_t)number);
}

void irc_putf(IrcText *text, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  irc_put_formatted(text, format, arguments);
  va_end(arguments);
}
