// The output is cut into blocks. Each is started, multiplied by the runtime's irc_contract, and finished while it is
// still in the cache. One loop of the nest becomes the columns, along which the runtime vectorises. The factor that
// moves with it is `b`, the other is `a`, and loops in which `b` does not move are rows.
#include "compiler/transform/linalg/contraction.h"

#include "compiler/dialect/arith/build.h"
#include "compiler/dialect/low/low.h"
#include "compiler/transform/linalg/factors.h"
#include "compiler/transform/linalg/schedule.h"
#include "compiler/transform/linalg/weights.h"
#include "compiler/transform/loop_building.h"

enum {
  BLOCK_BYTES = 256,  // The width of a block: a whole number of panels on every target.
  BLOCK_ROWS = 512,
  TILE_ROWS = 12,  // A multiple of the runtime's on every target.
  LEAST_WORK = 1 << 13,
  FEW_WEIGHTS = 1 << 15,
  ROW_LOOPS = 2,
  DEPTH_LOOPS = 3,  // What the runtime takes.
};

typedef struct {
  const IrcNest *nest;
  IrcStream a, b;
  size_t column;
  IrcLoops rows, outer;
  int64_t width;       // Of a block, in columns.
  IrcValue *b_blocks;  // The step of `b` from one block of columns to the next, if it was packed so.
} Plan;

static bool moves_in(const IrcStream *stream, size_t loop) { return !irc_is_int_constant(stream->steps[loop], 0); }

static Plan plan_for(IrcContext *ctx, const IrcNest *nest, const IrcStream *a, const IrcStream *b, size_t column) {
  Plan plan = {nest, *a, *b, column, .outer = irc_loops_without(ctx, nest->parallel, column)};
  plan.width = BLOCK_BYTES * 8 / a->memref->type->element->width;
  IrcLoops all = {0};
  for (size_t i = 0; i < plan.outer.count; i++)
    if (!moves_in(b, plan.outer.items[i])) IRC_PUSH(&ctx->scratch, &all, plan.outer.items[i]);
  for (size_t i = all.count - irc_min(all.count, ROW_LOOPS); i < all.count; i++) {
    IRC_PUSH(&ctx->scratch, &plan.rows, all.items[i]);
    plan.outer = irc_loops_without(ctx, plan.outer, all.items[i]);
  }
  return plan;
}

// The elements of a constant global that `b` reads at static places, or null.
static const IrcAttr *constant_weights(IrcContext *ctx, const Plan *plan) {
  if (!irc_constant_of(plan->nest->sizes[plan->column])) return NULL;
  for (size_t i = 0; i < plan->outer.count; i++)
    if (moves_in(&plan->b, plan->outer.items[i])) return NULL;
  for (size_t i = 0; i < plan->nest->reductions.count; i++)
    if (!irc_constant_of(plan->nest->sizes[plan->nest->reductions.items[i]])) return NULL;
  return irc_constant_weights(ctx, &plan->b);
}

static int64_t round_up(int64_t x, int64_t multiple) { return (x + multiple - 1) / multiple * multiple; }

// In 1/4096 of a cycle for each product, on a processor with 16 lanes. INT64_MAX if plain loops would do as well.
static int64_t cost_of(IrcContext *ctx, const Plan *plan) {
  const IrcNest *nest = plan->nest;
  int64_t columns = irc_estimate(nest->sizes[plan->column]), rows = irc_estimate_trips(nest, plan->rows);
  int64_t depth = irc_estimate_trips(nest, nest->reductions);
  bool is_constant = constant_weights(ctx, plan), is_contiguous = irc_is_int_constant(plan->b.steps[plan->column], 1);

  // Even one row gains if packing ahead of time spares it a strided walk, or lets it read many weights in their order.
  bool gains_from_packing = is_constant && (!is_contiguous || (rows == 1 && columns * depth > FEW_WEIGHTS));
  if (columns < 4 || depth < 2 || rows < (gains_from_packing ? 1 : 3)) return INT64_MAX;

  int64_t products = (columns <= 16 ? 320 : 256) * round_up(columns, 16) / columns * round_up(rows, 6) / rows;
  int64_t packing = is_constant                                                         ? 0
                    : is_contiguous                                                     ? 512
                    : irc_is_int_constant(plan->b.steps[IRC_LAST(nest->reductions)], 1) ? 2048
                                                                                        : 6144;
  bool is_scattered = !irc_is_int_constant(irc_output_stream(&nest->main)->steps[plan->column], 1);
  int64_t storing = is_scattered ? 8192 : 8192 * (columns % 16) / columns;
  return products + packing / rows + storing / (depth < 256 ? depth : 256);
}

