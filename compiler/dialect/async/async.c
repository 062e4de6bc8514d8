// The dialect's rules, syntax and checks.
#include "compiler/dialect/async_ops.h"
#include "compiler/dialect/builtin/directives.h"
#include "compiler/dialect/func/func.h"
#include "compiler/ir/symbol.h"

bool irc_is_async_result(const IrcType *type) { return irc_is_async_token(type) || irc_is_async_value(type); }

bool irc_is_awaitable(const IrcType *type) { return irc_is_async_result(type) || irc_is_async_group(type); }

const IrcType *irc_derive_async_payload(IrcContext *ctx, const IrcType *source) {
  (void)ctx;
  return irc_is_async_value(source) ? source->members.items[0] : NULL;
}

// What the values among `types` hold. Tokens hold nothing.
static IrcTypes payloads_of(IrcContext *ctx, IrcTypes types) {
  IrcTypes payloads = {0};
  for (size_t i = 0; i < types.count; i++)
    if (irc_is_async_value(types.items[i])) IRC_PUSH(&ctx->scratch, &payloads, types.items[i]->members.items[0]);
  return payloads;
}

// Syntax.

// `%value as %name: !async.value<T>`
static void parse_body_operand(IrcParser *p, IrcOpDraft *op, size_t group) {
  IrcValue *value = irc_parse_operand(p);
  irc_add_operand(p, op, group, value);
  irc_expect(p, "as");
  irc_parse_entry_argument(p, op, NULL);
  irc_expect(p, ":");

  const char *at = p->at;
  const IrcType *type = irc_parse_type(p);
  if (!irc_is_async_value(type)) irc_parse_error(p, at, "expected an !async.value");
  irc_check_types(p, at, IRC_VALUES(value), IRC_TYPES(type));
  IRC_LAST(op->entry_arguments).type = type->members.items[0];
}

void irc_parse_execute_head(IrcParser *p, IrcOpDraft *op, const IrcSlot *slots) {
  IrcValues *tokens = &op->operands[slots[0].index];
  if (*p->at == '[') *tokens = irc_parse_enclosed_operands(p, "[", "]");
  for (size_t i = 0; i < tokens->count; i++)
    irc_check_types(p, op->start, irc_values_slice(*tokens, i, 1), IRC_TYPES(irc_async_token_type(p->ctx)));

  bool has_operands = irc_accept(p, "(");
  for (size_t i = 0; has_operands && irc_list_continues(p, i, ")"); i++) parse_body_operand(p, op, slots[1].index);
  if (irc_accept(p, "->")) op->result_types[1] = irc_parse_result_types(p);
}

void irc_print_execute_head(IrcPrinter *p, const IrcOp *op, const IrcSlot *slots) {
  IrcValues tokens = irc_segment(op, slots[0].index), values = irc_segment(op, slots[1].index);
  IrcValues arguments = irc_async_execute_body_region(op)->first->arguments;
  if (arguments.count != values.count) {
    p->gave_up = true;
    return;
  }

  if (tokens.count) irc_print_enclosed_values(p, "[", tokens, "]");
  for (size_t i = 0; i < values.count; i++) {
    irc_print_literal(p, i ? "," : "(");
    irc_print_value(p, values.items[i]);
    irc_print_literal(p, "as");
    irc_print_value(p, arguments.items[i]);
    irc_put_char(p->text, ':');
    irc_print_type(p, values.items[i]->type);
  }
  if (values.count) irc_print_literal(p, ")");

  if (op->result_count == 1) return;
  irc_put(p->text, " -> ");
  irc_put_result_types(p->text, irc_types_of(p->ctx, irc_async_execute_body_results(op)));
}

void irc_parse_awaited_type(IrcParser *p, IrcOpDraft *op, const IrcSlot *slots) {
  const char *at = p->at;
  const IrcType *type = irc_parse_type(p);
  irc_check_types(p, at, op->operands[slots[0].index], IRC_TYPES(type));
  op->result_types[0] = payloads_of(p->ctx, IRC_TYPES(type));
}

void irc_print_awaited_type(IrcPrinter *p, const IrcOp *op, const IrcSlot *slots) {
  irc_print_types_of(p, irc_segment(op, slots[0].index));
}

// Checks.

IrcStatus irc_async_execute_verify(IrcContext *ctx, const IrcOp *op) {
  const IrcBlock *body = irc_async_execute_body_region(op)->first;
  IRC_TRY(irc_expect_types(ctx, op, "the arguments of its region", body->arguments,
                           payloads_of(ctx, irc_types_of(ctx, irc_operands(op)))));
  return irc_expect_types(ctx, op, "what it yields", irc_operands(body->last),
                          payloads_of(ctx, irc_types_of(ctx, irc_results(op))));
}

IrcStatus irc_async_func_verify(IrcContext *ctx, const IrcOp *op) {
  IrcTypes results = irc_signature(op)->results;
  if (!results.count) return irc_op_error(ctx, op, "needs at least one result");
  for (size_t i = 0; i < results.count; i++)
    if (!irc_is_async_value(results.items[i]) && (i || !irc_is_async_token(results.items[i])))
      return irc_op_error(ctx, op, "can return only an !async.token, and after it any number of !async.value");
  return irc_function_verify(ctx, op);
}

IrcStatus irc_async_return_verify(IrcContext *ctx, const IrcOp *op) {
  return irc_expect_types(ctx, op, "the values that it returns", irc_operands(op),
                          payloads_of(ctx, irc_signature(irc_parent(op))->results));
}

IrcStatus irc_async_await_verify(IrcContext *ctx, const IrcOp *op) {
  return irc_expect_types(ctx, op, "its result", irc_results(op),
                          payloads_of(ctx, irc_types_of(ctx, irc_operands(op))));
}

IrcStatus irc_async_coro_suspend_verify(IrcContext *ctx, const IrcOp *op) {
  return op->operand_count == 1 ? IRC_OK : irc_op_error(ctx, op, "can pass no values to its successors");
}
