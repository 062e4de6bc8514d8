// The output is cut into small blocks. The runtime sums each into a local array, from which the finish stage takes it,
// so a layer that is requantised has no tensor of sums.
#include "compiler/transform/linalg/byte_product.h"

#include "compiler/dialect/arith/build.h"
#include "compiler/dialect/low/low.h"
#include "compiler/dialect/memref_ops.h"
#include "compiler/transform/linalg/byte_plan.h"
#include "compiler/transform/linalg/schedule.h"
#include "compiler/transform/linalg/weights.h"
#include "compiler/transform/loop_building.h"
#include "compiler/transform/overlap.h"

enum {
  BLOCK_ROWS = 12,  // A whole number of tiles on every target.
  BLOCK_COLUMNS = IRC_PACKED_COLUMNS,
  SLACK_WORDS = IRC_PACKING_SLACK / sizeof(int32_t),
  CACHE_LINE_BYTES = 64,
  PRODUCTS_PER_OP = 8,  // Roughly, for deciding on threads.
};

bool irc_is_byte_product(IrcContext *ctx, IrcOp *generic) {
  if (!irc_multiplies_bytes(generic)) return false;

  IrcArenaMark mark = irc_arena_mark(&ctx->scratch);
  IrcBuilder b = irc_builder_before(ctx, generic);
  const IrcOp *previous = generic->previous;
  IrcNest nest = irc_nest(&b, NULL, generic, NULL, true);
  IrcBytePlan plan;
  bool has_plan = irc_plan_byte_product(ctx, &nest, &plan);

  while (generic->previous != previous) irc_op_erase(generic->previous);
  irc_arena_release(&ctx->scratch, mark);
  return has_plan;
}

// What a kernel reads besides its inputs. The weights and their sums have a part for each batch.

typedef struct {
  IrcValue *weights, *sums;
  IrcValue *offsets;  // The runs of quads, or the taps of a depthwise convolution.
  IrcValue *ones;     // A column of weights that sums a row's inputs, if their zero point is not all folded in.
} Tables;

typedef struct {
  IrcBuilder *b;
  const IrcBytePlan *plan;
  IrcTable *packed;
} Packer;

static int64_t columns_of(const IrcBytePlan *plan) { return irc_estimate(plan->nest->sizes[plan->column]); }
static int64_t batches_of(const IrcBytePlan *plan) { return irc_estimate_trips(plan->nest, plan->batches); }
static IrcBytePacking packing_of(const IrcBytePlan *plan) {
  return (IrcBytePacking){(int64_t)plan->quads.count, columns_of(plan)};
}
static int64_t batch_bytes(const IrcBytePlan *plan) { return irc_packed_bytes(packing_of(plan)) - IRC_PACKING_SLACK; }

static int64_t weight_offset(const IrcBytePlan *plan, IrcLoops loops, int64_t point) {
  return irc_offset_of_point(plan->nest, plan->weights.stream, loops, point);
}

static IrcStr words_of(IrcContext *ctx, IrcInts numbers) {
  size_t word = sizeof(int32_t), size = numbers.count * word;
  char *bytes = IRC_NEW_ARRAY(&ctx->arena, char, size);
  for (size_t i = 0; i < size; i++) bytes[i] = (char)((uint64_t)numbers.items[i / word] >> i % word * 8);
  return irc_str_n(bytes, size);
}

static IrcInts zeros(IrcContext *ctx, int64_t count) {
  return (IrcInts){IRC_NEW_ARRAY(&ctx->scratch, int64_t, (size_t)count), (size_t)count, 0};
}

// Equal tables are one global.
static IrcValue *word_table(const Packer *p, const char *name, IrcInts numbers) {
  IrcContext *ctx = p->b->ctx;
  const IrcAttr *key = irc_dense_array_attr(ctx, ctx->index, numbers);
  IrcValue *table = irc_find_packed(p->b, p->packed, key);
  if (!table) table = irc_add_packed(p->b, p->packed, key, irc_i32_type(ctx), words_of(ctx, numbers));
  irc_set_name(table, irc_str(name));
  return table;
}

// The offset and the length of each run of quads that follow each other.
static IrcValue *runs_table(const Packer *p) {
  IrcInts quads = p->plan->quads, runs = {0};
  for (size_t i = 0; i < quads.count; i++) {
    if (i && quads.items[i] == quads.items[i - 1] + IRC_QUAD) IRC_LAST(runs)++;
    else IRC_PUSH_ALL(&p->b->ctx->scratch, &runs, IRC_INTS(quads.items[i], 1));
  }
  return word_table(p, "runs", runs);
}

