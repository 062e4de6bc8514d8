/* What the runtime's headers use of C's library. A freestanding target may have none of its headers. */
#ifndef IRC_RT_LIBC_H
#define IRC_RT_LIBC_H

#include <stddef.h>

#if defined(__STDC_HOSTED__) && !__STDC_HOSTED__
#define IRC_FREESTANDING 1
#else
#define IRC_FREESTANDING 0
#endif

#if !IRC_FREESTANDING || defined(__cplusplus)
#include <string.h>
#else
void *(memcpy)(void *, const void *, size_t);
void *(memset)(void *, int, size_t);
int(memcmp)(const void *, const void *, size_t);
#endif

/* -ffreestanding turns off the built-in functions, and every load and store would be a call. */
#if IRC_FREESTANDING && defined(IRC_MODULE) && defined(__GNUC__) && !defined(__TINYC__) && !defined(__PCC__)
#define memcpy __builtin_memcpy
#define memset __builtin_memset
#endif

#endif
