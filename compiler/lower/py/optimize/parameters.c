// What each function does with its parameters, which decides what is worth assuming of an argument, and what is safe.
#include "compiler/lower/py/optimize/optimizer.h"

static bool is_slot_number(const IrcValue *index) {
  IRC_FOR_USES(use, index) {
    unsigned id = use->user->id;
    if (id == IRC_OP_PY_GET_SLOT || id == IRC_OP_PY_SET_SLOT || id == IRC_OP_PY_MRO_LOOKUP) return true;
  }
  return false;
}

// For an operand that the op keeps no reference to.
static bool sees_identity(const IrcOp *op, size_t operand) {
  switch (op->id) {
    case IRC_OP_PY_IS:
    case IRC_OP_PY_STR_EQUAL:
    case IRC_OP_PY_INT_CMP:
    case IRC_OP_PY_SET_SLOT: return true;
    case IRC_OP_PY_TUPLE_CONTAINS: return op->operands[operand] == irc_py_tuple_contains_rhs(op);
    default: return false;
  }
}

static unsigned classify(const IrcPyOptimizer *o, const IrcUse *use) {
  const IrcOp *op = use->user;
  size_t operand = irc_use_index(use);

  const IrcPyVersion *callee = op->id == IRC_OP_PY_CALL ? irc_py_called_version(o, op) : NULL;
  if (callee) return callee->original->uses[operand];

  if (op->id == IRC_OP_PY_INT_TO_INDEX && is_slot_number(irc_result(op))) return IRC_PY_IS_USED | IRC_PY_NAMES_SLOT;
  if (irc_py_is_argument_tuple(use)) return IRC_PY_IS_USED;

  size_t segment = irc_segment_of(op, operand);
  bool is_borrowed = segment < op->def->operand_count && op->def->borrows >> segment & 1;
  return is_borrowed && !sees_identity(op, operand) ? IRC_PY_IS_USED : IRC_PY_IS_USED | IRC_PY_IDENTITY_MATTERS;
}

// Returns whether it found more.
static bool update(const IrcPyOptimizer *o, IrcPyOriginal *original) {
  IrcValues parameters = original->body->first->arguments;
  bool has_changed = false;

  for (size_t i = 0; i < parameters.count; i++) {
    unsigned uses = original->uses[i];
    IRC_FOR_USES(use, parameters.items[i]) uses |= classify(o, use);
    has_changed |= uses != original->uses[i];
    original->uses[i] = uses;
  }
  return has_changed;
}

typedef IRC_LIST(IrcPyOriginal *) Worklist;

static void enqueue(IrcPyOptimizer *o, Worklist *worklist, const IrcPyFunction *function) {
  const IrcPyVersion *generic = irc_map_get(&o->by_symbol, irc_symbol_attr(o->ctx, irc_symbol_name(function->op)));
  if (generic->original->is_queued) return;

  generic->original->is_queued = true;
  IRC_PUSH(o->arena, worklist, generic->original);
}

void irc_py_find_parameter_uses(IrcPyOptimizer *o) {
  Worklist worklist = {0};
  for (size_t i = 0; i < o->versions.count; i++) enqueue(o, &worklist, o->versions.items[i]->original->function);

  while (worklist.count) {
    IrcPyOriginal *original = IRC_POP(&worklist);
    original->is_queued = false;
    if (!update(o, original)) continue;

    const IrcPyFunction *function = original->function;
    for (size_t i = 0; i < function->callers.count; i++) enqueue(o, &worklist, function->callers.items[i]);
    for (size_t i = 0; i < function->catchers.count; i++) enqueue(o, &worklist, function->catchers.items[i]);
  }
}