static IrcValue *ones_table(const Packer *p) {
  IrcContext *ctx = p->b->ctx;
  const IrcAttr *key = irc_packing_key(ctx, irc_unit_attr(ctx), p->plan->slots);
  IrcValue *table = irc_find_packed(p->b, p->packed, key);
  if (table) return table;

  size_t size = (size_t)irc_packed_bytes((IrcBytePacking){(int64_t)p->plan->quads.count, 1});
  char *bytes = IRC_NEW_ARRAY(&ctx->arena, char, size);
  for (size_t i = 0; i < p->plan->slots.count; i++) bytes[p->plan->slots.items[i]] = 1;
  return irc_add_packed(p->b, p->packed, key, irc_i8_type(ctx), irc_str_n(bytes, size));
}

// Packing at translation time.

// Also sums each column.
static IrcStr pack_weights(IrcContext *ctx, const IrcBytePlan *plan, IrcInts sums) {
  int64_t columns = columns_of(plan), column_step = irc_estimate(plan->weights.stream->steps[plan->column]);
  size_t size = (size_t)(batches_of(plan) * batch_bytes(plan) + IRC_PACKING_SLACK);
  char *bytes = IRC_NEW_ARRAY(&ctx->arena, char, size);
  IrcBytePacking packing = packing_of(plan);

  for (int64_t batch = 0; batch < batches_of(plan); batch++) {
    char *part = bytes + batch * batch_bytes(plan);
    for (size_t point = 0; point < plan->slots.count; point++) {
      int64_t offset = weight_offset(plan, plan->batches, batch) + weight_offset(plan, plan->depth, (int64_t)point);
      for (int64_t column = 0; column < columns; column++) {
        int weight = irc_centred_weight(plan, offset + column * column_step);
        part[irc_packed_position(packing, plan->slots.items[point], column)] = (char)weight;
        sums.items[batch * columns + column] += weight;
      }
    }
  }
  return irc_str_n(bytes, size);
}

static void describe_loops(IrcContext *ctx, const IrcBytePlan *plan, IrcLoops loops, IrcInts *description) {
  IRC_PUSH(&ctx->scratch, description, (int64_t)loops.count);
  for (size_t i = 0; i < loops.count; i++) {
    IRC_PUSH(&ctx->scratch, description, irc_estimate(plan->nest->sizes[loops.items[i]]));
    IRC_PUSH(&ctx->scratch, description, irc_estimate(plan->weights.stream->steps[loops.items[i]]));
  }
}

typedef enum { WEIGHTS, SUMS } Packed;

static const IrcAttr *key_of(IrcContext *ctx, const IrcBytePlan *plan, Packed which) {
  IrcInts description = {0};
  size_t column = plan->column;
  IRC_PUSH_ALL(&ctx->scratch, &description, IRC_INTS(which, plan->weights.is_unsigned, plan->centre));
  describe_loops(ctx, plan, (IrcLoops){&column, 1, 0}, &description);
  describe_loops(ctx, plan, plan->batches, &description);
  describe_loops(ctx, plan, plan->depth, &description);
  IRC_PUSH_ALL(&ctx->scratch, &description, plan->slots);
  return irc_packing_key(ctx, plan->elements, description);
}

static Tables pack_ahead(const Packer *p) {
  IrcContext *ctx = p->b->ctx;
  const IrcAttr *weights_key = key_of(ctx, p->plan, WEIGHTS), *sums_key = key_of(ctx, p->plan, SUMS);
  Tables tables = {.weights = irc_find_packed(p->b, p->packed, weights_key)};
  tables.sums = irc_find_packed(p->b, p->packed, sums_key);
  if (tables.weights) return tables;

  IrcInts sums = zeros(ctx, batches_of(p->plan) * columns_of(p->plan) + SLACK_WORDS);
  tables.weights = irc_add_packed(p->b, p->packed, weights_key, irc_i8_type(ctx), pack_weights(ctx, p->plan, sums));
  tables.sums = irc_add_packed(p->b, p->packed, sums_key, irc_i32_type(ctx), words_of(ctx, sums));
  return tables;
}

// Packing at run time, into buffers that are as narrow as the weights.

