#include "compiler/transform/loop_building.h"

#include "compiler/dialect/arith/build.h"
#include "compiler/dialect/low/low.h"
#include "compiler/dialect/scf/build.h"

IrcValue *irc_enter_loop(IrcBuilder *b, IrcValue *lower, IrcValue *upper, int64_t step) {
  IrcBuilder body;
  if (!lower) lower = irc_const_index(b, 0);
  IrcOp *loop = irc_begin_for(b, lower, upper, irc_const_index(b, step), IRC_NO_VALUES, &body);
  if (step != 1) loop->discardable = irc_dictionary_with(b->ctx, NULL, IRC_NO_WRAP_ATTR, irc_unit_attr(b->ctx));
  body.before = irc_scf_yield(&body, IRC_NO_VALUES);
  *b = body;
  return body.block->arguments.items[0];
}

IrcValue *irc_enter_lanes(IrcBuilder *b, IrcValue *count) {
  IrcValue *lane = irc_enter_loop(b, NULL, count, 1);
  irc_set_name(lane, irc_str("lane"));
  return lane;
}

void irc_offer_threads(IrcContext *ctx, const IrcValue *variable, int64_t work) {
  enum { LEAST_WORK = 1 << 16 };  // Several times what it costs to start threads that are waiting.
  IrcOp *loop = variable->owner.block->region->op;
  int64_t upper, least = work >= LEAST_WORK / 2 ? 2 : LEAST_WORK / (work > 0 ? work : 1);
  bool is_static = irc_match_int(irc_scf_for_upper_bound(loop), &upper);
  if (is_static && upper < least) return;
  loop->discardable = irc_dictionary_with(ctx, loop->discardable, IRC_PARALLEL_ATTR, irc_string_attr(ctx, irc_str("")));
  if (!is_static)
    loop->discardable =
        irc_dictionary_with(ctx, loop->discardable, IRC_LEAST_BOUND_ATTR, irc_integer_attr(ctx, ctx->index, least));
}

void irc_withdraw_threads(IrcContext *ctx, IrcOp *op) {
  if (!irc_dictionary_get(op->discardable, IRC_PARALLEL_ATTR)) return;
  op->discardable = irc_dictionary_with(ctx, op->discardable, IRC_PARALLEL_ATTR, NULL);
  op->discardable = irc_dictionary_with(ctx, op->discardable, IRC_LEAST_BOUND_ATTR, NULL);
}

IrcValue *irc_count_shares(IrcBuilder *b, int64_t most) {
  IrcValue *limit = irc_const_index(b, most);
  return most == 1 ? limit : irc_read_runtime(b, IRC_COUNT_SHARES, IRC_VALUES(limit), b->ctx->index);
}

IrcValue *irc_enter_shared_loop(IrcBuilder *b, IrcValue *count, int64_t most, IrcValue **share) {
  *share = irc_const_index(b, 0);
  if (most == 1) return irc_enter_loop(b, NULL, count, 1);

  IrcValue *shares = irc_count_shares(b, most);
  *share = irc_enter_loop(b, NULL, shares, 1);
  irc_set_name(*share, irc_str("share"));
  irc_offer_threads(b->ctx, *share, INT32_MAX);

  IrcValue *next = irc_add_indices(b, *share, irc_const_index(b, 1));
  IrcValue *first = irc_arith_divui(b, irc_multiply_indices(b, *share, count), shares);
  IrcValue *end = irc_arith_divui(b, irc_multiply_indices(b, next, count), shares);
  return irc_enter_loop(b, first, end, 1);
}

// Those that are folded are the ones that IEEE 754 defines exactly.
bool irc_is_slow_call(const IrcOp *op) {
  return op->def->libm && !op->def->fold && op->id != IRC_OP_MATH_FMA && op->id != IRC_OP_MATH_COPYSIGN;
}

int64_t irc_estimate_work(const IrcOp *op) {
  int64_t work = 0;
  IRC_WALK(inner, op) work += irc_is_slow_call(inner) ? 128 : !irc_has_trait(inner, IRC_TRAIT_CONSTANT);
  return work;
}

IrcValue *irc_load_lane(IrcBuilder *b, IrcValue *array, IrcValue *lane) {
  return irc_low_load(b, array, IRC_VALUES(lane, irc_const_index(b, 1)));
}

void irc_store_lane(IrcBuilder *b, IrcValue *value, IrcValue *array, IrcValue *lane) {
  irc_low_store(b, value, array, IRC_VALUES(lane, irc_const_index(b, 1)));
}

IrcValue *irc_smaller_index(IrcBuilder *b, IrcValue *x, IrcValue *y) {
  int64_t left, right;
  if (irc_match_int(x, &left) && irc_match_int(y, &right)) return left < right ? x : y;
  return irc_arith_minsi(b, x, y);
}

IrcValue *irc_larger_index(IrcBuilder *b, IrcValue *x, IrcValue *y) {
  int64_t left, right;
  if (irc_match_int(x, &left) && irc_match_int(y, &right)) return left > right ? x : y;
  return irc_arith_maxsi(b, x, y);
}

IrcValue *irc_divide_up(IrcBuilder *b, IrcValue *x, IrcValue *divisor) {
  int64_t left, right;
  if (irc_match_int(x, &left) && irc_match_int(divisor, &right)) return irc_const_index(b, (left + right - 1) / right);
  IrcValue *almost = irc_subtract_indices(b, divisor, irc_const_index(b, 1));
  return irc_arith_divui(b, irc_add_indices(b, x, almost), divisor);
}

IrcValue *irc_round_down(IrcBuilder *b, IrcValue *x, int64_t multiple) {
  int64_t known;
  if (irc_match_int(x, &known)) return irc_const_index(b, known - known % multiple);
  return irc_subtract_indices(b, x, irc_arith_remui(b, x, irc_const_index(b, multiple)));
}

IrcValue *irc_tile_length(IrcBuilder *b, IrcValue *start, IrcValue *tile, IrcValue *size) {
  int64_t length, total;
  if (irc_match_int(tile, &length) && irc_match_int(size, &total) && (total <= length || total % length == 0))
    return total <= length ? size : tile;
  return irc_smaller_index(b, tile, irc_subtract_indices(b, size, start));
}
