#include "compiler/support/arena.h"

enum { SMALLEST_CHUNK = 4 << 10, LARGEST_CHUNK = 32 << 20 };

struct IrcArenaChunk {
  IrcArenaChunk *previous;
  size_t size;
};

IrcArena irc_arena(IrcHeap *heap) { return (IrcArena){.heap = heap}; }

bool irc_arena_holds(const IrcArena *arena, const void *pointer) {
  for (const IrcArenaChunk *chunk = arena->top.chunk; chunk; chunk = chunk->previous)
    if ((uintptr_t)pointer - (uintptr_t)(chunk + 1) < chunk->size) return true;
  return false;
}

void irc_arena_add_chunk(IrcArena *arena, size_t size) {
  IrcArenaChunk *chunk = arena->spare;
  if (chunk && chunk->size > size) {
    arena->spare = NULL;
  } else {
    size_t usual = arena->top.chunk ? irc_min(2 * arena->top.chunk->size, LARGEST_CHUNK) : SMALLEST_CHUNK;
    size = irc_max(size + 8, usual);
    chunk = irc_heap_resize(arena->heap, NULL, sizeof *chunk + size);
    chunk->size = size;
  }
  chunk->previous = arena->top.chunk;
  arena->top = (IrcArenaMark){chunk, (char *)(chunk + 1), chunk->size};
  IRC_FORBID(chunk + 1, chunk->size);
}

void irc_arena_drop_chunk(IrcArena *arena) {
  irc_heap_free(arena->heap, arena->spare);
  arena->spare = arena->top.chunk;
  arena->top.chunk = arena->spare->previous;
  IRC_FORBID(arena->spare + 1, arena->spare->size);
}

void irc_arena_free(IrcArena *arena) {
  irc_arena_release(arena, (IrcArenaMark){0});
  irc_heap_free(arena->heap, arena->spare);
  arena->spare = NULL;
}

void *irc_arena_copy(IrcArena *arena, const void *items, size_t count, size_t item_size) {
  return count ? memcpy(irc_arena_take(arena, count * item_size), items, count * item_size) : NULL;
}

void *irc_list_grow(IrcArena *arena, const void *items, size_t count, size_t *capacity, size_t item_size) {
  *capacity = irc_max(4, 2 * count);
  void *grown = irc_arena_take(arena, *capacity * item_size);
  return count ? memcpy(grown, items, count * item_size) : grown;
}
