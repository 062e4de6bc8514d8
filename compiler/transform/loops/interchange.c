// Distribution and interchange: each run gets its own loop over the lanes, inside the shared loops. A value that
// differs between lanes, and outlives its run, is expanded into a local array.
#include "compiler/dialect/arith/build.h"
#include "compiler/dialect/low/low.h"
#include "compiler/dialect/scf/build.h"
#include "compiler/ir/effects.h"
#include "compiler/transform/loop_building.h"
#include "compiler/transform/loops/band.h"

// Jamming a small loop JAM times means that a sum is loaded and stored once for so many steps.
enum { MOST_ARRAYS = 16, DEEPEST_RECOMPUTED = 4, JAM = 4, LARGEST_JAMMED = 32 };

typedef struct {
  IrcContext *ctx;
  const IrcLockstep *lockstep;
  IrcTable varying;    // The values that may differ between lanes.
  IrcValues expanded;  // Those that need an array.
  IrcTable arrays;
  IrcTable uniform;  // The copies of the others.
  bool jams;
} Interchange;

static IrcValue *lane_variable(const Interchange *x) { return irc_loop_variable(x->lockstep->lanes); }

static bool varies(const Interchange *x, const IrcValue *value) { return irc_map_get(&x->varying, value); }

static bool is_uniform(const Interchange *x, const IrcOp *op) {
  for (size_t i = 0; i < op->operand_count; i++)
    if (varies(x, op->operands[i])) return false;
  return !op->region_count && op->result_count &&
         !(op->id == IRC_OP_MEMREF_LOAD && irc_is_stored_to(x->lockstep->accesses, op->operands[0]));
}

// A shifted or scaled lane is quicker to compute again, and the C compiler then sees how it moves.
static bool is_recomputed(const Interchange *x, const IrcValue *value, size_t depth) {
  if (!varies(x, value) || value == lane_variable(x)) return true;

  const IrcOp *op = irc_defining_op(value);
  if (!op || !depth || !irc_is_index(value->type) || !irc_is_speculatable(op)) return false;
  for (size_t i = 0; i < op->operand_count; i++)
    if (!is_recomputed(x, op->operands[i], depth - 1)) return false;
  return true;
}

static bool leaves_its_run(const IrcValue *value) {
  IRC_FOR_USES(use, value) {
    if (irc_run_of(use->user) != irc_run_of(value->owner.op)) return true;
  }
  return false;
}

static void classify(Interchange *x, const IrcBlock *block) {
  IRC_FOR_OPS(op, block) {
    if (is_uniform(x, op)) continue;
    bool is_shared = irc_lanes_share(x->lockstep, op);
    for (size_t i = 0; i < op->result_count; i++) {
      IrcValue *result = op->results[i];
      irc_map_put(&x->varying, result, op);
      if (is_shared) irc_map_put(&x->varying, irc_loop_body(op)->arguments.items[i + 1], op);
      if (is_shared || (leaves_its_run(result) && !is_recomputed(x, result, DEEPEST_RECOMPUTED)))
        IRC_PUSH(&x->ctx->scratch, &x->expanded, result);
    }
    if (is_shared) classify(x, op->regions[0]->first);
  }
}

static Interchange analyze(const IrcLockstep *lockstep) {
  IrcTable empty = {.arena = &lockstep->ctx->scratch};
  Interchange x = {lockstep->ctx, lockstep, .varying = empty, .arrays = empty, .uniform = empty};
  irc_map_put(&x.varying, lane_variable(&x), lockstep->lanes);
  classify(&x, irc_loop_body(lockstep->lanes));
  return x;
}

bool irc_can_interchange(const IrcLockstep *lockstep) {
  IrcValues expanded = analyze(lockstep).expanded;
  for (size_t i = 0; i < expanded.count; i++)
    if (!irc_is_number(expanded.items[i]->type) || expanded.items[i]->type->width > 64) return false;
  return expanded.count <= MOST_ARRAYS;
}

// A run's loop over the lanes, being filled.
typedef struct {
  IrcBuilder before, inside;
  IrcValue *lane;  // Null until something varies.
  IrcTable copies;
} Run;

static Run begin_run(const Interchange *x, const IrcBuilder *b) {
  return (Run){.before = *b, .copies = {.arena = &x->ctx->scratch}};
}

static void open_run(const Interchange *x, Run *run) {
  if (run->lane) return;
  run->inside = run->before;
  run->lane = irc_enter_lanes(&run->inside, irc_scf_for_upper_bound(x->lockstep->lanes));
  run->before.before = irc_loop_of(run->lane);
}

static IrcValue *uniform_copy(const Interchange *x, IrcValue *value) {
  IrcValue *copy = irc_map_get(&x->uniform, value);
  return copy ? copy : value;
}

static void copy_varying(Interchange *x, Run *run, const IrcOp *op);

static IrcValue *fetch(Interchange *x, Run *run, IrcValue *value) {
  if (!varies(x, value)) return uniform_copy(x, value);
  if (value == lane_variable(x)) return run->lane;
  if (irc_map_get(&run->copies, value)) return irc_map_get(&run->copies, value);

  IrcValue *array = irc_map_get(&x->arrays, value);
  if (array) irc_map_put(&run->copies, value, irc_load_lane(&run->inside, array, run->lane));
  else copy_varying(x, run, value->owner.op);
  return irc_map_get(&run->copies, value);
}

