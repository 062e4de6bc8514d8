// Calls a thunk on NumPy arrays. It passes an array that already suits its parameter, and leaves every other object to
// the Python of _arrays.py, which converts it or says what is wrong. That file also mirrors the two structs below.
#include <stdlib.h>

#include "compiler/python/native/cpython.h"
#include "compiler/python/native/guard.h"

#define DYNAMIC INTPTR_MIN

typedef enum { SCALAR, TENSOR, MEMREF } Kind;

// The type of one argument or result.
typedef struct {
  PyObject *parameter, *dtype;
  intptr_t kind, is_written, element_size, alignment;
  intptr_t spare_bits;              // Those of each byte that must be clear.
  intptr_t rank, offset;            // The rank is DYNAMIC if the type has none.
  const intptr_t *sizes, *strides;  // Null strides are those of a dense, row-major array.
} Form;

typedef struct {
  IrcThunk *thunk;
  const NumpyEntry *numpy;
  PyObject *dtype_name;
  PyObject *failures;  // Its method `report` raises.
  intptr_t has_state, keeps_buffers;
  intptr_t argument_count, result_count;
  const Form *forms;  // Those of the results come last.
} Function;

typedef struct {
  char *allocated, *aligned;
  intptr_t offset, sizes[];  // Followed by the strides.
} Descriptor;

typedef struct {
  intptr_t rank;
  Descriptor *descriptor;
} Unranked;

// One argument or result, during a call.
typedef struct {
  PyObject *array;  // What is passed. For a result, the capsule that owns its block, if it is the first to have it.
  Py_buffer view;
  bool has_view;
  const char *begin, *end;  // Around all the elements of an argument.
  Unranked memref;
} Slot;

typedef struct {
  const Function *function;
  PyObject *given;
  Slot *slots;
  void **pointers;  // What the thunk gets: for the arguments, and then for the results.
  IrcGuard guard;
} Call;

PyObject *irc_python_call(const Function *function, PyObject *arguments);

// Arguments.

static void release(Slot *slot) {
  if (slot->has_view) PyBuffer_Release(&slot->view);
  Py_DecRef(slot->array);
  slot->has_view = false;
  slot->array = NULL;
}

static bool has_spare_bits(const Slot *slot, intptr_t spare_bits) {
  unsigned char all = 0;
  for (const char *byte = slot->begin; byte != slot->end; byte++) all |= (unsigned char)*byte;
  return all & spare_bits;
}

// Fills in the descriptor, and says whether it agrees with the type. A stride along one element means nothing, so the
// type's own is given for it.
static bool describe(const Form *form, Slot *slot) {
  const Py_buffer *view = &slot->view;
  int rank = view->ndim;
  if ((form->rank != DYNAMIC && form->rank != rank) || rank > NUMPY_MOST_DIMS) return false;
  if ((form->is_written && view->readonly) || (uintptr_t)view->buf % (uintptr_t)form->alignment) return false;

  Descriptor *descriptor = slot->memref.descriptor;
  intptr_t *strides = descriptor->sizes + rank, dense = 1;
  slot->memref.rank = rank;
  slot->begin = view->buf;
  slot->end = slot->begin + (view->len ? form->element_size : 0);
  for (int dim = rank; dim--;) {
    intptr_t size = view->shape[dim], bytes = view->strides[dim], wanted = form->strides ? form->strides[dim] : dense;
    if (form->sizes && form->sizes[dim] != DYNAMIC && form->sizes[dim] != size) return false;
    descriptor->sizes[dim] = size;
    strides[dim] = wanted == DYNAMIC ? bytes / form->element_size : wanted;
    dense *= size;
    if (size == 1 || !view->len) continue;

    if (strides[dim] * form->element_size != bytes) return false;
    *(bytes < 0 ? &slot->begin : &slot->end) += (size - 1) * bytes;
  }

  descriptor->allocated = &irc_borrowed;
  descriptor->offset = form->offset;
  descriptor->aligned = (char *)view->buf - form->offset * form->element_size;
  return true;
}

// These three give 1 for yes, 0 for no, and -1 if Python has raised.

static int is_array_of(const Function *function, PyObject *object, PyObject *dtype) {
  PyObject *type = PyObject_Type(object);
  bool is_array = type == function->numpy[NUMPY_ARRAY_TYPE].type;
  Py_DecRef(type);
  if (!is_array) return 0;

  PyObject *actual = PyObject_GetAttr(object, function->dtype_name);
  int is_equal = actual ? PyObject_RichCompareBool(actual, dtype, PY_EQUAL) : -1;
  Py_DecRef(actual);
  return is_equal;
}

static int can_describe(const Form *form, Slot *slot) {
  if (PyObject_GetBuffer(slot->array, &slot->view, PY_BUFFER_WITH_STRIDES) != 0) return -1;
  slot->has_view = true;
  return describe(form, slot);
}

