/* Stops a recursion before it overflows the C stack. Frames differ too much between C compilers for a count of calls
 * to serve, so the test is of an address: a function on a cycle of calls must start within a window of the stack.
 * Provides: irc_py_stack_ */
#ifndef IRC_RT_PY_STACK_H
#define IRC_RT_PY_STACK_H

#include "runtime/py/py.h"

/* For an address outside the window. It moves the window, if this is another thread's stack, or stops the program. */
IRC_API void irc_py_stack_move_window(uintptr_t here);

IRC_PY_INLINE void irc_py_stack_check(void) {
#if IRC_GC_HAS_ASAN
  uintptr_t here = (uintptr_t)__builtin_frame_address(0); /* ASan may keep locals off the stack. */
#else
  char local;
  uintptr_t here = (uintptr_t)&local;
#endif
  if (here - irc_py.stack_low >= irc_py.stack_span) irc_py_stack_move_window(here);
}

/* Comes before each return of such a function. A C compiler would otherwise make its last call a jump, and an endless
 * recursion an endless loop. */
IRC_INLINE void irc_py_stack_keep_frame(void) { (void)*(volatile uintptr_t *)&irc_py.stack_span; }

#endif
