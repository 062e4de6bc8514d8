// Bump allocation, and lists that grow inside an arena.
#ifndef IRC_SUPPORT_ARENA_H
#define IRC_SUPPORT_ARENA_H

#include <stdalign.h>
#include <string.h>

#include "compiler/support/heap.h"

// AddressSanitizer is told which bytes of a chunk are in use, and each allocation is followed by a gap.
#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
enum { IRC_ARENA_GAP = 8 };
#define IRC_FORBID(memory, size) ASAN_POISON_MEMORY_REGION(memory, size)
#define IRC_ALLOW(memory, size) ASAN_UNPOISON_MEMORY_REGION(memory, size)
#else
enum { IRC_ARENA_GAP = 0 };
#define IRC_FORBID(memory, size) ((void)0)
#define IRC_ALLOW(memory, size) ((void)0)
#endif

typedef struct IrcArenaChunk IrcArenaChunk;

typedef struct {
  IrcArenaChunk *chunk;
  char *next;
  size_t room;
} IrcArenaMark;

typedef struct IrcArena {
  IrcHeap *heap;
  IrcArenaMark top;
  IrcArenaChunk *spare;  // The last chunk released, so that a loop around a release does not call malloc.
} IrcArena;

IrcArena irc_arena(IrcHeap *heap);
void irc_arena_free(IrcArena *arena);
bool irc_arena_holds(const IrcArena *arena, const void *pointer);
void irc_arena_add_chunk(IrcArena *arena, size_t size);
void irc_arena_drop_chunk(IrcArena *arena);

// Releasing a mark frees everything allocated since it was taken, including the growth of older lists.
static inline IrcArenaMark irc_arena_mark(const IrcArena *arena) { return arena->top; }
static inline void irc_arena_release(IrcArena *arena, IrcArenaMark mark) {
  IRC_FORBID(mark.next, mark.room - (arena->top.chunk == mark.chunk ? arena->top.room : 0));
  while (arena->top.chunk != mark.chunk) irc_arena_drop_chunk(arena);
  arena->top = mark;
}

enum { IRC_ARENA_ALIGNMENT = 8 };

// Aligned to that, and not cleared.
static inline void *irc_arena_take(IrcArena *arena, size_t size) {
  size_t padded = (size + IRC_ARENA_GAP + IRC_ARENA_ALIGNMENT - 1) & ~(size_t)(IRC_ARENA_ALIGNMENT - 1);
  if (padded >= arena->top.room) irc_arena_add_chunk(arena, padded);
  char *memory = arena->top.next;
  arena->top.next += padded;
  arena->top.room -= padded;
  IRC_ALLOW(memory, size);
  return memory;
}

// Zeroed.
static inline void *irc_arena_alloc(IrcArena *arena, size_t count, size_t item_size) {
  if (count > PTRDIFF_MAX / item_size) irc_heap_exhausted(arena->heap);
  return memset(irc_arena_take(arena, count * item_size), 0, count * item_size);
}

// The same, for a type that may need more alignment, as a jmp_buf does on Windows. A spare item gives room to move up.
static inline void *irc_arena_alloc_aligned(IrcArena *arena, size_t count, size_t item_size, size_t alignment) {
  if (alignment <= IRC_ARENA_ALIGNMENT) return irc_arena_alloc(arena, count, item_size);

  char *memory = (char *)irc_arena_alloc(arena, count + 1, item_size);
  return memory + (alignment - (uintptr_t)memory % alignment) % alignment;
}

void *irc_arena_copy(IrcArena *arena, const void *items, size_t count, size_t item_size);

#define IRC_NEW_ARRAY(arena, Type, count) ((Type *)irc_arena_alloc_aligned(arena, count, sizeof(Type), alignof(Type)))
#define IRC_NEW(arena, Type) IRC_NEW_ARRAY(arena, Type, 1)

// Zero is the empty list. One with no capacity borrows its items, and copies them when it first grows.
#define IRC_LIST(Item) \
  struct { \
    Item *items; \
    size_t count, capacity; \
  }

void *irc_list_grow(IrcArena *arena, const void *items, size_t count, size_t *capacity, size_t item_size);

#define IRC_PUSH(arena, list, ...) \
  do { \
    if ((list)->count >= (list)->capacity) \
      (list)->items = irc_list_grow(arena, (list)->items, (list)->count, &(list)->capacity, sizeof *(list)->items); \
    (list)->items[(list)->count] = (__VA_ARGS__); \
    (list)->count++; \
  } while (0)

// `more` is evaluated repeatedly, so it should be a variable.
#define IRC_PUSH_ALL(arena, list, more) \
  for (size_t pushed = 0; pushed < (more).count; pushed++) IRC_PUSH(arena, list, (more).items[pushed])

#define IRC_POP(list) ((list)->items[--(list)->count])
#define IRC_LAST(list) ((list).items[(list).count - 1])

// A borrowed list of the arguments, valid in the enclosing block.
#define IRC_LIST_OF(List, Item, ...) ((List){(Item[]){__VA_ARGS__}, sizeof((Item[]){__VA_ARGS__}) / sizeof(Item), 0})

typedef IRC_LIST(int64_t) IrcInts;

#endif
