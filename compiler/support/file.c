#include "compiler/support/file.h"

#include <errno.h>

bool irc_read_stream(FILE *stream, IrcText *text) {
  size_t got;
  do {
    irc_text_reserve(text, 1 << 14);
    got = fread(text->data + text->length, 1, text->capacity - text->length - 1, stream);
    text->length += got;
  } while (got);
  text->data[text->length] = '\0';
  return !ferror(stream);
}

bool irc_write_stream(FILE *stream, IrcStr contents) {
  return (!contents.length || fwrite(contents.data, contents.length, 1, stream) == 1) && fflush(stream) == 0;
}

bool irc_close_after(FILE *stream, bool succeeded) {
  int error = errno;
  bool closed = fclose(stream) == 0;
  if (!succeeded) errno = error;
  return succeeded && closed;
}

bool irc_read_file(const char *path, IrcText *text) {
  FILE *stream = fopen(path, "rb");
  return stream && irc_close_after(stream, irc_read_stream(stream, text));
}

bool irc_write_file(const char *path, IrcStr contents) {
  FILE *stream = fopen(path, "wb");
  return stream && irc_close_after(stream, irc_write_stream(stream, contents));
}
