// Writes the loops that a schedule describes: the parallel loops in its order, then the rest of those that are tiled,
// and then the reductions. A strip's lanes go inside those.
#include "compiler/dialect/arith/build.h"
#include "compiler/dialect/low/low.h"
#include "compiler/dialect/scf/build.h"
#include "compiler/transform/linalg/schedule.h"
#include "compiler/transform/linalg/staging.h"
#include "compiler/transform/loop_building.h"

enum {
  TRANSPOSED_BAND = 4 * IRC_SQUARE,  // The rows that one call of the runtime transposes.
  OPS_AS_ONE = 8,  // A kernel is vectorised, so it needs more ops than other loops to gain from threads.
};

typedef struct {
  const IrcNest *nest;
  IrcSchedule schedule;
  IrcValue **packed;  // By operand of the main stage: its packed copy, if it has one.
  IrcValues numbers;  // 0, 1, 2 and so on for unrolled reductions, made outside all the loops.
} Generator;

// Where the loops so far have got to.
typedef struct {
  IrcPoint point;
  IrcPoint lengths;  // By loop: that of the tile that starts at the point, if it is tiled.
  IrcValues rows;    // The positions along the jammed loop that advance together. There is one if no loop is jammed.
} Position;

IrcValue *irc_enter_parallel_to(IrcBuilder *b, const IrcNest *nest, size_t loop, IrcValue *end, int64_t step) {
  bool is_outermost = !b->block->region->op;
  IrcValue *variable = irc_enter_loop(b, NULL, end, step);
  int64_t points = irc_estimate_trips(nest, irc_loops_without(b->ctx, nest->parallel, loop)) *
                   irc_estimate_trips(nest, nest->reductions);
  int64_t work = irc_estimate_work(nest->main.generic) + nest->main.generic->operand_count;
  bool has_several_trips = !irc_is_bounded(end) || irc_estimate(end) > step;
  if (is_outermost && has_several_trips)
    irc_offer_threads(b->ctx, variable, points < INT32_MAX ? points * work / OPS_AS_ONE : points);
  return variable;
}

IrcValue *irc_enter_parallel(IrcBuilder *b, const IrcNest *nest, size_t loop, int64_t step) {
  return irc_enter_parallel_to(b, nest, loop, nest->sizes[loop], step);
}

IrcPoint irc_enter_loops(IrcBuilder *b, const IrcNest *nest, IrcLoops loops) {
  IrcPoint point = irc_origin_point(b->ctx, nest);
  for (size_t i = 0; i < loops.count; i++) point[loops.items[i]] = irc_enter_parallel(b, nest, loops.items[i], 1);
  return point;
}

static bool is_jammed(const Generator *g, size_t loop) { return g->schedule.jammed && loop == g->schedule.jammed_loop; }

// The sums of all the rows are one list. This moves the point to one row, and gives its part of them.
static IrcValues select_row(IrcBuilder *b, const Generator *g, Position at, size_t row, IrcValues sums) {
  size_t count = sums.count / at.rows.count, loop = g->schedule.jammed_loop;
  if (g->schedule.jammed) at.point[loop] = at.rows.items[row];

  // Here the rows are whole strips.
  if (g->schedule.jammed && g->schedule.tiles[loop]) {
    at.point[irc_spare_loop(g->nest, IRC_ALONG_ROWS)] = at.rows.items[row];
    at.point[loop] = irc_add_indices(b, at.rows.items[row], at.point[irc_spare_loop(g->nest, IRC_ACROSS_LANES)]);
  }
  return irc_values_slice(sums, row * count, count);
}

// An elementwise op starts from nothing.
static IrcValues first_sums(IrcBuilder *b, const Generator *g, Position at) {
  IrcValues sums = {0};
  for (size_t row = 0; (g->nest->reductions.count || g->nest->sums) && row < at.rows.count; row++) {
    select_row(b, g, at, row, IRC_NO_VALUES);
    IrcValues own = irc_first_sums(b, g->nest, at.point);
    IRC_PUSH_ALL(&b->ctx->scratch, &sums, own);
  }
  return sums;
}

