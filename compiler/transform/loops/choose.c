// Picks a schedule from the structure of a nest. Each chooser looks for one thing that makes a nest slow, and tries
// the schedules that cure it, best first.
#include "compiler/ir/effects.h"
#include "compiler/transform/loop_building.h"
#include "compiler/transform/loops/band.h"

// The machine: a core with vector registers of 32 bytes or more, that starts two operations on floats in each cycle and
// takes four cycles over each, and has about 1 MB of cache to itself.
enum {
  FEWEST_LANES = 8,
  LONG_STRIP = 256,     // Of independent trips. Its sums stay in the first cache.
  REGISTER_STRIP = 16,  // Its sums stay in registers, and its heads and tails are short.
  TILE_ROWS = 4,
  MOST_CHAINS = 8,
  LARGEST_JAMMED_WORK = 192,  // In ops, of the innermost loop once it is jammed.
  CACHE_BYTES = 1 << 20,
  MOST_TIME_STEPS = 8,
  FEWEST_INNER_TRIPS = 16,
};

// The loops in a nest, itself included, that hold no other and are long enough to matter.
static IrcOps hot_loops(IrcContext *ctx, IrcOp *nest) {
  IrcOps loops = {0};
  for (IrcOp *op = nest; op; op = irc_walk_next(nest, op))
    if (op->id == IRC_OP_SCF_FOR && !irc_has_inner_loop(op) && irc_estimate_loop(op) >= FEWEST_LANES)
      IRC_PUSH(&ctx->scratch, &loops, op);
  return loops;
}

static IrcOps accesses_of(IrcContext *ctx, const IrcOp *loop) {
  IrcOps accesses = {0};
  irc_collect_accesses(ctx, loop, &accesses);
  return accesses;
}

static bool can_strip_mine(const IrcOp *loop, int64_t lanes) {
  return irc_is_unit_loop(loop) && !loop->result_count && irc_estimate_loop(loop) >= lanes;
}

static bool has_fixed_bounds(const IrcOp *loop, const IrcOp *inner) {
  return irc_is_unit_loop(inner) && !irc_is_defined_inside(irc_scf_for_lower_bound(inner), loop) &&
         !irc_is_defined_inside(irc_scf_for_upper_bound(inner), loop);
}

// What each trip of an innermost loop waits for.
typedef enum {
  NO_CHAIN,
  SUM,         // A float in one variable or element.
  RECURRENCE,  // A float that an earlier trip stored elsewhere.
} Chain;

static Chain chain_of(IrcContext *ctx, const IrcOp *loop) {
  Chain chain = NO_CHAIN;
  for (size_t i = 0; i < loop->result_count; i++)
    if (irc_is_float(loop->results[i]->type)) chain = SUM;

  IrcDependences carried = irc_dependences(ctx, loop, accesses_of(ctx, loop), IRC_FORWARD);
  for (size_t i = 0; i < carried.count; i++) {
    const IrcDependence *flow = &carried.items[i];
    if (!flow->sink->result_count || !irc_is_float(irc_result(flow->sink)->type)) continue;
    IrcRange distance = irc_distance(flow, loop, loop);
    if (distance.most < FEWEST_LANES) return RECURRENCE;
    if (irc_movement_of(flow->source, loop) == IRC_FIXED && irc_movement_of(flow->sink, loop) == IRC_FIXED) chain = SUM;
  }
  return chain;
}

bool irc_has_chain(IrcContext *ctx, const IrcOp *loop) { return chain_of(ctx, loop) != NO_CHAIN; }

// Interchange, for vectors.

