// Input past these limits is refused. They bound recursion, and the growth that a small file could cause.
#ifndef IRC_IR_LIMITS_H
#define IRC_IR_LIMITS_H

#include "compiler/support/base.h"

enum {
  IRC_MAX_NESTING = 1000,                 // Of regions, types, attributes and affine expressions.
  IRC_MAX_EXPANSION = 1 << 22,            // Nodes in one type or attribute, with its aliases written out.
  IRC_MAX_INTEGER_WIDTH = (1 << 24) - 1,  // MLIR's own limit.
  IRC_MAX_COMPUTED_WIDTH = 1 << 16,       // Of an integer that is folded or compiled.
  IRC_MAX_RANK = 256,
  IRC_MAX_MEMBERS = 1 << 16,       // The scalars of one tuple, struct or array value, each of which becomes a variable.
  IRC_MAX_VECTOR_BYTES = 1 << 18,  // Of one vector that is compiled.
  IRC_MAX_VECTOR_STACK = 1 << 22,  // The bytes of the arrays that hold the vectors of one function.
  IRC_MAX_CONSTANT_BYTES = 1 << 30,  // Of one constant, written out.
  IRC_MAX_BYTECODE_GROWTH = 64,      // How many times as long bytecode may be with its shared parts written out.
};

// How large a type, attribute or affine expression is when written out as a tree.
typedef struct {
  uint32_t depth, nodes;
} IrcExtent;

static inline void irc_extent_include(IrcExtent *whole, IrcExtent part) {
  whole->depth = (uint32_t)irc_max(whole->depth, part.depth + 1);
  whole->nodes = (uint32_t)irc_min((size_t)whole->nodes + part.nodes + 1, IRC_MAX_EXPANSION + 1);
}

#endif
