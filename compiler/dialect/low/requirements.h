// What a module needs of the C compiler or its target, beyond C99. The C tests each need, and has an #error.
#ifndef IRC_DIALECT_LOW_REQUIREMENTS_H
#define IRC_DIALECT_LOW_REQUIREMENTS_H

#include "compiler/ir/op.h"

typedef enum {
  IRC_NEEDS_NOTHING,

  // Of the compiler.
  IRC_NEEDS_ALIGNED_GLOBALS,
  IRC_NEEDS_ATOMICS,
  IRC_NEEDS_CONSTRUCTORS,
  IRC_NEEDS_WEAK_REFERENCES,
  IRC_NEEDS_THREAD_LOCALS,
  IRC_NEEDS_TASK_QUEUE,
  IRC_NEEDS_F80,
  IRC_NEEDS_F128,
  IRC_NEEDS_F128_AS_LONG_DOUBLE,

  // Of the target's memory.
  IRC_NEEDS_LOW_BITS_FIRST,
  IRC_NEEDS_LITTLE_ENDIAN,
  IRC_NEEDS_BIG_ENDIAN,
  IRC_NEEDS_POINTERS_32,
  IRC_NEEDS_POINTERS_64,
  IRC_NEEDS_64_ALIGNED_TO_32,
  IRC_NEEDS_64_ALIGNED_TO_64,

  // Of its calling convention.
  IRC_NEEDS_SYSTEM_V_CALLS,
  IRC_NEEDS_WIN64_CALLS,
  IRC_NEEDS_AAPCS_CALLS,
  IRC_NEEDS_AAPCS_VFP_CALLS,
  IRC_NEEDS_FASTCC_AS_C,
  IRC_NEEDS_SRET_AS_ARGUMENT,

  IRC_REQUIREMENT_COUNT,
} IrcRequirement;

// A bit for each.
typedef uint32_t IrcRequirements;

static inline IrcRequirements irc_requirement_bit(IrcRequirement need) { return need ? 1u << need : 0; }

// Records the need on the module that is or holds `op`.
void irc_add_requirement(IrcContext *ctx, IrcOp *op, IrcRequirement need);
IrcRequirements irc_requirements_of(const IrcOp *module);

#endif
