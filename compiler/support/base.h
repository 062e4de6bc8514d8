// Small definitions that every package uses.
#ifndef IRC_SUPPORT_BASE_H
#define IRC_SUPPORT_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// A function that fails has already reported why.
typedef enum { IRC_OK, IRC_FAILED } IrcStatus;

#define IRC_TRY(status) \
  do { \
    if ((status) != IRC_OK) return IRC_FAILED; \
  } while (0)

#define IRC_COUNT(array) (sizeof(array) / sizeof *(array))

// To MinGW's gcc, `printf` means Microsoft's old formats, although it links C99's.
#if defined(__MINGW32__) && !defined(__clang__)
#define IRC_PRINTF(format_position) __attribute__((format(gnu_printf, format_position, (format_position) + 1)))
#elif defined(__GNUC__)
#define IRC_PRINTF(format_position) __attribute__((format(printf, format_position, (format_position) + 1)))
#else
#define IRC_PRINTF(format_position)
#endif

#ifdef __cplusplus
#define IRC_DOES_NOT_RETURN [[noreturn]]
#else
#define IRC_DOES_NOT_RETURN _Noreturn
#endif

static inline size_t irc_min(size_t a, size_t b) { return a < b ? a : b; }
static inline size_t irc_max(size_t a, size_t b) { return a > b ? a : b; }
static inline int64_t irc_min64(int64_t a, int64_t b) { return a < b ? a : b; }
static inline int64_t irc_max64(int64_t a, int64_t b) { return a > b ? a : b; }

// For an `x` that is not negative, and a positive `multiple`. The result must not overflow.
static inline int64_t irc_round_up(int64_t x, int64_t multiple) { return (x + multiple - 1) / multiple * multiple; }

// These return false, and leave *result alone, on overflow.
static inline bool irc_checked_add(int64_t a, int64_t b, int64_t *result) {
  if (b > 0 ? a > INT64_MAX - b : a < INT64_MIN - b) return false;
  *result = a + b;
  return true;
}

static inline bool irc_checked_mul(int64_t a, int64_t b, int64_t *result) {
  int64_t product = (int64_t)((uint64_t)a * (uint64_t)b);
  if (a == -1 ? b == INT64_MIN : a && product / a != b) return false;
  *result = product;
  return true;
}

#endif