static bool choose_plan(IrcContext *ctx, const IrcNest *nest, Plan *best) {
  const IrcOp *product = irc_summed_product(nest->main.generic);
  const IrcStream *factors[2];
  for (size_t side = 0; product && side < 2; side++) {
    const IrcValue *factor = product->operands[side];
    if (!factor->is_argument || factor->owner.block != product->block || !nest->main.streams[factor->index].memref)
      return false;
    factors[side] = &nest->main.streams[factor->index];
  }
  int64_t least = INT64_MAX;
  for (size_t i = nest->parallel.count; product && nest->reductions.count && i--;) {
    size_t loop = nest->parallel.items[i], side = moves_in(factors[1], loop);
    if (moves_in(factors[0], loop) == side) continue;
    Plan plan = plan_for(ctx, nest, factors[!side], factors[side], loop);
    int64_t cost = cost_of(ctx, &plan);
    if (cost < least) *best = plan;
    if (cost < least) least = cost;
  }
  return least != INT64_MAX;
}

// As the runtime would pack them: by block of `width` columns, then by depth.
static IrcStr packed_bytes(IrcContext *ctx, const Plan *plan, const IrcAttr *weights, int64_t width) {
  const IrcNest *nest = plan->nest;
  int64_t columns = irc_estimate(nest->sizes[plan->column]), depth = irc_estimate_trips(nest, nest->reductions);
  int64_t column_step = irc_estimate(plan->b.steps[plan->column]), size = BLOCK_BYTES / plan->width;
  size_t length = (size_t)(round_up(columns, width) * depth * size);
  char *bytes = IRC_NEW_ARRAY(&ctx->arena, char, length);

  // A block at a time, so that its columns stay in the cache.
  for (int64_t left = 0; left < columns; left += width) {
    for (int64_t k = 0; k < depth; k++) {
      int64_t at = irc_offset_of_point(nest, &plan->b, nest->reductions, k);
      for (int64_t j = 0; j < width && left + j < columns; j++)
        memcpy(bytes + (left * depth + k * width + j) * size,
               weights->bytes.data + (at + (left + j) * column_step) * size, (size_t)size);
    }
  }
  return irc_str_n(bytes, length);
}

static const IrcAttr *packing_key(IrcContext *ctx, const Plan *plan, const IrcAttr *weights) {
  IrcInts description = {0};
  for (size_t i = 0; i <= plan->nest->reductions.count; i++) {
    size_t loop = i < plan->nest->reductions.count ? plan->nest->reductions.items[i] : plan->column;
    IRC_PUSH(&ctx->scratch, &description, irc_estimate(plan->nest->sizes[loop]));
    IRC_PUSH(&ctx->scratch, &description, irc_estimate(plan->b.steps[loop]));
  }
  return irc_packing_key(ctx, weights, description);
}

// Makes `b` read constant weights from a packed copy. The original goes, unless something else reads it.
static void pack_weights(IrcBuilder *b, Plan *plan, IrcTable *packed) {
  IrcContext *ctx = b->ctx;
  const IrcNest *nest = plan->nest;
  const IrcAttr *weights = constant_weights(ctx, plan);
  int64_t columns = irc_estimate(nest->sizes[plan->column]), depth = irc_estimate_trips(nest, nest->reductions);
  // Blocks are padded only where that adds little.
  int64_t width = columns % plan->width == 0 || columns > 8 * plan->width ? plan->width : columns;
  if (!weights || (width == columns && irc_is_int_constant(plan->b.steps[plan->column], 1))) return;
  // Windows that slide over a constant would each get a copy of what they share.
  if (columns * depth > irc_element_count(weights->type)) return;

  const IrcAttr *key = packing_key(ctx, plan, weights);
  plan->b.pointer = irc_find_packed(b, packed, key);
  if (!plan->b.pointer)
    plan->b.pointer = irc_add_packed(b, packed, key, weights->type->element, packed_bytes(ctx, plan, weights, width));

  irc_set_name(plan->b.pointer, irc_str("weights"));
  plan->b.steps = irc_arena_copy(&ctx->scratch, plan->b.steps, nest->loop_count, sizeof *plan->b.steps);
  plan->b.steps[plan->column] = irc_const_index(b, 1);
  if (width < columns) plan->b_blocks = irc_const_index(b, depth);
  for (size_t i = nest->reductions.count; i--; width *= irc_estimate(nest->sizes[nest->reductions.items[i]]))
    plan->b.steps[nest->reductions.items[i]] = irc_const_index(b, width);
}

