// The loop's trips are cut into strips, and each run of ops between its inner loops gets its own loop over the lanes
// of a strip. A value that differs between lanes, and outlives its run, is kept in a local array. The innermost loops
// are unrolled and jammed into their loops over lanes, so that a sum is loaded and stored once for several steps.
#include "compiler/dialect/arith/build.h"
#include "compiler/dialect/low/low.h"
#include "compiler/ir/effects.h"
#include "compiler/transform/loop_building.h"
#include "compiler/transform/loops/loops.h"

enum { STRIP = 256, FEWEST_LANES = 8, MOST_ARRAYS = 16, JAM = 4, LARGEST_JAMMED = 16 };

typedef struct {
  IrcContext *ctx;
  const IrcOp *loop;
  IrcOps accesses;
  IrcTable varying;  // The values that may differ between lanes.
  IrcValues kept;    // Those that need an array.
  IrcTable arrays;
  IrcTable uniform;  // The copies of the others.
  IrcValue *start, *lane_count;
} Sinker;

static bool varies(const Sinker *s, const IrcValue *value) { return irc_map_get(&s->varying, value); }

static bool is_uniform(const Sinker *s, const IrcOp *op) {
  for (size_t i = 0; i < op->operand_count; i++)
    if (varies(s, op->operands[i])) return false;
  return !op->region_count && op->result_count &&
         !(op->id == IRC_OP_MEMREF_LOAD && irc_is_stored_to(s->accesses, op->operands[0]));
}

// A shifted or scaled lane is quicker to compute again, and the C compiler then sees how it moves.
static bool is_recomputed(const Sinker *s, const IrcValue *value) {
  const IrcOp *op = irc_defining_op(value);
  if (!op || !irc_is_index(value->type) || !irc_is_speculatable(op)) return false;
  for (size_t i = 0; i < op->operand_count; i++)
    if (varies(s, op->operands[i]) && op->operands[i] != irc_loop_variable(s->loop)) return false;
  return true;
}

static bool leaves_its_run(const IrcValue *value) {
  IRC_FOR_USES(use, value) {
    const IrcOp *user = use->user, *op = value->owner.op;
    while (irc_parent(user)->id == IRC_OP_SCF_IF && user->block != op->block) user = irc_parent(user);
    while (op && op != user && op->id != IRC_OP_SCF_FOR) op = op->next;
    if (op != user) return true;
  }
  return false;
}

static void keep(Sinker *s, IrcValue *value) { IRC_PUSH(&s->ctx->scratch, &s->kept, value); }

static bool classify(Sinker *s, const IrcBlock *block) {
  IRC_FOR_OPS(op, block) {
    if (is_uniform(s, op)) continue;
    for (size_t i = 0; i < op->result_count; i++) irc_map_put(&s->varying, op->results[i], op);
    if (op->id != IRC_OP_SCF_FOR) {
      for (size_t i = 0; i < op->result_count; i++)
        if (!is_recomputed(s, op->results[i]) && leaves_its_run(op->results[i])) keep(s, op->results[i]);
      if (irc_has_inner_loop(op)) return false;
      continue;
    }
    if (!irc_loop_of(irc_loop_variable(op)) || !irc_is_int_constant(irc_scf_for_step(op), 1) ||
        varies(s, irc_scf_for_lower_bound(op)) || varies(s, irc_scf_for_upper_bound(op)))
      return false;
    for (size_t i = 0; i < op->result_count; i++) {
      irc_map_put(&s->varying, irc_loop_body(op)->arguments.items[i + 1], op);
      keep(s, op->results[i]);
    }
    if (!classify(s, irc_loop_body(op))) return false;
  }
  return true;
}

static bool analyze(IrcContext *ctx, const IrcOp *loop, Sinker *s) {
  IrcTable empty = {.arena = &ctx->scratch};
  *s = (Sinker){ctx, loop, .varying = empty, .arrays = empty, .uniform = empty};
  irc_map_put(&s->varying, irc_loop_variable(loop), loop);
  if (!irc_collect_accesses(ctx, loop, &s->accesses) || !classify(s, irc_loop_body(loop))) return false;
  for (size_t i = 0; i < s->kept.count; i++)
    if (!irc_is_number(s->kept.items[i]->type) || s->kept.items[i]->type->width > 64) return false;
  return s->kept.count <= MOST_ARRAYS;
}

