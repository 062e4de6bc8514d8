/* Finds the k largest of n keys, in O(n log k).
 * Provides: irc_top_k */
#ifndef IRC_RT_NUMERICS_TOP_K_H
#define IRC_RT_NUMERICS_TOP_K_H

#include "runtime/base.h"

/* Of equal keys, the earlier is the better. */
IRC_INLINE bool irc_top_k_is_worse(const int64_t *keys, irc_index i, irc_index j) {
  return keys[i] != keys[j] ? keys[i] < keys[j] : i > j;
}

/* Puts `position` at `hole` or below, in a heap whose root is the worst. */
IRC_INLINE void irc_top_k_sift(const int64_t *keys, irc_index *heap, irc_index size, irc_index hole,
                               irc_index position) {
  while (hole < size / 2) {
    irc_index child = 2 * hole + 1;
    if (child + 1 < size && irc_top_k_is_worse(keys, heap[child + 1], heap[child])) child++;
    if (irc_top_k_is_worse(keys, position, heap[child])) break;
    heap[hole] = heap[child];
    hole = child;
  }
  heap[hole] = position;
}

/* Gives each row of int64_t keys the positions of its best, in order. It needs k <= n. */
IRC_INLINE void irc_top_k(irc_index rows, irc_index n, irc_index k, const void *all_keys, void *positions) {
  for (irc_index row = 0; k && row < rows; row++) {
    const int64_t *const keys = (const int64_t *)all_keys + row * n;
    irc_index *const heap = (irc_index *)positions + row * k;

    for (irc_index i = k; i--;) irc_top_k_sift(keys, heap, k, i, i);
    for (irc_index i = k; i < n; i++)
      if (keys[i] > keys[heap[0]]) irc_top_k_sift(keys, heap, k, 0, i);

    for (irc_index size = k; --size;) {
      const irc_index last = heap[size];
      heap[size] = heap[0];
      irc_top_k_sift(keys, heap, size, 0, last);
    }
  }
}

#endif
