/* The refs and buffers of the util dialect.
 * Provides: irc_ref irc_load_ref irc_store_ref irc_buffer_ */
#ifndef IRC_RT_UTIL_REF_H
#define IRC_RT_UTIL_REF_H

#include "runtime/arithmetic/i128.h"

/* A ref is 64 bits, which need not be an address: a pointer where those are that wide, and otherwise an integer. */
#if UINTPTR_MAX > 0xFFFFFFFFu
typedef void *irc_ref;
typedef uintptr_t irc_ref_integer;
IRC_INLINE irc_ref irc_ref_of(void *pointer) { return pointer; }
IRC_INLINE void *irc_ref_pointer(irc_ref ref) { return ref; }
#else
typedef uint64_t irc_ref;
typedef uint64_t irc_ref_integer;
IRC_INLINE irc_ref irc_ref_of(void *pointer) { return (uintptr_t)pointer; }
IRC_INLINE void *irc_ref_pointer(irc_ref ref) { return (void *)(uintptr_t)ref; }
#endif

IRC_INLINE uint64_t irc_ref_bits(irc_ref ref) { return (irc_ref_integer)ref; }
IRC_INLINE irc_ref irc_ref_from_bits(uint64_t bits) { return (irc_ref)(irc_ref_integer)bits; }
IRC_INLINE irc_ref irc_ref_null(void) { return 0; }
IRC_INLINE bool irc_ref_is_valid(irc_ref ref) { return ref != 0; }

/* These wrap, and may start from null, neither of which C allows of a pointer. */
IRC_INLINE irc_ref irc_ref_member(irc_ref tuple, int64_t offset) {
  return irc_ref_from_bits(irc_ref_bits(tuple) + (uint64_t)offset);
}
IRC_INLINE irc_ref irc_ref_element(irc_ref array, int64_t index, int64_t size) {
  return irc_ref_from_bits(irc_ref_bits(array) + (uint64_t)index * (uint64_t)size);
}

/* Offsets are in bytes, and an address needs no alignment. */
IRC_INLINE void *irc_ref_at(irc_ref ref, int64_t offset) { return (char *)irc_ref_pointer(ref) + offset; }

/* Only a hint, so `ref` need not be a valid address. */
IRC_INLINE void irc_ref_prefetch(irc_ref ref) { irc_prefetch(irc_ref_pointer(ref), 0, 3); }

#if defined(__TINYC__) && defined(__x86_64__) && !defined(IRC_PORTABLE)
/* tcc neither inlines nor reorders accesses by their type, and this processor needs no alignment. */
#define IRC_REF_ACCESSORS(name, T) \
  IRC_INLINE T irc_ref_load_##name(irc_ref ref, int64_t offset) { return *(T *)((char *)ref + offset); } \
  IRC_INLINE void irc_ref_store_##name(irc_ref ref, int64_t offset, T value) { *(T *)((char *)ref + offset) = value; }
#else
#define IRC_REF_ACCESSORS(name, T) \
  IRC_INLINE T irc_ref_load_##name(irc_ref ref, int64_t offset) { \
    T value; \
    memcpy(&value, irc_ref_at(ref, offset), sizeof value); \
    return value; \
  } \
  IRC_INLINE void irc_ref_store_##name(irc_ref ref, int64_t offset, T value) { \
    memcpy(irc_ref_at(ref, offset), &value, sizeof value); \
  }
#endif

IRC_REF_ACCESSORS(i8, uint8_t)
IRC_REF_ACCESSORS(i16, uint16_t)
IRC_REF_ACCESSORS(i32, uint32_t)
IRC_REF_ACCESSORS(i64, uint64_t)
IRC_REF_ACCESSORS(i128, irc_i128)
IRC_REF_ACCESSORS(index, int64_t)
IRC_REF_ACCESSORS(f32, float)
IRC_REF_ACCESSORS(f64, double)
IRC_REF_ACCESSORS(ref, irc_ref)
/* For memrefs of refs. */
IRC_DEFINE_ACCESSORS(ref, irc_ref, irc_ref)

/* A buffer is a length in bytes, and above it an address. */
IRC_INLINE irc_i128 irc_buffer_create(irc_ref start, int64_t bytes) {
  return irc_i128_from_words((uint64_t)bytes, irc_ref_bits(start));
}
IRC_INLINE int64_t irc_buffer_bytes(irc_i128 buffer) { return (int64_t)irc_i128_to_u64(buffer); }
IRC_INLINE irc_ref irc_buffer_ref(irc_i128 buffer) { return irc_ref_from_bits(irc_i128_high_word(buffer)); }

#endif
