/* A vector as a host sees it, and as it lies in a memref: its lanes in row-major order, with no padding.
 * Provides: irc_vector_ */
#ifndef IRC_RT_VECTOR_H
#define IRC_RT_VECTOR_H

#include "runtime/base.h"

/* irc_NAME_load and irc_NAME_store take an array of lanes; irc_load_NAME and irc_store_NAME one of vectors. */
#define IRC_VECTOR_TYPE(name, Lane, count) \
  typedef struct irc_##name { \
    Lane lanes[count]; \
  } irc_##name; \
  IRC_DEFINE_ACCESSORS(name, irc_##name, irc_##name) \
  IRC_INLINE irc_##name irc_##name##_load(Lane const *lanes, irc_index at) { \
    irc_##name vector; \
    memcpy(&vector, lanes + at, sizeof vector); \
    return vector; \
  } \
  IRC_INLINE irc_##name irc_##name##_zero(void) { \
    irc_##name vector; \
    memset(&vector, 0, sizeof vector); \
    return vector; \
  } \
  IRC_INLINE void irc_##name##_store(Lane *lanes, irc_index at, irc_##name vector) { \
    memcpy(lanes + at, &vector, sizeof vector); \
  }

#endif
