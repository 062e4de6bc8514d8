/* Addresses, layouts and raw memory, for the llvm dialect.
 * Provides: irc_llvm_ */
#ifndef IRC_RT_LLVM_H
#define IRC_RT_LLVM_H

#include "runtime/base.h"

typedef struct {
  char first;
  int64_t second;
} irc_llvm_alignment_probe;

/* A size or an offset: with 64-bit pointers, with 32-bit ones, and where 64-bit numbers also align to 4 bytes. */
#define irc_llvm_by_target(pointers_64, pointers_32, aligned_to_32) \
  ((irc_index)(sizeof(void *) == 8                               ? (pointers_64) \
               : offsetof(irc_llvm_alignment_probe, second) == 8 ? (pointers_32) \
                                                                 : (aligned_to_32)))

/* The declaration fails if C lays out a struct otherwise than the module's accesses assume. */
#define IRC_LLVM_CHECK_SIZE(type, bytes) \
  typedef char type##_has_a_layout_that_irc_knows[sizeof(type) == (size_t)(bytes) ? 1 : -1]

/* gcc and clang move no access to memory across it. Plain C can only order the volatile ones. */
IRC_INLINE void irc_llvm_barrier(void) {
#if IRC_GNU
  __asm__ __volatile__("" ::: "memory");
#else
  volatile char barrier = 0;
  (void)barrier;
#endif
}

/* The address of a function that irc's passes must not look into, such as a weak one. */
IRC_INLINE void *irc_llvm_linked(void *function) { return function; }

IRC_INLINE uint64_t irc_llvm_address(const void *pointer) { return (uintptr_t)pointer; }
IRC_INLINE void *irc_llvm_pointer(uint64_t address) { return (void *)(uintptr_t)address; }

/* Unlike C's own arithmetic, this may leave the object, or start from null. */
IRC_INLINE void *irc_llvm_offset(const void *base, uint64_t bytes) {
  return irc_llvm_pointer(irc_llvm_address(base) + bytes);
}

/* A C compiler may keep a local array in registers although it is accessed as volatile, and longjmp then loses its
 * value. It cannot once the address has been through a volatile variable. */
IRC_INLINE void *irc_llvm_exposed(const void *address, bool is_volatile) {
  if (is_volatile) {
    const void *volatile exposed = address;
    address = exposed;
  }
  return (void *)(uintptr_t)address;
}

/* With no bytes, the pointers may be null. */
IRC_INLINE void irc_llvm_copy(void *to, const void *from, uint64_t bytes, bool is_volatile) {
  if (!is_volatile) {
    if (bytes) irc_move_bytes(to, from, (size_t)bytes);
    return;
  }
  to = irc_llvm_exposed(to, true);
  from = irc_llvm_exposed(from, true);
  for (uint64_t i = 0; i < bytes; i++) {
    const uint64_t at = (uintptr_t)to < (uintptr_t)from ? i : bytes - 1 - i;
    ((volatile uint8_t *)to)[at] = ((const volatile uint8_t *)from)[at];
  }
}

IRC_INLINE void irc_llvm_fill(void *to, uint8_t byte, uint64_t bytes, bool is_volatile) {
  to = irc_llvm_exposed(to, is_volatile);
  if (!is_volatile && bytes) memset(to, byte, (size_t)bytes);
  for (uint64_t i = 0; is_volatile && i < bytes; i++) ((volatile uint8_t *)to)[i] = byte;
}

#if IRC_GNU
#define IRC_LLVM_VOLATILE(T) volatile T __attribute__((may_alias))
#else
#define IRC_LLVM_VOLATILE(T) volatile T
#endif
typedef IRC_LLVM_VOLATILE(uint16_t) irc_llvm_volatile_16;
typedef IRC_LLVM_VOLATILE(uint32_t) irc_llvm_volatile_32;
typedef IRC_LLVM_VOLATILE(uint64_t) irc_llvm_volatile_64;

/* The size if it is accessed at once, as a device's register must be, and otherwise 0. */
IRC_INLINE irc_index irc_llvm_single_access(const void *address, irc_index size, bool is_volatile) {
  return is_volatile && (uintptr_t)address % (uintptr_t)size == 0 ? size : 0;
}

/* Where, in an integer of `size` bytes, the `count` from the `first` lowest on begin. */
IRC_INLINE irc_index irc_llvm_piece(irc_index size, irc_index first, irc_index count) {
  const uint16_t one = 1;
  return *(const uint8_t *)&one ? first : size - first - count;
}

/* These two access an integer of `size` bytes at any alignment: up to eight of its bytes, from the `first` lowest. */
IRC_INLINE uint64_t irc_llvm_load_bytes(const void *address, irc_index size, bool is_volatile, irc_index first) {
  const irc_index count = size - first < 8 ? size - first : 8;
  uint64_t bits = 0;
  address = irc_llvm_exposed(address, is_volatile);
  switch (irc_llvm_single_access(address, size, is_volatile)) {
    case 2: return *(const irc_llvm_volatile_16 *)address;
    case 4: return *(const irc_llvm_volatile_32 *)address;
    case 8: return *(const irc_llvm_volatile_64 *)address;
    default:
      irc_llvm_copy((char *)&bits + irc_llvm_piece(8, 0, count),
                    (const char *)address + irc_llvm_piece(size, first, count), (uint64_t)count, is_volatile);
      return bits;
  }
}

IRC_INLINE void irc_llvm_store_bytes(void *address, irc_index size, bool is_volatile, irc_index first, uint64_t bits) {
  const irc_index count = size - first < 8 ? size - first : 8;
  address = irc_llvm_exposed(address, is_volatile);
  switch (irc_llvm_single_access(address, size, is_volatile)) {
    case 2: *(irc_llvm_volatile_16 *)address = (uint16_t)bits; break;
    case 4: *(irc_llvm_volatile_32 *)address = (uint32_t)bits; break;
    case 8: *(irc_llvm_volatile_64 *)address = bits; break;
    default:
      irc_llvm_copy((char *)address + irc_llvm_piece(size, first, count), (char *)&bits + irc_llvm_piece(8, 0, count),
                    (uint64_t)count, is_volatile);
  }
}

#endif
