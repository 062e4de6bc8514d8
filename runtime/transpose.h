/* Transposes in blocks, so that each cache line is fetched once.
 * Provides: irc_transpose_ */
#ifndef IRC_RUNTIME_TRANSPOSE_H
#define IRC_RUNTIME_TRANSPOSE_H

#include "runtime/simd.h"

#if IRC_GNU && IRC_SIMD_BYTES && (defined(__clang__) || __GNUC__ >= 12)
#if IRC_SIMD_BYTES == 64
#define IRC_TRANSPOSE_SIDE 16
#define IRC_TRANSPOSE_LOW 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23
#define IRC_TRANSPOSE_HIGH 8, 24, 9, 25, 10, 26, 11, 27, 12, 28, 13, 29, 14, 30, 15, 31
#else
#define IRC_TRANSPOSE_SIDE 4
#define IRC_TRANSPOSE_LOW 0, 4, 1, 5
#define IRC_TRANSPOSE_HIGH 2, 6, 3, 7
#endif

/* Interleaving the upper rows with the lower ones, log2(side) times, transposes a square. */
IRC_SIMD_FUNCTION IRC_INLINE void irc_transpose_square(char *to, irc_index to_step, const char *from,
                                                       irc_index from_step) {
  typedef uint32_t row __attribute__((vector_size(4 * IRC_TRANSPOSE_SIDE)));
  row rows[IRC_TRANSPOSE_SIDE], mixed[IRC_TRANSPOSE_SIDE];
  IRC_SIMD_UNROLL for (irc_index i = 0; i < IRC_TRANSPOSE_SIDE; i++)
      memcpy(&rows[i], from + 4 * i * from_step, sizeof(row));
  IRC_SIMD_UNROLL for (int span = 1; span < IRC_TRANSPOSE_SIDE; span *= 2) {
    IRC_SIMD_UNROLL for (irc_index i = 0; i < IRC_TRANSPOSE_SIDE / 2; i++) {
      mixed[2 * i] = __builtin_shufflevector(rows[i], rows[i + IRC_TRANSPOSE_SIDE / 2], IRC_TRANSPOSE_LOW);
      mixed[2 * i + 1] = __builtin_shufflevector(rows[i], rows[i + IRC_TRANSPOSE_SIDE / 2], IRC_TRANSPOSE_HIGH);
    }
    IRC_SIMD_UNROLL for (irc_index i = 0; i < IRC_TRANSPOSE_SIDE; i++) rows[i] = mixed[i];
  }
  IRC_SIMD_UNROLL for (irc_index i = 0; i < IRC_TRANSPOSE_SIDE; i++)
      memcpy(to + 4 * i * to_step, &rows[i], sizeof(row));
}
#define IRC_TRANSPOSE_HAS_SQUARES 1
#else
#define IRC_TRANSPOSE_HAS_SQUARES 0
#endif

/* to[j * to_step + i] = from[i * from_step + j], for each of the source's rows i and columns j, of 4 bytes each. */
IRC_SIMD_FUNCTION IRC_INLINE void irc_transpose_32(void *to, irc_index to_step, const void *from, irc_index from_step,
                                                   irc_index rows, irc_index columns) {
#if IRC_TRANSPOSE_HAS_SQUARES
  if (rows >= IRC_TRANSPOSE_SIDE && columns >= IRC_TRANSPOSE_SIDE) {
    /* The last squares overlap those before them. */
    for (irc_index band = 0; band < rows; band += 64) {
      for (irc_index left = 0; left < columns; left += IRC_TRANSPOSE_SIDE) {
        const irc_index j = left + IRC_TRANSPOSE_SIDE <= columns ? left : columns - IRC_TRANSPOSE_SIDE;
        for (irc_index top = band; top < rows && top < band + 64; top += IRC_TRANSPOSE_SIDE) {
          const irc_index i = top + IRC_TRANSPOSE_SIDE <= rows ? top : rows - IRC_TRANSPOSE_SIDE;
          irc_transpose_square((char *)to + 4 * (j * to_step + i), to_step,
                               (const char *)from + 4 * (i * from_step + j), from_step);
        }
      }
    }
    return;
  }
#endif
  for (irc_index top = 0; top < rows; top += 8)
    for (irc_index j = 0; j < columns; j++)
      for (irc_index i = top; i < rows && i < top + 8; i++)
        memcpy((char *)to + 4 * (j * to_step + i), (const char *)from + 4 * (i * from_step + j), 4);
}

#endif
