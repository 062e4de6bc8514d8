// The output is cut into small blocks. The runtime's irc_dot_i8 sums each into a local array, from which the finish
// stage takes it, so a layer that is requantised has no tensor of sums. runtime/kernels/dot.h describes the packed
// weights.
#include "compiler/transform/linalg/byte_product.h"

#include "compiler/dialect/arith/build.h"
#include "compiler/dialect/low/low.h"
#include "compiler/transform/linalg/factors.h"
#include "compiler/transform/linalg/schedule.h"
#include "compiler/transform/linalg/weights.h"
#include "compiler/transform/loop_building.h"

enum {
  // As in the runtime.
  QUAD = 4,
  PANEL = 16,
  BLOCK_COLUMNS = 64,

  BLOCK_ROWS = 12,  // A whole number of tiles on every target.
  FEWEST_COLUMNS = 4,
  MOST_GROWTH = 2,      // Of the weights, through the zeros in their quads.
  PRODUCTS_PER_OP = 8,  // Roughly, for deciding on threads.
};

// ext(byte) - zero_point
typedef struct {
  const IrcStream *stream;
  bool is_unsigned;
  IrcValue *zero_point;  // Null for none.
} Factor;

typedef struct {
  const IrcNest *nest;
  Factor inputs, weights;
  const IrcAttr *elements;  // Of the weights.
  int64_t weight_zero_point;
  size_t column;   // The one parallel loop in which the weights move.
  IrcLoops rows;   // The other parallel loops.
  IrcLoops depth;  // The reductions, in the order that goes through the inputs most nearly in turn.
  IrcInts quads;   // Where each starts in the inputs.
  IrcInts slots;   // By point of `depth`: which byte of which quad it is.
} Plan;

// Matching.

// The value as code outside the generic sees it, or null if it changes with the point.
static IrcValue *invariant_value(const IrcOp *generic, IrcValue *value) {
  if (irc_value_block(value) != irc_generic_body(generic)) return value;
  if (!value->is_argument || irc_is_memref(generic->operands[value->index]->type)) return NULL;
  return generic->operands[value->index];
}

static IrcValue *without_zero_point(const IrcOp *generic, IrcValue *value, IrcValue **zero_point) {
  const IrcOp *difference = irc_defined_by(value, IRC_OP_ARITH_SUBI);
  *zero_point = difference ? invariant_value(generic, irc_arith_subi_rhs(difference)) : NULL;
  return *zero_point ? irc_arith_subi_lhs(difference) : value;
}

// Gives the operand's number, or SIZE_MAX.
static size_t match_factor(const IrcOp *generic, IrcValue *value, Factor *factor) {
  value = without_zero_point(generic, value, &factor->zero_point);
  factor->is_unsigned = irc_defined_by(value, IRC_OP_ARITH_EXTUI);
  if (!factor->is_unsigned && !irc_defined_by(value, IRC_OP_ARITH_EXTSI)) return SIZE_MAX;

  const IrcValue *byte = value->owner.op->operands[0];
  bool is_element = byte->is_argument && byte->owner.block == irc_generic_body(generic) && byte->type->width == 8 &&
                    irc_is_memref(generic->operands[byte->index]->type);
  return is_element ? byte->index : SIZE_MAX;
}

static bool match_factors(const IrcOp *generic, Factor factors[2], size_t operands[2]) {
  const IrcOp *product = irc_summed_product(generic);
  if (!product || irc_static_point_count(generic) == 0) return false;
  for (size_t side = 0; side < 2; side++)
    if ((operands[side] = match_factor(generic, product->operands[side], &factors[side])) == SIZE_MAX) return false;

  // Nothing else of the body is run.
  IRC_WALK(op, generic) {
    if (op != generic && op != irc_generic_body(generic)->last && !irc_is_speculatable(op)) return false;
  }
  return true;
}

static int weight_at(const Plan *plan, int64_t offset) {
  int byte = (unsigned char)plan->elements->bytes.data[offset];
  return byte - (!plan->weights.is_unsigned && byte > INT8_MAX ? 256 : 0) - (int)plan->weight_zero_point;
}

// The zero point of the weights is folded into them, so they must still be signed bytes.
static bool weights_fit(Plan *plan) {
  if (plan->weights.zero_point && !irc_match_int(plan->weights.zero_point, &plan->weight_zero_point)) return false;
  if (plan->weight_zero_point < INT16_MIN || plan->weight_zero_point > INT16_MAX) return false;
  if (plan->weight_zero_point == (plan->weights.is_unsigned ? 128 : 0)) return true;

  for (size_t i = 0; i < plan->elements->bytes.length; i++)
    if (weight_at(plan, (int64_t)i) < INT8_MIN || weight_at(plan, (int64_t)i) > INT8_MAX) return false;
  return true;
}

