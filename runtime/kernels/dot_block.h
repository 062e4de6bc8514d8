/* One block of a product of bytes, summed in 32 bits:
 *   sums[row, column] = starts[row, column] + the sum over k of inputs[row, k] * weights[k, column]
 * Processors multiply four neighbouring values of k at once, so k is counted in such quads. The weights of a block
 * are packed as [quad][column][4], in the same way for every target.
 *
 * dot_vector.h or dot_small.h, whichever suits the target, defines irc_dot_multiply(sums, block). It takes up to
 * IRC_DOT_BLOCK_ROWS rows of IRC_DOT_BLOCK_QUADS quads, and may write that many rows of sums. The inputs are signed,
 * unless IRC_DOT_UNSIGNED. */
#ifndef IRC_RT_DOT_BLOCK_H
#define IRC_RT_DOT_BLOCK_H

#include "runtime/kernels/simd.h"

enum {
  IRC_DOT_QUAD = 4,
  IRC_DOT_BLOCK_COLUMNS = 64, /* The most that a block has, and the length of a row of sums. */
  IRC_DOT_MOST_ROWS = 12,     /* A whole number of tiles on every target. */
  IRC_DOT_SLACK = 64          /* Whole vectors are read, so this many bytes must follow the weights and the starts. */
};

typedef struct {
  const int8_t *const *rows; /* The quads of each follow each other. */
  irc_index row_count, columns, quads;
  const int8_t *weights; /* Aligned to a quad. */
  const int32_t *starts;
  irc_index starts_step; /* From row to row: 0 for a bias, or a row's length to go on with earlier sums. */
} irc_dot_block;

/* The parts of a kernel take the size of a tile as constants, and must be inlined even under -Os. */
#if IRC_GNU
#define IRC_DOT_PART IRC_SIMD_FUNCTION IRC_INLINE __attribute__((always_inline))
#else
#define IRC_DOT_PART IRC_INLINE
#endif

/* Given a count, clang 14 unrolls a part before it knows the size, and leaves smaller tiles in memory. */
#if IRC_GNU && defined(__clang__) && IRC_SIMD_BYTES
#define IRC_DOT_UNROLL _Pragma("clang loop unroll(full)")
#elif IRC_GNU
#define IRC_DOT_UNROLL _Pragma("GCC unroll 6")
#else
#define IRC_DOT_UNROLL
#endif

/* A function with a hot loop, which on a small core needs all the registers. Under -Os, gcc would give them to the
 * variables of a caller's loops. */
#if IRC_GNU && defined(__OPTIMIZE__) && !IRC_SIMD_BYTES
#define IRC_DOT_KERNEL static IRC_MAYBE_UNUSED IRC_NOINLINE
#else
#define IRC_DOT_KERNEL IRC_SIMD_FUNCTION IRC_INLINE
#endif

/* Arm's DSP extension, which works on two halves of a word, and Helium, the vectors of its microcontrollers.
 * Instructions are spelt out, since the headers of intrinsics are slow to compile and declare much of libc. */
#if IRC_GNU && defined(__ARMEL__) && defined(__ARM_FEATURE_SIMD32)
#define IRC_DOT_DSP 1
#else
#define IRC_DOT_DSP 0
#endif
#if IRC_DOT_DSP && defined(__ARM_FEATURE_MVE)
#define IRC_DOT_HELIUM 1
#else
#define IRC_DOT_HELIUM 0
#endif

/* Whether the hottest loops are written in Thumb's assembly, because compilers spill in them, above all under -Os.
 * They leave r7 for a frame pointer, and r9 for the platform. */
#if IRC_DOT_DSP && defined(__thumb2__) && defined(__OPTIMIZE__)
#define IRC_DOT_THUMB_LOOPS 1
#else
#define IRC_DOT_THUMB_LOOPS 0
#endif

/* A variable in a given register. gcc can fail to find so many by itself. */
#define IRC_DOT_IN(place, type, name) register type name __asm__(#place)

/* Changes the signedness of the four bytes of a quad, which moves their zero point by 128. */
#define IRC_DOT_FLIP 0x80808080u

IRC_DOT_PART irc_index irc_dot_min(irc_index x, irc_index y) { return x < y ? x : y; }

/* `sum + x * y`, then and there. gcc would regroup the sums of a tile, load all their factors first, and spill them. */
IRC_DOT_PART uint32_t irc_dot_accumulate(uint32_t sum, int32_t x, int32_t y) {
  sum += (uint32_t)(x * y);
#if IRC_GNU && !IRC_SIMD_BYTES
  __asm__ volatile("" : "+r"(sum));
#endif
  return sum;
}

IRC_DOT_PART uint32_t irc_dot_load_quad(const int8_t *bytes) {
  uint32_t quad;
  memcpy(&quad, bytes, sizeof quad);
  return quad;
}

#if IRC_DOT_DSP
/* Bytes 0 and 2 of a quad, or 1 and 3, as the halves of a word. */
IRC_DOT_PART uint32_t irc_dot_even_bytes(uint32_t quad) {
  __asm__("sxtb16 %0, %1" : "=r"(quad) : "r"(quad));
  return quad;
}

IRC_DOT_PART uint32_t irc_dot_odd_bytes(uint32_t quad) {
  __asm__("sxtb16 %0, %1, ror #8" : "=r"(quad) : "r"(quad));
  return quad;
}
#endif

#endif
