/* Pieces of vectors, of 16, 32 or 64 bytes, such as irc_f32x8. A piece is an array of parts. With GNU C on a target
 * that has SIMD registers, a part is as much as one of them holds; elsewhere it is one lane. So no vector is wider
 * than the target's, which would be slow and would change its calling convention.
 * Provides: irc_piece_ */
#ifndef IRC_RT_VECTOR_PIECES_H
#define IRC_RT_VECTOR_PIECES_H

#include "runtime/arithmetic/libm.h"
#include "runtime/kernels/simd.h"

/* The NEON of 32-bit Arm flushes small floats to zero. */
#if IRC_GNU && IRC_SIMD_BYTES && !defined(__arm__)
#define IRC_PIECE_GNU 1
#else
#define IRC_PIECE_GNU 0
#endif

#define IRC_PIECE_LENGTH(array) (sizeof(array) / sizeof((array)[0]))

#if IRC_PIECE_GNU
#define IRC_PIECE_INLINE IRC_INLINE __attribute__((always_inline))
#define IRC_PIECE_LIKELY(condition) __builtin_expect(condition, 1)
#define IRC_PIECE_PART(bytes) __attribute__((vector_size((bytes) < IRC_SIMD_BYTES ? (bytes) : IRC_SIMD_BYTES)))
#define IRC_PIECE_EACH_PART(x) _Pragma("GCC unroll 4") for (size_t i = 0; i < IRC_PIECE_LENGTH((x).parts); i++)
#define IRC_PIECE_LANE(x, at) (x).parts[(at) / IRC_PIECE_LENGTH((x).parts[0])][(at) % IRC_PIECE_LENGTH((x).parts[0])]
#define IRC_PIECE_WIDENED(part) (part)
#define IRC_PIECE_ROUNDED(part) (part)
#define IRC_PIECE_ACCESSORS(name, Stored) \
  typedef name##_part name##_in_memory __attribute__((aligned(1), may_alias)); \
  IRC_PIECE_INLINE name name##_load(const Stored *base, irc_index at) { \
    const name##_in_memory *parts = (const name##_in_memory *)(base + at); \
    name x; \
    IRC_PIECE_EACH_PART(x) { x.parts[i] = parts[i]; } \
    return x; \
  } \
  IRC_PIECE_INLINE void name##_store(Stored *base, irc_index at, name x) { \
    name##_in_memory *parts = (name##_in_memory *)(base + at); \
    IRC_PIECE_EACH_PART(x) { parts[i] = x.parts[i]; } \
  }
#else
#define IRC_PIECE_INLINE IRC_INLINE
#define IRC_PIECE_LIKELY(condition) (condition)
#define IRC_PIECE_PART(bytes)
#define IRC_PIECE_EACH_PART(x) for (size_t i = 0; i < IRC_PIECE_LENGTH((x).parts); i++)
#define IRC_PIECE_LANE(x, at) (x).parts[at]
#define IRC_PIECE_WIDENED(part) (1u * (part)) /* A narrow lane would become an int, which must not overflow. */
#define IRC_PIECE_ROUNDED(part) irc_rounded(part)
#define IRC_PIECE_ACCESSORS(name, Stored) \
  IRC_PIECE_INLINE name name##_load(const Stored *base, irc_index at) { \
    name x; \
    memcpy(&x, base + at, sizeof x); \
    return x; \
  } \
  IRC_PIECE_INLINE void name##_store(Stored *base, irc_index at, name x) { memcpy(base + at, &x, sizeof x); }
#endif

