#include "compiler/python/native/guard.h"

#include <setjmp.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
  IrcGuard *guard;
  jmp_buf exit;
} Scope;

static _Thread_local Scope *scope;
char irc_borrowed;

// Spare blocks. malloc returns large ones to the system, and the next call would fault their pages in again.

enum { SMALLEST_SPARE = 64 << 10, MOST_SPARE_BYTES = 512 << 20, MOST_SPARES = 64 };

// Nothing waits for this lock, so a fork at the wrong moment cannot leave the child stuck.
static pthread_mutex_t spares_lock = PTHREAD_MUTEX_INITIALIZER;
static IrcBlock spares[MOST_SPARES];  // The oldest first.
static size_t spare_count, spare_bytes;

static IrcBlock remove_spare(size_t index) {
  IrcBlock block = spares[index];
  memmove(&spares[index], &spares[index + 1], (--spare_count - index) * sizeof *spares);
  spare_bytes -= block.size;
  return block;
}

// A block may become a result that lives long, so it is at most a quarter too large.
static IrcBlock new_block(size_t size) {
  IrcBlock block = {NULL, size};
  if (size >= SMALLEST_SPARE && pthread_mutex_trylock(&spares_lock) == 0) {
    for (size_t i = spare_count; i-- && !block.memory;)
      if (spares[i].size >= size && spares[i].size - size <= size / 4) block = remove_spare(i);
    pthread_mutex_unlock(&spares_lock);
  }

  if (!block.memory) block.memory = malloc(size);
  return block;
}

void irc_release_block(IrcBlock block) {
  if (block.size < SMALLEST_SPARE || block.size > MOST_SPARE_BYTES || pthread_mutex_trylock(&spares_lock) != 0) {
    free(block.memory);
    return;
  }

  while (spare_count == MOST_SPARES || spare_bytes + block.size > MOST_SPARE_BYTES) free(remove_spare(0).memory);
  spares[spare_count++] = block;
  spare_bytes += block.size;
  pthread_mutex_unlock(&spares_lock);
}

// The table of a call's blocks, with linear probing.

static size_t home_of(const IrcGuard *guard, const void *memory) {
  const uint64_t golden_ratio = UINT64_C(0x9E3779B97F4A7C15);
  return (size_t)((uintptr_t)memory * golden_ratio >> 32) & (guard->capacity - 1);
}

static size_t slot_of(const IrcGuard *guard, const void *memory) {
  size_t slot = home_of(guard, memory);
  while (guard->blocks[slot].memory && guard->blocks[slot].memory != memory) slot = (slot + 1) & (guard->capacity - 1);
  return slot;
}

static bool grow(IrcGuard *guard) {
  IrcBlock *old = guard->blocks, *larger = calloc(2 * guard->capacity, sizeof *larger);
  if (!larger) return false;

  guard->blocks = larger;
  guard->capacity *= 2;
  for (size_t i = 0; i < guard->capacity / 2; i++)
    if (old[i].memory) larger[slot_of(guard, old[i].memory)] = old[i];
  if (old != guard->inline_blocks) free(old);
  return true;
}

static bool record(IrcGuard *guard, IrcBlock block) {
  if (2 * guard->count >= guard->capacity && !grow(guard)) return false;
  IrcBlock *slot = &guard->blocks[slot_of(guard, block.memory)];
  guard->count += !slot->memory;
  *slot = block;
  return true;
}

IrcBlock irc_guard_take(IrcGuard *guard, const void *memory) {
  size_t mask = guard->capacity - 1, hole = slot_of(guard, memory);
  IrcBlock block = guard->blocks[hole];
  if (!block.memory) return block;

  // Each entry that had to probe past the hole moves back into it.
  for (size_t next = (hole + 1) & mask; guard->blocks[next].memory; next = (next + 1) & mask) {
    if (((next - home_of(guard, guard->blocks[next].memory)) & mask) < ((next - hole) & mask)) continue;
    guard->blocks[hole] = guard->blocks[next];
    hole = next;
  }
  guard->blocks[hole].memory = NULL;
  guard->count--;

  // Behind the table's back, the block may have been freed and its address given to one of another size.
  if (guard->keeps_buffers) block.size = 0;
  return block;
}

void irc_guard_open(IrcGuard *guard, bool keeps_buffers) {
  pthread_mutex_init(&guard->lock, NULL);
  guard->keeps_buffers = keeps_buffers;
  guard->blocks = memset(guard->inline_blocks, 0, sizeof guard->inline_blocks);
  guard->count = 0;
  guard->capacity = IRC_INLINE_BLOCKS;
  guard->has_failed = guard->lacked_memory = false;
}

void irc_guard_close(IrcGuard *guard) {
  for (size_t i = 0; i < guard->capacity && guard->count && !guard->keeps_buffers; i++)
    if (guard->blocks[i].memory) irc_release_block(guard->blocks[i]);
  if (guard->blocks != guard->inline_blocks) free(guard->blocks);
  pthread_mutex_destroy(&guard->lock);
}

// What the module calls. A constructor, or a thread that it starts by itself, has no scope.

void *irc_python_malloc(size_t size) {
  if (!scope) return malloc(size);

  IrcGuard *guard = scope->guard;
  IrcBlock block = new_block(size);
  pthread_mutex_lock(&guard->lock);
  bool is_recorded = block.memory && record(guard, block);
  guard->lacked_memory |= !is_recorded;
  pthread_mutex_unlock(&guard->lock);

  if (is_recorded) return block.memory;
  free(block.memory);
  return NULL;
}

void irc_python_free(void *memory) {
  if (memory == &irc_borrowed) return;

  IrcBlock block = {0};
  if (scope) {
    pthread_mutex_lock(&scope->guard->lock);
    block = irc_guard_take(scope->guard, memory);
    pthread_mutex_unlock(&scope->guard->lock);
  }
  irc_release_block(block.memory ? block : (IrcBlock){memory, 0});
}

void irc_python_fail(const char *message) {
  if (!scope) {
    fprintf(stderr, "%s\n", message);
    abort();
  }

  IrcGuard *guard = scope->guard;
  pthread_mutex_lock(&guard->lock);
  if (!guard->has_failed) snprintf(guard->message, sizeof guard->message, "%s", message);
  guard->has_failed = true;
  pthread_mutex_unlock(&guard->lock);
  longjmp(scope->exit, 1);
}

void irc_guard_run(IrcGuard *guard, IrcThunk *thunk, void *const *arguments, void *const *results) {
  Scope inner, *const outer = scope;
  inner.guard = guard;
  scope = &inner;
  if (!setjmp(inner.exit)) thunk(arguments, results);
  scope = outer;
  fflush(stdout);
}

// A thread that fails leaves only its share of the region. The call fails once the others have finished theirs.

typedef struct {
  IrcGuard *guard;
  void (*share)(void *);
  void *data;
} Region;

static void run_share(void *argument) {
  const Region *region = argument;
  Scope inner, *const outer = scope;
  inner.guard = region->guard;
  scope = &inner;
  if (!setjmp(inner.exit)) region->share(region->data);
  scope = outer;
}

void irc_python_parallel(IrcParallel *parallel, void (*share)(void *), void *data, unsigned thread_count,
                         unsigned flags) {
  if (!scope) {
    parallel(share, data, thread_count, flags);
    return;
  }

  IrcGuard *guard = scope->guard;
  parallel(run_share, &(Region){guard, share, data}, thread_count, flags);
  pthread_mutex_lock(&guard->lock);
  bool has_failed = guard->has_failed;
  pthread_mutex_unlock(&guard->lock);
  if (has_failed) longjmp(scope->exit, 1);
}
