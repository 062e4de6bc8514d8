/* A layer of an int8 network: a convolution of an image [batch, y, x, channel], requantised to bytes. A dense layer
 * is one whose images have a single pixel. A pool of maxima is a layer too.
 *
 * The output is made in blocks of a few pixels and channels, whose sums never leave the stack. Padding is never stored.
 * A call makes a range of the output's rows, counted through the batch. Layers can therefore take turns, and keep
 * between them only a *ring* of the latest rows, in which row y is at `y % rows`.
 * Stack: 2816 16384
 * Provides: irc_int8_ */
#ifndef IRC_RT_INT8_H
#define IRC_RT_INT8_H

#include "runtime/kernels/depthwise.h"
#include "runtime/kernels/dot.h"
#include "runtime/kernels/requantize.h"

/* The products that are worth threads. An enum could not hold it where int has 16 bits. */
#define IRC_INT8_THREADED (INT32_C(1) << 20)

enum {
  IRC_INT8_PIXELS = IRC_DOT_BLOCK_ROWS,
  IRC_INT8_DEPTH = IRC_DOT_BLOCK_QUADS * IRC_DOT_QUAD /* The bytes of each pixel's window that are gathered at once. */
};

typedef struct {
  irc_int8_layer layer;
  const int8_t *weights;
  const int32_t *tables;
  const int8_t *input;
  irc_index first_row;
  int8_t *output; /* That row of it. */
} irc_int8_call;

IRC_INLINE void irc_int8_begin(irc_int8_call *call, const void *description, const void *weights, const void *tables,
                               const void *input, irc_index first_row, void *output) {
  const irc_int8_layer *layer = &call->layer;
  memcpy(&call->layer, description, sizeof call->layer);
  call->weights = (const int8_t *)weights;
  call->tables = (const int32_t *)tables;
  call->input = (const int8_t *)input;
  call->first_row = first_row;

  const irc_index stored_row = layer->output_ring ? first_row % layer->output_ring : first_row;
  call->output = (int8_t *)output + stored_row * layer->x.outputs * layer->output_channels;
}

IRC_DOT_PART const int32_t *irc_int8_table(const irc_int8_call *call, int table, irc_index channel) {
  return call->tables + table * call->layer.output_channels + channel;
}

IRC_DOT_PART const int8_t *irc_int8_image(const irc_int8_call *call, irc_index batch) {
  return call->input + batch * call->layer.y.inputs * call->layer.x.inputs * call->layer.input_channels;
}

/* Where row `y` starts in an image, or -1 if it is padding. */
IRC_DOT_PART int32_t irc_int8_row_offset(const irc_int8_layer *layer, int32_t y) {
  if (y < 0 || y >= layer->y.inputs) return -1;
  return (layer->input_ring ? y % layer->input_ring : y) * layer->x.inputs * layer->input_channels;
}

/* `pixel` counts from the call's first. */
IRC_DOT_PART void irc_int8_store(const irc_int8_call *call, const int32_t *sums, irc_index pixel, irc_index pixels,
                                 irc_index channel, irc_index channels) {
  const irc_index step = call->layer.output_channels;
  const irc_requantize_block block = {sums,
                                      pixels,
                                      channels,
                                      irc_int8_table(call, IRC_INT8_MULTIPLIERS, channel),
                                      irc_int8_table(call, IRC_INT8_SHIFTS, channel),
                                      call->output + pixel * step + channel,
                                      step};
  irc_requantize(&block, &call->layer.rounding);
}

/* Convolutions. The depth of the product goes through a window by y, x and channel. */

typedef struct {
  const int8_t *image;
  int32_t top, left; /* May be in the padding. */
} irc_int8_window;

