#include "runtime/sparse/write.h"

#if !IRC_FREESTANDING
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void irc_sparse_put(void *file, const char *text, uint8_t after) {
  if (file) {
    fprintf((FILE *)file, "%s%c", text, after);
  } else {
    irc_print_text(text);
    irc_print_char(after);
  }
}

IRC_API void *irc_sparse_write_open(const void *path) {
  const char *const name = (const char *)path;
  if (!name) irc_fail("irc: the name of a sparse tensor's file is a null pointer");

  FILE *const file = *name ? fopen(name, "w") : NULL;
  if (*name && !file) {
    char message[512];
    snprintf(message, sizeof message, "irc: %.300s: %s", name, strerror(errno));
    irc_fail(message);
  }
  irc_sparse_put(file, "# extended FROSTT format", '\n');
  return file;
}

IRC_API void irc_sparse_write_integer(void *file, uint64_t bits, bool is_signed, uint8_t after) {
  const bool is_negative = is_signed && bits >> 63;
  char text[24];
  snprintf(text, sizeof text, "%s%llu", is_negative ? "-" : "", (unsigned long long)(is_negative ? 0 - bits : bits));
  irc_sparse_put(file, text, after);
}

IRC_API void irc_sparse_write_real(void *file, double number, bool is_narrow, uint8_t after) {
  const int usual_digits = 6, most_digits = 17;
  char text[32];
  for (int digits = usual_digits; digits <= most_digits; digits++) {
    snprintf(text, sizeof text, "%.*g", digits, number);
    const double read = strtod(text, NULL);
    if (is_narrow ? (float)read == (float)number : read == number) break;
  }
  irc_sparse_put(file, text, after);
}

IRC_API void irc_sparse_write_close(void *file) {
  if (!file) return;
  const bool has_failed = ferror((FILE *)file);
  if (fclose((FILE *)file) || has_failed) irc_fail("irc: a sparse tensor's file could not be written in full");
}
#endif