static bool find_columns(IrcContext *ctx, Plan *plan) {
  const IrcNest *nest = plan->nest;
  size_t count = 0;
  for (size_t i = 0; i < nest->parallel.count; i++) {
    if (irc_is_int_constant(plan->weights.stream->steps[nest->parallel.items[i]], 0)) continue;
    plan->column = nest->parallel.items[i];
    count++;
  }

  plan->rows = irc_loops_without(ctx, nest->parallel, plan->column);
  return count == 1 && irc_is_int_constant(plan->inputs.stream->steps[plan->column], 0) &&
         irc_constant_of(nest->sizes[plan->column]) && irc_estimate(nest->sizes[plan->column]) >= FEWEST_COLUMNS;
}

// Sums of integers may be taken in any order.
static bool order_depth(IrcContext *ctx, Plan *plan) {
  IrcValue **steps = plan->inputs.stream->steps;
  for (size_t i = 0; i < plan->nest->reductions.count; i++) {
    size_t loop = plan->nest->reductions.items[i], at = i;
    if (!irc_constant_of(plan->nest->sizes[loop]) || !irc_constant_of(steps[loop]) || irc_estimate(steps[loop]) <= 0)
      return false;

    IRC_PUSH(&ctx->scratch, &plan->depth, loop);
    for (; at && irc_estimate(steps[plan->depth.items[at - 1]]) < irc_estimate(steps[loop]); at--)
      plan->depth.items[at] = plan->depth.items[at - 1];
    plan->depth.items[at] = loop;
  }
  return plan->depth.count;
}

// Covers the inputs that a row reads with quads. A quad may take in bytes that lie between them, with weights of zero,
// but none before the first or after the last.
static bool find_quads(IrcContext *ctx, Plan *plan) {
  int64_t points = irc_estimate_trips(plan->nest, plan->depth);
  if (points > (int64_t)plan->elements->bytes.length) return false;
  int64_t last = irc_offset_of_point(plan->nest, plan->inputs.stream, plan->depth, points - 1), previous = 0;
  if (last < QUAD - 1 || last > INT32_MAX) return false;

  for (int64_t point = 0; point < points; point++) {
    int64_t offset = irc_offset_of_point(plan->nest, plan->inputs.stream, plan->depth, point);
    if (!point || offset <= previous || offset >= IRC_LAST(plan->quads) + QUAD)
      IRC_PUSH(&ctx->scratch, &plan->quads, offset + QUAD - 1 <= last ? offset : last - (QUAD - 1));
    IRC_PUSH(&ctx->scratch, &plan->slots, ((int64_t)plan->quads.count - 1) * QUAD + offset - IRC_LAST(plan->quads));
    previous = offset;
  }
  return (int64_t)plan->quads.count * QUAD <= MOST_GROWTH * points;
}

static bool make_plan(IrcContext *ctx, const IrcNest *nest, Plan *plan) {
  Factor factors[2];
  size_t operands[2];
  if (!match_factors(nest->main.generic, factors, operands)) return false;
  for (size_t side = 0; side < 2; side++) factors[side].stream = &nest->main.streams[operands[side]];

  for (size_t side = 2; side--;) {
    *plan = (Plan){nest, factors[!side], factors[side], .elements = irc_constant_weights(ctx, factors[side].stream)};
    // A view's gaps may be another thread's to write.
    if (plan->elements && !plan->inputs.stream->memref->type->layout && find_columns(ctx, plan) &&
        order_depth(ctx, plan) && weights_fit(plan) && find_quads(ctx, plan))
      return true;
  }
  return false;
}

bool irc_is_byte_product(IrcContext *ctx, IrcOp *generic) {
  Factor factors[2];
  size_t operands[2];
  if (!match_factors(generic, factors, operands)) return false;

  IrcArenaMark mark = irc_arena_mark(&ctx->scratch);
  IrcBuilder b = irc_builder_before(ctx, generic);
  const IrcOp *previous = generic->previous;
  IrcNest nest = irc_nest(&b, NULL, generic, NULL, true);
  Plan plan;
  bool has_plan = make_plan(ctx, &nest, &plan);

  while (generic->previous != previous) irc_op_erase(generic->previous);
  irc_arena_release(&ctx->scratch, mark);
  return has_plan;
}

// Packing.

typedef struct {
  IrcValue *weights, *sums, *offsets;
} Tables;

static IrcStr words_of(IrcContext *ctx, IrcInts numbers) {
  size_t word = sizeof(int32_t), size = numbers.count * word;
  char *bytes = IRC_NEW_ARRAY(&ctx->arena, char, size);
  for (size_t i = 0; i < size; i++) bytes[i] = (char)((uint64_t)numbers.items[i / word] >> i % word * 8);
  return irc_str_n(bytes, size);
}