IRC_DOT_PART void irc_int8_find_windows(const irc_int8_call *call, irc_int8_window *windows, irc_index pixel,
                                        irc_index pixels) {
  const irc_int8_layer *layer = &call->layer;
  const irc_index row = call->first_row + pixel / layer->x.outputs;
  irc_index batch = row / layer->y.outputs;
  int32_t y = (int32_t)(row % layer->y.outputs), x = (int32_t)(pixel % layer->x.outputs);

  for (irc_index i = 0; i < pixels; i++) {
    windows[i].image = irc_int8_image(call, batch);
    windows[i].top = y * layer->y.stride - layer->y.padding;
    windows[i].left = x * layer->x.stride - layer->x.padding;
    if (++x < layer->x.outputs) continue;
    x = 0;
    if (++y < layer->y.outputs) continue;
    y = 0;
    batch++;
  }
}

/* Gives `length` bytes of a window, from `first` on, and whatever fills their last quad. They are read in place if they
 * lie together, and otherwise copied to `patch`, with the zero point for padding. */
IRC_INLINE const int8_t *irc_int8_gather(const irc_int8_layer *layer, const irc_int8_window *window, int32_t first,
                                         int32_t length, int8_t *patch) {
  /* A run is the taps that lie side by side in the image. */
  const int32_t run_taps = layer->x.dilation == 1 ? layer->x.taps : 1, run_bytes = run_taps * layer->input_channels;
  const int32_t row_bytes = layer->x.inputs * layer->input_channels,
                filled = (length + 3) / IRC_DOT_QUAD * IRC_DOT_QUAD;
  int32_t tap_y = 0, tap_x = 0, within = first;
  if (first >= run_bytes) {
    tap_y = first / run_bytes * run_taps / layer->x.taps;
    tap_x = first / run_bytes * run_taps % layer->x.taps;
    within = first % run_bytes;
  }

  for (int32_t done = 0; done < length; within = 0) {
    const int32_t row = irc_int8_row_offset(layer, window->top + tap_y * layer->y.dilation);
    const int32_t start = (window->left + tap_x * layer->x.dilation) * layer->input_channels + within;
    const int32_t count = (int32_t)irc_dot_min(run_bytes - within, length - done);

    if (row >= 0 && start >= 0 && start + count <= row_bytes) {
      if (count == length && start + filled <= row_bytes) return window->image + row + start;
      memcpy(patch + done, window->image + row + start, (size_t)count);
    } else {
      const int32_t from = start < 0 ? 0 : start, to = (int32_t)irc_dot_min(start + count, row_bytes);
      memset(patch + done, layer->zero_point, (size_t)count);
      if (row >= 0 && from < to) memcpy(patch + done + (from - start), window->image + row + from, (size_t)(to - from));
    }

    done += count;
    if ((tap_x += run_taps) < layer->x.taps) continue;
    tap_x = 0;
    tap_y++;
  }

  for (int32_t i = length; i < filled; i++) patch[i] = 0;
  return patch;
}

