/* Types, feature tests and memory accessors that all generated code uses. */
#ifndef IRC_RT_BASE_H
#define IRC_RT_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "runtime/libc.h"
#include "runtime/rounding.h"

/* The host's definitions of IRC_MALLOC, IRC_FREE, IRC_WRITE and IRC_FAIL may be in a header that this names. */
#ifdef IRC_CONFIG
#include IRC_CONFIG
#endif

/* Every extension is behind this test, beside a plain C99 path with the same memory layout. */
#if defined(__GNUC__) && !defined(__TINYC__) && !defined(__PCC__) && !defined(IRC_PORTABLE)
#define IRC_GNU 1
#define IRC_NORETURN __attribute__((noreturn))
#define IRC_NOINLINE __attribute__((noinline))
#define IRC_COLD __attribute__((cold))
#define IRC_ALIGNED(bytes) __attribute__((aligned(bytes)))
#define irc_prefetch(address, is_write, locality) __builtin_prefetch(address, is_write, locality)
#else
#define IRC_GNU 0
#define IRC_NORETURN
#define IRC_NOINLINE
#define IRC_COLD
#define IRC_ALIGNED(bytes)
#define irc_prefetch(address, is_write, locality) ((void)(address))
#endif

/* These only quieten warnings, so IRC_PORTABLE keeps them. A generated file defines IRC_MODULE, which turns off
 * those that describe the MLIR program, such as a comparison that is always true, and not its translation. */
#if defined(__GNUC__) && !defined(__TINYC__) && !defined(__PCC__)
#define IRC_MAYBE_UNUSED __attribute__((unused))
#if defined(IRC_MODULE) && defined(__clang__)
#pragma clang diagnostic ignored "-Wunknown-warning-option"
#pragma clang diagnostic ignored "-Wtautological-compare"
#pragma clang diagnostic ignored "-Winfinite-recursion"
#pragma clang diagnostic ignored "-Wuninitialized"
#pragma clang diagnostic ignored "-Wunused-value"
#pragma clang diagnostic ignored "-Wformat"
#pragma clang diagnostic ignored "-Wformat-security"
#pragma clang diagnostic ignored "-Wincompatible-library-redeclaration"
#pragma clang diagnostic ignored "-Wxor-used-as-pow"
#pragma clang diagnostic ignored "-Wpass-failed"
#elif defined(IRC_MODULE)
#pragma GCC diagnostic ignored "-Wpragmas"
#pragma GCC diagnostic ignored "-Wtype-limits"
#pragma GCC diagnostic ignored "-Wtautological-compare"
#pragma GCC diagnostic ignored "-Wbool-compare"
#pragma GCC diagnostic ignored "-Winfinite-recursion"
#pragma GCC diagnostic ignored "-Wuninitialized"
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#pragma GCC diagnostic ignored "-Warray-bounds"
#pragma GCC diagnostic ignored "-Wunused-value"
#pragma GCC diagnostic ignored "-Wformat"
#pragma GCC diagnostic ignored "-Wformat-security"
#pragma GCC diagnostic ignored "-Wbuiltin-declaration-mismatch"
#pragma GCC diagnostic ignored "-Wrestrict"
#pragma GCC diagnostic ignored "-Wstringop-overflow"
#pragma GCC diagnostic ignored "-Wstringop-overread"
#pragma GCC diagnostic ignored "-Wdangling-pointer"
#pragma GCC diagnostic ignored "-Wuse-after-free"
#endif
#else
#define IRC_MAYBE_UNUSED
#endif

/* MLIR documents a private global with no initial value as the host's to define, and yet gives it storage.
 * A weak definition serves both, and so does a common one, which is what older compilers make of a plain one.
 * The C library may have defined `__attribute__` away under tcc. */
#if (defined(__GNUC__) || defined(__TINYC__)) && !defined(__PCC__) && !defined(_WIN32)
#define IRC_FALLBACK __attribute((weak))
#elif defined(__GNUC__) && defined(_WIN32)
#define IRC_FALLBACK __attribute((common))
#else
#define IRC_FALLBACK
#endif

