/* A block of a product of bytes, on a microcontroller: with Helium, with the DSP extension, or in plain C. */
#ifndef IRC_RT_DOT_SMALL_H
#define IRC_RT_DOT_SMALL_H

#include "runtime/kernels/dot_vector.h"

#if !IRC_DOT_BYTES
/* These size arrays on the stack, so they are kept low. */
enum { IRC_DOT_BLOCK_ROWS = 4, IRC_DOT_BLOCK_QUADS = IRC_DOT_HELIUM ? 64 : 32 };

#if IRC_DOT_HELIUM
typedef uint32_t irc_dot_words __attribute__((vector_size(16)));

/* Helium sums a whole vector of products into a register, so four quads of one column are gathered, and serve four
 * rows. The loop's last trip is predicated. */
#define IRC_DOT_HELIUM_ROW(n) "vldrb.8 q1, [%[row" #n "]], #16\n\tvmladava.s8 %[sum" #n "], q0, q1\n\t"
#define IRC_DOT_HELIUM_LOOP(rows) \
  "dlstp.8 lr, %[depth]\n1:\n\tvldrw.u32 q0, [%[weights], %q[gather]]\n\tadd %[weights], %[step]\n\t" rows \
  "letp lr, " \
  "1b"

IRC_DOT_KERNEL void irc_dot_multiply(int32_t *sums, const irc_dot_block *block) {
  const uint32_t quad_bytes = (uint32_t)block->columns * IRC_DOT_QUAD, depth = (uint32_t)block->quads * IRC_DOT_QUAD;
  const irc_dot_words gather = {0, quad_bytes, 2 * quad_bytes, 3 * quad_bytes};
  const int8_t *rows[IRC_DOT_BLOCK_ROWS];
  for (int r = 0; r < IRC_DOT_BLOCK_ROWS; r++) rows[r] = block->rows[r < block->row_count ? r : 0];

  for (irc_index column = 0; column < block->columns; column++, sums++) {
    const int8_t *weights = block->weights + column * IRC_DOT_QUAD, *row0 = rows[0];
    const int32_t *starts = block->starts + column;
    int32_t sum0 = starts[0];
    if (block->row_count == 1) {
      __asm__(IRC_DOT_HELIUM_LOOP(IRC_DOT_HELIUM_ROW(0))
              : [sum0] "+Te"(sum0), [row0] "+r"(row0), [weights] "+r"(weights)
              : [depth] "r"(depth), [gather] "w"(gather), [step] "r"(4 * quad_bytes)
              : "q0", "q1", "lr", "memory");
    } else {
      const irc_index down = block->starts_step;
      const int8_t *row1 = rows[1], *row2 = rows[2], *row3 = rows[3];
      int32_t sum1 = starts[down], sum2 = starts[2 * down], sum3 = starts[3 * down];
      __asm__(
          IRC_DOT_HELIUM_LOOP(IRC_DOT_HELIUM_ROW(0) IRC_DOT_HELIUM_ROW(1) IRC_DOT_HELIUM_ROW(2) IRC_DOT_HELIUM_ROW(3))
          : [sum0] "+Te"(sum0), [sum1] "+Te"(sum1), [sum2] "+Te"(sum2), [sum3] "+Te"(sum3), [row0] "+r"(row0),
            [row1] "+r"(row1), [row2] "+r"(row2), [row3] "+r"(row3), [weights] "+r"(weights)
          : [depth] "r"(depth), [gather] "w"(gather), [step] "r"(4 * quad_bytes)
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

#define IRC_DOT_HALF_STEP(rotation) \
  "ldrd %[x0], %[x1], [%[inputs]], #8\n\t" \
  "sxtb16 %[halves], %[w0]" rotation \
  "\n\t" \
  "smlad %[s00], %[x0], %[halves], %[s00]\n\t" \
  "smlad %[s10], %[x1], %[halves], %[s10]\n\t" \
  "sxtb16 %[halves], %[w1]" rotation \
  "\n\t" \
  "smlad %[s01], %[x0], %[halves], %[s01]\n\t" \
  "smlad %[s11], %[x1], %[halves], %[s11]\n\t"
#define IRC_DOT_STEP \
  "ldrd %[w0], %[w1], [%[weights]]\n\t" \
  "add %[weights], %[quad_bytes]\n\t" IRC_DOT_HALF_STEP("") IRC_DOT_HALF_STEP(", ror #8")

/* Adds all the quads to a tile. */
IRC_DOT_PART void irc_dot_steps(int height, irc_dot_pair *sums, const irc_dot_input *inputs,
                                const irc_dot_input *const *end, irc_index quads, const int8_t *weights,
                                irc_index quad_bytes) {
#if IRC_DOT_THUMB_LOOPS
  if (height == 2) {
    /* A trip is two quads. An odd number of them starts in the middle. */
    uint32_t x0 = (uint32_t)quads, x1, w0, w1, halves;
    __asm__(
        "lsrs %[x0], %[x0], #1\n\t"
        "bcs 2f\n"
        "1:\n\t" IRC_DOT_STEP "2:\n\t" IRC_DOT_STEP
        "ldr %[x0], %[end]\n\t"
        "cmp %[inputs], %[x0]\n\t"
        "bne 1b"
        : [s00] "+&r"(sums[0].left), [s01] "+&r"(sums[0].right), [s10] "+&r"(sums[1].left), [s11] "+&r"(sums[1].right),
          [inputs] "+&r"(inputs), [weights] "+&r"(weights), [x0] "+&r"(x0), [x1] "=&r"(x1), [w0] "=&r"(w0),
          [w1] "=&r"(w1), [halves] "=&r"(halves)
        : [quad_bytes] "r"((uint32_t)quad_bytes), [end] "m"(*end)
        : "cc", "memory");
    return;
  }
#endif
  (void)quads;
  do {
    inputs = irc_dot_step(height, sums, inputs, weights);
    weights += quad_bytes;
  } while (inputs != *end);
}

/* All the columns of `height` rows. After an odd number of them comes one of no meaning. */
IRC_DOT_PART void irc_dot_rows(int height, int32_t *out, const irc_dot_block *block, irc_index row,
                               irc_dot_input *arranged) {
  const int8_t *rows[2] = {block->rows[row], block->rows[row + height - 1]};
  const irc_index quads = block->quads, quad_bytes = block->columns * IRC_DOT_QUAD, down = block->starts_step;
  const irc_dot_input *const end = arranged + quads * height * IRC_DOT_INPUTS_PER_QUAD;
  irc_index at = 0;
  for (irc_dot_input *to = arranged; to != end; to += height * IRC_DOT_INPUTS_PER_QUAD, at += IRC_DOT_QUAD)
    irc_dot_arrange(height, to, rows, at);

  const int32_t *starts = block->starts + row * down;
  const int8_t *weights = block->weights, *const weights_end = weights + quad_bytes;
  out += row * IRC_DOT_BLOCK_COLUMNS;
  do {
    irc_dot_pair sums[2] = {{0, 0}, {0, 0}};
    IRC_DOT_UNROLL for (int r = 0; r < height; r++) {
      sums[r].left = (uint32_t)starts[r * down];
      sums[r].right = (uint32_t)starts[r * down + 1];
    }

    irc_dot_steps(height, sums, arranged, &end, quads, weights, quad_bytes);
    IRC_DOT_UNROLL for (int r = 0; r < height; r++) {
      out[r * IRC_DOT_BLOCK_COLUMNS] = (int32_t)sums[r].left;
      out[r * IRC_DOT_BLOCK_COLUMNS + 1] = (int32_t)sums[r].right;
    }
    starts += 2;
    out += 2;
  } while ((weights += 2 * IRC_DOT_QUAD) < weights_end);
}

IRC_DOT_KERNEL void irc_dot_multiply(int32_t *sums, const irc_dot_block *block) {
  irc_dot_input arranged[2 * IRC_DOT_BLOCK_QUADS * IRC_DOT_INPUTS_PER_QUAD];
  irc_index row = 0;
  for (; row + 1 < block->row_count; row += 2) irc_dot_rows(2, sums, block, row, arranged);
  if (row < block->row_count) irc_dot_rows(1, sums, block, row, arranged);
}
#endif
#endif

#endif