IRC_DOT_KERNEL void irc_int8_convolve_block(const irc_int8_call *call, irc_index pixel, irc_index pixels,
                                            irc_index channel) {
  const irc_int8_layer *layer = &call->layer;
  const int32_t depth = layer->y.taps * layer->x.taps * layer->input_channels;
  const irc_index channels = irc_dot_min(layer->output_channels - channel, IRC_DOT_BLOCK_COLUMNS);
  irc_int8_window windows[IRC_INT8_PIXELS];
  irc_int8_find_windows(call, windows, pixel, pixels);

  int32_t sums[IRC_INT8_PIXELS * IRC_DOT_BLOCK_COLUMNS] IRC_ALIGNED(IRC_DOT_ALIGNMENT);
  int8_t patches[IRC_INT8_PIXELS][IRC_INT8_DEPTH] IRC_ALIGNED(IRC_DOT_ALIGNMENT);
  const int8_t *rows[IRC_INT8_PIXELS], *weights = call->weights + channel * ((depth + 3) / IRC_DOT_QUAD * IRC_DOT_QUAD);
  irc_dot_block block = {rows, pixels, channels, 0, weights, irc_int8_table(call, IRC_INT8_BIAS, channel), 0};

#if IRC_DOT_UNSIGNED
  /* Flipping adds 128 to each input. */
  irc_dot_words starts[IRC_DOT_BLOCK_COLUMNS / IRC_DOT_LANES];
  for (irc_index c = 0; c < channels; c += IRC_DOT_LANES) {
    irc_dot_words bias, weight_sums;
    memcpy(&bias, block.starts + c, sizeof bias);
    memcpy(&weight_sums, irc_int8_table(call, IRC_INT8_WEIGHT_SUMS, channel + c), sizeof weight_sums);
    starts[c / IRC_DOT_LANES] = bias - weight_sums * 128;
  }
  block.starts = (const int32_t *)starts;
#endif

  for (int32_t first = 0; first < depth; first += IRC_INT8_DEPTH) {
    const int32_t length = (int32_t)irc_dot_min(depth - first, IRC_INT8_DEPTH);
    block.quads = (length + 3) / IRC_DOT_QUAD;
    for (irc_index i = 0; i < pixels; i++) {
      rows[i] = irc_int8_gather(layer, &windows[i], first, length, patches[i]);
      if (!IRC_DOT_UNSIGNED) continue;
      irc_dot_copy(patches[i], rows[i], block.quads, IRC_DOT_FLIP);
      rows[i] = patches[i];
    }
    irc_dot_continue(sums, &block);
  }
  irc_int8_store(call, sums, pixel, pixels, channel, channels);
}

/* The weights are the blocks of dot_block.h, one after another. */
IRC_DOT_KERNEL void irc_int8_convolve(const void *description, const void *input, irc_index first_row,
                                      irc_index row_count, const void *weights, const void *tables, void *output) {
  irc_int8_call call;
  irc_int8_begin(&call, description, weights, tables, input, first_row, output);
  const irc_int8_layer *layer = &call.layer;
  const irc_index pixels = row_count * layer->x.outputs, down = (pixels + IRC_INT8_PIXELS - 1) / IRC_INT8_PIXELS;
  const irc_index blocks = down * ((layer->output_channels + IRC_DOT_BLOCK_COLUMNS - 1) / IRC_DOT_BLOCK_COLUMNS);

  /* Blocks that share their weights come together. */
  irc_index block;
#ifdef _OPENMP
  const int32_t depth = layer->y.taps * layer->x.taps * layer->input_channels;
#pragma omp parallel for if (pixels >= IRC_INT8_THREADED / depth / layer->output_channels && blocks > 1)
#endif
  for (block = 0; block < blocks; block++) {
    const irc_index pixel = block % down * IRC_INT8_PIXELS;
    irc_int8_convolve_block(&call, pixel, irc_dot_min(pixels - pixel, IRC_INT8_PIXELS),
                            block / down * IRC_DOT_BLOCK_COLUMNS);
  }
}

/* Windows whose channels stay apart. They are walked by lists of taps, as depthwise.h has them. */

/* The taps of one window that are inside the image, along one axis. */
typedef struct {
  int32_t first, end;
} irc_int8_span;

IRC_DOT_PART irc_int8_span irc_int8_inside(const irc_int8_axis *axis, int32_t output) {
  const int32_t start = output * axis->stride - axis->padding;
  irc_int8_span span = {0, axis->taps};
  while (span.first < span.end && start + span.first * axis->dilation < 0) span.first++;
  while (span.first < span.end && start + (span.end - 1) * axis->dilation >= axis->inputs) span.end--;
  return span;
}

/* Lists the taps for row `y` of the output. Their inputs count from the column of the first. */
IRC_DOT_PART void irc_int8_list_taps(const irc_int8_layer *layer, int32_t y, irc_int8_span across, int32_t *taps) {
  const int32_t channels = layer->input_channels, step = layer->x.dilation * channels;
  for (int32_t tap_y = 0; tap_y < layer->y.taps; tap_y++) {
    int32_t input = irc_int8_row_offset(layer, y * layer->y.stride - layer->y.padding + tap_y * layer->y.dilation);
    int32_t weight = (tap_y * layer->x.taps + across.first) * channels;
    for (int32_t left = input < 0 ? 0 : across.end - across.first; left; left--, input += step, weight += channels) {
      *taps++ = input;
      *taps++ = weight;
    }
  }
  *taps = -1;
}

