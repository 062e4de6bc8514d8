/* 128-bit integers: the compiler's own where their layout is that of two limbs.
 * Provides: irc_i128 irc_load_i128 irc_store_i128 */
#ifndef IRC_RT_I128_H
#define IRC_RT_I128_H

#include "runtime/arithmetic/wide.h"

#if IRC_GNU && defined(__SIZEOF_INT128__) && __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__
__extension__ typedef unsigned __int128 irc_i128;
__extension__ typedef __int128 irc_i128_signed;
#define IRC_I128_INITIALIZER(low, high) ((irc_i128)(high) << 64 | (low))

IRC_DEFINE_INTEGER_OPS(i128, irc_i128, irc_i128, irc_i128_signed, 128)
IRC_INLINE irc_i128 irc_i128_and(irc_i128 a, irc_i128 b) { return a & b; }
IRC_INLINE irc_i128 irc_i128_or(irc_i128 a, irc_i128 b) { return a | b; }
IRC_INLINE irc_i128 irc_i128_xor(irc_i128 a, irc_i128 b) { return a ^ b; }
IRC_INLINE irc_i128 irc_i128_from_u64(uint64_t x) { return x; }
IRC_INLINE irc_i128 irc_i128_from_i64(int64_t x) { return (irc_i128)(irc_i128_signed)x; }
IRC_INLINE uint64_t irc_i128_to_u64(irc_i128 a) { return (uint64_t)a; }
IRC_INLINE uint64_t irc_i128_high_word(irc_i128 a) { return (uint64_t)(a >> 64); }
IRC_INLINE int irc_i128_cmpu(irc_i128 a, irc_i128 b) { return a == b ? 0 : a < b ? -1 : 1; }
IRC_INLINE int irc_i128_cmps(irc_i128 a, irc_i128 b) {
  return a == b ? 0 : (irc_i128_signed)a < (irc_i128_signed)b ? -1 : 1;
}
IRC_WIDE_RARE_OPS(irc_i128, 2)

/* Buffers need not have the 16-byte alignment that the compiler assumes of this type. */
IRC_INLINE irc_i128 irc_load_i128(const void *base, irc_index at) {
  irc_i128 result;
  memcpy(&result, (const char *)base + at * 16, sizeof result);
  return result;
}
IRC_INLINE void irc_store_i128(void *base, irc_index at, irc_i128 item) {
  memcpy((char *)base + at * 16, &item, sizeof item);
}
#else
IRC_WIDE_TYPE(128)
IRC_INLINE uint64_t irc_i128_high_word(irc_i128 a) { return a.limb[1]; }

/* Decimal arithmetic is mostly these three, so they are written out for two limbs. */
IRC_INLINE irc_i128 irc_i128_extend_word(int64_t x) {
  irc_i128 result;
  result.limb[0] = (uint64_t)x;
  result.limb[1] = x < 0 ? UINT64_MAX : 0;
  return result;
}
IRC_INLINE irc_i128 irc_i128_add_words(irc_i128 a, irc_i128 b) {
  a.limb[0] += b.limb[0];
  a.limb[1] += b.limb[1] + (a.limb[0] < b.limb[0]);
  return a;
}
IRC_INLINE irc_i128 irc_i128_mul_words(irc_i128 a, irc_i128 b) {
  const uint64_t a0 = a.limb[0] & UINT32_MAX, a1 = a.limb[0] >> 32, b0 = b.limb[0] & UINT32_MAX, b1 = b.limb[0] >> 32;
  const uint64_t first = a1 * b0 + (a0 * b0 >> 32), second = a0 * b1 + (first & UINT32_MAX);
  a.limb[1] = a1 * b1 + (first >> 32) + (second >> 32) + a.limb[1] * b.limb[0] + a.limb[0] * b.limb[1];
  a.limb[0] *= b.limb[0];
  return a;
}
#define irc_i128_from_i64 irc_i128_extend_word
#define irc_i128_add irc_i128_add_words
#define irc_i128_mul irc_i128_mul_words
#define IRC_I128_INITIALIZER(low, high) \
  { \
    { \
      low, high \
    } \
  }
#endif

IRC_INLINE irc_i128 irc_i128_from_words(uint64_t low, uint64_t high) {
  const irc_i128 result = IRC_I128_INITIALIZER(low, high);
  return result;
}

#endif
