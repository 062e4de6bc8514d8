/* Heap buffers, and frames that stand in for alloca, which C99 lacks.
 * These are inline so that the C compiler sees malloc, and knows that two buffers are distinct.
 * Provides: irc_alloc irc_free irc_frame_ */
#ifndef IRC_RT_ALLOC_H
#define IRC_RT_ALLOC_H

#include "runtime/fail.h"

#ifdef IRC_MALLOC
#define IRC_HAS_HOST_ALLOCATOR 1
#else
#define IRC_HAS_HOST_ALLOCATOR 0
#endif

#if defined(IRC_MALLOC) != defined(IRC_FREE)
#error "define both IRC_MALLOC and IRC_FREE, or neither"
#elif !defined(IRC_MALLOC) && !IRC_DECLARES_LIBC
#include <stdlib.h>
#define IRC_MALLOC malloc
#define IRC_FREE free
#else
#ifndef IRC_MALLOC
#if IRC_FREESTANDING
#define IRC_MAY_LACK_MALLOC /* so code that can do without it must not refer to it */
#endif
#define IRC_MALLOC malloc
#define IRC_FREE free
#endif
IRC_HOST void *(IRC_MALLOC)(size_t bytes);
IRC_HOST void(IRC_FREE)(void *memory);
#endif

/* The largest buffer whose size fits both a ptrdiff_t and an index. */
#define IRC_ALLOC_LIMIT (IRC_INDEX_BITS == 32 && PTRDIFF_MAX > INT32_MAX ? (uint64_t)INT32_MAX : (uint64_t)PTRDIFF_MAX)

/* a * b for sizes. Fails if no buffer could be that large. */
IRC_INLINE irc_index irc_alloc_size(irc_index a, irc_index b) {
  const bool are_small = ((irc_uindex)a | (irc_uindex)b) < 1u << 15;
  if (!are_small && (a < 0 || b < 0 || (b && (uint64_t)a > IRC_ALLOC_LIMIT / (uint64_t)b)))
    irc_fail("irc: allocation size is negative or too large");
  return a * b;
}

/* Room for `count` elements of `size` bytes, and `padding` bytes more. A host frees it with IRC_FREE. */
IRC_INLINE void *irc_alloc(irc_index count, irc_index size, irc_index padding) {
  const uint64_t bytes = (uint64_t)irc_alloc_size(count, size) + (uint64_t)padding;
  void *buffer = bytes <= IRC_ALLOC_LIMIT ? IRC_MALLOC(bytes ? (size_t)bytes : 1) : NULL;
  if (!buffer) irc_fail("irc: out of memory");
  return buffer;
}

IRC_INLINE void irc_free(void *buffer) { IRC_FREE(buffer); }

/* A frame is a pointer variable that heads a list of heap blocks, each starting with a link to the next. */
IRC_INLINE void irc_frame_open(void *frame) {
  void *const none = NULL;
  memcpy(frame, &none, sizeof none);
}

#define IRC_FRAME_ALIGNMENT 16

/* A buffer that lasts until the frame is closed. */
IRC_INLINE void *irc_frame_alloc(void *frame, irc_index count, irc_index size, irc_index alignment) {
  if (alignment < IRC_FRAME_ALIGNMENT) alignment = IRC_FRAME_ALIGNMENT;
  void *block = irc_alloc(count, size, (irc_index)sizeof block + alignment);
  memcpy(block, frame, sizeof(void *));
  memcpy(frame, &block, sizeof block);
  return irc_align((char *)block + sizeof block, alignment);
}

/* The one buffer of a frame, which the first call allocates. */
IRC_INLINE void *irc_frame_alloc_once(void *frame, irc_index count, irc_index size, irc_index alignment) {
  char *block = (char *)irc_load_pointer(frame, 0);
  if (!block) return irc_frame_alloc(frame, count, size, alignment);
  return irc_align(block + sizeof block, alignment < IRC_FRAME_ALIGNMENT ? IRC_FRAME_ALIGNMENT : alignment);
}

/* Frees the blocks that are newer than `mark`, which once headed the list. */
IRC_INLINE void irc_frame_release(void *frame, const void *mark) {
  for (void *block; (block = irc_load_pointer(frame, 0)) != mark; irc_free(block))
    irc_store_pointer(frame, 0, irc_load_pointer(block, 0));
}

IRC_INLINE void irc_frame_close(void *frame) { irc_frame_release(frame, NULL); }

#endif
