// Replaces a load by the value that was last stored to, or loaded from, the same element.
#include "compiler/analysis/alias.h"
#include "compiler/analysis/conflict.h"
#include "compiler/transform/passes.h"

// The latest accesses whose elements are unchanged since. Few are kept, so that the pass is linear.
typedef struct {
  const IrcOp *accesses[16];
  size_t count;
} Known;

static void forget_what_op_writes(Known *known, const IrcOp *op) {
  if (!(irc_own_effects(op) & IRC_WRITES)) return;
  size_t kept = 0;
  for (size_t i = 0; i < known->count; i++)
    if (!irc_may_write_element(op, known->accesses[i])) known->accesses[kept++] = known->accesses[i];
  known->count = kept;
}

static void forget_what_regions_write(Known *known, const IrcOp *op) {
  for (const IrcOp *inner = op; known->count && (inner = irc_walk_next(op, inner));)
    forget_what_op_writes(known, inner);
}

static void remember(Known *known, const IrcOp *access) {
  if (known->count == IRC_COUNT(known->accesses))
    memmove(known->accesses, known->accesses + 1, --known->count * sizeof *known->accesses);
  known->accesses[known->count++] = access;
}

static IrcValue *known_value(const Known *known, const IrcOp *load) {
  for (size_t i = 0; i < known->count; i++) {
    const IrcOp *access = known->accesses[i];
    if (irc_same_element(access, load)) return access->result_count ? irc_result(access) : irc_access(access).stored;
  }
  return NULL;
}

static void visit_block(IrcContext *ctx, const IrcBlock *block, Known known) {
  IRC_FOR_OPS(op, block) {
    forget_what_op_writes(&known, op);
    if (op->region_count) {
      Known on_entry = known;
      forget_what_regions_write(&known, op);
      IRC_FOR_INNER_BLOCKS(inner, op)
        visit_block(ctx, inner, inner->previous || irc_has_trait(op, IRC_TRAIT_LOOP) ? known : on_entry);
    }
    if (!irc_has_trait(op, IRC_TRAIT_ACCESS)) continue;
    IrcValue *value = op->result_count ? known_value(&known, op) : NULL;
    if (value) irc_replace_op(&(IrcBuilder){.ctx = ctx}, op, IRC_VALUES(value));
    else remember(&known, op);
  }
}

static void forward_in_function(IrcContext *ctx, IrcArena *arena, IrcOp *function) {
  (void)arena;
  IRC_FOR_INNER_BLOCKS(block, function) visit_block(ctx, block, (Known){0});
}

IrcStatus irc_forward_stores(IrcContext *ctx, IrcOp *module) {
  return irc_may_have_trait(ctx, IRC_TRAIT_ACCESS) ? irc_run_on_functions(ctx, module, forward_in_function) : IRC_OK;
}
