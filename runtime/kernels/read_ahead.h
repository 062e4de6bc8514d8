/* Prefetching for a kernel that reads a large array once, from start to end.
 * Provides: irc_prefetch_stream */
#ifndef IRC_RT_READ_AHEAD_H
#define IRC_RT_READ_AHEAD_H

#include "runtime/kernels/simd.h"

/* A processor's own prefetcher follows each page by itself, and one page at a time leaves a third of a core's bandwidth
 * unused. So while a block of eight pages is read in order, the next is fetched across its pages: a line of each, then
 * the next line of each. The caller is about to read `bytes` at `row`. Addresses are integers, as they pass the end. */
IRC_INLINE void irc_prefetch_stream(const void *row, irc_index bytes) {
#if IRC_GNU && IRC_SIMD_BYTES && UINTPTR_MAX > 0xFFFFFFFFu
  enum { LINE = 64, PAGE = 4096, BLOCK = 8 * PAGE, PAGES_A_STEP = 4, STEP = PAGES_A_STEP * LINE };
  for (uintptr_t at = (uintptr_t)row, end = at + (uintptr_t)bytes; at < end; at += STEP) {
    const uintptr_t step = at % BLOCK / STEP;
    const uintptr_t ahead = at / BLOCK * BLOCK + BLOCK + step % 2 * PAGES_A_STEP * PAGE + step / 2 * LINE;
    IRC_SIMD_UNROLL for (uintptr_t page = 0; page < PAGES_A_STEP; page++)
        irc_prefetch((const void *)(ahead + page * PAGE), 0, 3);
  }
#else
  (void)row;
  (void)bytes;
#endif
}

#endif
