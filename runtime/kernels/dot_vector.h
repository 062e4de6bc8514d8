/* A block of a product of bytes, on a processor with SIMD. A vector holds the sums of neighbouring columns, and each
 * quad of inputs is broadcast to its lanes. */
#ifndef IRC_RT_DOT_VECTOR_H
#define IRC_RT_DOT_VECTOR_H

#include "runtime/kernels/dot_block.h"

/* Each target gives the size of a vector, how it multiplies two vectors of quads, and the size of a tile. */
#if IRC_GNU && defined(__AVX512VNNI__)
#define IRC_DOT_BYTES 64
#define IRC_DOT_INSTRUCTION "vpdpbusd {%2, %1, %0|%0, %1, %2}"
#define IRC_DOT_REGISTER "v"
#define IRC_DOT_UNSIGNED 1
enum { IRC_DOT_ROWS = 6, IRC_DOT_VECTORS = 4 };
#elif IRC_GNU && defined(__AVXVNNI__)
#define IRC_DOT_BYTES 32
#define IRC_DOT_INSTRUCTION "%{vex%} vpdpbusd {%2, %1, %0|%0, %1, %2}"
#define IRC_DOT_REGISTER "x"
#define IRC_DOT_UNSIGNED 1
enum { IRC_DOT_ROWS = 6, IRC_DOT_VECTORS = 2 };
#elif IRC_GNU && defined(__AARCH64EL__) && defined(__ARM_FEATURE_DOTPROD)
#define IRC_DOT_BYTES 16
#define IRC_DOT_INSTRUCTION "sdot %0.4s, %1.16b, %2.16b"
#define IRC_DOT_REGISTER "w"
enum { IRC_DOT_ROWS = 6, IRC_DOT_VECTORS = 4 };
#elif IRC_GNU && defined(__AARCH64EL__) && defined(__ARM_NEON)
#define IRC_DOT_BYTES 16
enum { IRC_DOT_ROWS = 4, IRC_DOT_VECTORS = 4 };
#elif IRC_GNU && defined(__AVX2__)
#define IRC_DOT_BYTES 32
#define IRC_DOT_PAIRS __builtin_ia32_pmaddwd256
enum { IRC_DOT_ROWS = 4, IRC_DOT_VECTORS = 2 };
#elif IRC_GNU && defined(__SSE2__)
#define IRC_DOT_BYTES 16
#define IRC_DOT_PAIRS __builtin_ia32_pmaddwd128
enum { IRC_DOT_ROWS = 4, IRC_DOT_VECTORS = 2 };
#else
#define IRC_DOT_BYTES 0
#endif

/* Whether the instruction takes its inputs as unsigned. Weights are always signed. */
#ifndef IRC_DOT_UNSIGNED
#define IRC_DOT_UNSIGNED 0
#endif

#if IRC_DOT_BYTES
typedef uint32_t irc_dot_words __attribute__((vector_size(IRC_DOT_BYTES)));
enum { IRC_DOT_LANES = IRC_DOT_BYTES / IRC_DOT_QUAD };
enum { IRC_DOT_BLOCK_ROWS = IRC_DOT_MOST_ROWS, IRC_DOT_BLOCK_QUADS = 128 };

#if defined(IRC_DOT_PAIRS)
/* These processors multiply pairs of 16 bits. Bytes 0 and 2 of a quad make one pair, and bytes 1 and 3 another. */
typedef short irc_dot_halves __attribute__((vector_size(IRC_DOT_BYTES)));
typedef unsigned short irc_dot_unsigned_halves __attribute__((vector_size(IRC_DOT_BYTES)));
typedef struct {
  irc_dot_halves even, odd;
} irc_dot_quads;
typedef struct {
  uint32_t even[IRC_DOT_BLOCK_QUADS], odd[IRC_DOT_BLOCK_QUADS];
} irc_dot_row;

IRC_DOT_PART irc_dot_quads irc_dot_unpack(irc_dot_words words) {
  const irc_dot_quads quads = {(irc_dot_halves)((irc_dot_unsigned_halves)words << 8) >> 8, (irc_dot_halves)words >> 8};
  return quads;
}

/* Inputs are widened once, for all the columns. */
IRC_DOT_PART void irc_dot_prepare(irc_dot_row *row, const int8_t *inputs, irc_index quads) {
  const irc_dot_words zero = {0};
  irc_index quad = 0;
  for (; quad + IRC_DOT_LANES <= quads; quad += IRC_DOT_LANES) {
    irc_dot_words words;
    memcpy(&words, inputs + quad * IRC_DOT_QUAD, sizeof words);
    const irc_dot_quads pairs = irc_dot_unpack(words);
    memcpy(row->even + quad, &pairs.even, sizeof words);
    memcpy(row->odd + quad, &pairs.odd, sizeof words);
  }

  for (; quad < quads; quad++) {
    const irc_dot_quads pairs = irc_dot_unpack(zero + irc_dot_load_quad(inputs + quad * IRC_DOT_QUAD));
    row->even[quad] = ((irc_dot_words)pairs.even)[0];
    row->odd[quad] = ((irc_dot_words)pairs.odd)[0];
  }
}

IRC_DOT_PART irc_dot_quads irc_dot_broadcast(const irc_dot_row *row, irc_index quad) {
  const irc_dot_words zero = {0};
  const irc_dot_quads quads = {(irc_dot_halves)(zero + row->even[quad]), (irc_dot_halves)(zero + row->odd[quad])};
  return quads;
}