/* For a struct that functions return. tcc stores whole registers of it, and would overwrite what follows its end. */
#if defined(__TINYC__) && defined(__x86_64__)
#define IRC_RETURNED __attribute((aligned(8)))
#else
#define IRC_RETURNED
#endif

#define IRC_INLINE static inline IRC_MAYBE_UNUSED

/* C++ has neither `restrict` nor the address of a compound literal. A record lasts at least for the call that has it.
 */
#ifdef __cplusplus
#define IRC_RECORD(type, ...) (&static_cast<const type &>(type{__VA_ARGS__}))
#else
#define IRC_RECORD(type, ...) (&(const type){__VA_ARGS__})
#endif
#if defined(__cplusplus) || defined(_MSC_VER)
#define IRC_RESTRICT __restrict
#else
#define IRC_RESTRICT restrict
#endif

/* A single-file module keeps its copy of the runtime to itself, so that several can be linked. */
#if defined(IRC_SINGLE_FILE)
#define IRC_API static IRC_MAYBE_UNUSED
#elif defined(__cplusplus)
#define IRC_API extern "C"
#else
#define IRC_API
#endif

/* What the files of one module share, under --split and --weights. */
#if IRC_GNU && defined(__ELF__)
#define IRC_SHARED __attribute__((visibility("hidden")))
#else
#define IRC_SHARED
#endif

/* Goes before each array of --weights. A compiler without GNU's attributes needs its own definition. */
#if !defined(IRC_WEIGHTS) && defined(IRC_WEIGHTS_SECTION)
#define IRC_WEIGHTS __attribute((section(IRC_WEIGHTS_SECTION)))
#elif !defined(IRC_WEIGHTS)
#define IRC_WEIGHTS
#endif

/* `index` is as wide as a pointer, unless the module was translated with --index-bits.
 * Nothing in the runtime's .c files depends on it, so one build of them serves both. */
#ifndef IRC_INDEX_BITS
#if UINTPTR_MAX > 0xFFFFFFFFu
#define IRC_INDEX_BITS 64
#else
#define IRC_INDEX_BITS 32
#endif
#endif
#if IRC_INDEX_BITS == 64
typedef int64_t irc_index;
typedef uint64_t irc_uindex;
#else
typedef int32_t irc_index;
typedef uint32_t irc_uindex;
#endif

/* Whether parallel loops may run on several threads. */
#ifdef _OPENMP
#define irc_has_threads() true
#else
#define irc_has_threads() false
#endif

/* Goes before a loop around a short loop that vectorises. clang would unroll the inner one, and vectorise this one. */
#if IRC_GNU && defined(__clang__)
#define IRC_OUTER_LOOP _Pragma("clang loop vectorize(disable) interleave(disable)")
#else
#define IRC_OUTER_LOOP
#endif

/* Goes before a loop of 8 or 16 trips. gcc -O3 would unroll it first, and then often fail to vectorise it. With this
 * limit it is unrolled only once vectors have made it shorter. */
#if IRC_GNU && IRC_GCC >= 8
#define IRC_SHORT_LOOP _Pragma("GCC unroll 4")
#else
#define IRC_SHORT_LOOP
#endif

/* Goes before an innermost loop whose trips are independent. A C compiler would test its addresses instead, and clang
 * tests those of the whole nest at once, which fails if the nest works in place. */
#if IRC_GNU && defined(__clang__)
#define IRC_VECTOR_LOOP _Pragma("clang loop vectorize(assume_safety)")
#elif IRC_GNU && IRC_GCC >= 5
#define IRC_VECTOR_LOOP _Pragma("GCC ivdep")
#else
#define IRC_VECTOR_LOOP
#endif

/* A function value of any type. A call casts it back. */
typedef void (*irc_function)(void);

/* Views may overlap whatever their element types, so accesses have memcpy's semantics.
 * Integers are signed in memory, as hosts declare them, and unsigned in variables, where they wrap. */