static int suits(const Function *function, const Form *form, Slot *slot) {
  int answer = is_array_of(function, slot->array, form->dtype);
  if (answer == 1) answer = can_describe(form, slot);
  return answer == 1 && form->spare_bits ? !has_spare_bits(slot, form->spare_bits) : answer;
}

// `method` is one of the parameter's. It gives the array to pass in place of the slot's.
static bool replace_array(const Form *form, Slot *slot, const char *method) {
  PyObject *array = PyObject_CallMethod(form->parameter, method, "(O)", slot->array);
  release(slot);
  slot->array = array;
  return array != NULL;
}

// The copy suits its parameter by construction.
static bool pass_copy(const Form *form, Slot *slot) {
  return replace_array(form, slot, "copy") && can_describe(form, slot) == 1;
}

static bool take_argument(Call *call, intptr_t index) {
  const Form *form = &call->function->forms[index];
  Slot *slot = &call->slots[index];
  slot->array = PyTuple_GetItem(call->given, index);
  if (!slot->array) return false;
  Py_IncRef(slot->array);

  int answer = suits(call->function, form, slot);
  if (answer == 0) answer = replace_array(form, slot, "view") ? suits(call->function, form, slot) : -1;
  return answer == 0 ? pass_copy(form, slot) : answer == 1;
}

static bool overlap(const Slot *a, const Slot *b) {
  return (uintptr_t)a->begin < (uintptr_t)b->end && (uintptr_t)b->begin < (uintptr_t)a->end;
}

// A tensor is a value, which a write through another argument must not change. Memrefs may overlap each other.
static bool separate_from(Call *call, intptr_t written) {
  const Form *forms = call->function->forms;
  for (intptr_t i = 0; i < call->function->argument_count; i++) {
    if (i == written || forms[i].kind != TENSOR || !overlap(&call->slots[i], &call->slots[written])) continue;
    if (!pass_copy(&forms[i], &call->slots[i])) return false;
  }
  return true;
}

static bool take_arguments(Call *call) {
  const Function *function = call->function;
  for (intptr_t i = 0; i < function->argument_count; i++)
    if (!take_argument(call, i)) return false;
  for (intptr_t i = 0; i < function->argument_count; i++)
    if (function->forms[i].is_written && !separate_from(call, i)) return false;

  for (intptr_t i = 0; i < function->argument_count + function->result_count; i++) {
    const Form *form = &function->forms[i];
    Slot *slot = &call->slots[i];
    if (form->rank == DYNAMIC) call->pointers[i] = &slot->memref;
    else if (form->kind == SCALAR && i < function->argument_count) call->pointers[i] = slot->view.buf;
    else call->pointers[i] = slot->memref.descriptor;
  }
  return true;
}

// What the function wrote to the copy of a memref goes back to the caller's array.
static bool write_back(const Call *call) {
  for (intptr_t i = 0; i < call->function->argument_count; i++) {
    const Form *form = &call->function->forms[i];
    PyObject *given = form->kind == MEMREF ? PyTuple_GetItem(call->given, i) : NULL;
    if (!given || given == call->slots[i].array) continue;

    PyObject *none = PyObject_CallMethod(form->parameter, "write_back", "OO", given, call->slots[i].array);
    if (!none) return false;
    Py_DecRef(none);
  }
  return true;
}

// Results.

static void free_capsule(PyObject *capsule) {
  irc_release_block((IrcBlock){PyCapsule_GetPointer(capsule, NULL), (uintptr_t)PyCapsule_GetContext(capsule)});
}

// The object that keeps a result's elements alive, as a borrowed reference. It is null if they must be copied: those of
// a global, or of a buffer that a global may also hold.
static PyObject *owner_of(Call *call, intptr_t index, const char *data, bool *has_raised) {
  const Function *function = call->function;
  char *allocated = call->slots[index].memref.descriptor->allocated;
  if (function->forms[index].kind == MEMREF && function->has_state && function->keeps_buffers) return NULL;

  IrcBlock block = irc_guard_take(&call->guard, allocated);
  if (block.memory) {
    PyObject *capsule = call->slots[index].array = PyCapsule_New(block.memory, NULL, free_capsule);
    if (capsule) PyCapsule_SetContext(capsule, (void *)(uintptr_t)block.size);
    else irc_release_block(block);
    *has_raised = !capsule;
    return capsule;
  }

  for (intptr_t i = 0; i < index; i++) {
    const Slot *slot = &call->slots[i];
    bool is_owner = i < function->argument_count
                        ? function->forms[i].is_written && overlap(slot, &(Slot){.begin = data, .end = data + 1})
                        : slot->array && PyCapsule_GetPointer(slot->array, NULL) == allocated;
    if (is_owner) return slot->array;
  }
  return NULL;
}

