// Cuts a long run of calls, as a deep network is, into functions of their own. A C compiler takes more than linear time
// in the length of a function, and next to so many calls a few more cost nothing.
#include "compiler/dialect/func_ops.h"
#include "compiler/dialect/low/low.h"
#include "compiler/ir/effects.h"
#include "compiler/ir/symbol.h"
#include "compiler/transform/passes.h"

enum {
  LONG_BLOCK = 256,  // In calls, as are these.
  LONGEST_PART = 64,
  SHORTEST_PART = 16,
  LONGEST_RECOMPUTED = 4,  // In ops.
};

// The ops from `first` up to but not including `end`.
typedef struct {
  IrcOp *first, *end;
  IrcValues inputs, outputs;
  IrcOps recomputed;  // They stay in the caller, and may use the outputs.
  IrcTable copies;    // From what it reads outside to what it reads instead.
} Part;

static bool is_call(const IrcOp *op) { return op->id == IRC_OP_FUNC_CALL || op->id == IRC_OP_LOW_CALL; }

static bool are_plain(IrcValues values) {
  for (size_t i = 0; i < values.count; i++)
    if (!irc_is_low_ptr(values.items[i]->type) && !irc_is_number(values.items[i]->type)) return false;
  return true;
}

// Whether it means the same in another function. What may depend on its own frame does not, as setjmp and a local
// array do.
static bool can_move(IrcContext *ctx, const IrcOp *op) {
  if (!are_plain(irc_operands(op)) || !are_plain(irc_results(op)) || irc_has_trait(op, IRC_TRAIT_TERMINATOR))
    return false;
  if (op->id == IRC_OP_FUNC_CALL) return irc_callee(ctx, op)->regions[0]->first && !op->discardable;
  if (op->id == IRC_OP_LOW_CALL || op->id == IRC_OP_LOW_LOAD || op->id == IRC_OP_LOW_STORE) return true;
  return irc_has_trait(op, IRC_TRAIT_PURE) && !op->region_count;
}

static bool is_constant_offset(const IrcOp *op) {
  if (!op || (op->id != IRC_OP_LOW_ELEMENT && op->id != IRC_OP_LOW_CAST) || !irc_is_low_ptr(op->operands[0]->type))
    return false;
  for (size_t i = 1; i < op->operand_count; i++)
    if (!irc_constant_of(op->operands[i])) return false;
  return true;
}

// Whether each part computes it again, which is less code than passing it around. A buffer's place in the workspace is
// such a value, and a long model has thousands.
static bool is_recomputed(const IrcOp *op) {
  if (!op) return false;
  if (!op->operand_count) return irc_has_trait(op, IRC_TRAIT_PURE) && op->result_count == 1 && !op->region_count;

  size_t length = 0;
  for (; is_constant_offset(op) && length <= LONGEST_RECOMPUTED; length++) op = irc_defining_op(op->operands[0]);
  return length && length <= LONGEST_RECOMPUTED;
}

// What stands in the part's body for a value of the caller.
static IrcValue *import(IrcBuilder *b, Part *part, IrcValue *outer) {
  IrcValue *inner = irc_value_block(outer) == b->block ? outer : irc_map_get(&part->copies, outer);
  if (inner) return inner;

  const IrcOp *op = irc_defining_op(outer);
  if (is_recomputed(op)) {
    for (size_t i = 0; i < op->operand_count; i++) import(b, part, op->operands[i]);
    inner = irc_result(irc_clone_op(b, op, &part->copies));
  } else {
    inner = irc_add_argument(b->ctx, b->block, outer->type);
    IRC_PUSH(&b->ctx->scratch, &part->inputs, outer);
  }
  irc_inherit_name(inner, outer);
  irc_map_put(&part->copies, outer, inner);
  return inner;
}

