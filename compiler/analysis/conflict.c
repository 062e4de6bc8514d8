#include "compiler/analysis/conflict.h"

#include "compiler/analysis/alias.h"
#include "compiler/dialect/linalg/structured.h"

// Footprints are compared in pairs. An op with a larger one is taken to touch anything.
enum { MOST_TOUCHES = 96 };

typedef struct {
  const IrcOp *op;
  const IrcValue *buffer;
  bool is_write;  // Freeing counts.
} Touch;

// What an op does, with the ops inside it.
typedef struct {
  Touch touches[MOST_TOUCHES];
  size_t count;
  bool is_barrier;
  bool may_trap;
} Footprint;

static bool is_atomic(const IrcOp *op) {
  const IrcEffects *declared = &op->def->effects;
  return declared->reads & declared->writes && !irc_has_trait(op, IRC_TRAIT_ON_TENSORS);
}

bool irc_is_barrier(const IrcOp *op) {
  return irc_own_effects(op) & (IRC_DOES_IO | IRC_UNKNOWN_MEMORY) || irc_has_trait(op, IRC_TRAIT_MAY_RAISE) ||
         is_atomic(op);
}

// A linalg op may also take tensors and scalars in the groups that its effects name.
static bool is_memory(const IrcOp *op, const IrcValue *operand) {
  return irc_has_trait(op, IRC_TRAIT_ON_TENSORS) ? irc_is_memref(operand->type) : !irc_is_tensor(operand->type);
}

static bool writes_operand(const IrcOp *op, size_t operand) {
  const IrcEffects *declared = &op->def->effects;
  return irc_accesses_operand(op, operand) && (declared->writes | declared->frees) >> irc_segment_of(op, operand) & 1;
}

static void add_own_effects(Footprint *footprint, const IrcOp *op) {
  footprint->is_barrier = footprint->is_barrier || irc_is_barrier(op);
  footprint->may_trap = footprint->may_trap || irc_has_trait(op, IRC_TRAIT_MAY_TRAP);

  for (size_t i = 0; i < op->operand_count && !footprint->is_barrier; i++) {
    if (!irc_accesses_operand(op, i) || !is_memory(op, op->operands[i])) continue;
    if (footprint->count == MOST_TOUCHES) footprint->is_barrier = true;
    else footprint->touches[footprint->count++] = (Touch){op, op->operands[i], writes_operand(op, i)};
  }
}

static void find_footprint(Footprint *footprint, const IrcOp *op) {
  footprint->count = 0;
  footprint->is_barrier = footprint->may_trap = false;
  for (const IrcOp *inner = op; inner && !footprint->is_barrier; inner = irc_walk_next(op, inner))
    add_own_effects(footprint, inner);
}

static bool is_stopped_by_barrier(const Footprint *footprint) {
  return footprint->count || footprint->is_barrier || footprint->may_trap;
}

// Whether `op` is a generic that has `output` as an output, and promises that nothing else of its own overlaps that.
static bool keeps_apart(const IrcOp *op, const IrcValue *output, const IrcValue *other) {
  return op->id == IRC_OP_LINALG_GENERIC && irc_is_marked_disjoint(op) && IRC_LAST(irc_operands(op)) == output &&
         other != output;
}

static bool touches_conflict(Touch x, Touch y) {
  if (!x.is_write && !y.is_write) return false;
  if (keeps_apart(x.op, y.buffer, x.buffer) || keeps_apart(y.op, x.buffer, y.buffer)) return false;

  bool are_accesses = irc_has_trait(x.op, IRC_TRAIT_ACCESS) && irc_has_trait(y.op, IRC_TRAIT_ACCESS);
  return !(are_accesses && irc_different_elements(x.op, y.op)) && irc_may_overlap(x.buffer, y.buffer);
}

bool irc_may_conflict_beside(const IrcOp *a, const IrcOp *b, const IrcValue *shared) {
  Footprint x, y;
  find_footprint(&x, a);
  find_footprint(&y, b);
  if (x.is_barrier || y.is_barrier) return is_stopped_by_barrier(&x) && is_stopped_by_barrier(&y);

  for (size_t i = 0; i < x.count; i++) {
    for (size_t j = 0; j < y.count; j++) {
      bool is_shared = x.touches[i].buffer == shared && y.touches[j].buffer == shared;
      if (!is_shared && touches_conflict(x.touches[i], y.touches[j])) return true;
    }
  }
  return false;
}

bool irc_may_conflict(const IrcOp *a, const IrcOp *b) { return irc_may_conflict_beside(a, b, NULL); }

bool irc_may_write_buffer(const IrcOp *op, const IrcValue *buffer) {
  unsigned effects = irc_own_effects(op);
  if (!(effects & IRC_WRITES)) return false;

  // After an atomic op, the writes of other threads show.
  if (is_atomic(op)) return true;
  if (effects & IRC_UNKNOWN_MEMORY) return !irc_is_private(buffer);

  for (size_t i = 0; i < op->operand_count; i++)
    if (writes_operand(op, i) && is_memory(op, op->operands[i]) && irc_may_overlap(op->operands[i], buffer))
      return true;
  return false;
}

bool irc_may_write_element(const IrcOp *op, const IrcOp *access) {
  if (irc_has_trait(op, IRC_TRAIT_ACCESS) && irc_different_elements(op, access)) return false;
  return irc_may_write_buffer(op, irc_access(access).buffer);
}