/* These move the first `wanted` lanes of `x`: at least one, and not all. */
#if IRC_PIECE_GNU && defined(__AVX512BW__) && defined(__AVX512VL__) && defined(__x86_64__)
#define IRC_PIECE_LOAD_SOME(name, width, x, address, wanted) \
  __asm__("vmovdqu" #width " %1, %0%{%2%}" \
          : "+v"((x).parts[0]) \
          : "m"(*(const name##_in_memory *)(address)), "Yk"((UINT64_C(1) << (wanted)) - 1))
#define IRC_PIECE_STORE_SOME(name, width, x, address, wanted) \
  __asm__("vmovdqu" #width " %1, %0%{%2%}" \
          : "+m"(*(name##_in_memory *)(address)) \
          : "v"((x).parts[0]), "Yk"((UINT64_C(1) << (wanted)) - 1))
#else
#define IRC_PIECE_LOAD_SOME(name, width, x, address, wanted) \
  do { \
    name copy = (x); \
    memcpy(&copy, address, (size_t)(wanted) * ((width) / 8)); \
    (x) = copy; \
  } while (0)
#define IRC_PIECE_STORE_SOME(name, width, x, address, wanted) \
  do { \
    name copy = (x); \
    memcpy(address, &copy, (size_t)(wanted) * ((width) / 8)); \
  } while (0)
#endif

/* GCC has no fused multiply-add of vectors, and does not reliably make one from a loop. */
#if IRC_PIECE_GNU && defined(__has_builtin)
#if __has_builtin(__builtin_elementwise_fma)
#define IRC_PIECE_FMA(a, b, c, count, function, suffix) \
  IRC_PIECE_EACH_PART(c) { (c).parts[i] = __builtin_elementwise_fma((a).parts[i], (b).parts[i], (c).parts[i]); }
#elif defined(__FMA__)
#define IRC_PIECE_FMA(a, b, c, count, function, suffix) \
  IRC_PIECE_EACH_PART(c) { \
    __asm__("vfmadd231" suffix " %2, %1, %0" : "+v"((c).parts[i]) : "v"((a).parts[i]), "v"((b).parts[i])); \
  }
#endif
#endif
#ifndef IRC_PIECE_FMA
#define IRC_PIECE_FMA(a, b, c, count, function, suffix) \
  for (size_t i = 0; i < (count); i++) { \
    IRC_PIECE_LANE(c, i) = function(IRC_PIECE_LANE(a, i), IRC_PIECE_LANE(b, i), IRC_PIECE_LANE(c, i)); \
  }
#endif

#define IRC_PIECE_OPERATOR(name, suffix, symbol) \
  IRC_PIECE_INLINE name name##suffix(name a, name b) { \
    IRC_PIECE_EACH_PART(a) { a.parts[i] = (name##_part)(IRC_PIECE_WIDENED(a.parts[i]) symbol b.parts[i]); } \
    return a; \
  }

/* A product of floats, or a quotient, which the C compiler may turn into one. */
#define IRC_PIECE_PRODUCT(name, suffix, symbol) \
  IRC_PIECE_INLINE name name##suffix(name a, name b) { \
    IRC_PIECE_EACH_PART(a) { a.parts[i] = IRC_PIECE_ROUNDED(a.parts[i] symbol b.parts[i]); } \
    return a; \
  }

/* `Stored` is a lane in memory. A splat is made of bits, which no arithmetic can change. The `first` accessors
 * touch only `wanted` lanes, which may be fewer than none or more than all. */
#define IRC_PIECE_TYPE(name, Lane, Stored, width, count) \
  typedef Lane name##_part IRC_PIECE_PART((count) * sizeof(Lane)); \
  typedef uint##width##_t name##_bits IRC_PIECE_PART((count) * sizeof(Lane)); \
  typedef struct name { \
    name##_part parts[(count) * sizeof(Lane) / sizeof(name##_part)]; \
  } name; \
  IRC_PIECE_INLINE name name##_splat(Lane lane) { \
    name x; \
    name##_bits all = {0}; \
    uint##width##_t bits; \
    memcpy(&bits, &lane, sizeof bits); \
    all |= bits; \
    IRC_PIECE_EACH_PART(x) { memcpy(&x.parts[i], &all, sizeof all); } \
    return x; \
  } \
  IRC_PIECE_INLINE Lane name##_lane(name x, size_t at) { return IRC_PIECE_LANE(x, at); } \
  IRC_PIECE_INLINE name name##_with(name x, size_t at, Lane lane) { \
    IRC_PIECE_LANE(x, at) = lane; \
    return x; \
  } \
  IRC_PIECE_ACCESSORS(name, Stored) \
  IRC_PIECE_INLINE name name##_load_first(const Stored *base, irc_index at, irc_index wanted, name x) { \
    if (IRC_PIECE_LIKELY(wanted >= (count))) return name##_load(base, at); \
    if (wanted > 0) IRC_PIECE_LOAD_SOME(name, width, x, base + at, wanted); \
    return x; \
  } \
  IRC_PIECE_INLINE void name##_store_first(Stored *base, irc_index at, irc_index wanted, name x) { \
    if (IRC_PIECE_LIKELY(wanted >= (count))) name##_store(base, at, x); \
    else if (wanted > 0) IRC_PIECE_STORE_SOME(name, width, x, base + at, wanted); \
  } \
  IRC_PIECE_OPERATOR(name, _add, +) \
  IRC_PIECE_OPERATOR(name, _sub, -)

#define IRC_PIECE_INTEGERS(name, width, count) \
  IRC_PIECE_TYPE(name, uint##width##_t, int##width##_t, width, count) \
  IRC_PIECE_OPERATOR(name, _mul, *) \
  IRC_PIECE_OPERATOR(name, _and, &) \
  IRC_PIECE_OPERATOR(name, _or, |) \
  IRC_PIECE_OPERATOR(name, _xor, ^)

#define IRC_PIECE_FLOATS(name, Lane, width, count, function, suffix) \
  IRC_PIECE_TYPE(name, Lane, Lane, width, count) \
  IRC_PIECE_PRODUCT(name, _mul, *) \
  IRC_PIECE_PRODUCT(name, _div, /) \
  IRC_PIECE_INLINE name name##_neg(name a) { \
    IRC_PIECE_EACH_PART(a) { a.parts[i] = -a.parts[i]; } \
    return a; \
  } \
  IRC_PIECE_INLINE name name##_fma(name a, name b, name c) { \
    IRC_PIECE_FMA(a, b, c, count, function, suffix) \
    return c; \
  }
#define IRC_PIECE_F32(name, count) IRC_PIECE_FLOATS(name, float, 32, count, fmaf, "ps")
#define IRC_PIECE_F64(name, count) IRC_PIECE_FLOATS(name, double, 64, count, fma, "pd")

#endif
