/* A block of a product of bytes, on a microcontroller: with Helium, with the DSP extension, or in plain C. */
#ifndef IRC_RT_DOT_SMALL_H
#define IRC_RT_DOT_SMALL_H

#include "runtime/kernels/dot_vector.h"

#if !IRC_DOT_BYTES
/* These size arrays on the stack, so they are kept low. */
enum { IRC_DOT_BLOCK_ROWS = 4, IRC_DOT_BLOCK_QUADS = IRC_DOT_HELIUM ? 64 : 32 };

#if IRC_DOT_HELIUM
typedef uint32_t irc_dot_words __attribute__((vector_size(16)));

/* Helium sums a whole vector of products into an even register, so four quads of one column are gathered, and serve
 * four rows. The loop's last trip is predicated. */
#define IRC_DOT_HELIUM_ROW(n) "vldrb.8 q1, [%[row" #n "]], #16\n\tvmladava.s8 %[sum" #n "], q0, q1\n\t"
#define IRC_DOT_HELIUM_LOOP(rows) \
  "dlstp.8 lr, %[depth]\n" \
  "1:\n\t" \
  "vldrw.u32 q0, [%q[weights]]\n\t" \
  "vadd.i32 %q[weights], %q[weights], %[step]\n\t" rows "letp lr, 1b"

IRC_DOT_KERNEL void irc_dot_multiply(int32_t *sums, const irc_dot_block *block) {
  const uint32_t quad_bytes = (uint32_t)block->columns * IRC_DOT_QUAD, depth = (uint32_t)block->quads * IRC_DOT_QUAD;
  const irc_dot_words gather = {0, quad_bytes, 2 * quad_bytes, 3 * quad_bytes};
  const irc_index down = block->starts_step;
  const bool is_one_row = block->row_count == 1;
  const int8_t *rows[IRC_DOT_BLOCK_ROWS];
  for (int r = 0; r < IRC_DOT_BLOCK_ROWS; r++) rows[r] = block->rows[r < block->row_count ? r : 0];

  for (irc_index column = 0; column < block->columns; column++, sums++) {
    irc_dot_words weights = gather + (uint32_t)(uintptr_t)(block->weights + column * IRC_DOT_QUAD);
    const int32_t *starts = block->starts + column;
    IRC_DOT_IN(r0, int32_t, sum0) = starts[0];
    IRC_DOT_IN(r1, const int8_t *, row0) = rows[0];
    IRC_DOT_IN(r10, uint32_t, bytes) = depth;
    IRC_DOT_IN(r11, uint32_t, step) = 4 * quad_bytes;
    if (is_one_row) {
      __asm__(IRC_DOT_HELIUM_LOOP(IRC_DOT_HELIUM_ROW(0))
              : [sum0] "+&r"(sum0), [row0] "+&r"(row0), [weights] "+w"(weights)
              : [depth] "r"(bytes), [step] "r"(step)
              : "q0", "q1", "lr", "memory");
    } else {
      IRC_DOT_IN(r2, int32_t, sum1) = starts[down];
      IRC_DOT_IN(r3, const int8_t *, row1) = rows[1];
      IRC_DOT_IN(r4, int32_t, sum2) = starts[2 * down];
      IRC_DOT_IN(r5, const int8_t *, row2) = rows[2];
      IRC_DOT_IN(r6, int32_t, sum3) = starts[3 * down];
      IRC_DOT_IN(r8, const int8_t *, row3) = rows[3];
      __asm__(
          IRC_DOT_HELIUM_LOOP(IRC_DOT_HELIUM_ROW(0) IRC_DOT_HELIUM_ROW(1) IRC_DOT_HELIUM_ROW(2) IRC_DOT_HELIUM_ROW(3))
          : [sum0] "+&r"(sum0), [sum1] "+&r"(sum1), [sum2] "+&r"(sum2), [sum3] "+&r"(sum3), [row0] "+&r"(row0),
            [row1] "+&r"(row1), [row2] "+&r"(row2), [row3] "+&r"(row3), [weights] "+w"(weights)
          : [depth] "r"(bytes), [step] "r"(step)
          : "q0", "q1", "lr", "memory");
      sums[IRC_DOT_BLOCK_COLUMNS] = sum1;
      sums[2 * IRC_DOT_BLOCK_COLUMNS] = sum2;
      sums[3 * IRC_DOT_BLOCK_COLUMNS] = sum3;
    }
    sums[0] = sum0;
  }
}