// Every hot loop must suit lanes, and one of them must now stride through memory or wait for a sum.
static bool gains_from_vectors(IrcContext *ctx, IrcOp *loop) {
  IrcOps hot = hot_loops(ctx, loop);
  bool gains = false;
  for (size_t i = 0; i < hot.count; i++) {
    const IrcOp *inner = hot.items[i];
    if (inner == loop || !irc_can_share(loop, inner)) return false;

    IrcOps accesses = accesses_of(ctx, inner);
    bool has_vectors = false, strides = false;
    for (size_t j = 0; j < accesses.count; j++) {
      IrcMovement now = irc_movement_of(accesses.items[j], inner), after = irc_movement_of(accesses.items[j], loop);
      if (after == IRC_SCATTERED) return false;
      has_vectors = has_vectors || after == IRC_CONTIGUOUS;
      strides = strides || (after == IRC_CONTIGUOUS && now == IRC_SCATTERED);
    }
    gains = gains || strides || (has_vectors && chain_of(ctx, inner) == SUM);
  }
  return gains;
}

static bool bounds_move_with(const IrcOp *loop) {
  IRC_WALK(op, loop) {
    if (op->id != IRC_OP_SCF_FOR) continue;
    IrcLinear lower = irc_linear(irc_scf_for_lower_bound(op)), upper = irc_linear(irc_scf_for_upper_bound(op));
    if (irc_factor_of(&lower, irc_loop_variable(loop)) || irc_factor_of(&upper, irc_loop_variable(loop))) return true;
  }
  return false;
}

bool irc_choose_interchange(IrcContext *ctx, IrcOp *loop, IrcStripSchedule *schedule) {
  if (!can_strip_mine(loop, FEWEST_LANES) || !gains_from_vectors(ctx, loop)) return false;

  *schedule = (IrcStripSchedule){IRC_INTERCHANGE, LONG_STRIP, .end = SIZE_MAX, .has_short_strip = true};
  if (!bounds_move_with(loop) && irc_trips_are_independent(ctx, loop)) return irc_can_make_strips(ctx, loop, schedule);

  *schedule = (IrcStripSchedule){IRC_INTERCHANGE, REGISTER_STRIP, .end = SIZE_MAX};
  if (!can_strip_mine(loop, REGISTER_STRIP)) return false;
  if (irc_can_make_strips(ctx, loop, schedule)) return true;

  schedule->hoists_loop = true;
  return irc_inner_nests(ctx, loop).count == 1 && irc_can_make_strips(ctx, loop, schedule);
}

// Whether the nest, or one inside it, is going to be raised or interchanged.
static bool gets_vectors(IrcContext *ctx, IrcOp *nest) {
  IrcStripSchedule unused;
  if (!irc_has_inner_loop(nest)) return false;
  if (nest->id == IRC_OP_SCF_FOR && (irc_is_worth_raising(ctx, nest) || irc_choose_interchange(ctx, nest, &unused)))
    return true;

  IRC_FOR_OPS(op, nest->regions[0]->first) {
    if (gets_vectors(ctx, op)) return true;
  }
  return false;
}

// Unroll-and-jam, so that several rows use each vector that is loaded.

static bool rereads_a_matrix(IrcContext *ctx, const IrcOp *loop, IrcOp *nest) {
  IrcOps hot = hot_loops(ctx, nest);
  for (size_t i = 0; i < hot.count; i++) {
    const IrcOp *inner = hot.items[i];
    if (!irc_can_share(loop, inner) || TILE_ROWS * irc_estimate_work(inner) > LARGEST_JAMMED_WORK) continue;
    IRC_WALK(op, inner) {
      if (op->id == IRC_OP_MEMREF_LOAD && irc_movement_of(op, loop) == IRC_FIXED &&
          irc_movement_of(op, nest) == IRC_CONTIGUOUS && irc_movement_of(op, inner) != IRC_FIXED)
        return true;
    }
  }
  return false;
}

static bool choose_register_tile(IrcContext *ctx, IrcOp *loop, IrcStripSchedule *schedule) {
  IrcOps nests = irc_inner_nests(ctx, loop);
  bool gains = false;
  if (!can_strip_mine(loop, FEWEST_INNER_TRIPS)) return false;
  for (size_t i = 0; i < nests.count && !gains; i++)
    gains = nests.items[i]->id == IRC_OP_SCF_FOR && rereads_a_matrix(ctx, loop, nests.items[i]) &&
            irc_choose_interchange(ctx, nests.items[i], schedule);

  *schedule = (IrcStripSchedule){IRC_UNROLL_AND_JAM, TILE_ROWS, .end = SIZE_MAX};
  return gains && irc_can_make_strips(ctx, loop, schedule);
}

