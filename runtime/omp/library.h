/* OpenMP's library, or without OpenMP what it would say to a program that has one thread.
 * The functions are declared here, since a module may declare others of <omp.h> with types of its own.
 * Provides: irc_omp_ */
#ifndef IRC_RT_OMP_LIBRARY_H
#define IRC_RT_OMP_LIBRARY_H

#include "runtime/memory/alloc.h"
#include "runtime/runner/clock.h"

/* `alone` is the answer without OpenMP. */
#ifdef _OPENMP
#define IRC_OMP_QUESTION(name, alone) \
  IRC_HOST int omp_##name(void); \
  IRC_INLINE uint32_t irc_omp_##name(void) { return (uint32_t)omp_##name(); }
#define IRC_OMP_QUESTION_OF_LEVEL(name, alone) \
  IRC_HOST int omp_##name(int level); \
  IRC_INLINE uint32_t irc_omp_##name(uint32_t level) { return (uint32_t)omp_##name((int)level); }
#define IRC_OMP_SETTING(name) \
  IRC_HOST void omp_##name(int value); \
  IRC_INLINE void irc_omp_##name(uint32_t value) { omp_##name((int)value); }
#else
#define IRC_OMP_QUESTION(name, alone) \
  IRC_INLINE uint32_t irc_omp_##name(void) { return alone; }
#define IRC_OMP_QUESTION_OF_LEVEL(name, alone) \
  IRC_INLINE uint32_t irc_omp_##name(uint32_t level) { return level ? UINT32_MAX : alone; }
#define IRC_OMP_SETTING(name) \
  IRC_INLINE void irc_omp_##name(uint32_t value) { (void)value; }
#endif

IRC_OMP_QUESTION(get_thread_num, 0)
IRC_OMP_QUESTION(get_num_threads, 1)
IRC_OMP_QUESTION(get_max_threads, 1)
IRC_OMP_QUESTION(get_num_procs, 1)
IRC_OMP_QUESTION(get_thread_limit, 1)
IRC_OMP_QUESTION(get_team_num, 0)
IRC_OMP_QUESTION(get_num_teams, 1)
IRC_OMP_QUESTION(in_parallel, 0)
IRC_OMP_QUESTION(in_final, 0)
IRC_OMP_QUESTION(get_dynamic, 0)
IRC_OMP_QUESTION(get_nested, 0)
IRC_OMP_QUESTION(get_level, 0)
IRC_OMP_QUESTION(get_active_level, 0)
IRC_OMP_QUESTION(get_max_active_levels, 0)
IRC_OMP_QUESTION(get_max_task_priority, 0)
IRC_OMP_QUESTION(get_proc_bind, 0)
IRC_OMP_QUESTION_OF_LEVEL(get_ancestor_thread_num, 0)
IRC_OMP_QUESTION_OF_LEVEL(get_team_size, 1)
IRC_OMP_SETTING(set_num_threads)
IRC_OMP_SETTING(set_dynamic)
IRC_OMP_SETTING(set_nested)
IRC_OMP_SETTING(set_max_active_levels)

/* irc's code is never cancelled, and uses no device. */
IRC_INLINE uint32_t irc_omp_get_cancellation(void) { return 0; }
IRC_INLINE uint32_t irc_omp_get_num_devices(void) { return 0; }
IRC_INLINE uint32_t irc_omp_is_initial_device(void) { return 1; }

/* The address that one thread of the team has passed. All of them must call this. */
IRC_INLINE void *irc_omp_choose(void *address) {
#ifdef _OPENMP
#pragma omp single copyprivate(address)
#endif
  {
  }
  return address;
}

IRC_INLINE void *irc_omp_own(void *address) { return address; }

IRC_INLINE uint64_t irc_omp_address_bits(const void *address) { return (uintptr_t)address; }

#ifdef _OPENMP

IRC_HOST void omp_set_schedule(int kind, int chunk);
IRC_HOST double omp_get_wtime(void);
IRC_HOST double omp_get_wtick(void);

