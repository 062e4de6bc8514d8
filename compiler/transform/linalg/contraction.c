// A sum of products as blocks for the runtime's irc_contract. One loop of the nest becomes the columns, along which the
// runtime vectorises. The factor that moves with it is `b`, the other is `a`, and loops in which `b` does not move are
// rows.
#include "compiler/transform/linalg/contraction.h"

#include "compiler/dialect/arith/build.h"
#include "compiler/dialect/low/low.h"
#include "compiler/transform/linalg/blocks.h"
#include "compiler/transform/linalg/factors.h"
#include "compiler/transform/linalg/machine.h"
#include "compiler/transform/linalg/packing.h"
#include "compiler/transform/linalg/schedule.h"
#include "compiler/transform/linalg/staging.h"
#include "compiler/transform/loop_building.h"

enum {
  ROW_LOOPS = 2,
  DEPTH_LOOPS = 3,  // What the runtime takes.
  PANEL_DEPTH = 256,
  ROW_MULTIPLE = 2 * IRC_TILE_ROWS,  // Of the runtime's tile on every target.
  TALL_BLOCK = 512,                  // Rows, where each block has to fetch or pack `b` again.
  SHORT_BLOCK = 96,                  // Rows, of a block that is finished in the first-level cache.
  LEAST_WORK = 1 << 13,
  FEWEST_COLUMNS = 4,
  FEWEST_ROWS = 3,
  FEWEST_ROWS_TO_WIDEN = 6,  // Fewer do better in a strip, which widens the weights in registers.
  PRODUCTS_AS_ONE_OP = 16,   // For irc_offer_threads().
  CYCLE = 4096,              // The unit of costs is a fraction of one.
};

typedef struct {
  const IrcNest *nest;
  IrcStream a, b;
  size_t column;
  IrcLoops rows, outer;
  int64_t width;    // Of a block, in columns.
  int64_t padding;  // If `b` is packed, the multiple that its last block is padded to. Otherwise 0.

  // If `b` is computed from narrow weights: that value of the body, their packed copies, and room for one block of it.
  IrcValue *widened, **narrow, *scratch;
} Plan;

static Plan plan_for(IrcContext *ctx, const IrcNest *nest, const IrcStream *a, const IrcStream *b, size_t column) {
  Plan plan = {nest, *a, *b, column, .outer = irc_loops_without(ctx, nest->parallel, column)};
  plan.width = IRC_TILE_BYTES * 8 / a->memref->type->element->width;

  IrcLoops all = {0};
  for (size_t i = 0; i < plan.outer.count; i++)
    if (!irc_moves_in(b, plan.outer.items[i])) IRC_PUSH(&ctx->scratch, &all, plan.outer.items[i]);
  for (size_t i = all.count - irc_min(all.count, ROW_LOOPS); i < all.count; i++) {
    IRC_PUSH(&ctx->scratch, &plan.rows, all.items[i]);
    plan.outer = irc_loops_without(ctx, plan.outer, all.items[i]);
  }
  return plan;
}

static bool is_contiguous(const IrcStream *stream, size_t loop) { return irc_is_int_constant(stream->steps[loop], 1); }

// One multiply-add. The lanes and rows that pad the last register tile are paid for too.
static int64_t multiply_cost(int64_t rows, int64_t columns) {
  int64_t cost = CYCLE / IRC_LANES;
  if (columns <= IRC_LANES) cost += cost / 4;  // A tile of one vector's width runs below the peak.
  return cost * irc_round_up(columns, IRC_LANES) / columns * irc_round_up(rows, IRC_TILE_ROWS) / rows;
}

// Copying one element of `b` into a panel, which all the rows then share.
static int64_t packing_cost(IrcContext *ctx, const Plan *plan) {
  if (irc_can_pack(ctx, plan->nest, &plan->b, plan->column)) return 0;              // Done at translation time.
  if (is_contiguous(&plan->b, plan->column)) return CYCLE / 8;                      // A copy.
  if (is_contiguous(&plan->b, IRC_LAST(plan->nest->reductions))) return CYCLE / 2;  // A transpose.
  return 3 * CYCLE / 2;                                                             // A gather.
}

