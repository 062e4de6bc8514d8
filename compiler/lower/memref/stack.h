// Memory that lasts until the end of a function, a memref.alloca_scope, or one iteration of a parallel loop.
// It is a C array where one will do, and otherwise comes from a frame: heap blocks that are freed together.
// A C array takes room for the whole call, whether or not its op runs. So in a recursion, all but a few small ones are
// heap blocks too, unless the program itself asked for that room in every call.
#ifndef IRC_LOWER_MEMREF_STACK_H
#define IRC_LOWER_MEMREF_STACK_H

#include "compiler/lower/aggregates.h"
#include "compiler/lower/memref/recursion.h"

// In bytes. Anything larger would risk the C stack.
enum { IRC_LARGEST_LOCAL = 1 << 17 };
// In bytes. What a recursive function's arrays and vectors may add to each frame.
enum { IRC_LARGEST_EXTRA = 256 };

// The least or the most bytes that an element has on any target.
int64_t irc_size_bound(IrcContext *ctx, const IrcType *element, bool least);

typedef struct {
  IrcOp *scope;
  IrcValue *list;  // Of its blocks.
} IrcHeapFrame;

// The `state` of the conversion of one function.
typedef struct {
  IrcOp *function;
  IrcRecursion recursion;
  int64_t array_bytes;  // In all its C arrays so far.
  int64_t extra_bytes;  // In those that the program did not ask for in every call.
  IrcTable frames;      // From a scope's op to its frame.
  IrcTable cfgs;        // From a region to its IrcCfg.
  IRC_LIST(IrcHeapFrame) heap_frames;
  IrcOps alloca_scopes;
} IrcStack;

IrcStack irc_stack(IrcArena *arena, IrcOp *function, IrcRecursion recursion);
// A pointer to room for `count` elements on behalf of `owner`, the result whose uses say whether one array may
// serve every execution. An `alignment` of 0 is the element's own.
IrcValue *irc_stack_allocate(IrcConversion *conversion, IrcValue *owner, const IrcType *element, IrcValue *count,
                             int64_t alignment);
IrcConverter irc_convert_alloca_scope;
// For the low.locals that earlier passes made, such as those of vectors.
IrcConverter irc_convert_local;
// For low.stack_mark and low.stack_release.
IrcConverter irc_convert_stack_mark;
// Closes the frames, once nothing more is added to the function.
void irc_finish_stack(IrcContext *ctx, const IrcStack *stack);

// Whether it is a vector of more than IRC_LARGEST_EXTRA bytes, or has one as a result.
bool irc_is_large_vector(IrcContext *ctx, const IrcValue *value);
bool irc_defines_large_vector(IrcContext *ctx, const IrcOp *op);
// Moves such vectors out of the recursive functions, once all are converted. It is in outline_vectors.c.
void irc_outline_vectors(const IrcCallGraph *graph, const IrcRecursion *recursion);

#endif
