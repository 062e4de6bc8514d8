/* All of the util dialect. The header of a module with refs has this, so its host can make strings and tags.
 * Provides: irc_util_ */
#ifndef IRC_RT_UTIL_H
#define IRC_RT_UTIL_H

#include "runtime/util/tags.h"
#include "runtime/util/varlen.h"

/* Such a module states this, so that a target with wider pointers refuses it. */
#define IRC_UTIL_CHECK_POINTER_WIDTH \
  typedef char irc_ref_needs_pointers_of_at_most_64_bits[sizeof(irc_ref) == 8 ? 1 : -1]

#endif
