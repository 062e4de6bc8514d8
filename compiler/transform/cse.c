// Replaces a pure op by an equal one that dominates it.
#include "compiler/ir/cfg.h"
#include "compiler/transform/passes.h"

typedef struct {
  IrcContext *ctx;
  IrcTable available;
  IrcOps added;  // The ops in `available`, in the order in which they will leave it.
} Scope;

static uint64_t hash_op(const IrcOp *op) {
  uint64_t hash = op->id, operands = 0;
  for (size_t i = 0; i < op->def->attr_count; i++) hash = irc_hash_pointer(hash, op->attrs[i]);
  for (size_t i = 0; i < op->operand_count; i++)
    operands += irc_hash_pointer(irc_has_trait(op, IRC_TRAIT_COMMUTATIVE) ? 0 : i, op->operands[i]);
  return irc_hash_pointer(irc_hash_mix(hash, operands), irc_result(op)->type);
}

static bool same_pointers(const void *a, const void *b, size_t count) {
  return !count || memcmp(a, b, count * sizeof(void *)) == 0;
}

static bool computes_the_same(const void *first, const void *second) {
  const IrcOp *a = first, *b = second;
  if (a->def != b->def || a->operand_count != b->operand_count || a->result_count != b->result_count ||
      a->discardable != b->discardable || !same_pointers(a->attrs, b->attrs, a->def->attr_count))
    return false;
  for (size_t i = 0; i < a->result_count; i++)
    if (a->results[i]->type != b->results[i]->type) return false;
  for (size_t i = 0; i < a->def->operand_count; i++)
    if (irc_segment_start(a, i) != irc_segment_start(b, i)) return false;
  return same_pointers(a->operands, b->operands, a->operand_count) ||
         (irc_has_trait(a, IRC_TRAIT_COMMUTATIVE) && a->operands[0] == b->operands[1] &&
          a->operands[1] == b->operands[0]);
}

static bool is_identical(const void *a, const void *b) { return a == b; }

static void forget_since(Scope *scope, size_t count) {
  while (scope->added.count > count) {
    const IrcOp *op = IRC_POP(&scope->added);
    irc_table_remove(&scope->available, irc_table_find(&scope->available, hash_op(op), is_identical, op));
  }
}

static void visit_region(Scope *scope, const IrcRegion *region);

static void visit_block(Scope *scope, const IrcBlock *block) {
  IRC_FOR_OPS(op, block) {
    for (size_t i = 0; i < op->region_count; i++) {
      size_t before = scope->added.count;
      visit_region(scope, op->regions[i]);
      forget_since(scope, before);
    }
    if (!irc_has_trait(op, IRC_TRAIT_PURE) || !op->result_count || op->region_count) continue;
    uint64_t hash = hash_op(op);
    const IrcTableSlot *earlier = irc_table_find(&scope->available, hash, computes_the_same, op);
    if (earlier) {
      irc_replace_op(&(IrcBuilder){.ctx = scope->ctx}, op, irc_results(earlier->value));
    } else {
      irc_table_add(&scope->available, hash, op);
      IRC_PUSH(scope->available.arena, &scope->added, op);
    }
  }
}

static void visit_region(Scope *scope, const IrcRegion *region) {
  if (irc_has_one_block(region)) {
    visit_block(scope, region->first);
    return;
  }
  IrcCfg cfg = irc_cfg(&scope->ctx->scratch, region);
  size_t *available_after = IRC_NEW_ARRAY(&scope->ctx->scratch, size_t, cfg.count);
  for (size_t i = 0; i < cfg.count; i++) {
    const IrcCfgNode *node = cfg.by_dominance[i];
    if (i) forget_since(scope, available_after[node->dominator->enter]);
    visit_block(scope, node->block);
    available_after[i] = scope->added.count;
  }
}

static void cse_function(IrcContext *ctx, IrcArena *arena, IrcOp *function) {
  visit_region(&(Scope){.ctx = ctx, .available = {.arena = arena}}, function->regions[0]);
}

IrcStatus irc_cse(IrcContext *ctx, IrcOp *module) { return irc_run_on_functions(ctx, module, cse_function); }
