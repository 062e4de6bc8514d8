/* One block of a depthwise convolution of bytes, in which each column is a channel with inputs of its own:
 *   sums[row, c] = starts[c] + the sum over taps of (rows[row][tap.input + c] - zero_point) * weights[tap.weight + c]
 * A tap that falls on padding adds nothing, and is left out.
 * Stack: 128 512
 * Provides: irc_depthwise_ */
#ifndef IRC_RT_DEPTHWISE_H
#define IRC_RT_DEPTHWISE_H

#include "runtime/kernels/ints.h"

/* The words of a tap. A list of them ends with one whose input is negative. */
enum { IRC_DEPTHWISE_INPUT, IRC_DEPTHWISE_WEIGHT, IRC_DEPTHWISE_TAP };

typedef struct {
  const int8_t *const *rows;
  irc_index row_count, columns;
  const int32_t *taps;
  const int8_t *weights;
  const int32_t *starts;
  int32_t zero_point; /* From -128 to 255. */
} irc_depthwise_block;

#if IRC_INTS_LANES
/* Helium has only eight registers. */
enum { IRC_DEPTHWISE_ROWS = IRC_DOT_HELIUM ? 4 : 6 };

/* One vector of channels, in `height` rows that share its weights. */
IRC_DOT_PART void irc_depthwise_tile(int height, bool are_unsigned, int32_t *out, irc_depthwise_block block,
                                     irc_index row, irc_index column) {
  irc_ints_unsigned sums[IRC_DEPTHWISE_ROWS] = {{0}}, weight_sums = {0};
  const int8_t *inputs[IRC_DEPTHWISE_ROWS] = {0};
  IRC_DOT_UNROLL for (int r = 0; r < height; r++) {
    sums[r] = (irc_ints_unsigned)irc_ints_load(block.starts + column);
    inputs[r] = block.rows[row + r] + column;
  }

  for (const int32_t *tap = block.taps; *tap >= 0; tap += IRC_DEPTHWISE_TAP) {
    const irc_ints weights = irc_ints_widen(block.weights + column + tap[IRC_DEPTHWISE_WEIGHT]);
    IRC_DOT_UNROLL for (int r = 0; r < height; r++) {
      irc_ints x = irc_ints_widen(inputs[r] + tap[IRC_DEPTHWISE_INPUT]);
      if (are_unsigned) x &= UINT8_MAX;
      sums[r] = irc_ints_add_products(sums[r], x, weights);
    }
    weight_sums += (irc_ints_unsigned)weights;
  }

  IRC_DOT_UNROLL for (int r = 0; r < height; r++) {
    const irc_ints_unsigned sum = sums[r] - weight_sums * (uint32_t)block.zero_point;
    memcpy(out + (row + r) * IRC_DOT_BLOCK_COLUMNS + column, &sum, sizeof sum);
  }
}

/* Gives how many columns are done. The last vector may overlap the one before. */
IRC_DOT_PART irc_index irc_depthwise_groups(bool are_unsigned, int32_t *sums, const irc_depthwise_block *block) {
  const irc_depthwise_block copy = *block;
  const irc_index last = copy.columns - IRC_INTS_LANES;
  if (last < 0) return 0;

  for (irc_index next = 0; next < copy.columns; next += IRC_INTS_LANES) {
    const irc_index column = next < last ? next : last;
    irc_index row = 0;
    for (; row + IRC_DEPTHWISE_ROWS <= copy.row_count; row += IRC_DEPTHWISE_ROWS)
      irc_depthwise_tile(IRC_DEPTHWISE_ROWS, are_unsigned, sums, copy, row, column);
    for (; row < copy.row_count; row++) irc_depthwise_tile(1, are_unsigned, sums, copy, row, column);
  }
  return copy.columns;
}

