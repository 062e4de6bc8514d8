#include "compiler/ir/builder.h"

IrcBuilder irc_builder_before(IrcContext *ctx, IrcOp *op) { return (IrcBuilder){ctx, op->block, op, op->loc, NULL}; }
IrcBuilder irc_builder_after(IrcContext *ctx, IrcOp *op) {
  return (IrcBuilder){ctx, op->block, op->next, op->loc, NULL};
}

IrcBuilder irc_builder_at(const IrcBuilder *b, IrcBlock *block, IrcOp *before) {
  return (IrcBuilder){b->ctx, block, before, b->loc, b->worklist};
}

const IrcType *irc_implied_type(IrcContext *ctx, const IrcGroupDef *group, const IrcType *source) {
  if (group->rule->build) return group->rule->build(ctx);
  return group->rule->derive && source ? group->rule->derive(ctx, source) : NULL;
}

static IrcTypes infer_results(IrcContext *ctx, const IrcOpSpec *spec) {
  IrcTypes types = {0};
  for (size_t i = 0; i < spec->def->result_count; i++) {
    const IrcGroupDef *group = &spec->def->results[i];
    const IrcType *source = NULL;
    if (group->arity != IRC_ONE) continue;
    if (group->source.kind == IRC_SLOT_OPERAND) source = spec->segments[group->source.index].items[0]->type;
    if (group->source.kind == IRC_SLOT_ATTR) source = spec->attrs[group->source.index]->type;
    IRC_PUSH(&ctx->scratch, &types, irc_implied_type(ctx, group, source));
  }
  return types;
}

IrcOp *irc_build(IrcBuilder *b, IrcOpSpec spec) {
  spec.loc = b->loc;
  if (!spec.result_types.count) spec.result_types = infer_results(b->ctx, &spec);
  IrcOp *op = irc_op_new(b->ctx, &spec);
  irc_op_move(op, b->block, b->before);
  irc_enqueue(b, op);
  return op;
}

IrcValue *irc_build_simple(IrcBuilder *b, const IrcOpDef *def, IrcValues operands, const IrcType *result_type) {
  IrcValues segments[IRC_MAX_SLOTS];
  for (size_t i = 0; i < operands.count; i++) segments[i] = irc_values_slice(operands, i, 1);
  IrcTypes types = {&result_type, result_type != NULL, 0};
  return irc_result(irc_build(b, (IrcOpSpec){.def = def, .segments = segments, .result_types = types}));
}

IrcValue *irc_constant(IrcBuilder *b, const IrcAttr *value, const IrcType *type) {
  IrcTypeConstantHook *own = irc_type_hooks(type)->constant;
  return (own ? own : b->ctx->registry->default_constant)(b, value, type);
}

void irc_enqueue(const IrcBuilder *b, IrcOp *op) {
  if (!b->worklist || !op || op->is_queued) return;
  op->is_queued = true;
  IRC_PUSH(b->worklist->arena, &b->worklist->ops, op);
}

void irc_replace_value(const IrcBuilder *b, IrcValue *from, IrcValue *to) {
  if (b->worklist)
    IRC_FOR_USES(use, from) irc_enqueue(b, use->user);
  irc_inherit_name(to, from);
  irc_replace_uses(from, to);
}

static void enqueue_definitions(const IrcBuilder *b, const IrcOp *op) {
  for (size_t i = 0; i < op->operand_count; i++) irc_enqueue(b, irc_defining_op(op->operands[i]));
}

void irc_erase_op(IrcBuilder *b, IrcOp *op) {
  if (b->before == op) b->before = op->next;
  if (b->worklist) {
    enqueue_definitions(b, op);
    IRC_WALK(inner, op) enqueue_definitions(b, inner);
  }
  irc_op_erase(op);
}

void irc_replace_op(IrcBuilder *b, IrcOp *op, IrcValues results) {
  for (size_t i = 0; i < op->result_count; i++) irc_replace_value(b, op->results[i], results.items[i]);
  irc_erase_op(b, op);
}

IrcValues irc_inline_block(IrcBuilder *b, IrcBlock *block, IrcValues arguments) {
  for (size_t i = 0; i < arguments.count; i++) irc_replace_value(b, block->arguments.items[i], arguments.items[i]);
  while (block->first != block->last) {
    irc_enqueue(b, block->first);
    irc_op_move(block->first, b->block, b->before);
  }
  return irc_values_copy(b->ctx, irc_operands(block->last));
}

bool irc_match_int(const IrcValue *value, int64_t *result) {
  const IrcAttr *constant = irc_constant_of(value);
  if (!irc_attr_is(constant, IRC_ATTR_INTEGER)) return false;

  IrcInt bits = irc_attr_bits(constant);
  if (bits.width > 64 && irc_int_length(bits) > 63) return false;
  *result = irc_int_signed(bits);

  // An index must mean the same at both widths.
  return !irc_is_index(value->type) || *result == (int32_t)*result;
}

bool irc_is_int_constant(const IrcValue *value, int64_t expected) {
  int64_t actual;
  return irc_match_int(value, &actual) && actual == expected;
}