// Also sums each column.
static IrcStr pack_weights(IrcContext *ctx, const Plan *plan, IrcInts sums) {
  const IrcNest *nest = plan->nest;
  int64_t columns = irc_estimate(nest->sizes[plan->column]), quads = (int64_t)plan->quads.count;
  int64_t column_step = irc_estimate(plan->weights.stream->steps[plan->column]);
  size_t size = sums.count * plan->quads.count * QUAD;
  char *bytes = IRC_NEW_ARRAY(&ctx->arena, char, size);

  for (size_t point = 0; point < plan->slots.count; point++) {
    int64_t offset = irc_offset_of_point(nest, plan->weights.stream, plan->depth, (int64_t)point);
    int64_t quad = plan->slots.items[point] / QUAD, within = plan->slots.items[point] % QUAD;
    for (int64_t column = 0; column < columns; column++) {
      int weight = weight_at(plan, offset + column * column_step);
      bytes[((column / PANEL * quads + quad) * PANEL + column % PANEL) * QUAD + within] = (char)weight;
      sums.items[column] += weight;
    }
  }
  return irc_str_n(bytes, size);
}

typedef enum { WEIGHTS, SUMS, OFFSETS } Table;

static const IrcAttr *key_of(IrcContext *ctx, const Plan *plan, Table table) {
  IrcInts description = {0};
  IRC_PUSH_ALL(&ctx->scratch, &description, IRC_INTS(table, plan->weights.is_unsigned, plan->weight_zero_point));
  for (size_t i = 0; i <= plan->depth.count; i++) {
    size_t loop = i < plan->depth.count ? plan->depth.items[i] : plan->column;
    IrcInts numbers = IRC_INTS(irc_estimate(plan->nest->sizes[loop]), irc_estimate(plan->inputs.stream->steps[loop]),
                               irc_estimate(plan->weights.stream->steps[loop]));
    IRC_PUSH_ALL(&ctx->scratch, &description, numbers);
  }
  return irc_packing_key(ctx, plan->elements, description);
}

static Tables build_tables(IrcBuilder *b, const Plan *plan, IrcTable *packed) {
  IrcContext *ctx = b->ctx;
  Tables tables = {irc_find_packed(b, packed, key_of(ctx, plan, WEIGHTS)),
                   irc_find_packed(b, packed, key_of(ctx, plan, SUMS)),
                   irc_find_packed(b, packed, key_of(ctx, plan, OFFSETS))};
  if (!tables.weights) {
    size_t columns = ((size_t)irc_estimate(plan->nest->sizes[plan->column]) + PANEL - 1) / PANEL * PANEL;
    IrcInts sums = {IRC_NEW_ARRAY(&ctx->scratch, int64_t, columns), columns, 0};
    const IrcType *byte = irc_integer_type(ctx, 8), *word = irc_integer_type(ctx, 32);
    tables.weights = irc_add_packed(b, packed, key_of(ctx, plan, WEIGHTS), byte, pack_weights(ctx, plan, sums));
    tables.sums = irc_add_packed(b, packed, key_of(ctx, plan, SUMS), word, words_of(ctx, sums));
    tables.offsets = irc_add_packed(b, packed, key_of(ctx, plan, OFFSETS), word, words_of(ctx, plan->quads));
  }

  irc_set_name(tables.weights, irc_str("weights"));
  irc_set_name(tables.sums, irc_str("weight_sums"));
  irc_set_name(tables.offsets, irc_str("offsets"));
  return tables;
}

// The kernel.

// Rows are numbered through all the row loops, so that a narrow image still fills the tiles.
typedef struct {
  IrcValue *first_row, *row_count, *first_column, *column_count;
} Block;

// Moves `b` into one loop over all the blocks. Those that share their weights come together.
static Block enter_blocks(IrcBuilder *b, const Plan *plan) {
  const IrcNest *nest = plan->nest;
  IrcValue *height = irc_const_index(b, BLOCK_ROWS), *width = irc_const_index(b, BLOCK_COLUMNS);
  IrcValue *rows = irc_const_index(b, 1), *columns = nest->sizes[plan->column];
  for (size_t i = 0; i < plan->rows.count; i++) rows = irc_multiply_indices(b, rows, nest->sizes[plan->rows.items[i]]);

  IrcValue *down = irc_divide_up(b, rows, height);
  IrcValue *block = irc_enter_loop(b, NULL, irc_multiply_indices(b, down, irc_divide_up(b, columns, width)), 1);
  irc_set_name(block, irc_str("block"));
  irc_offer_threads(b->ctx, block, (int64_t)plan->slots.count * BLOCK_ROWS * BLOCK_COLUMNS / PRODUCTS_PER_OP);

  IrcValue *row = irc_multiply_indices(b, irc_arith_remui(b, block, down), height);
  IrcValue *column = irc_multiply_indices(b, irc_arith_divui(b, block, down), width);
  return (Block){row, irc_tile_length(b, row, height, rows), column, irc_tile_length(b, column, width, columns)};
}

