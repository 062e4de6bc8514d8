// The loops of a nest that is not a contraction, in the order that lets a C compiler vectorise them.
#include "compiler/dialect/arith/build.h"
#include "compiler/dialect/low/low.h"
#include "compiler/dialect/scf/build.h"
#include "compiler/transform/linalg/nest.h"
#include "compiler/transform/loop_building.h"

enum {
  LARGEST_WINDOW = 25,     // A reduction of up to this many points is written out...
  LARGEST_UNROLLED = 128,  // ...if that takes at most this many ops.
  SQUARE = 16,             // The side of a block of a transpose.
  BAND = 4 * SQUARE,       // The rows that one call of the runtime transposes.
  STAGED_DEPTH = 64,       // How much of each row is transposed at a time.
  JAMMED_ROWS = 3,         // clang would gather four into a vector, which is slower than one.
};

// The first loop of a kernel is the one that gets threads.
static IrcValue *enter_parallel_to(IrcBuilder *b, const IrcNest *nest, size_t loop, IrcValue *end, int64_t step) {
  bool is_outermost = !b->block->region->op;
  IrcValue *variable = irc_enter_loop(b, NULL, end, step);
  int64_t points = irc_estimate_trips(nest, irc_loops_without(b->ctx, nest->parallel, loop)) *
                   irc_estimate_trips(nest, nest->reductions);
  int64_t work = irc_estimate_work(nest->main.generic) + nest->main.generic->operand_count;
  if (is_outermost) irc_offer_threads(b->ctx, variable, points < INT32_MAX ? points * work : points);
  return variable;
}

static IrcValue *enter_parallel(IrcBuilder *b, const IrcNest *nest, size_t loop, int64_t step) {
  return enter_parallel_to(b, nest, loop, nest->sizes[loop], step);
}

static IrcPoint enter_loops(IrcBuilder *b, const IrcNest *nest, IrcLoops loops) {
  IrcPoint point = irc_origin_point(b->ctx, nest);
  for (size_t i = 0; i < loops.count; i++) point[loops.items[i]] = enter_parallel(b, nest, loops.items[i], 1);
  return point;
}

static IrcValue *end_of_tile(IrcBuilder *b, IrcValue *start, int64_t tile, IrcValue *size) {
  return irc_add_indices(b, start, irc_tile_length(b, start, irc_const_index(b, tile), size));
}

// The parallel loop along which an input is contiguous, if it is not so along the innermost. Otherwise SIZE_MAX.
static size_t transposed_loop(const IrcNest *nest) {
  size_t inner = IRC_LAST(nest->parallel);
  for (const IrcStream *input = nest->main.streams; input < irc_output_stream(&nest->main); input++) {
    if (irc_estimate(input->steps[inner]) < SQUARE || irc_estimate(nest->sizes[inner]) < SQUARE / 2) continue;
    for (size_t i = 0; i < nest->parallel.count; i++) {
      size_t loop = nest->parallel.items[i];
      if (irc_is_int_constant(input->steps[loop], 1) && irc_estimate(nest->sizes[loop]) >= SQUARE / 2) return loop;
    }
  }
  return SIZE_MAX;
}

// The width of the elements, if the runtime can transpose them. Otherwise 0.
static unsigned word_width(const IrcStream *stream) {
  const IrcType *element = stream->memref->type->element;
  return !irc_is_index(element) && (element->width == 32 || element->width == 64) ? element->width : 0;
}

// `to[j * to_step + i] = from[i * from_step + j]`
static void transpose(IrcBuilder *b, IrcValue *to, IrcValue *to_step, IrcValue *from, IrcValue *from_step,
                      IrcValue *rows, IrcValue *columns) {
  const char *function = irc_pointee(to->type)->width == 32 ? "irc_transpose_32" : "irc_transpose_64";
  irc_call_runtime(b, function, IRC_VALUES(to, to_step, from, from_step, rows, columns), NULL);
}

static bool copies_words(const IrcNest *nest, size_t inner) {
  const IrcOp *generic = nest->main.generic;
  const IrcBlock *body = irc_generic_body(generic);
  return generic->operand_count == 2 && body->first == body->last &&
         body->last->operands[0] == body->arguments.items[0] && word_width(nest->main.streams) &&
         irc_is_int_constant(nest->main.streams[1].steps[inner], 1);
}