#else
/* With so few registers, a tile is two columns of two rows, or of one. */
typedef struct {
  uint32_t left, right;
} irc_dot_pair;

#if IRC_DOT_DSP
/* The inputs are widened to halves once, for all the columns. For each quad come the even bytes of each row, and then
 * the odd ones. */
typedef uint32_t irc_dot_input;
enum { IRC_DOT_INPUTS_PER_QUAD = 2 };

IRC_DOT_PART void irc_dot_arrange(int height, irc_dot_input *to, const int8_t *const *rows, irc_index at) {
  IRC_DOT_UNROLL for (int r = 0; r < height; r++) {
    const uint32_t quad = irc_dot_load_quad(rows[r] + at);
    to[r] = irc_dot_even_bytes(quad);
    to[height + r] = irc_dot_odd_bytes(quad);
  }
}

IRC_DOT_PART uint32_t irc_dot_add_quad(uint32_t sum, uint32_t even, uint32_t odd, uint32_t weights) {
  __asm__("smlad %0, %1, %2, %0" : "+r"(sum) : "r"(even), "r"(irc_dot_even_bytes(weights)));
  __asm__("smlad %0, %1, %2, %0" : "+r"(sum) : "r"(odd), "r"(irc_dot_odd_bytes(weights)));
  return sum;
}

/* Adds one quad to a tile, and gives the inputs of the next. */
IRC_DOT_PART const irc_dot_input *irc_dot_step(int height, irc_dot_pair *sums, const irc_dot_input *inputs,
                                               const int8_t *weights) {
  const uint32_t left = irc_dot_load_quad(weights), right = irc_dot_load_quad(weights + IRC_DOT_QUAD);
  IRC_DOT_UNROLL for (int r = 0; r < height; r++) {
    sums[r].left = irc_dot_add_quad(sums[r].left, inputs[r], inputs[height + r], left);
    sums[r].right = irc_dot_add_quad(sums[r].right, inputs[r], inputs[height + r], right);
  }
  return inputs + height * IRC_DOT_INPUTS_PER_QUAD;
}

#else
/* The inputs are interleaved, so that one pointer serves both rows, and widened, since a Cortex-M0 takes two
 * instructions to load a signed byte. */
typedef int32_t irc_dot_input;
enum { IRC_DOT_INPUTS_PER_QUAD = IRC_DOT_QUAD };

IRC_DOT_PART void irc_dot_arrange(int height, irc_dot_input *to, const int8_t *const *rows, irc_index at) {
  IRC_DOT_UNROLL for (int k = 0; k < IRC_DOT_QUAD; k++) {
    IRC_DOT_UNROLL for (int r = 0; r < height; r++) to[k * height + r] = rows[r][at + k];
  }
}

IRC_DOT_PART const irc_dot_input *irc_dot_step(int height, irc_dot_pair *sums, const irc_dot_input *inputs,
                                               const int8_t *weights) {
  IRC_DOT_UNROLL for (int k = 0; k < IRC_DOT_QUAD; k++) {
    const int32_t left = weights[k], right = weights[IRC_DOT_QUAD + k];
    IRC_DOT_UNROLL for (int r = 0; r < height; r++) {
      sums[r].left = irc_dot_accumulate(sums[r].left, inputs[k * height + r], left);
      sums[r].right = irc_dot_accumulate(sums[r].right, inputs[k * height + r], right);
    }
  }
  return inputs + height * IRC_DOT_INPUTS_PER_QUAD;
}
#endif

/* It follows the arranged inputs, none of which can be equal to it, and spares a register for their end. */
#define IRC_DOT_END 0x40000000

/* The even or the odd bytes of a quad. x0 and r10 take the two rows, r11 and r12 hold the two columns, and lr takes
 * each of those widened. */
#define IRC_DOT_HALF_STEP(rotation) \
  "ldrd %[x0], r10, [%[inputs]], #8\n\t" \
  "sxtb16 lr, r11" rotation \
  "\n\t" \
  "smlad %[s00], %[x0], lr, %[s00]\n\t" \
  "smlad %[s10], r10, lr, %[s10]\n\t" \
  "sxtb16 lr, r12" rotation \
  "\n\t" \
  "smlad %[s01], %[x0], lr, %[s01]\n\t" \
  "smlad %[s11], r10, lr, %[s11]\n\t"
#define IRC_DOT_STEP \
  "ldrd r11, r12, [%[weights]]\n\t" \
  "add %[weights], %[quad_bytes]\n\t" IRC_DOT_HALF_STEP("") IRC_DOT_HALF_STEP(", ror #8")