static IrcValue *temporary(const Packer *p, int64_t count, const IrcType *element) {
  IrcContext *ctx = p->b->ctx;
  const IrcType *type = irc_memref_type(ctx, IRC_INTS(count), element, NULL, NULL);
  IrcValue *buffer = irc_memref_alloc(p->b, IRC_NO_VALUES, IRC_NO_VALUES, type);
  irc_memref_alloc_set_alignment(ctx, buffer->owner.op, CACHE_LINE_BYTES);

  IrcBuilder after = irc_builder_after(ctx, p->plan->nest->main.generic);
  irc_memref_dealloc(&after, buffer);
  return irc_first_element(p->b, buffer);
}

static Tables make_room(const Packer *p) {
  IrcContext *ctx = p->b->ctx;
  int64_t batches = batches_of(p->plan);
  Tables tables = {.weights = temporary(p, batches * batch_bytes(p->plan) + IRC_PACKING_SLACK, irc_i8_type(ctx))};
  tables.sums = temporary(p, batches * columns_of(p->plan) + SLACK_WORDS, irc_i32_type(ctx));
  return tables;
}

// For each byte of each quad: where its weight is, or -1 if it has none.
static IrcValue *sources_table(const Packer *p) {
  const IrcBytePlan *plan = p->plan;
  IrcInts sources = zeros(p->b->ctx, (int64_t)plan->quads.count * IRC_QUAD);
  for (size_t i = 0; i < sources.count; i++) sources.items[i] = -1;
  for (size_t point = 0; point < plan->slots.count; point++)
    sources.items[plan->slots.items[point]] = weight_offset(plan, plan->depth, (int64_t)point);
  return word_table(p, "sources", sources);
}

static Tables depthwise_tables(const Packer *p) {
  const IrcBytePlan *plan = p->plan;
  IrcInts taps = {0};
  for (int64_t tap = 0; tap < irc_estimate_trips(plan->nest, plan->depth); tap++) {
    IRC_PUSH(&p->b->ctx->scratch, &taps, irc_offset_of_point(plan->nest, plan->inputs.stream, plan->depth, tap));
    IRC_PUSH(&p->b->ctx->scratch, &taps, weight_offset(plan, plan->depth, tap));
  }
  IRC_PUSH_ALL(&p->b->ctx->scratch, &taps, IRC_INTS(-1, 0));
  return (Tables){plan->weights.stream->pointer, .offsets = word_table(p, "taps", taps)};
}

static Tables product_tables(const Packer *p) {
  const IrcBytePlan *plan = p->plan;
  Tables tables = plan->elements ? pack_ahead(p) : make_room(p);
  irc_set_name(tables.weights, irc_str("weights"));
  irc_set_name(tables.sums, irc_str("weight_sums"));
  tables.offsets = runs_table(p);

  IrcValue *zero_point = plan->weights.zero_point;
  if (zero_point ? !irc_is_int_constant(zero_point, plan->centre) : plan->centre != 0) {
    tables.ones = ones_table(p);
    irc_set_name(tables.ones, irc_str("ones"));
  }
  return tables;
}

// The kernel.

// Rows are numbered through all the row loops, so that a narrow image still fills the tiles. So are batches.
typedef struct {
  IrcValue *batch, *first_row, *row_count, *first_column, *column_count;
} Block;

static void set_point(IrcBuilder *b, const IrcNest *nest, IrcLoops loops, IrcValue *number, IrcPoint point) {
  for (size_t i = loops.count; i--;) {
    IrcValue *size = nest->sizes[loops.items[i]];
    point[loops.items[i]] = i ? irc_arith_remui(b, number, size) : number;
    if (i) number = irc_arith_divui(b, number, size);
  }
}

// Moves `b` into one loop over all the blocks, which are `down` to a column of them. Those that share their weights
// come together. Gives all but the rows, and the block's place in its column.
static Block enter_blocks(IrcBuilder *b, const IrcBytePlan *plan, IrcValue *down, int64_t work, IrcValue **place) {
  IrcValue *width = irc_const_index(b, BLOCK_COLUMNS), *columns = plan->nest->sizes[plan->column];
  IrcValue *across = irc_divide_up(b, columns, width), *batches = irc_const_index(b, batches_of(plan));
  IrcValue *block = irc_enter_loop(b, NULL, irc_multiply_indices(b, down, irc_multiply_indices(b, across, batches)), 1);
  irc_set_name(block, irc_str("block"));
  irc_offer_threads(b->ctx, block, work);

  *place = irc_arith_remui(b, block, down);
  IrcValue *strip = irc_arith_divui(b, block, down), *batch = irc_const_index(b, 0);
  if (plan->batches.count) {
    batch = irc_arith_divui(b, strip, across);
    strip = irc_arith_remui(b, strip, across);
  }
  IrcValue *column = irc_multiply_indices(b, strip, width);
  return (Block){batch, .first_column = column, .column_count = irc_tile_length(b, column, width, columns)};
}

