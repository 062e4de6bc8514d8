/* The target's vector registers, which set the sizes of tiles. Any values give the same results.
 *
 * Every header of this folder keeps to three rules:
 * - It chooses its instructions by the compiler's own macros, such as __AVX2__. For --dispatch, irc writes a copy of it
 *   for each processor, in which it answers those tests itself, from the table in compiler/emit/targets.c.
 * - Each name that it defines, in either case, starts with a prefix that it provides, by which a copy is renamed.
 * - If its functions have arrays on the stack, a line "Stack: PLAIN WIDEST" in its first comment bounds their bytes in
 *   any one call: on a target without vector registers, and on any other. --report adds these up.
 * Provides: irc_simd_ */
#ifndef IRC_RT_SIMD_H
#define IRC_RT_SIMD_H

#include "runtime/base.h"

#if defined(__AVX512F__)
#define IRC_SIMD_BYTES 64
#define IRC_SIMD_REGISTERS 32
#elif defined(__AVX__)
#define IRC_SIMD_BYTES 32
#define IRC_SIMD_REGISTERS 16
#elif defined(__aarch64__) || defined(_M_ARM64) || defined(__VSX__)
#define IRC_SIMD_BYTES 16
#define IRC_SIMD_REGISTERS 32
#elif defined(__SSE2__) || defined(_M_X64) || defined(__ARM_NEON) || defined(__wasm_simd128__)
#define IRC_SIMD_BYTES 16
#define IRC_SIMD_REGISTERS 16
#else
#define IRC_SIMD_BYTES 0
#define IRC_SIMD_REGISTERS 0
#endif

/* Without GNU vectors, a "vector" is one number, and the C compiler may vectorise the loops over them. */
#if IRC_GNU && IRC_SIMD_BYTES
#define IRC_SIMD_VECTOR __attribute__((vector_size(IRC_SIMD_BYTES)))
#define IRC_SIMD_UNROLL _Pragma("GCC unroll 16")
#else
#define IRC_SIMD_VECTOR
#define IRC_SIMD_UNROLL
#endif

/* The NEON of 32-bit Arm flushes small floats to zero. */
#if defined(__arm__) && !defined(IRC_FAST_MATH)
#define IRC_SIMD_FLOAT_VECTOR
#else
#define IRC_SIMD_FLOAT_VECTOR IRC_SIMD_VECTOR
#endif

/* clang splits 512-bit vectors in two unless a function asks for them. */
#if IRC_GNU && IRC_SIMD_BYTES == 64 && defined(__clang__)
#define IRC_SIMD_FUNCTION __attribute__((min_vector_width(512)))
#else
#define IRC_SIMD_FUNCTION
#endif

/* Tuned for Intel's processors, compilers vectorise loops to half of a register. A kernel gains from the whole. */
#if IRC_GNU && IRC_SIMD_BYTES == 64 && IRC_GCC >= 8
#define IRC_SIMD_KERNEL __attribute__((target("prefer-vector-width=512")))
#elif IRC_GNU && IRC_SIMD_BYTES == 64 && defined(__clang__) && __clang_major__ >= 22
#define IRC_SIMD_KERNEL __attribute__((target("no-prefer-256-bit"), min_vector_width(512)))
#else
#define IRC_SIMD_KERNEL
#endif

/* These go around a load that is to stay a scalar one. clang would otherwise merge loads from several rows into a
 * gather, which on many x86 processors takes several times as long. */
#if IRC_GNU && defined(__clang__) && defined(__AVX2__)
#define IRC_SIMD_HIDE(value) __asm__("" : "+v"(value))
#else
#define IRC_SIMD_HIDE(value) (void)0
#endif

/* Goes after an update of a vector, which is then complete before any later load. A tile fills the 16 registers of x86,
 * and compilers would load the factors of all its rows first, and spill. */
#if IRC_GNU && defined(__SSE2__) && IRC_SIMD_REGISTERS == 16
#define IRC_SIMD_SETTLE(vector) __asm__ volatile("" : "+x"(vector) : : "memory")
#else
#define IRC_SIMD_SETTLE(vector) (void)0
#endif

IRC_INLINE float irc_simd_alone_f32(float value) {
  IRC_SIMD_HIDE(value);
  return value;
}

IRC_INLINE double irc_simd_alone_f64(double value) {
  IRC_SIMD_HIDE(value);
  return value;
}

#endif
