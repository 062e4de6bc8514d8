#include "runtime/py/str.h"

#include "runtime/runner/print.h"

IRC_API irc_word *irc_py_str_new(size_t length, char **bytes) {
  size_t words = (size_t)IRC_PY_SLOTS_AT + IRC_PY_TEXT_WORDS + length / 8 + (length % 8 != 0);
  irc_word *string = irc_gc_allocate(&irc_py.heap, words, irc_py_info(IRC_PY_STRING, 0, 0));

  irc_word *text = irc_py_after_slots(string);
  string[IRC_PY_TYPE_AT] = irc_py.known[IRC_PY_STR_TYPE];
  string[IRC_PY_PAYLOAD_AT].reference = string;
  text[IRC_PY_TEXT_LENGTH].bits = length;
  text[IRC_PY_TEXT_BYTES].data = *bytes = (char *)(text + IRC_PY_TEXT_WORDS);
  return string;
}

IRC_API irc_word *irc_py_str_join(irc_word *parts) {
  int64_t count = (int64_t)irc_py_count(parts);
  size_t length = 0;
  char *bytes;

  /* A sum that overflows stays at SIZE_MAX, for which there is no memory. */
  for (int64_t i = 0; i < count; i++) {
    size_t more = irc_py_text_of(irc_py_element(parts, i)).length;
    length = more > SIZE_MAX - length ? SIZE_MAX : length + more;
  }

  irc_word frame[IRC_GC_FRAME_WORDS + 1];
  irc_py_enter(frame, 1);
  irc_py_root(frame, 0, parts);
  irc_word *string = irc_py_str_new(length, &bytes);
  irc_py_leave(frame);

  for (int64_t i = 0; i < count; i++) {
    irc_py_text part = irc_py_text_of(irc_py_element(parts, i));
    memcpy(bytes, part.bytes, part.length);
    bytes += part.length;
  }
  return string;
}

IRC_API uint32_t irc_py_str_compute_hash(const irc_word *string) {
  irc_py_text text = irc_py_text_of(string);
  uint32_t hash = irc_py_hash_bytes(text.bytes, text.length);
  if (irc_py_payload(string)) irc_py_after_slots(irc_py_payload(string))[IRC_PY_TEXT_HASH].bits = hash;
  return hash;
}

IRC_API void irc_py_str_print(const irc_word *string) {
  irc_py_text text = irc_py_text_of(string);
  irc_print_bytes(text.bytes, text.length);
}
