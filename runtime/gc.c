/* Small objects live in aligned blocks, each of one size class, which are cut from larger chunks. Marks are a bitmap
 * in each block, and sweeping is lazy: allocation bumps through the runs of cells that the last collection left
 * unmarked, so a dead object is never looked at. Large objects are separate allocations. */
#include "runtime/gc.h"

#include <stdio.h>
#include <stdlib.h>

#include "runtime/memory/alloc.h"

#ifdef IRC_GC_STRESS
#define IRC_GC_IS_STRESSED 1
#else
#define IRC_GC_IS_STRESSED 0
#endif

/* Whether free cells are poisoned, in either way. Every allocation then takes the slow path. */
#define IRC_GC_IS_CHECKED (IRC_GC_IS_STRESSED || IRC_GC_HAS_ASAN)

#if IRC_GC_HAS_ASAN
IRC_HOST void __asan_poison_memory_region(const volatile void *start, size_t bytes);
IRC_HOST void __asan_unpoison_memory_region(const volatile void *start, size_t bytes);
#define irc_gc_forbid(start, bytes) __asan_poison_memory_region(start, bytes)
#define irc_gc_allow(start, bytes) __asan_unpoison_memory_region(start, bytes)
#else
#define irc_gc_forbid(start, bytes) ((void)(start), (void)(bytes))
#define irc_gc_allow(start, bytes) ((void)(start), (void)(bytes))
#endif

enum {
  IRC_GC_BLOCK_WORDS = 2048,
  IRC_GC_BLOCK_BYTES = IRC_GC_BLOCK_WORDS * 8,
  IRC_GC_CHUNK_BLOCKS = 16,
  IRC_GC_CHUNK_BYTES = (IRC_GC_CHUNK_BLOCKS + 1) * IRC_GC_BLOCK_BYTES + 64, /* With room to align its blocks. */
  IRC_GC_LEAST_BUDGET = 1 << 20,
  IRC_GC_PREFETCH_BYTES = 1024, /* What was allocated a little later is often reached a little later. */
  IRC_GC_RED_ZONE_WORDS = IRC_GC_HAS_ASAN,
  IRC_GC_FLAG = 4, /* The mark of a large or external object, in its header. */
  IRC_GC_POISON = 0xDA
};

typedef struct irc_gc_block {
  struct irc_gc_block *next;
  uint32_t size_class; /* 0 if the block is free. */
  uint32_t live;       /* Marked cells. */
  size_t swept;        /* The word where the search for free cells goes on. */
  uint64_t marks[IRC_GC_BLOCK_WORDS / 64];
#if IRC_GC_IS_CHECKED
  uint64_t in_use[IRC_GC_BLOCK_WORDS / 64]; /* The cells that are not poisoned. */
#endif
} irc_gc_block;

enum { IRC_GC_FIRST_CELL = (sizeof(irc_gc_block) + 7) / 8 };

typedef struct irc_gc_chunk {
  struct irc_gc_chunk *next;
} irc_gc_chunk;

/* Followed by the object. */
typedef struct irc_gc_large {
  struct irc_gc_large *next;
  uint64_t bytes;
} irc_gc_large;

static size_t irc_gc_cell_words(size_t size_class) {
  static const uint16_t medium[] = {20, 24, 32, 40, 48, 64, 80, 100, 125, 154, 201, 251, 335, 503};
  return size_class <= IRC_GC_EXACT_WORDS ? size_class : medium[size_class - IRC_GC_EXACT_WORDS - 1];
}

static irc_gc_block *irc_gc_block_at(irc_gc_chunk *chunk, size_t position) {
  char *start = (char *)(chunk + 1);
  start += (0 - (uintptr_t)start) % IRC_GC_BLOCK_BYTES;
  return (irc_gc_block *)(void *)(start + position * IRC_GC_BLOCK_BYTES);
}

static bool irc_gc_is_marked(const irc_gc_block *block, size_t word) {
  return block->marks[word / 64] >> word % 64 & 1;
}
static irc_word *irc_gc_large_object(irc_gc_large *large) { return (irc_word *)(void *)(large + 1); }

/* Poison. */

#if IRC_GC_IS_CHECKED

/* Lifts the poison from the `words` that an object takes of its cell, and zeroes them. */
static void irc_gc_open_cell(irc_word *cell, size_t words) {
  size_t word = (size_t)((uintptr_t)cell % IRC_GC_BLOCK_BYTES / sizeof *cell);
  irc_gc_block *block = (irc_gc_block *)(void *)(cell - word);
  block->in_use[word / 64] |= (uint64_t)1 << word % 64;

  irc_gc_allow(cell, words * sizeof *cell);
  memset(cell, 0, words * sizeof *cell);
}

