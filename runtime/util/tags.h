/* LingoDB's hash buckets: an address, and below it a 16-bit Bloom filter of the hashes in its chain.
 * Provides: irc_tag_ */
#ifndef IRC_RT_UTIL_TAGS_H
#define IRC_RT_UTIL_TAGS_H

#include "runtime/util/ref.h"

enum { IRC_TAG_BITS = 16, IRC_TAG_MASK_COUNT = 2048 };

/* The table that irc gives a module: every value with four bits set, in order, and then every eighth again.
 * LingoDB's own differs after the first 1820. */
IRC_INLINE void irc_tag_fill_masks(uint16_t masks[IRC_TAG_MASK_COUNT]) {
  size_t count = 0;
  for (unsigned a = 3; a < IRC_TAG_BITS; a++)
    for (unsigned b = 2; b < a; b++)
      for (unsigned c = 1; c < b; c++)
        for (unsigned d = 0; d < c; d++) masks[count++] = (uint16_t)(1u << a | 1u << b | 1u << c | 1u << d);
  for (size_t repeated = 0; count < IRC_TAG_MASK_COUNT; repeated += 8) masks[count++] = masks[repeated];
}

IRC_INLINE uint16_t irc_tag_mask(int64_t hash, const uint16_t *masks) { return masks[(uint64_t)hash >> 53]; }

IRC_INLINE bool irc_tag_matches(irc_ref bucket, int64_t hash, const uint16_t *masks) {
  return (irc_tag_mask(hash, masks) & ~irc_ref_bits(bucket)) == 0;
}

IRC_INLINE irc_ref irc_tag_remove(irc_ref bucket) { return irc_ref_from_bits(irc_ref_bits(bucket) >> IRC_TAG_BITS); }

/* For hosts: what `bucket` becomes when `entry`, whose hash is `hash`, is put at the head of its chain. */
IRC_INLINE irc_ref irc_tag_insert(irc_ref bucket, irc_ref entry, int64_t hash, const uint16_t *masks) {
  const uint16_t tag = (uint16_t)(irc_ref_bits(bucket) | irc_tag_mask(hash, masks));
  return irc_ref_from_bits(irc_ref_bits(entry) << IRC_TAG_BITS | tag);
}

#endif
