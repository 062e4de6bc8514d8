#include "compiler/transform/linalg/footprint.h"

#include "compiler/dialect/arith/build.h"
#include "compiler/dialect/memref_ops.h"
#include "compiler/transform/linalg/factors.h"
#include "compiler/transform/linalg/schedule.h"
#include "compiler/transform/linalg/weights.h"
#include "compiler/transform/linalg/winograd.h"
#include "compiler/transform/loop_building.h"

enum { MOST_VIEWS = 16, STAGE_COUNT = 3 };

// With places, counts and points below these, no sum or product of a few of them overflows.
static const int64_t LARGEST_NUMBER = INT64_C(1) << 30, MOST_POINTS = INT64_C(1) << 40;

bool irc_is_plain_view(const IrcOp *op) {
  return op && (op->id == IRC_OP_MEMREF_SUBVIEW || op->id == IRC_OP_MEMREF_EXPAND_SHAPE ||
                op->id == IRC_OP_MEMREF_COLLAPSE_SHAPE || op->id == IRC_OP_MEMREF_TRANSPOSE);
}

IrcValue *irc_underlying_buffer(IrcValue *memref) {
  for (size_t i = 0; i < MOST_VIEWS && irc_is_plain_view(irc_defining_op(memref)); i++)
    memref = memref->owner.op->operands[0];
  return memref;
}

static const IrcNestStage *stage_at(const IrcNest *nest, size_t stage) {
  const IrcNestStage *stages[STAGE_COUNT] = {&nest->start, &nest->main, &nest->finish};
  return stages[stage];
}

IrcStream *irc_stream_at(const IrcNest *nest, const IrcStreamUse *access) {
  return &stage_at(nest, access->stage)->streams[access->operand];
}

static bool read_number(const IrcValue *value, int64_t *number) {
  return irc_match_int(value, number) && *number >= 0 && *number < LARGEST_NUMBER;
}

static bool add_access(IrcContext *ctx, IrcFootprint *f, size_t stage, size_t operand) {
  const IrcNest *nest = &f->nest;
  IrcStreamUse access = {stage, operand, .steps = IRC_NEW_ARRAY(&ctx->scratch, int64_t, nest->loop_count)};
  const IrcStream *stream = irc_stream_at(nest, &access);

  // Only a product passes its sums through memory when nothing else needs them.
  if (!stream->memref || (stream->memref == nest->sums && !irc_writes_sums(nest) && !f->is_product)) return true;

  int64_t span = 0;
  for (size_t loop = 0; loop < nest->loop_count - IRC_SPARE_LOOPS; loop++) {
    if (!read_number(stream->steps[loop], &access.steps[loop])) return false;
    span += access.steps[loop] * f->sizes[loop];
    if (span >= LARGEST_NUMBER) return false;
  }

  access.buffer = irc_underlying_buffer(stream->memref);
  int64_t view = stream->memref->type->offset, base = access.buffer->type->offset, shift;
  bool has_offset = read_number(stream->offset, &shift) && base >= 0 && view >= base && view < LARGEST_NUMBER;
  access.offset = has_offset ? view - base + shift : IRC_DYNAMIC;

  access.is_written = irc_is_destination(stage_at(nest, stage)->generic, operand);
  access.is_weights =
      nest->reductions.count && access.steps[IRC_LAST(nest->reductions)] && irc_constant_weights(ctx, stream);
  IRC_PUSH(&ctx->scratch, &f->accesses, access);
  return true;
}

// Products of narrow numbers have kernels that take whole layers.
static bool widens_factors(const IrcNest *nest) {
  const IrcStream *factors[2];
  if (!nest->reductions.count || !irc_summed_product(nest->main.generic) || irc_find_factors(nest, factors))
    return false;

  // A sum of squares, as in a norm, has only one input that moves along its reduction.
  size_t moving = 0;
  for (const IrcStream *input = nest->main.streams; input < irc_output_stream(&nest->main); input++)
    moving += irc_moves_in(input, IRC_LAST(nest->reductions));
  return moving > 1;
}

static bool must_run_alone(IrcContext *ctx, const IrcFootprint *f) {
  return !irc_only_reads_operands(f->stages.main) ||
         irc_dictionary_get(f->stages.main->discardable, IRC_SCHEDULE_ATTR) || widens_factors(&f->nest) ||
         irc_gains_from_winograd(ctx, &f->nest);
}

static int64_t estimate_cycles(const IrcFootprint *f) {
  const IrcNest *nest = &f->nest;
  int64_t outputs = irc_estimate_trips(nest, nest->parallel),
          points = outputs * irc_estimate_trips(nest, nest->reductions);

  int64_t cycles = f->is_product ? points / IRC_PRODUCTS_PER_CYCLE
                                 : points * irc_estimate_work(nest->main.generic) / IRC_PRODUCTS_PER_CYCLE;
  return cycles + (nest->finish.generic ? outputs * irc_estimate_work(nest->finish.generic) / IRC_LANES : 0);
}

IrcFootprint irc_footprint(IrcContext *ctx, IrcStages stages) {
  IrcBuilder b = irc_builder_before(ctx, stages.main);
  IrcFootprint unknown = {stages, irc_nest_of_stages(&b, stages), .is_small = !irc_can_be_nest(ctx, stages.main)};
  int64_t points = irc_static_point_count(stages.main);
  if (points == IRC_DYNAMIC || points > MOST_POINTS || must_run_alone(ctx, &unknown)) return unknown;

  IrcFootprint f = unknown;
  irc_sum_in_final_output(ctx, &f.nest);
  f.is_product = irc_is_matrix_product(&f.nest);
  f.sizes = IRC_NEW_ARRAY(&ctx->scratch, int64_t, f.nest.loop_count);
  for (size_t loop = 0; loop < f.nest.loop_count - IRC_SPARE_LOOPS; loop++)
    if (!read_number(f.nest.sizes[loop], &f.sizes[loop]) || !f.sizes[loop]) return unknown;

  for (size_t stage = 0; stage < STAGE_COUNT; stage++) {
    const IrcOp *generic = stage_at(&f.nest, stage)->generic;
    for (size_t operand = 0; generic && operand < generic->operand_count; operand++)
      if (!add_access(ctx, &f, stage, operand)) return unknown;
  }

  f.cycles = estimate_cycles(&f);
  f.is_known = true;
  return f;
}