IRC_DOT_PART irc_dot_words irc_dot_add(irc_dot_words sums, irc_dot_quads inputs, irc_dot_quads weights) {
  sums += (irc_dot_words)IRC_DOT_PAIRS(inputs.even, weights.even);
  IRC_SIMD_SETTLE(sums);
  sums += (irc_dot_words)IRC_DOT_PAIRS(inputs.odd, weights.odd);
  IRC_SIMD_SETTLE(sums);
  return sums;
}

#else
typedef irc_dot_words irc_dot_quads;
typedef const int8_t *irc_dot_row;

IRC_DOT_PART irc_dot_quads irc_dot_unpack(irc_dot_words words) { return words; }

IRC_DOT_PART void irc_dot_prepare(irc_dot_row *row, const int8_t *inputs, irc_index quads) {
  (void)quads;
  *row = inputs;
}

IRC_DOT_PART irc_dot_quads irc_dot_broadcast(const irc_dot_row *row, irc_index quad) {
  const irc_dot_words zero = {0};
  return zero + irc_dot_load_quad(*row + quad * IRC_DOT_QUAD);
}

IRC_DOT_PART irc_dot_words irc_dot_add(irc_dot_words sums, irc_dot_quads inputs, irc_dot_quads weights) {
#if defined(IRC_DOT_INSTRUCTION)
  __asm__(IRC_DOT_INSTRUCTION : "+" IRC_DOT_REGISTER(sums) : IRC_DOT_REGISTER(inputs), IRC_DOT_REGISTER(weights));
  return sums;
#else
  /* Two products of -128 overflow 16 bits, so they are widened as they are paired. */
  irc_dot_words low, high;
  __asm__("smull %0.8h, %1.8b, %2.8b\n\tsaddlp %0.4s, %0.8h" : "=w"(low) : "w"(inputs), "w"(weights));
  __asm__("smull2 %0.8h, %1.16b, %2.16b\n\tsaddlp %0.4s, %0.8h" : "=w"(high) : "w"(inputs), "w"(weights));
  __asm__("addp %0.4s, %0.4s, %1.4s" : "+w"(low) : "w"(high));
  return sums + low;
#endif
}
#endif

/* `height` rows and `width` vectors, which stay in registers. */
IRC_DOT_PART void irc_dot_tile(int height, int width, int32_t *out, irc_dot_block block, const irc_dot_row *inputs,
                               irc_index row, irc_index column) {
  const int8_t *weights = block.weights + column * IRC_DOT_QUAD;
  irc_dot_words sums[IRC_DOT_ROWS * IRC_DOT_VECTORS] = {0};

  IRC_DOT_UNROLL for (int r = 0; r < height; r++) {
    IRC_DOT_UNROLL for (int v = 0; v < width; v++) {
      irc_dot_words start;
      memcpy(&start, block.starts + (row + r) * block.starts_step + column + v * IRC_DOT_LANES, sizeof start);
      sums[r * IRC_DOT_VECTORS + v] = start;
    }
  }

  for (irc_index quad = 0; quad < block.quads; quad++, weights += block.columns * IRC_DOT_QUAD) {
    irc_dot_quads across[IRC_DOT_VECTORS];
    IRC_DOT_UNROLL for (int v = 0; v < width; v++) {
      irc_dot_words words;
      memcpy(&words, weights + v * IRC_DOT_BYTES, sizeof words);
      across[v] = irc_dot_unpack(words);
    }

    IRC_DOT_UNROLL for (int r = 0; r < height; r++) {
      const irc_dot_quads down = irc_dot_broadcast(&inputs[r], quad);
      IRC_DOT_UNROLL for (int v = 0; v < width; v++) {
        sums[r * IRC_DOT_VECTORS + v] = irc_dot_add(sums[r * IRC_DOT_VECTORS + v], down, across[v]);
      }
    }
  }

  IRC_DOT_UNROLL for (int r = 0; r < height; r++) {
    IRC_DOT_UNROLL for (int v = 0; v < width; v++) {
      const irc_dot_words sum = sums[r * IRC_DOT_VECTORS + v];
      memcpy(out + (row + r) * IRC_DOT_BLOCK_COLUMNS + column + v * IRC_DOT_LANES, &sum, sizeof sum);
    }
  }
}

/* All the columns of `height` rows. Past the block's last row, rows repeat the first. */
IRC_DOT_PART void irc_dot_band(int height, int32_t *out, irc_dot_block block, irc_index row) {
  irc_dot_row inputs[IRC_DOT_ROWS];
  IRC_DOT_UNROLL for (int r = 0; r < height; r++) {
    irc_dot_prepare(&inputs[r], block.rows[row + r < block.row_count ? row + r : row], block.quads);
  }

  enum { WIDEST = IRC_DOT_VECTORS * IRC_DOT_LANES, PAIR = 2 * IRC_DOT_LANES };
  irc_index column = 0;
  for (; block.columns - column > WIDEST - IRC_DOT_LANES; column += WIDEST)
    irc_dot_tile(height, IRC_DOT_VECTORS, out, block, inputs, row, column);

  if (WIDEST > PAIR && block.columns - column > IRC_DOT_LANES) {
    irc_dot_tile(height, 2, out, block, inputs, row, column);
    column += PAIR;
  }
  if (column < block.columns) irc_dot_tile(height, 1, out, block, inputs, row, column);
}

/* A row or two that are left over go singly. */
IRC_DOT_KERNEL void irc_dot_multiply(int32_t *sums, const irc_dot_block *described) {
  const irc_dot_block block = *described;
  irc_index row = 0;
  for (; 2 * (block.row_count - row) >= IRC_DOT_ROWS; row += IRC_DOT_ROWS) irc_dot_band(IRC_DOT_ROWS, sums, block, row);
  for (; row < block.row_count; row++) irc_dot_band(1, sums, block, row);
}
#endif

#endif
