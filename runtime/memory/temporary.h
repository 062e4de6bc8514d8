/* Blocks for buffers that never leave the module. malloc returns large blocks to the system, whose pages the next call
 * would fault in again, so those that are released are kept for reuse. A host's own allocator gets every block back.
 * Provides: irc_temporary_ */
#ifndef IRC_RT_TEMPORARY_H
#define IRC_RT_TEMPORARY_H

#include "runtime/memory/alloc.h"

#if IRC_HAS_HOST_ALLOCATOR || IRC_FREESTANDING

#define irc_temporary_alloc irc_alloc
#define irc_temporary_free irc_free
#define irc_temporary_expect(bytes) ((void)(bytes))

#else

/* The most bytes that are kept between calls. */
#ifndef IRC_KEPT_BYTES
#define IRC_KEPT_BYTES (1ul << 30)
#endif

/* So that the C compiler knows, as it does with malloc, that a block is distinct from all other memory. */
#if IRC_GNU
#define IRC_TEMPORARY_IS_FRESH __attribute__((malloc))
#else
#define IRC_TEMPORARY_IS_FRESH
#endif

/* Gives null if there is no memory. */
IRC_API IRC_TEMPORARY_IS_FRESH void *irc_temporary_take(size_t bytes);
IRC_API void irc_temporary_free(void *block);
/* Says that a call's results, which the host will free, come to so many bytes. */
IRC_API void irc_temporary_expect(size_t bytes);

/* As irc_alloc(). */
IRC_INLINE void *irc_temporary_alloc(irc_index count, irc_index size, irc_index padding) {
  const uint64_t bytes = (uint64_t)irc_alloc_size(count, size) + (uint64_t)padding;
  void *block = bytes <= IRC_ALLOC_LIMIT ? irc_temporary_take((size_t)bytes) : NULL;
  if (!block) irc_fail("irc: out of memory");
  return block;
}

#endif
#endif