static void copy_varying(Interchange *x, Run *run, const IrcOp *op) {
  for (const IrcOp *user = op; user; user = irc_walk_next(op, user))
    for (size_t i = 0; i < user->operand_count; i++)
      if (!irc_is_defined_inside(user->operands[i], op))
        irc_map_put(&run->copies, user->operands[i], fetch(x, run, user->operands[i]));

  const IrcOp *copy = irc_clone_op(&run->inside, op, &run->copies);
  for (size_t i = 0; i < op->result_count; i++) {
    IrcValue *array = irc_map_get(&x->arrays, op->results[i]);
    if (array) irc_store_lane(&run->inside, copy->results[i], array, run->lane);
  }
}

// Sets what `loop` carries, all at once.
static void carry(Interchange *x, Run *run, const IrcOp *loop, IrcValues values) {
  if (values.count) open_run(x, run);
  values = irc_values_copy(x->ctx, values);
  for (size_t i = 0; i < values.count; i++) values.items[i] = fetch(x, run, values.items[i]);
  for (size_t i = 0; i < values.count; i++)
    irc_store_lane(&run->inside, values.items[i], irc_map_get(&x->arrays, loop->results[i]), run->lane);
}

static void copy_loop(Interchange *x, IrcBuilder b, const IrcOp *loop);
static void copy_guard(Interchange *x, IrcBuilder b, const IrcOp *guard);

// Continues `run`, which stands at the end of what `b` builds.
static void copy_body(Interchange *x, const IrcBuilder *b, Run *run, const IrcOp *parent) {
  const IrcBlock *body = parent->regions[0]->first;
  for (const IrcOp *op = body->first; op != body->last; op = op->next) {
    if (irc_lanes_share(x->lockstep, op)) {
      if (op->result_count) carry(x, run, op, irc_scf_for_init_args(op));
      (op->id == IRC_OP_SCF_FOR ? copy_loop : copy_guard)(x, *b, op);
      *run = begin_run(x, b);
    } else if (is_uniform(x, op)) {
      irc_clone_op(&run->before, op, &x->uniform);
    } else {
      open_run(x, run);
      copy_varying(x, run, op);
    }
  }
  carry(x, run, parent, irc_operands(body->last));
}

static void copy_guard(Interchange *x, IrcBuilder b, const IrcOp *guard) {
  IrcBuilder inside;
  irc_begin_if(&b, uniform_copy(x, irc_scf_if_condition(guard)), IRC_NO_TYPES, &inside);
  inside.before = irc_scf_yield(&inside, IRC_NO_VALUES);
  Run run = begin_run(x, &inside);
  copy_body(x, &inside, &run, guard);
}

static void copy_trips(Interchange *x, IrcBuilder b, const IrcOp *loop, IrcValue *lower, IrcValue *upper, int64_t jam) {
  IrcValue *variable = irc_enter_loop(&b, lower, upper, jam);
  irc_inherit_name(variable, irc_loop_variable(loop));
  if (irc_constant_of(irc_scf_for_upper_bound(x->lockstep->lanes)))
    irc_mark_loop(x->ctx, irc_loop_of(variable), IRC_OUTER_LOOP_ATTR);

  Run run = begin_run(x, &b);
  for (int64_t i = 0; i < jam; i++) {
    IrcValue *position = irc_add_indices(&run.before, variable, irc_const_index(&run.before, i));
    irc_map_put(&x->uniform, irc_loop_variable(loop), position);
    run.copies = (IrcTable){.arena = &x->ctx->scratch};
    copy_body(x, &b, &run, loop);
  }
  if (x->jams && run.lane && !irc_has_inner_loop(loop))
    irc_mark_loop(x->ctx, irc_loop_of(run.lane), IRC_VECTOR_LOOP_ATTR);
}

static bool is_worth_jamming(const IrcOp *loop) {
  size_t size = 0;
  IRC_WALK(op, loop) size += op->region_count ? LARGEST_JAMMED : 1;
  return size <= LARGEST_JAMMED && irc_estimate_loop(loop) >= JAM;
}

static void copy_loop(Interchange *x, IrcBuilder b, const IrcOp *loop) {
  IrcValue *lower = uniform_copy(x, irc_scf_for_lower_bound(loop));
  IrcValue *upper = uniform_copy(x, irc_scf_for_upper_bound(loop));
  for (size_t i = 0; i < loop->result_count; i++)
    irc_map_put(&x->arrays, irc_loop_body(loop)->arguments.items[i + 1], irc_map_get(&x->arrays, loop->results[i]));

  if (x->jams && is_worth_jamming(loop)) {
    IrcValue *middle = irc_arith_addi(&b, lower, irc_whole_strips(&b, irc_count_trips(&b, lower, upper), JAM));
    copy_trips(x, b, loop, lower, middle, JAM);
    lower = middle;
  }
  copy_trips(x, b, loop, lower, upper, 1);
}

void irc_interchange(const IrcLockstep *lockstep, int64_t count, bool jams) {
  Interchange x = analyze(lockstep);
  IrcBuilder b = irc_builder_before(x.ctx, lockstep->lanes);
  x.jams = jams;
  for (size_t i = 0; i < x.expanded.count; i++) {
    IrcValue *array = irc_low_local(&b, count, irc_low_ptr_type(x.ctx, x.expanded.items[i]->type));
    irc_inherit_name(array, x.expanded.items[i]);
    irc_map_put(&x.arrays, x.expanded.items[i], array);
  }

  Run run = begin_run(&x, &b);
  copy_body(&x, &b, &run, lockstep->lanes);
  irc_op_erase(lockstep->lanes);
}
