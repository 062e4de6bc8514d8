// Inline assembly with no instructions, which programs use to keep the optimiser from moving or dropping their work.
#include <stdio.h>

#include "compiler/lower/llvm/lowering.h"

static bool is_empty(IrcStr text) {
  for (size_t i = 0; i < text.length; i++)
    if (!strchr(" \t\r\n", text.data[i])) return false;
  return true;
}

// The constraints list the outputs, and then the inputs. One that is a number shares the register of that output.
// An output in memory, "=*m", has an operand for its address and no result.
static IrcValue *input_tied_to(const IrcOp *op, size_t result) {
  size_t position = 0, output = SIZE_MAX, results = 0, operand = 0;
  for (IrcStr rest = irc_llvm_inline_asm_constraints(op); rest.length && operand < op->operand_count; position++) {
    IrcStr constraint = irc_str_split(&rest, ',');
    if (irc_str_starts_with(constraint, "=") && !irc_str_starts_with(constraint, "=*")) {
      if (results++ == result) output = position;
      continue;
    }

    char number[sizeof "18446744073709551615"];
    snprintf(number, sizeof number, "%zu", output);
    if (irc_str_is(constraint, number)) return op->operands[operand];
    operand++;
  }
  return NULL;
}

IrcStatus irc_llvm_lower_inline_asm(IrcBuilder *b, IrcOp *op) {
  IrcContext *ctx = b->ctx;
  if (!is_empty(irc_llvm_inline_asm_asm_string(op)))
    return irc_op_error(ctx, op, "cannot be compiled: portable C has no assembly, except the empty one as a barrier");

  IrcTypes types = irc_types_of(ctx, irc_results(op));
  bool has_several = types.count && irc_is_tuple(types.items[0]);
  if (has_several) types = types.items[0]->members;

  IrcValues outputs = {0};
  for (size_t i = 0; i < types.count; i++) {
    IrcValue *input = input_tied_to(op, i);
    if (!input || input->type != types.items[i])
      return irc_op_error(ctx, op, "cannot be compiled: output %zu is whatever a register holds", i);
    IRC_PUSH(&ctx->scratch, &outputs, input);
  }

  irc_call_runtime(b, "irc_llvm_barrier", IRC_NO_VALUES, NULL);
  return irc_lowered_to(b, op, has_several ? IRC_VALUES(irc_tuple_of(b, outputs)) : outputs);
}
