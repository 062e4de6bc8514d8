// Strip-mining, index-set splitting, skewing and fusion.
#include "compiler/dialect/arith/build.h"
#include "compiler/dialect/scf/build.h"
#include "compiler/transform/loop_building.h"
#include "compiler/transform/loops/band.h"

void irc_mark_loop(IrcContext *ctx, IrcOp *loop, const char *attribute) {
  loop->discardable = irc_dictionary_with(ctx, loop->discardable, attribute, irc_unit_attr(ctx));
}

// Folds the case of two indices that differ by a constant.
static IrcValue *extreme(IrcBuilder *b, IrcValue *x, IrcValue *y, bool is_least) {
  IrcLinear gap = irc_linear_difference(x, y);
  if (!gap.count) return (gap.constant < 0) == is_least ? x : y;
  return is_least ? irc_arith_minsi(b, x, y) : irc_arith_maxsi(b, x, y);
}

static IrcValue *smaller_bound(IrcBuilder *b, IrcValue *x, IrcValue *y) { return extreme(b, x, y, true); }

IrcValue *irc_larger_bound(IrcBuilder *b, IrcValue *x, IrcValue *y) { return extreme(b, x, y, false); }

IrcValue *irc_count_trips(IrcBuilder *b, IrcValue *lower, IrcValue *upper) {
  int64_t first, end;
  if (irc_match_int(lower, &first) && irc_match_int(upper, &end))
    return irc_const_index(b, end > first ? end - first : 0);
  return irc_arith_subi(b, irc_arith_maxsi(b, upper, lower), lower);
}

IrcValue *irc_whole_strips(IrcBuilder *b, IrcValue *trips, int64_t size) {
  int64_t known;
  if (irc_match_int(trips, &known)) return irc_const_index(b, known & -size);
  return irc_arith_andi(b, trips, irc_const_index(b, -size));
}

// Strips are counted from zero, so that the last step cannot overflow.
IrcOp *irc_strip_mine(IrcBuilder *b, const IrcOp *loop, IrcValue *trips, int64_t size) {
  IrcBuilder inside = *b;
  IrcValue *strip = irc_enter_loop(&inside, NULL, trips, size);
  irc_set_name(strip, irc_str("strip"));
  IrcValue *start = irc_add_indices(&inside, irc_scf_for_lower_bound(loop), strip);
  IrcValue *left = irc_subtract_indices(&inside, irc_scf_for_upper_bound(loop), start);
  IrcValue *lane = irc_enter_lanes(&inside, irc_smaller_index(&inside, left, irc_const_index(&inside, size)));

  IrcValue *position = irc_add_indices(&inside, start, lane);
  IrcTable copies = {.arena = &b->ctx->scratch};
  irc_inherit_name(position, irc_loop_variable(loop));
  irc_map_put(&copies, irc_loop_variable(loop), position);
  for (const IrcOp *op = irc_loop_body(loop)->first; op->next; op = op->next) irc_clone_op(&inside, op, &copies);
  return irc_loop_of(lane);
}

static void split(IrcBuilder *b, IrcOp *head, IrcOp *tail, IrcValue *point) {
  irc_set_operand(head, IRC_SCF_FOR_UPPER_BOUND, smaller_bound(b, irc_scf_for_upper_bound(head), point));
  irc_set_operand(tail, IRC_SCF_FOR_LOWER_BOUND, irc_larger_bound(b, irc_scf_for_lower_bound(tail), point));
  irc_set_segment(b->ctx, tail, IRC_SCF_FOR_INIT_ARGS, irc_results(head));
}

IrcOp *irc_split_off_head(IrcContext *ctx, IrcOp *loop, IrcValue *point) {
  IrcBuilder b = irc_builder_before(ctx, loop);
  IrcOp *head = irc_clone_op(&b, loop, &(IrcTable){.arena = &ctx->scratch});
  b.before = head;
  split(&b, head, loop, point);
  return head;
}

