/* A 3x3 convolution by Winograd's minimal filtering, with the channels innermost. Each square tile of the output, of
 * side 2 or 4, comes from a square of the input that is two larger. Once that square and the weights are transformed,
 * each of its 16 or 36 points is a matrix product over the channels: 2.25 or 4 times fewer multiplications, but other
 * roundings. Provides: irc_winograd_ */
#ifndef IRC_RT_WINOGRAD_H
#define IRC_RT_WINOGRAD_H

#include "runtime/kernels/contract.h"

/* The weights are transformed and packed: by block of filters, then by point, by channel, and by filter. */
#define IRC_WINOGRAD_FILTERS 64

/* `channels` and `filters` are multiples of 16. The steps are in elements, along y and x. */
typedef struct {
  irc_index tile, height, width, channels, filters;
  irc_index in_steps[2], out_steps[2];
  bool accumulates;
} irc_winograd_shape;

typedef float irc_winograd_vector IRC_SIMD_FLOAT_VECTOR;
#define IRC_WINOGRAD_LANES ((irc_index)(sizeof(irc_winograd_vector) / sizeof(float)))

/* The transforms along one axis, at the points 0, 1, -1 and infinity, and for the larger tile 2 and -2 as well. */
#define IRC_WINOGRAD_SPREAD_2(to, d) \
  to(0) = d[0] - d[2]; \
  to(1) = d[1] + d[2]; \
  to(2) = d[2] - d[1]; \
  to(3) = d[1] - d[3];
#define IRC_WINOGRAD_GATHER_2(to, m) \
  to(0) = m[0] + m[1] + m[2]; \
  to(1) = m[1] - m[2] - m[3];

#define IRC_WINOGRAD_SPREAD_4(to, d) \
  const irc_winograd_vector even_1 = d[4] - 4.0f * d[2], odd_1 = d[3] - 4.0f * d[1]; \
  const irc_winograd_vector even_2 = d[4] - d[2], odd_2 = d[3] - d[1]; \
  to(0) = 4.0f * d[0] - 5.0f * d[2] + d[4]; \
  to(1) = even_1 + odd_1; \
  to(2) = even_1 - odd_1; \
  to(3) = even_2 + 2.0f * odd_2; \
  to(4) = even_2 - 2.0f * odd_2; \
  to(5) = 4.0f * d[1] - 5.0f * d[3] + d[5];
#define IRC_WINOGRAD_GATHER_4(to, m) \
  const irc_winograd_vector even_1 = m[1] + m[2], odd_1 = m[1] - m[2], even_2 = m[3] + m[4], odd_2 = m[3] - m[4]; \
  to(0) = m[0] + even_1 + even_2; \
  to(1) = odd_1 + 2.0f * odd_2; \
  to(2) = even_1 + 4.0f * even_2; \
  to(3) = odd_1 + 8.0f * odd_2 + m[5];

/* A square is transformed down its columns, and then along its rows. */
#define IRC_WINOGRAD_IN_COLUMN(y) half[y][x]
#define IRC_WINOGRAD_IN_ROW(x) row[x]

#define IRC_WINOGRAD_DEFINE(TILE) \
  /* One square, of which `height` by `width` exists. The rest repeats its edge, and reaches no output that is kept. \
   */ \
  IRC_SIMD_FUNCTION IRC_INLINE void irc_winograd_spread_##TILE(float *points, const float *in, irc_index height, \
                                                               irc_index width, const irc_winograd_shape *shape) { \
    enum { SIDE = (TILE) + 2 }; \
    const irc_index channels = shape->channels; \
    irc_index rows[SIDE], columns[SIDE]; \
    for (irc_index i = 0; i < SIDE; i++) { \
      rows[i] = (i < height ? i : height - 1) * shape->in_steps[0]; \
      columns[i] = (i < width ? i : width - 1) * shape->in_steps[1]; \
    } \
\
    for (irc_index c = 0; c < channels; c += IRC_WINOGRAD_LANES) { \
      irc_winograd_vector half[SIDE][SIDE], column[SIDE], row[SIDE]; \
      IRC_SIMD_UNROLL for (int x = 0; x < SIDE; x++) { \
        IRC_SIMD_UNROLL for (int y = 0; y < SIDE; y++) \
            memcpy(&column[y], in + rows[y] + columns[x] + c, sizeof *column); \
        IRC_WINOGRAD_SPREAD_##TILE(IRC_WINOGRAD_IN_COLUMN, column) \
      } \
      IRC_SIMD_UNROLL for (int y = 0; y < SIDE; y++) { \
        IRC_WINOGRAD_SPREAD_##TILE(IRC_WINOGRAD_IN_ROW, half[y]) IRC_SIMD_UNROLL for (int x = 0; x < SIDE; x++) \
            memcpy(points + (y * SIDE + x) * channels + c, &row[x], sizeof *row); \
      } \
    } \
  } \