static void irc_gc_poison_dead_cells(irc_gc_block *block) {
  size_t bytes = irc_gc_cell_words(block->size_class) * sizeof(irc_word);

  for (size_t i = 0; i < IRC_GC_BLOCK_WORDS / 64; i++) {
    irc_word *cell = (irc_word *)(void *)block + 64 * i;
    for (uint64_t dead = block->in_use[i] & ~block->marks[i]; dead; dead >>= 1, cell++) {
      if (!(dead & 1)) continue;
      irc_gc_allow(cell, bytes);
      memset(cell, IRC_GC_POISON, bytes);
      irc_gc_forbid(cell, bytes);
    }
    block->in_use[i] = block->marks[i];
  }
}

#else
#define irc_gc_open_cell(cell, words) ((void)0)
#define irc_gc_poison_dead_cells(block) ((void)0)
#endif

/* Where the search for free cells starts. Under stress it moves on with each collection, or the cell that was just
 * freed would be the next one filled, and a stale reference would find a good object there. */
static size_t irc_gc_first_candidate(const irc_gc_heap *heap, size_t cell_words) {
  if (!IRC_GC_IS_STRESSED || !cell_words) return IRC_GC_FIRST_CELL;
  size_t cells = ((size_t)IRC_GC_BLOCK_WORDS - IRC_GC_FIRST_CELL) / cell_words;
  return IRC_GC_FIRST_CELL + heap->statistics.collections % cells * cell_words;
}

/* Memory from the host. */

static void *irc_gc_host_allocate(irc_gc_heap *heap, size_t bytes) {
  return heap->options.allocate ? heap->options.allocate(heap->options.context, bytes) : IRC_MALLOC(bytes);
}

static void irc_gc_host_release(irc_gc_heap *heap, void *memory, size_t bytes) {
  if (!heap->options.release) IRC_FREE(memory);
  else if (memory) heap->options.release(heap->options.context, memory, bytes);
}

static void *irc_gc_grow(irc_gc_heap *heap, size_t bytes) {
  irc_gc_statistics *statistics = &heap->statistics;
  if (heap->options.limit && bytes > heap->options.limit - statistics->heap_bytes) return NULL;
  void *memory = irc_gc_host_allocate(heap, bytes);
  if (memory) statistics->heap_bytes += bytes;
  if (statistics->heap_bytes > statistics->peak_bytes) statistics->peak_bytes = statistics->heap_bytes;
  return memory;
}

static void irc_gc_shrink(irc_gc_heap *heap, void *memory, size_t bytes) {
  heap->statistics.heap_bytes -= bytes;
  irc_gc_allow(memory, bytes);
  irc_gc_host_release(heap, memory, bytes);
}

/* Marking. */

static void irc_gc_free_stack(irc_gc_heap *heap, irc_gc_stack *stack) {
  irc_gc_host_release(heap, stack->items, stack->capacity * sizeof *stack->items);
  stack->items = NULL;
  stack->capacity = 0;
}

static bool irc_gc_grow_stack(irc_gc_heap *heap, irc_gc_stack *stack) {
  size_t capacity = stack->capacity ? 2 * stack->capacity : 256;
  irc_word **items = heap->lost_track ? NULL : (irc_word **)irc_gc_host_allocate(heap, capacity * sizeof *items);
  if (!items) {
    heap->lost_track = true;
    return false;
  }
  if (stack->count) memcpy(items, stack->items, stack->count * sizeof *items);
  irc_gc_free_stack(heap, stack);
  stack->items = items;
  stack->capacity = capacity;
  return true;
}

static inline bool irc_gc_push(irc_gc_heap *heap, irc_gc_stack *stack, irc_word *object) {
  if (stack->count == stack->capacity && !irc_gc_grow_stack(heap, stack)) return false;
  stack->items[stack->count++] = object;
  return true;
}

