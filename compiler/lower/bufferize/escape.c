// Escape analysis: whether the memref of a bufferization.to_buffer can be followed to its last use, and freed there.
// It is followed through views, branches, loops and calls, and so is any address that is taken from it.
#include "compiler/dialect/linalg/structured.h"
#include "compiler/ir/effects.h"
#include "compiler/ir/flow.h"
#include "compiler/lower/bufferize/order.h"

// What may become of a value, as bits.
enum {
  ESCAPES = 1,   // It is freed, or goes where it cannot be followed.
  RETURNED = 2,  // Its function gives it to the caller.
};

// In IrcBufferizer.escapes, an argument of a function has an `unsigned` of those bits. So has the module, for any
// argument of a call through a pointer.
static unsigned escape_of(const IrcBufferizer *z, const void *key) {
  const unsigned *escape = irc_map_get(&z->escapes, key);
  return escape ? *escape : 0;
}

// Returns whether that added anything.
static bool add_escape(IrcBufferizer *z, const void *key, unsigned more) {
  unsigned known = escape_of(z, key), all = known | more;
  if (all != known) irc_map_put(&z->escapes, key, irc_arena_copy(z->escapes.arena, &all, 1, sizeof all));
  return all != known;
}

typedef struct {
  const IrcBufferizer *z;
  IrcValues found;
  IrcTable seen;
  unsigned escape;
} Search;

static void follow(Search *search, IrcValue *value) {
  // A comparison of addresses reaches no memory.
  if (irc_is_i1(value->type) || irc_is_tensor(value->type) || irc_map_get(&search->seen, value)) return;
  irc_map_put(&search->seen, value, value);
  IRC_PUSH(search->seen.arena, &search->found, value);
}

static void follow_all(Search *search, IrcValues values) {
  for (size_t i = 0; i < values.count; i++) follow(search, values.items[i]);
}

static void follow_call(Search *search, const IrcOp *call, size_t operand) {
  const IrcOp *callee = irc_has_trait(call, IRC_TRAIT_CALL) ? irc_callee(search->z->ctx, call) : NULL;
  const IrcBlock *entry = callee ? irc_entry_block(callee) : NULL;

  // A host must not keep a memref that it borrows, though it might give it back. A bare address it may be freeing.
  unsigned escape = irc_is_memref(call->operands[operand]->type) ? RETURNED : ESCAPES;
  if (entry && operand < entry->arguments.count) escape = escape_of(search->z, entry->arguments.items[operand]);
  if (!callee) escape |= escape_of(search->z, search->z->module);

  search->escape |= escape & ESCAPES;
  for (size_t i = 0; escape & RETURNED && i < call->result_count; i++)
    if (entry || irc_is_memref(call->results[i]->type)) follow(search, call->results[i]);
}

static void follow_use(Search *search, const IrcOp *user, size_t operand) {
  bool is_freed = user->def->effects.frees >> irc_min(irc_segment_of(user, operand), IRC_MAX_SLOTS) & 1;
  if (is_freed) {
    search->escape |= ESCAPES;
    return;
  }

  if (irc_has_trait(user, IRC_TRAIT_VIEW) && operand == IRC_VIEWED_OPERAND) {
    follow(search, irc_result(user));
  } else if (irc_accesses_operand(user, operand) || irc_has_trait(user, IRC_TRAIT_INSPECTS) ||
             irc_own_effects(user) == IRC_DOES_IO) {
    return;
  } else if (irc_has_trait(user, IRC_TRAIT_RETURNS)) {
    search->escape |= RETURNED;
  } else if (irc_has_trait(user, IRC_TRAIT_CALL) || user->id == IRC_OP_FUNC_CALL_INDIRECT) {
    follow_call(search, user, operand);
  } else if (irc_segment_is_source(user, irc_segment_of(user, operand))) {
    IrcValues targets = {0};
    irc_collect_targets(search->seen.arena, user, operand, &targets);
    follow_all(search, targets);
  } else if (irc_has_trait(user, IRC_TRAIT_PURE) && !irc_has_trait(user, IRC_TRAIT_TERMINATOR) &&
             !irc_any_is_tensor(irc_results(user))) {
    follow_all(search, irc_results(user));
  } else {
    search->escape |= ESCAPES;
  }
}

// Stops early once the value escapes.
static Search search_from(const IrcBufferizer *z, IrcValue *value) {
  Search search = {z, .seen = {.arena = &z->ctx->scratch}};
  follow(&search, value);
  for (size_t i = 0; i < search.found.count && !(search.escape & ESCAPES); i++)
    IRC_FOR_USES(use, search.found.items[i]) follow_use(&search, use->user, irc_use_index(use));
  return search;
}

// Returns whether anything new was learnt.
static bool update_escapes(IrcBufferizer *z, const IrcCallNode *node) {
  const IrcBlock *entry = irc_entry_block(node->function);
  bool has_changed = false;
  for (size_t i = 0; entry && i < entry->arguments.count; i++) {
    IrcValue *argument = entry->arguments.items[i];
    IrcArenaMark mark = irc_arena_mark(&z->ctx->scratch);
    unsigned escape = irc_is_float(argument->type) ? 0 : search_from(z, argument).escape;
    irc_arena_release(&z->ctx->scratch, mark);

    has_changed |= add_escape(z, argument, escape);
    if (node->is_referenced && irc_is_memref(argument->type)) has_changed |= add_escape(z, z->module, escape);
  }
  return has_changed;
}

// Callees come first, so only a recursion needs more than the round that finds all, and the one that finds nothing.
void irc_find_escapes(IrcBufferizer *z, IrcArena *arena) {
  if (!irc_may_have_op(z->ctx, IRC_OP_BUFFERIZATION_TO_BUFFER)) return;
  IrcCallGraph graph = irc_call_graph(z->ctx, arena, z->module);
  for (bool has_changed = true; has_changed;) {
    has_changed = false;
    for (size_t i = 0; i < graph.nodes.count; i++) has_changed |= update_escapes(z, graph.nodes.items[i]);
  }
}

// Whether each use of `value` comes after the latest run of `to_buffer`, and before its region ends.
static bool stays_in_scope(const IrcValue *value, const IrcOp *to_buffer) {
  const IrcBlock *def_block = to_buffer->block, *block = irc_value_block(value);
  if (block->region == def_block->region) return !value->is_argument || (!def_block->previous && block->previous);
  return irc_ancestor_in(def_block->region, block->region->op);
}

bool irc_collect_borrowers(const IrcBufferizer *z, const IrcOp *to_buffer, IrcBorrowers *borrowers) {
  Search search = search_from(z, irc_result(to_buffer));
  if (search.escape) return false;

  // A view comes after its source among those found.
  IrcTable is_view = {.arena = &z->ctx->scratch};
  *borrowers = (IrcBorrowers){.all = search.found};
  for (size_t i = 0; i < search.found.count; i++) {
    IrcValue *value = search.found.items[i];
    const IrcOp *definition = irc_defining_op(value);
    if (!stays_in_scope(value, to_buffer)) return false;

    if (definition == to_buffer || (definition && irc_has_trait(definition, IRC_TRAIT_VIEW) &&
                                    irc_is_memref(value->type) && irc_map_get(&is_view, irc_viewed(definition)))) {
      irc_map_put(&is_view, value, value);
      IRC_PUSH(&z->ctx->scratch, &borrowers->views, value);
      continue;
    }

    // A tensor keeps alive only the one buffer that it is known to be in.
    IRC_FOR_USES(use, value) {
      if (use->user->id == IRC_OP_BUFFERIZATION_TO_TENSOR) return false;
    }
  }
  return true;
}
