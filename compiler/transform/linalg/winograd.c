// runtime/kernels/winograd.h describes the method. Here the weights are transformed, and the image is cut into bands of
// whole tiles.
#include "compiler/transform/linalg/winograd.h"

#include "compiler/dialect/arith/build.h"
#include "compiler/dialect/low/low.h"
#include "compiler/transform/linalg/blocks.h"
#include "compiler/transform/linalg/factors.h"
#include "compiler/transform/linalg/machine.h"
#include "compiler/transform/linalg/packing.h"
#include "compiler/transform/linalg/weights.h"
#include "compiler/transform/loop_building.h"

enum {
  TAPS = 3,
  LARGEST_SIDE = 6,
  LARGEST_IMAGE = 1 << 15,  // Along either side. No estimate then overflows.
  BLOCK_FILTERS = 64,       // The runtime's IRC_WINOGRAD_FILTERS.
  BAND_TILES = 48,          // Enough for a product to run near its peak, and few enough for the cache.
  POINT_CYCLES = 6,         // To transform a vector of one point, on the way in or out.
  WORTHWHILE_PERCENT = 80,  // Of the direct method's time. A smaller gain is not worth larger weights.
};

typedef struct {
  const IrcNest *nest;
  const IrcStream *image, *weights;
  size_t y, x, filter, tap_y, tap_x, channel;  // Loops.
  int64_t height, width, channels, filters;
  int64_t tile;
} Convolution;

// The reduction of three taps that moves through the image as `loop` does, or SIZE_MAX.
static size_t taps_along(const Convolution *c, size_t loop) {
  int64_t step;
  if (!irc_match_int(c->image->steps[loop], &step) || step <= 1) return SIZE_MAX;
  for (size_t i = 0; i < c->nest->reductions.count; i++) {
    size_t taps = c->nest->reductions.items[i];
    if (irc_is_int_constant(c->nest->sizes[taps], TAPS) && irc_is_int_constant(c->image->steps[taps], step))
      return taps;
  }
  return SIZE_MAX;
}

static bool find_loops(IrcContext *ctx, Convolution *c) {
  const IrcNest *nest = c->nest;
  c->y = c->x = c->filter = SIZE_MAX;
  for (size_t i = 0; i < nest->parallel.count; i++) {
    size_t loop = nest->parallel.items[i];
    if (!irc_moves_in(c->image, loop)) c->filter = loop;
    else if (taps_along(c, loop) != SIZE_MAX) c->y = c->x, c->x = loop;
  }
  if (c->y == SIZE_MAX || c->filter == SIZE_MAX || !irc_can_pack(ctx, nest, c->weights, c->filter)) return false;

  c->tap_y = taps_along(c, c->y);
  c->tap_x = taps_along(c, c->x);
  IrcLoops others = irc_loops_without(ctx, irc_loops_without(ctx, nest->reductions, c->tap_y), c->tap_x);
  if (c->tap_y == c->tap_x || others.count != 1) return false;

  c->channel = others.items[0];
  return irc_is_int_constant(c->image->steps[c->channel], 1) &&
         irc_is_int_constant(irc_output_stream(&nest->main)->steps[c->filter], 1) &&
         irc_match_int(nest->sizes[c->y], &c->height) && irc_match_int(nest->sizes[c->x], &c->width) &&
         irc_match_int(nest->sizes[c->channel], &c->channels) && irc_match_int(nest->sizes[c->filter], &c->filters) &&
         c->height && c->height < LARGEST_IMAGE && c->width && c->width < LARGEST_IMAGE && c->channels &&
         c->channels % IRC_LANES == 0 && c->filters % IRC_LANES == 0;
}

static int64_t tiles_across(const Convolution *c) { return irc_round_up(c->width, c->tile) / c->tile; }
static int64_t points_of(const Convolution *c) { return (c->tile + TAPS - 1) * (c->tile + TAPS - 1); }

// In rows of tiles. Bands are of about equal height.
static int64_t band_height(const Convolution *c) {
  int64_t rows = irc_round_up(c->height, c->tile) / c->tile;
  int64_t bands = (rows * tiles_across(c) + BAND_TILES / 2) / BAND_TILES;
  return bands > 1 ? irc_round_up(rows, bands) / bands : rows;
}

// A product of that many rows is bound by its arithmetic, or by fetching its weights.
static int64_t product_cycles(const Convolution *c, int64_t rows) {
  int64_t weights = c->channels * c->filters;
  int64_t arithmetic = weights * irc_round_up(rows, IRC_TILE_ROWS) / IRC_PRODUCTS_PER_CYCLE;
  int64_t fetching = weights * (int64_t)sizeof(float) / IRC_FAR_BYTES_PER_CYCLE;
  return arithmetic > fetching ? arithmetic : fetching;
}