static PyObject *new_view(const Call *call, const Form *form, intptr_t rank, const intptr_t *sizes, char *data) {
  const NumpyEntry *numpy = call->function->numpy;
  Py_ssize_t strides[NUMPY_MOST_DIMS];
  for (intptr_t dim = 0; dim < rank && dim < NUMPY_MOST_DIMS; dim++)
    strides[dim] = sizes[rank + dim] * form->element_size;

  Py_IncRef(form->dtype);
  return numpy[NUMPY_NEW_FROM_DESCR].new_from_descr(numpy[NUMPY_ARRAY_TYPE].type, form->dtype, (int)rank, sizes,
                                                    strides, data, NUMPY_WRITEABLE, NULL);
}

static PyObject *copy_of(const Call *call, PyObject *view) {
  PyObject *copy = view ? call->function->numpy[NUMPY_NEW_COPY].new_copy(view, NUMPY_C_ORDER) : NULL;
  Py_DecRef(view);
  return copy;
}

static PyObject *make_result(Call *call, intptr_t index) {
  const NumpyEntry *numpy = call->function->numpy;
  const Form *form = &call->function->forms[index];
  Descriptor *descriptor = call->slots[index].memref.descriptor;
  if (form->kind == SCALAR)
    return numpy[NUMPY_RETURN].to_scalar(copy_of(call, new_view(call, form, 0, NULL, (char *)descriptor)));

  bool has_raised = false;
  char *data = descriptor->aligned + descriptor->offset * form->element_size;
  PyObject *owner = owner_of(call, index, data, &has_raised);
  if (has_raised) return NULL;

  intptr_t rank = form->rank == DYNAMIC ? call->slots[index].memref.rank : form->rank;
  PyObject *view = new_view(call, form, rank, descriptor->sizes, data);
  if (!view || !owner) return copy_of(call, view);

  Py_IncRef(owner);
  if (numpy[NUMPY_SET_BASE].set_base(view, owner) == 0) return view;
  Py_DecRef(view);
  return NULL;
}

static PyObject *make_results(Call *call) {
  const Function *function = call->function;
  PyObject *results = PyTuple_New(function->result_count);
  for (intptr_t i = 0; results && i < function->result_count; i++) {
    intptr_t index = function->argument_count + i;
    PyObject *result = make_result(call, index);
    if (function->forms[index].rank == DYNAMIC)
      free(irc_guard_take(&call->guard, call->slots[index].memref.descriptor).memory);
    if (result && PyTuple_SetItem(results, i, result) == 0) continue;

    Py_DecRef(results);
    results = NULL;
  }
  return results;
}

// The call.

// A scalar result is written over its descriptor, which has room for any.
static size_t descriptor_size(const Form *form) {
  return sizeof(Descriptor) + 2 * sizeof(intptr_t) * (size_t)(form->rank == DYNAMIC ? NUMPY_MOST_DIMS : form->rank + 1);
}

// One allocation holds the slots, the pointers and the descriptors.
static bool lay_out(Call *call, size_t count) {
  size_t size = count * (sizeof *call->slots + sizeof *call->pointers);
  for (size_t i = 0; i < count; i++) size += descriptor_size(&call->function->forms[i]);
  call->slots = calloc(1, size + 1);
  if (!call->slots) return false;

  call->pointers = (void **)(call->slots + count);
  char *room = (char *)(call->pointers + count);
  for (size_t i = 0; i < count; i++) {
    call->slots[i].memref.descriptor = (Descriptor *)room;
    room += descriptor_size(&call->function->forms[i]);
  }
  return true;
}

static PyObject *run(Call *call) {
  const Function *function = call->function;
  IrcGuard *guard = &call->guard;
  PyThreadState *thread = PyEval_SaveThread();
  irc_guard_run(guard, function->thunk, call->pointers, call->pointers + function->argument_count);
  PyEval_RestoreThread(thread);

  if (guard->has_failed)
    return PyObject_CallMethod(function->failures, "report", "yi", guard->message, guard->lacked_memory);
  return write_back(call) ? make_results(call) : NULL;
}

// Gives a tuple of the results. The caller holds the GIL, and has counted the arguments.
PyObject *irc_python_call(const Function *function, PyObject *arguments) {
  Call call;
  call.function = function;
  call.given = arguments;
  size_t count = (size_t)(function->argument_count + function->result_count);
  if (!lay_out(&call, count)) return PyErr_NoMemory();

  irc_guard_open(&call.guard, function->keeps_buffers);
  PyObject *results = take_arguments(&call) ? run(&call) : NULL;
  irc_guard_close(&call.guard);

  for (size_t i = 0; i < count; i++) release(&call.slots[i]);
  free(call.slots);
  return results;
}
