// A schedule as an attribute.
#include "compiler/transform/linalg/schedule.h"

#include "compiler/dialect/arith/build.h"
#include "compiler/ir/diagnostic.h"

enum { LONGEST_STRIP = 1 << 10, MOST_JAMMED = 8, MOST_UNROLLED = 1 << 8 };

static const char *const STAGINGS[] = {[IRC_TRANSPOSE_ROWS] = "transpose", [IRC_PACK_CONSTANTS] = "pack"};

static const IrcAttr *list_attr(IrcContext *ctx, IrcInts numbers) {
  IrcAttrs attrs = {0};
  for (size_t i = 0; i < numbers.count; i++)
    IRC_PUSH(&ctx->scratch, &attrs, irc_integer_attr(ctx, irc_i64_type(ctx), numbers.items[i]));
  return irc_array_attr(ctx, attrs);
}

const IrcAttr *irc_schedule_attr(IrcContext *ctx, const IrcNest *nest, IrcSchedule schedule) {
  IrcInts order = {0}, tiles = {0};
  bool is_tiled = false;
  for (size_t i = 0; i < nest->parallel.count; i++) {
    IRC_PUSH(&ctx->scratch, &order, (int64_t)schedule.order.items[i]);
    IRC_PUSH(&ctx->scratch, &tiles, schedule.tiles[schedule.order.items[i]]);
    is_tiled = is_tiled || IRC_LAST(tiles);
  }

  const IrcAttr *attr = irc_dictionary_with(ctx, NULL, "order", list_attr(ctx, order));
  if (is_tiled) attr = irc_dictionary_with(ctx, attr, "tiles", list_attr(ctx, tiles));
  if (schedule.jammed)
    attr =
        irc_dictionary_with(ctx, attr, "jam", list_attr(ctx, IRC_INTS((int64_t)schedule.jammed_loop, schedule.jammed)));
  if (schedule.unrolls) attr = irc_dictionary_with(ctx, attr, "unroll", irc_unit_attr(ctx));
  if (schedule.is_strip) attr = irc_dictionary_with(ctx, attr, "strip", irc_unit_attr(ctx));
  if (schedule.staging)
    attr = irc_dictionary_with(ctx, attr, "staging", irc_string_attr(ctx, irc_str(STAGINGS[schedule.staging])));
  return attr;
}

// Whatever is not a number from 0 to LONGEST_STRIP reads as -1, which nothing accepts.
static IrcInts read_list(IrcContext *ctx, const IrcAttr *dictionary, const char *name) {
  const IrcAttr *list = irc_dictionary_get(dictionary, name);
  IrcInts numbers = {0};
  if (list && !irc_attr_is(list, IRC_ATTR_ARRAY)) IRC_PUSH(&ctx->scratch, &numbers, -1);

  for (size_t i = 0; irc_attr_is(list, IRC_ATTR_ARRAY) && i < list->items.count; i++) {
    const IrcAttr *item = list->items.items[i];
    int64_t number = irc_attr_is(item, IRC_ATTR_INTEGER) ? irc_attr_int(item) : -1;
    IRC_PUSH(&ctx->scratch, &numbers, number >= 0 && number <= LONGEST_STRIP ? number : -1);
  }
  return numbers;
}

static bool read_loops(IrcContext *ctx, const IrcNest *nest, const IrcAttr *attr, IrcSchedule *schedule) {
  IrcInts order = read_list(ctx, attr, "order"), tiles = read_list(ctx, attr, "tiles");
  if (order.count != nest->parallel.count || (tiles.count && tiles.count != order.count)) return false;

  IrcLoops left = nest->parallel;
  for (size_t i = 0; i < order.count; i++) {
    size_t loop = (size_t)order.items[i];
    left = irc_loops_without(ctx, left, loop);
    if (left.count != order.count - i - 1 || (tiles.count && tiles.items[i] < 0)) return false;

    IRC_PUSH(&ctx->scratch, &schedule->order, loop);
    schedule->tiles[loop] = tiles.count ? tiles.items[i] : 0;
  }
  return true;
}

static bool read_jam(IrcContext *ctx, const IrcNest *nest, const IrcAttr *attr, IrcSchedule *schedule) {
  IrcInts jam = read_list(ctx, attr, "jam");
  if (jam.count != 2) return !jam.count;

  schedule->jammed_loop = (size_t)jam.items[0];
  schedule->jammed = jam.items[1];
  if (irc_loops_without(ctx, nest->parallel, schedule->jammed_loop).count == nest->parallel.count) return false;

  bool is_packed_strip = schedule->staging == IRC_PACK_CONSTANTS && schedule->jammed_loop == IRC_LAST(schedule->order);
  return (!schedule->tiles[schedule->jammed_loop] || is_packed_strip) && schedule->jammed > 1 &&
         schedule->jammed <= MOST_JAMMED;
}

static bool can_unroll(const IrcNest *nest) {
  for (size_t i = 0; i < nest->reductions.count; i++)
    if (!irc_constant_of(nest->sizes[nest->reductions.items[i]])) return false;
  return irc_estimate_trips(nest, nest->reductions) <= MOST_UNROLLED;
}

static bool read_strip(IrcContext *ctx, const IrcNest *nest, const IrcAttr *attr, IrcSchedule *schedule) {
  const IrcAttr *staging = irc_dictionary_get(attr, "staging");
  for (IrcStaging way = IRC_TRANSPOSE_ROWS; way <= IRC_PACK_CONSTANTS; way++)
    if (irc_attr_is(staging, IRC_ATTR_STRING) && irc_str_is(staging->bytes, STAGINGS[way])) schedule->staging = way;

  schedule->is_strip = irc_dictionary_get(attr, "strip");
  if (!schedule->is_strip) return !staging;
  if (!nest->parallel.count || !nest->reductions.count || schedule->unrolls || (staging && !schedule->staging))
    return false;

  size_t lane = IRC_LAST(schedule->order);
  if (schedule->staging == IRC_TRANSPOSE_ROWS &&
      (irc_dictionary_get(attr, "jam") || schedule->tiles[lane] > IRC_SQUARE))
    return false;
  return schedule->tiles[lane] && irc_can_stage(ctx, nest, lane, schedule->staging);
}

IrcStatus irc_read_schedule(IrcContext *ctx, const IrcNest *nest, const IrcAttr *attr, IrcSchedule *schedule) {
  const IrcOp *op = nest->main.generic;
  *schedule = (IrcSchedule){.tiles = IRC_NEW_ARRAY(&ctx->scratch, int64_t, nest->loop_count)};
  if (!irc_attr_is(attr, IRC_ATTR_DICTIONARY) || !read_loops(ctx, nest, attr, schedule))
    return irc_op_error(ctx, op, "has a schedule that does not list each parallel loop of several trips once");

  schedule->unrolls = irc_dictionary_get(attr, "unroll");
  if (schedule->unrolls && !can_unroll(nest)) return irc_op_error(ctx, op, "has reductions that cannot be unrolled");
  if (!read_strip(ctx, nest, attr, schedule)) return irc_op_error(ctx, op, "cannot run as that kind of strip");
  if (!read_jam(ctx, nest, attr, schedule))
    return irc_op_error(ctx, op, "can jam only 2 to %d trips of a parallel loop that is not tiled", MOST_JAMMED);
  return IRC_OK;
}