static bool carries_floats(const IrcOp *loop) {
  for (size_t i = 0; i < loop->result_count; i++)
    if (irc_is_float(loop->results[i]->type)) return true;
  return false;
}

// The innermost loops must suit lanes, and one of them must now jump through memory or wait for a sum.
static bool gains(IrcContext *ctx, const IrcOp *loop) {
  bool has_gain = false;
  IRC_WALK(inner, loop) {
    IrcOps accesses = {0};
    if (inner->id != IRC_OP_SCF_FOR || irc_has_inner_loop(inner)) continue;
    irc_collect_accesses(ctx, inner, &accesses);
    for (size_t i = 0; i < accesses.count; i++) {
      const IrcOp *access = accesses.items[i];
      IrcMovement now = irc_movement_of(access, inner), after = irc_movement_of(access, loop);
      if (after == IRC_SCATTERED) return false;
      bool is_sum = !access->result_count && now == IRC_FIXED && irc_is_float(access->operands[0]->type);
      has_gain = has_gain || (after == IRC_CONTIGUOUS && (now == IRC_SCATTERED || is_sum || carries_floats(inner)));
    }
  }
  return has_gain;
}

bool irc_is_worth_sinking(IrcContext *ctx, const IrcOp *loop) {
  Sinker s;
  return !loop->result_count && irc_is_int_constant(irc_scf_for_step(loop), 1) &&
         irc_estimate_loop(loop) >= FEWEST_LANES && gains(ctx, loop) && analyze(ctx, loop, &s) &&
         irc_trips_are_independent(ctx, loop);
}

// A loop over the lanes, being filled.
typedef struct {
  IrcBuilder before, inside;  // `inside` has no block until something varies.
  IrcValue *lane, *position;
  IrcTable copies;
} Lanes;

static Lanes begin_lanes(const Sinker *s, const IrcBuilder *b) {
  return (Lanes){.before = *b, .copies = {.arena = &s->ctx->scratch}};
}

static void open_lanes(const Sinker *s, Lanes *lanes) {
  if (lanes->lane) return;
  lanes->inside = lanes->before;
  lanes->lane = irc_enter_lanes(&lanes->inside, s->lane_count);
  lanes->before.before = lanes->inside.block->region->op;
  lanes->position = irc_add_indices(&lanes->inside, s->start, lanes->lane);
  irc_inherit_name(lanes->position, irc_loop_variable(s->loop));
}

static IrcValue *uniform_copy(const Sinker *s, IrcValue *value) {
  IrcValue *copy = irc_map_get(&s->uniform, value);
  return copy ? copy : value;
}

static void copy_varying(Sinker *s, Lanes *lanes, const IrcOp *op);

static IrcValue *fetch(Sinker *s, Lanes *lanes, IrcValue *value) {
  if (!varies(s, value)) return uniform_copy(s, value);
  if (value == irc_loop_variable(s->loop)) return lanes->position;
  if (!irc_map_get(&lanes->copies, value) && is_recomputed(s, value)) copy_varying(s, lanes, value->owner.op);
  if (!irc_map_get(&lanes->copies, value))
    irc_map_put(&lanes->copies, value, irc_load_lane(&lanes->inside, irc_map_get(&s->arrays, value), lanes->lane));
  return irc_map_get(&lanes->copies, value);
}

static void copy_varying(Sinker *s, Lanes *lanes, const IrcOp *op) {
  for (const IrcOp *user = op; user; user = irc_walk_next(op, user))
    for (size_t i = 0; i < user->operand_count; i++)
      if (!irc_is_defined_inside(user->operands[i], op))
        irc_map_put(&lanes->copies, user->operands[i], fetch(s, lanes, user->operands[i]));
  const IrcOp *copy = irc_clone_op(&lanes->inside, op, &lanes->copies);
  for (size_t i = 0; i < op->result_count; i++) {
    IrcValue *array = irc_map_get(&s->arrays, op->results[i]);
    if (array) irc_store_lane(&lanes->inside, copy->results[i], array, lanes->lane);
  }
}

// Sets what `loop` carries, all at once.
static void carry(Sinker *s, Lanes *lanes, const IrcOp *loop, IrcValues values) {
  if (values.count) open_lanes(s, lanes);
  values = irc_values_copy(s->ctx, values);
  for (size_t i = 0; i < values.count; i++) values.items[i] = fetch(s, lanes, values.items[i]);
  for (size_t i = 0; i < values.count; i++)
    irc_store_lane(&lanes->inside, values.items[i], irc_map_get(&s->arrays, loop->results[i]), lanes->lane);
}

