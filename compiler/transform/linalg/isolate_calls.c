// A call of libm is slow to recover from each branch that it mispredicts, the more so behind a long chain of
// arithmetic, and it keeps that arithmetic from being vectorised. So each call gets a loop of its own over a strip,
// and values cross from one loop to the next in local arrays.
#include "compiler/dialect/arith/build.h"
#include "compiler/dialect/low/low.h"
#include "compiler/dialect/scf_ops.h"
#include "compiler/ir/effects.h"
#include "compiler/transform/linalg/schedule.h"
#include "compiler/transform/loop_building.h"

enum { STRIP = 64, FEWEST_FLOAT_OPS = 6, MOST_OPS = 128 };

typedef struct {
  const IrcBlock *original;
  IrcOp *first_loop;
  IrcBuilder phase;   // In the loop that is being filled.
  IrcTable copies;    // From each original value to what that loop has for it.
  IrcTable computed;  // From each original value to its first copy.
  IrcTable arrays;    // From each original value to where later loops find it.
} Splitter;

static bool is_worth_splitting(const IrcBlock *body) {
  size_t ops = 0, float_ops = 0, calls = 0;
  for (const IrcOp *op = body->first; op != body->last; op = op->next, ops++) {
    const IrcType *type = op->result_count ? irc_result(op)->type : NULL;
    if (op->region_count || op->result_count > 1 || (type && !irc_is_number(type))) return false;
    calls += irc_is_slow_call(op);
    float_ops += type && irc_is_float(type) && op->operand_count;
  }
  return calls && float_ops >= calls + FEWEST_FLOAT_OPS && ops <= MOST_OPS;
}

static IrcValue *lane_of(const IrcBuilder *b) { return b->block->arguments.items[0]; }

static IrcValue *array_of(Splitter *s, const IrcValue *value) {
  IrcContext *ctx = s->phase.ctx;
  IrcValue *array = irc_map_get(&s->arrays, value), *copy = irc_map_get(&s->computed, value);
  if (array) return array;
  IrcBuilder b = irc_builder_before(ctx, s->first_loop);
  array = irc_low_local(&b, STRIP, irc_low_ptr_type(ctx, value->type));
  irc_set_name(array, irc_str("strip"));
  irc_map_put(&s->arrays, value, array);
  b = irc_builder_before(ctx, irc_value_block(copy)->last);
  irc_store_lane(&b, copy, array, lane_of(&b));
  return array;
}

// Constants and subscripts are computed again, and the rest are read back.
static void copy_op(Splitter *s, const IrcOp *op) {
  for (size_t i = 0; i < op->operand_count; i++) {
    const IrcValue *operand = op->operands[i];
    if (irc_value_block(operand) != s->original || irc_map_get(&s->copies, operand)) continue;
    if (irc_constant_of(operand) || (irc_is_index(operand->type) && irc_is_speculatable(operand->owner.op))) {
      copy_op(s, operand->owner.op);
      continue;
    }
    IrcValue *array = array_of(s, operand);
    irc_map_put(&s->copies, operand, irc_load_lane(&s->phase, array, lane_of(&s->phase)));
  }
  IrcOp *copy = irc_clone_op(&s->phase, op, &s->copies);
  if (op->result_count) irc_map_put(&s->computed, irc_result(op), irc_result(copy));
}

static void begin_phase(Splitter *s, IrcBuilder b, IrcValue *start, IrcValue *count) {
  IrcValue *lane = irc_enter_lanes(&b, count);
  if (!s->first_loop) s->first_loop = b.block->region->op;
  s->copies = (IrcTable){.arena = &b.ctx->scratch};
  irc_map_put(&s->copies, start, irc_add_indices(&b, start, lane));
  s->phase = b;
}

void irc_isolate_calls(IrcContext *ctx, IrcValue *variable) {
  IrcBlock *body = variable->owner.block;
  IrcOp *loop = body->region->op, *first = body->first;
  if (ctx->has_fast_floats || irc_estimate(irc_scf_for_upper_bound(loop)) < STRIP / 4 || !is_worth_splitting(body))
    return;
  IrcBuilder b = irc_builder_before(ctx, loop);
  IrcValue *step = irc_const_index(&b, STRIP);
  irc_set_operand(loop, IRC_SCF_FOR_STEP, step);
  loop->discardable = irc_dictionary_with(ctx, loop->discardable, IRC_NO_WRAP_ATTR, irc_unit_attr(ctx));
  b = irc_builder_before(ctx, first);
  IrcValue *count = irc_tile_length(&b, variable, step, irc_scf_for_upper_bound(loop));
  Splitter s = {body, .computed = {.arena = &ctx->scratch}, .arrays = {.arena = &ctx->scratch}};
  for (const IrcOp *op = first; op != body->last; op = op->next) {
    if (op == first || irc_is_slow_call(op) || irc_is_slow_call(op->previous)) begin_phase(&s, b, variable, count);
    copy_op(&s, op);
  }
  while (body->last->previous != first) irc_op_erase(body->last->previous);
  irc_op_erase(first);
}
