// Picks the schedule of a nest that no kernel of the runtime takes. Each chooser recognises one kind of nest, and the
// first that does decides.
//
// Each addition of a reduction waits for the one before it, so its schedule finds several sums to advance together.
#include "compiler/dialect/arith/build.h"
#include "compiler/transform/linalg/packing.h"
#include "compiler/transform/linalg/schedule.h"
#include "compiler/transform/loop_building.h"
#include "compiler/transform/loops/loops.h"

enum {
  FEWEST_LANES = 4,
  LARGEST_WINDOW = 25,     // A reduction of up to this many points is written out...
  LARGEST_UNROLLED = 128,  // ...if that takes at most this many ops.
  LARGEST_JAMMED = 256,    // Ops, in a window that is written out for several outputs.
  JAMMED_WINDOWS = 4,
  JAMMED_ROWS = 3,  // clang would gather four into a vector, which is slower than one.
  JAMMED_STRIPS = 4,
  STRIP = 4 * IRC_LANES,         // Its sums stay in registers.
  PACKED_STRIP = 2 * IRC_LANES,  // Several advance together. gcc would unroll a shorter one, and not vectorise it.
  LONG_STRIP = 256,  // For a matrix that is read in place, whose rows the processor prefetches in long runs.
  MANY_WEIGHTS = 1 << 15,
};

typedef bool Chooser(IrcContext *ctx, const IrcNest *nest, IrcSchedule *schedule);

bool irc_fits_lanes(const IrcStream *stream, size_t loop) {
  return irc_is_int_constant(stream->steps[loop], 0) || irc_is_int_constant(stream->steps[loop], 1);
}

unsigned irc_word_width(const IrcStream *stream) {
  const IrcType *element = stream->memref->type->element;
  return !irc_is_index(element) && (element->width == 32 || element->width == 64) ? element->width : 0;
}

bool irc_can_stage(IrcContext *ctx, const IrcNest *nest, size_t loop, IrcStaging staging) {
  for (const IrcStream *input = nest->main.streams; staging && input < irc_output_stream(&nest->main); input++) {
    if (irc_fits_lanes(input, loop)) continue;
    bool can_transpose = irc_is_int_constant(input->steps[IRC_LAST(nest->reductions)], 1) && irc_word_width(input);
    if (staging == IRC_TRANSPOSE_ROWS ? !can_transpose : !irc_can_pack(ctx, nest, input, loop)) return false;
  }
  return staging != IRC_PACK_CONSTANTS || irc_constant_of(nest->sizes[loop]);
}

static void move_innermost(IrcContext *ctx, IrcSchedule *schedule, size_t loop) {
  schedule->order = irc_loops_without(ctx, schedule->order, loop);
  IRC_PUSH(&ctx->scratch, &schedule->order, loop);
}

// The innermost parallel loop along which each input is contiguous or fixed, or SIZE_MAX.
static size_t lane_loop(const IrcNest *nest) {
  for (size_t i = nest->parallel.count; i--;) {
    size_t loop = nest->parallel.items[i];
    bool fits = irc_estimate(nest->sizes[loop]) >= FEWEST_LANES;
    for (const IrcStream *input = nest->main.streams; input < irc_output_stream(&nest->main); input++)
      fits = fits && irc_fits_lanes(input, loop);
    if (fits) return loop;
  }
  return SIZE_MAX;
}

// An input that is contiguous across the innermost loop is read in square blocks.
static bool choose_transpose(IrcContext *ctx, const IrcNest *nest, IrcSchedule *schedule) {
  if (nest->reductions.count || !nest->parallel.count) return false;

  size_t inner = IRC_LAST(nest->parallel);
  for (const IrcStream *input = nest->main.streams; input < irc_output_stream(&nest->main); input++) {
    if (irc_estimate(input->steps[inner]) < IRC_SQUARE || irc_estimate(nest->sizes[inner]) < IRC_SQUARE / 2) continue;
    for (size_t i = 0; i < nest->parallel.count; i++) {
      size_t across = nest->parallel.items[i];
      if (!irc_is_int_constant(input->steps[across], 1) || irc_estimate(nest->sizes[across]) < IRC_SQUARE / 2) continue;

      move_innermost(ctx, schedule, across);
      move_innermost(ctx, schedule, inner);
      schedule->tiles[across] = schedule->tiles[inner] = IRC_SQUARE;
      return true;
    }
  }
  return false;
}

// Whether neighbouring outputs along `loop` multiply by the same weights.
static bool shares_weights(const IrcNest *nest, size_t loop, size_t lane) {
  for (const IrcStream *input = nest->main.streams; input < irc_output_stream(&nest->main); input++)
    if (irc_is_int_constant(input->steps[loop], 0) && !irc_is_int_constant(input->steps[lane], 0)) return true;
  return false;
}

// Jams the loop outside the lanes, if that spares loading the weights again.
static void jam_for_weights(const IrcNest *nest, IrcSchedule *schedule, int64_t most) {
  if (schedule->order.count < 2) return;
  size_t loop = schedule->order.items[schedule->order.count - 2];
  if (most < 2 || !irc_constant_of(nest->sizes[loop]) || !shares_weights(nest, loop, IRC_LAST(schedule->order))) return;

  schedule->jammed_loop = loop;
  schedule->jammed = irc_estimate(nest->sizes[loop]) < most ? irc_estimate(nest->sizes[loop]) : most;
}

