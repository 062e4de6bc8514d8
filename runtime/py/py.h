/* Python objects, exceptions and start-up, for the py and pyMem dialects.
 * A function here that may collect keeps its own arguments alive; the caller roots what it needs afterwards.
 * Pylir's builtins hand the ops whatever the program handed them, so each function that stands for an op checks the
 * layout of its operands and the range of its indices.
 * Provides: irc_py_ */
#ifndef IRC_RT_PY_H
#define IRC_RT_PY_H

#include "runtime/py/layout.h"

typedef struct {
  irc_gc_heap heap;
  irc_word *exception; /* The one in flight, or null. */
  irc_word *modules;
  irc_word known[IRC_PY_ROOTS];    /* Each from the first module that has it. */
  uintptr_t stack_low, stack_span; /* The part of the stack that calls may use; see stack.h. */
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
/* Takes the shape from `type`. `count` is that of a tuple's elements, or else the least number of slots. */
IRC_API irc_word *irc_py_allocate(irc_word *type, int64_t count);
IRC_API void irc_py_init_type(irc_word *type, irc_word *name, irc_word *mro, irc_word *bases, irc_word *slots);
IRC_API void irc_py_list_resize(irc_word *list, int64_t length);

/* Errors. An op has no edge to a handler, so these end the program as an exception that nothing catches does. */

IRC_API IRC_NORETURN void irc_py_stop(const char *message);
IRC_API IRC_NORETURN void irc_py_stop_at_layout(const irc_word *object, irc_py_layout expected);
IRC_API IRC_NORETURN void irc_py_stop_at_element(const irc_word *tuple);

IRC_PY_INLINE void irc_py_expect_bound(const irc_word *object) {
  if (!object) irc_py_stop_at_layout(object, IRC_PY_OBJECT);
}

/* Roots and exceptions. */

IRC_PY_INLINE void irc_py_enter(irc_word *frame, int64_t count) { irc_gc_enter(&irc_py.heap, frame, (size_t)count); }
IRC_INLINE void irc_py_root(irc_word *frame, int64_t root, irc_word *object) {
  irc_gc_root(frame, (size_t)root, object);
}
IRC_INLINE void irc_py_leave(const irc_word *frame) { irc_gc_leave(&irc_py.heap, frame); }

IRC_INLINE void irc_py_throw(irc_word *exception) {
  irc_py_expect_bound(exception);
  irc_py.exception = exception;
}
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

IRC_PY_INLINE bool irc_py_has_header(const irc_word *object) { return object && !irc_py_is_small(object); }
/* False for a small integer, whatever the layout. */
IRC_PY_INLINE bool irc_py_has_layout(const irc_word *object, irc_py_layout layout) {
  return irc_py_has_header(object) && irc_py_layout_of(object) == layout;
}
IRC_PY_INLINE void irc_py_expect(const irc_word *object, irc_py_layout layout) {
  if (!irc_py_has_layout(object, layout)) irc_py_stop_at_layout(object, layout);
}

/* Words, with no check: for the runtime, and for places that the compiler knows to exist. */

IRC_INLINE irc_word *irc_py_get(const irc_word *words, int64_t at) { return words[at].reference; }
IRC_INLINE void irc_py_set(irc_word *words, int64_t at, irc_word *value) { words[at].reference = value; }
IRC_INLINE irc_word *irc_py_payload(const irc_word *object) { return object[IRC_PY_PAYLOAD_AT].reference; }
IRC_INLINE irc_word *irc_py_after_slots(irc_word *object) {
  return object + IRC_PY_SLOTS_AT + irc_py_slot_count(object);
}

/* Of a tuple, or of a list's storage. */
IRC_INLINE irc_word *irc_py_element(const irc_word *tuple, int64_t at) {
  return tuple[IRC_PY_ELEMENTS_AT + at].reference;
}
IRC_INLINE void irc_py_set_element(irc_word *tuple, int64_t at, irc_word *value) {
  tuple[IRC_PY_ELEMENTS_AT + at].reference = value;
}

/* Allocation. */

/* `type` is static, so needs no root. `slots` and `count` fit the header. */
IRC_PY_INLINE irc_word *irc_py_new(irc_word *type, int64_t layout, int64_t slots, int64_t count) {
  uint64_t info = irc_py_info((irc_py_layout)layout, (uint64_t)slots, (uint64_t)count);
  uint64_t words = irc_py_words((irc_py_layout)layout, (uint64_t)slots, (uint64_t)count);
  irc_word *object = irc_gc_allocate(&irc_py.heap, words < SIZE_MAX ? (size_t)words : SIZE_MAX, info);
  object[IRC_PY_TYPE_AT].reference = type;
  return object;
}

/* The same, in an array on the stack. */
IRC_PY_INLINE void irc_py_place(irc_word *object, irc_word *type, int64_t layout, int64_t slots, int64_t count) {
  uint64_t words = irc_py_words((irc_py_layout)layout, (uint64_t)slots, (uint64_t)count);
  object->bits = irc_gc_header(IRC_GC_EXTERNAL, irc_py_info((irc_py_layout)layout, (uint64_t)slots, (uint64_t)count));
  object[IRC_PY_TYPE_AT].reference = type;
  for (size_t i = IRC_PY_PAYLOAD_AT; i < words; i++) object[i].bits = 0;
}

/* A negative count is 0: Pylir subtracts what it drops from a tuple's length, even if that is less. */
IRC_PY_INLINE irc_word *irc_py_new_tuple(irc_word *type, int64_t slots, int64_t count) {
  if (count > (int64_t)IRC_PY_MOST_ITEMS) irc_py_stop("MemoryError: a tuple is too long");
  return irc_py_new(type, IRC_PY_TUPLE, slots, count < 0 ? 0 : count);
}

/* Any object. */

IRC_PY_INLINE irc_word *irc_py_type_of(const irc_word *object, irc_word *int_type) {
  if (irc_py_is_small(object)) return int_type;
  irc_py_expect_bound(object);
  return object[IRC_PY_TYPE_AT].reference;
}

IRC_PY_INLINE bool irc_py_has_type(const irc_word *object, const irc_word *type, const irc_word *int_type) {
  return irc_py_is_small(object) ? type == int_type : object && object[IRC_PY_TYPE_AT].reference == type;
}

IRC_PY_INLINE size_t irc_py_first_slot(const irc_word *object) {
  return irc_py_layout_of(object) == IRC_PY_TUPLE ? IRC_PY_ELEMENTS_AT + irc_py_count(object) : (size_t)IRC_PY_SLOTS_AT;
}
IRC_PY_INLINE bool irc_py_has_slot(const irc_word *object, int64_t slot) {
  return irc_py_has_header(object) && (uint64_t)slot < irc_py_slot_count(object);
}

/* A slot that the object lacks was never set, so is unbound. */
IRC_PY_INLINE irc_word *irc_py_slot(const irc_word *object, int64_t slot) {
  return irc_py_has_slot(object, slot) ? irc_py_get(object + irc_py_first_slot(object), slot) : NULL;
}

/* The collector does not trace a constant, and the compiler has folded reads of its slots. */
IRC_PY_INLINE void irc_py_set_slot(irc_word *object, int64_t slot, irc_word *value) {
  if (!irc_py_has_slot(object, slot) || irc_gc_place_of(object) == IRC_GC_PERMANENT)
    irc_py_stop("AttributeError: the object is constant, or has no such slot");
  irc_py_set(object + irc_py_first_slot(object), slot, value);
}

/* For an object that the compiler has seen allocated with such a slot, and that is no tuple. */
IRC_PY_INLINE void irc_py_fill_slot(irc_word *object, int64_t slot, irc_word *value) {
  irc_py_set(object + IRC_PY_SLOTS_AT, slot, value);
}

/* Gives a string or an integer the value of another, which the runtime has just made. */
IRC_INLINE void irc_py_adopt(irc_word *object, irc_word *value) {
  irc_py_expect(object, irc_py_is_small(value) ? IRC_PY_INT : irc_py_layout_of(value));
  irc_py_set(object, IRC_PY_PAYLOAD_AT, value);
}

/* Floats. */

IRC_INLINE double irc_py_float(const irc_word *object) {
  irc_py_expect(object, IRC_PY_FLOAT);
  return object[IRC_PY_PAYLOAD_AT].real;
}
IRC_INLINE void irc_py_init_float(irc_word *object, double value) {
  irc_py_expect(object, IRC_PY_FLOAT);
  object[IRC_PY_PAYLOAD_AT].real = value;
}

/* Functions. Positions in a closure count words from its start, and that of a scalar is of the word before it. */

IRC_PY_INLINE irc_function irc_py_code(const irc_word *function) {
  if (!irc_py_has_layout(function, IRC_PY_FUNCTION) || !function[IRC_PY_PAYLOAD_AT].function)
    irc_py_stop_at_layout(function, IRC_PY_FUNCTION);
  return function[IRC_PY_PAYLOAD_AT].function;
}

/* The closure, which must have at least `words` words. */
IRC_INLINE irc_word *irc_py_closure(irc_word *function, int64_t words) {
  if (!irc_py_has_layout(function, IRC_PY_FUNCTION) || (uint64_t)words > irc_py_count(function))
    irc_py_stop("TypeError: the object is no function with such a closure");
  return irc_py_after_slots(function);
}

IRC_INLINE void irc_py_init_function(irc_word *function, irc_function code) {
  irc_py_expect(function, IRC_PY_FUNCTION);
  function[IRC_PY_PAYLOAD_AT].function = code;
}

IRC_INLINE irc_word *irc_py_captured(irc_word *function, int64_t at) {
  return irc_py_closure(function, at + 1)[at].reference;
}
IRC_INLINE void irc_py_capture(irc_word *function, int64_t at, irc_word *value) {
  irc_py_closure(function, at + 1)[at].reference = value;
}

IRC_INLINE void *irc_py_scalar(irc_word *function, int64_t at) { return irc_py_closure(function, at + 2) + at + 1; }
IRC_INLINE void *irc_py_add_scalar(irc_word *function, int64_t at) {
  irc_py_capture(function, at, (irc_word *)(uintptr_t)IRC_PY_RAW_FOLLOWS);
  return irc_py_scalar(function, at);
}

/* Tuples. */

IRC_PY_INLINE int64_t irc_py_tuple_count(const irc_word *tuple) {
  irc_py_expect(tuple, IRC_PY_TUPLE);
  return (int64_t)irc_py_count(tuple);
}
IRC_PY_INLINE irc_index irc_py_tuple_length(const irc_word *tuple) { return (irc_index)irc_py_tuple_count(tuple); }

IRC_PY_INLINE irc_word *irc_py_tuple_item(const irc_word *tuple, int64_t at) {
  if (!irc_py_has_layout(tuple, IRC_PY_TUPLE) || (uint64_t)at >= irc_py_count(tuple)) irc_py_stop_at_element(tuple);
  return irc_py_element(tuple, at);
}

IRC_PY_INLINE bool irc_py_tuple_contains(const irc_word *tuple, const irc_word *wanted) {
  for (int64_t i = 0, length = irc_py_tuple_count(tuple); i < length; i++)
    if (irc_py_element(tuple, i) == wanted) return true;
  return false;
}

/* Comes before the elements are stored. Until then the count is the room, and all of it is null, so the slots may
 * move down to follow the last element. */
IRC_INLINE void irc_py_size_tuple(irc_word *tuple, int64_t length) {
  if (length > irc_py_tuple_count(tuple)) irc_py_stop("SystemError: a tuple has more elements than it has room for");
  irc_gc_set_info(tuple, irc_py_info(IRC_PY_TUPLE, irc_py_slot_count(tuple), (uint64_t)length));
}

IRC_INLINE void irc_py_init_object(irc_word *object) {
  if (irc_py_layout_of(object) == IRC_PY_TUPLE) irc_py_size_tuple(object, 0);
}

IRC_INLINE void irc_py_init_drop_front(irc_word *tuple, int64_t dropped, const irc_word *source) {
  int64_t available = irc_py_tuple_count(source);
  int64_t length = dropped >= 0 && dropped < available ? available - dropped : 0;
  irc_py_size_tuple(tuple, length);
  for (int64_t i = 0; i < length; i++) irc_py_set_element(tuple, i, irc_py_element(source, dropped + i));
}
IRC_INLINE void irc_py_init_copy(irc_word *tuple, const irc_word *source) { irc_py_init_drop_front(tuple, 0, source); }

IRC_INLINE void irc_py_init_prepend(irc_word *tuple, irc_word *first, const irc_word *rest) {
  int64_t length = irc_py_tuple_count(rest);
  irc_py_size_tuple(tuple, length + 1);
  irc_py_set_element(tuple, 0, first);
  for (int64_t i = 0; i < length; i++) irc_py_set_element(tuple, i + 1, irc_py_element(rest, i));
}

/* Types. */

IRC_PY_INLINE void irc_py_expect_type(const irc_word *type) {
  if (!irc_py_has_layout(type, IRC_PY_TYPE) || !irc_py_payload(type)) irc_py_stop_at_layout(type, IRC_PY_TYPE);
}

IRC_PY_INLINE irc_word *irc_py_mro(const irc_word *type) {
  irc_py_expect_type(type);
  return irc_py_payload(type);
}
IRC_INLINE irc_word *irc_py_slot_names(irc_word *type) {
  irc_py_expect_type(type);
  return irc_py_get(irc_py_after_slots(type), IRC_PY_SLOT_NAMES);
}
IRC_API irc_word *irc_py_mro_lookup(const irc_word *mro, int64_t slot);

/* The same in a type's own MRO, where most of a program's time may go. The compiler knows that `type` is a type, and
 * that every element of every MRO is one with at least `common_slots` slots. */
IRC_PY_INLINE irc_word *irc_py_type_lookup(const irc_word *type, int64_t slot, int64_t common_slots) {
  const irc_word *mro = irc_py_payload(type);
  if ((uint64_t)slot >= (uint64_t)common_slots) return irc_py_mro_lookup(mro, slot);

  irc_word *found = NULL;
  for (int64_t i = 0, length = (int64_t)irc_py_count(mro); !found && i < length; i++)
    found = irc_py_get(irc_py_element(mro, i), IRC_PY_SLOTS_AT + slot);
  return found;
}

/* Lists. Their storage has its items where a tuple has its elements. */

/* Of a list or a dict. */
IRC_PY_INLINE irc_index irc_py_length(const irc_word *object, irc_py_layout layout) {
  irc_py_expect(object, layout);
  return irc_py_payload(object) ? (irc_index)irc_py_payload(object)[IRC_PY_LENGTH_AT].bits : 0;
}
IRC_PY_INLINE irc_index irc_py_list_length(const irc_word *list) { return irc_py_length(list, IRC_PY_LIST); }

/* The list's storage, which must have an item `at`. */
IRC_PY_INLINE irc_word *irc_py_items(const irc_word *list, int64_t at) {
  if (at < 0 || at >= irc_py_list_length(list)) irc_py_stop("IndexError: list index out of range");
  return irc_py_payload(list);
}
IRC_PY_INLINE irc_word *irc_py_item(const irc_word *list, int64_t at) {
  return irc_py_element(irc_py_items(list, at), at);
}
IRC_INLINE void irc_py_set_item(irc_word *list, int64_t at, irc_word *value) {
  irc_py_set_element(irc_py_items(list, at), at, value);
}

IRC_INLINE void irc_py_init_from_list(irc_word *tuple, const irc_word *list) {
  int64_t length = irc_py_list_length(list);
  irc_py_size_tuple(tuple, length);
  for (int64_t i = 0; i < length; i++) irc_py_set_element(tuple, i, irc_py_element(irc_py_payload(list), i));
}

#endif