/* A window on its way along one row of the output. */
typedef struct {
  const int8_t *image;
  int32_t y;
  irc_int8_span inside; /* What `taps` is the list for. */
  int32_t taps[(IRC_INT8_MOST_TAPS + 1) * IRC_DEPTHWISE_TAP];
} irc_int8_sweep;

/* `row` counts from the call's first. */
IRC_DOT_PART void irc_int8_begin_sweep(irc_int8_sweep *sweep, const irc_int8_call *call, irc_index row) {
  sweep->image = irc_int8_image(call, (call->first_row + row) / call->layer.y.outputs);
  sweep->y = (int32_t)((call->first_row + row) % call->layer.y.outputs);
  sweep->inside.first = sweep->inside.end = 0;
  sweep->taps[0] = -1;
}

/* Gives the column of the input that the taps then count from. */
IRC_DOT_PART int32_t irc_int8_move_to(irc_int8_sweep *sweep, const irc_int8_layer *layer, int32_t x) {
  const irc_int8_span inside = irc_int8_inside(&layer->x, x);
  if (inside.first != sweep->inside.first || inside.end != sweep->inside.end)
    irc_int8_list_taps(layer, sweep->y, inside, sweep->taps);
  sweep->inside = inside;
  return inside.first < inside.end ? x * layer->x.stride - layer->x.padding + inside.first * layer->x.dilation : 0;
}

IRC_DOT_PART void irc_int8_each_row(const irc_int8_call *call, irc_index row_count,
                                    void (*make)(const irc_int8_call *call, irc_index row)) {
  irc_index row;
#ifdef _OPENMP
  /* An output takes as long as this many of a convolution's products. */
  enum { COST = 64 };
  const int32_t row_bytes = call->layer.x.outputs * call->layer.output_channels;
#pragma omp parallel for if (row_count >= IRC_INT8_THREADED / COST / row_bytes && row_count > 1)
#endif
  for (row = 0; row < row_count; row++) make(call, row);
}

/* Depthwise convolutions. */

IRC_DOT_KERNEL void irc_int8_depthwise_sum(int32_t *sums, const irc_depthwise_block *block) {
  irc_depthwise_sum(false, sums, block);
}

/* A block is neighbouring pixels whose windows are whole, or else one pixel. */
IRC_DOT_KERNEL void irc_int8_depthwise_row(const irc_int8_call *call, irc_index row) {
  const irc_int8_layer *layer = &call->layer;
  const int32_t channels = layer->input_channels;
  const int32_t last_whole = layer->x.inputs - 1 - (layer->x.taps - 1) * layer->x.dilation;
  irc_int8_sweep sweep;
  irc_int8_begin_sweep(&sweep, call, row);

  int32_t sums[IRC_INT8_PIXELS * IRC_DOT_BLOCK_COLUMNS] IRC_ALIGNED(IRC_DOT_ALIGNMENT);
  const int8_t *rows[IRC_INT8_PIXELS];
  irc_depthwise_block block = {rows, 0, 0, sweep.taps, NULL, NULL, layer->zero_point};

  for (int32_t x = 0; x < layer->x.outputs; x += (int32_t)block.row_count) {
    int32_t left = irc_int8_move_to(&sweep, layer, x);
    const bool is_whole = sweep.inside.end - sweep.inside.first == layer->x.taps;
    const irc_index most = is_whole ? irc_dot_min(layer->x.outputs - x, IRC_INT8_PIXELS) : 1;
    block.row_count = 0;
    do rows[block.row_count++] = sweep.image + left * channels;
    while (block.row_count < most && (left += layer->x.stride) <= last_whole);

    for (irc_index channel = 0;; channel += IRC_DOT_BLOCK_COLUMNS) {
      block.columns = irc_dot_min(channels - channel, IRC_DOT_BLOCK_COLUMNS);
      block.weights = call->weights + channel;
      block.starts = irc_int8_table(call, IRC_INT8_BIAS, channel);
      irc_int8_depthwise_sum(sums, &block);
      irc_int8_store(call, sums, row * layer->x.outputs + x, block.row_count, channel, block.columns);

      if (channel + block.columns == channels) break;
      for (irc_index i = 0; i < block.row_count; i++) rows[i] += IRC_DOT_BLOCK_COLUMNS;
    }
  }
}

