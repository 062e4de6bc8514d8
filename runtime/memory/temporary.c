/* The kept blocks are one list under a lock. A block that is in use is not on it, so calls may nest or run in several
 * threads. Nothing waits long for the lock: whoever fails to get it uses malloc and free, so neither a thread that is
 * descheduled nor a fork can block a call. */
#include "runtime/memory/temporary.h"

#if !IRC_HAS_HOST_ALLOCATOR && !IRC_FREESTANDING
#include <stdlib.h>

enum {
  IRC_TEMPORARY_SMALLEST_KEPT = 4096, /* In bytes. malloc reuses smaller blocks faster, and without a lock. */
  IRC_TEMPORARY_MOST_KEPT = 256,      /* In blocks, which bounds a search. */
  IRC_TEMPORARY_MOST_TRIES = 4096,
  IRC_TEMPORARY_HEADROOM = 8 /* A block that replaces a smaller one has 1/8 to spare, since sizes may go on growing. */
};

/* Goes before each block, and keeps the alignment that malloc gave it. */
typedef union irc_temporary_header {
  struct {
    union irc_temporary_header *next;
    size_t bytes;
  } block;
  long double aligner;
  char padding[16];
} irc_temporary_header;

static struct {
  irc_temporary_header *first; /* the smallest; the others follow in order of size */
  size_t count, bytes;
} irc_temporary_kept;

/* Without an operating system there are no page faults to save, and C99 alone has no lock. */
#if IRC_GNU && __GCC_ATOMIC_CHAR_LOCK_FREE + 0 == 2 && (defined(__unix__) || defined(__APPLE__) || defined(_WIN32))
static char irc_temporary_is_locked;

static bool irc_temporary_lock(void) {
  for (int tries = 0; tries < IRC_TEMPORARY_MOST_TRIES; tries++)
    if (!__atomic_load_n(&irc_temporary_is_locked, __ATOMIC_RELAXED) &&
        !__atomic_exchange_n(&irc_temporary_is_locked, 1, __ATOMIC_ACQUIRE))
      return true;
  return false;
}

static void irc_temporary_unlock(void) { __atomic_store_n(&irc_temporary_is_locked, 0, __ATOMIC_RELEASE); }

/* Runs at exit, or when the library is unloaded. It keeps the lock, so that nothing is kept afterwards. */
static __attribute__((destructor)) void irc_temporary_free_kept(void) {
  if (!irc_temporary_lock()) return;
  for (irc_temporary_header *header; (header = irc_temporary_kept.first) != NULL; free(header))
    irc_temporary_kept.first = header->block.next;
}
#else
static bool irc_temporary_lock(void) { return false; }
static void irc_temporary_unlock(void) {}
#endif

/* Takes off the list the smallest block that has room, or else the largest, or null. */
static irc_temporary_header *irc_temporary_take_nearest(size_t bytes) {
  if (bytes < IRC_TEMPORARY_SMALLEST_KEPT || !irc_temporary_lock()) return NULL;

  irc_temporary_header **link = &irc_temporary_kept.first, *header;
  while ((header = *link) != NULL && header->block.bytes < bytes && header->block.next) link = &header->block.next;
  if (header) {
    *link = header->block.next;
    irc_temporary_kept.count--;
    irc_temporary_kept.bytes -= header->block.bytes;
  }

  irc_temporary_unlock();
  return header;
}

static bool irc_temporary_keep(irc_temporary_header *header) {
  const size_t bytes = header->block.bytes;
  if (bytes < IRC_TEMPORARY_SMALLEST_KEPT || !irc_temporary_lock()) return false;

  const bool has_room =
      irc_temporary_kept.count < IRC_TEMPORARY_MOST_KEPT && bytes <= (size_t)(IRC_KEPT_BYTES)-irc_temporary_kept.bytes;
  if (has_room) {
    irc_temporary_header **link = &irc_temporary_kept.first;
    while (*link && (*link)->block.bytes < bytes) link = &(*link)->block.next;
    header->block.next = *link;
    *link = header;
    irc_temporary_kept.count++;
    irc_temporary_kept.bytes += bytes;
  }

  irc_temporary_unlock();
  return has_room;
}

/* A block that is too small is replaced, so there are never more blocks than were once in use together. */
IRC_API void *irc_temporary_take(size_t bytes) {
  irc_temporary_header *header = irc_temporary_take_nearest(bytes);
  if (header && header->block.bytes >= bytes) return header + 1;

  const size_t roomy = header ? header->block.bytes + header->block.bytes / IRC_TEMPORARY_HEADROOM : 0;
  if (roomy > bytes) bytes = roomy;
  free(header);

  header = (irc_temporary_header *)malloc(sizeof *header + bytes);
  if (!header) return NULL;
  header->block.bytes = bytes;
  return header + 1;
}

IRC_API void irc_temporary_free(void *block) {
  irc_temporary_header *header = (irc_temporary_header *)block - 1;
  if (!irc_temporary_keep(header)) free(header);
}

/* glibc shrinks its heap once the free space at the top is twice the largest block that it has ever unmapped, up to
 * 32 MB; see M_MMAP_THRESHOLD in mallopt(3). Several results pass that together, and would then be faulted in on every
 * call. Freeing one untouched block of their total size, once, raises the threshold above them. */
IRC_API void irc_temporary_expect(size_t bytes) {
#if IRC_GNU && defined(__GLIBC__) && __GCC_ATOMIC_POINTER_LOCK_FREE + 0 == 2
  static size_t largest;
  const size_t most_that_counts = (size_t)31 << 20;
  if (bytes > most_that_counts) bytes = most_that_counts;
  if ((IRC_KEPT_BYTES) == 0 || bytes <= __atomic_load_n(&largest, __ATOMIC_RELAXED)) return;

  __atomic_store_n(&largest, bytes, __ATOMIC_RELAXED);
  void *volatile block = malloc(bytes);
  free(block);
#endif
  (void)bytes;
}

#endif
