/* One block of a product of bytes, summed in 32 bits:
 *   sums[row, column] = the sum over k of (inputs[row, k] - zero_point) * weights[k, column]
 * Processors multiply four neighbouring values of k at once, so k is counted in such quads. The translator has packed
 * the weights as [panel][quad][column of the panel][4], and has listed where each quad of a row of inputs starts.
 * Stack: 64 2048
 * Provides: irc_dot_ */
#ifndef IRC_RT_DOT_H
#define IRC_RT_DOT_H

#include "runtime/kernels/simd.h"

/* The translator knows these too. */
enum { IRC_DOT_QUAD = 4, IRC_DOT_PANEL = 16, IRC_DOT_BLOCK_COLUMNS = 64 };

/* Each target gives a vector of sums, the form in which it multiplies a vector of quads, and the size of a tile.
 * Instructions are spelt out, since the headers of intrinsics are slow to compile and declare much of libc. */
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
#elif IRC_GNU && defined(__AVX2__)
#define IRC_DOT_BYTES 32
#define IRC_DOT_PAIRS __builtin_ia32_pmaddwd256
enum { IRC_DOT_ROWS = 4, IRC_DOT_VECTORS = 2 };
#elif IRC_GNU && defined(__SSE2__)
#define IRC_DOT_BYTES 16
#define IRC_DOT_PAIRS __builtin_ia32_pmaddwd128
enum { IRC_DOT_ROWS = 4, IRC_DOT_VECTORS = 2 };
#else
#define IRC_DOT_BYTES 4
enum { IRC_DOT_ROWS = 2, IRC_DOT_VECTORS = 2 };
#endif

/* Whether the instruction takes its inputs as unsigned. Weights are always signed. */
#ifndef IRC_DOT_UNSIGNED
#define IRC_DOT_UNSIGNED 0
#endif

#if IRC_GNU
#define IRC_DOT_PART IRC_SIMD_FUNCTION IRC_INLINE __attribute__((always_inline))
#define IRC_DOT_UNROLL _Pragma("GCC unroll 6")
#else
#define IRC_DOT_PART IRC_INLINE
#define IRC_DOT_UNROLL
#endif

#if IRC_DOT_BYTES > 4
typedef uint32_t irc_dot_words __attribute__((vector_size(IRC_DOT_BYTES)));
#else
typedef uint32_t irc_dot_words;
#endif
enum { IRC_DOT_LANES = IRC_DOT_BYTES / IRC_DOT_QUAD };

#if defined(IRC_DOT_INSTRUCTION)
typedef irc_dot_words irc_dot_quads;

IRC_DOT_PART irc_dot_quads irc_dot_unpack(irc_dot_words words) { return words; }

IRC_DOT_PART irc_dot_words irc_dot_add(irc_dot_words sums, irc_dot_quads inputs, irc_dot_quads weights) {
  __asm__(IRC_DOT_INSTRUCTION : "+" IRC_DOT_REGISTER(sums) : IRC_DOT_REGISTER(inputs), IRC_DOT_REGISTER(weights));
  return sums;
}

#elif defined(IRC_DOT_PAIRS)
typedef short irc_dot_halves __attribute__((vector_size(IRC_DOT_BYTES)));
typedef unsigned short irc_dot_unsigned_halves __attribute__((vector_size(IRC_DOT_BYTES)));
typedef struct {
  irc_dot_halves even, odd;
} irc_dot_quads;

IRC_DOT_PART irc_dot_quads irc_dot_unpack(irc_dot_words words) {
  const irc_dot_quads quads = {(irc_dot_halves)((irc_dot_unsigned_halves)words << 8) >> 8, (irc_dot_halves)words >> 8};
  return quads;
}

IRC_DOT_PART irc_dot_words irc_dot_add(irc_dot_words sums, irc_dot_quads inputs, irc_dot_quads weights) {
  return sums + (irc_dot_words)IRC_DOT_PAIRS(inputs.even, weights.even) +
         (irc_dot_words)IRC_DOT_PAIRS(inputs.odd, weights.odd);
}

#elif IRC_GNU && defined(__arm__) && defined(__ARM_FEATURE_SIMD32)
typedef struct {
  uint32_t even, odd;
} irc_dot_quads;

IRC_DOT_PART irc_dot_quads irc_dot_unpack(irc_dot_words words) {
  irc_dot_quads quads;
  __asm__("sxtb16 %0, %1" : "=r"(quads.even) : "r"(words));
  __asm__("sxtb16 %0, %1, ror #8" : "=r"(quads.odd) : "r"(words));
  return quads;
}

IRC_DOT_PART irc_dot_words irc_dot_add(irc_dot_words sums, irc_dot_quads inputs, irc_dot_quads weights) {
  __asm__("smlad %0, %1, %2, %0" : "+r"(sums) : "r"(inputs.even), "r"(weights.even));
  __asm__("smlad %0, %1, %2, %0" : "+r"(sums) : "r"(inputs.odd), "r"(weights.odd));
  return sums;
}

#else
typedef struct {
  int8_t bytes[IRC_DOT_QUAD];
} irc_dot_quads;

IRC_DOT_PART irc_dot_quads irc_dot_unpack(irc_dot_words words) {
  irc_dot_quads quads;
  memcpy(quads.bytes, &words, sizeof words);
  return quads;
}

IRC_DOT_PART irc_dot_words irc_dot_add(irc_dot_words sums, irc_dot_quads inputs, irc_dot_quads weights) {
  IRC_DOT_UNROLL for (int i = 0; i < IRC_DOT_QUAD; i++) sums += (uint32_t)(inputs.bytes[i] * weights.bytes[i]);
  return sums;
}
#endif