/* Returns whether the object is yet to be traced. */
static inline bool irc_gc_mark(irc_gc_heap *heap, irc_word *object) {
  irc_gc_place place = irc_gc_place_of(object);
  if (IRC_GC_IS_STRESSED && (object->bits & 255) == IRC_GC_POISON) {
    fputs("irc: the collector reached an object that it had freed\n", stderr);
    abort();
  }
  if (place == IRC_GC_SMALL) {
    size_t word = (size_t)((uintptr_t)object % IRC_GC_BLOCK_BYTES / sizeof *object);
    irc_gc_block *block = (irc_gc_block *)(void *)(object - word);
    if (irc_gc_is_marked(block, word)) return false;
    block->marks[word / 64] |= (uint64_t)1 << word % 64;
    return true;
  }
  if (place == IRC_GC_PERMANENT || object->bits & IRC_GC_FLAG || !irc_gc_push(heap, &heap->flagged, object))
    return false;
  object->bits |= IRC_GC_FLAG;
  return true;
}

/* Backwards, so that the first reference is traced first, which tends to be the order of allocation. */
IRC_API void irc_gc_visit(irc_gc_heap *heap, const irc_word *references, size_t count) {
  for (size_t i = count; i--;) {
    irc_word *object = references[i].reference;
    if (!object || (uintptr_t)object & 1 || !irc_gc_mark(heap, object)) continue;
    irc_prefetch((const void *)((uintptr_t)object + IRC_GC_PREFETCH_BYTES), 0, 3);
    irc_gc_push(heap, &heap->pending, object);
  }
}

static void irc_gc_mark_all(irc_gc_heap *heap) {
  for (irc_gc_chunk *chunk = heap->chunks; chunk; chunk = chunk->next) {
    for (size_t i = 0; i < IRC_GC_CHUNK_BLOCKS; i++) {
      irc_gc_block *block = irc_gc_block_at(chunk, i);
      if (block->size_class) memset(block->marks, 0, sizeof block->marks);
    }
  }
  for (const irc_word *frame = heap->frames; frame; frame = frame[0].reference)
    irc_gc_visit(heap, frame + IRC_GC_FRAME_WORDS, (size_t)frame[1].bits);
  if (heap->options.trace_roots) heap->options.trace_roots(heap);
  while (heap->pending.count) {
    irc_word *object = heap->pending.items[--heap->pending.count];
    if (heap->options.trace) heap->options.trace(heap, object);
  }
}

/* Sweeping. */

static size_t irc_gc_sweep_large(irc_gc_heap *heap) {
  size_t live_bytes = 0;
  for (irc_gc_large **link = &heap->large, *large; (large = *link);) {
    size_t bytes = (size_t)large->bytes;
    if (irc_gc_large_object(large)->bits & IRC_GC_FLAG) {
      live_bytes += bytes;
      link = &large->next;
      continue;
    }
    *link = large->next;
    if (IRC_GC_IS_STRESSED) memset(large, IRC_GC_POISON, bytes);
    irc_gc_shrink(heap, large, bytes);
  }
  return live_bytes;
}

static uint32_t irc_gc_count_marks(const irc_gc_block *block) {
  const uint64_t ones = UINT64_MAX / 255; /* 1 in each byte. */
  uint64_t count = 0;
  for (size_t i = 0; i < IRC_GC_BLOCK_WORDS / 64; i++) {
    uint64_t bits = block->marks[i];
    bits -= bits >> 1 & ones * 0x55;
    bits = (bits & ones * 0x33) + (bits >> 2 & ones * 0x33);
    count += ((bits + (bits >> 4)) & ones * 0x0F) * ones >> 56;
  }
  return (uint32_t)count;
}

/* Frees the empty blocks, and queues those that have room. Returns the live bytes. */
static size_t irc_gc_sort_blocks(irc_gc_heap *heap, irc_gc_chunk *chunk) {
  size_t live_words = 0;
  for (size_t i = IRC_GC_CHUNK_BLOCKS; i--;) {
    irc_gc_block *block = irc_gc_block_at(chunk, i);
    size_t size = irc_gc_cell_words(block->size_class);
    if (size) irc_gc_poison_dead_cells(block);

    block->live = size ? irc_gc_count_marks(block) : 0;
    live_words += block->live * size;
    block->swept = irc_gc_first_candidate(heap, size);

    if (!block->live) {
      block->size_class = 0;
    } else if (IRC_GC_FIRST_CELL + (block->live + 1) * size <= IRC_GC_BLOCK_WORDS) {
      block->next = heap->unswept[block->size_class];
      heap->unswept[block->size_class] = block;
    }
  }
  return live_words * sizeof(irc_word);
}

static size_t irc_gc_count_free_blocks(irc_gc_chunk *chunk) {
  size_t count = 0;
  for (size_t i = 0; i < IRC_GC_CHUNK_BLOCKS; i++) count += !irc_gc_block_at(chunk, i)->size_class;
  return count;
}

