#include "compiler/transform/linalg/byte_plan.h"

#include "compiler/dialect/arith/build.h"
#include "compiler/transform/linalg/factors.h"
#include "compiler/transform/linalg/weights.h"

enum {
  FEWEST_COLUMNS = 4,
  FEWEST_CHANNELS = 16,   // Of a depthwise convolution: the widest vector.
  FEWEST_ROWS = 8,        // Over which packing at run time pays.
  MOST_GROWTH = 2,        // Of the weights, through the zeros in their quads.
  MOST_TAPS = 256,        // Of a depthwise convolution.
  MOST_POINTS = 1 << 16,  // Of a depth that is packed at run time. It has tables as long.
  UNSIGNED_CENTRE = 128,
};

// The factors.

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
static size_t match_factor(const IrcOp *generic, IrcValue *value, IrcByteFactor *factor) {
  value = without_zero_point(generic, value, &factor->zero_point);
  factor->is_unsigned = irc_defined_by(value, IRC_OP_ARITH_EXTUI);
  if (!factor->is_unsigned && !irc_defined_by(value, IRC_OP_ARITH_EXTSI)) return SIZE_MAX;

  const IrcValue *byte = value->owner.op->operands[0];
  bool is_element = byte->is_argument && byte->owner.block == irc_generic_body(generic) && byte->type->width == 8 &&
                    irc_is_memref(generic->operands[byte->index]->type);
  return is_element ? byte->index : SIZE_MAX;
}

