/* The file of --weights=FILE.bin: a header, and then the module's large constants, each aligned, and little-endian.
 * The module computes on those bytes where they lie. Functions that can refuse them give the reason, or else null.
 * Provides: irc_weights_ */
#ifndef IRC_RT_WEIGHTS_FILE_H
#define IRC_RT_WEIGHTS_FILE_H

#include "runtime/fail.h"
#include "runtime/weights/format.h"

/* The file that a module was translated with. */
typedef struct irc_weights_identity {
  uint64_t size, fingerprint;
} irc_weights_identity;

IRC_INLINE uint64_t irc_weights_field(const unsigned char *bytes) {
  uint64_t field = 0;
  for (int i = IRC_WEIGHTS_FIELD_BYTES; i--;) field = field << 8 | bytes[i];
  return field;
}

/* Reads only the header, so it takes the same time for any model, and touches one page. */
IRC_INLINE const char *irc_weights_objection(irc_weights_identity wanted, const unsigned char *bytes, size_t size) {
  const uint16_t one = 1;
  if (!bytes) return "the address of the weights is null";
  if (size < IRC_WEIGHTS_ALIGNMENT) return "the weights are cut short";
  if (irc_weights_field(bytes) != irc_weights_field((const unsigned char *)IRC_WEIGHTS_MAGIC))
    return "these are not weights that irc wrote";
  if (irc_weights_field(bytes + IRC_WEIGHTS_FINGERPRINT_AT) != wanted.fingerprint)
    return "the weights are from another translation";
  if (size < wanted.size) return "the weights are cut short";

  if ((uintptr_t)bytes % IRC_WEIGHTS_ALIGNMENT) return "the weights are not aligned to 64 bytes";
  if (!*(const unsigned char *)&one)
    return "the weights are little-endian, and this processor is not; translate with --weights=FILE.c";
  return NULL;
}

/* `*current` is where the module finds its weights. A refusal leaves it as it was. */
IRC_INLINE const char *irc_weights_set(const unsigned char **current, irc_weights_identity wanted, const void *bytes,
                                       size_t size) {
  const char *const objection = irc_weights_objection(wanted, (const unsigned char *)bytes, size);
  if (!objection) *current = (const unsigned char *)bytes;
  return objection;
}

/* Starts each function that reads weights. */
IRC_INLINE const unsigned char *irc_weights_require(const unsigned char *current, const char *message) {
  if (!current) irc_fail(message);
  return current;
}

#endif