// The trips of the outer row loop in one block. Blocks come in pairs, so that threads get equal shares.
static IrcValue *block_height(IrcBuilder *b, const Plan *plan) {
  const IrcNest *nest = plan->nest;
  IrcValue *size = nest->sizes[plan->rows.items[0]], *one = irc_const_index(b, 1);
  if (irc_estimate_trips(nest, plan->rows) < BLOCK_ROWS / 2) return size;
  IrcValue *total = plan->rows.count > 1 ? irc_multiply_indices(b, size, nest->sizes[plan->rows.items[1]]) : size;
  IrcValue *pairs = irc_divide_up(b, irc_add_indices(b, total, one), irc_const_index(b, 2 * BLOCK_ROWS + 1));
  IrcValue *height = irc_divide_up(b, size, irc_multiply_indices(b, pairs, irc_const_index(b, 2)));
  if (plan->rows.count == 1)
    height = irc_round_down(b, irc_add_indices(b, height, irc_const_index(b, TILE_ROWS - 1)), TILE_ROWS);
  return irc_constant_of(height) ? height : irc_arith_maxsi(b, height, one);
}

// A block's first point, and its length along each loop: null where that is one.
typedef struct {
  IrcPoint origin, lengths;
} Block;

// Moves `b` into one loop over all the blocks.
static Block enter_blocks(IrcBuilder *b, const Plan *plan) {
  const IrcNest *nest = plan->nest;
  Block block = {irc_origin_point(b->ctx, nest), irc_origin_point(b->ctx, nest)};
  IrcPoint tiles = irc_origin_point(b->ctx, nest), counts = irc_origin_point(b->ctx, nest);
  IrcLoops loops = irc_loops_without(b->ctx, plan->outer, SIZE_MAX);
  if (plan->rows.count) IRC_PUSH(&b->ctx->scratch, &loops, plan->rows.items[0]);
  if (plan->rows.count) tiles[plan->rows.items[0]] = block_height(b, plan);
  if (plan->rows.count > 1) block.lengths[plan->rows.items[1]] = nest->sizes[plan->rows.items[1]];
  IRC_PUSH(&b->ctx->scratch, &loops, plan->column);
  tiles[plan->column] = irc_const_index(b, plan->width);
  IrcValue *total = irc_const_index(b, 1);
  for (const size_t *loop = loops.items; loop < loops.items + loops.count; loop++) {
    counts[*loop] = tiles[*loop] ? irc_divide_up(b, nest->sizes[*loop], tiles[*loop]) : nest->sizes[*loop];
    total = irc_multiply_indices(b, total, counts[*loop]);
  }
  IrcValue *rest = irc_enter_loop(b, NULL, total, 1);
  irc_set_name(rest, irc_str("block"));
  int64_t products = irc_estimate_trips(nest, nest->parallel) * irc_estimate_trips(nest, nest->reductions);
  irc_offer_threads(b->ctx, rest, irc_estimate(total) ? products / irc_estimate(total) : 0);
  for (size_t i = loops.count; i--;) {
    size_t loop = loops.items[i];
    if (tiles[loop]) block.lengths[loop] = nest->sizes[loop];
    if (irc_is_int_constant(counts[loop], 1)) continue;
    IrcValue *position = irc_arith_remui(b, rest, counts[loop]);
    rest = irc_arith_divui(b, rest, counts[loop]);
    block.origin[loop] = tiles[loop] ? irc_multiply_indices(b, position, tiles[loop]) : position;
    if (tiles[loop]) block.lengths[loop] = irc_tile_length(b, block.origin[loop], tiles[loop], nest->sizes[loop]);
  }
  return block;
}

