/* A block of a product of bytes, for the kernels that the translator builds:
 *   sums[row, column] = the sum over k of (inputs[row, k] - zero_point) * weights[k, column]
 * Stack: 2048 12800
 * Provides: irc_dot_ */
#ifndef IRC_RT_DOT_H
#define IRC_RT_DOT_H

#include "runtime/kernels/dot_small.h"

/* Of the arrays that whole vectors are stored in. */
#define IRC_DOT_ALIGNMENT (IRC_DOT_BYTES ? IRC_DOT_BYTES : IRC_DOT_QUAD)

/* Copies quads that follow each other, and applies `flip`. They may stay where they are. */
IRC_DOT_PART void irc_dot_copy(int8_t *to, const int8_t *from, irc_index quads, uint32_t flip) {
  irc_index at = 0;
#if IRC_DOT_BYTES
  for (; at + IRC_DOT_BYTES <= quads * IRC_DOT_QUAD; at += IRC_DOT_BYTES) {
    irc_dot_words words;
    memcpy(&words, from + at, sizeof words);
    words ^= flip;
    memcpy(to + at, &words, sizeof words);
  }
#endif
  for (; at < quads * IRC_DOT_QUAD; at += IRC_DOT_QUAD) {
    const uint32_t quad = irc_dot_load_quad(from + at) ^ flip;
    memcpy(to + at, &quad, sizeof quad);
  }
}

/* Multiplies the block, and leaves it ready for the quads that follow. */
IRC_DOT_PART void irc_dot_continue(int32_t *sums, irc_dot_block *block) {
  irc_dot_multiply(sums, block);
  block->weights += block->quads * block->columns * IRC_DOT_QUAD;
  block->starts = sums;
  block->starts_step = IRC_DOT_BLOCK_COLUMNS;
}

/* The quads of a row are in runs, each of which is two words: its offset from the row's start, and its length. */
enum { IRC_DOT_RUN_OFFSET, IRC_DOT_RUN_QUADS, IRC_DOT_RUN };

typedef struct {
  const int32_t *run;
  irc_index done; /* Of its quads. */
} irc_dot_cursor;

/* Copies `quads` of each row to its patch, after the `done` that it has. */
IRC_DOT_PART void irc_dot_copy_rows(int8_t (*patches)[IRC_DOT_BLOCK_QUADS * IRC_DOT_QUAD], irc_index done,
                                    const int8_t *from, const irc_index *rows, irc_index row_count, irc_index quads,
                                    uint32_t flip) {
#if IRC_DOT_BYTES
  /* What is less than a vector goes by its binary digits, each for all the rows. A loop along a row would cost more to
   * start than to run. */
  const irc_index whole = quads / IRC_DOT_LANES * IRC_DOT_LANES;
  for (irc_index row = 0; whole && row < row_count; row++)
    irc_dot_copy(patches[row] + done * IRC_DOT_QUAD, from + rows[row], whole, flip);

  irc_index at = whole * IRC_DOT_QUAD;
  IRC_DOT_UNROLL for (int piece = IRC_DOT_LANES / 2; piece; piece /= 2) {
    if (!(quads & piece)) continue;
    IRC_OUTER_LOOP
    for (irc_index row = 0; row < row_count; row++) {
      uint32_t words[IRC_DOT_LANES / 2];
      memcpy(words, from + rows[row] + at, (size_t)piece * IRC_DOT_QUAD);
      for (int i = 0; i < piece; i++) words[i] ^= flip;
      memcpy(patches[row] + done * IRC_DOT_QUAD + at, words, (size_t)piece * IRC_DOT_QUAD);
    }
    at += (irc_index)piece * IRC_DOT_QUAD;
  }
#else
  for (irc_index row = 0; row < row_count; row++)
    irc_dot_copy(patches[row] + done * IRC_DOT_QUAD, from + rows[row], quads, flip);
#endif
}

/* Points `to` at the next `quads` of each row. They are copied to `patches`, unless they can be used as they are. */
IRC_DOT_PART void irc_dot_gather(const int8_t **to, int8_t (*patches)[IRC_DOT_BLOCK_QUADS * IRC_DOT_QUAD],
                                 const int8_t *inputs, const irc_index *rows, irc_index row_count,
                                 irc_dot_cursor *cursor, irc_index quads, uint32_t flip) {
  for (irc_index done = 0, count; done < quads; done += count) {
    const int8_t *from = inputs + cursor->run[IRC_DOT_RUN_OFFSET] + cursor->done * IRC_DOT_QUAD;
    count = irc_dot_min(cursor->run[IRC_DOT_RUN_QUADS] - cursor->done, quads - done);
    const bool is_in_place = count == quads && !flip;
    for (irc_index row = 0; !done && row < row_count; row++) to[row] = is_in_place ? from + rows[row] : patches[row];
    if (!is_in_place) irc_dot_copy_rows(patches, done, from, rows, row_count, count, flip);

    if ((cursor->done += count) < cursor->run[IRC_DOT_RUN_QUADS]) continue;
    cursor->run += IRC_DOT_RUN;
    cursor->done = 0;
  }
}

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

/* `sums` has room for IRC_DOT_MOST_ROWS. `rows` has the start of each row in `inputs`, and `weight_sums` the sum of
 * each column of weights. */
IRC_DOT_KERNEL void irc_dot_i8(int32_t *sums, const int8_t *inputs, const irc_index *rows, irc_index row_count,
                               const int32_t *runs, irc_index quads, bool are_unsigned, uint32_t zero_point,
                               const int8_t *weights, const int32_t *weight_sums, irc_index columns) {
  const uint32_t flip = are_unsigned != IRC_DOT_UNSIGNED ? IRC_DOT_FLIP : 0;
  if (flip) zero_point = are_unsigned ? zero_point - 128 : zero_point + 128;

  enum { GROUP = IRC_DOT_SLACK / sizeof(int32_t) };
  int32_t starts[IRC_DOT_BLOCK_COLUMNS];
  for (irc_index first = 0; first < columns; first += GROUP)
    for (int i = 0; i < GROUP; i++) starts[first + i] = (int32_t)((0 - zero_point) * (uint32_t)weight_sums[first + i]);

  int8_t patches[IRC_DOT_BLOCK_ROWS][IRC_DOT_BLOCK_QUADS * IRC_DOT_QUAD] IRC_ALIGNED(IRC_DOT_ALIGNMENT);
  const int8_t *pointers[IRC_DOT_BLOCK_ROWS];
  for (irc_index row = 0; row < row_count; row += IRC_DOT_BLOCK_ROWS) {
    irc_dot_block block = {pointers, irc_dot_min(row_count - row, IRC_DOT_BLOCK_ROWS), columns, 0, weights, starts, 0};
    irc_dot_cursor cursor = {runs, 0};
    for (irc_index first = 0; first < quads; first += block.quads) {
      block.quads = irc_dot_min(quads - first, IRC_DOT_BLOCK_QUADS);
      irc_dot_gather(pointers, patches, inputs, rows + row, block.row_count, &cursor, block.quads, flip);
      irc_dot_continue(sums + row * IRC_DOT_BLOCK_COLUMNS, &block);
    }
  }
}

#endif
