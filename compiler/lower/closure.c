#include "compiler/lower/closure.h"

#include "compiler/dialect/func_ops.h"
#include "compiler/dialect/llvm_ops.h"
#include "compiler/dialect/low_ops.h"
#include "compiler/ir/symbol.h"

IrcOp *irc_open_closure(const IrcBuilder *at, const char *kind) {
  IrcContext *ctx = at->ctx;
  IrcOp *outer = at->block->region->op;
  if (!irc_has_trait(outer, IRC_TRAIT_FUNCTION)) outer = irc_enclosing(outer, IRC_TRAIT_FUNCTION);

  IrcBuilder b = irc_builder_at(at, outer->block, outer);
  const char *name = irc_format(&ctx->scratch, "%s_%s", irc_symbol_name(outer)->bytes.data, kind);
  IrcOp *function = irc_func_func(&b, irc_fresh_symbol_name(ctx, irc_parent(outer), irc_str(name)),
                                  irc_function_type(ctx, IRC_NO_TYPES, IRC_NO_TYPES));
  irc_symbol_make_private(ctx, function);
  irc_block_new(ctx, function->regions[0], IRC_NO_TYPES)->loc = at->loc;
  return function;
}

// The address of a thread-local global depends on who asks.
bool irc_is_rematerializable(const IrcValue *value) {
  const IrcOp *op = irc_defining_op(value);
  return op && irc_has_trait(op, IRC_TRAIT_PURE) && !op->operand_count && !op->region_count && op->result_count == 1 &&
         op->id != IRC_OP_LLVM_MLIR_ADDRESSOF && op->id != IRC_OP_LOW_ADDRESS_OF;
}

IrcValues irc_close_closure(IrcContext *ctx, IrcOp *function, IrcTypes results) {
  IrcBlock *entry = irc_entry_block(function);
  IrcBuilder top = irc_builder_before(ctx, entry->first);
  IrcTable copies = {.arena = &ctx->scratch};
  IrcValues captured = {0};

  IRC_WALK(op, function) {
    for (size_t i = 0; i < op->operand_count; i++) {
      IrcValue *outer = op->operands[i];
      if (irc_is_defined_inside(outer, function)) continue;

      if (!irc_map_get(&copies, outer) && irc_is_rematerializable(outer)) {
        irc_clone_op(&top, irc_defining_op(outer), &copies);
      } else if (!irc_map_get(&copies, outer)) {
        IrcValue *argument = irc_add_argument(ctx, entry, outer->type);
        irc_inherit_name(argument, outer);
        irc_map_put(&copies, outer, argument);
        IRC_PUSH(&ctx->scratch, &captured, outer);
      }
      irc_set_operand(op, i, irc_map_get(&copies, outer));
    }
  }

  function->attrs[IRC_FUNCTION_TYPE] = irc_type_attr(ctx, irc_function_type(ctx, irc_types_of(ctx, captured), results));
  return captured;
}