#else
/* Adds every tap to the sums of four channels. */
IRC_DOT_PART void irc_depthwise_quad(bool are_unsigned, uint32_t *sums, const int8_t *inputs, const int8_t *weights,
                                     const int32_t *tap, int32_t zero_point) {
#if IRC_DOT_THUMB_LOOPS && defined(__ARM_FEATURE_UNALIGNED)
  if (!are_unsigned) {
    /* sxtab16 widens two inputs, and moves them by the zero point. r10 and r11 take a quad of inputs and of weights,
     * and r12 and lr their halves. */
    IRC_DOT_IN(r0, uint32_t, s0) = sums[0];
    IRC_DOT_IN(r1, uint32_t, s1) = sums[1];
    IRC_DOT_IN(r2, uint32_t, s2) = sums[2];
    IRC_DOT_IN(r3, uint32_t, s3) = sums[3];
    IRC_DOT_IN(r4, const int32_t *, next) = tap;
    IRC_DOT_IN(r5, const int8_t *, x) = inputs;
    IRC_DOT_IN(r6, const int8_t *, w) = weights;
    IRC_DOT_IN(r8, uint32_t, offsets) = (uint16_t)-zero_point * 0x10001u;
    __asm__(
        "ldrd r10, r11, [%[tap]], #8\n"
        "1:\n\t"
        "ldr r10, [%[inputs], r10]\n\t"
        "ldr r11, [%[weights], r11]\n\t"
        "sxtab16 r12, %[offsets], r10\n\t"
        "sxtb16 lr, r11\n\t"
        "smlabb %[s0], r12, lr, %[s0]\n\t"
        "smlatt %[s2], r12, lr, %[s2]\n\t"
        "sxtab16 r12, %[offsets], r10, ror #8\n\t"
        "sxtb16 lr, r11, ror #8\n\t"
        "ldrd r10, r11, [%[tap]], #8\n\t"
        "smlabb %[s1], r12, lr, %[s1]\n\t"
        "smlatt %[s3], r12, lr, %[s3]\n\t"
        "cmp r10, #0\n\t"
        "bge 1b"
        : [s0] "+r"(s0), [s1] "+r"(s1), [s2] "+r"(s2), [s3] "+r"(s3), [tap] "+r"(next)
        : [inputs] "r"(x), [weights] "r"(w), [offsets] "r"(offsets)
        : "r10", "r11", "r12", "lr", "cc", "memory");
    sums[0] = s0;
    sums[1] = s1;
    sums[2] = s2;
    sums[3] = s3;
    return;
  }
#endif
  do {
    const int8_t *x = inputs + tap[IRC_DEPTHWISE_INPUT], *w = weights + tap[IRC_DEPTHWISE_WEIGHT];
#if IRC_GNU
    __asm__("" : "+r"(x), "+r"(w)); /* Or gcc adds them up again for each channel. */
#endif
    IRC_DOT_UNROLL for (int c = 0; c < IRC_DOT_QUAD; c++) {
      sums[c] = irc_dot_accumulate(sums[c], (are_unsigned ? (uint8_t)x[c] : x[c]) - zero_point, w[c]);
    }
  } while (*(tap += IRC_DEPTHWISE_TAP) >= 0);
}

/* Gives how many columns are done. */
IRC_DOT_PART irc_index irc_depthwise_groups(bool are_unsigned, int32_t *out, const irc_depthwise_block *block) {
  const irc_index columns = block->columns / IRC_DOT_QUAD * IRC_DOT_QUAD;
  const int32_t zero_point = block->zero_point, *const taps = block->taps;
  for (irc_index row = 0; row < block->row_count; row++, out += IRC_DOT_BLOCK_COLUMNS) {
    const int8_t *inputs = block->rows[row], *weights = block->weights;
    const int32_t *starts = block->starts;
    for (int32_t *to = out; to != out + columns; to += IRC_DOT_QUAD) {
      uint32_t sums[IRC_DOT_QUAD];
      IRC_DOT_UNROLL for (int c = 0; c < IRC_DOT_QUAD; c++) sums[c] = (uint32_t)*starts++;
      irc_depthwise_quad(are_unsigned, sums, inputs, weights, taps, zero_point);
      IRC_DOT_UNROLL for (int c = 0; c < IRC_DOT_QUAD; c++) to[c] = (int32_t)sums[c];

      inputs += IRC_DOT_QUAD;
      weights += IRC_DOT_QUAD;
    }
  }
  return columns;
}
#endif

/* `sums` has rows of IRC_DOT_BLOCK_COLUMNS. Nothing is read past the block's last column. */
IRC_DOT_PART void irc_depthwise_sum(bool are_unsigned, int32_t *sums, const irc_depthwise_block *block) {
  irc_index column = *block->taps >= 0 ? irc_depthwise_groups(are_unsigned, sums, block) : 0;
  for (; column < block->columns; column++) {
    for (irc_index row = 0; row < block->row_count; row++) {
      uint32_t sum = (uint32_t)block->starts[column];
      for (const int32_t *tap = block->taps; *tap >= 0; tap += IRC_DEPTHWISE_TAP) {
        const int8_t x = block->rows[row][column + tap[IRC_DEPTHWISE_INPUT]];
        sum += (uint32_t)(((are_unsigned ? (uint8_t)x : x) - block->zero_point) *
                          block->weights[column + tap[IRC_DEPTHWISE_WEIGHT]]);
      }
      sums[row * IRC_DOT_BLOCK_COLUMNS + column] = (int32_t)sum;
    }
  }
}

/* For the kernels that the translator builds. The sums start from 0, and `rows` has the start of each in `inputs`. */
IRC_SIMD_FUNCTION IRC_INLINE void irc_depthwise_i8(int32_t *sums, const int8_t *inputs, const irc_index *rows,
                                                   irc_index row_count, const int32_t *taps, bool are_unsigned,
                                                   uint32_t zero_point, const int8_t *weights, irc_index columns) {
  static const int32_t zeros[IRC_DOT_BLOCK_COLUMNS] = {0};
  const int8_t *pointers[IRC_DOT_MOST_ROWS];
  for (irc_index row = 0; row < row_count; row++) pointers[row] = inputs + rows[row];

  const irc_depthwise_block block = {pointers, row_count, columns, taps, weights, zeros, (int32_t)zero_point};
  if (are_unsigned) irc_depthwise_sum(true, sums, &block);
  else irc_depthwise_sum(false, sums, &block);
}

#endif