static Tables tables_of_block(IrcBuilder *b, const IrcBytePlan *plan, Tables tables, Block block) {
  IrcValue *columns = plan->nest->sizes[plan->column];
  IrcValue *column = irc_add_indices(b, irc_multiply_indices(b, block.batch, columns), block.first_column);
  IrcValue *column_bytes = irc_const_index(b, plan->is_depthwise ? 1 : (int64_t)plan->quads.count * IRC_QUAD);
  tables.weights = irc_low_element(b, tables.weights, IRC_VALUES(column, column_bytes));
  if (tables.sums) tables.sums = irc_low_element(b, tables.sums, IRC_VALUES(column, irc_const_index(b, 1)));
  return tables;
}

static IrcValue *signedness_of(IrcBuilder *b, IrcByteFactor factor) {
  return irc_const_int(b, irc_i1_type(b->ctx), factor.is_unsigned);
}

static IrcValue *zero_point_of(IrcBuilder *b, IrcByteFactor factor) {
  return factor.zero_point ? factor.zero_point : irc_zero_of(b, irc_i32_type(b->ctx));
}

static void pack_blocks(IrcBuilder b, const IrcBytePlan *plan, Tables tables, IrcValue *sources) {
  IrcValue *place, *one = irc_const_index(&b, 1), *quads = irc_const_index(&b, (int64_t)plan->quads.count);
  Block block = enter_blocks(&b, plan, one, (int64_t)plan->slots.count * BLOCK_COLUMNS, &place);
  IrcPoint point = irc_origin_point(b.ctx, plan->nest);
  set_point(&b, plan->nest, plan->batches, block.batch, point);
  point[plan->column] = block.first_column;

  const IrcStream *weights = plan->weights.stream;
  IrcValue *from = irc_stream_address(&b, plan->nest, weights, point), *is_unsigned = signedness_of(&b, plan->weights);
  Tables to = tables_of_block(&b, plan, tables, block);
  irc_call_runtime(&b, "irc_dot_pack",
                   IRC_VALUES(to.weights, to.sums, from, sources, quads, weights->steps[plan->column], is_unsigned,
                              block.column_count),
                   NULL);
}

// Moves `b` into a loop over the block's rows, and gives its variable.
static IrcValue *enter_rows(IrcBuilder *b, const IrcBytePlan *plan, Block block, IrcPoint point) {
  set_point(b, plan->nest, plan->batches, block.batch, point);
  IrcValue *row = irc_enter_loop(b, NULL, block.row_count, 1);
  irc_set_name(row, irc_str("row"));
  set_point(b, plan->nest, plan->rows, irc_add_indices(b, block.first_row, row), point);
  return row;
}

static IrcValue *local_array(IrcBuilder *b, const char *name, int64_t length, const IrcType *element) {
  IrcValue *array = irc_low_local(b, length, irc_low_ptr_type(b->ctx, element));
  irc_set_name(array, irc_str(name));
  return array;
}

static IrcValue *list_rows(IrcBuilder b, const IrcBytePlan *plan, Block block) {
  IrcValue *starts = local_array(&b, "rows", BLOCK_ROWS, b.ctx->index);
  IrcPoint point = irc_origin_point(b.ctx, plan->nest);
  IrcValue *row = enter_rows(&b, plan, block, point);
  IrcValue *start = plan->is_depthwise ? block.first_column : irc_const_index(&b, 0);
  for (size_t loop = 0; loop < plan->nest->loop_count; loop++)
    if (point[loop])
      start = irc_add_indices(&b, start, irc_multiply_indices(&b, point[loop], plan->inputs.stream->steps[loop]));
  irc_store_lane(&b, start, starts, row);
  return starts;
}

static IrcValue *sum_block(IrcBuilder *b, const IrcBytePlan *plan, Tables tables, Block block, IrcValue *rows) {
  IrcValue *sums = local_array(b, "sums", (int64_t)BLOCK_ROWS * BLOCK_COLUMNS, irc_i32_type(b->ctx));

  IrcValues arguments =
      irc_values_copy(b->ctx, IRC_VALUES(sums, plan->inputs.stream->pointer, rows, block.row_count, tables.offsets));
  if (!plan->is_depthwise) IRC_PUSH(&b->ctx->scratch, &arguments, irc_const_index(b, (int64_t)plan->quads.count));
  IRC_PUSH(&b->ctx->scratch, &arguments, signedness_of(b, plan->inputs));
  IRC_PUSH(&b->ctx->scratch, &arguments, zero_point_of(b, plan->inputs));
  IRC_PUSH(&b->ctx->scratch, &arguments, tables.weights);
  if (tables.sums) IRC_PUSH(&b->ctx->scratch, &arguments, tables.sums);
  IRC_PUSH(&b->ctx->scratch, &arguments, block.column_count);
  irc_call_runtime(b, plan->is_depthwise ? "irc_depthwise_i8" : "irc_dot_i8", arguments, NULL);
  return sums;
}