IRC_INLINE void irc_omp_set_schedule(uint32_t kind, uint32_t chunk) { omp_set_schedule((int)kind, (int)chunk); }
IRC_INLINE double irc_omp_get_wtime(void) { return omp_get_wtime(); }
IRC_INLINE double irc_omp_get_wtick(void) { return omp_get_wtick(); }

/* A program leaves room for LLVM's locks, which are pointers. GCC's nested lock is larger, so it is on the heap. */
enum { IRC_OMP_NEST_LOCK_BYTES = 64 };

#define IRC_OMP_LOCKS(kind, place) \
  IRC_HOST void omp_init_##kind(void *lock); \
  IRC_HOST void omp_destroy_##kind(void *lock); \
  IRC_HOST void omp_set_##kind(void *lock); \
  IRC_HOST void omp_unset_##kind(void *lock); \
  IRC_HOST int omp_test_##kind(void *lock); \
  IRC_INLINE void irc_omp_set_##kind(void *lock) { omp_set_##kind(place); } \
  IRC_INLINE void irc_omp_unset_##kind(void *lock) { omp_unset_##kind(place); } \
  IRC_INLINE uint32_t irc_omp_test_##kind(void *lock) { return (uint32_t)omp_test_##kind(place); }

IRC_OMP_LOCKS(lock, lock)
IRC_OMP_LOCKS(nest_lock, irc_load_pointer(lock, 0))

IRC_INLINE void irc_omp_init_lock(void *lock) { omp_init_lock(lock); }
IRC_INLINE void irc_omp_destroy_lock(void *lock) { omp_destroy_lock(lock); }

IRC_INLINE void irc_omp_init_nest_lock(void *lock) {
  irc_store_pointer(lock, 0, irc_alloc(1, IRC_OMP_NEST_LOCK_BYTES, 0));
  omp_init_nest_lock(irc_load_pointer(lock, 0));
}

IRC_INLINE void irc_omp_destroy_nest_lock(void *lock) {
  omp_destroy_nest_lock(irc_load_pointer(lock, 0));
  irc_free(irc_load_pointer(lock, 0));
}

#else

IRC_INLINE void irc_omp_set_schedule(uint32_t kind, uint32_t chunk) { (void)kind, (void)chunk; }
IRC_INLINE double irc_omp_get_wtime(void) { return irc_clock_seconds(); }
IRC_INLINE double irc_omp_get_wtick(void) { return 1e-6; }

/* A lock is the number of times that it is held. */
IRC_INLINE uint32_t irc_omp_lock_depth(void *lock) { return irc_load_i32((int32_t *)lock, 0); }

IRC_INLINE uint32_t irc_omp_set_lock_depth(void *lock, uint32_t depth) {
  irc_store_i32((int32_t *)lock, 0, depth);
  return depth;
}

IRC_INLINE uint32_t irc_omp_test_nest_lock(void *lock) {
  return irc_omp_set_lock_depth(lock, irc_omp_lock_depth(lock) + 1);
}
IRC_INLINE void irc_omp_init_nest_lock(void *lock) { irc_omp_set_lock_depth(lock, 0); }
IRC_INLINE void irc_omp_destroy_nest_lock(void *lock) { (void)lock; }
IRC_INLINE void irc_omp_set_nest_lock(void *lock) { irc_omp_test_nest_lock(lock); }
IRC_INLINE void irc_omp_unset_nest_lock(void *lock) { irc_omp_set_lock_depth(lock, irc_omp_lock_depth(lock) - 1); }

IRC_INLINE void irc_omp_init_lock(void *lock) { irc_omp_init_nest_lock(lock); }
IRC_INLINE void irc_omp_destroy_lock(void *lock) { (void)lock; }
IRC_INLINE void irc_omp_unset_lock(void *lock) { irc_omp_unset_nest_lock(lock); }
IRC_INLINE uint32_t irc_omp_test_lock(void *lock) {
  return irc_omp_lock_depth(lock) ? 0 : irc_omp_test_nest_lock(lock);
}

IRC_INLINE void irc_omp_set_lock(void *lock) {
  if (!irc_omp_test_lock(lock)) irc_fail("irc: omp_set_lock would wait for ever, since there is no other thread");
}

#endif
#endif
