// Memory that lasts until the end of a function, a memref.alloca_scope, or one iteration of a parallel loop.
// It is a C array where one will do, and otherwise comes from a frame: heap blocks that are freed together.
#ifndef IRC_LOWER_MEMREF_STACK_H
#define IRC_LOWER_MEMREF_STACK_H

#include "compiler/lower/aggregates.h"

// In bytes. Anything larger would risk the C stack.
enum { IRC_LARGEST_LOCAL = 1 << 17 };

// The least or the most bytes that an element has on any target.
int64_t irc_size_bound(IrcContext *ctx, const IrcType *element, bool least);

// The `state` of the conversion of one function.
typedef struct {
  IrcTable frames;  // From a scope's op to its frame.
  IrcTable cfgs;    // From a region to its IrcCfg.
  IrcOps scopes_with_frames, alloca_scopes;
} IrcStack;

IrcStack irc_stack(IrcArena *arena);
// A pointer to room for `count` elements on behalf of `owner`, the result whose uses say whether one array may
// serve every execution. An `alignment` of 0 is the element's own.
IrcValue *irc_stack_allocate(IrcConversion *conversion, IrcValue *owner, const IrcType *element, IrcValue *count,
                             int64_t alignment);
IrcConverter irc_convert_alloca_scope;
// For low.stack_mark and low.stack_release.
IrcConverter irc_convert_stack_mark;
// Closes the frames, once nothing more is added to the function.
void irc_finish_stack(IrcContext *ctx, const IrcStack *stack);

#endif