\
  /* One tile for `filters` filters, of which `height` by `width` is kept. */ \
  IRC_SIMD_FUNCTION IRC_INLINE void irc_winograd_gather_##TILE(float *out, const float *points, float start, \
                                                               irc_index height, irc_index width, irc_index filters, \
                                                               const irc_winograd_shape *shape) { \
    enum { SIDE = (TILE) + 2 }; \
    const irc_index y_step = shape->out_steps[0], x_step = shape->out_steps[1]; \
    const bool accumulates = shape->accumulates; \
    for (irc_index f = 0; f < filters; f += IRC_WINOGRAD_LANES) { \
      irc_winograd_vector half[TILE][SIDE], column[SIDE], row[TILE], old; \
      IRC_SIMD_UNROLL for (int x = 0; x < SIDE; x++) { \
        IRC_SIMD_UNROLL for (int y = 0; y < SIDE; y++) \
            memcpy(&column[y], points + (y * SIDE + x) * IRC_WINOGRAD_FILTERS + f, sizeof *column); \
        IRC_WINOGRAD_GATHER_##TILE(IRC_WINOGRAD_IN_COLUMN, column) \
      } \
      IRC_SIMD_UNROLL for (int y = 0; y < (TILE); y++) { \
        IRC_WINOGRAD_GATHER_##TILE(IRC_WINOGRAD_IN_ROW, half[y]) IRC_SIMD_UNROLL for (int x = 0; x < (TILE); x++) { \
          if (y >= height || x >= width) continue; \
          float *const to = out + y * y_step + x * x_step + f; \
          if (accumulates) memcpy(&old, to, sizeof old), row[x] += old; \
          else row[x] += start; \
          memcpy(to, &row[x], sizeof *row); \
        } \
      } \
    } \
  }

IRC_WINOGRAD_DEFINE(2)
IRC_WINOGRAD_DEFINE(4)

/* `scratch` has room for `channels + IRC_WINOGRAD_FILTERS` numbers at each point of each tile.
 * Unless the shape accumulates, `out` is taken to hold `start`, and is not read. */
IRC_SIMD_FUNCTION IRC_INLINE void irc_winograd_f32(float *out, const float *in, const float *weights, float *scratch,
                                                   float start, const irc_winograd_shape *shape) {
  const irc_index tile = shape->tile, height = shape->height, width = shape->width, channels = shape->channels;
  const irc_index points = (tile + 2) * (tile + 2), tiles = ((height + tile - 1) / tile) * ((width + tile - 1) / tile);
  float *const inputs = scratch, *const sums = scratch + tiles * points * channels;

  float *next = inputs;
  for (irc_index y = 0; y < height; y += tile) {
    for (irc_index x = 0; x < width; x += tile, next += points * channels) {
      const float *corner = in + y * shape->in_steps[0] + x * shape->in_steps[1];
      (tile == 2 ? irc_winograd_spread_2 : irc_winograd_spread_4)(next, corner, height + 2 - y, width + 2 - x, shape);
    }
  }

  /* For each point, a row is a tile, and the depth is the channels. C++17 has no designated initialisers. */
  irc_contract_shape product;
  memset(&product, 0, sizeof product);
  product.b_column = product.c_column = 1;
  product.rows[0] = 1;
  product.rows[1] = tiles;
  product.a_rows[1] = points * channels;
  product.c_rows[1] = points * IRC_WINOGRAD_FILTERS;
  product.depth[0] = product.depth[1] = 1;
  product.depth[2] = channels;
  product.a_depth[2] = 1;
  product.is_packed = true;

  for (irc_index left = 0; left < shape->filters; left += IRC_WINOGRAD_FILTERS) {
    const irc_index filters =
        shape->filters - left < IRC_WINOGRAD_FILTERS ? shape->filters - left : IRC_WINOGRAD_FILTERS;
    product.columns = product.b_depth[2] = filters;
    for (irc_index point = 0; point < points; point++, weights += channels * filters)
      irc_contract_f32(sums + point * IRC_WINOGRAD_FILTERS, inputs + point * channels, weights, 0, &product);

    next = sums;
    for (irc_index y = 0; y < height; y += tile) {
      for (irc_index x = 0; x < width; x += tile, next += points * IRC_WINOGRAD_FILTERS) {
        float *corner = out + y * shape->out_steps[0] + x * shape->out_steps[1] + left;
        (tile == 2 ? irc_winograd_gather_2 : irc_winograd_gather_4)(corner, next, start, height - y, width - x, filters,
                                                                    shape);
      }
    }
  }
}

#endif