// A small window is straight code, which leaves a parallel loop innermost.
static bool choose_window(IrcContext *ctx, const IrcNest *nest, IrcSchedule *schedule) {
  if (!nest->reductions.count) return false;

  size_t lane = lane_loop(nest);
  int64_t window = irc_estimate_trips(nest, nest->reductions), ops = window * irc_estimate_work(nest->main.generic);
  bool is_short_row = lane == SIZE_MAX && irc_estimate(nest->sizes[IRC_LAST(nest->reductions)]) > IRC_LANES / 2;
  if (window > LARGEST_WINDOW || ops > LARGEST_UNROLLED || is_short_row) return false;

  schedule->unrolls = true;
  if (lane == SIZE_MAX) return true;
  move_innermost(ctx, schedule, lane);

  // A workspace means a small target, where the longer code costs more than it gains.
  if (!ctx->uses_arena) jam_for_weights(nest, schedule, ops * JAMMED_WINDOWS <= LARGEST_JAMMED ? JAMMED_WINDOWS : 2);
  return true;
}

static void make_strip(IrcContext *ctx, IrcSchedule *schedule, size_t loop, int64_t width, IrcStaging staging) {
  move_innermost(ctx, schedule, loop);
  schedule->tiles[loop] = width;
  schedule->is_strip = true;
  schedule->staging = staging;
}

// A few rows times constant weights, however they are scaled or widened on the way: that is bound by reading them.
static bool choose_packed_strip(IrcContext *ctx, const IrcNest *nest, IrcSchedule *schedule) {
  for (size_t i = nest->parallel.count; nest->reductions.count && i--;) {
    size_t loop = nest->parallel.items[i];
    int64_t columns = irc_estimate(nest->sizes[loop]), weights = columns * irc_estimate_trips(nest, nest->reductions);

    bool gains = false;
    for (const IrcStream *input = nest->main.streams; input < irc_output_stream(&nest->main); input++) {
      bool is_matrix = irc_moves_in(input, IRC_LAST(nest->reductions)) && irc_can_pack(ctx, nest, input, loop);
      gains = gains || (is_matrix && (!irc_fits_lanes(input, loop) || weights > MANY_WEIGHTS));
    }
    if (!gains || columns < FEWEST_LANES || !irc_can_stage(ctx, nest, loop, IRC_PACK_CONSTANTS)) continue;

    make_strip(ctx, schedule, loop, PACKED_STRIP, IRC_PACK_CONSTANTS);
    jam_for_weights(nest, schedule, JAMMED_STRIPS);

    // A core reads memory a third faster from several places at once than from one.
    if (!schedule->jammed && !ctx->uses_arena) {
      schedule->jammed_loop = loop;
      schedule->jammed = JAMMED_STRIPS;
    }
    return true;
  }
  return false;
}

static bool choose_strip(IrcContext *ctx, const IrcNest *nest, IrcSchedule *schedule) {
  size_t lane = lane_loop(nest);
  if (!nest->reductions.count || lane == SIZE_MAX) return false;

  bool is_long = irc_estimate_trips(nest, nest->reductions) >= LONG_STRIP;
  make_strip(ctx, schedule, lane, is_long ? LONG_STRIP : STRIP, IRC_READ_IN_PLACE);
  return true;
}

// A C compiler vectorises one sum of integers, and split-sums one of floats that may be reordered. Others are serial.
static bool has_serial_rows(IrcContext *ctx, const IrcNest *nest) {
  return nest->reductions.count && nest->parallel.count &&
         irc_is_float(irc_output_stream(&nest->main)->memref->type->element) &&
         !irc_can_split_sums(ctx, irc_generic_body(nest->main.generic),
                             irc_estimate(nest->sizes[IRC_LAST(nest->reductions)]));
}

// Transposing pays only for 32-bit elements.
static bool choose_transposed_strip(IrcContext *ctx, const IrcNest *nest, IrcSchedule *schedule) {
  if (!has_serial_rows(ctx, nest)) return false;

  size_t row = IRC_LAST(nest->parallel);
  for (const IrcStream *input = nest->main.streams; input < irc_output_stream(&nest->main); input++)
    if (!irc_fits_lanes(input, row) && irc_word_width(input) != 32) return false;
  if (!irc_can_stage(ctx, nest, row, IRC_TRANSPOSE_ROWS) || irc_estimate(nest->sizes[row]) < IRC_SQUARE / 2 ||
      irc_estimate(nest->sizes[IRC_LAST(nest->reductions)]) < IRC_SQUARE / 2)
    return false;

  make_strip(ctx, schedule, row, IRC_SQUARE, IRC_TRANSPOSE_ROWS);
  return true;
}

// While one sum waits for its last addition, the processor can work on those of the next rows.
static bool choose_jammed_rows(IrcContext *ctx, const IrcNest *nest, IrcSchedule *schedule) {
  if (!has_serial_rows(ctx, nest) || irc_estimate(nest->sizes[IRC_LAST(nest->parallel)]) < JAMMED_ROWS ||
      JAMMED_ROWS * irc_estimate_work(nest->main.generic) > LARGEST_UNROLLED)
    return false;

  schedule->jammed_loop = IRC_LAST(nest->parallel);
  schedule->jammed = JAMMED_ROWS;
  return true;
}

IrcSchedule irc_choose_schedule(IrcContext *ctx, const IrcNest *nest) {
  static Chooser *const CHOOSERS[] = {choose_transpose, choose_window,           choose_packed_strip,
                                      choose_strip,     choose_transposed_strip, choose_jammed_rows};

  // Failing all of them, the loops follow the output.
  IrcSchedule schedule = {nest->parallel, .tiles = IRC_NEW_ARRAY(&ctx->scratch, int64_t, nest->loop_count)};
  for (size_t i = 0; i < IRC_COUNT(CHOOSERS) && !CHOOSERS[i](ctx, nest, &schedule);) i++;
  return schedule;
}
