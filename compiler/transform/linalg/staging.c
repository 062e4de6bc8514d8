#include "compiler/transform/linalg/staging.h"

#include "compiler/analysis/alias.h"
#include "compiler/dialect/arith/build.h"
#include "compiler/dialect/low/low.h"
#include "compiler/ir/dense.h"
#include "compiler/transform/linalg/packing.h"
#include "compiler/transform/linalg/schedule.h"
#include "compiler/transform/loop_building.h"

enum {
  STAGED_DEPTH = 64,  // How much of each row is transposed at a time.
  NIBBLE_BITS = 4,
  LARGEST_WINDOW = 256,
};

// For irc_read_ahead(). A longer row's prefetches would come in a burst, and a shorter run gains nothing from them.
enum { SHORTEST_ROW_BYTES = 128, LONGEST_ROW_BYTES = 4 << 10, SHORTEST_RUN_BYTES = 64 << 10 };

void irc_transpose_words(IrcBuilder *b, IrcValue *to, IrcValue *to_step, IrcValue *from, IrcValue *from_step,
                         IrcValue *rows, IrcValue *columns) {
  const char *function = irc_pointee(to->type)->width == 32 ? "irc_transpose_32" : "irc_transpose_64";
  irc_call_runtime(b, function, IRC_VALUES(to, to_step, from, from_step, rows, columns), NULL);
}

IrcValue *irc_enter_strip(IrcBuilder *b, const IrcNest *nest, IrcPoint point, IrcStrip strip) {
  IrcValue *lane = point[irc_spare_loop(nest, IRC_ACROSS_LANES)] = irc_enter_lanes(b, strip.length);
  point[strip.loop] = strip.start ? irc_add_indices(b, strip.start, lane) : lane;
  return lane;
}

void irc_enter_transposed_rows(IrcBuilder *b, IrcNest *nest, IrcPoint point, IrcStrip strip) {
  size_t depth = IRC_LAST(nest->reductions);
  size_t along = irc_spare_loop(nest, IRC_ALONG_ROWS), across = irc_spare_loop(nest, IRC_ACROSS_LANES);
  IrcValue *zero = irc_const_index(b, 0), *one = irc_const_index(b, 1), *width = irc_const_index(b, IRC_SQUARE);
  IrcValue *start = point[depth] = irc_enter_loop(b, NULL, nest->sizes[depth], STAGED_DEPTH);
  IrcValue *length = irc_tile_length(b, start, irc_const_index(b, STAGED_DEPTH), nest->sizes[depth]);

  irc_own_streams(b->ctx, nest, &nest->main);
  for (IrcStream *input = nest->main.streams; input < irc_output_stream(&nest->main); input++) {
    if (irc_fits_lanes(input, strip.loop)) continue;
    IrcValue *staged = irc_low_local(b, (int64_t)STAGED_DEPTH * IRC_SQUARE, input->pointer->type);
    irc_set_name(staged, irc_str("staged"));
    IrcValue *rows = irc_stream_address(b, nest, input, point);
    irc_transpose_words(b, staged, width, rows, input->steps[strip.loop], strip.length, length);

    input->pointer = staged;
    for (size_t i = 0; i < nest->loop_count; i++) input->steps[i] = i == along ? width : i == across ? one : zero;
  }

  point[along] = irc_enter_lanes(b, length);
  point[depth] = irc_add_indices(b, start, point[along]);
}

static bool has_nibbles(const IrcStream *stream) {
  return irc_is_signless(stream->memref->type->element) && stream->memref->type->element->width == NIBBLE_BITS;
}

IrcValue **irc_pack_inputs(IrcBuilder *b, const IrcNest *nest, size_t loop, int64_t width, IrcTable *packed) {
  IrcValue **copies = IRC_NEW_ARRAY(&b->ctx->scratch, IrcValue *, nest->main.generic->operand_count);
  for (const IrcStream *input = nest->main.streams; input < irc_output_stream(&nest->main); input++)
    if (irc_can_pack(b->ctx, nest, input, loop))
      copies[input - nest->main.streams] = irc_pack_columns(
          b, nest, input, (IrcPacking){loop, width, has_nibbles(input) ? width : 1, has_nibbles(input)}, packed);
  return copies;
}

