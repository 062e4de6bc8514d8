// Unroll-and-jam: each lane gets its own copy of every run, and a shared loop carries the values of all the lanes.
#include "compiler/dialect/arith/build.h"
#include "compiler/dialect/low/low.h"
#include "compiler/dialect/scf/build.h"
#include "compiler/ir/effects.h"
#include "compiler/transform/loops/band.h"

typedef struct {
  const IrcLockstep *lockstep;
  size_t count;
  IrcTable *copies;  // For each lane.
} Jam;

static IrcValue *copy_of(const Jam *jam, size_t lane, IrcValue *value) {
  IrcValue *copy = irc_map_get(&jam->copies[lane], value);
  return copy ? copy : value;
}

// The copies of the values, lane after lane.
static IrcValues gather(const Jam *jam, IrcValues values) {
  IrcValues all = {0};
  for (size_t lane = 0; lane < jam->count; lane++)
    for (size_t i = 0; i < values.count; i++)
      IRC_PUSH(&jam->lockstep->ctx->scratch, &all, copy_of(jam, lane, values.items[i]));
  return all;
}

static void scatter(const Jam *jam, IrcValues values, IrcValues all) {
  for (size_t lane = 0; lane < jam->count; lane++) {
    for (size_t i = 0; i < values.count; i++) {
      irc_map_put(&jam->copies[lane], values.items[i], all.items[lane * values.count + i]);
      irc_inherit_name(all.items[lane * values.count + i], values.items[i]);
    }
  }
}

// Lanes share equal arithmetic, so that the accesses that they have in common have the same subscripts.
static bool repeats_first_lane(const Jam *jam, size_t lane, const IrcOp *op) {
  if (!lane || !irc_is_speculatable(op)) return false;
  for (size_t i = 0; i < op->operand_count; i++)
    if (copy_of(jam, lane, op->operands[i]) != copy_of(jam, 0, op->operands[i])) return false;
  return true;
}

static void copy_run(const Jam *jam, IrcBuilder *b, const IrcOp *first, const IrcOp *end) {
  for (size_t lane = 0; lane < jam->count; lane++) {
    for (const IrcOp *op = first; op != end; op = op->next) {
      bool repeats = repeats_first_lane(jam, lane, op);
      for (size_t i = 0; repeats && i < op->result_count; i++)
        irc_map_put(&jam->copies[lane], op->results[i], copy_of(jam, 0, op->results[i]));
      if (!repeats) irc_clone_op(b, op, &jam->copies[lane]);
    }
  }
}

static void copy_block(const Jam *jam, IrcBuilder *b, const IrcBlock *block);

static void copy_shared(const Jam *jam, IrcBuilder *b, const IrcOp *op) {
  const IrcBlock *body = op->regions[0]->first;
  IrcBuilder inside;
  IrcOp *copy;
  if (op->id == IRC_OP_SCF_IF) {
    copy = irc_begin_if(b, copy_of(jam, 0, irc_scf_if_condition(op)), IRC_NO_TYPES, &inside);
  } else {
    copy = irc_begin_for(b, copy_of(jam, 0, irc_scf_for_lower_bound(op)), copy_of(jam, 0, irc_scf_for_upper_bound(op)),
                         copy_of(jam, 0, irc_scf_for_step(op)), gather(jam, irc_scf_for_init_args(op)), &inside);
    irc_inherit_name(irc_loop_variable(copy), irc_loop_variable(op));
    for (size_t lane = 0; lane < jam->count; lane++)
      irc_map_put(&jam->copies[lane], irc_loop_variable(op), irc_loop_variable(copy));
    scatter(jam, irc_values_from(body->arguments, 1), irc_values_from(inside.block->arguments, 1));
  }

  copy_block(jam, &inside, body);
  irc_scf_yield(&inside, gather(jam, irc_operands(body->last)));
  scatter(jam, irc_results(op), irc_results(copy));
}

// All but its terminator.
static void copy_block(const Jam *jam, IrcBuilder *b, const IrcBlock *block) {
  const IrcOp *run = block->first;
  IRC_FOR_OPS(op, block) {
    if (op->next && !irc_lanes_share(jam->lockstep, op)) continue;
    copy_run(jam, b, run, op);
    if (op->next) copy_shared(jam, b, op);
    run = op->next;
  }
}

void irc_keep_rows_apart(IrcContext *ctx, const IrcOp *loop) {
  IRC_FOR_OPS(op, irc_loop_body(loop)) {
    if (op->id != IRC_OP_MEMREF_LOAD || op->operand_count < 3) continue;
    IrcValue *loaded = irc_result(op);
    IrcLinear column = irc_linear(IRC_LAST(irc_access(op).indices));
    bool is_single = loaded->type == irc_f32_type(ctx);
    if (!irc_factor_of(&column, irc_loop_variable(loop)) || !(is_single || loaded->type == irc_f64_type(ctx))) continue;

    IrcBuilder b = irc_builder_after(ctx, op);
    const char *function = is_single ? "irc_simd_alone_f32" : "irc_simd_alone_f64";
    IrcValue *alone = irc_apply_runtime(&b, function, IRC_VALUES(loaded), loaded->type);
    irc_replace_uses(loaded, alone);
    irc_set_operand(alone->owner.op, 0, loaded);
  }
}

void irc_unroll_and_jam(const IrcLockstep *lockstep, int64_t count) {
  IrcArena *scratch = &lockstep->ctx->scratch;
  IrcBuilder b = irc_builder_before(lockstep->ctx, lockstep->lanes);
  Jam jam = {lockstep, (size_t)count, IRC_NEW_ARRAY(scratch, IrcTable, (size_t)count)};
  for (size_t lane = 0; lane < jam.count; lane++) {
    jam.copies[lane] = (IrcTable){.arena = scratch};
    irc_map_put(&jam.copies[lane], irc_loop_variable(lockstep->lanes), irc_const_index(&b, (int64_t)lane));
  }

  copy_block(&jam, &b, irc_loop_body(lockstep->lanes));
  irc_op_erase(lockstep->lanes);
}