typedef struct {
  const int8_t *inputs;
  const int32_t *offsets; /* Of each quad, from the start of a row. */
  irc_index quads;
  uint32_t flip;       /* Changes the signedness of the four inputs of a quad, or is 0. */
  uint32_t zero_point; /* Of the inputs, after that. */
} irc_dot_depth;

/* A tile of `height` rows and `width` vectors, which are constants, so that it stays in registers.
 * Past `row_count`, rows repeat the first. */
IRC_DOT_PART void irc_dot_tile(int height, int width, int32_t *out, irc_dot_depth depth, const irc_index *rows,
                               irc_index row_count, const int8_t *weights, const int32_t *weight_sums) {
  enum { QUAD_BYTES = IRC_DOT_PANEL * IRC_DOT_QUAD };
  const irc_dot_words zero = {0};
  const irc_index panel_bytes = depth.quads * QUAD_BYTES;
  const int8_t *inputs[IRC_DOT_ROWS] = {0};
  irc_dot_words sums[IRC_DOT_ROWS * IRC_DOT_VECTORS] = {0};

  IRC_DOT_UNROLL for (int r = 0; r < height; r++) inputs[r] = depth.inputs + rows[r < row_count ? r : 0];
  IRC_DOT_UNROLL for (int v = 0; v < width; v++) {
    irc_dot_words start;
    memcpy(&start, weight_sums + v * IRC_DOT_LANES, sizeof start);
    start *= 0 - depth.zero_point;
    IRC_DOT_UNROLL for (int r = 0; r < height; r++) sums[r * IRC_DOT_VECTORS + v] = start;
  }

  for (irc_index quad = 0; quad < depth.quads; quad++, weights += QUAD_BYTES) {
    const irc_index at = depth.offsets[quad];
    irc_dot_quads across[IRC_DOT_VECTORS];
    IRC_DOT_UNROLL for (int v = 0; v < width; v++) {
      const int column = v * IRC_DOT_LANES;
      irc_dot_words words;
      memcpy(&words, weights + column / IRC_DOT_PANEL * panel_bytes + column % IRC_DOT_PANEL * IRC_DOT_QUAD,
             sizeof words);
      across[v] = irc_dot_unpack(words);
    }

    IRC_DOT_UNROLL for (int r = 0; r < height; r++) {
      uint32_t word;
      memcpy(&word, inputs[r] + at, sizeof word);
      const irc_dot_quads down = irc_dot_unpack((zero + word) ^ depth.flip);
      IRC_DOT_UNROLL for (int v = 0; v < width; v++) {
        sums[r * IRC_DOT_VECTORS + v] = irc_dot_add(sums[r * IRC_DOT_VECTORS + v], down, across[v]);
      }
    }
  }

  IRC_DOT_UNROLL for (int r = 0; r < height; r++) {
    IRC_DOT_UNROLL for (int v = 0; v < width; v++) {
      const irc_dot_words sum = sums[r * IRC_DOT_VECTORS + v];
      memcpy(out + r * IRC_DOT_BLOCK_COLUMNS + v * IRC_DOT_LANES, &sum, sizeof sum);
    }
  }
}

/* All the rows of `width` vectors. A row or two that are left over go singly. */
IRC_DOT_PART void irc_dot_strip(int width, int32_t *out, irc_dot_depth depth, const irc_index *rows,
                                irc_index row_count, const int8_t *weights, const int32_t *weight_sums) {
  irc_index row = 0;
  for (; 2 * (row_count - row) > IRC_DOT_ROWS - 1 && row_count - row > 1; row += IRC_DOT_ROWS)
    irc_dot_tile(IRC_DOT_ROWS, width, out + row * IRC_DOT_BLOCK_COLUMNS, depth, rows + row, row_count - row, weights,
                 weight_sums);
  for (; row < row_count; row++)
    irc_dot_tile(1, width, out + row * IRC_DOT_BLOCK_COLUMNS, depth, rows + row, 1, weights, weight_sums);
}

/* `sums` has rows of IRC_DOT_BLOCK_COLUMNS, and room for a whole number of tiles. `rows` has the start of each row in
 * `inputs`, and `weight_sums` the sum of each column of weights. Both kinds of column are padded to whole panels. */
IRC_SIMD_FUNCTION IRC_INLINE void irc_dot_i8(int32_t *sums, const int8_t *inputs, const irc_index *rows,
                                             irc_index row_count, const int32_t *offsets, irc_index quads,
                                             bool are_unsigned, uint32_t zero_point, const int8_t *weights,
                                             const int32_t *weight_sums, irc_index columns) {
  enum { WIDEST = IRC_DOT_VECTORS * IRC_DOT_LANES };
  irc_dot_depth depth = {inputs, offsets, quads, 0, zero_point};
  if (are_unsigned != IRC_DOT_UNSIGNED) {
    depth.flip = 0x80808080u;
    depth.zero_point = are_unsigned ? zero_point - 128 : zero_point + 128;
  }

  for (irc_index column = 0; column < columns;) {
    const irc_index panel = column / IRC_DOT_PANEL, within = column % IRC_DOT_PANEL;
    const int8_t *strip = weights + (panel * quads * IRC_DOT_PANEL + within) * IRC_DOT_QUAD;
    if (columns - column > WIDEST - IRC_DOT_LANES) {
      irc_dot_strip(IRC_DOT_VECTORS, sums + column, depth, rows, row_count, strip, weight_sums + column);
      column += WIDEST;
    } else {
      irc_dot_strip(1, sums + column, depth, rows, row_count, strip, weight_sums + column);
      column += IRC_DOT_LANES;
    }
  }
}

#endif
