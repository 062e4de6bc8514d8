// The loops of a reduction that is not a contraction. Each addition waits for the one before it, so every schedule
// here finds several sums to advance together.
#include "compiler/dialect/arith/build.h"
#include "compiler/dialect/low/low.h"
#include "compiler/dialect/scf/build.h"
#include "compiler/transform/linalg/schedule.h"
#include "compiler/transform/loop_building.h"
#include "compiler/transform/loops/loops.h"

enum {
  LARGEST_WINDOW = 25,     // A reduction of up to this many points is written out...
  LARGEST_UNROLLED = 128,  // ...if that takes at most this many ops.
  STAGED_DEPTH = 64,       // How much of each row is transposed at a time.
  JAMMED_ROWS = 3,         // clang would gather four into a vector, which is slower than one.
};

static bool fits_lanes(const IrcStream *stream, size_t loop) {
  return irc_is_int_constant(stream->steps[loop], 0) || irc_is_int_constant(stream->steps[loop], 1);
}

// The innermost parallel loop along which each input is contiguous or fixed, or SIZE_MAX.
static size_t lane_loop(const IrcNest *nest) {
  for (size_t i = nest->parallel.count; i--;) {
    size_t loop = nest->parallel.items[i];
    bool fits = irc_estimate(nest->sizes[loop]) >= 4;
    for (const IrcStream *input = nest->main.streams; input < irc_output_stream(&nest->main); input++)
      fits = fits && fits_lanes(input, loop);
    if (fits) return loop;
  }
  return SIZE_MAX;
}

// A small window is straight code, which leaves a parallel loop innermost.
static void schedule_window(IrcBuilder b, const IrcNest *nest, size_t lane) {
  IrcLoops order = irc_loops_without(b.ctx, nest->parallel, lane);
  if (lane != SIZE_MAX) IRC_PUSH(&b.ctx->scratch, &order, lane);
  IrcBuilder top = b;
  IrcValues numbers = {0};
  int64_t points = irc_estimate_trips(nest, nest->reductions);
  while ((int64_t)numbers.count < points)
    IRC_PUSH(&b.ctx->scratch, &numbers, irc_const_index(&top, (int64_t)numbers.count));
  IrcPoint point = irc_enter_loops(&b, nest, order);
  IrcValues sums = irc_first_sums(&b, nest, point);
  for (int64_t position = 0; position < points; position++) {
    int64_t rest = position;
    for (size_t i = nest->reductions.count; i--;) {
      int64_t size = irc_estimate(nest->sizes[nest->reductions.items[i]]);
      point[nest->reductions.items[i]] = numbers.items[rest % size];
      rest /= size;
    }
    sums = irc_next_sums(&b, nest, point, sums);
  }
  irc_store_results(&b, nest, point, sums);
}

static IrcValues local_arrays(IrcBuilder *b, const IrcNest *nest, int64_t length) {
  IrcValues outputs = irc_linalg_generic_outputs(nest->main.generic), arrays = {0};
  for (size_t i = 0; i < outputs.count; i++) {
    IRC_PUSH(&b->ctx->scratch, &arrays,
             irc_low_local(b, length, irc_low_ptr_type(b->ctx, outputs.items[i]->type->element)));
    irc_set_name(IRC_LAST(arrays), irc_str("sums"));
  }
  return arrays;
}

static IrcValues load_sums(IrcBuilder *b, IrcValues arrays, IrcValue *lane) {
  IrcValues values = irc_values_copy(b->ctx, arrays);
  for (size_t i = 0; i < arrays.count; i++) values.items[i] = irc_load_lane(b, arrays.items[i], lane);
  return values;
}

static void store_sums(IrcBuilder *b, IrcValues arrays, IrcValue *lane, IrcValues values) {
  for (size_t i = 0; i < arrays.count; i++) irc_store_lane(b, values.items[i], arrays.items[i], lane);
}

static void enter_reductions(IrcBuilder *b, const IrcNest *nest, IrcPoint point, size_t count) {
  for (size_t i = 0; i < count; i++)
    point[nest->reductions.items[i]] = irc_enter_loop(b, NULL, nest->sizes[nest->reductions.items[i]], 1);
}

// Moves `b` into a loop over `count` lanes, in which *position runs on from `start`.
static IrcValue *enter_lanes(IrcBuilder *b, IrcValue *start, IrcValue *count, IrcValue **position) {
  IrcValue *lane = irc_enter_lanes(b, count);
  *position = start ? irc_add_indices(b, start, lane) : lane;
  return lane;
}

