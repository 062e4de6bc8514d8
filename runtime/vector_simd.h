/* Pieces of vectors, of 16, 32 or 64 bytes, such as irc_f32x8. A piece is an array of parts. With GNU C on a target
 * that has SIMD registers, a part is as much as one of them holds; elsewhere it is one lane.
 * Provides: irc_simd_ */
#ifndef IRC_RT_VECTOR_SIMD_H
#define IRC_RT_VECTOR_SIMD_H

#include <math.h>

#include "runtime/base.h"

#if IRC_GNU && defined(__AVX512BW__)
#define IRC_SIMD_BYTES 64
#elif IRC_GNU && defined(__AVX2__)
#define IRC_SIMD_BYTES 32
#elif IRC_GNU && (defined(__SSE2__) || defined(__aarch64__) || defined(__VSX__) || defined(__wasm_simd128__))
#define IRC_SIMD_BYTES 16
#endif

#ifdef IRC_SIMD_BYTES
#define IRC_SIMD_PART(bytes) __attribute__((vector_size((bytes) < IRC_SIMD_BYTES ? (bytes) : IRC_SIMD_BYTES)))
#define IRC_SIMD_LANE(x, i) (x).parts[(size_t)(i) / IRC_SIMD_PART_LANES(x)][(size_t)(i) % IRC_SIMD_PART_LANES(x)]
#define IRC_SIMD_PART_LANES(x) (sizeof(x).parts[0] / sizeof(x).parts[0][0])
#define IRC_SIMD_WIDENED(part) (part)
#define IRC_SIMD_UNROLL _Pragma("GCC unroll 4")
#define IRC_SIMD_INLINE IRC_INLINE __attribute__((always_inline))
#else
#define IRC_SIMD_PART(bytes)
#define IRC_SIMD_LANE(x, i) (x).parts[i]
#define IRC_SIMD_WIDENED(part) (1u * (part)) /* A narrow lane would become an int, which must not overflow. */
#define IRC_SIMD_UNROLL
#define IRC_SIMD_INLINE IRC_INLINE
#endif

#define IRC_SIMD_EACH_PART(x) IRC_SIMD_UNROLL for (size_t i = 0; i < sizeof(x).parts / sizeof(x).parts[0]; i++)

/* GCC has no fused multiply-add of vectors, and does not reliably make one from a loop. */
#if defined(IRC_SIMD_BYTES) && defined(__has_builtin)
#if __has_builtin(__builtin_elementwise_fma)
#define IRC_SIMD_FMA(a, b, c, count, function, suffix) \
  IRC_SIMD_EACH_PART(c)(c).parts[i] = __builtin_elementwise_fma((a).parts[i], (b).parts[i], (c).parts[i])
#elif defined(__FMA__) && (IRC_SIMD_BYTES < 64 || defined(__AVX512VL__))
#define IRC_SIMD_FMA(a, b, c, count, function, suffix) \
  IRC_SIMD_EACH_PART(c) \
  __asm__("vfmadd231" suffix " {%2, %1, %0|%0, %1, %2}" : "+v"((c).parts[i]) : "v"((a).parts[i]), "v"((b).parts[i]))
#endif
#endif
#ifndef IRC_SIMD_FMA
#define IRC_SIMD_FMA(a, b, c, count, function, suffix) \
  for (size_t i = 0; i < (count); i++) \
  IRC_SIMD_LANE(c, i) = function(IRC_SIMD_LANE(a, i), IRC_SIMD_LANE(b, i), IRC_SIMD_LANE(c, i))
#endif

#define IRC_SIMD_OPERATOR(name, suffix, symbol) \
  IRC_SIMD_INLINE name name##suffix(name a, name b) { \
    IRC_SIMD_EACH_PART(a) a.parts[i] = (name##_part)(IRC_SIMD_WIDENED(a.parts[i]) symbol b.parts[i]); \
    return a; \
  }

/* `Stored` is a lane in memory, and `Bits` the unsigned integer of its size. The `first` accessors touch only
 * `wanted` lanes, which may be fewer than none or more than all. */