static void copy_loop(Sinker *s, const IrcBuilder *b, const IrcOp *loop);

// Continues `lanes`, which stands at the end of what `b` builds.
static void copy_body(Sinker *s, const IrcBuilder *b, Lanes *lanes, const IrcOp *loop) {
  for (const IrcOp *op = irc_loop_body(loop)->first; op->next; op = op->next) {
    if (op->id == IRC_OP_SCF_FOR) {
      carry(s, lanes, op, irc_scf_for_init_args(op));
      copy_loop(s, b, op);
      *lanes = begin_lanes(s, b);
    } else if (is_uniform(s, op)) {
      irc_clone_op(&lanes->before, op, &s->uniform);
    } else {
      open_lanes(s, lanes);
      copy_varying(s, lanes, op);
    }
  }
  carry(s, lanes, loop, irc_operands(irc_loop_body(loop)->last));
}

static IrcValue *count_trips(IrcBuilder *b, IrcValue *lower, IrcValue *upper) {
  int64_t first, end;
  if (irc_match_int(lower, &first) && irc_match_int(upper, &end))
    return irc_const_index(b, end > first ? end - first : 0);
  return irc_arith_subi(b, irc_arith_maxsi(b, upper, lower), lower);
}

static void copy_trips(Sinker *s, IrcBuilder b, const IrcOp *loop, IrcValue *lower, IrcValue *upper, int64_t jam) {
  IrcValue *variable = irc_enter_loop(&b, lower, upper, jam);
  irc_inherit_name(variable, irc_loop_variable(loop));
  Lanes lanes = begin_lanes(s, &b);
  for (int64_t i = 0; i < jam; i++) {
    irc_map_put(&s->uniform, irc_loop_variable(loop),
                irc_add_indices(&lanes.before, variable, irc_const_index(&lanes.before, i)));
    lanes.copies = (IrcTable){.arena = &s->ctx->scratch};
    copy_body(s, &b, &lanes, loop);
  }
}

static void copy_loop(Sinker *s, const IrcBuilder *b, const IrcOp *loop) {
  IrcBuilder at = *b;
  IrcValue *lower = uniform_copy(s, irc_scf_for_lower_bound(loop)),
           *upper = uniform_copy(s, irc_scf_for_upper_bound(loop));
  size_t size = 0;
  IRC_WALK(op, loop) size += op->region_count ? LARGEST_JAMMED : 1;
  for (size_t i = 0; i < loop->result_count; i++)
    irc_map_put(&s->arrays, irc_loop_body(loop)->arguments.items[i + 1], irc_map_get(&s->arrays, loop->results[i]));
  if (size <= LARGEST_JAMMED) {
    IrcValue *trips = count_trips(&at, lower, upper);
    IrcValue *middle = irc_arith_addi(&at, lower, irc_arith_andi(&at, trips, irc_const_index(&at, -JAM)));
    copy_trips(s, at, loop, lower, middle, JAM);
    lower = middle;
  }
  copy_trips(s, at, loop, lower, upper, 1);
}

IrcOp *irc_sink(IrcContext *ctx, IrcOp *loop) {
  Sinker s;
  analyze(ctx, loop, &s);
  IrcBuilder b = irc_builder_before(ctx, loop);
  // Counted from zero, so that the last step cannot overflow.
  IrcValue *lower = irc_scf_for_lower_bound(loop), *trips = count_trips(&b, lower, irc_scf_for_upper_bound(loop));
  IrcValue *strip = irc_enter_loop(&b, NULL, trips, STRIP);
  irc_set_name(strip, irc_str("strip"));
  s.start = irc_add_indices(&b, lower, strip);
  s.lane_count = irc_smaller_index(&b, irc_subtract_indices(&b, trips, strip), irc_const_index(&b, STRIP));
  for (size_t i = 0; i < s.kept.count; i++) {
    IrcValue *array = irc_low_local(&b, STRIP, irc_low_ptr_type(ctx, s.kept.items[i]->type));
    irc_inherit_name(array, s.kept.items[i]);
    irc_map_put(&s.arrays, s.kept.items[i], array);
  }
  Lanes lanes = begin_lanes(&s, &b);
  copy_body(&s, &b, &lanes, loop);
  irc_op_erase(loop);
  return b.block->region->op;
}
