// Each step of a sum of floats waits for the one before it, and a C compiler may not reorder them. Where irc may, it
// deals the trips of a long loop out among partial sums, and combines those in pairs. The trips still run in order.
#include "compiler/dialect/arith/build.h"
#include "compiler/dialect/low/low.h"
#include "compiler/dialect/scf/build.h"
#include "compiler/ir/effects.h"
#include "compiler/transform/loop_building.h"
#include "compiler/transform/loops/loops.h"
#include "compiler/transform/passes.h"

enum { MOST_SUMS = 4, MOST_OPS = 128, NOT_REORDERABLE = -1 };

static IrcValues sums_of(const IrcBlock *body) {
  return irc_values_from(body->arguments, body->arguments.count - body->last->operand_count);
}

// How the parts of the body's sum number `i` are combined.
static int64_t combining_kind(const IrcContext *ctx, const IrcBlock *body, size_t i) {
  const IrcValue *sum = sums_of(body).items[i];
  const IrcOp *op = irc_defining_op(body->last->operands[i]);
  if (!irc_is_float(sum->type) || !irc_has_one_use(sum) || sum->first_use->user != op ||
      !irc_has_one_use(body->last->operands[i]))
    return NOT_REORDERABLE;
  switch (op->id) {
    case IRC_OP_ARITH_MAXIMUMF: return IRC_ATOMIC_MAXIMUMF;
    case IRC_OP_ARITH_MINIMUMF: return IRC_ATOMIC_MINIMUMF;
    case IRC_OP_ARITH_MAXNUMF: return IRC_ATOMIC_MAXNUMF;
    case IRC_OP_ARITH_MINNUMF: return IRC_ATOMIC_MINNUMF;
    case IRC_OP_ARITH_ADDF:
    case IRC_OP_ARITH_SUBF:
    case IRC_OP_ARITH_MULF:
      if (!ctx->has_fast_floats && !(irc_arith_addf_fastmath(op) & IRC_FASTMATH_REASSOC)) return NOT_REORDERABLE;
      if (op->id == IRC_OP_ARITH_SUBF && op->operands[0] != sum) return NOT_REORDERABLE;
      return op->id == IRC_OP_ARITH_MULF ? IRC_ATOMIC_MULF : IRC_ATOMIC_ADDF;
    default: return NOT_REORDERABLE;
  }
}

bool irc_can_split_sums(const IrcContext *ctx, const IrcBlock *body, int64_t trips) {
  size_t count = body->last->operand_count, ops = 0;
  if (trips < 32 || !count || count > MOST_SUMS) return false;
  for (size_t i = 0; i < count; i++)
    if (combining_kind(ctx, body, i) == NOT_REORDERABLE) return false;
  for (const IrcOp *op = body->first; op != body->last; op = op->next)
    if (++ops > MOST_OPS || op->region_count || (irc_own_effects(op) && !irc_has_trait(op, IRC_TRAIT_ACCESS)))
      return false;
  return true;
}

// Such a loop waits for memory, not for its sum.
static bool scatters(const IrcOp *loop) {
  IRC_FOR_OPS(op, irc_loop_body(loop)) {
    if (op->id == IRC_OP_MEMREF_STORE && irc_movement_of(op, loop) == IRC_SCATTERED) return true;
  }
  return false;
}

// Where the loop's last whole run of `width` trips ends. The number of trips may not fit a signed index.
static IrcValue *end_of_runs(IrcBuilder *b, const IrcOp *loop, int64_t width) {
  IrcValue *lower = irc_scf_for_lower_bound(loop), *upper = irc_arith_maxsi(b, irc_scf_for_upper_bound(loop), lower);
  IrcValue *trips = irc_arith_subi(b, upper, lower);
  return irc_arith_addi(b, lower, irc_arith_andi(b, trips, irc_const_index(b, -width)));
}

static IrcValue *enter_lanes(IrcBuilder *b, int64_t count) {
  IrcValue *lane = irc_enter_lanes(b, irc_const_index(b, count));
  IrcOp *loop = b->block->region->op;
  if (count == 8 || count == 16)
    loop->discardable = irc_dictionary_with(b->ctx, loop->discardable, IRC_SHORT_LOOP_ATTR, irc_unit_attr(b->ctx));
  return lane;
}

static IrcValues start_arrays(IrcBuilder *b, const IrcBlock *body, int64_t width) {
  IrcValues sums = sums_of(body), arrays = irc_values_copy(b->ctx, sums);
  for (size_t i = 0; i < sums.count; i++) {
    const IrcType *type = sums.items[i]->type;
    int64_t kind = combining_kind(b->ctx, body, i);
    arrays.items[i] = irc_low_local(b, width, irc_low_ptr_type(b->ctx, type));
    irc_set_name(arrays.items[i], irc_str("sums"));
    // Adding +0 would turn a sum of -0 into +0.
    IrcValue *neutral = kind == IRC_ATOMIC_ADDF ? irc_const_float(b, type, -0.0) : irc_neutral_value(b, kind, type);
    IrcBuilder in = *b;
    IrcValue *lane = enter_lanes(&in, width);
    irc_store_lane(&in, neutral, arrays.items[i], lane);
  }
  return arrays;
}

