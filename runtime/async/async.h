/* The tokens, values, groups and coroutines of the async dialect; docs/parallel.md describes their order.
 * Tasks run on the thread that made them, when it waits. An object belongs to that thread.
 * Provides: irc_async_ */
#ifndef IRC_RT_ASYNC_H
#define IRC_RT_ASYNC_H

#include "runtime/base.h"

/* Objects of every kind count their references. A new one has one, for its maker. A null object is ignored. */
IRC_API void irc_async_retain(void *object);
IRC_API void irc_async_release(void *object);

/* The object's own memory: what a value holds, or what a coroutine needs after it is resumed. */
IRC_API void *irc_async_cell(void *object, irc_index offset);
/* Frees a block of irc_alloc's along with the object. */
IRC_API void irc_async_adopt(void *object, void *block);
/* A copy of the descriptor of an unranked memref, which lasts as long as the object. */
IRC_API void *irc_async_copy_descriptor(void *object, irc_index rank, const void *descriptor);
/* Takes over a reference to `kept`, and gives up the one that the slot had. */
IRC_API void irc_async_keep(void *object, irc_index slot, void *kept);
IRC_API void *irc_async_kept(void *object, irc_index slot);

/* A token, a value, or just a function's slots. */
IRC_API void *irc_async_new(irc_index slots, irc_index bytes);
IRC_API void irc_async_complete(void *object, bool has_failed);
IRC_API bool irc_async_has_failed(void *object);

IRC_API void *irc_async_new_group(irc_index size);
IRC_API irc_index irc_async_add(void *member, void *group);

/* Runs tasks until the object is available. Fails if none is left that could make it so. */
IRC_API void irc_async_wait(void *object);
/* Runs every task that can run, unless this is called from one. */
IRC_API void irc_async_drain(void);
/* For a loop that may be waiting for a task to write memory: now and then, it runs one. */
IRC_API void irc_async_poll(void);

/* `body` takes the coroutine. Each call of it goes on from the coroutine's state, which is 0 at first, until it
 * suspends or finishes. */
IRC_API void *irc_async_new_coroutine(irc_function body, irc_index slots, irc_index bytes);
IRC_API void irc_async_run(void *coroutine);
IRC_API irc_index irc_async_state(void *coroutine);
IRC_API void irc_async_suspend(void *coroutine, irc_index state);
IRC_API void irc_async_finish(void *coroutine);

/* These say when a coroutine that is about to suspend goes on. The last is irc_async_poll() for one. */
IRC_API void irc_async_resume(void *coroutine);
IRC_API void irc_async_resume_after(void *object, void *coroutine);
IRC_API void irc_async_resume_in_turn(void *coroutine);

#endif