static void schedule_transpose(IrcBuilder b, const IrcNest *nest, size_t across) {
  size_t inner = IRC_LAST(nest->parallel);
  IrcPoint point =
      enter_loops(&b, nest, irc_loops_without(b.ctx, irc_loops_without(b.ctx, nest->parallel, inner), across));
  if (copies_words(nest, inner)) {
    const IrcStream *from = nest->main.streams, *to = from + 1;
    point[inner] = enter_parallel(&b, nest, inner, BAND);
    IrcValue *rows = irc_tile_length(&b, point[inner], irc_const_index(&b, BAND), nest->sizes[inner]);
    IrcValue *target = irc_stream_address(&b, nest, to, point), *source = irc_stream_address(&b, nest, from, point);
    transpose(&b, target, to->steps[across], source, from->steps[inner], rows, nest->sizes[across]);
    return;
  }
  IrcValue *top = enter_parallel(&b, nest, across, SQUARE);
  IrcValue *left = irc_enter_loop(&b, NULL, nest->sizes[inner], SQUARE);
  point[across] = irc_enter_loop(&b, top, end_of_tile(&b, top, SQUARE, nest->sizes[across]), 1);
  point[inner] = irc_enter_loop(&b, left, end_of_tile(&b, left, SQUARE, nest->sizes[inner]), 1);
  irc_store_results(&b, nest, point, irc_next_sums(&b, nest, point, IRC_NO_VALUES));
}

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
  IrcPoint point = enter_loops(&b, nest, order);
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

static IrcValues load_lane(IrcBuilder *b, IrcValues arrays, IrcValue *lane) {
  IrcValues values = irc_values_copy(b->ctx, arrays);
  for (size_t i = 0; i < arrays.count; i++)
    values.items[i] = irc_low_load(b, arrays.items[i], IRC_VALUES(lane, irc_const_index(b, 1)));
  return values;
}

static void store_lane(IrcBuilder *b, IrcValues arrays, IrcValue *lane, IrcValues values) {
  for (size_t i = 0; i < arrays.count; i++)
    irc_low_store(b, values.items[i], arrays.items[i], IRC_VALUES(lane, irc_const_index(b, 1)));
}

static void enter_reductions(IrcBuilder *b, const IrcNest *nest, IrcPoint point, size_t count) {
  for (size_t i = 0; i < count; i++)
    point[nest->reductions.items[i]] = irc_enter_loop(b, NULL, nest->sizes[nest->reductions.items[i]], 1);
}

// Moves `b` into a loop over `count` lanes, in which *position runs on from `start`.
static IrcValue *enter_lanes(IrcBuilder *b, IrcValue *start, IrcValue *count, IrcValue **position) {
  IrcValue *lane = irc_enter_loop(b, NULL, count, 1);
  irc_set_name(lane, irc_str("lane"));
  *position = start ? irc_add_indices(b, start, lane) : lane;
  return lane;
}

// Whether the inputs that are not contiguous along `loop` are so along the last reduction, and can be transposed.
// That pays only for 32-bit elements.
static bool can_stage(const IrcNest *nest, size_t loop) {
  size_t depth = IRC_LAST(nest->reductions);
  for (const IrcStream *input = nest->main.streams; input < irc_output_stream(&nest->main); input++)
    if (!fits_lanes(input, loop) && !(irc_is_int_constant(input->steps[depth], 1) && word_width(input) == 32))
      return false;
  return irc_estimate(nest->sizes[loop]) >= SQUARE / 2 && irc_estimate(nest->sizes[depth]) >= SQUARE / 2;
}

// Moves `b` into the last reduction. Piece by piece, the `count` rows from `point` on are transposed into local
// arrays, which the nest then reads through its two spare loops: one along a row, and one across the lanes.
static void stage_rows(IrcBuilder *b, IrcNest *nest, IrcPoint point, size_t loop, IrcValue *count) {
  size_t depth = IRC_LAST(nest->reductions), along = nest->loop_count - 2, across = nest->loop_count - 1;
  IrcValue *zero = irc_const_index(b, 0), *one = irc_const_index(b, 1), *width = irc_const_index(b, SQUARE);
  IrcValue *start = point[depth] = irc_enter_loop(b, NULL, nest->sizes[depth], STAGED_DEPTH);
  IrcValue *length = irc_tile_length(b, start, irc_const_index(b, STAGED_DEPTH), nest->sizes[depth]);
  nest->main.streams =
      irc_arena_copy(&b->ctx->scratch, nest->main.streams, nest->main.generic->operand_count, sizeof(IrcStream));
  for (IrcStream *input = nest->main.streams; input < irc_output_stream(&nest->main); input++) {
    if (fits_lanes(input, loop)) continue;
    IrcValue *staged = irc_low_local(b, (int64_t)STAGED_DEPTH * SQUARE, input->pointer->type);
    irc_set_name(staged, irc_str("staged"));
    transpose(b, staged, width, irc_stream_address(b, nest, input, point), input->steps[loop], count, length);
    input->pointer = staged;
    input->steps = IRC_NEW_ARRAY(&b->ctx->scratch, IrcValue *, nest->loop_count);
    for (size_t i = 0; i < nest->loop_count; i++) input->steps[i] = i == along ? width : i == across ? one : zero;
  }
  point[along] = enter_lanes(b, start, length, &point[depth]);
}