// Storing one output, once for each panel. Whole contiguous vectors are free.
static int64_t storing_cost(const Plan *plan, int64_t columns) {
  if (!is_contiguous(irc_output_stream(&plan->nest->main), plan->column)) return INT64_C(2) * CYCLE;
  return columns % IRC_LANES * 2 * CYCLE / columns;
}

// For each product. INT64_MAX if plain loops would do as well.
static int64_t cost_of(IrcContext *ctx, const Plan *plan) {
  const IrcNest *nest = plan->nest;
  int64_t columns = irc_estimate(nest->sizes[plan->column]), rows = irc_estimate_trips(nest, plan->rows);
  int64_t depth = irc_estimate_trips(nest, nest->reductions);
  if (columns < FEWEST_COLUMNS || depth < 2 || rows < FEWEST_ROWS) return INT64_MAX;

  int64_t panel_depth = depth < PANEL_DEPTH ? depth : PANEL_DEPTH;
  return multiply_cost(rows, columns) + packing_cost(ctx, plan) / rows + storing_cost(plan, columns) / panel_depth;
}

static bool can_widen(IrcContext *ctx, const IrcNest *nest, const IrcStream *a, const IrcStream *weights,
                      size_t column) {
  for (size_t i = 0; i < nest->reductions.count; i++)
    if (!irc_moves_in(weights, nest->reductions.items[i])) return false;

  // Scales and zero points are the same for all the rows.
  for (const IrcStream *input = nest->main.streams; input < irc_output_stream(&nest->main); input++)
    for (size_t i = 0; input != a && i < nest->parallel.count; i++)
      if (nest->parallel.items[i] != column && irc_moves_in(input, nest->parallel.items[i])) return false;
  return irc_can_pack(ctx, nest, weights, column) && irc_can_stage(ctx, nest, column, IRC_PACK_CONSTANTS);
}

// The columns are the one parallel loop that the weights move in.
static bool plan_to_widen(IrcContext *ctx, const IrcNest *nest, Plan *plan) {
  const IrcOp *product = irc_summed_product(nest->main.generic);
  for (size_t side = 0; product && side < 2; side++) {
    const IrcValue *other = product->operands[!side];
    size_t source = irc_source_of_weights(ctx, nest->main.generic, product->operands[side]);
    if (source == SIZE_MAX || !other->is_argument || other->owner.block != product->block) continue;

    // Weights that are computed from the other factor too would differ from row to row.
    if (!irc_has_one_use(other)) continue;

    const IrcStream *a = &nest->main.streams[other->index], *weights = &nest->main.streams[source];
    for (const size_t *loop = nest->parallel.items; a->memref && loop < nest->parallel.items + nest->parallel.count;
         loop++) {
      if (irc_moves_in(a, *loop) || !can_widen(ctx, nest, a, weights, *loop)) continue;
      *plan = plan_for(ctx, nest, a, weights, *loop);
      plan->widened = product->operands[side];
      return irc_estimate_trips(nest, plan->rows) >= FEWEST_ROWS_TO_WIDEN;
    }
  }
  return false;
}

static bool choose_plan(IrcContext *ctx, const IrcNest *nest, Plan *best) {
  const IrcStream *factors[2];
  if (!nest->reductions.count) return false;
  if (!irc_find_factors(nest, factors)) return plan_to_widen(ctx, nest, best);

  int64_t least = INT64_MAX;
  for (size_t i = nest->parallel.count; i--;) {
    size_t loop = nest->parallel.items[i], side = irc_moves_in(factors[1], loop);
    if (irc_moves_in(factors[0], loop) == side) continue;

    Plan plan = plan_for(ctx, nest, factors[!side], factors[side], loop);
    int64_t cost = cost_of(ctx, &plan);
    if (cost >= least) continue;
    *best = plan;
    least = cost;
  }
  return least != INT64_MAX;
}