// Moves `b` into a loop over the block's rows, and gives its variable.
static IrcValue *enter_rows(IrcBuilder *b, const Plan *plan, Block block, IrcPoint point) {
  IrcValue *row = irc_enter_loop(b, NULL, block.row_count, 1), *rest = irc_add_indices(b, block.first_row, row);
  irc_set_name(row, irc_str("row"));
  for (size_t i = plan->rows.count; i--;) {
    IrcValue *size = plan->nest->sizes[plan->rows.items[i]];
    point[plan->rows.items[i]] = i ? irc_arith_remui(b, rest, size) : rest;
    if (i) rest = irc_arith_divui(b, rest, size);
  }
  return row;
}

static IrcValue *local_array(IrcBuilder *b, const char *name, int64_t length, const IrcType *element) {
  IrcValue *array = irc_low_local(b, length, irc_low_ptr_type(b->ctx, element));
  irc_set_name(array, irc_str(name));
  return array;
}

static IrcValue *list_rows(IrcBuilder b, const Plan *plan, Block block) {
  IrcValue *starts = local_array(&b, "rows", BLOCK_ROWS, b.ctx->index);
  IrcPoint point = irc_origin_point(b.ctx, plan->nest);
  IrcValue *row = enter_rows(&b, plan, block, point), *start = irc_const_index(&b, 0);
  for (const size_t *loop = plan->rows.items; loop < plan->rows.items + plan->rows.count; loop++)
    start = irc_add_indices(&b, start, irc_multiply_indices(&b, point[*loop], plan->inputs.stream->steps[*loop]));
  irc_store_lane(&b, start, starts, row);
  return starts;
}

static IrcValue *multiply_block(IrcBuilder *b, const Plan *plan, Tables tables, Block block) {
  const IrcType *word = irc_integer_type(b->ctx, 32);
  IrcValue *rows = list_rows(*b, plan, block),
           *sums = local_array(b, "sums", (int64_t)BLOCK_ROWS * BLOCK_COLUMNS, word);
  IrcValue *quads = irc_const_index(b, (int64_t)plan->quads.count);
  IrcValue *column_bytes = irc_const_index(b, (int64_t)plan->quads.count * QUAD);
  IrcValue *weights = irc_low_element(b, tables.weights, IRC_VALUES(block.first_column, column_bytes));
  IrcValue *weight_sums = irc_low_element(b, tables.sums, IRC_VALUES(block.first_column, irc_const_index(b, 1)));
  IrcValue *is_unsigned = irc_const_int(b, irc_i1_type(b->ctx), plan->inputs.is_unsigned);
  IrcValue *zero_point = plan->inputs.zero_point ? plan->inputs.zero_point : irc_zero_of(b, word);

  irc_call_runtime(b, "irc_dot_i8",
                   IRC_VALUES(sums, plan->inputs.stream->pointer, rows, block.row_count, tables.offsets, quads,
                              is_unsigned, zero_point, weights, weight_sums, block.column_count),
                   NULL);
  return sums;
}

static void finish_block(IrcBuilder b, const Plan *plan, Block block, IrcValue *sums) {
  const IrcNest *nest = plan->nest;
  IrcPoint point = irc_origin_point(b.ctx, nest);
  IrcValue *row = enter_rows(&b, plan, block, point), *lane = irc_enter_lanes(&b, block.column_count);
  point[plan->column] = irc_add_indices(&b, block.first_column, lane);

  IrcValue *sum =
      irc_low_load(&b, sums, IRC_VALUES(row, irc_const_index(&b, BLOCK_COLUMNS), lane, irc_const_index(&b, 1)));
  irc_store_results(&b, nest, point, IRC_VALUES(irc_arith_addi(&b, irc_first_sums(&b, nest, point).items[0], sum)));
  irc_isolate_calls(b.ctx, lane);
}

bool irc_schedule_byte_product(IrcBuilder *outside, IrcBuilder *kernel, const IrcNest *nest, IrcTable *packed) {
  Plan plan;
  if (!make_plan(kernel->ctx, nest, &plan)) return false;

  Tables tables = build_tables(outside, &plan, packed);
  IrcBuilder b = *kernel;
  Block block = enter_blocks(&b, &plan);
  finish_block(b, &plan, block, multiply_block(&b, &plan, tables, block));
  return true;
}
