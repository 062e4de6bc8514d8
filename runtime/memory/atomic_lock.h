/* Integers wider than 64 bits are updated under one of several spin locks, chosen by address.
 * Provides: irc_atomic_lock irc_atomic_unlock */
#ifndef IRC_RT_ATOMIC_LOCK_H
#define IRC_RT_ATOMIC_LOCK_H

#include "runtime/memory/atomic.h"

IRC_API void irc_atomic_lock(const void *address);
IRC_API void irc_atomic_unlock(const void *address);

#endif
