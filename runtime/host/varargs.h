/* The extra arguments of a variadic function. A module keeps the bytes of a va_list in memory of its own.
 * Provides: irc_va_ */
#ifndef IRC_RT_VARARGS_H
#define IRC_RT_VARARGS_H

#include <stdarg.h>

#include "runtime/base.h"

/* pcc gives the size as twice what it is. */
#if defined(__PCC__) && defined(__x86_64__)
#define IRC_VA_BYTES 24
#else
#define IRC_VA_BYTES sizeof(va_list)
#endif

/* A list holds no resource under any ABI that LLVM has, so a copy of its bytes outlives it. */
#define IRC_VA_START(memory, last_parameter) \
  do { \
    va_list irc_list; \
    va_start(irc_list, last_parameter); \
    memcpy(memory, &irc_list, IRC_VA_BYTES); \
    va_end(irc_list); \
  } while (0)

IRC_INLINE void irc_va_copy(void *to, const void *from) { memcpy(to, from, IRC_VA_BYTES); }

#define IRC_VA_DEFINE_READER(name, passed, given) \
  IRC_INLINE given name(void *memory) { \
    va_list list; \
    passed argument; \
    memcpy(&list, memory, IRC_VA_BYTES); \
    argument = va_arg(list, passed); \
    memcpy(memory, &list, IRC_VA_BYTES); \
    return (given)argument; \
  }

IRC_VA_DEFINE_READER(irc_va_int, int, uint32_t)
IRC_VA_DEFINE_READER(irc_va_i32, int32_t, uint32_t)
IRC_VA_DEFINE_READER(irc_va_i64, int64_t, uint64_t)
IRC_VA_DEFINE_READER(irc_va_f64, double, double)
IRC_VA_DEFINE_READER(irc_va_pointer, void *, void *)

#endif
