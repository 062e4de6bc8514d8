/* The tasks that one task makes or wakes run next, in that order. So tasks run much as calls would, and few are alive
 * at a time. */
#include "runtime/async/async.h"

#include "runtime/memory/alloc.h"
#include "runtime/memory/thread_local.h"

enum { IRC_ASYNC_CELL_ALIGNMENT = 16, IRC_ASYNC_POLLS_PER_TURN = 256 };

typedef struct irc_async_link {
  struct irc_async_link *next;
  void *item;
} irc_async_link;

/* Its slots and then its cells follow it in memory. */
typedef struct irc_async_object {
  size_t references;
  irc_index slot_count;
  irc_async_link *blocks;

  /* It is available when it misses nothing: 1 for a token or a value, and for a group, its members. */
  irc_index missing;
  irc_index size, member_count;
  bool has_failed;
  irc_async_link *waiters, *last_waiter; /* Coroutines, and groups, to each of which it has a reference. */

  void (*body)(void *coroutine);
  struct irc_async_object *next_ready;
  irc_index state;
  bool is_running, goes_on, is_finished;
} irc_async_object;

static IRC_THREAD_LOCAL struct {
  irc_async_object *first, *last_added; /* Of the coroutines that are ready. */
  unsigned running, polls;
} irc_async_queue;

/* Objects. */

static void **irc_async_slots(irc_async_object *object) { return (void **)(void *)(object + 1); }

static irc_index irc_async_header_size(irc_index slots) {
  const irc_index bytes = (irc_index)sizeof(irc_async_object) + slots * (irc_index)sizeof(void *);
  return (bytes + IRC_ASYNC_CELL_ALIGNMENT - 1) / IRC_ASYNC_CELL_ALIGNMENT * IRC_ASYNC_CELL_ALIGNMENT;
}

static irc_async_link *irc_async_new_link(void *item, irc_async_link *next) {
  irc_async_link *link = (irc_async_link *)irc_alloc(1, (irc_index)sizeof *link, 0);
  link->next = next;
  link->item = item;
  return link;
}

/* Gives the first item, and frees its link. */
static void *irc_async_pop(irc_async_link **list) {
  irc_async_link *link = *list;
  void *item = link->item;
  *list = link->next;
  irc_free(link);
  return item;
}

IRC_API void *irc_async_new(irc_index slots, irc_index bytes) {
  irc_async_object *object = (irc_async_object *)irc_alloc(1, bytes, irc_async_header_size(slots));
  memset(object, 0, (size_t)(irc_async_header_size(slots) + bytes));
  object->references = 1;
  object->slot_count = slots;
  object->missing = 1;
  return object;
}

IRC_API void irc_async_retain(void *object) {
  if (object) ((irc_async_object *)object)->references++;
}

IRC_API void irc_async_release(void *object) {
  irc_async_object *self = (irc_async_object *)object;
  if (!self || --self->references) return;

  for (irc_index i = 0; i < self->slot_count; i++) irc_async_release(irc_async_slots(self)[i]);
  while (self->waiters) irc_async_release(irc_async_pop(&self->waiters));
  while (self->blocks) irc_free(irc_async_pop(&self->blocks));
  irc_free(self);
}

IRC_API void *irc_async_cell(void *object, irc_index offset) {
  return (char *)object + irc_async_header_size(((irc_async_object *)object)->slot_count) + offset;
}

IRC_API void irc_async_adopt(void *object, void *block) {
  irc_async_object *self = (irc_async_object *)object;
  self->blocks = irc_async_new_link(block, self->blocks);
}

IRC_API void *irc_async_copy_descriptor(void *object, irc_index rank, const void *descriptor) {
  const irc_index bytes = 2 * (irc_index)sizeof(void *) + (1 + 2 * rank) * (irc_index)sizeof(irc_index);
  void *copy = irc_alloc(1, bytes, 0);
  memcpy(copy, descriptor, (size_t)bytes);
  irc_async_adopt(object, copy);
  return copy;
}

IRC_API void *irc_async_kept(void *object, irc_index slot) { return irc_async_slots((irc_async_object *)object)[slot]; }

IRC_API void irc_async_keep(void *object, irc_index slot, void *kept) {
  void *old = irc_async_kept(object, slot);
  irc_async_slots((irc_async_object *)object)[slot] = kept;
  irc_async_release(old);
}

/* Becoming available. */

