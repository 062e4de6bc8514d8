/* The sorts that sparse tensors need.
 * Provides: irc_sparse_sort_ */
#ifndef IRC_RT_SPARSE_SORT_H
#define IRC_RT_SPARSE_SORT_H

#include "runtime/arithmetic/integer_ops.h"

#define IRC_SPARSE_MARKS_PER_WORD 64

IRC_INLINE bool irc_sparse_sort_precedes(const uint64_t *keys, irc_index width, irc_index x, irc_index y) {
  const uint64_t *const left = keys + x * width, *const right = keys + y * width;
  for (irc_index i = 0; i < width; i++)
    if (left[i] != right[i]) return left[i] < right[i];
  return false;
}

/* Where the run of rows in order that starts at `start` ends. */
IRC_INLINE irc_index irc_sparse_sort_run(const uint64_t *keys, irc_index width, const irc_index *order, irc_index start,
                                         irc_index count) {
  irc_index end = start < count ? start + 1 : count;
  while (end < count && !irc_sparse_sort_precedes(keys, width, order[end], order[end - 1])) end++;
  return end;
}

/* Lists `count` rows of `width` uint64_t keys in their stable order. `result` has room for twice as many.
 * It merges the runs that the rows already have, so sorted ones take one pass. */
IRC_INLINE void irc_sparse_sort_rows(irc_index count, irc_index width, const void *rows, void *result) {
  const uint64_t *const keys = (const uint64_t *)rows;
  irc_index *from = (irc_index *)result, *to = from + count;
  for (irc_index i = 0; i < count; i++) from[i] = i;

  while (irc_sparse_sort_run(keys, width, from, 0, count) < count) {
    for (irc_index next = 0; next < count;) {
      const irc_index middle = irc_sparse_sort_run(keys, width, from, next, count);
      const irc_index end = irc_sparse_sort_run(keys, width, from, middle, count);
      for (irc_index left = next, right = middle; next < end; next++) {
        const bool takes_right =
            left == middle || (right < end && irc_sparse_sort_precedes(keys, width, from[right], from[left]));
        to[next] = from[takes_right ? right++ : left++];
      }
    }

    irc_index *const merged = to;
    to = from;
    from = merged;
  }
  if (from != result) memcpy(result, from, (size_t)count * sizeof *from);
}

/* Shell's sort. */
IRC_INLINE void irc_sparse_sort_few(irc_index *items, irc_index count) {
  irc_index gap = 1;
  while (gap < count / 9) gap = 3 * gap + 1;

  for (; gap; gap /= 3) {
    for (irc_index i = gap; i < count; i++) {
      const irc_index item = items[i];
      irc_index hole = i;
      for (; hole >= gap && items[hole - gap] > item; hole -= gap) items[hole] = items[hole - gap];
      items[hole] = item;
    }
  }
}

/* Sorts `count` different indices that are below `size`. `marks` has a bit for each of those, and is left all zero, as
 * it must be found. Unless the indices are very few, setting their bits and reading those back is the quickest sort. */
IRC_INLINE void irc_sparse_sort_coordinates(irc_index count, irc_index size, void *coordinates, void *marks) {
  const irc_index words_worth_an_item = 8;
  irc_index *const items = (irc_index *)coordinates;
  uint64_t *const words = (uint64_t *)marks;
  if (size / IRC_SPARSE_MARKS_PER_WORD / words_worth_an_item >= count) {
    irc_sparse_sort_few(items, count);
    return;
  }

  for (irc_index i = 0; i < count; i++) {
    const irc_uindex item = (irc_uindex)items[i];
    words[item / IRC_SPARSE_MARKS_PER_WORD] |= (uint64_t)1 << item % IRC_SPARSE_MARKS_PER_WORD;
  }
  for (irc_index word = 0, next = 0; next < count; word++) {
    for (uint64_t bits = words[word]; bits; bits &= bits - 1)
      items[next++] = word * IRC_SPARSE_MARKS_PER_WORD + (irc_index)irc_bits_trailing_zeros(bits);
    words[word] = 0;
  }
}

#endif
