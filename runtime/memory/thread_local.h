/* A variable of which each thread has its own. A host may define IRC_THREAD_LOCAL for another compiler or target.
 * Provides: irc_thread_local */
#ifndef IRC_RT_THREAD_LOCAL_H
#define IRC_RT_THREAD_LOCAL_H

/* Without an operating system, the compiler takes its keyword, but most programs that use it then fail to link. */
#if defined(IRC_THREAD_LOCAL) || defined(IRC_SINGLE_THREAD) || defined(__unix__) || defined(__linux__) || \
    defined(__APPLE__) || defined(_WIN32) || defined(__wasi__)
#define IRC_THREAD_LOCAL_IS_BARE_METAL 0
#else
#define IRC_THREAD_LOCAL_IS_BARE_METAL 1
#endif

#if defined(IRC_THREAD_LOCAL) || IRC_THREAD_LOCAL_IS_BARE_METAL
#elif defined(IRC_SINGLE_THREAD)
#define IRC_THREAD_LOCAL
#elif defined(__GNUC__) && !defined(__TINYC__) && !defined(__PCC__)
#define IRC_THREAD_LOCAL __thread
#elif defined(_MSC_VER)
#define IRC_THREAD_LOCAL __declspec(thread)
#elif defined(__cplusplus) && __cplusplus >= 201103L
#define IRC_THREAD_LOCAL thread_local
#elif defined(__STDC_VERSION__) && __STDC_VERSION__ >= 201112L && !defined(__TINYC__) && !defined(__PCC__)
#define IRC_THREAD_LOCAL _Thread_local
#endif

#ifdef IRC_THREAD_LOCAL
#define IRC_THREAD_LOCAL_IS_KNOWN 1
#else
#define IRC_THREAD_LOCAL_IS_KNOWN 0
#define IRC_THREAD_LOCAL
#endif

#endif
