// async to plain functions and calls of runtime/async, which runs tasks one at a time. There are four steps:
//
// 1. Each async.execute and async.func becomes a function in the form that MLIR's own lowering leaves: it begins a
//    coroutine, and has an async.coro.suspend wherever it waits (tasks.c, with flatten.c).
// 2. Each function gets slots that keep its tokens and values alive (references.c).
// 3. The other ops become calls (lower_async.c), and every type of the dialect becomes a pointer.
// 4. Each coroutine is split into a function that starts it and one that resumes it (split.c).
#ifndef IRC_LOWER_ASYNC_LOWERING_H
#define IRC_LOWER_ASYNC_LOWERING_H

#include "compiler/dialect/arith/build.h"
#include "compiler/dialect/async_ops.h"
#include "compiler/dialect/cf_ops.h"
#include "compiler/dialect/func_ops.h"
#include "compiler/dialect/low/low.h"
#include "compiler/dialect/memref_ops.h"
#include "compiler/dialect/scf/build.h"
#include "compiler/ir/symbol.h"
#include "compiler/rewrite/pass.h"

// spin_loops.c

// Puts a poll in each loop that may be waiting for another task to write memory.
void irc_async_mark_spin_loops(IrcContext *ctx, IrcOp *module);
bool irc_async_is_poll(const IrcOp *op);

// tasks.c

void irc_async_lower_tasks(IrcContext *ctx, IrcOp *module);

// flatten.c

bool irc_async_can_flatten(const IrcOp *op);
// Turns an op with regions into blocks of the region that it is in.
void irc_async_flatten(IrcContext *ctx, IrcOp *op);
// Moves all that follows the op to a new block, and gives that. The op's own block is left with no terminator.
IrcBlock *irc_async_split_after(IrcContext *ctx, IrcOp *op);

// references.c

typedef struct {
  IrcOp *function;
  const IrcType *signature;  // While it still has the dialect's types.
  IrcOp *begin;              // Its async.coro.begin, or null if it is no coroutine.
  int64_t slot_count;
} IrcAsyncFunction;

// Gives the number of slots. A coroutine's `begin` must come before all that has a token or a value.
int64_t irc_async_count_references(IrcContext *ctx, const IrcAsyncFunction *function);

// cells.c: values of any type in the memory of an object of the runtime.

// Fails for a type that a cell cannot hold.
IrcStatus irc_async_check_cell(IrcContext *ctx, IrcLoc loc, const IrcType *type);
int64_t irc_async_cell_size(IrcContext *ctx, const IrcType *type);
void irc_async_store(IrcBuilder *b, IrcValue *value, IrcValue *object, int64_t offset);
IrcValue *irc_async_load(IrcBuilder *b, const IrcType *type, IrcValue *object, int64_t offset);
// Has a buffer from memref.alloc freed along with the object.
void irc_async_give_buffer(IrcBuilder *b, IrcValue *object, IrcValue *buffer);

// split.c

IrcStatus irc_async_split(IrcContext *ctx, const IrcAsyncFunction *coroutine);

#endif
