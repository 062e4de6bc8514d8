/* Large arrays, written as rows of string literals, which compile several times as fast as numbers do.
 * Provides: irc_packed_ */
#ifndef IRC_RT_PACKED_H
#define IRC_RT_PACKED_H

#include "runtime/fail.h"
#include "runtime/memory/atomic.h"
#include "runtime/target.h"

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

/* The rows are little-endian. */
IRC_INLINE bool irc_packed_is_in_order(void) {
  const uint16_t one = 1;
  return *(const unsigned char *)&one;
}

/* Reverses the bytes of each number if the target is big-endian. */
IRC_INLINE void irc_packed_reorder(void *numbers, size_t size, size_t number_size) {
  if (irc_packed_is_in_order()) return;
  for (unsigned char *number = (unsigned char *)numbers; size; size -= number_size, number += number_size) {
    for (size_t low = 0, high = number_size - 1; low < high; low++, high--) {
      const unsigned char byte = number[low];
      number[low] = number[high];
      number[high] = byte;
    }
  }
}

/* The first thread to come does that, and any other waits for it. `state` starts as 0. */
IRC_INLINE void irc_packed_reorder_once(uint32_t *state, void *numbers, size_t size, size_t number_size) {
  enum { UNTOUCHED, CLAIMED, READY };
  if (irc_packed_is_in_order() || irc_atomic_load_i32(state) == READY) return;
#if !IRC_ATOMIC_IS_SAFE
  irc_fail("irc: large constants on a big-endian target need atomics, or -DIRC_SINGLE_THREAD");
#endif

  if (irc_atomic_compare_exchange_i32(state, UNTOUCHED, CLAIMED) == UNTOUCHED) {
    irc_packed_reorder(numbers, size, number_size);
    irc_atomic_exchange_i32(state, READY);
  }
  while (irc_atomic_load_i32(state) != READY) continue;
}

#define IRC_PACKED_EXTENT(name) (name).numbers, sizeof(name).numbers, sizeof *(name).numbers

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
  __attribute__((constructor(101))) static void irc_packed_prepare_##name(void) { \
    irc_packed_reorder(IRC_PACKED_EXTENT(name)); \
  }
#define IRC_PACKED_EXPORT(name) IRC_PACKED_READY(name)
#define IRC_PACKED_IMPORT(name)
#define IRC_PACKED_NUMBERS(name) (name).numbers
#else
#define IRC_PACKED_CONST
#define IRC_PACKED_READY(name) static IRC_PACKED_EXPORT(name)
#define IRC_PACKED_IMPORT(name) void *irc_packed_numbers_##name(void);
#define IRC_PACKED_EXPORT(name) \
  void *irc_packed_numbers_##name(void) { \
    static uint32_t irc_state; \
    irc_packed_reorder_once(&irc_state, IRC_PACKED_EXTENT(name)); \
    return (name).numbers; \
  }
#define IRC_PACKED_NUMBERS(name) irc_packed_numbers_##name()
#endif

#endif