#define IRC_DEFINE_ACCESSORS(name, stored, value) \
  IRC_INLINE value irc_load_##name(const stored *base, irc_index at) { \
    value result; \
    memcpy(&result, base + at, sizeof result); \
    return result; \
  } \
  IRC_INLINE void irc_store_##name(stored *base, irc_index at, value item) { memcpy(base + at, &item, sizeof item); }

#if defined(__TINYC__) && !defined(IRC_PORTABLE)
/* tcc neither inlines nor reorders accesses by their type. */
#define irc_load_i8(base, at) ((uint8_t)(base)[at])
#define irc_load_i16(base, at) ((uint16_t)(base)[at])
#define irc_load_i32(base, at) ((uint32_t)(base)[at])
#define irc_load_i64(base, at) ((uint64_t)(base)[at])
#define irc_load_index(base, at) ((base)[at])
#define irc_load_f32(base, at) ((base)[at])
#define irc_load_f64(base, at) ((base)[at])
#define irc_store_i8(base, at, item) ((base)[at] = (int8_t)(item))
#define irc_store_i16(base, at, item) ((base)[at] = (int16_t)(item))
#define irc_store_i32(base, at, item) ((base)[at] = (int32_t)(item))
#define irc_store_i64(base, at, item) ((base)[at] = (int64_t)(item))
#define irc_store_index(base, at, item) ((base)[at] = (item))
#define irc_store_f32(base, at, item) ((base)[at] = (item))
#define irc_store_f64(base, at, item) ((base)[at] = (item))
#else
IRC_DEFINE_ACCESSORS(i8, int8_t, uint8_t)
IRC_DEFINE_ACCESSORS(i16, int16_t, uint16_t)
IRC_DEFINE_ACCESSORS(i32, int32_t, uint32_t)
IRC_DEFINE_ACCESSORS(i64, int64_t, uint64_t)
IRC_DEFINE_ACCESSORS(index, irc_index, irc_index)
IRC_DEFINE_ACCESSORS(f32, float, float)
IRC_DEFINE_ACCESSORS(f64, double, double)
#endif
/* These serve unsigned integers, and floats narrower than f32, which are held as their bits. */
IRC_DEFINE_ACCESSORS(u8, uint8_t, uint8_t)
IRC_DEFINE_ACCESSORS(u16, uint16_t, uint16_t)
IRC_DEFINE_ACCESSORS(u32, uint32_t, uint32_t)
IRC_DEFINE_ACCESSORS(u64, uint64_t, uint64_t)
IRC_DEFINE_ACCESSORS(function, irc_function, irc_function)

/* `base` points at pointers of any one type. */
IRC_INLINE void *irc_load_pointer(const void *base, irc_index at) {
  void *result;
  memcpy(&result, (const char *)base + at * (ptrdiff_t)sizeof result, sizeof result);
  return result;
}
IRC_INLINE void irc_store_pointer(void *base, irc_index at, void *item) {
  memcpy((char *)base + at * (ptrdiff_t)sizeof item, &item, sizeof item);
}

/* memmove, which a freestanding target need not have. */
IRC_INLINE void irc_move_bytes(void *to, const void *from, size_t count) {
#if IRC_FREESTANDING
  const uintptr_t ahead = (uintptr_t)to - (uintptr_t)from;
  if (ahead >= count && 0 - ahead >= count) {
    memcpy(to, from, count);
    return;
  }
  for (size_t i = 0; ahead && i < count; i++) {
    const size_t at = ahead < count ? count - 1 - i : i;
    ((volatile char *)to)[at] = ((const char *)from)[at];
  }
#else
  memmove(to, from, count);
#endif
}

/* The first address from `address` on that is a multiple of `alignment`, a power of two. */
IRC_INLINE void *irc_align(void *address, irc_index alignment) {
  return (char *)address + ((0 - (uintptr_t)address) & (uintptr_t)(alignment - 1));
}

#endif
