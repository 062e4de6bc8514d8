// What running an op may do, from its row and from the ops inside it.
#ifndef IRC_IR_EFFECTS_H
#define IRC_IR_EFFECTS_H

#include "compiler/ir/op.h"

enum {
  IRC_READS = 1,
  IRC_WRITES = 2,  // Freeing counts.
  IRC_ALLOCATES = 4,
  IRC_DOES_IO = 8,
  IRC_UNKNOWN_MEMORY = 16,  // Its row does not say which buffers it touches.
  IRC_ANYTHING = 31,
};

// For an op with the `on_tensors` trait: whether any of its buffers is a memref.
bool irc_has_memref_operand(const IrcOp *op);

// Leaves out the ops in its regions.
static inline unsigned irc_own_effects(const IrcOp *op) {
  if (irc_has_trait(op, IRC_TRAIT_ON_TENSORS) && !irc_has_memref_operand(op)) return 0;
  const IrcEffects *declared = &op->def->effects;
  unsigned effects = (declared->reads ? IRC_READS : 0u) | (declared->writes | declared->frees ? IRC_WRITES : 0u) |
                     (declared->allocates ? IRC_ALLOCATES : 0u) | (declared->has_io ? IRC_DOES_IO : 0u);
  return effects || irc_has_trait(op, IRC_TRAIT_PURE | IRC_TRAIT_RECURSIVE) ? effects : (unsigned)IRC_ANYTHING;
}
unsigned irc_effects(const IrcOp *op);
// Whether its row says that it reads, writes or frees the buffer that is its operand `operand`.
static inline bool irc_accesses_operand(const IrcOp *op, size_t operand) {
  const IrcEffects *declared = &op->def->effects;
  unsigned groups = declared->reads | declared->writes | declared->frees;
  return groups && groups >> irc_segment_of(op, operand) & 1;
}
// Whether the op's row says that it writes that operand.
bool irc_is_destination(const IrcOp *op, size_t operand);
// The tensor that `result` is an update of, or null.
IrcValue *irc_destination_of(const IrcValue *result);
// Whether the op could be erased if its results were unused.
bool irc_is_removable(const IrcOp *op);
// Whether it may run where it otherwise would not have.
static inline bool irc_is_speculatable(const IrcOp *op) {
  return irc_has_trait(op, IRC_TRAIT_PURE) && !irc_has_trait(op, IRC_TRAIT_MAY_TRAP | IRC_TRAIT_TERMINATOR) &&
         !op->region_count;
}

// The parts of an op with the `access` trait.
typedef struct {
  IrcValue *buffer;
  IrcValues indices;
  const IrcAttr *map;  // What the indices go through, if anything.
  IrcValue *stored;    // Null for a load.
} IrcAccess;

IrcAccess irc_access(const IrcOp *op);

#endif