static void irc_gc_list_free_blocks(irc_gc_heap *heap, irc_gc_chunk *chunk) {
  for (size_t i = IRC_GC_CHUNK_BLOCKS; i--;) {
    irc_gc_block *block = irc_gc_block_at(chunk, i);
    if (block->size_class) continue;
    block->next = heap->free_blocks;
    heap->free_blocks = block;
  }
}

/* Gives back empty chunks while the heap holds more than `kept_bytes`. The oldest chunks are then filled first, so
 * that the newest can empty. */
static void irc_gc_trim(irc_gc_heap *heap, size_t kept_bytes) {
  heap->free_blocks = NULL;
  for (irc_gc_chunk **link = &heap->chunks, *chunk; (chunk = *link);) {
    if (heap->statistics.heap_bytes > kept_bytes && irc_gc_count_free_blocks(chunk) == IRC_GC_CHUNK_BLOCKS) {
      *link = chunk->next;
      irc_gc_shrink(heap, chunk, IRC_GC_CHUNK_BYTES);
    } else {
      irc_gc_list_free_blocks(heap, chunk);
      link = &chunk->next;
    }
  }
}

static void irc_gc_sweep(irc_gc_heap *heap, size_t live_bytes) {
  for (irc_gc_chunk *chunk = heap->chunks; chunk; chunk = chunk->next) live_bytes += irc_gc_sort_blocks(heap, chunk);
  heap->statistics.live_bytes = live_bytes;
  heap->budget = IRC_GC_LEAST_BUDGET + live_bytes + live_bytes / 2;
  /* Twice the budget, so that a heap whose live data only wavers does not shrink and grow in turn. */
  irc_gc_trim(heap, live_bytes + 2 * heap->budget);
}

/* If marking ran out of memory then nothing is known to be dead, and nothing is freed. */
IRC_API void irc_gc_collect(irc_gc_heap *heap) {
  memset(heap->runs, 0, sizeof heap->runs);
  memset(heap->unswept, 0, sizeof heap->unswept);
  heap->allocated = 0;
  heap->lost_track = false;
  heap->statistics.collections++;
  irc_gc_mark_all(heap);
  size_t large_bytes = heap->lost_track ? 0 : irc_gc_sweep_large(heap);
  while (heap->flagged.count) heap->flagged.items[--heap->flagged.count]->bits &= ~(uint64_t)IRC_GC_FLAG;
  if (!heap->lost_track) irc_gc_sweep(heap, large_bytes);
  if (heap->pending.capacity > IRC_GC_BLOCK_WORDS) irc_gc_free_stack(heap, &heap->pending);
}

/* Allocation. */

static bool irc_gc_add_chunk(irc_gc_heap *heap) {
  irc_gc_chunk *chunk = (irc_gc_chunk *)irc_gc_grow(heap, IRC_GC_CHUNK_BYTES);
  if (!chunk) return false;

  irc_gc_forbid(chunk + 1, IRC_GC_CHUNK_BYTES - sizeof *chunk);
  for (size_t i = 0; i < IRC_GC_CHUNK_BLOCKS; i++) {
    irc_gc_block *block = irc_gc_block_at(chunk, i);
    irc_gc_allow(block, sizeof *block);
    memset(block, 0, sizeof *block);
  }

  chunk->next = heap->chunks;
  heap->chunks = chunk;
  irc_gc_list_free_blocks(heap, chunk);
  return true;
}

static irc_gc_block *irc_gc_take_block(irc_gc_heap *heap, size_t size_class) {
  if (!heap->free_blocks && !irc_gc_add_chunk(heap)) return NULL;

  irc_gc_block *block = heap->free_blocks;
  heap->free_blocks = block->next;
  block->next = NULL;
  block->size_class = (uint32_t)size_class;
  block->swept = irc_gc_first_candidate(heap, irc_gc_cell_words(size_class));
  return block;
}

/* With poison a run is one cell, so that every allocation takes the slow path. */
static bool irc_gc_find_run(irc_gc_block *block, irc_gc_run *run) {
  size_t size = irc_gc_cell_words(block->size_class), last = IRC_GC_BLOCK_WORDS - size, start = block->swept;
  while (start <= last && irc_gc_is_marked(block, start)) start += size;
  if (start > last) return false;

  size_t end = start + size;
  if (!IRC_GC_IS_CHECKED) {
    if (!block->live) end += (IRC_GC_BLOCK_WORDS - end) / size * size;
    while (end <= last && !irc_gc_is_marked(block, end)) end += size;
  }

  block->swept = end;
  run->next = (irc_word *)(void *)block + start;
  run->end = run->next + (end - start);
  return true;
}

