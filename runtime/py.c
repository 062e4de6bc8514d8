#include "runtime/py.h"

#include <stdio.h>
#include <string.h>

#include "runtime/py_str.h"

#ifndef IRC_SINGLE_FILE
irc_py_state irc_py;
#endif

#ifndef IRC_PY_HEAP_LIMIT
#define IRC_PY_HEAP_LIMIT 0
#endif

static void irc_py_trace_function(irc_gc_heap *heap, const irc_word *words, size_t count) {
  for (size_t i = 0; i < count; i++) {
    if ((uintptr_t)words[i].reference == IRC_PY_RAW_FOLLOWS) i++;
    else irc_gc_visit(heap, words + i, 1);
  }
}

static void irc_py_trace(irc_gc_heap *heap, irc_word *object) {
  size_t count = irc_py_count(object);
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
  irc_word *arguments = irc_py_new_tuple(irc_py_get(irc_py.known, IRC_PY_TUPLE_TYPE), 1);
  irc_py_set_element(arguments, 0, argument);
  irc_py_leave(frame);
  Call *call = (Call *)irc_py.known[IRC_PY_CALL_FUNCTION].function;
  return call(callable, arguments, irc_py_get(irc_py.known, IRC_PY_EMPTY_DICT));
}

static bool irc_py_is_string(const irc_word *object) {
  return object && !irc_py_is_small(object) && irc_py_layout_of(object) == IRC_PY_STRING;
}

IRC_API void irc_py_report(irc_word *exception) {
  static const char prefix[] = "builtins.";
  const irc_word *type = irc_py_type_of(exception, irc_py_get(irc_py.known, IRC_PY_INT_TYPE));
  irc_word *name = irc_py_count(type) > IRC_PY_TYPE_EXTRAS ? irc_py_slot(type, 0) : NULL;
  irc_py_text text = {"Exception", 9};
  if (irc_py_is_string(name)) text = irc_py_text_of(name);
  size_t skipped = text.length >= strlen(prefix) && !memcmp(text.bytes, prefix, strlen(prefix)) ? strlen(prefix) : 0;
  fflush(stdout);
  fwrite(text.bytes + skipped, 1, text.length - skipped, stderr);
  if (irc_py.known[IRC_PY_CALL_FUNCTION].function) {
    fputs(": ", stderr);
    irc_word *message = irc_py_call_with(irc_py_get(irc_py.known, IRC_PY_STR_TYPE), exception);
    if (!irc_py_catch() && irc_py_is_string(message)) {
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

static irc_py_layout irc_py_instance_layout(irc_word *type) {
  const irc_word *layout = irc_py_after_slots(type)[-1].reference;
  return (irc_py_layout)irc_py_small_value(layout);
}

IRC_API irc_word *irc_py_allocate(irc_word *type, int64_t count) {
  irc_py_layout layout = irc_py_instance_layout(type);
  irc_word frame[IRC_GC_FRAME_WORDS + 1];
  irc_py_enter(frame, 1);
  irc_py_root(frame, 0, type);
  irc_word *object =
      irc_py_new(type, layout, (count < 0 ? 0 : count) + (layout == IRC_PY_TYPE ? IRC_PY_TYPE_EXTRAS : 0));
  irc_py_leave(frame);
  return object;
}

IRC_API void irc_py_init_type(irc_word *type, irc_word *name, irc_word *mro, irc_word *bases, irc_word *slots) {
  irc_py_layout layout = IRC_PY_OBJECT;
  for (int64_t i = 0; layout == IRC_PY_OBJECT && i < (int64_t)irc_py_count(bases); i++)
    layout = irc_py_instance_layout(irc_py_element(bases, i));
  irc_py_init_prepend(mro, type, bases);
  irc_py_set(type, IRC_PY_PAYLOAD_AT, mro);
  if (irc_py_count(type) > IRC_PY_TYPE_EXTRAS) irc_py_set_slot(type, 0, name);
  irc_py_set(irc_py_after_slots(type), -2, slots);
  irc_py_set(irc_py_after_slots(type), -1, irc_py_small(layout));
}

static irc_word *irc_py_grow_list(irc_word *list, size_t kept, uint64_t capacity) {
  irc_word frame[IRC_GC_FRAME_WORDS + 1];
  irc_py_enter(frame, 1);
  irc_py_root(frame, 0, list);
  size_t words = capacity < SIZE_MAX / 2 ? IRC_PY_ELEMENTS_AT + (size_t)capacity : SIZE_MAX;
  irc_word *items = irc_gc_allocate(&irc_py.heap, words, irc_py_info(IRC_PY_ITEMS, capacity));
  if (kept) memcpy(items + IRC_PY_ELEMENTS_AT, irc_py_payload(list) + IRC_PY_ELEMENTS_AT, kept * sizeof *items);
  irc_py_set(list, IRC_PY_PAYLOAD_AT, items);
  irc_py_leave(frame);
  return items;
}

/* Items past the length are kept null, so that a list is safe to trace when it grows again. */
IRC_API void irc_py_list_resize(irc_word *list, int64_t length) {
  irc_word *items = irc_py_payload(list);
  uint64_t wanted = (uint64_t)length, capacity = items ? irc_py_count(items) : 0;
  size_t old = items ? (size_t)items[IRC_PY_LENGTH_AT].bits : 0;
  if (wanted > capacity) items = irc_py_grow_list(list, old, wanted > 2 * capacity ? wanted : 2 * capacity);
  for (int64_t i = length; i < (int64_t)old; i++) irc_py_set_element(items, i, NULL);
  if (items) items[IRC_PY_LENGTH_AT].bits = wanted;
}
