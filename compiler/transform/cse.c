// Replaces a pure op by an equal one that dominates it.
//
// Equal ops share their operands. So where an operand has few uses, as most have, the candidates are just its users,
// which lie nearby in memory. Only the other ops go in a hash table, which in a long function misses the cache.
#include "compiler/ir/cfg.h"
#include "compiler/transform/passes.h"

enum { MOST_SCANNED_USES = 4 };

// A pure op that dominates the one being visited. It is in the table, or has an operand with few uses.
typedef struct {
  IrcOp *op;
  bool is_in_table;
} Available;

typedef struct {
  IrcContext *ctx;
  IRC_LIST(Available) available;  // Outermost first. An op's `note` is its position here.
  IrcTable table;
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

// Null if the op is not available. Its note may then be anything.
static Available *entry_of(const Scope *scope, const IrcOp *op) {
  if (op->note >= scope->available.count) return NULL;

  Available *entry = &scope->available.items[op->note];
  return entry->op == op ? entry : NULL;
}

static void add_to_table(Scope *scope, Available *entry) {
  irc_table_add(&scope->table, hash_op(entry->op), entry->op);
  entry->is_in_table = true;
}

static void forget_since(Scope *scope, size_t count) {
  while (scope->available.count > count) {
    Available entry = IRC_POP(&scope->available);
    if (entry.is_in_table)
      irc_table_remove(&scope->table, irc_table_find(&scope->table, hash_op(entry.op), is_identical, entry.op));
  }
}

static bool has_few_uses(const IrcValue *value) {
  size_t count = 0;
  IRC_FOR_USES(use, value) {
    if (++count > MOST_SCANNED_USES) return false;
  }
  return true;
}

static const IrcValue *operand_with_few_uses(const IrcOp *op) {
  for (size_t i = 0; i < op->operand_count; i++)
    if (has_few_uses(op->operands[i])) return op->operands[i];
  return NULL;
}

static const IrcOp *find_among_users(const Scope *scope, const IrcOp *op, const IrcValue *operand) {
  IRC_FOR_USES(use, operand) {
    const IrcOp *user = use->user;
    if (user != op && user->id == op->id && entry_of(scope, user) && computes_the_same(user, op)) return user;
  }
  return NULL;
}

static const IrcOp *find_in_table(const Scope *scope, const IrcOp *op) {
  const IrcTableSlot *slot = irc_table_find(&scope->table, hash_op(op), computes_the_same, op);
  return slot ? slot->value : NULL;
}

// The value is about to gain uses, after which its users may no longer be found through it.
static void move_users_to_table(Scope *scope, const IrcValue *value) {
  if (!has_few_uses(value)) return;

  IRC_FOR_USES(use, value) {
    Available *entry = entry_of(scope, use->user);
    if (entry && !entry->is_in_table) add_to_table(scope, entry);
  }
}

static void visit_pure_op(Scope *scope, IrcOp *op) {
  const IrcValue *operand = operand_with_few_uses(op);
  const IrcOp *earlier = operand ? find_among_users(scope, op, operand) : find_in_table(scope, op);
  if (earlier) {
    for (size_t i = 0; i < earlier->result_count; i++) move_users_to_table(scope, earlier->results[i]);
    irc_replace_op(&(IrcBuilder){.ctx = scope->ctx}, op, irc_results(earlier));
    return;
  }

  op->note = (uint32_t)scope->available.count;
  IRC_PUSH(scope->table.arena, &scope->available, (Available){.op = op});
  if (!operand) add_to_table(scope, &IRC_LAST(scope->available));
}

static void visit_region(Scope *scope, const IrcRegion *region);

static void visit_block(Scope *scope, const IrcBlock *block) {
  IRC_FOR_OPS(op, block) {
    for (size_t i = 0; i < op->region_count; i++) {
      size_t before = scope->available.count;
      visit_region(scope, op->regions[i]);
      forget_since(scope, before);
    }
    if (irc_has_trait(op, IRC_TRAIT_PURE) && op->result_count && !op->region_count) visit_pure_op(scope, op);
  }
}

static void visit_region(Scope *scope, const IrcRegion *region) {
  if (irc_has_one_block(region)) {
    visit_block(scope, region->first);
    return;
  }

  // In preorder of the dominator tree, each block starts with what its dominator left.
  IrcCfg cfg = irc_cfg(&scope->ctx->scratch, region);
  size_t *available_after = IRC_NEW_ARRAY(&scope->ctx->scratch, size_t, cfg.count);
  for (size_t i = 0; i < cfg.count; i++) {
    const IrcCfgNode *node = cfg.by_dominance[i];
    if (i) forget_since(scope, available_after[node->dominator->enter]);
    visit_block(scope, node->block);
    available_after[i] = scope->available.count;
  }
}

static void cse_function(IrcContext *ctx, IrcArena *arena, IrcOp *function) {
  visit_region(&(Scope){.ctx = ctx, .table = {.arena = arena}}, function->regions[0]);
}

IrcStatus irc_cse(IrcContext *ctx, IrcOp *module) { return irc_run_on_functions(ctx, module, cse_function); }