void irc_split_off_tail(IrcContext *ctx, IrcOp *loop, IrcValue *point) {
  IrcBuilder b = irc_builder_after(ctx, loop);
  IrcOp *tail = irc_clone_op(&b, loop, &(IrcTable){.arena = &ctx->scratch});
  for (size_t i = 0; i < loop->result_count; i++) irc_replace_uses(loop->results[i], tail->results[i]);
  b.before = loop;
  split(&b, loop, tail, point);
}

IrcOp *irc_isolate_trip(IrcContext *ctx, IrcOp *loop, IrcValue *point) {
  IrcOp *head = irc_split_off_head(ctx, loop, point);

  // Under this test, the trip after `point` cannot overflow.
  IrcBuilder b = irc_builder_before(ctx, loop), inside;
  irc_begin_if(&b, irc_arith_cmpi(&b, point, irc_scf_for_upper_bound(loop), IRC_CMPI_SLT), IRC_NO_TYPES, &inside);
  IrcValue *next = irc_add_indices(&inside, point, irc_const_index(&inside, 1));
  irc_op_move(loop, inside.block, NULL);
  irc_scf_yield(&inside, IRC_NO_VALUES);
  irc_split_off_head(ctx, loop, next);
  return head;
}

void irc_skew(IrcContext *ctx, IrcOp *loop, IrcValue *outer, int64_t factor) {
  IrcBuilder b = irc_builder_before(ctx, loop);
  IrcValue *lag = irc_multiply_indices(&b, outer, irc_const_index(&b, factor));
  irc_set_operand(loop, IRC_SCF_FOR_LOWER_BOUND, irc_add_indices(&b, irc_scf_for_lower_bound(loop), lag));
  irc_set_operand(loop, IRC_SCF_FOR_UPPER_BOUND, irc_add_indices(&b, irc_scf_for_upper_bound(loop), lag));

  b = irc_builder_before(ctx, irc_loop_body(loop)->first);
  IrcValue *skewed = irc_loop_variable(loop), *original = irc_subtract_indices(&b, skewed, lag);
  if (original == skewed) return;
  irc_replace_uses(skewed, original);
  irc_set_operand(original->owner.op, 0, skewed);
}

// Moves the loop's body to `b`, where it runs if `position` is one of its trips.
static void move_under_guard(IrcBuilder *b, IrcOp *loop, IrcValue *position) {
  IrcValue *has_begun = irc_arith_cmpi(b, position, irc_scf_for_lower_bound(loop), IRC_CMPI_SGE);
  IrcValue *goes_on = irc_arith_cmpi(b, position, irc_scf_for_upper_bound(loop), IRC_CMPI_SLT);
  IrcBuilder inside;
  irc_begin_if(b, irc_arith_andi(b, has_begun, goes_on), IRC_NO_TYPES, &inside);
  irc_inline_block(&inside, irc_loop_body(loop), IRC_VALUES(position));
  irc_scf_yield(&inside, IRC_NO_VALUES);
  irc_op_erase(loop);
}

IrcOp *irc_fuse(IrcContext *ctx, IrcOps loops, IrcInts shifts) {
  if (loops.count == 1) return loops.items[0];

  IrcBuilder b = irc_builder_after(ctx, IRC_LAST(loops));
  IrcValue *lower = NULL, *upper = NULL;
  for (size_t i = 0; i < loops.count; i++) {
    IrcValue *shift = irc_const_index(&b, shifts.items[i]);
    IrcValue *first = irc_add_indices(&b, irc_scf_for_lower_bound(loops.items[i]), shift);
    IrcValue *end = irc_add_indices(&b, irc_scf_for_upper_bound(loops.items[i]), shift);
    lower = i ? smaller_bound(&b, lower, first) : first;
    upper = i ? irc_larger_bound(&b, upper, end) : end;
  }

  IrcValue *variable = irc_enter_loop(&b, lower, upper, 1);
  irc_inherit_name(variable, irc_loop_variable(loops.items[0]));
  for (size_t i = 0; i < loops.count; i++)
    move_under_guard(&b, loops.items[i], irc_subtract_indices(&b, variable, irc_const_index(&b, shifts.items[i])));
  return irc_loop_of(variable);
}