// Padding spares the runtime a copy of the last block. It is left out where it would add much, or memory is scarce.
static void pack_weights(IrcBuilder *b, Plan *plan, IrcTable *packed) {
  if (!irc_can_pack(b->ctx, plan->nest, &plan->b, plan->column)) return;
  for (size_t i = 0; i < plan->nest->reductions.count; i++)
    if (!irc_moves_in(&plan->b, plan->nest->reductions.items[i])) return;

  int64_t columns = irc_estimate(plan->nest->sizes[plan->column]), vector = plan->width / 4;
  plan->padding = !b->ctx->uses_arena && irc_round_up(columns, vector) <= 2 * columns ? vector : 1;
  plan->b.pointer = irc_pack_columns(b, plan->nest, &plan->b,
                                     (IrcPacking){plan->column, plan->width, .padding = plan->padding}, packed);
}

static int64_t widened_elements(const Plan *plan) {
  return plan->width * irc_estimate_trips(plan->nest, plan->nest->reductions);
}

// Computes the block's part of `b` in the scratch space, and gives that as a stream.
static IrcStream widen_block(IrcBuilder *b, const Plan *plan, IrcProductBlock block) {
  IrcNest narrow = *plan->nest;
  IrcStream wide = {.pointer = plan->scratch};
  wide.steps = irc_arena_copy(&b->ctx->scratch, plan->b.steps, narrow.loop_count, sizeof *wide.steps);
  irc_set_packed_steps(b, &narrow, &wide, irc_const_index(b, plan->width));
  wide.steps[plan->column] = irc_const_index(b, 0);

  IrcBuilder in = *b;
  IrcStrip strip = {plan->column, block.origin[plan->column], block.lengths[plan->column], plan->width};
  IrcPoint point = irc_arena_copy(&b->ctx->scratch, block.origin, narrow.loop_count, sizeof *block.origin);
  for (size_t i = 0; i < narrow.reductions.count; i++)
    point[narrow.reductions.items[i]] = irc_enter_loop(&in, NULL, narrow.sizes[narrow.reductions.items[i]], 1);
  IrcValue *row = irc_stream_address(&in, &narrow, &wide, point);
  irc_read_packed_inputs(&in, &narrow, point, strip, plan->narrow);

  IrcValue *lane = irc_enter_strip(&in, &narrow, point, strip);
  irc_store_lane(&in, irc_value_at(&in, &narrow, point, plan->widened), row, lane);
  return wide;
}

// `b` as the block reads it, from its first column on.
static IrcStream block_of_b(IrcBuilder *b, const Plan *plan, IrcProductBlock block) {
  if (plan->widened) return widen_block(b, plan, block);
  IrcStream stream = plan->b;
  if (!plan->padding) return stream;

  IrcValue *almost = irc_add_indices(b, block.lengths[plan->column], irc_const_index(b, plan->padding - 1));
  stream.steps = irc_arena_copy(&b->ctx->scratch, stream.steps, plan->nest->loop_count, sizeof *stream.steps);
  stream.steps[plan->column] = irc_set_packed_steps(b, plan->nest, &stream, irc_round_down(b, almost, plan->padding));
  return stream;
}

static int64_t most_block_rows(const Plan *plan) {
  int64_t weights =
      irc_estimate(plan->nest->sizes[plan->column]) * irc_estimate_trips(plan->nest, plan->nest->reductions);
  bool stays_near = plan->padding && weights * (IRC_TILE_BYTES / plan->width) <= IRC_L2_BYTES / 4;
  return stays_near ? SHORT_BLOCK : TALL_BLOCK;
}