/* Adds all the quads to a tile. */
IRC_DOT_PART void irc_dot_steps(int height, irc_dot_pair *sums, const irc_dot_input *inputs, const irc_dot_input *end,
                                irc_index quads, const int8_t *weights, irc_index quad_bytes) {
#if IRC_DOT_THUMB_LOOPS
  if (height == 2) {
    /* A trip is two quads. An odd number of them starts in the middle. */
    IRC_DOT_IN(r0, uint32_t, s00) = sums[0].left;
    IRC_DOT_IN(r1, uint32_t, s01) = sums[0].right;
    IRC_DOT_IN(r2, uint32_t, s10) = sums[1].left;
    IRC_DOT_IN(r3, uint32_t, s11) = sums[1].right;
    IRC_DOT_IN(r4, const irc_dot_input *, from) = inputs;
    IRC_DOT_IN(r5, const int8_t *, quad) = weights;
    IRC_DOT_IN(r6, uint32_t, x0) = (uint32_t)quads;
    IRC_DOT_IN(r8, uint32_t, step) = (uint32_t)quad_bytes;
    __asm__(
        "lsrs %[x0], %[x0], #1\n\t"
        "bcs 2f\n"
        "1:\n\t" IRC_DOT_STEP "2:\n\t" IRC_DOT_STEP
        "ldr %[x0], [%[inputs]]\n\t"
        "cmp %[x0], %[end]\n\t"
        "bne 1b"
        : [s00] "+r"(s00), [s01] "+r"(s01), [s10] "+r"(s10), [s11] "+r"(s11), [inputs] "+r"(from), [weights] "+r"(quad),
          [x0] "+r"(x0)
        : [quad_bytes] "r"(step), [end] "I"(IRC_DOT_END)
        : "r10", "r11", "r12", "lr", "cc", "memory");
    sums[0].left = s00;
    sums[0].right = s01;
    sums[1].left = s10;
    sums[1].right = s11;
    return;
  }
#endif
  (void)quads;
  do {
    inputs = irc_dot_step(height, sums, inputs, weights);
    weights += quad_bytes;
  } while (inputs != end);
}

/* All the columns of `height` rows. After an odd number of them comes one of no meaning. */
IRC_DOT_PART void irc_dot_rows(int height, int32_t *out, const irc_dot_block *block, irc_index row,
                               irc_dot_input *arranged) {
  const int8_t *rows[2] = {block->rows[row], block->rows[row + height - 1]};
  const irc_index quads = block->quads, quad_bytes = block->columns * IRC_DOT_QUAD, down = block->starts_step;
  irc_dot_input *const end = arranged + quads * height * IRC_DOT_INPUTS_PER_QUAD;
  irc_index at = 0;
  for (irc_dot_input *to = arranged; to != end; to += height * IRC_DOT_INPUTS_PER_QUAD, at += IRC_DOT_QUAD)
    irc_dot_arrange(height, to, rows, at);
  *end = IRC_DOT_END;

  const int32_t *starts = block->starts + row * down;
  const int8_t *weights = block->weights, *const weights_end = weights + quad_bytes;
  out += row * IRC_DOT_BLOCK_COLUMNS;
  do {
    irc_dot_pair sums[2] = {{0, 0}, {0, 0}};
    IRC_DOT_UNROLL for (int r = 0; r < height; r++) {
      sums[r].left = (uint32_t)starts[r * down];
      sums[r].right = (uint32_t)starts[r * down + 1];
    }

    irc_dot_steps(height, sums, arranged, end, quads, weights, quad_bytes);
    IRC_DOT_UNROLL for (int r = 0; r < height; r++) {
      out[r * IRC_DOT_BLOCK_COLUMNS] = (int32_t)sums[r].left;
      out[r * IRC_DOT_BLOCK_COLUMNS + 1] = (int32_t)sums[r].right;
    }
    starts += 2;
    out += 2;
  } while ((weights += 2 * IRC_DOT_QUAD) < weights_end);
}

IRC_DOT_KERNEL void irc_dot_multiply(int32_t *sums, const irc_dot_block *block) {
  irc_dot_input arranged[2 * IRC_DOT_BLOCK_QUADS * IRC_DOT_INPUTS_PER_QUAD + 1];
  irc_index row = 0;
  for (; row + 1 < block->row_count; row += 2) irc_dot_rows(2, sums, block, row, arranged);
  if (row < block->row_count) irc_dot_rows(1, sums, block, row, arranged);
}
#endif
#endif

#endif
