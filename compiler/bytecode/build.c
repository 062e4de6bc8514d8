// Assembles the ops of a file, each after those in its regions.
#include "compiler/bytecode/vhlo.h"

static void build_block(IrcReader *r, const IrcFileBlock *block, const IrcFileOp *parent);

static IrcValues operands_of(IrcContext *ctx, const IrcFileOp *op) {
  IrcValues operands = {0};
  for (size_t i = 0; i < op->operands.count; i++) {
    IrcFileValue *operand = op->operands.items[i];
    if (!operand->value) operand->value = irc_value_new(ctx, operand->type);
    IRC_PUSH(&ctx->scratch, &operands, operand->value);
  }
  return operands;
}

static void define(IrcFileValue *result, IrcValue *value) {
  if (result->value) irc_replace_uses(result->value, value);
  result->value = value;
}

// Null if it has none.
static const IrcAttr *dictionary_of(IrcReader *r, const IrcFileOp *op, IrcAttrs entries) {
  if (!entries.count) return NULL;

  const IrcAttr *dictionary = irc_dictionary_attr(r->ctx, entries);
  for (size_t i = 2; i < dictionary->items.count; i += 2)
    if (dictionary->items.items[i] == dictionary->items.items[i - 2])
      irc_reader_error(r, op->loc, "attribute '%s' is given twice", dictionary->items.items[i]->bytes.data);
  return dictionary;
}

// Ops of other dialects are joined to those of VHLO by casts, between types that are now the same.
static bool is_idle_cast(const IrcReader *r, const IrcFileOp *op) {
  if (!r->has_vhlo || !irc_str_is(op->name->name, "builtin.unrealized_conversion_cast")) return false;
  if (op->operands.count != 1 || op->results.count != 1) return false;

  const IrcFileValue *source = op->operands.items[0];
  return source->value && source->value->owner.op && source->type == op->results.items[0].type;
}

static void assemble(IrcReader *r, const IrcFileOp *op, const IrcFileOp *parent, IrcBlock *block) {
  IrcContext *ctx = r->ctx;
  IrcOpParts parts = {op->name->name, op->loc, .operands = operands_of(ctx, op)};
  parts.successors = (IrcBlocks){op->successors.items, op->successors.count, 0};
  for (size_t i = 0; i < op->regions.count; i++) IRC_PUSH(&ctx->scratch, &parts.regions, op->regions.items[i].region);
  for (size_t i = 0; i < op->results.count; i++)
    IRC_PUSH(&ctx->scratch, &parts.result_types, op->results.items[i].type);

  IrcAttrs entries = op->attrs ? op->attrs->items : (IrcAttrs){0};
  entries.capacity = 0;
  for (size_t i = 0; i < entries.count; i += 2) irc_spend(r, op->loc, 1 + entries.items[i]->bytes.length / 8);
  if (irc_is_vhlo(op)) parts.name = irc_convert_vhlo(r, op, parent, &entries);
  else if (op->properties) irc_read_properties(r, op, &entries);
  parts.attrs = dictionary_of(r, op, entries);

  IrcOp *made = irc_assemble(&r->parser.assembler, &parts, block, NULL);
  if (made->result_count < op->results.count)
    irc_reader_error(r, op->loc, "'%s' op has too many results", made->def->name);
  for (size_t i = 0; i < op->results.count; i++) define(&op->results.items[i], made->results[i]);
}

// Before its regions, so that the error is about the outermost op of a dialect that irc lacks.
static void require_known(IrcReader *r, const IrcFileOp *op) {
  IrcOpDraft draft = {.loc = op->loc};
  if (!irc_is_vhlo(op) && !irc_draft_find(&r->parser.assembler, &draft, op->name->name))
    irc_draft_unknown(&r->parser.assembler, &draft, op->name->name);
}

static void build_op(IrcReader *r, const IrcFileOp *op, const IrcFileOp *parent, IrcBlock *block) {
  if (is_idle_cast(r, op)) {
    define(op->results.items, op->operands.items[0]->value);
    return;
  }

  if (op->regions.count) require_known(r, op);
  for (size_t i = 0; i < op->regions.count; i++)
    for (size_t j = 0; j < op->regions.items[i].blocks.count; j++)
      build_block(r, &op->regions.items[i].blocks.items[j], op);

  IrcArenaMark mark = irc_arena_mark(&r->ctx->scratch);
  assemble(r, op, parent, block);
  irc_arena_release(&r->ctx->scratch, mark);
}

static void build_block(IrcReader *r, const IrcFileBlock *block, const IrcFileOp *parent) {
  for (size_t i = 0; i < block->ops.count; i++) build_op(r, &block->ops.items[i], parent, block->block);
}

void irc_build_tree(IrcReader *r, const IrcFileBlock *top) { build_block(r, top, NULL); }
