/* Large arrays, written as rows of string literals, which compile several times as fast as numbers do.
 * Provides: irc_packed_ */
#ifndef IRC_RT_PACKED_H
#define IRC_RT_PACKED_H

#include "runtime/base.h"

/* In C a row fills its array exactly, with no room for a terminator. C++ forbids that, but takes longer literals,
 * so there the rows are joined into one. */
#ifdef __cplusplus
#define IRC_PACKED_ROWS(count, bytes) irc_packed_rows[(count) * (size_t)(bytes) + 1]
#define IRC_PACKED_BREAK
#else
#define IRC_PACKED_ROWS(count, bytes) irc_packed_rows[count][bytes]
#define IRC_PACKED_BREAK ,
#endif
#if defined(IRC_MODULE) && (defined(__clang__) || (defined(__GNUC__) && __GNUC__ >= 15))
#pragma GCC diagnostic ignored "-Wunterminated-string-initialization"
#endif

/* The rows are little-endian. Define this as 1 for a compiler that does not say that its target is. */
#ifndef IRC_LITTLE_ENDIAN
#if (defined(__BYTE_ORDER__) && __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__) || defined(_WIN32)
#define IRC_LITTLE_ENDIAN 1
#else
#define IRC_LITTLE_ENDIAN 0
#endif
#endif

/* Reverses the bytes of each number if the target is big-endian. */
IRC_INLINE void irc_packed_reorder(void *numbers, size_t size, size_t number_size) {
  const uint16_t one = 1;
  if (*(const unsigned char *)&one) return;
  for (unsigned char *number = (unsigned char *)numbers; size; size -= number_size, number += number_size) {
    for (size_t low = 0, high = number_size - 1; low < high; low++, high--) {
      const unsigned char byte = number[low];
      number[low] = number[high];
      number[high] = byte;
    }
  }
}
#define IRC_PACKED_REORDER(name) irc_packed_reorder((name).numbers, sizeof(name).numbers, sizeof *(name).numbers)

/* IRC_PACKED_READY follows the definition of an array, and IRC_PACKED_NUMBERS is its address. Where the bytes may
 * need reordering, the array is writable, and that is done before main, or else at its first use.
 * An array that other files use has IRC_PACKED_EXPORT in place of the first, and IRC_PACKED_IMPORT in each file. */
#if IRC_LITTLE_ENDIAN
#define IRC_PACKED_CONST const
#define IRC_PACKED_READY(name)
#define IRC_PACKED_EXPORT(name)
#define IRC_PACKED_IMPORT(name)
#define IRC_PACKED_NUMBERS(name) (name).numbers
#elif IRC_GNU
#define IRC_PACKED_CONST
#define IRC_PACKED_READY(name) \
  __attribute__((constructor(101))) static void irc_packed_prepare_##name(void) { IRC_PACKED_REORDER(name); }
#define IRC_PACKED_EXPORT(name) IRC_PACKED_READY(name)
#define IRC_PACKED_IMPORT(name)
#define IRC_PACKED_NUMBERS(name) (name).numbers
#else
#define IRC_PACKED_CONST
#define IRC_PACKED_READY(name) static IRC_PACKED_EXPORT(name)
#define IRC_PACKED_IMPORT(name) void *irc_packed_numbers_##name(void);
#define IRC_PACKED_EXPORT(name) \
  void *irc_packed_numbers_##name(void) { \
    static bool irc_is_ready; \
    if (!irc_is_ready) IRC_PACKED_REORDER(name); \
    irc_is_ready = true; \
    return (name).numbers; \
  }
#define IRC_PACKED_NUMBERS(name) irc_packed_numbers_##name()
#endif

#endif
