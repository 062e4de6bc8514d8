/* The threads that a kernel shares its work among.
 * Provides: irc_threads_ */
#ifndef IRC_RT_THREADS_H
#define IRC_RT_THREADS_H

#include "runtime/base.h"

/* Goes before the call of a kernel that all the threads enter. */
#if !defined(_OPENMP)
#define IRC_THREADS_ENTER
#elif defined(_MSC_VER) && !defined(__clang__)
#define IRC_THREADS_ENTER __pragma(omp parallel)
#else
#define IRC_THREADS_ENTER _Pragma("omp parallel")
#endif

/* For a kernel that needs scratch space for each. */
#if defined(_OPENMP) && defined(IRC_MODULE)
/* <omp.h> would clash with a module's own declarations of its other functions. */
IRC_HOST int omp_get_max_threads(void);
#define irc_threads_up_to(most) (omp_get_max_threads() < (most) ? (irc_index)omp_get_max_threads() : (irc_index)(most))
#else
#define irc_threads_up_to(most) ((irc_index)1)
#endif

#endif