// Takes each element of the block from the start stage or the output, to the output or the finish stage.
static void sweep_block(IrcBuilder b, const IrcNest *nest, Block block, bool is_start) {
  IrcNest part = *nest;
  (is_start ? &part.finish : &part.start)->generic = NULL;
  part.keeps_sums = is_start;
  IrcPoint point = irc_arena_copy(&b.ctx->scratch, block.origin, nest->loop_count, sizeof *block.origin);
  for (const size_t *loop = nest->parallel.items; loop < nest->parallel.items + nest->parallel.count; loop++) {
    if (!block.lengths[*loop]) continue;
    IrcValue *offset = irc_enter_loop(&b, NULL, block.lengths[*loop], 1);
    point[*loop] = point[*loop] ? irc_add_indices(&b, point[*loop], offset) : offset;
  }
  irc_store_results(&b, &part, point, irc_first_sums(&b, &part, point));
  irc_isolate_calls(b.ctx, b.block->arguments.items[0]);
}

// The size and two steps of each of the last `count` of `loops`, after loops of one trip if there are too few.
static void append_loops(IrcBuilder *b, IrcValues *arguments, IrcLoops loops, size_t count, IrcPoint sizes,
                         const IrcStream *x, const IrcStream *y) {
  for (size_t i = count; i; i--) {
    size_t loop = i <= loops.count ? loops.items[loops.count - i] : SIZE_MAX;
    IRC_PUSH(&b->ctx->scratch, arguments, loop == SIZE_MAX ? irc_const_index(b, 1) : sizes[loop]);
    IRC_PUSH(&b->ctx->scratch, arguments, loop == SIZE_MAX ? irc_const_index(b, 0) : x->steps[loop]);
    IRC_PUSH(&b->ctx->scratch, arguments, loop == SIZE_MAX ? irc_const_index(b, 0) : y->steps[loop]);
  }
}

// `start` is what the block is taken to hold, or null to add to what it does hold.
static void multiply_block(IrcBuilder b, const Plan *plan, Block block, IrcValue *start) {
  const IrcNest *nest = plan->nest;
  const IrcStream *c = irc_output_stream(&nest->main);
  const IrcType *element = c->memref->type->element;
  IrcPoint point = irc_arena_copy(&b.ctx->scratch, block.origin, nest->loop_count, sizeof *block.origin);
  for (size_t i = 0; i + DEPTH_LOOPS < nest->reductions.count; i++)
    point[nest->reductions.items[i]] = irc_enter_loop(&b, NULL, nest->sizes[nest->reductions.items[i]], 1);
  IrcValues arguments = {0};
  IRC_PUSH(&b.ctx->scratch, &arguments, irc_stream_address(&b, nest, c, point));
  IRC_PUSH(&b.ctx->scratch, &arguments, irc_stream_address(&b, nest, &plan->a, point));
  if (plan->b_blocks) point[plan->column] = irc_multiply_indices(&b, point[plan->column], plan->b_blocks);
  IRC_PUSH(&b.ctx->scratch, &arguments, irc_stream_address(&b, nest, &plan->b, point));
  append_loops(&b, &arguments, IRC_LIST_OF(IrcLoops, size_t, plan->column), 1, block.lengths, &plan->b, c);
  append_loops(&b, &arguments, plan->rows, ROW_LOOPS, block.lengths, &plan->a, c);
  append_loops(&b, &arguments, nest->reductions, DEPTH_LOOPS, nest->sizes, &plan->a, &plan->b);
  IRC_PUSH(&b.ctx->scratch, &arguments, irc_const_int(&b, irc_i1_type(b.ctx), !start));
  IRC_PUSH(&b.ctx->scratch, &arguments, start ? start : irc_zero_of(&b, element));

  const char *kernel =
      irc_format(&b.ctx->scratch, "irc_contract_%s%c%u", irc_may_fuse_product(nest->main.generic) ? "fused_" : "",
                 irc_is_float(element) ? 'f' : 'i', element->width);
  irc_call_runtime(&b, kernel, arguments, NULL);
}

