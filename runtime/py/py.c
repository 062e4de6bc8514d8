#include "runtime/py/py.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "runtime/fail.h"
#include "runtime/py/str.h"

#ifndef IRC_SINGLE_FILE
irc_py_state irc_py;
#endif

#ifndef IRC_PY_HEAP_LIMIT
#define IRC_PY_HEAP_LIMIT 0
#endif

/* Tracing and start-up. */

static void irc_py_trace_function(irc_gc_heap *heap, const irc_word *words, size_t count) {
  for (size_t i = 0; i < count; i++) {
    if ((uintptr_t)words[i].reference == IRC_PY_RAW_FOLLOWS) i++;
    else irc_gc_visit(heap, words + i, 1);
  }
}

static void irc_py_trace(irc_gc_heap *heap, irc_word *object) {
  size_t count = irc_py_slot_count(object) + irc_py_count(object);

  switch (irc_py_layout_of(object)) {
    case IRC_PY_TUPLE: irc_gc_visit(heap, object + IRC_PY_TYPE_AT, count + 1); break;
    case IRC_PY_ITEMS: irc_gc_visit(heap, object + IRC_PY_ELEMENTS_AT, (size_t)object[IRC_PY_LENGTH_AT].bits); break;
    case IRC_PY_TABLE:
      for (size_t i = 0; i < object[IRC_PY_USED_AT].bits; i++)
        irc_gc_visit(heap, object + IRC_PY_ENTRIES_AT + i * IRC_PY_ENTRY_WORDS + IRC_PY_ENTRY_KEY, 2);
      break;
    case IRC_PY_FLOAT:
    case IRC_PY_FUNCTION:
      irc_gc_visit(heap, object + IRC_PY_TYPE_AT, 1);
      irc_py_trace_function(heap, object + IRC_PY_SLOTS_AT, count);
      break;
    default: irc_gc_visit(heap, object + IRC_PY_TYPE_AT, count + 2);
  }
}

static void irc_py_trace_roots(irc_gc_heap *heap) {
  irc_word exception;
  exception.reference = irc_py.exception;
  irc_gc_visit(heap, &exception, 1);
  for (const irc_word *module = irc_py.modules; module; module = module[IRC_PY_NEXT_MODULE].reference)
    for (const irc_word *root = module + IRC_PY_ROOTS; root->reference; root++) irc_gc_visit(heap, root, 1);
}

IRC_API void irc_py_start(irc_word *module) {
  if (!irc_py.modules) {
    irc_gc_options options = {irc_py_trace, irc_py_trace_roots, NULL, NULL, NULL, NULL, IRC_PY_HEAP_LIMIT};
    irc_gc_init(&irc_py.heap, &options);
  }

  for (const irc_word *other = irc_py.modules; other; other = other[IRC_PY_NEXT_MODULE].reference)
    if (other == module) return;

  for (size_t i = IRC_PY_INT_TYPE; i < IRC_PY_ROOTS; i++)
    if (!irc_py.known[i].reference) irc_py.known[i] = module[i];
  module[IRC_PY_NEXT_MODULE].reference = irc_py.modules;
  irc_py.modules = module;
}

IRC_API irc_word *irc_py_call_with(irc_word *callable, irc_word *argument) {
  typedef irc_word *Call(irc_word *, irc_word *, irc_word *);
  irc_word frame[IRC_GC_FRAME_WORDS + 2];
  irc_py_enter(frame, 2);
  irc_py_root(frame, 0, callable);
  irc_py_root(frame, 1, argument);
  irc_word *arguments = irc_py_new_tuple(irc_py_get(irc_py.known, IRC_PY_TUPLE_TYPE), 0, 1);
  irc_py_set_element(arguments, 0, argument);
  irc_py_leave(frame);

  Call *call = (Call *)irc_py.known[IRC_PY_CALL_FUNCTION].function;
  return call(callable, arguments, irc_py_get(irc_py.known, IRC_PY_EMPTY_DICT));
}

/* Errors. */

