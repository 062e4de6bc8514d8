/* Reads the entries of a Matrix Market or FROSTT file. A fault in it stops the program, with its name and line.
 * Provides: irc_sparse_read_ */
#ifndef IRC_RT_SPARSE_READ_H
#define IRC_RT_SPARSE_READ_H

#include "runtime/memory/alloc.h"

/* What the tensor's elements are: one of these, or the width of an integer. */
#define IRC_SPARSE_READ_REAL 0
#define IRC_SPARSE_READ_COMPLEX UINT32_MAX

/* A size that the tensor's type leaves open. */
#define IRC_SPARSE_READ_ANY_SIZE UINT64_MAX

/* Reads and checks the whole file. */
IRC_API void *irc_sparse_read_open(const void *path, uint64_t rank, uint32_t elements);
/* The size of a dimension, which must agree with `wanted`. */
IRC_API uint64_t irc_sparse_read_size(void *file, uint64_t dim, uint64_t wanted);
IRC_API uint64_t irc_sparse_read_count(void *file);
/* Coordinates count from 0. */
IRC_API uint64_t irc_sparse_read_coordinate(void *file, uint64_t entry, uint64_t dim);
IRC_API uint64_t irc_sparse_read_integer(void *file, uint64_t entry);
/* Part 1 is the imaginary one. */
IRC_API double irc_sparse_read_real(void *file, uint64_t entry, uint64_t part);
IRC_API void irc_sparse_read_close(void *file);

/* MLIR's getTensorFilename: the value of the environment variable TENSOR<number>. */
IRC_API void *irc_sparse_read_test_path(uint64_t number);

#endif
