/* Python strings, which are bytes. The functions that make one give it the type builtins.str.
 * Provides: irc_py_str_ */
#ifndef IRC_RT_PY_STR_H
#define IRC_RT_PY_STR_H

#include "runtime/py/py.h"

typedef struct {
  const char *bytes;
  size_t length;
} irc_py_text;

/* The caller writes `length` bytes to *bytes. */
IRC_API irc_word *irc_py_str_new(size_t length, char **bytes);
/* `parts` is a tuple of strings. */
IRC_API irc_word *irc_py_str_join(irc_word *parts);
IRC_API uint32_t irc_py_str_compute_hash(const irc_word *string);
IRC_API void irc_py_str_print(const irc_word *string);

IRC_INLINE irc_py_text irc_py_text_of(const irc_word *string) {
  irc_py_expect(string, IRC_PY_STRING);

  irc_py_text text = {"", 0};
  if (irc_py_payload(string)) {
    const irc_word *words = irc_py_after_slots(irc_py_payload(string));
    text.bytes = (const char *)words[IRC_PY_TEXT_BYTES].data;
    text.length = (size_t)words[IRC_PY_TEXT_LENGTH].bits;
  }
  return text;
}

/* Pylir's str.__eq__ passes on any object, and none but a string equals a string. */
IRC_INLINE bool irc_py_str_equal(const irc_word *a, const irc_word *b) {
  if (a == b || !irc_py_has_layout(a, IRC_PY_STRING) || !irc_py_has_layout(b, IRC_PY_STRING)) return a == b;

  irc_py_text x = irc_py_text_of(a), y = irc_py_text_of(b);
  return x.length == y.length && !memcmp(x.bytes, y.bytes, x.length);
}

IRC_PY_INLINE irc_index irc_py_str_hash(const irc_word *string) {
  irc_py_expect(string, IRC_PY_STRING);
  uint64_t hash = irc_py_payload(string) ? irc_py_after_slots(irc_py_payload(string))[IRC_PY_TEXT_HASH].bits : 0;
  return (irc_index)(hash ? hash : irc_py_str_compute_hash(string));
}

#endif
