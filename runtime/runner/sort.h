/* What stands behind stdSortI64, stdSortF32 and stdSortF64 of MLIR's runner utilities.
 * Provides: irc_sort_ */
#ifndef IRC_RT_SORT_H
#define IRC_RT_SORT_H

#include "runtime/memref.h"

#if IRC_DECLARES_LIBC
IRC_HOST void(qsort)(void *, size_t, size_t, int (*)(const void *, const void *));
#else
#include <stdlib.h>
#endif

/* irc_sort_NAME sorts the first `count` elements of a memref of rank 1 and stride 1. NaNs go last. */
#define IRC_SORT(name, Element, is_ordered) \
  IRC_INLINE int irc_sort_compare_##name(const void *left, const void *right) { \
    Element a, b; \
    memcpy(&a, left, sizeof a); \
    memcpy(&b, right, sizeof b); \
    return a < b ? -1 : a > b ? 1 : !is_ordered(a) - !is_ordered(b); \
  } \
  IRC_INLINE void irc_sort_##name(uint64_t count, irc_index rank, void *descriptor) { \
    (void)rank; \
    if (count < 2) return; \
    qsort((Element *)irc_descriptor_aligned(descriptor) + irc_descriptor_offset(descriptor), (size_t)count, \
          sizeof(Element), irc_sort_compare_##name); \
  }

#define IRC_SORT_ALWAYS(x) true
#define IRC_SORT_UNLESS_NAN(x) ((x) <= 0 || (x) > 0)

IRC_SORT(i64, int64_t, IRC_SORT_ALWAYS)
IRC_SORT(f32, float, IRC_SORT_UNLESS_NAN)
IRC_SORT(f64, double, IRC_SORT_UNLESS_NAN)

#endif