// One row has no use for a tile. Its sums advance together, over weights that are read in their order.
static void multiply_row(IrcBuilder b, const Plan *plan, Block block, IrcValue *start) {
  const IrcNest *nest = plan->nest;
  const IrcStream *c = irc_output_stream(&nest->main);
  bool is_float = irc_is_float(c->memref->type->element);
  IrcValue *count = block.lengths[plan->column], *c_step = c->steps[plan->column];
  IrcValue *outputs = irc_stream_address(&b, nest, c, block.origin);
  IrcValue *sums = irc_low_local(&b, plan->width, c->pointer->type);
  irc_set_name(sums, irc_str("sums"));

  IrcBuilder in = b;
  IrcValue *lane = irc_enter_lanes(&in, count);
  irc_store_lane(&in, start ? start : irc_low_load(&in, outputs, IRC_VALUES(lane, c_step)), sums, lane);

  in = b;
  IrcPoint point = irc_arena_copy(&b.ctx->scratch, block.origin, nest->loop_count, sizeof *block.origin);
  for (size_t i = 0; i < nest->reductions.count; i++)
    point[nest->reductions.items[i]] = irc_enter_loop(&in, NULL, nest->sizes[nest->reductions.items[i]], 1);
  IrcValue *factor = irc_low_load(&in, irc_stream_address(&in, nest, &plan->a, point), IRC_NO_VALUES);
  if (plan->b_blocks) point[plan->column] = irc_multiply_indices(&in, point[plan->column], plan->b_blocks);
  IrcValue *weights = irc_stream_address(&in, nest, &plan->b, point);

  lane = irc_enter_lanes(&in, count);
  IrcValue *weight = irc_low_load(&in, weights, IRC_VALUES(lane, plan->b.steps[plan->column]));
  IrcValue *product = (is_float ? irc_arith_mulf : irc_arith_muli)(&in, factor, weight);
  irc_store_lane(&in, (is_float ? irc_arith_addf : irc_arith_addi)(&in, irc_load_lane(&in, sums, lane), product), sums,
                 lane);

  in = b;
  lane = irc_enter_lanes(&in, count);
  irc_low_store(&in, irc_load_lane(&in, sums, lane), outputs, IRC_VALUES(lane, c_step));
}

// Sums that only the finish stage reads can be kept in its output, unless it needs what that holds.
static void sum_in_final_output(IrcContext *ctx, IrcNest *nest) {
  const IrcOp *finish = nest->finish.generic;
  if (!finish || nest->keeps_sums || !irc_overwrites(finish, finish->operand_count - 1)) return;
  const IrcStream *last = &nest->finish.streams[finish->operand_count - 1];
  for (size_t i = 0; i + 1 < finish->operand_count; i++)
    if (finish->operands[i] == last->memref) return;
  if (last->memref->type->element != nest->sums->type->element) return;
  nest->main.streams =
      irc_arena_copy(&ctx->scratch, nest->main.streams, nest->main.generic->operand_count, sizeof(IrcStream));
  *irc_output_stream(&nest->main) = *last;
}

bool irc_schedule_contraction(IrcBuilder *outside, IrcBuilder *kernel, const IrcNest *original, IrcTable *packed) {
  IrcNest nest = *original;
  Plan plan;
  if (nest.start.generic) sum_in_final_output(kernel->ctx, &nest);
  if (irc_estimate_trips(&nest, nest.parallel) * irc_estimate_trips(&nest, nest.reductions) < LEAST_WORK ||
      !choose_plan(kernel->ctx, &nest, &plan))
    return false;
  pack_weights(outside, &plan, packed);
  IrcBuilder b = *kernel;
  Block block = enter_blocks(&b, &plan);
  IrcValue *start =
      nest.start.generic && nest.reductions.count <= DEPTH_LOOPS ? irc_filled_value(nest.start.generic) : NULL;
  if (nest.start.generic && !start) sweep_block(b, &nest, block, true);
  (plan.rows.count ? multiply_block : multiply_row)(b, &plan, block, start);
  if (nest.finish.generic) sweep_block(b, &nest, block, false);
  return true;
}
