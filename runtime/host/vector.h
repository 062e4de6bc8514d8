/* A vector as a host sees it, and as it lies in a memref: its lanes in row-major order, with no padding.
 * Provides: irc_vector_ */
#ifndef IRC_RT_VECTOR_H
#define IRC_RT_VECTOR_H

#include "runtime/base.h"

/* An element of a memref is the same type, unless IRC_RETURNED pads that. */
#ifdef __TINYC__
#define IRC_VECTOR_STORED(name, Lane, count) \
  struct { \
    Lane lanes[count]; \
  }
#else
#define IRC_VECTOR_STORED(name, Lane, count) irc_##name
#endif

/* irc_NAME_load and irc_NAME_store take an array of lanes; irc_load_NAME and irc_store_NAME one of vectors. */
#define IRC_VECTOR_TYPE(name, Lane, count) \
  typedef struct irc_##name { \
    Lane lanes[count]; \
  } IRC_RETURNED irc_##name; \
  typedef IRC_VECTOR_STORED(name, Lane, count) irc_##name##_stored; \
  IRC_INLINE irc_##name irc_##name##_zero(void) { \
    irc_##name vector; \
    memset(&vector, 0, sizeof vector); \
    return vector; \
  } \
  IRC_INLINE irc_##name irc_##name##_load(const Lane *lanes, irc_index at) { \
    irc_##name vector; \
    memcpy(vector.lanes, lanes + at, sizeof vector.lanes); \
    return vector; \
  } \
  IRC_INLINE void irc_##name##_store(Lane *lanes, irc_index at, irc_##name vector) { \
    memcpy(lanes + at, vector.lanes, sizeof vector.lanes); \
  } \
  IRC_INLINE irc_##name irc_load_##name(const irc_##name##_stored *base, irc_index at) { \
    return irc_##name##_load((const Lane *)(base + at), 0); \
  } \
  IRC_INLINE void irc_store_##name(irc_##name##_stored *base, irc_index at, irc_##name vector) { \
    irc_##name##_store((Lane *)(base + at), 0, vector); \
  }

#endif