/* As Python shows it: without the module, for a builtin. */
static irc_py_text irc_py_type_name(const irc_word *object, const char *fallback) {
  static const char prefix[] = "builtins.";
  const size_t prefix_length = sizeof prefix - 1;
  const irc_word *name = irc_py_slot(irc_py_type_of(object, irc_py_get(irc_py.known, IRC_PY_INT_TYPE)), 0);

  irc_py_text text = {fallback, strlen(fallback)};
  if (irc_py_has_layout(name, IRC_PY_STRING)) text = irc_py_text_of(name);
  if (text.length >= prefix_length && !memcmp(text.bytes, prefix, prefix_length)) {
    text.bytes += prefix_length;
    text.length -= prefix_length;
  }
  return text;
}

IRC_API void irc_py_stop(const char *message) {
#ifdef IRC_FAIL
  irc_fail(message);
#else
  /* Not fprintf, which takes several pages of a stack that may be nearly full. */
  fflush(stdout);
  fputs(message, stderr);
  fputc('\n', stderr);
  exit(1);
#endif
}

IRC_API void irc_py_stop_at_layout(const irc_word *object, irc_py_layout expected) {
  enum { MOST_NAME_BYTES = 60, MESSAGE_BYTES = 128 };
  static const char *const layouts[] = {"an object", "a type", "a float", "a function", "a tuple",
                                        "a list",    "a str",  "a dict",  "an int"};
  char message[MESSAGE_BYTES];

  if (!object) {
    snprintf(message, sizeof message, "TypeError: expected %s, but the value is unbound", layouts[expected]);
  } else if (irc_py_has_layout(object, expected)) {
    snprintf(message, sizeof message, "TypeError: %s was never initialised", layouts[expected]);
  } else {
    irc_py_text name = irc_py_type_name(object, "object");
    int shown = name.length < MOST_NAME_BYTES ? (int)name.length : (int)MOST_NAME_BYTES;
    snprintf(message, sizeof message, "TypeError: expected %s, not '%.*s'", layouts[expected], shown, name.bytes);
  }
  irc_py_stop(message);
}

IRC_API void irc_py_stop_at_element(const irc_word *tuple) {
  irc_py_expect(tuple, IRC_PY_TUPLE);
  irc_py_stop("IndexError: tuple index out of range");
}

IRC_API void irc_py_report(irc_word *exception) {
  irc_py_text text = irc_py_type_name(exception, "Exception");
  fflush(stdout);
  fwrite(text.bytes, 1, text.length, stderr);

  if (irc_py.known[IRC_PY_CALL_FUNCTION].function) {
    fputs(": ", stderr);
    irc_word *message = irc_py_call_with(irc_py_get(irc_py.known, IRC_PY_STR_TYPE), exception);
    if (!irc_py_catch() && irc_py_has_layout(message, IRC_PY_STRING)) {
      text = irc_py_text_of(message);
      fwrite(text.bytes, 1, text.length, stderr);
    }
  }
  fputc('\n', stderr);
}

IRC_API uint32_t irc_py_finish(void) {
  irc_word *exception = irc_py_catch();
  if (exception) irc_py_report(exception);
  return exception != NULL;
}

/* Types and their instances. */

static uint64_t irc_py_instance_shape(irc_word *type) {
  irc_py_expect_type(type);
  return (uint64_t)irc_py_small_value(irc_py_get(irc_py_after_slots(type), IRC_PY_INSTANCE_SHAPE));
}

/* The larger of two numbers of slots, which must fit a header. */
static int64_t irc_py_most_slots(int64_t a, int64_t b) {
  int64_t slots = a > b ? a : b;
  if (slots > IRC_PY_MOST_SLOTS) irc_py_stop("MemoryError: an object has too many slots");
  return slots;
}

IRC_API irc_word *irc_py_allocate(irc_word *type, int64_t count) {
  uint64_t shape = irc_py_instance_shape(type);
  irc_py_layout layout = irc_py_layout_in(shape);
  int64_t slots = (int64_t)irc_py_slots_in(shape), extras = layout == IRC_PY_TYPE ? (int64_t)IRC_PY_TYPE_EXTRAS : 0;

  irc_word frame[IRC_GC_FRAME_WORDS + 1];
  irc_py_enter(frame, 1);
  irc_py_root(frame, 0, type);
  irc_word *object = layout == IRC_PY_TUPLE ? irc_py_new_tuple(type, slots, count)
                                            : irc_py_new(type, layout, irc_py_most_slots(slots, count), extras);
  irc_py_leave(frame);
  return object;
}

