/* LingoDB's strings. The low word has the length and the first four bytes. The high word has the next eight,
 * padded with zeros, or in a long string the address of them all, shifted up by `class_bits`.
 * Provides: irc_varlen_ */
#ifndef IRC_RT_UTIL_VARLEN_H
#define IRC_RT_UTIL_VARLEN_H

#include "runtime/util/hash.h"
#include "runtime/util/ref.h"

/* Up to version 0.0.5 of LingoDB, `class_bits` is 0. */
enum { IRC_VARLEN_LONGEST_SHORT = 12, IRC_VARLEN_CLASS_BITS = 2 };

/* A long string whose bytes last as long as the query. */
IRC_INLINE irc_i128 irc_varlen_constant(const void *bytes, uint32_t length, int64_t class_bits) {
  return irc_i128_from_words(length | irc_little_endian_32((const unsigned char *)bytes) << 32,
                             (uint64_t)(uintptr_t)bytes << class_bits);
}

/* Copies a short string and borrows a long one. It reads no byte outside them. */
IRC_INLINE irc_i128 irc_varlen_create(irc_ref start, uint32_t length, int64_t class_bits) {
  const unsigned char *bytes = (const unsigned char *)irc_ref_pointer(start);
  uint64_t prefix = 0, high = 0;
  if (length < 4) {
    for (uint32_t i = 0; i < length; i++) prefix |= (uint64_t)bytes[i] << 8 * i;
    return irc_i128_from_words(length | prefix << 32, 0);
  }
  prefix = irc_little_endian_32(bytes);
  if (length > IRC_VARLEN_LONGEST_SHORT) high = irc_ref_bits(start) << class_bits | (class_bits != 0);
  else if (length < 8) high = irc_little_endian_32(bytes + length - 4) >> 8 * (8 - length);
  else high = irc_little_endian_64(bytes + length - 8) >> 8 * (IRC_VARLEN_LONGEST_SHORT - length);
  return irc_i128_from_words(length | prefix << 32, high);
}

IRC_INLINE int64_t irc_varlen_length(irc_i128 string) { return (int64_t)(irc_i128_to_u64(string) & 0x7FFFFFFF); }
IRC_INLINE bool irc_varlen_is_short(irc_i128 string) {
  return (uint32_t)irc_i128_to_u64(string) <= IRC_VARLEN_LONGEST_SHORT;
}

/* The bytes of a string. Those of a short one are copied to `room`. */
IRC_INLINE const unsigned char *irc_varlen_bytes(irc_i128 string, unsigned char room[IRC_VARLEN_LONGEST_SHORT],
                                                 int64_t class_bits) {
  const uint64_t low = irc_i128_to_u64(string), high = irc_i128_high_word(string);
  if (!irc_varlen_is_short(string)) return (const unsigned char *)(uintptr_t)(high >> class_bits);
  for (unsigned i = 0; i < 4; i++) room[i] = (unsigned char)(low >> (32 + 8 * i));
  for (unsigned i = 0; i < 8; i++) room[4 + i] = (unsigned char)(high >> 8 * i);
  return room;
}

IRC_INLINE bool irc_varlen_same_words(irc_i128 a, irc_i128 b) {
  return ((irc_i128_to_u64(a) ^ irc_i128_to_u64(b)) | (irc_i128_high_word(a) ^ irc_i128_high_word(b))) == 0;
}

/* Whether only their bytes can tell two strings apart. */
IRC_INLINE bool irc_varlen_needs_bytes(irc_i128 a, irc_i128 b) {
  return irc_i128_to_u64(a) == irc_i128_to_u64(b) && !irc_varlen_is_short(a);
}

/* SQL's NULL. */
IRC_INLINE irc_i128 irc_varlen_invalid(void) { return irc_i128_from_words(UINT64_C(0xFFFFFFFF00000000), 0); }
IRC_INLINE bool irc_varlen_is_invalid(irc_i128 string) { return irc_varlen_same_words(string, irc_varlen_invalid()); }

IRC_INLINE int64_t irc_varlen_cheap_hash(irc_i128 string) {
  return irc_hash_64((int64_t)irc_i128_to_u64(string)) ^ irc_hash_64((int64_t)irc_i128_high_word(string));
}

IRC_INLINE int64_t irc_varlen_hash(irc_i128 string, int64_t class_bits) {
  unsigned char room[IRC_VARLEN_LONGEST_SHORT];
  return (int64_t)irc_xxh64(irc_varlen_bytes(string, room, class_bits), (uint32_t)irc_i128_to_u64(string));
}

#endif
