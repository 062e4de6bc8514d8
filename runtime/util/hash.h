/* LingoDB's hashes. They read bytes as little-endian, so are the same on every target.
 * Provides: irc_hash_64 irc_hash_combine irc_xxh64 */
#ifndef IRC_RT_UTIL_HASH_H
#define IRC_RT_UTIL_HASH_H

#include "runtime/base.h"

IRC_INLINE uint64_t irc_swap_bytes(uint64_t x) {
#if IRC_GNU
  return __builtin_bswap64(x);
#else
  const uint64_t even_bytes = UINT64_C(0x00FF00FF00FF00FF), even_pairs = UINT64_C(0x0000FFFF0000FFFF);
  x = (x & even_bytes) << 8 | (x >> 8 & even_bytes);
  x = (x & even_pairs) << 16 | (x >> 16 & even_pairs);
  return x << 32 | x >> 32;
#endif
}

IRC_INLINE uint64_t irc_little_endian_32(const unsigned char *bytes) {
  return (uint32_t)bytes[0] | (uint32_t)bytes[1] << 8 | (uint32_t)bytes[2] << 16 | (uint32_t)bytes[3] << 24;
}
IRC_INLINE uint64_t irc_little_endian_64(const unsigned char *bytes) {
  return irc_little_endian_32(bytes) | irc_little_endian_32(bytes + 4) << 32;
}

IRC_INLINE int64_t irc_hash_combine(int64_t kept, int64_t swapped) {
  return (int64_t)((uint64_t)kept ^ irc_swap_bytes((uint64_t)swapped));
}

/* The multiplier is not the usual golden ratio, which ends in 15. */
IRC_INLINE int64_t irc_hash_64(int64_t x) {
  const int64_t product = (int64_t)((uint64_t)x * UINT64_C(0x9E3779B97F4A7C55));
  return irc_hash_combine(product, product);
}

#define IRC_XXH_PRIME1 UINT64_C(0x9E3779B185EBCA87)
#define IRC_XXH_PRIME2 UINT64_C(0xC2B2AE3D27D4EB4F)
#define IRC_XXH_PRIME3 UINT64_C(0x165667B19E3779F9)
#define IRC_XXH_PRIME4 UINT64_C(0x85EBCA77C2B2AE63)
#define IRC_XXH_PRIME5 UINT64_C(0x27D4EB2F165667C5)

IRC_INLINE uint64_t irc_xxh64_rotate(uint64_t x, unsigned by) { return x << by | x >> (64 - by); }

IRC_INLINE uint64_t irc_xxh64_round(uint64_t lane, uint64_t input) {
  return irc_xxh64_rotate(lane + input * IRC_XXH_PRIME2, 31) * IRC_XXH_PRIME1;
}

/* The state after `count` stripes of 32 bytes. */
IRC_INLINE uint64_t irc_xxh64_stripes(const unsigned char *bytes, size_t count) {
  uint64_t lanes[4] = {IRC_XXH_PRIME1 + IRC_XXH_PRIME2, IRC_XXH_PRIME2, 0, 0 - IRC_XXH_PRIME1};
  for (; count; count--)
    for (size_t i = 0; i < 4; i++, bytes += 8) lanes[i] = irc_xxh64_round(lanes[i], irc_little_endian_64(bytes));
  uint64_t hash = irc_xxh64_rotate(lanes[0], 1) + irc_xxh64_rotate(lanes[1], 7) + irc_xxh64_rotate(lanes[2], 12) +
                  irc_xxh64_rotate(lanes[3], 18);
  for (size_t i = 0; i < 4; i++) hash = (hash ^ irc_xxh64_round(0, lanes[i])) * IRC_XXH_PRIME1 + IRC_XXH_PRIME4;
  return hash;
}

/* XXH64 with seed 0. */
IRC_INLINE uint64_t irc_xxh64(const unsigned char *bytes, size_t length) {
  uint64_t hash = (length >= 32 ? irc_xxh64_stripes(bytes, length / 32) : IRC_XXH_PRIME5) + length;
  size_t rest = length % 32;
  for (bytes += length - rest; rest >= 8; rest -= 8, bytes += 8)
    hash =
        irc_xxh64_rotate(hash ^ irc_xxh64_round(0, irc_little_endian_64(bytes)), 27) * IRC_XXH_PRIME1 + IRC_XXH_PRIME4;
  if (rest >= 4) {
    hash = irc_xxh64_rotate(hash ^ irc_little_endian_32(bytes) * IRC_XXH_PRIME1, 23) * IRC_XXH_PRIME2 + IRC_XXH_PRIME3;
    rest -= 4, bytes += 4;
  }
  for (; rest; rest--) hash = irc_xxh64_rotate(hash ^ *bytes++ * IRC_XXH_PRIME5, 11) * IRC_XXH_PRIME1;
  hash = (hash ^ hash >> 33) * IRC_XXH_PRIME2;
  hash = (hash ^ hash >> 29) * IRC_XXH_PRIME3;
  return hash ^ hash >> 32;
}

#endif
