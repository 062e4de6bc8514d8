// The few parts of CPython's stable ABI, and of NumPy's table of functions, that call.c uses. Declaring them here lets
// the package build without either's headers, and lets one wheel serve every version of both.
#ifndef IRC_PYTHON_CPYTHON_H
#define IRC_PYTHON_CPYTHON_H

#include <stdint.h>

typedef struct PyObject PyObject;
typedef struct PyThreadState PyThreadState;
typedef intptr_t Py_ssize_t;

typedef struct {
  void *buf;
  PyObject *obj;
  Py_ssize_t len, itemsize;
  int readonly, ndim;
  char *format;
  Py_ssize_t *shape, *strides, *suboffsets;
  void *internal;
} Py_buffer;

enum { PY_BUFFER_WITH_STRIDES = 0x18, PY_EQUAL = 2 };

// NOLINTBEGIN(readability-identifier-naming): the names are CPython's.
void Py_IncRef(PyObject *object);
void Py_DecRef(PyObject *object);
PyObject *PyErr_NoMemory(void);
PyThreadState *PyEval_SaveThread(void);
void PyEval_RestoreThread(PyThreadState *state);

PyObject *PyObject_CallMethod(PyObject *object, const char *name, const char *format, ...);
PyObject *PyObject_GetAttr(PyObject *object, PyObject *name);
PyObject *PyObject_Type(PyObject *object);
int PyObject_RichCompareBool(PyObject *lhs, PyObject *rhs, int comparison);
int PyObject_GetBuffer(PyObject *object, Py_buffer *view, int flags);
void PyBuffer_Release(Py_buffer *view);

PyObject *PyTuple_New(Py_ssize_t size);
PyObject *PyTuple_GetItem(PyObject *tuple, Py_ssize_t index);
int PyTuple_SetItem(PyObject *tuple, Py_ssize_t index, PyObject *item);

PyObject *PyCapsule_New(void *pointer, const char *name, void (*destructor)(PyObject *capsule));
void *PyCapsule_GetPointer(PyObject *capsule, const char *name);
void *PyCapsule_GetContext(PyObject *capsule);
int PyCapsule_SetContext(PyObject *capsule, void *context);
// NOLINTEND(readability-identifier-naming)

// Positions in NumPy's _ARRAY_API, which are the same in NumPy 1 and 2.
enum { NUMPY_ARRAY_TYPE = 2, NUMPY_RETURN = 76, NUMPY_NEW_COPY = 85, NUMPY_NEW_FROM_DESCR = 94, NUMPY_SET_BASE = 282 };
enum { NUMPY_C_ORDER = 0, NUMPY_WRITEABLE = 0x400, NUMPY_MOST_DIMS = 64 };

// Each takes over the reference to its array, `dtype` or `base`, except for new_copy.
typedef union {
  PyObject *type;
  PyObject *(*to_scalar)(PyObject *array);
  PyObject *(*new_copy)(PyObject *array, int order);
  PyObject *(*new_from_descr)(PyObject *type, PyObject *dtype, int rank, const Py_ssize_t *shape,
                              const Py_ssize_t *strides, void *data, int flags, PyObject *prototype);
  int (*set_base)(PyObject *array, PyObject *base);
} NumpyEntry;

#endif
