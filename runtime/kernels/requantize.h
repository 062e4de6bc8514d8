/* Turns a block of sums into bytes, as TOSA's rescale and clamp do:
 *   clamp(((sum * multiplier + (sum < 0 ? -nudge : nudge) + (1 << shift) / 2) >> shift) + zero_point)
 * Real scales are small, so their shifts are above 32. Only the upper word of the product then matters.
 * Provides: irc_requantize */
#ifndef IRC_RT_REQUANTIZE_H
#define IRC_RT_REQUANTIZE_H

#include "runtime/kernels/int8_layer.h"
#include "runtime/kernels/ints.h"

typedef struct {
  const int32_t *sums; /* In rows of IRC_DOT_BLOCK_COLUMNS. */
  irc_index row_count, columns;
  const int32_t *multipliers, *shifts;
  int8_t *out;
  irc_index out_step;
} irc_requantize_block;

/* C leaves the shift of a negative number to the compiler. Compilers make one instruction of this. */
#define IRC_REQUANTIZE_FLOOR(x, bits) ((x) < 0 ? ~(~(x) >> (bits)) : (x) >> (bits))

IRC_DOT_PART int32_t irc_requantize_floor(int32_t x, int32_t bits) {
#if IRC_GNU
  return x >> bits;
#else
  return IRC_REQUANTIZE_FLOOR(x, bits);
#endif
}

/* The upper word of `x * multiplier + nudge`. */
IRC_DOT_PART int32_t irc_requantize_high(int32_t x, int32_t multiplier, int32_t nudge) {
#if defined(__thumb__) && !defined(__thumb2__)
  /* A Cortex-M0 has no long multiplication. None of these overflows, as the nudge's lower half is 0. */
  const int32_t x_high = irc_requantize_floor(x, 16), high = multiplier >> 16, low = multiplier & 0xFFFF;
  const uint32_t x_low = (uint32_t)x & 0xFFFF;
  const int32_t middle = x_high * low + (int32_t)(x_low * (uint32_t)low >> 16) + irc_requantize_floor(nudge, 16);
  const uint32_t carry = (x_low * (uint32_t)high + ((uint32_t)middle & 0xFFFF)) >> 16;
  return x_high * high + irc_requantize_floor(middle, 16) + (int32_t)carry;
#else
  return (int32_t)((uint64_t)((int64_t)x * multiplier + nudge) >> 32);
#endif
}

/* One sum, if the scale is usual. `is_tflite` says that it is rounded twice, and clamped only to a byte. */
IRC_DOT_PART int32_t irc_requantize_one(bool is_tflite, int32_t x, int32_t multiplier, int32_t shift,
                                        irc_int8_rounding rounding) {
  const int32_t half_and_zero = 1 + 2 * rounding.zero_point;
  int32_t y;
#if IRC_DOT_DSP
  if (is_tflite) {
    uint32_t low;
    __asm__(
        "asr %[y], %[x], #31\n\t"
        "orr %[low], %[nudge], %[y], lsl #31\n\t"
        "smlal %[low], %[y], %[x], %[multiplier]"
        : [y] "=&r"(y), [low] "=&r"(low)
        : [x] "r"(x), [multiplier] "r"(multiplier), [nudge] "r"(rounding.nudge));
    __asm__("ssat %0, #8, %1, asr #1" : "=r"(y) : "r"((y >> shift) + half_and_zero));
    return y;
  }
#endif
  (void)is_tflite;
  const uint32_t nudge = (uint32_t)rounding.nudge;
  y = irc_requantize_high(x, multiplier, (int32_t)(((uint32_t)x & nudge << 1) | nudge));
  y = irc_requantize_floor(irc_requantize_floor(y, shift) + half_and_zero, 1);
  y = y < rounding.least ? rounding.least : y;
  return y > rounding.most ? rounding.most : y;
}

IRC_DOT_PART void irc_requantize_usual(bool is_tflite, const irc_requantize_block *block, irc_int8_rounding rounding) {
  for (irc_index row = 0; row < block->row_count; row++) {
    const int32_t *sums = block->sums + row * IRC_DOT_BLOCK_COLUMNS;
    const int32_t *multipliers = block->multipliers, *shifts = block->shifts;
    int8_t *out = block->out + row * block->out_step, *const end = out + block->columns;
    do *out++ = (int8_t)irc_requantize_one(is_tflite, *sums++, *multipliers++, *shifts++, rounding);
    while (out != end);
  }
}

IRC_INLINE void irc_requantize_any(const irc_requantize_block *block, const irc_int8_rounding *rounding) {
  for (irc_index column = 0; column < block->columns; column++) {
    const int32_t shift = block->shifts[column] + IRC_INT8_SHIFT, nudge = shift < 32 ? 0 : rounding->nudge;
    const int64_t half = ((int64_t)1 << shift) / 2;
    for (irc_index row = 0; row < block->row_count; row++) {
      const int32_t x = block->sums[row * IRC_DOT_BLOCK_COLUMNS + column];
      const int64_t product = (int64_t)x * block->multipliers[column] + half + (x < 0 ? -nudge : nudge);
      const int32_t y = (int32_t)((uint32_t)IRC_REQUANTIZE_FLOOR(product, shift) + (uint32_t)rounding->zero_point);
      block->out[row * block->out_step + column] = (int8_t)(y < rounding->least  ? rounding->least
                                                            : y > rounding->most ? rounding->most
                                                                                 : y);
    }
  }
}

#if IRC_INTS_SHIFT
/* The last vector may overlap the one before. */
IRC_DOT_PART void irc_requantize_vectors(irc_requantize_block block, const irc_int8_rounding *rounding) {
  const irc_ints zero = {0}, least = zero + rounding->least, most = zero + rounding->most;
  const irc_ints half_and_zero = zero + (1 + 2 * rounding->zero_point), has_nudge = zero - (rounding->nudge != 0);
  const irc_index last = block.columns - IRC_INTS_LANES;

  for (irc_index next = 0; next < block.columns; next += IRC_INTS_LANES) {
    const irc_index column = next < last ? next : last;
    const irc_ints multipliers = irc_ints_load(block.multipliers + column),
                   shifts = irc_ints_load(block.shifts + column);
    for (irc_index row = 0; row < block.row_count; row++) {
      /* The nudge is a quarter of the lower word's range, so the top two bits of that word decide the carry. */
      const irc_ints x = irc_ints_load(block.sums + row * IRC_DOT_BLOCK_COLUMNS + column);
      const irc_ints quarters = (irc_ints)((irc_ints_unsigned)x * (irc_ints_unsigned)multipliers >> 30);
      const irc_ints carry = (quarters + ((x >> 31 | 1) & has_nudge)) >> 2;

      const irc_ints y = (((irc_ints_multiply_high(x, multipliers) + carry) >> shifts) + half_and_zero) >> 1;
      irc_ints_narrow(block.out + row * block.out_step + column, irc_ints_clamp(y, least, most));
    }
  }
}
#endif

IRC_DOT_KERNEL void irc_requantize(const irc_requantize_block *block, const irc_int8_rounding *rounding) {
  if (!rounding->is_usual) irc_requantize_any(block, rounding);
#if IRC_INTS_SHIFT
  else if (block->columns >= IRC_INTS_LANES) irc_requantize_vectors(*block, rounding);
#elif IRC_DOT_DSP
  else if (rounding->nudge && rounding->most - rounding->least == UINT8_MAX)
    irc_requantize_usual(true, block, *rounding);
#endif
  else irc_requantize_usual(false, block, *rounding);
}

#endif
