// Which buffers may overlap. A buffer is a memref, or any pointer.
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
// Whether the buffer is an allocation whose address never escapes, so that only its own views can reach it.
bool irc_is_private(const IrcValue *buffer);
bool irc_may_overlap(const IrcValue *a, const IrcValue *b);

// Both ops have the `access` trait. Each answers no if it cannot tell.
bool irc_same_element(const IrcOp *a, const IrcOp *b);
bool irc_different_elements(const IrcOp *a, const IrcOp *b);

#endif