static int64_t winograd_cycles(const Convolution *c) {
  int64_t tiles = band_height(c) * tiles_across(c);
  int64_t bands = irc_round_up(c->height, band_height(c) * c->tile) / (band_height(c) * c->tile);
  int64_t transforms = tiles * (c->channels + c->filters) / IRC_LANES * POINT_CYCLES;
  return bands * points_of(c) * (product_cycles(c, tiles) + transforms);
}

static bool choose_tile(Convolution *c) {
  Convolution small = *c, large = *c;
  small.tile = 2;
  large.tile = 4;
  *c = winograd_cycles(&large) < winograd_cycles(&small) ? large : small;
  return winograd_cycles(c) < product_cycles(c, c->height * c->width) * TAPS * TAPS / 100 * WORTHWHILE_PERCENT;
}

// A workspace means a small target, which has no room for the larger weights.
static bool find_convolution(IrcContext *ctx, const IrcNest *nest, Convolution *c) {
  const IrcStream *factors[2];
  if (!ctx->has_fast_floats || ctx->uses_arena || nest->corner || !irc_find_factors(nest, factors) ||
      factors[0]->memref->type->element != irc_f32_type(ctx))
    return false;

  for (size_t side = 0; side < 2; side++) {
    *c = (Convolution){nest, .image = factors[side], .weights = factors[!side]};
    if (find_loops(ctx, c)) return choose_tile(c);
  }
  return false;
}

bool irc_gains_from_winograd(IrcContext *ctx, const IrcNest *original) {
  IrcNest nest = *original;
  Convolution c;
  irc_sum_in_final_output(ctx, &nest);
  return find_convolution(ctx, &nest, &c);
}

// Three taps as a polynomial, evaluated at the runtime's points and scaled to suit its transforms.
static void spread_taps(int64_t tile, const double g[TAPS], double points[LARGEST_SIDE]) {
  double scale = tile == 2 ? 2 : -6;
  points[0] = tile == 2 ? g[0] : g[0] / 4;
  points[1] = (g[0] + g[1] + g[2]) / scale;
  points[2] = (g[0] - g[1] + g[2]) / scale;
  points[3] = (g[0] + 2 * g[1] + 4 * g[2]) / 24;
  points[4] = (g[0] - 2 * g[1] + 4 * g[2]) / 24;
  points[tile + 1] = g[2];
}

// `to` is the place of the first point, and `step` that from one point to the next, in elements.
static void transform_filter(const Convolution *c, IrcStr weights, int64_t first, char *to, int64_t step) {
  int64_t y_step = irc_estimate(c->weights->steps[c->tap_y]), x_step = irc_estimate(c->weights->steps[c->tap_x]);
  double columns[TAPS][LARGEST_SIDE];
  for (int64_t x = 0; x < TAPS; x++) {
    double taps[TAPS];
    for (int64_t y = 0; y < TAPS; y++) taps[y] = irc_read_f32(weights.data, first + y * y_step + x * x_step);
    spread_taps(c->tile, taps, columns[x]);
  }

  int64_t side = c->tile + TAPS - 1;
  for (int64_t y = 0; y < side; y++) {
    double row[LARGEST_SIDE];
    spread_taps(c->tile, (double[TAPS]){columns[0][y], columns[1][y], columns[2][y]}, row);
    for (int64_t x = 0; x < side; x++) irc_write_f32(to, (y * side + x) * step, (float)row[x]);
  }
}

static IrcValue *transformed_weights(IrcBuilder *b, const Convolution *c, IrcTable *packed) {
  IrcContext *ctx = b->ctx;
  const IrcAttr *weights = irc_constant_weights(ctx, c->weights);
  IrcValue *const *steps = c->weights->steps;
  int64_t channel_step = irc_estimate(steps[c->channel]), filter_step = irc_estimate(steps[c->filter]);

  // No other way of packing has a key that starts with a negative number.
  const IrcAttr *key = irc_packing_key(ctx, weights,
                                       IRC_INTS(-c->tile, c->channels, c->filters, channel_step, filter_step,
                                                irc_estimate(steps[c->tap_y]), irc_estimate(steps[c->tap_x])));
  IrcValue *found = irc_find_packed(b, packed, key);
  if (found) return found;

  size_t length = (size_t)(points_of(c) * c->channels * c->filters) * sizeof(float);
  char *bytes = IRC_NEW_ARRAY(&ctx->arena, char, length);
  for (int64_t left = 0; left < c->filters; left += BLOCK_FILTERS) {
    int64_t width = c->filters - left < BLOCK_FILTERS ? c->filters - left : BLOCK_FILTERS;
    for (int64_t channel = 0; channel < c->channels; channel++) {
      for (int64_t j = 0; j < width; j++) {
        int64_t at = left * points_of(c) * c->channels + channel * width + j;
        transform_filter(c, weights->bytes, channel * channel_step + (left + j) * filter_step,
                         bytes + at * (int64_t)sizeof(float), c->channels * width);
      }
    }
  }
  return irc_add_packed(b, packed, key, weights->type->element, irc_str_n(bytes, length));
}

