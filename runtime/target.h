/* What the C compiler says of its target. A module that depends on one of these facts tests it, and has an #error.
 * Provides: irc_target_ irc_little_endian */
#ifndef IRC_RT_TARGET_H
#define IRC_RT_TARGET_H

#include "runtime/base.h"

/* Define this as 1 for a compiler that does not say that its target is. */
#ifndef IRC_LITTLE_ENDIAN
#if (defined(__BYTE_ORDER__) && __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__) || defined(_WIN32)
#define IRC_LITTLE_ENDIAN 1
#else
#define IRC_LITTLE_ENDIAN 0
#endif
#endif

#if defined(__BYTE_ORDER__) && __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
#define IRC_TARGET_BIG_ENDIAN 1
#else
#define IRC_TARGET_BIG_ENDIAN 0
#endif

#if UINTPTR_MAX > 0xFFFFFFFFu
#define IRC_TARGET_POINTER_BITS 64
#elif UINTPTR_MAX > 0xFFFFu
#define IRC_TARGET_POINTER_BITS 32
#else
#define IRC_TARGET_POINTER_BITS 16
#endif

/* Of a 64-bit number in a struct, in bytes. */
#if defined(__i386__) && !defined(_WIN32)
#define IRC_TARGET_ALIGNMENT_OF_64 4
#else
#define IRC_TARGET_ALIGNMENT_OF_64 8
#endif

#endif
