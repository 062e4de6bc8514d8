/* Where C passes or returns a type otherwise than LLVM does, a function NAME has the symbol irc_abi_NAME. Code that
 * was written for MLIR's object file then fails to link, and a host that includes the module's header sees no change.
 * Provides: irc_abi_ */
#ifndef IRC_RT_ABI_H
#define IRC_RT_ABI_H

#include "runtime/base.h"

/* Ends a prototype. Without assembler labels, the header defines NAME as a macro instead. */
#if IRC_GNU
#define IRC_ABI_HAS_LABELS 1
#define IRC_ABI_QUOTE(text) #text
#define IRC_ABI_QUOTE_EXPANDED(text) IRC_ABI_QUOTE(text)
#define IRC_ABI_SYMBOL(name) __asm__(IRC_ABI_QUOTE_EXPANDED(__USER_LABEL_PREFIX__) #name)
#else
#define IRC_ABI_HAS_LABELS 0
#define IRC_ABI_SYMBOL(name)
#endif

/* LLVM returns each part of a struct in a register of its own, and uses memory only when there are too few.
 * IRC_ABI_RESULT_REGISTERS counts those for integers. C uses two at most, and only on some targets:
 * for two integers or two doubles where IRC_ABI_RETURNS_PAIRS, and for one of each where IRC_ABI_MIXES_PAIRS. */
#if defined(__x86_64__) && !defined(_WIN32)
#define IRC_ABI_RESULT_REGISTERS 3
#define IRC_ABI_RETURNS_PAIRS 1
#define IRC_ABI_MIXES_PAIRS 1
#elif defined(__aarch64__)
#define IRC_ABI_RESULT_REGISTERS 8
#define IRC_ABI_RETURNS_PAIRS 1
#define IRC_ABI_MIXES_PAIRS 0
#elif defined(__powerpc__)
#define IRC_ABI_RESULT_REGISTERS 8
#define IRC_ABI_RETURNS_PAIRS 0
#define IRC_ABI_MIXES_PAIRS 0
#else
#define IRC_ABI_RESULT_REGISTERS 4
#define IRC_ABI_RETURNS_PAIRS 0
#define IRC_ABI_MIXES_PAIRS 0
#endif

#endif
