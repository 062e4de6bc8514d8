#include "compiler/dialect/region_arguments.h"

#include "compiler/dialect/affine_ops.h"
#include "compiler/dialect/linalg/named.h"
#include "compiler/dialect/scf_ops.h"

static void add_indices(IrcContext *ctx, IrcTypes *types, size_t count) {
  while (count--) IRC_PUSH(&ctx->scratch, types, ctx->index);
}

static void add_types_of(IrcContext *ctx, IrcTypes *types, IrcValues values) {
  for (size_t i = 0; i < values.count; i++) IRC_PUSH(&ctx->scratch, types, values.items[i]->type);
}

IrcTypes irc_leading_arguments(IrcContext *ctx, const IrcOp *op, size_t region) {
  IrcTypes types = {0};
  switch (op->id) {
    case IRC_OP_SCF_FOR: add_types_of(ctx, &types, irc_segment(op, IRC_SCF_FOR_LOWER_BOUND)); break;
    case IRC_OP_AFFINE_FOR: add_indices(ctx, &types, 1); break;
    case IRC_OP_SCF_PARALLEL: add_indices(ctx, &types, irc_scf_parallel_step(op).count); break;
    case IRC_OP_AFFINE_PARALLEL: add_indices(ctx, &types, irc_affine_parallel_steps(op)->items.count); break;
    case IRC_OP_TENSOR_GENERATE:
    case IRC_OP_TENSOR_PAD: add_indices(ctx, &types, irc_type_rank(irc_result(op)->type)); break;
    case IRC_OP_MEMREF_GENERIC_ATOMIC_RMW: add_types_of(ctx, &types, irc_results(op)); break;
    case IRC_OP_SCF_FORALL:
      add_indices(ctx, &types, irc_scf_forall_static_upper_bound(op).count);
      add_types_of(ctx, &types, irc_scf_forall_shared(op));
      break;
    case IRC_OP_SCF_REDUCE:
      for (size_t side = 0; side < 2 && region < op->operand_count; side++)
        IRC_PUSH(&ctx->scratch, &types, op->operands[region]->type);
      break;
    default: break;
  }

  for (size_t i = 0; irc_is_structured(op) && i < op->operand_count; i++)
    IRC_PUSH(&ctx->scratch, &types, irc_linalg_element(op->operands[i]->type));
  return types;
}
