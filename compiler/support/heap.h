// The source of all of a compilation's memory. It remembers every live block, so that running out of memory
// can jump back to the caller and still free everything. No allocation in irc is checked for null.
#ifndef IRC_SUPPORT_HEAP_H
#define IRC_SUPPORT_HEAP_H

#include <setjmp.h>

#include "compiler/support/base.h"

typedef struct IrcHeapBlock IrcHeapBlock;

// As realloc, but a size of zero frees.
typedef void *IrcReallocator(void *user, void *memory, size_t size);

// Zero-initialise one, then setjmp(on_exhaustion) before the first allocation.
typedef struct IrcHeap {
  IrcHeapBlock *blocks;
  // If set, hears of each block of megabytes before it is filled, and may ask the system for large pages.
  void (*on_large_block)(void *memory, size_t size);
  IrcReallocator *reallocate;  // Null for the C library's.
  void *user;
  jmp_buf on_exhaustion;
} IrcHeap;

// A heap at the start of `size` zeroed bytes, for a struct that owns one. Gives null if there is no memory.
IrcHeap *irc_heap_new(IrcReallocator *reallocate, void *user, size_t size);
void irc_heap_delete(IrcHeap *heap);

// As realloc: `memory` may be null, and new bytes are not cleared.
void *irc_heap_resize(IrcHeap *heap, void *memory, size_t size);
void irc_heap_free(IrcHeap *heap, void *memory);
void irc_heap_free_all(IrcHeap *heap);
IRC_DOES_NOT_RETURN void irc_heap_exhausted(IrcHeap *heap);

#endif