static void irc_async_add_waiter(irc_async_object *object, void *waiter) {
  irc_async_link *link = irc_async_new_link(waiter, NULL);
  irc_async_retain(waiter);
  if (object->waiters) object->last_waiter->next = link;
  else object->waiters = link;
  object->last_waiter = link;
}

IRC_API void irc_async_complete(void *object, bool has_failed) {
  irc_async_object *self = (irc_async_object *)object;
  self->has_failed = self->has_failed || has_failed;
  if (!self->missing || --self->missing) return;

  while (self->waiters) {
    irc_async_object *waiter = (irc_async_object *)irc_async_pop(&self->waiters);
    if (waiter->body) irc_async_resume(waiter);
    else irc_async_complete(waiter, self->has_failed);
    irc_async_release(waiter);
  }
}

IRC_API bool irc_async_has_failed(void *object) { return ((irc_async_object *)object)->has_failed; }

IRC_API void *irc_async_new_group(irc_index size) {
  irc_async_object *group = (irc_async_object *)irc_async_new(0, 0);
  group->missing = group->size = size < 0 ? 0 : size;
  return group;
}

IRC_API irc_index irc_async_add(void *member, void *group) {
  irc_async_object *added = (irc_async_object *)member, *self = (irc_async_object *)group;
  if (self->member_count >= self->size) self->missing++;

  if (added->missing) irc_async_add_waiter(added, self);
  else irc_async_complete(self, added->has_failed);
  return self->member_count++;
}

/* Coroutines. One has a reference to itself until it finishes. */

IRC_API void *irc_async_new_coroutine(irc_function body, irc_index slots, irc_index bytes) {
  irc_async_object *coroutine = (irc_async_object *)irc_async_new(slots, bytes);
  coroutine->body = (void (*)(void *))body;
  coroutine->references++;
  return coroutine;
}

IRC_API void irc_async_run(void *coroutine) {
  irc_async_object *self = (irc_async_object *)coroutine;
  irc_async_queue.running++;
  self->is_running = true;
  do {
    self->goes_on = false;
    self->body(self);
  } while (self->goes_on && !self->is_finished);
  self->is_running = false;
  irc_async_queue.running--;

  if (self->is_finished) irc_async_release(self);
}

IRC_API irc_index irc_async_state(void *coroutine) { return ((irc_async_object *)coroutine)->state; }

IRC_API void irc_async_suspend(void *coroutine, irc_index state) { ((irc_async_object *)coroutine)->state = state; }

IRC_API void irc_async_finish(void *coroutine) { ((irc_async_object *)coroutine)->is_finished = true; }

IRC_API void irc_async_resume(void *coroutine) {
  irc_async_object *self = (irc_async_object *)coroutine;
  irc_async_object **link =
      irc_async_queue.last_added ? &irc_async_queue.last_added->next_ready : &irc_async_queue.first;
  self->next_ready = *link;
  *link = irc_async_queue.last_added = self;
}

IRC_API void irc_async_resume_after(void *object, void *coroutine) {
  irc_async_object *awaited = (irc_async_object *)object, *self = (irc_async_object *)coroutine;
  if (awaited->missing) irc_async_add_waiter(awaited, self);
  else if (self->is_running) self->goes_on = true;
  else irc_async_resume(self);
}

static bool irc_async_turn_is_over(void) { return ++irc_async_queue.polls % IRC_ASYNC_POLLS_PER_TURN == 0; }

IRC_API void irc_async_resume_in_turn(void *coroutine) {
  irc_async_object *self = (irc_async_object *)coroutine, **end = &irc_async_queue.first;
  self->goes_on = !irc_async_turn_is_over();
  if (self->goes_on) return;

  while (*end) end = &(*end)->next_ready;
  self->next_ready = NULL;
  *end = self;
}

/* Running tasks. */

/* False if none is ready. */
static bool irc_async_run_next(void) {
  irc_async_object *next = irc_async_queue.first;
  if (!next) return false;

  irc_async_queue.first = next->next_ready;
  irc_async_queue.last_added = NULL;
  irc_async_run(next);
  return true;
}

IRC_API void irc_async_wait(void *object) {
  while (((irc_async_object *)object)->missing)
    if (!irc_async_run_next()) irc_fail("irc: deadlock: no async task can go on, and what is awaited is not available");
}

IRC_API void irc_async_drain(void) {
  while (!irc_async_queue.running && irc_async_run_next()) continue;
}

IRC_API void irc_async_poll(void) {
  if (irc_async_turn_is_over()) irc_async_run_next();
}
