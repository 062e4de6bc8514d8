// NumPy's .npy files.
#ifndef IRC_TOOLS_NPY_H
#define IRC_TOOLS_NPY_H

#include "compiler/support/text.h"

// NumPy's letters. ml_dtypes saves its types as raw bytes, with no name.
typedef enum {
  NPY_BOOL = 'b',
  NPY_SIGNED = 'i',
  NPY_UNSIGNED = 'u',
  NPY_FLOAT = 'f',
  NPY_COMPLEX = 'c',
  NPY_RAW = 'V',
} NpyKind;

typedef struct {
  NpyKind kind;
  size_t size;  // In bytes.
} NpyElement;

typedef struct {
  NpyElement element;
  IrcInts shape;
  char *data;  // Row-major, in this machine's byte order.
  size_t length;
} NpyArray;

// Gives null, or what is wrong with the file. The array may be `file`'s own bytes, which are changed.
const char *npy_parse(IrcArena *arena, IrcText *file, NpyArray *array);
void npy_put(IrcText *file, const NpyArray *array);
// Such as float32[2, 3].
const char *npy_describe(IrcArena *arena, NpyElement element, IrcInts shape);
// One number of 1, 2, 4 or 8 bytes.
uint64_t npy_load_bits(const char *number, size_t size);

#endif
