// What the steps of the memory planner share. reuse.c says what differs without --arena.
//
// Each public function gets an entry, into which everything that allocates is inlined. Buffers that can reach one
// value, through a branch, a select or the trips of a loop, form a pool. A pool has as many slots as it can have
// buffers alive at once, and an allocation takes the first slot that no live value points into. Most pools are one
// buffer in one slot. A slot is a caller's output, or a part of the workspace that is packed by lifetime.
#ifndef IRC_LOWER_ARENA_ARENA_H
#define IRC_LOWER_ARENA_ARENA_H

#include "compiler/analysis/call_graph.h"
#include "compiler/dialect/low/entry.h"
#include "compiler/dialect/low/low.h"
#include "compiler/ir/diagnostic.h"

// Positions of ops in the entry, both included.
typedef struct {
  uint32_t first, last;
} IrcLifetime;

typedef struct {
  IrcOp *op;
  IrcValues interfering;  // The values of its pool that are live when it allocates.
} IrcAllocation;

typedef struct {
  IRC_LIST(IrcAllocation) allocations;
  IrcLifetime lifetime;
  bool has_foreign_memory;  // A value of the pool may also be memory that the entry did not allocate.

  // Only without --arena.
  IrcOps frees;
  IrcValue *returned;  // The one value of the pool that `return_op` returns, or null.
  IrcOp *return_op;
} IrcPool;

typedef IRC_LIST(IrcPool *) IrcPools;

// sizes.c
// Whether the op makes a buffer that C's stack will not hold.
bool irc_needs_workspace(IrcContext *ctx, const IrcOp *op);
// The most bytes that such an op asks for, on any target. IRC_DYNAMIC if that is not known.
int64_t irc_bytes_needed(IrcContext *ctx, const IrcOp *allocation);
int64_t irc_bytes_of(IrcContext *ctx, const IrcType *memref);

// escape.c
// Whether the op may leave the address in that operand where it cannot be followed. A callee is not looked into.
bool irc_operand_escapes(const IrcOp *op, size_t operand);
// The same for any operand that may be one of its function's arguments.
bool irc_argument_escapes(const IrcOp *op);
// As irc_operand_escapes(), but freeing counts too, and so does a call or an op of which nothing is known.
bool irc_may_take_operand(const IrcOp *op, size_t operand);
// Adds to `borrowed` the arguments that the function neither keeps, frees nor returns. Its callees come first.
void irc_find_borrowed_arguments(IrcContext *ctx, const IrcOp *function, IrcTable *borrowed);
// Whether the op is a call that passes that operand as one of those.
bool irc_call_borrows(IrcContext *ctx, const IrcTable *borrowed, const IrcOp *op, size_t operand);
// Whether an op other than `free_op`, here or in a callee, frees the buffer or a view of it.
bool irc_has_other_free(IrcContext *ctx, const IrcTable *borrowed, IrcValue *buffer, const IrcOp *free_op);

// pools.c
// Also erases the frees. The functions that `graph` flags are those from which an argument may escape.
IrcStatus irc_find_pools(const IrcCallGraph *graph, IrcArena *arena, IrcOp *entry, IrcPools *pools);
// Null for memory that the entry never allocates. It is valid until values are next given notes.
IrcPool *irc_pool_of(const IrcValue *buffer);
// For the heap: the pools of memref.alloc whose every free is in the function. The frees stay.
IrcPools irc_find_temporaries(const IrcCallGraph *graph, const IrcTable *borrowed, IrcArena *arena, IrcOp *function);

// pack.c
// A block of memory, and where irc_pack() puts it.
typedef struct {
  IrcLifetime lifetime;
  int64_t bytes, alignment;
  int64_t offset;
} IrcPlacement;

// `alignment` is a power of two.
static inline int64_t irc_align_up(int64_t bytes, int64_t alignment) { return (bytes + alignment - 1) & -alignment; }
// Gives each an offset, so that those which are alive together do not overlap. Returns the bytes that they span.
int64_t irc_pack(IrcArena *arena, IrcPlacement *placements, size_t count);
// The same, for where a few percent of memory matter less than the time to translate.
int64_t irc_pack_quickly(IrcArena *arena, IrcPlacement *placements, size_t count);

// entries.c
// On a public function: its type while it still had tensors.
#define IRC_SOURCE_TYPE_ATTR "low.source_type"
// The function becomes private, and keeps its name for the module's own uses. For now the entry returns its results.
IrcOp *irc_build_entry(IrcContext *ctx, IrcOp *function, const IrcType *source_type);

// place.c
// A memref with a static layout, at `address`. `sizes` are those that are dynamic.
IrcValue *irc_memref_at(IrcBuilder *b, IrcValue *address, const IrcType *type, IrcValues sizes);
// The entry still ends by returning its results. This stores them instead, and fills in the workspace's size.
IrcStatus irc_place_buffers(const IrcCallGraph *graph, IrcArena *arena, IrcOp *entry, IrcEntry *description);

// For the heap, in two steps: the first changes nothing, and gives the `bytes` of the workspace that the second takes.
typedef struct IrcPlacer IrcPlacer;
const IrcPlacer *irc_pack_temporaries(IrcContext *ctx, IrcArena *arena, IrcPools pools, int64_t alignment,
                                      int64_t *bytes);
void irc_place_temporaries(const IrcPlacer *placer, IrcPools pools, IrcValue *workspace);

// callers.c
// Null if there are several.
IrcOp *irc_only_return(const IrcOp *function);
bool irc_callers_can_allocate(const IrcCallNode *node);
// `workspace`, which may be null, is allocated at the function's start and freed at its returns.
void irc_allocate_in_callers(IrcContext *ctx, const IrcCallNode *node, IrcValue *workspace);

#endif
