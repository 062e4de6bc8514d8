/* Python objects, exceptions and start-up, for the py and pyMem dialects.
 * A function here that may collect keeps its own arguments alive; the caller roots what it needs afterwards.
 * Provides: irc_py_ */
#ifndef IRC_RT_PY_H
#define IRC_RT_PY_H

#include "runtime/py_layout.h"

typedef struct {
  irc_gc_heap heap;
  irc_word *exception; /* The one in flight, or null. */
  irc_word *modules;
  irc_word known[IRC_PY_ROOTS]; /* Each from the first module that has it. */
} irc_py_state;

#ifdef IRC_SINGLE_FILE
static IRC_MAYBE_UNUSED irc_py_state irc_py;
#elif defined(__cplusplus)
extern "C" irc_py_state irc_py;
#else
extern irc_py_state irc_py;
#endif

/* Adds a module. The first call also sets up the heap, with a limit if IRC_PY_HEAP_LIMIT is defined. */
IRC_API void irc_py_start(irc_word *module);
/* Reports the exception in flight, if there is one, and gives the exit status. */
IRC_API uint32_t irc_py_finish(void);
IRC_API void irc_py_report(irc_word *exception);
/* Calls `callable` with one argument, through the program's own pylir__call__. */
IRC_API irc_word *irc_py_call_with(irc_word *callable, irc_word *argument);
/* Takes the layout from `type`. A negative count is 0. */
IRC_API irc_word *irc_py_allocate(irc_word *type, int64_t count);
IRC_API void irc_py_init_type(irc_word *type, irc_word *name, irc_word *mro, irc_word *bases, irc_word *slots);
IRC_API void irc_py_list_resize(irc_word *list, int64_t length);

/* Roots and exceptions. */

IRC_INLINE void irc_py_enter(irc_word *frame, int64_t count) { irc_gc_enter(&irc_py.heap, frame, (size_t)count); }
IRC_INLINE void irc_py_root(irc_word *frame, int64_t root, irc_word *object) {
  irc_gc_root(frame, (size_t)root, object);
}
IRC_INLINE void irc_py_leave(const irc_word *frame) { irc_gc_leave(&irc_py.heap, frame); }

IRC_INLINE void irc_py_throw(irc_word *exception) { irc_py.exception = exception; }
IRC_INLINE bool irc_py_is_raising(void) { return irc_py.exception != NULL; }
IRC_INLINE irc_word *irc_py_catch(void) {
  irc_word *exception = irc_py.exception;
  irc_py.exception = NULL;
  return exception;
}

/* References. An odd one is a small integer of the type builtins.int, and a null one is unbound. */

IRC_INLINE irc_word *irc_py_unbound(void) { return NULL; }
IRC_INLINE bool irc_py_is_unbound(const irc_word *object) { return !object; }
IRC_INLINE bool irc_py_is(const irc_word *a, const irc_word *b) { return a == b; }
IRC_INLINE irc_index irc_py_id(const irc_word *object) { return (irc_index)(intptr_t)object; }
IRC_INLINE bool irc_py_is_small(const irc_word *object) { return (uintptr_t)object & 1; }
IRC_INLINE bool irc_py_fits_small(int64_t value) { return value >= INTPTR_MIN / 2 && value <= INTPTR_MAX / 2; }
IRC_INLINE irc_word *irc_py_small(int64_t value) { return (irc_word *)((uintptr_t)value * 2 + 1); }
IRC_INLINE int64_t irc_py_small_value(const irc_word *object) { return (intptr_t)object >> 1; }

/* Objects. */

IRC_INLINE irc_word *irc_py_get(const irc_word *words, int64_t at) { return words[at].reference; }
IRC_INLINE void irc_py_set(irc_word *words, int64_t at, irc_word *value) { words[at].reference = value; }
IRC_INLINE irc_word *irc_py_payload(const irc_word *object) { return object[IRC_PY_PAYLOAD_AT].reference; }
IRC_INLINE irc_word *irc_py_after_slots(irc_word *object) { return object + IRC_PY_SLOTS_AT + irc_py_count(object); }

/* `type` is static, so needs no root. */
IRC_INLINE irc_word *irc_py_new(irc_word *type, int64_t layout, int64_t count) {
  uint64_t info = irc_py_info((irc_py_layout)layout, (uint64_t)count), words = irc_py_words(info);
  irc_word *object = irc_gc_allocate(&irc_py.heap, words < SIZE_MAX ? (size_t)words : SIZE_MAX, info);
  object[IRC_PY_TYPE_AT].reference = type;
  return object;
}
IRC_INLINE irc_word *irc_py_new_tuple(irc_word *type, int64_t count) {
  return irc_py_new(type, IRC_PY_TUPLE, count < 0 ? 0 : count);
}
/* The same, in an array on the stack. */
IRC_INLINE void irc_py_place(irc_word *object, irc_word *type, int64_t layout, int64_t count) {
  uint64_t info = irc_py_info((irc_py_layout)layout, (uint64_t)count);
  object->bits = irc_gc_header(IRC_GC_EXTERNAL, info);
  object[IRC_PY_TYPE_AT].reference = type;
  for (size_t i = IRC_PY_PAYLOAD_AT; i < irc_py_words(info); i++) object[i].bits = 0;
}

