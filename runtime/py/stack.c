#include "runtime/py/stack.h"

#include <stdlib.h> /* Defines __GLIBC__. */

#if !defined(IRC_PY_STACK_BYTES) && (defined(__unix__) || defined(__APPLE__))
#define IRC_PY_HAS_RLIMIT 1
#include <sys/resource.h>
#else
#define IRC_PY_HAS_RLIMIT 0
#endif

/* From 2.34 on, glibc has these without -pthread. It declares them only with its extensions, which C++ turns on. */
#if IRC_PY_HAS_RLIMIT && defined(__GLIBC__) && __GLIBC__ * 100 + __GLIBC_MINOR__ >= 234
#define IRC_PY_KNOWS_THREADS 1
#include <pthread.h>
#ifndef __cplusplus
int pthread_getattr_np(pthread_t, pthread_attr_t *);
int pthread_attr_getstack(const pthread_attr_t *, void **, size_t *);
#endif
#else
#define IRC_PY_KNOWS_THREADS 0
#endif

#ifndef IRC_PY_STACK_BYTES
#define IRC_PY_STACK_BYTES (1L << 20) /* What Windows gives a thread. */
#endif

/* A stack that may grow past the first of these has no real limit, and is taken to have the second. */
#define IRC_PY_MOST_STACK (UINT32_C(1) << 31)
#define IRC_PY_UNLIMITED_STACK (UINT32_C(64) << 20)

/* The last part of a stack is left for the frames between two checks, and for the C library. */
enum { IRC_PY_RESERVE_DIVISOR = 4 };

IRC_INLINE uintptr_t irc_py_stack_bytes(uint64_t limit) {
  return limit >= IRC_PY_MOST_STACK ? IRC_PY_UNLIMITED_STACK : (uintptr_t)limit;
}

static void irc_py_stack_set_window(uintptr_t top, uintptr_t bytes) {
  irc_py.stack_span = bytes - bytes / IRC_PY_RESERVE_DIVISOR;
  irc_py.stack_low = top - irc_py.stack_span;
}

/* Returns false if the system does not say where the thread's stack is, or if `here` is on another, as in a fibre. */
static bool irc_py_stack_ask_system(uintptr_t here) {
#if IRC_PY_KNOWS_THREADS
  pthread_attr_t attributes;
  void *bottom = NULL;
  size_t bytes = 0;
  if (pthread_getattr_np(pthread_self(), &attributes)) return false;
  pthread_attr_getstack(&attributes, &bottom, &bytes);
  pthread_attr_destroy(&attributes);

  if (here - (uintptr_t)bottom >= bytes) return false;
  irc_py_stack_set_window((uintptr_t)bottom + bytes, irc_py_stack_bytes(bytes));
  return true;
#else
  (void)here;
  return false;
#endif
}

/* Takes the first check on a stack to be near its top. A recursion leaves the window through the reserve just below
 * it, so an address anywhere else is on another stack. */
static void irc_py_stack_guess(uintptr_t here) {
  uintptr_t bytes = IRC_PY_STACK_BYTES;
#if IRC_PY_HAS_RLIMIT
  struct rlimit limit;
  if (!getrlimit(RLIMIT_STACK, &limit)) bytes = irc_py_stack_bytes((uint64_t)limit.rlim_cur);
#endif

  bool is_in_reserve = irc_py.stack_span && irc_py.stack_low - here <= bytes / IRC_PY_RESERVE_DIVISOR;
  if (!is_in_reserve) irc_py_stack_set_window(here + 1, bytes);
}

IRC_API void irc_py_stack_move_window(uintptr_t here) {
  if (!irc_py_stack_ask_system(here)) irc_py_stack_guess(here);
  if (here - irc_py.stack_low >= irc_py.stack_span) irc_py_stop("RecursionError: maximum recursion depth exceeded");
}
