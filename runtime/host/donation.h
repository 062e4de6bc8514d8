/* Under --in-place, refuses a donated argument that shares memory with another argument.
 * Provides: irc_donation_ */
#ifndef IRC_RT_DONATION_H
#define IRC_RT_DONATION_H

#include "runtime/host/boundary.h"

/* A function has a table with a row for each buffer that it takes. The first two columns hold addresses. */
enum { IRC_DONATION_START, IRC_DONATION_END, IRC_DONATION_POSITION, IRC_DONATION_IS_DONATED, IRC_DONATION_COLUMNS };

/* A training step has thousands of these calls, so they stay calls. */
#if IRC_GNU && defined(__OPTIMIZE__)
#define IRC_DONATION_CALLED static IRC_MAYBE_UNUSED IRC_NOINLINE
#else
#define IRC_DONATION_CALLED IRC_INLINE
#endif

IRC_DONATION_CALLED void irc_donation_note_array(void *table, irc_index row, irc_index position, irc_index is_donated,
                                                 irc_index element_bytes, irc_index count, const void *first) {
  uint64_t *const span = (uint64_t *)table + row * IRC_DONATION_COLUMNS;
  span[IRC_DONATION_START] = (uintptr_t)first;
  span[IRC_DONATION_END] = span[IRC_DONATION_START] + (uint64_t)count * (uint64_t)element_bytes;
  span[IRC_DONATION_POSITION] = (uint64_t)position;
  span[IRC_DONATION_IS_DONATED] = (uint64_t)is_donated;
}

/* A strided view counts as all that lies between its lowest and its highest element. */
IRC_DONATION_CALLED void irc_donation_note_view(void *table, irc_index row, irc_index position, irc_index is_donated,
                                                irc_index element_bytes, irc_index rank, void *descriptor) {
  irc_index lowest = irc_descriptor_offset(descriptor), count = 1;
  for (irc_index dim = 0; count && dim < rank; dim++) {
    const irc_index size = irc_descriptor_size(descriptor, dim);
    const irc_index reach = (size - 1) * irc_descriptor_stride(descriptor, rank, dim);
    if (reach < 0) lowest += reach;
    count = size ? count + (reach < 0 ? -reach : reach) : 0;
  }

  const char *const first = count ? (const char *)irc_descriptor_aligned(descriptor) + lowest * element_bytes : NULL;
  irc_donation_note_array(table, row, position, is_donated, element_bytes, count, first);
}

/* Shell's sort, by start. It needs neither memory nor a C library. */
IRC_INLINE void irc_donation_sort(uint64_t (*spans)[IRC_DONATION_COLUMNS], irc_index count) {
  irc_index gap = 1;
  while (gap < count / 3) gap = 3 * gap + 1;

  for (; gap; gap /= 3) {
    for (irc_index i = gap; i < count; i++) {
      uint64_t moved[IRC_DONATION_COLUMNS];
      irc_index at = i;
      memcpy(moved, spans[i], sizeof moved);
      for (; at >= gap && spans[at - gap][IRC_DONATION_START] > moved[IRC_DONATION_START]; at -= gap)
        memcpy(spans[at], spans[at - gap], sizeof moved);
      memcpy(spans[at], moved, sizeof moved);
    }
  }
}

IRC_BOUNDARY_RARE IRC_NORETURN void irc_donation_refuse(const uint64_t *donated, const uint64_t *other) {
  char message[IRC_BOUNDARY_MESSAGE_BYTES], *at = message;
  const char *const end = message + sizeof message - 1;
  at = irc_boundary_put_text(at, end, "irc: argument ");
  at = irc_boundary_put_number(at, end, (irc_index)donated[IRC_DONATION_POSITION]);
  at = irc_boundary_put_text(at, end, " is updated in place, but overlaps argument ");
  at = irc_boundary_put_number(at, end, (irc_index)other[IRC_DONATION_POSITION]);
  *at = '\0';
  irc_fail(message);
}

/* Arguments that are only read may overlap each other. A span that overlaps any earlier one overlaps the one that
 * reaches farthest, and if that is not donated, a donated one would have been refused already. */
IRC_DONATION_CALLED void irc_donation_check(void *table, irc_index count) {
  uint64_t (*const spans)[IRC_DONATION_COLUMNS] = (uint64_t (*)[IRC_DONATION_COLUMNS])table;
  const uint64_t *farthest = NULL;
  irc_donation_sort(spans, count);

  for (irc_index i = 0; i < count; i++) {
    const uint64_t *const span = spans[i];
    if (span[IRC_DONATION_START] == span[IRC_DONATION_END]) continue;

    if (farthest && span[IRC_DONATION_START] < farthest[IRC_DONATION_END]) {
      if (farthest[IRC_DONATION_IS_DONATED]) irc_donation_refuse(farthest, span);
      if (span[IRC_DONATION_IS_DONATED]) irc_donation_refuse(span, farthest);
    }
    if (!farthest || span[IRC_DONATION_END] > farthest[IRC_DONATION_END]) farthest = span;
  }
}

#endif