// Whether the inputs that are not contiguous along `loop` are so along the last reduction, and can be transposed.
// That pays only for 32-bit elements.
static bool can_stage(const IrcNest *nest, size_t loop) {
  size_t depth = IRC_LAST(nest->reductions);
  for (const IrcStream *input = nest->main.streams; input < irc_output_stream(&nest->main); input++)
    if (!fits_lanes(input, loop) && !(irc_is_int_constant(input->steps[depth], 1) && irc_word_width(input) == 32))
      return false;
  return irc_estimate(nest->sizes[loop]) >= IRC_SQUARE / 2 && irc_estimate(nest->sizes[depth]) >= IRC_SQUARE / 2;
}

// Moves `b` into the last reduction. Piece by piece, the `count` rows from `point` on are transposed into local
// arrays, which the nest then reads through its two spare loops: one along a row, and one across the lanes.
static void stage_rows(IrcBuilder *b, IrcNest *nest, IrcPoint point, size_t loop, IrcValue *count) {
  size_t depth = IRC_LAST(nest->reductions), along = nest->loop_count - 2, across = nest->loop_count - 1;
  IrcValue *zero = irc_const_index(b, 0), *one = irc_const_index(b, 1), *width = irc_const_index(b, IRC_SQUARE);
  IrcValue *start = point[depth] = irc_enter_loop(b, NULL, nest->sizes[depth], STAGED_DEPTH);
  IrcValue *length = irc_tile_length(b, start, irc_const_index(b, STAGED_DEPTH), nest->sizes[depth]);
  nest->main.streams =
      irc_arena_copy(&b->ctx->scratch, nest->main.streams, nest->main.generic->operand_count, sizeof(IrcStream));
  for (IrcStream *input = nest->main.streams; input < irc_output_stream(&nest->main); input++) {
    if (fits_lanes(input, loop)) continue;
    IrcValue *staged = irc_low_local(b, (int64_t)STAGED_DEPTH * IRC_SQUARE, input->pointer->type);
    irc_set_name(staged, irc_str("staged"));
    irc_transpose_words(b, staged, width, irc_stream_address(b, nest, input, point), input->steps[loop], count, length);
    input->pointer = staged;
    input->steps = IRC_NEW_ARRAY(&b->ctx->scratch, IrcValue *, nest->loop_count);
    for (size_t i = 0; i < nest->loop_count; i++) input->steps[i] = i == along ? width : i == across ? one : zero;
  }
  point[along] = enter_lanes(b, start, length, &point[depth]);
}

// A strip of neighbouring sums advances together.
static void schedule_strips(IrcBuilder b, const IrcNest *nest, size_t loop, bool is_staged) {
  // A long reduction reads a matrix, whose rows the processor prefetches better in long runs.
  int64_t width = is_staged ? IRC_SQUARE : irc_estimate_trips(nest, nest->reductions) >= 256 ? 256 : 64;
  IrcPoint point = irc_enter_loops(&b, nest, irc_loops_without(b.ctx, nest->parallel, loop));
  IrcValue *size = nest->sizes[loop];
  bool is_whole = irc_estimate(size) <= width;
  IrcValue *start = is_whole ? NULL : irc_enter_parallel(&b, nest, loop, width);
  IrcValue *count = is_whole ? size : irc_tile_length(&b, start, irc_const_index(&b, width), size);
  IrcValues arrays = local_arrays(&b, nest, is_whole ? irc_estimate(size) : width);
  IrcBuilder in = b;
  IrcValue *lane = enter_lanes(&in, start, count, &point[loop]);
  store_sums(&in, arrays, lane, irc_first_sums(&in, nest, point));
  in = b;
  IrcNest inner = *nest;
  point[loop] = start;
  enter_reductions(&in, nest, point, nest->reductions.count - is_staged);
  if (is_staged) stage_rows(&in, &inner, point, loop, count);
  lane = point[nest->loop_count - 1] = enter_lanes(&in, start, count, &point[loop]);
  store_sums(&in, arrays, lane, irc_next_sums(&in, &inner, point, load_sums(&in, arrays, lane)));
  in = b;
  lane = enter_lanes(&in, start, count, &point[loop]);
  irc_store_results(&in, nest, point, load_sums(&in, arrays, lane));
}

// Neighbouring sums, which advance together in variables. They differ in where they are along `loop`.
typedef struct {
  size_t loop;
  IrcValues positions;
} Rows;

// Moves `point` to one of the rows, and gives its part of the sums of them all.
static IrcValues select_row(Rows rows, size_t row, IrcPoint point, IrcValues sums) {
  size_t count = sums.count / rows.positions.count;
  point[rows.loop] = rows.positions.items[row];
  return irc_values_slice(sums, row * count, count);
}

