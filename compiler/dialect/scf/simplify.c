// Ops whose path is known are replaced by the ops on it.
#include "compiler/dialect/arith_ops.h"
#include "compiler/dialect/scf_ops.h"

static bool replace_with_region(IrcBuilder *b, IrcOp *op, const IrcRegion *region, IrcValues arguments) {
  irc_replace_op(b, op, region->first ? irc_inline_block(b, region->first, arguments) : IRC_NO_VALUES);
  return true;
}

bool irc_scf_for_simplify(IrcBuilder *b, IrcOp *op) {
  IrcValue *start = irc_scf_for_lower_bound(op);
  IrcValues initial = irc_scf_for_init_args(op);
  int64_t lower, upper, step;
  bool are_known = irc_match_int(start, &lower) && irc_match_int(irc_scf_for_upper_bound(op), &upper) &&
                   (!irc_scf_for_unsigned_cmp(op) || (lower >= 0 && upper >= 0));
  if (start == irc_scf_for_upper_bound(op) || (are_known && lower >= upper)) {
    irc_replace_op(b, op, initial);
    return true;
  }
  if (!are_known || !irc_match_int(irc_scf_for_step(op), &step) || step <= 0 ||
      (uint64_t)upper - (uint64_t)lower > (uint64_t)step)
    return false;
  IrcValues arguments = IRC_VALUES(start);
  IRC_PUSH_ALL(&b->ctx->scratch, &arguments, initial);
  return replace_with_region(b, op, irc_scf_for_body(op), arguments);
}

static bool only_yields(const IrcRegion *region) {
  return region->first && region->first->first == region->first->last;
}

bool irc_scf_if_simplify(IrcBuilder *b, IrcOp *op) {
  IrcValue *condition = irc_scf_if_condition(op);
  const IrcRegion *yes = irc_scf_if_then_region(op), *no = irc_scf_if_else_region(op);
  int64_t known;
  if (irc_match_int(condition, &known)) return replace_with_region(b, op, known ? yes : no, IRC_NO_VALUES);
  if (!op->result_count && only_yields(no)) {
    irc_block_erase(no->first);
    return true;
  }
  if (!only_yields(yes) || !only_yields(no)) return false;
  IrcValues chosen = {0};
  for (size_t i = 0; i < op->result_count; i++)
    IRC_PUSH(&b->ctx->scratch, &chosen,
             irc_arith_select(b, condition, yes->first->last->operands[i], no->first->last->operands[i]));
  irc_replace_op(b, op, chosen);
  return true;
}

bool irc_scf_index_switch_simplify(IrcBuilder *b, IrcOp *op) {
  IrcInts cases = irc_scf_index_switch_cases(op);
  int64_t known = 0;
  size_t region = 0;
  if (cases.count && !irc_match_int(irc_scf_index_switch_arg(op), &known)) return false;
  for (size_t i = 0; i < cases.count; i++)
    if (cases.items[i] == known) region = i + 1;
  return replace_with_region(b, op, op->regions[region], IRC_NO_VALUES);
}

bool irc_scf_execute_region_simplify(IrcBuilder *b, IrcOp *op) {
  const IrcRegion *body = irc_scf_execute_region_body(op);
  if (irc_scf_execute_region_no_inline(op) || !irc_has_one_block(body) || body->first->last->id != IRC_OP_SCF_YIELD)
    return false;
  return replace_with_region(b, op, body, IRC_NO_VALUES);
}
