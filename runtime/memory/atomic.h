/* Atomic updates of integers. Other operations, and floats, are loops around compare_exchange.
 * Provides: irc_atomic_ */
#ifndef IRC_RT_ATOMIC_H
#define IRC_RT_ATOMIC_H

#include "runtime/base.h"

#if defined(IRC_SINGLE_THREAD) && defined(_OPENMP)
#error "IRC_SINGLE_THREAD says that there is one thread, but OpenMP is on"
#endif

/* Every function returns the value that was in memory before it. */
#if defined(IRC_SINGLE_THREAD)
#elif defined(__ATOMIC_ACQ_REL) && !defined(__TINYC__)
/* C99 has no way to say this, so IRC_PORTABLE keeps it: without it, threads would get wrong results. */
#define IRC_ATOMIC_FENCE() __atomic_thread_fence(__ATOMIC_SEQ_CST)
#define IRC_ATOMIC_UPDATE(name, T, op, builtin, result) \
  IRC_INLINE T irc_atomic_##op##_##name(void *address, T value) { \
    return builtin((T *)address, value, __ATOMIC_ACQ_REL); \
  }
#define IRC_ATOMIC_BASICS(name, T) \
  IRC_INLINE T irc_atomic_load_##name(void *address) { return __atomic_load_n((T *)address, __ATOMIC_ACQUIRE); } \
  IRC_INLINE T irc_atomic_compare_exchange_##name(void *address, T expected, T desired) { \
    __atomic_compare_exchange_n((T *)address, &expected, desired, false, __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE); \
    return expected; \
  }
#elif defined(__STDC_VERSION__) && __STDC_VERSION__ >= 201112L && !defined(__STDC_NO_ATOMICS__) && !defined(__TINYC__)
#include <stdatomic.h>
#define IRC_ATOMIC_FENCE() atomic_thread_fence(memory_order_seq_cst)
#define IRC_ATOMIC_BASICS(name, T) \
  IRC_INLINE T irc_atomic_load_##name(void *address) { return atomic_load((_Atomic T *)address); } \
  IRC_INLINE T irc_atomic_compare_exchange_##name(void *address, T expected, T desired) { \
    atomic_compare_exchange_strong((_Atomic T *)address, &expected, desired); \
    return expected; \
  }
#elif (defined(__TINYC__) || defined(__PCC__)) && defined(__x86_64__)
#define IRC_ATOMIC_FENCE() __asm__ __volatile__("mfence" : : : "memory")
#define IRC_ATOMIC_CMPXCHG_i8 "lock; cmpxchgb %%cl, (%%rdx)"
#define IRC_ATOMIC_CMPXCHG_i16 "lock; cmpxchgw %%cx, (%%rdx)"
#define IRC_ATOMIC_CMPXCHG_i32 "lock; cmpxchgl %%ecx, (%%rdx)"
#define IRC_ATOMIC_CMPXCHG_i64 "lock; cmpxchgq %%rcx, (%%rdx)"
#define IRC_ATOMIC_BASICS(name, T) \
  IRC_INLINE T irc_atomic_load_##name(void *address) { return *(volatile T *)address; } \
  IRC_INLINE T irc_atomic_compare_exchange_##name(void *address, T expected, T desired) { \
    uint64_t found = expected; \
    __asm__ __volatile__(IRC_ATOMIC_CMPXCHG_##name : "+a"(found) : "c"((uint64_t)desired), "d"(address) : "memory"); \
    return (T)found; \
  }
#endif

/* A module that uses atomics has an #error unless they are safe. */
#if defined(IRC_ATOMIC_BASICS) || defined(IRC_SINGLE_THREAD)
#define IRC_ATOMIC_IS_SAFE 1
#else
#define IRC_ATOMIC_IS_SAFE 0
#endif

#ifndef IRC_ATOMIC_BASICS
#define IRC_ATOMIC_FENCE() ((void)0)
#define IRC_ATOMIC_BASICS(name, T) \
  IRC_INLINE T irc_atomic_load_##name(void *address) { \
    T old; \
    memcpy(&old, address, sizeof old); \
    return old; \
  } \
  IRC_INLINE T irc_atomic_compare_exchange_##name(void *address, T expected, T desired) { \
    const T old = irc_atomic_load_##name(address); \
    if (old == expected) memcpy(address, &desired, sizeof desired); \
    return old; \
  }
#endif

#ifndef IRC_ATOMIC_UPDATE
#define IRC_ATOMIC_UPDATE(name, T, op, builtin, result) \
  IRC_INLINE T irc_atomic_##op##_##name(void *address, T value) { \
    for (;;) { \
      const T old = irc_atomic_load_##name(address); \
      if (irc_atomic_compare_exchange_##name(address, old, (T)(result)) == old) return old; \
    } \
  }
#endif

#define IRC_DEFINE_ATOMICS(name, T) \
  IRC_ATOMIC_BASICS(name, T) \
  IRC_ATOMIC_UPDATE(name, T, exchange, __atomic_exchange_n, value) \
  IRC_ATOMIC_UPDATE(name, T, fetch_add, __atomic_fetch_add, old + value) \
  IRC_ATOMIC_UPDATE(name, T, fetch_and, __atomic_fetch_and, (old & value)) \
  IRC_ATOMIC_UPDATE(name, T, fetch_or, __atomic_fetch_or, old | value) \
  IRC_ATOMIC_UPDATE(name, T, fetch_xor, __atomic_fetch_xor, old ^ value)

IRC_DEFINE_ATOMICS(i8, uint8_t)
IRC_DEFINE_ATOMICS(i16, uint16_t)
IRC_DEFINE_ATOMICS(i32, uint32_t)
IRC_DEFINE_ATOMICS(i64, uint64_t)

#if UINTPTR_MAX > 0xFFFFFFFFu
#define IRC_ATOMIC_ON_POINTER(operation) irc_atomic_##operation##_i64
#else
#define IRC_ATOMIC_ON_POINTER(operation) irc_atomic_##operation##_i32
#endif

IRC_INLINE void *irc_atomic_load_pointer(void *address) {
  return (void *)(uintptr_t)IRC_ATOMIC_ON_POINTER(load)(address);
}

IRC_INLINE void *irc_atomic_exchange_pointer(void *address, void *value) {
  return (void *)(uintptr_t)IRC_ATOMIC_ON_POINTER(exchange)(address, (uintptr_t)value);
}

IRC_INLINE void *irc_atomic_compare_exchange_pointer(void *address, void *expected, void *desired) {
  return (void *)(uintptr_t)IRC_ATOMIC_ON_POINTER(compare_exchange)(address, (uintptr_t)expected, (uintptr_t)desired);
}

/* Sequentially consistent. */
IRC_INLINE void irc_atomic_fence(void) { IRC_ATOMIC_FENCE(); }

#endif
