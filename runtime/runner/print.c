#include "runtime/runner/print.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#ifdef IRC_WRITE
IRC_HOST void(IRC_WRITE)(const char *text, size_t length);
#endif

IRC_API void irc_print_bytes(const void *bytes, size_t count) {
#ifdef IRC_WRITE
  IRC_WRITE((const char *)bytes, count);
#else
  fwrite(bytes, 1, count, stdout);
#endif
}

IRC_API void irc_print_text(const void *text) { irc_print_bytes(text, strlen((const char *)text)); }
IRC_API void irc_print_char(uint8_t byte) { irc_print_bytes(&byte, 1); }

/* The printf of a small C library may have no 64-bit integers. */
static void irc_print_digits(const char *start, uint64_t value, unsigned base) {
  char text[20], *first = text + sizeof text;
  do *--first = "0123456789abcdef"[value % base];
  while (value /= base);
  if (*start) irc_print_text(start);
  irc_print_bytes(first, (size_t)(text + sizeof text - first));
}

IRC_API void irc_print_address(const void *address) { irc_print_digits("0x", (uintptr_t)address, 16); }
IRC_API void irc_print_u64(uint64_t value) { irc_print_digits("", value, 10); }
IRC_API void irc_print_i64(uint64_t bits) { irc_print_digits(bits >> 63 ? "-" : "", bits >> 63 ? 0 - bits : bits, 10); }

IRC_API void irc_print_f64(double value) {
  char text[32];
  uint64_t bits;
  memcpy(&bits, &value, sizeof bits);
  /* C libraries spell NaN in several ways. */
  if (bits << 1 > UINT64_C(0x7FF) << 53) irc_print_text(bits >> 63 ? "-nan" : "nan");
  else irc_print_bytes(text, (size_t)snprintf(text, sizeof text, "%g", value));
}

IRC_API void irc_print_remark(const char *format, ...) {
  char text[128];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(text, sizeof text, format, arguments);
  va_end(arguments);
#ifdef IRC_WRITE
  irc_print_text(text);
#else
  fputs(text, stderr);
#endif
}

IRC_API void irc_print_flops(double flops) {
#ifdef IRC_WRITE
  irc_print_f64(flops / 1e9);
  irc_print_text(" GFLOPS\n");
#else
  fprintf(stderr, "%f GFLOPS\n", flops / 1e9);
#endif
}
