/* The times that a module gathers under --profile.
 * Provides: irc_timing_ */
#ifndef IRC_RT_TIMING_H
#define IRC_RT_TIMING_H

#include "runtime/runner/clock.h"

/* One layer. Its figures are totals over its calls. */
typedef struct {
  const char *name, *source, *computes;
  uint64_t calls, nanoseconds, operations;
} irc_timing_row;

typedef struct {
  irc_timing_row *rows;
  size_t count;
  uint64_t running; /* How many calls of public functions have begun and not ended. */
  uint64_t elapsed; /* While there were any. Until the last ends, the clock's reading is still to be added. */
} irc_timing_table;

/* In nanoseconds. */
#if defined(IRC_CLOCK)
IRC_INLINE uint64_t irc_timing_now(void) { return IRC_CLOCK(); }
#elif IRC_GNU && defined(__linux__) && defined(__LP64__) && !IRC_FREESTANDING
/* Strict C99 hides the declaration of the only clock that is fine enough for a small layer. */
IRC_HOST int irc_timing_read_clock(int clock, long *seconds_and_nanoseconds) __asm__("clock_gettime");
IRC_INLINE uint64_t irc_timing_now(void) {
  enum { MONOTONIC = 1 };
  long now[2] = {0, 0};
  irc_timing_read_clock(MONOTONIC, now);
  return (uint64_t)now[0] * 1000000000u + (uint64_t)now[1];
}
#else
IRC_INLINE uint64_t irc_timing_now(void) { return irc_clock_nanoseconds(); }
#endif

/* Gives the sum. Layers may run on several threads. */
IRC_INLINE uint64_t irc_timing_increase(uint64_t *counter, uint64_t amount) {
#if IRC_GNU && defined(__GCC_ATOMIC_LLONG_LOCK_FREE) && __GCC_ATOMIC_LLONG_LOCK_FREE == 2 && UINTPTR_MAX > 0xFFFFFFFFu
  return __atomic_add_fetch(counter, amount, __ATOMIC_RELAXED);
#else
  return *counter += amount;
#endif
}

IRC_INLINE void irc_timing_add(irc_timing_row *row, uint64_t start, uint64_t operations) {
  irc_timing_increase(&row->nanoseconds, irc_timing_now() - start);
  irc_timing_increase(&row->operations, operations);
  irc_timing_increase(&row->calls, 1);
}

IRC_INLINE void irc_timing_enter(irc_timing_table *table) {
  if (irc_timing_increase(&table->running, 1) == 1) irc_timing_increase(&table->elapsed, 0 - irc_timing_now());
}

IRC_INLINE void irc_timing_leave(irc_timing_table *table) {
  if (irc_timing_increase(&table->running, UINT64_MAX) == 0) irc_timing_increase(&table->elapsed, irc_timing_now());
}

IRC_INLINE void irc_timing_reset(irc_timing_table *table) {
  for (size_t i = 0; i < table->count; i++)
    table->rows[i].calls = table->rows[i].nanoseconds = table->rows[i].operations = 0;
  table->elapsed = table->running ? 0 - irc_timing_now() : 0;
}

#if IRC_FREESTANDING
#define irc_timing_print(table) ((void)(table))
#define irc_timing_at_exit(function) ((void)(function))
#else
/* To standard error, with the slowest layer first. */
IRC_API void irc_timing_print(const irc_timing_table *table);
IRC_API void irc_timing_at_exit(void (*function)(void));
#endif

#endif