static bool irc_gc_refill(irc_gc_heap *heap, size_t size_class) {
  irc_gc_block **blocks = &heap->unswept[size_class];
  irc_gc_run *run = &heap->runs[size_class];
  for (;; *blocks = (*blocks)->next) {
    if (!*blocks && !(*blocks = irc_gc_take_block(heap, size_class))) return false;
    if (irc_gc_find_run(*blocks, run)) break;
  }

  size_t bytes = (size_t)(run->end - run->next) * sizeof(irc_word);
  if (!IRC_GC_IS_CHECKED) memset(run->next, 0, bytes);
  heap->allocated += bytes;
  return true;
}

static irc_word *irc_gc_try_large(irc_gc_heap *heap, size_t words, uint64_t info) {
  if (words > PTRDIFF_MAX / 2 / sizeof(irc_word)) return NULL;
  size_t bytes = sizeof(irc_gc_large) + words * sizeof(irc_word);
  irc_gc_large *large = (irc_gc_large *)irc_gc_grow(heap, bytes);
  if (!large) return NULL;
  memset(large, 0, bytes);
  large->next = heap->large;
  large->bytes = bytes;
  heap->large = large;
  heap->allocated += bytes;
  irc_gc_large_object(large)->bits = irc_gc_header(IRC_GC_LARGE, info);
  return irc_gc_large_object(large);
}

static irc_word *irc_gc_try(irc_gc_heap *heap, size_t words, uint64_t info) {
  if (!words) words = 1;
  if (words > irc_gc_cell_words(IRC_GC_CLASSES - 1) - IRC_GC_RED_ZONE_WORDS) return irc_gc_try_large(heap, words, info);

  size_t size_class = words < IRC_GC_EXACT_WORDS ? words : (size_t)IRC_GC_EXACT_WORDS;
  while (irc_gc_cell_words(size_class) < words + IRC_GC_RED_ZONE_WORDS) size_class++;
  irc_gc_run *run = &heap->runs[size_class];
  if (run->next == run->end && !irc_gc_refill(heap, size_class)) return NULL;

  irc_word *object = run->next;
  run->next += irc_gc_cell_words(size_class);
  irc_gc_open_cell(object, words);
  object->bits = irc_gc_header(IRC_GC_SMALL, info);
  return object;
}

static void irc_gc_exit(const irc_gc_heap *heap) {
#ifdef IRC_FAIL
  (void)heap;
  irc_fail("irc: out of memory");
#else
  fflush(stdout);
  fprintf(stderr, "irc: out of memory, with %llu bytes live", (unsigned long long)heap->statistics.live_bytes);
  if (heap->options.limit) fprintf(stderr, " and a heap limit of %llu", (unsigned long long)heap->options.limit);
  fputc('\n', stderr);
  exit(1);
#endif
}

IRC_API irc_word *irc_gc_allocate_slowly(irc_gc_heap *heap, size_t words, uint64_t info) {
  if (IRC_GC_IS_STRESSED || heap->allocated >= heap->budget) irc_gc_collect(heap);
  irc_word *object = irc_gc_try(heap, words, info);
  if (object) return object;

  irc_gc_collect(heap);
  irc_gc_trim(heap, 0);
  object = irc_gc_try(heap, words, info);
  if (object) return object;

  if (!heap->options.on_exhaustion) irc_gc_exit(heap);
  else heap->options.on_exhaustion(heap, words > SIZE_MAX / sizeof *object ? SIZE_MAX : words * sizeof *object);
  return NULL;
}

IRC_API void irc_gc_init(irc_gc_heap *heap, const irc_gc_options *options) {
  memset(heap, 0, sizeof *heap);
  heap->options = *options;
  heap->budget = IRC_GC_LEAST_BUDGET;
}

IRC_API void irc_gc_destroy(irc_gc_heap *heap) {
  irc_gc_sweep_large(heap);
  for (irc_gc_chunk *chunk; (chunk = heap->chunks);) {
    heap->chunks = chunk->next;
    irc_gc_shrink(heap, chunk, IRC_GC_CHUNK_BYTES);
  }
  irc_gc_free_stack(heap, &heap->pending);
  irc_gc_free_stack(heap, &heap->flagged);
}
