#include "runtime/memory/atomic_lock.h"

/* Single-file modules that update the same memory must agree on its lock, so the linker merges their copies. */
IRC_FALLBACK uint32_t irc_atomic_locks[64][16];

static uint32_t *irc_atomic_lock_of(const void *address) { return irc_atomic_locks[(uintptr_t)address / 16 % 64]; }

IRC_API void irc_atomic_lock(const void *address) {
  uint32_t *lock = irc_atomic_lock_of(address);
  while (irc_atomic_load_i32(lock) || irc_atomic_exchange_i32(lock, 1)) continue;
}

IRC_API void irc_atomic_unlock(const void *address) { irc_atomic_exchange_i32(irc_atomic_lock_of(address), 0); }
