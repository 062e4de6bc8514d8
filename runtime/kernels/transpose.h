/* Transposes in blocks, so that each cache line is fetched once.
 * Stack: 0 2048
 * Provides: irc_transpose_ */
#ifndef IRC_RT_TRANSPOSE_H
#define IRC_RT_TRANSPOSE_H

#include "runtime/kernels/simd.h"

#define IRC_TRANSPOSE_LOW_2 0, 2
#define IRC_TRANSPOSE_HIGH_2 1, 3
#define IRC_TRANSPOSE_LOW_4 0, 4, 1, 5
#define IRC_TRANSPOSE_HIGH_4 2, 6, 3, 7
#define IRC_TRANSPOSE_LOW_8 0, 8, 1, 9, 2, 10, 3, 11
#define IRC_TRANSPOSE_HIGH_8 4, 12, 5, 13, 6, 14, 7, 15
#define IRC_TRANSPOSE_LOW_16 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23
#define IRC_TRANSPOSE_HIGH_16 8, 24, 9, 25, 10, 26, 11, 27, 12, 28, 13, 29, 14, 30, 15, 31

/* Steps are in bytes. Interleaving the upper rows with the lower ones, log2(SIDE) times, transposes a square. */
#if IRC_GNU && IRC_SIMD_BYTES && (defined(__clang__) || __GNUC__ >= 12)
#define IRC_TRANSPOSE_SQUARE(bits, SIDE, to, to_step, from, from_step) \
  { \
    typedef uint##bits##_t row __attribute__((vector_size((bits) / 8 * (SIDE)))); \
    row in[SIDE], mixed[SIDE]; \
    IRC_SIMD_UNROLL for (irc_index n = 0; n < (SIDE); n++) memcpy(&in[n], (from) + n * (from_step), sizeof(row)); \
    IRC_SIMD_UNROLL for (int span = 1; span < (SIDE); span *= 2) { \
      IRC_SIMD_UNROLL for (irc_index n = 0; n < (SIDE) / 2; n++) { \
        mixed[2 * n] = __builtin_shufflevector(in[n], in[n + (SIDE) / 2], IRC_TRANSPOSE_LOW_##SIDE); \
        mixed[2 * n + 1] = __builtin_shufflevector(in[n], in[n + (SIDE) / 2], IRC_TRANSPOSE_HIGH_##SIDE); \
      } \
      IRC_SIMD_UNROLL for (irc_index n = 0; n < (SIDE); n++) in[n] = mixed[n]; \
    } \
    IRC_SIMD_UNROLL for (irc_index n = 0; n < (SIDE); n++) memcpy((to) + n * (to_step), &in[n], sizeof(row)); \
  }
#else
#define IRC_TRANSPOSE_SQUARE(bits, SIDE, to, to_step, from, from_step) \
  for (irc_index n = 0; n < (SIDE); n++) \
    for (irc_index m = 0; m < (SIDE); m++) \
  memcpy((to) + n * (to_step) + m * ((bits) / 8), (from) + m * (from_step) + n * ((bits) / 8), (bits) / 8)
#endif

/* to[j * to_step + i] = from[i * from_step + j], for each of the source's rows i and columns j. */
#define IRC_TRANSPOSE_DEFINE(bits, SIDE) \
  IRC_SIMD_FUNCTION IRC_INLINE void irc_transpose_##bits(void *to, irc_index to_step, const void *from, \
                                                         irc_index from_step, irc_index rows, irc_index columns) { \
    enum { SIZE = (bits) / 8, BAND = 64 }; \
    if (rows < (SIDE) || columns < (SIDE)) { \
      for (irc_index j = 0; j < columns; j++) \
        for (irc_index i = 0; i < rows; i++) \
          memcpy((char *)to + SIZE * (j * to_step + i), (const char *)from + SIZE * (i * from_step + j), SIZE); \
      return; \
    } \
    /* The last squares overlap those before them. */ \
    for (irc_index band = 0; band < rows; band += BAND) { \
      for (irc_index left = 0; left < columns; left += (SIDE)) { \
        const irc_index j = left + (SIDE) <= columns ? left : columns - (SIDE); \
        for (irc_index top = band; top < rows && top < band + BAND; top += (SIDE)) { \
          const irc_index i = top + (SIDE) <= rows ? top : rows - (SIDE); \
          char *const target = (char *)to + SIZE * (j * to_step + i); \
          const char *const source = (const char *)from + SIZE * (i * from_step + j); \
          IRC_TRANSPOSE_SQUARE(bits, SIDE, target, SIZE * to_step, source, SIZE * from_step); \
        } \
      } \
    } \
  }

#if IRC_SIMD_BYTES == 64
IRC_TRANSPOSE_DEFINE(32, 16)
IRC_TRANSPOSE_DEFINE(64, 8)
#else
IRC_TRANSPOSE_DEFINE(32, 4)
IRC_TRANSPOSE_DEFINE(64, 2)
#endif

#endif