// A strip of neighbouring sums advances together.
static void schedule_strips(IrcBuilder b, const IrcNest *nest, size_t loop, bool is_staged) {
  // A long reduction reads a matrix, whose rows the processor prefetches better in long runs.
  int64_t width = is_staged ? SQUARE : irc_estimate_trips(nest, nest->reductions) >= 256 ? 256 : 64;
  IrcPoint point = enter_loops(&b, nest, irc_loops_without(b.ctx, nest->parallel, loop));
  IrcValue *size = nest->sizes[loop];
  bool is_whole = irc_estimate(size) <= width;
  IrcValue *start = is_whole ? NULL : enter_parallel(&b, nest, loop, width);
  IrcValue *count = is_whole ? size : irc_tile_length(&b, start, irc_const_index(&b, width), size);
  IrcValues arrays = local_arrays(&b, nest, is_whole ? irc_estimate(size) : width);
  IrcBuilder in = b;
  IrcValue *lane = enter_lanes(&in, start, count, &point[loop]);
  store_lane(&in, arrays, lane, irc_first_sums(&in, nest, point));
  in = b;
  IrcNest inner = *nest;
  point[loop] = start;
  enter_reductions(&in, nest, point, nest->reductions.count - is_staged);
  if (is_staged) stage_rows(&in, &inner, point, loop, count);
  lane = point[nest->loop_count - 1] = enter_lanes(&in, start, count, &point[loop]);
  store_lane(&in, arrays, lane, irc_next_sums(&in, &inner, point, load_lane(&in, arrays, lane)));
  in = b;
  lane = enter_lanes(&in, start, count, &point[loop]);
  irc_store_results(&in, nest, point, load_lane(&in, arrays, lane));
}

// The kind of a reduction that is one operation on floats, if any order may be used for it. Otherwise -1.
static int64_t reorderable_kind(const IrcContext *ctx, const IrcNest *nest) {
  const IrcBlock *body = irc_generic_body(nest->main.generic);
  const IrcValue *sum = IRC_LAST(body->arguments);
  const IrcOp *op = irc_defining_op(body->last->operands[0]);
  if (body->last->operand_count != 1 || !irc_has_one_use(sum) || sum->first_use->user != op ||
      !irc_has_one_use(irc_result(op)))
    return -1;
  switch (op->id) {
    case IRC_OP_ARITH_MAXIMUMF: return IRC_ATOMIC_MAXIMUMF;
    case IRC_OP_ARITH_MINIMUMF: return IRC_ATOMIC_MINIMUMF;
    case IRC_OP_ARITH_MAXNUMF: return IRC_ATOMIC_MAXNUMF;
    case IRC_OP_ARITH_MINNUMF: return IRC_ATOMIC_MINNUMF;
    case IRC_OP_ARITH_ADDF:
    case IRC_OP_ARITH_MULF:
      if (!ctx->has_fast_floats && !(irc_arith_addf_fastmath(op) & IRC_FASTMATH_REASSOC)) return -1;
      return op->id == IRC_OP_ARITH_ADDF ? IRC_ATOMIC_ADDF : IRC_ATOMIC_MULF;
    default: return -1;
  }
}

// One long reduction is dealt out among partial sums, which are then combined in pairs.
static void schedule_partial_sums(IrcBuilder b, const IrcNest *nest, int64_t kind) {
  size_t loop = IRC_LAST(nest->reductions);
  int64_t width = irc_estimate(nest->sizes[loop]) >= 256 ? 32 : 16;
  IrcPoint point = enter_loops(&b, nest, nest->parallel);
  IrcValues arrays = local_arrays(&b, nest, width);
  IrcValue *count = irc_const_index(&b, width), *whole = irc_round_down(&b, nest->sizes[loop], width);
  IrcValue *neutral = irc_neutral_value(&b, kind, irc_pointee(arrays.items[0]->type));
  IrcBuilder in = b, outer = b;
  store_lane(&in, arrays, irc_enter_loop(&in, NULL, count, 1), IRC_VALUES(neutral));
  enter_reductions(&outer, nest, point, nest->reductions.count - 1);
  for (int is_rest = 0; is_rest < 2; is_rest++) {
    in = outer;
    IrcValue *start = is_rest ? whole : irc_enter_loop(&in, NULL, whole, width);
    IrcValue *lane =
        enter_lanes(&in, start, is_rest ? irc_subtract_indices(&in, nest->sizes[loop], whole) : count, &point[loop]);
    store_lane(&in, arrays, lane, irc_next_sums(&in, nest, point, load_lane(&in, arrays, lane)));
  }
  for (int64_t half = width / 2; half; half /= 2) {
    in = b;
    IrcValue *distance = irc_const_index(&in, half), *partner, *lane = enter_lanes(&in, distance, distance, &partner);
    IrcValue *own = load_lane(&in, arrays, lane).items[0], *other = load_lane(&in, arrays, partner).items[0];
    store_lane(&in, arrays, lane, IRC_VALUES(irc_combine(&in, kind, own, other)));
  }
  IrcValue *first = irc_first_sums(&b, nest, point).items[0],
           *total = load_lane(&b, arrays, irc_const_index(&b, 0)).items[0];
  irc_store_results(&b, nest, point, IRC_VALUES(irc_combine(&b, kind, first, total)));
}

