// Runs a module's function so that a failure comes back to the caller, and no buffer is lost.
//
// The module is compiled with the functions at the end of this file as its allocator and failure handler. A failure
// jumps to the innermost scope of its own thread: the call, or the thread's share of a parallel region.
#ifndef IRC_PYTHON_GUARD_H
#define IRC_PYTHON_GUARD_H

#include <pthread.h>
#include <stdbool.h>
#include <stddef.h>

enum { IRC_INLINE_BLOCKS = 16, IRC_MESSAGE_BYTES = 2048 };

typedef void IrcThunk(void *const *arguments, void *const *results);

// Memory from malloc.
typedef struct {
  void *memory;
  size_t size;
} IrcBlock;

// One call. The threads of its parallel regions share it, under its lock.
typedef struct {
  pthread_mutex_t lock;
  bool keeps_buffers;  // Whether a block may still be in use, or already freed, when the call ends.

  // The blocks that the call has allocated and not freed, as a hash table that is at most half full.
  IrcBlock *blocks, inline_blocks[IRC_INLINE_BLOCKS];
  size_t count, capacity;

  bool has_failed, lacked_memory;
  char message[IRC_MESSAGE_BYTES];
} IrcGuard;

// What the descriptor of an argument has as its `allocated`. Freeing it does nothing.
extern char irc_borrowed;

void irc_guard_open(IrcGuard *guard, bool keeps_buffers);
// Sets `has_failed` and `message` if the function fails.
void irc_guard_run(IrcGuard *guard, IrcThunk *thunk, void *const *arguments, void *const *results);
// Makes a block the caller's. Its `memory` is null if the call did not allocate it.
IrcBlock irc_guard_take(IrcGuard *guard, const void *memory);
// Frees the blocks that are left.
void irc_guard_close(IrcGuard *guard);
void irc_release_block(IrcBlock block);

void *irc_python_malloc(size_t size);
void irc_python_free(void *memory);
void irc_python_fail(const char *message);

// libgomp's GOMP_parallel, which gcc calls for each parallel region.
typedef void IrcParallel(void (*share)(void *), void *data, unsigned thread_count, unsigned flags);
void irc_python_parallel(IrcParallel *parallel, void (*share)(void *), void *data, unsigned thread_count,
                         unsigned flags);

#endif