// Unroll-and-jam, so that several chains of floats overlap.

typedef struct {
  Chain chain;
  int64_t work;  // The ops of the largest loop that has one.
} Chains;

static Chains chains_in(IrcContext *ctx, const IrcOp *loop, IrcOp *nest) {
  IrcOps hot = hot_loops(ctx, nest);
  Chains found = {NO_CHAIN, 0};
  for (size_t i = 0; i < hot.count; i++) {
    const IrcOp *inner = hot.items[i];
    int64_t trips = irc_estimate_loop(inner), work = irc_estimate_work(inner);
    if (trips < FEWEST_INNER_TRIPS || !irc_can_share(loop, inner)) continue;
    if (inner->result_count && irc_can_split_sums(ctx, irc_loop_body(inner), trips)) continue;

    Chain chain = chain_of(ctx, inner);
    if (chain > found.chain) found.chain = chain;
    if (chain && work > found.work) found.work = work;
  }
  return found;
}

static bool choose_jam(IrcContext *ctx, IrcOp *loop, IrcStripSchedule *schedule) {
  IrcOps nests = irc_inner_nests(ctx, loop);
  Chains chains = chains_in(ctx, loop, loop);
  if (!chains.chain) return false;

  // Under --fp=fast, split-sums takes over from fewer chains.
  int64_t lanes = ctx->has_fast_floats && chains.chain == SUM ? TILE_ROWS : MOST_CHAINS;
  while (lanes * chains.work > LARGEST_JAMMED_WORK) lanes /= 2;
  if (lanes < 2 || !can_strip_mine(loop, lanes)) return false;
  for (size_t i = 0; i < nests.count; i++)
    if (gets_vectors(ctx, nests.items[i])) return false;

  *schedule = (IrcStripSchedule){IRC_UNROLL_AND_JAM, lanes, .end = SIZE_MAX, .skews = true};
  if (chains.chain == RECURRENCE && nests.count == 1 && !irc_has_inner_loop(nests.items[0]) &&
      has_fixed_bounds(loop, nests.items[0]) && irc_can_make_strips(ctx, loop, schedule))
    return true;

  // Without a skew the lanes share few rows, so a large body would need more addresses than there are registers.
  schedule->skews = false;
  if (lanes == MOST_CHAINS && lanes * chains.work > LARGEST_JAMMED_WORK / 2) schedule->lanes /= 2;
  if (irc_can_make_strips(ctx, loop, schedule)) return true;

  for (size_t i = 0; nests.count > 1 && i < nests.count; i++) {
    schedule->first = i;
    schedule->end = i + 1;
    if (chains_in(ctx, loop, nests.items[i]).chain && irc_can_make_strips(ctx, loop, schedule)) return true;
  }
  return false;
}

// Tiles in time, so that several sweeps of a stencil use each row while it is in the cache.

static bool is_sweep(IrcContext *ctx, const IrcOp *loop, IrcOp *nest) {
  if (!has_fixed_bounds(loop, nest) || nest->result_count || !irc_has_inner_loop(nest) || gets_vectors(ctx, nest))
    return false;
  return !chains_in(ctx, loop, nest).chain;
}

static bool only_arithmetic_between(const IrcOp *first, const IrcOp *second) {
  for (first = first->next; irc_is_speculatable(first);) first = first->next;
  return first == second;
}

// An element of each memref.
static int64_t bytes_per_point(IrcOps accesses) {
  int64_t bytes = 0;
  for (size_t i = 0; i < accesses.count; i++) {
    const IrcValue *memref = irc_access(accesses.items[i]).buffer;
    size_t first = 0;
    while (irc_access(accesses.items[first]).buffer != memref) first++;
    if (first == i) bytes += irc_is_number(memref->type->element) ? (int64_t)memref->type->element->width / 8 : 8;
  }
  return bytes;
}

