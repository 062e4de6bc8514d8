// In C, `i += step` overflows when the bound is near the end of the type. A loop where that cannot be ruled out
// counts its trips instead, and computes its variable from the count.
#include "compiler/dialect/arith/build.h"
#include "compiler/dialect/low/low.h"
#include "compiler/dialect/scf_ops.h"
#include "compiler/lower/passes.h"

static bool may_overflow(const IrcOp *op) {
  if (op->id != IRC_OP_SCF_FOR || irc_is_int_constant(irc_scf_for_step(op), 1) ||
      irc_dictionary_get(op->discardable, IRC_NO_WRAP_ATTR))
    return false;
  const IrcType *type = irc_scf_for_step(op)->type;
  int64_t upper, step, end;
  if (!irc_match_int(irc_scf_for_upper_bound(op), &upper) || !irc_match_int(irc_scf_for_step(op), &step)) return true;
  size_t width = irc_is_index(type) ? 32 : irc_min(type->width, 64);
  return upper < 0 || step <= 0 || !irc_checked_add(upper, step, &end) || end >> (width - 1) != 0;
}

static IrcValue *trip_count(IrcBuilder *b, const IrcOp *op, IrcValue *zero, IrcValue *one) {
  IrcValue *lower = irc_scf_for_lower_bound(op), *upper = irc_scf_for_upper_bound(op);
  IrcValue *runs = irc_arith_cmpi(b, lower, upper, irc_scf_for_unsigned_cmp(op) ? IRC_CMPI_ULT : IRC_CMPI_SLT);
  IrcValue *span = irc_arith_select(b, runs, irc_arith_subi(b, upper, lower), zero);
  // A step of zero is harmless in a loop that makes no trip.
  IrcValue *trips = irc_arith_ceildivui(b, span, irc_arith_maxui(b, irc_scf_for_step(op), one));
  irc_set_name(trips, irc_str("trips"));
  return trips;
}

static IrcStatus count_trips(IrcBuilder *b, IrcOp *op) {
  IrcBlock *body = irc_scf_for_body(op)->first;
  IrcValue *variable = body->arguments.items[0], *trip = irc_value_new(b->ctx, variable->type);
  IrcValue *zero = irc_const_int(b, trip->type, 0), *one = irc_const_int(b, trip->type, 1),
           *trips = trip_count(b, op, zero, one);
  IrcValues arguments = irc_values_copy(b->ctx, body->arguments);
  arguments.items[0] = trip;
  irc_set_name(trip, irc_str("trip"));
  irc_set_arguments(b->ctx, body, arguments);
  IrcBuilder inside = irc_builder_at(b, body, body->first);
  irc_replace_value(
      b, variable,
      irc_arith_addi(&inside, irc_scf_for_lower_bound(op), irc_arith_muli(&inside, trip, irc_scf_for_step(op))));
  irc_set_operand(op, IRC_SCF_FOR_LOWER_BOUND, zero);
  irc_set_operand(op, IRC_SCF_FOR_UPPER_BOUND, trips);
  irc_set_operand(op, IRC_SCF_FOR_STEP, one);
  // OpenMP needs a plain comparison of the variable.
  irc_scf_for_set_unsigned_cmp(b->ctx, op, !irc_dictionary_get(op->discardable, IRC_PARALLEL_ATTR));
  return IRC_OK;
}

IrcStatus irc_normalize_loops(IrcContext *ctx, IrcOp *module) {
  if (!irc_may_have_op(ctx, IRC_OP_SCF_FOR)) return IRC_OK;
  return irc_lower_selected_ops(ctx, module, may_overflow, count_trips);
}