// Moves the part's ops to `body`, and makes its inputs that block's arguments.
static void move_ops(IrcContext *ctx, Part *part, IrcBlock *body) {
  IrcBuilder b = irc_builder_before(ctx, part->first);
  b = irc_builder_at(&b, body, NULL);
  for (IrcOp *op = part->first, *next; op != part->end; op = next) {
    next = op->next;
    if (op->id == IRC_OP_LOW_LOCAL) continue;
    if (is_recomputed(op)) {
      IRC_PUSH(&ctx->scratch, &part->recomputed, op);
      continue;
    }

    for (size_t i = 0; i < op->operand_count; i++) irc_set_operand(op, i, import(&b, part, op->operands[i]));
    irc_op_move(op, body, NULL);
  }
}

static bool is_used_outside(const IrcValue *value) {
  IRC_FOR_USES(use, value) {
    if (use->user->block != irc_value_block(value)) return true;
  }
  return false;
}

static void replace_uses_outside(IrcValue *value, IrcValue *replacement) {
  for (IrcUse *use = value->first_use, *next; use; use = next) {
    next = use->next;
    if (use->user->block != irc_value_block(value)) irc_set_operand(use->user, irc_use_index(use), replacement);
  }
  irc_inherit_name(replacement, value);
}

static void outline(IrcContext *ctx, IrcOp *caller, IrcOp *first, IrcOp *end) {
  Part part = {first, end, .copies = {.arena = &ctx->scratch}};
  IrcBlock *body = irc_block_new(ctx, irc_region_new(ctx), IRC_NO_TYPES);
  move_ops(ctx, &part, body);
  IRC_FOR_OPS(op, body) {
    for (size_t i = 0; i < op->result_count; i++)
      if (is_used_outside(op->results[i])) IRC_PUSH(&ctx->scratch, &part.outputs, op->results[i]);
  }

  IrcBuilder at = irc_builder_before(ctx, end), b = irc_builder_at(&at, caller->block, caller);
  IrcTypes results = irc_types_of(ctx, part.outputs);
  IrcOp *function = irc_func_func(&b, irc_fresh_symbol_name(ctx, irc_parent(caller), irc_str("part")),
                                  irc_function_type(ctx, irc_types_of(ctx, part.inputs), results));
  irc_region_take_blocks(function->regions[0], body->region);
  irc_symbol_make_private(ctx, function);
  irc_func_func_set_no_inline(ctx, function, true);
  b = irc_builder_at(&at, body, NULL);
  irc_func_return(&b, part.outputs);

  IrcOp *call = irc_func_call(&at, part.inputs, irc_symbol_attr(ctx, irc_symbol_name(function)), results);
  for (size_t i = 0; i < part.outputs.count; i++) replace_uses_outside(part.outputs.items[i], call->results[i]);
  for (size_t i = 0; i < part.recomputed.count; i++) irc_op_move(part.recomputed.items[i], end->block, end);
}

static bool is_long(const IrcBlock *block) {
  size_t calls = 0;
  for (const IrcOp *op = block->first; op && calls < LONG_BLOCK; op = op->next) calls += is_call(op);
  return calls == LONG_BLOCK;
}

// Local arrays and what is recomputed stay behind, and so end no part.
static void cut_block(IrcContext *ctx, IrcOp *function, IrcBlock *block) {
  IrcOp *first = block->first;
  size_t calls = 0;
  IRC_FOR_OPS(op, block) {
    bool is_member = is_recomputed(op) || op->id == IRC_OP_LOW_LOCAL || can_move(ctx, op);
    if (!is_member || calls == LONGEST_PART) {
      IrcArenaMark mark = irc_arena_mark(&ctx->scratch);
      if (calls >= SHORTEST_PART) outline(ctx, function, first, op);
      irc_arena_release(&ctx->scratch, mark);
      first = is_member ? op : op->next;
      calls = 0;
    }
    calls += is_member && is_call(op);
  }
}

IrcStatus irc_cut_functions(IrcContext *ctx, IrcOp *module) {
  IRC_FOR_OPS(function, module->regions[0]->first) {
    if (function->id != IRC_OP_FUNC_FUNC) continue;
    IRC_FOR_BLOCKS(block, function->regions[0]) {
      if (is_long(block)) cut_block(ctx, function, block);
    }
  }
  return IRC_OK;
}