static void deal_out(IrcBuilder b, const IrcOp *loop, IrcValue *end, IrcValues arrays, int64_t width) {
  const IrcBlock *body = irc_loop_body(loop);
  IrcValue *start = irc_enter_loop(&b, irc_scf_for_lower_bound(loop), end, width);
  IrcValue *lane = enter_lanes(&b, width);
  IrcTable copies = {.arena = &b.ctx->scratch};
  irc_map_put(&copies, irc_loop_variable(loop), irc_add_indices(&b, start, lane));
  for (size_t i = 0; i < arrays.count; i++)
    irc_map_put(&copies, sums_of(body).items[i], irc_load_lane(&b, arrays.items[i], lane));
  for (const IrcOp *op = body->first; op != body->last; op = op->next) irc_clone_op(&b, op, &copies);
  for (size_t i = 0; i < arrays.count; i++)
    irc_store_lane(&b, irc_map_get(&copies, body->last->operands[i]), arrays.items[i], lane);
}

static IrcValue *combine_pairs(IrcBuilder *b, int64_t kind, IrcValue *array, int64_t width) {
  for (int64_t half = width / 2; half; half /= 2) {
    IrcBuilder in = *b;
    IrcValue *distance = irc_const_index(&in, half), *lane = enter_lanes(&in, half);
    IrcValue *own = irc_load_lane(&in, array, lane);
    IrcValue *other = irc_load_lane(&in, array, irc_add_indices(&in, distance, lane));
    irc_store_lane(&in, irc_combine(&in, kind, own, other), array, lane);
  }
  return irc_load_lane(b, array, irc_const_index(b, 0));
}

// The loop itself stays, for the trips that are left over.
static void split_loop(IrcContext *ctx, IrcOp *loop) {
  if (loop->id != IRC_OP_SCF_FOR || !irc_loop_of(irc_loop_variable(loop)) ||
      !irc_is_int_constant(irc_scf_for_step(loop), 1))
    return;
  const IrcBlock *body = irc_loop_body(loop);
  int64_t trips = irc_estimate_loop(loop), width = trips >= 256 ? 32 : 16;
  if (!irc_can_split_sums(ctx, body, trips) || scatters(loop)) return;
  IrcBuilder b = irc_builder_before(ctx, loop), inside;
  IrcValue *end = end_of_runs(&b, loop, width);
  IrcValue *is_long = irc_arith_cmpi(&b, irc_scf_for_lower_bound(loop), end, IRC_CMPI_SLT);
  IrcValues initial = irc_values_copy(ctx, irc_scf_for_init_args(loop)), totals = irc_values_copy(ctx, initial);
  IrcOp *branch = irc_begin_if(&b, is_long, irc_types_of(ctx, initial), &inside);
  IrcValues arrays = start_arrays(&inside, body, width);
  deal_out(inside, loop, end, arrays, width);
  for (size_t i = 0; i < totals.count; i++) {
    int64_t kind = combining_kind(ctx, body, i);
    totals.items[i] =
        irc_combine(&inside, kind, initial.items[i], combine_pairs(&inside, kind, arrays.items[i], width));
  }
  irc_scf_yield(&inside, totals);
  inside = irc_begin_block(&b, irc_scf_if_else_region(branch), IRC_NO_TYPES);
  irc_scf_yield(&inside, initial);
  irc_set_operand(loop, IRC_SCF_FOR_LOWER_BOUND, end);
  irc_set_segment(ctx, loop, IRC_SCF_FOR_INIT_ARGS, irc_results(branch));
}

static bool may_have_sums(const IrcContext *ctx) {
  static const unsigned combiners[] = {IRC_OP_ARITH_ADDF,     IRC_OP_ARITH_SUBF,     IRC_OP_ARITH_MULF,
                                       IRC_OP_ARITH_MAXIMUMF, IRC_OP_ARITH_MINIMUMF, IRC_OP_ARITH_MAXNUMF,
                                       IRC_OP_ARITH_MINNUMF};
  for (size_t i = 0; i < IRC_COUNT(combiners); i++)
    if (irc_may_have_op(ctx, combiners[i])) return irc_may_have_op(ctx, IRC_OP_SCF_FOR);
  return false;
}

IrcStatus irc_split_sums(IrcContext *ctx, IrcOp *module) {
  if (may_have_sums(ctx)) irc_visit_inside_out(ctx, module, split_loop);
  return IRC_OK;
}
