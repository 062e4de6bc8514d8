/* Scalars and text on standard output or through IRC_WRITE, as MLIR's runner utilities print them. None adds a newline.
 * Provides: irc_print_ */
#ifndef IRC_RT_PRINT_H
#define IRC_RT_PRINT_H

#include "runtime/base.h"

IRC_API void irc_print_bytes(const void *bytes, size_t count);
IRC_API void irc_print_text(const void *text);
IRC_API void irc_print_i64(uint64_t bits);
IRC_API void irc_print_u64(uint64_t value);
IRC_API void irc_print_f64(double value);
IRC_API void irc_print_char(uint8_t byte);
IRC_API void irc_print_address(const void *address);
/* These go to standard error, unless there is an IRC_WRITE: a few words as printf makes them, and a line. */
IRC_API void irc_print_remark(const char *format, ...);
IRC_API void irc_print_flops(double flops);

#endif
