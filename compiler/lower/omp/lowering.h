// omp to low.directive and low.shared_loop, which become pragmas, among ops of the core dialects and llvm.
//
// Whatever another thread may run is a function of its own, and the pragma stands before its call. So every C variable
// belongs to one thread, and threads share only memory whose address has escaped. The directives may do anything, as
// far as other passes know, so none of those needs to know about threads.
//
// Private copies and reductions are plain code, and not clauses. With the pragmas ignored, the program is therefore the
// same program on a team of one thread.
//
// Constructs are lowered from the outside in. A region is moved, and not copied, so the ops in it stay valid.
#ifndef IRC_LOWER_OMP_LOWERING_H
#define IRC_LOWER_OMP_LOWERING_H

#include "compiler/dialect/arith/build.h"
#include "compiler/dialect/llvm/llvm.h"
#include "compiler/dialect/low/low.h"
#include "compiler/dialect/omp/omp.h"
#include "compiler/dialect/scf/build.h"
#include "compiler/ir/symbol.h"
#include "compiler/rewrite/pass.h"

// What a construct's `note` says of where it stood, before the constructs around it were lowered.
enum {
  IRC_OMP_IN_PARALLEL = 1,      // The closest team around it is that of an omp.parallel,
  IRC_OMP_IN_TEAMS = 2,         // or of an omp.teams.
  IRC_OMP_IN_ORDERED_LOOP = 4,  // The closest omp.wsloop has the `ordered` clause.
  IRC_OMP_UNDEFERRED = 8,       // A task that must end before its creator goes on.
};

// directives.c

typedef struct {
  const char *text;
  IrcValues arguments;
} IrcPragma;

// `clause` has a % for `argument`. Does nothing if that is null.
void irc_omp_add_clause(IrcBuilder *b, IrcPragma *pragma, const char *clause, IrcValue *argument);
// One with no block, such as "barrier".
void irc_omp_standalone(IrcBuilder *b, const char *text);
// Each of these three gives a builder inside what it made, which is complete.
IrcBuilder irc_omp_enter_directive(IrcBuilder *b, IrcPragma pragma);
IrcBuilder irc_omp_enter_if(IrcBuilder *b, IrcValue *condition);
// The loop's variable is the argument of that block.
IrcBuilder irc_omp_enter_shared_loop(IrcBuilder *b, IrcPragma pragma, IrcValue *lower, IrcValue *upper);

// Moves a region to the builder, and gives what it yields. It may have fewer arguments than are given.
IrcValues irc_omp_inline(IrcBuilder *b, IrcRegion *region, IrcValues arguments);
// The same with a copy of it.
IrcValues irc_omp_run_recipe(IrcBuilder *b, const IrcRegion *recipe, IrcValues arguments);

// Calls a function of the runtime, such as "get_thread_num", and converts its result to `type`.
IrcValue *irc_omp_ask(IrcBuilder *b, const char *question, const IrcType *type);
// An operand of a clause as an integer of `type`, and no less than `least`. Null for null.
IrcValue *irc_omp_at_least(IrcBuilder *b, IrcValue *value, int64_t least, const IrcType *type);

// variables.c: a variable is an !llvm.ptr, or a memref whose first element is meant.

// Fails unless the variable can hold that type.
IrcStatus irc_omp_check_variable(IrcContext *ctx, const IrcOp *op, const IrcValue *variable, const IrcType *type);
// The same, and unless another like it can be made.
IrcStatus irc_omp_check_copyable(IrcContext *ctx, const IrcOp *op, const IrcValue *variable, const IrcType *type);
IrcValue *irc_omp_load(IrcBuilder *b, IrcValue *variable, const IrcType *type);
void irc_omp_store(IrcBuilder *b, IrcValue *value, IrcValue *variable);
// As an !llvm.ptr.
IrcValue *irc_omp_address(IrcBuilder *b, IrcValue *variable);
// A builder where a stack buffer is made once for each thread, however often the builder's own position is reached.
IrcBuilder irc_omp_frame_start(const IrcBuilder *b);
// A variable of `variable_type` that holds `type`.
IrcValue *irc_omp_new_local(IrcBuilder *b, const IrcType *variable_type, const IrcType *type);
IrcValue *irc_omp_new_on_heap(IrcBuilder *b, const IrcType *variable_type, const IrcType *type);
void irc_omp_free(IrcBuilder *b, IrcValue *variable);