// Threads that outnumber the bands share the filters too, though each then transforms the same inputs.
static IrcValue *filters_in_block(IrcBuilder *b, const Convolution *c, int64_t bands) {
  IrcValue *all = c->nest->sizes[c->filter];
  if (bands % 2 == 0 || c->filters / 2 < BLOCK_FILTERS) return all;

  IrcValue *shares = irc_count_shares(b, 2);
  IrcValue *is_alone = irc_arith_cmpi(b, shares, irc_const_index(b, 1), IRC_CMPI_EQ);
  return irc_arith_select(b, is_alone, all, irc_const_index(b, irc_round_up(c->filters / 2, BLOCK_FILTERS)));
}

static void multiply_band(IrcBuilder b, const Convolution *c, IrcProductBlock block, IrcValue *weights,
                          IrcValue *scratch) {
  const IrcNest *nest = c->nest;
  const IrcStream *output = irc_output_stream(&nest->main);
  IrcValue *start = irc_start_block(b, nest, block, true);
  IrcValue *out = irc_stream_address(&b, nest, output, block.origin);
  IrcValue *in = irc_stream_address(&b, nest, c->image, block.origin);
  if (block.origin[c->filter])
    weights = irc_low_element(&b, weights,
                              IRC_VALUES(block.origin[c->filter], irc_const_index(&b, points_of(c) * c->channels)));

  IrcValue *tile = irc_const_index(&b, c->tile), *accumulates = irc_const_int(&b, irc_i1_type(b.ctx), !start);
  if (!start) start = irc_const_float(&b, irc_f32_type(b.ctx), 0);
  irc_call_with_record(
      &b, "irc_winograd_f32", IRC_VALUES(out, in, weights, scratch, start), "irc_winograd_shape",
      IRC_LIST_OF(IrcMembers, IrcMember, {"tile", IRC_VALUES(tile)}, {"height", IRC_VALUES(block.lengths[c->y])},
                  {"width", IRC_VALUES(block.lengths[c->x])}, {"channels", IRC_VALUES(nest->sizes[c->channel])},
                  {"filters", IRC_VALUES(block.lengths[c->filter])},
                  {"in_steps", IRC_VALUES(c->image->steps[c->y], c->image->steps[c->x])},
                  {"out_steps", IRC_VALUES(output->steps[c->y], output->steps[c->x])},
                  {"accumulates", IRC_VALUES(accumulates)}));
  irc_finish_block(b, nest, block);
}

bool irc_schedule_winograd(IrcBuilder *outside, IrcBuilder *kernel, const IrcNest *original, IrcTable *packed) {
  IrcContext *ctx = kernel->ctx;
  IrcNest nest = *original;
  Convolution c;
  irc_sum_in_final_output(ctx, &nest);
  if (!find_convolution(ctx, &nest, &c)) return false;

  IrcLoops batches = irc_loops_without(ctx, irc_loops_without(ctx, nest.parallel, c.y), c.x);
  batches = irc_loops_without(ctx, batches, c.filter);
  int64_t band = band_height(&c) * c.tile,
          bands = irc_estimate_trips(&nest, batches) * (irc_round_up(c.height, band) / band);

  IrcValue *weights = transformed_weights(outside, &c, packed);
  irc_set_name(weights, irc_str("weights"));
  int64_t room = band_height(&c) * tiles_across(&c) * points_of(&c) * (c.channels + BLOCK_FILTERS);
  int64_t shares = irc_most_shares(ctx, bands % 2 ? 2 * bands : bands, room * (int64_t)sizeof(float));
  IrcValue *scratch = irc_kernel_scratch(outside, irc_f32_type(ctx), shares * room);

  IrcBuilder b = *kernel;
  IrcPoint tiles = irc_origin_point(ctx, &nest);
  tiles[c.y] = irc_const_index(&b, band);
  tiles[c.x] = nest.sizes[c.x];
  tiles[c.filter] = filters_in_block(&b, &c, bands);
  IRC_PUSH_ALL(&ctx->scratch, &batches, IRC_LIST_OF(IrcLoops, size_t, c.y, c.x, c.filter));
  nest.parallel = batches;

  IrcValue *share, *number = irc_enter_shared_loop(&b, irc_count_blocks(&b, &nest, batches, tiles), shares, &share);
  IrcProductBlock block = irc_find_block(&b, &nest, batches, tiles, number);
  multiply_band(b, &c, block, weights, irc_low_element(&b, scratch, IRC_VALUES(share, irc_const_index(&b, room))));
  return true;
}
