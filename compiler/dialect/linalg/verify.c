// The checks of structured ops, but for those that follow from their loops.

#include "compiler/dialect/linalg/verify.h"

#include "compiler/dialect/linalg/named.h"

IrcStatus irc_verify_linalg_operands(IrcContext *ctx, const IrcOp *op) {
  bool has_tensor = false, has_memref = false;
  for (size_t i = 0; i < op->operand_count; i++) {
    const IrcType *type = op->operands[i]->type;
    if (type->is_unranked)
      return irc_op_error(ctx, op, "needs operand %zu to have a rank, but got %s", i, irc_type_text(ctx, type));
    has_tensor = has_tensor || irc_is_tensor(type);
    has_memref = has_memref || irc_is_memref(type);
  }
  IRC_TRY(irc_expect_types(ctx, op, "its results, one for each tensor output,", irc_results(op),
                           irc_linalg_result_types(ctx, irc_segment(op, IRC_STRUCTURED_OUTPUTS))));
  return has_tensor && has_memref ? irc_op_error(ctx, op, "cannot mix tensors and memrefs") : IRC_OK;
}

static IrcStatus verify_body(IrcContext *ctx, const IrcOp *op) {
  const IrcBlock *body = op->regions[0]->first;
  IrcTypes elements = {0};
  for (size_t i = 0; i < op->operand_count; i++)
    IRC_PUSH(&ctx->scratch, &elements, irc_linalg_element(op->operands[i]->type));
  size_t input_count = irc_segment_start(op, IRC_STRUCTURED_OUTPUTS);
  IrcTypes outputs = {input_count < elements.count ? elements.items + input_count : NULL, elements.count - input_count,
                      0};
  IRC_TRY(irc_expect_types(ctx, body->last, "its operands, one for each output,", irc_operands(body->last), outputs));
  return irc_expect_types(ctx, op, "the arguments of its body, one for each operand,", body->arguments, elements);
}

IrcStatus irc_structured_verify(IrcContext *ctx, const IrcOp *op) {
  IRC_TRY(irc_verify_linalg_operands(ctx, op));
  return verify_body(ctx, op);
}

IrcStatus irc_linalg_yield_verify(IrcContext *ctx, const IrcOp *op) {
  return irc_is_structured(irc_parent(op)) ? IRC_OK
                                           : irc_op_error(ctx, op, "must be directly inside the body of a linalg op");
}

IrcStatus irc_linalg_index_verify(IrcContext *ctx, const IrcOp *op) {
  IRC_TRY(irc_linalg_yield_verify(ctx, op));
  const IrcOp *parent = irc_parent(op);
  size_t loop_count =
      parent->id == IRC_OP_LINALG_GENERIC ? irc_linalg_loop_count(parent) : irc_loop_space(ctx, parent).sizes.count;
  int64_t dim = irc_linalg_index_dim(op);
  if (dim >= 0 && (size_t)dim < loop_count) return IRC_OK;
  return irc_op_error(ctx, op, "asks for loop %lld, but the op around it has %zu", (long long)dim, loop_count);
}