void irc_read_packed_inputs(IrcBuilder *b, IrcNest *nest, IrcPoint point, IrcStrip strip, IrcValue **copies) {
  size_t block = irc_spare_loop(nest, IRC_ALONG_ROWS), across = irc_spare_loop(nest, IRC_ACROSS_LANES);
  point[block] = strip.start;

  irc_own_streams(b->ctx, nest, &nest->main);
  for (size_t i = 0; i < nest->main.generic->operand_count; i++) {
    if (!copies[i]) continue;
    IrcStream *input = &nest->main.streams[i];
    input->pointer = copies[i];
    input->paired_width = has_nibbles(input) ? strip.width : 0;
    input->steps[block] =
        irc_set_packed_steps(b, nest, input, has_nibbles(input) ? irc_const_index(b, strip.width) : strip.length);
    input->steps[across] = irc_const_index(b, 1);
    input->steps[strip.loop] = irc_const_index(b, 0);
  }
}

// 0 if the input is not worth prefetching.
static int64_t streamed_row_bytes(const IrcNest *nest, const IrcStream *input, size_t walk, size_t along) {
  int64_t length;
  if (!input->memref || !irc_has_static_shape(input->memref->type) || !irc_match_int(nest->sizes[along], &length))
    return 0;
  if (!irc_is_int_constant(input->steps[along], 1) || !irc_is_int_constant(input->steps[walk], length)) return 0;

  int64_t size = (int64_t)irc_element_bytes(input->memref->type->element);
  bool is_far = irc_element_count(input->memref->type) > IRC_L2_BYTES / size;
  if (!is_far || size > SHORTEST_ROW_BYTES || length < SHORTEST_ROW_BYTES / size || length > LONGEST_ROW_BYTES / size)
    return 0;
  return irc_estimate(nest->sizes[walk]) >= SHORTEST_RUN_BYTES / (length * size) ? length * size : 0;
}

void irc_read_ahead(IrcBuilder *b, const IrcNest *nest, IrcPoint point, size_t walk, size_t along) {
  for (const IrcStream *input = nest->main.streams; input < irc_output_stream(&nest->main); input++) {
    int64_t bytes = streamed_row_bytes(nest, input, walk, along);
    if (!bytes) continue;

    IrcValue *row = irc_stream_address(b, nest, input, point);
    irc_call_runtime(b, "irc_prefetch_stream", IRC_VALUES(row, irc_const_index(b, bytes)), NULL);
  }
}

void irc_transpose_window_weights(IrcBuilder *b, IrcNest *nest, IrcTable *packed) {
  if (!nest->reductions.count || nest->parallel.count < 2 ||
      irc_estimate_trips(nest, nest->reductions) > LARGEST_WINDOW)
    return;

  size_t lane = IRC_LAST(nest->parallel);
  bool has_image = false;
  for (const IrcStream *input = nest->main.streams; input < irc_output_stream(&nest->main); input++)
    has_image = has_image || irc_is_int_constant(input->steps[lane], 1);
  if (!has_image || !irc_can_stage(b->ctx, nest, lane, IRC_PACK_CONSTANTS)) return;

  irc_own_streams(b->ctx, nest, &nest->main);
  for (IrcStream *input = nest->main.streams; input < irc_output_stream(&nest->main); input++) {
    if (irc_fits_lanes(input, lane)) continue;
    IrcValue *width = irc_const_index(b, irc_estimate(nest->sizes[lane]));
    input->pointer = irc_pack_columns(b, nest, input, (IrcPacking){lane, irc_estimate(width), .padding = 1}, packed);
    input->memref = (IrcValue *)irc_origin(input->pointer).value;
    irc_set_packed_steps(b, nest, input, width);
    input->steps[lane] = irc_const_index(b, 1);
  }
}
