/* What the runtime's headers use of C's library. */
#ifndef IRC_RT_LIBC_H
#define IRC_RT_LIBC_H

#include <stddef.h>

#if defined(__STDC_HOSTED__) && !__STDC_HOSTED__
#define IRC_FREESTANDING 1
#else
#define IRC_FREESTANDING 0
#endif

/* Whether the runtime declares those functions itself, as C allows. A freestanding target may have no headers, and
 * a module goes without them where it can, since they take names that it may want. C++ does not let a header
 * declare such a function afterwards, as the host's IRC_CONFIG might. */
#if defined(__cplusplus) && (defined(IRC_CONFIG) || !defined(IRC_MODULE) || defined(IRC_INCLUDES_LIBC))
#define IRC_DECLARES_LIBC 0
#elif IRC_FREESTANDING || (defined(IRC_MODULE) && !defined(IRC_INCLUDES_LIBC))
#define IRC_DECLARES_LIBC 1
#else
#define IRC_DECLARES_LIBC 0
#endif

/* Declares a function that is defined elsewhere, or that a macro of the host names. With the name in parentheses, a
 * macro that has parameters is not expanded, and the declaration is harmless. */
#ifdef __cplusplus
#define IRC_HOST extern "C"
#else
#define IRC_HOST
#endif

#if IRC_DECLARES_LIBC
IRC_HOST void *(memcpy)(void *, const void *, size_t);
IRC_HOST void *(memmove)(void *, const void *, size_t);
IRC_HOST void *(memset)(void *, int, size_t);
IRC_HOST int(memcmp)(const void *, const void *, size_t);
#else
#include <string.h>
#endif

/* -ffreestanding turns off the built-in functions, and every load and store would be a call. */
#if IRC_FREESTANDING && defined(IRC_MODULE) && defined(__GNUC__) && !defined(__TINYC__) && !defined(__PCC__)
#define memcpy __builtin_memcpy
#define memset __builtin_memset
#endif

#endif
