/* A block of a product of bytes, for the kernels that the translator builds:
 *   sums[row, column] = the sum over k of (inputs[row, k] - zero_point) * weights[k, column]
 * Stack: 2048 4096
 * Provides: irc_dot_ */
#ifndef IRC_RT_DOT_H
#define IRC_RT_DOT_H

#include "runtime/kernels/dot_small.h"

#if !IRC_DOT_BYTES
/* Copies the quads of a few rows together, which is how a small core takes them. */
IRC_INLINE void irc_dot_scattered(int32_t *sums, const irc_dot_block *block, const int32_t *offsets, uint32_t flip) {
  uint32_t patch[IRC_DOT_SMALL_ROWS][IRC_DOT_SMALL_QUADS];
  const int8_t *rows[IRC_DOT_SMALL_ROWS];
  for (irc_index row = 0; row < block->row_count; row += IRC_DOT_SMALL_ROWS) {
    irc_dot_block part = *block;
    part.rows = rows;
    part.row_count = block->row_count - row < IRC_DOT_SMALL_ROWS ? block->row_count - row : IRC_DOT_SMALL_ROWS;

    for (irc_index first = 0; first < block->quads; first += part.quads) {
      part.quads = block->quads - first < IRC_DOT_SMALL_QUADS ? block->quads - first : IRC_DOT_SMALL_QUADS;
      part.weights = block->weights + first * block->columns * IRC_DOT_QUAD;
      for (irc_index r = 0; r < part.row_count; r++) {
        rows[r] = (const int8_t *)patch[r];
        for (irc_index quad = 0; quad < part.quads; quad++)
          patch[r][quad] = irc_dot_load_quad(block->rows[row + r] + offsets[first + quad]) ^ flip;
      }

      irc_dot_small(sums + row * IRC_DOT_BLOCK_COLUMNS, &part);
      part.starts = sums + row * IRC_DOT_BLOCK_COLUMNS;
      part.starts_step = IRC_DOT_BLOCK_COLUMNS;
    }
  }
}
#endif

/* One quad of every column. `sources` says where each of its bytes is. */
IRC_DOT_PART void irc_dot_pack_quad(int8_t *IRC_RESTRICT packed, int32_t *IRC_RESTRICT sums,
                                    const int8_t *IRC_RESTRICT weights, const int32_t *sources, irc_index column_step,
                                    int flip, irc_index columns) {
  const int8_t *from[IRC_DOT_QUAD];
  int masks[IRC_DOT_QUAD];
  IRC_DOT_UNROLL for (int k = 0; k < IRC_DOT_QUAD; k++) {
    from[k] = sources[k] < 0 ? weights : weights + sources[k];
    masks[k] = sources[k] < 0 ? 0 : -1;
  }

  for (irc_index column = 0; column < columns; column++) {
    IRC_DOT_UNROLL for (int k = 0; k < IRC_DOT_QUAD; k++) {
      const int8_t weight = (int8_t)((from[k][column * column_step] ^ flip) & masks[k]);
      packed[column * IRC_DOT_QUAD + k] = weight;
      sums[column] += weight;
    }
  }
}

/* Packs a block of weights that are not constants, and sums each column. Unsigned ones are stored less 128.
 * `sources` has the offset in a column of each byte of each quad, or -1 for a byte that is to be 0. */
IRC_SIMD_FUNCTION IRC_INLINE void irc_dot_pack(int8_t *packed, int32_t *sums, const int8_t *weights,
                                               const int32_t *sources, irc_index quads, irc_index column_step,
                                               bool are_unsigned, irc_index columns) {
  const int flip = are_unsigned ? INT8_MIN : 0;
  for (irc_index column = 0; column < columns; column++) sums[column] = 0;

  for (irc_index quad = 0; quad < quads; quad++, packed += columns * IRC_DOT_QUAD, sources += IRC_DOT_QUAD) {
    /* With constants, compilers vectorise it. */
    if (column_step == 1 && columns == IRC_DOT_BLOCK_COLUMNS)
      irc_dot_pack_quad(packed, sums, weights, sources, 1, flip, IRC_DOT_BLOCK_COLUMNS);
    else irc_dot_pack_quad(packed, sums, weights, sources, column_step, flip, columns);
  }
}

/* `sums` has room for IRC_DOT_MOST_ROWS. `rows` has the start of each row in `inputs`, `offsets` that of each quad in
 * a row, and `weight_sums` the sum of each column of weights. */
IRC_SIMD_FUNCTION IRC_INLINE void irc_dot_i8(int32_t *sums, const int8_t *inputs, const irc_index *rows,
                                             irc_index row_count, const int32_t *offsets, irc_index quads,
                                             bool are_unsigned, uint32_t zero_point, const int8_t *weights,
                                             const int32_t *weight_sums, irc_index columns) {
  const uint32_t flip = are_unsigned != IRC_DOT_UNSIGNED ? IRC_DOT_FLIP : 0;
  if (flip) zero_point = are_unsigned ? zero_point - 128 : zero_point + 128;

  const int8_t *pointers[IRC_DOT_MOST_ROWS];
  for (irc_index row = 0; row < row_count; row++) pointers[row] = inputs + rows[row];

  enum { GROUP = IRC_DOT_SLACK / sizeof(int32_t) };
  int32_t starts[IRC_DOT_BLOCK_COLUMNS];
  for (irc_index first = 0; first < columns; first += GROUP)
    for (int i = 0; i < GROUP; i++) starts[first + i] = (int32_t)((0 - zero_point) * (uint32_t)weight_sums[first + i]);

  const irc_dot_block block = {pointers, row_count, columns, quads, weights, starts, 0};
#if IRC_DOT_BYTES
  const irc_dot_reading reading = {offsets, flip};
  if (offsets) irc_dot_vectors(sums, block, reading); /* Always so, which the compiler then need not test again. */
#else
  irc_dot_scattered(sums, &block, offsets, flip);
#endif
}

#endif