// Carries the sums through the reductions from number `depth` inwards.
static IrcValues reduce(IrcBuilder *b, const IrcNest *nest, IrcPoint point, Rows rows, size_t depth, IrcValues sums) {
  if (depth == nest->reductions.count) {
    IrcValues next = {0};
    for (size_t row = 0; row < rows.positions.count; row++) {
      IrcValues own = irc_next_sums(b, nest, point, select_row(rows, row, point, sums));
      IRC_PUSH_ALL(&b->ctx->scratch, &next, own);
    }
    return next;
  }
  size_t loop = nest->reductions.items[depth];
  IrcBuilder body;
  IrcValue *zero = irc_const_index(b, 0);
  IrcOp *op = irc_begin_for(b, zero, nest->sizes[loop], irc_const_index(b, 1), sums, &body);
  point[loop] = body.block->arguments.items[0];
  irc_scf_yield(&body, reduce(&body, nest, point, rows, depth + 1, irc_values_from(body.block->arguments, 1)));
  return irc_results(op);
}

static void reduce_rows(IrcBuilder b, const IrcNest *nest, IrcPoint point, size_t loop, int64_t count) {
  Rows rows = {loop, {0}};
  IrcValues sums = {0};
  for (int64_t row = 0; row < count; row++)
    IRC_PUSH(&b.ctx->scratch, &rows.positions,
             row ? irc_add_indices(&b, point[loop], irc_const_index(&b, row)) : point[loop]);
  for (size_t row = 0; row < rows.positions.count; row++) {
    point[loop] = rows.positions.items[row];
    IrcValues own = irc_first_sums(&b, nest, point);
    IRC_PUSH_ALL(&b.ctx->scratch, &sums, own);
  }
  sums = reduce(&b, nest, point, rows, 0, sums);
  for (size_t row = 0; row < rows.positions.count; row++)
    irc_store_results(&b, nest, point, select_row(rows, row, point, sums));
}

// One sum at a time. A C compiler vectorises that for integers, and split-sums for floats that may be reordered.
static void schedule_rows(IrcBuilder b, const IrcNest *nest) {
  IrcPoint point = irc_enter_loops(&b, nest, nest->parallel);
  reduce_rows(b, nest, point, nest->loop_count - 1, 1);
}

// A sum of floats waits for its last addition, and meanwhile the processor can work on those of the next rows.
static void schedule_jammed_rows(IrcBuilder b, const IrcNest *nest) {
  size_t loop = IRC_LAST(nest->parallel);
  IrcPoint point = irc_enter_loops(&b, nest, irc_loops_without(b.ctx, nest->parallel, loop));
  IrcValue *size = nest->sizes[loop], *whole = irc_round_down(&b, size, JAMMED_ROWS);
  IrcBuilder in = b;
  point[loop] = irc_enter_parallel_to(&in, nest, loop, whole, JAMMED_ROWS);
  reduce_rows(in, nest, point, loop, JAMMED_ROWS);
  if (irc_constant_of(size) && irc_estimate(whole) == irc_estimate(size)) return;
  for (size_t i = 0; i < nest->reductions.count; i++) point[nest->reductions.items[i]] = NULL;
  point[loop] = irc_enter_loop(&b, whole, size, 1);
  reduce_rows(b, nest, point, loop, 1);
}

void irc_schedule_reduction(IrcBuilder b, const IrcNest *nest) {
  size_t lane = lane_loop(nest);
  int64_t window = irc_estimate_trips(nest, nest->reductions);
  int64_t row_length = irc_estimate(nest->sizes[IRC_LAST(nest->reductions)]);
  int64_t work = irc_estimate_work(nest->main.generic);
  bool is_short_row = lane == SIZE_MAX && row_length > 8;
  bool has_serial_rows = nest->parallel.count && irc_is_float(irc_output_stream(&nest->main)->memref->type->element) &&
                         !irc_can_split_sums(b.ctx, irc_generic_body(nest->main.generic), row_length);
  size_t row = has_serial_rows ? IRC_LAST(nest->parallel) : SIZE_MAX;
  if (window <= LARGEST_WINDOW && window * work <= LARGEST_UNROLLED && !is_short_row) schedule_window(b, nest, lane);
  else if (lane != SIZE_MAX) schedule_strips(b, nest, lane, false);
  else if (has_serial_rows && can_stage(nest, row)) schedule_strips(b, nest, row, true);
  else if (has_serial_rows && irc_estimate(nest->sizes[row]) >= JAMMED_ROWS && JAMMED_ROWS * work <= LARGEST_UNROLLED)
    schedule_jammed_rows(b, nest);
  else schedule_rows(b, nest);
}