/* Pylir names only the slots that a class adds, and yet the methods of its bases use theirs by position. So an
 * instance gets as many slots as the class or any base has. */
IRC_API void irc_py_init_type(irc_word *type, irc_word *name, irc_word *mro, irc_word *bases, irc_word *slots) {
  irc_py_layout layout = IRC_PY_OBJECT;
  int64_t slot_count = irc_py_most_slots(irc_py_tuple_count(slots), 0);
  for (int64_t i = 0; i < irc_py_tuple_count(bases); i++) {
    uint64_t inherited = irc_py_instance_shape(irc_py_element(bases, i));
    if (layout == IRC_PY_OBJECT) layout = irc_py_layout_in(inherited);
    slot_count = irc_py_most_slots(slot_count, (int64_t)irc_py_slots_in(inherited));
  }

  irc_py_expect(type, IRC_PY_TYPE);
  irc_py_init_prepend(mro, type, bases);
  irc_py_set(type, IRC_PY_PAYLOAD_AT, mro);
  if (irc_py_has_slot(type, 0)) irc_py_set_slot(type, 0, name);

  irc_word *extras = irc_py_after_slots(type);
  irc_py_set(extras, IRC_PY_SLOT_NAMES, slots);
  irc_py_set(extras, IRC_PY_INSTANCE_SHAPE, irc_py_small((int64_t)irc_py_info(layout, (uint64_t)slot_count, 0)));
}

IRC_API irc_word *irc_py_mro_lookup(const irc_word *mro, int64_t slot) {
  for (int64_t i = 0, length = irc_py_tuple_count(mro); i < length; i++) {
    irc_word *found = irc_py_slot(irc_py_element(mro, i), slot);
    if (found) return found;
  }
  return NULL;
}

/* Lists. */

static irc_word *irc_py_grow_list(irc_word *list, size_t kept, uint64_t capacity) {
  size_t words = capacity < SIZE_MAX / 2 ? IRC_PY_ELEMENTS_AT + (size_t)capacity : SIZE_MAX;

  irc_word frame[IRC_GC_FRAME_WORDS + 1];
  irc_py_enter(frame, 1);
  irc_py_root(frame, 0, list);
  irc_word *items = irc_gc_allocate(&irc_py.heap, words, irc_py_info(IRC_PY_ITEMS, 0, capacity));
  irc_py_leave(frame);

  if (kept) memcpy(items + IRC_PY_ELEMENTS_AT, irc_py_payload(list) + IRC_PY_ELEMENTS_AT, kept * sizeof *items);
  irc_py_set(list, IRC_PY_PAYLOAD_AT, items);
  return items;
}

/* Items past the length are kept null, so that a list is safe to trace when it grows again. */
IRC_API void irc_py_list_resize(irc_word *list, int64_t length) {
  irc_py_expect(list, IRC_PY_LIST);
  uint64_t wanted = (uint64_t)length;
  if (wanted > IRC_PY_MOST_ITEMS) irc_py_stop("MemoryError: a list's length is negative or too large");

  irc_word *items = irc_py_payload(list);
  uint64_t capacity = items ? irc_py_count(items) : 0;
  size_t old = items ? (size_t)items[IRC_PY_LENGTH_AT].bits : 0;
  if (wanted > capacity) {
    uint64_t doubled = 2 * capacity < IRC_PY_MOST_ITEMS ? 2 * capacity : IRC_PY_MOST_ITEMS;
    items = irc_py_grow_list(list, old, wanted > doubled ? wanted : doubled);
  }
  if (!items) return;

  for (int64_t i = length; i < (int64_t)old; i++) irc_py_set_element(items, i, NULL);
  items[IRC_PY_LENGTH_AT].bits = wanted;
}
