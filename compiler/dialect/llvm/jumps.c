// The syntax and the checks of exceptions and computed jumps.
#include "compiler/dialect/llvm/llvm.h"
#include "compiler/ir/diagnostic.h"
#include "compiler/ir/symbol.h"
#include "compiler/ir/verify.h"
#include "compiler/text/parser.h"
#include "compiler/text/printer.h"

// (catch %a : T) (filter %b : A). The type tells which a clause is.
void irc_parse_clauses(IrcParser *p, IrcOpDraft *op, const IrcSlot *slots) {
  while (irc_accept(p, "(")) {
    if (!irc_accept(p, "catch") && !irc_accept(p, "filter")) irc_expected(p, "'catch' or 'filter'");
    IrcValue *value = irc_parse_operand(p);
    irc_expect(p, ":");
    irc_check_types(p, op->start, IRC_VALUES(value), IRC_TYPES(irc_parse_type(p)));
    irc_add_operand(p, op, slots[0].index, value);
    irc_expect(p, ")");
  }
}

void irc_print_clauses(IrcPrinter *p, const IrcOp *op, const IrcSlot *slots) {
  IrcValues clauses = irc_segment(op, slots[0].index);
  for (size_t i = 0; i < clauses.count; i++) {
    irc_print_literal(p, irc_is_llvm_array(clauses.items[i]->type) ? "(filter" : "(catch");
    irc_print_value(p, clauses.items[i]);
    irc_print_literal(p, ":");
    irc_print_type(p, clauses.items[i]->type);
    irc_print_literal(p, ")");
  }
}

// [^a, ^b(%x : i32)]
void irc_parse_destinations(IrcParser *p, IrcOpDraft *op, const IrcSlot *slots) {
  (void)slots;
  irc_expect(p, "[");
  while (irc_list_continues(p, op->successors.count, "]")) irc_parse_successor(p, op);
}

void irc_print_destinations(IrcPrinter *p, const IrcOp *op, const IrcSlot *slots) {
  (void)slots;
  irc_print_literal(p, "[");
  for (size_t i = 0; i < op->successor_count; i++) {
    if (i) irc_print_literal(p, ",");
    irc_print_successor(p, op, i);
  }
  irc_print_literal(p, "]");
}

IrcStatus irc_llvm_invoke_verify(IrcContext *ctx, const IrcOp *op) {
  IRC_TRY(irc_llvm_call_verify(ctx, op));
  if (irc_llvm_invoke_unwind_dest(op)->first->id == IRC_OP_LLVM_LANDINGPAD) return IRC_OK;
  return irc_op_error(ctx, op, "needs its unwind block to start with 'llvm.landingpad'");
}

static bool is_constant_address(const IrcValue *value) {
  const IrcOp *cast = irc_defined_by(value, IRC_OP_LLVM_BITCAST);
  return irc_defined_by(cast ? cast->operands[0] : value, IRC_OP_LLVM_MLIR_ADDRESSOF) ||
         irc_defined_by(value, IRC_OP_LLVM_MLIR_ZERO);
}

IrcStatus irc_llvm_landingpad_verify(IrcContext *ctx, const IrcOp *op) {
  const IrcOp *function = irc_enclosing(op, IRC_TRAIT_FUNCTION);
  if (function && function->id == IRC_OP_LLVM_FUNC && !irc_find_attr(function, "personality"))
    return irc_op_error(ctx, op, "must be in a function that has a 'personality'");
  if (!op->operand_count && !irc_llvm_landingpad_cleanup(op))
    return irc_op_error(ctx, op, "needs a clause, or 'cleanup'");
  for (size_t i = 0; i < op->operand_count; i++)
    if (!irc_is_llvm_array(op->operands[i]->type) && !is_constant_address(op->operands[i]))
      return irc_op_error(ctx, op, "needs clause %zu to catch null, or the address of a global", i);
  return IRC_OK;
}

static const IrcOp *function_of_address(IrcContext *ctx, const IrcOp *op) {
  return irc_lookup_symbol(ctx, op, irc_llvm_blockaddress_attr_function(irc_llvm_blockaddress_block_addr(op)));
}

IrcStatus irc_llvm_blockaddress_verify(IrcContext *ctx, const IrcOp *op) {
  const IrcOp *function = function_of_address(ctx, op);
  if (function && function->id == IRC_OP_LLVM_FUNC && irc_entry_block(function)) return IRC_OK;
  return irc_op_error(ctx, op, "needs to name an llvm.func that has a body");
}

static IrcStatus verify_tags(IrcContext *ctx, const IrcOp *function) {
  IrcTable tags = {.arena = &ctx->scratch};
  IRC_WALK(op, function) {
    if (op->id != IRC_OP_LLVM_BLOCKTAG) continue;
    if (irc_map_get(&tags, irc_llvm_blocktag_tag(op))) return irc_op_error(ctx, op, "repeats a tag of its function");
    irc_map_put(&tags, irc_llvm_blocktag_tag(op), op);
  }
  IRC_WALK(op, function) {
    if (op->id == IRC_OP_LLVM_BLOCKADDRESS && function_of_address(ctx, op) == function &&
        !irc_map_get(&tags, irc_llvm_blockaddress_attr_tag(irc_llvm_blockaddress_block_addr(op))))
      return irc_op_error(ctx, op, "names a tag that its function lacks");
  }
  return IRC_OK;
}

static IrcStatus verify_exception_types(IrcContext *ctx, const IrcOp *function) {
  const IrcType *first = NULL;
  IRC_WALK(op, function) {
    if (op->id != IRC_OP_LLVM_LANDINGPAD && op->id != IRC_OP_LLVM_RESUME) continue;
    IrcValues exception = op->result_count ? irc_results(op) : irc_operands(op);
    if (!first) first = exception.items[0]->type;
    IRC_TRY(irc_expect_types(ctx, op, "the exception, like the others of its function,", exception, IRC_TYPES(first)));
  }
  return IRC_OK;
}

IrcStatus irc_llvm_verify_jumps(IrcContext *ctx, const IrcOp *function) {
  if (irc_may_have_op(ctx, IRC_OP_LLVM_BLOCKTAG) || irc_may_have_op(ctx, IRC_OP_LLVM_BLOCKADDRESS))
    IRC_TRY(verify_tags(ctx, function));
  bool may_unwind = irc_may_have_op(ctx, IRC_OP_LLVM_LANDINGPAD) || irc_may_have_op(ctx, IRC_OP_LLVM_RESUME);
  return may_unwind ? verify_exception_types(ctx, function) : IRC_OK;
}