static IrcValue *load_sum(IrcBuilder *b, IrcValue *sums, IrcValue *row, IrcValue *column) {
  IrcValue *row_step = irc_const_index(b, BLOCK_COLUMNS), *one = irc_const_index(b, 1);
  return irc_low_load(b, sums, IRC_VALUES(row, row_step, column, one));
}

// What is left of the weights' zero point after packing multiplies the sum of a row's inputs, which `row_sums` has.
static void finish_block(IrcBuilder b, const IrcBytePlan *plan, Block block, IrcValue *sums, IrcValue *row_sums) {
  const IrcNest *nest = plan->nest;
  IrcPoint point = irc_origin_point(b.ctx, nest);
  IrcValue *row = enter_rows(&b, plan, block, point), *excess = NULL;
  if (row_sums) {
    IrcValue *centre = irc_const_int(&b, irc_i32_type(b.ctx), plan->centre);
    IrcValue *rest = irc_arith_subi(&b, zero_point_of(&b, plan->weights), centre);
    excess = irc_arith_muli(&b, rest, load_sum(&b, row_sums, row, irc_const_index(&b, 0)));
  }

  IrcValue *lane = irc_enter_lanes(&b, block.column_count), *sum = load_sum(&b, sums, row, lane);
  point[plan->column] = irc_add_indices(&b, block.first_column, lane);
  if (excess) sum = irc_arith_subi(&b, sum, excess);
  irc_store_results(&b, nest, point, IRC_VALUES(irc_arith_addi(&b, irc_first_sums(&b, nest, point).items[0], sum)));
  irc_isolate_calls(b.ctx, lane);
}

// `ones_sum` is the sum of the column of ones, if there is one.
static void multiply_blocks(IrcBuilder b, const IrcBytePlan *plan, Tables tables, IrcValue *ones_sum) {
  const IrcNest *nest = plan->nest;
  IrcValue *height = irc_const_index(&b, BLOCK_ROWS), *all_rows = irc_const_index(&b, 1), *place;
  for (size_t i = 0; i < plan->rows.count; i++)
    all_rows = irc_multiply_indices(&b, all_rows, nest->sizes[plan->rows.items[i]]);

  int64_t products = irc_estimate_trips(nest, plan->depth) * BLOCK_ROWS * BLOCK_COLUMNS;
  Block block = enter_blocks(&b, plan, irc_divide_up(&b, all_rows, height),
                             plan->is_depthwise ? products : products / PRODUCTS_PER_OP, &place);
  block.first_row = irc_multiply_indices(&b, place, height);
  block.row_count = irc_tile_length(&b, block.first_row, height, all_rows);

  IrcValue *rows = list_rows(b, plan, block), *row_sums = NULL;
  IrcValue *sums = sum_block(&b, plan, tables_of_block(&b, plan, tables, block), block, rows);
  if (tables.ones) {
    Block one_column = block;
    one_column.column_count = irc_const_index(&b, 1);
    row_sums = sum_block(&b, plan, (Tables){tables.ones, ones_sum, .offsets = tables.offsets}, one_column, rows);
  }
  finish_block(b, plan, block, sums, row_sums);
}

bool irc_schedule_byte_product(IrcBuilder *outside, IrcBuilder *kernel, const IrcNest *nest, IrcTable *packed) {
  IrcBytePlan plan;
  if (!irc_plan_byte_product(kernel->ctx, nest, &plan)) return false;

  Packer packer = {outside, &plan, packed};
  Tables tables = plan.is_depthwise ? depthwise_tables(&packer) : product_tables(&packer);
  if (!plan.is_depthwise && !plan.elements) pack_blocks(*kernel, &plan, tables, sources_table(&packer));

  IrcInts ones_sum = zeros(kernel->ctx, SLACK_WORDS);
  ones_sum.items[0] = (int64_t)plan.slots.count;
  multiply_blocks(*kernel, &plan, tables, tables.ones ? word_table(&packer, "depth", ones_sum) : NULL);
  return true;
}
