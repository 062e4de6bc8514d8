/* What C99 cannot say of a symbol: its alignment, weak linkage, and running before main. These change what a program
 * does, so IRC_PORTABLE keeps them. Each IRC_HAS_ macro is 0 for a compiler that is not known to have the feature, and
 * a module that needs it then has an #error.
 * Provides: irc_has_ irc_alignas irc_weak irc_constructor irc_own_frame irc_returns_twice irc_host_or_own irc_static_
 */
#ifndef IRC_RT_STORAGE_H
#define IRC_RT_STORAGE_H

#include "runtime/base.h"

/* The C library may have defined `__attribute__` away under tcc, so it is spelt `__attribute` here. */
#if defined(__GNUC__) || defined(__TINYC__)
#define IRC_HAS_ATTRIBUTES 1
#else
#define IRC_HAS_ATTRIBUTES 0
#endif

/* Starts the declaration of a variable or a member. A host may define it for another compiler. */
#if defined(IRC_ALIGNAS)
#elif IRC_HAS_ATTRIBUTES
#define IRC_ALIGNAS(bytes) __attribute((aligned(bytes)))
#elif defined(_MSC_VER)
#define IRC_ALIGNAS(bytes) __declspec(align(bytes))
#elif defined(__cplusplus) && __cplusplus >= 201103L
#define IRC_ALIGNAS(bytes) alignas(bytes)
#elif defined(__STDC_VERSION__) && __STDC_VERSION__ >= 201112L
#define IRC_ALIGNAS(bytes) _Alignas(bytes)
#endif

#ifdef IRC_ALIGNAS
#define IRC_HAS_ALIGNAS 1
#else
#define IRC_HAS_ALIGNAS 0
#define IRC_ALIGNAS(bytes)
#endif

/* A weak definition falls back on a plain one, which the linker refuses if there is another. */
#if IRC_HAS_ATTRIBUTES && !defined(__PCC__) && !defined(_WIN32)
#define IRC_WEAK __attribute((weak))
#else
#define IRC_WEAK
#endif

/* Whether the address of an IRC_WEAK declaration is null if nothing defines it. */
#if ((defined(__GNUC__) && defined(__ELF__)) || (defined(__TINYC__) && defined(__linux__))) && !defined(__PCC__)
#define IRC_HAS_WEAK_REFERENCES 1
#else
#define IRC_HAS_WEAK_REFERENCES 0
#endif

/* A private global with no initial value is the host's if that defines `name`, and otherwise the module's `own`.
 * Each module offers its own under two weak names. The linker takes both from one module, unless the host has the
 * first. Without such aliases `name` serves, and a second module that has it fails to link. */
#if IRC_HAS_WEAK_REFERENCES && !defined(__cplusplus)
IRC_INLINE void *irc_host_or_own(void *chosen, void *offered, void *own) { return chosen == offered ? own : chosen; }
#define IRC_HOST_OR_OWN(name, own) irc_host_or_own(name, irc_offered_##name, own)
#define IRC_HOST_OR_OWN_DECLARE(type, name, count) \
  extern IRC_WEAK type name[count]; \
  extern IRC_WEAK type irc_offered_##name[count];
#define IRC_HOST_OR_OWN_DEFINE(alignment, type, name, count, own) \
  extern type name[count] __attribute((weak, alias(#own))); \
  extern type irc_offered_##name[count] __attribute((weak, alias(#own)));
#else
#define IRC_HOST_OR_OWN(name, own) ((void)(own), name)
#define IRC_HOST_OR_OWN_DECLARE(type, name, count)
#define IRC_HOST_OR_OWN_DEFINE(alignment, type, name, count, own) \
  alignment IRC_FALLBACK type name[count]; \
  char irc_use_a_prefix_since_two_modules_have_a_private_##name = 1;
#endif

/* Static data may refer to itself, but C++ cannot declare a static array ahead of its definition. */
#ifdef __cplusplus
#define IRC_STATIC_DECLARE(type, declarator) \
  namespace { \
  namespace irc_static_data { \
  extern type declarator; \
  } \
  } \
  using namespace irc_static_data
#define IRC_STATIC_DEFINE(type, declarator) type irc_static_data::declarator
#else
#define IRC_STATIC_DECLARE(type, declarator) static type declarator
#define IRC_STATIC_DEFINE(type, declarator) static type declarator
#endif

/* Starts the definition of a function that runs before main. Lower priorities run first. */
#if defined(__GNUC__) && !defined(__TINYC__) && !defined(__PCC__) && !defined(__APPLE__)
#define IRC_HAS_CONSTRUCTORS 1
#define IRC_CONSTRUCTOR(priority) __attribute((constructor(priority)))
#elif IRC_HAS_ATTRIBUTES
#define IRC_HAS_CONSTRUCTORS 1
#define IRC_CONSTRUCTOR(priority) __attribute((constructor))
#else
#define IRC_HAS_CONSTRUCTORS 0
#endif

/* IRC_OWN_FRAME keeps a function's large frame out of those of a recursion that calls it. tcc and pcc inline nothing
 * unasked, and keep nothing in a register across a call. */
#if defined(__GNUC__) && !defined(__TINYC__) && !defined(__PCC__)
#define IRC_OWN_FRAME __attribute((noinline))
#define IRC_RETURNS_TWICE __attribute((returns_twice))
#elif defined(_MSC_VER)
#define IRC_OWN_FRAME __declspec(noinline)
#define IRC_RETURNS_TWICE
#else
#define IRC_OWN_FRAME
#define IRC_RETURNS_TWICE
#endif

#endif