static bool match_factors(const IrcOp *generic, IrcByteFactor factors[2], size_t operands[2]) {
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

bool irc_multiplies_bytes(const IrcOp *generic) {
  IrcByteFactor factors[2];
  size_t operands[2];
  return match_factors(generic, factors, operands);
}

int irc_centred_weight(const IrcBytePlan *plan, int64_t offset) {
  int byte = (unsigned char)plan->elements->bytes.data[offset];
  return byte - (!plan->weights.is_unsigned && byte > INT8_MAX ? 256 : 0) - (int)plan->centre;
}

// The zero point of constant weights is folded into them, if they are then still signed bytes.
static void choose_centre(IrcBytePlan *plan) {
  int64_t natural = plan->weights.is_unsigned ? UNSIGNED_CENTRE : 0;
  bool fits = plan->elements && (!plan->weights.zero_point || irc_match_int(plan->weights.zero_point, &plan->centre)) &&
              plan->centre >= INT16_MIN && plan->centre <= INT16_MAX && plan->centre != natural;
  for (size_t i = 0; fits && i < plan->elements->bytes.length; i++) {
    int weight = irc_centred_weight(plan, (int64_t)i);
    fits = weight >= INT8_MIN && weight <= INT8_MAX;
  }
  if (!fits) plan->centre = natural;
}

// The loops.

static bool is_static(const IrcBytePlan *plan, size_t loop) {
  return irc_constant_of(plan->nest->sizes[loop]) && irc_constant_of(plan->weights.stream->steps[loop]) &&
         irc_estimate(plan->weights.stream->steps[loop]) >= 0;
}

static bool can_be_column(const IrcBytePlan *plan, size_t loop) {
  IrcValue *input_step = plan->inputs.stream->steps[loop];
  int64_t size = irc_estimate(plan->nest->sizes[loop]);
  if (!plan->is_depthwise) return irc_is_int_constant(input_step, 0) && size >= FEWEST_COLUMNS;
  return irc_is_int_constant(input_step, 1) && irc_is_int_constant(plan->weights.stream->steps[loop], 1) &&
         size >= FEWEST_CHANNELS;
}

static bool sort_parallel_loops(IrcContext *ctx, IrcBytePlan *plan) {
  const IrcNest *nest = plan->nest;
  plan->column = SIZE_MAX;
  for (const size_t *loop = nest->parallel.items; loop < nest->parallel.items + nest->parallel.count; loop++) {
    bool is_row = irc_is_int_constant(plan->weights.stream->steps[*loop], 0);
    IRC_PUSH(&ctx->scratch, is_row ? &plan->rows : &plan->batches, *loop);
    if (is_row) continue;

    if (!is_static(plan, *loop)) return false;
    if (can_be_column(plan, *loop)) plan->column = *loop;
  }
  plan->batches = irc_loops_without(ctx, plan->batches, plan->column);
  return plan->column != SIZE_MAX;
}

// Sums of integers may be taken in any order.
static bool order_depth(IrcContext *ctx, IrcBytePlan *plan) {
  IrcValue **steps = plan->inputs.stream->steps;
  for (size_t i = 0; i < plan->nest->reductions.count; i++) {
    size_t loop = plan->nest->reductions.items[i], at = i;
    if (!is_static(plan, loop) || !irc_constant_of(steps[loop]) || irc_estimate(steps[loop]) <= 0) return false;

    IRC_PUSH(&ctx->scratch, &plan->depth, loop);
    for (; at && irc_estimate(steps[plan->depth.items[at - 1]]) < irc_estimate(steps[loop]); at--)
      plan->depth.items[at] = plan->depth.items[at - 1];
    plan->depth.items[at] = loop;
  }
  return plan->depth.count;
}

// Covers the inputs that a row reads with quads. A quad may take in bytes that lie between them, with weights of zero,
// but none before the first or after the last.
static bool find_quads(IrcContext *ctx, IrcBytePlan *plan) {
  int64_t points = irc_estimate_trips(plan->nest, plan->depth);
  int64_t last = irc_offset_of_point(plan->nest, plan->inputs.stream, plan->depth, points - 1), previous = 0;
  if (last < IRC_QUAD - 1 || last > INT32_MAX) return false;

  for (int64_t point = 0; point < points; point++) {
    int64_t offset = irc_offset_of_point(plan->nest, plan->inputs.stream, plan->depth, point);
    if (!point || offset <= previous || offset >= IRC_LAST(plan->quads) + IRC_QUAD)
      IRC_PUSH(&ctx->scratch, &plan->quads, offset + IRC_QUAD - 1 <= last ? offset : last - (IRC_QUAD - 1));
    IRC_PUSH(&ctx->scratch, &plan->slots, ((int64_t)plan->quads.count - 1) * IRC_QUAD + offset - IRC_LAST(plan->quads));
    previous = offset;
  }
  return (int64_t)plan->quads.count * IRC_QUAD <= MOST_GROWTH * points;
}

// The whole plan.

// It is not if the weights are a window, whose elements packing would repeat.
static bool is_worth_packing(const IrcBytePlan *plan) {
  const IrcNest *nest = plan->nest;
  int64_t points = irc_estimate_trips(nest, plan->depth), batches = irc_estimate_trips(nest, plan->batches);
  int64_t elements = irc_element_count(plan->weights.stream->memref->type);
  if (elements == IRC_DYNAMIC || elements >= INT32_MAX ||
      points * batches > elements / irc_estimate(nest->sizes[plan->column]))
    return false;

  return plan->elements || (irc_estimate_trips(nest, plan->rows) >= FEWEST_ROWS && points <= MOST_POINTS &&
                            irc_is_marked_disjoint(nest->main.generic) && !plan->weights.stream->memref->type->layout);
}

static bool fits_depthwise(const IrcBytePlan *plan) {
  const IrcNest *nest = plan->nest;
  int64_t taps = irc_estimate_trips(nest, plan->depth), zero_point = 0;
  if (plan->batches.count || !plan->rows.count || taps > MOST_TAPS || plan->weights.is_unsigned ||
      (plan->weights.zero_point && !irc_is_int_constant(plan->weights.zero_point, 0)) ||
      (plan->inputs.zero_point && !irc_match_int(plan->inputs.zero_point, &zero_point)))
    return false;

  return zero_point >= INT8_MIN && zero_point <= UINT8_MAX &&
         irc_offset_of_point(nest, plan->inputs.stream, plan->depth, taps - 1) <= INT32_MAX &&
         irc_offset_of_point(nest, plan->weights.stream, plan->depth, taps - 1) <= INT32_MAX;
}

static bool complete(IrcContext *ctx, IrcBytePlan *plan) {
  if (!sort_parallel_loops(ctx, plan) || !order_depth(ctx, plan)) return false;
  if (plan->is_depthwise) return fits_depthwise(plan);

  // A view's gaps may be another thread's to write.
  if (plan->inputs.stream->memref->type->layout || !is_worth_packing(plan) || !find_quads(ctx, plan)) return false;
  choose_centre(plan);
  return true;
}

bool irc_plan_byte_product(IrcContext *ctx, const IrcNest *nest, IrcBytePlan *plan) {
  typedef enum { PACKED_AHEAD, PACKED_AT_RUN_TIME, DEPTHWISE, KINDS } Kind;
  IrcByteFactor factors[2];
  size_t operands[2];
  if (!match_factors(nest->main.generic, factors, operands)) return false;
  for (size_t side = 0; side < 2; side++) factors[side].stream = &nest->main.streams[operands[side]];

  for (Kind kind = PACKED_AHEAD; kind < KINDS; kind++) {
    for (size_t side = 2; side--;) {
      *plan = (IrcBytePlan){nest, factors[!side], factors[side], .is_depthwise = kind == DEPTHWISE};
      if (kind == PACKED_AHEAD) plan->elements = irc_constant_weights(ctx, factors[side].stream);
      if ((plan->elements || kind != PACKED_AHEAD) && complete(ctx, plan)) return true;
    }
  }
  return false;
}
