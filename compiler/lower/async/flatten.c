// Structured control flow as branches, since a coroutine can be resumed only at a block of its function.
// The regions may already have many blocks, from the flattening of the ops inside them.
#include "compiler/lower/async/lowering.h"

IrcBlock *irc_async_split_after(IrcContext *ctx, IrcOp *op) {
  IrcBlock *rest = irc_block_new(ctx, NULL, IRC_NO_TYPES);
  irc_block_move(rest, op->block->region, op->block->next);
  rest->loc = op->loc;
  while (op->next) irc_op_move(op->next, rest, NULL);
  return rest;
}

static bool leaves_region(const IrcOp *op) { return irc_has_trait(op, IRC_TRAIT_YIELDS); }

// Moves the blocks to before `after`, and gives the ops that left the region.
static IrcOps take_blocks(IrcContext *ctx, const IrcRegion *region, IrcBlock *after) {
  IrcOps exits = {0};
  IRC_FOR_BLOCKS(block, region) {
    if (leaves_region(block->last)) IRC_PUSH(&ctx->scratch, &exits, block->last);
    irc_block_move(block, after->region, after);
  }
  return exits;
}

// Gives the block where the region now starts. What it yields goes to `target`.
static IrcBlock *lead_to(IrcContext *ctx, const IrcRegion *region, IrcBlock *target, IrcBlock *after) {
  IrcBlock *entry = region->first ? region->first : target;
  IrcOps exits = take_blocks(ctx, region, after);
  for (size_t i = 0; i < exits.count; i++) {
    IrcBuilder b = irc_builder_before(ctx, exits.items[i]);
    irc_cf_br(&b, target, irc_operands(exits.items[i]));
    irc_op_erase(exits.items[i]);
  }
  return entry;
}

static IrcBuilder new_block_before(const IrcBuilder *b, IrcBlock *after, IrcTypes arguments) {
  IrcBlock *block = irc_block_new(b->ctx, NULL, arguments);
  irc_block_move(block, after->region, after);
  block->loc = b->loc;
  return irc_builder_at(b, block, NULL);
}

static IrcValues prepended(IrcContext *ctx, IrcValue *first, IrcValues rest) {
  IrcValues values = irc_values_copy(ctx, IRC_VALUES(first));
  IRC_PUSH_ALL(&ctx->scratch, &values, rest);
  return values;
}

static void flatten_for(IrcBuilder *b, const IrcOp *op, IrcBlock *after) {
  IrcContext *ctx = b->ctx;
  IrcBuilder test = new_block_before(b, after, irc_types_of(ctx, irc_scf_for_body(op)->first->arguments));
  IrcBuilder latch = new_block_before(b, after, irc_types_of(ctx, after->arguments));
  IrcBlock *body = lead_to(ctx, irc_scf_for_body(op), latch.block, latch.block);
  irc_cf_br(b, test.block, prepended(ctx, irc_scf_for_lower_bound(op), irc_scf_for_init_args(op)));

  IrcValues current = test.block->arguments;
  IrcValue *upper = irc_scf_for_upper_bound(op);
  IrcValue *goes_on =
      irc_arith_cmpi(&test, current.items[0], upper, irc_scf_for_unsigned_cmp(op) ? IRC_CMPI_ULT : IRC_CMPI_SLT);
  irc_cf_cond_br(&test, goes_on, body, current, after, irc_values_from(current, 1));

  // The last step stops at the bound, and so cannot overflow.
  IrcValue *step = irc_arith_minui(&latch, irc_scf_for_step(op), irc_arith_subi(&latch, upper, current.items[0]));
  irc_cf_br(&latch, test.block, prepended(ctx, irc_arith_addi(&latch, current.items[0], step), latch.block->arguments));
}

static void flatten_while(IrcBuilder *b, const IrcOp *op, IrcBlock *after) {
  IrcBlock *before = irc_scf_while_before(op)->first;
  IrcOps conditions = take_blocks(b->ctx, irc_scf_while_before(op), after);
  IrcBlock *body = lead_to(b->ctx, irc_scf_while_after(op), before, after);
  irc_cf_br(b, before, irc_scf_while_inits(op));

  for (size_t i = 0; i < conditions.count; i++) {
    IrcOp *condition = conditions.items[i];
    IrcBuilder end = irc_builder_before(b->ctx, condition);
    IrcValues passed = irc_scf_condition_args(condition);
    irc_cf_cond_br(&end, irc_scf_condition_condition(condition), body, passed, after, passed);
    irc_op_erase(condition);
  }
}

static void flatten_if(IrcBuilder *b, const IrcOp *op, IrcBlock *after) {
  IrcBlock *then = lead_to(b->ctx, irc_scf_if_then_region(op), after, after);
  IrcBlock *otherwise = lead_to(b->ctx, irc_scf_if_else_region(op), after, after);
  irc_cf_cond_br(b, irc_scf_if_condition(op), then, IRC_NO_VALUES, otherwise, IRC_NO_VALUES);
}

static void flatten_index_switch(IrcBuilder *b, const IrcOp *op, IrcBlock *after) {
  enum { DEFAULT_REGION, FIRST_CASE };
  IrcInts cases = irc_scf_index_switch_cases(op);
  IrcBuilder test = *b;
  IrcValue *chosen = irc_convert_int(&test, irc_scf_index_switch_arg(op), irc_i64_type(b->ctx), true);
  for (size_t i = 0; i < cases.count; i++) {
    IrcValue *matches = irc_arith_cmpi(&test, chosen, irc_const_int(&test, chosen->type, cases.items[i]), IRC_CMPI_EQ);
    IrcBlock *body = lead_to(b->ctx, op->regions[FIRST_CASE + i], after, after);
    IrcBuilder next = new_block_before(b, after, IRC_NO_TYPES);
    irc_cf_cond_br(&test, matches, body, IRC_NO_VALUES, next.block, IRC_NO_VALUES);
    test = next;
  }
  irc_cf_br(&test, lead_to(b->ctx, op->regions[DEFAULT_REGION], after, after), IRC_NO_VALUES);
}

static void flatten_scope(IrcBuilder *b, const IrcOp *op, IrcBlock *after) {
  irc_cf_br(b, lead_to(b->ctx, op->regions[0], after, after), IRC_NO_VALUES);
}

// `b` stands before the op, which is the last of its block. The arguments of `after` stand for its results.
static void (*const FLATTENERS[IRC_OP_COUNT])(IrcBuilder *b, const IrcOp *op, IrcBlock *after) = {
    [IRC_OP_SCF_FOR] = flatten_for,
    [IRC_OP_SCF_WHILE] = flatten_while,
    [IRC_OP_SCF_IF] = flatten_if,
    [IRC_OP_SCF_INDEX_SWITCH] = flatten_index_switch,
    [IRC_OP_SCF_EXECUTE_REGION] = flatten_scope,
    [IRC_OP_MEMREF_ALLOCA_SCOPE] = flatten_scope,
};

bool irc_async_can_flatten(const IrcOp *op) { return FLATTENERS[op->id] != NULL; }

void irc_async_flatten(IrcContext *ctx, IrcOp *op) {
  IrcBlock *after = irc_async_split_after(ctx, op);
  for (size_t i = 0; i < op->result_count; i++)
    irc_inherit_name(irc_add_argument(ctx, after, op->results[i]->type), op->results[i]);

  IrcBuilder b = irc_builder_before(ctx, op);
  FLATTENERS[op->id](&b, op, after);
  irc_replace_op(&b, op, after->arguments);
}
