/* A precise, non-moving, mark-and-sweep collector; docs/gc.md is its manual.
 * It has no global state: each heap belongs to one thread at a time, and heaps are independent.
 * Provides: irc_gc_ */
#ifndef IRC_RT_GC_H
#define IRC_RT_GC_H

#include "runtime/memory/word.h"

/* Under AddressSanitizer all that is not an object is poisoned, and a word of that follows each small object. */
#if defined(__SANITIZE_ADDRESS__)
#define IRC_GC_HAS_ASAN 1
#elif defined(__has_feature)
#if __has_feature(address_sanitizer)
#define IRC_GC_HAS_ASAN 1
#endif
#endif
#ifndef IRC_GC_HAS_ASAN
#define IRC_GC_HAS_ASAN 0
#endif

/* An object is an array of words. The first is its header: 8 bits for the collector, and 56 of `info` for its owner. */
typedef enum {
  IRC_GC_SMALL,
  IRC_GC_LARGE,
  IRC_GC_EXTERNAL, /* On the stack or in static data: traced when it is reached, and never freed. */
  IRC_GC_PERMANENT /* Neither traced nor written to, so it must not be all that keeps an object alive. */
} irc_gc_place;

IRC_INLINE uint64_t irc_gc_header(irc_gc_place place, uint64_t info) { return info << 8 | (uint64_t)place; }
IRC_INLINE irc_gc_place irc_gc_place_of(const irc_word *object) { return (irc_gc_place)(object->bits & 3); }
IRC_INLINE uint64_t irc_gc_info(const irc_word *object) { return object->bits >> 8; }
IRC_INLINE void irc_gc_set_info(irc_word *object, uint64_t info) { object->bits = info << 8 | (object->bits & 255); }

typedef struct irc_gc_heap irc_gc_heap;

/* A member that is left zero gets its default. */
typedef struct {
  /* Calls irc_gc_visit() on the references in `object`, which may still be all zero after its header. */
  void (*trace)(irc_gc_heap *heap, irc_word *object);
  /* Visits the roots that are not in frames. */
  void (*trace_roots)(irc_gc_heap *heap);
  /* If it returns, the allocation gives null. The default prints a message and exits with status 1. */
  void (*on_exhaustion)(irc_gc_heap *heap, size_t wanted_bytes);
  /* Both or neither. The defaults are malloc and free. */
  void *(*allocate)(void *context, size_t bytes);
  void (*release)(void *context, void *memory, size_t bytes);
  void *context;
  size_t limit; /* On `heap_bytes`. */
} irc_gc_options;

typedef struct {
  size_t collections;
  size_t live_bytes;             /* At the last collection. */
  size_t heap_bytes, peak_bytes; /* What is held for objects: now, and at most. */
} irc_gc_statistics;

enum { IRC_GC_EXACT_WORDS = 16, IRC_GC_CLASSES = IRC_GC_EXACT_WORDS + 15 };

typedef struct {
  irc_word *next, *end; /* A run of free cells, already zeroed. */
} irc_gc_run;

typedef struct {
  irc_word **items;
  size_t count, capacity;
} irc_gc_stack;

/* Read `options` and `statistics`; the rest is the collector's own. */
struct irc_gc_heap {
  irc_gc_run runs[IRC_GC_CLASSES];
  irc_word *frames;
  irc_gc_options options;
  irc_gc_statistics statistics;
  struct irc_gc_block *unswept[IRC_GC_CLASSES], *free_blocks;
  struct irc_gc_chunk *chunks;
  struct irc_gc_large *large;
  irc_gc_stack pending, flagged;
  size_t allocated, budget; /* In bytes, since the last collection and until the next. */
  bool lost_track;          /* There was no memory to mark with. */
};

IRC_API void irc_gc_init(irc_gc_heap *heap, const irc_gc_options *options);
/* Frees every object. */
IRC_API void irc_gc_destroy(irc_gc_heap *heap);
IRC_API void irc_gc_collect(irc_gc_heap *heap);
/* For the tracing callbacks. Null and odd references are skipped, so odd ones can stand for small integers. */
IRC_API void irc_gc_visit(irc_gc_heap *heap, const irc_word *references, size_t count);
IRC_API irc_word *irc_gc_allocate_slowly(irc_gc_heap *heap, size_t words, uint64_t info);

/* `words` counts the header, so is at least 1; the others are zero. It may collect first. */
IRC_INLINE irc_word *irc_gc_allocate(irc_gc_heap *heap, size_t words, uint64_t info) {
  if (words <= IRC_GC_EXACT_WORDS && heap->runs[words].next != heap->runs[words].end) {
    irc_word *object = heap->runs[words].next;
    heap->runs[words].next = object + words;
    object->bits = irc_gc_header(IRC_GC_SMALL, info);
    return object;
  }
  return irc_gc_allocate_slowly(heap, words, info);
}

/* A frame is a local array of IRC_GC_FRAME_WORDS + `count` words, whose `count` roots start null. */
enum { IRC_GC_FRAME_WORDS = 2 };

IRC_INLINE void irc_gc_enter(irc_gc_heap *heap, irc_word *frame, size_t count) {
  memset(frame + IRC_GC_FRAME_WORDS, 0, count * sizeof *frame);
  frame[0].reference = heap->frames;
  frame[1].bits = count;
  heap->frames = frame;
}
IRC_INLINE irc_word *irc_gc_root(irc_word *frame, size_t root, irc_word *object) {
  return frame[IRC_GC_FRAME_WORDS + root].reference = object;
}
/* Also leaves the frames entered after it, as is needed after a longjmp. */
IRC_INLINE void irc_gc_leave(irc_gc_heap *heap, const irc_word *frame) { heap->frames = frame[0].reference; }

#endif
