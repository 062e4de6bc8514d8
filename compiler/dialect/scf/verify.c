#include "compiler/dialect/builtin/directives.h"
#include "compiler/dialect/scf/build.h"
#include "compiler/dialect/scf_ops.h"
#include "compiler/ir/effects.h"

IrcStatus irc_scf_for_verify(IrcContext *ctx, const IrcOp *op) {
  IrcValues variable = irc_values_slice(irc_scf_for_body(op)->first->arguments, 0, 1);
  return irc_expect_types(ctx, op, "its induction variable", variable, IRC_TYPES(irc_scf_for_lower_bound(op)->type));
}

IrcStatus irc_scf_index_switch_verify(IrcContext *ctx, const IrcOp *op) {
  IrcInts cases = irc_scf_index_switch_cases(op);
  IrcTable seen = {.arena = &ctx->scratch};
  for (size_t i = 0; i < cases.count; i++) {
    if (irc_table_find(&seen, (uint64_t)cases.items[i], NULL, NULL))
      return irc_op_error(ctx, op, "has case %lld twice", (long long)cases.items[i]);
    irc_table_add(&seen, (uint64_t)cases.items[i], &cases.items[i]);
  }
  return irc_expect_count(ctx, op, "a region for each case", op->region_count - 1, cases.count);
}

IrcStatus irc_scf_execute_region_verify(IrcContext *ctx, const IrcOp *op) {
  return irc_scf_execute_region_body(op)->first ? IRC_OK : irc_op_error(ctx, op, "needs at least one block");
}

IrcStatus irc_scf_parallel_verify(IrcContext *ctx, const IrcOp *op) {
  IrcValues steps = irc_scf_parallel_step(op);
  if (!steps.count) return irc_op_error(ctx, op, "needs at least one dimension");
  if (irc_min(irc_scf_parallel_lower_bound(op).count, irc_scf_parallel_upper_bound(op).count) < steps.count)
    return irc_op_error(ctx, op, "needs a lower and an upper bound for each step");
  for (size_t i = 0; i < steps.count; i++) {
    int64_t step;
    if (irc_match_int(steps.items[i], &step) && step <= 0) return irc_op_error(ctx, op, "needs positive steps");
  }
  IRC_TRY(irc_verify_induction_variables(ctx, op, steps.count, IRC_NO_TYPES));
  IrcTypes types = irc_types_of(ctx, irc_results(op));
  IRC_TRY(irc_expect_types(ctx, op, "its initial values", irc_scf_parallel_init_vals(op), types));
  return irc_expect_types(ctx, op, "the values that it reduces", irc_operands(irc_scf_parallel_body(op)->first->last),
                          types);
}

IrcStatus irc_scf_reduce_verify(IrcContext *ctx, const IrcOp *op) {
  IRC_TRY(irc_expect_count(ctx, op, "a region for each operand", op->region_count, op->operand_count));
  for (size_t i = 0; i < op->region_count; i++) {
    const IrcType *type = op->operands[i]->type;
    const IrcBlock *block = op->regions[i]->first;
    IRC_TRY(irc_expect_types(ctx, op, "the arguments of its region", block->arguments, IRC_TYPES(type, type)));
    IRC_TRY(irc_expect_types(ctx, block->last, "its operand", irc_operands(block->last), IRC_TYPES(type)));
  }
  return IRC_OK;
}

// A mask may follow the mappings.
static IrcStatus verify_mapping(IrcContext *ctx, const IrcOp *op, IrcAttrs mapping, size_t rank) {
  size_t count = 0;
  for (size_t i = 0; i < mapping.count; i++) {
    const IrcAttr *item = mapping.items[i];
    if (item->kind != IRC_ATTR_OPAQUE)
      return irc_op_error(ctx, op, "cannot map a dimension to %s", irc_attr_text(ctx, item));
    count += !irc_str_starts_with(item->bytes, "#gpu.mask<");
  }
  return irc_expect_count(ctx, op, "a mapping for each dimension", count, rank);
}

IrcStatus irc_scf_forall_verify(IrcContext *ctx, const IrcOp *op) {
  static const char *const lists[] = {"lower bounds", "upper bounds", "steps"};
  size_t rank = irc_scf_forall_static_upper_bound(op).count;
  const IrcAttr *mapping = irc_scf_forall_mapping(op);
  for (size_t i = 0; i < IRC_COUNT(lists); i++)
    IRC_TRY(irc_verify_mixed(ctx, op, lists[i], irc_mixed_list(op, i, i), rank));
  if (mapping && mapping->items.count) IRC_TRY(verify_mapping(ctx, op, mapping->items, rank));
  IrcTypes shared = irc_types_of(ctx, irc_scf_forall_shared(op));
  IRC_TRY(irc_expect_types(ctx, op, "its results", irc_results(op), shared));
  return irc_verify_induction_variables(ctx, op, rank, shared);
}

// What an op updates, if its row says that it belongs in `parent`; or null.
static const IrcValue *updated_inside(const IrcOp *update, const IrcOp *parent) {
  if (!update->def->parents || update->def->parents[0] != parent->def) return NULL;
  for (size_t i = 0; i < update->operand_count; i++)
    if (irc_is_destination(update, i)) return update->operands[i];
  return NULL;
}

IrcStatus irc_scf_forall_in_parallel_verify(IrcContext *ctx, const IrcOp *op) {
  const IrcBlock *body = irc_scf_forall_in_parallel_body(op)->first;
  if (body->arguments.count) return irc_op_error(ctx, op, "needs a body with no arguments");
  IRC_FOR_OPS(update, body) {
    const IrcValue *dest = updated_inside(update, op);
    if (!dest)
      return irc_op_error(ctx, update, "does not update a shared tensor, so cannot be inside '%s'", op->def->name);
    if (!dest->is_argument || dest->owner.block != op->block)
      return irc_op_error(ctx, update, "can insert only into a shared tensor of its 'scf.forall'");
  }
  return IRC_OK;
}

IrcStatus irc_scf_parallel_support(IrcContext *ctx, const IrcOp *op) {
  return irc_has_spare_bounds(op) ? irc_op_error(ctx, op, "has more bounds than steps, so cannot be compiled") : IRC_OK;
}