#define IRC_SIMD_TYPE(name, Lane, Stored, Bits, count) \
  typedef Lane name##_part IRC_SIMD_PART((count) * sizeof(Lane)); \
  typedef Bits name##_bits IRC_SIMD_PART((count) * sizeof(Lane)); \
  typedef struct name { \
    name##_part parts[(count) * sizeof(Lane) / sizeof(name##_part)]; \
  } name; \
  IRC_SIMD_INLINE name name##_splat(Lane lane) { \
    name x; \
    name##_bits all = {0}; \
    Bits bits; \
    memcpy(&bits, &lane, sizeof bits); \
    all |= bits; \
    IRC_SIMD_EACH_PART(x) memcpy(&x.parts[i], &all, sizeof all); \
    return x; \
  } \
  IRC_SIMD_INLINE Lane name##_lane(name x, irc_index at) { return IRC_SIMD_LANE(x, at); } \
  IRC_SIMD_INLINE name name##_with(name x, irc_index at, Lane lane) { \
    IRC_SIMD_LANE(x, at) = lane; \
    return x; \
  } \
  IRC_SIMD_ACCESSORS(name, Stored) \
  IRC_SIMD_INLINE name name##_load_first(const Stored *base, irc_index at, irc_index wanted, name others) { \
    Stored lanes[count]; \
    if (IRC_SIMD_LIKELY(wanted >= (count))) return name##_load(base, at); \
    name##_store(lanes, 0, others); \
    for (irc_index i = 0; i < (count); i++) \
      if (i < wanted) memcpy(lanes + i, base + (at + i), sizeof *base); \
    return name##_load(lanes, 0); \
  } \
  IRC_SIMD_INLINE void name##_store_first(Stored *base, irc_index at, irc_index wanted, name x) { \
    Stored lanes[count]; \
    if (IRC_SIMD_LIKELY(wanted >= (count))) { \
      name##_store(base, at, x); \
      return; \
    } \
    name##_store(lanes, 0, x); \
    if (wanted > 0) memcpy(base + at, lanes, (size_t)wanted * sizeof *base); \
  } \
  IRC_SIMD_OPERATOR(name, _add, +) \
  IRC_SIMD_OPERATOR(name, _sub, -) \
  IRC_SIMD_OPERATOR(name, _mul, *)

#ifdef IRC_SIMD_BYTES
#define IRC_SIMD_LIKELY(condition) __builtin_expect(condition, 1)
#define IRC_SIMD_ACCESSORS(name, Stored) \
  typedef name##_part name##_in_memory __attribute__((aligned(1), may_alias)); \
  IRC_SIMD_INLINE name name##_load(const Stored *base, irc_index at) { \
    name x; \
    IRC_SIMD_EACH_PART(x) x.parts[i] = ((const name##_in_memory *)(base + at))[i]; \
    return x; \
  } \
  IRC_SIMD_INLINE void name##_store(Stored *base, irc_index at, name x) { \
    IRC_SIMD_EACH_PART(x)((name##_in_memory *)(base + at))[i] = x.parts[i]; \
  }
#else
#define IRC_SIMD_LIKELY(condition) (condition)
#define IRC_SIMD_ACCESSORS(name, Stored) \
  IRC_SIMD_INLINE name name##_load(const Stored *base, irc_index at) { \
    name x; \
    memcpy(&x, base + at, sizeof x); \
    return x; \
  } \
  IRC_SIMD_INLINE void name##_store(Stored *base, irc_index at, name x) { memcpy(base + at, &x, sizeof x); }
#endif

#define IRC_SIMD_INTEGERS(name, width, count) \
  IRC_SIMD_TYPE(name, uint##width##_t, int##width##_t, uint##width##_t, count) \
  IRC_SIMD_OPERATOR(name, _and, &) \
  IRC_SIMD_OPERATOR(name, _or, |) \
  IRC_SIMD_OPERATOR(name, _xor, ^)

#define IRC_SIMD_FLOATS(name, Lane, Bits, count, function, suffix) \
  IRC_SIMD_TYPE(name, Lane, Lane, Bits, count) \
  IRC_SIMD_OPERATOR(name, _div, /) \
  IRC_SIMD_INLINE name name##_neg(name a) { \
    IRC_SIMD_EACH_PART(a) a.parts[i] = -a.parts[i]; \
    return a; \
  } \
  IRC_SIMD_INLINE name name##_fma(name a, name b, name c) { \
    IRC_SIMD_FMA(a, b, c, count, function, suffix); \
    return c; \
  }
#define IRC_SIMD_F32(name, count) IRC_SIMD_FLOATS(name, float, uint32_t, count, fmaf, "ps")
#define IRC_SIMD_F64(name, count) IRC_SIMD_FLOATS(name, double, uint64_t, count, fma, "pd")

#endif
