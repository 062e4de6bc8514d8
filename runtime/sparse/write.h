/* Writes a sparse tensor's file, one number at a time. Each is followed by the character `after`.
 * Provides: irc_sparse_write_ */
#ifndef IRC_RT_SPARSE_WRITE_H
#define IRC_RT_SPARSE_WRITE_H

#include "runtime/fail.h"
#include "runtime/runner/print.h"

/* Starts an extended FROSTT file. An empty path gives null, which stands for standard output. */
IRC_API void *irc_sparse_write_open(const void *path);
IRC_API void irc_sparse_write_integer(void *file, uint64_t bits, bool is_signed, uint8_t after);
/* In as few digits as read back to the same double, or to the same float if `is_narrow`. */
IRC_API void irc_sparse_write_real(void *file, double number, bool is_narrow, uint8_t after);
IRC_API void irc_sparse_write_close(void *file);

#endif