static IrcValues next_sums(IrcBuilder *b, const Generator *g, const IrcNest *nest, Position at, IrcValues sums) {
  IrcValues next = {0};
  for (size_t row = 0; row < at.rows.count; row++) {
    IrcValues own = irc_next_sums(b, nest, at.point, select_row(b, g, at, row, sums));
    IRC_PUSH_ALL(&b->ctx->scratch, &next, own);
  }
  return next;
}

static void store_results(IrcBuilder *b, const Generator *g, Position at, IrcValues sums) {
  for (size_t row = 0; row < at.rows.count; row++)
    irc_store_results(b, g->nest, at.point, select_row(b, g, at, row, sums));
}

// Carries the sums through the reductions from number `depth` inwards.
static IrcValues reduce(IrcBuilder *b, const Generator *g, Position at, size_t depth, IrcValues sums) {
  const IrcNest *nest = g->nest;
  if (depth == nest->reductions.count) return next_sums(b, g, nest, at, sums);

  size_t loop = nest->reductions.items[depth];
  if (g->schedule.unrolls) {
    for (int64_t trip = 0; trip < irc_estimate(nest->sizes[loop]); trip++) {
      at.point[loop] = g->numbers.items[trip];
      sums = reduce(b, g, at, depth + 1, sums);
    }
    return sums;
  }

  IrcBuilder body;
  IrcValue *zero = irc_const_index(b, 0);
  IrcOp *op = irc_begin_for(b, zero, nest->sizes[loop], irc_const_index(b, 1), sums, &body);
  at.point[loop] = body.block->arguments.items[0];
  irc_scf_yield(&body, reduce(&body, g, at, depth + 1, irc_values_from(body.block->arguments, 1)));
  return irc_results(op);
}

