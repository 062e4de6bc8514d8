// Which buffers may overlap.
#ifndef IRC_ANALYSIS_ALIAS_H
#define IRC_ANALYSIS_ALIAS_H

#include "compiler/ir/effects.h"

typedef enum {
  IRC_ORIGIN_UNKNOWN,
  IRC_ORIGIN_ARGUMENT,  // Of the function: it cannot be a buffer that this call of the function allocates.
  IRC_ORIGIN_NOALIAS_ARGUMENT,
  IRC_ORIGIN_ALLOCATION,
  IRC_ORIGIN_GLOBAL,
} IrcOriginKind;

typedef struct {
  IrcOriginKind kind;
  const IrcValue *value;
} IrcOrigin;

// What `buffer` is a view of.
IrcOrigin irc_origin(const IrcValue *buffer);
bool irc_may_overlap(const IrcValue *a, const IrcValue *b);
// Both ops have the `access` trait.
bool irc_same_element(const IrcOp *a, const IrcOp *b);
// Whether `op` itself, leaving out its regions, may read (IRC_READS) or write (IRC_WRITES) the element of `access`.
bool irc_may_touch(const IrcOp *op, const IrcOp *access, unsigned how);

#endif
