// A linalg.generic on memrefs becomes its loops, in their own order.
#include "compiler/dialect/affine/affine.h"
#include "compiler/dialect/linalg/structured.h"
#include "compiler/dialect/memref_ops.h"
#include "compiler/dialect/scf/build.h"
#include "compiler/lower/affine/expand.h"
#include "compiler/lower/passes.h"

static IrcValues subscripts(IrcBuilder *b, const IrcOp *generic, size_t operand, IrcValues point) {
  return irc_expand_map(b, (IrcAppliedMap){irc_linalg_maps(generic).items[operand], point});
}

static IrcStatus lower_generic(IrcBuilder *b, IrcOp *op) {
  IrcBlock *body = irc_generic_body(op);
  IrcValues sizes = {0}, elements = irc_values_copy(b->ctx, irc_operands(op));
  for (size_t loop = 0; loop < irc_linalg_loop_count(op); loop++)
    IRC_PUSH(&b->ctx->scratch, &sizes, irc_loop_size(b, op, loop));
  IrcBuilder inside = *b;
  IrcValues point = irc_enter_loop_nest(&inside, sizes);
  for (size_t i = 0; i < op->operand_count; i++)
    if (irc_is_memref(op->operands[i]->type) && body->arguments.items[i]->first_use)
      elements.items[i] = irc_memref_load(&inside, op->operands[i], subscripts(&inside, op, i, point));
  IRC_FOR_OPS(inner, body) {
    if (inner->id != IRC_OP_LINALG_INDEX) continue;
    irc_replace_uses(irc_result(inner), point.items[irc_linalg_index_dim(inner)]);
    irc_op_erase(inner);
  }
  IrcValues results = irc_inline_block(&inside, body, elements);
  for (size_t i = 0, operand = op->operand_count - results.count; i < results.count; i++, operand++)
    irc_memref_store(&inside, results.items[i], op->operands[operand], subscripts(&inside, op, operand, point));
  return irc_lowered_to(b, op, IRC_NO_VALUES);
}

IrcStatus irc_lower_linalg(IrcContext *ctx, IrcOp *module) {
  static IrcLowering *const lowerings[IRC_OP_COUNT] = {[IRC_OP_LINALG_GENERIC] = lower_generic};
  return irc_lower_ops(ctx, module, lowerings);
}