static bool choose_time_tile(IrcContext *ctx, IrcOp *loop, IrcStripSchedule *schedule) {
  IrcOps nests = irc_inner_nests(ctx, loop);
  size_t first = 0, end;
  while (first < nests.count && !irc_has_inner_loop(nests.items[first])) first++;
  if (first == nests.count) return false;

  const IrcOp *sweep = nests.items[first];
  if (sweep->id != IRC_OP_SCF_FOR) return false;
  int64_t bytes = irc_estimate_nest(sweep) * bytes_per_point(accesses_of(ctx, loop)), rows = irc_estimate_loop(sweep);
  if (bytes <= CACHE_BYTES) return false;

  for (end = first; end < nests.count && irc_has_inner_loop(nests.items[end]); end++)
    if (!is_sweep(ctx, loop, nests.items[end]) ||
        (end > first && !only_arithmetic_between(nests.items[end - 1], nests.items[end])))
      return false;

  // Each step keeps about a row in flight for each sweep, and one more. If even two steps do not fit the cache, they
  // still halve the traffic to memory.
  int64_t steps = MOST_TIME_STEPS, bytes_per_step = (int64_t)(end - first + 1) * bytes / rows;
  while (steps > 2 && (steps * bytes_per_step > CACHE_BYTES || !can_strip_mine(loop, steps))) steps /= 2;

  *schedule = (IrcStripSchedule){IRC_TILE_IN_TIME, steps, first, end, .skews = true};
  return can_strip_mine(loop, steps) && irc_can_make_strips(ctx, loop, schedule);
}

static bool is_deeper_than(const IrcOp *op, size_t depth) {
  if (op->id == IRC_OP_SCF_FOR && !depth--) return true;
  IRC_FOR_INNER_BLOCKS(block, op) {
    IRC_FOR_OPS(inner, block) {
      if (is_deeper_than(inner, depth)) return true;
    }
  }
  return false;
}

bool irc_choose_strips(IrcContext *ctx, IrcOp *loop, IrcStripSchedule *schedule) {
  // Choosers look at every level below their own, so a deeper nest is scheduled further in.
  enum { DEEPEST_NEST = 5 };
  if (is_deeper_than(loop, DEEPEST_NEST)) return false;

  return irc_choose_interchange(ctx, loop, schedule) || choose_register_tile(ctx, loop, schedule) ||
         choose_jam(ctx, loop, schedule) || choose_time_tile(ctx, loop, schedule);
}

// Index-set splitting, so that a loop vectorises on each side of the trip that writes what all its trips read.

// The trip on which `store` reaches the element of `load`, which does not move.
static IrcValue *crossing_of(const IrcOp *loop, const IrcOp *store, const IrcOp *load) {
  if (!load->result_count || irc_movement_of(store, loop) != IRC_CONTIGUOUS) return NULL;

  IrcValues written = irc_access(store).indices, read = irc_access(load).indices;
  for (size_t dim = 0; dim < read.count; dim++)
    if (irc_is_defined_inside(read.items[dim], loop)) return NULL;
  return IRC_LAST(written) == irc_loop_variable(loop) ? IRC_LAST(read) : NULL;
}

IrcValue *irc_choose_crossing(IrcContext *ctx, const IrcOp *loop) {
  if (!can_strip_mine(loop, FEWEST_INNER_TRIPS)) return NULL;

  IrcDependences carried = irc_dependences(ctx, loop, accesses_of(ctx, loop), IRC_FORWARD);
  IrcValue *point = NULL;
  for (size_t i = 0; i < carried.count; i++) {
    const IrcOp *source = carried.items[i].source, *sink = carried.items[i].sink;
    IrcValue *own = source->result_count ? crossing_of(loop, sink, source) : crossing_of(loop, source, sink);
    if (!own || (point && own != point)) return NULL;
    point = own;
  }
  return point;
}
