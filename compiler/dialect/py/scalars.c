// Replaces a plain object by the values of its slots, if all that is done with it is to read and set them.
// Each write must be in the block that makes the object, so that other blocks all see the last values.
#include "compiler/dialect/py/objects.h"

enum { MOST_SLOTS = 32 };

// MOST_SLOTS if the use is not an access to one known slot.
static size_t accessed_slot(const IrcUse *use, const IrcBlock *home) {
  const IrcOp *op = use->user;
  bool is_access = op->id == IRC_OP_PY_GET_SLOT || (op->id == IRC_OP_PY_SET_SLOT && op->block == home);
  int64_t slot;
  return is_access && !irc_use_index(use) && irc_match_int(op->operands[1], &slot) ? irc_min((size_t)slot, MOST_SLOTS)
                                                                                   : MOST_SLOTS;
}

static void forward(IrcBuilder *b, IrcOp *access, IrcValue **slots) {
  IrcValue **slot = &slots[irc_attr_int(irc_constant_of(access->operands[1]))];
  if (access->id == IRC_OP_PY_SET_SLOT) *slot = access->operands[2];
  irc_replace_op(b, access, irc_values(slot, access->result_count));
}

bool irc_py_mem_init_object_simplify(IrcBuilder *b, IrcOp *op) {
  IrcValue *object = irc_result(op), *slots[MOST_SLOTS];
  size_t nearby = 0;
  if (!irc_py_allocation_of(op) || !irc_has_one_use(op->operands[0])) return false;
  IRC_FOR_USES(use, object) {
    if (accessed_slot(use, op->block) == MOST_SLOTS) return false;
    nearby += use->user->block == op->block;
  }
  slots[0] = irc_py_constant(b, irc_py_unbound_attr(b->ctx));
  for (size_t i = 1; i < MOST_SLOTS; i++) slots[i] = slots[0];
  for (IrcOp *user = op->next, *next; nearby; user = next) {
    next = user->next;
    if (!user->operand_count || user->operands[0] != object) continue;
    forward(b, user, slots);
    nearby--;
  }
  while (object->first_use) forward(b, object->first_use->user, slots);
  irc_erase_op(b, op);
  return true;
}