IRC_INLINE irc_word *irc_py_type_of(const irc_word *object, irc_word *int_type) {
  return irc_py_is_small(object) ? int_type : object[IRC_PY_TYPE_AT].reference;
}
IRC_INLINE irc_word *irc_py_slot(const irc_word *object, int64_t slot) {
  return object[IRC_PY_SLOTS_AT + slot].reference;
}
IRC_INLINE void irc_py_set_slot(irc_word *object, int64_t slot, irc_word *value) {
  object[IRC_PY_SLOTS_AT + slot].reference = value;
}
/* Gives a string or an integer the value of another. */
IRC_INLINE void irc_py_adopt(irc_word *object, irc_word *value) {
  object[IRC_PY_PAYLOAD_AT].reference = irc_py_is_small(value) ? value : irc_py_payload(value);
}

IRC_INLINE double irc_py_float(const irc_word *object) { return object[IRC_PY_PAYLOAD_AT].real; }
IRC_INLINE void irc_py_init_float(irc_word *object, double value) { object[IRC_PY_PAYLOAD_AT].real = value; }

IRC_INLINE irc_function irc_py_code(const irc_word *function) { return function[IRC_PY_PAYLOAD_AT].function; }
IRC_INLINE void irc_py_init_function(irc_word *function, irc_function code) {
  function[IRC_PY_PAYLOAD_AT].function = code;
}
/* These take the position of the word before the scalar. */
IRC_INLINE void *irc_py_scalar(irc_word *function, int64_t at) { return function + at + 1; }
IRC_INLINE void *irc_py_add_scalar(irc_word *function, int64_t at) {
  function[at].reference = (irc_word *)(uintptr_t)IRC_PY_RAW_FOLLOWS;
  return irc_py_scalar(function, at);
}

/* Tuples and types. */

IRC_INLINE irc_index irc_py_tuple_length(const irc_word *tuple) { return (irc_index)irc_py_count(tuple); }
IRC_INLINE irc_word *irc_py_element(const irc_word *tuple, int64_t at) {
  return tuple[IRC_PY_ELEMENTS_AT + at].reference;
}
IRC_INLINE void irc_py_set_element(irc_word *tuple, int64_t at, irc_word *value) {
  tuple[IRC_PY_ELEMENTS_AT + at].reference = value;
}
IRC_INLINE void irc_py_end_tuple(irc_word *tuple, int64_t length) {
  irc_gc_set_info(tuple, irc_py_info(IRC_PY_TUPLE, (uint64_t)length));
}
IRC_INLINE void irc_py_init_object(irc_word *object) {
  if (irc_py_layout_of(object) == IRC_PY_TUPLE) irc_py_end_tuple(object, 0);
}
IRC_INLINE void irc_py_init_drop_front(irc_word *tuple, int64_t dropped, const irc_word *source) {
  int64_t length = (uint64_t)dropped < irc_py_count(source) ? (int64_t)irc_py_count(source) - dropped : 0;
  for (int64_t i = 0; i < length; i++) irc_py_set_element(tuple, i, irc_py_element(source, dropped + i));
  irc_py_end_tuple(tuple, length);
}
IRC_INLINE void irc_py_init_copy(irc_word *tuple, const irc_word *source) { irc_py_init_drop_front(tuple, 0, source); }
IRC_INLINE void irc_py_init_prepend(irc_word *tuple, irc_word *first, const irc_word *rest) {
  int64_t length = (int64_t)irc_py_count(rest);
  irc_py_set_element(tuple, 0, first);
  for (int64_t i = 0; i < length; i++) irc_py_set_element(tuple, i + 1, irc_py_element(rest, i));
  irc_py_end_tuple(tuple, length + 1);
}
IRC_INLINE bool irc_py_tuple_contains(const irc_word *tuple, const irc_word *wanted) {
  for (int64_t i = 0, length = (int64_t)irc_py_count(tuple); i < length; i++)
    if (irc_py_element(tuple, i) == wanted) return true;
  return false;
}

IRC_INLINE irc_word *irc_py_mro(const irc_word *type) { return irc_py_payload(type); }
IRC_INLINE irc_word *irc_py_slot_names(irc_word *type) { return irc_py_after_slots(type)[-2].reference; }
IRC_INLINE irc_word *irc_py_mro_lookup(const irc_word *mro, int64_t slot) {
  irc_word *found = NULL;
  for (int64_t i = 0, length = (int64_t)irc_py_count(mro); !found && i < length; i++)
    found = irc_py_slot(irc_py_element(mro, i), slot);
  return found;
}

/* Lists. Their storage has its items where a tuple has its elements. */

/* Of a list or a dict. */
IRC_INLINE irc_index irc_py_length(const irc_word *object) {
  return irc_py_payload(object) ? (irc_index)irc_py_payload(object)[IRC_PY_LENGTH_AT].bits : 0;
}
IRC_INLINE irc_word *irc_py_item(const irc_word *list, int64_t at) { return irc_py_element(irc_py_payload(list), at); }
IRC_INLINE void irc_py_set_item(irc_word *list, int64_t at, irc_word *value) {
  irc_py_set_element(irc_py_payload(list), at, value);
}
IRC_INLINE void irc_py_init_from_list(irc_word *tuple, const irc_word *list) {
  for (int64_t i = 0; i < irc_py_length(list); i++) irc_py_set_element(tuple, i, irc_py_item(list, i));
  irc_py_end_tuple(tuple, irc_py_length(list));
}

#endif
