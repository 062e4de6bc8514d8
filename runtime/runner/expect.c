#include "runtime/runner/expect.h"

#if IRC_FREESTANDING

static void irc_expect_report(const void *message, irc_index position, const char *format, ...) {
  (void)position;
  (void)format;
  irc_fail(message);
}

#else
#include <stdarg.h>
#include <stdio.h>

enum { IRC_EXPECT_VALUES_BYTES = 128, IRC_EXPECT_REPORT_BYTES = 1024 };

static void irc_expect_report(const void *message, irc_index position, const char *format, ...) {
  char values[IRC_EXPECT_VALUES_BYTES], report[IRC_EXPECT_REPORT_BYTES];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(values, sizeof values, format, arguments);
  va_end(arguments);

  snprintf(report, sizeof report, "%.800s at element %lld: %s", (const char *)message, (long long)position, values);
  irc_fail(report);
}

#endif

IRC_API void irc_expect_signed_failed(const void *message, irc_index position, uint64_t lhs, uint64_t rhs) {
  irc_expect_report(message, position, "%lld against %lld", (long long)lhs, (long long)rhs);
}

IRC_API void irc_expect_unsigned_failed(const void *message, irc_index position, uint64_t lhs, uint64_t rhs) {
  irc_expect_report(message, position, "%llu against %llu", (unsigned long long)lhs, (unsigned long long)rhs);
}

IRC_API void irc_expect_float_failed(const void *message, irc_index position, double lhs, double rhs) {
  irc_expect_report(message, position, "%.17g against %.17g", lhs, rhs);
}

IRC_API void irc_expect_complex_failed(const void *message, irc_index position, double lhs_real, double lhs_imaginary,
                                       double rhs_real, double rhs_imaginary) {
  irc_expect_report(message, position, "(%.17g, %.17g) against (%.17g, %.17g)", lhs_real, lhs_imaginary, rhs_real,
                    rhs_imaginary);
}