static IrcValues local_sums(IrcBuilder *b, const Generator *g, Position at, int64_t length) {
  IrcValues outputs = irc_linalg_generic_outputs(g->nest->main.generic), arrays = {0};
  for (size_t i = 0; i < outputs.count * at.rows.count; i++) {
    const IrcType *element = outputs.items[i % outputs.count]->type->element;
    IRC_PUSH(&b->ctx->scratch, &arrays, irc_low_local(b, length, irc_low_ptr_type(b->ctx, element)));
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

static void generate_strip(IrcBuilder b, const Generator *g, Position at) {
  const IrcNest *nest = g->nest;
  size_t loop = IRC_LAST(g->schedule.order);
  int64_t width = g->schedule.tiles[loop];
  IrcStrip strip = {loop, at.point[loop], at.lengths[loop], width};
  IrcValues arrays = local_sums(&b, g, at, irc_estimate(strip.length) < width ? irc_estimate(strip.length) : width);

  IrcBuilder in = b;
  IrcValue *lane = irc_enter_strip(&in, nest, at.point, strip);
  store_sums(&in, arrays, lane, first_sums(&in, g, at));

  in = b;
  IrcNest staged = *nest;
  bool transposes = g->schedule.staging == IRC_TRANSPOSE_ROWS;
  at.point[loop] = strip.start;
  for (size_t i = 0; i < nest->reductions.count - transposes; i++)
    at.point[nest->reductions.items[i]] = irc_enter_loop(&in, NULL, nest->sizes[nest->reductions.items[i]], 1);
  if (transposes) irc_enter_transposed_rows(&in, &staged, at.point, strip);
  if (g->packed) irc_read_packed_inputs(&in, &staged, at.point, strip, g->packed);
  if (!g->schedule.staging && !g->schedule.jammed && !strip.start && nest->reductions.count)
    irc_read_ahead(&in, nest, at.point, IRC_LAST(nest->reductions), loop);
  lane = irc_enter_strip(&in, nest, at.point, strip);
  store_sums(&in, arrays, lane, next_sums(&in, g, &staged, at, load_sums(&in, arrays, lane)));

  in = b;
  lane = irc_enter_strip(&in, nest, at.point, strip);
  store_results(&in, g, at, load_sums(&in, arrays, lane));
}

static void generate_tile(IrcBuilder b, const Generator *g, Position at) {
  IrcLoops order = g->schedule.order;
  bool is_tiled = false;
  for (const size_t *loop = order.items; loop < order.items + order.count - g->schedule.is_strip; loop++) {
    IrcValue *start = at.point[*loop], *length = at.lengths[*loop];
    if (length) at.point[*loop] = irc_enter_loop(&b, start, start ? irc_add_indices(&b, start, length) : length, 1);
    is_tiled = is_tiled || length;
  }

  if (g->schedule.is_strip) {
    generate_strip(b, g, at);
    return;
  }

  if (order.count && g->nest->reductions.count == 1 && !g->schedule.jammed && !g->schedule.unrolls)
    irc_read_ahead(&b, g->nest, at.point, IRC_LAST(order), IRC_LAST(g->nest->reductions));
  store_results(&b, g, at, reduce(&b, g, at, 0, first_sums(&b, g, at)));

  bool is_plain = order.count && !g->nest->reductions.count && !is_tiled && !g->schedule.jammed;
  if (is_plain) irc_isolate_calls(b.ctx, at.point[IRC_LAST(order)]);
}

static void generate_from(IrcBuilder b, const Generator *g, Position at, size_t depth);

// Goes on with `count` trips of the loop at `depth` in the order, from `start` on. If it is tiled, each is `length`
// long.
static void generate_part(IrcBuilder b, const Generator *g, Position at, size_t depth, IrcValue *start, int64_t count,
                          IrcValue *length) {
  size_t loop = g->schedule.order.items[depth], loop_count = g->nest->loop_count;
  at.point = irc_arena_copy(&b.ctx->scratch, at.point, loop_count, sizeof *at.point);
  at.lengths = irc_arena_copy(&b.ctx->scratch, at.lengths, loop_count, sizeof *at.lengths);
  at.point[loop] = start;
  at.lengths[loop] = length;

  if (is_jammed(g, loop)) {
    int64_t step = length ? g->schedule.tiles[loop] : 1;
    at.rows = IRC_NO_VALUES;
    for (int64_t row = 0; row < count; row++)
      IRC_PUSH(&b.ctx->scratch, &at.rows, row ? irc_add_indices(&b, start, irc_const_index(&b, row * step)) : start);
  }
  generate_from(b, g, at, depth + 1);
}

// Whole steps, and then what is left over, so that every count and length is a constant.
static void generate_peeled(IrcBuilder b, const Generator *g, Position at, size_t depth) {
  size_t loop = g->schedule.order.items[depth];
  int64_t tile = g->schedule.tiles[loop], trip = tile ? tile : 1, count = is_jammed(g, loop) ? g->schedule.jammed : 1;
  IrcValue *size = g->nest->sizes[loop], *whole = irc_round_down(&b, size, count * trip);
  IrcValue *length = tile ? irc_const_index(&b, tile) : NULL;

  if (irc_is_int_constant(whole, count * trip)) {
    generate_part(b, g, at, depth, irc_const_index(&b, 0), count, length);
  } else if (!irc_is_int_constant(whole, 0)) {
    IrcBuilder in = b;
    IrcValue *start = irc_enter_parallel_to(&in, g->nest, loop, whole, count * trip);
    generate_part(in, g, at, depth, start, count, length);
  }

  // A loop that is tiled has a static size.
  if (!irc_constant_of(size)) {
    IrcValue *start = irc_enter_loop(&b, whole, size, 1);
    generate_part(b, g, at, depth, start, 1, NULL);
    return;
  }

  int64_t rest = irc_estimate(size) - irc_estimate(whole), ragged = rest % trip;
  if (rest >= trip) generate_part(b, g, at, depth, whole, rest / trip, length);
  if (!ragged) return;
  IrcValue *start = irc_const_index(&b, irc_estimate(size) - ragged);
  generate_part(b, g, at, depth, start, 1, irc_const_index(&b, ragged));
}

static void generate_from(IrcBuilder b, const Generator *g, Position at, size_t depth) {
  if (depth == g->schedule.order.count) {
    generate_tile(b, g, at);
    return;
  }

  size_t loop = g->schedule.order.items[depth];
  int64_t tile = g->schedule.tiles[loop];
  IrcValue *size = g->nest->sizes[loop];
  if (is_jammed(g, loop) || (g->packed && loop == IRC_LAST(g->schedule.order))) {
    generate_peeled(b, g, at, depth);
  } else if (tile && irc_is_bounded(size) && irc_estimate(size) <= tile) {
    generate_part(b, g, at, depth, NULL, 1, size);
  } else {
    IrcValue *start = irc_enter_parallel(&b, g->nest, loop, tile ? tile : 1);
    IrcValue *length = tile ? irc_tile_length(&b, start, irc_const_index(&b, tile), size) : NULL;
    generate_part(b, g, at, depth, start, 1, length);
  }
}

// Whether the last two loops are tiled, and only move words from one that is contiguous to the other.
static bool transposes_words(const IrcNest *nest, IrcSchedule schedule) {
  const IrcOp *generic = nest->main.generic;
  const IrcBlock *body = irc_generic_body(generic);
  if (nest->reductions.count || schedule.order.count < 2 || schedule.jammed || generic->operand_count != 2 ||
      body->first != body->last || body->last->operands[0] != body->arguments.items[0])
    return false;

  const IrcStream *from = nest->main.streams, *to = from + 1;
  size_t across = schedule.order.items[schedule.order.count - 2], inner = IRC_LAST(schedule.order);
  return schedule.tiles[across] && schedule.tiles[inner] && irc_is_int_constant(from->steps[across], 1) &&
         irc_is_int_constant(to->steps[inner], 1) && irc_word_width(from);
}

static void call_transpose(IrcBuilder b, const IrcNest *nest, IrcLoops order) {
  const IrcStream *from = nest->main.streams, *to = from + 1;
  size_t inner = IRC_POP(&order), across = IRC_POP(&order);
  IrcPoint point = irc_enter_loops(&b, nest, order);
  point[inner] = irc_enter_parallel(&b, nest, inner, TRANSPOSED_BAND);

  IrcValue *rows = irc_tile_length(&b, point[inner], irc_const_index(&b, TRANSPOSED_BAND), nest->sizes[inner]);
  IrcValue *target = irc_stream_address(&b, nest, to, point), *source = irc_stream_address(&b, nest, from, point);
  irc_transpose_words(&b, target, to->steps[across], source, from->steps[inner], rows, nest->sizes[across]);
}

static const char *kind_of(const IrcNest *nest, IrcSchedule schedule) {
  if (nest->reductions.count) return "reduction";
  if (schedule.order.count && schedule.tiles[IRC_LAST(schedule.order)]) return "transpose";
  return irc_filled_value(nest->main.generic) ? "fill" : "elementwise";
}

const char *irc_generate_loops(IrcBuilder *outside, IrcBuilder kernel, const IrcNest *nest, IrcSchedule schedule,
                               IrcTable *packed) {
  IrcContext *ctx = kernel.ctx;
  if (transposes_words(nest, schedule)) {
    call_transpose(kernel, nest, schedule.order);
    return kind_of(nest, schedule);
  }

  Generator g = {nest, .schedule = schedule};
  if (schedule.staging == IRC_PACK_CONSTANTS)
    g.packed =
        irc_pack_inputs(outside, nest, IRC_LAST(schedule.order), schedule.tiles[IRC_LAST(schedule.order)], packed);
  for (size_t i = 0; schedule.unrolls && i < nest->reductions.count; i++)
    while ((int64_t)g.numbers.count < irc_estimate(nest->sizes[nest->reductions.items[i]]))
      IRC_PUSH(&ctx->scratch, &g.numbers, irc_const_index(&kernel, (int64_t)g.numbers.count));

  generate_from(kernel, &g, (Position){irc_origin_point(ctx, nest), irc_origin_point(ctx, nest), IRC_VALUES(NULL)}, 0);

  IrcOp *loop = kernel.block->first;
  while (loop && loop->id != IRC_OP_SCF_FOR) loop = loop->next;
  if (loop)
    loop->discardable =
        irc_dictionary_with(ctx, loop->discardable, IRC_SCHEDULE_ATTR, irc_schedule_attr(ctx, nest, schedule));
  return kind_of(nest, schedule);
}