// The trips of the outer row loop in one block. Blocks come in pairs, so that threads get equal shares.
static IrcValue *block_height(IrcBuilder *b, const Plan *plan) {
  const IrcNest *nest = plan->nest;
  IrcValue *size = nest->sizes[plan->rows.items[0]], *one = irc_const_index(b, 1);
  int64_t most = most_block_rows(plan);
  if (irc_estimate_trips(nest, plan->rows) < (most == SHORT_BLOCK ? 3 * most / 2 : most / 2)) return size;

  IrcValue *total = plan->rows.count > 1 ? irc_multiply_indices(b, size, nest->sizes[plan->rows.items[1]]) : size;
  IrcValue *some = irc_add_indices(b, total, one);
  IrcValue *pairs = irc_divide_up(b, some, irc_const_index(b, 2 * most + 1));
  IrcValue *height = irc_divide_up(b, size, irc_multiply_indices(b, pairs, irc_const_index(b, 2)));
  if (plan->rows.count == 1)
    height = irc_round_down(b, irc_add_indices(b, height, irc_const_index(b, ROW_MULTIPLE - 1)), ROW_MULTIPLE);
  return irc_constant_of(height) && irc_estimate(height) ? height : irc_arith_maxsi(b, height, one);
}

// Each thread widens the weights in scratch space of its own.
static IrcValue *enter_with_scratch(IrcBuilder *outside, IrcBuilder *b, Plan *plan, IrcValue *blocks) {
  int64_t bytes = IRC_TILE_BYTES * irc_estimate_trips(plan->nest, plan->nest->reductions);
  int64_t shares = irc_most_shares(b->ctx, irc_estimate(blocks), bytes);
  IrcValue *all = irc_kernel_scratch(outside, plan->widened->type, shares * widened_elements(plan));

  IrcValue *share, *number = irc_enter_shared_loop(b, blocks, shares, &share);
  plan->scratch = irc_low_element(b, all, IRC_VALUES(share, irc_const_index(b, widened_elements(plan))));
  return number;
}

// Moves `b` into one loop over all the blocks.
static IrcProductBlock enter_blocks(IrcBuilder *outside, IrcBuilder *b, Plan *plan) {
  const IrcNest *nest = plan->nest;
  IrcPoint tiles = irc_origin_point(b->ctx, nest);
  tiles[plan->rows.items[0]] = block_height(b, plan);
  if (plan->rows.count > 1) tiles[plan->rows.items[1]] = nest->sizes[plan->rows.items[1]];
  tiles[plan->column] = irc_const_index(b, plan->width);

  IrcLoops loops = irc_loops_without(b->ctx, plan->outer, SIZE_MAX);
  IRC_PUSH_ALL(&b->ctx->scratch, &loops, plan->rows);
  IRC_PUSH(&b->ctx->scratch, &loops, plan->column);
  IrcValue *count = irc_count_blocks(b, nest, loops, tiles);
  if (plan->widened) return irc_find_block(b, nest, loops, tiles, enter_with_scratch(outside, b, plan, count));

  IrcValue *number = irc_enter_loop(b, NULL, count, 1);
  int64_t products = irc_estimate_trips(nest, nest->parallel) * irc_estimate_trips(nest, nest->reductions);
  irc_offer_threads(b->ctx, number, irc_estimate(count) ? products / irc_estimate(count) / PRODUCTS_AS_ONE_OP : 0);
  return irc_find_block(b, nest, loops, tiles, number);
}

// What `values` has for the last `count` of `loops`, after `filler` for each loop that is missing.
static IrcValues values_for(IrcBuilder *b, IrcValue *const *values, IrcLoops loops, size_t count, int64_t filler) {
  IrcValues found = {0};
  for (size_t i = count; i; i--)
    IRC_PUSH(&b->ctx->scratch, &found,
             i <= loops.count ? values[loops.items[loops.count - i]] : irc_const_index(b, filler));
  return found;
}

static void add_member(IrcBuilder *b, IrcMembers *members, const char *name, IrcValues values) {
  IRC_PUSH(&b->ctx->scratch, members, (IrcMember){name, irc_values_copy(b->ctx, values)});
}

