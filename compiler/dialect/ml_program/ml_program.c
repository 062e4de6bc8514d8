#include "compiler/dialect/builtin/directives.h"
#include "compiler/dialect/ml_program_ops.h"
#include "compiler/ir/symbol.h"

void irc_parse_visibility(IrcParser *p, IrcOpDraft *op, const IrcSlot *slots) {
  if (!irc_looking_at(p, "public") && !irc_looking_at(p, "private") && !irc_looking_at(p, "nested"))
    irc_expected(p, "'public', 'private' or 'nested'");
  op->attrs[slots[0].index] = irc_string_attr(p->ctx, irc_parse_identifier(p, "a visibility"));
}

void irc_print_visibility(IrcPrinter *p, const IrcOp *op, const IrcSlot *slots) {
  const IrcAttr *visibility = op->attrs[slots[0].index];
  irc_print_literal(p, visibility ? visibility->bytes.data : "public");
}

// [(dense<0> : tensor<4xi32>)]
void irc_parse_initial_value(IrcParser *p, IrcOpDraft *op, const IrcSlot *slots) {
  if (!irc_accept(p, "(")) return;
  op->attrs[slots[0].index] = irc_parse_attr(p);
  irc_expect(p, ")");
}

void irc_print_initial_value(IrcPrinter *p, const IrcOp *op, const IrcSlot *slots) {
  if (!op->attrs[slots[0].index]) return;
  irc_put_char(p->text, '(');
  irc_print_attr(p, op->attrs[slots[0].index]);
  irc_put_char(p->text, ')');
}

// ordering(%a, %b -> !ml_program.token), with `()` for no tokens.
void irc_parse_token_ordering(IrcParser *p, IrcOpDraft *op, const IrcSlot *slots) {
  irc_expect(p, "ordering");
  irc_expect(p, "(");
  if (irc_accept(p, "(")) irc_expect(p, ")");
  else op->operands[slots[0].index] = irc_parse_operands(p);
  irc_expect(p, "->");
  op->result_types[op->def->result_count - 1] = irc_parse_types(p);
  irc_expect(p, ")");
}

void irc_print_token_ordering(IrcPrinter *p, const IrcOp *op, const IrcSlot *slots) {
  IrcValues tokens = irc_segment(op, slots[0].index);
  irc_print_enclosed_values(p, " ordering(", tokens, tokens.count ? " -> " : "() -> ");
  irc_print_type(p, irc_ml_program_token_type(p->ctx));
  irc_put_char(p->text, ')');
}

IrcStatus irc_ml_program_global_verify(IrcContext *ctx, const IrcOp *op) {
  return irc_ml_program_global_is_mutable(op) || irc_ml_program_global_value(op)
             ? IRC_OK
             : irc_op_error(ctx, op, "is not mutable, so needs an initial value");
}

IrcStatus irc_ml_program_subgraph_verify(IrcContext *ctx, const IrcOp *op) {
  const IrcBlock *body = irc_entry_block(op);
  if (body && (!body->last || body->last->id != IRC_OP_ML_PROGRAM_OUTPUT))
    return irc_op_error(ctx, op, "needs its body to end with 'ml_program.output'");
  return irc_function_verify(ctx, op);
}

IrcStatus irc_global_access_verify(IrcContext *ctx, const IrcOp *op) {
  const IrcAttr *name = irc_ml_program_global_load_global(op);
  const IrcOp *global = irc_lookup_symbol(ctx, op, name);
  if (!global || global->id != IRC_OP_ML_PROGRAM_GLOBAL)
    return irc_op_error(ctx, op, "refers to %s, which is not an ml_program.global of this module",
                        irc_attr_text(ctx, name));
  bool stores = op->id == IRC_OP_ML_PROGRAM_GLOBAL_STORE || op->id == IRC_OP_ML_PROGRAM_GLOBAL_STORE_GRAPH;
  if (irc_ml_program_global_is_mutable(global) ? irc_has_trait(op, IRC_TRAIT_PURE) : stores)
    return irc_op_error(ctx, op, "needs a global that is %smutable", stores ? "" : "not ");
  return irc_expect_types(ctx, op, "its value", irc_values(stores ? op->operands : op->results, 1),
                          IRC_TYPES(irc_ml_program_global_type(global)));
}