// Neighbouring sums, which advance together in variables. They differ in where they are along `loop`.
typedef struct {
  size_t loop;
  IrcValues positions;
} Rows;

static void append_values(IrcContext *ctx, IrcValues *list, IrcValues more) {
  for (size_t i = 0; i < more.count; i++) IRC_PUSH(&ctx->scratch, list, more.items[i]);
}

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
    for (size_t row = 0; row < rows.positions.count; row++)
      append_values(b->ctx, &next, irc_next_sums(b, nest, point, select_row(rows, row, point, sums)));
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
    append_values(b.ctx, &sums, irc_first_sums(&b, nest, point));
  }
  sums = reduce(&b, nest, point, rows, 0, sums);
  for (size_t row = 0; row < rows.positions.count; row++)
    irc_store_results(&b, nest, point, select_row(rows, row, point, sums));
}

// One sum at a time. A C compiler vectorises that for integers, which it may reorder.
static void schedule_rows(IrcBuilder b, const IrcNest *nest) {
  IrcPoint point = enter_loops(&b, nest, nest->parallel);
  reduce_rows(b, nest, point, nest->loop_count - 1, 1);
}

// A sum of floats waits for its last addition, and meanwhile the processor can work on those of the next rows.
static void schedule_jammed_rows(IrcBuilder b, const IrcNest *nest) {
  size_t loop = IRC_LAST(nest->parallel);
  IrcPoint point = enter_loops(&b, nest, irc_loops_without(b.ctx, nest->parallel, loop));
  IrcValue *size = nest->sizes[loop], *whole = irc_round_down(&b, size, JAMMED_ROWS);
  IrcBuilder in = b;
  point[loop] = enter_parallel_to(&in, nest, loop, whole, JAMMED_ROWS);
  reduce_rows(in, nest, point, loop, JAMMED_ROWS);
  if (irc_constant_of(size) && irc_estimate(whole) == irc_estimate(size)) return;
  for (size_t i = 0; i < nest->reductions.count; i++) point[nest->reductions.items[i]] = NULL;
  point[loop] = irc_enter_loop(&b, whole, size, 1);
  reduce_rows(b, nest, point, loop, 1);
}

const char *irc_schedule_nest(IrcBuilder *b, const IrcNest *nest) {
  if (!nest->reductions.count) {
    size_t across = nest->parallel.count ? transposed_loop(nest) : SIZE_MAX;
    if (across != SIZE_MAX) {
      schedule_transpose(*b, nest, across);
      return "transpose";
    }
    IrcBuilder in = *b;
    IrcPoint point = enter_loops(&in, nest, nest->parallel);
    irc_store_results(&in, nest, point, irc_next_sums(&in, nest, point, IRC_NO_VALUES));
    if (nest->parallel.count) irc_isolate_calls(b->ctx, point[IRC_LAST(nest->parallel)]);
    return irc_filled_value(nest->main.generic) ? "fill" : "elementwise";
  }
  size_t lane = lane_loop(nest);
  int64_t window = irc_estimate_trips(nest, nest->reductions), kind = reorderable_kind(b->ctx, nest);
  int64_t row_length = irc_estimate(nest->sizes[IRC_LAST(nest->reductions)]);
  bool is_short_row = lane == SIZE_MAX && row_length > 8;
  if (window <= LARGEST_WINDOW && window * irc_estimate_work(nest->main.generic) <= LARGEST_UNROLLED && !is_short_row)
    schedule_window(*b, nest, lane);
  else if (lane != SIZE_MAX) schedule_strips(*b, nest, lane, false);
  else if (kind >= 0 && row_length >= 32) schedule_partial_sums(*b, nest, kind);
  else if (!irc_is_float(irc_output_stream(&nest->main)->memref->type->element) || !nest->parallel.count)
    schedule_rows(*b, nest);
  else if (can_stage(nest, IRC_LAST(nest->parallel))) schedule_strips(*b, nest, IRC_LAST(nest->parallel), true);
  else if (irc_estimate(nest->sizes[IRC_LAST(nest->parallel)]) >= JAMMED_ROWS &&
           JAMMED_ROWS * irc_estimate_work(nest->main.generic) <= LARGEST_UNROLLED)
    schedule_jammed_rows(*b, nest);
  else schedule_rows(*b, nest);
  return "reduction";
}