static IrcMembers shape_of(IrcBuilder *b, const Plan *plan, IrcProductBlock block, const IrcStream *across) {
  const IrcNest *nest = plan->nest;
  const IrcStream *c = irc_output_stream(&nest->main);
  IrcMembers shape = {0};
  add_member(b, &shape, "columns", IRC_VALUES(block.lengths[plan->column]));
  add_member(b, &shape, "b_column",
             IRC_VALUES(plan->padding || plan->widened ? irc_const_index(b, 1) : across->steps[plan->column]));
  add_member(b, &shape, "c_column", IRC_VALUES(c->steps[plan->column]));

  add_member(b, &shape, "rows", values_for(b, block.lengths, plan->rows, ROW_LOOPS, 1));
  add_member(b, &shape, "a_rows", values_for(b, plan->a.steps, plan->rows, ROW_LOOPS, 0));
  add_member(b, &shape, "c_rows", values_for(b, c->steps, plan->rows, ROW_LOOPS, 0));

  add_member(b, &shape, "depth", values_for(b, nest->sizes, nest->reductions, DEPTH_LOOPS, 1));
  add_member(b, &shape, "a_depth", values_for(b, plan->a.steps, nest->reductions, DEPTH_LOOPS, 0));
  add_member(b, &shape, "b_depth", values_for(b, across->steps, nest->reductions, DEPTH_LOOPS, 0));
  return shape;
}

static const char *kernel_for(IrcContext *ctx, const IrcOp *generic) {
  const IrcOp *product = irc_summed_product(generic);
  const IrcType *element = irc_result(product)->type;
  const char *rounding = product->id == IRC_OP_MATH_FMA ? "fma_" : irc_may_fuse_product(generic) ? "fused_" : "";
  return irc_format(&ctx->scratch, "irc_contract_%s%c%u", rounding, irc_is_float(element) ? 'f' : 'i', element->width);
}

// `start` is what the block is taken to hold, or null to add to what it does hold.
static void multiply_block(IrcBuilder b, const Plan *plan, IrcProductBlock block, IrcValue *start) {
  const IrcNest *nest = plan->nest;
  const IrcStream *c = irc_output_stream(&nest->main), across = block_of_b(&b, plan, block);
  IrcPoint point = irc_arena_copy(&b.ctx->scratch, block.origin, nest->loop_count, sizeof *block.origin);
  for (size_t i = 0; i + DEPTH_LOOPS < nest->reductions.count; i++)
    point[nest->reductions.items[i]] = irc_enter_loop(&b, NULL, nest->sizes[nest->reductions.items[i]], 1);

  IrcValues arguments = {0};
  IRC_PUSH(&b.ctx->scratch, &arguments, irc_stream_address(&b, nest, c, point));
  IRC_PUSH(&b.ctx->scratch, &arguments, irc_stream_address(&b, nest, &plan->a, point));
  IRC_PUSH(&b.ctx->scratch, &arguments, irc_stream_address(&b, nest, &across, point));
  IRC_PUSH(&b.ctx->scratch, &arguments, start ? start : irc_zero_of(&b, c->memref->type->element));

  IrcMembers shape = shape_of(&b, plan, block, &across);
  IrcValue *yes = irc_const_int(&b, irc_i1_type(b.ctx), 1);
  if (!start) add_member(&b, &shape, "accumulates", IRC_VALUES(yes));
  if (plan->padding) add_member(&b, &shape, "is_packed", IRC_VALUES(yes));
  irc_call_with_record(&b, kernel_for(b.ctx, nest->main.generic), arguments, "irc_contract_shape", shape);
}

bool irc_schedule_contraction(IrcBuilder *outside, IrcBuilder *kernel, const IrcNest *original, IrcTable *packed) {
  IrcNest nest = *original;
  Plan plan;
  irc_sum_in_final_output(kernel->ctx, &nest);
  if (irc_estimate_trips(&nest, nest.parallel) * irc_estimate_trips(&nest, nest.reductions) < LEAST_WORK ||
      !choose_plan(kernel->ctx, &nest, &plan))
    return false;
  if (plan.widened) plan.narrow = irc_pack_inputs(outside, &nest, plan.column, plan.width, packed);
  else pack_weights(outside, &plan, packed);

  IrcBuilder b = *kernel;
  IrcProductBlock block = enter_blocks(outside, &b, &plan);
  multiply_block(b, &plan, block, irc_start_block(b, &nest, block, nest.reductions.count <= DEPTH_LOOPS));
  irc_finish_block(b, &nest, block);
  return true;
}
