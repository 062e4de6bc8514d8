#include "compiler/support/heap.h"

#include <stdlib.h>
#include <string.h>

enum { LARGE_BLOCK = 4 << 20 };

struct IrcHeapBlock {
  IrcHeapBlock *previous, *next;
};

static void point_neighbours(IrcHeap *heap, const IrcHeapBlock *block, IrcHeapBlock *forwards,
                             IrcHeapBlock *backwards) {
  *(block->previous ? &block->previous->next : &heap->blocks) = forwards;
  if (block->next) block->next->previous = backwards;
}

static void release(const IrcHeap *heap, void *block) {
  if (heap->reallocate) heap->reallocate(heap->user, block, 0);
  else free(block);
}

IrcHeap *irc_heap_new(IrcReallocator *reallocate, void *user, size_t size) {
  IrcHeap *heap = reallocate ? reallocate(user, NULL, size) : malloc(size);
  if (!heap) return NULL;
  memset(heap, 0, size);
  heap->reallocate = reallocate;
  heap->user = user;
  return heap;
}

void irc_heap_delete(IrcHeap *heap) {
  irc_heap_free_all(heap);
  release(heap, heap);
}

void irc_heap_exhausted(IrcHeap *heap) { longjmp(heap->on_exhaustion, 1); }

void *irc_heap_resize(IrcHeap *heap, void *memory, size_t size) {
  if (size > PTRDIFF_MAX - sizeof(IrcHeapBlock)) irc_heap_exhausted(heap);
  IrcHeapBlock *block = memory ? (IrcHeapBlock *)memory - 1 : NULL;
  size_t total = sizeof *block + size;
  block = heap->reallocate ? heap->reallocate(heap->user, block, total) : realloc(block, total);
  if (!block) irc_heap_exhausted(heap);
  if (!memory) *block = (IrcHeapBlock){.next = heap->blocks};
  point_neighbours(heap, block, block, block);
  if (heap->on_large_block && size >= LARGE_BLOCK) heap->on_large_block(block, total);
  return block + 1;
}

void irc_heap_free(IrcHeap *heap, void *memory) {
  if (!memory) return;
  IrcHeapBlock *block = (IrcHeapBlock *)memory - 1;
  point_neighbours(heap, block, block->next, block->previous);
  release(heap, block);
}

void irc_heap_free_all(IrcHeap *heap) {
  for (IrcHeapBlock *block = heap->blocks, *next; block; block = next) {
    next = block->next;
    release(heap, block);
  }
  heap->blocks = NULL;
}