/* The weights are [y, x, channel]. */
IRC_DOT_KERNEL void irc_int8_depthwise(const void *description, const void *input, irc_index first_row,
                                       irc_index row_count, const void *weights, const void *tables, void *output) {
  irc_int8_call call;
  irc_int8_begin(&call, description, weights, tables, input, first_row, output);
  irc_int8_each_row(&call, row_count, irc_int8_depthwise_row);
}

/* Pools. */

/* The greatest input of each channel, among the taps. */
IRC_DOT_KERNEL void irc_int8_maxima(int8_t *out, const int8_t *inputs, const int32_t *taps, irc_index channels) {
  irc_index c = 0;
#if IRC_INTS_LANES
  typedef int8_t bytes __attribute__((vector_size(16)));
  for (; c + (irc_index)sizeof(bytes) <= channels; c += (irc_index)sizeof(bytes)) {
    bytes most = {0}, x;
    most += INT8_MIN;
    for (const int32_t *tap = taps; *tap >= 0; tap += IRC_DEPTHWISE_TAP) {
      memcpy(&x, inputs + tap[IRC_DEPTHWISE_INPUT] + c, sizeof x);
      most ^= (most ^ x) & (bytes)(x > most);
    }
    memcpy(out + c, &most, sizeof most);
  }
#endif
#if IRC_DOT_DSP
  for (; c + IRC_DOT_QUAD <= channels; c += IRC_DOT_QUAD) {
    uint32_t most = (uint8_t)INT8_MIN * 0x01010101u, difference;
    for (const int32_t *tap = taps; *tap >= 0; tap += IRC_DEPTHWISE_TAP)
      __asm__("ssub8 %1, %0, %2\n\tsel %0, %0, %2"
              : "+r"(most), "=&r"(difference)
              : "r"(irc_dot_load_quad(inputs + tap[IRC_DEPTHWISE_INPUT] + c))
              : "cc");
    memcpy(out + c, &most, sizeof most);
  }
#endif
  for (; c < channels; c++) {
    int8_t most = INT8_MIN;
    for (const int32_t *tap = taps; *tap >= 0; tap += IRC_DEPTHWISE_TAP)
      if (inputs[tap[IRC_DEPTHWISE_INPUT] + c] > most) most = inputs[tap[IRC_DEPTHWISE_INPUT] + c];
    out[c] = most;
  }
}

IRC_DOT_KERNEL void irc_int8_max_pool_row(const irc_int8_call *call, irc_index row) {
  const irc_int8_layer *layer = &call->layer;
  irc_int8_sweep sweep;
  irc_int8_begin_sweep(&sweep, call, row);

  for (int32_t x = 0; x < layer->x.outputs; x++) {
    const int8_t *inputs = sweep.image + irc_int8_move_to(&sweep, layer, x) * layer->input_channels;
    int8_t *out = call->output + (row * layer->x.outputs + x) * layer->input_channels;
    irc_int8_maxima(out, inputs, sweep.taps, layer->input_channels);
  }
}

IRC_DOT_KERNEL void irc_int8_max_pool(const void *description, const void *input, irc_index first_row,
                                      irc_index row_count, void *output) {
  irc_int8_call call;
  irc_int8_begin(&call, description, NULL, NULL, input, first_row, output);
  irc_int8_each_row(&call, row_count, irc_int8_max_pool_row);
}

#endif
