#include "runtime/print.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

IRC_API void irc_print_text(const void *text) { fputs((const char *)text, stdout); }
IRC_API void irc_print_char(uint8_t byte) { putchar(byte); }
IRC_API void irc_print_address(const void *address) { printf("0x%" PRIxPTR, (uintptr_t)address); }
IRC_API void irc_print_flops(double flops) { fprintf(stderr, "%f GFLOPS\n", flops / 1e9); }
IRC_API void irc_print_i64(uint64_t bits) { printf("%" PRId64, (int64_t)bits); }
IRC_API void irc_print_u64(uint64_t value) { printf("%" PRIu64, value); }

IRC_API void irc_print_f64(double value) {
  /* C libraries spell NaN in several ways. */
  if (isnan(value)) irc_print_text(signbit(value) ? "-nan" : "nan");
  else printf("%g", value);
}