// sharing.c

typedef struct {
  const IrcOp *declaration;
  IrcValue *original, *copy;
  IrcValue *heap_block;  // Set if the copy must be freed.
  bool is_by_reference;
} IrcOmpCopy;

typedef IRC_LIST(IrcOmpCopy) IrcOmpCopies;

// The private copies of one construct.
typedef struct {
  const IrcOp *op;
  IrcOmpCopies privates, reductions;
  IrcValues arguments;  // They have replaced those of its region.
} IrcOmpSharing;

IrcStatus irc_omp_check_sharing(IrcContext *ctx, const IrcOp *op);
// For a task that may be deferred, `creator` is where it is created, and the originals are read there. Otherwise null.
IrcOmpSharing irc_omp_privatize(IrcBuilder *b, IrcBuilder *creator, const IrcOp *op);
// Combines the reductions' copies into their originals.
void irc_omp_reduce(IrcBuilder *b, const IrcOmpSharing *sharing);
void irc_omp_release(IrcBuilder *b, const IrcOmpSharing *sharing);
// All of that around the op's region.
void irc_omp_run_privately(IrcBuilder *b, IrcBuilder *creator, IrcOp *op);
// These take a reduction by value.
void irc_omp_reset(IrcBuilder *b, const IrcOmpCopy *reduction);
void irc_omp_combine(IrcBuilder *b, const IrcOmpCopy *reduction);

// forks.c

IrcLowering irc_omp_lower_parallel, irc_omp_lower_teams, irc_omp_lower_task;
bool irc_omp_must_be_undeferred(IrcContext *ctx, const IrcOp *task);
// A builder inside a new function, which is complete.
IrcBuilder irc_omp_begin_fork(const IrcBuilder *b, const char *kind);
// Calls that function as a task, with the clauses of `op`.
IrcStatus irc_omp_spawn(IrcBuilder *b, const IrcOp *op, const IrcBuilder *inside);

// blocks.c

IrcLowering irc_omp_lower_sections, irc_omp_lower_single, irc_omp_lower_masked, irc_omp_lower_critical,
    irc_omp_lower_ordered_region, irc_omp_lower_taskgroup;

// iterations.c

// From `lower` up to but not including `upper`.
typedef struct {
  IrcValue *lower, *upper;
} IrcOmpRange;

// The iterations of an omp.loop_nest. Those of its outer loops are numbered as one, and are what is shared out.
typedef struct {
  IrcOp *nest;
  const IrcType *counter;  // index or i64
  IrcValues trips;         // Of each loop.
  IrcValues extents;       // Of the loops that are numbered: their trips, or tiles, or for the last its pieces.
  bool has_pieces;
  IrcValue *count;
} IrcOmpSpace;

// With `threads`, the innermost collapsed loop is cut only into as many pieces as keep that many threads busy.
IrcOmpSpace irc_omp_space(IrcBuilder *b, IrcOp *nest, IrcValue *threads);
const IrcType *irc_omp_counter_type(IrcContext *ctx, const IrcOp *nest);
// Moves `b` inside the loops that make up iteration `number`, and gives the variables of the nest.
IrcValues irc_omp_enter_iteration(IrcBuilder *b, const IrcOmpSpace *space, IrcValue *number);
// Moves `b` inside a complete scf.for, and gives its variable. A null step is 1.
IrcValue *irc_omp_enter_range(IrcBuilder *b, IrcOmpRange range, IrcValue *step);
// Part `number` of `count` things that are divided evenly into `parts`.
IrcOmpRange irc_omp_part(IrcBuilder *b, IrcValue *count, IrcValue *parts, IrcValue *number);
// At most `size` of `count` things, from `start`.
IrcOmpRange irc_omp_chunk(IrcBuilder *b, IrcValue *count, IrcValue *start, IrcValue *size);

// loops.c, canonical_loops.c and atomics.c

// For the outermost wrapper of a loop.
IrcLowering irc_omp_lower_loop;
IrcLowering irc_omp_lower_tile, irc_omp_lower_canonical_loop;
IrcLowering irc_omp_lower_atomic;

// library.c

// Turns calls of omp_get_thread_num and its kin into calls of the runtime, which has them without OpenMP too.
void irc_omp_lower_library_calls(IrcContext *ctx, IrcOp *module);

#endif
